"""`X | Z=5 ~ N(3, 1/2)` in working, as the two equations that it stands for."""

import re
from contextlib import suppress

from symbn import beyond_tables
from symbn.asking.reading import words
from symbn.errors import SymbnError
from symbn.language.lines import call_end
from symbn.language.prose.claims import Unread
from symbn.marking.doubts import without_doubts
from symbn.marking.keys import BareKey
from symbn.marking.working.letters import has_open_letter, known_letters
from symbn.marking.working.moment_labels import MomentLabels
from symbn.model.base import Model
from symbn.render.notation import evidence_text, question_text
from symbn.render.values import value_text
from symbn.working import expressions as ex

_NAME = r"[^\W\d]\w*(?:\[[0-9]+\])?"
_CALL = r"(?:\b(?:N|𝒩|Normal|Gaussian)|\\mathcal\{N\})(?:\\left)? ?(?=[(\[])"
_CLAIM = re.compile(
    rf"(?:\b[Pp]\((?P<asked>{_NAME}(?: ?\|[^~\n]*?)?)\) ?(?:=|is)"
    rf"|(?<![\w|=])(?<![-+*/|=] )(?P<named>{_NAME}(?: ?\|[^~\n]*?)?) ?(?:[~∼]|\\sim))"
    rf" ?{_CALL}(?=\()"
)
_STANDARD = re.compile(rf"\bZ ?(?:[~∼]|\\sim) ?{_CALL}\(0, ?1\)")
_OPEN = re.compile(rf"\|(?:[^|()]*[,=])? ?{_NAME} ?[,)\]]")
_DEVIATION = re.compile(r"(?:sd|σ|sigma) ?[:=] ?")


def _with_tacit_evidence(subject: str, answer: str, key: BareKey | None) -> str:
    """The evidence of the question is meant, if the line is then its right answer."""
    with suppress(SymbnError):
        if key and (given := ex.evidence_of(key.body)) and "|" not in subject:
            is_answer = key.check_text(f"{subject} ~ {answer}").passes
            return f"{subject} | {evidence_text(given)}" if is_answer else subject
    return subject


def _rewritten(line: str, model: Model, key: BareKey | None) -> str:
    if (claim := _CLAIM.search(line)) is None:
        return line
    end = call_end(line, claim.end())
    inside, rest = line[claim.end() + 1 : end - 1], line[end:]
    pair = words.split(", " if ", " in inside else ",", inside)
    has_parent = any(map(model.find_variable, re.findall(_NAME, re.sub(r"\w\(.*?\)", "", inside))))
    if len(pair) != 2 or has_parent or re.match(r" ?[-+*/=≈]", rest):
        return line
    subject = _with_tacit_evidence(claim["asked"] or claim["named"], f"N({inside})", key)
    spread, count = _DEVIATION.subn("", pair[1])
    deviation = f"SD({subject}) = {spread}; " if count else ""
    variance = f"({spread})^2" if count else spread
    equations = f"E({subject}) = {pair[0]}; {deviation}Var({subject}) = {variance}"
    return line[: claim.start()] + equations + _rewritten(rest, model, key)


def has_open_evidence(text: str, model: Model) -> bool:
    """As in `E(X | Y)` and `E(X | Y=y)`, where the writer may have a value in mind."""
    return model.is_continuous and bool(_OPEN.search(text))


def _as_answer(line: str, key: BareKey | None) -> str | None:
    """The equations for a line that is the right answer to a question for a distribution."""
    if key and key.quantities and re.search(_CALL, line):
        with suppress(SymbnError):
            if key.check_text(re.sub(r"(?i)^(?:so|thus|hence|therefore),? ", "", line)).passes:
                pairs = zip(key.quantities, key.values.targets, strict=True)
                return "; ".join(f"{question_text(q)} = {value_text(t.value)}" for q, t in pairs)
    return None


def _line(typed: str, model: Model, key: BareKey | None) -> str:
    if equations := _as_answer(typed.strip(), key):
        return equations
    if beyond_tables.first("reading", "is_line_of", model, typed.strip()):
        return ""
    if key and isinstance(key.body, ex.Probability):
        typed = _STANDARD.sub("", typed)
    return _rewritten(typed, model, key)


def with_equations(text: str, model: Model, key: BareKey | None) -> tuple[str, list[Unread]]:
    """A line of the model is passed over. Any other distribution is taken out, as unread."""
    if not model.is_continuous:
        return text, []

    known = known_letters(text, model, key)

    def read(typed: str) -> tuple[str, str]:
        line = _line(typed, model, key)
        why = "write each mean, variance and covariance as an equation in numbers."
        return line, why if re.search(_CALL, line) or has_open_letter(line, known) else ""

    return without_doubts(text, read)


def labels_in(text: str, key: BareKey | None) -> MomentLabels | None:
    if key is None or not key.model.is_continuous:
        return None
    return MomentLabels(text, key.quantities or [key.body], key.evaluator)
