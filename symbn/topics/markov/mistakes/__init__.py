"""Known mistakes with factors, messages and junction trees."""

from symbn.asking.attempts import Mistake

MISTAKES: dict[str, Mistake] = {}
