"""The words of the questions about graphs."""

from symbn.language.questions import Kind
from symbn.topics.graphs.questions import classes, orders, paths, relatives
from symbn.topics.graphs.questions.fitting import Fitting
from symbn.topics.graphs.questions.pc import Pc

_NEIGHBOURS = Kind("neighbours(X)", relatives.Neighbours.read)
_NONDESCENDANTS = Kind("nondescendants(X)", relatives.Nondescendants.read)
_IMMORALITIES = Kind("immoralities", classes.Immoralities.read, may_be_bare=True)

KINDS: dict[str, Kind] = {
    "parents": Kind("parents(X)", relatives.Parents.read),
    "children": Kind("children(X)", relatives.Children.read),
    "ancestors": Kind("ancestors(X)", relatives.Ancestors.read),
    "descendants": Kind("descendants(X)", relatives.Descendants.read),
    "nondescendants": _NONDESCENDANTS,
    "non_descendants": _NONDESCENDANTS,
    "neighbours": _NEIGHBOURS,
    "neighbors": _NEIGHBOURS,
    "paths": Kind("paths(X; Y)", paths.AllPaths.read),
    "directed_paths": Kind("directed_paths(X; Y)", paths.DirectedPaths.read),
    "is_polytree": Kind("is_polytree", paths.IsPolytree.read, may_be_bare=True),
    "topological_order": Kind("topological_order", orders.TopologicalOrder.read, may_be_bare=True),
    "ordered_markov": Kind("ordered_markov(A, B, C)", orders.OrderedMarkov.read, may_be_bare=True),
    "skeleton": Kind("skeleton", classes.Skeleton.read, may_be_bare=True),
    "immoralities": _IMMORALITIES,
    "v_structures": _IMMORALITIES,
    "cpdag": Kind("cpdag", classes.Cpdag.read, may_be_bare=True),
    "equivalents": Kind("equivalents", classes.Equivalents.read, may_be_bare=True),
    "pc": Kind("pc or pc(A, B, C)", Pc.read, may_be_bare=True),
    "graphs": Kind("graphs(B _|_ C; not B _|_ C | D)", Fitting.read),
}
