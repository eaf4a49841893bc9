"""Words about an effect that its number alone does not account for."""

import re

from symbn.asking.queries import unwrapped
from symbn.language.prose.claims import Unread
from symbn.topics.causal.counterfactuals import counterfactuals_in
from symbn.topics.causal.effects import has_do
from symbn.topics.causal.questions.measures import Measure
from symbn.working import expressions as ex

_NAMES = {
    "ATE": r"A[TC]E|TE|(?i:(?:total|average (?!\w*direct)\w+) effect(?! (?:on|among) the treated))",
    "ETT": r"ETT|ATT|(?i:effect (?:of (?:the )?treatment )?(?:on|among) the treated)",
    "PNS": r"PNS|(?i:necessity and sufficiency)",
    "PN": r"PN|(?i:necessity(?! and))",
    "PS": r"PS|(?i:(?<!and )sufficiency)",
    "NDE": r"NDE|(?i:(?<!controlled )direct effect)",
    "NIE": r"NIE|(?i:indirect effect)",
    "CDE": r"CDE|(?i:controlled direct effect)",
    "LATE": r"LATE",
    "ATU": r"AT[UC]|(?i:effect (?:on|among) the (?:untreated|controls))",
    "RR": r"RR|(?i:(?:risk|odds) ratio|relative risk)",
}
_UNKNOWN = re.compile(r"\b(?:CDE|LATE|AT[UC])(?= ?[=≈])")
_CAUSAL = re.compile(r"\b(?:AT[ET]|ETT|PNS|N[DI]E)(?= ?[=≈])")
_FALLING = re.compile(
    r"(?i)\b(?:decreas\w+|reduc\w+|lower(?:s|ed)|drops?|falls?|fewer|less|lower by|down)\b"
    r"(?! than)[^=\n]{0,60}?(?<![-\w.])\.?[0-9]"
    r"|(?<![-\w.])[0-9.]+ ?%?(?: percentage)?(?: points?)? [(\[]?(?:an? )?"
    r"(?:decrease|reduction|lower|less|fewer|drop|protective|preventive)"
)
_RISING = re.compile(r"(?i)[-−] ?[0-9./]+ ?%?,? [(\[]?(?:an? )?(?:increase|rise|higher|harmful)")
_CHANGED_MODEL = re.compile(
    r"(?i)\b(?:abduction|prediction|modified|mutilated|manipulated|intervened|submodel|twin"
    r"|(?:new|cut|updated|counterfactual|hypothetical) (?:model|graph|network|world|prior)"
    r"|world (?:where|in which|with)|had \w+ been|(?:set|setting|force|fix) \w+(?= ?:?=| to )"
    r"|after (?:the )?(?:intervention|action|setting|surgery))\b"
)


def is_plain_chance(node: ex.Question) -> bool:
    """Whether it is about the model as it stands: without do, and in the actual world."""
    has_measure = any(isinstance(own, Measure) for own in ex.walk(node))
    return not (has_measure or has_do(node) or counterfactuals_in(node))


def changes_model(text: str, question: ex.Question) -> bool:
    return bool(_CHANGED_MODEL.search(text)) and not is_plain_chance(question)


def doubt_about(text: str, question: ex.Question) -> Unread | None:
    """Where it names only another effect than the one asked for, or words belie its sign."""
    asked = unwrapped(question)
    found, why = None, "it is unclear whether the effect is meant to be negative. Give its sign."
    if isinstance(asked, Measure | ex.Add) and not is_plain_chance(asked):
        found = None if re.search(r"[-−] ?\.?[0-9][0-9./%]*\W*$", text) else _FALLING.search(text)
        found = found or _RISING.search(text)
    if isinstance(asked, Measure):
        named = {word: re.search(rf"\b(?:{own})\b", text) for word, own in _NAMES.items()}
        if not named[asked.word] and (other := next(filter(None, named.values()), None)):
            found, why = other, f"the question asks for {asked.noun}, and this names another."
        elif unknown := _UNKNOWN.search(text):
            found, why = unknown, "this names an effect that symbn does not work out."
    elif is_plain_chance(asked) and (causal := _CAUSAL.search(text)):
        found, why = causal, "this names an effect, and the question does not say of what."
    return found and Unread(found[0], text.count("\n", 0, found.start()) + 1, why)
