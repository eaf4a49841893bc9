"""Marking a class against reading its file, and how often a diagnosis is right or a guess."""

import random
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import count, islice
from pathlib import Path

import openpyxl

import symbn
from benchmarks import _planting as planting
from benchmarks.harness import ROOT, duration, seconds, table
from symbn.algebra.printing import decimal
from symbn.formats.registry import load_document
from symbn.inference.conditioned import Options
from symbn.language.questions import whole
from symbn.marking.checking import Key, question_of_line
from symbn.marking.classes.reports import summary
from symbn.render.documents import render
from symbn.render.notation import question_text
from symbn.render.style import Style

QUESTIONS, PLANTED, RANDOM_QUESTIONS, RANDOM_ANSWERS = 20, 100, 100, 100


def _answer(case: planting.Case, exact: str, slips: list[float], chance: random.Random) -> object:
    """Half are right, three in ten come of a known mistake, and the others are arbitrary."""
    kind = chance.random()
    if kind < 0.15:
        return exact
    if kind > 0.97:
        return f"{chance.randint(1, 99)}/{chance.randint(100, 999)}"
    value = case.right if kind < 0.5 else chance.choice(slips) if kind < 0.8 else chance.random()
    rounded = round(value, chance.randint(2, 5))
    return f"{100 * rounded:.4g}%" if chance.random() < 0.1 else rounded


def write_class(folder: Path, students: int) -> tuple[Path, Path]:
    chance = random.Random(1)
    net = planting.random_net(chance, 5)
    drawn = (planting.Case.drawn(net, chance) for _ in range(10 * QUESTIONS))
    cases = list({case.question: case for case in drawn}.values())[:QUESTIONS]
    sheet, answers = folder / "sheet.bn", folder / f"{students}.xlsx"
    sheet.write_text("\n".join([net.text(), *(f"ask {case.question}" for case in cases)]), "utf-8")
    model, book = symbn.load(sheet), openpyxl.Workbook()
    book.active.append(["id", *(f"Q{number + 1}" for number in range(QUESTIONS))])
    columns = []
    for case in cases:
        exact = str(symbn.ask(model, case.question).value)
        slips = [slip(case) for slip in planting.CALCULATIONS.values() for _ in range(3)]
        columns.append([_answer(case, exact, slips, chance) for _ in range(students)])
    for number, row in enumerate(zip(*columns, strict=True)):
        book.active.append([f"{number:06}", *row])
    book.save(answers)
    return sheet, answers


def _read(path: Path) -> None:
    book = openpyxl.load_workbook(path, read_only=True)
    list(book.active.values)
    book.close()


def _mark(sheet: Path, answers: Path) -> None:
    marks = symbn.grade(sheet, answers)
    marks.save(answers.with_suffix(".csv"))
    render(summary(marks), Style())


def _speed() -> None:
    rows, times = [], []
    with tempfile.TemporaryDirectory() as folder:
        for students in 1_000, 10_000:
            sheet, answers = write_class(Path(folder), students)
            # In turns, so that both meet the same load on the machine.
            works = partial(_read, answers), partial(_mark, sheet, answers)
            rounds = [[seconds(work, repeats=1) for work in works] for _ in range(3)]
            reading, marking = map(min, zip(*rounds, strict=True))
            times.append(marking)
            ratios = f"{times[-1] / reading:.1f}", f"{times[-1] / times[0]:.1f}"
            rows.append([f"{students:,}", duration(reading), duration(times[-1]), *ratios])
    header = ["students", "openpyxl reads", "symbn marks", "ratio", "to 1,000 students"]
    table(f"Marking {QUESTIONS} questions, with diagnosis", header, rows)


def _causes(planted: planting.Planted) -> list[str] | None:
    """None if the answer passes."""
    result = symbn.check(symbn.parse(planted.model), planted.question, planted.answer)
    return None if result.passes else [cause.name for cause in result.causes]


def named(name: str, size: int) -> tuple[int, int]:
    """Of so many wrong answers that come of this mistake: those that name it, and name it first."""
    chance = random.Random(name)
    found = (_causes(planting.planted(name, chance)) for _ in count())
    wrong = list(islice((causes for causes in found if causes is not None), size))
    return sum(name in causes for causes in wrong), sum(causes[:1] == [name] for causes in wrong)


def _pairs(size: int) -> list[int]:
    chance = random.Random(2)
    cases = islice(filter(None, (planting.two_mistakes(chance) for _ in count())), size)
    found = [(names, set(_causes(planted) or ())) for names, planted in cases]
    return [sum(names == causes for names, causes in found), sum(not c for _, c in found)]


def random_keys(size: int) -> Iterator[Key]:
    chance = random.Random(3)
    for _ in range(size):
        case = planting.Case.drawn(planting.random_net(chance), chance)
        yield Key(symbn.parse(case.net.text()), whole(case.question), Options())


def _example_keys() -> Iterator[Key]:
    for path in sorted((ROOT / "worked_examples").glob("*.bn")):
        document = load_document(path)
        for line in (line for line in document.requests if line.kind == "check"):
            text = question_text(question_of_line(document.model, line.place))
            key = Key(document.model, whole(text), Options()) if text.startswith("P(") else None
            if key and getattr(key.expected.value, "is_Rational", False):
                yield key


def guesses(keys: Iterator[Key], is_near: bool = False) -> list[tuple[int, int]]:
    """For each question: the random wrong answers of four digits, and those that get a cause."""
    chance, counts = random.Random(4), []
    for key in keys:
        right = float(decimal(key.expected.value, 6)[0])
        low, high = (right / 2, min(1, right * 2)) if is_near and right > 0 else (0, 1)
        texts = (planting.four_digits(chance.uniform(low, high)) for _ in range(RANDOM_ANSWERS))
        wrong = [check for check in map(key.check, map(whole, texts)) if not check.passes]
        counts.append((len(wrong), sum(bool(check.causes) for check in wrong)))
    return counts


def _diagnosis() -> None:
    counts = {name: named(name, PLANTED) for name in planting.NAMES}
    rows = [[name, *own] for name, own in counts.items()]
    totals = (f"{sum(own) / PLANTED / len(rows):.1%}" for own in zip(*counts.values(), strict=True))
    table(f"Of {PLANTED} planted", ["mistake", "named", "named first"], [*rows, ["all", *totals]])
    table(f"Of {PLANTED} planted pairs", ["both named", "no cause"], [_pairs(PLANTED)])
    rows = []
    sources = {"random networks": random_keys(RANDOM_QUESTIONS), "examples": _example_keys()}
    for source, keys in ((source, list(keys)) for source, keys in sources.items()):
        for drawn, is_near in ("from 0 to 1", False), ("half to twice the value", True):
            wrong, caused = map(sum, zip(*guesses(iter(keys), is_near), strict=True))
            rows.append([source, len(keys), drawn, f"{wrong:,}", f"{caused / wrong:.1%}"])
    table("Random wrong answers", ["on", "questions", "drawn", "answers", "get a cause"], rows)


def run() -> None:
    _speed()
    _diagnosis()
