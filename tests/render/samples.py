"""Records made by hand, with each kind of block and formula, and with sizes that fit no page."""

from dataclasses import dataclass

import sympy
from sympy import Rational as R

from symbn.model.events import Is, Ranging, joined
from symbn.model.statement import Statement
from symbn.model.variable import Variable
from symbn.topics.probability.questions.information import Entropy
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.records import Outcome

A, B, DISEASE, TEST = map(Variable, ("A", "B", "Disease", "Test"))
ODD_NAMES = [
    *("a_b", "50%", "<b>&", r"\input{x}", "été", "Ωμέγα", "雨", "🙂", "$x$", "a|b", "`c`", "*d*"),
    *("[e](f)", "#1", "~^", "}{", '"', "</math><script>", "]", "--", "Łódź"),
]


@dataclass(frozen=True)
class Worded(rec.Rule):
    """Renderers show the words of any rule."""

    name: str = ""
    detail: rec.Text = ()
    uses: tuple = ()

    def allows(self, before, after, reference):
        return False


def yes(variable):
    return Is(variable, "true")


def no(variable):
    return Is(variable, "false")


def chance(event, *given):
    return ex.Probability(event, given)


def number(text):
    return ex.Constant(R(text), text)


def times(*factors):
    return ex.Multiply(factors)


def plus(*terms):
    return ex.Add(terms)


def diagnosis():
    posterior, marginal = chance(yes(DISEASE), yes(TEST)), chance(yes(TEST))
    sick, well = (times(chance(yes(TEST), d), chance(d)) for d in (yes(DISEASE), no(DISEASE)))
    hit, miss = (
        times(number("95/100"), number("1/1000")),
        times(number("2/100"), number("999/1000")),
    )
    total = ex.Constant(R(2093, 100000))
    cases = rec.Step(plus(sick, well), Worded("case analysis", ("on ", DISEASE)))
    result = rec.Step(ex.Divide(hit, total)), rec.Step(ex.Constant(R(95, 2093)))
    return [
        rec.Chain(posterior, (rec.Step(ex.Divide(sick, marginal), Worded("Bayes' rule")),)),
        rec.Chain(
            marginal, (cases, rec.Step(plus(hit, miss), Worded("table entries")), rec.Step(total))
        ),
        rec.Chain(posterior, result, is_result=True),
    ]


def every_block(a=A, b=B):
    p, k = sympy.symbols("p k")
    factor = ex.Named("f", "1", (Ranging(b),))
    body = ex.Sum((a,), times(ex.Entry(Ranging(a)), ex.Entry(Ranging(b), (Ranging(a),))))
    statement = Statement((a.name,), (b.name,))
    worked = plus(times(number(".3"), number(".9")), times(number(".7"), number(".2")))
    rows = (
        rec.Row((b.states[0],), ((worked, ex.Constant(R(41, 100))),), ("the ", "larger")),
        rec.Row((b.states[1],), ((),)),
    )
    first, second = Is(a, a.states[0]), Is(b, b.states[1])
    closed = ex.Constant(
        2 * k * p**2 / (2 * k + 1) - sympy.sqrt(1 - p) * sympy.log(3) / sympy.log(2)
    )
    return [
        rec.Heading(("Summing out ", a)),
        rec.remark(
            "Along ",
            rec.Path((a.name, b.name, "C"), ("->", "--")),
            ", type ",
            rec.Typed(a.name),
            ".",
        ),
        rec.Definition(factor, body, ("over ", rec.names_of((a, b), is_set=True))),
        rec.Tabulation((b,), (factor,), rows, is_result=True),
        rec.Chain(
            chance(first, second),
            (rec.Step(chance(first), Worded("independence", uses=(statement,))), rec.Step(closed)),
            is_result=True,
        ),
        rec.Items(((a.name, " is prose here"), (rec.Number(R(1, 3 * 10**9)),))),
        rec.Grid((("Name",), ("Event",)), (((a.name,), (chance(first, second),)),)),
        rec.Lines(
            (((statement,), ("given",)), ((Statement((b.name,), (a.name,)),), ("symmetry",)))
        ),
        Outcome((Entropy((a,)), " = ", rec.Number(R(1, 2)), " bits")),
    ]


def with_name(name):
    return every_block(Variable(name), Variable("B", [name, "other"]))


def oversized():
    many = [Variable(f"Measurement{n}") for n in range(40)]
    world = chance(joined("and", map(yes, many)))
    huge = ex.Constant(R(7**900, 3**2000))
    product = times(*(chance(Ranging(v), Ranging(w)) for v, w in zip(many[1:], many, strict=False)))
    terms = plus(*(times(number(f"{n}/1000"), number(".25")) for n in range(40)))
    symbols = sympy.symbols("p:8")
    polynomial = sympy.expand(sum(symbols) ** 2)
    steps = (
        rec.Step(ex.Sum(tuple(many), product), Worded("chain rule", ("on ", rec.names_of(many)))),
        rec.Step(ex.Divide(terms, terms), Worded("table entries")),
        rec.Step(ex.Entry(yes(A), tuple(map(no, many)))),
        rec.Step(ex.Constant(polynomial / (1 + polynomial))),
        rec.Step(huge),
    )
    names = tuple(variable.name for variable in many)
    return [
        rec.Chain(world, steps, is_result=True),
        Outcome((world, " = ", rec.Number(huge.value))),
        rec.remark("A word: ", "W" * 200, ", and ", Variable("m" * 200), "."),
        rec.Tabulation((A,), (world,), (rec.Row(("true",), ((terms, number("1/2")),)),)),
        rec.Tabulation(
            (A,), (chance(yes(B)),), (rec.Row(("true",), ((ex.Constant(huge.value**3),),)),)
        ),
        rec.Tabulation((A,), (chance(yes(B)),), (rec.Row(("true",), ((number("1/3"),),)),) * 150),
        rec.Tabulation(tuple(many), (world,), (rec.Row(("true",) * 40, ((number("1/3"),),)),) * 2),
        rec.Lines((((Statement(("A",), names[:20], names[20:]),), ("the graph",)),)),
    ]
