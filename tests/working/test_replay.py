"""Random questions, derived by every method, and replayed."""

from dataclasses import replace
from typing import get_args

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import symbn
from symbn.asking import derivations
from symbn.asking.asking import answer
from symbn.graph.separation import is_separated
from symbn.inference import conditional
from symbn.inference.conditioned import Options
from symbn.model.events import Is, Ranging
from symbn.model.statement import Statement
from symbn.render.documents import render
from symbn.render.style import Style
from symbn.topics.probability.questions.information import Divergence, Entropy, MutualInformation
from symbn.topics.probability.questions.most_probable import MostProbable
from symbn.topics.probability.questions.odds import Odds
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import chance, whole_number
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions, Detail, Method
from symbn.working.page import Page
from symbn.working.reference import Reference
from symbn.working.replay import checked, replay
from symbn.working.rules.networks import Independence
from tests import oracle

GENERAL = "auto", "worlds", "bayes", "enumeration", "elimination"


def derived(model, question, derivation, order=()):
    """The answer, once its working has been replayed and seen to end in that answer."""
    try:
        found = answer(model, question, Options(order), derivation)
    except (symbn.UndefinedValue, symbn.Undecided):
        assume(False)
    records = derivations.of_expression(Evaluator(model, Options(order)), question, derivation)
    outcome = replay(records, Reference.of(model))
    assert not outcome.faults, render(outcome.blocks, Style())
    assert outcome.checked and not outcome.unchecked
    assert outcome.blocks == list(found.steps)
    last = found.steps[-1]
    if isinstance(found.value, symbn.ValueTable):
        rows = {row.states: row.cells[0] for row in last.rows}
        assert {s: cell[-1].value if cell else None for s, cell in rows.items()} == found.value.rows
    else:
        assert (last.left, last.steps[-1].expression) == (question, ex.Constant(found.value))
    assert found.render(steps=True)
    return found


@st.composite
def manners(draw, methods=GENERAL):
    method, detail = draw(st.sampled_from(methods)), draw(st.sampled_from(get_args(Detail)))
    return DerivationOptions(method, detail, prune=draw(st.integers(0, 4)) < 4)


@st.composite
def settings_of(draw, variables, ranging=False):
    """Targets and evidence, on different variables."""
    shuffled = draw(st.permutations(variables))
    picks = [
        Ranging(v) if ranging and draw(st.booleans()) else Is(v, draw(st.sampled_from(v.states)))
        for v in shuffled[: draw(st.integers(1, 4))]
    ]
    cut = draw(st.integers(1, min(2, len(picks))))
    return picks[:cut], picks[cut:]


@pytest.mark.slow
@pytest.mark.parametrize("method", GENERAL)
@given(data=st.data(), model=oracle.networks(fewest=2, most=6))
def test_plain_probabilities_and_tables(method, data, model):
    question = chance(*data.draw(settings_of(model.variables, data.draw(st.booleans()))))
    derived(model, question, data.draw(manners([method])))


@pytest.mark.slow
@settings(max_examples=150)
@given(st.data(), oracle.networks(), manners())
def test_sentences_and_every_kind_of_evidence(data, model, derivation):
    event = data.draw(oracle.sentences(model.variables, 2))
    kind = data.draw(st.sampled_from([ex.Probability, ex.Probability, Odds]))
    derived(model, kind(event, data.draw(oracle.evidence(model.variables))), derivation)


@given(st.data(), oracle.joints(), manners(["auto", "worlds", "bayes", "enumeration"]))
def test_joint_tables(data, model, derivation):
    event = data.draw(oracle.sentences(model.variables, 2) | st.just(Ranging(model.variables[0])))
    evidence = data.draw(oracle.evidence(model.variables, interventions=False))
    derived(model, ex.Probability(event, evidence), derivation)


@settings(max_examples=30)
@given(st.data(), oracle.networks(most=4, symbols=True), manners())
def test_closed_forms(data, model, derivation):
    targets, _ = data.draw(settings_of(model.variables))
    evidence = data.draw(oracle.evidence(model.variables, most=2, symbols=True))
    derived(model, chance(targets, evidence), derivation)


@pytest.mark.slow
@given(st.data(), oracle.networks(fewest=3, most=6))
def test_any_order_of_elimination(data, model):
    order = tuple(variable.name for variable in data.draw(st.permutations(model.variables)))
    question = chance(*data.draw(settings_of(model.variables)))
    derived(model, question, data.draw(manners(["elimination"])), order)


@pytest.mark.slow
@given(st.data(), oracle.networks() | oracle.joints(), manners(["auto", "bayes", "enumeration"]))
def test_mpe_and_map(data, model, derivation):
    is_network = isinstance(model, symbn.Network)
    evidence = data.draw(oracle.evidence(model.variables, 2, interventions=is_network))
    some = st.lists(st.sampled_from(model.variables), min_size=1, unique=True).map(tuple)
    derived(model, MostProbable(data.draw(st.none() | some), evidence), derivation)


@pytest.mark.slow
@settings(max_examples=40)
@given(st.data(), oracle.networks(most=4), manners())
def test_information(data, model, derivation):
    x, y, z = (
        tuple(data.draw(st.lists(st.sampled_from(model.variables), min_size=n, max_size=2)))
        for n in (1, 1, 0)
    )
    evidence = data.draw(oracle.evidence(model.variables, 1))
    over = x[:1]
    p, q = chance([Ranging(x[0])], evidence), chance([Ranging(x[0])])
    kinds = Entropy(x, z, evidence), MutualInformation(x, y, z, evidence)
    derived(model, data.draw(st.sampled_from([*kinds, Divergence(p, q, over, over)])), derivation)


@given(st.data(), oracle.networks(), st.sampled_from(["lookup", "product"]))
def test_entries_and_full_instantiations(data, model, method):
    world = {v: Is(v, data.draw(st.sampled_from(v.states))) for v in model.variables}
    table = data.draw(st.sampled_from(list(model.tables.values())))
    entry = chance([world[table.variable]], map(world.get, table.parents))
    derived(
        model, entry if method == "lookup" else chance(world.values()), DerivationOptions(method)
    )


@pytest.mark.slow
@given(st.data(), st.integers(2, 3), st.integers(1, 5))
def test_models_over_time(data, size, last):
    hidden, seen = symbn.Variable("X", ["a", "b", "c"][:size]), symbn.Variable("E")
    model = symbn.hmm(
        hidden,
        seen,
        initial=data.draw(oracle.rows(size)),
        transition=[data.draw(oracle.rows(size)) for _ in range(size)],
        emission=[data.draw(oracle.rows(2)) for _ in range(size)],
    )
    reports = [model.variable(f"E[{t}]") for t in range(last + 1) if data.draw(st.integers(0, 3))]
    evidence = tuple(Is(v, data.draw(st.sampled_from(v.states))) for v in reports)
    target = model.variable(f"X[{data.draw(st.integers(1, last + 1))}]")
    path = tuple(model.variable(f"X[{t}]") for t in range(data.draw(st.integers(0, 1)), last + 1))
    for event in Is(target, "a"), Ranging(target):
        derived(model, chance([event], evidence), data.draw(manners(["auto", "forward"])))
    derived(model, MostProbable(path, evidence), data.draw(manners(["auto", "elimination"])))


def test_the_methods_above_are_all_that_there_are():
    assert {*GENERAL, "lookup", "product", "forward"} == set(get_args(Method))


def off(expression):
    return ex.Add((expression, ex.Constant(sympy.Rational(1, 10**9))))


def corruptions(blocks):
    """For each equation, the place of its block and that block with the equation made false."""
    for place, block in enumerate(blocks):
        if isinstance(block, rec.Chain):
            for n, step in enumerate(block.steps):
                wrong = replace(step, expression=off(step.expression))
                yield place, replace(block, steps=(*block.steps[:n], wrong, *block.steps[n + 1 :]))
        elif isinstance(block, rec.Tabulation):
            for n, row in enumerate(block.rows):
                cell = tuple(map(off, row.cells[0])) or (ex.Constant(sympy.S.Half),)
                wrong = replace(row, cells=(cell, *row.cells[1:]))
                yield place, replace(block, rows=(*block.rows[:n], wrong, *block.rows[n + 1 :]))


@given(st.data(), oracle.networks(fewest=2), manners())
def test_a_corrupted_step_is_caught(data, model, derivation):
    question = chance(*data.draw(settings_of(model.variables, data.draw(st.booleans()))))
    blocks = list(derived(model, question, derivation).steps)
    place, blocks[place] = data.draw(st.sampled_from(list(corruptions(blocks))))
    assert replay(blocks, Reference.of(model)).faults[0] is blocks[place]


@pytest.fixture(scope="module")
def burglary(examples):
    return symbn.load(examples / "burglary.bn")


def test_a_factor_that_lacks_a_table_is_caught(burglary):
    blocks = list(symbn.ask(burglary, "P(Burglary | John, Mary)", method="elimination").steps)
    place, definition = next((n, b) for n, b in enumerate(blocks) if isinstance(b, rec.Definition))
    body = replace(definition.body, body=definition.body.body.factors[-1])
    blocks[place] = replace(definition, body=body)
    assert replay(blocks, Reference.of(burglary)).faults[0] is blocks[place + 1]


def test_a_false_independence_is_caught_beside_a_true_equation(burglary):
    first, *rest = symbn.ask(burglary, "P(John | Alarm, Mary)").steps
    assert first.steps[0].rule.uses == (Statement(("John",), ("Mary",), ("Alarm",)),)
    false = Statement(("John",), ("Mary",))
    first = replace(
        first, steps=(replace(first.steps[0], rule=Independence((false,))), *first.steps[1:])
    )
    assert replay([first, *rest], Reference.of(burglary)).faults == [first]


def test_working_that_misses_the_answer_is_withheld(burglary, monkeypatch):
    learn = Page.learn
    monkeypatch.setattr(Page, "learn", lambda page, node, value: learn(page, node, value / 2))
    with pytest.raises(symbn.SymbnError, match="withheld"):
        symbn.ask(burglary, "P(Alarm)").steps  # noqa: B018


def test_a_true_independence_that_does_not_license_the_step_is_caught(burglary):
    first, *_ = symbn.ask(burglary, "P(John | Alarm, Mary)").steps
    other = Statement(("John",), ("Burglary",), ("Alarm",))
    assert Reference.of(burglary).separates(other)
    first = replace(first, steps=(replace(first.steps[0], rule=Independence((other,))),))
    assert replay([first], Reference.of(burglary)).faults


def test_a_reason_in_free_text_is_no_rule(burglary):
    first, *_ = symbn.ask(burglary, "P(Burglary | Alarm)").steps
    first = replace(first, steps=(replace(first.steps[0], rule="Bayes' rule"),))
    assert replay([first], Reference.of(burglary)).faults


@pytest.mark.parametrize("words", [["ask"], ["ask", "--json"], ["check"]])
def test_a_corrupted_middle_step_is_never_shown(words, run, examples, monkeypatch):
    monkeypatch.setattr(Page, "_halfway", lambda page, numbers: [ex.Constant(sympy.Integer(7))])
    command, *options = words
    claimed = ["1/2"] if command == "check" else []
    result = run(command, examples / "disease_test.bn", "P(Test)", *claimed, "--steps", *options)
    assert result.exit_code == 2 and "internal error" in result.stderr
    assert "= 7" not in result.output


def test_a_fault_of_the_engine_does_not_fool_replay(burglary, monkeypatch):
    """Here the working only states the engine's value, so nothing else could notice."""
    call = conditional.Conditional.__call__
    monkeypatch.setattr(conditional.Conditional, "__call__", lambda own, at: call(own, at) / 2)
    wrong = symbn.ask(burglary, "P(John | Mary)")
    chain = rec.Chain(wrong.asked, (rec.Step(ex.Constant(wrong.value)),))
    assert replay([chain], Reference.of(burglary)).faults


def test_what_is_too_large_to_check_is_named():
    model = symbn.parse("\n".join(f"P(X{n}) = 1/3" for n in range(17)))
    total = ex.Sum(model.variables, chance(map(Ranging, model.variables)))
    *_, note = checked([rec.Chain(total, (rec.Step(whole_number(1)),))], Reference.of(model))
    assert "not checked: the equation for" in render([note], Style())


@given(st.data(), oracle.networks(most=6))
def test_the_two_tests_of_separation_agree(data, model):
    names = data.draw(st.permutations([variable.name for variable in model.variables]))
    assume(len(names) > 1)
    known = names[2 : data.draw(st.integers(2, len(names)))]
    statement = Statement(tuple(names[:1]), tuple(names[1:2]), tuple(known))
    assert Reference.of(model).separates(statement) == is_separated(model.dag, statement)
