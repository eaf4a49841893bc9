"""`check`: the verdict on an answer to any kind of question. It accounts for all of the text."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

import sympy

from symbn import limits
from symbn.algebra.numerals import is_number
from symbn.asking.asking import checked_model, guarded
from symbn.asking.attempts import Mistake
from symbn.asking.claims import split_claim
from symbn.asking.policy import Policy
from symbn.asking.reading.precision import ANY_PRECISION, Precision
from symbn.asking.reading.tidying import tidied
from symbn.asking.shapes.base import Structured, ValueTable
from symbn.asking.shapes.policies import BestPolicy
from symbn.asking.shapes.words import FOR_A_PERSON, Prose, Truth
from symbn.asking.topics import read_question
from symbn.errors import ParseError, Place, SymbnError, TooLarge, Undecided
from symbn.inference.conditioned import Options
from symbn.language.lines import ModelLine
from symbn.language.questions import whole
from symbn.marking.amounts import as_plain_amount
from symbn.marking.causal_words import without_tacit_conditions
from symbn.marking.effects import doubt_about
from symbn.marking.keys import BareKey
from symbn.marking.mistakes import MISTAKES
from symbn.marking.potential_outcomes import with_treatments
from symbn.marking.printed import Printed
from symbn.marking.terms import precision_of, read_terms
from symbn.marking.verdicts import Check
from symbn.model.base import Model
from symbn.render.values import value_text
from symbn.working import expressions as ex
from symbn.working.quantities import is_amount


def check(
    model: Model,
    question: str,
    answer: object,
    *,
    digits: int | None = None,
    decimals: int | None = None,
    exact: bool = False,
    within: str | float | Decimal | None = None,
    mistakes: Mapping[str, Mistake] = MISTAKES,
    max_memory: int = limits.MEMORY_BYTES,
) -> Check:
    """The verdict on an answer, and the known mistakes that lead to it.

    >>> import symbn
    >>> model = symbn.parse("P(Rain) = 1/3")
    >>> [symbn.check(model, "P(Rain)", text).verdict for text in ("2/6", "33%", "0.66", "2/3")]
    ['exact', 'rounded', 'wrong', 'wrong']

    `digits`, `decimals` or `exact` demand a precision, and `within` allows an error such as `0.005`
    or `"1%"`. An answer that cannot be read whole is an error.
    """
    precision = precision_of(digits, decimals, exact, None if within is None else _as_text(within))
    options = Options(max_memory=max_memory)
    key = Key(checked_model(model), whole(question), options, precision, mistakes)
    if isinstance(answer, ValueTable) and isinstance(right := key.expected.value, ValueTable):
        # Its rows need no labels, which not every table could read back.
        is_alike = answer.variables == right.variables and answer.keys() == right.keys()
        answer = [answer[row] for row in right] if is_alike and len(right) > 1 else answer
    # JSON has a set as a list.
    is_set = isinstance(key.expected.value, frozenset) and isinstance(answer, list)
    return key.check(whole("{}" if is_set and not answer else _as_text(answer)))


def _as_text(given: object) -> str:
    if isinstance(given, sympy.Expr) and not given.is_Float:
        return value_text(given)
    if isinstance(given, float):
        # The last digits of a float are noise.
        return f"{given:.14g}"
    if isinstance(given, Policy):
        return BestPolicy(given).typed()
    if isinstance(given, Structured):
        return given.typed()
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


class Key(BareKey):
    """Also takes an answer as symbn prints it, and one with reasons or working beside it."""

    @cached_property
    def _printed(self) -> Printed:
        return Printed(self.expected)

    def check(self, place: Place) -> Check:
        """An answer that cannot be read, or that could mean two things, raises a `SymbnError`."""
        try:
            with guarded(None):
                return self._whole(place.content)
        except SymbnError as error:
            # Its own place would lie in the tidied text, which the user has never seen.
            error.place = place
            raise

    def _whole(self, given: str) -> Check:
        if isinstance(self.expected.shape, Prose):
            raise Undecided(FOR_A_PERSON)
        # Printing the answer in all its styles takes time, and no number alone needs it.
        may_be_printed = not is_number(given) and len(given) < limits.LINE_CHARACTERS
        if "\n" in given.strip() and may_be_printed and self._printed.is_all_of(given):
            return Check("exact", given, self.expected)
        if not is_number(given):
            named, unread = with_treatments(given, self.model, self.body)
            unread += without_tacit_conditions(named, self.model, self.body)[1]
            if doubt := next(iter(unread), None) or doubt_about(given, self.body):
                raise Undecided(f"in '{doubt.text}', {doubt.why}")
            if named != given:
                return replace(self._whole(named), answer=given)
        if is_amount(self.body) and (
            plain := as_plain_amount(tidied(given), self.body, self.model)
        ):
            return replace(self._whole(plain), answer=given)
        try:
            return self.check_text(given)
        except SymbnError as error:
            if may_be_printed and self._printed.is_all_of(given):
                return Check("exact", given, self.expected)
            found = None if isinstance(error, TooLarge | Undecided) else self._with_more(given)
            if found is None:
                raise
            return found

    def _with_more(self, given: str) -> Check | None:
        # Most answers have nothing beside them, and need not load this code.
        from symbn.marking.remarks import Remarks

        text = self._printed.without_remarks(given) if "\n" in given else given
        if text.split() != given.split():
            return replace(self._whole(text), answer=given)
        return Remarks(self).check(tidied(text), given) if text.strip() else None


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
