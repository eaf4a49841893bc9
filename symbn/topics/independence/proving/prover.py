"""`prove`."""

import math
import re
from dataclasses import replace

from symbn import limits
from symbn.errors import Message, Option, QuestionError
from symbn.model.base import Model
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.model.temporal import TemporalModel
from symbn.proof.deciding import Open, Proved, Refuted, decide, follows_if_positive
from symbn.proof.premises import Premises
from symbn.topics.independence.proving import tasks
from symbn.topics.independence.proving.results import Implication
from symbn.topics.independence.working import algebra as by_algebra
from symbn.topics.independence.working.proofs import (
    ProofWriter,
    joint_of_weights,
    refutation_blocks,
)
from symbn.working import records as rec
from symbn.working.records import Outcome

_CHAIN_RULE = re.compile(r"\s*(?:the )?chain[ _-]?rule\s*", re.IGNORECASE)
_SECONDS_FOR_A_HINT = 0.3


def prove(
    goal: tasks.StatementLike,
    given: tasks.Statements = (),
    *,
    model: Model | None = None,
    positive: bool = False,
    algebra: bool = False,
    time_limit: float = limits.PROOF_SECONDS,
) -> Implication:
    """Whether `goal` holds wherever the `given` statements and the `model`'s Markov statements do.

    >>> prove("X _|_ W | Z, Y", given=["X _|_ Y, W | Z"])
    proved: X ⊥ W | Z, Y
      1.  X ⊥ Y, W | Z  given
      2.  X ⊥ W | Z, Y  weak union from 1

    `positive` speaks of strictly positive distributions only. `algebra` adds the argument by
    sums and products, from the model's graph. The goal may also be "chain rule".
    """
    if not isinstance(time_limit, int | float) or not 0 < time_limit < math.inf:
        raise QuestionError(f"the time limit is a number of seconds above 0, not {time_limit!r}.")
    reader = tasks.reader_for(model)
    premises = tasks.read_statements(given, reader)
    is_chain_rule = isinstance(goal, str) and bool(_CHAIN_RULE.fullmatch(goal))
    if (is_chain_rule or algebra) and (model is None or premises):
        what = "the chain rule" if is_chain_rule else "the algebra"
        raise QuestionError(f"{what} comes from a graph. Give a model, and no other premises.")
    if is_chain_rule and model is not None:
        return _chain_rule(model, tasks.network_of(model.representative_part(), reader))
    wanted = tasks.read_statement(goal, reader)
    reader.check_names()
    network = None if model is None else tasks.network_of(model, reader)
    known = Premises(premises, network.dag if network else None)
    found = decide(known, wanted, positive, time_limit)
    if not algebra or network is None:
        return _result(found, known, wanted, positive, time_limit)
    working = by_algebra.working(network, wanted)
    if example := by_algebra.explaining_away(network, wanted):
        found, working = example[0], [*working, example[1]]
    result = _result(found, known, wanted, positive, time_limit)
    return replace(result, _shown=[*result.blocks(), *working])


def _result(
    found: Proved | Refuted | Open,
    premises: Premises,
    goal: Statement,
    positive: bool,
    seconds: float,
) -> Implication:
    if isinstance(found, Proved):
        return Implication(
            goal=str(goal),
            verdict="proved",
            method=found.theorem.method,
            needs_positivity=found.theorem.needs_positivity,
            _shown=list(ProofWriter(premises, [goal]).blocks(found)),
        )
    if isinstance(found, Open):
        why = found.why or f"Neither a proof nor a counterexample was found in {seconds:g} s."
        shown: list[rec.Block] = [Outcome(("unknown: ", goal)), rec.remark(why)]
        return Implication(goal=str(goal), verdict="unknown", _shown=shown)
    joint = joint_of_weights(found.table)
    shown = list(refutation_blocks(found, joint, premises, goal, positive))
    if not positive and follows_if_positive(premises, goal, _SECONDS_FOR_A_HINT):
        hint = "It does follow for strictly positive distributions ("
        shown.append(rec.remark(Message(hint, Option("positive", True), ").")))
    return Implication(goal=str(goal), verdict="refuted", counterexample=joint, _shown=shown)


def _chain_rule(model: Model, network: Network) -> Implication:
    extent = f", as far as {network.variables[-1]}" * isinstance(model, TemporalModel)
    title = Outcome((f"proved: the chain rule of the network{extent}",))
    shown = [title, *by_algebra.chain_rule(network)]
    return Implication(goal="chain rule", verdict="proved", method="graphoid", _shown=shown)
