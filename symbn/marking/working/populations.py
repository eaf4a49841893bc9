"""Natural frequencies: `Of 1,000 people, 10 are ill, and 8 of those test positive`."""

import re
from collections.abc import Sequence
from itertools import product

from symbn.language.prose.claims import Chain
from symbn.model.events import Event, Is, conjuncts, variables_of
from symbn.working import expressions as ex
from symbn.working.building import chance, times

_IMAGINING = re.compile(r"\b(?:imagine|picture|suppose|take|consider|think|say|out of|of|per|in)\b")
_FEWEST, _MOST_VARIABLES = 100, 3


class Population:
    def __init__(self, goal: ex.Expression | None) -> None:
        self._variables = ex.mentioned(goal) if isinstance(goal, ex.Probability) else ()
        self._size: ex.Constant | None = None

    def counts(
        self, chain: Chain, number: ex.Expression, mentioned: Sequence[Event]
    ) -> list[ex.Expression]:
        """What a whole number may count. The first round one that is imagined is all of them."""
        is_whole = isinstance(number, ex.Constant) and (number.written or "").isdigit()
        if not (is_whole and isinstance(number, ex.Constant) and self._variables):
            return []
        if self._size is None and number.value >= _FEWEST and number.value % _FEWEST == 0:
            is_imagined = _IMAGINING.search(" ".join((*chain.earlier, *chain.before)).lower())
            self._size = number if is_imagined else None
            return [number] if is_imagined else []
        named = [part for event in mentioned for part in conjuncts(event)]
        free = [own for own in self._variables if own not in variables_of(*named)]
        if self._size is None or len(free) > _MOST_VARIABLES:
            return []
        states = product(*([None, *(Is(own, state) for state in own.states)] for own in free))
        groups = ([*named, *filter(None, own)] for own in states)
        return [times([self._size, chance(own)]) if own else self._size for own in groups]
