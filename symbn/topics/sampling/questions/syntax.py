"""Reads the exact questions about sampling. Each looks like `word(… | evidence; …; …)`."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar, get_args

from symbn.errors import ParseError, QuestionError, listing, suggestion
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.events import Assignment, Is, Ranging, literals
from symbn.model.evidence import Given
from symbn.topics.sampling.exact.case import check_plain, states_in
from symbn.topics.sampling.exact.weights import Sample
from symbn.topics.sampling.names import Sampler, Scan, sampler_for
from symbn.topics.sampling.questions.exact import (
    Draws,
    EstimateFrom,
    GibbsDraw,
    Transition,
    TransitionEntry,
    WeightOf,
)
from symbn.working import expressions as ex

Word = TypeVar("Word", bound=str)


class _Parts(NamedTuple):
    head: tuple[Node, ...]
    given: Given
    rest: list[tuple[Node, ...]]


def _parts(reader: Reader, call: Node, most: int = 0) -> _Parts:
    """What stands before the bar, the evidence, and at `most` so many sections after those."""
    head, *rest = sections = [section.children for section in call.children]
    has_bar = call.signs[:1] == ("|",)
    if not all(sections) or set(call.signs[has_bar:]) - {";"} or len(rest) > most + has_bar:
        raise reader.misused(call)
    given = reader.given(rest.pop(0)) if has_bar else ()
    check_plain(given)
    return _Parts(head, given, rest)


def _states(reader: Reader, nodes: Sequence[Node]) -> Assignment:
    return states_in(map(reader.sentences.event, nodes))


def _word(node: Node, words: Sequence[Word]) -> Word:
    for word in words:
        if node.source.lower() == word:
            return word
    hint = suggestion(node.source, words)
    raise ParseError(f"expected one of {listing(words)} here.{hint}", node.place)


def _weight(reader: Reader, call: Node) -> ex.Question:
    head, given, _ = _parts(reader, call)
    return WeightOf(literals(_states(reader, head)), given)


def _gibbs(reader: Reader, call: Node) -> ex.Question:
    head, given, _ = _parts(reader, call)
    target = reader.sentences.conjunction(head)
    if not isinstance(target, Is | Ranging):
        raise ParseError("gibbs draws one variable. Before the bar, write A, X=low or X=*.")
    return GibbsDraw(target, given)


def _transition(reader: Reader, call: Node) -> ex.Question:
    head, given, rest = _parts(reader, call, 1)
    if rest and len(rest[0]) > 1:
        raise reader.misused(call)
    scan: Scan = _word(rest[0][0], get_args(Scan)) if rest else "systematic"
    arrows = [place for place, item in enumerate(head) if item.signs == ("->",)]
    if not arrows:
        variables = reader.sentences.variables(head)
        if not variables or len(set(variables)) < len(variables):
            raise QuestionError("list each variable of the chain once.")
        return Transition(variables, given, scan)
    place, (last, first) = arrows[0], head[arrows[0]].children
    before = _states(reader, [*head[:place], last])
    after = _states(reader, [first, *head[place + 1 :]])
    if before.keys() != after.keys():
        raise QuestionError("both sides of the arrow need a state for the same variables.")
    ends = (tuple(end[variable] for variable in before) for end in (before, after))
    return TransitionEntry(tuple(before), given, scan, *ends)


def _number(reader: Reader, node: Node) -> ex.Constant:
    value = reader.numbers.constant(node)
    return ex.Constant(value, node.source if value.is_Rational else None)


def _sample(reader: Reader, call: Node) -> ex.Question:
    head, given, rest = _parts(reader, call, 3)
    methods: list[Any] = []
    order: ex.Variables = ()
    start, early = None, False
    for item in (item for section in rest for item in section):
        if item.signs != (":",):
            word = _word(item, (*get_args(Sampler), "early"))
            if word == "early":
                early = True
            else:
                methods.append(word)
        elif _word(item.children[0], ("order", "start")) == "order":
            order = reader.sentences.variables(item.children[1:])
        else:
            start = _states(reader, item.children[1:])
    if len(methods) > 1:
        raise ParseError(f"choose one method, not {listing(methods)}.")
    method = sampler_for(given, methods[0] if methods else "gibbs" if start else None)
    return Draws(tuple(_number(reader, n) for n in head), given, method, order, start, early)


def _given_sample(reader: Reader, node: Node) -> Sample:
    if node.signs != (":",):
        return Sample(_states(reader, [node]))
    weight = _number(reader, node.children[1])
    if weight.value.is_negative:
        raise QuestionError("a weight cannot be negative.", node.children[1].place)
    return Sample(_states(reader, node.children[:1]), weight)


def _estimate(reader: Reader, call: Node) -> ex.Question:
    head, given, rest = _parts(reader, call, 2)
    if not rest or any(len(options) > 1 for options in rest[1:]):
        raise reader.misused(call)
    weighting = bool(rest[1:] and _word(rest[1][0], ["weighting"]))
    samples = tuple(_given_sample(reader, node) for node in rest[0])
    return EstimateFrom(reader.sentences.conjunction(head), given, samples, weighting)


KINDS = {
    "weight": Kind("weight(A, ~B | Evidence)", _weight, is_quantity=True),
    "gibbs": Kind("gibbs(A | B, ~C)", _gibbs, is_quantity=True),
    "transition": Kind(
        "transition(A, B | Evidence; random) or transition((A, B) -> (A, ~B) | Evidence)",
        _transition,
        is_quantity=True,
    ),
    "sample": Kind("sample(.31, .58 | Evidence; rejection, order: (A, B))", _sample),
    "estimate": Kind(
        "estimate(A | Evidence; (A, B): .4, (~A, B): .2)", _estimate, is_quantity=True
    ),
}
