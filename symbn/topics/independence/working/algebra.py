"""Arguments by sums and products: the network's chain rule, and why a d-separation holds."""

from collections.abc import Iterable, Sequence
from itertools import product

from symbn.errors import TooLarge
from symbn.graph.separation import is_separated
from symbn.inference.conditioned import Options
from symbn.model.events import Is, Ranging, joined
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.proof.deciding import Refuted
from symbn.proof.kernel.derivations import check_proof
from symbn.proof.kernel.tables import Distribution, check_counterexample
from symbn.proof.ledger import Ledger
from symbn.proof.premises import Premises
from symbn.proof.triples import Universe, claim_of, names_in
from symbn.topics.independence.working.proofs import ProofWriter, joint_of_weights
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.rules.networks import Independence

_MOST_VARIABLES = 100
_Names = Sequence[str]


def _times(factors: Iterable[ex.Expression]) -> ex.Expression:
    factors = tuple(factors)
    return factors[0] if len(factors) == 1 else ex.Multiply(factors)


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
        return ex.Sum(tuple(map(self._network.variable, names)), body) if names else body

    def over(self, top: ex.Expression, given: _Names) -> ex.Expression:
        return ex.Divide(top, self.p(given)) if given else top


def chain_rule(network: Network) -> list[rec.Block]:
    """Children come first, so each variable is conditioned only on non-descendants."""
    terms, premises = _Terms(network, network.tables), Premises(dag=network.dag)
    upwards, universe = terms.nodes[::-1], Universe(network.tables)
    markov = {statement.left[0]: statement for statement in premises.markov}
    later = {node: upwards[place + 1 :] for place, node in enumerate(upwards)}
    ledger, used = Ledger(map(universe.triple, premises.markov)), []
    for node in upwards:
        if others := tuple(name for name in later[node] if name not in terms.parents[node]):
            used.append(Statement((node,), others, terms.parents[node]))
            ledger.narrow(universe.triple(markov[node]), universe.triple(used[-1]))
    lines = ledger.lines(map(universe.triple, used), universe)
    for statement in used:
        check_proof(lines, premises.by_claim, claim_of(statement))
    entries = (ex.Entry(terms.ranging([n])[0], terms.ranging(terms.parents[n])) for n in upwards)
    steps = [
        rec.Step(
            _times(terms.p([node], later[node]) for node in upwards), rec.Unported("chain rule")
        ),
        rec.Step(_times(terms.tables(upwards)), Independence(tuple(used))),
        rec.Step(_times(entries), rec.Unported("table entries")),
    ]
    chain = rec.Chain(terms.p(upwards), tuple(steps if used else steps[::2]))
    return [ProofWriter(premises, used).numbered(lines), chain] if used else [chain]


def _one_valve(terms: _Terms, goal: Statement) -> list[rec.Step] | None:
    """The lecture's steps for X → Z → Y and X ← Z → Y, if these are all that bear on the goal."""
    if len(terms.nodes) != 3 or not len(goal.left) == len(goal.right) == len(goal.given) == 1:
        return None
    given, tables = goal.given, terms.tables(terms.nodes)
    result = _times(terms.p(side, given) for side in (goal.left, goal.right))
    steps = [
        rec.Step(terms.over(_times(tables), given), rec.Unported("chain rule", ("of the network",)))
    ]
    parents = [terms.parents[node] for node in terms.nodes]
    if parents == [(), given, given]:
        return [*steps, rec.Step(result, rec.Unported("cancelling"))]
    if parents == [(), (terms.nodes[0],), given] and terms.nodes[1] in given:
        merged = ex.Multiply((terms.over(terms.p(terms.nodes[:2]), given), tables[2]))
        return [
            *steps,
            rec.Step(merged, rec.Unported("product rule")),
            rec.Step(result, rec.Unported("conditioning")),
        ]
    return None


def _sides(terms: _Terms, goal: Statement) -> tuple[set[str], set[str]]:
    """The variables outside the condition, parted so that no table has one from each part."""
    families = [{node, *terms.parents[node]}.difference(goal.given) for node in terms.nodes]
    left, size = set(goal.left), 0
    while size < len(left):
        size = len(left)
        left = left.union(*(family for family in families if family & left))
    return left, set(terms.nodes).difference(left, goal.given)


def _by_factors(terms: _Terms, goal: Statement) -> list[rec.Block]:
    """The tables fall into a function of X and Z, and one of Y and Z."""
    x, y, z = goal.left, goal.right, goal.given
    left, right = _sides(terms, goal)
    own = [node for node in terms.nodes if left & {node, *terms.parents[node]}]
    rest = [node for node in terms.nodes if node not in own]
    f, g = ex.Named("f", "", terms.ranging(x + z)), ex.Named("g", "", terms.ranging(y + z))
    blocks: list[rec.Block] = []
    for name, nodes, part, side in (f, own, left, x), (g, rest, right, y):
        hidden = [node for node in terms.nodes if node in part and node not in side]
        blocks.append(rec.Definition(name, terms.summed(hidden, _times(terms.tables(nodes)))))
    all_f, all_g = terms.summed(x, f), terms.summed(y, g)
    blocks.append(
        rec.Chain(
            terms.p(x + y + z),
            (*_expanded(terms, goal), rec.Step(_times((f, g)), rec.Unported("grouping"))),
        )
    )
    if not z:
        margins = terms.p(x), terms.p(y)
        blocks += (
            rec.Chain(m, (rec.Step(name, rec.Unported("summing out")),))
            for m, name in zip(margins, (f, g), strict=True)
        )
        return [
            *blocks,
            rec.Chain(
                terms.p(x + y), (rec.Step(_times(margins), rec.Unported("the lines above")),)
            ),
        ]
    for kept, factors in (x + z, (f, all_g)), (y + z, (g, all_f)), (z, (all_f, all_g)):
        blocks.append(
            rec.Chain(terms.p(kept), (rec.Step(_times(factors), rec.Unported("summing out")),))
        )
    shares = ex.Divide(f, all_f), ex.Divide(g, all_g)
    steps = (
        rec.Step(terms.over(terms.p(x + y + z), z), rec.Unported("conditioning")),
        rec.Step(_times(shares), rec.Unported("the lines above")),
        rec.Step(_times((terms.p(x, z), terms.p(y, z))), rec.Unported("conditioning")),
    )
    return [*blocks, rec.Chain(terms.p(x + y, z), steps)]


def _expanded(terms: _Terms, goal: Statement) -> tuple[rec.Step]:
    hidden = [node for node in terms.nodes if node not in names_in([goal])]
    whole = terms.summed(hidden, _times(terms.tables(terms.nodes)))
    return (rec.Step(whole, rec.Unported("chain rule", ("of the network",))),)


def working(network: Network, goal: Statement) -> list[rec.Block]:
    """P(X, Y | Z) from the tables. It ends in P(X | Z) P(Y | Z) if the sets are d-separated."""
    terms, given = _Terms(network, names_in([goal])), goal.given
    wanted = terms.p(goal.left + goal.right, given)
    if not is_separated(network.dag, goal):
        (step,) = _expanded(terms, goal)
        step = rec.Step(terms.over(step.expression, given), step.rule)
        remark = rec.remark("In algebra, the tables tie the sides together. This need not factor:")
        return [remark, rec.Chain(wanted, (step,))]
    opening = rec.remark("The same by algebra, for all states where the conditions are possible:")
    if steps := _one_valve(terms, goal):
        return [opening, rec.Chain(wanted, tuple(steps))]
    if not given and len(terms.nodes) == 2:
        return [opening, _unobserved_collider(terms, goal)]
    return [opening, *_by_factors(terms, goal)]


def _unobserved_collider(terms: _Terms, goal: Statement) -> rec.Chain:
    """Two roots. Their common child, if they have one, sums to 1."""
    roots = goal.left + goal.right
    children = [node for node, own in terms.parents.items() if set(own) == set(roots)][:1]
    whole = terms.summed(children, _times(terms.tables([*roots, *children])))
    steps = [rec.Step(whole, rec.Unported("chain rule", ("of the network",)))]
    steps += [rec.Step(_times(terms.tables(roots)), rec.Unported("a row sums to 1"))] * len(
        children
    )
    return rec.Chain(terms.p(roots), tuple(steps))


def explaining_away(network: Network, goal: Statement) -> tuple[Refuted, rec.Block] | None:
    """For X → Z ← Y given Z: Z is likely if either cause is there, so one explains it away."""
    names = names_in([goal])
    if len(names) != 3 or len(goal.given) != 1:
        return None
    if not set(names[:2]) <= set(network.dag.parents[names[2]]):
        return None
    weights = {}
    for x, y, z in product((0, 1), repeat=3):
        states = dict(zip(names, (x, y, z), strict=True))
        weights[tuple(states.get(name, 0) for name in network.tables)] = 3 if z == x | y else 1
    table = Distribution(tuple(network.tables), dict(sorted(weights.items())))
    markov = Premises(dag=network.dag).by_claim
    refuted = Refuted(table, check_counterexample(table, markov, claim_of(goal), positive=True))
    joint = joint_of_weights(table)
    cause, other, effect = (Is(joint.variable(name), "1") for name in names)
    text: list[rec.Inline] = ["Explaining away: "]
    for given, link in ((effect,), ", but "), ((effect, other), "."):
        chance = ex.Probability(cause, given)
        text += chance, " = ", ex.Constant(Evaluator(joint, Options()).simplified(chance, {})), link
    return refuted, rec.remark(*text)
