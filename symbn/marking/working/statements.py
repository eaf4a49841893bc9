"""Marks what working says of independence, and of the graph."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from symbn.asking.asking import answer
from symbn.errors import QuestionError, Undecided
from symbn.graph import paths
from symbn.inference.conditioned import Options
from symbn.language.prose.claims import Blocking, Independence, Trail, Unread
from symbn.marking.working.reading import WorkingReader
from symbn.marking.working.steps import Generality, MarkedStep
from symbn.model.names import variable_text
from symbn.model.statement import Statement
from symbn.working import expressions as ex
from symbn.working.records import Text

_Names = tuple[str, ...]


class MarkedStatement(NamedTuple):
    step: MarkedStep
    statement: Statement | None
    is_sure: bool
    """False where a part of it had to be supplied."""


def statement_of(question: ex.Question | None) -> Statement | None:
    own = getattr(question, "statement", None)
    return own if isinstance(own, Statement) and not getattr(question, "context", ()) else None


def are_alike(one: Statement, other: Statement) -> bool:
    sides = ({frozenset(own.left), frozenset(own.right)} for own in (one, other))
    return next(sides) == next(sides) and set(one.given) == set(other.given)


class StatementMarker:
    """Where words leave out the sides or the condition, those of the `goal` are tried."""

    def __init__(self, reader: WorkingReader, goal: ex.Question | None) -> None:
        self._reader, self._goal = reader, goal
        self._trail: paths.Trail | None = None
        self._blockings: dict[_Names, tuple[Blocking, bool]] = {}

    def _readings(self, claim: Independence) -> Iterator[tuple[_Names, _Names, _Names]]:
        asked = statement_of(self._goal)
        left, right = claim.left, claim.right
        if not left:
            sides = (
                [tuple(map(variable_text, own)) for own in (asked.left, asked.right)]
                if asked
                else []
            )
            named = self._children(claim.given) or [
                n for n in claim.antecedents if n not in (claim.given or ())
            ]
            sides = [own for own in sides or [(name,) for name in named] if own != right]
            if len(sides) < (1 if right else 2) or not (asked or right or claim.given):
                return
            left, right = sides[0], right or sides[1]
        if claim.given is None and claim.is_conditional and claim.mood == "doubtful":
            raise Undecided("name the variables and the condition, as in A _|_ B | C.")
        if claim.given is not None:
            yield left, right, claim.given
            return
        if asked and {*left, *right} == set(map(variable_text, asked.left + asked.right)):
            yield left, right, tuple(map(variable_text, asked.given))
            if not claim.left:
                return
        if not claim.is_conditional:
            yield left, right, ()
            return
        model, named = self._reader.model, {*left, *right}
        parents = (p for own in named if (t := model.tables.get(own)) for p in t.parents)
        evidence = (
            ex.mentioned(ex.Probability(ex.own_events(self._goal)[0], ex.evidence_of(self._goal)))
            if self._goal and ex.own_events(self._goal)
            else ()
        )
        for known in parents, evidence:
            if given := tuple(dict.fromkeys(str(v) for v in known if str(v) not in named)):
                yield left, right, given

    def _children(self, given: _Names | None) -> _Names:
        """In `the calls are independent given Alarm`, they are its two children."""
        graph = self._reader.model.graph
        own = graph.children.get(given[0], ()) if graph and given and not given[1:] else ()
        return tuple(map(variable_text, own)) if len(own) == 2 else ()

    def mark(self, claim: Independence) -> MarkedStatement | None:
        """None for words such as `they are independent`, where nothing says who they are."""
        marked = [self._mark(claim, *reading) for reading in self._readings(claim)]
        if not marked and (claim.left or claim.right or claim.given):
            raise Undecided("name the variables and the condition, as in A _|_ B | C.")
        return next(
            (own for own in marked if own.step.truth == "true"), marked[0] if marked else None
        )

    def _mark(
        self, claim: Independence, left: _Names, right: _Names, given: _Names
    ) -> MarkedStatement:
        text = f"{', '.join(left)} ⊥ {', '.join(right)}" + (
            f" | {', '.join(given)}" if given else ""
        )
        question = self._reader.statement_of(f"dsep({text})" if claim.is_separation else text)
        found = answer(self._reader.model, question, Options())
        is_in_graph = bool(found.report.keys.get("guaranteed", claim.is_separation and bool(found)))
        if found and not claim.holds and not is_in_graph:
            raise Undecided("the graph does not guarantee it, but with these numbers it holds.")
        is_right = bool(found) == claim.holds
        shown: Text = (question,) if claim.holds else ("not ", question)
        reason: Text = () if is_right else (question, f" is {str(bool(found)).lower()}")
        reach = partial(Generality, "graph" if is_in_graph or claim.is_separation else "numbers")
        step = MarkedStep(claim.line, (), "", shown, "true" if is_right else "false", reason, reach)
        is_sure = bool(claim.left) and not claim.is_conditional
        return MarkedStatement(step, statement_of(question), is_sure)

    def check_trail(self, trail: Trail) -> None:
        """People draw arrows for more than edges, so one that the graph lacks is only unread."""
        names = self._reader.names
        variables = [names.variable(own.partition("=")[0].strip('"')) for own in trail.names]
        asked = statement_of(self._goal)
        given = [self._reader.model.variable(name) for name in asked.given] if asked else []
        graph = self._reader.model.finite_part([*variables, *given]).graph
        self._trail = None
        for link, (one, other) in zip(trail.links, pairwise(variables), strict=True):
            edges = {"->": [(one, other)], "<-": [(other, one)]}.get(
                link, [(one, other), (other, one)]
            )
            if graph is None or not any(
                tail.name in graph.parents[head.name] for tail, head in edges
            ):
                raise QuestionError(f"the graph has no edge {one} {link} {other}.")
        nodes = [variable.name for variable in variables]
        ends = {nodes[0], nodes[-1]}
        if graph and asked and ends & {*asked.left} and ends & {*asked.right}:
            self._trail = paths.trail_along(graph, nodes, asked.given)

    def note_blocking(self, claim: Blocking) -> None:
        """The last word on a trail between the sides of the question must be true of its evidence."""
        if self._trail is not None:
            self._blockings[self._trail.nodes] = claim, self._trail.is_open

    def doubts(self) -> Iterator[Unread]:
        for nodes, (claim, is_open) in self._blockings.items():
            if claim.is_open != is_open:
                why = (
                    f"on the question's evidence, this path is {'open' if is_open else 'blocked'}."
                )
                yield Unread(", ".join(nodes), claim.line, why)
