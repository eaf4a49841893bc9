import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

import symbn
from symbn.asking.asking import answer
from symbn.asking.shapes.words import Truth
from symbn.asking.topics import VOCABULARY, read_question
from symbn.errors import Place
from symbn.exams.wording import in_words
from symbn.inference.conditioned import Options
from symbn.language.model_file import read_document
from symbn.marking.checking import question_of_line
from symbn.render import documents
from symbn.render.style import Style
from symbn.topics.probability.questions.odds import Odds
from symbn.working import expressions as ex
from symbn.working import records as rec

EXAMPLES = Path(__file__).parents[2] / "worked_examples"

# For each worked example, one question on a line. No two of them ask the same.
QUESTIONS = {
    "sprinkler": """
        P(Rain)
        P(Rain | Wet)
        P(Rain | ~Wet)
        P(Rain, ~Sprinkler | Cloudy or Wet)
        P(Rain xor Wet | (Cloudy and Wet) or Sprinkler)
        P(Rain=* | Wet)
        P(Rain | Wet=*, Cloudy)
        P(Rain=*, Wet)
        P(Rain=*, Wet=*)
        P(Wet | do(Sprinkler))
        P(Cloudy | Wet, do(~Sprinkler))
        P(Wet | do(Sprinkler=*))
        P(Rain | jeffrey(Wet: .7))
        P(Rain | Cloudy, factor(Wet: 3))
        P(Rain | likelihood(Wet: 4, ~Wet: 1), Cloudy)
        θ(Rain | Cloudy)
        P(Wet | Rain) P(Rain) / P(Wet)
        P(Rain=* | Wet) / P(Rain=*)
        sum(Cloudy: P(Rain, Cloudy))
        sum(Cloudy: P(Cloudy) odds(Rain | Cloudy))
        P(Rain | Wet) > P(Rain)
        P(Rain=* | Wet) > P(Rain=*)
        odds(Rain | Wet) / odds(Rain)
        2 mpe(Wet) < map(Rain | Wet)
        odds(Rain | Wet)
        odds(Rain=*)
        entropy(Rain)
        ent(Rain, Wet)
        H(Rain | Wet)
        H(Rain | Wet=true)
        H(Rain) - H(Rain | Wet)
        MI(Rain; Wet)
        MI(Rain; Wet, Sprinkler | Cloudy)
        KL(P(Rain=* | Wet); P(Rain=*))
        KL(P(Rain=*); P(Rain=* | Wet))
        KL(P(Rain=*); P(Wet=*))
        marginals
        marginals(Wet)
        marginals(Rain, Cloudy | Wet)
        mpe()
        mpe(Wet)
        map(Rain | Wet)
        map(Rain, Cloudy | Wet)
        parameters
        parameters(Wet)
        eliminate(P(Rain | Wet))
        eliminate(P(Rain | Wet); Cloudy)
        eliminate(P(Wet=*); Rain, Cloudy)
        best_order(P(Rain | Wet))
        Rain _|_ Sprinkler
        I(Rain, Cloudy, Sprinkler)
        Rain _|_ Sprinkler | Wet, Cloudy=true
        independent(Rain or Wet; Sprinkler | Cloudy)
        independences
        is_faithful
        is_imap(Cloudy -> Rain -> Wet)
        imap(Wet, Rain, Cloudy)
        undirected_imap
        undirected_imap(Cloudy, Rain, Wet)
        sparsest
        pc
        reverse(Cloudy -> Rain)
        E(Rain + Wet)
        sample(.31, .58, .04, .5)
        sample(.31, .58, .04 | Wet)
        sample(.31, .58, .04 | Wet; order: (Cloudy, Rain, Sprinkler))
        sample(.31, .58, .04, .5 | Wet; rejection)
        sample(.31, .58, .04, .5 | Wet; rejection, early)
        sample(.31, .58 | Sprinkler, Wet; gibbs, start: (Cloudy, ~Rain))
        weight(Cloudy, Rain | Sprinkler, Wet)
        estimate(Rain; Rain: .4, ~Rain: .2)
        estimate(Rain | Wet; (Rain, Wet), (~Rain, Wet), (Rain, ~Wet))
        estimate(Rain | Wet; (Sprinkler, Rain), (Sprinkler, ~Rain))
        estimate(Rain | Wet; (Sprinkler, Rain), (Sprinkler, ~Rain); weighting)
        gibbs(Cloudy | Sprinkler, Rain)
        gibbs(Cloudy=* | Sprinkler, Rain)
        transition(Cloudy, Rain | Sprinkler, Wet)
        transition(Cloudy, Rain | Sprinkler, Wet; random)
        transition((Cloudy, Rain) -> (Cloudy, ~Rain) | Sprinkler, Wet)
        message(f_Cloudy -> Cloudy)
        message({Cloudy, Sprinkler, Rain} -> {Sprinkler, Rain, Wet} | Wet)
        calibrate(Wet)
    """,
    "handedness": """
        P(Child=left) where q = 1/10, m = 1/100
        P(Child=left) where q = 1/5
        (P(Child=left) where q = 1/10) - P(Child=left)
        diff(P(Child=left), q)
        limit(P(Child=left), q -> 0)
        solve(P(Child=left) = q, q)
        solve(odds(Child=left) = 1, q)
        P(Child=left) >= 0
        Father _|_ Child
        Father _|_ Child where q = 1/10, m = 1/100
    """,
    "murder": """
        P(Killer | factor(david: 3, dick: 2))
        P(david | jeffrey(dick: .5, jane: .1))
        limit(P(david | factor(david: k)), k -> oo)
    """,
    "umbrella": """
        P(Rain[2] | Umbrella[1], ~Umbrella[2])
        P(Rain[6] | Umbrella[1..6])
        map(Rain[1..5] | Umbrella[1..5])
        mpe(Umbrella[1..2])
        marginals(Umbrella[1..2])
        stationary(Rain)
        stationary(Rain=true)
        parameters
        descendants(Rain[1])
        skeleton
        message(f_Rain[1] -> Rain[1])
    """,
    "radio_report": """
        dsep(R _|_ B)
        separated(R _|_ B, C | A)
        R _|_ B | C
        P(A | B) = P(A)
        reachable(R)
        reachable(R | A)
        markov
        markov(A)
        local_markov(A, C)
        blanket(E)
        moral
        moral(A, R)
        independencies(A, B, C)
        separations
        separators(R; C)
        separator(R; C)
        smallest_separator(R; C)
        equivalent(R -> E -> A -> C, B -> A)
        is_imap(R -> E -> A -> C, B -> A)
        is_minimal_imap(R -> E -> A -> C, B -> A)
        is_perfect_map(R -> E -> A -> C, B -> A)
        lost(R -- E -- A -- C, B -- A -- E -- B)
        imap(C, A, B, E, R)
        faithful
        witness(R _|_ B | C)
        prove(R _|_ C | A)
        prove(X _|_ W | Z, Y; X _|_ Y, W | Z)
        prove(X _|_ Y, W; X _|_ Y | W; X _|_ W | Y; positive)
        parents(A)
        parents(A, R)
        children(E)
        ancestors(C)
        descendants(E)
        nondescendants(A)
        non_descendants(E)
        neighbours(A)
        neighbors(E)
        paths(R; C)
        paths(R, B; C)
        directed_paths(E; C)
        is_polytree
        topological_order
        ordered_markov
        ordered_markov(B, E, A)
        skeleton
        immoralities
        cpdag
        equivalents
        pc(A, B, E)
        graphs(B _|_ C; not B _|_ C | A)
        graphs(A, B, C; A _|_ B)
    """,
    "junction_tree": """
        v_structures
        cliques
        is_chordal
        triangulate
        triangulate(A, X, T)
        treewidth
        jointree
        jointree(A, X, T)
        jointree(A, X, T, D, S, L, B, E)
        is_jointree({A, T} -- {T, L, E} -- {E, X})
    """,
    "five_ring": """
        separated(x1 _|_ x5 | x3, x4)
        pairwise_markov
        local_markov
        global_markov
        is_pairwise_markov(x1 -- x2 -- x3)
        is_local_markov(x1 -- x2 -- x3)
        is_global_markov(x1 -- x2 -- x3)
        prove(x1 _|_ x5 | x3, x4)
        prove(x1 _|_ x5 | x3, x4; pairwise; positive)
        paths(x1; x5)
        parameters
    """,
    "factor_tree": """
        message(C -> x1)
        message(x3 -> C | x4=1)
        message(C -> x1; x1=1)
        max_message(C -> x1)
        sum_product(x1)
        sum_product(x1=1 | x4=0)
        max_product
        max_product(x1 | x4=0)
    """,
    "markov_ring": """
        partition()
        partition(A=1)
        Z(A=*)
        f1(A=0, B=1) / Z
        eliminate(partition(); A, B)
        best_order(partition(A=1))
        parameters
        belief(A; 1)
        belief(A=1; 4 | C=0)
        message(f1 -> B | D=0)
        message({A, B, D} -> {B, C, D})
        max_message({A, B, D} -> {B, C, D})
        hugin_message({A, B, D} -> {B, C, D})
        calibrate
        hugin({B, C, D} | A=1)
    """,
    "dice": """
        P(Die1 < Die2 | Total >= 8)
        P(Total in {7, 11})
        E(Total | Win)
        E(Total | Win=*)
        expectation(max(Die1, Die2))
        Var(E(Total | Win))
        variance(Total)
        Cov(Die1; Total)
        covariance(Die1; Die2 | Win)
        SD(Total)
        Corr(Die1; Total)
        E(Die1^2) - E(Die1)^2
    """,
    "used_car": """
        MEU()
        MEU(Lemon)
        EU(Test)
        EU(Buy=* | Test, Report=sound)
        EU(Test) - EU(~Test)
        policy(Test)
        policy(Buy)
        policy(Buy | Test)
        VPI(Lemon)
        VPI(Lemon; Buy)
        VPI(Lemon | ~Test)
        at_best(P(Buy=plain))
        at_best(P(Buy=plain) | Test)
        dsep(Lemon _|_ Buy | Report)
    """,
    "take_umbrella": "solve(EU(take) = EU(leave), p)",
    "back_doors": """
        backdoor(X; Y)
        backdoor(D, W; Y)
        backdoor_set(X; Y)
        frontdoor(X; Y)
        instruments(X; Y)
        is_backdoor(X; Y)
        is_backdoor(X; Y | Z)
        is_frontdoor(X; Y | W)
        is_instrument(A; X; Y)
        is_instrument(A; X; Y | B)
        identify(P(Y | do(X)))
        identify(X; Y)
        dsep(Y[X=1] _|_ X | Z)
    """,
    "firing_squad": """
        P(~Dead[A=false] | Dead)
        PN(A; Dead)
        PS(A; Dead)
        PNS(A; Dead)
    """,
    "homework": """
        ATE(Programme; Pass)
        ACE(~Programme; Pass)
        ETT(Programme; Pass)
        ATT(Homework; Pass | Programme)
        NDE(Programme; Pass)
        NIE(Programme; Pass; Homework)
        P(Pass[Programme=1, Homework=Homework[Programme=0]])
    """,
    "lipid_study": """
        bounds(ACE(Took; Improved))
        bounds(P(Improved=1 | do(Took=1)) - P(Improved=1 | do(Took=0)))
    """,
    "encouragement": """
        P(X)
        P(X, H | Y=2)
        P(X > 2 | Y=1/2)
        P(Y | do(H=1))
        E(Y | X)
        E(Y[H=2] | X=1, H=1, Y=3)
        Corr(X; Y | H)
        ATE(X; Y)
        marginals(Y=1)
        precision
        precision(X, H | Y=1)
    """,
    "particles": """
        particles(Temp[0] = (15, 12); move: (.47, .45))
        particles(Temp[0] = (15, 12) | Forecast[1]=13; move: (.47, .45); resample: (.3, .98))
        particles(Temp[1] = (15, 12) | Forecast[1]=13; resample: (.3, .98); layout: particles)
        weight(particles(Temp[1] = (15, 12) | Forecast[1]=13))
        weight(particles(Temp[1] = (15, 12) | Forecast[1]=13); total)
        estimate(Temp[1]=*; particles(Temp[1] = (15, 12) | Forecast[1]=13))
    """,
    "candy": """
        loglikelihood("candy.csv")
        elbo("candy.csv")
        elbo("candy.csv", q: "candy.bn")
        learned(P(Bag=1); "candy.csv", iterations: 1)
        learned(P(Bag=1); "candy.csv", iterations: 2, hidden: Bag)
    """,
    "alarm_gaps": 'likelihood("alarm_gaps.csv", count: count)',
    "weather": """
        k2_score("weather.csv")
        bdeu_score("weather.csv")
        bdeu_score("weather.csv", ess: 10)
        bic_score("weather.csv")
        chow_liu("weather.csv")
        best_graph("weather.csv")
        best_graph("weather.csv", score: k2)
        learned(P(Rain | Cloudy); "weather.csv")
        learned(P(Rain | Cloudy); "weather.csv", pseudocount: 1)
        learned(P(Rain | Wet); "weather.csv", structure: "chow-liu")
        learned(P(Rain | Wet); "weather.csv", structure: best, score: bic)
        learned(P(Rain) > 1/2; "weather.csv")
        empirical(MI(Rain; Wet); "weather.csv")
        empirical(P(Rain) > 1/2; "weather.csv")
        learned(P(Wet); "weather.csv") - empirical(P(Wet); "weather.csv")
    """,
}
ASKED = [
    (name, line.strip()) for name, lines in QUESTIONS.items() for line in lines.strip().split("\n")
]
STANDARD = {"⊥", "E", "H", "I", "Var", "Cov", "SD", "Corr"}
"""Words of the language that are the notation of books too."""


@cache
def example(name):
    return symbn.load(EXAMPLES / f"{name}.bn")


def question_of(model, text):
    return read_question(model, Place(text, 0, len(text), str(EXAMPLES / "sheet.bn")))


@cache
def wording(name, text):
    return in_words(question_of(example(name), text), example(name))


def written(text, **style):
    return documents.body([rec.Remark(text)], Style(width=10_000, **style))


def test_every_word_of_the_language_is_asked():
    asked = {word for _, text in ASKED for word in re.findall(r"\w+", text)} | {"⊥", "prose"}
    assert set(VOCABULARY.words()) <= asked


@pytest.mark.parametrize(("name", "text"), ASKED)
def test_it_is_whole_sentences_without_a_word_of_the_language(name, text):
    said = written(wording(name, text))
    words = {*VOCABULARY.words(), "diff", "limit", "solve", "jeffrey", "factor", "sum"} - STANDARD
    assert not words & set(re.findall(r"(\w+)\(", said))
    assert not {word for word in words if "_" in word} & set(re.findall(r"\w+", said))
    assert not re.search(r"=\*|_\|_|->|--|\b(?:mpe|dsep|imap|cpdag|pc|jointree|MEU|VPI)\b", said)
    assert re.fullmatch(r"[A-Z].*\.", said)
    assert not re.search(r"  | [,.](?!\d)|\{\}|[,.],|\.\. ", said)
    assert said.removeprefix("Find ").removesuffix(".") not in VOCABULARY.words()


@pytest.mark.parametrize(("name", "text"), ASKED)
def test_just_what_is_true_or_false_ends_in_that_choice(name, text):
    model = example(name)
    found = answer(model, question_of(model, text), Options())
    is_asked_so = re.search(r"(?:^|\. )True or false: (?!.*\. )", written(wording(name, text)))
    assert bool(is_asked_so) == isinstance(found.shape, Truth)


@pytest.mark.parametrize("name", QUESTIONS)
def test_questions_that_differ_read_differently(name):
    said = Counter(written(wording(own, text)) for own, text in ASKED if own == name)
    assert [text for text, count in said.items() if count > 1] == []


@pytest.mark.parametrize("format", ["text", "markdown", "latex", "html"])
@pytest.mark.parametrize("notation", ["not", "bar", "sign"])
def test_all_render(format, notation):
    for name, text in ASKED:
        assert written(wording(name, text), format=format, notation=notation)


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.bn")), ids=lambda path: path.stem)
def test_every_question_of_the_worked_examples_has_one(path):
    document = read_document(path.read_text(encoding="utf-8"), str(path))
    for line in document.requests:
        if line.kind == "check":
            assert written(in_words(question_of_line(document.model, line.place), document.model))


IN_FULL = [
    (
        "sprinkler",
        "P(Rain | ~Wet)",
        "Find P(Rain | ¬Wet), the probability that Rain is true given that Wet is false.",
    ),
    (
        "sprinkler",
        "P(Rain=* | Wet)",
        "Find P(Rain | Wet=true), the distribution of Rain given that Wet is true. "
        "Give a value for every state of Rain.",
    ),
    (
        "sprinkler",
        "mpe(Wet)",
        "Find the most probable joint assignment to all the unobserved variables, given that Wet "
        "is true. If several tie, any one will do.",
    ),
    (
        "sprinkler",
        "sample(.31, .58, .04 | Wet)",
        "Carry out likelihood weighting, given that Wet is true. For each sample, draw Cloudy, "
        "Sprinkler, Rain in that order. Use the random numbers .31, .58, .04, one for each draw. "
        "To draw a variable, divide [0, 1) among its states in the order true, false. Each "
        "interval is as long as the state's probability and includes its left end. List in order "
        "all the complete samples that these numbers give.",
    ),
    ("radio_report", "dsep(R _|_ B | C)", "True or false: R and B are d-separated given C."),
    ("five_ring", "dsep(x1 _|_ x4 | x2)", "True or false: x1 and x4 are separated given x2."),
    (
        "take_umbrella",
        "solve(EU(take) = EU(leave), p)",
        "Let q be the expected utility of choosing Umbrella=take. Let r be the expected utility of "
        "choosing Umbrella=leave. Find all values of p for which q = r. Count only values for "
        "which the model is valid.",
    ),
    (
        "handedness",
        "(P(Child=left) where q = 1/10) - P(Child=left)",
        "Let r be the value of P(Child=left) when q = 1/10. Find r - P(Child=left).",
    ),
    (
        "firing_squad",
        "P(~Dead[A=false] | Dead)",
        "Write Dead[A=false] for the value that Dead would have taken if A had been set to false. "
        "Find P(¬Dead[A=false] | Dead), the probability that Dead[A=false] is false given that "
        "Dead is true.",
    ),
    (
        "weather",
        'chow_liu("weather.csv")',
        "Find the Chow–Liu tree for the data in weather.csv, and list its edges. "
        "If several tie, any one will do.",
    ),
]


@pytest.mark.parametrize(("name", "text", "expected"), IN_FULL)
def test_in_full(name, text, expected):
    assert written(wording(name, text)) == expected


@pytest.mark.parametrize(
    ("name", "text", "choice"),
    [
        ("sprinkler", "eliminate(P(Rain | Wet))", "Cloudy, Sprinkler in that order"),
        ("radio_report", "ordered_markov", "E, B, R, A, C"),
        ("markov_ring", "message({A, B, D} -> {B, C, D})", "holds f1(A, B) and f4(D, A)"),
        ("umbrella", "skeleton", "up to time step 2"),
        ("used_car", "VPI(Lemon | ~Test)", "before the decision Buy"),
        ("homework", "NDE(Programme; Pass)", "Homework as the mediator"),
        ("weather", 'best_graph("weather.csv")', "equivalent sample size 1"),
    ],
)
def test_a_default_that_the_answer_depends_on_is_stated(name, text, choice):
    assert choice in written(wording(name, text))


@dataclass(frozen=True)
class Lift(Odds):
    def text(self):
        return rec.call("lift", self.event, given=self.given)


def test_a_new_kind_stands_as_it_is_written_and_inherits_no_wording():
    model = example("sprinkler")
    odds = question_of(model, "odds(Rain | Wet)")
    lift = Lift(odds.event, odds.given)
    assert written(in_words(lift, model)) == "Find lift(Rain | Wet)."
    assert written(in_words(ex.Negative(lift), model)) == "Find -lift(Rain | Wet)."


@pytest.mark.slow
def test_asking_loads_no_wordings():
    script = (
        "import sys, symbn; symbn.ask(symbn.parse('A -> B'), 'treewidth');"
        "print([name for name in sys.modules if name.endswith(('wordings', 'asking.phrases'))])"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout == "[]\n"
