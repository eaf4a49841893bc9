"""What a sentence says of the graph: independences, trails, and whether one is blocked."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from symbn.language.prose import independences, words
from symbn.language.prose.claims import Blocking, Condition, Independence, Trail
from symbn.language.prose.names import ShortNames
from symbn.language.prose.pieces import Piece
from symbn.model.events import Is
from symbn.model.names import state_text
from symbn.model.variable import Variable

_TRAIL = re.compile(r"@ (?:(?:->|<-|--) @ )+")
# Students give a hidden cause a name of their own, as in X <- U -> Y.
_CONFOUNDED_TRAIL = re.compile(r"@ (?:(?:->|<-|--|<->|<- \w+ ->) @ )+")
_BLOCKING = re.compile(
    r"(?:(?:the|this|that) (?:only )?(?:path|trail) is |^(?=\S+ (?:(?:by|at) @ )?$)|(?<=: )"
    r"|(?<=[->] @ )is |(?<=so ))(?:now |therefore |thus )?(?P<not>not )?"
    r"(?:(?P<open>open|active|unblocked)|blocked|inactive|closed) "
    r"(?:given (?P<given>@ (?:(?:,|and) @ (?!is ))*))?"
    r"|(?P<opens>opens|unblocks|activates) (?:it|the (?:path|trail|collider|v-structure)) "
    r"|(?P<before>(?:does not|doesn't|fails to) (?:block|close) (?:[\w-]+ ){0,4})(?=@ [-<])"
)
_OTHER_EVIDENCE = re.compile(
    rf"{words.SUPPOSING.pattern}|{independences.MARGINALLY.pattern}"
    r"|\b(?:when|once|until|usually|general|without)"
)
_LINKS = {"->": "-> --> → ⟶", "<-": "<- <-- ← ⟵", "--": "--", "<->": "<-> <--> ↔"}
_ARROWS = {spelling: link for link, own in _LINKS.items() for spelling in own.split()}
_MOST_ANTECEDENTS = 4


def _token(piece: Piece, members: tuple[str, ...] | None) -> str:
    if members is not None:
        return "@" if members else "∅"
    if piece.kind == "perp":
        return "¬⊥" if re.search("not|[¬!/\u0338⊬]", piece.text) else "⊥"
    if piece.kind in ("formula", "aside", "set"):
        return "#"
    return _ARROWS.get(piece.text) or re.sub(r"[\s@]", "_", piece.lower)


class Skeleton:
    """A sentence with its variables blanked out, and which pieces its parts come from.

    What is found in it comes with the place of its first piece, and its pieces are then `taken`.
    """

    def __init__(self, pieces: Sequence[Piece], names: ShortNames, earlier: Sequence[str]) -> None:
        """`earlier` are the variables that the sentences before have named last."""
        self._pieces, self._names, self._earlier = pieces, names, earlier
        self._members = list(map(self._named, pieces))
        self._tokens = list(map(_token, pieces, self._members))
        self._text = "".join(f"{token} " for token in self._tokens)
        starts = accumulate((len(token) + 1 for token in self._tokens), initial=0)
        self._places = {start: at for at, start in enumerate(starts)}

    def _named(self, piece: Piece) -> tuple[str, ...] | None:
        if piece.kind == "set":
            found = [self._named(own) for own in piece.inner if own.kind == "word"]
            return None if None in found else tuple(name for own in found for name in own or ())
        name, _, state = piece.text.strip('"').partition("=")
        if piece.kind != "word" or (name in ("a", "i") and not self._names.is_own(name)):
            return None
        own = self._names.spelt_out(name.removesuffix("'s"))
        own = own or (self._names.find(name) if len(name) == 1 else None)
        if isinstance(own, Variable) and state:
            own = self._names.setting(own, state)
        if isinstance(own, Is):
            return (f"{own.variable}={state_text(own.state)}",)
        return None if own is None else (str(own),)

    def _span(self, match: re.Match[str], group: int | str = 0) -> range:
        return range(self._places[match.start(group)], self._places[match.end(group)])

    def _group(self, match: re.Match[str], name: str) -> tuple[str, ...]:
        span = self._span(match, name) if match.groupdict().get(name) else ()
        return tuple(own for at in span for own in self._members[at] or ())

    def _matches(self, pattern: re.Pattern[str], taken: set[int]) -> Iterator[re.Match[str]]:
        for start, at in self._places.items():
            match = None if at in taken else pattern.match(self._text, start)
            if match and taken.isdisjoint(self._span(match)) and independences.is_statement(match):
                taken.update(self._span(match))
                yield match

    def trails(self, taken: set[int]) -> Iterator[tuple[int, Trail]]:
        if "-" not in self._text:
            return
        pattern = _CONFOUNDED_TRAIL if self._names.has_hidden else _TRAIL
        for match in self._matches(pattern, taken):
            span = self._span(match)
            names = [self._members[at] or () for at in span if self._tokens[at] == "@"]
            if all(len(own) == 1 for own in names):
                between = map(str.strip, match[0].split("@")[1:-1])
                links = tuple("<->" if " " in own else own for own in between)
                line = self._pieces[span[0]].line
                yield span[0], Trail(tuple(own[0] for own in names), links, line)

    def blockings(self) -> Iterator[tuple[int, Blocking]]:
        """Only where the words leave the evidence as it is, and speak of one trail."""
        for match in _BLOCKING.finditer(self._text):
            clause = re.split(r"\b(?:but|however) ", self._text[: match.start()])[-1]
            around = clause + self._text[match.end() :][:40]
            at = self._places.get(match.end() if match["before"] else match.start())
            if at is not None and not _OTHER_EVIDENCE.search(around):
                is_open = any(match.group("open", "opens", "before")) != bool(match["not"])
                yield (
                    at,
                    Blocking(is_open, self._pieces[at].line, self._group(match, "given") or None),
                )

    def named(self) -> tuple[str, ...]:
        return tuple(own for members in self._members for own in members or ())

    def observed(self) -> tuple[str, ...]:
        matches = independences.OBSERVING.finditer(self._text) if "@" in self._text else ()
        return tuple(own for m in matches for name in m.groupdict() for own in self._group(m, name))

    def conditions_outside(self, taken: set[int]) -> Iterator[tuple[int, Condition]]:
        """As in `Given A, P(J) = 0.9`, each with the place of the formula beside it."""
        for match in independences.CONDITION.finditer(self._text) if "@" in self._text else ():
            span = self._span(match) if match.start() in self._places else range(0)
            if span and taken.isdisjoint(span):
                is_denied = words.is_negation((match["state"] or "is so").split()[-1])
                own = Condition(self._group(match, "given"), is_denied)
                if self._tokens[span.stop : span.stop + 2] == [",", "#"] and not span.start:
                    yield span.stop + 1, own
                elif self._tokens[max(span.start - 2, 0) : span.start] == ["=", "#"]:
                    yield from [(span.start - 1, own)] * (span.stop == len(self._tokens))

    def independences(self, taken: set[int]) -> Iterator[tuple[int, Independence]]:
        patterns = [independences.SIGNED] if "⊥" in self._text else []
        patterns += independences.SPOKEN if re.search("dep|sep|connected|ci ", self._text) else []
        for pattern in patterns:
            for match in self._matches(pattern, taken):
                yield self._span(match)[0], self._independence(match)

    def _independence(self, match: re.Match[str]) -> Independence:
        sense, start = independences.sense_of(match), self._span(match)[0]
        left, right = self._group(match, "left"), self._group(match, "right")
        both = () if left else self._names.in_plural(match[0].split()[:4])
        given = self._group(match, "before") + self._group(match, "given")
        has_condition = bool(given) or sense.is_marginal or "⊥" in match["quality"]
        return Independence(
            left or both[:1],
            right or both[1:],
            given if has_condition else None,
            holds=sense.holds,
            is_separation=bool(re.search("separat|connected", match["quality"])),
            line=self._pieces[start].line,
            mood=sense.mood,
            is_conditional=sense.is_conditional and not has_condition,
            antecedents=self._antecedents(start),
        )

    def _antecedents(self, end: int) -> tuple[str, ...]:
        named = (own for members in self._members[:end] for own in members or () if "=" not in own)
        return tuple(dict.fromkeys(reversed([*self._earlier, *named])))[:_MOST_ANTECEDENTS]

    def last_named(self) -> tuple[str, ...]:
        return self._antecedents(len(self._pieces))[::-1]

    def has_unread_statement(self, taken: set[int]) -> bool:
        """A ⊥ that is left over, or words that call named variables independent."""
        left = "".join("; " if at in taken else f"{own} " for at, own in enumerate(self._tokens))
        return bool(independences.SAYS_MORE.search(left)) or any(
            "⊥" in clause or ("@" in clause and independences.CALLS_INDEPENDENT.search(clause))
            for clause in re.split(r"[;:] |\b(?:so|because|since|but) ", left)
        )
