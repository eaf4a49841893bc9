"""Several values: the rows of a table, or the solutions of an equation."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from symbn.asking.reading.groups import Group, GroupReader, States
from symbn.asking.reading.numbers import NumberReader, sides
from symbn.asking.reading.precision import Written
from symbn.asking.reading.words import assignment, is_nothing, split, unbracketed
from symbn.errors import ParseError, SymbnError
from symbn.language.lines import outermost
from symbn.language.sentences import Sentences
from symbn.model.variable import Variable

_SEPARATORS = (r"\n", r"[\n;]", r"[\n;]|, ", r"[\n;]|(?<![0-9]),|,(?![0-9])", r"[\n;,]", r"[\n; ]")
"""A comma between two digits parts values only if nothing else does."""
_TRANSPOSED = re.compile(r"(?<=[)\]])(?: ?\^ ?\{? ?(?:T|top|⊤)\}?|[ᵀ⊤])$")
_SCALED = re.compile(
    r"(?P<list>[(\[<⟨](?:[^()\[\]<>⟨⟩]|\((?:[^()]|\([^()]*\))*\))+[)\]>⟩])"
    r"(?: ?\^ ?T|[ᵀ⊤])?(?: ?(?P<after>[*×·/].+))?"
)
_FACTOR_AND_LIST = re.compile(
    r"[^ ,]+ (?:[*×·x] )?[(\[<⟨][^ ,]+,[^ ]+[)\]>⟩]|[(\[<⟨][^ ,]+,[^ ]+[)\]>⟩] [*×·/][^,]+"
)
"""The space in `1/122 (54,68)` does not part two values."""
_NO_FACTOR = re.compile(r"(?:[/^]|\*\*|[^\W\d]{2}2?) ?$")
"""The brackets after it hold a divisor, an exponent or the argument of a function."""
_MOST_BRACKETS = 20
_SETTING = re.compile(r"=\w+ ?[:=≈]|= ?\w+ ?:")
_NAMED_ROW = re.compile(r"(?!(?i:p|pr|prob|not) ?\()([^\W\d][^()|,=]*)(\([^()|]*\))")


def _name_and_row(label: str) -> tuple[str, str]:
    """Of `m(X=0)`, where the table has been given a name. Most labels have none."""
    match = _NAMED_ROW.fullmatch(label)
    return (match[1], match[2]) if match else ("", label)


def _cuts(text: str) -> Iterator[list[str]]:
    """The ways to cut a list into items, the likeliest first."""
    wholes = [unbracketed(_TRANSPOSED.sub("", text))]
    if "[[" in wholes[0].replace(" ", "") or wholes[0].startswith("["):
        wholes.append(re.sub(r"[\[\]]", "", wholes[0]))
    for whole in wholes:
        for separator in _SEPARATORS:
            items = [item.strip(" ,") for item in split(separator, whole)]
            if separator == _SEPARATORS[-1] and _FACTOR_AND_LIST.fullmatch(whole):
                continue
            # `0,3` is one number, and never the list 0, 3.
            if separator != r"[\n;,]" or not re.search(
                r"(?<![0-9./])(?<![0-9],)0,[0-9]*[2-9]", whole
            ):
                yield items


def _scaled(text: str, length: int) -> Iterator[list[str]]:
    """The entries of a list with a common factor, as in `(42, 216)/258` or `1/258 (42, 216)`."""
    for bracket in islice(re.finditer(r"[(\[<⟨]", text), _MOST_BRACKETS):
        before, match = text[: bracket.start()], _SCALED.fullmatch(text, bracket.start())
        if not match or _NO_FACTOR.search(before) or before.count("(") != before.count(")"):
            continue
        before, after = re.sub(r" ?(?:[*×·]|(?<= )x)? ?$", "", before), match["after"] or ""
        if (before or after) and not any(outermost("[-+∝]", before + after)):
            factor = f"({before}) * " if before else ""
            cuts = (items for items in _cuts(match["list"]) if len(items) == length)
            yield from ([f"{factor}({item}){after}" for item in items] for items in cuts)


class TableReader:
    """Values in the order of `rows`, or each after its states, as in `high: 1/2`.

    Where the values are in groups, the `understood` ones may be left out.
    """

    def __init__(
        self,
        variables: Sequence[Variable],
        rows: Sequence[States],
        sentences: Sentences,
        numbers: NumberReader,
        understood: Mapping[States, Written] | None = None,
    ) -> None:
        self._variables, self._rows, self._understood = variables, rows, understood or {}
        self._sentences, self._numbers = sentences, numbers
        self._may_have_groups = True

    def read(self, text: str) -> list[list[Written]]:
        """For each row, the chain of values that is given for it."""
        errors = []
        for items in _cuts(text):
            if len(items) == len(self._rows):
                try:
                    return self._cells(items)
                except SymbnError as error:
                    errors.append(error)
        if found := self._with_factor(text) or self._in_groups(text):
            return found
        raise (
            errors[0]
            if errors
            else ParseError(
                f"expected the {len(self._rows)} values of a table: in the order of its rows, with "
                f"commas between them, or each after its states, as in {self._example()}."
            )
        )

    def _with_factor(self, text: str) -> list[list[Written]] | None:
        """Lists with equals signs between them, of which some have a common factor."""
        length, tables = len(self._rows), []
        every = [(side, list(_scaled(side, length))) for side in sides(text)]
        if not any(scaled for _, scaled in every):
            return None
        for side, scaled in every:
            for items in scaled or (own for own in _cuts(side) if len(own) == length):
                with suppress(SymbnError):
                    tables.append([self._numbers.chain(own, row) for row, own in enumerate(items)])
                    break
            else:
                return None
        return [[own for chain in row for own in chain] for row in zip(*tables, strict=True)]

    def _in_groups(self, text: str) -> list[list[Written]] | None:
        if not (self._variables[1:] and self._may_have_groups):
            return None
        for groups in GroupReader(self._variables, self._rows, self._sentences).cuts(text):
            found = {row: [own] for row, own in self._understood.items()}
            with suppress(SymbnError):
                for group, values in groups:
                    found |= self._of_group(group, values)
                is_once = len({group.name for group, _ in groups}) == len(groups)
                if is_once and found.keys() == set(self._rows):
                    return [found[row] for row in self._rows]
        return None

    def _of_group(self, group: Group, text: str) -> dict[States, list[Written]]:
        places = {row: place for place, row in enumerate(self._rows)}
        rows = list(group.rows.values())
        if not rows or not places.keys() >= set(rows):
            raise ParseError(f"the table has other rows for {group.name}.")

        def check_side(label: str, row: int) -> None:
            self._numbers.check_side(label, places[rows[row]])

        for row, claim in enumerate(group.claims):
            check_side(claim, row)
        numbers = replace(self._numbers, check_side=check_side)
        reader = TableReader(group.variables, list(group.rows), self._sentences, numbers)
        reader._may_have_groups = False
        return dict(zip(rows, reader.read(text), strict=True))

    def _example(self) -> str:
        first = ", ".join(self._rows[0])
        return f"{first if len(self._variables) == 1 else f'({first})'}: 1/4"

    def _cells(self, items: Sequence[str]) -> list[list[Written]]:
        labelled = list(map(self._labelled, items))
        if not any(labelled):
            if any(re.match(r"[^\W\d]", side) for item in items for side in sides(item)[:-1]):
                raise ParseError(f"a row is named by its states, as in {self._example()}.")
            return [self._numbers.chain(item, row) for row, item in enumerate(items)]
        by_states = dict(filter(None, labelled))
        if len(by_states) < len(self._rows):
            raise ParseError(f"name each row once, as in {self._example()}, or name none.")
        return [self._numbers.chain(by_states[own], row) for row, own in enumerate(self._rows)]

    def _labelled(self, item: str) -> tuple[States, str] | None:
        """The states at the start of an item, and the rest of it."""
        for sign in r"[:=≈→]|->", " ":
            cuts = list(outermost(sign, item))[: 4 * len(self._variables)]
            # In `X=0: 5` the first sign belongs to the label, though X alone may name a row too.
            for cut in sorted(cuts, key=lambda own: bool(_SETTING.match(item, own.start()))):
                rest = item[cut.end() :].strip(" ,")
                is_value = sign == " " and rest[:1] in "+-*/=≈%("
                name, label = _name_and_row(item[: cut.start()].strip(" ,"))
                states = None if is_value or not rest else self._states(label)
                if states is not None:
                    if name:
                        self._numbers.check_side(name, self._rows.index(states))
                    elif "|" in label:
                        is_call = label.endswith(")") and label[0] != "("
                        call = label if is_call else f"P({unbracketed(label)})"
                        self._numbers.check_side(call, self._rows.index(states))
                    return states, rest
        return None

    def _states(self, label: str) -> States | None:
        label = re.sub(r"(?i)^(?:p|pr|prob) ?(?=\()", "", label.strip(" ,"))
        try:
            # What is given helps to name the row only if a variable ranges there.
            for text in dict.fromkeys((unbracketed(label).split("|")[0], label.replace("|", ","))):
                named = assignment(text, self._variables, self._sentences)
                if all(variable in named for variable in self._variables):
                    return tuple(named[variable] for variable in self._variables)
        except SymbnError:
            pass
        return None


def solutions(text: str, numbers: NumberReader) -> list[list[Written]]:
    """`1/2`, `k = 1/2 or k = 3`, `{1/2, 3}` or `none`."""
    if is_nothing(text):
        return []
    if member := re.match(r"(\w+) ?(?:∈|in\b) ?(?=[{\[])", text):
        numbers.check_side(member[1], 0)
    inner = unbracketed(text[member.end() if member else 0 :])
    items = split(r"[\n;]|\b(?:or|and)\b|(?<!\b0),|,(?![0-9])", inner)
    if re.fullmatch(r"(?:\w+ ?= ?)?[0-9]+,[0-9]+", inner) and len(items) > 1:
        raise ParseError(
            "this may be one solution or two. Write a point, or a space after the comma."
        )
    chains = []
    for item in items:
        if named := re.match(r"([^\W\d]\w*?)(?:_?[0-9₀-₉])? ?[=≈] ?", item):
            name = named[0].rstrip(" =≈")
            numbers.check_side(name if name in numbers.formulas.symbols else named[1], 0)
        chains.append(numbers.chain(item[named.end() if named else 0 :]))
    return chains
