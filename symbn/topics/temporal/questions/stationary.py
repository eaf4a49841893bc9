"""The stationary distribution, from the balance equations of the chain."""

from dataclasses import dataclass
from functools import partial

from symbn.algebra.numbers import Value
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.events import Assignment, Event, Is, bound, joined, variables_of
from symbn.topics.temporal.chains import MarkovChain
from symbn.working import records as rec
from symbn.working.building import plus, times, whole_number
from symbn.working.evaluation import Evaluator
from symbn.working.page import Page
from symbn.working.quantities import Quantity


@dataclass(frozen=True)
class Stationary(Quantity):
    """The long-run probability of an event about template variables such as `Rain[t]`."""

    noun = "the stationary distribution"
    needs_graph = True

    event: Event

    def text(self) -> rec.Text:
        return rec.call("stationary", rec.Conditions((self.event,), explicit=True))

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
            page.write(rec.Chain(share, (rec.Step(inflow, "balance"),)))
        page.write(rec.Chain(plus(shares), (rec.Step(whole_number(1), "normalising"),)))
        page.say("These linear equations have one solution:")
        for share in shares:
            page.state(share)
    if page.known(node):
        return None
    chances, cases = (
        _from_its_table(evaluator.model, chain, node.event),
        rec.names_of(chain.following),
    )
    if chances is None:
        page.say("Each state's share is weighted by the probability of the event one step later.")
    note: rec.Text = ("on ", cases) if chances else ("on the step before",)
    pairs = zip(chances or chain.chances(node.event), shares, strict=True)
    total = plus(times([page.entries.shown(p), share]) for p, share in pairs if p != 0)
    return page.expand(node, rec.Step(total, "case analysis", note))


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
