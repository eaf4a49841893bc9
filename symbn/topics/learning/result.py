"""What `learn` gives back."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any

from symbn.algebra.numbers import Value
from symbn.algebra.printing import decimal, python_text
from symbn.model.events import Is, Ranging
from symbn.model.network import Network
from symbn.model.table import Table, parent_states
from symbn.render.documents import render
from symbn.render.models import table_block
from symbn.render.style import DEFAULT_DIGITS, Format, Style
from symbn.render.working import Working
from symbn.topics.learning.data import Families
from symbn.topics.learning.fitting import Fit
from symbn.topics.learning.graph_choice import Choice
from symbn.topics.learning.likelihood import ClosedForm
from symbn.topics.learning.products import Product
from symbn.topics.learning.working import phrases
from symbn.topics.learning.working.counting import Wanted
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.records import Outcome
from symbn.working.reference import Reference
from symbn.working.replay import checked

_MOST_ENTRIES_SHOWN = 300


@dataclass(frozen=True)
class _Graph(rec.Fact):
    method: str
    families: Families

    def shown(self) -> Iterator[rec.Record]:
        yield rec.remark(f"The graph ({self.method}): ", *phrases.edges_text(self.families), ".")

    def is_true(self, reference: Reference) -> bool:
        return self.families == {name: own.family for name, own in reference.model.tables.items()}


def _likelihood_lines(found: Product | ClosedForm | float) -> list[rec.Text]:
    """The likelihood, where it is short, and its logarithm."""
    if isinstance(found, float):
        return [("log-likelihood ", *phrases.number(found))]
    if isinstance(found, ClosedForm):
        return [("log-likelihood = ", ex.Constant(found.logarithm()))]
    value = found.fraction(phrases.READABLE_DIGITS)
    whole = [] if value is None else [("likelihood = ", rec.Number(value))]
    logarithm = phrases.number(phrases.logarithm(found))
    return [*whole, ("log-likelihood", *phrases.equals(logarithm))]


def _likelihood_keys(found: Product | ClosedForm | float, digits: int) -> dict[str, str]:
    if isinstance(found, float):
        return {"log_likelihood_decimal": f"{found:.{min(digits, 12)}g}"}
    keys = {"likelihood": str(found), "log_likelihood": python_text(found.logarithm())}
    if isinstance(found, Product):
        keys["log_likelihood_decimal"] = found.log_decimal(digits)
    return keys


@dataclass(frozen=True, repr=False)
class Learned:
    """`model` is an ordinary network. The rest says how it was found and how well it fits."""

    model: Network
    cases: Value
    notes: tuple[str, ...]
    _fit: Fit = field(compare=False)
    _choice: Choice = field(compare=False)

    @property
    def method(self) -> str:
        return "; ".join(filter(None, [self._choice.method, self._fit.method]))

    @property
    def is_exact(self) -> bool:
        """False after EM in floats. The model then holds rounded decimals."""
        return self._fit.is_exact

    @property
    def iterations(self) -> int:
        """The steps that EM took."""
        return self._fit.iterations

    @property
    def undefined(self) -> list[str]:
        """The rows of tables that the data say nothing about. In `model` they hold symbols."""
        return list(map(str, self._fit.unseen))

    @property
    def likelihood(self) -> Value | None:
        """None unless `is_exact`. A very long one is left as a product of powers."""
        found = self._fit.likelihood
        return None if isinstance(found, float) else found.value()

    @property
    def log_likelihood(self) -> Value | float:
        """The natural logarithm. It is a float unless `is_exact`."""
        found = self._fit.likelihood
        return found if isinstance(found, float) else found.logarithm()

    @property
    def score(self) -> Value | float | None:
        """Of a graph that was searched for: K2 or BDeu as a fraction, or BIC."""
        return self._choice.score()

    @property
    def ties(self) -> int | None:
        """How many trees are best; or how many graphs, up to 101. None after a local search."""
        return self._choice.ties

    @property
    def mutual_information(self) -> dict[tuple[str, str], Value]:
        """For Chow–Liu, of every pair in the data: in bits, from the highest down."""
        return self._choice.informations()

    @cached_property
    def steps(self) -> Working:
        records = chain(self._choice.working(self._fit.cases), self._fit.working())
        return Working(checked(records, Reference.of(self.model)))

    def _working_of(self, wanted: Wanted) -> Iterator[rec.Record]:
        """How these entries were found. The records are about `model`, and not yet replayed."""
        if self._choice.method:
            yield _Graph(self._choice.method, self._choice.families)
        yield from self._fit.working(wanted)

    def _table_rows(self, table: Table) -> Iterator[dict[str, Any]]:
        unseen = {states for family, states in self._fit.unseen if family == table.family}
        entries = zip(parent_states(table.family), table.values.flat, strict=True)
        for place, (states, value) in enumerate(entries):
            text = table.written.get(place) or python_text(value)
            yield {"states": list(states), "value": "undefined" if states[:-1] in unseen else text}

    def as_dict(self, digits: int = DEFAULT_DIGITS, steps: bool = False) -> dict[str, Any]:
        """What `--json` prints. Exact values are whole, as strings in Python syntax."""
        data = {
            "method": self.method,
            "exact": self.is_exact,
            "cases": python_text(self.cases),
            "edges": [list(edge) for edge in self.model.edges],
            "tables": [
                {"variables": [v.name for v in table.family], "rows": [*self._table_rows(table)]}
                for table in self.model.tables.values()
            ],
            "undefined": self.undefined,
            **_likelihood_keys(self._fit.likelihood, digits),
            **self._choice.keys(digits),
        }
        if self.iterations:
            data |= {"iterations": self.iterations, "converged": self._fit.is_converged}
        return data | ({"steps": self.steps.as_list()} if steps else {})

    def _table(self, table: Table, digits: int, as_decimals: bool) -> Iterator[rec.Block]:
        family = table.family
        unseen = {states for own, states in self._fit.unseen if own == family}
        if not as_decimals:
            block = table_block(table)
            rows = (
                rec.Row(row.states, ((),) * len(row.cells))
                if row.states[: len(table.parents)] in unseen
                else row
                for row in block.rows
            )
            yield rec.Tabulation(block.variables, block.columns, tuple(rows))
            return

        def cell(value: Value) -> rec.Text:
            return (f"≈ {decimal(value, digits)[0]}" if value.is_number else "undefined",)

        given = tuple(map(Ranging, table.parents))
        columns = (ex.Probability(Is(table.variable, s), given) for s in table.variable.states)
        grid = phrases.table_grid(family, phrases.rows_of(family, table.values), cell)
        yield phrases.grid([*table.parents, *columns], grid.rows)

    def _tables(self, digits: int) -> Iterator[rec.Block]:
        tables = self.model.tables.values()
        entries = sum(table.free_parameters * 2 for table in tables)
        if entries > _MOST_ENTRIES_SHOWN:
            yield rec.remark("The tables are too large to show. Save the model to see them.")
            return
        longest = max(phrases.digits_of(v) for t in tables for v in t.values.flat)
        is_symbolic = any(not own.name.startswith("undefined_") for own in self.model.symbols)
        is_long = longest > phrases.READABLE_DIGITS and not is_symbolic
        if is_long:
            yield rec.remark(
                f"The exact entries have up to about {longest:,} digits, so decimals are shown. "
                "The saved model holds the fractions."
            )
        for table in tables:
            yield from self._table(table, digits, is_long or not self.is_exact)

    def blocks(self, steps: bool = False, digits: int = DEFAULT_DIGITS) -> list[rec.Block]:
        """The result as records, after the working if `steps` is set."""
        return [
            *([*self.steps, rec.Heading(("The result",))] if steps else []),
            rec.remark(self.summary),
            *self._choice.blocks(steps),
            *self._tables(digits),
            *map(Outcome, _likelihood_lines(self._fit.likelihood)),
        ]

    @property
    def summary(self) -> str:
        cases = f"{int(self.cases):,}" if self.cases.is_Integer else decimal(self.cases, 6)[0]
        return f"Learned from {cases} {'case' if self.cases == 1 else 'cases'}: {self.method}."

    def render(self, format: Format = "text", steps: bool = False, **style: Any) -> str:
        """As text, markdown, latex or html. `style` takes the options of the command line."""
        chosen = Style(format=format, **style)
        return render(self.blocks(steps, chosen.digits), chosen)

    def __repr__(self) -> str:
        return self.render(abridge=True)
