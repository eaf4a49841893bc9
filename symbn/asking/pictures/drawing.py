"""`draw`: works out what a picture shows, and hands it to `render.pictures`."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from symbn import limits
from symbn.algebra.numbers import Entry, Value
from symbn.asking.arguments import GivenLike, read_evidence
from symbn.asking.asking import checked_model, guarded
from symbn.asking.notes import notes_on_order
from symbn.asking.pictures.curves import plot_of
from symbn.asking.pictures.marked_paths import read_statement, with_paths
from symbn.errors import FileError, Message, Option, QuestionError, TooLarge, listing
from symbn.formats.saving import write_bytes
from symbn.inference.conditional import Conditional
from symbn.inference.conditioned import Options
from symbn.inference.updating import condition_on, interventions
from symbn.model.base import Model
from symbn.model.events import Compound, conjuncts, fixed_states, variables_of
from symbn.model.evidence import Do, Given, Soft, events_in
from symbn.model.network import Network
from symbn.model.variable import Variable
from symbn.render.notation import evidence_text
from symbn.render.pictures import encoded, svg
from symbn.render.pictures.models import bars_of, diagram_of, network_to_draw
from symbn.render.pictures.output import PictureFormat
from symbn.render.pictures.records import Caption, Diagram, Direction, Figure, Node, shortened

_FORMATS: dict[str, PictureFormat] = {
    ".svg": "svg",
    ".png": "png",
    ".pdf": "pdf",
    **dict.fromkeys((".dot", ".gv"), "dot"),
    **dict.fromkeys((".tex", ".tikz"), "tikz"),
}
_LONGEST_CAPTION = 600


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
        return f"<Picture of a {'graph' if isinstance(self.figure, Diagram) else 'plot'}>"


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
    max_memory: int = limits.MEMORY_BYTES,
) -> Picture:
    """A picture of the model's graph or, with `plot`, of an answer that depends on one symbol.

    `given` is evidence, as in `posterior` or as it stands after the bar of a question. With it,
    each variable gets `bars` unless the graph is bare. `paths` is a statement such as
    `X _|_ Y | Z`. `unroll` counts the steps of a model over time, after its first. `between` is
    the stretch of the symbol to plot.
    """
    checked_model(model)
    options = Options(max_memory=max_memory)
    if plot is not None:
        if given or tables or bars or direction or paths is not None or unroll is not None:
            raise QuestionError(
                "a plot shows no graph, so it takes no given, tables, bars, paths, unroll or "
                "direction. Put the evidence in the question, as in P(A | B)."
            )
        return Picture(plot_of(model, plot, between, options))
    if between is not None:
        raise QuestionError(
            Message(Option("between"), " is the stretch of a plot. Give a question to plot too.")
        )
    if direction not in (None, "down", "right"):
        raise QuestionError(f"the direction is down or right, not {direction!r}.")
    if unroll is not None and (not isinstance(unroll, int) or unroll < 0):
        raise QuestionError(f"the number of steps must be 0 or more, not {unroll!r}.")
    evidence: Given = ()
    if paths is None:
        evidence = read_evidence(model, given)
        diagram = _under_evidence(model, evidence, tables, bars, unroll, options)
    elif given or bars:
        raise QuestionError(
            "paths takes no evidence or bars. Name what is known in it, as in X _|_ Y | Z."
        )
    else:
        statement = read_statement(model, paths)
        network = network_to_draw(model, unroll, statement.left + statement.right + statement.given)
        plain = diagram_of(network, tables, model.runs_over_time)
        diagram = with_paths(plain, network, statement)
    diagram = replace(diagram, direction=direction or diagram.direction)
    return Picture(diagram, tuple(notes_on_order(model, evidence)))


def _under_evidence(
    model: Model, given: Given, tables: bool, bars: bool | None, steps: int | None, options: Options
) -> Diagram:
    mentioned = variables_of(*events_in(given))
    network = network_to_draw(model, steps, (variable.name for variable in mentioned))
    diagram = diagram_of(network, tables, model.runs_over_time)
    if bars is None:
        bars = bool(given) and not any(table.is_bare for table in network.tables.values())
    settings = interventions(given)
    hard = (part for item in given if not isinstance(item, Do | Soft) for part in conjuncts(item))
    observed = fixed_states(hard)
    with guarded(None):
        posteriors = _posteriors(network, given, options) if bars else {}

    def marked(node: Node, variable: Variable) -> Node:
        node = replace(node, bars=bars_of(posteriors.get(variable, {})))
        if variable in settings:
            remark = Caption(f"set to {shortened(settings[variable])}")
            return replace(node, look="set", remarks=(remark,), table=None)
        if variable in observed:
            remark = Caption(f"observed: {shortened(observed[variable])}")
            return replace(node, look="observed", remarks=(remark, *node.remarks))
        if variable in mentioned:
            return replace(node, look="soft", remarks=(Caption("in the evidence"), *node.remarks))
        return node

    edges = (
        replace(edge, look="cut") if network.variables[edge.head] in settings else edge
        for edge in diagram.edges
    )
    nodes = map(marked, diagram.nodes, network.variables)
    caption = _caption(given, bars)
    return replace(diagram, nodes=tuple(nodes), edges=tuple(edges), caption=caption)


def _caption(given: Given, bars: bool) -> tuple[Caption, ...]:
    if not given:
        return (Caption("Prior probabilities"),) if bars else ()
    text = shortened(evidence_text(given), _LONGEST_CAPTION)
    return (Caption(f"{'Probabilities given' if bars else 'Given'} {text}"),)


def _posteriors(
    network: Network, given: Given, options: Options
) -> dict[Variable, dict[str, Value]]:
    count = sum(variable.size for variable in network.variables)
    if count > limits.PICTURE_BARS:
        raise TooLarge(
            f"a picture holds at most {limits.PICTURE_BARS:,} bars, not {count:,}. "
            + Message("Leave them out with ", Option("bars", False), ".")
        )
    conditioned, _ = condition_on(network, given, (), options)
    found = {}
    for variable in network.variables:
        table = Conditional(conditioned, Compound("and", ()), (variable,))
        found[variable] = {state: table({variable: state}) for state in variable.states}
    return found
