"""Proofs and counterexamples as records. As text, a proof is what `verify` reads."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

import sympy

from symbn.algebra.numbers import Value
from symbn.errors import nearest
from symbn.model.events import Is
from symbn.model.joint import Joint
from symbn.model.statement import Statement
from symbn.model.variable import Variable
from symbn.proof.deciding import Refuted
from symbn.proof.kernel.cited import RULES
from symbn.proof.kernel.claims import Claim, Rejected
from symbn.proof.kernel.derivations import PREMISE, Line, Theorem, check_proof
from symbn.proof.kernel.shannon import Certificate, Terms, check_certificate
from symbn.proof.kernel.tables import Distribution, check_counterexample
from symbn.proof.premises import MarkovProperty, Premises
from symbn.proof.triples import Universe, claim_of, names_in
from symbn.topics.independence.working.graphs import is_markov_statement
from symbn.topics.independence.working.properties import is_statement_of
from symbn.topics.probability.questions.information import MutualInformation
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import chance, plus, times
from symbn.working.forms import terms_of
from symbn.working.records import Outcome
from symbn.working.reference import Reference

POSITIVE = "for strictly positive distributions"
_GIVEN, _MARKOV = "given", "Markov statement"
_UNDIRECTED = {kind: f"{kind} {_MARKOV}" for kind in ("global", "local", "pairwise")}
_PREMISES = {_GIVEN, _MARKOV, *_UNDIRECTED.values()}
_MOST_ROWS_SHOWN = 256
_SOURCE = "The cited rules are taken on trust from Studený (2021), arXiv:2012.04092."


def _number(value: Fraction) -> sympy.Rational:
    return sympy.Rational(value.numerator, value.denominator)


def _term(weight: Fraction, statement: Statement) -> ex.Expression:
    sets = statement.left, statement.right, statement.given
    left, right, known = (tuple(map(Variable, names)) for names in sets)
    term = MutualInformation(left, right, known)
    return term if weight == 1 else ex.Multiply((ex.Constant(_number(weight)), term))


def _terms(side: ex.Expression) -> Terms:
    """A side of an identity as it is shown, in the kernel's terms."""
    terms = []
    for term in terms_of(side):
        weight = Fraction(1)
        if isinstance(term, ex.Multiply) and isinstance(term.factors[0], ex.Constant):
            number, term = term.factors[0].value, times(term.factors[1:])
            weight = Fraction(number.p, number.q)
        if not isinstance(term, MutualInformation):
            raise Rejected("an identity holds only mutual informations")
        sets = (frozenset(v.name for v in own) for own in (term.left, term.right, term.known))
        terms.append((weight, Claim(*sets)))
    return tuple(terms)


@dataclass(frozen=True)
class SameEntropies(rec.Rule):
    """Written out in entropies, both sides are the same. A paragraph below says so."""

    name = ""
    is_proof = True

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        try:
            left, right = _terms(before), _terms(after)
            check_certificate(Certificate(left, right), [claim for _, claim in left], right[0][1])
        except Rejected:
            return False
        return True


def _identity(left: ex.Expression, right: ex.Expression) -> rec.About:
    """It is true of any table, and replay is given one with a few worlds."""
    variables, rng = ex.mentioned(ex.Add((left, right))), random.Random(0)
    worlds = {tuple(rng.choice(v.states) for v in variables) for _ in range(4)}
    joint = Joint(variables, dict.fromkeys(sorted(worlds), sympy.Rational(1, len(worlds))))
    return rec.About(joint, (rec.Chain(left, (rec.Step(right, SameEntropies()),)),))


class ProofLine(NamedTuple):
    statement: Statement
    rule: str
    """One of `_PREMISES`, or a rule of the kernel."""
    uses: tuple[int, ...]
    identity: tuple[ex.Expression, ex.Expression] | None

    def reason(self) -> str:
        if self.rule in _PREMISES:
            return self.rule
        rule = f"cited rule {self.rule}" if self.rule in RULES else self.rule
        return f"{rule} from {', '.join(str(use + 1) for use in sorted(self.uses))}"

    def for_kernel(self) -> Line:
        rule = PREMISE if self.rule in _PREMISES else self.rule
        certificate = Certificate(*map(_terms, self.identity)) if self.identity else None
        return Line(claim_of(self.statement), rule, self.uses, certificate)


@dataclass(frozen=True)
class Proof(rec.Fact):
    """Numbered lines that reach the `goals`, from what is `given` and from the model's graph."""

    lines: tuple[ProofLine, ...]
    given: frozenset[Claim]
    goals: tuple[Statement, ...]
    needs_positivity: bool = False
    has_title: bool = False
    declared: tuple[Statement, ...] = ()
    """Beside a model, `verify` takes only the further premises that are declared."""
    kind: MarkovProperty = "local"
    """Which statements of the graph may be assumed."""

    def shown(self) -> Iterator[rec.Record]:
        if self.has_title:
            caveat = f", {POSITIVE}" if self.needs_positivity else ""
            yield Outcome((f"proved{caveat}: ", *self.goals))
        yield from (Outcome(("given: ", statement)) for statement in self.declared)
        yield rec.Lines(tuple(((line.statement,), (line.reason(),)) for line in self.lines))
        for number, line in enumerate(self.lines, 1):
            if line.identity:
                yield Outcome((f"identity for line {number}:",))
                yield _identity(*line.identity)
        if any(line.identity for line in self.lines):
            yield rec.remark(
                "Written out in entropies, both sides of an identity are the same. Its left side "
                "vanishes by the lines used. No term on its right is negative, so each vanishes."
            )
        if any(line.rule in RULES for line in self.lines):
            yield rec.remark(_SOURCE)

    def _is_premise(self, statement: Statement, rule: str, reference: Reference) -> bool:
        dag, graph = reference.model.graph, reference.model.undirected
        if rule == _GIVEN:
            return claim_of(statement) in self.given
        if graph is None:
            return rule == _MARKOV and bool(dag and is_markov_statement(dag, statement))
        kind = next((own for own, words in _UNDIRECTED.items() if words == rule), None)
        if kind is None or self.kind not in (kind, "global"):
            return False
        if kind == "global":
            return reference.separates(statement)
        return is_statement_of(graph, kind, statement)

    def is_true(self, reference: Reference) -> bool:
        premises = {
            claim_of(s) for s, rule, *_ in self.lines if self._is_premise(s, rule, reference)
        }
        try:
            lines = [line.for_kernel() for line in self.lines]
            # The kernel takes every line, whichever goal it is asked for.
            theorem = check_proof(lines, premises, claim_of(self.goals[-1]))
        except Rejected:
            return False
        are_reached = {line.claim for line in lines}.issuperset(map(claim_of, self.goals))
        are_given = self.given.issuperset(map(claim_of, self.declared))
        return are_reached and are_given and theorem.needs_positivity == self.needs_positivity


def _markov_words(premises: Premises, claim: Claim) -> str:
    if premises.undirected is None:
        return _MARKOV
    is_local = premises.kind == "global" and claim in premises.by_claim
    return _UNDIRECTED["local" if is_local else premises.kind]


def written_proof(
    premises: Premises, goals: Sequence[Statement], lines: Sequence[Line], of: Theorem | None = None
) -> Proof:
    """The kernel's lines as they are shown, under a title if they are the proof `of` a theorem.

    A premise and a goal keep the order of their names. Other lines take one fixed order.
    """
    given = frozenset(map(claim_of, premises.given))
    typed = premises.by_claim | {claim_of(goal): goal for goal in goals}
    universe = Universe(premises.names(*goals))

    def statement(claim: Claim) -> Statement:
        return typed.get(claim) or universe.statement(universe.triple(claim))

    def written(line: Line) -> ProofLine:
        rule, identity = line.rule, None
        if rule == PREMISE:
            rule = _GIVEN if line.claim in given else _markov_words(premises, line.claim)
        if line.certificate:
            sides = line.certificate.vanishing, line.certificate.bounded
            left, right = (plus(_term(w, statement(c)) for w, c in side) for side in sides)
            identity = left, right
        return ProofLine(statement(line.claim), rule, line.uses, identity)

    proof = Proof(tuple(map(written, lines)), given, tuple(goals), kind=premises.kind)
    if of is None:
        return proof
    further = tuple(statement(claim) for claim in of.premises if premises.graph and claim in given)
    return replace(proof, needs_positivity=of.needs_positivity, has_title=True, declared=further)


def joint_of_weights(table: Distribution) -> Joint:
    columns = zip(table.variables, zip(*table.weights, strict=True), strict=True)
    variables = [Variable(name, sorted(set(states))) for name, states in columns]
    total = sum(table.weights.values())
    worlds = {tuple(map(str, w)): sympy.Rational(n, total) for w, n in table.weights.items()}
    return Joint(variables, worlds)


@dataclass(frozen=True)
class Counterexample(rec.Fact):
    """A table in which the premises hold, and an equation of the goal fails in one `world`."""

    joint: Joint
    premises: Premises
    goal: Statement
    is_positive: bool
    world: tuple[str, ...]
    numbers: tuple[Value, ...]
    """P(x, y | z), P(x | z) and P(y | z)."""

    def _probabilities(self) -> list[ex.Probability]:
        pairs = zip(self.joint.variables, self.world, strict=True)
        events = {variable.name: Is(variable, state) for variable, state in pairs}
        left, right, given = self.goal.left, self.goal.right, [events[n] for n in self.goal.given]
        return [chance((events[n] for n in names), given) for names in (left + right, left, right)]

    def _table(self) -> Iterator[rec.Block]:
        variables, worlds = self.joint.variables, self.joint.worlds
        places = [place for place, variable in enumerate(variables) if variable.size > 1]
        rows: tuple[tuple[rec.Text, ...], ...] = tuple(
            (*((world[place],) for place in places), (ex.Constant(value),))
            for world, value in islice(worlds.items(), _MOST_ROWS_SHOWN)
        )
        yield rec.Grid((*((variables[place],) for place in places), ("P",)), rows)
        if len(rows) < len(worlds):
            yield rec.remark(f"These are {len(rows)} of {len(worlds):,} rows. JSON has them all.")
        if constant := [variable for variable in variables if variable.size == 1]:
            subject = rec.names_of(constant) if len(constant) < 6 else "All other variables"
            yield rec.remark(subject, f" {'are' if constant[1:] else 'is'} always 0.")

    def shown(self) -> Iterator[rec.Block]:
        yield Outcome(("refuted: ", self.goal, " does not follow"))
        yield from _strangers(self.premises, self.goal)
        markov = f"{self.premises.kind} Markov" if self.premises.undirected else "Markov"
        kinds = (markov, self.premises.graph), ("given", self.premises.given)
        sources = " and ".join(word for word, own in kinds if own)
        held = f"every {sources} statement holds, but " if sources else ""
        table = "strictly positive table" if self.is_positive else "table"
        yield rec.remark(f"In this {table} {held}the goal fails:")
        yield from self._table()
        yield rec.remark("These two differ:")
        (together, *apart), (both, left, right) = self._probabilities(), self.numbers
        numbers, product = times(map(ex.Constant, (left, right))), ex.Constant(left * right)
        yield Outcome((together, " = ", ex.Constant(both)), indent=2)
        yield Outcome((times(apart), " = ", numbers, " = ", product), indent=2)

    def is_true(self, reference: Reference) -> bool:
        worlds, (both, left, right) = self.joint.worlds, self.numbers
        scale = math.lcm(*(value.q for value in worlds.values()))
        weights = {tuple(map(int, w)): value.p * (scale // value.q) for w, value in worlds.items()}
        table = Distribution(tuple(variable.name for variable in self.joint.variables), weights)
        try:
            premises, goal = self.premises.claims_on(table), claim_of(self.goal)
            check_counterexample(table, premises, goal, self.is_positive)
        except Rejected:
            return False
        values = tuple(reference.defined(probability, {}) for probability in self._probabilities())
        return values == self.numbers and both != left * right


def counterexample(
    refuted: Refuted, premises: Premises, goal: Statement, positive: bool
) -> Counterexample:
    found, joint = refuted.violation, joint_of_weights(refuted.table)
    numbers = tuple(map(_number, (found.together, found.left, found.right)))
    return Counterexample(joint, premises, goal, positive, tuple(map(str, found.world)), numbers)


def _strangers(premises: Premises, goal: Statement) -> Iterator[rec.Block]:
    """A slip in a name makes a true goal false."""
    known = names_in(*premises.all)
    for name in names_in(goal) if premises.given and not premises.graph else ():
        if name not in known:
            near = nearest(name, known)
            hint = (" Did you mean ", rec.Names((near,)), "?") if near else ()
            yield rec.remark(rec.Names((name,)), " occurs in no given statement.", *hint)
