"""Evidence that is given apart from any question, as with `--given`."""

from symbn.errors import ParseError
from symbn.language.questions import whole
from symbn.model.base import Model
from symbn.model.evidence import Given
from symbn.questions.asking import guarded
from symbn.questions.functions import GivenLike, given_of
from symbn.questions.registry import reader_for
from symbn.sampling.case import check_states_named


def read_evidence(model: Model, given: GivenLike) -> Given:
    """Text may be anything that can stand after the bar."""
    if not isinstance(given, str):
        return given_of(model, given)
    place, reader = whole(given), reader_for(model)
    with guarded(place):
        line = reader.parse(place)
        if line.signs:
            raise ParseError("expected what stands after the bar, such as A, not B, do(C=low).")
        evidence = reader.given(line.children[0].children)
        reader.symbols.check()
        check_states_named(evidence)
    return evidence
