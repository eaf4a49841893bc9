"""`draw`: works out what a picture shows, and hands it to `render.pictures`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from symbn import limits
from symbn.algebra.numbers import Entry
from symbn.asking.arguments import GivenLike, read_evidence
from symbn.asking.asking import checked_model, guarded
from symbn.asking.notes import notes_on_order
from symbn.asking.pictures.answers import picture_of_answer
from symbn.asking.pictures.curves import plot_of
from symbn.asking.pictures.marked_evidence import with_evidence
from symbn.asking.pictures.marked_paths import diagram_of_statement, read_statement
from symbn.asking.topics import offered, read_question
from symbn.errors import FileError, Message, Option, QuestionError, listing
from symbn.formats.saving import write_bytes
from symbn.inference.conditioned import Options
from symbn.language.questions import whole
from symbn.model.base import Model
from symbn.model.events import variables_of
from symbn.model.evidence import Given, events_in
from symbn.render.pictures import encoded, svg
from symbn.render.pictures.models import diagram_of, factor_diagram_of, model_to_draw
from symbn.render.pictures.output import PictureFormat
from symbn.render.pictures.records import Diagram, Direction, Figure, Gallery, Plot, Tree

_FORMATS: dict[str, PictureFormat] = {
    ".svg": "svg",
    ".png": "png",
    ".pdf": "pdf",
    **dict.fromkeys((".dot", ".gv"), "dot"),
    **dict.fromkeys((".tex", ".tikz"), "tikz"),
}


def format_of(path: Path, standalone: bool = False) -> PictureFormat:
    found = _FORMATS.get(path.suffix.lower())
    if found is None:
        raise FileError(f"{path} names no format of picture. End it in one of {listing(_FORMATS)}.")
    if standalone and found != "tikz":
        raise FileError("standalone makes a LaTeX document, so the file must end in .tex or .tikz.")
    return found


@dataclass(frozen=True, repr=False)
class Picture:
    """What `draw` gives back. A notebook shows it."""

    figure: Figure
    notes: tuple[str, ...] = ()
    """On evidence that may not mean what its author thinks."""

    def svg(self) -> str:
        return svg(self.figure)

    def save(self, path: str | os.PathLike[str], *, standalone: bool = False) -> None:
        """In the format that the suffix names. `standalone` makes TikZ a whole document."""
        target = Path(path)
        write_bytes(target, encoded(self.figure, format_of(target, standalone), standalone))

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        kind = {Plot: "plot", Tree: "decision tree"}.get(type(self.figure), "graph")
        return f"<Picture of a {kind}>"


def _refuse_beside(reason: str, options: Mapping[str, object], advice: str) -> None:
    """Raises if any of these options is in use."""
    for name, value in options.items():
        if value is not None and value is not False:
            raise QuestionError(Message(f"{reason}. Leave out ", Option(name), f". {advice}"))


def draw(
    model: Model,
    *,
    given: GivenLike = None,
    tables: bool = False,
    bars: bool | None = None,
    paths: str | None = None,
    unroll: int | None = None,
    direction: Direction | None = None,
    plot: str | None = None,
    between: tuple[Entry, Entry] | None = None,
    factor_graph: bool = False,
    ask: str | None = None,
    tree: bool = False,
    max_memory: int = limits.MEMORY_BYTES,
) -> Picture:
    """A picture of the model's graph, of its `factor_graph` or decision `tree`, or of `ask`.

    `given` is evidence, as in `posterior` or as it stands after the bar of a question. With it,
    each variable gets `bars` unless the graph is bare. `paths` is a statement such as
    `X _|_ Y | Z`. `unroll` counts the steps of a model over time, after its first. `plot` is a
    question whose answer depends on one symbol, and `between` the stretch of that symbol.
    """
    checked_model(model)
    options = Options(max_memory=max_memory)
    of_graph: dict[str, object] = {"given": given or None, "tables": tables, "bars": bars}
    of_graph |= {"paths": paths, "unroll": unroll, "factor_graph": factor_graph, "tree": tree}
    in_question = "Put the evidence in the question, as in P(A | B)."
    if plot is not None:
        others = of_graph | {"direction": direction, "ask": ask}
        _refuse_beside("a plot shows no graph", others, in_question)
        return Picture(plot_of(model, plot, between, options))
    if between is not None:
        raise QuestionError(
            Message(Option("between"), " is the stretch of a plot. Give a question to plot too.")
        )
    if direction not in (None, "down", "right"):
        raise QuestionError(f"the direction is down or right, not {direction!r}.")
    if unroll is not None and (not isinstance(unroll, int) or unroll < 0):
        raise QuestionError(f"the number of steps must be 0 or more, not {unroll!r}.")
    if ask is not None:
        _refuse_beside("a question chooses its own picture", of_graph, in_question)
        with guarded(place := whole(ask)):
            figure, notes = picture_of_answer(model, read_question(model, place), options)
        return Picture(_turned(figure, direction), notes)
    if tree:
        others = of_graph | {"given": None, "tree": None}
        _refuse_beside("a decision tree shows no graph", others, "Draw the two apart.")
        (question_of,) = offered("pictures", "question_of_tree")
        with guarded(None):
            question = question_of(model, read_evidence(model, given))
            figure, notes = picture_of_answer(model, question, options)
        return Picture(_turned(figure, direction), notes)
    evidence: Given = ()
    if paths is None:
        evidence = read_evidence(model, given)
        named = variables_of(*events_in(evidence))
        if imagined := [own for own in named if own.is_counterfactual]:
            advice = "Put it in a question, and draw that with ", Option("ask"), "."
            raise QuestionError(Message(f"{imagined[0]} is no node of this graph. ", *advice))
        shown = model_to_draw(model, unroll, (variable.name for variable in named))
        if factor_graph:
            diagram = factor_diagram_of(shown, tables)
        else:
            diagram = diagram_of(shown, tables, model.runs_over_time)
        diagram = with_evidence(diagram, shown, evidence, bars, options)
    elif given or bars:
        raise QuestionError(
            "paths takes no evidence or bars. Name what is known in it, as in X _|_ Y | Z."
        )
    else:
        reason = "a picture of paths shows the graph of the variables"
        _refuse_beside(reason, {"factor_graph": factor_graph}, "Draw the two apart.")
        diagram = diagram_of_statement(model, read_statement(model, paths), tables, unroll)
    return Picture(_turned(diagram, direction), tuple(notes_on_order(model, evidence)))


def _turned(figure: Figure, direction: Direction | None) -> Figure:
    if direction is None:
        return figure
    if not isinstance(figure, Diagram | Gallery):
        down = {"direction": direction == "down"}
        _refuse_beside("this picture runs from left to right", down, "Only a graph can be turned.")
        return figure
    if isinstance(figure, Diagram):
        return replace(figure, direction=direction)
    turned = (replace(diagram, direction=direction) for diagram in figure.diagrams)
    return replace(figure, diagrams=tuple(turned))
