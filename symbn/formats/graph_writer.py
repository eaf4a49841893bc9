"""Writes a model's graph as dagitty text or as DOT, with its bidirected edges and its roles."""

import re
from collections.abc import Iterator

from symbn.errors import ModelError, listing
from symbn.formats.export import check_finite
from symbn.model.base import Model, is_diagram
from symbn.model.causal_graph import CausalGraph
from symbn.model.causes import DAGITTY_MARKS
from symbn.model.variable import Variable

_PLAIN = re.compile(r"(?!(?i:strict|node|edge|graph|digraph|subgraph)\Z)[A-Za-z_][A-Za-z0-9_]*")


def _name(name: str) -> str:
    return name if _PLAIN.fullmatch(name) else '"' + re.sub(r'["\\]', r"\\\g<0>", name) + '"'


def _check_has_graph(model: Model, target: str) -> None:
    check_finite(model, target)
    if is_diagram(model):
        raise ModelError(
            f"{target} would lose which nodes are decisions and utilities. Write the influence "
            "diagram as .bn, .net or .bifxml, or draw it."
        )
    if model.undirected is not None and target == "dagitty":
        raise ModelError(
            f"dagitty holds causal graphs, and this is {model.noun}, which has no arrows. "
            "Write it as .dot or .bn."
        )
    if model.causes is None and model.undirected is None:
        raise ModelError(
            f"{target} holds only a graph, and {model.noun} has none. Write it as .bn."
        )


def _statements(model: Model, is_dagitty: bool) -> Iterator[str]:
    """Every node is listed, which fixes their order. Graphviz wants a value for each attribute."""
    marks = {
        name: DAGITTY_MARKS[role] for role, own in model.roles.by_word().items() for name in own
    }
    for variable in model.with_arrows_alone.variables:
        name, mark = _name(variable.name), marks.get(variable.name)
        if mark and not is_dagitty:
            mark += "=true, style=dashed" if mark == "latent" else "=true"
        yield f"{name} [{mark}]" if mark else name
    if model.undirected is not None:
        yield from (f"{_name(a)} -- {_name(b)}" for a, b in model.undirected.edges)
    elif (causes := model.causes) is not None:
        yield from (f"{_name(a)} -> {_name(b)}" for a, b in causes.arrows.edges)
        both = "{} <-> {}" if is_dagitty else "{} -> {} [dir=both, style=dashed, constraint=false]"
        yield from (both.format(_name(a), _name(b)) for a, b in causes.confounded)


def _losses(model: Model) -> Iterator[str]:
    if any(not table.is_bare for table in model.tables.values()):
        yield "the tables"
    if model.undirected is not None and model.potentials:
        yield "the factors"
    if model.equations:
        yield "the equations"
    if model.worlds is not None:
        yield "the joint"
    if isinstance(model, CausalGraph) and model.measurements:
        yield "what was measured"
    if model.tree is not None:
        yield "the junction tree"
    listed = (own for own in model.with_arrows_alone.variables if not own.is_continuous)
    if own_states := [own for own in listed if own != Variable(own.name)]:
        yield f"the states of {listing(own_states, 5)}"


def written(model: Model, is_dagitty: bool) -> tuple[str, list[str]]:
    """The text, and notes on what it does not hold."""
    target = "dagitty" if is_dagitty else "DOT"
    _check_has_graph(model, target)
    kind = "dag" if is_dagitty else "digraph" if model.undirected is None else "graph"
    body = "".join(f"  {line}\n" for line in _statements(model, is_dagitty))
    notes = []
    if losses := list(_losses(model)):
        notes.append(f"{target} holds only the graph. Left out: {'; '.join(losses)}.")
    # It has no escape for a backslash, and takes a node of that name for the graph's own options.
    odd = [v for v in model.with_arrows_alone.variables if "\\" in v.name or v.name == "graph"]
    if odd and is_dagitty:
        notes.append(f"dagitty itself may misread {listing(odd, 5)}. symbn reads such names back.")
    return f"{kind} {{\n{body}}}\n", notes
