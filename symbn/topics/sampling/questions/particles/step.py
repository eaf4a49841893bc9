"""What is given for one step, and which tables of the model move and weigh its particles."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from symbn.errors import QuestionError, counted, listing
from symbn.model.base import Model
from symbn.model.dag import Dag
from symbn.model.events import Event, Is, joined
from symbn.model.evidence import Given
from symbn.model.names import Timed, state_text, timed
from symbn.model.variable import Variable
from symbn.topics.sampling.questions import base, intervals
from symbn.topics.sampling.questions.case import Case, missing
from symbn.working import expressions as ex
from symbn.working import records as rec

Particle: TypeAlias = tuple[str, ...]
"""A state for each of some variables."""
Layout: TypeAlias = Literal["states", "particles"]


def event_of(variables: ex.Variables, particle: Particle) -> Event:
    return joined("and", map(Is, variables, particle))


def rank(variables: ex.Variables, particle: Particle) -> tuple[int, ...]:
    """Sorts states as they are declared, with the last variable changing fastest."""
    return tuple(map(Variable.index, variables, particle))


def listed(variables: ex.Variables, particles: Iterable[Particle]) -> rec.Text:
    """As a question takes them: `X = (a, b)`, or else each in brackets."""
    if len(variables) == 1:
        return variables[0], f" = ({', '.join(state_text(own) for (own,) in particles)})"
    each = (base.bracketed(dict(zip(variables, own, strict=True))) for own in particles)
    return rec.joined(each)


@dataclass(frozen=True)
class Step:
    variables: ex.Variables
    particles: tuple[Particle, ...]
    given: Given = ()
    move: tuple[ex.Constant, ...] = ()
    resample: tuple[ex.Constant, ...] = ()
    order: ex.Variables = ()
    layout: Layout = "states"
    """What shares [0, 1) in resampling."""

    def __post_init__(self) -> None:
        intervals.check_numbers((*self.move, *self.resample))
        if self.order and not self.move:
            raise QuestionError("an order is for the draws of a move. Give numbers with move: (…).")
        if self.layout != "states" and not self.resample:
            raise QuestionError("a layout is for resampling. Give numbers with resample: (…).")
        if self.resample and len(self.resample) != len(self.particles):
            raise QuestionError(
                f"resampling takes {counted(len(self.particles), 'number')}, one for each "
                f"particle, not {len(self.resample):,}."
            )

    def text(self) -> rec.Text:
        options = {
            "move": rec.separated(self.move),
            "order": rec.separated(self.order),
            "resample": rec.separated(self.resample),
        }
        sections = [(f"{word}: (", *own, ")") for word, own in options.items() if own]
        sections += [(f"layout: {self.layout}",)] if self.layout != "states" else []
        head = listed(self.variables, self.particles)
        return base.call_text("particles", head, self.given, *sections)


class Plan(NamedTuple):
    case: Case
    drawn: ex.Variables
    """By the move, in this order."""
    variables: ex.Variables
    """Those of a particle after the move."""
    sensors: ex.Variables
    """The observed variables whose entries make up a weight."""


def _time(variable: Variable) -> int | None:
    return time.step if (time := timed(variable.name)) else None


def _one_step_on(model: Model, variable: Variable) -> Variable:
    """One that does not change over time stays itself."""
    if (time := timed(variable.name)) is None:
        return variable
    return model.variable(str(Timed(time.base, time.step + 1)))


def _next_slice(step: Step, case: Case, graph: Dag) -> list[Variable]:
    """In a network without time: the order, or else one unobserved child for each variable."""
    names = {child for variable in step.variables for child in graph.children[variable.name]}
    children = set(map(case.model.variable, names)).difference(step.variables, case.fixed)
    if not step.order and len(children) != len(step.variables):
        raise QuestionError(
            f"the network does not say what follows {listing(step.variables)} in time. Name the "
            "variables that the move draws, as in order: (X1, Y1)."
        )
    return list(step.order) or case.in_order(children)


def _with_hidden_parents(case: Case, start: Iterable[Variable], step: int) -> list[Variable]:
    """These variables, and their unobserved ancestors within the step of time."""
    found = list(start)
    for variable in found:
        parents = case.table(variable).parents
        found += (p for p in parents if _time(p) == step and p not in found and p not in case.fixed)
    return found


def plan_of(step: Step, model: Model) -> Plan:
    """Refuses a step that the model cannot take."""
    if not model.tables:
        raise model.lacks("conditional tables", "a particle filter", "Write it as a network.")
    times = [time for own in step.variables if (time := _time(own)) is not None]
    now = max(times) + bool(step.move) if times and model.runs_over_time else None
    is_shifted = now is not None and bool(step.move)
    after = [_one_step_on(model, own) if is_shifted else own for own in step.variables]
    case = Case.of(model, step.given, (*step.variables, *after, *step.order))
    graph = case.model.graph
    assert graph is not None
    if both := [own for own in (*step.variables, *after, *step.order) if own in case.fixed]:
        raise QuestionError(f"{both[0]} is in the evidence, so a particle has no state for it.")
    if step.move and now is not None:
        seen = [own for own in case.observed if _time(own) == now]
        new = _with_hidden_parents(case, [*(v for v in after if _time(v) == now), *seen], now)
        after += case.in_order(set(new).difference(after, seen))
    elif step.move:
        after = _next_slice(step, case, graph)
    drawn = _in_turn(step, case, [own for own in after if own not in step.variables])
    below = graph.with_descendants(own.name for own in (*step.variables, *drawn))
    sensors = case.in_order(
        own
        for own in case.observed
        if own.name in below and (now is None or _time(own) in (None, now))
    )
    plan = Plan(case, drawn, tuple(after), tuple(sensors))
    _check_evidence(step, plan, now)
    if len(step.move) != (needed := len(drawn) * len(step.particles)):
        raise QuestionError(
            f"the move takes {counted(needed, 'number')}, for {listing(drawn)} in each of "
            f"{counted(len(step.particles), 'particle')}, not {len(step.move):,}."
        )
    return plan


def _in_turn(step: Step, case: Case, drawn: list[Variable]) -> ex.Variables:
    """The variables of the move in the order of their draws, each after its parents."""
    order = step.order or tuple(case.in_order(drawn))
    if step.move and not drawn:
        raise QuestionError(f"a move draws new variables, and {listing(order)} is none.")
    if len(order) != len(set(drawn)) or set(order) != set(drawn):
        raise QuestionError(f"the order must name each of {listing(dict.fromkeys(drawn))} once.")
    known = {*step.variables, *case.fixed}
    for variable in order:
        for parent in case.table(variable).parents:
            if parent in order and parent not in known:
                raise QuestionError(f"{variable} cannot be drawn before its parent {parent}.")
        if lacking := missing([case.table(variable)], [variable, *known]):
            raise QuestionError(
                f"{variable} is drawn given its parents. Give a state for {lacking}, in each "
                "particle or after the bar."
            )
        known.add(variable)
    return order


def _check_evidence(step: Step, plan: Plan, now: int | None) -> None:
    case = plan.case
    used = {member for own in (*plan.drawn, *plan.sensors) for member in case.table(own).scope}
    for variable in (own for own in case.fixed if own not in used):
        time = _time(variable)
        if now is None or time in (None, now):
            raise QuestionError(f"{variable} has no bearing on these particles. Leave it out.")
        advice = "Give numbers with move: (…)" if time == now + 1 and not step.move else ""
        raise QuestionError(
            f"the particles are weighed at step {now}, and {variable} belongs to step {time}. "
            f"{advice or 'Ask for one step at a time'}."
        )
    known = *step.variables, *plan.drawn, *case.fixed
    if lacking := missing(map(case.table, plan.sensors), known):
        advice = "" if step.move or now is not None else ", or numbers with move: (…)"
        raise QuestionError(
            f"the weight depends on the parents of the evidence. Give each particle a state for "
            f"{lacking}{advice}."
        )
