"""Variants of a sheet on a bare graph: the same shape and questions, with the names dealt anew."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from symbn.asking.asking import answer, guarded
from symbn.asking.topics import read_question
from symbn.errors import QuestionError, SymbnError, counted
from symbn.exams.template import Asked, Variant, opening
from symbn.graph.separation import own_graph
from symbn.inference.conditioned import Options
from symbn.marking.papers import Paper
from symbn.model.base import Model
from symbn.model.constructors import bare_graph, undirected_graph
from symbn.proof.distribution.independences import is_bare

_TRIES_PER_VARIANT, _SPARE_TRIES = 4, 40


def _dealt(model: Model, count: int, chance: random.Random) -> Iterator[Model]:
    """Different graphs of the model's shape, as many as turn up in so many tries."""
    graph, names = own_graph(model), [variable.name for variable in model.variables]
    assert graph is not None
    build = bare_graph if model.graph else undirected_graph
    seen = set()
    for _ in range(count):
        new = dict(zip(names, chance.sample(names, len(names)), strict=True))
        dealt = build(sorted((new[a], new[b]) for a, b in graph.edges), model.variables)
        if (own := own_graph(dealt)) not in seen:
            seen.add(own)
            yield dealt


def _answers(paper: Paper, model: Model, options: Options) -> tuple[str, ...]:
    def typed() -> Iterator[str]:
        for task in paper.tasks:
            with guarded(task.line.place):
                yield answer(model, read_question(model, task.line.place), options).shape.typed()

    return tuple(typed())


def _check_fit(paper: Paper, path: Path) -> None:
    model = paper.document.model
    if not is_bare(model) or model.runs_over_time:
        raise QuestionError(f"only a bare graph can be shuffled, and {path} is {model.noun}.")
    if model.tree is not None or any(task.choices for task in paper.tasks):
        raise QuestionError(
            f"the junction tree or the choices in {path} would not fit a shuffled graph. Leave "
            "them out."
        )


def shuffled(
    paper: Paper, path: Path, count: int, chance: random.Random, options: Options
) -> tuple[list[Variant], list[str]]:
    """The variants, whose answers differ as far as they can, and notes on those that repeat."""
    _check_fit(paper, path)
    model = paper.document.model
    left = [(model, _answers(paper, model, options))]
    for dealt in _dealt(model, _TRIES_PER_VARIANT * count + _SPARE_TRIES, chance):
        try:
            left += [(dealt, _answers(paper, dealt, options))] if dealt != model else []
        except SymbnError:  # Say, an arrow that a question names is no longer there.
            continue
    chance.shuffle(left)
    uses: Counter[tuple[int, str]] = Counter()
    chosen: list[Model] = []
    while left and len(chosen) < count:
        best = min(left, key=lambda own: sum(uses[each] for each in enumerate(own[1])))
        left = [own for own in left if own is not best]
        uses.update(enumerate(best[1]))
        chosen.append(best[0])
    different = Counter(place for place, _ in uses)
    notes = [
        f"{task.label} has {counted(different[place], 'answer')} in these {count} variants."
        for place, task in enumerate(paper.tasks)
        if different[place] < count
    ]
    questions = tuple(
        Asked(
            t.label,
            t.line.place.content,
            t.line.wording,
            t.line.terms.content if t.line.terms else "",
        )
        for t in paper.tasks
    )
    return [Variant(*opening(path), own, questions) for own in islice(cycle(chosen), count)], notes
