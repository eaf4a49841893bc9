"""What a sentence says of the graph: independences, in signs or in words, and trails."""

import re
from collections.abc import Iterator, Sequence

from symbn.language.prose import words
from symbn.language.prose.claims import Blocking, Independence, Mood, Trail
from symbn.language.prose.names import ShortNames
from symbn.language.prose.pieces import Piece
from symbn.model.events import Is
from symbn.model.names import state_text
from symbn.model.variable import Variable

# These patterns run over a sentence in which @ stands for each variable or set of them.
_GRAMMAR = (
    "is|are|and|or|not|given|by|of|from|on|to|if|when|once|so|because|since|as|but|which|only|alone"
    "|conditional|conditioned|knowing|become|becomes|remain|would|does|do|indep|dep|d-?sep|d-?con"
)
_FILLER = rf"(?:(?!(?:{_GRAMMAR})\w*\b)[a-z][a-z']* )"
_PHRASE = rf"(?:(?:the|a|an|both) {_FILLER}??)?@ {_FILLER}?"
_NOT_A_SUBJECT = r"(?!@ (?:is|are|has|blocks) )"
_PHRASES = rf"{_PHRASE}(?:(?:, and|,|and) {_NOT_A_SUBJECT}{_PHRASE})*"
_LIST = r"@ (?:(?:, |and |∪ )?@ )*?"
_WHOLE_LIST = r"@ (?:(?:, |and |∪ )?@ (?!⊥|¬⊥|is |are |and @ are ))*"
_KNOWN = r"(?:(?:is|are|being) (?:observed|known|given|fixed) )"
_CONDITION = (
    r"(?:, )?(?:(?:given|by|condition(?:al|ed|ing) on|knowing|(?:after|when) (?:observing|conditioning on)"
    r"|(?:once|when|if) we (?:know|observe|condition on)|(?:once|when|if)(?= [^,]*(?:observed|known|given|fixed)))"
    rf" (?:only |just |that )?(?:(?P<given>{_PHRASES}){_KNOWN}?|(?P<nothing>nothing|no evidence|the empty set|∅) ))"
)
_ADVERBS = (
    r"(?P<adverbs>(?:(?:not|no longer|conditionally|cond\.|marginally|unconditionally|a priori|also"
    r"|still|indeed|therefore|thus|then|now|clearly|mutually|guaranteed|necessarily|to be|be) )*)"
)
_QUALITY = r"(?P<quality>indep(?:endent|\.)?|dependent|d-?\ ?(?:separated|connected)|separated|ci)"
_VERB = r"(?P<verb>is|are|isn't|aren't|becomes?|remains?|would|must|were)"
_PRONOUN = (
    r"(?:they|it|these|the two(?: [a-z]+)?|the [a-z]+s|(?:the|these|both) (?:two )?variables) "
)
_BEFORE = rf"(?:(?:given|conditioned on|conditional on|knowing) (?:only )?(?P<before>{_PHRASE}(?:and {_PHRASE})*)(?:alone )?(?:, |(?=they |the )))?"
_SPOKEN = [
    re.compile(_BEFORE + form)
    for form in (
        rf"(?:(?P<left>{_PHRASE}(?:and {_PHRASE})*)|{_PRONOUN})(?:{_VERB} )?{_ADVERBS}{_QUALITY} "
        rf"(?:of|from|on|to) (?P<right>{_PHRASES}){_CONDITION}?",
        rf"(?:(?P<left>{_PHRASE})(?:and|,) (?P<right>{_PHRASE})(?:{_VERB} )?|{_PRONOUN}(?P<verb2>are|aren't|become|would) )"
        rf"{_ADVERBS}{_QUALITY} (?:(?:of|from|on) (?:each other|one another) )?{_CONDITION}?",
        rf"(?P<given>{_PHRASES})(?P<adverbs>(?:does not |do not |doesn't )?)(?P<quality>d-?separates?) "
        rf"(?P<left>{_PHRASE})(?:from|and) (?P<right>{_PHRASES})",
    )
]
_SIGNED = re.compile(
    rf"{_BEFORE}(?P<adverbs>(?:not|¬|~) )?(?P<left>{_LIST})(?P<quality>¬?⊥) (?P<right>{_WHOLE_LIST})"
    rf"(?:(?:\||given|, given) (?:(?P<given>{_WHOLE_LIST})|(?P<nothing>∅) ))?"
)
_TRAIL = re.compile(r"@ (?:(?:->|<-|--) @ )+")
_IS_STATEMENT = re.compile(rf"\b(?:is|are|becomes?) (?:\S+ ){{0,2}}{_QUALITY} ")
_UNREAD_CONDITION = re.compile(
    r"\b(?:given|once|when|knowing|known|observ\w+|condition\w+|until|would) "
)
_BLOCKING = re.compile(
    r"(?:(?:the|this|that) (?:only )?(?:path|trail) is |^(?=\S+ (?:by @ |at @ )?$)|(?<=: )|(?<=so ))"
    r"(?:now |therefore |thus )?(?P<not>not )?(?:(?P<open>open|active|unblocked)|blocked|inactive|closed) "
)
_OTHERWISE = re.compile(
    rf"{words.SUPPOSING.pattern}|\b(?:when|once|until|usually|general)|marginal|normally|initially|default|priori|without|no evidence"
)
_MARGINALLY = re.compile(
    "marginal|uncond|priori|normally|initially|originally|by default|on their own"
    "|(?:no|without(?: any)?) (?:evidence|observ|condition)|nothing is (?:observed|given)"
)
_DEFINING = re.compile(r"(?:if|iff|means|requires|exactly when|only if|\?) ")
_DENIED = re.compile(rf"(?:{words.DENIED.pattern}|fails) ")
_MOST_ANTECEDENTS = 4
_LINKS = {"->": "->", "-->": "->", "→": "->", "⟶": "->", "<-": "<-", "<--": "<-", "←": "<-"}
_LINKS |= {"⟵": "<-", "--": "--"}


class Skeleton:
    """A sentence with its variables blanked out, and which pieces its parts come from."""

    def __init__(self, pieces: Sequence[Piece], names: ShortNames, earlier: Sequence[str]) -> None:
        """`earlier` are the variables that the sentences before have named last."""
        self._pieces, self._names, self._earlier = pieces, names, earlier
        self._members = list(map(self._named, pieces))
        self.text, self._starts = "", {}
        for at, piece in enumerate(pieces):
            self._starts[len(self.text)] = at
            self.text += f"{self._token(piece, self._members[at])} "
        self._starts[len(self.text)] = len(pieces)

    def _named(self, piece: Piece) -> tuple[str, ...] | None:
        if piece.kind == "set":
            found = [self._named(own) for own in piece.inner if own.kind == "word"]
            return None if None in found else tuple(name for own in found for name in own or ())
        name, _, state = piece.text.strip('"').partition("=")
        if piece.kind != "word" or name.lower() in ("a", "i") and not name.isupper():
            return None
        own = self._names.spelt_out(name.removesuffix("'s"))
        own = own or (self._names.find(name) if len(name) == 1 else None)
        if isinstance(own, Variable) and state:
            own = self._names.setting(own, state)
        if isinstance(own, Is):
            return (f"{own.variable}={state_text(own.state)}",)
        return None if own is None else (str(own),)

    def _token(self, piece: Piece, members: tuple[str, ...] | None) -> str:
        if members is not None:
            return "@" if members else "∅"
        if piece.kind == "perp":
            return "¬⊥" if re.search("not|[¬!/\u0338⊬]", piece.text) else "⊥"
        if piece.kind in ("formula", "aside", "set"):
            return "#"
        return _LINKS.get(piece.text) or piece.lower.replace(" ", "_").replace("@", "#")

    def span(self, match: re.Match[str], group: int | str = 0) -> range:
        return range(self._starts[match.start(group)], self._starts[match.end(group)])

    def _group(self, match: re.Match[str], name: str) -> tuple[str, ...]:
        if not match.groupdict().get(name):
            return ()
        return tuple(own for at in self.span(match, name) for own in self._members[at] or ())

    def _matches(self, pattern: re.Pattern[str], taken: set[int]) -> Iterator[re.Match[str]]:
        for start, at in self._starts.items():
            match = None if at in taken else pattern.match(self.text, start)
            if match and match.end() in self._starts and taken.isdisjoint(self.span(match)):
                taken.update(self.span(match))
                yield match

    def trails(self, taken: set[int]) -> Iterator[tuple[range, Trail]]:
        for match in self._matches(_TRAIL, taken) if re.search("->|<-|--", self.text) else ():
            span = self.span(match)
            names = [self._members[at] or () for at in span[::2]]
            if all(len(own) == 1 for own in names):
                line, links = self._pieces[span[0]].line, tuple(match[0].split()[1::2])
                yield span, Trail(tuple(own[0] for own in names), links, line)

    def blockings(self) -> Iterator[tuple[int, Blocking]]:
        """Only where the words leave the evidence as it is, and speak of one trail."""
        for match in _BLOCKING.finditer(self.text):
            clause = re.split(r"\b(?:but|however) ", self.text[: match.start()])[-1]
            if not (
                _OTHERWISE.search(clause + self.text[match.end() :][:40])
                or match.start() not in self._starts
            ):
                at, is_open = self._starts[match.start()], bool(match["open"]) != bool(match["not"])
                yield at, Blocking(is_open, self._pieces[at].line)

    def independences(self, taken: set[int], mood: Mood) -> Iterator[tuple[range, Independence]]:
        patterns = [_SIGNED] if "⊥" in self.text else []
        patterns += _SPOKEN if re.search("dep|separat|connected|ci ", self.text) else []
        for pattern in patterns:
            for match in self._matches(pattern, taken):
                yield self.span(match), self._independence(match, mood)

    def _independence(self, match: re.Match[str], mood: Mood) -> Independence:
        parts, before, after = (
            match.groupdict(),
            self.text[: match.start()],
            self.text[match.end() :],
        )
        modifiers = f"{parts.get('verb') or parts.get('verb2') or ''} {parts['adverbs'] or ''}"
        denials = (
            re.search(r"\bnot |n't |no longer|[¬~] ", modifiers),
            re.fullmatch(r"dependent|.*connected|¬⊥", parts["quality"]),
            words.DENYING.search(before.rstrip()),
            _DENIED.match(after),
        )
        given = self._group(match, "before") + self._group(match, "given")
        is_marginal = parts.get("nothing") or _MARGINALLY.search(
            before[-40:] + match[0] + after[:20]
        )
        has_condition = bool(given or is_marginal or "⊥" in parts["quality"])
        rest = re.split(r"\b(?:so|because|since|but|hence|thus) |: |# ", after)[0]
        is_conditional = "cond" in modifiers or _UNREAD_CONDITION.search(
            f"{before[-200:]}{modifiers}{rest}"
        )
        if _DEFINING.match(after) or re.fullmatch(r"(?:is|are) ", before):
            mood = "asked"
        elif mood == "asserted" and (
            re.match(r"(?:only|until|unless|except|or|\|) |, [a-z]+ (?:\. )?$", after)
            or re.search(r"@ (?:,|and) $", before)
        ):
            mood = "doubtful"
        left, right = self._group(match, "left"), self._group(match, "right")
        both = self._names.in_plural(match[0].split()[:4]) if not left else ()
        return Independence(
            left or both[:1],
            right or both[1:],
            given if has_condition else None,
            holds=sum(map(bool, denials)) % 2 == 0,
            is_separation=bool(re.search("separat|connected", parts["quality"])),
            line=self._pieces[self.span(match)[0]].line,
            mood=mood,
            is_conditional=bool(is_conditional) and not has_condition,
            antecedents=self._antecedents(self.span(match)[0]),
        )

    def _antecedents(self, end: int) -> tuple[str, ...]:
        named = (own for members in self._members[:end] for own in members or () if "=" not in own)
        return tuple(dict.fromkeys(reversed([*self._earlier, *named])))[:_MOST_ANTECEDENTS]

    def last_named(self) -> tuple[str, ...]:
        return self._antecedents(len(self._pieces))[::-1]

    def has_unread_statement(self, taken: set[int]) -> bool:
        """A ⊥ that is left over, or words that call named variables independent."""
        left = (token if at not in taken else ";" for at, token in enumerate(self.text.split()))
        clauses = re.split(r"[;:] |\b(?:so|because|since|but) ", " ".join(left) + " ")
        return any("⊥" in own or ("@" in own and _IS_STATEMENT.search(own)) for own in clauses)
