"""The verdict on one step: whether it is true on the graph, and has the right reason."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple, TypeAlias

from symbn.asking.shapes.paths import with_confounding
from symbn.asking.shapes.sets import set_text
from symbn.errors import Undecided
from symbn.graph.paths import open_path
from symbn.graph.projection import Nodes, Projection
from symbn.marking.do_calculus.reasons import Reason
from symbn.model.events import Is, event_text, variables_of
from symbn.proof.kernel import formulas as kernel
from symbn.proof.kernel.claims import Claim, Rejected
from symbn.proof.kernel.do_calculus import Licence, holds, licence_for
from symbn.proof.kernel.formulas import Term
from symbn.render.notation import plain
from symbn.topics.causal.criteria import Effect
from symbn.topics.causal.effects import causes_of, parts_of, term_of
from symbn.topics.causal.judge import Judge
from symbn.topics.causal.working.conditions import cut, cut_words, dag_of
from symbn.topics.causal.working.proofs import cuts_of, statement_of
from symbn.topics.independence.working.valves import path_of
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import key, leaves

Sides: TypeAlias = tuple[ex.Expression, ex.Expression]


class Verdict(NamedTuple):
    is_right: bool
    text: rec.Text
    """The ground on which it holds, or why it does not."""
    is_proved: bool = True


def _needs(licence: Licence, order: tuple[str, ...]) -> rec.Text:
    return statement_of(licence, order), " ", *cut_words(*cuts_of(licence, order))


def _is_like(claim: Claim, licence: Licence) -> bool:
    """A variable that no arrow enters, and that is set, may go without saying."""
    needed = licence.claim
    tacit = needed.given & licence.cut_into
    return any(
        (own.left, own.right, own.given | tacit) == (needed.left, needed.right, needed.given)
        for own in claim.both_ways
    )


class StepMarker:
    def __init__(self, judge: Judge) -> None:
        self._judge, self._dag = judge, dag_of(judge.model)
        self._order = tuple(self._dag.parents)

    def _term(self, node: ex.Expression) -> Term:
        if not isinstance(node, ex.Probability):
            raise Rejected("this is no probability")
        parts = (map(self._judge.reader.actual, variables_of(*own)) for own in parts_of(node))
        return Term(*(frozenset(variable.name for variable in own) for own in parts))

    def _changes(self, before: ex.Expression, after: ex.Expression) -> list[tuple[Term, Term]]:
        """Each probability that has changed after its bar. Empty if more than that has."""
        old, new = ({key(own): own for own in leaves(side)} for side in (before, after))
        gone, came = (
            [ours[k] for k in ours if k not in theirs] for ours, theirs in ((old, new), (new, old))
        )
        try:
            ours, theirs = (
                sorted(map(self._term, own), key=lambda t: sorted(t.outcome))
                for own in (gone, came)
            )
        except Rejected:
            return []
        is_alike = [own.outcome for own in ours] == [own.outcome for own in theirs]
        return list(zip(ours, theirs, strict=True)) if is_alike else []

    def _ways(self, old: Term, new: Term) -> Iterator[list[Licence]]:
        """By one rule for each kind of change, in each order."""
        kinds: dict[tuple[int, int], set[str]] = {}
        for name in sorted(old.names | new.names):
            place = tuple(1 * (name in own.actions) + 2 * (name in own.seen) for own in (old, new))
            kinds.setdefault((place[0], place[1]), set()).add(name)
        moves = [(to, frozenset(names)) for (was, to), names in kinds.items() if was != to]
        for order in permutations(moves) if len(moves) < 5 else ():
            term, licences = old, []
            for to, names in order:
                actions = term.actions | names if to == 1 else term.actions - names
                seen = term.seen | names if to == 2 else term.seen - names
                licences.append(
                    licence_for(self._dag.parents, term, term := Term(old.outcome, actions, seen))
                )
            yield licences

    def _licences(self, before: ex.Expression, after: ex.Expression) -> list[Licence]:
        """Those of the best way to make the step by the rules, if it has their form."""
        found: list[Licence] = []
        for old, new in self._changes(before, after):
            ways = list(self._ways(old, new))
            if not ways or not ways[0]:
                return []
            found += max(ways, key=lambda way: list(map(self._holds, way)))
        return found

    def _holds(self, licence: Licence) -> bool:
        return holds(self._dag.parents, licence)

    def _open(self, licence: Licence) -> rec.Text:
        dag = cut(self._dag, licence.cut_into, licence.cut_out_of)
        trail = open_path(dag, statement_of(licence, self._order))
        assert trail is not None
        path = with_confounding(path_of(trail), self._judge.model.confounders)
        return *_needs(licence, self._order), ", and there the path ", path, " is open"

    def _formula(self, node: ex.Expression) -> kernel.Formula:
        match node:
            case ex.Sum(variables, body):
                return kernel.Sum(frozenset(own.name for own in variables), self._formula(body))
            case ex.Multiply(factors):
                return kernel.product(map(self._formula, factors))
            case ex.Divide(top, bottom):
                return kernel.Quotient(self._formula(top), self._formula(bottom))
            case ex.Probability() if term_of(node):
                # The laws of probability take one value for a name, and a fixed state for another.
                parts = (
                    (
                        event_text(own) if isinstance(own, Is) else variables_of(own)[0].name
                        for own in part
                    )
                    for part in parts_of(node)
                )
                return Term(*map(frozenset, parts))
        raise Rejected("this has no such form")

    def _is_by_probability(self, before: ex.Expression, after: ex.Expression) -> bool:
        try:
            return kernel.are_equal(self._formula(before), self._formula(after))
        except Rejected:
            return False

    def _terms(self, side: ex.Expression) -> set[Term]:
        chances = (own for own in leaves(side) if isinstance(own, ex.Probability))
        return {self._term(own) for own in chances if term_of(own)}

    def _is_by(self, door: str, sides: Sides, named: Nodes | None = None) -> bool:
        """Whether each effect that only one side has meets this criterion.

        The set is the `named` one, or else of the names that the sides use.
        """
        before, after = map(self._terms, sides)
        graph = Projection.of(causes_of(self._judge.model, "this"))
        used = graph.nodes & {name for own in before | after for name in own.names}

        def meets(term: Term) -> bool:
            effect = Effect(graph, term.actions, term.outcome)
            if door == "front":
                return (
                    effect.front_door(graph.nodes - (used if named is None else named)) is not None
                )
            free = graph.nodes - effect.affected - term.outcome
            given = (
                used & free & graph.ancestors(term.names, graph.nodes) if named is None else named
            )
            return given <= free and effect.closes_back_doors(
                given if named is not None else given | term.seen
            )

        changed = [own for own in before ^ after if own.actions]
        return bool(changed) and all(own.names <= graph.nodes and meets(own) for own in changed)

    def _fault_in(self, reason: Reason, licences: list[Licence]) -> rec.Text:
        """Of a true step that these rules make."""
        used = {own.rule for own in licences}
        wrong = [f"rule {rule}" for rule in sorted(reason.rules - used)]
        if reason.cites_law and not reason.rules:
            wrong.append("a law of probability")
        if wrong:
            rules = " and ".join(f"rule {rule}" for rule in sorted(used))
            return f"the equation is true, but by {rules}, not by {wrong[0]}: ", *_needs(
                licences[0], self._order
            )
        needed = {(own.cut_into, own.cut_out_of) for own in licences}
        for claim in reason.claims:
            cuts = reason.cuts or needed
            said = [Licence(0, claim, *own) for own in cuts]
            if not any(map(self._holds, said)):
                return "the equation is true, but its reason claims ", *self._open(said[0])
        is_other = any(
            not any(_is_like(own, licence) for licence in licences) for own in reason.claims
        )
        if reason.rules and used - reason.rules:
            raise Undecided(f"the equation is true, but needs rule {min(used - reason.rules)} too.")
        if is_other or not needed.issuperset(reason.cuts):
            needs = plain(_needs(licences[0], self._order))
            raise Undecided(
                f"the equation is true, but its reason is not what the rule needs: {needs}."
            )
        faults = (
            self._fault_in(part, [own for own in licences if own.rule in part.rules])
            for part in reason.parts
        )
        return next(filter(None, faults), ())

    def refuted(self, before: ex.Expression, after: ex.Expression) -> Verdict | None:
        """None for an equation that is true on the graph."""
        if (found := self._judge.refutation(before, after)) is None:
            return None
        licences = self._licences(before, after)
        if failing := next((own for own in licences if not self._holds(own)), None):
            return Verdict(False, (f"rule {failing.rule} needs ", *self._open(failing)))
        values = found.text("the left side is ", "the right side is ")
        return Verdict(False, ("in a model of the graph, ", *values))

    def justified(self, before: ex.Expression, after: ex.Expression, reason: Reason) -> Verdict:
        """Of a true equation. Raises `Undecided` if its reason is neither confirmed nor refuted."""
        for named in reason.sets:
            if not any(
                self._is_by(own, (before, after), named) for own in reason.doors or ["back"]
            ):
                said = set_text(sorted(named))
                raise Undecided(
                    f"the equation is true, but {said} may not do what its reason says."
                )
        licences = self._licences(before, after)
        if licences and all(map(self._holds, licences)):
            if fault := self._fault_in(reason, licences):
                return Verdict(False, fault)
            each = (
                (f"rule {own.rule}: ", *_needs(own, self._order)) for own in dict.fromkeys(licences)
            )
            return Verdict(True, rec.joined(each, "; "))
        is_by_law = self._is_by_probability(before, after)
        if is_by_law and reason.rules:
            said = "the equation is true, but by the laws of probability, not by rule "
            return Verdict(False, (said, str(min(reason.rules))))
        door = next(
            (own for own in sorted(reason.doors) if self._is_by(own, (before, after))), None
        )
        is_other_law = reason.cites_law and not (is_by_law or door)
        if reason.rules or reason.claims or reason.cuts or is_other_law:
            raise Undecided(
                "the equation is true, but does more than its reason says. Make one change a line."
            )
        if reason.doors and not door:
            raise Undecided(f"the equation is true, but not by the {min(reason.doors)} door.")
        if is_by_law:
            return Verdict(True, ("laws of probability",))
        return Verdict(True, ("true for this graph (tested on random tables)",), is_proved=False)
