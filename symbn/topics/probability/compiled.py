"""A model that remembers its plans and partial results from one question to the next."""

from collections.abc import Sequence
from dataclasses import replace

from symbn import limits
from symbn.algebra.numbers import Value
from symbn.asking.answer import Answer
from symbn.asking.arguments import GivenLike
from symbn.asking.asking import answer, guarded, options_for
from symbn.asking.topics import read_question
from symbn.inference.recipes import Recipes
from symbn.language.questions import whole
from symbn.model.base import Model
from symbn.model.variable import Variable
from symbn.topics.probability.functions import posterior_under


class CompiledModel:
    """Made by `symbn.compile`. Its answers are those of `symbn.ask` and `symbn.posterior`."""

    def __init__(self, model: Model, order: Sequence[str], max_memory: int) -> None:
        self.model, self._options = model, options_for(model, order, max_memory)
        if model.has_only_fractions:
            self._options = replace(self._options, shortcut=Recipes(model, max_memory))

    def posterior(self, target: str | Variable, given: GivenLike = None) -> dict[str, Value]:
        return posterior_under(self._options, self.model, target, given)

    def ask(self, question: str) -> Answer:
        with guarded(place := whole(question)):
            return answer(self.model, read_question(self.model, place), self._options)

    def __repr__(self) -> str:
        return f"<compiled {repr(self.model).removeprefix('<')}"


def compile(
    model: Model, *, order: Sequence[str] = (), max_memory: int = limits.MEMORY_BYTES
) -> CompiledModel:
    """For many questions that observe the same variables, such as one for each row of a table."""
    return CompiledModel(model, order, max_memory)
