"""A sheet with symbols, and the sheet that it becomes once they have values."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

import sympy

from symbn.algebra.arithmetic import substitute
from symbn.asking.asking import guarded
from symbn.asking.attempts import rewritten
from symbn.asking.topics import read_question
from symbn.errors import Place, SymbnError
from symbn.exams.decimals import friendly, in_decimals, rounding_for, with_rounded_fractions
from symbn.exams.ranges import default_range, read_ranges
from symbn.formats import bn
from symbn.formats.files import read_text, suffix
from symbn.language.formulas import Formulas
from symbn.language.syntax import parse
from symbn.language.tokens import tokenize
from symbn.marking.papers import Paper, Task
from symbn.marking.points import Point, at_point
from symbn.model.base import Model
from symbn.model.names import in_quotes
from symbn.render.notation import question_text
from symbn.render.values import value_text
from symbn.topics.probability.questions.prose import InProse
from symbn.working import expressions as ex

PLACEHOLDER = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Asked:
    """An `ask` line that is yet to be written."""

    label: str
    question: str
    wording: str = ""
    terms: str = ""
    choices: Mapping[str, str] | None = None
    origin: Place | None = None
    """Its line of the sheet, beside which the files lie that it names."""

    @property
    def place(self) -> Place:
        return replace(
            self.origin or Place(""), text=self.question, start=0, end=len(self.question)
        )

    def lines(self) -> Iterator[str]:
        caption = f"{self.label} {in_quotes(self.wording)}" if self.wording else self.label
        terms = f" [{self.terms}]" if self.terms else ""
        yield f"ask {caption}: {self.question}{terms}"
        yield from (f"  {letter}) {text}" for letter, text in (self.choices or {}).items())


@dataclass(frozen=True)
class Variant:
    title: str
    story: str
    model: Model
    questions: tuple[Asked, ...]
    layout: tuple[str, ...] = ()
    """Its lines, such as `hide graph`."""

    def text(self) -> str:
        """As a `.bn` file."""
        opening = "".join(f"# {line}\n" for line in (self.title, self.story) if line)
        asked = (line for question in self.questions for line in question.lines())
        ending = "".join(f"{line}\n" for line in (*self.layout, *asked))
        return f"{opening}\n{bn.write(self.model)}\n{ending}"


def symbols_in(tree: object) -> set[sympy.Symbol]:
    found: set[sympy.Symbol] = set()
    rewritten(tree, lambda p: found.update(p.free_symbols) if isinstance(p, sympy.Expr) else None)
    return found


def _unknowns_in(question: ex.Question) -> Iterator[sympy.Symbol]:
    for node in ex.walk(question):
        if isinstance(node, ex.Solve | ex.Derivative | ex.Limit):
            yield node.symbol
        elif isinstance(node, ex.Where):
            yield from (symbol for symbol, _ in node.bindings)


def _opening(path: Path) -> tuple[str, str]:
    """The title and the story: the comments at the top. Later ones may give answers away."""
    lines = read_text(path).strip().splitlines() if suffix(path) in (".bn", ".txt") else []
    said = [line.lstrip("# ").strip() for line in takewhile(lambda s: s.startswith("#"), lines)]
    title, *story = said or [path.stem]
    return title, " ".join(filter(None, story))


class Template:
    """`ranges` has each symbol that gets a value. Any other stays a symbol in every variant."""

    def __init__(self, paper: Paper, path: Path) -> None:
        self.paper, self.folder = paper, path.parent
        self.model = self.paper.document.model
        self.questions: dict[Task, ex.Question] = {}
        for task in self.paper.tasks:
            with guarded(task.line.place):
                self.questions[task] = read_question(self.model, task.line.place)
        unknowns = {s for question in self.questions.values() for s in _unknowns_in(question)}
        free = set(self.model.symbols).union(*map(symbols_in, self.questions.values())) - unknowns
        ranges = {s: default_range(self.model, s) for s in self.model.symbols if s in free}
        ranges |= read_ranges(self.paper.document.ranges, free, unknowns)
        self.ranges = {symbol: ranges[symbol] for symbol in sorted(ranges, key=str)}
        self.title, self.story = _opening(path)

    def data_files(self) -> dict[Path, Path]:
        """Those that the questions name, by their places beside the sheet."""
        tasks = (task for task, own in self.questions.items() if not isinstance(own, InProse))
        tokens = (token for task in tasks for token in tokenize(task.line.place, lambda _: False))
        named = (Path(token.text) for token in tokens if token.type == "QUOTED")
        below = (name for name in named if not name.is_absolute() and ".." not in name.parts)
        return {name: self.folder / name for name in below if (self.folder / name).is_file()}

    def at(self, point: Point) -> Variant:
        texts = {symbol.name: friendly(value) for symbol, value in point.items()}

        def filled(text: str) -> str:
            return PLACEHOLDER.sub(lambda name: texts.get(name[1], name[0]), text)

        model = in_decimals(self.model.substituted(point))
        questions = []
        for task, question in self.questions.items():
            place, terms = task.line.place, task.line.terms
            text = place.content
            if isinstance(question, InProse):
                text = question_text(InProse(filled(question.model_answer)))
            elif not symbols_in(question).isdisjoint(point):
                text = question_text(at_point(model, question, point).question)
            written = terms.content if terms else ""
            choices = _choices_at(task, point)
            wording = filled(task.line.wording)
            questions.append(Asked(task.label, text, wording, written, choices, place))
        model = model.with_tree(self.model.tree)
        return Variant(filled(self.title), filled(self.story), model, tuple(questions))


def _choices_at(task: Task, point: Point) -> dict[str, str]:
    """A choice such as `1 - p` gets its value. Any other stays as it is."""
    choices, rounding = {}, rounding_for(task.terms.precision)
    for letter, place in task.choices.items():
        choices[letter] = place.content
        with suppress(SymbnError):
            node = parse(place, lambda _: False).only()
            value = Formulas().constant(node) if node else None
            if value is not None and not value.free_symbols.isdisjoint(point):
                text = value_text(substitute(value, point))
                choices[letter] = with_rounded_fractions(text, rounding)
    return choices
