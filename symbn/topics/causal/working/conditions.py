"""The conditions of the back-door, front-door and instrument criteria, each with its evidence.

They are about a network in which every hidden cause is a variable.
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

from symbn.asking.shapes.paths import arrows_of, with_confounding
from symbn.graph.paths import Trail, paths_between, ways_down
from symbn.model.base import Model
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.topics.independence.working.valves import path_of
from symbn.working import records as rec
from symbn.working.reference import Reference, separates_in_moral_graph

Members: TypeAlias = tuple[str, ...]

_MOST_PATHS = 12


def dag_of(model: Model) -> Dag:
    assert model.graph is not None
    return model.graph


def cut(dag: Dag, into: Iterable[str] = (), out_of: Iterable[str] = ()) -> Dag:
    into, out_of = set(into), set(out_of)
    kept = {n: [p for p in own if p not in out_of] for n, own in dag.parents.items()}
    return Dag(kept | dict.fromkeys(into, ()))


def cut_words(into: Members, out_of: Members) -> rec.Text:
    """`without the arrows into X and out of Z`."""
    sides = [(word, names) for word, names in (("into ", into), ("out of ", out_of)) if names]
    listed = rec.joined(((word, rec.Names(names)) for word, names in sides), " and ")
    return ("without the arrows ", *listed) if sides else ("in the graph itself",)


def directed_path(dag: Dag, sources: Members, targets: Members) -> rec.Path | None:
    """A shortest one."""
    ways = ways_down(dag, targets)
    nodes = [name for name in ways if name in sources][:1]
    while nodes and nodes[-1] not in targets:
        nodes.append(ways[nodes[-1]][0])
    return rec.Path(tuple(nodes), tuple("->" for _ in nodes[1:])) if nodes else None


def _is_directed(dag: Dag, path: rec.Path, sources: Members, targets: Members) -> bool:
    are_arrows = set(arrows_of(path)) == set(pairwise(path.nodes)) <= set(dag.edges)
    return are_arrows and path.nodes[0] in sources and path.nodes[-1] in targets


class Condition(rec.Fact):
    @property
    @abstractmethod
    def flaw(self) -> rec.Text:
        """Why it is not met. Empty if it is."""


@dataclass(frozen=True)
class Observed(Condition):
    """Only one that fails is worth a word."""

    hidden: Members

    @property
    def flaw(self) -> rec.Text:
        return (rec.Names(self.hidden[:1]), " is hidden") if self.hidden else ()

    def shown(self) -> Iterator[rec.Record]:
        if self.hidden:
            yield rec.remark(*self.flaw, ", so it cannot be used.")

    def is_true(self, reference: Reference) -> bool:
        return set(self.hidden) <= set(reference.model.roles.hidden)


@dataclass(frozen=True)
class NoDescendant(Condition):
    """Of the `sources`, among the `names`. The `path` leads to one."""

    names: Members
    sources: Members
    path: rec.Path | None

    @staticmethod
    def of(model: Model, names: Members, sources: Members) -> "NoDescendant":
        return NoDescendant(names, sources, directed_path(dag_of(model), sources, names))

    @property
    def flaw(self) -> rec.Text:
        if self.path is None:
            return ()
        first, last = rec.Names(self.path.nodes[:1]), rec.Names(self.path.nodes[-1:])
        return last, " is a descendant of ", first, ": ", self.path

    def shown(self) -> Iterator[rec.Record]:
        if self.path:
            yield rec.remark(*self.flaw, ".")
        elif self.names:
            names, sources = rec.Names(self.names, is_set=True), rec.Names(self.sources)
            yield rec.remark(names, " holds no descendant of ", sources, ".")

    def is_true(self, reference: Reference) -> bool:
        dag = dag_of(reference.model)
        if self.path:
            return _is_directed(dag, self.path, self.sources, self.names)
        return dag.with_descendants(self.sources).isdisjoint(self.names)


@dataclass(frozen=True)
class Intercepts(Condition):
    """The `names` lie on every directed path from `x` to `y`, or else the `path` avoids them."""

    names: Members
    x: Members
    y: Members
    path: rec.Path | None

    @staticmethod
    def of(model: Model, names: Members, x: Members, y: Members) -> "Intercepts":
        return Intercepts(names, x, y, directed_path(cut(dag_of(model), names), x, y))

    @property
    def flaw(self) -> rec.Text:
        names = rec.Names(self.names, is_set=True)
        return ("the directed path ", self.path, " avoids ", names) if self.path else ()

    def shown(self) -> Iterator[rec.Record]:
        ends = "directed path from ", rec.Names(self.x), " to ", rec.Names(self.y)
        if self.path:
            yield rec.remark("The ", *ends, ", ", self.path, ", avoids the set.")
        elif self.names:
            yield rec.remark("Every ", *ends, " meets ", rec.Names(self.names, is_set=True), ".")
        else:
            yield rec.remark("There is no ", *ends, ".")

    def is_true(self, reference: Reference) -> bool:
        dag = cut(dag_of(reference.model), out_of=self.names)
        if self.path:
            return _is_directed(dag, self.path, self.x, self.y)
        return dag.with_descendants(self.x).isdisjoint(self.y)


@dataclass(frozen=True)
class Blocked(Condition):
    """The paths of the `statement` in a cut graph. All must be blocked, unless it `needs_one_open`.

    If they are too many, the `trails` are one that is open, or none.
    """

    statement: Statement
    into: Members
    out_of: Members
    trails: tuple[Trail, ...]
    is_complete: bool
    confounders: frozenset[str]
    needs_one_open: bool = False

    @staticmethod
    def of(
        model: Model,
        statement: Statement,
        into: Members = (),
        out_of: Members = (),
        needs_one_open: bool = False,
    ) -> "Blocked":
        paths = paths_between(cut(dag_of(model), into, out_of), statement, _MOST_PATHS)
        found = paths.trails, paths.is_complete, frozenset(model.confounders)
        return Blocked(statement, into, out_of, *found, needs_one_open)

    @property
    def _open(self) -> Trail | None:
        return next((trail for trail in self.trails if trail.is_open), None)

    @property
    def _noun(self) -> str:
        return "back-door path" if self.out_of == self.statement.left and not self.into else "path"

    def _path(self, trail: Trail) -> rec.Path:
        return with_confounding(path_of(trail), self.confounders)

    def _status(self, trail: Trail) -> rec.Text:
        if valve := next((own for own in trail.valves if not own.is_open), None):
            words = "at the collider " if valve.kind == "convergent" else "by "
            return f" is blocked {words}", rec.Names((valve.node,))
        valve = next((own for own in trail.valves if own.kind == "convergent"), None)
        if valve is None or valve.observed is None:
            return (" is open",)
        below = () if valve.observed == valve.node else (rec.Names((valve.observed,)), " below ")
        return " is open, since ", *below, "the collider ", rec.Names((valve.node,)), " is given"

    @property
    def _ends(self) -> rec.Text:
        return " from ", rec.Names(self.statement.left), " to ", rec.Names(self.statement.right)

    @property
    def flaw(self) -> rec.Text:
        if self.needs_one_open:
            return () if self._open else ("no path", *self._ends, " is open")
        if trail := self._open:
            return f"the {self._noun} ", self._path(trail), *self._status(trail)
        return ()

    def shown(self) -> Iterator[rec.Record]:
        given: rec.Text = (", with nothing given",)
        if self.statement.given:
            given = ", given ", rec.Names(self.statement.given)
        where = (", ", *cut_words(self.into, ())) if self.into else ()
        if not self.trails:
            said = f"No {self._noun}" if self.is_complete else f"No open {self._noun}"
            yield rec.remark(
                said, " leads", *self._ends, *where, *given * (not self.is_complete), "."
            )
            return
        is_one = not self.is_complete or (self.needs_one_open and self._open is not None)
        lead = f"A {self._noun}" if is_one else f"The {self._noun}s"
        yield rec.remark(lead, *self._ends, *where, *given, ":")
        trails = [own for own in self.trails if own is self._open or not is_one]
        yield rec.Items(tuple((self._path(own), *self._status(own)) for own in trails))

    def _is_trail(self, dag: Dag, trail: Trail) -> bool:
        statement, inner = self.statement, zip(trail.nodes[1:], pairwise(trail.links), strict=False)

        def is_open(node: str, links: tuple[str, str]) -> bool:
            if links == ("->", "<-"):
                return not dag.with_descendants([node]).isdisjoint(statement.given)
            return node not in statement.given

        return (
            set(trail.edges) <= set(dag.edges)
            and (trail.nodes[0] in statement.left and trail.nodes[-1] in statement.right)
            and [(v.node, v.is_open) for v in trail.valves]
            == [(n, is_open(n, s)) for n, s in inner]
        )

    def is_true(self, reference: Reference) -> bool:
        model = reference.model
        dag = cut(dag_of(model), self.into, self.out_of)
        return (
            set(self.statement.given).isdisjoint(model.roles.hidden)
            and separates_in_moral_graph(dag, self.statement) == (self._open is None)
            and all(self._is_trail(dag, trail) for trail in self.trails)
        )


def _observed(model: Model, names: Members) -> Observed:
    return Observed(tuple(name for name in names if name in model.roles.hidden))


def of_back_door(model: Model, x: Members, y: Members, names: Members) -> Iterator[Condition]:
    yield _observed(model, names)
    yield NoDescendant.of(model, names, x)
    yield Blocked.of(model, Statement(x, y, names), out_of=x)


def of_front_door(model: Model, x: Members, y: Members, names: Members) -> Iterator[Condition]:
    yield _observed(model, names)
    yield Intercepts.of(model, names, x, y)
    if names:
        yield Blocked.of(model, Statement(x, names), out_of=x)
        yield Blocked.of(model, Statement(names, y, x), out_of=names)


def of_instrument(
    model: Model, x: Members, y: Members, names: Members, given: Members
) -> Iterator[Condition]:
    yield _observed(model, names + given)
    yield NoDescendant.of(model, names + given, x + y)
    yield Blocked.of(model, Statement(names, x, given), needs_one_open=True)
    yield Blocked.of(model, Statement(names, y, given), into=x)


def first_flaw(conditions: Iterable[Condition]) -> rec.Text:
    return next((own.flaw for own in conditions if own.flaw), ())


def up_to_flaw(conditions: Iterable[Condition]) -> Iterator[Condition]:
    for condition in conditions:
        yield condition
        if condition.flaw:
            return
