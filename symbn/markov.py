"""Markov networks, messages and junction trees, and the vocabulary of graphs.

>>> import symbn
>>> a, b = symbn.Variable("A", [0, 1]), symbn.Variable("B", [0, 1])
>>> model = MarkovNetwork([MarkovFactor("f1", [a, b], [30, 5, 1, 10])])
>>> partition(model), message(model, "f1", "B")["0"]
(46, 31)

`symbn.ask` answers the same questions from text, with their working.
"""

from symbn.model.constructors import undirected_graph
from symbn.model.markov_network import MarkovFactor, MarkovNetwork
from symbn.topics.graphs.functions import (
    PartlyDirectedGraph,
    PcResult,
    ancestors,
    children,
    cpdag,
    descendants,
    directed_paths,
    equivalents,
    fitting_graphs,
    immoralities,
    is_polytree,
    neighbours,
    nondescendants,
    ordered_markov,
    parents,
    paths,
    pc,
    skeleton,
    topological_order,
)
from symbn.topics.independence.undirected_functions import (
    global_markov,
    is_global_markov,
    is_local_markov,
    is_pairwise_markov,
    local_markov,
    lost_independences,
    pairwise_markov,
    separated,
    undirected_imap,
)
from symbn.topics.markov.functions import (
    belief,
    calibrate,
    cliques,
    hugin_message,
    is_chordal,
    is_jointree,
    jointree,
    max_message,
    max_product,
    message,
    sum_product,
    treewidth,
    triangulate,
)
from symbn.topics.markov.partition_functions import partition

__all__ = [
    "MarkovFactor",
    "MarkovNetwork",
    "PartlyDirectedGraph",
    "PcResult",
    "ancestors",
    "belief",
    "calibrate",
    "children",
    "cliques",
    "cpdag",
    "descendants",
    "directed_paths",
    "equivalents",
    "fitting_graphs",
    "global_markov",
    "hugin_message",
    "immoralities",
    "is_chordal",
    "is_global_markov",
    "is_jointree",
    "is_local_markov",
    "is_pairwise_markov",
    "is_polytree",
    "jointree",
    "local_markov",
    "lost_independences",
    "max_message",
    "max_product",
    "message",
    "neighbours",
    "nondescendants",
    "ordered_markov",
    "pairwise_markov",
    "parents",
    "partition",
    "paths",
    "pc",
    "separated",
    "skeleton",
    "sum_product",
    "topological_order",
    "treewidth",
    "triangulate",
    "undirected_graph",
    "undirected_imap",
]
