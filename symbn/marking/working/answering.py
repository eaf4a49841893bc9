"""Whether working answers its question, and what is missing if it does not."""

import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress

from symbn.algebra.numbers import Value
from symbn.asking.reading import words as answers
from symbn.asking.reading.precision import ANY_PRECISION, Written
from symbn.asking.shapes.numbers import BestAssignments, OneValue, TableOfValues
from symbn.asking.shapes.words import Truth
from symbn.errors import SymbnError
from symbn.language.prose import words
from symbn.language.prose.claims import Sentence
from symbn.marking.keys import BareKey
from symbn.marking.verdicts import PASSING, Check
from symbn.marking.working.chains import Equality
from symbn.marking.working.links import Links
from symbn.marking.working.rounding import literal
from symbn.marking.working.statements import are_alike, statement_of
from symbn.marking.working.steps import MarkedStep
from symbn.model.statement import Statement
from symbn.working import expressions as ex
from symbn.working.building import ARITHMETIC, at_states, key, operands, table_rows
from symbn.working.records import Text, Typed, separated

_LEAD = r"(?:(?:so|thus|hence|therefore|and|final|the|my|this|that|it|statement|claim|answer|ans|is)\W+)*"
_VERDICT = re.compile(
    rf"(?i)(?:^|(?<=[,:(])|(?=\bso\b)) *{_LEAD}(yes|no|true|false|not guaranteed)\b *(?=$|[,:!)]|because|since|as\b)"
)
_CUE = re.compile(r"(?i)^|\b(?:is|are|be|of|so|thus|hence|therefore)\b,?|[:=]")
_END = re.compile(r"(?i),? (?:with|because|since|as|which|and (?:it|its|this)\b|\()")
_MOST_NAMED, _MOST_TRIED = 4, 12


def is_closed(expression: ex.Expression) -> bool:
    """Whether it is a number or a closed form, with nothing left to look up."""
    return all(isinstance(part, ex.Constant) for part in operands(expression))


class Answering:
    def __init__(self, key: BareKey, links: Links) -> None:
        self.key, self._links = key, links
        shape, question = key.expected.shape, key.body
        is_value = isinstance(shape, OneValue | TableOfValues) and isinstance(
            question, ex.Expression
        )
        self.goal = question if is_value and isinstance(question, ex.Expression) else None
        self._is_value = is_value and not isinstance(shape, BestAssignments)
        self._equalities: list[Equality] = []
        self._is_said = False

    def note(self, equalities: Sequence[Equality]) -> None:
        self._equalities += equalities

    def note_statement(self, statement: Statement | None) -> None:
        asked = statement_of(self.key.body)
        self._is_said |= bool(asked and statement and are_alike(asked, statement))

    def note_question(self, question: ex.Question) -> None:
        """It has been answered, rightly."""
        self._is_said |= question in (self.key.body, self.key.question)
        self.note_statement(statement_of(question))

    def note_comparison(self, left: ex.Expression, right: ex.Expression) -> None:
        if isinstance(asked := self.key.body, ex.Comparison):
            self._is_said |= set(map(key, asked.operands)) == {key(left), key(right)}

    def _claimed(self, text: str) -> Iterator[tuple[str, bool]]:
        """The parts of a sentence that may be the answer, and whether the words say that they are."""
        if isinstance(self.key.expected.shape, Truth):
            for verdict in _VERDICT.finditer(text):
                is_called = verdict.start() <= len("A:") or re.search(
                    "(?i)answer|statement|so", verdict[0]
                )
                yield from [(verdict[1], True)] if is_called else ()
            with suppress(SymbnError):
                answers.truth(re.sub(f"(?i)^{_LEAD}", "", text), is_independence=True)
                yield from [(re.sub(f"(?i)^{_LEAD}", "", text), False)] if len(text) > 3 else ()
            return
        own = re.findall(r"[a-z]{3,}", self.key.expected.question.partition("(")[0].lower())
        named = re.compile(
            rf"(?i)\b(?:answer|ans|most (?:probable|likely)|{'|'.join(own or ['ans'])})"
        )
        for cue, _ in zip(_CUE.finditer(text), range(_MOST_TRIED), strict=False):
            rest, is_called = text[cue.end() :].strip(), bool(named.search(text[: cue.end()]))
            if not self._may_lead(text[: cue.start()]):
                return
            for part in dict.fromkeys((rest, _END.split(rest)[0])):
                if re.search(r"[^\W\d]|∅|\{", part) or not isinstance(
                    self.key.expected.shape, OneValue
                ):
                    yield part, is_called

    def _may_lead(self, lead: str) -> bool:
        """Whether these words, before an answer, leave it one to this question."""
        if calls := re.findall(r"\w+\([^()]*\)", lead):
            return all(map(self.key.labels.is_label, calls))
        said = re.findall(r"[\w']+", re.split(r"(?i)\b(?:so|thus|hence|therefore)\b", lead)[-1])
        return not any(
            words.is_negation(word) or word in ("but", "except") for word in said
        ) and not (self.key.labels.names_others(said))

    def of_sentence(self, sentence: Sentence) -> MarkedStep | None:
        """The verdict on a sentence that answers a question which has no value."""
        if self._is_value or sentence.mood != "asserted":
            return None
        for text, is_called in self._claimed(sentence.text):
            try:
                found = self.key.check_text(text)
            except SymbnError:
                continue
            if found.passes or is_called:
                self._is_said |= found.passes
                return answer_step(found, sentence.line)
        return None

    def _equal_to(self, row: ex.Expression) -> set[Hashable]:
        """The keys of the formulas that the working has set equal to it."""
        found, size = {key(row)}, 0
        while size < (size := len(found)):
            for own in self._equalities:
                keys = {key(side) for side in own.sides if not is_closed(side)}
                found |= keys if keys & found else set()
        return found

    def _results(self, row: ex.Expression, right: Value) -> Iterator[ex.Expression]:
        """The numbers that the working gives for this row of the question."""
        equal, links = self._equal_to(row), self._links
        for own in self._equalities:
            head, exact = own.sides[0], own.case.exact
            is_calculated = isinstance(head, ARITHMETIC | ex.Sum) or (
                isinstance(head, ex.Constant) and literal(head) is None
            )
            is_right = is_calculated and (
                links.reference.are_equal(exact, right) or links.roundings.reaches(head, right)
            )
            if is_right or any(key(side) in equal for side in own.sides):
                yield from filter(is_closed, own.sides)

    def _is_precise(self, result: ex.Expression, place: int) -> bool:
        written = literal(result) or Written(self._links.reference.value(result, {}))
        if self.key.precision == ANY_PRECISION:
            return written.says_something or written.value == self.key.values.targets[place].value
        return self.key.values.targets[place].judge(written).verdict in PASSING

    def missing(self) -> Text:
        question = self.key.expected.asked
        if self._is_said:
            return ()
        if self.goal is None or not self._is_value:
            kind = (
                "whether it is true" if isinstance(self.key.expected.shape, Truth) else "its answer"
            )
            return "The working does not answer ", question, f": say {kind} at the end."
        rows = [at_states(self.goal, row) for row in table_rows(self.goal)]
        targets = self.key.values.targets
        lacking, rough = [], []
        for place, (row, target) in enumerate(zip(rows, targets, strict=True)):
            results = [] if target.value is None else list(self._results(row, target.value))
            if target.value is not None and not results:
                lacking.append(row)
            elif results and not any(self._is_precise(own, place) for own in results):
                rough.append(row)
        if lacking:
            more = ", and more" if lacking[_MOST_NAMED:] else ""
            return "The working gives no value for ", *separated(lacking[:_MOST_NAMED]), f"{more}."
        demand = str(self.key.precision) or "more digits"
        return ("The question asks for ", rough[0], f" with {demand}.") if rough else ()


def answer_step(found: Check, line: int) -> MarkedStep:
    shown: Text = found.expected.asked, ": ", Typed(found.answer)
    reason: Text = ("the answer to ", found.expected.asked, " is not ", Typed(found.answer))
    truth = "true" if found.verdict == "exact" else "rounded" if found.passes else "false"
    return MarkedStep(line, (), "", shown, truth, () if found.passes else reason, is_answer=True)  # type: ignore[arg-type]
