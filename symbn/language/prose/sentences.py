"""From a text to its claims, sentence by sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile

from symbn import limits
from symbn.algebra.numerals import is_number
from symbn.errors import SymbnError, TooLarge
from symbn.language.prose import words
from symbn.language.prose.aliases import without_aliases
from symbn.language.prose.claims import Answered, Chain, Claim, Mood, Ranges, Sentence, Side, Unread
from symbn.language.prose.formulas import grouped
from symbn.language.prose.graphs import Skeleton
from symbn.language.prose.layout import passages
from symbn.language.prose.lexicon import Lexicon
from symbn.language.prose.markup import Line, plain_lines
from symbn.language.prose.pieces import Piece, bracketed, spelling, split
from symbn.language.prose.tables import with_tables_as_cells

_RANGING = re.compile(r" *Here (?P<names>[^=]{1,2000}?) stands? for each of (?:its|their) states")
_WRAPPED = re.compile(r"^ *Here [^=]{1,2000}?\sstands?\sfor\seach\sof\s(?:its|their)\sstates", re.M)
_DECIMAL_COMMA = re.compile(r"(?<![\w.,=(|])0,[0-9]+(?![.0-9])")
_POINTING = re.compile(r"(?:, |: )?(?:which|that|this) |(?:, )?i\.e\. (?:, )?")
_LEADING = re.compile(r"(?i)(?:(?:so|which|this|that|is|and|then|thus|hence|therefore|,) ?)*")
_WITHIN_SENTENCE = ",", ":"
_LONGEST_LABEL = 4
_MOST_WORDS = 40


def _label(said: Sequence[str]) -> list[str]:
    """The last words, as far as they can be a name."""
    if said and re.fullmatch(r"[^\W\d]_?[0-9]*", said[-1]):
        return [said[-1]]
    own = takewhile(
        lambda word: word.lower() not in (*words.JOINING, *_WITHIN_SENTENCE), said[::-1]
    )
    label = list(own)[:_LONGEST_LABEL][::-1]
    return label[1:] if label[1:] and label[0].lower() in words.ARTICLES else label


def _names_given(pieces: Sequence[Piece]) -> Iterator[str]:
    """What stands before `=` or `:` outside brackets, and each end of it."""
    said: list[str] = []
    for piece in pieces:
        if piece.kind == "relation" or (piece.text == ":" and said and len(said[-1]) > 2):
            label = _label(said)
            yield from ("_".join(label[start:]).replace("-", "_") for start in range(len(label)))
        said = [*said[-_LONGEST_LABEL:], piece.text] if piece.kind == "word" else []


def _mood(said: Sequence[str], sentence: Sequence[Piece]) -> Mood:
    """Of a claim, by the words before it in its sentence."""
    own = re.split(r"\b(?:so|then|thus|hence|therefore|but)\b", " ".join(said).lower())[-1]
    if words.ASKING.search(own.rpartition(":")[2]) or sentence[-1].text == "?":
        return "asked"
    return "doubtful" if words.SUPPOSING.search(" ".join(said).lower()) else "asserted"


def _flattened(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """`(A ⊥ B | C)` without its brackets."""
    for piece in pieces:
        inner = piece.inner if piece.kind == "aside" else ()
        is_statement = any(own.kind == "perp" for own in inner) and inner[0].text[:1].isupper()
        yield from inner if is_statement and len(inner) < 12 else (piece,)


class _Sentence:
    """Reads the chains of one sentence, from left to right."""

    def __init__(self, text: "_Text", pieces: Sequence[Piece], is_reason: bool) -> None:
        self._text, self._pieces, self._is_aside = text, pieces, is_reason
        self._said: list[str] = []
        """The words, commas and colons so far, but for the oldest."""
        self._gap: list[str] = []
        """Those since the last formula."""
        self._chain: Chain | None = None
        self._sign: Piece | None = None
        self._has_formula = False
        self._formulas_left = sum(piece.kind == "formula" for piece in pieces)

    def claims(self) -> Iterator[Claim]:
        pieces, taken = self._pieces, set[int]()
        skeleton = Skeleton(pieces, self._text.lexicon.names, self._text.last_named)
        self._text.last_named = skeleton.last_named()
        found: dict[int, Claim] = {span[0]: trail for span, trail in skeleton.trails(taken)}
        last_trail = max(found, default=0)
        for span, statement in skeleton.independences(taken, "asserted"):
            before = [own.text for own in pieces[max(0, span[0] - _MOST_WORDS) : span[0]]]
            mood = _mood(before, pieces) if statement.mood != "asked" else "asked"
            found[span[0]] = statement._replace(mood=mood) if mood != "asserted" else statement
            self._said += ["whether"] * (statement.mood == "asked")
        if skeleton.has_unread_statement(taken):
            why = "write an independence as A _|_ B | C, with variables of the model."
            yield Unread(spelling(pieces), pieces[0].line, why)
        for at, piece in enumerate(pieces):
            if at in found:
                yield from self._end_chain()
                yield found[at]
            if at in taken:
                continue
            if answered := self._answered(at):
                yield from self._end_chain()
                yield answered
                break
            yield from self._take(piece)
        yield from self._end_chain()
        yield from (own for at, own in skeleton.blockings() if at >= last_trail)
        yield Sentence(spelling(pieces), pieces[0].line, _mood(self._said, pieces))

    def _answered(self, at: int) -> Answered | None:
        """A call whose answer is no number takes the rest of the sentence for it."""
        piece = self._pieces[at]
        if piece.kind != "formula" or len(piece.inner) != 1 or piece.inner[0].kind != "call":
            return None
        rest = [own for own in self._pieces[at + 1 : at + 200] if own.text != "."]
        has_sign = len(rest) > 1 and rest[0].lower in ("=", "is", ":")
        is_set = has_sign and rest[1].kind == "set"
        if not (is_set or self._text.lexicon.is_query(piece.text.partition("(")[0])):
            return None
        if not has_sign and piece.text.lower().startswith(("mpe", "map")):
            return None
        if has_sign and rest[1].kind == "formula" and not is_set and "(" in rest[1].text[1:]:
            return None
        answer = spelling(rest[1:] if has_sign else rest)
        if not has_sign and any(own.kind in ("formula", "relation") for own in rest):
            answer = ""
        is_denied = words.DENYING.search(" ".join(self._said).lower()) or self._gap[-1:] == ["¬"]
        answer = "false" if is_denied and not has_sign else answer
        return Answered(piece.text, answer, piece.line, _mood(self._said, self._pieces))

    def _take(self, piece: Piece) -> Iterator[Claim]:
        if piece.kind == "formula":
            yield from self._formula(piece)
        elif piece.kind == "relation":
            yield from self._relation(piece)
        elif piece.kind == "aside":
            yield from self._end_chain() if self._sign else ()
            self._text.asides.append(piece.inner)
        elif self._sign and re.fullmatch(words.HEDGE + r"\.?|just|exactly|only", piece.lower):
            self._sign = replace(self._sign, text="≈") if self._sign.text == "=" else self._sign
        elif self._sign and piece.text in ("?", "…", "..."):
            self._sign = None
        else:
            yield from self._end_chain() if self._sign else ()
            self._gap = [*self._gap[-_MOST_WORDS:], piece.text]
            self._said = [*self._said[-_MOST_WORDS:], piece.text]

    def _relation(self, sign: Piece) -> Iterator[Claim]:
        if self._sign:
            self._sign = sign if self._sign.text == "=" else self._sign
            return
        said = [word for word in self._gap if word not in _WITHIN_SENTENCE]
        label = _label(self._gap)
        is_unit = self._chain and said and said[-1].lower() in ("bits", "bit", "nats")
        if label and not is_unit and not re.fullmatch(r"(?i)which|is|or", label[-1]):
            yield from self._end_chain()
            name = re.sub(r"\W+", "_", "_".join(label)).strip("_") or "_"
            self._start(Side("", name, sign.line))
        elif (
            self._chain is None and not self._is_aside and _LEADING.fullmatch(" ".join(self._said))
        ):
            self._chain = self._text.open_chain()
        elif self._gap and not is_unit and not _POINTING.match(" ".join(self._gap).lower() + " "):
            yield from self._end_chain()
        self._sign, self._gap = sign, []

    def _link(self, piece: Piece) -> tuple[str, bool] | None:
        """The sign that the words since the last formula stand for, and whether that is sure."""
        assert self._chain is not None
        gap, sides = " ".join(self._gap).lower().replace("approx.", "approx"), self._chain.sides
        preposition = (self._chain.before or [""])[-1].lower() in words.PREPOSITIONS
        if gap == ":" and len(sides) == 1 and "(" in sides[0].text and "P(" not in piece.text:
            return "=", is_number(piece.text) and not preposition
        if pointing := _POINTING.match(f"{gap} "):
            sign = words.relation_of(gap[pointing.end() :]) if gap[pointing.end() :] else "="
            following = self._pieces[self._pieces.index(piece) + 1 :][:1]
            is_whole = not following or following[0].kind != "word"
            return (
                (
                    sign,
                    len(sides) > 1
                    and sign in "=≈"
                    and self._has_formula
                    and "P(" not in piece.text,
                )
                if sign and is_whole
                else None
            )
        sign = words.relation_of(gap) if gap else None
        return (sign, not preposition or len(sides) > 1) if sign else None

    def _formula(self, piece: Piece) -> Iterator[Claim]:
        is_call = len(piece.inner) == 1 and piece.inner[0].kind == "call"
        if not (self._chain or self._sign) and is_call and self._formulas_left == 1:
            # As in `… = 0.2 (this is P(A))`.
            is_pointed = re.fullmatch("(?i)(?:this|which|that) is(?: just)?", " ".join(self._said))
            self._chain = self._text.open_chain() if is_pointed else None
        link = (self._sign.text, True) if self._sign else self._chain and self._link(piece)
        if self._chain is not None and link:
            self._chain.sides.append(Side(link[0], piece.text, piece.line, link[1]))
        else:
            sign, self._sign = self._sign, None
            yield from self._end_chain()
            self._start(Side(sign.text if sign else "", piece.text, piece.line))
        self._sign, self._gap = None, []
        self._formulas_left -= 1

    def _start(self, side: Side) -> None:
        cuts = (at + 1 for at, word in enumerate(self._gap) if self._starts_clause(word))
        before = self._gap[max(cuts, default=0) :]
        earlier = self._said[: len(self._said) - len(before)]
        mood = _mood(self._said, self._pieces)
        if words.DENYING.search(" ".join(before).lower()):
            mood = "doubtful"
            before = [*before, "denied"]
        elif mood == "asserted" and before[-1:] == ["of"]:
            mood = "doubtful"
        opening = [*earlier[-1:], *before[:2]]
        is_reason = self._is_aside or any(word.lower() in words.REASONS for word in opening)
        self._has_formula = True
        self._chain = Chain([side], before, [], earlier, mood, is_reason, self._text.row)

    def _end_chain(self) -> Iterator[Claim]:
        chain, self._chain = self._chain, None
        if self._sign is not None:
            why = f"a number or a formula must follow {self._sign.text}."
            if chain is not None and re.search(r"[0-9(]", "".join(s.text for s in chain.sides)):
                yield Unread(spelling(self._pieces), self._sign.line, why)
            self._sign = None
        if chain is not None:
            chain.after = list(takewhile(lambda word: not self._starts_clause(word), self._gap))
            is_numeric = any(re.search(r"(?<![\w\[])[0-9]", side.text) for side in chain.sides)
            if not is_numeric and words.CRITERION.search(spelling(self._pieces)):
                chain.mood = "asked"
            yield from self._text.ended(chain)
        yield from self._text.aside_claims()

    def _starts_clause(self, word: str) -> bool:
        """Between two formulas `and` does, as in `55% are men and 45% are women`."""
        is_between = word == "and" and self._has_formula and self._formulas_left
        return word == "," or word.lower() in words.CLAUSE_STARTS or bool(is_between)


class _Text:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.row: tuple[str, ...] = ()
        self.last_named: tuple[str, ...] = ()
        self.asides: list[Sequence[Piece]] = []
        self._main: Chain | None = None
        self._last: Chain | None = None
        self._told: set[int] = set()

    def open_chain(self) -> Chain | None:
        """The one that a line goes on if it starts with a sign."""
        if self._main is None or self._main is self._last:
            return self._last
        return self._last if self.lexicon.choices("a reason goes on") else self._main

    def ended(self, chain: Chain) -> Iterator[Chain]:
        if not self._last or not chain.is_reason or len(chain.sides) > 1:
            self._last = chain
        if not chain.is_reason or (self._main and self._main.sides[-1].line < chain.line - 1):
            self._main = chain
        if id(chain) not in self._told:
            self._told.add(id(chain))
            yield chain

    def aside_claims(self) -> Iterator[Claim]:
        asides, self.asides = self.asides, []
        for aside in asides:
            yield from self.claims(aside, is_reason=True)

    def claims(self, pieces: Sequence[Piece], is_reason: bool = False) -> Iterator[Claim]:
        sentence: list[Piece] = []
        flat = list(_flattened(pieces))
        for at, piece in enumerate(flat):
            is_blank = piece.text in ("?", "…", "...") and at and flat[at - 1].kind == "relation"
            is_stop = piece.kind == "stop" and piece.text not in _WITHIN_SENTENCE and not is_blank
            is_step = piece.kind == "arrow" and not (at and flat[at - 1].kind in ("word", "set"))
            if not (is_stop or is_step) or piece.text == "?":
                sentence.append(piece)
            if sentence and (is_stop or is_step or at == len(flat) - 1):
                yield from _Sentence(self, sentence, is_reason).claims()
                sentence = []


def _unwrapped(text: str) -> str:
    """The sentence on ranging names is put on its first line. All lines keep their numbers."""
    text = re.sub(r"\r\n?", "\n", text)
    return _WRAPPED.sub(lambda own: " ".join(own[0].split()) + "\n" * own[0].count("\n"), text)


def read_claims(text: str, source: str, lexicon: Lexicon) -> list[Claim]:
    """In the order of the text. Only a text that is too large is an error."""
    claims: list[Claim] = []
    lines = []
    for own in plain_lines(_unwrapped(text), source):
        if isinstance(own, Unread):
            claims.append(own)
        elif ranging := _RANGING.match(own.text):
            claims.append(Ranges(tuple(re.split(", | and ", ranging["names"])), own.number))
        else:
            lines.append(Line(own.number, without_aliases(own.text, lexicon.names)))
    _check_size(len(lines))
    has_commas = any(_DECIMAL_COMMA.search(line.text) for line in lines)
    cells = with_tables_as_cells(lines, lexicon.names)
    rows = [(cell.row, list(split(cell.line, has_commas, lexicon.choices))) for cell in cells]
    _check_size(len(rows) + sum(p.kind in ("relation", "perp") for _, own in rows for p in own))
    reader = _Text(lexicon)
    try:
        for _, pieces in rows:
            lexicon.learn(_names_given(bracketed(pieces)))
    except TooLarge as error:
        raise TooLarge(f"{source}: {error.message}") from None
    for reader.row, alike in groupby((row for row in rows if row[1]), key=lambda row: row[0]):
        for passage in passages([pieces for _, pieces in alike], lexicon):
            for number, pieces in enumerate([passage.pieces, passage.margin]):
                try:
                    claims += reader.claims(grouped(bracketed(pieces), lexicon), number > 0)
                except SymbnError as error:
                    claims.append(Unread(spelling(pieces), pieces[0].line, error.message))
    _check_size(sum(isinstance(claim, Chain) for claim in claims))
    return sorted(claims, key=lambda claim: claim.line)


def _check_size(count: int) -> None:
    if count > limits.EQUATIONS:
        raise TooLarge(f"working may have {limits.EQUATIONS:,} lines and equations at most.")
