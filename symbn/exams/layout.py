"""What a sheet keeps from students, and what more it shows them: `hide graph`, `show queries`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from symbn.errors import ParseError, Place, UnknownName, listing, suggestion
from symbn.language.lines import masked
from symbn.language.model_file import Document
from symbn.language.tokens import unquoted
from symbn.model.base import Model
from symbn.model.causal_graph import CausalGraph

_LINE = re.compile(r"(?i)(hide|show) +(?:the +)?")
_ITEM = re.compile(
    r"""(?i)(?:(?:the +)?(?P<word>tables?|factors?|utility) +(?:of +)?)?"""
    r"""(?:(?:P|Pr) *\( *)?(?P<name>(?:"_*"|\w+)(?:\[[^\]]*\])?)(?:[^()]*\)| *\([^()]*\))?"""
    r"""(?: *, *(?:and +)?| +and +|$)"""
)
_SWITCHES = {
    "hide graph": "hides_graph",
    **dict.fromkeys(("hide tables", "hide table"), "hides_tables"),
    **dict.fromkeys(("show queries", "show query"), "shows_queries"),
}
_USAGE = "write 'hide graph', 'hide tables', 'hide table of Test' or 'show queries'."


@dataclass(frozen=True)
class Layout:
    hides_graph: bool = False
    hides_tables: bool = False
    """All the numbers of the model, be they tables, a joint, factors or equations."""
    hidden: frozenset[str] = frozenset()
    """The variables whose tables or equations are left out, and the factors and utilities."""
    shows_queries: bool = False


def _with_numbers(model: Model) -> list[str]:
    if isinstance(model, CausalGraph):
        return _with_numbers(model.survey) if model.survey else []
    factors = model.potentials if model.undirected else ()
    return [*model.tables, *model.equations, *factors, *model.utilities]


def _items(place: Place, start: int) -> Iterator[tuple[bool, str]]:
    """Each name, and whether it can only be that of a table."""
    text, mask = place.content, masked(place.content)
    while start < len(mask):
        if not (item := _ITEM.match(mask, start)):
            raise ParseError(_USAGE, place)
        name = text[slice(*item.span("name"))]
        is_table = item.start("name") > start or item["name"][0] == '"'
        yield is_table, unquoted(name) if item["name"][0] == '"' else name.replace(" ", "")
        start = item.end()


def _unknown(name: str, known: list[str], place: Place) -> UnknownName:
    others = f" The tables are those of {listing(known)}." if known else " Write: hide tables"
    return UnknownName(f"no table is called '{name}'.{suggestion(name, known) or others}", place)


def read_layout(document: Document) -> Layout:
    known, switches, hidden = _with_numbers(document.model), {}, set()
    for place in (line.place for line in document.layout):
        verb = _LINE.match(masked(place.content))
        assert verb is not None
        for is_table, name in _items(place, verb.end()):
            if not is_table and (switch := _SWITCHES.get(f"{verb[1]} {name}".lower())):
                switches[switch] = True
            elif verb[1].lower() == "show":
                raise ParseError(_USAGE, place)
            elif name not in known:
                raise _unknown(name, known, place)
            else:
                hidden.add(name)
    return Layout(hidden=frozenset(hidden), **switches)
