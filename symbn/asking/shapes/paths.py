"""Answers that are several paths, or several triples such as A → C ← B."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, ClassVar, Self, cast

from symbn.asking.reading import words
from symbn.asking.reading.tidying import tidied
from symbn.asking.shapes.base import Discrete, indented, parsed_list
from symbn.errors import ParseError
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.language.structure import Edge
from symbn.model.names import variable_text
from symbn.working.records import Block, Inline, Path, Text

_BETWEEN = r"[\n;]|,? (?i:and) "


def arrows_of(path: Path) -> list[Edge]:
    """Those of its links that have a direction, each with the parent first."""
    steps = zip(pairwise(path.nodes), path.links, strict=True)
    return [(a, b) if link == "->" else (b, a) for (a, b), link in steps if link != "--"]


def route(path: Path) -> tuple[str, ...]:
    """Its nodes, the same from whichever end it was written."""
    return min(path.nodes, path.nodes[::-1])


def path_text(path: Path) -> str:
    steps = zip(path.links, map(variable_text, path.nodes[1:]), strict=True)
    return variable_text(path.nodes[0]) + "".join(f" {link} {node}" for link, node in steps)


def _listed(names: Sequence[str]) -> Path:
    return Path(tuple(names), ("--",) * (len(names) - 1))


def _chains(text: str, reader: Reader) -> list[Path]:
    """One path, or each of those that `{A, B} -> C` stands for. A name alone has no link."""
    items = structure.items_of(parsed_list(text, reader))
    if all(item.is_name or item.kind == "number" for item in items):
        return [_listed([variable.name for variable in reader.sentences.variables(items)])]
    steps, signs = structure.chain(items[0])
    if items[1:] or not signs or not {"->", "<-", "--"}.issuperset(signs):
        raise ParseError("expected a path, such as A -> B <- C, or A - B - C.")
    groups = [structure.names(reader.sentences, [step]) for step in steps]
    links = cast(Any, signs)
    if all(len(group) == 1 for group in groups):
        return [Path(tuple(name for (name,) in groups), links)]
    if signs[1:] or not all(groups):
        raise ParseError("write each path by itself, with ; between them.")
    return [Path((a, b), links) for a in groups[0] for b in groups[1]]


def _written(text: str, reader: Reader) -> Iterator[list[Path]]:
    """The paths of each line. A line of names with commas between them is one path."""
    for line in words.split(_BETWEEN, text):
        if (inside := words.unbracketed(line := line.strip(" ,"))) != line:
            yield from _written(inside, reader)
            continue
        paths: list[Path] = []
        for item in words.split(",", line):
            if words.unbracketed(item) != item:
                yield from _written(item, reader)
            else:
                paths += _chains(item, reader)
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

    paths: Sequence[Path]

    @property
    def value(self) -> list[str]:
        return list(map(path_text, self.paths))

    @property
    def arrows(self) -> list[Edge]:
        return list(dict.fromkeys(arrow for path in self.paths for arrow in arrows_of(path)))

    def heading(self, question: Inline) -> Text:
        return question, ":" if self.paths else ": none"

    def below(self) -> list[Block]:
        return indented((path,) for path in self.paths)

    def read(self, text: str, reader: Reader) -> Self:
        if words.is_nothing(tidy := tidied(text)) or words.is_none_of(tidy, self.nouns):
            return replace(self, paths=[])
        lines = list(_written(tidy, reader))
        if not lines:
            raise ParseError("expected paths, such as A -> B <- C; A -> C, or 'none'.")
        return replace(self, paths=self._of_lines(lines))

    def _of_lines(self, lines: Sequence[Sequence[Path]]) -> list[Path]:
        return [path for line in lines for path in line]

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

    def _of_lines(self, lines: Sequence[Sequence[Path]]) -> list[Path]:
        found: list[Path] = []
        for line in lines:
            found += (self._with_clear_middle(path) for path in line if len(path.nodes) == 3)
            found += _paired([path for path in line if len(path.nodes) != 3])
        return found

    def _with_clear_middle(self, path: Path) -> Path:
        alike = [own for own in self.paths if set(own.nodes) == set(path.nodes)]
        if alike and not arrows_of(path) and route(path) != route(alike[0]):
            raise ParseError("which of these is the child? Write it with arrows: A -> C <- B.")
        return path
