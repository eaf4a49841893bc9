"""The layout of questions and expressions: where signs and brackets go."""

import math
import re
from collections.abc import Sequence
from enum import IntEnum, auto
from itertools import groupby, pairwise
from typing import NamedTuple

import sympy

from symbn.algebra.cases import has_cases
from symbn.algebra.numbers import Value
from symbn.algebra.printing import abridged, decimal, integer_text
from symbn.algebra.simplify import is_finite
from symbn.algebra.stretches import stretches_of
from symbn.model.events import Event
from symbn.model.evidence import Do, Given, Soft
from symbn.model.statement import Statement
from symbn.model.variable import Variable
from symbn.render import boxes as bx
from symbn.render.arithmetic import as_tree
from symbn.render.boxes import BAR, COMMA, EQUALS, GAP, Box, Fenced, Sign
from symbn.render.closed_forms import as_expression
from symbn.render.events import Events
from symbn.render.symbols import entry, factor_name, symbol
from symbn.render.values import value_text
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import numbers_in

_RELATIONS = {"!=": "≠", "<=": "≤", ">=": "≥"}
LINKS = {"->": "→", "<-": "←", "--": "—", "<->": "↔"}
_INFIXES = frozenset([*"=≠<>≤≥≈+·×→←↔⊥", *LINKS])
_LONGEST_TYPESET = 4_000
"""A closed form, spelled out. Typeset it is far shorter, since a θ loses its long name."""
_NUMERAL = re.compile(r"([0-9]*\.?[0-9]+\.?)(?:[eE]\+?(-?)0*([0-9]+))?(%?)")
_FRACTION = re.compile(r"([0-9]+) */ *([0-9]+)")
_LETTERS_UNDER = 14
_SEMICOLON, _COLON, _DOT = Sign(";", "after"), Sign(":", "after"), Sign("·")


class Binding(IntEnum):
    """How firmly a formula holds together, from the loosest."""

    WHOLE = auto()
    SUM = auto()
    OPEN = auto()
    """Ends in a Σ, which would take in any factor after it."""
    QUOTIENT = auto()
    DOTTED = auto()
    """Such as `1/2` or `a · b`: a factor, but in brackets above a slash."""
    ADJACENT = auto()
    POWER = auto()
    ATOM = auto()


class Laid(NamedTuple):
    box: Box
    binding: Binding = Binding.ATOM

    def held(self, at_least: Binding) -> Box:
        return self.box if self.binding >= at_least else Fenced(self.box)


def _is_arithmetic(expression: ex.Question) -> bool:
    if isinstance(expression, ex.Constant):
        return bool(expression.value.is_number)
    parts = ex.parts(expression)
    return bool(parts) and all(map(_is_arithmetic, parts))


def _starts_with_number(factor: ex.Expression) -> bool:
    """As `3p` does, which must not follow another factor without a dot."""
    is_product = isinstance(factor, ex.Constant) and factor.value.is_Mul
    return is_product and isinstance(factor, ex.Constant) and factor.value.args[0].is_Rational


def _called(word: str, inside: Box) -> Box:
    return bx.call(bx.name(word) if len(word) == 1 else bx.word(word), inside)


class Layout(Events):
    def spans(self, text: rec.Text) -> bx.Row:
        """Prose with formulas. A sign between two formulas joins them into one."""
        parts: list[rec.Inline] = []
        for part in text:
            if isinstance(part, str) and parts and isinstance(before := parts[-1], str):
                parts[-1] = before + part
            elif part != "":
                parts.append(part)
        boxes = [self.inline(part) for part in parts]
        for place, part in enumerate(parts[1:-1], 1):
            sign = part.strip() if isinstance(part, str) and part != part.strip() else ""
            if sign in _INFIXES and not any(map(bx.is_text, boxes[place - 1 : place + 2 : 2])):
                boxes[place] = Sign(sign if self.dialect.is_typed else LINKS.get(sign, sign))
        groups = groupby(boxes, bx.is_text)
        return bx.Row(
            tuple(box for is_text, run in groups for box in (run if is_text else [bx.row(*run)]))
        )

    def inline(self, part: rec.Inline) -> Box:
        match part:
            case str():
                return bx.prose(part)
            case rec.Typed(text):
                return bx.Leaf("code", text)
            case rec.Number(value):
                return bx.row(self.value(value), *self.decimal(value))
            case rec.Names(names, is_set):
                return Fenced(self.names(names), "{}") if is_set else self.names(names)
            case rec.Path(nodes, links):
                signs = (Sign(link if self.dialect.is_typed else LINKS[link]) for link in links)
                return bx.linked([self.name(node) for node in nodes], signs)
            case rec.Matrix(rows):
                return bx.Matrix(tuple(tuple(map(self.inline, row)) for row in rows))
            case rec.Conditions(given, explicit):
                return self.evidence(given, explicit)
            case rec.Call():
                return self._worded_call(part)
            case Variable():
                return self.name(part.name)
            case Statement():
                return self.statement(part)
        return self.listed(part) if isinstance(part, Event) else self.formula(part)

    def formula(self, question: ex.Question, at_least: Binding = Binding.WHOLE) -> Box:
        return self._laid(question).held(at_least)

    def value(self, value: Value) -> Box:
        return self._constant(ex.Constant(value)).box

    def decimal(self, value: Value) -> tuple[Box, ...]:
        """`≈ 0.04539`, or `= 0.25` where that is exact. Nothing for an integer or a closed form."""
        if not value.is_number or value.is_Integer or not is_finite(value):
            return ()
        text, is_exact = decimal(value, self.dialect.style.digits)
        minus = (bx.tight("-"),) * text.startswith("-")
        digits = self._numeral(text.removeprefix("-"), may_abridge=False).box
        return Sign("=" if is_exact else "≈"), bx.row(*minus, digits)

    def _laid(self, question: ex.Question) -> Laid:
        match question:
            case ex.Constant():
                return self._constant(question)
            case ex.Add((first, *others)):
                rest = (box for term in others for box in self._added(term))
                return Laid(bx.row(self.formula(first, Binding.SUM), *rest), Binding.SUM)
            case ex.Negative(operand):
                return Laid(bx.row(bx.tight("-"), self.formula(operand, Binding.OPEN)), Binding.SUM)
            case ex.Multiply(factors):
                return self._product(factors)
            case ex.Add():
                return Laid(bx.number("0"))
            case ex.Divide(top, bottom):
                return self._quotient(*map(self._flat()._laid, (top, bottom)))
            case ex.Power(base, exponent):
                return self._power(self.formula(base, Binding.ATOM), exponent)
            case ex.Function(name, argument):
                return Laid(self._function(name, argument))
            case ex.Sum(variables, body):
                return self._over("sum", variables, body)
            case ex.Maximum(variables, body):
                return self._over("max", variables, body)
            case ex.Limit(body, subject, point) if self.dialect.is_typeset:
                approach = bx.row(self.value(subject), Sign("→"), self._flat().value(point))
                return self._operator(self._limited(bx.word("lim"), approach), body)
            case ex.Derivative(body, subject) if self.dialect.level == "display":
                by = bx.Fraction(bx.tight("∂"), bx.row(bx.tight("∂"), self.value(subject)))
                return self._operator(by, body)
            case ex.Where(body, bindings):
                values = (bx.row(self.value(s), EQUALS, self.value(v)) for s, v in bindings)
                box = bx.row(self.formula(body), Sign("where"), bx.between(COMMA, values))
                return Laid(box, Binding.WHOLE)
            case ex.Comparison(operands, relations):
                sides = [self.formula(operand, Binding.SUM) for operand in operands]
                signs = (Sign(_RELATIONS.get(relation, relation)) for relation in relations)
                return Laid(bx.linked(sides, signs), Binding.WHOLE)
            case ex.Entry(event, given):
                return Laid(entry(self.dialect, self.event(event), self.listed(*given)))
            case ex.Weight(factor, arguments):
                return Laid(bx.call(factor_name(self.dialect, factor), self.arguments(arguments)))
            case ex.Numeric(formula):
                return self._laid(numbers_in(question) or as_tree(formula))
            case ex.Named():
                return Laid(self._named(question))
            case rec.Worded():
                match question.text():
                    case (rec.Call() as call,):
                        return Laid(self.inline(call))
                return Laid(self.spans(question.text()))
        name, inside = self._call(question)
        return Laid(_called(name, inside))

    def _call(self, question: ex.Question) -> tuple[str, Box]:
        """What is written as `name(…)`."""
        match question:
            case ex.Probability(event, given):
                name = "Pr" if self.dialect.style.notation == "bar" else "P"
                before = self.listed(event)
                return name, bx.row(before, BAR, self.evidence(given)) if given else before
            case ex.Extreme(operands):
                name = "max" if isinstance(question, ex.Largest) else "min"
                return name, bx.between(COMMA, map(self.formula, operands))
            case ex.Derivative(body, subject):
                return "diff", bx.row(self.formula(body, Binding.SUM), COMMA, self.value(subject))
            case ex.Limit(body, subject, point):
                approach = bx.row(self.value(subject), Sign("->"), self.value(point))
                return "limit", bx.row(self.formula(body, Binding.SUM), COMMA, approach)
            case ex.Solve(left, right, subject):
                equation = self.formula(ex.Comparison((left, right), ("=",)))
                return "solve", bx.row(equation, COMMA, self.value(subject))
        raise TypeError(f"not a question: {question!r}")

    def _flat(self) -> "Layout":
        return Layout(self.dialect.flat())

    def _worded_call(self, call: rec.Call) -> Box:
        def laid(part: rec.Inline) -> Box:
            if isinstance(part, str):
                return bx.word(part)
            if isinstance(part, ex.Question):
                return self.formula(part, Binding.SUM)
            return self.inline(part)

        word, sign = call.typeset if call.typeset and self.dialect.is_typeset else (call.word, ";")
        if not call.arguments:
            return bx.word(word)
        inside = bx.between(_SEMICOLON if sign == ";" else Sign(sign), map(laid, call.arguments))
        if call.conditions:
            inside = bx.row(inside, BAR, bx.between(COMMA, map(laid, call.conditions)))
        return _called(word, inside)

    def evidence(self, given: Given, explicit: bool = False) -> Box:
        boxes = []
        for is_observed, group in groupby(given, lambda item: isinstance(item, Event)):
            items = list(group)
            if is_observed:
                events = (item for item in items if isinstance(item, Event))
                boxes.append(self.listed(*events, explicit=explicit))
            boxes += (self._update(item) for item in items if isinstance(item, Do | Soft))
        return bx.between(COMMA, boxes)

    def _update(self, item: Do | Soft) -> Box:
        if isinstance(item, Do):
            return bx.call(bx.word("do"), self.listed(item.settings))
        cases = (
            bx.row(self.event(event), _COLON, self._flat().value(weight))
            for event, weight in zip(item.events, item.weights, strict=True)
        )
        return bx.call(bx.word(item.kind), bx.between(COMMA, cases))

    def _named(self, named: ex.Named) -> Box:
        head: Box = bx.name(named.letter)
        if named.index:
            index = self.state(named.index) if self.dialect.is_typeset else bx.name(named.index)
            is_joined = self.dialect.is_spelled_out and named.index.isdigit()
            head = bx.row(head, index) if is_joined else bx.Script(head, index)
        return bx.call(head, self.arguments(named.arguments)) if named.arguments else head

    def _constant(self, constant: ex.Constant) -> Laid:
        value, written = constant.value, (constant.written or "").strip()
        if _NUMERAL.fullmatch(written):
            return self._numeral(written)
        if fraction := _FRACTION.fullmatch(written):
            return self._fraction(*fraction.groups())
        if value.is_Rational and value.p >= 0:
            top = integer_text(value.p)
            return self._fraction(top, integer_text(value.q)) if value.q > 1 else self._numeral(top)
        if value.is_Symbol:
            return Laid(symbol(self.dialect, value.name))
        if value is sympy.oo and not self.dialect.is_typed:
            return Laid(bx.tight("∞"))
        if has_cases(value):
            return self._cases(value)
        if self.dialect.is_typed or self.dialect.style.abridge:
            text = value_text(value)
            fits = self.dialect.is_typeset and len(text) <= _LONGEST_TYPESET
            shown = abridged(text) if self.dialect.style.abridge and not fits else text
            if self.dialect.is_typed or shown != text:
                is_loose = value.is_Add or text.startswith("-")
                box = bx.word(text) if shown == text else bx.Row((bx.prose(shown),))
                return Laid(box, Binding.SUM if is_loose else Binding.QUOTIENT)
        expression = as_expression(value)
        if isinstance(expression, ex.Constant):
            return Laid(bx.word(value_text(value)))
        return self._laid(expression)

    def _cases(self, value: Value) -> Laid:
        cases = (
            bx.row(self.value(part), Sign("if"), self.formula(rec.condition(where)))
            for part, where in stretches_of(value)
        )
        return Laid(bx.between(_SEMICOLON, cases), Binding.WHOLE)

    def _numeral(self, text: str, may_abridge: bool = True) -> Laid:
        match = _NUMERAL.fullmatch(text) if self.dialect.is_typeset else None
        if match is None or match[3] is None:
            shown = abridged(text) if may_abridge and self.dialect.style.abridge else text
            return Laid(bx.number(shown))
        digits, minus, power, percent = match.groups()
        exponent = bx.row(*[bx.tight("-")] * len(minus), bx.number(power))
        scale = bx.row(
            bx.Script(bx.number("10"), exponent, "sup"), *[bx.number("%")] * len(percent)
        )
        return Laid(bx.row(bx.number(digits), Sign("×"), scale), Binding.DOTTED)

    def _fraction(self, top: str, bottom: str) -> Laid:
        above, below = self._numeral(top).box, self._numeral(bottom).box
        if self.dialect.level == "display":
            return Laid(bx.Fraction(above, below), Binding.ADJACENT)
        return Laid(bx.row(above, bx.tight("/"), below), Binding.DOTTED)

    def _added(self, term: ex.Expression) -> tuple[Box, Box]:
        if isinstance(term, ex.Negative):
            return Sign("-"), self.formula(term.operand, Binding.OPEN)
        return Sign("+"), self.formula(term, Binding.OPEN)

    def _product(self, factors: Sequence[ex.Expression]) -> Laid:
        if len(factors) < 2:
            return self._laid(factors[0]) if factors else Laid(bx.number("1"))
        *first, last = laid = [self._laid(factor) for factor in factors]
        is_open = last.binding == Binding.OPEN
        held = [factor.held(Binding.DOTTED) for factor in first]
        held.append(last.box if is_open else last.held(Binding.DOTTED))
        signs = self._times(factors, laid)
        rest = (
            box for sign, factor in zip(signs, held[1:], strict=True) for box in (*sign, factor)
        )
        binding = Binding.DOTTED if (_DOT,) in signs else Binding.ADJACENT
        return Laid(bx.row(held[0], *rest), Binding.OPEN if is_open else binding)

    def _times(
        self, factors: Sequence[ex.Expression], laid: Sequence[Laid]
    ) -> list[tuple[Sign, ...]]:
        """What stands between each two factors: a dot beside numbers, and nothing in `2k`."""
        if self.dialect.is_typed:
            are_calls = all(
                isinstance(f, ex.Probability | ex.Sum | ex.Entry | ex.Weight | ex.Named)
                for f in factors
            )
            return [(GAP if are_calls else _DOT,)] * (len(factors) - 1)
        needs_dot = [
            binding == Binding.DOTTED or _is_arithmetic(factor) or isinstance(box, bx.Fraction)
            for factor, (box, binding) in zip(factors, laid, strict=True)
        ]
        signs: list[tuple[Sign, ...]] = [
            (_DOT if any(pair) or _starts_with_number(factor) else GAP,)
            for pair, factor in zip(pairwise(needs_dot), factors[1:], strict=True)
        ]
        match factors[0], factors[1].base if isinstance(factors[1], ex.Power) else factors[1]:
            case ex.Constant(count, None), ex.Constant(unit) if count.is_Integer and unit.is_Symbol:
                signs[0] = () if len(unit.name) == 1 else (GAP,)
            case _, ex.Function("log2") if self.dialect.level == "display":
                signs[0] = (GAP,)
        return signs

    def _quotient(self, top: Laid, bottom: Laid) -> Laid:
        if self.dialect.level == "display":
            return Laid(bx.Fraction(top.box, bottom.box), Binding.ADJACENT)
        box = bx.row(top.held(Binding.ADJACENT), Sign("/"), bottom.held(Binding.POWER))
        return Laid(box, Binding.QUOTIENT)

    def _power(self, base: Box, exponent: ex.Expression) -> Laid:
        raised = self._flat().formula(
            exponent, Binding.WHOLE if self.dialect.is_typeset else Binding.ATOM
        )
        if self.dialect.is_spelled_out:
            return Laid(bx.row(base, bx.tight("^"), raised), Binding.POWER)
        return Laid(bx.Script(base, raised, "sup"), Binding.POWER)

    def _function(self, name: str, argument: ex.Expression) -> Box:
        inside = self.formula(argument)
        if name == "sqrt" and self.dialect.is_typeset:
            return bx.Root(inside)
        if name == "log2" and not self.dialect.is_spelled_out:
            return bx.call(bx.Script(bx.word("log"), bx.number("2")), inside)
        if name == "Phi" and not self.dialect.is_spelled_out:
            return bx.call(bx.name("Φ"), inside)
        # Beside log₂, a bare log would leave its base in doubt.
        return bx.call(
            bx.word("ln" if name == "log" and not self.dialect.is_typed else name), inside
        )

    def _over(self, name: str, variables: ex.Variables, body: ex.Expression) -> Laid:
        if not variables:
            return self._laid(body)
        inner = Layout(self.dialect.binding(variables))
        if self.dialect.is_spelled_out:
            inside = bx.row(self.variables(variables), _COLON, inner.formula(body, Binding.SUM))
            return Laid(bx.call(bx.word(name), inside))
        head = bx.SUM if name == "sum" else bx.word(name)
        return inner._operator(self._limited(head, self._listed_under(variables)), body)

    def _listed_under(self, variables: ex.Variables) -> Box:
        """In up to three lines, where one would be much wider than the Σ."""
        comma = bx.tight(",")
        listed = self.variables(variables, comma)
        count = min(3, 1 + sum(len(variable.name) for variable in variables) // _LETTERS_UNDER)
        if self.dialect.level != "display" or count == 1 or not isinstance(listed, bx.Row):
            return listed
        # Every other item is a comma, and ends its line.
        size = 2 * math.ceil((len(listed.items) + 1) / 2 / count)
        starts = range(0, len(listed.items), size)
        return bx.Stack(tuple(bx.Row(listed.items[at : at + size]) for at in starts))

    def _limited(self, head: Box, limit: Box) -> Box:
        return bx.Script(head, limit, "under" if self.dialect.level == "display" else "sub")

    def _operator(self, head: Box, body: ex.Expression) -> Laid:
        return Laid(bx.row(head, bx.TIE, self.formula(body, Binding.OPEN)), Binding.OPEN)
