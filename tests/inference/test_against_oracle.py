"""Elimination, enumeration and the brute-force oracle agree on random questions."""

from unittest.mock import patch

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import symbn
from symbn import limits
from symbn.asking.asking import answer
from symbn.inference import relevance, sentences
from symbn.inference.conditioned import Options
from symbn.model.events import Compound, Ranging, bound
from symbn.model.evidence import Do, Soft, bound_evidence
from symbn.topics.probability.questions.information import Divergence, Entropy, MutualInformation
from symbn.topics.probability.questions.most_probable import MostProbable
from symbn.working import expressions as ex
from tests import oracle


def answers(data, model, question):
    """From both engines, with each encoding, with parts cut off, and with the user's order."""
    names = data.draw(st.permutations([variable.name for variable in model.variables]))
    order = tuple(names[: data.draw(st.integers(1, len(names)))])
    for small, options in (
        (sentences.SMALL, Options()),
        (1, Options()),
        (4, Options(order)),
        (sentences.SMALL, Options(engine="enumeration")),
    ):
        spelled = relevance.MOST_SPELLED_OUT if small > 1 else 0
        with (
            patch.object(sentences, "SMALL", small),
            patch.object(relevance, "MOST_SPELLED_OUT", spelled),
        ):
            try:
                found = answer(model, question, options)
            except symbn.ImpossibleEvidence:
                found = None
        yield found


def posterior(model, evidence, at=None):
    try:
        return oracle.posterior(model, evidence, at)
    except oracle.Impossible:
        return None


def some(data, variables, fewest=1, most=3):
    return data.draw(st.lists(st.sampled_from(variables), min_size=fewest, max_size=most))


@given(st.data(), oracle.networks(fewest=2) | oracle.joints())
def test_a_sentence_given_any_evidence(data, model):
    event = data.draw(oracle.sentences(model.variables))
    has_graph = isinstance(model, symbn.Network)
    evidence = data.draw(oracle.evidence(model.variables, interventions=has_graph))
    worlds = posterior(model, evidence)
    for found in answers(data, model, ex.Probability(event, evidence)):
        assert (found and found.value) == (worlds and oracle.probability(worlds, event))


@given(st.data(), oracle.networks(2, 4, symbols=True), oracle.points(), st.booleans())
def test_a_closed_form_is_right_wherever_its_conditions_hold(data, model, at, on_the_edge):
    if on_the_edge:
        at[oracle.SYMBOLS[0]] = data.draw(st.integers(0, 1))
    event = data.draw(oracle.sentences(model.variables, 2))
    evidence = data.draw(oracle.evidence(model.variables, most=2, symbols=True))
    worlds = posterior(model, evidence, at)
    at[relevance.EVIDENCE] = int(worlds is not None)
    for found in answers(data, model, ex.Probability(event, evidence)):
        if found is None:
            assert worlds is None
        elif all(oracle.fraction(condition, at) for condition in found.conditions):
            assert oracle.fraction(found.value, at) == oracle.probability(worlds, event)
        else:
            assert on_the_edge


@given(st.data(), oracle.networks(2, 4) | oracle.networks(2, 3, symbols=True), oracle.points())
def test_a_table_has_undefined_rows_where_the_evidence_is_impossible(data, model, at):
    nodes = model.variables
    first, second, third = map(Ranging, some(data, nodes, 3, 3))
    sentence = data.draw(oracle.sentences(nodes, 1))
    event = data.draw(
        st.sampled_from([first, *(Compound(c, (first, sentence)) for c in ("and", "or"))])
    )
    ranging = [second, Compound("and", (second, third)), Compound("xor", (second, sentence))]
    ranging += [Do(second), Soft("factor", (second,), (sympy.Integer(3),))]
    evidence = list(data.draw(oracle.evidence(nodes, most=2, interventions=False)))
    evidence.insert(data.draw(st.integers(0, len(evidence))), data.draw(st.sampled_from(ranging)))
    question = ex.Probability(event, tuple(evidence))
    free, expected = ex.free_variables(question), {}
    for states in oracle.marginal(oracle.worlds(model, at), [variable.name for variable in free]):
        row = dict(zip(free, states, strict=True))
        worlds = posterior(model, [bound_evidence(item, row) for item in evidence], at)
        expected[states] = worlds and oracle.probability(worlds, bound(event, row))
    for found in answers(data, model, question):
        rows = found.value if found else dict.fromkeys(expected)
        assert {states: p and oracle.fraction(p, at) for states, p in rows.items()} == expected


@given(st.data(), oracle.networks(fewest=2), st.booleans())
def test_mpe_and_map_with_their_ties(data, model, is_mpe):
    targets = None if is_mpe else tuple(some(data, model.variables))
    evidence = data.draw(oracle.evidence(model.variables))
    worlds = posterior(model, evidence)
    for found in answers(data, model, MostProbable(targets, evidence)):
        if worlds is None:
            assert found is None
            continue
        names = list(found.assignments[0])
        for left_out in {variable.name for variable in targets or model.variables} - set(names):
            assert 1 in oracle.marginal(worlds, [left_out]).values()
        top, tied = oracle.most_probable(worlds, names)
        listed = {tuple(best.values()) for best in found.assignments}
        assert (found.value, found.ties) == (top, len(tied))
        assert listed <= tied and len(listed) == min(len(tied), limits.LISTED_TIES)


@settings(max_examples=settings().max_examples // 2)
@given(st.data(), oracle.networks(1, 3, symbols=True), oracle.points())
def test_a_symbolic_map_is_best_at_every_point_or_undecided(data, model, at):
    targets = tuple(some(data, model.variables, most=2))
    evidence = data.draw(oracle.evidence(model.variables, most=1))
    try:
        found = answer(model, MostProbable(targets, evidence), Options())
    except (symbn.Undecided, symbn.ImpossibleEvidence):
        return
    top, tied = oracle.most_probable(posterior(model, evidence, at), list(found.assignments[0]))
    assert oracle.fraction(found.value, at) == top
    assert {tuple(best.values()) for best in found.assignments} <= tied


def agrees(value, expected, at):
    number = value.xreplace({symbol: sympy.Rational(v) for symbol, v in at.items()})
    return abs(number.evalf(50) - expected) < 1e-40


@given(st.data(), oracle.networks(2, 4) | oracle.networks(1, 2, symbols=True), oracle.points())
def test_entropy_and_mutual_information(data, model, at):
    left, right, known = (tuple(some(data, model.variables, n, 2)) for n in (1, 1, 0))
    evidence = data.draw(oracle.evidence(model.variables, most=1))
    if (worlds := posterior(model, evidence, at)) is None:
        return

    def h(variables):
        return oracle.entropy(worlds, [variable.name for variable in variables])

    found = answer(model, Entropy(left, known, evidence), Options()).value
    assert agrees(found, h(left + known) - h(known), at)
    found = answer(model, MutualInformation(left, right, known, evidence), Options()).value
    expected = h(left + known) + h(right + known) - h(left + right + known) - h(known)
    assert agrees(found, expected, at)
    if not model.symbols:
        assert (found == 0) == (abs(expected) < 1e-40)


@given(st.data(), oracle.networks(most=3))
def test_kl_divergence(data, model):
    over = tuple(dict.fromkeys(some(data, model.variables)))
    both = [data.draw(oracle.evidence(model.variables, most=1)) for _ in "pq"]
    worlds = [posterior(model, evidence) for evidence in both]
    table = Compound("and", tuple(map(Ranging, over)))
    question = Divergence(*(ex.Probability(table, evidence) for evidence in both), over, over)
    if None in worlds:
        with pytest.raises(symbn.ImpossibleEvidence):
            answer(model, question, Options())
        return
    p, q = (oracle.marginal(side, [variable.name for variable in over]) for side in worlds)
    found = answer(model, question, Options()).value
    if any(p[states] and not q[states] for states in p):
        assert found == sympy.oo
    else:
        terms = (p[s] * sympy.log(sympy.Rational(p[s] / q[s]), 2) for s in p if p[s])
        assert agrees(found, sympy.Add(*terms).evalf(50), {})
        assert (found == 0) == (p == q)


@given(oracle.networks(most=4) | oracle.networks(most=3, symbols=True), oracle.points())
def test_the_joint_of_a_network_and_back(model, at):
    joint = symbn.joint_of(model)
    assert oracle.worlds(joint, at) == oracle.worlds(model, at)
    back = symbn.network_of(joint, model.edges)
    assert back.dag == model.dag
    assert oracle.worlds(back, at) == oracle.worlds(model, at)


@given(oracle.joints(2, 2))
def test_a_joint_has_a_network_without_edges_only_if_it_is_independent(joint):
    if oracle.is_independent(oracle.worlds(joint), ["A"], ["B"]):
        assert oracle.worlds(symbn.network_of(joint, [])) == oracle.worlds(joint)
    else:
        with pytest.raises(symbn.ModelError, match="does not factorise"):
            symbn.network_of(joint, [])
