"""The words of the questions about independence and graphs."""

from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.topics.independence.questions import maps, separation
from symbn.topics.independence.questions.building import Faithful, Imap, Reverse, Witness
from symbn.topics.independence.questions.independence import Independent, IndependentEvents
from symbn.topics.independence.questions.reading_off import Blanket, Markov, Moral
from symbn.topics.independence.questions.surveys import Independences, Separations, Sparsest
from symbn.working import expressions as ex

_INDEPENDENCES = Kind("independences or independences(A, B, C)", Independences.read, True)


def _read_proof(reader: Reader, call: Node) -> ex.Question:
    # Only now, so that other questions do not wait for the prover to be imported.
    from symbn.topics.independence.proving import question

    return question.read(reader, call)


KINDS: dict[str, Kind] = {
    "⊥": Kind("X _|_ Y | Z", Independent.read),
    "I": Kind("I(X, {Z}, Y)", Independent.read),
    "independent": Kind(
        "independent(a or b; c | d), for events. For variables, write X _|_ Y | Z",
        IndependentEvents.read,
    ),
    "dsep": Kind("dsep(X, {Z}, Y) or dsep(X _|_ Y | Z)", separation.Separated.read),
    "reachable": Kind("reachable(X | Z)", separation.Reachable.read),
    "markov": Kind("markov or markov(X)", Markov.read, may_be_bare=True),
    "blanket": Kind("blanket(X)", Blanket.read),
    "moral": Kind("moral or moral(X, Y)", Moral.read, may_be_bare=True),
    "independences": _INDEPENDENCES,
    "independencies": _INDEPENDENCES,
    "separations": Kind("separations or separations(A, B, C)", Separations.read, may_be_bare=True),
    "separators": Kind("separators(X; Y)", separation.Separators.read),
    "separator": Kind("separator(X; Y)", separation.Separator.read),
    "smallest_separator": Kind("smallest_separator(X; Y)", separation.SmallestSeparator.read),
    "equivalent": Kind("equivalent(A -> B, B -> C)", maps.Equivalent.read),
    "is_imap": Kind("is_imap(A -> B, B -> C)", maps.IsImap.read),
    "is_minimal_imap": Kind("is_minimal_imap(A -> B, B -> C)", maps.IsMinimalImap.read),
    "is_perfect_map": Kind("is_perfect_map(A -> B, B -> C)", maps.IsPerfectMap.read),
    "is_faithful": Kind("is_faithful", maps.IsFaithful.read, may_be_bare=True),
    "imap": Kind("imap(A, B, C)", Imap.read),
    "sparsest": Kind("sparsest or sparsest(A, B, C)", Sparsest.read, may_be_bare=True),
    "reverse": Kind("reverse(A -> B)", Reverse.read),
    "faithful": Kind("faithful", Faithful.read, may_be_bare=True),
    "witness": Kind("witness(X _|_ Y | Z)", Witness.read),
    "prove": Kind("prove(X _|_ Y | Z) or prove(GOAL; PREMISE; PREMISE; positive)", _read_proof),
}
