"""Questions in plain words: the phrases that all topics share, and the questions of the core.

The `wordings` of a topic may have two tables, by the class of a question. `TASKS` gives the
sentences that set it. `DESCRIPTIONS` says what a number is, so that it can stand in a larger
question too. A subclass inherits neither, since it may ask something else.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache
from itertools import chain, count, groupby
from typing import Any, TypeAlias

from symbn.asking.topics import offered
from symbn.model.base import Model
from symbn.model.events import Compound, Event, Is, Ranging, conjuncts, variables_of
from symbn.model.evidence import Do, Given, Soft, observed
from symbn.model.names import Counterfactual, timed
from symbn.model.variable import Variable
from symbn.render.notation import question_text
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import ARITHMETIC, mapped
from symbn.working.records import Inline, Text

Phrase: TypeAlias = Inline | Text

_MOST_NAMES_IN_PROSE = 4
_MOST_EVENTS_REPEATED = 5
"""Beyond this, notation would only say a long list twice."""


@dataclass(frozen=True)
class Description:
    """A number in words."""

    noun: Text
    setting: Text = ()
    """Sentences that must come before it."""
    conventions: Text = ()
    """Sentences that follow it."""
    notation: Text = ()
    """As any textbook writes it. One that has none gets a letter in a formula."""

    @property
    def in_full(self) -> Text:
        if self.notation and self.notation != self.noun:
            return fill("{}, {}", self.notation, self.noun)
        return self.noun


Tasks: TypeAlias = dict[type, Callable[[Any, Model], Text]]
Descriptions: TypeAlias = dict[type, Callable[[Any, Model], Description]]


@dataclass(frozen=True)
class Notation(rec.Worded, ex.Expression):
    """Text that stands in a formula."""

    parts: Text

    def text(self) -> Text:
        return self.parts


def _text(phrase: Phrase) -> Text:
    return phrase if isinstance(phrase, tuple) else (phrase,) if phrase != "" else ()


def fill(template: str, *phrases: Phrase) -> Text:
    """The template with a phrase in the place of each `{}`."""
    first, *rest = template.split("{}")
    pairs = zip(phrases, rest, strict=True)
    return (first, *(part for phrase, after in pairs for part in (*_text(phrase), after)))


def sentences(*phrases: Phrase) -> Text:
    """Those that are not empty, one after another."""
    return rec.joined(filter(None, map(_text, phrases)), " ")


def series(phrases: Iterable[Phrase], last: str = " and ") -> Text:
    """`a, b and c`."""
    texts = list(map(_text, phrases))
    return rec.joined(filter(None, (rec.joined(texts[:-1]), *texts[-1:])), last)


def _names(members: Iterable[str | Variable]) -> tuple[str, ...]:
    return tuple(own if isinstance(own, str) else own.name for own in members)


def in_order(members: Iterable[str | Variable]) -> rec.Names:
    """`A, B, C`."""
    return rec.Names(_names(members))


def names(members: Iterable[str | Variable]) -> Text:
    """`A, B and C`. A long list stays whole, so that a run of steps in time is shortened."""
    listed = _names(members)
    if len(listed) >= _MOST_NAMES_IN_PROSE:
        return (rec.Names(listed),)
    return series(rec.Names((name,)) for name in listed)


def group(members: Iterable[str | Variable]) -> rec.Names:
    """One variable, or several as a set."""
    listed = _names(members)
    return rec.Names(listed, is_set=len(listed) != 1)


def spelled_out(event: Event) -> rec.Conditions:
    """With `A=true` for `A`."""
    return rec.Conditions((event,), explicit=True)


def _ranging(events: Iterable[Event]) -> list[Variable]:
    return [event.variable for event in events if isinstance(event, Ranging)]


def _truth(event: Event) -> str | None:
    return event.state if isinstance(event, Is) and event.state in ("true", "false") else None


def clause(event: Event) -> Text:
    """What follows `that`, as in `A and B are true and Grade=low`."""
    choices = event.operands if isinstance(event, Compound) and event.connective == "or" else ()
    if choices and not any(isinstance(part, Compound) for part in choices):
        return series(map(clause, choices), " or ")
    parts = conjuncts(event)
    if not parts or any(isinstance(part, Compound) for part in parts):
        return fill("{} holds", event)
    clauses: list[Phrase] = []
    for truth, run in groupby(parts, _truth):
        if truth is None:
            clauses += map(spelled_out, run)
        else:
            variables = variables_of(*run)
            clauses.append((*names(variables), f" {'are' if variables[1:] else 'is'} {truth}"))
    return series(clauses)


def _intervention(do: Do) -> Text:
    def setting(event: Event) -> Text:
        (variable,) = variables_of(event)
        if not isinstance(event, Is):
            return fill("{} is set", variable)
        return fill("{} is set to {}", variable, event.state)

    return fill("{} by intervention", series(map(setting, conjuncts(do.settings))))


def _update(soft: Soft) -> Text:
    cases = list(zip(map(ex.Constant, soft.weights), map(clause, soft.events), strict=True))
    if soft.kind == "jeffrey":
        changes = series(fill("the probability that {} to {}", e, weight) for weight, e in cases)
        return fill("new evidence changes {} (by Jeffrey's rule)", changes)
    if soft.kind == "factor" and not cases[1:]:
        return fill("new evidence multiplies by {} the odds that {}", *cases[0])
    rest = ["1 otherwise"] if soft.kind == "factor" else []
    weights = series([*(fill("{} if {}", *case) for case in cases), *rest])
    return fill("a report arrives whose likelihood is proportional to {}", weights)


def given(evidence: Given, known: Sequence[str | Variable] = ()) -> Text:
    """` given X and that A is true`, or nothing. Interventions come first, as they apply."""
    ranging = [*known, *_ranging(observed(evidence))]
    stages = [_intervention(item) for item in evidence if isinstance(item, Do)]
    others = (item for item in evidence if not isinstance(item, Do))
    for is_soft, run in groupby(others, lambda item: isinstance(item, Soft)):
        items = tuple(run)
        if is_soft:
            stages += (_update(item) for item in items if isinstance(item, Soft))
        elif events := tuple(part for part in observed(items) if not isinstance(part, Ranging)):
            stages.append(clause(Compound("and", events) if events[1:] else events[0]))
    facts = ("that ", *rec.joined(stages, ", and then that ")) if stages else ()
    condition = rec.joined(filter(None, (names(ranging), facts)), " and ")
    return (" given ", *condition) if condition else ()


def after_comma(evidence: Given) -> Text:
    """`, given that …`, or nothing."""
    return (",", *given(evidence)) if evidence else ()


def is_standard(evidence: Given) -> bool:
    """Whether books have a notation for it."""
    return not any(isinstance(item, Soft) for item in evidence)


def chance(event: Event, adjective: str = "") -> Text:
    """`the probability that …`, or `the distribution of …` if all of the event ranges."""
    parts, the = conjuncts(event), f"the {adjective}".rstrip()
    ranging = _ranging(parts)
    if not ranging:
        return fill("{} probability that {}", the, clause(event))
    if len(ranging) < len(parts):
        return fill("{} joint probability of {}", the, spelled_out(event))
    return fill("{} {}distribution of {}", the, "joint " if ranging[1:] else "", names(ranging))


def each_of(members: Sequence[str | Variable]) -> Text:
    return fill("each of {}" if members[1:] else "{}", names(members))


def in_turn(members: Sequence[str | Variable]) -> Text:
    return fill("{} in that order" if members[1:] else "{}", in_order(members))


def every_state(variables: ex.Variables) -> Text:
    word = "combination of states" if variables[1:] else "state"
    return fill("every {} of {}", word, names(variables))


def true_or_false(template: str, *phrases: Phrase) -> Text:
    return fill(f"True or false: {template}.", *phrases)


def in_general(model: Model) -> Text:
    """What a claim about a model with symbols must hold for."""
    if not (model.has_numbers and model.symbols):
        return ()
    is_short = len(model.symbols) < _MOST_NAMES_IN_PROSE
    symbols = series(map(ex.Constant, model.symbols)) if is_short else "the symbols"
    return fill(", for all possible values of {}", symbols)


def last_step(part: Model) -> str:
    """`time step 3`, for the finite part of a model over time."""
    times = (timed(variable.name) for variable in part.variables)
    return f"time step {max((time.step for time in times if time), default=0)}"


def pieces(thing: object) -> Iterator[object]:
    """A text or formula, and all that it is made of."""
    yield thing
    if isinstance(thing, tuple):
        yield from chain.from_iterable(map(pieces, thing))
    elif isinstance(thing, Counterfactual):
        yield from pieces(thing.settings)
    elif is_dataclass(thing):
        yield from chain.from_iterable(pieces(getattr(thing, own.name)) for own in fields(thing))


@cache
def _table(name: str) -> dict[type, Any]:
    return {kind: entry for table in offered("wordings", name) for kind, entry in table.items()}


def _values(bindings: ex.Bindings) -> Text:
    return series(ex.Comparison(tuple(map(ex.Constant, pair)), ("=",)) for pair in bindings)


def _with_values(model: Model, bindings: ex.Bindings) -> Model:
    values = {symbol: value for symbol, value in bindings if symbol in model.symbols}
    return model.substituted(values) if values else model


def _is_formula(node: ex.Question) -> bool:
    return isinstance(node, ARITHMETIC | ex.Reduction)


def _operands(node: ex.Expression) -> Iterator[ex.Expression]:
    if not _is_formula(node):
        yield node
        return
    for part in ex.parts(node):
        assert isinstance(part, ex.Expression)
        yield from _operands(part)


def _letters(taken: set[str]) -> Iterator[ex.Named]:
    plain = (ex.Named(letter) for letter in "qrsuvw" if letter not in taken)
    return chain(plain, (ex.Named("q", str(index)) for index in count(1)))


def _in_notation(
    sides: Sequence[ex.Expression], model: Model
) -> tuple[Text, tuple[ex.Expression, ...]]:
    """The sentences that give a letter to all that has no notation, and the formulas in those."""
    described = {node: describe(node, model) for side in sides for node in _operands(side)}
    words = " ".join([*map(question_text, sides), *map(str, (*model.variables, *model.symbols))])
    inner = (own.letter for own in pieces(tuple(described.values())) if isinstance(own, ex.Named))
    letters = _letters({*re.findall(r"\w+", words.lower()), *inner})
    shown: dict[ex.Expression, ex.Expression] = {}
    said: list[Text] = []
    last = Description(())
    for node, own in described.items():
        said += [own.setting] if own.setting != last.setting else []
        if own.notation:
            shown[node] = node if own.notation == (node,) else Notation(own.notation)
        else:
            arguments = tuple(map(Ranging, ex.free_variables(node)))
            shown[node] = replace(next(letters), arguments=arguments)
            said.append(fill("Let {} be {}.", shown[node], own.noun))
        said += [own.conventions] if own.conventions != last.conventions else []
        last = own if own.setting or own.conventions else last

    def written(node: ex.Expression) -> ex.Expression:
        return mapped(node, written) if _is_formula(node) else shown[node]

    return sentences(*said), tuple(map(written, sides))


def about(template: str, body: ex.Expression, model: Model, *rest: Phrase) -> Description:
    """Of a number that is made from another. That takes the first place in the template."""
    inner = describe(body, model)
    if inner.notation or not rest:
        noun = fill(template, inner.notation if rest else inner.in_full, *rest)
        return replace(inner, noun=noun, notation=())
    setting, (letter,) = _in_notation([body], model)
    return Description(fill(template, letter, *rest), setting)


def _probability(node: ex.Probability, model: Model) -> Description:
    size = len(conjuncts(node.event)) + len(observed(node.given))
    noun = (*chance(node.event), *given(node.given))
    is_whole = all(isinstance(part, Ranging) for part in conjuncts(node.event))
    moments = ""
    if model.is_continuous and is_whole:
        is_joint = len(variables_of(node.event)) > 1
        moments = "mean vector and covariance matrix" if is_joint else "mean and variance"
    has_notation = is_standard(node.given) and size <= _MOST_EVENTS_REPEATED
    conventions = fill("Give its {}.", moments) if moments else ()
    return Description(noun, (), conventions, (node,) if has_notation else ())


def describe(node: ex.Expression, model: Model) -> Description:
    """What a number is. One that no topic describes stands as it is written."""
    if entry := _table("DESCRIPTIONS").get(type(node)):
        found: Description = entry(node, model)
        return found
    match node:
        case ex.Probability():
            return _probability(node, model)
        case ex.Derivative(body, symbol):
            template = "the derivative of {} with respect to {}"
            return about(template, body, model, ex.Constant(symbol))
        case ex.Limit(body, symbol, point):
            ends = ex.Constant(symbol), ex.Constant(point)
            return about("the limit of {} as {} tends to {}", body, model, *ends)
        case ex.Where(ex.Expression() as body, bindings):
            inner = _with_values(model, bindings)
            return about("the value of {} when {}", body, inner, _values(bindings))
    if not _is_formula(node):
        return Description((node,), notation=(node,))
    setting, (formula,) = _in_notation([node], model)
    return Description((formula,), setting, notation=(formula,))


def _find(node: ex.Expression, model: Model) -> Text:
    own, rows = describe(node, model), ex.free_variables(node)
    table: Text = ()
    if model.is_continuous:
        known = [v for part in ex.walk(node) for v in _ranging(observed(ex.evidence_of(part)))]
        table = fill("The answer may depend on {}.", names(dict.fromkeys(known))) if known else ()
    elif rows:
        table = fill("Give a value for {}.", every_state(rows))
    subject = fill("the table entry {}", node) if isinstance(node, ex.Entry) else own.in_full
    return sentences(own.setting, fill("Find {}.", subject), own.conventions, table)


def _compare(question: ex.Comparison, model: Model) -> Text:
    setting, sides = _in_notation(question.operands, model)
    rows: Text = ()
    if variables := ex.free_variables(question):
        rows = fill(" for {} in which both sides are defined", every_state(variables))
    scope = in_general(model) if model.has_numbers else ", whatever the numbers in the model are"
    return sentences(
        setting, true_or_false("{}{}{}", replace(question, operands=sides), rows, scope)
    )


def _solve(question: ex.Solve, model: Model) -> Text:
    setting, sides = _in_notation([question.left, question.right], model)
    symbol, equation = ex.Constant(question.symbol), ex.Comparison(sides, ("=",))
    asked = fill("Find all values of {} for which {}.", symbol, equation)
    if question.symbol not in model.symbols:
        return sentences(setting, asked)
    return sentences(setting, asked, "Count only values for which the model is valid.")


def task(question: ex.Question, model: Model) -> Text:
    """The sentences that set a question."""
    if entry := _table("TASKS").get(type(question)):
        found: Text = entry(question, model)
        return found
    match question:
        case ex.Where(body, bindings):
            asked = task(body, _with_values(model, bindings))
            return sentences(fill("Let {}.", _values(bindings)), asked)
        case ex.Comparison():
            return _compare(question, model)
        case ex.Solve():
            return _solve(question, model)
        case ex.Multiply((ex.Constant(1), ex.Expression() as number)):
            # That is how a sheet asks for only the probability of a best assignment.
            return _find(number, model)
        case ex.Expression():
            return _find(question, model)
    return fill("Find {}.", question)
