"""Functions that people write for Ising models, as the exponentials that they stand for."""

import re
from collections.abc import Callable

from symbn.algebra.numbers import ONE
from symbn.errors import ParseError
from symbn.language.syntax import Node
from symbn.working import expressions as ex

HYPERBOLIC = "cosh", "sinh", "tanh", "sigmoid"
_NAME = "|".join(HYPERBOLIC)
_RAISED = re.compile(rf"({_NAME})(\^[0-9]+|[²³⁴-⁹]) ?(\((?:[^()]|\([^()]*\))*\))")
_BARE = re.compile(rf"({_NAME}) ([0-9]*[^\W\d]\w*+|[0-9]++)(?= ?(?:$|[-+)]|{_NAME}))")


def with_plain_calls(text: str) -> str:
    """`cosh(J)^2` for `cosh^2(J)`, and `cosh(2J)` for `cosh 2J`."""
    return _RAISED.sub(r"\1\3\2", _BARE.sub(r"\1(\2)", text))


def as_exponentials(call: Node, read: Callable[[Node], ex.Expression]) -> ex.Expression:
    """What a call of one of `HYPERBOLIC` stands for. `read` reads its argument."""
    name, inner = call.text.lower(), call.only()
    # Each has its argument twice, which would double with every level.
    if inner is None or re.search(f"(?i){_NAME}", inner.source):
        raise ParseError(f"{name} takes one plain argument, as in {name}(2).")
    argument = read(inner)
    up, down = ex.Function("exp", argument), ex.Function("exp", ex.Negative(argument))
    one, two = ex.Constant(ONE), ex.Constant(2 * ONE)
    both, gap = ex.Add((up, down)), ex.Add((up, ex.Negative(down)))
    quotients = (both, two), (gap, two), (gap, both), (one, ex.Add((one, down)))
    return ex.Divide(*quotients[HYPERBOLIC.index(name)])
