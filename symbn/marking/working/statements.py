"""Marks what working says of independence, and of the graph."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from symbn.asking.asking import answer
from symbn.asking.queries import Query, statement_of
from symbn.errors import QuestionError, Undecided
from symbn.graph import paths
from symbn.graph.separation import neighbours_of, own_graph
from symbn.inference.conditioned import Options
from symbn.language.prose.claims import Blocking, Independence, Trail, Unread
from symbn.marking.reading import WorkingReader
from symbn.marking.working.steps import Generality, MarkedStep
from symbn.model.base import Model
from symbn.model.events import Is
from symbn.model.names import variable_text
from symbn.model.variable import Variable
from symbn.working import expressions as ex
from symbn.working.records import Text

_Names = tuple[str, ...]


class MarkedStatement(NamedTuple):
    step: MarkedStep
    question: ex.Question
    is_sure: bool
    """False where a part of it had to be supplied."""


def _texts(names: Iterable[str]) -> _Names:
    return tuple(map(variable_text, names))


def _has_edge(model: Model, one: str, link: str, other: str) -> bool:
    """A line may stand for an arrow, but an arrow for no line."""
    if link == "--":
        graph = own_graph(model)
        return graph is not None and other in neighbours_of(graph, one)
    tail, head = (one, other) if link == "->" else (other, one)
    return model.graph is not None and tail in model.graph.parents[head]


def _hidden_cause(model: Model, one: Variable, other: Variable) -> Variable:
    """What `one <-> other` stands for."""
    for name in model.roles.hidden:
        if _has_edge(model, name, "->", one.name) and _has_edge(model, name, "->", other.name):
            return model.variable(name)
    raise QuestionError(f"the graph has no edge {one} <-> {other}.")


class StatementMarker:
    """Where words leave out the sides or the condition, those of the `goal` are tried."""

    def __init__(self, reader: WorkingReader, goal: ex.Question | None) -> None:
        self._reader, self._goal = reader, goal
        self._trail: list[Variable] = []
        self._blockings: dict[tuple[_Names, _Names], tuple[Blocking, bool]] = {}

    def _sides(self, claim: Independence) -> tuple[_Names, _Names] | None:
        """`They` are the sides of the question, or else the variables that were named last."""
        if claim.left:
            return claim.left, claim.right
        asked, given = statement_of(self._goal), claim.given or ()
        sides: list[_Names] = [(own,) for own in claim.antecedents if own not in given]
        if asked:
            sides = [_texts(asked.left), _texts(asked.right)]
        elif (children := self._children(given))[1:]:
            sides = [children[:1], children[1:]]
        sides = [own for own in sides if own != claim.right][: 1 if claim.right else 2]
        sides += [claim.right] if claim.right else []
        is_known = asked or claim.right or given
        return (sides[0], sides[1]) if sides[1:] and is_known else None

    def _children(self, given: _Names) -> _Names:
        """In `the calls are independent given Alarm`, they are its children."""
        graph = self._reader.model.graph
        own = graph.children.get(given[0], ()) if graph and len(given) == 1 else ()
        return _texts(own)

    def _conditions(self, claim: Independence, named: set[str]) -> Iterator[_Names]:
        asked = statement_of(self._goal)
        if claim.given is not None:
            yield claim.given
        elif claim.is_conditional and claim.mood == "doubtful":
            return
        elif asked and named == set(_texts(asked.left + asked.right)):
            yield _texts(asked.given)
            yield from [()] if claim.left and not claim.is_conditional else ()
        elif observed := tuple(own for own in claim.observed if own not in named):
            yield observed
        elif not claim.is_conditional:
            yield ()
        else:
            model = self._reader.model
            tables = (model.tables.get(n) or model.equations.get(n) for n in sorted(named))
            parents = [parent for table in tables if table for parent in table.parents]
            for known in parents, ex.mentioned(self._goal) if self._goal else ():
                if given := tuple(dict.fromkeys(str(v) for v in known if str(v) not in named)):
                    yield given

    def mark(self, claim: Independence) -> MarkedStatement | None:
        """None for words such as `they are independent`, where nothing says who they are."""
        sides = self._sides(claim)
        if sides is None and not (claim.right or claim.given):
            return None
        conditions = self._conditions(claim, {*sides[0], *sides[1]}) if sides else ()
        marked = [self._mark(claim, *sides, given) for given in conditions if sides]
        if not marked:
            raise Undecided("name the variables and the condition, as in A _|_ B | C.")
        found = next((own for own in marked if own.step.truth == "true"), marked[0])
        if sides and claim.given is None and found.step.truth == "false" and found.is_sure:
            return found._replace(is_sure=not self._may_be_tacit(claim, *sides))
        return found

    def _may_be_tacit(self, claim: Independence, left: _Names, right: _Names) -> bool:
        """Whether a false statement would hold given what is observed, which it does not name."""
        evidence = ex.evidence_of(self._goal) if self._goal else ()
        known = (str(own.variable) for own in evidence if isinstance(own, Is))
        given = tuple(own for own in known if own not in left + right)
        is_true = given and self._mark(claim, left, right, given).step.truth == "true"
        return bool(claim.observed or is_true)

    def _mark(
        self, claim: Independence, left: _Names, right: _Names, given: _Names
    ) -> MarkedStatement:
        text = f"{', '.join(left)} ⊥ {', '.join(right)} | {', '.join(given)}".removesuffix(" | ")
        word = "separated" if self._reader.model.undirected else "dsep"
        question = self._reader.statement_of(f"{word}({text})" if claim.is_separation else text)
        found = answer(self._reader.model, question, Options())
        is_in_graph = bool(found.report.keys.get("guaranteed", claim.is_separation and bool(found)))
        if found and not claim.holds and not is_in_graph:
            raise Undecided("the graph does not guarantee it, but with these numbers it holds.")
        is_right = bool(found) == claim.holds
        shown: Text = (question,) if claim.holds else (question, " does not hold")
        reason: Text = () if is_right else (question, f" is {str(bool(found)).lower()}")
        reach = partial(Generality, "graph" if is_in_graph or claim.is_separation else "numbers")
        step = MarkedStep(claim.line, (), "", shown, "true" if is_right else "false", reason, reach)
        is_sure = bool(claim.left) and not claim.is_conditional
        return MarkedStatement(step, question, is_sure)

    def _variables(self, names: Iterable[str]) -> list[Variable]:
        return [self._reader.names.variable(own.partition("=")[0].strip('"')) for own in names]

    def check_trail(self, trail: Trail) -> None:
        """People draw arrows for more than edges, so one that the graph lacks is only unread."""
        variables, self._trail = self._variables(trail.names), []
        part, passed = self._reader.model.with_confounders.finite_part(variables), variables[:1]
        for link, (one, other) in zip(trail.links, pairwise(variables), strict=True):
            if link == "<->":
                passed.append(_hidden_cause(part, one, other))
            elif not _has_edge(part, one.name, link, other.name):
                raise QuestionError(f"the graph has no edge {one} {link} {other}.")
            passed.append(other)
        self._trail = passed

    def note_blocking(self, claim: Blocking) -> None:
        """The last word on a trail must hold on its own evidence, or else on the question's."""
        nodes = tuple(own.name for own in self._trail)
        ends = {*nodes[:1], *nodes[-1:]}
        statements = self._goal.separations() if isinstance(self._goal, Query) else ()
        asked = next(
            (own for own in statements if ends & {*own.left} and ends & {*own.right}), None
        )
        if not nodes or not (claim.given or asked):
            return
        given = self._variables(claim.given or (asked.given if asked else ()))
        names = tuple(sorted(own.name for own in given))
        if graph := self._reader.model.with_confounders.finite_part([*self._trail, *given]).graph:
            self._blockings[nodes, names] = claim, paths.trail_along(graph, nodes, names).is_open
        elif self._reader.model.undirected:
            self._blockings[nodes, names] = claim, set(nodes[1:-1]).isdisjoint(names)

    def doubts(self) -> Iterator[Unread]:
        for (nodes, given), (claim, is_open) in self._blockings.items():
            if claim.is_open != is_open:
                unnamed = self._reader.model.with_confounders.confounders
                state = "open" if is_open else "blocked"
                why = f"given {', '.join(given) or 'nothing'}, this path is {state}."
                yield Unread(", ".join(own for own in nodes if own not in unnamed), claim.line, why)
