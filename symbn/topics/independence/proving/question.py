"""`prove(…)` as a question, so that a sheet can ask for a proof."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import get_args

from symbn.asking.answer import Answer, Report
from symbn.asking.queries import Query
from symbn.asking.shapes.sets import Statements
from symbn.asking.shapes.words import Proof
from symbn.errors import ParseError, SymbnError, Undecided
from symbn.language.lines import outermost
from symbn.language.proof_file import split_kinds
from symbn.language.questions import Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.statement import Statement
from symbn.proof.premises import MarkovProperty
from symbn.topics.independence.proving import tasks
from symbn.topics.independence.proving.prover import prove
from symbn.topics.independence.proving.results import Implication
from symbn.topics.independence.proving.verifier import verify_proof
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.records import Record, Text, separated


@dataclass(frozen=True)
class Prove(Query):
    """From the premises alone or, if there are none, from the model's Markov statements.

    Where `markov` says which of those may be assumed, they stand beside any premises.
    """

    goal: Statement
    premises: tuple[Statement, ...]
    positive: bool
    markov: MarkovProperty | None = None

    def text(self) -> Text:
        words = filter(None, (self.markov, "positive" * self.positive))
        return "prove(", *separated((self.goal, *self.premises, *words), "; "), ")"

    def graph(self, model: Model) -> Model | None:
        return None if self.premises and not self.markov else model

    def _proved(self, evaluator: Evaluator) -> Implication:
        model = self.graph(evaluator.model)
        search = partial(prove, self.goal, self.premises, model=model, positive=self.positive)
        return evaluator.remember(self, partial(search, markov=self.markov))

    def answer(self, evaluator: Evaluator) -> Report:
        found = self._proved(evaluator)
        if found.verdict == "unknown":
            raise Undecided("neither a proof nor a counterexample was found. Try 'symbn prove'.")
        return Report(Proof(bool(found), found.proof), blocks=found.blocks())

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[Record]:
        return [self._proved(evaluator)._working]

    def _is_copied(self, lines: str) -> bool:
        """Reasons may be left out, so a goal that one axiom gives would pass for its own proof."""
        try:
            only = tasks.read_statement(lines.strip(), tasks.reader_for(None))
        except SymbnError:
            return False
        return Statements([self.goal]).is_same(Statements([only]))

    def objection(self, claimed: Proof, evaluator: Evaluator) -> str | None:
        if claimed.lines is not None and self._is_copied(claimed.lines):
            return (
                "This only repeats the goal. Give the statements and the rule that it follows by."
            )
        if claimed.lines is not None:
            if split_kinds(claimed.lines)[1]:
                raise ParseError("expected a proof, which has no equations or numbers.")
            task = self.goal, self.premises, self.graph(evaluator.model)
            found = verify_proof(
                claimed.lines,
                *task,
                positive=self.positive,
                strict=False,
                source="the proof",
                markov=self.markov,
            )
            if found.verdict == "incomplete":
                raise Undecided(found.message)
            return None if found else f"The proof fails: {found.message}"
        if self._proved(evaluator):
            return "It follows, and the question asks for the proof."
        return "It does not follow." if claimed.follows else None


def read(reader: Reader, call: Node) -> Prove:
    inside = call.source[call.source.index("(") + 1 : -1]
    cuts = [-1, *(match.start() for match in outermost(";", inside)), len(inside)]
    parts = [inside[start + 1 : end].strip() for start, end in pairwise(cuts)]
    words = [part.lower() for part in parts]
    kinds = [kind for kind in get_args(MarkovProperty) if kind in words]
    texts = [part for part in parts if part.lower() not in ("positive", *kinds)]
    if not texts or not all(texts) or kinds[1:]:
        raise reader.misused(call)
    statements = tasks.reader_for(reader.model if len(texts) == 1 or kinds else None)
    goal, *premises = tasks.read_statements(texts, statements)
    return Prove(goal, tuple(premises), "positive" in words, *kinds)
