"""The working for graphs that fit a distribution, and for tables that fit a graph."""

from collections.abc import Iterator

from symbn.graph.markov import ordered_statements
from symbn.inference.conditional import assignments
from symbn.model.dag import Dag
from symbn.model.events import Ranging
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.model.table import Table
from symbn.proof.distribution.imaps import without_parent
from symbn.proof.distribution.independences import Holds
from symbn.proof.distribution.reversal import Reversal, entry_at
from symbn.topics.independence.working.graphs import arrow, graph_text, set_of
from symbn.topics.independence.working.valves import name
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.records import Block, Items, Names, Text, remark


def truth_word(holds: bool, is_bare: bool) -> str:
    """A bare graph has no numbers, so nothing can fail in it."""
    if is_bare:
        return " is a d-separation" if holds else " is no d-separation"
    return " holds" if holds else " fails"


def imap_steps(dag: Dag, is_bare: bool) -> list[Block]:
    """For a minimal I-map whose nodes stand in the order asked for."""
    blocks: list[Block] = [
        remark(
            "Each variable gets as its parents a minimal set of earlier ones that makes it "
            "independent of the other earlier ones."
        )
    ]
    screened = {statement.left[0]: statement for statement in ordered_statements(dag)}
    for node, parents in dag.parents.items():
        checks: list[Text] = [
            (name(p), " is needed: ", without_parent(node, parents, p), truth_word(False, is_bare))
            for p in parents
        ]
        if node in screened:
            checks.append(("no other is: ", screened[node], truth_word(True, is_bare)))
        own = ("the parents ", Names(parents, is_set=True)) if parents else ("no parents",)
        blocks.append(remark(name(node), " gets ", *own, ":" if checks else "."))
        blocks += [Items(tuple(checks))] * bool(checks)
    return blocks


def claims_steps(dag: Dag, holds: Holds, is_bare: bool) -> list[Block]:
    """The statements that make a graph an I-map, as far as the first that fails."""
    checks: list[Text] = []
    for statement in ordered_statements(dag):
        is_true = holds(statement)
        checks.append((statement, truth_word(is_true, is_bare)))
        if not is_true:
            break
    if not checks:
        return [remark("The graph is complete and claims no independence, so it is an I-map.")]
    where = "is a d-separation in the model's graph" if is_bare else "holds in the distribution"
    return [
        remark(
            "The graph claims that, given its parents, each variable is independent of the other "
            f"earlier ones. It is an I-map if each such claim {where}:"
        ),
        Items(tuple(checks)),
    ]


def edges_steps(dag: Dag, holds: Holds, is_bare: bool) -> list[Block]:
    checks = []
    for parent, child in dag.edges:
        statement = without_parent(child, dag.parents[child], parent)
        checks.append(
            (arrow(parent, child), ": ", statement, truth_word(holds(statement), is_bare))
        )
    if not checks:
        return [remark("It has no arrow to spare.")]
    return [
        remark(
            "An arrow can be spared if the child is independent of that parent, given its others:"
        ),
        Items(tuple(checks)),
    ]


def _entry(table: Table) -> ex.Probability:
    return ex.Probability(Ranging(table.variable), tuple(map(Ranging, table.parents)))


def _reversed_rows(old: Network, reversal: Reversal, parent: str, child: str) -> Iterator[Block]:
    upper, lower = old.tables[parent], old.tables[child]
    marginal, posterior = (reversal.network.tables[node] for node in (child, parent))
    cause = upper.variable
    marginals, posteriors = [], []
    for row in assignments(marginal.family, "the new table"):
        total, states = ex.Constant(entry_at(marginal, row)), tuple(row.values())
        worlds = [row | {cause: state} for state in cause.states]
        terms = [
            ex.Multiply(tuple(ex.Constant(entry_at(table, world)) for table in (lower, upper)))
            for world in worlds
        ]
        marginals.append((*((s,) for s in states), (ex.Add(tuple(terms)), " = ", total)))
        for world, term in zip(worlds, terms, strict=True):
            value = ex.Constant(entry_at(posterior, world))
            cell: Text = (ex.Divide(term, total), " = ", value)
            if states in reversal.undefined:
                cell = ("cannot occur, so any value will do: ", value)
            posteriors.append((*((s,) for s in world.values()), cell))
    product = ex.Multiply((_entry(lower), _entry(upper)))
    for table, rule, formula, rows in (
        (marginal, "By case analysis, ", ex.Sum((cause,), product), marginals),
        (posterior, "By Bayes' rule, ", ex.Divide(product, _entry(marginal)), posteriors),
    ):
        yield remark(rule, ex.Comparison((_entry(table), formula), ("=",)), ":")
        yield rec.Grid((*((v,) for v in table.family), (_entry(table),)), tuple(rows))


def reversal_steps(old: Network, reversal: Reversal, parent: str, child: str) -> list[Block]:
    dag = reversal.network.dag
    shared = ("Each takes on the other's parents, so both have ", set_of(dag, dag.parents[child]))
    return [
        remark(
            "Only the tables of ",
            name(parent),
            " and ",
            name(child),
            " change, and their product stays the same.",
            *(" ", *shared, ".") * bool(dag.parents[child]),
        ),
        *_reversed_rows(old, reversal, parent, child),
    ]


def witness_steps(tree: Dag, pair: Statement, asked: Statement) -> list[Block]:
    blocks: list[Block] = [
        remark(
            "Let influence flow along this open path alone, and from each convergent valve down "
            "to a given variable: ",
            *graph_text(tree),
            ".",
        ),
        remark(
            "There, a variable is in its first state with probability 3/4 if an even number of "
            "those parents are off their first states, and else with 1/4. All other tables are "
            "uniform.",
        ),
    ]
    if pair != asked:
        blocks.append(
            remark("With these tables ", asked, " would imply ", pair, ", and that fails.")
        )
    return blocks
