"""The symbols of a model as students spell them: `β₁`, `beta_1`, or `pq` for a product."""

import unicodedata
from collections.abc import Iterable

_LONGEST = 30


def symbol_key(name: str) -> str:
    """What `β₁`, `beta_1` and `beta1` share."""

    def spelt(char: str) -> str:
        words = unicodedata.name(char, "").lower().replace("lamda", "lambda").split()
        return words[-1] if words[:2] == ["greek", "small"] else char

    return "".join(map(spelt, unicodedata.normalize("NFKC", name))).replace("_", "")


class SymbolNames:
    def __init__(self, names: Iterable[str]) -> None:
        self._by_key: dict[str, list[str]] = {}
        for name in names:
            self._by_key.setdefault(symbol_key(name), []).append(name)

    def factors(self, word: str) -> list[str]:
        """The symbol that `word` spells, or the symbols in a row. None unless there is one way."""
        key = symbol_key(word) if self._by_key and len(word) <= _LONGEST else ""
        if word in self._by_key.get(key, ()):
            return [word]
        ways: list[list[list[str]]] = [[[]]]
        for end in range(1, len(key) + 1):
            ways.append(
                [
                    [*before, name]
                    for start in range(end)
                    for name in self._by_key.get(key[start:end], ())
                    for before in ways[start]
                ][:2]
            )
        found = [[name] for name in self._by_key.get(key, ())] or ways[-1]
        return found[0] if len(found) == 1 else []
