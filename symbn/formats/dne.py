"""Netica's DNET format.

`probs` lists a table with the first parent slowest and the node's own state fastest, flat or
nested. Old files leave out the last entry of each row. `functable` gives one state for each row.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import sympy

from symbn.algebra.decimals import MOST_PLACES
from symbn.algebra.numbers import Value, read_number
from symbn.errors import ModelError, TooLarge
from symbn.formats.blocks import CLOSE, BlockReader
from symbn.formats.builder import Family, dynamic, unsupported
from symbn.formats.scanner import C_COMMENTS, STRING, Match, items, names, pattern
from symbn.model.network import Network
from symbn.model.variable import Variable

_NET = pattern(r"bnet\s+[^\s{}]+\s*\{")
_NODE = pattern(r"(define\s+)?node\s+([^\s{}();=]++)\s*+(?:\(([^(){}]*+)\)\s*+)?\{")
_FIELD = pattern(rf'(\w++)\s*=\s*+((?:{STRING}|[^;"{{}}=]++)*+);\s*')
_BLOCK = pattern(r"(?!(?:define\s+)?node\b)\w[\w\s=(),]*+\{")
_INDEX = pattern(r"#([0-9]{1,9})")
_NO_ENTRY = pattern(r"@\w+|\*")
_GAP = pattern(rf"({STRING})|[(,](?=\s*,)|,(?=\s*\))")
_DISCONNECTED = pattern(rf"{STRING}|\b(kind\s*=\s*DISCONNECTED)\b")
_READ = frozenset(
    {"kind", "discrete", "states", "statetitles", "numstates", "levels", "parents", "probs"}
    | {"functable", "equation", "delays", "evidence", "likelihood", "value"}
)


@dataclass(frozen=True)
class _Node:
    name: str
    position: int
    fields: dict[str, Match]

    def words(self, key: str) -> list[str]:
        return names(self.fields[key][2]) if key in self.fields else []

    def word(self, key: str) -> str:
        return " ".join(self.words(key)).lower()

    @cached_property
    def is_continuous(self) -> bool:
        return self.word("discrete") == "false"

    @cached_property
    def titles(self) -> list[str]:
        """One for each state. For a state without one, Netica writes nothing, or `""`."""
        if "statetitles" not in self.fields:
            return []
        text = self.fields["statetitles"][2]
        return names(_GAP.sub(lambda match: match[1] or f'{match[0]}""', text))

    @cached_property
    def names(self) -> set[str]:
        return {*self.words("states"), *self.titles}

    @cached_property
    def levels(self) -> list[Value]:
        levels = list(map(_level, self.words("levels")))
        if self.is_continuous and sorted(levels) not in (levels, levels[::-1]):
            raise ModelError(
                f"the levels of {self.name} must rise or fall for a value to name a state."
            )
        return levels

    def interval_of(self, value: Value) -> int:
        """The position of the interval that holds the value, or one out of range.

        Two equal levels make a point, which comes first. Any other interval holds its lower end,
        and the highest one its upper end too.
        """
        is_rising = self.levels[0] <= self.levels[-1]
        rising = self.levels if is_rising else self.levels[::-1]
        first, after = bisect_left(rising, value), bisect_right(rising, value)
        position = first if after - first > 1 else after - 1 - (value == rising[-1])
        return position if is_rising else len(rising) - 2 - position

    @cached_property
    def level_positions(self) -> dict[Value, int]:
        return {level: at for at, level in reversed(list(enumerate(self.levels)))}


def _level(text: str) -> Value:
    if len(text) > MOST_PLACES:
        raise TooLarge(f"a level may have {MOST_PLACES} digits at most.")
    value = {"INFINITY": sympy.oo, "-INFINITY": -sympy.oo}.get(text.upper()) or read_number(text)
    if value is None:
        raise ModelError(f"'{text[:40]}' is no state of this node, and no number.")
    return value


def _states(node: _Node, most: int) -> list[str]:
    """By their names or, where they have none, their titles, levels or positions."""
    levels, titles, count = node.words("levels"), node.titles, node.word("numstates")
    if node.is_continuous:
        levels = [f"{low} to {high}" for low, high in pairwise(levels)]
    if levels and (not all(titles) or len(titles) != len(levels)):
        titles = []
    titles = [title or str(position) for position, title in enumerate(titles)]
    if named := node.words("states") or titles or levels:
        return named
    if count.isdecimal() and (len(count) > 9 or int(count) > most):
        raise TooLarge(
            f"{node.name} is said to have {count[:40]} states, more than the file can list."
        )
    return [str(position) for position in range(int(count) if count.isdecimal() else 0)]


def _state(node: _Node, variable: Variable, word: str) -> int:
    """A state is given by its name, as `#2`, or by a value among the levels."""
    if index := _INDEX.fullmatch(word):
        position = int(index[1])
    elif "levels" not in node.fields or word in node.names:
        position = variable.index(variable.state(word))
    elif node.is_continuous and node.levels:
        position = node.interval_of(_level(word))
    else:
        position = node.level_positions.get(_level(word), -1)
    if not 0 <= position < variable.size:
        raise ModelError(f"{variable} has no state {word[:40]}.")
    return position


class _Reader(BlockReader):
    def __init__(self, text: str, source: str) -> None:
        super().__init__(text, source, C_COMMENTS)
        self._room = len(text)

    def network(self) -> Network:
        scanner, builder = self._scanner, self._builder
        scanner.expect(_NET, "'bnet NAME {'")
        self._refuse_fragment()
        nodes = list(self._nodes())
        if not scanner.at_end():
            raise scanner.unexpected("the end of the file, after one network,")
        nodes = [node for node in nodes if self._declare(node)]
        for node in nodes:
            with builder.at(node.position):
                self._table(node, builder.family(node.name, node.words("parents")))
        return builder.network()

    def _refuse_fragment(self) -> None:
        """Before all else, since such a node may stand inside another, and has no table."""
        found = (match for match in _DISCONNECTED.finditer(self._scanner.text) if match[1])
        if stub := next(found, None):
            raise ModelError(
                "this is a library fragment, and no whole network: a DISCONNECTED node stands for "
                "a parent that is not there. In Netica, connect its links and save it again.",
                self._scanner.place(*stub.span()),
            )

    def _nodes(self) -> Iterator[_Node]:
        scanner = self._scanner
        classes: dict[str, dict[str, Match]] = {}
        while not scanner.accept(CLOSE):
            if header := scanner.accept(_NODE):
                fields: dict[str, Match] = {}
                # Of two classes that set a field, the first one counts.
                for name in reversed(items(header[3] or "")):
                    if name not in classes:
                        place = scanner.place(header.start(3))
                        raise ModelError(f"no 'define node {name}' stands above this node.", place)
                    fields |= classes[name]
                fields |= self._fields(1)
                if header[1]:
                    classes[header[2]] = fields
                else:
                    yield _Node(header[2], header.start(2), fields)
            elif not scanner.accept(_FIELD):
                scanner.expect(_BLOCK, "'node NAME {', 'name = value;' or '};'")
                self._fields(1)

    def _fields(self, depth: int) -> dict[str, Match]:
        """Up to the end of a block. Blocks inside it, which hold the layout, are passed over."""
        scanner = self._scanner
        scanner.check_depth(depth, "blocks")
        fields = {}
        while not scanner.accept(CLOSE):
            if field := scanner.accept(_FIELD):
                if field[1].lower() in _READ:
                    fields[field[1].lower()] = field
            else:
                scanner.expect(_BLOCK, "'name = value;' or '};'")
                self._fields(depth + 1)
        return fields

    def _declare(self, node: _Node) -> bool:
        """False for a constant, which is a note on the canvas or a number for equations."""
        builder, kind = self._builder, node.word("kind")
        if kind == "constant":
            if node.fields.keys() & {"value", "evidence"}:
                builder.remark("the constants ({}) are no variables, and are left out.", node.name)
            return False
        with builder.at(node.position):
            if kind not in ("nature", ""):
                raise unsupported(node.name, kind)
            if set(node.words("delays")) - {"0"}:
                raise dynamic(f"the time delay of {node.name}")
            if node.is_continuous:
                if "levels" not in node.fields:
                    raise unsupported(node.name, "continuous")
                builder.remark("continuous nodes ({}) have their intervals as states.", node.name)
            states = _states(node, self._room)
            self._room -= len(states)
            builder.declare(node.name, states, node.position)
        if node.fields.keys() & {"evidence", "likelihood"}:
            builder.evidence(node.name)
        return True

    def _table(self, node: _Node, family: Family) -> None:
        field = node.fields.get("probs") or node.fields.get("functable")
        if field is None:
            if "equation" in node.fields and family.variable.size > 1:
                raise ModelError(
                    f"{node.name} has only an equation. In Netica, choose Equation to Table."
                )
            self._builder.without_numbers(family)
            return
        if gap := _NO_ENTRY.search(field[2]):
            raise ModelError(
                f"the table of {node.name} has a row that is undefined or marked as impossible "
                f"({gap[0]}). Give it a distribution.",
                self._scanner.place(field.start(2) + gap.start()),
            )
        variable, words = family.variable, items(field[2])
        with self._builder.at(field.start()):
            if "probs" in node.fields:
                self._probabilities(node, family, words, field.start(2))
            else:
                states = {word: _state(node, variable, word) for word in dict.fromkeys(words)}
                self._builder.deterministic(family, [states[word] for word in words])

    def _probabilities(self, node: _Node, family: Family, words: list[str], start: int) -> None:
        size = family.variable.size
        entries: list[str] = []
        for word in words:
            # `#2` stands for a row that is certain of that state.
            if word[0] == "#" and len(entries) <= family.rows * size:
                certain = _state(node, family.variable, word)
                entries += ("1" if state == certain else "0" for state in range(size))
            else:
                entries.append(word)
        self._builder.table(
            family,
            entries,
            lambda number: self._scanner.item(start, number) if entries == words else start,
            without_last=size > 1 and len(entries) == family.rows * (size - 1),
        )


def read(text: str, source: str) -> Network:
    return _Reader(text, source).network()
