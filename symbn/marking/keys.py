"""A question with its right answer, and the verdict on a text that is only an answer."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from symbn import limits
from symbn.asking.answer import Answer
from symbn.asking.asking import answer, guarded, with_values
from symbn.asking.attempts import Attempt, Mistake
from symbn.asking.queries import Query
from symbn.asking.reading.numbers import Copied
from symbn.asking.reading.precision import ANY_PRECISION, Precision
from symbn.asking.reading.tidying import tidied
from symbn.asking.shapes.base import Discrete, as_json
from symbn.asking.shapes.numbers import OneValue, Valued
from symbn.asking.shapes.words import NewTables, Proof
from symbn.asking.topics import reader_for
from symbn.errors import ParseError, Place, SymbnError, TooLarge, Undecided
from symbn.inference.conditioned import Options
from symbn.language.lines import masked
from symbn.language.questions import whole
from symbn.marking.diagnosis import Diagnoser
from symbn.marking.labels import Labels
from symbn.marking.mistakes import MISTAKES
from symbn.marking.numeric import ValueKey
from symbn.marking.reading import WorkingReader
from symbn.marking.verdicts import Check, judge_thresholds
from symbn.model.base import Model
from symbn.model.events import Is, Ranging
from symbn.render.notation import question_text
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator

_COPIED = "An answer may not be a question itself. Work out its value."
_MOST_READINGS = 1000
_PART = re.compile(r"^(?:\(?(?:[a-h]|Q?[1-9][a-h]?)\)|Q[1-9][a-h]?[.:]|[1-9]\.(?= 0?\.)) ")
_BULLETS = re.compile(r"(?m)^ ?(?:[-*•]|[1-9][0-9]?[.)]) (?=[^\W\d]|[~¬{])")
_VECTOR = re.compile(r"[<⟨(\[][^<>⟨⟩]*[0-9%)](?:;|, |,(?=\d*[./]))[^<>⟨⟩]*[>⟩)\]]")


class BareKey:
    """Its mistakes are worked out once, for all answers."""

    def __init__(
        self,
        model: Model,
        question: Place,
        options: Options,
        precision: Precision = ANY_PRECISION,
        mistakes: Mapping[str, Mistake] = MISTAKES,
    ) -> None:
        self.model, self._mistakes, self.precision = model, mistakes, precision
        with guarded(question):
            reader = reader_for(model)
            self.question = reader.read(reader.parse(question))
            self.expected = answer(model, self.question, options)
            self.plain_evaluator = Evaluator(model, options)
            self.evaluator, self.body = with_values(self.plain_evaluator, self.question)
        right = f"{as_json(self.expected.value)}{self.expected.assignments[:1]}"
        self._most_characters = limits.ANSWER_CHARACTERS + 10 * len(right)

    @cached_property
    def _reader(self) -> WorkingReader:
        return WorkingReader(self.model)

    @cached_property
    def labels(self) -> Labels:
        return Labels(self.expected, self.body, self.evaluator, self.model)

    @cached_property
    def quantities(self) -> list[ex.Expression]:
        """Those whose values are the answer to a query, as a mean and a variance are."""
        return list(self.body.quantities()) if isinstance(self.body, Query) else []

    @cached_property
    def values(self) -> ValueKey:
        """Only for a question whose answer is made of values."""
        return self._value_key(self.expected, self._mistakes)

    def _value_key(self, expected: Answer, mistakes: Mapping[str, Mistake]) -> ValueKey:
        parts = self._reader, self.evaluator, self.body, expected, self.labels
        return ValueKey(*parts, self.precision, mistakes)

    @cached_property
    def _other_values(self) -> list[ValueKey]:
        """Those that are right too, by a choice that the question leaves open."""
        shapes = self.body.other_answers(self.evaluator) if isinstance(self.body, Query) else ()
        reports = (replace(self.expected.report, shape=shape) for shape in shapes)
        return [self._value_key(replace(self.expected, report=own), {}) for own in reports]

    def _by_other_values(self, text: str, given: str) -> Check | None:
        for other in self._other_values:
            with suppress(SymbnError):
                if (found := other.check(text, given)).passes:
                    return found
        return None

    def _of_values(self, text: str, given: str) -> Check:
        try:
            found = self.values.check(text, given)
        except SymbnError:
            # Another right table may have other rows.
            if other := self._by_other_values(text, given):
                return other
            raise
        return found if found.passes else self._by_other_values(text, given) or found

    @cached_property
    def diagnoser(self) -> Diagnoser | None:
        if isinstance(self.expected.shape, Valued):
            return self.values.diagnoser
        if not isinstance(self.body, Query):
            return None
        attempt = Attempt(self.evaluator.model, self.body)
        return Diagnoser(attempt, [{}], self._mistakes, self.evaluator.options)

    def more_of_the_answer(self) -> str | None:
        shape = self.expected.shape
        return shape.more_of_it(self._reader) if isinstance(shape, Discrete) else None

    def check_length(self, given: str) -> None:
        if len(given) > self._most_characters:
            raise TooLarge(f"this answer is longer than {self._most_characters:,} characters.")

    def check_text(self, given: str) -> Check:
        """A text that cannot be read whole, or could mean two things, raises a `SymbnError`."""
        self.check_length(given)
        has_lines = isinstance(self.expected.shape, Proof | NewTables)
        if "#" in given and not has_lines and "#" in masked(given):
            raise ParseError("'#' has no meaning in an answer.")
        errors = []
        for text in self._unlabelled(given):
            try:
                return self._checked(text, given)
            except Copied:
                return Check("wrong", given, self.expected, remark=(_COPIED,))
            except SymbnError as error:
                errors.append(error)
        raise errors[-1]

    def _unlabelled(self, given: str) -> Iterator[str]:
        yield given
        text = tidied(given)
        if (bare := (_BULLETS if "\n" in text else _PART).sub("", text)) != text:
            yield bare
        if (rest := self.labels.without_label(bare)) is not None:
            yield rest

    def _checked(self, typed: str, given: str) -> Check:
        if not (text := tidied(typed)):
            raise ParseError("the answer is empty.")
        right = self.expected.shape
        if isinstance(right, Valued):
            if _VECTOR.fullmatch(text) and self._distribution is not None:
                return self._in_distribution(self._distribution.check_text(text), given)
            return self._of_values(text, given)
        assert isinstance(right, Discrete)
        readings = iter(right.readings(typed, self._reader))
        claimed = next(readings)
        why = self._objection(right, claimed)
        for count, other in enumerate(readings):
            if count == _MOST_READINGS or (self._objection(right, other) is None) != (why is None):
                raise Undecided(right.advice)
        if why is None:
            return Check("exact", given, self.expected)
        if (rounded := self._with_rounded_thresholds(right, typed, given)) is not None:
            return rounded
        for other, advice in right.other_readings(typed, self._reader):
            if self._objection(right, other) is None:
                raise Undecided(advice)
        causes = self.diagnoser.of_shape(claimed).causes if self.diagnoser else []
        found = Check("wrong", given, self.expected, causes, remark=(why,) if why else ())
        if isinstance(self.body, Query):
            return replace(found, counterexample=self.body.counterexample(claimed, self.evaluator))
        return found

    def _with_rounded_thresholds(self, right: Discrete, typed: str, given: str) -> Check | None:
        meant, stand_ins = right.unrounded(typed, self._reader) or (None, ())
        if meant is None or self._objection(right, meant) is not None:
            return None
        found = judge_thresholds(stand_ins, self.precision)
        remark = (found.remark,) if found.remark else ()
        return (
            None
            if found.verdict == "wrong"
            else Check(found.verdict, given, self.expected, remark=remark)
        )

    def _objection(self, right: Discrete, claimed: Discrete) -> str | None:
        """`None` for a right answer."""
        if right.is_same(claimed):
            return None
        return self.body.objection(claimed, self.evaluator) if isinstance(self.body, Query) else ""

    @cached_property
    def _distribution(self) -> "BareKey | None":
        """For `P(A | b)`, the key of `P(A=* | b)`: many books answer with the whole of it."""
        asked = self.body
        if not (isinstance(self.expected.shape, OneValue) and type(asked) is ex.Probability):
            return None
        if not isinstance(asked.event, Is):
            return None
        table: ex.Question = replace(asked, event=Ranging(asked.event.variable))
        if isinstance(self.question, ex.Where):
            table = replace(self.question, body=table)
        parts = self.evaluator.options, self.precision, self._mistakes
        return BareKey(self.model, whole(question_text(table)), *parts)

    def _in_distribution(self, found: Check, given: str) -> Check:
        """The verdict on the whole, with the causes of the one value that was asked for."""
        event = ex.own_events(self.body)[0]
        assert isinstance(event, Is)
        written = found.written[event.variable.index(event.state)]
        causes = found.causes or (
            [] if found.passes else self.values.of_cells([[written]], given).causes
        )
        return replace(
            found, answer=given, expected=self.expected, causes=causes, written=[written]
        )
