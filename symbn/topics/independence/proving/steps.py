"""Turns each typed step into lines of the kernel, or says why it is none.

A step may leave out its rule, the lines that it uses, or both. What is missing is searched for,
and what is stated must be right. A step that follows, but whose reason cannot be read, is neither
right nor wrong.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product

from symbn.errors import QuestionError
from symbn.graph.markov import markov_statement
from symbn.graph.separation import path_around
from symbn.language.identities import Identity
from symbn.language.proof_file import TypedStep
from symbn.language.reasons import CITED, MARKOV, NO_AXIOMS, Reason
from symbn.language.statements import Sets
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph
from symbn.proof.kernel.axioms import AXIOMS, check_axiom
from symbn.proof.kernel.cited import RULES
from symbn.proof.kernel.claims import Claim, Rejected
from symbn.proof.kernel.derivations import PREMISE, SHANNON, Line, check_line
from symbn.proof.kernel.shannon import Certificate
from symbn.proof.ledger import Ledger, certificate_of
from symbn.proof.premises import Premises
from symbn.proof.single_steps import Stock, Way
from symbn.proof.triples import Deadline, Universe, claim_of
from symbn.topics.independence.working.properties import is_statement_of

_SECONDS_FOR_AN_IDENTITY = 10
_LINES_FOR_A_CITED_RULE = 8
_NARROWING = frozenset({"decomposition", "weak union"})
_CITING_THE_GRAPH = frozenset({"pairwise", "global", "separation", "separated", "separates"})
"""Words that call a line a Markov statement, if the graph is undirected."""


def statement_of(sets: Sets) -> Statement:
    try:
        return Statement(*sets)
    except QuestionError as error:
        raise Rejected(error.message.rstrip(".")) from None


def _citing_the_graph(step: TypedStep) -> TypedStep:
    reason = step.reason
    others = tuple(word for word in reason.others if word.lower() not in _CITING_THE_GRAPH)
    if others == reason.others:
        return step
    return replace(step, reason=replace(reason, rules=reason.rules | {MARKOV}, others=others))


def no_rule(reason: Reason) -> str:
    """What to say of a reason none of whose words is known."""
    return (
        f"no rule is called '{reason.others[0]}'. The axioms are {', '.join(AXIOMS)}. "
        "Put # before a comment"
    )


class StepChecker:
    """`lines` starts with the premises, so a step may use one that the proof never wrote down."""

    def __init__(
        self,
        premises: Premises,
        identities: Mapping[str, Identity],
        strict: bool,
        is_set: bool,
        goals: Iterable[Statement],
    ) -> None:
        """In a task that `is_set`, finding an identity is the student's job."""
        self._may_find_identity = not (is_set or strict)
        self._premises, self._identities, self._strict = premises, identities, strict
        self._markov = {statement.left[0]: statement for statement in premises.markov}
        self.lines: list[Line] = []
        self.places: dict[Claim, int] = {}
        self.labelled: dict[str, Claim] = {}
        self.unread: list[TypedStep] = []
        """Those that follow, but whose reason names no rule."""
        self._goals = {way for goal in goals for way in claim_of(goal).both_ways}
        self._in_view = {way for given in premises.given for way in claim_of(given).both_ways}
        self._stock = Stock()
        for claim in premises.by_claim:
            self.assume(claim)

    def assume(self, claim: Claim) -> None:
        if claim not in self.places:
            self._keep(Line(claim, PREMISE))

    def _keep(self, line: Line) -> None:
        self.places.setdefault(line.claim, len(self.lines))
        self.lines.append(line)
        self._stock.add(line.claim)

    def _derive(
        self, claim: Claim, rule: str, uses: Sequence[Claim], certificate: Certificate | None = None
    ) -> None:
        line = Line(claim, rule, tuple(self.places[use] for use in uses), certificate)
        check_line(line, self.lines, (), strict=False)
        self._keep(line)

    def check(self, step: TypedStep, claim: Claim) -> None:
        step = _citing_the_graph(step) if self._premises.undirected else step
        reason = step.reason
        for word in reason.others:
            if word.lower() in NO_AXIOMS:
                raise Rejected(NO_AXIOMS[word.lower()])
        if reason.others and reason.rules <= {"symmetry"} and self._is_as_described(step, claim):
            self._check_premise(claim, True, bool(reason.rules))
        elif reason.others and not reason.rules:
            self._check_unread(step, claim)
        else:
            self._check(step, claim)
        self._in_view.update(claim.both_ways)

    def _is_as_described(self, step: TypedStep, claim: Claim) -> bool:
        """Whether it is a Markov statement that may be assumed, and its words fit that."""
        kinds, graph = step.reason.described_properties, self._premises.undirected
        if not any(map(self._premises.is_markov, claim.both_ways)):
            return False
        if graph is None:
            return "local" in kinds
        statement = statement_of(step.sets)
        return "global" in kinds or any(is_statement_of(graph, kind, statement) for kind in kinds)

    def _check_unread(self, step: TypedStep, claim: Claim) -> None:
        """It must follow by some rule. A number among such words may be no line."""
        for references in dict.fromkeys((step.reason.references, ())):
            with suppress(Rejected):
                self._check(
                    replace(step, reason=replace(step.reason, references=references)), claim
                )
                return self.unread.append(step)
        if (graph := self._premises.undirected) and step.reason.described_properties:
            self._check_undirected(graph, step)
        raise Rejected(no_rule(step.reason))

    def _check(self, step: TypedStep, claim: Claim) -> None:
        graph, reason = self._premises.undirected, step.reason
        named = reason.rules - {PREMISE, MARKOV}
        if reason.rules & {PREMISE, MARKOV} and named <= {"symmetry"}:
            if graph and MARKOV in reason.rules:
                self._check_undirected(graph, step)
            return self._check_premise(claim, MARKOV in reason.rules, bool(named))
        for label in reason.references:
            if label not in self.labelled:
                raise Rejected(f"there is no line {label} above it")
        cited = [self.labelled[label] for label in reason.references]
        if SHANNON in named:
            return self._by_shannon(claim, cited, self._identities.get(step.label))
        if named - AXIOMS.keys() or (not named and len(cited) == 4):
            return self._by_cited_rule(claim, cited, sorted(named - AXIOMS.keys() - {CITED}))
        if named - {"symmetry"} == _NARROWING:
            return self._by_narrowing(claim, cited, self._strict and "symmetry" not in named)
        if not named and claim in self.places and set(cited) <= {claim}:
            return None
        if not named and not cited and self._premises.is_global(claim):
            return self.assume(claim)
        may_name_a_rule = bool(reason.others) and not reason.described_properties
        return self._by_axiom(claim, cited, named, not (named or may_name_a_rule))

    def _hides_the_proof(self, claim: Claim, way: Way) -> bool:
        """Whether it joins, or takes the goal from, Markov statements that no line has stated.

        From the pairwise or the local statements of an undirected graph, that is all the proof.
        """
        rule, uses = way
        if self._premises.undirected is None or self._premises.kind == "global":
            return False
        is_central = len(uses) > 1 or (claim in self._goals and rule != "symmetry")
        return is_central and not self._in_view.issuperset(uses)

    def _check_undirected(self, graph: UndirectedGraph, step: TypedStep) -> None:
        """It must be a Markov statement of the kind that it names, and of the kind assumed."""
        statement, assumed = statement_of(step.sets), self._premises.kind
        if path := path_around(graph, statement):
            raise Rejected(f"it is no separation: the path {' -- '.join(path)} is open")
        words = set(re.findall(r"\w+", step.reason.text)).difference(graph.nodes)
        named = {word.lower() for word in words} & {"local", "pairwise"}
        if assumed != "global" and not is_statement_of(graph, assumed, statement):
            raise Rejected(f"it is no {assumed} Markov statement, and only those may be assumed")
        if named and not any(is_statement_of(graph, kind, statement) for kind in named):
            own = markov_statement(graph, statement.left[0]) if named == {"local"} else None
            more = f". That of {statement.left[0]} is {own}" if own else ""
            raise Rejected(f"it is a separation, but no {min(named)} Markov statement{more}")

    def _check_premise(self, claim: Claim, is_markov: bool, is_swapped: bool) -> None:
        if self._premises.is_global(claim):
            return self.assume(claim)
        readings = claim.both_ways if is_swapped or not self._strict else (claim,)
        owners = [min(way.left) for way in claim.both_ways if len(way.left) == 1]
        markov = [self._markov[owner] for owner in owners if owner in self._markov]
        allowed = self._premises.by_claim
        if is_markov and self._premises.graph and not self._premises.undirected:
            allowed = {claim_of(statement): statement for statement in markov}
        if premise := next((way for way in readings if way in allowed), None):
            return None if premise == claim else self._derive(claim, "symmetry", [premise])
        if not self._premises.graph or (self._premises.given and not is_markov):
            raise Rejected("it is not one of the given statements")
        if self._premises.undirected:
            kind = self._premises.kind
            raise Rejected(f"it is no {kind} Markov statement of the model, as it is written")
        if markov:
            raise Rejected(f"the Markov statement of {markov[0].left[0]} is {markov[0]}")
        raise Rejected("it is no Markov statement of the model")

    def _by_axiom(
        self, claim: Claim, cited: Sequence[Claim], named: frozenset[str], lacks_a_rule: bool
    ) -> None:
        main = named - {"symmetry"} or named
        if len(main) > 1:
            raise Rejected(f"it names {' and '.join(sorted(main))}. Give each its own line")
        strict = self._strict and main == named
        every = self._stock.ways(claim, strict)
        ways = [(rule, uses) for rule, uses in every if main <= {rule} and set(cited) <= set(uses)]
        for way in ways:
            if not (lacks_a_rule and self._hides_the_proof(claim, way)):
                return self._derive(claim, *way)
        if ways:
            raise Rejected(
                "it skips steps. State the Markov statements that it rests on, or name the axiom"
            )
        for rule in main if cited else ():
            check_axiom(rule, cited, claim, strict)
        source = "the lines that it cites" if cited else "the lines above"
        verdict = f"{min(main)} does not give" if main else "no axiom gives"
        raise Rejected(f"{verdict} it from {source}")

    def _by_narrowing(self, claim: Claim, cited: Sequence[Claim], strict: bool) -> None:
        """Decomposition and weak union at once."""
        for source in cited or list(self.places):
            universe = Universe(source.span | claim.span)
            known, wanted = universe.triple(source), universe.triple(claim)
            is_direct = known.left == wanted.left and known.covers(wanted)
            if len(cited) < 2 and (is_direct if strict else known.gives(wanted)):
                ledger = Ledger([known])
                ledger.narrow(known, wanted)
                for triple in ledger.support(wanted)[1:]:
                    rule, uses, _ = ledger.reasons[triple]
                    self._derive(universe.claim(triple), rule, list(map(universe.claim, uses)))
                return
        raise Rejected("decomposition and weak union do not give it from one line")

    def _by_cited_rule(self, claim: Claim, cited: Sequence[Claim], names: Sequence[str]) -> None:
        for name in names:
            if name not in RULES:
                raise Rejected(f"there is no rule {name}. The cited rules are I1 to I{len(RULES)}")
        if len(names) == 1 and cited:
            return self._derive(claim, names[0], cited)
        recent = list(self.places)[-_LINES_FOR_A_CITED_RULE:]
        for uses, name in product([cited] if cited else combinations(recent, 4), names or RULES):
            try:
                return self._derive(claim, name, uses)
            except Rejected:
                continue
        raise Rejected("no cited rule gives it. Name the rule, and the four lines that it uses")

    def _by_shannon(self, claim: Claim, cited: Sequence[Claim], typed: Identity | None) -> None:
        uses = cited or list(self.places)
        if typed is None and not self._may_find_identity:
            raise Rejected(
                "a step by Shannon's inequalities needs its identity, written as 'symbn prove' does"
            )
        if typed is None:
            certificate = _certificate(claim, uses)
        else:
            sides = (tuple((w, claim_of(statement_of(s))) for w, s in side) for side in typed)
            certificate = Certificate(*sides)
        needed = {way for _, term in certificate.vanishing for way in term.both_ways}
        self._derive(claim, SHANNON, [use for use in uses if use in needed], certificate)

    def other_ways(self, claim: Claim) -> Iterator[tuple[Way, bool]]:
        """Single steps to a claim, and whether each keeps to `strict`."""
        yield from ((way, True) for way in self._stock.ways(claim, self._strict))
        yield from ((way, False) for way in self._stock.ways(claim, False))


def _certificate(claim: Claim, uses: Sequence[Claim]) -> Certificate:
    from symbn.proof import entropies

    universe = Universe(sorted(claim.span.union(*(use.span for use in uses))))
    size = len(universe.names)
    if size > entropies.MOST_VARIABLES:
        raise Rejected(f"on more than {entropies.MOST_VARIABLES} variables it needs its identity")
    premises, deadline = list(map(universe.triple, uses)), Deadline(_SECONDS_FOR_AN_IDENTITY)
    found = entropies.identity(size, premises, universe.triple(claim), deadline)
    if found is None:
        raise Rejected("no identity by Shannon's inequalities was found that gives it")
    return certificate_of(found, universe)
