"""`E[Y^1]` and `E[Y(1)]`: potential outcomes with their treatment unsaid, and no arithmetic."""

import re

from symbn.asking.queries import unwrapped
from symbn.language.prose.claims import Unread
from symbn.marking.doubts import without_doubts
from symbn.model.base import Model
from symbn.model.events import variables_of
from symbn.model.evidence import Do
from symbn.model.names import Counterfactual, variable_text
from symbn.topics.causal.questions.identify import Identify
from symbn.topics.causal.questions.measures import Measure
from symbn.working import expressions as ex

_CALL = re.compile(r"(?<!\w)(?:[EP𝔼]|[Pp]r|Var)\}? ?(?:\\left)?[(\[](?:[^()\[\]\n]|\(\w\))*")
_INDEXED = re.compile(
    r"(?<![\w.])(?P<name>[^\W\d]\w*?)"
    r"(?:(?:[_^]\{\(?|\^?\()(?P<inside>\w+)\)?\}?(?<=[)}])|\^(?P<above>\w+)\b|_(?P<below>[01])\b)"
)
_UNSAID = "this may be a potential outcome. Name its treatment and state, as in Y[X=1]."
_TWIN = "this may be a variable of another world. Write it with its settings, as in Y[X=1]."


def _imagined(question: ex.Question | None) -> list[Counterfactual]:
    names = (own.name for own in ex.mentioned(question)) if question else ()
    return [name for name in names if isinstance(name, Counterfactual)]


def _treatments(model: Model, question: ex.Question | None) -> set[str]:
    found = {name for own in _imagined(question) for name, _ in own.settings}
    for node in ex.walk(question) if question else ():
        if isinstance(node, Measure):
            found.add(node.treated.variable.name)
        done = (own.settings for own in ex.evidence_of(node) if isinstance(own, Do))
        found.update(own.name for own in variables_of(*done))
    return found or set(model.roles.exposure)


class _Outcomes:
    def __init__(self, model: Model, question: ex.Question | None) -> None:
        self._model, self._treatments = model, _treatments(model, question)
        self._twins = {own.base for own in _imagined(question)}
        self._letters = {own.name.lower() for own in model.variables} - {*map(str, model.symbols)}
        self._doubt = ""

    def _name(self, match: re.Match[str]) -> str:
        name, index = match["name"], match["inside"] or match["above"] or match["below"]
        if self._model.find_variable(match[0]) or not self._model.find_variable(name):
            return match[0]
        treatments = self._treatments - {name}
        if len(self._treatments) == len(treatments) == 1 and index in ("0", "1"):
            return f"{name}[{variable_text(min(treatments))}={index}]"
        may_be_state = any(self._model.variable(own).find_state(index) for own in treatments)
        if index in ("0", "1") or index in self._letters or may_be_state:
            self._doubt = _UNSAID
        return match[0]

    def _call(self, match: re.Match[str]) -> str:
        for name in map(re.escape, self._twins):
            primed, plain = rf"\b{name}(?:['’′]|\^?\*(?! ?\w))", rf"\b{name}\b(?!['’′*^\[])"
            if re.search(primed, match[0]) and re.search(plain, match[0]):
                self._doubt = _TWIN
        return _INDEXED.sub(self._name, match[0])

    def line(self, text: str) -> tuple[str, str]:
        self._doubt = ""
        line = _CALL.sub(self._call, text)
        return line, self._doubt


def with_treatments(
    text: str, model: Model, question: ex.Question | None
) -> tuple[str, list[Unread]]:
    """With `Y[X=1]` where the treatment is clear. Any other such line is emptied, and unread."""
    if model.causes is None or model.runs_over_time:
        return text, []
    if question is not None:
        question = question.effect if isinstance(question, Identify) else unwrapped(question)
    return without_doubts(text, _Outcomes(model, question).line)
