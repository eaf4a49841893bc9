"""Names that a format cannot hold get plain ones. A comment in the file keeps the true name."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from urllib.parse import quote, unquote

from symbn.model.network import Network
from symbn.model.variable import Variable

_SIGNS = str.maketrans(
    {"<": " lt ", ">": " gt ", "=": " eq ", "+": " plus ", "~": " not ", "¬": " not ", "ß": "ss"}
)
_COMMENT = re.compile(
    r"^(?://|%|<!--) symbn-name:(\w+):([\w%.~/]+)(?: -->)?[ \t\r]*$", re.MULTILINE
)


def _plain(name: str, prefix: str) -> str:
    spelled = unicodedata.normalize("NFKD", re.sub("^-", "minus ", name).translate(_SIGNS))
    letters = "".join(char for char in spelled if not unicodedata.combining(char))
    plain = "_".join(re.findall("[A-Za-z0-9]+", letters))
    return plain if plain[:1].isalpha() else prefix + plain


def _renamed(network: Network, rename: Callable[[Variable], Variable]) -> Network:
    new = {variable: rename(variable) for variable in network.variables}
    tables = network.tables.values()
    return Network(
        (table.renamed(new[table.variable], [new[p] for p in table.parents]) for table in tables),
        notes=network.notes,
    )


@dataclass(frozen=True)
class Spelling:
    """The names that a format's other readers take, as patterns, and its form of a comment."""

    format: str
    comment: str
    variable: str
    state: str
    keywords: str = ""

    def applied(self, network: Network) -> tuple[Network, dict[str, str]]:
        """The network under such names, and the new name for each one that changed."""
        keywords = set(self.keywords.split())
        taken = keywords | {name for v in network.variables for name in (v.name, *v.states)}
        changed: dict[str, str] = {}
        numbers = count(2)

        def spelled(name: str, allowed: str, prefix: str) -> str:
            if re.fullmatch(allowed, name) and name not in keywords:
                return name
            if name not in changed:
                new = plain = _plain(name, prefix)
                while new in taken:
                    new = f"{plain}_{next(numbers)}"
                taken.add(new)
                changed[name] = new
            return changed[name]

        def rename(variable: Variable) -> Variable:
            name = spelled(variable.name, self.variable, "v")
            return Variable(name, [spelled(state, self.state, "s") for state in variable.states])

        return _renamed(network, rename), changed

    def keeping(self, old: str, new: str) -> str:
        """A comment of one word, without any sign that could end it, or mislead a lax reader."""
        return self.comment.format(f"symbn-name:{new}:{quote(old).replace('-', '%2D')}")


def restored(network: Network, text: str) -> Network:
    """With the true names that the comments in this text hold."""
    if "symbn-name:" not in text:
        return network
    old = {new: unquote(name) for new, name in _COMMENT.findall(text)}
    return _renamed(
        network, lambda v: Variable(old.get(v.name, v.name), [old.get(s, s) for s in v.states])
    )
