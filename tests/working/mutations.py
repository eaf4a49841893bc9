"""Working with one number, rule, independence or name changed, and whether replay objects.

`python -m tests.working.mutations [WORD]...` prints the share that is caught for each kind of
question, or for those named, and then what went unnoticed.
"""

import dataclasses
import random
import re
import sys
from collections import Counter, defaultdict
from contextlib import chdir
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import sympy
from flint import fmpq

import symbn
from symbn.asking.claims import split_claim
from symbn.formats.registry import load_document
from symbn.render.documents import render
from symbn.render.notation import plain
from symbn.render.parts import reason_of
from symbn.render.style import Style
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working import replay
from symbn.working.reference import Reference
from tests.marking import test_kinds

EXAMPLES = Path(__file__).parents[2] / "worked_examples"
MORE = {
    "burglary": [
        "P(John or Mary)",
        "P(John xor Mary | Burglary)",
        "P(Burglary=* | John, Mary)",
        "P(John | likelihood(Alarm: .8, ~Alarm: .1))",
        "P(John, Alarm | Alarm)",
        "sum(Alarm: P(Alarm, John))",
    ],
    "sampling": [
        "gibbs(Rain=* | Cloudy, ~Sprinkler, Wet)",
        "sample(.6, .3, .05, .9, .5 | Cloudy; rejection, early)",
        "sample(.45, .22, .04, .81 | Sprinkler, Wet; gibbs, start: (Cloudy, Rain))",
    ],
    "cancer": [
        f'{word}("cancer.csv")'
        for word in ("likelihood", "k2_score", "bdeu_score", "bic_score", "elbo")
    ],
}


def example(name):
    return symbn.load(EXAMPLES / f"{name}.bn")


def _learning(data, model=None, **options):
    return lambda: symbn.learn(data, model and example(model), **options).steps


def _sampling(method):
    model = example("sampling")
    return symbn.sample(model, "P(Rain | Wet)", method=method, samples=50, seed=1).steps


COMMANDS = {
    "learn": [
        _learning("cancer.csv", "cancer"),
        _learning("cancer.csv", "cancer", pseudocount=1),
        _learning("candy.csv", "candy", iterations=1),
        _learning("candy.csv", "candy"),
        _learning("alarm_gaps.csv", structure="climb", seed=1),
        *(_learning("weather.csv", structure=how) for how in ("chow-liu", "best", "climb")),
    ],
    "prove --algebra": [
        partial(lambda goal: symbn.prove(goal, model=example("burglary"), algebra=True), goal)
        for goal in (
            "chain rule",
            "John _|_ Mary | Alarm",
            "Burglary _|_ Earthquake",
            "Burglary _|_ Earthquake | Alarm",
        )
    ],
    "axioms": [lambda: symbn.check_axioms(example("three_copies")).blocks()[:0]],
    "sample at random": [partial(_sampling, m) for m in ("rejection", "weighting", "gibbs")],
}


def _questions():
    for path in sorted(EXAMPLES.glob("*.bn")):
        document = load_document(path)
        for line in document.requests:
            place = split_claim(line.place)[0] if line.kind == "check" else line.place
            yield document.model, place.text[place.start : place.end]
    for name, question, *_ in test_kinds.EVERY:
        if ".csv" not in question:
            yield test_kinds.model(name), question
    yield from ((example(name), question) for name, own in MORE.items() for question in own)
    yield symbn.parse("P(A) = .5\nP(B | A) = .5\nP(B | ~A) = .5\nC := A or B"), "is_faithful"
    yield example("cancer"), 'loglikelihood("cancer.csv")'
    yield example("cancer"), 'best_graph("cancer.csv")'
    yield example("cancer"), 'chow_liu("cancer.csv")'


def _steps(model, question):
    """Returns the answer's own lines, which end the working and are no part of it."""
    answer = symbn.ask(model, question)
    assert answer.steps
    return answer.blocks()


@cache
def corpus():
    """For each kind of question, functions that show working."""
    found = defaultdict(list, COMMANDS)
    for model, question in _questions():
        word = re.match(r"\W*(\w+)(?:\(|$)", question.strip())
        kind = word[1] if word and len(word[1]) > 1 and word[1] != "Pr" else "P"
        is_statement = re.search(r"_\|_|⊥|^I\(", question) and kind == "P"
        found["⊥" if is_statement else kind].append(partial(_steps, model, question))
    return dict(found)


def replayed(show):
    """The records that were replayed before `show` returned, each list with its reference."""
    calls, real = [], replay.replay

    def noting(records, reference):
        calls.append((list(records), reference))
        return real(calls[-1][0], reference)

    with chdir(EXAMPLES), patch.object(replay, "replay", noting):
        ending = show()
    ending = ending if isinstance(ending, list) else []
    return [([r for r in records if r not in ending], reference) for records, reference in calls]


def _with(whole, place, part):
    if dataclasses.is_dataclass(whole):
        return dataclasses.replace(whole, **{place: part})
    if isinstance(whole, dict | np.ndarray):
        whole = whole.copy()
        whole[place] = part
        return whole
    parts = [*whole[:place], part, *whole[place + 1 :]]
    return type(whole)(*parts) if hasattr(whole, "_fields") else type(whole)(parts)


def _inside(thing):
    if isinstance(thing, symbn.Variable | symbn.Model | ex.Question):
        # A number inside a question is part of what is asked.
        is_formula = isinstance(thing, ex.Add | ex.Multiply | ex.Divide | ex.Negative | ex.Largest)
        if not is_formula and not isinstance(thing, ex.Function | ex.Power | ex.Comparison):
            return []
    if dataclasses.is_dataclass(thing):
        names = (f.name for f in dataclasses.fields(thing) if f.compare and f.name != "indent")
        return [(name, getattr(thing, name)) for name in names]
    if isinstance(thing, np.ndarray):
        return list(np.ndenumerate(thing))
    if isinstance(thing, dict):
        return list(thing.items())
    return list(enumerate(thing)) if isinstance(thing, tuple | list) else []


def _other_statement(statement, model):
    if statement.given:
        return dataclasses.replace(statement, given=statement.given[1:])
    named = statement.left + statement.right
    others = [variable.name for variable in model.variables if variable.name not in named]
    return dataclasses.replace(statement, given=(others[-1],)) if others else None


def _changes(thing, model, rules):
    """What is changed, and a function that gives the thing with that one change."""
    if isinstance(thing, rec.Rule):
        words = plain(reason_of(thing))
        others = [rule for text, rule in rules.items() if text not in (words, "")]
        yield "rule", lambda chance: chance.choice(others)
        if not thing.uses:
            return
    if isinstance(thing, ex.Constant):
        yield "number", lambda _: ex.Constant(thing.value + sympy.Rational(1, 97))
    elif isinstance(thing, symbn.Statement):
        if other := _other_statement(thing, model):
            yield "independence", lambda _: other
    elif isinstance(thing, str):
        names = [variable.name for variable in model.variables]
        if thing in names and names[1:]:
            yield "name", lambda _: names[names.index(thing) - 1]
    elif isinstance(thing, int | float | Fraction | fmpq | sympy.Expr | np.number):
        if not isinstance(thing, bool):
            yield "number", lambda _: thing + 1
    else:
        model = thing.model if isinstance(thing, rec.About) else model
        for place, part in _inside(thing):
            for what, make in _changes(part, model, rules):
                yield what, lambda chance, p=place, m=make: _with(thing, p, m(chance))


def _rules_in(thing):
    if isinstance(thing, rec.Rule):
        yield thing
    for _, part in _inside(thing):
        yield from _rules_in(part)


@cache
def rules():
    """Those of some working on probabilities, to put in the place of others."""
    shows = corpus()["P"][::6] + corpus()["odds"] + corpus()["mpe"][:1]
    found = (rule for show in shows for own, _ in replayed(show) for rule in _rules_in(own))
    return {plain(reason_of(rule)): rule for rule in found}


def _shown(records):
    for record in records:
        if isinstance(record, rec.Fact):
            yield from _shown(record.shown())
        else:
            yield from _shown(record.records) if isinstance(record, rec.About) else [record]


def mutants(show, most, chance):
    """Up to `most` of each sort: what was changed, the record, and whether replay objected."""
    for records, reference in replayed(show):
        by_sort = defaultdict(list)
        for place, record in enumerate(records):
            for what, make in _changes(record, reference.model, rules()):
                by_sort[what].append((place, make))
        for what, own in by_sort.items():
            for place, make in chance.sample(own, min(most, len(own))):
                try:
                    changed = make(chance)
                except symbn.SymbnError:
                    continue
                with chdir(EXAMPLES):
                    faults = replay.replay(
                        _with(records, place, changed), Reference(reference.engine)
                    ).faults
                # A change that no reader could see is none.
                if faults or list(_shown([changed])) != list(_shown([records[place]])):
                    yield what, changed, bool(faults)


def main(words):
    tried, caught, missed = Counter(), Counter(), []
    for kind in words or corpus():
        for number, show in enumerate(corpus()[kind]):
            for what, record, is_caught in mutants(show, 5, random.Random(number)):
                tried.update([kind, what])
                caught.update([kind, what] if is_caught else [])
                missed += [] if is_caught else [(kind, what, record)]
        print(f"{kind:20} {caught[kind]:5} of {tried[kind]}")
    for what in "number", "rule", "independence", "name":
        print(f"{what:20} {caught[what]:5} of {tried[what]}")
    for kind, what, record in missed:
        text = render(list(_shown([record])), Style())
        print(f"\n{kind}, {what}:\n{text[:600]}")


if __name__ == "__main__":
    main(sys.argv[1:])
