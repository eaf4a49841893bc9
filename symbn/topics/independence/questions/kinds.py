"""The words of the questions about independence and graphs."""

from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.statement import Statement
from symbn.topics.independence.questions import maps, properties, separation
from symbn.topics.independence.questions.base import OfVariables
from symbn.topics.independence.questions.building import Faithful, Imap, Reverse, Witness
from symbn.topics.independence.questions.converting import Lost, UndirectedImap
from symbn.topics.independence.questions.independence import Independent, IndependentEvents
from symbn.topics.independence.questions.reading_off import Blanket, LocalMarkov, Markov, Moral
from symbn.topics.independence.questions.surveys import Independences, Separations, Sparsest
from symbn.working import expressions as ex

_INDEPENDENCES = Kind("independences or independences(A, B, C)", Independences.read, True)


def _read_proof(reader: Reader, call: Node) -> ex.Question:
    # Only now, so that other questions do not wait for the prover to be imported.
    from symbn.topics.independence.proving import question

    return question.read(reader, call)


def _property(
    listing: type[OfVariables[list[Statement]]], test: type[maps.OfGraph[bool]], more: str = ""
) -> Kind:
    """The word lists the model's own statements. With a graph, it can only mean to try that."""

    def read(reader: Reader, call: Node) -> ex.Question:
        return (test if call.children and maps.has_dashes(call) else listing).read(reader, call)

    return Kind(listing.word + more, read, may_be_bare=True)


KINDS: dict[str, Kind] = {
    "⊥": Kind("X _|_ Y | Z", Independent.read),
    "I": Kind("I(X, {Z}, Y)", Independent.read),
    "independent": Kind(
        "independent(a or b; c | d), for events. For variables, write X _|_ Y | Z",
        IndependentEvents.read,
    ),
    "dsep": Kind("dsep(X, {Z}, Y) or dsep(X _|_ Y | Z)", separation.Separated.read),
    "separated": Kind("separated(X _|_ Y | Z)", separation.PlainlySeparated.read),
    "reachable": Kind("reachable(X | Z)", separation.Reachable.read),
    "markov": Kind("markov or markov(X)", Markov.read, may_be_bare=True),
    "local_markov": _property(LocalMarkov, properties.IsLocalMarkov, " or local_markov(X)"),
    "pairwise_markov": _property(properties.PairwiseMarkov, properties.IsPairwiseMarkov),
    "global_markov": _property(properties.GlobalMarkov, properties.IsGlobalMarkov),
    "is_pairwise_markov": Kind("is_pairwise_markov(A -- B -- C)", properties.IsPairwiseMarkov.read),
    "is_local_markov": Kind("is_local_markov(A -- B -- C)", properties.IsLocalMarkov.read),
    "is_global_markov": Kind("is_global_markov(A -- B -- C)", properties.IsGlobalMarkov.read),
    "blanket": Kind("blanket(X)", Blanket.read),
    "moral": Kind("moral or moral(X, Y)", Moral.read, may_be_bare=True),
    "independences": _INDEPENDENCES,
    "independencies": _INDEPENDENCES,
    "separations": Kind("separations or separations(A, B, C)", Separations.read, may_be_bare=True),
    "separators": Kind("separators(X; Y)", separation.Separators.read),
    "separator": Kind("separator(X; Y)", separation.Separator.read),
    "smallest_separator": Kind("smallest_separator(X; Y)", separation.SmallestSeparator.read),
    "equivalent": Kind("equivalent(A -> B, B -> C)", maps.Equivalent.read),
    "is_imap": Kind("is_imap(A -> B, B -> C) or is_imap(A -- B -- C)", maps.IsImap.read),
    "is_minimal_imap": Kind("is_minimal_imap(A -> B, B -> C)", maps.IsMinimalImap.read),
    "is_perfect_map": Kind("is_perfect_map(A -> B, B -> C)", maps.IsPerfectMap.read),
    "is_faithful": Kind("is_faithful", maps.IsFaithful.read, may_be_bare=True),
    "imap": Kind("imap(A, B, C)", Imap.read),
    "undirected_imap": Kind(
        "undirected_imap or undirected_imap(A, B, C)", UndirectedImap.read, may_be_bare=True
    ),
    "lost": Kind("lost(A -- B -- C) or lost(A -> B, B -> C)", Lost.read),
    "sparsest": Kind("sparsest or sparsest(A, B, C)", Sparsest.read, may_be_bare=True),
    "reverse": Kind("reverse(A -> B)", Reverse.read),
    "faithful": Kind("faithful", Faithful.read, may_be_bare=True),
    "witness": Kind("witness(X _|_ Y | Z)", Witness.read),
    "prove": Kind(
        "prove(X _|_ Y | Z), prove(GOAL; PREMISE; PREMISE; positive) or prove(GOAL; pairwise)",
        _read_proof,
    ),
}
