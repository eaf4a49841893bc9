"""A linear Gaussian model over time: equations for some steps, and templates for all others."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from types import MappingProxyType

from symbn import limits
from symbn.errors import TooLarge, UnknownName
from symbn.model.dag import Dag
from symbn.model.names import Timed, base_name, timed, variable_text
from symbn.model.temporal import OverTime
from symbn.model.variable import Variable
from symbn.topics.gaussian.combinations import Combination, real
from symbn.topics.gaussian.conditioning import parents_first
from symbn.topics.gaussian.equations import NormalEquation
from symbn.topics.gaussian.networks import (
    EquationError,
    GaussianNetwork,
    LinearModel,
    without_equation,
)


class _NoInput(EquationError):
    """An input has no value at some step. A question may still give it one."""


def is_template(name: str) -> bool:
    return (time := timed(name)) is not None and time.relative


class TemporalGaussianNetwork(LinearModel, OverTime[GaussianNetwork]):
    """Built from equations for names such as `X[0]`, templates such as `X[t]`, and others.

    A template applies wherever no equation of that step does. An input needs no template.
    """

    noun = "a linear Gaussian model over time"
    stage_size = 8

    def __init__(self, equations: Iterable[NormalEquation]) -> None:
        super().__init__(equations)
        times = {name: time for name in self.equations if (time := timed(name))}
        self._bases = {time.base for time in times.values()}
        templates = {t.base: self.equations[name] for name, t in times.items() if t.relative}
        self.templates: Mapping[str, NormalEquation] = MappingProxyType(templates)
        self._parents = {
            base: [(name, timed(name) if is_template(name) else None) for name in own.weights]
            for base, own in templates.items()
        }
        steps = [time.step for time in times.values() if not time.relative]
        self.first_step, self.last_explicit_step = min(steps, default=0), max(steps, default=0)
        self.lag = max((-t.step for own in self._parents.values() for _, t in own if t), default=0)
        self._check_length(self.last_explicit_step + self.lag)
        for own in self.equations.values():
            self._check_times(own)
        self._check_steps()

    def _check_times(self, own: NormalEquation) -> None:
        name, text = own.name, variable_text(own.name)
        if is_template(name) and name != f"{base_name(name)}[t]":
            raise EquationError([name], f"write the template of {text} for {base_name(name)}[t].")
        for parent in own.weights:
            time = timed(parent)
            if time.base not in self._bases if time else parent not in self.equations:
                raise without_equation(parent, name, self.equations)
            if time and time.relative and not is_template(name):
                raise EquationError([name], f"{parent} can be a parent only in a template.")
            if time and time.relative and time.step > 0:
                raise EquationError([name], f"{text} cannot depend on {parent}, which comes later.")

    def _check_steps(self) -> None:
        """Refuses a cycle at any step, and a template that has nothing to start from."""
        last = self.last_explicit_step + self.lag + 1
        steps = range(self.first_step, last + 1)
        names = [str(Timed(base, step)) for step in steps for base in self.templates]
        names += (name for name in self.equations if not is_template(name))
        parents: dict[str, Iterable[str]] = {}
        for name in names:
            if name not in parents:
                parents[name] = ()
                with suppress(EquationError):
                    parents[name] = self.equation(name).weights
                    names += parents[name]
        Dag(parents)
        faults = self._faults(last)
        for base in self.templates:
            found = [faults.get(str(Timed(base, step))) for step in steps]
            if all(found) and not isinstance(found[-1], _NoInput):
                raise next(own for own in reversed(found) if own)

    def _check_length(self, step: int) -> None:
        if step - self.first_step > limits.TIME_STEPS:
            raise TooLarge(f"step {step:,} is past the limit of {limits.TIME_STEPS:,} steps.")

    def find_variable(self, name: str) -> Variable | None:
        if (time := timed(name)) is None:
            return super().find_variable(name)
        if time.relative or time.base not in self._bases:
            return None
        if time.step < self.first_step:
            raise UnknownName(f"there is no {name}: time starts at step {self.first_step}.")
        self._check_length(time.step)
        return real(name)

    def equation(self, name: str) -> NormalEquation:
        if name in self.equations:
            return self.equations[name]
        time, text = timed(name), variable_text(name)
        assert time is not None
        if time.base not in self.templates:
            raise _NoInput(
                [name],
                f"{text} has no value. Add {text} := … to the model, or ask with do({text}=…).",
            )
        template, weights = self.templates[time.base], dict(self.templates[time.base].weights)
        for parent, earlier in self._parents[time.base]:
            if earlier is not None and time.step + earlier.step < self.first_step:
                raise EquationError(
                    [template.name],
                    f"{text} has no equation: its template looks back to before step "
                    f"{self.first_step}. Add one, such as {text} ~ N(0, 1).",
                )
            weight = weights.pop(parent)
            moved = f"{earlier.base}[{time.step + earlier.step}]" if earlier else parent
            weights[moved] = weights[moved] + weight if moved in weights else weight
        mean = Combination(weights, template.mean.constant)
        return NormalEquation(
            name, mean, template.variance, template.deviation, template.in_decimals
        )

    def rank(self, name: str) -> int:
        return time.step if (time := timed(name)) else -1

    def _faults(self, last_step: int) -> dict[str, EquationError]:
        """For each variable of a template that has no distribution up to this step, why not."""
        faults: dict[str, EquationError] = {}
        whole: set[str] = set()

        def equation(name: str) -> NormalEquation:
            if name in faults:
                raise faults[name]
            return NormalEquation(name, Combination({})) if name in whole else self.equation(name)

        for step in range(self.first_step, last_step + 1):
            for name in (str(Timed(base, step)) for base in self.templates):
                try:
                    whole.update(parents_first([name], equation))
                except EquationError as fault:
                    faults[name] = fault.with_traceback(None)
        return faults

    def unrolled(self, last_step: int, also: Iterable[str] = ()) -> GaussianNetwork:
        """On the first step a template applies only to a variable that something names."""
        self._check_length(last_step)
        faults, steps = self._faults(last_step), range(self.first_step + 1, last_step + 1)
        own = (name for name in self.equations if not is_template(name))
        names = [name for name in own if self.rank(name) <= max(last_step, self.first_step)]
        later = [str(Timed(base, step)) for step in steps for base in self.templates]
        names += (name for name in later if name not in faults)
        # A network needs a variable, even where there are only templates and no step is named.
        names = [*names, *also] or [str(Timed(base, self.first_step)) for base in self.templates]
        found = parents_first(names, self.equation)
        network = GaussianNetwork(found[name] for name in sorted(found, key=self.rank))
        if lost := next((name for name in later if name in faults), None):
            network.notes = (f"{lost} and what follows from it are left out: {faults[lost]}",)
        return network

    def finite_part(self, variables: Iterable[Variable] = ()) -> GaussianNetwork:
        names = [variable.name for variable in variables]
        return self.unrolled(max(map(self.rank, names), default=self.first_step), names)
