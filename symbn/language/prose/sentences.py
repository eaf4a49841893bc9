"""What a sentence claims: its chains, with the words around them, and its statements.

chain = formula (link formula)* | name relation chain
link  = a relation, or words for one, as in `is`, `which is about` and `is less than`
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from symbn import limits
from symbn.algebra.numerals import is_number
from symbn.errors import TooLarge
from symbn.language.prose import words
from symbn.language.prose.claims import (
    EQUALITIES,
    Answered,
    Chain,
    Claim,
    Independence,
    Mood,
    Sentence,
    Side,
    Unread,
)
from symbn.language.prose.graphs import Skeleton
from symbn.language.prose.lexicon import Lexicon
from symbn.language.prose.pieces import Piece, depth_of, spelling
from symbn.language.prose.punctuation import (
    BLANKS,
    WITHIN_SENTENCE,
    is_call,
    sentences_in,
    with_lists_paired,
)

_POINTING = re.compile(r"(?:, |: )?(?:which|that|this) |(?:, )?i\.e\. (?:, )?|, (?=\w+ than )")
_POINTING_BACK = re.compile(r"(?i)(?:this|which|that) is(?: just)?")
_LEADING = re.compile(r"(?i)(?:(?:so|which|this|that|is|and|then|thus|hence|therefore|,) ?)*")
_SECOND_OPERAND = re.compile(r"\b(?:product|sum|difference|ratio) (?:of|between) (?:, )*and$")
_NUMERAL = re.compile(r"(?<![\w\[])[0-9]")
_UNITS = "bits", "bit", "nats"
_LONGEST_LABEL, _MOST_WORDS = 4, 40


@dataclass
class Context:
    """What a sentence takes over from those before it."""

    lexicon: Lexicon
    row: tuple[str, ...] = ()
    last_named: tuple[str, ...] = ()
    observed: tuple[str, ...] = ()
    has_own_question: bool = False
    """Whether the last sentence was one such as `Is Alarm observed?`."""
    _main: Chain | None = None
    _last: Chain | None = None

    def open_chain(self) -> Chain | None:
        """The one that a line goes on if it starts with a sign."""
        if self._main is None or self._main is self._last:
            return self._last
        return self._last if self.lexicon.choices("a reason goes on") else self._main

    def is_new(self, chain: Chain) -> bool:
        """Notes that the chain has ended, for now."""
        is_new = chain is not self._main and chain is not self._last
        if not self._last or not chain.is_reason or chain.sides[1:]:
            self._last = chain
        if not chain.is_reason or (self._main and self._main.sides[-1].line < chain.line - 1):
            self._main = chain
        return is_new


def _label(said: Sequence[str]) -> list[str]:
    """The last words, as far as they can be a name."""
    if said and re.fullmatch(r"[^\W\d]_?[0-9]*", said[-1]):
        return [said[-1]]
    others = words.JOINING.union(WITHIN_SENTENCE)
    label = list(takewhile(lambda word: word.lower() not in others, said[::-1]))
    label = label[:_LONGEST_LABEL][::-1]
    return label[1:] if label[1:] and label[0].lower() in words.ARTICLES else label


def names_given(pieces: Sequence[Piece]) -> Iterator[str]:
    """What stands before `=` or `:` outside brackets, and each end of it."""
    said: list[str] = []
    depth = 0
    for piece in pieces:
        is_sign = piece.kind == "relation" or (piece.text == ":" and said and len(said[-1]) > 2)
        label = _label(said) if is_sign and depth <= 0 else []
        yield from ("_".join(label[start:]).replace("-", "_") for start in range(len(label)))
        said = [*said[-_LONGEST_LABEL:], piece.text] if piece.kind == "word" else []
        depth += depth_of([piece])


def _ends_clause(piece: Piece) -> bool:
    return piece.lower in words.CLAUSE_STARTS or piece.kind == "aside"


class _Reader:
    """Reads one sentence, from left to right."""

    def __init__(self, pieces: Sequence[Piece], context: Context, is_aside: bool) -> None:
        self._pieces, self._context, self._is_aside = pieces, context, is_aside
        self._text = spelling(pieces)
        self._formulas = [at for at, piece in enumerate(pieces) if piece.kind == "formula"]
        self._at = 0
        self._said: list[str] = []
        """The words, commas and colons so far, but for the oldest."""
        self._gap: list[str] = []
        """Those since the last formula."""
        self._chain: Chain | None = None
        self._sign: Piece | None = None
        self._asides: list[Piece] = []
        self._named: tuple[str, ...] = ()

    def claims(self) -> Iterator[Claim]:
        pieces, context, taken = self._pieces, self._context, set[int]()
        skeleton = Skeleton(pieces, context.lexicon.names, context.last_named)
        context.last_named = skeleton.last_named()
        found: dict[int, Claim] = dict(skeleton.trails(taken))
        last_trail = max(found, default=0)
        context.observed = skeleton.observed() or context.observed
        self._named = (*skeleton.named(), *context.observed)
        for at, own in skeleton.independences(taken):
            found[at] = own._replace(observed=context.observed)
        conditions = dict(skeleton.conditions_outside(taken))
        if skeleton.has_unread_statement(taken):
            why = "write an independence as A _|_ B | C, with variables of the model."
            yield Unread(self._text, pieces[0].line, why)
        for self._at, piece in enumerate(pieces):
            claim = found.get(self._at) or (self._at not in taken and self._answered(piece, taken))
            if claim:
                yield from self._end_chain()
                yield self._in_mood(claim)
            elif self._at not in taken:
                yield from self._take(piece)
                if self._chain and self._at in conditions:
                    self._chain.condition = conditions[self._at]
        yield from self._end_chain()
        yield from (own for at, own in skeleton.blockings() if at >= last_trail)
        mood = "asked" if context.has_own_question and len(pieces) < 4 else self._mood()
        yield Sentence(self._text, pieces[0].line, mood)
        is_about_independence = re.search("(?i)dependen|separated|⊥|_\\|", self._text)
        context.has_own_question = pieces[-1].text == "?" and not is_about_independence

    def _mood(self) -> Mood:
        """Of a claim that starts here."""
        said = " ".join(self._said).lower()
        clause = re.split(r"\b(?:so|then|thus|hence|therefore|but)\b", said)[-1]
        if words.ASKING.search(clause) or self._pieces[-1].text == "?":
            return "asked"
        return "doubtful" if words.SUPPOSING.search(said) else "asserted"

    def _in_mood(self, claim: Claim) -> Claim:
        if not isinstance(claim, Independence | Answered):
            return claim
        if claim.mood == "asked":
            # `A and B are independent if …` claims neither part.
            self._said.append("whether")
        return claim if self._mood() == "asserted" else claim._replace(mood=self._mood())

    def _answered(self, call: Piece, taken: set[int]) -> Answered | None:
        """A call whose answer is no number, with the rest of its clause, which is then `taken`."""
        if not is_call(call):
            return None
        rest = list(takewhile(lambda own: not _ends_clause(own), self._pieces[self._at + 1 :]))
        has_sign = len(rest) > 1 and rest[0].lower in ("=", "is", ":")
        word = call.text.partition("(")[0]
        if not (self._context.lexicon.is_query(word) or (has_sign and rest[1].kind == "set")):
            return None
        is_number_next = has_sign and rest[1].kind == "formula" and "(" in rest[1].text[1:]
        if is_number_next or (word.lower() in ("mpe", "map") and not has_sign):
            return None
        if not has_sign or rest[1].lower in ("true", "false") or rest[1].kind == "set":
            rest = rest[:2] if has_sign else list(takewhile(lambda own: own.kind == "word", rest))
        taken.update(range(self._at, self._at + len(rest) + 1))
        is_denied = words.DENYING.search(" ".join(self._gap).lower()) or self._gap[-1:] == ["¬"]
        answer = spelling(rest[1:]) if has_sign else "false" if is_denied else spelling(rest)
        return Answered(call.text, answer, call.line)

    def _take(self, piece: Piece) -> Iterator[Claim]:
        if piece.kind == "formula":
            yield from self._formula(piece)
        elif piece.kind == "relation":
            yield from self._relation(piece)
        elif self._sign and re.fullmatch(rf"{words.HEDGE}\.?", piece.lower):
            self._sign = replace(self._sign, text="≈") if self._sign.text == "=" else self._sign
        elif self._sign and piece.text in BLANKS:
            self._sign = None
        elif not (self._sign and piece.lower in ("just", "only", "exactly")):
            yield from self._end_chain() if self._sign else ()
            if piece.kind == "aside":
                self._asides.append(piece)
            else:
                self._gap = [*self._gap[-_MOST_WORDS:], piece.text]
                self._said = [*self._said[-_MOST_WORDS:], piece.text]

    def _relation(self, sign: Piece) -> Iterator[Claim]:
        if self._sign:
            self._sign = sign if self._sign.text == "=" else self._sign
            return
        gap = " ".join(self._gap).lower()
        goes_on = self._chain and (not gap or gap in _UNITS or _POINTING.match(f"{gap} "))
        if not goes_on:
            yield from self._end_chain()
            if label := _label(self._gap):
                name = re.sub(r"\W+", "_", "_".join(label)).strip("_") or "_"
                self._start(Side("", name, sign.line))
            elif not self._is_aside and _LEADING.fullmatch(" ".join(self._said)):
                self._chain = self._context.open_chain() if self._at <= len(self._said) else None
        self._sign, self._gap = sign, []

    def _link(self, chain: Chain, piece: Piece) -> Side | None:
        """The formula as the next side, if the words before it stand for a sign."""
        gap = " ".join(self._gap).lower().replace("approx.", "approx")
        is_whole_subject = (chain.before or [""])[-1].lower() not in words.PREPOSITIONS
        is_arithmetic = "P(" not in piece.text
        if gap == ":" and not chain.sides[1:] and "(" in chain.sides[0].text and is_arithmetic:
            return Side("=", piece.text, piece.line, is_number(piece.text) and is_whole_subject)
        is_firm = is_whole_subject or bool(chain.sides[1:])
        if pointing := _POINTING.match(f"{gap} "):
            if any(own.kind == "word" for own in self._pieces[self._at + 1 : self._at + 2]):
                return None
            gap, is_firm = gap[pointing.end() :] or "is", bool(chain.sides[1:]) and is_arithmetic
        sign = words.relation_of(gap)
        is_firm &= not pointing or sign in EQUALITIES
        return Side(sign, piece.text, piece.line, is_firm) if sign else None

    def _formula(self, piece: Piece) -> Iterator[Claim]:
        is_alone = self._formulas == [self._at] and is_call(piece) and not self._sign
        if is_alone and _POINTING_BACK.fullmatch(" ".join(self._said)):
            self._chain = self._context.open_chain()
        side = Side(self._sign.text if self._sign else "", piece.text, piece.line)
        link = self._chain and (side if self._sign else self._link(self._chain, piece))
        self._sign = None
        if self._chain and link:
            self._chain.sides.append(link)
        else:
            yield from self._end_chain()
            self._start(side)
        self._gap = []

    def _starts_clause(self, word: str) -> bool:
        """Between two formulas `and` does, as in `55% are men and 45% are women`."""
        is_between = bool(self._formulas) and self._formulas[0] < self._at < len(self._pieces) - 1
        is_between = is_between or self._at in self._formulas[1:]
        return word == "," or word.lower() in words.CLAUSE_STARTS or (word == "and" and is_between)

    def _start(self, side: Side) -> None:
        cuts = (at + 1 for at, word in enumerate(self._gap) if self._starts_clause(word))
        before = self._gap[max(cuts, default=0) :]
        earlier = self._said[: len(self._said) - len(before)]
        mood = self._mood()
        is_reason = any(word.lower() in words.REASONS for word in (*earlier[-1:], *before[:2]))
        is_part = before[-1:] == ["of"] or _SECOND_OPERAND.search(" ".join(self._said))
        self._chain = Chain(
            [side],
            before=before,
            earlier=earlier,
            mood="doubtful" if mood == "asserted" and is_part else mood,
            is_reason=is_reason or self._is_aside,
            is_denied=bool(words.DENYING.search(" ".join(before).lower())),
            row=self._context.row,
            named=self._named,
        )

    def _end_chain(self) -> Iterator[Claim]:
        chain, sign, asides = self._chain, self._sign, self._asides
        self._chain, self._sign, self._asides = None, None, []
        if chain is not None:
            formulas = " ".join(side.text for side in chain.sides)
            if sign is not None and re.search("[0-9(]", formulas):
                yield Unread(self._text, sign.line, f"a value must follow {sign.text}.")
            chain.after = list(takewhile(lambda word: not self._starts_clause(word), self._gap))
            if not (chain.sides[1:] or chain.after) and asides:
                # As in `0.3 (rain, no sprinkler)`.
                said = asides[0].inner
                is_plain = all(own.kind == "word" or own.text == "," for own in said)
                chain.after = [own.text for own in said if is_plain and own.text != ","]
            chain.is_denied |= bool(words.DENIED.match(" ".join(chain.after).lower()))
            if _NUMERAL.search(formulas):
                # A number is a claim, even in a question.
                chain.mood = "doubtful" if chain.mood == "asked" else chain.mood
            elif words.CRITERION.search(self._text):
                chain.mood = "asked"
            if self._context.is_new(chain):
                yield chain
        for aside in asides:
            yield from claims_of(aside.inner, self._context, is_aside=True)


def claims_of(pieces: Sequence[Piece], context: Context, is_aside: bool) -> Iterator[Claim]:
    for sentence in filter(None, sentences_in(pieces)):
        if len(sentence) > limits.SENTENCE_WORDS:
            raise TooLarge(f"a sentence may have {limits.SENTENCE_WORDS:,} words and formulas.")
        yield from _Reader(with_lists_paired(sentence), context, is_aside).claims()
