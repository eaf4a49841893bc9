"""Answers that are several paths, or several triples such as A → C ← B."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, ClassVar, Literal, Self, cast

from symbn.asking.reading import words
from symbn.asking.reading.tidying import tidied
from symbn.asking.shapes.base import Discrete, check_count, indented, parsed_list
from symbn.errors import ParseError, Undecided
from symbn.graph.separation import neighbours_of
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.language.structure import Edge
from symbn.model.dag import Dag
from symbn.model.names import variable_text
from symbn.working.records import Block, Inline, Path, Text

LINK = r"->|<-|[→←]|[\w}] ?-+ ?[A-Z{]|\b[A-Z]{2,}\b"
"""An edge, or a run of names such as `ABC`."""
_BETWEEN = r"[\n;]|,? (?i:and|as well as) "
_THREE_IN_BRACES = r"\{[^{}()<>→←,-]+(?:,[^{}()<>→←,-]+){2}\}"


def arrows_of(path: Path) -> list[Edge]:
    """Those of its links that have a direction, each with the parent first."""
    steps = zip(pairwise(path.nodes), path.links, strict=True)
    return [(a, b) if link == "->" else (b, a) for (a, b), link in steps if link in ("->", "<-")]


def route(path: Path) -> tuple[str, ...]:
    """Its nodes, the same from whichever end it was written."""
    return min(path.nodes, path.nodes[::-1])


def path_text(path: Path) -> str:
    steps = zip(path.links, map(variable_text, path.nodes[1:]), strict=True)
    return variable_text(path.nodes[0]) + "".join(f" {link} {node}" for link, node in steps)


def with_confounding(path: Path, confounders: Container[str]) -> Path:
    """With A ↔ B in the place of each A ← U → B whose U is one of the `confounders`."""
    nodes, links = [path.nodes[0]], list(path.links[:0])
    for (before, node), link in zip(pairwise(path.nodes), path.links, strict=True):
        if node not in confounders:
            nodes.append(node)
            links.append("<->" if before in confounders else link)
    return Path(tuple(nodes), tuple(links))


def _listed(names: Sequence[str]) -> Path:
    dash: Literal["--"] = "--"
    return Path(tuple(names), tuple(dash for _ in names[1:]))


def _chains(text: str, reader: Reader, are_triples: bool) -> list[Path]:
    """One path, or each of those that `{A, B} -> C` stands for. A name alone has no link."""
    items = structure.items_of(parsed_list(text, reader))
    if all(item.is_name or item.kind == "number" for item in items):
        return [_listed([variable.name for variable in reader.sentences.variables(items)])]
    steps, signs = structure.chain(items[0])
    signs = tuple("<->" if sign == "iff" else sign for sign in signs)
    if items[1:] or not signs or not {"->", "<-", "--", "<->"}.issuperset(signs):
        raise ParseError("expected a path, such as A -> B <- C, or A - B - C.")
    groups = [structure.names(reader.sentences, [step]) for step in steps]
    links = cast(Any, signs)
    if all(len(group) == 1 for group in groups):
        return [Path(tuple(name for (name,) in groups), links)]
    if signs[1:] or not all(groups):
        raise ParseError("write each path by itself, with ; between them.")
    tails, heads = groups[::-1] if signs == ("<-",) else groups
    if are_triples and signs != ("--",) and len(tails) == 2:
        return [Path((tails[0], child, tails[1]), ("->", "<-")) for child in heads]
    return [Path((a, b), links) for a in groups[0] for b in groups[1]]


def _written(text: str, reader: Reader, are_triples: bool) -> Iterator[list[Path]]:
    """The paths of each line. A line of names with commas between them is one path."""
    for line in words.split(_BETWEEN, text):
        if (inside := words.unbracketed(line := line.strip(" ,"))) != line:
            yield from _written(inside, reader, are_triples)
            continue
        paths: list[Path] = []
        for item in words.split(",", line):
            if words.unbracketed(item) != item:
                yield from _written(item, reader, are_triples)
            else:
                paths += _chains(item, reader, are_triples)
        if any(path.links for path in paths):
            if not all(path.links for path in paths):
                raise ParseError("a name stands alone here. Write a path as A - B - C.")
            yield paths
        elif paths:
            names = [name for path in paths for name in path.nodes]
            if len(set(names)) < len(names):
                raise ParseError("a name stands twice in this list. Put ; between paths.")
            yield [_listed(names)]


@dataclass(frozen=True)
class Paths(Discrete):
    """An answer may write a path from either end, and leave out its directions."""

    nouns: ClassVar[str] = "(?:directed )?(?:path|trail)s?"
    item_sign = LINK

    paths: Sequence[Path]
    confounders: Mapping[str, Edge] = field(default_factory=dict, compare=False)
    """Nodes of the `graph` that are shown, and read, as edges A ↔ B."""
    graph: Dag | None = field(default=None, compare=False)

    @property
    def shown(self) -> list[Path]:
        return [with_confounding(path, self.confounders) for path in self.paths]

    def text_of(self, path: Path) -> str:
        return path_text(with_confounding(path, self.confounders))

    def _spelled_out(self, path: Path) -> Path:
        nodes, links = [path.nodes[0]], list(path.links[:0])
        for (a, b), link in zip(pairwise(path.nodes), path.links, strict=True):
            shared = [name for name, pair in self.confounders.items() if set(pair) == {a, b}]
            has_arrow = bool(shared and self.graph and b in neighbours_of(self.graph, a))
            if link == "<->" and not shared:
                raise ParseError(f"the graph has no edge {a} <-> {b}.")
            if link == "--" and has_arrow:
                raise Undecided(f"two edges join {a} and {b}. Write each with its arrowheads.")
            is_confounded = shared and link in ("<->", "--")
            nodes += (*shared, b) if is_confounded else (b,)
            links += ("<-", "->") if is_confounded else (link,)
        return Path(tuple(nodes), tuple(links))

    @property
    def value(self) -> list[str]:
        return list(map(path_text, self.shown))

    @property
    def arrows(self) -> list[Edge]:
        return list(dict.fromkeys(arrow for path in self.paths for arrow in arrows_of(path)))

    def heading(self, question: Inline) -> Text:
        return question, ":" if self.paths else ": none"

    def below(self) -> list[Block]:
        return indented((path,) for path in self.shown)

    def read(self, text: str, reader: Reader) -> Self:
        if words.is_empty_list(tidy := tidied(text)) or words.is_none_of(tidy, self.nouns):
            return replace(self, paths=[])
        listed, count = words.without_count(tidy, self.nouns)
        if not (paths := self._listed_in(listed, reader)):
            raise ParseError("expected paths, such as A -> B <- C; A -> C, or 'none'.")
        check_count(count, len(paths))
        return replace(self, paths=list(map(self._spelled_out, paths)))

    def _listed_in(self, text: str, reader: Reader) -> list[Path]:
        return [path for line in _written(text, reader, are_triples=False) for path in line]

    def is_same(self, other: Self) -> bool:
        """Where no edge has a direction, arrows in an answer only show the way that it walks."""
        arrows = set(self.arrows)
        return set(map(route, self.paths)) == set(map(route, other.paths)) and (
            not arrows or arrows.issuperset(other.arrows)
        )


def _paired(paths: Sequence[Path]) -> list[Path]:
    """The triples that their arrows make, if just two point at each child."""
    parents: dict[str, list[str]] = {}
    for parent, child in (arrow for path in paths for arrow in arrows_of(path)):
        parents.setdefault(child, []).append(parent)
    is_directed = all(path.links and "--" not in path.links for path in paths)
    if not is_directed or any(len(own) != 2 for own in parents.values()):
        raise ParseError("expected triples, such as A -> C <- B, with ; between them.")
    return [Path((a, child, b), ("->", "<-")) for child, (a, b) in parents.items()]


class Triples(Paths):
    """Paths A → C ← B. An answer may also give `(A, C, B)`, or the two arrows apart."""

    nouns = "immoralit(?:y|ies)|v[- ]?structures?"

    def _listed_in(self, text: str, reader: Reader) -> list[Path]:
        found: list[Path] = []
        for line in _written(text, reader, are_triples=True):
            found += (path for path in line if len(path.nodes) == 3)
            found += _paired([path for path in line if len(path.nodes) != 3])
        if re.search(_THREE_IN_BRACES, text) and not all(map(self._has_clear_middle, found)):
            raise ParseError("a set does not say which is the child. Write it as A -> C <- B.")
        return found

    def _has_clear_middle(self, path: Path) -> bool:
        alike = [own for own in self.paths if set(own.nodes) == set(path.nodes)]
        return not alike or bool(arrows_of(path)) or route(path) == route(alike[0])
