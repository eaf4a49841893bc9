"""Which lines go on one another, and what stands in the margin beside them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from symbn.language.prose import words
from symbn.language.prose.lexicon import Lexicon, name_key
from symbn.language.prose.pieces import Piece, depth_of

_MOST_OPEN_LINES = 200
_MARGIN = 24
"""Words that are indented so far go on with those in the margin above."""
_MATHEMATICS = "number", "close", "sum", "relation"


@dataclass
class Passage:
    """A line, with those that go on it."""

    pieces: list[Piece]
    margin: list[Piece] = field(default_factory=list)
    is_bullet: bool = False


def _starts_prose(pieces: Sequence[Piece], lexicon: Lexicon) -> bool:
    """Of the first few pieces of a stretch."""
    if len(pieces) > 1 and pieces[0].kind in ("open", "arrow"):
        return _starts_prose(pieces[1:], lexicon)
    word, after = pieces[0], pieces[1] if pieces[1:] else None
    if word.kind != "word":
        return word.text == "//" or word.kind in ("perp", "bar")
    if after and after.kind == "open" and lexicon.is_call(word.text, after.gap):
        return False
    is_named = after and after.kind == "operator" and name_key(word.text) in lexicon.given_names
    return not (is_named or word.text == "x" or lexicon.is_letter(word.text))


def _margin_start(pieces: Sequence[Piece], depth: int, lexicon: Lexicon) -> int:
    has_mathematics = False
    for at, piece in enumerate(pieces):
        # Inside brackets only a wide gap can be the margin between a formula and its reason.
        is_wide = piece.gap >= (4 if depth > 0 else 2) or piece.text == "//"
        is_after_sign = pieces[at - 1].kind in ("stop", "relation") and not (
            depth and piece.gap >= 4
        )
        if has_mathematics and is_wide and not is_after_sign:
            goes_on = piece.lower in words.CLAUSE_STARTS - words.REASONS or piece.lower == "and"
            is_equation = at + 1 < len(pieces) and pieces[at + 1].kind == "relation"
            if not (
                goes_on or is_equation or (piece.kind in ("perp", "bar") and piece.gap < 4)
            ) and _starts_prose(pieces[at : at + 4], lexicon):
                return at
        has_mathematics |= piece.kind in _MATHEMATICS
        depth += depth_of([piece])
    return len(pieces)


def _is_formula_alone(pieces: Sequence[Piece], lexicon: Lexicon) -> bool:
    depth = 0
    for at, piece in enumerate(pieces):
        is_prose = piece.kind == "word" and _starts_prose(pieces[at : at + 2], lexicon)
        if depth <= 0 and (piece.kind in ("relation", "perp") or is_prose):
            return False
        depth += depth_of([piece])
    return True


def _is_bullet(own: Sequence[Piece], last: Passage | None, lexicon: Lexicon) -> bool:
    if own[0].text not in ("-", "*", "+") or len(own) < 2:
        return False
    if not own[1].gap and not (own[0].text == "-" and own[1].text == "P"):
        return False
    if _starts_prose(own[1:5], lexicon):
        return True
    if last and last.pieces[-1].kind in ("relation", "operator"):
        return False
    may_go_on = last and not last.is_bullet and last.pieces[-1].kind in ("number", "close", "word")
    if may_go_on and (own[0].text == "+" or _is_formula_alone(own, lexicon)):
        return last is not None and not any(piece.kind in _MATHEMATICS for piece in last.pieces)
    return not lexicon.choices("a dash is a minus")


def _goes_on(own: Sequence[Piece], last: Passage, lexicon: Lexicon) -> bool:
    end, first = last.pieces[-1], own[0]
    if end.kind == first.kind == "relation":
        return True
    if first.kind == "relation" and len(last.pieces) == 1 and lexicon.is_letter(end.text):
        return True
    if _starts_prose(own[:4], lexicon) or first.kind in ("relation", "stop", "arrow"):
        return False
    if end.kind in ("relation", "sum") or (end.kind == "operator" and end.text in "+-*/·×⋅÷"):
        return True
    if end.kind not in ("number", "close") and not lexicon.is_letter(end.text):
        return False
    if first.kind == "operator" and first.text not in "~¬!":
        is_event = own[1:] and not own[1].gap and _starts_prose(own[1:5], lexicon)
        return not is_event
    return first.gap > last.pieces[0].gap and _is_formula_alone(own, lexicon)


def passages(lines: Sequence[list[Piece]], lexicon: Lexicon) -> Iterator[Passage]:
    """A bracket that is left open takes the next lines with it, if one of them closes it."""
    depths = list(map(depth_of, lines))
    last: Passage | None = None
    depth = 0
    for number, line in enumerate(lines):
        if last and last.margin and line[0].gap >= _MARGIN and _starts_prose(line[:4], lexicon):
            last.margin += line
            continue
        cut = _margin_start(line, depth, lexicon)
        own, margin = line[:cut], [piece for piece in line[cut:] if piece.text != "//"]
        is_bullet = not depth and _is_bullet(own, last, lexicon)
        own = [replace(own[1], gap=own[0].gap + 2), *own[2:]] if is_bullet else own
        if last and (depth or (not is_bullet and _goes_on(own, last, lexicon))):
            last.pieces += replace(own[0], gap=1), *own[1:]
        else:
            if last:
                yield last
            last = Passage(own, is_bullet=is_bullet)
        last.margin += margin
        depth = still = max(0, depth + depth_of(own))
        for later in depths[number + 1 : number + _MOST_OPEN_LINES] if depth else ():
            if (still := still + later) <= 0:
                break
        depth = depth if still <= 0 else 0
    if last:
        yield last
