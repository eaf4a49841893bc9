"""An answer as it was pasted, without what only dresses it."""

import re

from symbn.language.leniency import without_latex
from symbn.language.tokens import PLAIN_SIGNS, SPACE

_DELIMITED = re.compile(r"""(\$\$?|`|\*\*)(.+)\1|(?:\\[(\[]|<p>)(.+)(?:\\[)\]]|</p>)""", re.DOTALL)
_SPACES = re.compile(rf"(?:(?!\n)[{SPACE}])+")
_CLOSING = re.compile(r"(?<!\.)\.$|(?<=\S) [✓✔∎□]$|(?P<kept>\.[0-9]++%?|[^\W\d])!+$")
"""After a whole number, ! may be a factorial."""
_WIDE = str.maketrans("，（）＝；：", ",()=;:")


def tidied(text: str) -> str:
    """`text` with plain signs and single spaces, and without LaTeX or a full stop at the end."""
    text = re.sub(r"\r\n?", "\n", text).translate(_WIDE).translate(PLAIN_SIGNS)
    text = _SPACES.sub(" ", text).strip()
    if delimited := _DELIMITED.fullmatch(text):
        text = delimited[2] or delimited[3]
    text = _SPACES.sub(" ", without_latex(text)).strip()
    return _CLOSING.sub(lambda own: own["kept"] or "", text).strip()
