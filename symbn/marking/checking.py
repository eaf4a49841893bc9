"""`check`: the verdict on an answer to any kind of question."""

from collections.abc import Mapping
from functools import cached_property

import sympy

from symbn import limits
from symbn.asking.asking import answer, checked_model, guarded, with_values
from symbn.asking.attempts import Attempt, Mistake
from symbn.asking.claims import split_claim
from symbn.asking.queries import Query
from symbn.asking.reading.numbers import Copied
from symbn.asking.reading.precision import ANY_PRECISION, Precision
from symbn.asking.reading.tidying import tidied
from symbn.asking.shapes.base import Discrete, as_json
from symbn.asking.shapes.numbers import Valued
from symbn.asking.shapes.sets import NameSet
from symbn.asking.shapes.words import Truth
from symbn.asking.topics import read_question, reader_for
from symbn.errors import ParseError, Place, SymbnError, TooLarge
from symbn.inference.conditioned import Options
from symbn.language.lines import ModelLine
from symbn.language.questions import whole
from symbn.marking.diagnosis import Diagnoser
from symbn.marking.mistakes import MISTAKES
from symbn.marking.numeric import ValueKey
from symbn.marking.terms import precision_of, read_terms
from symbn.marking.verdicts import Check
from symbn.model.base import Model
from symbn.render.values import value_text
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator

_COPIED = "An answer may not be a question itself. Work out its value."


def check(
    model: Model,
    question: str,
    answer: object,
    *,
    digits: int | None = None,
    decimals: int | None = None,
    exact: bool = False,
    mistakes: Mapping[str, Mistake] = MISTAKES,
    max_memory: int = limits.MEMORY_BYTES,
) -> Check:
    """The verdict on an answer, and the known mistakes that lead to it.

    >>> import symbn
    >>> model = symbn.parse("P(Rain) = 1/3")
    >>> [symbn.check(model, "P(Rain)", text).verdict for text in ("2/6", "33%", "0.66", "2/3")]
    ['exact', 'rounded', 'wrong', 'wrong']

    `digits`, `decimals` or `exact` demand a precision. An answer that cannot be read is an error.
    """
    precision, options = precision_of(digits, decimals, exact), Options(max_memory=max_memory)
    key = Key(checked_model(model), whole(question), options, precision, mistakes)
    return key.check(whole(_as_text(answer)))


def _as_text(given: object) -> str:
    if isinstance(given, sympy.Expr) and not given.is_Float:
        return value_text(given)
    if isinstance(given, float):
        # The last digits of a float are noise.
        return f"{given:.14g}"
    if isinstance(given, Mapping):
        labels = (f"({', '.join(k)})" if isinstance(k, tuple) else k for k in given)
        return "; ".join(f"{k}: {_as_text(v)}" for k, v in zip(labels, given.values(), strict=True))
    if isinstance(given, list | tuple | set | frozenset):
        return "; ".join(map(_as_item, given)) or ("none" if isinstance(given, list) else "{}")
    return "undefined" if given is None else str(given)


def _as_item(given: object) -> str:
    if isinstance(given, list | tuple | set | frozenset):
        return "{" + ", ".join(map(_as_text, given)) + "}"
    return _as_text(given)


class Key:
    """One question with its right answer. Its mistakes are worked out once, for all answers."""

    def __init__(
        self,
        model: Model,
        question: Place,
        options: Options,
        precision: Precision = ANY_PRECISION,
        mistakes: Mapping[str, Mistake] = MISTAKES,
    ) -> None:
        self._reader, self._mistakes, self.precision = reader_for(model), mistakes, precision
        with guarded(question):
            self.question = self._reader.read(self._reader.parse(question))
            self.expected = answer(model, self.question, options)
            self._evaluator, self._body = with_values(Evaluator(model, options), self.question)
        right = f"{as_json(self.expected.value)}{self.expected.assignments[:1]}"
        self._most_characters = limits.ANSWER_CHARACTERS + 10 * len(right)

    @cached_property
    def _values(self) -> ValueKey | None:
        if not isinstance(self.expected.shape, Valued):
            return None
        parts = self._reader, self._evaluator, self._body, self.expected
        return ValueKey(*parts, self.precision, self._mistakes)

    @cached_property
    def diagnoser(self) -> Diagnoser | None:
        if self._values is not None:
            return self._values.diagnoser
        if not (isinstance(self._body, Query) and isinstance(self.expected.shape, Truth | NameSet)):
            return None
        attempt = Attempt(self._evaluator.model, self._body)
        return Diagnoser(attempt, [{}], self._mistakes, self._evaluator.options)

    def check(self, place: Place) -> Check:
        """An answer that cannot be read, or that could mean two things, raises a `SymbnError`."""
        given = place.content
        try:
            with guarded(None):
                return self._check(given)
        except Copied:
            return Check("wrong", given, self.expected, remark=(_COPIED,))
        except SymbnError as error:
            # Its own place would lie in the tidied text, which the user has never seen.
            error.place = place
            raise

    def _check(self, given: str) -> Check:
        if len(given) > self._most_characters:
            raise TooLarge(f"this answer is longer than {self._most_characters:,} characters.")
        if not (text := tidied(given)):
            raise ParseError("the answer is empty.")
        if self._values is not None:
            return self._values.check(text, given)
        right = self.expected.shape
        assert isinstance(right, Discrete)
        claimed = right.read(given, self._reader)
        why = self._objection(right, claimed)
        if why is None:
            return Check("exact", given, self.expected)
        others = right.other_readings(given, self._reader)
        if any(self._objection(right, other) is None for other in others):
            raise ParseError(
                "a name beside an arrow may stand alone, or share the arrow. "
                "If it shares it, use braces, as in {A, B} -> C."
            )
        causes = self.diagnoser.of_result(claimed.value).causes if self.diagnoser else []
        return Check("wrong", given, self.expected, causes, remark=(why,) if why else ())

    def _objection(self, right: Discrete, claimed: Discrete) -> str | None:
        """`None` for a right answer."""
        if right.is_same(claimed):
            return None
        return (
            self._body.objection(claimed, self._evaluator) if isinstance(self._body, Query) else ""
        )


def question_of_line(model: Model, line: Place) -> ex.Question:
    """What a `check` line asks, without its answer."""
    with guarded(line):
        return read_question(model, split_claim(line)[0])


def check_line(model: Model, line: ModelLine, options: Options, precision: Precision) -> Check:
    """The line's own demand for precision comes before the one that is given here."""
    question, claimed = split_claim(line.place)
    own = read_terms(line.terms).precision
    key = Key(model, question, options, precision if own == ANY_PRECISION else own)
    if claimed is None and not isinstance(key.expected.shape, Truth):
        raise ParseError("this check has no answer. Add '= 1/2', or 'is ANSWER'.", line.place)
    return key.check(claimed or whole("true"))
