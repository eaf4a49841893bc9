"""`Σ_x' P(y | x', m)`: under a sum, a primed name is a second state, and no negation."""

import re

_PRIME = r"(?:['’′]|\^(?:\{\\prime\}|\\prime))"
_SUMMED = re.compile(rf"(?:[Σ∑]|sum)_?(?:\{{(?:\w+{_PRIME}?, ?)*)?(?P<name>[^\W\d_]\w*?){_PRIME}")


def _in_line(line: str) -> str:
    for name in dict.fromkeys(own["name"] for own in _SUMMED.finditer(line)):
        plain = rf"(?:(?<=[(|,])|(?<=[(|,] )|(?<=mid )){name}(?= ?[,|)\\])"
        line = re.sub(rf"{name}{_PRIME}", name, re.sub(plain, f"+{name}", line))
    return line


def without_summed_primes(text: str) -> str:
    """With `x` for the x' of a sum, and `+x` for the x that it would otherwise take in."""
    return "\n".join(map(_in_line, text.split("\n"))) if _SUMMED.search(text) else text
