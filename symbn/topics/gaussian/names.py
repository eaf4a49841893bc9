"""Which names in an equation are symbols, and which are more likely slips for a variable."""

import re
from collections.abc import Iterable, Sequence

import sympy

from symbn.errors import ModelError, ParseError, located, nearest
from symbn.language.scope import Scope
from symbn.language.sentences import Sentences
from symbn.language.syntax import Node
from symbn.language.variable_formulas import names_in
from symbn.model.formulas import Formula, Number
from symbn.model.names import base_name, folded, timed, variable_text
from symbn.model.variable import Variable
from symbn.topics.gaussian.combinations import Combination, NotLinear, real

NO_TERM = (
    "noise is no term of a formula. Write Y ~ N(2 X + 1, 9) for Y = 2 X + 1 plus noise of "
    "variance 9."
)
_NOISE = re.compile(r"(?:e|eps|epsilon|[εϵη]|eta|err|error|noise)(?:_\w+|[0-9]+|[A-Z])?|\w+_t")
_INFINITE = "oo", "inf", "infinity"
_OF_A_MEAN = re.compile(r"(?:mu|μ|mean|pi|nu|xi)(?![a-z])|mu|mean")
_LETTER = re.compile(r"[^\W\d_][0-9]*")


def _key(name: str) -> str:
    return folded(name).replace("_", "")


def _added(node: Node, found: Combination) -> list[Node]:
    """The symbols without quotes that multiply no variable."""
    added = {symbol.name for symbol in found.constant.free_symbols}
    return [own for own in names_in(node) if own.text in added and own.kind == "name"]


class Lookalikes:
    """Finds the variable that a symbol may have been typed for."""

    def __init__(self, variables: Iterable[str]) -> None:
        names = list(variables)
        bases = [time.base for time in map(timed, names) if time]
        self._by_key = {_key(f"{base}t"): base for base in bases}
        self._by_key |= {_key(base): base for base in map(base_name, names)}
        self.reserved = (*_INFINITE, "t") if bases else _INFINITE
        """Without quotes, these are no symbols anywhere."""

    def respelt(self, symbol: str) -> str | None:
        """X for `x`, X2 for `x_2`, and over time X for `x_t`."""
        return self._by_key.get(_key(symbol))

    def scaled(self, symbol: str) -> str | None:
        """X for `betaX` or `ax`, but not for `mu_X`."""
        for cut in () if _OF_A_MEAN.match(symbol) else range(1, len(symbol)):
            scale, rest = symbol[:cut], symbol[cut:]
            found = None if "_" in (scale[-1], rest[0]) else self.respelt(rest)
            if found and (_LETTER.fullmatch(scale) or rest[0].isupper()):
                return found
        return None

    def misspelt(self, symbol: str) -> str | None:
        return nearest(base_name(symbol), self._by_key.values())

    def is_unlike_symbol(self, symbol: str) -> bool:
        is_word = symbol[3:] and not _OF_A_MEAN.match(symbol)
        return symbol[0].isupper() or bool(is_word and self.misspelt(symbol))

    def needs_quotes(self, symbol: str) -> bool:
        """Whether it may be refused where it is added to a mean."""
        is_alike = self.respelt(symbol) or self.scaled(symbol) or _NOISE.fullmatch(symbol)
        return bool(is_alike or self.is_unlike_symbol(symbol))


class Formulas:
    """A name is a variable if it has a line, and otherwise a symbol."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names, self._alike = set(names), Lookalikes(names)
        self._bases = {time.base for name in names if (time := timed(name))}
        self._children: dict[str, set[str]] = {}
        self._doubts: list[tuple[str, Node, str]] = []
        """A variable, a symbol in its mean, and the variable that this may stand for."""
        self._sentences = Sentences(Scope(list(map(real, names)), self._find))

    def _find(self, name: str) -> Variable | None:
        time = timed(name)
        is_known = time.base in self._bases if time else name in self._names
        return real(name) if is_known else None

    def _hint(self, name: str) -> str:
        return f" Did you mean '{near}'?" if (near := self._alike.misspelt(name)) else ""

    def _symbol(self, name: Node) -> Formula | None:
        text = name.text
        if self._find(text):
            return None
        if timed(text):
            raise ModelError(
                f"{text} has no equation. Add one or, for a known input, its values, as in "
                f"{base_name(text)}[1..3] := 1, 0, -1.{self._hint(text)}",
                name.place,
            )
        if text in self._bases:
            raise ModelError(f"{text} changes over time. Name a step: {text}[t].", name.place)
        if name.kind == "name" and text in _INFINITE:
            raise ModelError(
                "no number here can be infinite. For a flat prior, give the variance a symbol, as "
                "in X ~ N(0, v), and ask for a limit: limit(E(X | Y=1), v, oo).",
                name.place,
            )
        if name.kind == "name" and text in self._alike.reserved:
            raise ModelError(
                "the step t is no number in a formula. Count it in a variable: T[0] := 0, and "
                "T[t] := T[t-1] + 1. If it is a symbol, put it in quotes.",
                name.place,
            )
        return Number(sympy.Symbol(text))

    def combination(self, node: Node, products: Sequence[Node] = ()) -> Combination:
        """The `products` are names such as `aX`."""

        def symbol(name: Node) -> Formula | None:
            return None if name in products else self._symbol(name)

        with located(node.place):
            try:
                return Combination.of(self._sentences.formula(node, symbol))
            except NotLinear as error:
                advice = "A name that has a line of its own is a variable, and no symbol."
                raise ModelError(f"{error.message} {advice}") from None

    def mean(self, node: Node, subject: str) -> Combination:
        """A symbol that stands in the place of a variable is more likely a slip for one."""
        found, subject = self.combination(node), base_name(subject)
        parents, products = set(map(base_name, found.weights)), []
        for name in _added(node, found):
            respelt, scaled = self._alike.respelt(name.text), self._alike.scaled(name.text)
            is_product = self._sentences.letters(name, takes_symbol=True)
            if is_product and scaled not in (subject, *parents):
                products.append(name)
            elif not respelt and scaled != subject and self._alike.is_unlike_symbol(name.text):
                raise ModelError(
                    f"{name.text} has no equation. Add one, such as {name.text} ~ N(0, 1), or, if "
                    f"it is a symbol, put it in quotes.{self._hint(name.text)}",
                    name.place,
                )
            elif (meant := respelt or scaled) and respelt not in parents:
                self._doubts.append((subject, name, meant))
        found = self.combination(node, products) if products else found
        for parent in found.weights:
            self._children.setdefault(base_name(parent), set()).add(subject)
        return found

    def check_no_noise(self, node: Node, definition: Combination) -> None:
        """Refuses the `eps` of `Y := 2 X + eps`, which would be a constant."""
        for name in _added(node, definition) if definition.weights else ():
            if _NOISE.fullmatch(name.text):
                raise ParseError(f"{NO_TERM} If it is a constant, put it in quotes.", name.place)

    def check_lookalikes(self) -> None:
        """Refuses an x beside a variable X, unless X comes later and so cannot be meant."""
        for subject, name, meant in self._doubts:
            below = [subject]
            for own in below:
                below += self._children.get(own, set()).difference(below)
            if meant not in below:
                multiple = "" if self._alike.respelt(name.text) else "a multiple of "
                raise ParseError(
                    f"{name.text} may be a symbol, or {multiple}the variable "
                    f"{variable_text(meant)}. Write the variable by its own name, apart from any "
                    "factor, or put the symbol in quotes.",
                    name.place,
                )
