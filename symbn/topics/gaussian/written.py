"""A normal distribution or a symmetric matrix, as a student writes it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement, product
from typing import Literal, TypeAlias

import sympy

from symbn.algebra import arithmetic
from symbn.algebra.numbers import ONE
from symbn.algebra.simplify import is_zero
from symbn.asking.reading import words
from symbn.asking.reading.numbers import Copied, NumberReader
from symbn.asking.reading.precision import Written, fraction
from symbn.asking.shapes.numbers import Chains
from symbn.errors import ParseError, SymbnError
from symbn.language.questions import Reader, whole
from symbn.model.events import conjuncts, variables_of
from symbn.model.evidence import Do, Given, observed
from symbn.model.names import base_name, folded, timed
from symbn.working import expressions as ex

Moment: TypeAlias = Literal["mean", "variance", "sd", "covariance"]

_USAGE = "expected a mean and a variance, as in N(3, 1/2) or 'mean 3, variance 1/2'."
_USAGE_OF_SEVERAL = (
    "expected the means and the covariance matrix, as in N([1, 2], [[4, 2], [2, 5]])."
)
_NORMAL = r"(?:N|𝒩|(?i:normal|gaussian|gauss))"
_CALL = re.compile(rf"{_NORMAL} ?(?P<inside>[(\[].*[)\]])", re.DOTALL)
_SUBJECT = re.compile(
    rf"(?!{_NORMAL} ?\()(?P<subject>[^\n]+?) ?(?:[~∼¬=:]|\bis\b|\bare\b)"
    rf"(?: distributed as| an?| jointly)* ?(?={_NORMAL}\b)"
    r"|(?P<owner>[^\n]+?) ha(?:s|ve) (?:an? |the )?(?=(?:posterior )?mean)"
)
_IN_WORDS = re.compile(
    r"(?i)^(?:it is |an? |jointly |bivariate |multivariate )*(?:normal|gaussian)(?:ly)?"
    r"(?: distribut(?:ion|ed))?(?:,? with|[,:;])(?: an?| the)? "
)
_SQUARED = r"(?:²|\^ ?2|\^\{2\})"
_INDEX = r"(?:_?\{?(?P<index>[^\W²]+|[0-9t]+\|[0-9t]+)\}?)??"
_SIGN = r" ?(?:[=:≈]|is\b|are\b) ?"
_WORDS: dict[Moment, str] = {
    "mean": r"means?(?: vector)?|expectations?|expected values?",
    "covariance": r"covariances?(?: matrix)?|cov",
    "variance": r"variances?|var",
    "sd": r"standard deviations?|st\.?d?\.? ?dev\.?|s\.?d\.?|std",
}
_LETTERS: dict[Moment, str] = {
    "mean": rf"(?:μ|µ|mu|m|x̂){_INDEX}",
    "covariance": rf"(?:Σ|Sigma|P|C){_INDEX}",
    "variance": rf"(?:σ|sigma|s)(?:{_SQUARED}(?=_)|(?=[^ =]*{_SQUARED})){_INDEX}{_SQUARED}?",
    "sd": rf"(?:σ|sigma){_INDEX}",
}
_PRECISION = r"(?i:precision(?: matrix)?)|[JKΛΩ]|Lambda|Omega|(?:Σ|Sigma)(?:⁻¹|\^[({]?-1[)}]?)"
_BEFORE_WORD = r"(?i:(?:the |an? |its )?(?:posterior |conditional |filtered |smoothed )?)"
_AFTER_WORD = rf"(?!\w|\()(?: of (?P<of>[^\W\d][\w\[\]]*)(?={_SIGN}))?(?:{_SIGN}| of | )?"
_CALLS: dict[str, Moment] = {"e": "mean", "var": "variance", "cov": "covariance", "sd": "sd"}
_LABELLED_CALL = re.compile(
    rf"(?i)(?P<word>{'|'.join(_CALLS)}) ?"
    rf"[(\[](?P<inside>(?:[^()\[\]]|\([^()]*\)|\[[^\]]*\])+)[)\]]{_SIGN}"
)
_PARTS = r"[;\n]|,? (?:and|with|so|i\.e\.) |, |,(?=[^\W\d])"
_TRANSPOSED = re.compile(r"(?<=[)\]]) ?(?:\^ ?\{?(?:T|top|⊤)\}?|ᵀ|')$")
_SCALED = re.compile(
    r"\(*1\)? ?/ ?\(?(?P<before>[0-9]+)\)* ?[*·]? ?(?P<rest>\[.*\]|(?<=\))[^/]*&.*)"
    r"|(?P<whole>\[.*\]) ?/ ?(?P<after>[0-9]+)",
    re.DOTALL,
)
_SQUARE = re.compile(rf"\(?([0-9]*\.[0-9]+)\)? ?{_SQUARED}")
_ASIDE = re.compile(r" \(((?:sd|std|σ|standard deviation|variance)\b[^()]*[0-9])\)$")
_JSON = re.compile(r'\{\s*"(?:variables|mean|precision)"')


def _unwrapped(text: str) -> str:
    text = _TRANSPOSED.sub("", text.strip())
    while (inner := words.unbracketed(text)) != text:
        text = inner
    return text


def _entries(text: str, count: int) -> list[str]:
    """So many, from a list, or from the rows of a matrix in turn."""
    text = _unwrapped(text)
    if count == 1:
        return [text]
    if scaled := _SCALED.fullmatch(text):
        entries = _entries(scaled["rest"] or scaled["whole"], count)
        return [f"({own}) / {scaled['before'] or scaled['after']}" for own in entries]
    for separator in r"[;\n]", ", ", ",", r"(?<=\])(?=\[)", "[ &]+":
        pieces = words.split(separator, text)
        if len(pieces) > 1 and count % len(pieces) == 0:
            return [own for piece in pieces for own in _entries(piece, count // len(pieces))]
    raise ParseError(f"expected {count} values in '{text[:60]}'.")


def _chain(text: str, numbers: NumberReader, row: int) -> list[Written]:
    label = re.match(r"([^\W\d][\w ]*?) ?[=≈:]", text)
    if label and label[1] not in numbers.formulas.symbols:
        raise ParseError(f"it is unclear what '{label[1][:40]}' is. Write 'mean' or 'variance'.")
    try:
        return numbers.chain(text, row)
    except Copied:
        raise ParseError(f"expected a value, and '{text[:60]}' is a question.") from None


def _inside(call: str) -> str | None:
    """`3, 1/2` for N(3, 1/2)."""
    match = _CALL.fullmatch(call)
    inside = match and words.unbracketed(match["inside"])
    return inside if match and inside != match["inside"] else None


def _without_json(text: str) -> str:
    return words.unbracketed(text).replace('"', "") if _JSON.match(text) else text


def symmetric_matrix(text: str, names: Sequence[str], numbers: NumberReader) -> Chains:
    """The upper half, each entry with its mirror image."""
    own = r"[,;] ?".join(map(re.escape, names))
    lead = rf"^(?:variables: \[?{own}\]?[,;] )?(?:{_PRECISION}){_SIGN}"
    size = len(names)
    entries = _entries(re.sub(lead, "", _without_json(text)), size**2)
    places = combinations_with_replacement(range(size), 2)
    return [
        [
            w
            for own in {entries[a * size + b]: 0, entries[b * size + a]: 0}
            for w in _chain(own, numbers, row)
        ]
        for row, (a, b) in enumerate(places)
    ]


def _plain(names: str) -> str:
    """The same for `X[1]` and `x_1`."""
    return folded(re.sub(r"[\s_\[\]{}]", "", names))


def _in_any_order(given: Given) -> set[object]:
    settings = (Do(e) for item in given if isinstance(item, Do) for e in conjuncts(item.settings))
    return {*observed(given), *settings}


class NormalReader:
    """Reads the distribution of the variables with these `names`, under the evidence `given`."""

    def __init__(
        self, names: Sequence[str], given: Given, numbers: NumberReader, reader: Reader
    ) -> None:
        self._names, self._given, self._numbers, self._reader = names, given, numbers, reader
        self._order = list(names)
        """That in which the answer lists them."""
        self._said: dict[tuple[Moment, frozenset[str]], list[str]] = {}
        self._usage = _USAGE_OF_SEVERAL if names[1:] else _USAGE

    def _variables(self, text: str) -> list[str]:
        """Those that `X, Y | Z=5` names. Its evidence may be left out, but may not be another."""
        subject, bar, evidence = words.unbracketed(text).replace(" given ", " | ").partition("|")
        listed = [self._name(own) for own in words.split("[,;]| and ", _unwrapped(subject))]
        if bar and not self._is_evidence(evidence.strip()):
            raise ParseError(f"'{text[:60]}' has other evidence than the question.")
        return listed

    def _is_evidence(self, text: str) -> bool:
        """Its variables will do without their values, as in `p(x | y)`."""
        if _plain(text) == _plain(",".join(v.name for v in variables_of(*observed(self._given)))):
            return True
        reader = self._reader
        asked = reader.question(reader.parse(whole(f"P({self._names[0]} > 0 | {text})")))
        return _in_any_order(ex.evidence_of(asked)) == _in_any_order(self._given)

    def _name(self, text: str) -> str:
        """Also `x`, `X_1` and, if no other step is asked about, `X`."""
        for spelling in str, base_name:
            found = [name for name in self._names if _plain(spelling(name)) == _plain(text)]
            if exact := [name for name in found if name == text] or (len(found) == 1 and found):
                return exact[0]
        raise ParseError(f"'{text[:60]}' is not what the question asks about.")

    def _owners(self, index: str | None) -> list[str]:
        """Those that the subscript of a letter names. It may also be the step, or say nothing."""
        steps = {str(time.step) for time in map(timed, self._names) if time}
        index = index and unicodedata.normalize("NFKC", index)
        if (
            not index
            or index in ("t", "post", "posterior", "new")
            or {index.split("|")[0]} == steps
        ):
            return []
        is_pair = len(index) == 2 and all(folded(own) in map(folded, self._names) for own in index)
        return list(map(self._name, index if is_pair else [index]))

    def _label(self, piece: str) -> tuple[Moment, list[str], str] | None:
        """The kind of moment that it starts with, the variables that it names, and the rest."""
        if call := _LABELLED_CALL.match(piece):
            return (
                _CALLS[call["word"].lower()],
                self._variables(call["inside"]),
                piece[call.end() :],
            )
        for kind, word in _WORDS.items():
            if match := re.match(f"{_BEFORE_WORD}(?i:{word}){_AFTER_WORD}", piece):
                return kind, [self._name(match["of"])] if match["of"] else [], piece[match.end() :]
        if re.match(f"(?:σ|sigma)2{_SIGN}", piece):
            raise ParseError("the 2 after σ may be a square or a step. Write σ^2 or σ_2.")
        for kind, letter in _LETTERS.items():
            if match := re.match(letter + _SIGN, piece):
                return kind, self._owners(match["index"]), piece[match.end() :]
        # A filter calls the mean of X just x.
        if (
            (match := re.match(rf"(\w+){_SIGN}", piece))
            and match[1].islower()
            and self._is_own(match[1])
        ):
            return "mean", [self._name(match[1])], piece[match.end() :]
        return None

    def _note(self, kind: Moment, owners: Sequence[str], text: str) -> None:
        size, order = len(self._order), self._order
        places: list[tuple[str, ...]] = [(name,) for name in order]
        if owners:
            if len(owners) > 1 + (kind == "covariance"):
                raise ParseError(self._usage)
            places = [tuple(owners)]
        elif kind == "covariance" or (kind == "variance" and size > 1 and text.count("[") > 2):
            is_single = size == 2 and not re.search(r"[,;&\n]|[0-9] -?[0-9]", _unwrapped(text))
            places = [tuple(order)] if is_single else list(product(order, order))
        for place, entry in zip(places, _entries(text, len(places)), strict=True):
            own: Moment = kind
            if kind in ("variance", "covariance"):
                own = "covariance" if len(set(place)) > 1 else "variance"
                if own == "variance" and (square := _SQUARE.fullmatch(entry)):
                    own, entry = "sd", square[1]
            self._said.setdefault((own, frozenset(place)), []).append(entry)

    def _positional(self, text: str, owners: Sequence[str] = ()) -> None:
        """`3, 1/2`, as in N(3, 1/2), where each may have its label."""
        if (first := re.match(r"([^\W\d][\w\[\]]*) ?[;|] ?(?=.*,)", text)) and self._is_own(
            first[1]
        ):
            text = text[first.end() :]
        pairs = (words.split(separator, text) for separator in (", ", ";", ",", r"\n"))
        if (pair := next((own for own in pairs if len(own) == 2), None)) is None:
            raise ParseError(self._usage)
        defaults: tuple[Moment, Moment] = "mean", "covariance"
        for kind, piece in zip(defaults, pair, strict=True):
            moment, named, rest = self._label(piece) or (kind, [], piece)
            self._note(moment, named or owners, rest)

    def _is_own(self, text: str) -> bool:
        try:
            return bool(self._name(text)) and text not in self._numbers.formulas.symbols
        except SymbnError:
            return False

    def _labelled(self, text: str) -> None:
        """A piece without a label goes on with the list before it."""
        parts: list[tuple[Moment, list[str], list[str]]] = []
        for piece in words.split(_PARTS, text):
            subject = _SUBJECT.match(piece)
            calls = words.split(
                rf"[=≈](?= ?{_NORMAL} ?\()", piece[subject.end() if subject else 0 :]
            )
            if all(insides := list(map(_inside, calls))):
                owners = self._subject(subject) if subject else ()
                for inside in filter(None, insides):
                    self._positional(inside, owners)
            elif label := self._label(piece):
                parts.append((label[0], label[1], [label[2]] if label[2] else []))
            elif parts:
                parts[-1][2].append(piece)
            else:
                return self._positional(words.unbracketed(text))
        for kind, owners, pieces in parts:
            self._note(kind, owners, "; ".join(pieces))
        return None

    def _subject(self, match: re.Match[str]) -> list[str]:
        subject = match["subject"] or match["owner"]
        subject = re.sub(r"^(?:[Ppf] ?(?=\()|(?i:the )?(?i:posterior)(?: of |$))", "", subject)
        return self._variables(subject) if subject else self._order

    def _without_subject(self, text: str) -> str:
        listed = re.match(r"variables: (?P<subject>.+?)[,;] (?=mean)", text)
        if (match := listed or _SUBJECT.match(text)) is None or match[0].lower().startswith(
            "it is"
        ):
            return text
        if sorted(order := self._subject(match)) != sorted(self._names):
            # Each variable may have a distribution of its own.
            return text
        self._order = order
        return text[match.end() :]

    def _values(self, kind: Moment, names: Sequence[str], row: int) -> Iterator[Written]:
        for text in dict.fromkeys(self._said.get((kind, frozenset(names)), ())):
            yield from _chain(text, self._numbers, row)

    def _spread(self, name: str, row: int, in_deviations: bool) -> list[Written]:
        variances, deviations = (list(self._values(own, [name], row)) for own in ("variance", "sd"))
        if any(own.value is None or own.value.is_negative for own in deviations):
            raise ParseError("a standard deviation is a number that is not negative.")
        if not variances:
            return deviations if in_deviations else list(map(_squared, deviations[:1]))
        if in_deviations or not all(_is_root(own, variances[0]) for own in deviations):
            raise ParseError("the standard deviation is not the root of the variance. Give one.")
        return variances

    def read(self, text: str, in_deviations: bool, places: Iterable[tuple[str, ...]]) -> Chains:
        """For each of the `places`, the mean of one variable or the covariance of two.

        A standard deviation stays as it is if the answer is `in_deviations`, and else is squared.
        """
        text = self._without_subject(_without_json(text))
        self._labelled(_ASIDE.sub(r", \1", _IN_WORDS.sub("", text)))
        chains = [
            self._spread(names[0], row, in_deviations)
            if len(set(names)) < len(names)
            else list(self._values("covariance" if names[1:] else "mean", names, row))
            for row, names in enumerate(places)
        ]
        if not all(chains):
            raise ParseError(self._usage)
        return chains


def _squared(deviation: Written) -> Written:
    """With the room that its last digit leaves, if it has enough of them."""
    square = arithmetic.power(deviation.value, 2 * ONE)
    if deviation.unit is None or deviation.unit >= 1 or deviation.digits < 2:
        return Written(square)
    return replace(deviation, value=square, unit=2 * deviation.unit * deviation.number)


def _is_root(deviation: Written, variance: Written) -> bool:
    """As far as their digits go."""
    if variance.value is None or deviation.value is None or variance.value.is_negative:
        return False
    is_exact = is_zero(deviation.value**2 - variance.value)
    if is_exact or not (deviation.value.is_number and variance.value.is_number):
        return is_exact
    root, unit = fraction(sympy.sqrt(variance.value)), deviation.unit or 0
    room = unit / 2 + (variance.unit or 0) / (4 * root) if root else unit
    return bool(abs(fraction(deviation.value) - root) <= room)
