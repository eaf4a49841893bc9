"""Proofs and counterexamples as records. As text, a proof is what `verify` reads."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

import sympy

from symbn.errors import nearest
from symbn.model.events import Event, Is, joined
from symbn.model.joint import Joint
from symbn.model.statement import Statement
from symbn.model.variable import Variable
from symbn.proof.deciding import Proved, Refuted
from symbn.proof.kernel.cited import RULES
from symbn.proof.kernel.claims import Claim
from symbn.proof.kernel.derivations import PREMISE, Line
from symbn.proof.kernel.shannon import Terms
from symbn.proof.kernel.tables import Distribution
from symbn.proof.premises import Premises
from symbn.proof.triples import claim_of, names_in
from symbn.topics.probability.questions.information import MutualInformation
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.records import Outcome

POSITIVE = "for strictly positive distributions"
_MOST_ROWS_SHOWN = 256
_SOURCE = "The cited rules are taken on trust from Studený (2021), arXiv:2012.04092."


def _number(value: Fraction) -> sympy.Rational:
    return sympy.Rational(value.numerator, value.denominator)


class ProofWriter:
    """A premise and the goal keep the order of their names. Other lines take one fixed order."""

    def __init__(self, premises: Premises, goals: Sequence[Statement]) -> None:
        self._given = {claim_of(statement) for statement in premises.given}
        self._has_graph = premises.dag is not None
        self._typed = premises.by_claim | {claim_of(goal): goal for goal in goals}
        self._ranks = {name: rank for rank, name in enumerate(premises.names(*goals))}

    def _statement(self, claim: Claim) -> Statement:
        sets = claim.left, claim.right, claim.given
        ordered = (tuple(sorted(names, key=self._ranks.__getitem__)) for names in sets)
        return self._typed.get(claim) or Statement(*ordered)

    def _reason(self, line: Line) -> str:
        if line.rule == PREMISE:
            return "given" if line.claim in self._given else "Markov statement"
        rule = f"cited rule {line.rule}" if line.rule in RULES else line.rule
        return f"{rule} from {', '.join(str(use + 1) for use in sorted(line.uses))}"

    def _sum(self, terms: Terms) -> ex.Expression:
        summands: list[ex.Expression] = []
        for weight, claim in terms:
            statement = self._statement(claim)
            sets = statement.left, statement.right, statement.given
            left, right, known = (tuple(map(Variable, names)) for names in sets)
            term = MutualInformation(left, right, known)
            summands += [term if weight == 1 else ex.Multiply((ex.Constant(_number(weight)), term))]
        return ex.Add(tuple(summands)) if summands[1:] else summands[0]

    def numbered(self, lines: Sequence[Line]) -> rec.Lines:
        return rec.Lines(tuple(((self._statement(n.claim),), (self._reason(n),)) for n in lines))

    def blocks(self, proved: Proved) -> Iterator[rec.Block]:
        theorem = proved.theorem
        caveat = f", {POSITIVE}" * theorem.needs_positivity
        yield Outcome((f"proved{caveat}: ", self._statement(theorem.conclusion)))
        # Beside a model, `verify` takes only the further premises that are declared.
        for claim in theorem.premises if self._has_graph else ():
            if claim in self._given:
                yield Outcome(("given: ", self._statement(claim)))
        yield self.numbered(proved.lines)
        certificates = {n: c for n, line in enumerate(proved.lines, 1) if (c := line.certificate)}
        for number, certificate in certificates.items():
            yield Outcome((f"identity for line {number}:",))
            left, right = self._sum(certificate.vanishing), self._sum(certificate.bounded)
            yield rec.Chain(left, (rec.Step(right),))
        if certificates:
            yield rec.remark(
                "Written out in entropies, both sides of an identity are the same. Its left side "
                "vanishes by the lines used. No term on its right is negative, so each vanishes."
            )
        if theorem.method == "cited":
            yield rec.remark(_SOURCE)


def joint_of_weights(table: Distribution) -> Joint:
    columns = zip(table.variables, zip(*table.weights, strict=True), strict=True)
    variables = [Variable(name, sorted(set(states))) for name, states in columns]
    total = sum(table.weights.values())
    worlds = {tuple(map(str, w)): sympy.Rational(n, total) for w, n in table.weights.items()}
    return Joint(variables, worlds)


def _failing_equation(refuted: Refuted, joint: Joint, goal: Statement) -> Iterator[rec.Block]:
    found = refuted.violation
    world = dict(zip(refuted.table.variables, found.world, strict=True))

    def events(names: Iterable[str]) -> tuple[Event, ...]:
        return tuple(Is(joint.variable(name), str(world[name])) for name in names)

    def chance(names: Iterable[str]) -> ex.Probability:
        return ex.Probability(joined("and", events(names)), events(goal.given))

    together, left, right = map(_number, (found.together, found.left, found.right))
    product = ex.Multiply((chance(goal.left), chance(goal.right)))
    numbers = ex.Multiply((ex.Constant(left), ex.Constant(right)))
    yield Outcome((chance(goal.left + goal.right), " = ", ex.Constant(together)), indent=2)
    yield Outcome((product, " = ", numbers, " = ", ex.Constant(left * right)), indent=2)


def _strangers(premises: Premises, goal: Statement) -> Iterator[rec.Block]:
    """A slip in a name makes a true goal false."""
    known = names_in(premises.all)
    for name in names_in([goal]) if premises.given and not premises.dag else ():
        if name not in known:
            near = nearest(name, known)
            hint = (" Did you mean ", rec.Names((near,)), "?") if near else ()
            yield rec.remark(rec.Names((name,)), " occurs in no given statement.", *hint)


def refutation_blocks(
    refuted: Refuted, joint: Joint, premises: Premises, goal: Statement, positive: bool
) -> Iterator[rec.Block]:
    yield Outcome(("refuted: ", goal, " does not follow"))
    yield from _strangers(premises, goal)
    sources = ["Markov"] * bool(premises.dag) + ["given"] * bool(premises.given)
    held = f"every {' and '.join(sources)} statement holds, but " if sources else ""
    yield rec.remark(f"In this {'strictly positive ' * positive}table {held}the goal fails:")
    places = [place for place, variable in enumerate(joint.variables) if variable.size > 1]
    varying = tuple(joint.variables[place] for place in places)
    rows: tuple[tuple[rec.Text, ...], ...] = tuple(
        (*((world[place],) for place in places), (ex.Constant(value),))
        for world, value in joint.worlds.items()
    )
    yield rec.Grid((*((variable,) for variable in varying), ("P",)), rows[:_MOST_ROWS_SHOWN])
    if len(rows) > _MOST_ROWS_SHOWN:
        yield rec.remark(f"These are {_MOST_ROWS_SHOWN} of {len(rows):,} rows. JSON has them all.")
    if constant := [variable for variable in joint.variables if variable.size == 1]:
        subject = rec.names_of(constant) if len(constant) < 6 else "All other variables"
        yield rec.remark(subject, f" {'are' if constant[1:] else 'is'} always 0.")
    yield rec.remark("These two differ:")
    yield from _failing_equation(refuted, joint, goal)
