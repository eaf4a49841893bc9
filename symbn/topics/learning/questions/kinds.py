"""The words of the questions that name a data file."""

from types import MappingProxyType

from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.working import expressions as ex

_USAGE = {
    "likelihood": 'likelihood("data.csv")',
    "loglikelihood": 'loglikelihood("data.csv")',
    "k2_score": 'k2_score("data.csv")',
    "bdeu_score": 'bdeu_score("data.csv", ess: 10)',
    "bic_score": 'bic_score("data.csv")',
    "elbo": 'elbo("data.csv", q: "guess.bn")',
    "chow_liu": 'chow_liu("data.csv")',
    "best_graph": 'best_graph("data.csv", score: k2)',
    "learned": 'learned(P(A | B); "data.csv", pseudocount: 1)',
    "empirical": 'empirical(MI(A; B); "data.csv")',
}


def _read(reader: Reader, call: Node) -> ex.Question:
    # Only now, so that other questions do not wait for all of learning to be imported.
    from symbn.topics.learning import on_data

    return on_data.read(reader, call)


KINDS = MappingProxyType({word: Kind(usage, _read) for word, usage in _USAGE.items()})
