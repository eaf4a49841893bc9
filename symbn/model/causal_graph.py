"""A causal diagram without tables of its own, and what has been measured of its variables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import sympy

from symbn import limits
from symbn.algebra import arithmetic
from symbn.algebra.arithmetic import substitute
from symbn.algebra.numbers import ONE, Value
from symbn.algebra.simplify import reduced
from symbn.errors import ModelError, QuestionError, TooLarge, listing
from symbn.model.base import Model
from symbn.model.causes import Causes, Pair, Roles
from symbn.model.constructors import bare_graph, nodes_of
from symbn.model.events import Is, event_text, joined
from symbn.model.evidence import Do, Given
from symbn.model.joint import Joint
from symbn.model.network import Network
from symbn.model.potential import Potential
from symbn.model.rows import check_entry
from symbn.model.table import parent_states
from symbn.model.variable import Variable, worlds_of

_FOR_EFFECTS = "Ask for P(…), E(…) or bounds(…), which do not."


@dataclass(frozen=True)
class Measurement:
    """P(event | do(settings), seen) = value. With settings, it is the result of a trial."""

    event: tuple[Is, ...]
    settings: tuple[Is, ...]
    seen: tuple[Is, ...]
    value: Value
    written: str | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if len(set(self.variables)) < len(self.variables):
            raise ModelError(f"a variable stands twice in {self}. Name it once.")
        check_entry(self.value, str(self))
        if self.value.is_number and self.value > 1:
            raise ModelError(f"{self} is {self.written or self.value}, which is more than 1.")

    @property
    def variables(self) -> list[Variable]:
        return [own.variable for own in (*self.event, *self.settings, *self.seen)]

    @property
    def given(self) -> Given:
        return (Do(joined("and", self.settings)), *self.seen) if self.settings else self.seen

    def __str__(self) -> str:
        event, settings, seen = (
            event_text(joined("and", own)) if own else ""
            for own in (self.event, self.settings, self.seen)
        )
        given = ", ".join(filter(None, [settings and f"do({settings})", seen]))
        return f"P({event} | {given})" if given else f"P({event})"


def _multiplied_out(network: Network) -> Joint:
    variables, tables = network.variables, network.tables.values()
    if worlds_of(variables) > limits.MEASURED_WORLDS:
        raise TooLarge(
            f"beside a causal graph, tables are multiplied out, and these have more than "
            f"{limits.MEASURED_WORLDS:,} worlds, which is the limit."
        )
    worlds = {}
    for states in parent_states(variables):
        world = dict(zip(variables, states, strict=True))
        worlds[states] = reduced(arithmetic.product([table.entry(world) for table in tables]))
    return Joint(variables, worlds)


class CausalGraph(Model):
    """`edges` are arrows, the cause first, and each of the `confounded` pairs has a hidden cause.

    A `joint` is of all the variables that are not `hidden`, and gives them their states. It may be
    a network, whose arrows then say nothing of causes.

    >>> CausalGraph([("X", "Y")], [("X", "Y")])
    <CausalGraph of X, Y>
    """

    noun = "a causal graph"

    def __init__(
        self,
        edges: Iterable[Pair],
        confounded: Iterable[Pair] = (),
        variables: Iterable[Variable | str] = (),
        *,
        hidden: Iterable[str] = (),
        exposure: Iterable[str] = (),
        outcome: Iterable[str] = (),
        joint: Joint | Network | None = None,
        measurements: Iterable[Measurement] = (),
        notes: Iterable[str] = (),
    ) -> None:
        if joint is not None and not isinstance(joint, Joint | Network):
            raise ModelError(f"the joint of a causal graph is a Joint or a Network, not {joint!r}.")
        self.survey = joint
        """The joint as it was given."""
        joint = _multiplied_out(joint) if isinstance(joint, Network) else joint
        self.joint, self.measurements, self.notes = joint, tuple(measurements), tuple(notes)
        edges, confounded = list(edges), list(confounded)
        measured = [v for own in self.measurements for v in own.variables]
        measured += joint.variables if joint else ()
        nodes = nodes_of([*edges, *confounded], [*variables, *measured])
        self._arrows = bare_graph(edges, nodes.values())
        listed = ([own] if isinstance(own, str) else own for own in (hidden, exposure, outcome))
        self.roles = Roles(*(tuple(self._arrows.variable(n).name for n in own) for own in listed))
        self._arrows = self._arrows.with_roles(self.roles)
        self._causes = Causes(self._arrows.dag, confounded, self.roles.hidden)
        self.variables = tuple(v for v in nodes.values() if v.name not in self.roles.hidden)
        self.is_bare = joint is None and not self.measurements
        if unseen := [v for v in measured if v.name in self.roles.hidden]:
            raise ModelError(f"{unseen[0]} is hidden, so no table or trial can name it.")
        if joint is not None:
            if missing := [v for v in self.variables if v not in joint.variables]:
                raise ModelError(
                    f"the graph has {listing(missing)}, and the joint does not. Add it there or, "
                    f"if it was not measured, write: hidden {listing(missing)}"
                )
            self.variables, self.worlds, self.written = joint.variables, joint.worlds, joint.written

    @property
    def causes(self) -> Causes:
        return self._causes

    @property
    def with_arrows_alone(self) -> Network:
        return self._arrows

    @cached_property
    def with_confounders(self) -> Network:
        causes, roles = self.causes, self.roles
        network = bare_graph(causes.full.edges, self._arrows.variables)
        network.confounders = causes.confounders
        return network.with_roles(replace(roles, hidden=(*roles.hidden, *causes.confounders)))

    def with_data(
        self, joint: Joint | Network | None, measurements: Iterable[Measurement]
    ) -> "CausalGraph":
        return CausalGraph(
            self._arrows.edges,
            self.causes.confounded,
            self._arrows.variables,
            **self.roles.by_word(),
            joint=joint,
            measurements=measurements,
            notes=self.notes,
        )

    def find_variable(self, name: str) -> Variable | None:
        """A hidden one too, though it is not among the `variables`."""
        return self._arrows.find_variable(name)

    def finite_part(self, variables: Iterable[Variable] = ()) -> Model:
        if unmeasured := [own for own in variables if own not in self.variables]:
            if unmeasured[0].name in self.roles.hidden:
                raise QuestionError(f"{unmeasured[0]} is hidden, so it has no probabilities.")
            raise self.lacks("tables", f"this question about {unmeasured[0]}", _FOR_EFFECTS)
        return self

    def intervened(self, settings: Mapping[Variable, str]) -> "CausalGraph":
        if settings:
            raise self.lacks("tables", "this question with do", _FOR_EFFECTS)
        return self

    def factors(self, about: Iterable[Variable]) -> Sequence[Potential]:
        raise self.lacks("a joint table" if self.joint is None else "factors", "this")

    def lacks(self, offer: str, asker: str, advice: str = "") -> QuestionError:
        if offer != "a graph":
            return super().lacks(offer, asker, advice)
        return QuestionError(
            f"{asker} needs a network, and this is {self.noun}, whose numbers are not the tables "
            "of its variables. Write its arrows alone, with X <- U -> Y for X <-> Y."
        )

    @property
    def expressions(self) -> Iterator[Value]:
        yield from self.survey.expressions if self.survey else ()
        for value in (own.value for own in self.measurements if not own.value.is_Rational):
            yield from (value, ONE - value)

    def substituted(self, bindings: Mapping[sympy.Symbol, Value]) -> "CausalGraph":
        measurements = (
            replace(own, value=reduced(substitute(own.value, bindings)), written=None)
            if own.value.free_symbols
            else own
            for own in self.measurements
        )
        return self.with_data(self.survey and self.survey.substituted(bindings), measurements)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, CausalGraph)
            and (self._arrows, self.causes, self.joint)
            == (other._arrows, other.causes, other.joint)
            and set(self.measurements) == set(other.measurements)
        )

    def __hash__(self) -> int:
        return hash(self.causes)
