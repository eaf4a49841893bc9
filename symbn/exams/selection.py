"""Picks the variants: their answers differ, and no known mistake gives the right one.

Where the ranges do not allow that, a note says so, and what would help.
"""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import count as counting

from symbn.asking.reading.precision import Precision, Rounding
from symbn.errors import listing
from symbn.exams.decimals import rounding_for
from symbn.exams.search import Search, Trial
from symbn.exams.template import Template, Variant
from symbn.exams.unnoticed import MARGINAL_MAXIMA, MPE_FOR_MAP, SLIPS, Mistaken
from symbn.inference.conditioned import Options
from symbn.marking.papers import Task
from symbn.render.values import value_text
from symbn.topics.decisions.questions.policies import PolicyOf
from symbn.working import expressions as ex

__all__ = ["SLIPS", "select"]

_LONG_DIGITS = 5
_LOPSIDED = 0.8
"""The share of the variants from which one answer that is no number is worth a note."""
_WIDEN = "Widen the ranges, or make more of the numbers symbols."


def _numbers_of(trial: Trial) -> str:
    point = trial.candidate.point
    return listing((f"{symbol} = {value_text(value)}" for symbol, value in point.items()), 30)


def _on_numbers(search: Search, task: Task) -> Iterator[str]:
    outcomes = [trial.outcomes[task] for trial in search.chosen]
    if unsolved := sum(own.is_unsolved for own in outcomes):
        yield f"in {unsolved} of the variants, {task.label} has no solution. Try other ranges."
    numbers = [own.numbers for own in outcomes if own.numbers is not None]
    method, distinct = search.methods[task], len(set(numbers))
    if method.is_affected and not method.has_choice and distinct == 1 < len(numbers):
        yield f"{task.label} has the same answer in all variants. {_WIDEN}"
    elif 1 < distinct < len(numbers):
        what = "probabilities" if method.has_choice else "answers"
        finer = ", or more digits," if rounding_for(task.terms.precision) else ""
        yield f"{task.label} has only {distinct} different {what}. Wider ranges{finer} give more."
    if (digits := len(str(max(own.denominator for own in outcomes)))) > _LONG_DIGITS:
        yield f"{task.label} has denominators of up to {digits} digits. Rounder numbers help."


def _to_vary(search: Search, task: Task, choice: str | None) -> str:
    known = [trial for trial in search.trials if task in trial.outcomes]
    fewest_ties = min(trial.outcomes[task].ties for trial in known)
    others = [
        trial
        for trial in known
        if trial.outcomes[task].choice != choice and trial.outcomes[task].ties == fewest_ties
    ]
    if example := search.example(others):
        return f"It is another at {_numbers_of(example)}: move the ranges that way."
    if causes := Counter(trial.coincidence for trial in others if trial.coincidence):
        return (
            "With the numbers that give another, a known mistake leads to a right answer: "
            f"{causes.most_common(1)[0][0]}. Put that question on a sheet of its own."
        )
    return f"No numbers that were tried give another. {_WIDEN}"


def _on_choices(search: Search, task: Task) -> Iterator[str]:
    """On an answer that is no number, and so has few values whatever the ranges."""
    method, count = search.methods[task], len(search.chosen)
    outcomes = [trial.outcomes[task] for trial in search.chosen]
    nodes = list(ex.walk(search.template.questions[task]))
    noun = "policy" if any(isinstance(node, PolicyOf) for node in nodes) else "answer"
    noun = "assignment" if method.has_numbers else noun
    if method.has_numbers and (tied := sum(own.ties for own in outcomes)):
        yield (
            f"in {tied} of the variants, several assignments tie in {task.label}. Any of them is "
            "marked right. To part them, keep the numbers away from 1/2 and from each other."
        )
    choices = Counter(own.choice for own in outcomes)
    ((commonest, most),) = choices.most_common(1)
    if most > 1 and most >= _LOPSIDED * count:
        where = "all variants" if most == count else f"{most} of the {count} variants"
        yield f"{task.label} has the same {noun} in {where}. {_to_vary(search, task, commonest)}"
    elif len(choices) < count:
        plural = "policies" if noun == "policy" else f"{noun}s"
        yield (
            f"{task.label} has only {len(choices)} different {plural}, so up to {most} variants "
            "share one. To tell them apart, ask for a number as well."
        )


def _telling_precision(mistaken: list[Mistaken], demanded: Precision) -> str:
    """The least demand, as it is written in a sheet, at which none of these passes."""
    least = demanded.least or Rounding(0)
    roundings = (Rounding(n, least.is_significant) for n in counting(least.count + 1))
    enough = next(r for r in roundings if not any(own.passes(Precision(r)) for own in mistaken))
    unit = "digit" if enough.is_significant else "decimal"
    return f"{enough.count} {unit}s" if enough.count > 1 else f"1 {unit}"


def _on_precision(search: Search, task: Task) -> Iterator[str]:
    every = [trial.mistaken.get(task, []) for trial in search.chosen]
    precision = task.terms.precision
    passing = [sorted({own.name for own in ways if own.passes(precision)}) for ways in every]
    if names := Counter(name for own in passing for name in own):
        count = sum(map(bool, passing))
        listed = listing(
            f"{name} in {n}" if len(names) > 1 else name for name, n in names.most_common()
        )
        enough = _telling_precision([own for ways in every for own in ways], precision)
        yield (
            f"in {count} of the variants, a known mistake in {task.label} could go unnoticed, as "
            f"it passes at the demanded precision: {listed}. Demand {enough}."
        )


def _on_assignments(search: Search, task: Task) -> Iterator[str]:
    questions = search.template.questions
    is_asked = any(questions[task] in ex.parts(own) for own in questions.values())
    is_number = not search.methods[task].has_choice
    for name in [MARGINAL_MAXIMA] if is_asked or is_number else [MPE_FOR_MAP, MARGINAL_MAXIMA]:
        if count := sum(name in trial.same_assignment.get(task, ()) for trial in search.chosen):
            tried = (own for own in search.trials if task in own.same_assignment)
            untied = (own for own in tried if not own.outcomes[task].ties)
            showing = [own for own in untied if name not in own.same_assignment[task]]
            if name == MPE_FOR_MAP:
                remedy = (
                    "It gives another probability, so ask for that too, in a part of its own: "
                    f"1 * {task.line.place.content}"
                )
            elif example := search.example(showing):
                remedy = f"It shows at {_numbers_of(example)}: narrow the ranges around these."
            else:
                remedy = (
                    "It shows at none of the numbers that were tried. Choose ranges in which the "
                    "variables depend strongly on each other, and each alone is nearly even."
                )
            yield (
                f"in {count} of the variants, a known mistake in {task.label} could go unnoticed, "
                f"as it picks the right assignment: {name}. {remedy}"
            )


def _notes(search: Search) -> Iterator[str]:
    for task, method in search.methods.items():
        yield from _on_numbers(search, task)
        if method.has_choice:
            yield from _on_choices(search, task)
        yield from _on_precision(search, task)
        yield from _on_assignments(search, task)


def select(
    template: Template, count: int, seed: int, options: Options
) -> tuple[list[Variant], list[str]]:
    """The variants, and notes on their flaws."""
    chance = random.Random(seed)
    search = Search(template, count, chance, options)
    search.run()
    variants = [trial.candidate.variant for trial in search.chosen]
    # So that the first variant is not always the easiest.
    chance.shuffle(variants)
    return variants, list(_notes(search))
