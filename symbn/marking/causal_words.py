"""Lines about causes that mean more than their formulas say, and so are left to a person."""

import re

from symbn.language.prose.claims import Unread
from symbn.marking.doubts import without_doubts
from symbn.marking.effects import is_plain_chance
from symbn.model.base import Model
from symbn.model.events import variables_of
from symbn.model.evidence import observed
from symbn.working import expressions as ex

_INSIDE = r"(?:[^()\[\]]|[(\[](?:[^()\[\]]|[(\[][^()\[\]]*[)\]])*[)\]])*+"
_CALL = re.compile(rf"(?<!\w)(?!do\b)(?:[^\W\d]\w*+\({_INSIDE}\)|(?:[EP𝔼]|Pr|Var)\[{_INSIDE}\])")
_IMAGINED = re.compile(
    r"(?<![\w.])([^\W\d]\w*?)"
    r"(?:\[[^\[\]=|]*=(?:[^\[\]]|\[[^\[\]]*\])*\]|[_^]\{[^{}=]*=[^{}]*\}|_[01]\b|\^[01]\b)"
)
_RELATED = re.compile(r"@ ?[=≠<>≤≥]|[=≠<>≤≥] ?@|[⊥⫫⟂]|_\|+_|(?i:dependent|separated)")
_MEASURE = re.compile(r"\b(?:A[TC]E|ETT|ATT|PN|PS|PNS|NDE|NIE)\b")
_STRATUM = re.compile(
    r"(?i:\b(?:for|given|when|if|in|stratum|among|with)) (\w+) ?=|^\W*(\w+) ?= ?\w+ ?:"
    r"|(?i:\b(?:given|when)) [~¬]?(\w+)(?=[,:]|\W*$)"
)
_SETTING = re.compile(r"(\w+) ?:?= ?\w+\b(?! ?[-+*/(]|\.[0-9])")
_GROUP = re.compile(r"(?i)\b(?:among|in) (?:the |those )?(?:(?:un)?(?:treated|exposed)|control)")
_OTHER_WORLD = re.compile(
    r"(?i)\b(?:(?:under|after) do ?\(|pseudo-? ?population|after (?:re-?)?weighting"
    r"|(?:had|if) (?:everyone|everybody|nobody|no one|all) (?:had |were |was )?(?:been )?treated)"
)
_INTERVENTION = "write the intervention inside the brackets, as in P(Y | do(X))."
_CONDITION = "write the condition inside the brackets, as in ATE(X; Y | Z=1)."


def _marked(text: str, model: Model) -> str:
    """With `@` for each counterfactual variable."""

    def mark(own: re.Match[str]) -> str:
        return "@" if model.find_variable(own[1]) and not model.find_variable(own[0]) else own[0]

    return _IMAGINED.sub(mark, text)


def without_tacit_conditions(
    text: str, model: Model, question: ex.Question | None
) -> tuple[str, list[Unread]]:
    """Lines such as `For L=1, ATE = 0.1` and `Under do(A), P(Y) = 0.4` are emptied, and unread."""
    if model.causes is None:
        return text, []
    nodes = ex.walk(question) if question else ()
    known = {own.name for node in nodes for own in variables_of(*observed(ex.evidence_of(node)))}

    def doubt(line: str) -> str:
        calls, words = " ".join(_CALL.findall(line)), _CALL.sub(" # ", line)
        is_effect = _MEASURE.search(line) or "do(" in calls or "@" in _marked(calls, model)
        if not is_effect:
            is_claim = re.search(r"# *[=≈]|[⊥⫫⟂]|_\|+_", words) and _OTHER_WORLD.search(words)
            return _INTERVENTION if is_claim else ""
        named = set(map("".join, _STRATUM.findall(words))) - known - {*re.findall(r"\w+", calls)}
        is_of_group = _GROUP.search(words) and not re.search(r"\||ETT|ATT", line)
        is_tacit = is_of_group or any(map(model.find_variable, named))
        return _CONDITION if is_tacit and re.search("[=≈]", words) else ""

    return without_doubts(text, lambda line: (line, doubt(line)))


def first_heading(text: str, model: Model, question: ex.Question) -> int | None:
    """The line, such as `For L=1:`, below which numbers may be of a stratum or another world."""
    if model.causes is None or is_plain_chance(question):
        return None
    for number, line in enumerate(text.split("\n"), 1):
        named = [*map("".join, _STRATUM.findall(line)), *_SETTING.findall(line)]
        names_case = any(map(model.find_variable, named)) or _GROUP.search(line)
        if names_case and not (_CALL.search(line) or _MEASURE.search(line)):
            return number
    return None


def without_loose_counterfactuals(text: str, model: Model) -> tuple[str, list[Unread]]:
    """Lines such as `Y[X=0] = W` are emptied, and unread: as prose they would lose the brackets."""

    if model.causes is None or model.runs_over_time:
        return text, []

    def read(line: str) -> tuple[str, str]:
        words = _marked(_CALL.sub(" # ", line), model)
        why = "a counterfactual is read only inside P(…) or E(…)."
        return line, why if "@" in words and _RELATED.search(words) else ""

    return without_doubts(text, read)
