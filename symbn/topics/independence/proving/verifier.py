"""`verify`: which premises a typed proof may use, whether it reaches its goal, and the report."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from symbn.errors import ParseError, listing, located
from symbn.graph.separation import AnyGraph, own_graph
from symbn.language.proof_file import ProofFile, TypedStep, read_proof
from symbn.language.reasons import MARKOV, Reason
from symbn.model.base import Model
from symbn.model.statement import Statement
from symbn.proof.deciding import Proved, Refuted, decide, follows_if_positive
from symbn.proof.kernel.claims import Claim, Rejected
from symbn.proof.kernel.derivations import PREMISE, Theorem, check_proof, support
from symbn.proof.premises import MarkovProperty, Premises
from symbn.proof.triples import claim_of
from symbn.render.documents import plain
from symbn.topics.independence.proving import tasks
from symbn.topics.independence.proving.results import Verification
from symbn.topics.independence.proving.steps import StepChecker, no_rule, statement_of
from symbn.topics.independence.working.proofs import POSITIVE
from symbn.working import records as rec
from symbn.working.records import Outcome

_SECONDS_FOR_A_HINT = 0.5


def verify_proof(
    proof: str,
    goal: tasks.StatementLike | None,
    given: tasks.Statements,
    model: Model | None,
    *,
    positive: bool,
    strict: bool,
    source: str,
    markov: MarkovProperty | None = None,
) -> Verification:
    reader = tasks.reader_for(model)
    premises = tasks.read_statements(given, reader)
    wanted = None if goal is None else tasks.read_statement(goal, reader)
    reader.check_names()
    typed = read_proof(proof, source, reader)
    graph = None if model is None else own_graph(tasks.part_of(model, reader))
    result = _Run(typed, premises, graph, markov, wanted, strict).verdict(
        positive or wanted is None
    )
    if not result:
        # `YW` may be one variable in a proof that is right. In a wrong one it is the likely cause.
        reader.check_names()
    return result


def _labelled(steps: Sequence[TypedStep]) -> list[TypedStep]:
    """Steps without a label are counted, and `(3)` after the third is its label."""
    counts = Counter(step.label for step in steps)
    for step in steps:
        if step.label and counts[step.label] > 1:
            raise ParseError(f"two lines are numbered {step.label}. Renumber one.", step.place)
    labelled = []
    for number, step in enumerate(steps, 1):
        if not step.label and str(number) not in counts:
            others = tuple(r for r in step.reason.references if r != str(number))
            step = replace(step, label=str(number), reason=replace(step.reason, references=others))
        labelled.append(step)
    return labelled


def _stated(step: TypedStep) -> Statement:
    with located(step.place):
        return Statement(*step.sets)


class _Run:
    def __init__(
        self,
        typed: ProofFile,
        given: list[Statement],
        graph: AnyGraph | None,
        kind: MarkovProperty | None,
        goal: Statement | None,
        strict: bool,
    ) -> None:
        self._typed, self._steps, self._strict = typed, _labelled(typed.steps), strict
        is_set = bool(given) or goal is not None
        declared = [] if is_set else [_stated(step) for step in self._steps if step.is_declared]
        self._premises = Premises(given + declared, graph, kind)
        self._goals = [goal] if goal else list(map(_stated, typed.goals))
        self._assumable = set() if is_set or graph else {MARKOV} if declared else {MARKOV, PREMISE}
        self._is_unmarked = bool(self._assumable) and not any(
            step.reason.rules & {MARKOV, PREMISE} for step in self._steps
        )
        self._checker = StepChecker(self._premises, typed.identities, strict, is_set, self._goals)
        self._written = dict(self._premises.by_claim)
        self._unmarked: dict[Claim, TypedStep] = {}
        """In a proof that marks no premise, the first lines that follow from nothing."""

    def _take(self, step: TypedStep) -> None:
        statement, checker, rules = statement_of(step.sets), self._checker, step.reason.rules
        claim = claim_of(statement)
        self._written.setdefault(claim, statement)
        if rules & self._assumable and rules <= {MARKOV, PREMISE} and not step.reason.is_false:
            checker.assume(claim)
        else:
            try:
                checker.check(step, claim)
            except Rejected:
                is_opening = len(checker.lines) == len(self._unmarked) and step.reason == Reason()
                if not (self._is_unmarked and is_opening):
                    raise
                checker.assume(claim)
                self._unmarked[claim] = step
        checker.labelled[step.label] = claim

    def verdict(self, may_intersect: bool) -> Verification:
        for step in self._steps:
            try:
                self._take(step)
            except Rejected as rejection:
                return self._failed(step, f"{rejection}.{self._hint(step)}")
        lines, places = self._checker.lines, self._checker.places
        stated = {claim_of(Statement(*step.sets)): step for step in self._steps}
        theorems, needed = [], set()
        for goal in self._goals or [Statement(*self._steps[-1].sets)]:
            wanted = claim_of(goal)
            readings = (wanted,) if self._strict else wanted.both_ways
            last = next((way for way in readings if way in stated), None)
            if last is None:
                why = f"every line is right, but none states the goal, {goal}."
                shown = [Outcome(("invalid: ", why))]
                return Verification(verdict="invalid", message=why, _shown=shown)
            self._written[wanted] = goal
            assumed = {line.claim for line in lines if line.rule == PREMISE}
            theorems.append(check_proof(lines, assumed, wanted, strict=False))
            needed |= {lines[place].claim for place in support(lines, places[last])}
            if theorems[-1].needs_positivity and not may_intersect:
                claim = next(
                    n.claim for n in lines if n.rule == "intersection" and n.claim in needed
                )
                why = f"intersection holds only {POSITIVE}, and the task does not assume one."
                return self._failed(stated[claim], why)
            if last in self._unmarked:
                needed.clear()
        if not needed.issuperset(self._unmarked):
            step = list(self._unmarked.values())[:2][-1]
            why = "no axiom gives it from the lines above. If it is a premise, write 'given'."
            return self._failed(step, why)
        if unread := self._checker.unread:
            why = f"it follows, but its reason cannot be read: {no_rule(unread[0].reason)}."
            return self._failed(unread[0], why, "incomplete")
        return self._valid(theorems)

    def _hint(self, step: TypedStep) -> str:
        """What else there is to say of a statement whose reason failed."""
        try:
            statement = statement_of(step.sets)
        except Rejected:
            return ""
        labels = {claim: label for label, claim in self._checker.labelled.items() if label}
        for (rule, uses), is_strict in self._checker.other_ways(claim_of(statement)):
            sources = (
                f"line {labels[u]}" if u in labels else self._written.get(u, u) for u in uses
            )
            more = "" if is_strict else ", with symmetry on a line of its own"
            if rule == "intersection":
                more += f", but only {POSITIVE}"
            return f" It does follow by {rule} from {' and '.join(map(str, sources))}{more}."
        known = self._premises
        assumed = [
            n.claim
            for n in self._checker.lines
            if n.rule == PREMISE and not known.is_markov(n.claim)
        ]
        if not (assumed or known.markov) or step.reason.rules == {PREMISE}:
            return ""
        premises = Premises(map(self._written.__getitem__, assumed), known.graph, known.kind)
        found = decide(premises, statement, False, _SECONDS_FOR_A_HINT)
        if isinstance(found, Proved):
            return " It does follow from the premises, in more than one step."
        if follows_if_positive(premises, statement, _SECONDS_FOR_A_HINT):
            return f" It does follow from the premises {POSITIVE}, in more than one step."
        return " It does not follow from the premises." if isinstance(found, Refuted) else ""

    def _failed(
        self, step: TypedStep, why: str, verdict: Literal["invalid", "incomplete"] = "invalid"
    ) -> Verification:
        place = step.place
        is_typed = any(own.place is place and own.label for own in self._typed.steps)
        where = f"line {step.label}" if is_typed else f"line {place.line} of the text"
        shown = [
            Outcome((f"{verdict} at {where}",)),
            Outcome((rec.Typed(place.text.strip()),), indent=2),
            rec.remark(why[0].upper() + why[1:] if " stands twice" not in why else why),
        ]
        message = f"{where}: {why}"
        return Verification(verdict=verdict, message=message, line=place.line, _shown=shown)

    def _valid(self, theorems: Sequence[Theorem]) -> Verification:
        shown: list[rec.Block] = []
        is_markov = self._premises.is_markov
        kind = f"{self._premises.kind} " if self._premises.undirected else ""
        for theorem in theorems:
            sources: list[rec.Inline] = [
                self._written[c] for c in theorem.premises if not is_markov(c)
            ]
            if any(map(is_markov, theorem.premises)):
                sources.append(f"the {kind}Markov statements")
            caveat = f", {POSITIVE}" if theorem.needs_positivity else ""
            conclusion = self._written[theorem.conclusion]
            listed = rec.separated(sources, " and " if len(sources) < 3 else "; ")
            text = (conclusion, " follows from ", *listed, caveat)
            shown.append(Outcome(("valid: ", *text)))
        if any(theorem.conclusion in theorem.premises for theorem in theorems):
            shown.append(rec.remark("Nothing is derived: the conclusion is one of the premises."))
        if MARKOV in self._assumable and any(MARKOV in step.reason.rules for step in self._steps):
            shown.append(rec.remark("Without a model, the Markov statements are taken as given."))
        if any(theorem.method == "cited" for theorem in theorems):
            shown.append(rec.remark("It rests on a cited rule, which symbn takes on trust."))
        if skipped := self._typed.skipped:
            shown.append(rec.remark(f"Lines of the text taken as prose: {listing(skipped)}."))
        return Verification(
            verdict="valid",
            message=plain(text),
            conclusion=conclusion,
            premises=tuple(self._written[claim] for claim in theorem.premises),
            method=theorem.method,
            needs_positivity=theorem.needs_positivity,
            _shown=shown,
        )
