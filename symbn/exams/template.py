"""A sheet with symbols, and the sheet that it becomes once they have values."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import TypeVar

import sympy

from symbn.algebra.arithmetic import substitute
from symbn.algebra.numbers import Value
from symbn.algebra.printing import decimal
from symbn.asking.asking import guarded
from symbn.asking.attempts import rewritten
from symbn.asking.topics import read_question
from symbn.errors import QuestionError, SymbnError
from symbn.exams.ranges import default_range, read_ranges
from symbn.formats import bn
from symbn.formats.files import read_text, suffix
from symbn.language.formulas import Formulas
from symbn.language.syntax import parse
from symbn.language.tokens import tokenize
from symbn.marking.papers import Paper, Task
from symbn.marking.points import Point, at_point
from symbn.model.base import Model
from symbn.model.causal_graph import CausalGraph
from symbn.model.defined import DefinedTable
from symbn.model.influence_diagram import InfluenceDiagram
from symbn.model.joint import Joint
from symbn.model.markov_network import MarkovNetwork
from symbn.model.named_potential import NamedPotential
from symbn.model.network import Network
from symbn.model.potential import Potential
from symbn.model.table import Table
from symbn.render.notation import question_text
from symbn.render.values import value_text
from symbn.working import expressions as ex

Named = TypeVar("Named", bound=NamedPotential)

_DECIMAL_DIGITS = 6


@dataclass(frozen=True)
class Asked:
    """An `ask` line that is yet to be written."""

    label: str
    question: str
    wording: str = ""
    terms: str = ""
    choices: Mapping[str, str] | None = None

    def lines(self) -> Iterator[str]:
        wording = re.sub(r'["\\]', r"\\\g<0>", self.wording)
        caption = f'{self.label} "{wording}"' if wording else self.label
        terms = f" [{self.terms}]" if self.terms else ""
        yield f"ask {caption}: {self.question}{terms}"
        yield from (f"  {letter}) {text}" for letter, text in (self.choices or {}).items())


@dataclass(frozen=True)
class Variant:
    title: str
    story: str
    model: Model
    questions: tuple[Asked, ...]

    def text(self) -> str:
        """As a `.bn` file."""
        opening = "".join(f"# {line}\n" for line in (self.title, self.story) if line)
        asked = "".join(f"{line}\n" for question in self.questions for line in question.lines())
        return f"{opening}\n{bn.write(self.model)}\n{asked}"


def friendly(value: Value) -> str:
    """A decimal where a short one is exact."""
    if value.is_Rational and not value.is_Integer:
        text, is_exact = decimal(value, _DECIMAL_DIGITS)
        if is_exact and "e" not in text:
            return text
    return value_text(value)


def _written(factor: Potential) -> dict[int, str]:
    numbers = ((place, own) for place, own in enumerate(factor.values.flat) if own.is_Rational)
    return {place: friendly(own) for place, own in numbers} | dict(factor.written)


def _in_decimals(table: Table) -> Table:
    if table.is_bare or table.trials or isinstance(table, DefinedTable):
        return table
    return Table.of_values(table.variable, table.parents, list(table.values.flat), _written(table))


def _entries_in_decimals(own: Named) -> Named:
    return type(own)(own.name, own.scope, list(own.values.flat), written=_written(own))


def _joint_in_decimals(joint: Joint) -> Joint:
    numbers = {world: friendly(p) for world, p in joint.worlds.items() if p.is_Rational}
    return Joint(joint.variables, joint.worlds, written=numbers | dict(joint.written))


def _measured_in_decimals(model: CausalGraph) -> CausalGraph:
    measurements = (
        replace(own, written=own.written or friendly(own.value)) if own.value.is_Rational else own
        for own in model.measurements
    )
    survey = model.survey
    if isinstance(survey, Network):
        return model.with_data(Network(map(_in_decimals, survey.tables.values())), measurements)
    return model.with_data(survey and _joint_in_decimals(survey), measurements)


def _symbols_in(question: ex.Question) -> set[sympy.Symbol]:
    found: set[sympy.Symbol] = set()
    rewritten(
        question, lambda p: found.update(p.free_symbols) if isinstance(p, sympy.Expr) else None
    )
    return found


def _unknowns_in(question: ex.Question) -> Iterator[sympy.Symbol]:
    for node in ex.walk(question):
        if isinstance(node, ex.Solve | ex.Derivative | ex.Limit):
            yield node.symbol
        elif isinstance(node, ex.Where):
            yield from (symbol for symbol, _ in node.bindings)


def opening(path: Path) -> tuple[str, str]:
    """The title and the story: the comments at the top. Later ones may give answers away."""
    lines = read_text(path).strip().splitlines() if suffix(path) in (".bn", ".txt") else []
    said = [line.lstrip("# ").strip() for line in takewhile(lambda s: s.startswith("#"), lines)]
    title, *story = said or [path.stem]
    return title, " ".join(filter(None, story))


class Template:
    """`ranges` has each symbol that gets a value. Any other stays a symbol in every variant."""

    def __init__(self, paper: Paper, path: Path) -> None:
        self.paper, self.folder = paper, path.parent
        self.model = self.paper.document.model
        self.questions: dict[Task, ex.Question] = {}
        for task in self.paper.tasks:
            with guarded(task.line.place):
                self.questions[task] = read_question(self.model, task.line.place)
        self.equations = [t for t, q in self.questions.items() if isinstance(q, ex.Solve)]
        unknowns = {s for question in self.questions.values() for s in _unknowns_in(question)}
        free = set(self.model.symbols).union(*map(_symbols_in, self.questions.values())) - unknowns
        ranges = {s: default_range(self.model, s) for s in self.model.symbols if s in free}
        ranges |= read_ranges(self.paper.document.ranges, free, unknowns)
        if not ranges:
            raise QuestionError(
                f"{path} has no symbol to give values to. Write one in place of a number, as in "
                "P(A) = p, and if you like its range: p in 0.1..0.4"
            )
        self.ranges = {symbol: ranges[symbol] for symbol in sorted(ranges, key=str)}
        self._title, self._story = opening(path)

    def data_files(self) -> dict[Path, Path]:
        """Those that the questions name, by their places beside the sheet."""
        tokens = (t for task in self.questions for t in tokenize(task.line.place, lambda _: False))
        named = (Path(token.text) for token in tokens if token.type == "QUOTED")
        below = (name for name in named if not name.is_absolute() and ".." not in name.parts)
        return {name: self.folder / name for name in below if (self.folder / name).is_file()}

    def at(self, point: Point) -> Variant:
        texts = {symbol.name: friendly(value) for symbol, value in point.items()}

        def filled(text: str) -> str:
            return re.sub(r"\{(\w+)\}", lambda name: texts.get(name[1], name[0]), text)

        model = self.model.substituted(point)
        if isinstance(model, InfluenceDiagram):
            model = model.changed(utilities=map(_entries_in_decimals, model.utilities.values()))
        if model.tables:
            model = model.with_tables(map(_in_decimals, model.tables.values()))
        elif isinstance(model, MarkovNetwork) and not model.is_bare:
            model = model.with_factors(map(_entries_in_decimals, model.potentials.values()))
        elif isinstance(model, CausalGraph):
            model = _measured_in_decimals(model)
        elif isinstance(model, Joint):
            model = _joint_in_decimals(model)
        questions = []
        for task, question in self.questions.items():
            place, terms = task.line.place, task.line.terms
            text = place.content
            if not _symbols_in(question).isdisjoint(point):
                text = question_text(at_point(model, question, point).question)
            written = terms.content if terms else ""
            choices = _choices_at(task, point)
            questions.append(Asked(task.label, text, filled(task.line.wording), written, choices))
        return Variant(
            self._title, filled(self._story), model.with_tree(self.model.tree), tuple(questions)
        )


def _choices_at(task: Task, point: Point) -> dict[str, str]:
    """A choice such as `1 - p` gets its value. Any other stays as it is."""
    choices = {}
    for letter, place in task.choices.items():
        choices[letter] = place.content
        with suppress(SymbnError):
            node = parse(place, lambda _: False).only()
            value = Formulas().constant(node) if node else None
            if value is not None and not value.free_symbols.isdisjoint(point):
                choices[letter] = value_text(substitute(value, point))
    return choices
