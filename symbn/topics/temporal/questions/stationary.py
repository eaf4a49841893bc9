"""The stationary distribution, from the balance equations of the chain."""

from dataclasses import dataclass
from functools import partial

from symbn.algebra.numbers import Value
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.events import (
    Assignment,
    Event,
    Is,
    atoms,
    bound,
    conjuncts,
    fixed_states,
    joined,
    variables_of,
)
from symbn.model.variable import worlds_of
from symbn.topics.temporal.chains import MarkovChain
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import leaves, plus, times, whole_number
from symbn.working.evaluation import Evaluator
from symbn.working.forms import are_exclusive, terms_of
from symbn.working.page import Page
from symbn.working.quantities import Quantity
from symbn.working.reference import Reference


@dataclass(frozen=True)
class Stationary(Quantity):
    """The long-run probability of an event about template variables such as `Rain[t]`."""

    noun = "the stationary distribution"
    needs_graph = True

    event: Event

    def text(self) -> rec.Text:
        return rec.call("stationary", rec.Conditions((self.event,), explicit=True))

    def for_diagnosis(self) -> None:
        return None

    def chain(self, evaluator: Evaluator) -> MarkovChain:
        over = variables_of(self.event)
        make = partial(MarkovChain, evaluator.model, over, evaluator.options)
        return evaluator.remember(("chain", over), make)

    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        chain = self.chain(evaluator)
        shares, determinant = evaluator.remember(chain, chain.equilibrium)
        evaluator.divisors.append(determinant)
        return chain.probability(bound(self.event, at), shares)

    def derive(self, page: Page) -> None:
        _by_balance(page, self)


def _is_weighed(
    before: ex.Expression, after: ex.Expression, reference: Reference, is_same_step: bool
) -> bool:
    """Whether each term is a state's share, times the probability that it gives the event."""
    if not isinstance(before, Stationary):
        return False
    chain = before.chain(reference.engine)
    step = Reference.of(chain._step.model)
    for term in terms_of(after):
        match term:
            case ex.Multiply((ex.Constant(weight), Stationary(state))):
                states = fixed_states(atoms(state))
            case _:
                return False
        if is_same_step:
            table = reference.model.tables[variables_of(before.event)[0].name]
            own = states | fixed_states(atoms(before.event))
            chance_there = table.entry(own)
        else:
            earlier = (
                Is(past, states[now]) for past, now in zip(chain.past, chain.following, strict=True)
            )
            chance_there = step.value(ex.Probability(before.event, tuple(earlier)), {})
        if not reference.are_equal(weight, chance_there):
            return False
    return True


@dataclass(frozen=True)
class _Balance(rec.Rule):
    """What flows into a state in one step is its share."""

    name = "balance"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        shares = {event for leaf in leaves(after) for event in ex.own_events(leaf)}
        is_a_state = all(variables_of(share) == ex.mentioned(before) for share in shares)
        return is_a_state and _is_weighed(before, after, reference, is_same_step=False)


@dataclass(frozen=True)
class _AllShares(rec.Rule):
    name = "normalising"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        states = [conjuncts(t.event) for t in terms_of(before) if isinstance(t, Stationary)]
        is_whole = len(states) == len(terms_of(before)) == worlds_of(ex.mentioned(before))
        return is_whole and are_exclusive(states) and after == whole_number(1)


@dataclass(frozen=True)
class _ByStates(rec.Rule):
    """On the state of the chain, in the step of the event or in the one before."""

    name = "case analysis"

    is_same_step: bool
    on: ex.Variables

    @property
    def detail(self) -> rec.Text:
        return ("on ", rec.names_of(self.on)) if self.is_same_step else ("on the step before",)

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        is_on_these = all(ex.mentioned(leaf) in ((), self.on) for leaf in leaves(after))
        return is_on_these and _is_weighed(before, after, reference, self.is_same_step)


def check_over_time(model: Model) -> None:
    if not model.runs_over_time:
        raise model.lacks("steps in time", "stationary", "Write a table P(X[t] | X[t-1]).")


def _read(reader: Reader, call: Node) -> Stationary:
    (items,) = reader.sections(call, "")
    check_over_time(reader.model)
    if not items:
        raise reader.misused(call)
    sentences = reader.templates()
    if all(item.is_name for item in items):
        sentences = sentences.ranging()
    return Stationary(sentences.conjunction(items))


def _by_balance(page: Page, node: Stationary) -> None:
    evaluator, chain = page.evaluator, node.chain(page.evaluator)
    if not chain.past:
        page.say("This does not depend on earlier steps, so it is the same at every step.")
        return page.state(node)
    if len(chain.states) > page.limits.terms // 2:
        return page.fold(node, f"The {len(chain.states)} balance equations are left out.")
    shares = [
        Stationary(joined("and", map(Is, chain.following, state.values())))
        for state in chain.states
    ]
    if not all(map(page.known, shares)):
        page.say("One step of the chain leaves the stationary distribution as it is:")
        for share, column in zip(shares, zip(*chain.transitions(), strict=True), strict=True):
            pairs = zip(column, shares, strict=True)
            inflow = plus(times([page.entries.shown(p), other]) for p, other in pairs if p != 0)
            page.write(rec.Chain(share, (rec.Step(inflow, _Balance()),)))
        page.write(rec.Chain(plus(shares), (rec.Step(whole_number(1), _AllShares()),)))
        page.say("These linear equations have one solution:")
        for share in shares:
            page.state(share)
    if page.known(node):
        return None
    chances = _from_its_table(evaluator.model, chain, node.event)
    if chances is None:
        page.say("Each state's share is weighted by the probability of the event one step later.")
    pairs = zip(chances or chain.chances(node.event), shares, strict=True)
    total = plus(times([page.entries.shown(p), share]) for p, share in pairs if p != 0)
    return page.expand(
        node, rec.Step(total, _ByStates(is_same_step=bool(chances), on=tuple(chain.following)))
    )


def _from_its_table(model: Model, chain: MarkovChain, event: Event) -> list[Value] | None:
    """The event's entry for each state of the chain, if that state holds all its parents."""
    if not isinstance(event, Is):
        return None
    table = model.tables[event.variable.name]
    if event.variable in chain.following or not set(table.parents) <= set(chain.following):
        return None
    states = (dict(zip(chain.following, state.values(), strict=True)) for state in chain.states)
    return [table.row(*map(state.__getitem__, table.parents))[event.state] for state in states]


KINDS = {"stationary": Kind("stationary(X)", _read, is_quantity=True)}
