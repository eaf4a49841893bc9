"""The words of the questions that name a data file."""

from importlib import import_module
from types import MappingProxyType

from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.working import expressions as ex


def _kind(usage: str, module: str) -> Kind:
    def read(reader: Reader, call: Node) -> ex.Question:
        # Only now, so that other questions do not wait for all of learning to be imported.
        found: ex.Question = import_module(f"symbn.topics.learning.on_data.{module}").read(
            reader, call
        )
        return found

    return Kind(usage, read, is_quantity=module != "graphs")


KINDS = MappingProxyType(
    {
        "likelihood": _kind('likelihood("data.csv")', "measures"),
        "loglikelihood": _kind('loglikelihood("data.csv")', "measures"),
        "k2_score": _kind('k2_score("data.csv")', "measures"),
        "bdeu_score": _kind('bdeu_score("data.csv", ess: 10)', "measures"),
        "bic_score": _kind('bic_score("data.csv")', "measures"),
        "elbo": _kind('elbo("data.csv", q: "guess.bn")', "measures"),
        "chow_liu": _kind('chow_liu("data.csv")', "graphs"),
        "best_graph": _kind('best_graph("data.csv", score: k2)', "graphs"),
        "learned": _kind('learned(P(A | B); "data.csv", pseudocount: 1)', "models"),
        "empirical": _kind('empirical(MI(A; B); "data.csv")', "models"),
    }
)
