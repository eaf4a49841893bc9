"""The format of the UAI competitions, which names variables and states by their positions.

The last variable of a scope runs fastest, and tables follow the order of the scopes. In `BAYES`,
that variable is the table's own. In `MARKOV`, the tables are factors.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from symbn import limits
from symbn.errors import ModelError, ParseError, Place, TooLarge, listing
from symbn.formats.builder import Builder, Family, check_count
from symbn.formats.export import DecimalRows, check_numeric, decimal_weights, numeric_network
from symbn.formats.markov_builder import MarkovBuilder
from symbn.formats.scanner import Scanner, items, pattern
from symbn.model.base import Model
from symbn.model.markov_network import MarkovNetwork
from symbn.model.network import Network
from symbn.model.variable import Variable, worlds_of

_COMMENTS = re.compile(r"#[^\n]*")
_KIND = pattern(r"(bayes|markov)\b")
_NAMED_SCOPE = re.compile(r"^(?:[0-9]+ ){4,}  # \S", re.MULTILINE)
_AGRUM_ORDER = re.compile(r"^[ \t]*+[0-9]++\s#\s\{([0-9, ]++)\}", re.MULTILINE)


class _Reader:
    """Positions are counted in words."""

    def __init__(self, text: str, source: str) -> None:
        self._text, self._source = text, source
        self._scanner = scanner = Scanner(text, source, _COMMENTS)
        self._kind = scanner.expect(_KIND, "'BAYES' or 'MARKOV'")
        self.is_markov = self._kind[1].upper() == "MARKOV"
        self._words = items(scanner.text[self._kind.end() :])
        self._next = 0
        self._builder = Builder(source, self._place)

    def _place(self, word: int, offset: int = 0) -> Place:
        return self._scanner.place(self._scanner.item(self._kind.end(), word + offset))

    def _take(self, count: int, what: str) -> list[str]:
        if self._next + count > len(self._words):
            self._scanner.position = len(self._scanner.text)
            raise self._scanner.unexpected(what)
        self._next += count
        return self._words[self._next - count : self._next]

    def _count(self, what: str) -> int:
        (word,) = self._take(1, what)
        if word.isdecimal() and len(word) < 9 and int(word) <= limits.MODEL_CELLS:
            return int(word)
        with self._builder.at(self._next - 1):
            if word.isdecimal():
                raise TooLarge(f"{what} is past the limit of {limits.MODEL_CELLS:,}.")
            raise ParseError(f"expected {what} here, a whole number.")

    def _declare_variables(self) -> None:
        # Each state takes a word in some table, but for those of a variable in no factor.
        room = len(self._words) + (limits.ANSWER_ROWS if self.is_markov else 0)
        for name in map(str, range(self._count("the number of variables"))):
            size = self._count(f"the number of states of variable {name}")
            room -= size
            if room < 0:
                with self._builder.at(self._next - 1):
                    raise ParseError("the file is too short for so many states. Is it cut off?")
            self._builder.declare(name, map(str, range(size)), self._next - 1)

    def _scope(self) -> list[str]:
        size = self._count("the size of a scope")
        return [str(self._count("a variable of the scope")) for _ in range(size)]

    def _check_end(self) -> None:
        if self._next < len(self._words):
            with self._builder.at(self._next):
                raise ParseError("expected the end of the file here, after the last table.")

    def network(self) -> Network:
        builder, is_from_agrum = self._builder, bool(_NAMED_SCOPE.search(self._text))
        self._declare_variables()
        families: dict[str, Family] = {}
        for _ in range(self._count("the number of tables")):
            with builder.at(self._next):
                if not (scope := self._scope()):
                    raise ModelError(
                        "a scope is empty. It must end with the variable of its table."
                    )
                family = builder.family(scope[-1], scope[:-1])
                if families.setdefault(family.variable.name, family) is not family:
                    raise ModelError(
                        f"variable {family.variable.name} stands last in two scopes, so it has two "
                        "tables. A dialect that puts the child first in a scope is not read."
                    )
        for name, family in families.items():
            if is_from_agrum:
                builder.doubt_order(family)
            with builder.at(self._next):
                count = self._count(f"the size of the table of variable {name}")
                check_count(family, count, family.rows * family.variable.size)
                locate = partial(int.__add__, self._next)
                builder.table(family, self._take(count, f"the table of variable {name}"), locate)
        self._check_end()
        return builder.network()

    def markov_network(self) -> MarkovNetwork:
        self._declare_variables()
        with self._builder.at(0):
            builder = MarkovBuilder(self._source, self._builder.variables.values())
        scopes: dict[str, list[Variable]] = {}
        for _ in range(self._count("the number of factors")):
            with self._builder.at(self._next):
                scope = list(map(self._variable, self._scope()))
                scopes[builder.declare(scope)] = scope
        if (orders := self._agrum_orders(list(scopes.values()))) is not None:
            scopes = dict(zip(scopes, orders, strict=True))
            builder.note(
                "pyAgrum wrote this, and orders weights in its own way. They are read in the order "
                "that its comments give."
            )
        for name, scope in scopes.items():
            with self._builder.at(self._next):
                count = self._count(f"the size of the factor {name}")
                if count != worlds_of(scope):
                    raise ModelError(
                        f"the factor {name} needs {worlds_of(scope):,} weights, not {count:,}. "
                        "Check this count and the table before it. Decimals have a point."
                    )
                place = partial(self._place, self._next)
                builder.factor(name, scope, self._take(count, f"the weights of {name}"), place)
        self._check_end()
        return builder.network()

    def _variable(self, name: str) -> Variable:
        variables = self._builder.variables
        if name not in variables:
            raise ModelError(
                f"there is no variable {name}. They are numbered 0 to {len(variables) - 1}."
            )
        return variables[name]

    def _agrum_orders(self, scopes: Sequence[list[Variable]]) -> list[list[Variable]] | None:
        """The true scopes, if aGrUM wrote the file and they are not those that it lists.

        It lists each scope as a set. Only the comment on a table has its order, the first fastest.
        """
        if "nbr Factors" not in self._text:
            return None
        comments = [items(found)[::-1] for found in _AGRUM_ORDER.findall(self._text)]
        if list(map(sorted, comments)) != [sorted(v.name for v in scope) for scope in scopes]:
            raise ModelError(
                "it seems that pyAgrum wrote this, and its comments no longer give the order of "
                "each factor's weights. Use symbn.from_pyagrum or, if the order is the standard "
                "one, remove the comments."
            )
        orders = [list(map(self._variable, names)) for names in comments]
        return None if orders == list(scopes) else orders


def read(text: str, source: str) -> Network | MarkovNetwork:
    reader = _Reader(text, source)
    return reader.markov_network() if reader.is_markov else reader.network()


def _notes_on_numbering(variables: Sequence[Variable]) -> Iterator[str]:
    renamed = [f"{v} is {number}" for number, v in enumerate(variables) if v.name != str(number)]
    if renamed:
        yield f"UAI has no names, and numbers the variables from 0: {listing(renamed, 8)}."
    if odd := [v for v in variables if v.states != tuple(map(str, range(v.size)))]:
        states = listing((f"{state} is {n}" for n, state in enumerate(odd[0].states)), 4)
        yield f"UAI numbers states from 0, in their order. Of {odd[0]}, {states}."


def written(model: Model) -> tuple[str, list[str]]:
    """The text, and notes on what it does not hold. It has no comments, as the format has none."""
    if model.undirected is None:
        kind, (model, notes) = "BAYES", numeric_network(model, "UAI")
        decimal = DecimalRows(model, "UAI")
        tables, notes = list(decimal.rows.values()), notes + decimal.notes
    else:
        check_numeric(model, "UAI")
        kind, (tables, notes) = "MARKOV", decimal_weights(model.potentials.values(), "UAI")
    numbers = {variable: str(number) for number, variable in enumerate(model.variables)}
    lines = [kind, str(len(numbers)), " ".join(str(v.size) for v in numbers), str(len(tables))]
    for factor in model.potentials.values():
        lines.append(" ".join([str(len(factor.scope)), *(numbers[v] for v in factor.scope)]))
    for rows in tables:
        lines += ["", str(sum(map(len, rows))), *(" " + " ".join(row) for row in rows)]
    return "\n".join([*lines, ""]), [*notes, *_notes_on_numbering(model.variables)]
