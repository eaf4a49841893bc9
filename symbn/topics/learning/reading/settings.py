"""Pseudocounts, edges and priors, from what a user types or passes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Integral
from typing import Any, TypeAlias

import sympy
from flint import fmpq

from symbn.algebra.numbers import Entry, Value, exact
from symbn.errors import ParseError, QuestionError, located
from symbn.language.formulas import Formulas
from symbn.language.questions import whole
from symbn.language.scope import Scope
from symbn.language.sentences import Sentences
from symbn.language.structure import graph
from symbn.language.syntax import Node, parse
from symbn.model.events import Is, Ranging, fixed_states
from symbn.model.variable import Variable
from symbn.topics.learning.estimation import Prior, Pseudocount
from symbn.topics.learning.structure.search import Edge

Weights: TypeAlias = Entry | Mapping[Any, Entry] | Sequence[Entry]
"""A value for all; values by what they are for; or texts such as `1` and `Coin=heads: 3`."""

Edges: TypeAlias = str | Iterable[str | tuple[str, str]]
"""Pairs of names, or text such as `A -> B, C <- D`."""


def scope_of(variables: Sequence[Variable]) -> Scope:
    return Scope(variables, {variable.name: variable for variable in variables}.get)


def _parsed(text: str) -> Node:
    return parse(whole(text), lambda word: False)


def _value(entry: Entry) -> Value:
    if not isinstance(entry, str):
        return exact(entry)
    with located(whole(entry)):
        node = _parsed(entry).only()
        if node is None:
            raise ParseError("expected one value, such as 1, 0.5, 1/2 or alpha.")
        return Formulas().constant(node)


def _labelled(weights: Weights) -> Iterator[tuple[Any, Entry]]:
    """Each value with what it is for, which is empty if it is for all."""
    if isinstance(weights, Mapping):
        # A data frame's columns may be called by numbers.
        yield from (
            (str(key) if isinstance(key, Integral) else key, own) for key, own in weights.items()
        )
        return
    for item in weights if isinstance(weights, list | tuple) else [weights]:
        label, _, value = item.rpartition(":") if isinstance(item, str) else ("", "", item)
        yield label.strip(), value


def _by_label(weights: Weights, what: str) -> dict[Any, Entry]:
    found: dict[Any, Entry] = {}
    for label, entry in _labelled(weights):
        if label in found:
            raise QuestionError(f"{label or 'everything'} is given two {what}s. Keep one.")
        found[label] = entry
    return found


def positive_fraction(entry: Entry, what: str) -> fmpq:
    value = _value(entry)
    if not value.is_Rational or not 1e-100 < value < 1e15:
        raise QuestionError(
            f"{what} must be a positive number below 10^15, such as 1 or 1/2, and not {entry}."
        )
    return fmpq(value.p, value.q)


def _pseudocount(label: str, value: Value, variables: Sequence[Variable]) -> Pseudocount:
    if not label:
        return Pseudocount(value)
    with located(whole(label)):
        line, sentences = _parsed(label), Sentences(scope_of(variables)).ranging()
        events = [sentences.event(item) for part in line.children for item in part.children]
        plain = [event for event in events if isinstance(event, Is | Ranging)]
        if plain != events or line.signs not in ((), ("|",)) or len(line.children[0].children) != 1:
            raise ParseError("name a table or its entries, as in X, X=low or X=low | A=true.")
        states = fixed_states(plain)
        return Pseudocount(value, plain[0].variable, states)


def _is_negative(value: Value) -> bool:
    positive = {symbol: sympy.Dummy(positive=True) for symbol in value.free_symbols}
    return bool(value.xreplace(positive).is_negative)


def prior_of(pseudocount: Weights, variables: Sequence[Variable]) -> Prior:
    rules = []
    for label, entry in _by_label(pseudocount, "pseudocount").items():
        value = _value(entry)
        if value.is_Symbol and any(variable.name == value.name for variable in variables):
            raise QuestionError(f"{value} is a variable. Give its pseudocount, as in '{value}: 1'.")
        is_fit = (
            value.is_Rational and 0 <= value < 1e100 if value.is_number else not _is_negative(value)
        )
        if not is_fit:
            raise QuestionError(
                f"a pseudocount is a fraction that is not negative, or a symbol, and not {entry}."
            )
        rules.append(_pseudocount(label, value, variables))
    return Prior(tuple(rules))


def edges_of(edges: Edges, variables: Sequence[Variable]) -> tuple[Edge, ...]:
    found: list[Edge] = []
    for item in [edges] if isinstance(edges, str) else edges:
        if isinstance(item, str):
            with located(whole(item)):
                nodes, own = graph(Sentences(scope_of(variables)), _parsed(item))
                if len(nodes) > len({node for edge in own for node in edge}):
                    raise ParseError("an edge is written like A -> B.")
            found += own
        elif isinstance(item, tuple | list) and len(item) == 2:
            parent, child = (scope_of(variables).variable(str(name)).name for name in item)
            found.append((parent, child))
        else:
            raise QuestionError(f"an edge is a pair of names, or text like A -> B, not {item!r}.")
    return tuple(dict.fromkeys(found))


def edge_weights(weights: Weights, variables: Sequence[Variable]) -> tuple[fmpq, dict[Edge, fmpq]]:
    """The weight of every edge, and those of the edges that are named."""
    found = {
        label: positive_fraction(entry, "the weight of an edge")
        for label, entry in _by_label(weights, "weight").items()
    }
    default = found.pop("", fmpq(1))
    return default, {e: own for label, own in found.items() for e in edges_of([label], variables)}
