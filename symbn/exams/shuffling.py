"""Variants of a sheet on a bare graph: the same shape and questions, with the names dealt anew."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from symbn.asking.asking import answer, guarded
from symbn.asking.queries import Query
from symbn.asking.topics import read_question
from symbn.errors import QuestionError, SymbnError, counted
from symbn.exams.layout import read_layout
from symbn.exams.template import Template, Variant
from symbn.graph.separation import own_graph
from symbn.inference.conditioned import Options
from symbn.marking.papers import Paper
from symbn.model.base import Model
from symbn.model.causal_graph import CausalGraph
from symbn.model.causes import Pair
from symbn.model.constructors import bare_graph, undirected_graph
from symbn.topics.probability.questions.prose import InProse

_CANDIDATES_PER_VARIANT, _SPARE_CANDIDATES = 4, 40
_TRIES = 50
"""For each candidate."""


def _renamed(model: Model, new: Mapping[str, str]) -> Model:
    """States and roles stay with the names, as the questions do."""

    def moved(edges: Iterable[Pair]) -> list[Pair]:
        return sorted((new.get(a, a), new.get(b, b)) for a, b in edges)

    if isinstance(model, CausalGraph):
        arrows, confounded = moved(model.causes.arrows.edges), moved(model.causes.confounded)
        return CausalGraph(
            arrows, confounded, model.with_arrows_alone.variables,
            hidden=model.roles.hidden, exposure=model.roles.exposure, outcome=model.roles.outcome,
        )  # fmt: skip
    graph, build = own_graph(model), bare_graph if model.graph else undirected_graph
    assert graph is not None
    return build(moved(graph.edges), model.variables).with_roles(model.roles)


def _dealt(model: Model, count: int, chance: random.Random) -> Iterator[Model]:
    """Different graphs of the model's shape, as many as turn up in so many tries.

    Hidden variables keep their places, since which nodes are hidden is part of the shape.
    """
    names = [own.name for own in model.variables if own.name not in model.roles.hidden]
    seen = set()
    for _ in range(count):
        dealt = _renamed(model, dict(zip(names, chance.sample(names, len(names)), strict=True)))
        if (own := dealt.causes or own_graph(dealt)) not in seen:
            seen.add(own)
            yield dealt


def _answers(paper: Paper, model: Model, options: Options) -> tuple[str, ...]:
    def typed() -> Iterator[str]:
        for task in paper.tasks:
            with guarded(task.line.place):
                yield answer(model, read_question(model, task.line.place), options).shape.typed()

    return tuple(typed())


def _idle(paper: Paper, model: Model) -> set[int]:
    """The places of the questions that this graph leaves without a point."""
    questions = (read_question(model, task.line.place) for task in paper.tasks)
    return {at for at, own in enumerate(questions) if isinstance(own, Query) and own.is_idle(model)}


def _candidates(
    paper: Paper, count: int, chance: random.Random, options: Options
) -> Iterator[tuple[Model, tuple[str, ...]]]:
    """The sheet's own graph, and others on which all its questions have an answer."""
    model = paper.document.model
    yield model, _answers(paper, model, options)
    idle = _idle(paper, model)
    for dealt in _dealt(model, count, chance):
        # An order that a question names may no longer follow the arrows.
        with suppress(SymbnError):
            if dealt != model and _idle(paper, dealt) <= idle:
                yield dealt, _answers(paper, dealt, options)


def can_be_shuffled(model: Model) -> bool:
    return not (model.has_numbers or model.runs_over_time or model.decisions or model.utilities)


def cannot_be_shuffled(model: Model, path: Path) -> QuestionError:
    what = f"{model.noun} with numbers" if isinstance(model, CausalGraph) else model.noun
    return QuestionError(f"only a bare graph can be shuffled, and {path} is {what}.")


def tie_of(template: Template) -> str:
    """What on the sheet would be false of another graph, if anything."""
    questions, model = template.questions, template.model
    named = {own.name for own in model.variables} & set(re.findall(r"\w+", template.story))
    ties = {
        "own junction tree": model.tree is not None,
        "own choices": any(task.choices for task in questions),
        "model answer": any(isinstance(own, InProse) for own in questions.values()),
        "data": template.data_files(),
        # One name may be a word by chance, as A is.
        "introduction": len(named) > 1,
        "account of the hidden graph": read_layout(template.paper.document).hides_graph,
    }
    return next((name for name, holds in ties.items() if holds), "")


def shuffled(
    template: Template, count: int, chance: random.Random, options: Options
) -> tuple[list[Variant], list[str]]:
    """The variants, whose answers differ as far as they can, and notes on those that repeat."""
    paper, wanted = template.paper, _CANDIDATES_PER_VARIANT * count + _SPARE_CANDIDATES
    left = list(islice(_candidates(paper, wanted * _TRIES, chance, options), wanted))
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
    first = template.at({})
    return [replace(first, model=own) for own in islice(cycle(chosen), count)], notes
