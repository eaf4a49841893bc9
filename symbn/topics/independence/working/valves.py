"""d-separation as in the lecture: each path, each valve, open or closed and why."""

from collections.abc import Iterator, Sequence

from symbn.graph.paths import Trail, Valve, frontier, open_path, paths_between
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.working.options import DerivationOptions
from symbn.working.records import Block, Items, Names, Path, Remark, Text, remark

_MOST_PATHS = {"brief": 3, "normal": 12, "full": 200}
_LONGEST_IN_A_NOTE = 10


def name(node: str) -> Names:
    return Names((node,))


def path_of(part: Trail | Valve) -> Path:
    return Path(part.nodes, part.links)


def _why(valve: Valve) -> Text:
    node = name(valve.node)
    if valve.observed == valve.node:
        return node, " is given"
    if valve.observed is not None:
        return name(valve.observed), ", a descendant of ", node, ", is given"
    if valve.kind == "convergent":
        return "neither ", node, " nor a descendant of it is given"
    return node, " is not given"


def valve_reasons(valves: Sequence[Valve]) -> Items:
    return Items(
        tuple(
            (path_of(v), f": {v.kind}, {'open' if v.is_open else 'closed'}, since ", *_why(v))
            for v in valves
        )
    )


def _trail(label: str, trail: Trail) -> Iterator[Block]:
    state = "open" if trail.is_open else "blocked"
    if trail.valves:
        yield remark(f"{label}, ", path_of(trail), f", is {state}:")
        yield valve_reasons(trail.valves)
    else:
        yield remark(f"{label}, ", path_of(trail), ", is open: an edge has no valve to close.")


def _sides(statement: Statement) -> Text:
    left, right = (Names(side, len(side) > 1) for side in (statement.left, statement.right))
    return left, " and ", right


def _conclusion(statement: Statement, is_separated: bool) -> Text:
    verb = " are d-separated by " if is_separated else " are not d-separated by "
    return *_sides(statement), verb, Names(statement.given, len(statement.given) != 1), "."


def separation_steps(dag: Dag, statement: Statement, derivation: DerivationOptions) -> list[Block]:
    most = _MOST_PATHS[derivation.detail]
    paths, sides = paths_between(dag, statement, most), _sides(statement)
    conclusion = _conclusion(statement, paths.is_separated)
    blocks: list[Block] = []
    if paths.is_complete:
        count = len(paths.trails)
        if not count:
            return [remark("No path joins ", *sides, ". So ", *conclusion)]
        blocks.append(
            remark("One path joins " if count == 1 else f"{count} paths join ", *sides, ".")
        )
        for number, trail in enumerate(paths.trails, 1):
            blocks += _trail(f"Path {number}" if count > 1 else "The path", trail)
    elif paths.trails:
        blocks.append(remark(f"More than {most} paths join ", *sides, ". One open path is enough."))
        blocks += _trail("A shortest one", paths.trails[0])
    else:
        stops = ". Bayes ball, sent from the left side, stops at these valves:"
        blocks += (
            remark(f"More than {most} paths join ", *sides, stops),
            valve_reasons(paths.frontier),
        )
    reason = "Every path is blocked, so " if paths.is_separated else "A path is open, so "
    return [*blocks, remark(reason, *conclusion)]


def open_path_note(dag: Dag, statement: Statement) -> Text:
    """In a few words, why a statement is no d-separation."""
    trail = open_path(dag, statement)
    assert trail is not None
    if len(trail.nodes) <= _LONGEST_IN_A_NOTE:
        return "the path ", path_of(trail), " is open"
    first, last = name(trail.nodes[0]), name(trail.nodes[-1])
    return f"a path of {len(trail.links):,} edges from ", first, " to ", last, " is open"


def ball_steps(
    dag: Dag,
    sources: Sequence[str],
    given: Sequence[str],
    reached: Sequence[str],
    derivation: DerivationOptions,
) -> list[Block]:
    """How the ball gets to each node that it reaches, and where it stops."""
    blocks: list[Block] = [
        Remark(
            (
                "The ball passes a node that is not given, except from parent to parent. "
                "A given node stops it, but bounces it from a parent back to the parents.",
            )
        )
    ]
    shown = reached[: _MOST_PATHS[derivation.detail]]
    trails = (open_path(dag, Statement(tuple(sources), (n,), tuple(given))) for n in shown)
    if ways := tuple((name(trail.nodes[-1]), ": ", path_of(trail)) for trail in trails if trail):
        which = "each node" if len(shown) == len(reached) else f"the first {len(shown)} nodes"
        blocks += remark(f"An open path to {which} that it reaches:"), Items(ways)
    if closed := frontier(dag, sources, given):
        blocks += remark("The valves that are closed to it:"), valve_reasons(closed)
    return blocks
