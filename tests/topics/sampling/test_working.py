"""Working is replayed without false alarms, and a false claim in it is noticed."""

import random
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symbn
from symbn.render.notation import evidence_text
from symbn.topics.sampling.at_random.zeros import Gap
from symbn.topics.sampling.questions.chain_facts import Matrix
from symbn.topics.sampling.questions.draws import Drawing
from symbn.topics.sampling.questions.gibbs import Blanket
from symbn.topics.sampling.questions.weights import Count
from symbn.topics.sampling.result import FirstSamples, Sums
from symbn.working.replay import replay
from tests import oracle
from tests.working import mutations

DETAILS = ["brief", "normal", "full"]


@pytest.fixture(scope="module")
def sprinkler(examples):
    return symbn.load(examples / "sampling.bn")


def questions(variables, chance):
    """One of each kind, on evidence that need not be possible."""

    def states(some):
        return ", ".join(f'"{v.name}"="{chance.choice(v.states)}"' for v in some)

    first, *others = variables = chance.sample(list(variables), len(variables))
    cut = chance.randint(0, len(others))
    free, seen = [first, *others[:cut]], others[cut:]
    items = [chance.choice(["{}", "{}", "do({})"]).format(states([v])) for v in seen]
    bar = f" | {', '.join(items)}" if items else ""
    blanket = ", ".join(filter(None, [states(free[1:]), *items]))
    blanket = f" | {blanket}" if blanket else ""
    numbers = ", ".join(f"{chance.randrange(12)}/12" for _ in range(9))
    scan = chance.choice(["systematic", "random"])
    samples = ", ".join(f"({states(free)}): {chance.randrange(4)}/3" for _ in range(4))
    whole = ", ".join(f"({states(variables)})" for _ in range(6))
    quantities = [
        f"weight({states(free)}{bar})",
        f"gibbs({states([first])}{blanket})",
        f'gibbs("{first.name}"=*{blanket})',
        f"transition(({states(free)}) -> ({states(free)}){bar}; {scan})",
        f'estimate("{first.name}"=*{bar}; {samples}; weighting)',
        f"estimate({states([first])}{bar}; {whole})",
    ]
    yield from quantities
    yield " - 2 * ".join(chance.choices(quantities, k=2))
    names = ", ".join(f'"{variable.name}"' for variable in free[:3])
    yield f"transition({names}{bar}; {scan})"
    for method in "weighting", "rejection", "rejection, early", f"start: ({states(free)})":
        yield f"sample({numbers}{bar}; {method})"


def all_working(model, variables, chance, where=""):
    """The questions that have an answer. The working of each is checked in full."""
    for question in questions(variables, chance):
        try:
            answer = symbn.ask(model, question + where, detail=chance.choice(DETAILS))
        except symbn.QuestionError:
            continue
        assert "not checked" not in answer.steps.render(chance.choice(["text", "latex"]))
        yield question


@settings(max_examples=15)
@given(oracle.networks(most=4), st.randoms(use_true_random=True))
def test_no_false_alarm_on_random_networks(model, chance):
    list(all_working(model, model.variables, chance))


@pytest.mark.parametrize(
    ("name", "names", "where"),
    [
        ("symbolic_chain", "X Y Z", ""),
        ("symbolic_chain", "X Y Z", " where a = .3, b0 = 0, b1 = .8, c0 = 1/3, c1 = sqrt(2)/2"),
        ("umbrella", "Rain[1] Umbrella[1] Rain[2] Umbrella[2] Rain[0]", ""),
    ],
)
def test_no_false_alarm_with_symbols_or_over_time(examples, name, names, where):
    model = symbn.load(examples / f"{name}.bn")
    variables = list(map(model.variable, names.split()))
    assert len(list(all_working(model, variables, random.Random(1), where))) >= 5


@given(oracle.networks(most=4), st.sampled_from(["rejection", "weighting", "gibbs"]), st.data())
def test_no_false_alarm_in_a_random_run(model, method, data):
    evidence = evidence_text(
        data.draw(oracle.evidence(model.variables, soft=method != "rejection"))
    )
    options = {"burn_in": 5} if method == "gibbs" else {}
    try:
        run = symbn.sample(model, given=evidence, method=method, samples=30, seed=0, **options)
    except symbn.QuestionError:
        return
    assert "Where it holds" in run.steps.render()


def test_a_draw_has_working_even_if_distant_evidence_is_impossible():
    model = symbn.parse("P(A) = 1/3\nP(B) = 0\nC := B")
    assert "= 1/3" in symbn.ask(model, "gibbs(A | C)").steps.render()
    assert "stationary" in symbn.ask(model, "transition(A | C)").steps.render()


def test_weights_too_small_for_floats_pass_their_check():
    model = symbn.parse("P(X) = 1/2\nP(Y | X) = 3e-500\nP(Y | ~X) = 1e-500")
    assert "3E-500" in symbn.sample(model, "P(X | Y)", seed=1).steps.render()


def fact_of(kind, show):
    """The fact of this kind in some working, and a test of whether replay objects to a fact."""
    ((records, reference),) = mutations.replayed(show)
    (fact,) = (record for record in records if isinstance(record, kind))

    def is_refused(**changes):
        return bool(replay([replace(fact, **changes)], reference).faults)

    assert not is_refused()
    return fact, is_refused


def asked(model, question):
    return lambda: symbn.ask(model, question).steps


def test_a_wrong_state_or_verdict_in_a_sample_is_noticed(sprinkler):
    question = "sample(.6, .3, .05, .9, .5 | Cloudy; rejection, early)"
    drawing, is_refused = fact_of(Drawing, asked(sprinkler, question))
    rejected, kept = drawing.samples
    (draw,) = rejected.draws
    other = draw._replace(drawn=kept.draws[0].drawn)
    assert is_refused(samples=(rejected._replace(is_rejected=False), kept))
    assert is_refused(samples=(rejected._replace(draws=(other,)), kept))
    assert is_refused(samples=(rejected._replace(world=kept.world), kept))
    assert is_refused(samples=(kept, rejected))
    assert is_refused(samples=(rejected,), left_over=4)


def test_a_wrong_rejection_is_noticed(sprinkler):
    count, is_refused = fact_of(Count, asked(sprinkler, "estimate(Rain | Wet; Rain, ~Wet)"))
    assert is_refused(weights=count.weights[::-1])


def test_a_wrong_blanket_is_noticed(sprinkler):
    question = "gibbs(Rain | Cloudy, Sprinkler, Wet)"
    blanket, is_refused = fact_of(Blanket, asked(sprinkler, question))
    assert is_refused(members=blanket.members[1:])


def test_a_false_proof_of_reducibility_is_noticed(sprinkler):
    matrix, is_refused = fact_of(
        Matrix, asked(symbn.parse("P(X) = 1/3\nY := X"), "transition(X, Y)")
    )
    x, y = matrix.variables
    assert is_refused(gap=Gap(matrix.gap.start, {x: "true", y: "false"}))
    assert is_refused(rows={**matrix.rows, ("true", "false"): None})
    matrix, is_refused = fact_of(Matrix, asked(sprinkler, "transition(Cloudy | Rain, Sprinkler)"))
    assert is_refused(gap=Gap(*({matrix.variables[0]: state} for state in ("true", "false"))))


def test_a_wrong_sample_or_sum_of_a_random_run_is_noticed(sprinkler):
    def show(method):
        return lambda: symbn.sample(sprinkler, "P(Rain | Wet)", method=method, seed=1).steps

    _, is_refused = fact_of(FirstSamples, show("weighting"))
    assert not is_refused(rows=[("true", "true", "true", "true", Decimal(".99"))])
    assert is_refused(rows=[("true", "true", "true", "true", Decimal(".9901"))])
    _, is_refused = fact_of(FirstSamples, show("rejection"))
    assert is_refused(rows=[("true", "false", "false", "true")])
    assert is_refused(rows=[("true", "true", "true", "false")])
    assert is_refused(columns=("Cloudy", "Rain", "Sprinkler", "Wet"))
    _, is_refused = fact_of(Sums, show("gibbs"))
    assert is_refused(total="10,001")


def test_a_table_has_the_model_s_style_of_number(sprinkler):
    question = "sample(.31, .58, .04 | Wet)"
    assert ".1, .9         .58     [.1, 1)" in symbn.ask(sprinkler, question).steps.render()
    shown = symbn.ask(symbn.parse("P(A) = 1/4"), "sample(.31)").steps.render()
    assert "1/4, 3/4       .31     [1/4, 1)" in shown
