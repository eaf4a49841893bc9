"""Tables that are built so that given statements hold in them.

There are three kinds. A network's joint has the independences of its graph. The prover's small
tables have those that no graph has, such as parity's. A pair of tables side by side has the
independences that the two share.
"""

import math
from collections.abc import Sequence
from functools import cache
from itertools import combinations, product

from hypothesis import strategies as st

from symbn.errors import QuestionError
from symbn.graph.markov import dag_with
from symbn.graph.separation import is_separated
from symbn.inference.conditioned import ConditionedModel, Options
from symbn.model.base import Model
from symbn.model.joint import Joint
from symbn.model.statement import Statement
from symbn.proof.countermodels import Worlds
from symbn.proof.countermodels.catalogue import known_tables
from symbn.proof.distribution.deciding import by_numbers
from symbn.proof.kernel.tables import Distribution
from symbn.proof.triples import Universe, names_in
from symbn.testing.strategies import check_entries, weight_rows
from symbn.topics.independence.proving import tasks
from symbn.topics.independence.working.proofs import joint_of_weights

_MOST_FOR_PAIRS = 4


def holds(model: Model, statement: tasks.StatementLike) -> bool:
    """Whether a statement is true of the model's numbers. Its graph is not consulted."""
    read = tasks.read_statement(statement, tasks.reader_for(model))
    if model.is_continuous:
        return model.holds(read)
    return by_numbers(ConditionedModel(model, Options()), read).holds


def planted(
    statements: tasks.Statements, *, also: Sequence[str] = (), positive: bool = False
) -> st.SearchStrategy[Joint]:
    """Joints in which all the `statements` hold, on their variables and those named in `also`."""
    reader = tasks.reader_for(None)
    premises = tasks.read_statements(statements, reader)
    reader.check_names()
    names = tuple(
        dict.fromkeys((*names_in(*premises), *([also] if isinstance(also, str) else also)))
    )
    if not names:
        raise QuestionError("there is nothing to plant. Give a statement, such as 'X _|_ Y | Z'.")
    check_entries(len(names), 2)
    single = _from_graphs(names, premises, positive) | _from_catalogue(names, premises, positive)
    pairs = (
        st.builds(_side_by_side, single, single) if len(names) <= _MOST_FOR_PAIRS else st.nothing()
    )
    return (single | pairs).map(lambda worlds: joint_of_weights(Distribution(names, worlds)))


@st.composite
def _from_graphs(
    draw: st.DrawFn, names: tuple[str, ...], premises: Sequence[Statement], positive: bool
) -> Worlds:
    """Arrows are added for as long as the premises stay d-separated."""
    edges: list[tuple[str, str]] = []
    for edge in draw(st.permutations(list(combinations(draw(st.permutations(names)), 2)))):
        dag = dag_with(names, [*edges, edge])
        if all(is_separated(dag, premise) for premise in premises) and draw(st.integers(0, 3)):
            edges.append(edge)
    worlds = dict.fromkeys(product((0, 1), repeat=len(names)), 1)
    for name, parents in dag_with(names, edges).parents.items():
        cases = list(product((0, 1), repeat=len(parents)))
        rows = {case: draw(weight_rows(2, positive)) for case in cases}
        total = math.lcm(*map(sum, rows.values()))
        own, places = names.index(name), [names.index(parent) for parent in parents]
        for world in worlds:
            row = rows[tuple(world[place] for place in places)]
            worlds[world] *= row[world[own]] * total // sum(row)
    return worlds


def _from_catalogue(
    names: tuple[str, ...], premises: Sequence[Statement], positive: bool
) -> st.SearchStrategy[Worlds]:
    triples = list(map(Universe(names).triple, premises))
    tables = (() if positive else known_tables(positive=False)) + known_tables(positive=True)

    @cache
    def laid_out(number: int) -> st.SearchStrategy[Worlds]:
        layouts = tables[number]
        found = list(layouts.search(len(names), triples))
        # Those that tie many variables together are the ones that a graph does not give.
        most = max(len(names) - layout.count(0) for layout in found)
        fullest = [layout for layout in found if len(names) - layout.count(0) == most]
        chosen = st.sampled_from(fullest) | st.sampled_from(found)
        return chosen.map(lambda layout: _with_coins(layouts.worlds(layout)))

    return st.sampled_from(range(len(tables))).flatmap(laid_out)


def _with_coins(worlds: Worlds) -> Worlds:
    """States are renumbered from 0, and each constant becomes a fair coin."""
    columns = [sorted(set(states)) for states in zip(*worlds, strict=True)]
    return {
        states: weight
        for world, weight in worlds.items()
        for states in product(
            *([own.index(s)] if own[1:] else (0, 1) for own, s in zip(columns, world, strict=True))
        )
    }


def _side_by_side(one: Worlds, two: Worlds) -> Worlds:
    sizes = [max(states) + 1 for states in zip(*two, strict=True)]
    return {
        tuple(a * size + b for a, b, size in zip(first, second, sizes, strict=True)): weight * other
        for (first, weight), (second, other) in product(one.items(), two.items())
    }
