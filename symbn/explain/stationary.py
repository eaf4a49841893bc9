"""The stationary distribution, from the balance equations of the chain."""

from symbn.algebra.numbers import Value
from symbn.derivation import expressions as ex
from symbn.derivation import records as rec
from symbn.derivation.building import plus, times, whole_number
from symbn.explain.sheet import Sheet
from symbn.inference.stationary import Chain, chain_of
from symbn.model.base import Model
from symbn.model.events import Event, Is, joined
from symbn.model.temporal import TemporalModel


def derive(sheet: Sheet, node: ex.Stationary) -> None:
    evaluator = sheet.evaluator
    chain = chain_of(evaluator.model, node.event, evaluator.options)
    if not chain.past:
        sheet.say("This does not depend on earlier steps, so it is the same at every step.")
        return sheet.state(node)
    if len(chain.states) > sheet.room.terms // 2:
        return sheet.fold(node, f"The {len(chain.states)} balance equations are left out.")
    shares = [
        ex.Stationary(joined("and", map(Is, chain.following, state.values())))
        for state in chain.states
    ]
    if not all(map(sheet.known, shares)):
        sheet.say("One step of the chain leaves the stationary distribution as it is:")
        for share, column in zip(shares, zip(*chain.transitions(), strict=True), strict=True):
            pairs = zip(column, shares, strict=True)
            inflow = plus(times([sheet.entries.shown(p), other]) for p, other in pairs if p != 0)
            sheet.write(rec.Chain(share, (rec.Step(inflow, "balance"),)))
        sheet.write(rec.Chain(plus(shares), (rec.Step(whole_number(1), "normalising"),)))
        sheet.say("These linear equations have one solution:")
        for share in shares:
            sheet.state(share)
    if sheet.known(node):
        return None
    chances, cases = (
        _from_its_table(evaluator.model, chain, node.event),
        rec.names_of(chain.following),
    )
    if chances is None:
        sheet.say("Each state's share is weighted by the probability of the event one step later.")
    note: rec.Text = ("on ", cases) if chances else ("on the step before",)
    pairs = zip(chances or chain.chances(node.event), shares, strict=True)
    total = plus(times([sheet.entries.shown(p), share]) for p, share in pairs if p != 0)
    return sheet.expand(node, rec.Step(total, "case analysis", note))


def _from_its_table(model: Model, chain: Chain, event: Event) -> list[Value] | None:
    """The event's entry for each state of the chain, if that state holds all its parents."""
    if not (isinstance(model, TemporalModel) and isinstance(event, Is)):
        return None
    table = model.tables[event.variable.name]
    if event.variable in chain.following or not set(table.parents) <= set(chain.following):
        return None
    states = (dict(zip(chain.following, state.values(), strict=True)) for state in chain.states)
    return [table.row(*map(state.__getitem__, table.parents))[event.state] for state in states]
