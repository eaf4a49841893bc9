"""Every fast path against brute force, with its threshold so low that small networks reach it."""

from contextlib import ExitStack
from unittest.mock import patch

import numpy as np
import pytest
from flint import fmpz
from hypothesis import given
from hypothesis import strategies as st

import symbn
from symbn.algebra import matrices
from symbn.asking.asking import answer
from symbn.inference import elimination, factor, marginals, planning, recipes, search, sentences
from symbn.inference.conditioned import Options
from symbn.model.events import Compound, Is
from symbn.render.notation import question_text
from symbn.topics.probability.questions.marginals import AllMarginals
from symbn.topics.probability.questions.most_probable import MostProbable
from symbn.working import expressions as ex
from tests import oracle

SWITCHES = {
    "matrices, not one loop": [(factor, "TINY", -1)],
    "zeros": [(m, "WORTH_NARROWING", -1) for m in (elimination, marginals, recipes)],
    "search": [(planning, "DEAR", -1), (search, "TRY", 0), (search, "_MOST_RESTARTS", 3)],
    "FLINT's integers": [(matrices, "FEW_PRODUCTS", 0), (matrices, "FLINT_CALL", -(10**6))],
    "FLINT's matrices": [(matrices, "FEW_PRODUCTS", 0), (matrices, "FLINT_ENTRY", -(10**9))],
    "blocks": [(matrices, "FEW_PRODUCTS", 0), (matrices, "MOST_PRODUCTS_AT_ONCE", 2)],
    "leaves apart": [(marginals, "WORTH_SPLITTING", -1), (marginals, "_DETOUR", 99)],
    "helper axes": [(sentences, "SMALL", 1)],
    "few recipes": [(recipes, "MOST_RECIPES", 1), (recipes, "_SHARE_OF_MEMORY", 2**18)],
}
# Mostly without the one loop, which would take small networks past all the others.
switches = st.builds(
    lambda flags, loops: [name for name, on in zip(SWITCHES, (loops, *flags), strict=True) if on],
    st.tuples(*[st.booleans()] * (len(SWITCHES) - 1)),
    st.sampled_from([True, True, True, False]),
)


def lowered(names):
    stack = ExitStack()
    for name in names:
        for setting in SWITCHES[name]:
            stack.enter_context(patch.object(*setting))
    return stack


def worlds_or_none(model, evidence, at=None):
    try:
        return oracle.posterior(model, evidence, at)
    except oracle.Impossible:
        return None


def answer_or_none(model, question):
    try:
        return answer(model, question, Options())
    except symbn.ImpossibleEvidence:
        return None


def states_of(data, variables):
    return tuple(Is(v, data.draw(st.sampled_from(v.states))) for v in variables)


def any_evidence(data, model):
    seen = data.draw(st.lists(st.sampled_from(model.variables), max_size=3))
    return (*states_of(data, seen), *data.draw(oracle.evidence(model.variables, most=1)))


@given(st.data(), oracle.networks(3, 6), switches)
def test_a_probability(data, model, names):
    event, evidence = data.draw(oracle.sentences(model.variables, 1)), any_evidence(data, model)
    worlds = worlds_or_none(model, evidence)
    with lowered(names):
        found = answer_or_none(model, ex.Probability(event, evidence))
    assert (found and found.value) == (worlds and oracle.probability(worlds, event))


@pytest.mark.slow
@given(st.data(), oracle.networks(3, 5), switches)
def test_a_map(data, model, names):
    targets, evidence = model.variables[:2], data.draw(oracle.evidence(model.variables, most=1))
    worlds = worlds_or_none(model, evidence)
    with lowered(names):
        found = answer_or_none(model, MostProbable(targets, evidence))
    assert (found is None) == (worlds is None)
    if found:
        top, tied = oracle.most_probable(worlds, list(found.assignments[0]))
        assert (found.value, found.ties) == (top, len(tied))


def all_marginals(worlds, variables):
    return {(v.name, s): oracle.probability(worlds, Is(v, s)) for v in variables for s in v.states}


@pytest.mark.slow
@given(st.data(), oracle.networks(1, 6), switches, st.booleans())
def test_all_marginals(data, model, names, of_all):
    some = st.lists(st.sampled_from(model.variables), min_size=1, unique=True)
    variables, evidence = None if of_all else tuple(data.draw(some)), any_evidence(data, model)
    worlds = worlds_or_none(model, evidence)
    with lowered(names):
        found = answer_or_none(model, AllMarginals(variables, evidence))
    expected = worlds and all_marginals(worlds, variables or model.variables)
    assert (found and dict(found.value)) == expected
    if found:
        assert dict(symbn.ask(model, found.question).value) == expected


@given(st.data(), oracle.networks(1, 3, symbols=True) | oracle.joints(), oracle.points())
def test_the_marginals_of_joints_and_in_symbols(data, model, at):
    evidence = data.draw(oracle.evidence(model.variables, most=1, interventions=False))
    worlds = worlds_or_none(model, evidence, at)
    found = answer_or_none(model, AllMarginals(None, evidence))
    values = found and {row: oracle.fraction(value, at) for row, value in found.value.items()}
    assert values == (worlds and all_marginals(worlds, model.variables))


@pytest.mark.slow
@given(st.data(), oracle.networks(2, 6), switches)
def test_a_compiled_model_over_many_states_of_the_same_variables(data, model, names):
    variables = st.lists(st.sampled_from(model.variables), max_size=3, unique=True)
    target, second = (data.draw(st.sampled_from(model.variables)) for _ in "ab")
    observed = data.draw(variables)
    with lowered(names):
        compiled = symbn.compile(model)
        for _ in range(4):
            evidence = states_of(data, data.draw(st.permutations(observed)))
            given = {event.variable.name: event.state for event in evidence}
            both = Compound("and", states_of(data, [target, second]))
            text = question_text(ex.Probability(both, evidence))
            if (worlds := worlds_or_none(model, evidence)) is None:
                for ask in lambda: compiled.posterior(target, given), lambda: compiled.ask(text):  # noqa: B023
                    with pytest.raises(symbn.ImpossibleEvidence):
                        ask()
                continue
            found = compiled.posterior(target, given)
            assert list(found.values()) == list(all_marginals(worlds, [target]).values())
            assert compiled.ask(text).value == oracle.probability(worlds, both)


@given(st.data(), st.tuples(*[st.integers(1, 4)] * 4), switches)
def test_products_of_matrices_of_either_kind_of_integer(data, shape, names):
    def stack(*sizes):
        entries = st.sampled_from([0, 1, -3, 2**63, -(7**300)])
        count = int(np.prod(sizes))
        plain = data.draw(st.lists(entries, min_size=count, max_size=count))
        mixed = [data.draw(st.sampled_from([int, fmpz]))(entry) for entry in plain]
        return (np.array(own, dtype=object).reshape(sizes) for own in (plain, mixed))

    (rows, mixed_rows), (columns, mixed_columns) = stack(*shape[:3]), stack(shape[0], *shape[2:])
    with lowered(names):
        found = matrices.integer_matmul(mixed_rows, mixed_columns)
    assert found.tolist() == (rows @ columns).tolist()
