"""Whether a tree of cliques is a junction tree for a model.

It is one if it has no cycle, if each factor fits into some clique, and if it has the running
intersection property: the cliques that hold a variable are joined among themselves. Pieces that
share no variable need no edge between them.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from symbn.model.base import Model
from symbn.model.clique_tree import Clique, CliqueTree, clique_text
from symbn.model.names import variable_text


@dataclass(frozen=True)
class Flaw:
    kind: Literal["cycle", "running intersection", "uncovered"]
    message: str
    names: tuple[str, ...] = ()
    """The variable that breaks the property, or those that no clique holds together."""
    path: tuple[int, ...] = ()
    """The cliques at fault, by their places."""


def scopes_to_cover(model: Model) -> Mapping[str, Clique]:
    """The variables of each factor, by its name. A graph without factors has its edges."""
    if model.undirected is not None and not model.potentials:
        return {" -- ".join(map(variable_text, edge)): edge for edge in model.undirected.edges}
    return {name: factor.axes for name, factor in model.potentials.items()}


def homes(tree: CliqueTree, scopes: Mapping[str, Clique]) -> dict[str, int | None]:
    """The clique of each factor: the one that it was given, or else the first that it fits."""
    members = list(map(set, tree.cliques))

    def first(scope: Clique) -> int | None:
        return next((i for i in tree.holders(scope[0]) if members[i].issuperset(scope)), None)

    return {name: first(scope) for name, scope in scopes.items()} | dict(tree.homes)


def ways_from(tree: CliqueTree, start: int, holding: str | None = None) -> dict[int, int]:
    """Each clique that can be reached, through those that hold a name, with the one before it."""
    within = range(len(tree.cliques)) if holding is None else set(tree.holders(holding))
    before, pending = {start: start}, [start]
    for place in pending:
        fresh = [i for i in tree.neighbours[place] if i in within and i not in before]
        before |= dict.fromkeys(fresh, place)
        pending += fresh
    return before


def path_between(tree: CliqueTree, start: int, end: int) -> tuple[int, ...]:
    """Empty if there is none."""
    before = ways_from(tree, end)
    path = [start] if start in before else []
    while path and path[-1] != end:
        path.append(before[path[-1]])
    return tuple(path)


def _cycle(tree: CliqueTree) -> Iterator[Flaw]:
    pieces = [{place} for place in range(len(tree.cliques))]
    for number, (a, b) in enumerate(tree.edges):
        small, large = sorted((pieces[a], pieces[b]), key=len)
        if small is large:
            path = *path_between(CliqueTree(tree.cliques, tree.edges[:number]), a, b), a
            shown = " -- ".join(clique_text(tree.cliques[place]) for place in path)
            yield Flaw("cycle", f"it is no tree, since it has the cycle {shown}", path=path)
            return
        large |= small
        for place in small:
            pieces[place] = large


def _breaks(tree: CliqueTree, name: str) -> Iterator[Flaw]:
    holders = tree.holders(name)
    joined = ways_from(tree, holders[0], name)
    apart = next((place for place in holders if place not in joined), None)
    if apart is None:
        return
    path = path_between(tree, holders[0], apart)
    first, last = (clique_text(tree.cliques[place]) for place in (holders[0], apart))
    gaps = (clique_text(tree.cliques[place]) for place in path if place not in holders)
    why = f"but not in {next(gaps)}, which lies between them" if path else "which no path joins"
    message = (
        f"{variable_text(name)} breaks the running intersection property: it is in {first} and "
        f"in {last}, {why}"
    )
    yield Flaw("running intersection", message, (name,), path or (holders[0], apart))


def flaws(tree: CliqueTree, model: Model) -> Iterator[Flaw]:
    """Why it is no junction tree for this finite model. Nothing, if it is one."""
    if cycle := next(_cycle(tree), None):
        yield cycle
        return
    for variable in model.variables:
        if tree.holders(variable.name):
            yield from _breaks(tree, variable.name)
        else:
            yield Flaw("uncovered", f"no clique holds {variable}", (variable.name,))
    scopes = scopes_to_cover(model)
    for name, home in homes(tree, scopes).items():
        if home is None and all(map(tree.holders, scopes[name])):
            owner = "the factor" if model.potentials else "the edge"
            message = f"no clique holds all of {clique_text(scopes[name])}, as {owner} {name} needs"
            yield Flaw("uncovered", message, scopes[name])
