"""The working on data is checked: never with a false alarm, and never in vain."""

import csv
import random
from contextlib import suppress
from itertools import product

import pytest
from flint import fmpq

import symbn
from symbn.topics.learning import em
from symbn.topics.learning.data import Data
from symbn.topics.learning.structure import scores, search, trees

QUESTIONS = [
    *(f'{word}("d.csv")' for word in ("likelihood", "loglikelihood", "elbo", "chow_liu")),
    *(f'{word}("d.csv")' for word in ("k2_score", "bdeu_score", "bic_score", "best_graph")),
    'elbo("d.csv", q: "q.bn")',
    'loglikelihood("d.csv") / 2 where p = 1/3',
    'likelihood("d.csv") where p = 0',
    'learned(P(A=s0 | B=s0); "d.csv", iterations: 2)',
    'learned(P(B=s0); "d.csv", iterations: 1, pseudocount: a)',
    'learned(entropy(B | do(A=s0)); "d.csv", structure: climb) + 1',
    'empirical(MI(A; B) > 0; "d.csv")',
    'empirical(P(A=s0 | B=s0); "d.csv") - P(A=s0)',
]
OPTIONS = [
    {"pseudocount": "a", "iterations": 1},
    {"iterations": 2},
    {"pseudocount": "1/2"},
    {},
    {"structure": "chow-liu"},
    {"structure": "chow-liu", "forbid": "A -> B"},
    {"structure": "chow-liu", "require": "B -> A"},
    {"structure": "best", "edge_prior": "1/2", "require": "B -> A"},
    {"structure": "best", "score": "bic", "max_parents": 1},
    {"structure": "climb", "score": "k2", "forbid": "A -> B"},
    {"structure": "climb", "score": "bic"},
]


def model_text(draw, states, kind):
    lines = [f"{name}: {', '.join(own)}" for name, own in states.items()]
    for place, name in enumerate(states):
        parents = [other for other in list(states)[:place] if draw.random() < 0.5]
        if kind == "bare":
            lines += (f"{parent} -> {name}" for parent in parents)
            continue
        for given in product(*(states[parent] for parent in parents)):
            weights = [draw.randint(kind != "zeros", 3) for _ in states[name]]
            weights[0] += not any(weights)
            row = [f"{weight}/{sum(weights)}" for weight in weights]
            if kind == "symbols" and len(row) == 2 and draw.random() < 0.5:
                row = ["p", "1 - p"]
            bar = ", ".join(map("=".join, zip(parents, given, strict=True)))
            lines.append(f"P({name}{' | ' + bar if bar else ''}) = {', '.join(row)}")
    return "\n".join(lines)


def problem(seed, folder):
    draw = random.Random(seed)
    names = "ABCD"[: draw.randint(2, 4)]
    kind = draw.choice(["plain", "zeros", "symbols", "bare"])
    sizes = [2, 3] if kind == "bare" else [1, 2, 2, 2, 3]
    states = {name: ["s0", "s1", "s2"][: draw.choice(sizes)] for name in names}
    gaps, counts = draw.choice([0, 0, 0.3]), draw.choice([[1], [1, 2, 40], [1, "1/3"]])
    with (folder / "d.csv").open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow([*names, "count"])
        for _ in range(draw.randint(1, 8)):
            cells = ("?" if draw.random() < gaps else draw.choice(own) for own in states.values())
            rows.writerow([*cells, draw.choice(counts)])
    (folder / "q.bn").write_text(model_text(draw, states, "zeros"), encoding="utf-8")
    return symbn.parse(model_text(draw, states, kind))


@pytest.mark.parametrize("seed", range(8))
def test_no_false_alarm(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model, found = problem(seed, tmp_path), []
    detail = random.Random(seed).choice(["brief", "normal", "full"])
    for question in QUESTIONS:
        with suppress(symbn.SymbnError):
            found.append(symbn.ask(model, question, detail=detail))
    for options in OPTIONS:
        with suppress(symbn.SymbnError):
            found.append(symbn.learn("d.csv", model, **options))
    assert found
    for own in found:
        assert "Too large to check" not in own.steps.render()


def _miscounted(real):
    return lambda *given: real(*given) + 1


def _doubled(real):
    return lambda *given: {name: own * 2 for name, own in real(*given).items()}


def _other_log(real):
    return lambda *given: (real(*given)[0], real(*given)[1] + 1e-4)


def _stricter(real):
    return lambda rules, child, parents: parents.bit_count() < 2 and real(rules, child, parents)


def _other_penalty(real):
    return lambda *given: [(base, power * fmpq(2)) for base, power in real(*given)]


CANDY, WEATHER = ("candy.csv", "candy.bn"), ("weather.csv",)


@pytest.mark.parametrize(
    ("owner", "name", "fault", "files", "options"),
    [
        (Data, "tally", _miscounted, ("cancer.csv", "cancer.bn"), {}),
        (em, "_exact_counts", _doubled, CANDY, {"iterations": 1}),
        (em, "_float_counts", _other_log, CANDY, {}),
        (em, "_float_counts", _other_log, ("alarm_gaps.csv",), {}),
        (search._Rules, "allow", _stricter, WEATHER, {"structure": "best"}),
        (search._Rules, "allow", _stricter, WEATHER, {"structure": "climb"}),
        (search, "_highest", lambda real: lambda _, own, __: own[:1], ("cancer.csv",), {}),
        (search, "_way_up", lambda real: lambda *given: [], WEATHER, {"structure": "climb"}),
        (scores.Scorer, "_penalties", _other_penalty, ("cancer.csv",), {"score": "bic"}),
        (trees, "_ranked", lambda r: lambda *a: r(*a)[::-1], WEATHER, {"structure": "chow-liu"}),
    ],
)
def test_a_fault_in_learning_withholds_the_working(
    examples, monkeypatch, owner, name, fault, files, options
):
    monkeypatch.setattr(owner, name, fault(getattr(owner, name)))
    found = symbn.learn(*(examples / file for file in files), **options)
    with pytest.raises(symbn.SymbnError, match="internal error"):
        found.render(steps=True)


@pytest.mark.parametrize("word", ["likelihood", "loglikelihood", "elbo", "k2_score", "bic_score"])
def test_a_wrong_value_withholds_the_working(examples, monkeypatch, word):
    monkeypatch.chdir(examples)
    model, question = symbn.load("cancer.bn"), f'{word}("cancer.csv") * 1'
    quantity = type(symbn.ask(model, question).asked.factors[0])
    real = quantity.value
    monkeypatch.setattr(quantity, "value", lambda *given: real(*given) * 2)
    with pytest.raises(symbn.SymbnError, match="internal error"):
        symbn.ask(model, question).render(steps=True)


def test_em_has_working_where_its_start_rules_out_a_row_without_gaps():
    model = symbn.parse("P(A) = 1\nP(B) = 1/2")
    rows = [["A", "B"], [False, True], [True, None]]
    for iterations in 1, None:
        assert "(3/2) / 2" in symbn.learn(rows, model, iterations=iterations).steps.render()


def test_working_on_many_rows_says_that_it_is_not_checked():
    rows = [list("ABCDEFGHIJKLMNO"), *product("xy", repeat=15)]
    text = symbn.learn(rows, symbn.parse(", ".join(rows[0]) + ": x, y")).steps.render()
    assert "not checked: the counts of A" in " ".join(text.split())
