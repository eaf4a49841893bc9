"""What a mistake is given, what it gives back, and the helpers that mistakes share."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import wraps
from typing import Any, TypeAlias, TypeVar

from symbn.algebra.numbers import Value
from symbn.asking.reading.precision import Rounding
from symbn.asking.shapes.base import Shape
from symbn.asking.topics import read_question
from symbn.language.questions import whole
from symbn.model.base import Model
from symbn.model.events import Compound, Event, conjuncts, joined
from symbn.model.markov_network import MarkovFactor, MarkovNetwork
from symbn.model.names import Amount, Counterfactual
from symbn.model.table import Table
from symbn.model.variable import Variable
from symbn.working import expressions as ex
from symbn.working.quantities import is_about_all
from symbn.working.records import Text

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Attempt:
    """A question on a model, as a student may have understood the two."""

    model: Model
    question: ex.Question
    below: Model | None = None
    """The model from which denominators are worked out, if that is another."""
    is_worked: bool = False
    """Whether `question` has become a calculation, which can no longer be misread."""
    rounding: Rounding | None = None
    rounded: tuple[ex.Expression, ...] = ()

    def asking(self, question: str | ex.Question) -> "Attempt":
        if isinstance(question, str):
            question = read_question(self.model, whole(question))
        return replace(self, question=question)

    def with_tables(self, *tables: Table) -> "Attempt":
        """With these in place of their variables' own. Their rows need not sum to 1."""
        changed = {**self.model.tables, **{table.variable.name: table for table in tables}}
        return replace(self, model=self.model.with_tables(changed.values()))

    @property
    def factors(self) -> list[MarkovFactor]:
        """Those of a Markov network. Any other model has none."""
        return [own for own in self.model.potentials.values() if isinstance(own, MarkovFactor)]

    def with_factors(self, factors: Iterable[MarkovFactor]) -> "Attempt":
        """With these in the place of all the factors."""
        network = MarkovNetwork(factors, variables=self.model.variables)
        return replace(self, model=network.with_tree(self.model.tree))

    @property
    def mentioned(self) -> tuple[Variable, ...]:
        return ex.mentioned(self.question)

    @property
    def relevant(self) -> list[Table]:
        """The tables that the answer is worked out from, with time unrolled."""
        if not self.model.tables:
            return []
        finite = self.model.finite_part(self.mentioned)
        if finite.graph is None or is_about_all(self.question):
            return list(finite.tables.values())
        names = finite.graph.with_ancestors(variable.name for variable in self.mentioned)
        return [table for name, table in finite.tables.items() if name in names]


Mistaken: TypeAlias = Attempt | Shape | Value | bool | frozenset[str] | Mapping[Variable, str]
"""An attempt, which is then worked out, or the mistaken answer itself.

A `Discrete` shape is compared by `is_same`, and a `Valued` one by its values, rounded or not.
"""

MistakenAnswers: TypeAlias = Iterator[tuple[str | Text, Mistaken]]
"""Each way to make a mistake: a sentence on it and on the right step, and what comes of it."""

Mistake: TypeAlias = Callable[[Attempt], Iterable[tuple[str | Text, Mistaken]]]
Rewrites: TypeAlias = Iterator[tuple[Text, ex.Expression]]


def rewritten(tree: T, change: Callable[[Any], Any]) -> T:
    """With each outermost part replaced for which `change` gives something."""
    new: Any = change(tree)
    if new is not None:
        return new
    if isinstance(tree, Amount):
        new = None if (value := rewritten(tree.value, change)) == tree.value else Amount(value)
    elif isinstance(tree, Counterfactual):
        new = Counterfactual(tree.base, rewritten(tree.settings, change))
    elif isinstance(tree, Variable) and tree.is_counterfactual and tree.is_continuous:
        new = Variable(rewritten(tree.name, change), tree.states)
    elif isinstance(tree, tuple):
        new = tuple(rewritten(part, change) for part in tree)
    elif is_dataclass(tree) and not isinstance(tree, Variable | type):
        parts = {field.name: getattr(tree, field.name) for field in fields(tree) if field.init}
        new = replace(tree, **{name: rewritten(part, change) for name, part in parts.items()})
    return tree if new is None else new


def in_each(
    *kinds: type, is_worked: bool = False
) -> Callable[[Callable[[Attempt, Any], Rewrites]], Mistake]:
    """Makes a mistake of a rewriting of one `P(…)`: in each of a question's, and in all at once."""

    def decorator(rewrite: Callable[[Attempt, Any], Rewrites]) -> Mistake:
        @wraps(rewrite)
        def mistake(attempt: Attempt) -> MistakenAnswers:
            whole_question = attempt.question
            nodes = () if attempt.is_worked else dict.fromkeys(ex.walk(whole_question))
            parts = [node for node in nodes if isinstance(node, kinds)]

            def changed(changes: dict[object, ex.Expression]) -> Attempt:
                question = changes.get(whole_question) or rewritten(
                    whole_question, lambda n: changes.get(n) if isinstance(n, kinds) else None
                )
                return replace(attempt, question=question, is_worked=is_worked)

            if len(parts) > 1:
                for ways in zip(*(rewrite(attempt.asking(p), p) for p in parts), strict=False):
                    news = (new for _, new in ways)
                    yield (
                        ("In each part alike. In the first: ", *ways[0][0]),
                        changed(dict(zip(parts, news, strict=True))),
                    )
            for part in parts:
                for text, new in rewrite(attempt.asking(part), part):
                    yield text, changed({part: new})

        return mistake

    return decorator


def both(*events: Event) -> Event:
    parts = (part for event in events for part in conjuncts(event))
    return joined("and", parts) if events else Compound("and", ())
