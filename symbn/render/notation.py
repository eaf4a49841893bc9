"""A question as it was understood, in a spelling that reads back as the same question."""

from collections.abc import Iterable

from symbn.derivation import expressions as ex
from symbn.model.events import Event, Is, Spelling
from symbn.model.evidence import Do, Evidence, Given, Soft
from symbn.model.variable import Variable
from symbn.render.values import value_text

_WHOLE, _SUM, _PRODUCT, _POWER, _ATOM = range(5)
_RELATIONS = {"!=": "≠", "<=": "≤", ">=": "≥"}


def _binding(question: ex.Question) -> int:
    match question:
        case ex.Constant(value, written):
            if written is not None:
                return _PRODUCT if "/" in written else _ATOM
            if value.is_Add or value.could_extract_minus_sign():
                return _SUM
            return _ATOM if value.is_Symbol or value.is_Integer else _PRODUCT
        case ex.Add() | ex.Negative():
            return _SUM
        case ex.Multiply() | ex.Divide():
            return _PRODUCT
        case ex.Power():
            return _POWER
        case ex.Where() | ex.Comparison():
            return _WHOLE
    return _ATOM


class Notation(Spelling):
    def question(self, question: ex.Question, at_least: int = _WHOLE) -> str:
        text = self._unbracketed(question)
        return text if _binding(question) >= at_least else self.brackets(text)

    def _unbracketed(self, question: ex.Question) -> str:
        match question:
            case ex.Constant(value, written):
                return written or value_text(value)
            case ex.Probability(event, given):
                return f"P({self._given(self.listed(event), (), given)})"
            case ex.Odds(event, given):
                return f"odds({self._given(self.listed(event), (), given)})"
            case ex.Add((first, *others)):
                return self.question(first, _SUM) + "".join(map(self._added, others))
            case ex.Negative(operand):
                return "-" + self.question(operand, _PRODUCT)
            case ex.Multiply(factors):
                return self._product(factors)
            case ex.Divide(top, bottom):
                return f"{self.question(top, _PRODUCT)} / {self.question(bottom, _POWER)}"
            case ex.Power(base, exponent):
                return f"{self.question(base, _ATOM)}^{self.question(exponent, _ATOM)}"
            case ex.Function(name, argument):
                return f"{name}({self.question(argument)})"
            case ex.Sum(variables, body):
                inner = Notation(self.summed | set(variables))
                return f"sum({self._names(variables)}: {inner.question(body, _SUM)})"
            case ex.Entropy(variables, known, given):
                return f"entropy({self._explicit()._given(self._names(variables), known, given)})"
            case ex.MutualInformation(left, right, known, given):
                sides = f"{self._names(left)}; {self._names(right)}"
                return f"MI({self._explicit()._given(sides, known, given)})"
            case ex.Divergence(p, q):
                return f"KL({self.question(p, _SUM)}; {self.question(q, _SUM)})"
            case ex.MostProbable(None, given):
                return f"mpe({self.commas(map(self._evidence, given))})"
            case ex.MostProbable(targets, given):
                return f"map({self._given(self._names(targets or ()), (), given)})"
            case ex.Stationary(event):
                return f"stationary({self._explicit().listed(event)})"
            case ex.Parameters(variables):
                return f"parameters({self._names(variables)})" if variables else "parameters"
            case ex.Derivative(body, symbol):
                return f"diff({self.question(body, _SUM)}, {value_text(symbol)})"
            case ex.Limit(body, symbol, point):
                approach = f"{value_text(symbol)} -> {value_text(point)}"
                return f"limit({self.question(body, _SUM)}, {approach})"
            case ex.Where(body, bindings):
                values = self.commas(f"{value_text(s)} = {value_text(v)}" for s, v in bindings)
                return f"{self.question(body)} where {values}"
            case ex.Comparison((first, *others), relations):
                return self.question(first, _SUM) + "".join(
                    f" {_RELATIONS.get(relation, relation)} {self.question(other, _SUM)}"
                    for relation, other in zip(relations, others, strict=True)
                )
            case ex.Solve(left, right, symbol):
                equation = self.question(ex.Comparison((left, right), ("=",)))
                return f"solve({equation}, {value_text(symbol)})"
            case ex.Entry(event, given):
                return f"θ({self._given(self.event(event), (), given)})"
            case ex.Named(letter, index, arguments):
                return f"{letter}{index}({self.commas(map(self.event, arguments))})"
            case ex.Maximum(variables, body):
                inner = Notation(self.summed | set(variables))
                return f"max({self._names(variables)}: {inner.question(body, _SUM)})"
            case ex.Largest(operands):
                return f"max({self.commas(map(self.question, operands))})"
            case ex.Phrase():
                from symbn.render.documents import plain

                return plain(question.text())
        raise TypeError(f"not a question: {question!r}")

    def _added(self, term: ex.Expression) -> str:
        if isinstance(term, ex.Negative):
            return f" - {self.question(term.operand, _PRODUCT)}"
        return f" + {self.question(term, _PRODUCT)}"

    def _product(self, factors: tuple[ex.Expression, ...]) -> str:
        texts = [
            self.question(factor, _POWER if isinstance(factor, ex.Divide) else _PRODUCT)
            for factor in factors
        ]
        side_by_side = all(isinstance(f, ex.Probability | ex.Sum) for f in factors)
        return (" " if side_by_side else " · ").join(texts)

    def _names(self, variables: Iterable[Variable]) -> str:
        return self.commas(map(self.variable, variables))

    def _explicit(self) -> "Notation":
        return _Explicit(self.summed)

    def _given(self, before: str, known: ex.Variables, given: Given) -> str:
        after = self.commas([*map(self.variable, known), *map(self._evidence, given)])
        return f"{before} | {after}" if after else before

    def _evidence(self, item: Evidence) -> str:
        if isinstance(item, Do):
            return f"do({self.listed(item.settings)})"
        if isinstance(item, Soft):
            cases = zip(map(self.event, item.events), map(value_text, item.weights), strict=True)
            return f"{item.kind}({self.commas(f'{event}: {weight}' for event, weight in cases)})"
        return self.listed(item)


class _Explicit(Notation):
    """For places where a bare name is the variable, so that `A` being true must be spelled out."""

    def event(self, event: Event) -> str:
        if isinstance(event, Is):
            return self.equals(event.variable, event.state)
        return super().event(event)


def question_text(question: ex.Question) -> str:
    return Notation().question(question)
