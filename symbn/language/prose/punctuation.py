"""Where sentences end, and what their brackets, arrows and lists stand for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbn.language.prose.pieces import Piece, piece_at

WITHIN_SENTENCE, BLANKS = (",", ":"), ("?", "…", "...")
_LONGEST_STATEMENT = 12
_CONDITIONING = "given", "conditional", "conditioned", "knowing"
_LIST = re.compile(
    r"(?<![=r])(?P<subjects>P(?:(?:,a?|a)P){1,11})"
    r"(?:(?P<alike>re)|(?P<each>r|=b)b?(?P<value>N)(?!(?:,a?|a)N)|[r=](?P<values>N(?:(?:,a?|a)N)+))"
)
"""Over one letter for each piece: a call, a number, and the words below."""
_LETTERS = dict(zip((",", "=", ":", "and", "are", "both", "all", "equal"), ",==arbbe", strict=True))


def is_call(piece: Piece) -> bool:
    return piece.kind == "formula" and [own.kind for own in piece.inner] == ["call"]


def _flattened(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """`(A ⊥ B | C)` and `(given C)` without their brackets."""
    for piece in pieces:
        inner = piece.inner if piece.kind == "aside" else ()
        is_statement = any(own.kind == "perp" for own in inner) and inner[0].text[:1].isupper()
        is_condition = bool(inner[1:]) and inner[0].lower in _CONDITIONING
        is_condition &= all(own.kind in ("word", "set") or own.text == "," for own in inner)
        is_part = (is_statement or is_condition) and len(inner) < _LONGEST_STATEMENT
        yield from inner if is_part else (piece,)


def _leads_to_result(pieces: Sequence[Piece], at: int) -> bool:
    """As the arrow in `0.5 * 0.2 => 0.1` does."""
    before, arrow, after, later = (piece_at(pieces, at + step) for step in range(-1, 3))
    are_formulas = before.kind == after.kind == "formula" and len(before.inner) > 1
    is_alone = later.kind not in ("relation", "word") and "P(" not in after.text
    return are_formulas and is_alone and arrow.text in ("->", "-->", "→", "=>", "==>", "⇒")


def sentences_in(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    """An arrow that leads to the next step parts two, as a full stop does."""
    sentence: list[Piece] = []
    flat = list(_flattened(pieces))
    for at, piece in enumerate(flat):
        before = sentence[-1].kind if sentence else ""
        if _leads_to_result(flat, at):
            sentence += (replace(piece, kind="word", text=word) for word in ("which", "is"))
            continue
        is_blank = piece.text in BLANKS and before == "relation"
        is_stop = piece.kind == "stop" and piece.text not in WITHIN_SENTENCE and not is_blank
        is_end = is_stop or (piece.kind == "arrow" and before not in ("word", "set"))
        sentence += [piece] if not is_end or piece.text == "?" else []
        if is_end:
            yield sentence
            sentence = []
    yield sentence


def _letter(piece: Piece) -> str:
    if piece.kind == "formula":
        return "P" if is_call(piece) else "." if "P(" in piece.text else "N"
    return _LETTERS.get(piece.lower, ".")


def with_lists_paired(sentence: Sequence[Piece]) -> list[Piece]:
    """`P(A) and P(B) are 0.1 and 0.2` as an equation for each."""
    letters, pieces = "".join(map(_letter, sentence)), list(sentence)
    for match in reversed(list(_LIST.finditer(letters))):
        formulas = [own for own in sentence[slice(*match.span())] if own.kind == "formula"]
        count = match["subjects"].count("P")
        subjects, values = formulas[:count], formulas[count:]
        if match["alike"]:
            subjects, values = subjects[:-1], subjects[1:]
        values *= count if match["each"] else 1
        if len(values) == len(subjects):
            line = subjects[0]
            sign = replace(line, kind="relation", text="=", inner=())
            comma = replace(line, kind="stop", text=",", inner=())
            pairs = zip(subjects, values, strict=True)
            pieces[slice(*match.span())] = [p for a, b in pairs for p in (comma, a, sign, b)][1:]
    return pieces
