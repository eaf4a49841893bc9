"""Logarithms to another base than the question's."""

import sympy

from symbn.asking.attempts import Attempt, MistakenAnswers
from symbn.working import expressions as ex
from symbn.working.quantities import unit_of

_BASES = {
    "base 2, in bits": sympy.Integer(2),
    "base e, in nats": sympy.E,
    "base 10": sympy.Integer(10),
}


def _base(node: ex.Question) -> sympy.Expr | None:
    name = node.name if isinstance(node, ex.Function) else ""
    if name == "log2" or unit_of(node) == "bits":
        return sympy.Integer(2)
    return sympy.E if name in ("log", "ln") else None


def wrong_base(attempt: Attempt) -> MistakenAnswers:
    asked = attempt.question
    bases = set(map(_base, ex.walk(asked))) - {None}
    if len(bases) != 1 or not isinstance(asked, ex.Expression):
        return
    (right,) = bases
    wanted = next(words for words, base in _BASES.items() if base == right)
    for words, base in _BASES.items():
        if base != right:
            factor = ex.Constant(sympy.log(right) / sympy.log(base))
            text = f"This takes logarithms to {words}. The question takes them to {wanted}."
            yield text, attempt.asking(ex.Multiply((asked, factor)))
