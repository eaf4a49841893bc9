"""Exact reasoning about Bayesian networks.

>>> import symbn
>>> model = symbn.parse('''
... P(Disease) = 1/1000
... P(Test | Disease) = 95%
... P(Test | ~Disease) = .02
... ''')
>>> symbn.ask(model, "P(Disease | Test)").value
95/2093

The names in `__all__` are the public interface. The modules beneath them may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from symbn.errors import (
    FileError,
    ImpossibleEvidence,
    ModelError,
    ParseError,
    QuestionError,
    SymbnError,
    TooLarge,
    Undecided,
    UndefinedValue,
    UnknownName,
)
from symbn.formats.peers import (
    from_networkx,
    from_pgmpy,
    from_pyagrum,
    to_networkx,
    to_pgmpy,
    to_pyagrum,
)
from symbn.formats.registry import load, parse, save
from symbn.grading.checking import check
from symbn.grading.mistakes.registry import MISTAKES
from symbn.grading.verdicts import Check
from symbn.inference.conversion import joint_of, network_of
from symbn.model.base import Model
from symbn.model.constructors import bare_graph, hmm, naive_bayes, noisy_or
from symbn.model.joint import Joint
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.model.table import Table
from symbn.model.temporal import TemporalModel
from symbn.model.variable import Variable
from symbn.questions.answer import Answer, ValueTable
from symbn.questions.asking import ask
from symbn.questions.drawing import Picture, draw
from symbn.questions.frames import to_pandas
from symbn.questions.functions import (
    bayes_factor,
    do,
    entropy,
    jeffrey,
    kl_divergence,
    likelihood,
    logical,
    most_probable,
    mutual_information,
    odds,
    parameters,
    posterior,
    probability,
    stationary,
)
from symbn.questions.proving.prover import prove
from symbn.questions.proving.results import Implication, Verification
from symbn.questions.samples import Samples
from symbn.questions.sampling_runs import sample
from symbn.questions.structure_functions import (
    check_axioms,
    dsep,
    equivalent,
    faithful_network,
    independences,
    independent,
    independent_events,
    is_faithful,
    is_imap,
    is_minimal_imap,
    is_perfect_map,
    markov_blanket,
    markov_statements,
    minimal_imap,
    minimal_separators,
    moral_graph,
    reachable,
    reverse_arc,
    separations,
    smallest_separator,
    sparsest_imaps,
    witness_network,
)
from symbn.questions.verifying import verify

if TYPE_CHECKING:
    from symbn.questions.learning.learning import learn
    from symbn.questions.learning.measures import elbo, score
    from symbn.questions.learning.result import Learned

_DEFERRED = {
    "Learned": "questions.learning.result",
    "elbo": "questions.learning.measures",
    "learn": "questions.learning.learning",
    "score": "questions.learning.measures",
}
"""Names that are imported on first use, so that `import symbn` stays quick."""


def __getattr__(name: str) -> Any:
    if name not in _DEFERRED:
        raise AttributeError(f"module 'symbn' has no attribute {name!r}")
    return getattr(import_module(f"symbn.{_DEFERRED[name]}"), name)


__version__ = "0.1.0"

__all__ = [
    "MISTAKES",
    "Answer",
    "Check",
    "FileError",
    "Implication",
    "ImpossibleEvidence",
    "Joint",
    "Learned",
    "Model",
    "ModelError",
    "Network",
    "ParseError",
    "Picture",
    "QuestionError",
    "Samples",
    "Statement",
    "SymbnError",
    "Table",
    "TemporalModel",
    "TooLarge",
    "Undecided",
    "UndefinedValue",
    "UnknownName",
    "ValueTable",
    "Variable",
    "Verification",
    "ask",
    "bare_graph",
    "bayes_factor",
    "check",
    "check_axioms",
    "do",
    "draw",
    "dsep",
    "elbo",
    "entropy",
    "equivalent",
    "faithful_network",
    "from_networkx",
    "from_pgmpy",
    "from_pyagrum",
    "hmm",
    "independences",
    "independent",
    "independent_events",
    "is_faithful",
    "is_imap",
    "is_minimal_imap",
    "is_perfect_map",
    "jeffrey",
    "joint_of",
    "kl_divergence",
    "learn",
    "likelihood",
    "load",
    "logical",
    "markov_blanket",
    "markov_statements",
    "minimal_imap",
    "minimal_separators",
    "moral_graph",
    "most_probable",
    "mutual_information",
    "naive_bayes",
    "network_of",
    "noisy_or",
    "odds",
    "parameters",
    "parse",
    "posterior",
    "probability",
    "prove",
    "reachable",
    "reverse_arc",
    "sample",
    "save",
    "score",
    "separations",
    "smallest_separator",
    "sparsest_imaps",
    "stationary",
    "to_networkx",
    "to_pandas",
    "to_pgmpy",
    "to_pyagrum",
    "verify",
    "witness_network",
]
