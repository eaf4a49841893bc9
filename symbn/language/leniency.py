"""From what students type or paste to the question language, for `check` and `verify` alike."""

import re

from symbn import limits
from symbn.algebra.numerals import FRACTIONS, NUMERAL
from symbn.errors import ParseError, TooLarge
from symbn.language.lines import replaced

_COMMANDS = {
    command: sign
    for sign, commands in {
        "*": "cdot times ast",
        "/": "div",
        "≈": "approx simeq cong",
        "∝": "propto",
        "|": "mid vert",
        "¬": "neg lnot sim",
        "∧": "land wedge cap",
        "∨": "lor vee cup",
        "⊥": "perp bot indep",
        "∅": "emptyset varnothing",
        "∞": "infty",
        "⟨": "langle",
        "⟩": "rangle",
        "→": "to rightarrow longrightarrow",
        "←": "leftarrow gets longleftarrow",
        "⇒": "Rightarrow Longrightarrow implies therefore",
        "⇔": "Leftrightarrow iff",
        "≠": "neq ne",
        "<": "lt ll",
        ">": "gt gg",
        "≤": "le leq",
        "≥": "ge geq",
        "α": "alpha",
        "η": "eta",
        "•": "item",
        "∎": "square blacksquare qed checkmark",
        "…": "dots ldots cdots",
        "\n": "cr newline",
        " ": "thinspace",
        "  ": "quad qquad",
        "": "left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr displaystyle "
        "textstyle limits nonumber notag noindent hline",
    }.items()
    for command in commands.split()
}
_FRACTIONS = ("frac", "dfrac", "tfrac", "cfrac", "nicefrac", "sfrac")
_COMMAND = re.compile(r"\\([A-Za-z]++|.)", re.DOTALL)
_WRAPPER = re.compile(
    r"(?:text|math)(?:rm|bf|it|bb|sf|tt|cal)?|operatorname|boxed|mbox|emph|underline|bm|boldsymbol"
)
_LAYOUT = re.compile(
    r"\\(?:begin\{(?:array|tabular)\}\{[^{}]*\}|(?:begin|end|label|tag|eqref|[hv]space)\{[\w*:.-]*\})"
    r"|(?<=\\\\)\[[0-9.]+[a-z]{2}\]|\$"
)
_BRACES = re.compile(r"\\.|[{}]", re.DOTALL)
_ARGUMENT = re.compile(r"\s*+(\\[A-Za-z]++|[^\s}])")
_DECIMAL_MARK = re.compile(r"(?<=[0-9])\{([,.])\}")
_SUBSCRIPT = re.compile(r"(?<=\w)_\{(\w+)\}")

_OPERAND = rf"((?>{NUMERAL})|[^\W\d]\w*+)"
_WHOLE = r"(?<![\w./^])(?<![/^] )([0-9]++)"
"""That of a mixed number, such as `33 1/3`."""
_SPELLINGS = {
    r"(?<![^\W\d])log_?[2₂](?![0-9]) ?(?=\()": "log2",
    rf"(?<![^\W\d])log_?[2₂](?: |(?=[a-z])){_OPERAND}(?![\w.]| ?[(^/])": r"log2(\1)",
    rf"(?<![^\W\d])(ln|log|sqrt) {_OPERAND}(?![\w.]| ?[(^/])": r"\1(\2)",
    rf"√ ?({NUMERAL})": r" sqrt(\1)",
    r"√ ?": " sqrt",
    r"(?<=[0-9]) ?(?i:per ?cent|pct)\b": "%",
    r"(?<=[0-9%)]) x (?=\.?[0-9])": " * ",
    # A raised point is a decimal one where a product would start with 0, or go on with 05.
    r"(?<![\w.,])0·(?=[0-9]++(?![.,][0-9]))": "0.",
    r"(?<![\w.,])([0-9]++)·(?=0[0-9])": r"\1.",
    rf"{_WHOLE}(?: ([0-9]+/[0-9]++)| ?([{FRACTIONS}])) ?%": r"((\1+\2\3)/100)",
    rf"{_WHOLE}(?: ([0-9]/[0-9]++)(?![.,]?[0-9])| ?([{FRACTIONS}]))": r"(\1+\2\3)",
}
_SCIENTIFIC = re.compile(
    r"(?<![\w.^])([0-9]++(?:\.[0-9]++)?|\.[0-9]++)(?: ?[*x×·⋅] ?10 ?"
    r"(?:(?:\^|\*\*) ?(?:([-+]?[0-9]++)(?!\.[0-9])|[({] ?([-+]?[0-9]+) ?[)}])|(⁻?[⁰¹²³⁴-⁹]++))"
    r"| [eE]([-+]0*[0-9]{1,3})\b(?!\.[0-9]))"
)
_RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def _argument(text: str, start: int, depth: int) -> tuple[str, int]:
    """A group in braces, or one character, and where it ends."""
    if first := _ARGUMENT.match(text, start):
        if first[1] != "{":
            return _from_latex(first[1], depth + 1), first.end()
        unclosed = 0
        for brace in _BRACES.finditer(text, start):
            unclosed += (brace[0] == "{") - (brace[0] == "}")
            if not unclosed:
                return _from_latex(text[first.end() : brace.start()], depth + 1), brace.end()
    raise ParseError("a LaTeX command lacks its argument, or a brace is never closed.")


def _from_latex(text: str, depth: int = 0) -> str:
    if depth > limits.NESTING:
        raise TooLarge(f"LaTeX commands may be nested {limits.NESTING} deep at most.")
    done, position = "", 0
    while command := _COMMAND.search(text, position):
        done += text[position : command.start()]
        name, position = command[1], command.end()
        # One space parts two words. Two would start the reason for a step.
        space = "" if done.endswith(" ") else " "
        if name in _FRACTIONS:
            top, position = _argument(text, position, depth)
            bottom, position = _argument(text, position, depth)
            if re.search(r"(?<![\w.^])[0-9]+ ?$", done[-30:]) and (top + bottom).isdigit():
                raise ParseError("a number before a fraction may add or multiply. Write + or *.")
            done += f"(({top})/({bottom}))"
        elif name in ("sqrt", "overline", "bar") or _WRAPPER.fullmatch(name):
            inner, position = _argument(text, position, depth)
            if _WRAPPER.fullmatch(name):
                done += inner
            elif name == "sqrt":
                done += f"{space}sqrt({inner})"
            elif inner.isdigit():
                done += "".join(f"{digit}\u0305" for digit in inner)
            else:
                done += f"{space}¬{inner}"
        elif name.isalpha():
            done += _COMMANDS.get(name, space + name)
        else:
            space = "" if text[position : position + 1] == " " else space
            done += {"\\": "\n", "!": "", "|": "|"}.get(name, name if name in "{}%_&#" else space)
    return done + text[position:]


def without_latex(text: str) -> str:
    """`text` with plain signs for LaTeX's commands. Their ends of rows become line breaks."""
    text = _DECIMAL_MARK.sub(r"\1", _LAYOUT.sub("", text))
    return _SUBSCRIPT.sub(r"_\1", _from_latex(text))


def with_plain_arithmetic(text: str) -> str:
    """`text` with `√2`, `log₂ 3`, `5 percent` and `2 x 3` as the question language has them."""
    for pattern, plain in _SPELLINGS.items():
        text = replaced(pattern, plain, text)
    return _SCIENTIFIC.sub(_with_exponent, text)


def _with_exponent(number: re.Match[str]) -> str:
    """`4.5 × 10⁻²` is one number, with the digits of 4.5."""
    return f"{number[1]}e{next(filter(None, number.groups()[1:])).translate(_RAISED)}"
