"""From LaTeX and pasted text to the signs of the question language."""

import re

from symbn.errors import ParseError
from symbn.language.tokens import PLAIN_SIGNS, SPACE

_COMMANDS = {
    command: sign
    for sign, commands in {
        "*": "cdot times ast",
        "/": "div",
        "≈": "approx simeq cong",
        "|": "mid vert",
        "¬": "neg lnot sim",
        "∧": "land wedge cap",
        "∨": "lor vee",
        "⊥": "perp bot indep",
        "∅": "emptyset varnothing",
        "∞": "infty",
        "⟨": "langle",
        "⟩": "rangle",
        "→": "to rightarrow",
        "←": "leftarrow gets",
        "≠": "neq ne",
        "…": "dots ldots cdots",
        "": "left right big Big bigl bigr Bigl Bigr displaystyle textstyle quad qquad",
    }.items()
    for command in commands.split()
}
_COMMAND = re.compile(r"\\([A-Za-z]++|.)", re.DOTALL)
_WRAPPER = re.compile(r"(?:text|math)(?:rm|bf|it|bb|sf|tt)?|operatorname|boxed")
_BRACES = re.compile(r"\\.|[{}]", re.DOTALL)
_ARGUMENT = re.compile(r"\s*+(\\[A-Za-z]++|[^\s}])")
_DELIMITED = re.compile(r"""(\$\$?|`|\*\*)(.+)\1|\\[(\[](.+)\\[)\]]""", re.DOTALL)
_SPACES = re.compile(rf"(?:(?!\n)[{SPACE}])+")
_WIDE = str.maketrans("０１２３４５６７８９．，％／（）＝＋；：", "0123456789.,%/()=+;:")


def _argument(text: str, start: int) -> tuple[str, int]:
    """A group in braces, or one character, and where it ends."""
    first = _ARGUMENT.match(text, start)
    if first and first[1] != "{":
        return _from_latex(first[1]), first.end()
    depth = 0
    for brace in _BRACES.finditer(text, start) if first else ():
        depth += (brace[0] == "{") - (brace[0] == "}")
        if first and depth == 0:
            return _from_latex(text[first.end() : brace.start()]), brace.end()
    raise ParseError("a LaTeX command lacks its argument, or a brace is never closed.")


def _from_latex(text: str) -> str:
    done, position = "", 0
    while command := _COMMAND.search(text, position):
        done, name, position = done + text[position : command.start()], command[1], command.end()
        if name in ("frac", "dfrac", "tfrac", "cfrac", "nicefrac", "sfrac"):
            top, position = _argument(text, position)
            bottom, position = _argument(text, position)
            if re.search(r"(?<![\w.^])[0-9]+ ?$", done[-30:]) and (top + bottom).isdigit():
                raise ParseError("a number before a fraction may add or multiply. Write + or *.")
            done += f"(({top})/({bottom}))"
        elif name in ("sqrt", "overline", "bar") or _WRAPPER.fullmatch(name):
            inner, position = _argument(text, position)
            if _WRAPPER.fullmatch(name):
                done += inner
            elif name == "sqrt":
                done += f" sqrt({inner})"
            else:
                done += "".join(f"{d}\u0305" for d in inner) if inner.isdigit() else f" ¬{inner}"
        elif name.isalpha():
            done += _COMMANDS.get(name, f" {name}")
        else:
            done += {"\\": "\n", "!": ""}.get(name, name if name in "{}%_&#" else " ")
    return done + text[position:]


def tidied(text: str) -> str:
    """With plain signs and single spaces, and without LaTeX or a full stop at the end."""
    text = re.sub(r"\r\n?", "\n", text).translate(_WIDE).translate(PLAIN_SIGNS)
    text = _SPACES.sub(" ", text).strip()
    if delimited := _DELIMITED.fullmatch(text):
        text = delimited[2] or delimited[3]
    text = re.sub(r"(?<=[0-9])\{([,.])\}", r"\1", text.replace("$", ""))
    text = re.sub(r"(?<=\w)_\{(\w+)\}", r"_\1", _from_latex(text))
    return re.sub(r"(?<!\.)\.$", "", _SPACES.sub(" ", text).strip()).strip()
