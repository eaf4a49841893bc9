"""How names are spelled in the language: quoting, and the time index of `Rain[3]`."""

import re
import unicodedata
from dataclasses import dataclass
from typing import TypeAlias

from symbn.algebra.numbers import Value
from symbn.algebra.printing import PythonPrinter

KEYWORDS = frozenset({"and", "or", "not", "xor", "implies", "iff", "where", "is", "in"})

_PLAIN = re.compile(r"(?!\d)[^\Wǀˆ]+")
"""Those two are letters to Unicode, but in pasted text they stand for | and ^."""
_NUMERAL = re.compile(r"-?[0-9]+(?:[./][0-9]+)?")
_INDEXED = re.compile(r"(.+)\[(?:(0|[1-9][0-9]{0,8})|t([-+][1-9][0-9]{0,8})?)\]", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Timed:
    """`Rain[3]`, or, if `relative`, a name such as `Rain[t-1]` whose step is -1."""

    base: str
    step: int
    relative: bool = False

    def __str__(self) -> str:
        if not self.relative:
            return f"{self.base}[{self.step}]"
        return f"{self.base}[t{self.step:+}]" if self.step else f"{self.base}[t]"


def timed(name: str) -> Timed | None:
    match = _INDEXED.fullmatch(name) if name.endswith("]") else None
    if match is None:
        return None
    base, step, offset = match.groups()
    return Timed(base, int(step)) if step else Timed(base, int(offset or 0), relative=True)


def base_name(name: str) -> str:
    """`Rain` for `Rain[3]` and for `Rain[t]`. Any other name stays as it is."""
    return time.base if (time := timed(name)) else name


def quoted(name: str) -> str:
    """A name as it must be typed: bare where that reads back the same, else in quotes."""
    if (
        _PLAIN.fullmatch(name)
        and name.lower() not in KEYWORDS
        and unicodedata.is_normalized("NFKC", name)
    ):
        return name
    return in_quotes(name)


def in_quotes(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


class EntryPrinter(PythonPrinter):
    """Writes a closed form as it is typed."""

    def _print_Symbol(self, symbol: Value) -> str:
        return quoted(symbol.name)

    def _print_Phi(self, phi: Value) -> str:
        return f"Phi({self._print(phi.args[0])})"


class Amount(str):
    """A state of a continuous variable: the text of a `value`, as it was `written` if known."""

    value: Value

    def __new__(cls, value: Value, written: str | None = None) -> "Amount":
        if written is None and value.is_Rational and max(abs(value.p), value.q) < 10**99:
            written = str(value.p) if value.q == 1 else f"{value.p}/{value.q}"
        amount = super().__new__(cls, written or EntryPrinter().doprint(value))
        amount.value = value
        return amount

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Amount) and self.value == other.value

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.value)

    def __getnewargs__(self) -> tuple[Value, str]:  # type: ignore[override]
        return self.value, str(self)


Settings: TypeAlias = tuple[tuple[str, str], ...]
"""Names with their states. A `Counterfactual` in the place of a state is the value that it has."""


class Primed(str):
    """The name `X′`, for a second state of X in one formula."""


class Counterfactual(str):
    """The name `Y[X=1]`: `base`, had the `settings` been made."""

    base: str
    settings: Settings

    def __new__(cls, base: str, settings: Settings) -> "Counterfactual":
        inside = ", ".join(
            f"{variable_text(name)}={to if isinstance(to, Counterfactual) else setting_text(to)}"
            for name, to in settings
        )
        name = super().__new__(cls, f"{variable_text(base)}[{inside}]")
        name.base, name.settings = base, settings
        return name

    def __getnewargs__(self) -> tuple[str, Settings]:  # type: ignore[override]
        return self.base, self.settings


def variable_text(name: str) -> str:
    if isinstance(name, Counterfactual):
        return str(name)
    time = timed(name)
    return quoted(name) if time is None else quoted(time.base) + name[len(time.base) :]


def state_text(state: str) -> str:
    return state if state.isascii() and state.isdigit() else quoted(state)


def setting_text(state: str) -> str:
    """A state as it is typed after `=`, where any plain number needs no quotes."""
    return state if isinstance(state, Amount) or _NUMERAL.fullmatch(state) else quoted(state)


def folded(name: str) -> str:
    """What two names share if they differ only in letter case or in Unicode form."""
    return unicodedata.normalize("NFKC", name).casefold()
