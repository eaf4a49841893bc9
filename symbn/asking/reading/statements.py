"""Lists of independence statements, in which a comma may part two names or two statements."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise, product

from symbn.asking.reading import words
from symbn.errors import ParseError, SymbnError, Undecided
from symbn.language import structure
from symbn.language.lines import masked, outermost, replaced
from symbn.language.questions import Reader, whole
from symbn.language.syntax import Node
from symbn.model.names import variable_text
from symbn.model.statement import Statement

Listed = tuple[Statement, ...]

SIGN = r"_\|\|?_|[⊥⫫⟂]+"
ADVICE = "a comma here may part two names or two statements. Put ; between statements."
_CALL = r"\b(?i:i|dsep) ?\("
_LINE_END = r"[\n;]|(?<=[^\W\d]|[)}])\.(?=[ \n])"
_JOINT = r",? (?i:and) |[,∧]"
_REST = (
    r"(?i)(?:\b(?:all )?(?:the )?(?:rest|others|(?:other|remaining) (?:variables|nodes))"
    r"|\beverything else)\b"
)
_MOST_WAYS = 64


class StatementReader:
    """`rest` stands for those of the `nodes` that a statement does not name, if there are any."""

    def __init__(self, reader: Reader, nodes: Sequence[str] = ()) -> None:
        self._reader, self._nodes = reader, nodes

    def readings(self, text: str) -> Iterator[Listed]:
        """Each list of valid statements that the text can be cut into. There is at least one."""
        lines = [self._line(line) for line in words.split(_LINE_END, text)]
        return (tuple(chain(*parts)) for parts in product(*lines))

    def _line(self, line: str) -> list[Listed]:
        line = line.strip(" ,")
        if (inside := words.unbracketed(line)) != line and _has_statement(inside):
            return list(self.readings(inside))
        pieces = words.split(_JOINT, line)
        cores = [at for at, piece in enumerate(pieces) if _has_statement(piece)]
        if not cores[1:]:
            return [self._statements(self._parsed(", ".join(pieces) if cores else line))]
        # For each place where a statement can end, the ways to read all that is before it.
        ways: dict[int, list[Listed]] = {0: [()]}
        for core, following in pairwise(cores):
            ways = self._extended(ways, pieces, range(core + 1, following + 1))
        return self._extended(ways, pieces, [len(pieces)])[len(pieces)]

    def _extended(
        self, ways: dict[int, list[Listed]], pieces: Sequence[str], ends: Sequence[int]
    ) -> dict[int, list[Listed]]:
        """The ways with one more statement, which stops at one of the `ends`."""
        found: dict[int, list[Listed]] = {}
        errors = []
        for start, end in product(ways, ends):
            try:
                own = self._stretch(pieces[start:end])
            except SymbnError as error:
                errors.append(error)
            else:
                found.setdefault(end, []).extend(a + b for a, b in product(ways[start], own))
        if not found:
            raise errors[0]
        if sum(map(len, found.values())) > _MOST_WAYS:
            raise Undecided(ADVICE)
        return found

    def _stretch(self, pieces: Sequence[str]) -> list[Listed]:
        text = ", ".join(pieces)
        if not any(outermost(SIGN, text)):
            if pieces[1:]:
                raise ParseError("a name stands beside a statement. Put ; between statements.")
            return self._line(text)
        node = self._parsed(text)
        if len(named := self._named(node)) > len(set(named)):
            raise ParseError("a name stands twice in a statement. Put ; between statements.")
        return [self._statements(node)]

    def _named(self, node: Node) -> list[str]:
        if not node.signs and (only := node.only()) and only.kind == "call":
            node = only
        items = [item for section in node.children for item in section.children]
        return [variable.name for variable in self._reader.sentences.variables(items)]

    def _parsed(self, text: str) -> Node:
        reader = self._reader
        if "|" not in re.sub(SIGN, "", text):
            text = replaced(r",? given (?=\S)", " | ", text)
        rests = re.findall(_REST, masked(text)) if self._nodes else []
        if len(rests) == 1 and not reader.model.find_variable(rests[0]):
            named = self._named(reader.parse(whole(replaced(_REST, "{}", text))))
            rest = ", ".join(variable_text(node) for node in self._nodes if node not in named)
            text = replaced(_REST, "{" + rest.replace("\\", r"\\") + "}", text)
        return reader.parse(whole(words.as_list(text, False, reader.sentences)))

    def _statements(self, node: Node) -> Listed:
        return tuple(structure.statements(self._reader.sentences, node))


def _has_statement(text: str) -> bool:
    return bool(re.search(f"{SIGN}|{_CALL}", masked(text)))
