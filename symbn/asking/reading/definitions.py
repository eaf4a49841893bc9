"""Names that an answer gives to its own parts, as in `216/Z with Z = 258`."""

import re
from collections.abc import Callable

_DEFINITION = r"(?P<name>[^\W\d]\w*) ?(?P<value>[=≈] ?(?:(?! (?:so|and|with|where) )[^,;\n])+?)"
_LEADING = re.compile(
    rf"(?i:(?:with|since|let|as) )?{_DEFINITION}"
    r"(?:[,;.]?\n|[,;.] | (?=so |and |[⇒∴]|=>))"
    r"(?i:(?:and so|so|and|hence|thus|therefore|then|[⇒∴]|=>),? )?(?P<rest>.+)",
    re.DOTALL,
)
_TRAILING = re.compile(
    r"(?P<rest>.+?)(?:[,;]?[ \n](?P<open>\()?(?i:with|where|and|since|as|because) |[,;] |\n"
    rf"| (?P<bare>\()){_DEFINITION}(?(open)\)|(?(bare)\)))",
    re.DOTALL,
)
_MOST, _LONGEST = 4, 2_000


def uses(name: str) -> re.Pattern[str]:
    """Finds it beside a sign of arithmetic."""
    own = rf"(?<![\w.]){re.escape(name)}(?![\w(])"
    return re.compile(rf"(?:(?<=[-+*/×·(])|(?<=[-+*/×·] )){own}|{own}(?= ?[-+*/×·^]| [b-z]\b)")


def without_definitions(text: str, is_free: Callable[[str], bool]) -> tuple[str, dict[str, str]]:
    """The rest of the text, and for each name that it uses, the values that the name is given."""
    found: dict[str, str] = {}
    for _ in range(_MOST if len(text) <= _LONGEST else 0):
        matches = (pattern.fullmatch(text) for pattern in (_LEADING, _TRAILING))
        for match in filter(None, matches):
            name = match["name"]
            if name not in found and is_free(name) and uses(name).search(match["rest"]):
                text, found[name] = match["rest"], match["value"]
                break
        else:
            break
    return text, found
