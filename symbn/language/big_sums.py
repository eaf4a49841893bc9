"""`Σ_{A,B} P(A) P(B | A)` as it is written on the board, turned into `sum(A, B: …)`.

The sum reaches over the product that follows it, up to the next plus or minus.
"""

import re
from collections.abc import Callable, Sequence

from symbn.language.tokens import Token

_SIGN = re.compile(r"(?:Σ|sum)_(.*)|Σ", re.DOTALL)
_STARTS = {"FUNCTION", "NUMBER", "OPEN", "NAME"}
_ENDS = {"SIGN", "RELATION", "COMMA", "SEPARATOR", "CLOSE"}


def _variables(tokens: Sequence[Token], place: int) -> tuple[list[Token], int] | None:
    """The names below the sign at `place`, and where its body starts."""
    sign = tokens[place]
    match = _SIGN.fullmatch(sign.text) if sign.type == "NAME" else None
    if match is None:
        return None
    names, body = [sign._replace(text=match[1] or "")], place + 1
    if not match[1]:
        if body == len(tokens) or tokens[body][:2] != ("OPEN", "{"):
            return None
        body = next(n for n in range(body, len(tokens)) if tokens[n].type == "CLOSE") + 1
        names = list(tokens[place + 2 : body - 1])
    return (names, body) if body < len(tokens) and tokens[body].type in _STARTS else None


def with_sums_as_calls(tokens: Sequence[Token], is_symbol: Callable[[str], bool]) -> list[Token]:
    result: list[Token] = []
    open_sums = [0]
    place = 0

    def close_sums() -> None:
        result.extend([Token("CLOSE", ")", result[-1].end, result[-1].end)] * open_sums[-1])
        open_sums[-1] = 0

    while place < len(tokens):
        token = tokens[place]
        if (found := _variables(tokens, place)) and not is_symbol(token.text):
            names, place = found
            result += token._replace(type="FUNCTION", text="sum"), token._replace(type="OPEN")
            result += *names, token._replace(type="COLON", text=":")
            open_sums[-1] += 1
            continue
        is_unary = token.type == "SIGN" and result and result[-1].type in ("TIMES", "POWER")
        if token.type in _ENDS and not is_unary and open_sums[-1]:
            close_sums()
        if token.type == "OPEN":
            open_sums.append(0)
        elif token.type == "CLOSE":
            open_sums.pop()
        result.append(token)
        place += 1
    if open_sums[-1]:
        close_sums()
    return result
