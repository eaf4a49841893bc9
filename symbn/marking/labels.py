"""What may stand before an answer: the question, or a name for it. Anything else is a claim."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from symbn.algebra.numbers import Value
from symbn.asking.answer import Answer
from symbn.asking.queries import Query, statement_of
from symbn.asking.shapes.numbers import Valued
from symbn.errors import ParseError, SymbnError
from symbn.language.lines import outermost
from symbn.language.prose import words
from symbn.marking.moments import is_of_another
from symbn.marking.reading import WorkingReader, with_states
from symbn.marking.verdicts import are_equal
from symbn.model.base import Model
from symbn.model.events import Is, Ranging, ranging_in
from symbn.model.variable import Variable
from symbn.working import expressions as ex
from symbn.working.building import key
from symbn.working.evaluation import Evaluator
from symbn.working.partition import LETTER, Partition, has_letter
from symbn.working.quantities import Quantity

_SIGN = r"(?:\b(?:is|are)\b:?|(?<![<>!=])=(?![>=])|[:≈∈]|¶)"
_HAS_NONE = re.compile(r"(.+?) ha(?:s|ve) (no(?:ne| .+))")
_MOST_CUTS = 6
_PLAIN = frozenset(
    """answer ans result solution solutions final my so thus hence therefore of for given it set
    probability prob posterior value total number most probable likely best path sequence
    explanation assignment order scopes factors edges graph markov statement claim free nodes
    variables distribution table viterbi state states this network model""".split()  # noqa: SIM905
)
"""Words that can name any answer. So can those of the question itself."""


class Labels:
    def __init__(
        self, expected: Answer, question: ex.Question, evaluator: Evaluator, model: Model
    ) -> None:
        self._expected, self._question, self._evaluator = expected, question, evaluator
        self._reader = WorkingReader(model, question=question)
        self._known: dict[tuple[str, Value | None], bool] = {}

    @cached_property
    def _own_words(self) -> set[str]:
        return set(re.findall(r"[^\W_]+", self._expected.question.lower()))

    @cached_property
    def _nouns(self) -> set[str]:
        """The words for the quantity that is asked for, such as `partition` and `function`."""
        asked = self._question
        nouns = (asked.noun, *asked.other_nouns) if isinstance(asked, Quantity) else ()
        return {word for noun in nouns for word in noun.lower().split()}

    def _read(self, label: str) -> ex.Question:
        return self._reader.question_of(
            self._reader.names.plain_call(re.sub(r"^(?:ℙ|Pr?\s)\s*", "P", label))
        )

    def _is_name(self, label: str) -> bool:
        """As `x`, `Final answer` and `MB(Fire)` are, where the question is about Fire."""
        reader = self._reader
        if isinstance(self._question, ex.Solve) and label == self._question.symbol.name:
            return True
        if isinstance(self._question, Query) and self._question.goes_by(label):
            return True
        if label == LETTER and has_letter(reader.model):
            return isinstance(self._question, Partition)
        if reader.model.is_continuous and is_of_another(label, self._question):
            return False
        if re.fullmatch(r"[^\W\d]_?[0-9]*\*?", label):
            return not reader.model.find_variable(label) and label not in reader.symbols.of_model
        if call := re.fullmatch(r"([^\W\d]\w*)\(([\w, ]*)\)", label):
            initial = self._expected.question[0].lower()
            is_short_form = initial in call[1].lower() and not reader.is_function(call[1])
            arguments = call[2].replace(",", " ").split()
            spelt_out = (str(reader.names.find(own) or own) for own in arguments)
            return is_short_form and self._are_plain(arguments) and not self.names_others(spelt_out)
        # Words may be written apart, as in `tree width`.
        pairs = (
            label[: gap.start()] + label[gap.end() :] for gap in re.finditer("[ -]", label[:80])
        )
        is_plain = any(self._are_plain(own.split()) for own in (label, *pairs))
        return is_plain and not reader.names.find(label)

    def _are_plain(self, said: Sequence[str]) -> bool:
        known = _PLAIN | words.ARTICLES | self._own_words | self._nouns
        spellings = ({word.lower(), str(self._reader.names.find(word)).lower()} for word in said)
        return bool(said) and all(own & known for own in spellings)

    def _is_question(self, label: str) -> bool:
        if " ".join(label.split()) == self._expected.question:
            return True
        try:
            own, asked = self._read(label), self._question
        except SymbnError:
            return False
        if (theirs := statement_of(own)) and (ours := statement_of(asked)):
            return type(own) is type(asked) and theirs.key == ours.key
        if isinstance(own, ex.Probability) and isinstance(asked, Quantity):
            asked = asked.definition(self._evaluator.model) or asked
        if isinstance(own, ex.Probability) and isinstance(asked, ex.Probability):
            # Before a list of values, a bare name stands for all the states of its variable.
            true = {
                Is(v, v.true_state): Ranging(v) for v in ranging_in(asked.event) if v.true_state
            }
            return key(with_states(own, true)) == key(asked)
        return own in (asked, self._expected.asked)

    def is_label(self, text: str) -> bool:
        return self._is_question(text) or self._is_name(text)

    def names_others(self, said: Iterable[str]) -> bool:
        """Whether words name a variable that neither the question nor a best assignment has."""
        own = self._own_words.union(
            name.lower() for best in self._expected.assignments for name in best
        )
        found = map(self._reader.names.spelt_out, said)
        return any(
            isinstance(v, Variable) and v.name.lower().partition("[")[0] not in own for v in found
        )

    def _is_subject(self, text: str) -> bool:
        """Whether it names just the variables that the question is about, as in `parents(A)`."""
        said = {str(self._reader.names.find(own)) for own in re.split(",? and |, ?", text)}
        return said == set(getattr(self._question, "names", ()))

    def without_label(self, text: str) -> str | None:
        """None if no label leads it. Under a question, the heading of its table goes too."""
        if (subject := _HAS_NONE.fullmatch(text)) and self._is_subject(subject[1]):
            return subject[2]
        code = text.replace("\n", "¶")
        for cut, _ in zip(outermost(_SIGN, code), range(_MOST_CUTS), strict=False):
            label, rest = text[: cut.start()].strip(), text[cut.end() :].lstrip(" :=\n")
            if rest and (self._is_question(label) or (cut[0] != "¶" and self._is_name(label))):
                first, _, below = rest.partition("\n")
                is_heading = first.split() == list(getattr(self._expected.value, "variables", "?"))
                return below if is_heading else rest
        return None

    def check_side(self, label: str, right: Value | None) -> None:
        """Refuses a side of an answer that is no number, unless it stands for the `right` one."""
        if (label, right) not in self._known:
            is_own = self._is_name(label) or (
                len(getattr(self._expected.shape, "values", ())) == 1 and self._is_question(label)
            )
            if not is_own and isinstance(self._expected.shape, Valued):
                found = self._read(label)
                is_single = isinstance(found, ex.Expression) and not ex.free_variables(found)
                is_own = is_single and are_equal(self._evaluator.simplified(found, {}), right)
            self._known[label, right] = is_own
        if not self._known[label, right]:
            raise ParseError(f"'{label[:60]}' is not what the question asks for.")
