"""How long work says how far it is. The caller passes in a `Progress`; this one shows nothing."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import AbstractContextManager, nullcontext
from typing import TypeAlias, TypeVar

T = TypeVar("T")

Advance: TypeAlias = Callable[[int], None]
"""Reports that so many more units of a task are done."""


def _ignore(amount: int) -> None:
    pass


class Progress:
    """A front end overrides `task`. Tasks may lie within one another."""

    def task(self, what: str, total: int | None = None) -> AbstractContextManager[Advance]:
        """Work such as "sampling", of `total` units if that is known."""
        return nullcontext(_ignore)

    def over(self, items: Iterable[T], what: str, total: int | None = None) -> Iterator[T]:
        """The items, as a task in which each is one unit."""
        with self.task(what, len(items) if isinstance(items, Sized) else total) as advance:
            for item in items:
                yield item
                advance(1)


SILENT = Progress()
