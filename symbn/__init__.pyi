from . import causal, decisions, gaussian, markov
from .asking.answer import Answer
from .asking.arguments import bayes_factor, do, jeffrey, likelihood
from .asking.asking import ask
from .asking.frames import to_pandas
from .asking.pictures.drawing import Picture, draw
from .asking.shapes.base import ValueTable
from .errors import (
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
from .formats.peers import (
    from_networkx,
    from_pgmpy,
    from_pyagrum,
    to_networkx,
    to_pgmpy,
    to_pyagrum,
)
from .formats.registry import load, parse, save
from .inference.conversion import joint_of, network_of
from .marking.checking import check
from .marking.classes.grade import Marks, grade
from .marking.mistakes import MISTAKES
from .marking.verdicts import Check
from .marking.verifying import verify
from .model.base import Model
from .model.constructors import bare_graph, hmm, naive_bayes, noisy_or
from .model.joint import Joint
from .model.network import Network
from .model.statement import Statement
from .model.table import Table
from .model.temporal import TemporalModel
from .model.variable import Variable
from .topics.independence.functions import (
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
from .topics.independence.proving.prover import prove
from .topics.independence.proving.results import Implication, Verification
from .topics.learning.learn import learn
from .topics.learning.measures import elbo, score
from .topics.learning.result import Learned
from .topics.probability.compiled import CompiledModel, compile
from .topics.probability.functions import (
    entropy,
    kl_divergence,
    logical,
    marginals,
    most_probable,
    mutual_information,
    odds,
    parameters,
    posterior,
    probability,
)
from .topics.sampling.result import Samples
from .topics.sampling.sample import sample
from .topics.temporal.functions import stationary

__version__: str

__all__ = [
    "MISTAKES",
    "Answer",
    "Check",
    "CompiledModel",
    "FileError",
    "Implication",
    "ImpossibleEvidence",
    "Joint",
    "Learned",
    "Marks",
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
    "causal",
    "check",
    "check_axioms",
    "compile",
    "decisions",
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
    "gaussian",
    "grade",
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
    "marginals",
    "markov",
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
