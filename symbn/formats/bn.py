"""Writes a model as `.bn` text. The reader is `language.model_file`."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby

from symbn.algebra.numbers import ZERO, Value, read_number
from symbn.model.base import Model
from symbn.model.causal_graph import CausalGraph
from symbn.model.clique_tree import CliqueTree, clique_text
from symbn.model.decision import Decision
from symbn.model.defined import DefinedTable
from symbn.model.formulas import Condition, Operation, formula_text
from symbn.model.names import EntryPrinter, base_name, state_text, variable_text
from symbn.model.network import Network
from symbn.model.potential import Potential
from symbn.model.table import Table, parent_states
from symbn.model.undirected import UndirectedGraph
from symbn.model.variable import Values, Variable

_NAMES_ON_A_LINE = 6
_SHORTEST_RANGE = 4


def _entry(value: Value, written: str | None) -> str:
    """A number as the user wrote it, where that is known."""
    if (
        written
        and read_number(written) == value
        and written[0] != "+"
        and (value < 0) == (written[0] == "-")
    ):
        return "".join(written.split())
    return EntryPrinter().doprint(value)


def _name(variable: Variable) -> str:
    return f'"{variable}"' if variable.name.lower() in ("ask", "check") else str(variable)


def _states(states: Sequence[str], may_be_range: bool) -> str:
    is_long = len(states) >= (2 if isinstance(states, Values) else _SHORTEST_RANGE)
    if may_be_range and is_long and re.fullmatch("-?[0-9]{1,9}", states[0]):
        numbers = range(int(states[0]), int(states[0]) + len(states))
        if list(states) == list(map(str, numbers)):
            return f"{states[0]}..{states[-1]}"
    return ", ".join(map(state_text, states))


def _declarations(variables: Sequence[Variable], symbols: Collection[str]) -> Iterator[str]:
    """Every variable is declared, which fixes their order and leaves no name to be guessed."""
    # The name of a variable with a range is no symbol.
    alike = groupby(variables, key=lambda own: (own.states, base_name(own.name) not in symbols))
    for (states, may_be_range), group in alike:
        names = list(map(_name, group))
        for first in range(0, len(names), _NAMES_ON_A_LINE):
            line = ", ".join(names[first : first + _NAMES_ON_A_LINE])
            yield f"{line}: {_states(states, may_be_range)}"


def _rows(labels: Sequence[Sequence[str]], entries: Sequence[str]) -> Iterator[str]:
    texts = [
        [f'"{state}"' if state.lower() in ("ask", "check") else state_text(state) for state in row]
        for row in labels
    ]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    for row, entry in zip(texts, entries, strict=True):
        yield "  " + "  ".join([*map(str.ljust, row, widths), entry])


def _definition(table: DefinedTable) -> str:
    """`A`, `-A` and `3` by themselves could be read as events."""
    formula = table.formula
    is_clear = isinstance(formula, Condition) or (
        isinstance(formula, Operation) and formula.operator != "-"
    )
    return f"{_name(table.variable)} := {formula_text(formula)}{'' if is_clear else ' + 0'}"


def _table(table: Table, names: Collection[str]) -> Iterator[str]:
    if isinstance(table, DefinedTable):
        yield _definition(table)
        return
    if table.is_bare:
        edges = [f"{_name(parent)} -> {_name(table.variable)}" for parent in table.parents]
        yield from edges or [_name(table.variable)]
        return
    if table.trials and all(own.name not in names for own in table.trials[1].free_symbols):
        yield f"P({table.variable}) = binomial({table.trials[0]}, {_entry(table.trials[1], None)})"
        return
    entry = cache(_entry)
    cells = [entry(value, table.written.get(i)) for i, value in enumerate(table.values.flat)]
    size = table.variable.size
    rows = [", ".join(cells[first : first + size]) for first in range(0, len(cells), size)]
    if table.parents:
        yield f"P({table.variable} | {', '.join(map(str, table.parents))}):"
        yield from _rows(list(parent_states(table.parents)), rows)
    else:
        yield f"P({table.variable}) = {rows[0]}"


def _joint(joint: Model, worlds: Mapping[tuple[str, ...], Value]) -> Iterator[str]:
    if len(joint.variables) == 1:
        # For a single variable, a world that is left out would be filled in.
        worlds = {(state,): ZERO for state in joint.variables[0].states} | dict(worlds)
    yield f"P({', '.join(map(str, joint.variables))}):"
    entries = [_entry(value, joint.written.get(states)) for states, value in worlds.items()]
    yield from _rows(list(worlds), entries)


def _decision(decision: Decision) -> str:
    known = f" | {', '.join(map(str, decision.known))}" if decision.known else ""
    return f"decision {decision.variable}{known}"


def _factor(factor: Potential, word: str = "factor") -> Iterator[str]:
    entry = cache(_entry)
    cells = [entry(value, factor.written.get(i)) for i, value in enumerate(factor.values.flat)]
    yield f"{word} {variable_text(factor.name)}({', '.join(map(str, factor.scope))}):"
    yield from _rows(list(parent_states(factor.scope)), cells)


def _edges(model: Model, graph: UndirectedGraph) -> Iterator[str]:
    """A variable that stands alone is named too, since one with a single state must be."""
    for a, b in graph.edges if model.is_bare else ():
        yield f"{_name(model.variable(a))} -- {_name(model.variable(b))}"
    held = {name for factor in model.potentials.values() for name in factor.axes}
    lone = [v for v in model.variables if v.name not in held and not graph.neighbours[v.name]]
    yield from map(_name, lone)


def _tree(tree: CliqueTree) -> Iterator[str]:
    for link in tree.links():
        yield f"jointree {' -- '.join(map(clique_text, link))}"
    for name, place in tree.homes:
        yield f"clique {clique_text(tree.cliques[place])}: {variable_text(name)}"


def _causal_lines(model: CausalGraph) -> Iterator[Iterable[str]]:
    def name(own: str) -> str:
        return _name(model.variable(own))

    graph = model.causes
    edges = [(a, "->", b) for a, b in graph.arrows.edges]
    edges += ((a, "<->", b) for a, b in graph.confounded)
    joined = {end for a, _, b in edges for end in (a, b)}
    yield (f"{name(a)} {sign} {name(b)}" for a, sign, b in edges)
    yield (name(own) for own in graph.arrows.parents if own not in joined)
    yield (f"{own} = {_entry(own.value, own.written)}" for own in model.measurements)


def _survey(model: CausalGraph) -> Model:
    """Its tables, unless they would be read back as only a part of the joint."""
    from symbn.proof.distribution.fitting import left_out

    survey = model.survey
    return survey if isinstance(survey, Network) and not left_out(model.causes, survey) else model


def write(model: Model) -> str:
    numbers = _survey(model) if isinstance(model, CausalGraph) else model
    written = (own for own in numbers.potentials.values() if not getattr(own, "is_bare", False))
    symbols = {
        base_name(s.name) for own in written for e in own.expressions for s in e.free_symbols
    }
    listed = [own for own in model.with_arrows_alone.variables if not own.is_continuous]
    blocks: list[Iterable[str]] = [_declarations(listed, symbols)]
    blocks.append(dict.fromkeys(own.line(model.equations) for own in model.equations.values()))
    roles = ((word, names) for word, names in model.roles.by_word().items() if names)
    blocks.append(f"{word} {', '.join(map(variable_text, names))}" for word, names in roles)
    if isinstance(model, CausalGraph):
        blocks += _causal_lines(model)
        model = numbers
    if model.worlds is not None:
        blocks.append(_joint(model, model.worlds))
    names = {base_name(variable.name) for variable in model.variables}
    blocks += (_table(table, names) for table in model.tables.values())
    blocks.append(map(_decision, model.decisions))
    blocks += (_factor(utility, "utility") for utility in model.utilities.values())
    if model.undirected is not None:
        blocks += [_edges(model, model.undirected), *map(_factor, model.potentials.values())]
    if model.tree is not None:
        blocks.append(_tree(model.tree))
    return "\n\n".join(filter(None, map("\n".join, blocks))) + "\n"
