"""A model's tables, as blocks."""

from collections.abc import Container, Iterable, Iterator, Mapping

from symbn.algebra.numbers import Value
from symbn.errors import counted
from symbn.model.base import Model
from symbn.model.causal_graph import CausalGraph, Measurement
from symbn.model.decision import Decision
from symbn.model.defined import DefinedTable
from symbn.model.equation import Equation
from symbn.model.events import Is, Ranging, joined
from symbn.model.potential import Potential
from symbn.model.table import Table, parent_states
from symbn.model.undirected import UndirectedGraph
from symbn.model.variable import Variable, worlds_of
from symbn.render.arithmetic import as_tree
from symbn.working import expressions as ex
from symbn.working import records as rec

_MOST_COLUMNS = 4


def table_block(table: Table) -> rec.Tabulation:
    """A column for each state where they are few, and else a row for each entry."""
    variable, given = table.variable, tuple(map(Ranging, table.parents))
    entries = (
        (ex.Constant(value, table.written.get(place)),)
        for place, value in enumerate(table.values.flat)
    )
    if variable.size > _MOST_COLUMNS or (variable.true_state is None and len(given) > 1):
        rows = (rec.Row(states, (next(entries),)) for states in parent_states(table.family))
        return rec.Tabulation(
            table.family, (ex.Probability(Ranging(variable), given),), tuple(rows)
        )
    columns = tuple(ex.Probability(Is(variable, state), given) for state in variable.states)
    rows = (
        rec.Row(states, tuple(next(entries) for _ in columns))
        for states in parent_states(table.parents)
    )
    return rec.Tabulation(table.parents, columns, tuple(rows))


def factor_block(factor: Potential) -> rec.Tabulation:
    column = ex.Weight(factor.name, tuple(map(Ranging, factor.scope)))
    weights = enumerate(zip(parent_states(factor.scope), factor.values.flat, strict=True))
    rows = (rec.Row(s, ((ex.Constant(w, factor.written.get(i)),),)) for i, (s, w) in weights)
    return rec.Tabulation(factor.scope, (column,), tuple(rows))


def _undirected_blocks(
    model: Model, graph: UndirectedGraph, hidden: Container[str]
) -> Iterator[rec.Block]:
    factors = [own for own in model.potentials.values() if own.name not in hidden]
    yield from map(factor_block, factors)
    held = {name for factor in model.potentials.values() for name in factor.axes}
    rows = tuple(
        ((v,), (", ".join(v.states),), (rec.Names(near) if near else "none",))
        for v, near in zip(model.variables, graph.neighbours.values(), strict=True)
        if v.name not in held
    )
    if rows:
        yield rec.Grid((("Variable",), ("States",), ("Neighbours",)), rows)


def _joint_blocks(joint: Model, worlds: Mapping[tuple[str, ...], Value]) -> Iterator[rec.Block]:
    column = ex.Probability(joined("and", map(Ranging, joint.variables)))
    rows = (
        rec.Row(states, ((ex.Constant(value, joint.written.get(states)),),))
        for states, value in worlds.items()
    )
    yield rec.Tabulation(joint.variables, (column,), tuple(rows))
    if len(worlds) < worlds_of(joint.variables):
        yield rec.remark("All other worlds have probability 0.")


def _bare_block(tables: Iterable[Table]) -> rec.Grid:
    rows = (
        (
            (table.variable,),
            (", ".join(table.variable.states),),
            (rec.names_of(table.parents) if table.parents else "none",),
        )
        for table in tables
    )
    return rec.Grid((("Variable",), ("States",), ("Parents",)), tuple(rows))


def _decisions_block(decisions: Iterable[Decision]) -> rec.Grid:
    rows = (
        (
            (own.variable,),
            (", ".join(own.variable.states),),
            (rec.names_of(own.known) if own.known else "nothing new" if place else "nothing",),
        )
        for place, own in enumerate(decisions)
    )
    return rec.Grid((("Decision",), ("Choices",), ("Seen before it",)), tuple(rows))


def _table_or_formula(table: Table) -> rec.Block:
    if isinstance(table, DefinedTable):
        return rec.remark(table.variable, " is defined as ", as_tree(table.formula), ".")
    if table.trials:
        trials, chance = table.trials
        said = f" is binomial, with {counted(trials, 'trial')} of chance "
        return rec.remark(table.variable, said, ex.Constant(chance), ".")
    return table_block(table)


def _equation_block(equation: Equation) -> rec.Block:
    if own := equation.together:
        means = rec.Matrix(tuple((as_tree(mean),) for mean in own.means))
        matrix = rec.Matrix(tuple(tuple(map(as_tree, row)) for row in own.covariances))
        lead = ": jointly normal with the means "
        return rec.remark(rec.Names(own.names), lead, means, ", covariance matrix ", matrix, ".")
    parts = ((f"{word} ", as_tree(formula)) for word, formula in equation.words())
    return rec.remark(equation.variable, ": ", *rec.joined(parts), ".")


def _equation_blocks(model: Model, hidden: Container[str]) -> list[rec.Block]:
    said = "The noise on each line is independent of that on all others."
    if model.runs_over_time:
        said += " A line for one step takes the place of that for step t."
    shown = (
        own
        for name, own in model.equations.items()
        if not any(n in hidden for n in (own.together.names if own.together else [name]))
    )
    return [*dict.fromkeys(map(_equation_block, shown)), rec.remark(said)]


def role_blocks(model: Model) -> Iterator[rec.Block]:
    for role, names in model.roles.by_word().items():
        if names and role == "hidden":
            yield rec.remark(rec.Names(names), " are hidden." if names[1:] else " is hidden.")
        elif names:
            said = f"The {role}s are " if names[1:] else f"The {role} is "
            yield rec.remark(said, rec.Names(names), ".")


def graph_blocks(model: Model) -> Iterator[rec.Block]:
    """In words: the arrows and bidirected edges of a model that has them, and its roles."""
    graph, causes = model.with_arrows_alone.graph, model.causes
    assert graph is not None
    if arrows := rec.separated(rec.Path(edge, ("->",)) for edge in graph.edges):
        yield rec.remark("The arrows are ", *arrows, ".")
    else:
        yield rec.remark("There are no arrows.")
    pairs = causes.confounded if causes else ()
    if arcs := rec.separated(rec.Path(pair, ("<->",)) for pair in pairs):
        each = "Each of these pairs has" if pairs[1:] else "This pair has"
        yield rec.remark(f"{each} a hidden common cause: ", *arcs, ".")
    yield from role_blocks(model)


def _measurement_block(own: Measurement) -> rec.Block:
    asked = ex.Probability(joined("and", own.event), own.given)
    return rec.Outcome((asked, " = ", ex.Constant(own.value, own.written)), indent=2)


def states_block(variables: Iterable[Variable]) -> rec.Grid:
    rows = (((own,), (", ".join(own.states),)) for own in variables)
    return rec.Grid((("Variable",), ("States",)), tuple(rows))


def measured_blocks(model: CausalGraph, hidden: Container[str] = ()) -> Iterator[rec.Block]:
    """The joint or else the states, and the trials."""
    if model.survey is not None:
        yield from model_blocks(model.survey, hidden)
    elif any(own != Variable(own.name) for own in model.variables):
        yield states_block(model.variables)
    if model.measurements:
        yield rec.remark("This is known too:" if model.worlds else "This is known:")
        yield from map(_measurement_block, model.measurements)


def model_blocks(model: Model, hidden: Container[str] = ()) -> list[rec.Block]:
    """Each table that is not `hidden`, as it was written. Variables without one are listed."""
    if isinstance(model, CausalGraph):
        return [*graph_blocks(model), *measured_blocks(model, hidden)]
    if model.worlds is not None:
        return list(_joint_blocks(model, model.worlds))
    if model.undirected is not None:
        return list(_undirected_blocks(model, model.undirected, hidden))
    tables = [table for name, table in model.tables.items() if name not in hidden]
    bare = [table for table in tables if table.is_bare]
    blocks = [_table_or_formula(table) for table in tables if not table.is_bare]
    blocks += _equation_blocks(model, hidden) if model.equations else []
    blocks += [_bare_block(bare)] if bare else []
    blocks += [_decisions_block(model.decisions)] if model.decisions else []
    blocks += (factor_block(own) for name, own in model.utilities.items() if name not in hidden)
    return [*blocks, *role_blocks(model)]
