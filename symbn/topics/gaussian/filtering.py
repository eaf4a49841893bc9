"""The Kalman filter and the Rauch–Tung–Striebel smoother as a course has them, for the working.

A step is `x = F x' + u + noise of covariance Q`, and its reading `y = H x + d + noise of
covariance R`. The answers themselves come from `conditioning`, which needs no such form.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from symbn.algebra.fields import Fractions, Matrix, field_for
from symbn.algebra.numbers import ZERO, Value
from symbn.algebra.simplify import reduced
from symbn.model.names import Timed, timed
from symbn.topics.gaussian.combinations import Combination
from symbn.topics.gaussian.conditioning import parents_first
from symbn.topics.gaussian.equations import NormalEquation
from symbn.topics.gaussian.evidence import Conditioned, Observation
from symbn.topics.gaussian.networks import EquationError, fixed
from symbn.topics.gaussian.over_time import TemporalGaussianNetwork
from symbn.topics.gaussian.shapes import Rows


class _OtherForm(Exception):
    """The model or the evidence does not have the form of the filter."""


class LinearMap(NamedTuple):
    """F, u and Q, or H, d and R."""

    matrix: Rows
    shift: Rows
    noise: Rows


class TimeStep(NamedTuple):
    step: int
    motion: LinearMap
    """On the first step it is the prior."""
    sensor: LinearMap
    readings: tuple[Observation, ...]


@dataclass(frozen=True)
class StateSpace:
    bases: tuple[str, ...]
    """The variables of the state, without their step."""
    steps: tuple[TimeStep, ...]
    target: int
    """The step that is asked about."""
    inputs: tuple[Observation, ...] = ()
    """Of variables without parents, which are known from the start."""

    def state(self, step: int) -> list[str]:
        return [str(Timed(base, step)) for base in self.bases]


def carried(model: TemporalGaussianNetwork) -> tuple[str, ...]:
    """The state: what a later step depends on, but for an input."""
    parents = (timed(name) for own in model.templates.values() for name in own.weights)
    earlier = {time.base for time in parents if time and time.relative and time.step}
    return tuple(base for base, own in model.templates.items() if base in earlier and own.weights)


def first_step_of(bases: Sequence[str], model: TemporalGaussianNetwork) -> int:
    """That of the prior of the state."""
    times = (time for time in map(timed, model.equations) if time and not time.relative)
    return min((time.step for time in times if time.base in bases), default=model.first_step)


class _Builder:
    def __init__(self, conditioned: Conditioned, model: TemporalGaussianNetwork) -> None:
        self._conditioned, self._model = conditioned, model
        self.bases = carried(model)
        self._inputs: dict[str, Observation] = {}
        self._readings: dict[int, list[Observation]] = {}
        self._used: set[str] = set()
        for own in conditioned.observations:
            name, *others = own.subject.weights or [""]
            is_root = name and not (self._is_state(name) or conditioned.equation(name).weights)
            if is_root and own.subject == Combination.just(name):
                self._inputs[name] = own
            else:
                self._readings.setdefault(max(map(model.rank, (name, *others))), []).append(own)

    def _is_state(self, name: str) -> bool:
        return (time := timed(name)) is not None and time.base in self.bases

    def _map(
        self, outputs: Sequence[Combination], step: int, own_step: int | None = None
    ) -> LinearMap:
        """In terms of the state at `step`, and of noises that nothing else has.

        The equations of the state at `own_step` are written out.
        """

        def is_source(name: str) -> bool:
            return self._is_state(name) and self._model.rank(name) != own_step

        def equation(name: str) -> NormalEquation:
            if is_source(name):
                return fixed(name, ZERO)
            known = self._inputs.get(name)
            return fixed(name, known.value) if known else self._conditioned.equation(name)

        above = parents_first((name for own in outputs for name in own.weights), equation)
        noises = {name: own.variance for name, own in above.items() if own.has_noise}
        state = [str(Timed(base, step)) for base in self.bases]
        if self._used & noises.keys() or set(filter(is_source, above)).difference(state):
            raise _OtherForm
        self._used.update(noises)
        # Here the name of a variable with noise stands for that noise.
        written: dict[str, Combination] = {}
        for name, own in above.items():
            mean = own.mean.replacing(written.__getitem__)
            is_free = name in noises or is_source(name)
            written[name] = (
                mean._replace(weights={**mean.weights, **Combination.just(name).weights})
                if is_free
                else mean
            )
        rows = [own.replacing(written.__getitem__) for own in outputs]

        def noise(one: Combination, other: Combination) -> Value:
            shared = noises.keys() & one.weights.keys() & other.weights.keys()
            return reduced(
                sum((one.weights[n] * other.weights[n] * noises[n] for n in shared), ZERO)
            )

        return LinearMap(
            tuple(tuple(row.weights.get(name, ZERO) for name in state) for row in rows),
            tuple((row.constant,) for row in rows),
            tuple(tuple(noise(row, other) for other in rows) for row in rows),
        )

    def space(self, target: int) -> StateSpace:
        first = first_step_of(self.bases, self._model)
        if min([target, *self._readings]) < first:
            raise _OtherForm
        steps = []
        for step in range(first, max([target, *self._readings]) + 1):
            state = [Combination.just(str(Timed(base, step))) for base in self.bases]
            motion, readings = self._map(state, step - 1, step), self._readings.get(step, [])
            if step == first and any(own != 0 for row in motion.matrix for own in row):
                raise _OtherForm
            sensor = self._map([own.subject for own in readings], step)
            steps.append(TimeStep(step, motion, sensor, tuple(readings)))
        return StateSpace(self.bases, tuple(steps), target, tuple(self._inputs.values()))


def state_space(conditioned: Conditioned, names: Iterable[str]) -> StateSpace | None:
    """None unless these are variables of the state at one step, and the filter has its form."""
    model, times = conditioned.model, list(map(timed, names))
    if not isinstance(model, TemporalGaussianNetwork) or not times or None in times:
        return None
    (step, *others), bases = {time.step for time in times if time}, carried(model)
    if others or not all(time and time.base in bases for time in times):
        return None

    def build() -> StateSpace | None:
        try:
            return _Builder(conditioned, model).space(step)
        except (_OtherForm, EquationError):
            return None

    return conditioned.evaluator.remember((StateSpace, conditioned, step), build)


def single_update(conditioned: Conditioned, name: str) -> StateSpace | None:
    """One observation in any model, as one step of a filter. None if there are more."""
    if len(readings := tuple(conditioned.observations)) != 1:
        return None
    before = Conditioned.of(conditioned.evaluator, conditioned.done)
    prior = before.posterior([Combination.just(name), readings[0].subject])
    (variance, across), (_, spread) = prior.covariance_rows
    if variance == 0:
        return None
    slope = across / variance
    motion = ZERO, prior.mean(0), variance
    sensor = slope, prior.mean(1) - slope * prior.mean(0), spread - slope * across
    maps = (LinearMap(*(((reduced(v),),) for v in own)) for own in (motion, sensor))
    return StateSpace((name,), (TimeStep(0, next(maps), next(maps), readings),), 0)


class Estimate(NamedTuple):
    mean: Matrix
    covariance: Matrix


class Filtered(NamedTuple):
    predicted: Estimate
    gain: Matrix | None
    """None for a step without a reading."""
    updated: Estimate
    innovation: Estimate | None = None
    """The reading minus what was expected of it, and the covariance of that."""


class Smoothed(NamedTuple):
    gain: Matrix
    estimate: Estimate


class Sensing(NamedTuple):
    """H and R, and for the predicted covariance C also H C and H C H' + R."""

    sensor: Matrix
    noise: Matrix
    across: Matrix
    total: Matrix


Gain: TypeAlias = Callable[[Fractions, Sensing], Matrix]


def kalman_gain(field: Fractions, own: Sensing) -> Matrix:
    return field.solve(own.total, own.across).unknowns.transpose()


class Filter:
    """Its `rows` are by step."""

    def __init__(self, space: StateSpace, gain_of: Gain = kalman_gain) -> None:
        maps = (own for step in space.steps for own in (*step.motion, *step.sensor))
        readings = (own.value for step in space.steps for own in step.readings)
        self.space = space
        self.field = field = field_for(
            [*(v for own in maps for row in own for v in row), *readings]
        )
        size = len(space.bases)
        estimate = Estimate(field.zeros(size, 1), field.zeros(size, size))
        self.rows: dict[int, Filtered] = {}
        for step in space.steps:
            motion, shift, noise = map(field.of_values, step.motion)
            spread = motion * estimate.covariance * motion.transpose() + noise
            predicted = estimate = Estimate(motion * estimate.mean + shift, spread)
            gain, innovation = None, None
            if step.readings:
                sensor, offset, noise = map(field.of_values, step.sensor)
                seen = field.of_values([[own.value] for own in step.readings])
                across = sensor * spread
                total = across * sensor.transpose() + noise
                gain = gain_of(field, Sensing(sensor, noise, across, total))
                innovation = Estimate(seen - sensor * predicted.mean - offset, total)
                estimate = Estimate(predicted.mean + gain * innovation.mean, spread - gain * across)
            self.rows[step.step] = Filtered(predicted, gain, estimate, innovation)

    def smoothed(self) -> dict[int, Smoothed]:
        """Backwards, from the last step but one down to the target."""
        field, found = self.field, {}
        estimate = self.rows[self.space.steps[-1].step].updated
        for later in (own for own in reversed(self.space.steps) if own.step > self.space.target):
            own, predicted = self.rows[later.step - 1].updated, self.rows[later.step].predicted
            across = field.of_values(later.motion.matrix) * own.covariance
            gain = field.solve(predicted.covariance, across).unknowns.transpose()
            spread = gain * (estimate.covariance - predicted.covariance) * gain.transpose()
            estimate = Estimate(
                own.mean + gain * (estimate.mean - predicted.mean), own.covariance + spread
            )
            found[later.step - 1] = Smoothed(gain, estimate)
        return found

    def estimate(self) -> Estimate:
        """Of the state at the target, given all the readings."""
        smoothed = self.smoothed().get(target := self.space.target)
        return smoothed.estimate if smoothed else self.rows[target].updated
