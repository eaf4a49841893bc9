"""Makes a model fit for other tools, which hold only decimals, and says how."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations

from symbn import limits
from symbn.algebra import decimals
from symbn.algebra.numbers import Value, ratio
from symbn.algebra.printing import abridged, python_text
from symbn.errors import Message, ModelError, Option, listing
from symbn.formats.builder import Family
from symbn.formats.spelling import Spelling
from symbn.inference.conversion import network_of
from symbn.model.base import Model, is_diagram
from symbn.model.causal_graph import CausalGraph
from symbn.model.influence_diagram import InfluenceDiagram
from symbn.model.network import Network
from symbn.model.potential import Potential
from symbn.model.table import Table, check_size
from symbn.model.variable import Variable

_DIGITS = 16
_LARGEST_EXACT_SUM = 10**24


def node_parents(model: Model) -> dict[str, tuple[Variable, ...]]:
    """Of each variable, and then each utility. Those of a decision are all that it knows.

    The arrows then fix the order of the decisions, and a tool that would forget gets the same MEU.
    """
    parents = {name: table.parents for name, table in model.tables.items()}
    if isinstance(model, InfluenceDiagram):
        parents |= {decision.name: known for decision, known in model.knowledge.items()}
    utilities = {name: utility.scope for name, utility in model.utilities.items()}
    return {variable.name: parents[variable.name] for variable in model.variables} | utilities


def notes_on_roles(model: Model, target: str) -> list[str]:
    """For a target that has no place for them."""
    roles = [f"{word} {listing(own, 5)}" for word, own in model.roles.by_word().items() if own]
    return [f"{target} holds no roles. Left out: {'; '.join(roles)}."] if roles else []


def check_finite(model: Model, target: str) -> None:
    if not isinstance(model, Model):
        raise ModelError(f"{model!r} is no model. Make one with symbn.load or symbn.parse.")
    if model.runs_over_time:
        unroll = Option("unroll", "N", python=".unrolled(N)")
        raise ModelError(
            Message(f"{target} cannot hold a model over time. Unroll it, with ", unroll, ".")
        )


def check_numeric(model: Model, target: str) -> None:
    """Refuses all but a finite model whose entries are fractions."""
    check_finite(model, target)
    if isinstance(model, CausalGraph):
        # A network of its joint would look right, and give wrong effects.
        raise ModelError(
            f"{target} needs a table for each variable given its causes, and {model.noun} has "
            "none. Write it as .bn, or its graph as .dagitty or .dot."
        )
    if model.is_bare:
        raise ModelError(
            f"{target} needs weights, and {model.noun} has none. Give it factors, or keep the "
            "model as .bn."
        )
    if bare := [name for name, table in model.tables.items() if table.is_bare]:
        raise ModelError(
            f"{target} cannot hold the symbols θ of a bare graph ({listing(bare, 5)}). "
            "Give each a table, or keep the model as .bn."
        )
    if (entry := next(iter(model.expressions), None)) is not None:
        if model.symbols:
            symbols = "symbols" if len(model.symbols) > 1 else "symbol"
            fault = f"the {symbols} {listing(model.symbols)}. Put numbers in"
        else:
            fault = f"the irrational entry {abridged(python_text(entry))}. Round it"
        raise ModelError(f"{target} cannot hold {fault}, or keep the model as .bn.")


def numeric_network(model: Model, target: str) -> tuple[Network, list[str]]:
    """The model as a network of fractions, and notes on what that took."""
    if isinstance(model, Model) and model.undirected is not None:
        way_out = ".bn or .dot" if model.is_bare else ".uai or .bn"
        raise ModelError(
            f"{target} holds only Bayesian networks, and this is {model.noun}, which has no "
            f"arrows. Write it as {way_out}."
        )
    if is_diagram(model):
        raise ModelError(
            f"{target} holds no decisions or utilities, and this is {model.noun}. Write it as .bn, "
            ".net or .bifxml."
        )
    if isinstance(model, Model) and model.is_continuous:
        raise ModelError(
            f"{target} holds only tables, and this is {model.noun}. Write it as .bn, or its graph "
            "as .dot."
        )
    check_numeric(model, target)
    if model.worlds is None:
        return Network.of(model, target), []
    *earlier, last = model.variables
    check_size(last, earlier, limits.ANSWER_ROWS)
    network = network_of(model, combinations([variable.name for variable in model.variables], 2))
    note = f"{target} holds no joint table, so each variable gets all earlier ones as parents."
    return network, [note, *network.notes[:3]]


def integer_rows(table: Table) -> Iterator[Sequence[int]]:
    """Each row of a table of fractions, as integers that are to be divided by their sum."""
    if table.weights is not None:
        yield from table.weights.reshape(-1, table.variable.size).tolist()
        return
    for row in table.values.reshape(-1, table.variable.size):
        common = math.lcm(*(entry.q for entry in row))
        yield [entry.p * (common // entry.q) for entry in row]


def _length(number: int) -> int:
    """Its decimal digits, or one fewer."""
    return number.bit_length() * 30103 // 100000


def _rounded(weight: int, total: int) -> str:
    places = min(max(_DIGITS + 1 + _length(total) - _length(weight), 0), decimals.MOST_PLACES)
    return decimals.text((2 * weight * 10**places + total) // (2 * total), places)


def _decimal(value: Value) -> str | None:
    """All the digits of a fraction, without its sign, if they end."""
    places = min(value.q.bit_length(), decimals.MOST_PLACES)
    scale, rest = divmod(10**places, value.q)
    return None if rest else decimals.text(abs(value.p) * scale, places)


def decimal_weights(
    factors: Iterable[Potential], target: str, noun: str = "weight"
) -> tuple[list[list[list[str]]], list[str]]:
    """The rows of each factor, and a note if a weight is rounded. To rescale would change Z."""
    tables, texts, rounded = [], dict[Value, str](), []
    for factor in factors:
        for value in dict.fromkeys(factor.values.flat):
            if value in texts:
                continue
            if abs(_length(value.p) - _length(value.q)) > decimals.MOST_PLACES - 2 * _DIGITS:
                raise ModelError(
                    f"a {noun} of {factor.name} is too large or too small for {target}. Rescale "
                    "it, or keep the model as .bn."
                )
            digits = (exact := _decimal(value)) or _rounded(abs(value.p), value.q)
            texts[value] = f"-{digits}" if value.p < 0 else digits
            if exact is None:
                typed = abridged(python_text(value))
                rounded.append(f"{typed} in {factor.name} is written as {texts[value]}")
        rows = factor.values.reshape(-1, factor.shape[-1])
        tables.append([[texts[value] for value in row] for row in rows])
    if not rounded:
        return tables, []
    more = f", and other {noun}s are rounded too" if rounded[1:] else ""
    note = f"{target} holds only decimals: {rounded[0]}{more}. Keep the .bn file for exact values."
    return tables, [note]


class DecimalRows:
    """`rows` has the decimals of each table of a network, and `notes` tell of any rounding."""

    def __init__(self, network: Model, target: str) -> None:
        self.notes: list[str] = []
        self._text = cache(decimals.text)
        self._inexact: list[str] = []
        self._is_lossy = False
        self.rows = {name: list(self._rows(t)) for name, t in network.tables.items()}
        if self._inexact:
            more = len(self._inexact) - 1
            rows = "rows are" if more > 1 else "row is"
            rounded = f", and {more:,} more {rows} rounded" if more else ""
            back = (
                "Keep the .bn file for exact values"
                if self._is_lossy
                else "symbn reads the exact values back"
            )
            self.notes.append(f"{target} holds only decimals: {self._inexact[0]}{rounded}. {back}.")

    def _rows(self, table: Table) -> Iterator[list[str]]:
        for number, weights in enumerate(integer_rows(table)):
            common = math.gcd(*weights)
            total = sum(weights) // common
            places = min(total.bit_length(), decimals.MOST_PLACES)
            scale, rest = divmod(10**places, total)
            if rest:
                # One rounded factor keeps the entries' ratios, so dividing by their sum undoes it.
                places = _DIGITS + _length(total)
                scale = 10**places // total
            if rest and total > _LARGEST_EXACT_SUM:
                self._is_lossy = True
                row = [_rounded(weight // common, total) for weight in weights]
            else:
                row = [self._text(weight // common * scale, places) for weight in weights]
            if rest:
                self._inexact.append("" if self._inexact else _example(table, number, weights, row))
            yield row


class Export:
    """`model` has names that the format holds, and `rows` the decimals of each table or utility."""

    def __init__(self, model: Model, spelling: Spelling, holds_decisions: bool = False) -> None:
        target = spelling.format
        self.notes: list[str] = []
        roles = notes_on_roles(model, target)
        if holds_decisions and is_diagram(model):
            check_numeric(model, target)
        else:
            model, self.notes = numeric_network(model, target)
        self.notes += roles
        self.model, changed = spelling.applied(model)
        self.parents = node_parents(self.model)
        self.comments = [spelling.keeping(old, new) for old, new in changed.items()]
        if changed:
            pairs = listing((f"'{old}' as {new}" for old, new in changed.items()), 6)
            self.notes.append(
                f"{target}, as other tools read it, cannot hold every name. They will see {pairs}. "
                "symbn restores the names from comments in the file."
            )
        decimal = DecimalRows(self.model, target)
        utilities, rounded = decimal_weights(self.model.utilities.values(), target, "value")
        self.rows = decimal.rows | dict(zip(self.model.utilities, utilities, strict=True))
        self.notes += decimal.notes + rounded


def _example(table: Table, number: int, weights: Sequence[int], row: Sequence[str]) -> str:
    values = [ratio(weight, sum(weights)) for weight in weights]
    at = max(range(len(values)), key=lambda i: pow(10, decimals.MOST_PLACES, values[i].q) > 0)
    label = Family(table.variable, table.parents).label(number)
    return f"{abridged(python_text(values[at]))} in {label} is written as {row[at]}"
