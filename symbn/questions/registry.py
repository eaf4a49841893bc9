"""Reading a question, with all the kinds that there are."""

from types import MappingProxyType

from symbn.derivation import expressions as ex
from symbn.errors import Place
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.questions import elimination, learning, marginals, sampling_syntax, structure


def _read_proof(reader: Reader, call: Node) -> ex.Question:
    # Only now, so that other questions do not wait for the prover to be imported.
    from symbn.questions.proving import question

    return question.read(reader, call)


KINDS: MappingProxyType[str, Kind] = MappingProxyType(
    {
        **structure.KINDS,
        **elimination.KINDS,
        **marginals.KINDS,
        **sampling_syntax.KINDS,
        **learning.KINDS,
        "prove": Kind("prove(X _|_ Y | Z) or prove(GOAL; PREMISE; PREMISE; positive)", _read_proof),
    }
)


def reader_for(model: Model) -> Reader:
    return Reader(model, KINDS)


def read_question(model: Model, place: Place) -> ex.Question:
    reader = reader_for(model)
    return reader.read(reader.parse(place))
