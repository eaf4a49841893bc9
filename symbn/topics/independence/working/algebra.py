"""Arguments by sums and products: the network's chain rule, and why a d-separation holds."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product, takewhile

from symbn.algebra.numbers import Value
from symbn.errors import TooLarge
from symbn.graph.separation import is_separated
from symbn.inference.conditioned import Options
from symbn.model.constructors import bare_graph
from symbn.model.events import Is, Ranging, joined
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.model.variable import worlds_of
from symbn.proof.deciding import Refuted
from symbn.proof.distribution.drawn import drawn_table
from symbn.proof.kernel.tables import Distribution, check_counterexample
from symbn.proof.ledger import Ledger
from symbn.proof.premises import Premises
from symbn.proof.triples import Universe, claim_of, names_in
from symbn.topics.independence.working import rules
from symbn.topics.independence.working.proofs import joint_of_weights, written_proof
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import summed, times
from symbn.working.evaluation import Evaluator
from symbn.working.reference import Reference
from symbn.working.rules.networks import Independence
from symbn.working.rules.probability import ProductRule

_MOST_VARIABLES = 100
_MOST_DRAWN, _DENOMINATOR = 4096, 101
_Names = Sequence[str]


class _Terms:
    """Expressions in which every variable ranges over its states."""

    def __init__(self, network: Network, names: Iterable[str]) -> None:
        self._network, self.parents = network, network.dag.parents
        above = network.dag.with_ancestors(names)
        self.nodes = [node for node in network.dag.order if node in above]
        if len(above) > _MOST_VARIABLES:
            raise TooLarge(
                f"the product of the tables would have {len(above):,} factors, and the limit is "
                f"{_MOST_VARIABLES}. Use a smaller model."
            )

    def ranging(self, names: _Names) -> tuple[Ranging, ...]:
        return tuple(Ranging(self._network.variable(name)) for name in names)

    def p(self, names: _Names, given: _Names = ()) -> ex.Probability:
        return ex.Probability(joined("and", self.ranging(names)), self.ranging(given))

    def tables(self, nodes: _Names) -> list[ex.Expression]:
        return [self.p([node], self.parents[node]) for node in nodes]

    def summed(self, names: _Names, body: ex.Expression) -> ex.Expression:
        return summed(map(self._network.variable, names), body)

    def over(self, top: ex.Expression, given: _Names) -> ex.Expression:
        return ex.Divide(top, self.p(given)) if given else top


def _for_all_tables(network: Network, *records: rec.Record) -> rec.About:
    """Equations in which every name ranges. They are replayed on random positive tables or, where
    those would be large, on θ. The network's own numbers could hide a fault, or be 0 in a divisor.
    """
    named: set[str] = set()
    for chain in (record for record in records if isinstance(record, rec.Chain)):
        sides = ex.Add((chain.left, *(step.expression for step in chain.steps)))
        named.update(variable.name for variable in ex.mentioned(sides))
    tables = [table for name, table in network.tables.items() if name in named]
    variables, rng = [table.variable for table in tables], random.Random(0)
    if sum(worlds_of(table.family) for table in tables) <= _MOST_DRAWN:
        model = Network(drawn_table(t.variable, t.parents, _DENOMINATOR, rng) for t in tables)
    else:
        model = bare_graph([edge for edge in network.edges if edge[1] in named], variables)
    opening = list(takewhile(lambda record: isinstance(record, rec.Remark), records))
    return rec.About(model, (*opening, rec.ranges(variables), *records[len(opening) :]))


def chain_rule(network: Network) -> list[rec.Record]:
    """Children come first, so each variable is conditioned only on non-descendants."""
    terms, premises = _Terms(network, network.tables), Premises(graph=network.dag)
    upwards, universe = terms.nodes[::-1], Universe(network.tables)
    markov = {statement.left[0]: statement for statement in premises.markov}
    later = {node: upwards[place + 1 :] for place, node in enumerate(upwards)}
    ledger, used = Ledger(map(universe.triple, premises.markov)), []
    for node in upwards:
        if others := tuple(name for name in later[node] if name not in terms.parents[node]):
            used.append(Statement((node,), others, terms.parents[node]))
            ledger.narrow(universe.triple(markov[node]), universe.triple(used[-1]))
    lines = ledger.lines(map(universe.triple, used), universe)
    entries = (ex.Entry(terms.ranging([n])[0], terms.ranging(terms.parents[n])) for n in upwards)
    steps = [
        rec.Step(times(terms.p([node], later[node]) for node in upwards), rules.ChainRule()),
        rec.Step(times(terms.tables(upwards)), Independence(tuple(used))),
        rec.Step(times(entries), rules.AsEntries()),
    ]
    chain = rec.Chain(terms.p(upwards), tuple(steps if used else steps[::2]))
    proof = [written_proof(premises, used, lines)] if used else []
    return [*proof, _for_all_tables(network, chain)]


def _one_valve(terms: _Terms, goal: Statement) -> list[rec.Step]:
    """The lecture's steps for X → Z → Y and X ← Z → Y, if these are all that bear on the goal."""
    if len(terms.nodes) != 3 or not len(goal.left) == len(goal.right) == len(goal.given) == 1:
        return []
    given, tables = goal.given, terms.tables(terms.nodes)
    result = times(terms.p(side, given) for side in (goal.left, goal.right))
    steps = [_expanded(terms, goal, given)]
    parents = [terms.parents[node] for node in terms.nodes]
    if parents == [(), given, given]:
        return [*steps, rec.Step(result, rules.Cancelling())]
    if parents == [(), (terms.nodes[0],), given] and terms.nodes[1] in given:
        merged = ex.Multiply((terms.over(terms.p(terms.nodes[:2]), given), tables[2]))
        return [*steps, rec.Step(merged, ProductRule()), rec.Step(result, rules.Conditioning())]
    return []


def _sides(terms: _Terms, goal: Statement) -> tuple[set[str], set[str]]:
    """The variables outside the condition, parted so that no table has one from each part."""
    families = [{node, *terms.parents[node]}.difference(goal.given) for node in terms.nodes]
    left, size = set(goal.left), 0
    while size < len(left):
        size = len(left)
        left = left.union(*(family for family in families if family & left))
    return left, set(terms.nodes).difference(left, goal.given)


def _equation(left: ex.Expression, right: ex.Expression, rule: rec.Rule) -> rec.Chain:
    return rec.Chain(left, (rec.Step(right, rule),))


def _by_factors(terms: _Terms, goal: Statement) -> Iterator[rec.Record]:
    """The tables fall into a function of X and Z, and one of Y and Z."""
    x, y, z, p = goal.left, goal.right, goal.given, terms.p
    left, right = _sides(terms, goal)
    own = [node for node in terms.nodes if left & {node, *terms.parents[node]}]
    rest = [node for node in terms.nodes if node not in own]
    f, g = ex.Named("f", "", terms.ranging(x + z)), ex.Named("g", "", terms.ranging(y + z))
    for name, nodes, part, side in (f, own, left, x), (g, rest, right, y):
        hidden = [node for node in terms.nodes if node in part and node not in side]
        yield rec.Definition(name, terms.summed(hidden, times(terms.tables(nodes))))
    grouped = rec.Step(times((f, g)), rules.Grouping())
    yield rec.Chain(p(x + y + z), (_expanded(terms, goal), grouped))
    if not z:
        yield _equation(p(x), f, rules.SummingOut())
        yield _equation(p(y), g, rules.SummingOut())
        yield _equation(p(x + y), times((p(x), p(y))), rules.ByLinesAbove())
        return
    all_f, all_g = terms.summed(x, f), terms.summed(y, g)
    for kept, factors in (x + z, (f, all_g)), (y + z, (g, all_f)), (z, (all_f, all_g)):
        yield _equation(p(kept), times(factors), rules.SummingOut())
    steps = (
        rec.Step(terms.over(p(x + y + z), z), rules.Conditioning()),
        rec.Step(times((ex.Divide(f, all_f), ex.Divide(g, all_g))), rules.ByLinesAbove()),
        rec.Step(times((p(x, z), p(y, z))), rules.ByLinesAbove("conditioning")),
    )
    yield rec.Chain(p(x + y, z), steps)


def _expanded(terms: _Terms, goal: Statement, given: _Names = ()) -> rec.Step:
    hidden = [node for node in terms.nodes if node not in names_in(goal)]
    whole = terms.summed(hidden, times(terms.tables(terms.nodes)))
    return rec.Step(terms.over(whole, given), rules.ProductOfTables())


def _unobserved_collider(terms: _Terms, goal: Statement) -> list[rec.Step]:
    """Two roots. Their common child, if they have one, sums to 1."""
    roots = goal.left + goal.right
    children = [node for node, own in terms.parents.items() if set(own) == set(roots)][:1]
    whole = terms.summed(children, times(terms.tables([*roots, *children])))
    steps = [rec.Step(whole, rules.ProductOfTables())]
    if isinstance(whole, ex.Sum):
        steps.append(rec.Step(times(terms.tables(roots)), rules.RowSumsToOne(whole.variables)))
    return steps


def working(network: Network, goal: Statement) -> rec.Record:
    """P(X, Y | Z) from the tables. It ends in P(X | Z) P(Y | Z) if the sets are d-separated."""
    terms = _Terms(network, names_in(goal))
    opening = "The same by algebra, for all states where the conditions are possible."
    if not is_separated(network.dag, goal):
        opening = "In algebra, the tables tie the sides together. This need not factor."
        steps = [_expanded(terms, goal, goal.given)]
    elif not goal.given and len(terms.nodes) == 2:
        steps = _unobserved_collider(terms, goal)
    else:
        steps = _one_valve(terms, goal)
    wanted = terms.p(goal.left + goal.right, goal.given)
    records = [rec.Chain(wanted, tuple(steps))] if steps else _by_factors(terms, goal)
    return _for_all_tables(network, rec.remark(opening), *records)


@dataclass(frozen=True)
class ExplainingAway(rec.Fact):
    """Given its effect, a cause is less likely once the other cause is known."""

    probabilities: tuple[ex.Probability, ex.Probability]
    values: tuple[Value, ...]

    def shown(self) -> Iterator[rec.Record]:
        (alone, with_other), (more, less) = self.probabilities, map(ex.Constant, self.values)
        yield rec.remark(
            "Explaining away: ", alone, " = ", more, ", but ", with_other, " = ", less, "."
        )

    def is_true(self, reference: Reference) -> bool:
        more, less = (reference.value(probability, {}) for probability in self.probabilities)
        return (more, less) == self.values and bool(more > less)


def explaining_away(network: Network, goal: Statement) -> tuple[Refuted, rec.Record] | None:
    """For X → Z ← Y given Z: Z is likely if either cause is there, so one explains it away."""
    names = names_in(goal)
    if len(names) != 3 or len(goal.given) != 1:
        return None
    if not set(names[:2]) <= set(network.dag.parents[names[2]]):
        return None
    weights = {}
    for x, y, z in product((0, 1), repeat=3):
        states = dict(zip(names, (x, y, z), strict=True))
        weights[tuple(states.get(name, 0) for name in network.tables)] = 3 if z == x | y else 1
    table = Distribution(tuple(network.tables), dict(sorted(weights.items())))
    markov = Premises(graph=network.dag).by_claim
    refuted = Refuted(table, check_counterexample(table, markov, claim_of(goal), positive=True))
    joint = joint_of_weights(table)
    cause, other, effect = (Is(joint.variable(name), "1") for name in names)
    asked = ex.Probability(cause, (effect,)), ex.Probability(cause, (effect, other))
    values = tuple(Evaluator(joint, Options()).value(probability, {}) for probability in asked)
    return refuted, rec.About(joint, (ExplainingAway(asked, values),))
