"""`prove`."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from symbn import limits
from symbn.errors import Message, Option, QuestionError
from symbn.graph.separation import own_graph
from symbn.model.base import Model
from symbn.model.constructors import bare_graph
from symbn.model.network import Network
from symbn.model.variable import Variable
from symbn.proof.deciding import Open, Proved, decide, follows_if_positive
from symbn.proof.premises import MarkovProperty, Premises
from symbn.topics.independence.proving import tasks
from symbn.topics.independence.proving.results import Implication, Verdict
from symbn.topics.independence.working import algebra as by_algebra
from symbn.topics.independence.working.proofs import counterexample, written_proof
from symbn.working import records as rec
from symbn.working.records import Outcome
from symbn.working.reference import Reference
from symbn.working.replay import checked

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
    markov: MarkovProperty | None = None,
) -> Implication:
    """Whether `goal` holds wherever the `given` statements and the `model`'s Markov statements do.

    >>> prove("X _|_ W | Z, Y", given=["X _|_ Y, W | Z"])
    proved: X ⊥ W | Z, Y
      1.  X ⊥ Y, W | Z  given
      2.  X ⊥ W | Z, Y  weak union from 1

    `positive` speaks of strictly positive distributions only. `algebra` adds the argument by
    sums and products, from the model's graph. The goal may also be "chain rule". Of an undirected
    graph all separations are assumed, unless `markov` is "local" or "pairwise".
    """
    if not isinstance(time_limit, int | float) or not 0 < time_limit < math.inf:
        raise QuestionError(f"the time limit is a number of seconds above 0, not {time_limit!r}.")
    reader = tasks.reader_for(model)
    tasks.check_property(markov, model)
    premises = tasks.read_statements(given, reader)
    is_chain_rule = isinstance(goal, str) and bool(_CHAIN_RULE.fullmatch(goal))
    what = "the chain rule" if is_chain_rule else "the algebra"
    if (is_chain_rule or algebra) and (model is None or premises):
        raise QuestionError(f"{what} comes from a graph. Give a model, and no other premises.")
    if is_chain_rule and model is not None:
        return _chain_rule(
            model, Network.of(tasks.part_of(model.representative_part(), reader), what)
        )
    wanted = tasks.read_statement(goal, reader)
    reader.check_names()
    part = None if model is None else tasks.part_of(model, reader)
    network = Network.of(part, what) if algebra and part else None
    known = Premises(premises, own_graph(part) if part else None, markov)
    found = decide(known, wanted, positive, time_limit)
    working: list[rec.Record] = []
    if network is not None:
        working.append(by_algebra.working(network, wanted))
        if example := by_algebra.explaining_away(network, wanted):
            found, working = example[0], [*working, example[1]]
    if isinstance(found, Proved):
        proof, theorem = written_proof(known, [wanted], found.lines, found.theorem), found.theorem
        result = _checked(str(wanted), "proved", [proof, *working], part)
        return replace(result, method=theorem.method, needs_positivity=theorem.needs_positivity)
    if isinstance(found, Open):
        why = found.why or f"Neither a proof nor a counterexample was found in {time_limit:g} s."
        unknown = [Outcome(("unknown: ", wanted)), rec.remark(why), *working]
        return _checked(str(wanted), "unknown", unknown, part)
    table = counterexample(found, known, wanted, positive)
    records: list[rec.Record] = [table]
    if not positive and follows_if_positive(known, wanted, _SECONDS_FOR_A_HINT):
        hint = "It does follow for strictly positive distributions ("
        records.append(rec.remark(Message(hint, Option("positive", True), ").")))
    result = _checked(str(wanted), "refuted", records + working, table.joint)
    return replace(result, counterexample=table.joint)


def _checked(
    goal: str, verdict: Verdict, records: Sequence[rec.Record], model: Model | None
) -> Implication:
    """A proof from given statements alone is about no model, so replay gets the least there is."""
    model = model or bare_graph([], [Variable("X")])
    shown, about = checked(records, Reference.of(model)), rec.About(model, tuple(records))
    return Implication(goal=goal, verdict=verdict, _shown=shown, _working=about)


def _chain_rule(model: Model, network: Network) -> Implication:
    extent = f", as far as {network.variables[-1]}" if model.runs_over_time else ""
    title = Outcome((f"proved: the chain rule of the network{extent}",))
    result = _checked("chain rule", "proved", [title, *by_algebra.chain_rule(network)], network)
    return replace(result, method="graphoid")
