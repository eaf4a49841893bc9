"""A probability as the sum over the worlds in which its event holds."""

from symbn.derivation import expressions as ex
from symbn.derivation import records as rec
from symbn.derivation.building import chance, plus, times
from symbn.errors import QuestionError
from symbn.explain.goals import Factorisation, Goal, worlds_of
from symbn.explain.sentences import conditioning, observed
from symbn.explain.sheet import Sheet
from symbn.inference.memory import count_text
from symbn.inference.updating import interventions
from symbn.model.events import Ranging, holds, literals, variables_of
from symbn.model.evidence import Do, events_in
from symbn.model.joint import Joint
from symbn.model.table import parent_states

_MOST_WORLDS = 4096
_MOST_NAMED = 4


def derive(sheet: Sheet, node: ex.Probability) -> None:
    done = tuple(item for item in node.given if isinstance(item, Do))
    if evidence := observed(node.given):
        return sheet.expand(node, conditioning(node.event, evidence, done))
    model = sheet.entries.covering(variables_of(node.event, *events_in(done)))
    variables = tuple(v for v in model.variables if v not in interventions(done))
    if not isinstance(model, Joint) and worlds_of(variables) > _MOST_WORLDS:
        raise QuestionError(
            f"this network has {count_text(worlds_of(variables))} worlds, and the method worlds "
            f"lists {_MOST_WORLDS:,} at most. Choose elimination."
        )
    every = model.worlds if isinstance(model, Joint) else parent_states(variables)
    worlds = [dict(zip(variables, states, strict=True)) for states in every]
    worlds = [
        world
        for world in worlds
        if holds(node.event, {v.name: v.index(s) for v, s in (world | interventions(done)).items()})
    ]
    if len(worlds) > sheet.room.rows:
        return sheet.fold(node, f"The sum over {len(worlds):,} matching worlds is left out.")
    total = plus(chance([literals(world)], done) for world in worlds)
    step = rec.Step(total, "sum over the matching worlds")
    if not worlds or not variables or (isinstance(model, Joint) and len(worlds) <= _MOST_NAMED):
        return sheet.close(node, total, [step]) if variables else sheet.state(node)
    goal = Goal(tuple(map(Ranging, variables)), (), done)
    entry: ex.Expression = goal.expression
    if not isinstance(model, Joint):
        parts = Factorisation(model, goal)
        entry = times(map(parts.entry, parts.tables))
        sheet.write(rec.Chain(goal.expression, (rec.Step(entry, "chain rule for networks"),)))
    rows = (rec.Row(tuple(w.values()), (sheet.cell(goal.expression, entry, w),)) for w in worlds)
    sheet.say("The worlds that count for ", node, ":")
    sheet.write(rec.Tabulation(variables, (goal.expression,), tuple(rows)))
    numbers = sheet.numbers(total, {})
    return sheet.close(node, numbers, [rec.Step(numbers, step.rule)])
