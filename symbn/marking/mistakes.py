"""Every known mistake of every topic, by its name."""

from collections.abc import Mapping
from types import MappingProxyType

from symbn.asking.attempts import Mistake
from symbn.asking.topics import offered

# In a pair the earlier is made first: the question is misread, then the tables, then the sums.
# Of two misreadings that fit, that of the later topic says more.
_LISTS = [*reversed(offered("mistakes", "MISREADINGS")), *offered("mistakes", "MISTAKES")]


def _in_every_topic(name: str) -> Mistake:
    """Several topics may know the same mistake, each in its own questions."""
    known = [own[name] for own in _LISTS if name in own]
    return lambda attempt: (way for mistake in known for way in mistake(attempt))


MISTAKES: Mapping[str, Mistake] = MappingProxyType(
    {name: _in_every_topic(name) for own in _LISTS for name in own}
)
