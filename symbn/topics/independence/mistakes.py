"""Mistakes in reading a graph."""

from collections.abc import Iterator

from symbn.asking.attempts import Attempt, MistakenAnswers
from symbn.errors import listing
from symbn.graph.markov import blanket_parts
from symbn.graph.paths import Trail, Valve, paths_between
from symbn.proof.triples import names_in
from symbn.topics.independence import undirected_mistakes
from symbn.topics.independence.questions.independence import Independent
from symbn.topics.independence.questions.reading_off import Blanket
from symbn.topics.independence.questions.separation import Separated
from symbn.topics.independence.working.valves import path_of


def _trails(attempt: Attempt) -> Iterator[Trail]:
    """Every path of the statement that is asked about, or none if they are too many."""
    asked = attempt.question
    if isinstance(asked, Separated) or (isinstance(asked, Independent) and not asked.context):
        graph = attempt.model.representative_part(names := names_in(asked.statement)).graph
        if (
            graph
            and graph.parents.keys() >= {*names}
            and (paths := paths_between(graph, asked.statement)).is_complete
        ):
            yield from paths.trails


def _colliders(trail: Trail) -> list[Valve]:
    return [valve for valve in trail.valves if valve.kind == "convergent"]


def collider(attempt: Attempt) -> MistakenAnswers:
    trails = list(_trails(attempt))
    opened = [trail for trail in trails if trail.is_open]
    seen = [[v.node for v in _colliders(trail) if v.observed == v.node] for trail in opened]
    if opened and all(seen):
        text = f", the collider {seen[0][0]} is given. That opens the path, and does not block it."
        yield ("On ", path_of(opened[0]), text), True
    for trail in () if opened else trails:
        closed = [valve for valve in trail.valves if not valve.is_open]
        if all(valve.kind == "convergent" for valve in closed):
            text = (
                f", {closed[0].node} is a collider. It blocks the path, since neither it nor a "
                "descendant is given."
            )
            yield ("On ", path_of(trail), text), False
            return


def collider_descendant(attempt: Attempt) -> MistakenAnswers:
    opened = [trail for trail in _trails(attempt) if trail.is_open]
    below = [[v for v in _colliders(trail) if v.observed != v.node] for trail in opened]
    if opened and all(below):
        valve = below[0][0]
        text = (
            f", the collider {valve.node} is not given, but its descendant {valve.observed} is. "
            "That opens the path too."
        )
        yield ("On ", path_of(opened[0]), text), True


def missing_coparents(attempt: Attempt) -> MistakenAnswers:
    asked = attempt.question
    if not isinstance(asked, Blanket) or not (graph := asked.with_children(attempt.model).graph):
        return
    parents, children, partners = blanket_parts(graph, asked.names)
    others = sorted(partners - parents - children)
    singly = [[name] for name in others]
    for missing in [others, *singly] if len(others) > 1 else singly:
        text = (
            f"This leaves out {listing(missing)}. A blanket holds the parents, the children, and "
            "the children's other parents: a given child is a collider, and opens the path to them."
        )
        yield text, frozenset(parents | children | partners).difference(missing)


MISTAKES = {
    "collider": collider,
    "collider-descendant": collider_descendant,
    "missing-coparents": missing_coparents,
    **undirected_mistakes.MISTAKES,
}
