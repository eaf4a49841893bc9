"""`Let D = Disease and T be a positive test`: the letters that a writer gives to events."""

import re

from symbn.language.prose.lexicon import Lexicon, name_key
from symbn.language.prose.names import ShortNames
from symbn.model.events import Is
from symbn.model.variable import Variable

_LETTER = r"(?:[~¬]?[A-Z][A-Za-z]{0,2}_?[0-9]?['+-]?|[a-z][0-9]?|[+-])"
_VERB = r"(?:be|denotes?|for|stands?\ for|means?|represents?|is\ short\ for|the\ event)"
_CUE = re.compile(
    r"(?i)\b(?:let|write|writing|define|denote|notation|use|using|call|abbreviat\w+)\b"
)
_ALIAS = re.compile(
    rf"""(?<![\w|=*/(])(?P<letter>{_LETTER})(?:\ *(?P<sign>:?=|:)\ *|\ +(?=(?P<verb>{_VERB})\b))
        (?P<phrase>["“'{{]?[^\W\d](?:(?!\ and\ {_LETTER}(?:\ *[=:]|\ +{_VERB}\b))[\w\ '"“”{{}}-])*+)
        (?=$|[,;.)]|\ and\ )""",
    re.VERBOSE,
)
_AFTER_NAME = re.compile(
    r"\b(?P<phrase>[^\W\d]{3,}+) (?:\((?=[A-Z]\))|as (?=[A-Z]\b))(?P<letter>[A-Z])"
)
_MATHS = r"\b[0-9]|_\{|\b(?:sum|max)_"
_IN_CALL = re.compile(r"(?<=\w)\([^()]*\)")


def _meaning(names: ShortNames, letter: str, said: list[str]) -> Variable | Is | None:
    found = names.one_event(said)
    if found is None:
        fitting = (own for _, own in names.mentions(said) if isinstance(own, Is))
        found = next((own for own in fitting if own.variable == names.find(letter)), None)
    if isinstance(found, Is) and found.state == found.variable.true_state:
        return found.variable
    return found if isinstance(found, Variable | Is) else None


def _is_operand(word: str, lexicon: Lexicon) -> bool:
    """As a letter is, or the initials of a quantity such as ATE."""
    return len(word) < 3 or (word.isupper() and name_key(word) in lexicon.given_names)


def without_aliases(line: str, lexicon: Lexicon) -> str:
    """The line without what gives letters a meaning. The lexicon learns those meanings."""
    names, has_cue = lexicon.names, bool(_CUE.search(line))
    code = _IN_CALL.sub(lambda call: "(" * len(call[0]), line)
    for match in _AFTER_NAME.finditer(line):
        if isinstance(named := names.spelt_out(match["phrase"]), Variable):
            names.aliases.setdefault(match["letter"], named)
    for match in _ALIAS.finditer(code):
        letter, said = match["letter"], re.findall(r"[\w']+", match["phrase"])
        own, found = names.find(letter), _meaning(names, letter, said)
        is_setting = isinstance(own, Variable) and len(said) == 1 and names.setting(own, said[0])
        is_formula = all(_is_operand(word, lexicon) for word in said)
        is_formula |= bool(re.search(_MATHS, match["phrase"]))
        if is_setting or is_formula or not (has_cue or match["sign"] in ("=", ":=") or own is None):
            continue
        if match["verb"] in ("for", "be") and not has_cue:
            continue
        if found is not None and letter[0].isalpha() and letter[-1].isalnum():
            names.aliases[letter] = found
        if found is not None or (match["sign"] and (has_cue or not letter.islower())):
            line = line[: match.start()] + " " * len(match[0]) + line[match.end() :]
    return line
