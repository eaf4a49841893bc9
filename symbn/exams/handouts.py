"""The files of a set of variants: sheets to mark by, questions, solutions, and the key."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache
from pathlib import Path

import sympy

from symbn.errors import TooLarge
from symbn.exams.folders import KEY, QUESTIONS, SOLUTIONS, replace_variants, variant_name
from symbn.exams.template import Variant
from symbn.formats import files
from symbn.formats.spreadsheets.writing import Cell, csv_bytes
from symbn.inference.conditioned import Options
from symbn.language.model_file import read_document
from symbn.marking.classes.marker import Marker, as_number
from symbn.marking.mistakes import MISTAKES
from symbn.marking.papers import VARIANT, paper_of
from symbn.model.base import Model
from symbn.model.events import Ranging
from symbn.render import documents
from symbn.render.models import graph_blocks, model_blocks
from symbn.render.pictures import graphviz
from symbn.render.pictures.graphs import clique_tree_diagram
from symbn.render.pictures.markup import svg_source
from symbn.render.pictures.models import diagram_of
from symbn.render.pictures.output import scene_of
from symbn.render.pictures.records import Diagram
from symbn.render.pictures.tikz import tikz_source
from symbn.render.style import DEFAULT_DIGITS, SUFFIXES, Format, Style
from symbn.topics.markov.questions.trees import with_homes
from symbn.working import expressions as ex
from symbn.working.records import Block, Heading, Inline, Names, Outcome, remark, separated

_MOST_NODES = 30
_PAGE_WIDTH, _PAGE_HEIGHT = 465, 600
"""The room for a picture on paper, in points."""


def _model(model: Model) -> list[Block]:
    if model.graph is None or model.has_numbers:
        return model_blocks(model)
    return list(graph_blocks(model))


def _tree(model: Model) -> Iterator[Block]:
    """The junction tree in words, with the clique of every factor, since messages depend on it."""
    if model.tree is None:
        return
    tree = with_homes(model.tree, model)
    yield remark("The junction tree is:")
    for link in tree.links():
        yield Outcome(separated((Names(clique, is_set=True) for clique in link), " — "), indent=2)
    for place, clique in enumerate(tree.cliques):
        factors = (model.potentials[name] for name, home in tree.homes if home == place)
        if held := separated(ex.Weight(f.name, tuple(map(Ranging, f.scope))) for f in factors):
            yield Outcome((Names(clique, is_set=True), " holds ", *held), indent=2)


def _diagrams(model: Model) -> Iterator[tuple[str, str, Diagram]]:
    """Each that is small enough for a page, with the end of its file's name and its title."""
    graph, named = model.with_confounders.graph or model.undirected, model.with_arrows_alone
    if graph and (graph.edges or model.utilities) and len(named.variables) <= _MOST_NODES:
        yield "", "The graph", diagram_of(model)
    if model.tree and len(model.tree.cliques) <= _MOST_NODES:
        yield "-tree", "The junction tree", clique_tree_diagram(with_homes(model.tree, model))


def _choice(text: str) -> Inline:
    fraction = re.fullmatch("(-?[0-9]+)(?:/([0-9]+))?", text)
    return (
        ex.Constant(sympy.Rational(int(fraction[1]), int(fraction[2] or 1))) if fraction else text
    )


def _task(marker: Marker, is_solved: bool) -> Iterator[Block]:
    task, key = marker.task, marker.key
    points = as_number(task.terms.points)
    yield Heading((f"{task.label} ({points} {'point' if points == 1 else 'points'})",))
    if task.line.wording:
        yield remark(task.line.wording)
    yield Outcome((key.question,))
    if str(key.precision) and not is_solved:
        yield remark(f"Give {key.precision}.")
    for letter, check in marker.choices.items():
        causes = (cause.name for cause in check.causes[: 1 + check.together])
        why = "right" if check.passes else " and ".join(causes) or "wrong"
        verdict = f" — {why}" if is_solved else ""
        yield Outcome((f"({letter}) ", _choice(check.answer), verdict), indent=2)
    if is_solved:
        try:
            yield from key.expected.blocks(steps=True)
        except TooLarge:
            yield from key.expected.blocks()


def _key_row(number: int, marker: Marker) -> list[Cell]:
    found, task = marker.key.expected, marker.task
    rounded = found.shape.json_keys(DEFAULT_DIGITS).get("decimal", "")
    letters = " ".join(letter for letter, check in marker.choices.items() if check.passes)
    points = as_number(task.terms.points)
    return [number, task.label, points, found.question, found.shape.typed(), rounded, letters]


@cache
def _picture(diagram: Diagram, format: Format) -> str:
    scene = scene_of(diagram)
    if format != "latex":
        return svg_source(scene)
    scale = min(_PAGE_WIDTH / scene.width, _PAGE_HEIGHT / scene.height)
    picture = tikz_source(scene, standalone=False)
    return picture if scale >= 1 else f"\\scalebox{{{scale:.3f}}}{{%\n{picture}}}\n"


class Handouts:
    """All is worked out before anything is written. `source` is where data files are looked for."""

    def __init__(
        self,
        variants: Sequence[Variant],
        source: Path,
        formats: Collection[Format],
        style: Style,
        options: Options,
    ) -> None:
        self._styles = [replace(style, format=format, standalone=True) for format in formats]
        self._texts: dict[Path, str] = {}
        self._key: list[list[Cell]] = []
        self._notes: dict[str, None] = {}
        for number, variant in enumerate(options.progress.over(variants, "writing solutions"), 1):
            name, text = variant_name(number, len(variants)), variant.text()
            self._texts[Path(f"{name}.bn")] = text
            # From its own text, so that the key is the one that marking will use.
            paper = paper_of(read_document(text, str(source.parent / f"{name}.bn")), name)
            markers = [Marker(paper, task, Decimal(0), MISTAKES, options) for task in paper.tasks]
            self._key += (_key_row(number, marker) for marker in markers)
            self._notes |= {note: None for m in markers for note in m.key.expected.notes}
            title = f"{variant.title}: variant {number}"
            story = [remark(variant.story)] if variant.story else []
            for folder, ending in (QUESTIONS, ""), (SOLUTIONS, ", solutions"):
                head: list[Block] = [Heading((title + ending,)), *story]
                tasks = (block for marker in markers for block in _task(marker, bool(ending)))
                rest = [*_model(paper.document.model), *_tree(paper.document.model), *tasks]
                for own in self._styles:
                    self._add_page(folder / name, head, paper.document.model, rest, own)

    def _add_page(
        self, name: Path, head: Sequence[Block], model: Model, rest: Sequence[Block], style: Style
    ) -> None:
        pictures = []
        for ending, title, diagram in _diagrams(model):
            if not graphviz.is_installed():
                self._notes[f"the pages have no graph. {graphviz.MISSING}"] = None
                break
            picture = _picture(diagram, style.format)
            if style.format == "markdown":
                file = name.with_name(f"{name.name}{ending}.svg")
                self._texts[file], picture = picture, f"![{title}]({file.name})"
            pictures.append(picture)
        picture = "\n\n".join(pictures)
        self._texts[name.with_suffix(SUFFIXES[style.format])] = (
            documents.illustrated(head, picture, rest, style) + "\n"
        )

    def write(self, folder: Path, data: Mapping[Path, Path]) -> list[str]:
        """Writes all the files or none, and gives notes. `data` says where each copy comes from."""
        contents = {name: text.encode() for name, text in self._texts.items()}
        contents |= {name: files.read_bytes(source) for name, source in data.items()}
        header = [VARIANT, "label", "points", "question", "answer", "decimal", "choice"]
        contents[KEY] = csv_bytes(header, self._key)
        return [*self._notes, *replace_variants(folder, contents)]
