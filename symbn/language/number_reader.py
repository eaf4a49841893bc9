"""The part of reading a question in which variables stand for their values."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace

import sympy

from symbn.errors import QuestionError, UnknownName
from symbn.inference.conditioned import Options
from symbn.language.formulas import Formulas
from symbn.language.scope import expanded
from symbn.language.sentences import Sentences
from symbn.language.symbols import Symbols
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.formulas import Formula, Nested, Number
from symbn.model.names import folded
from symbn.model.variable import Variable
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator
from symbn.working.numeric import value_over, with_values

_SMALL_LETTER = re.compile(r"[^\W\d_]_?[0-9]*")


def _is_small(name: str) -> bool:
    return bool(_SMALL_LETTER.fullmatch(name)) and name.islower()


class NumberReader(Formulas, ABC):
    sentences: Sentences
    symbols: Symbols
    model: Model
    _is_about_model = True
    """False inside a question such as `learned(…)`, which may ask its parts of another model."""

    @abstractmethod
    def _is_symbol_named(self, word: str) -> bool: ...

    @abstractmethod
    def _is_total(self, word: str) -> bool:
        """Whether it is the Z of a Markov network."""

    @abstractmethod
    def _may_be_nested(self, call: Node) -> bool:
        """Whether it is a question that may stand in a formula."""

    def expression(self, node: Node) -> ex.Expression:
        return (node.is_name and self._summed_value(node)) or super().expression(node)

    def _summed_value(self, name: Node, may_be_boolean: bool = False) -> ex.Expression | None:
        """Within a sum over X, the number of the state that the sum has reached."""
        summed = self.sentences.summed
        variable = self.sentences.scope.find(name.text, states=False) if summed else None
        if not isinstance(variable, Variable) or variable not in summed:
            return None
        is_number = may_be_boolean if variable.true_state else variable.is_numeric
        is_taken = self._is_symbol_named(name.text) or self._is_total(name.text)
        is_own = folded(name.text) == folded(variable.name)
        return value_over(variable, [variable]) if is_number and is_own and not is_taken else None

    def formula(self, node: Node) -> Formula:
        """Arithmetic on variables, symbols, and questions such as E(X)."""
        return self._comparing().formula(node, self._other_than_variable, self._nested)

    def _comparing(self, takes_any_number: bool = True) -> Sentences:
        """For the events of a question, which may say more than those of a file."""
        return replace(
            self.sentences,
            takes_any_number=takes_any_number,
            answered=self._answered,
            symbol=self._event_symbols,
        )

    @property
    def _event_symbols(self) -> Callable[[Node], Formula | None] | None:
        return self._symbol_in_event if self.model.is_continuous else None

    def _symbol_in_event(self, name: Node) -> Formula | None:
        """In `X = x` the small letter is a value, though elsewhere it may be taken for X."""
        text = name.text
        if self.model.find_variable(text) or not (_is_small(text) or self._is_symbol_named(text)):
            return None
        return Number(self.symbols.introduce(name))

    def _answered(self, call: Node) -> Formula | None:
        """An event is a fixed set of worlds, so a question in it gives way to its value at once."""
        nested = self._nested(call) if self._is_about_model else None
        if not isinstance(nested, Nested):
            return None
        found = None if nested.scope else with_values(nested, Evaluator(self.model, Options()))
        if not (isinstance(found, Number) and found.value.is_number):
            raise QuestionError(
                f"a comparison takes numbers, and {call.source} depends on a symbol or a variable. "
                "Write the number in its place."
            )
        return found

    def _other_than_variable(self, name: Node) -> Formula | None:
        """A small letter that means nothing else is a new symbol."""
        outer, text = self.sentences, name.text
        if outer.scope.exactly(text) or outer.utilities(text):
            return None
        self.sentences = replace(outer, summed=frozenset())
        try:
            found = self.name(name)
        except UnknownName:
            return None
        finally:
            self.sentences = outer
        if found == ex.Constant(sympy.Symbol(text)) and not self._is_symbol_named(text):
            self.symbols.forget(name)
            is_new = _is_small(text) and not outer.scope.find(text)
            return Number(self.symbols.introduce(name)) if is_new else None
        if isinstance(found, ex.Constant):
            return Number(found.value)
        return (
            None if isinstance(found, ex.Named) else Nested(found, ex.free_variables(found), text)
        )

    def _nested(self, call: Node) -> Formula | None:
        """As in E(E(X | Y)), where a bare Y is the variable, even if it is Boolean."""
        if not self._may_be_nested(call):
            return None
        if call.signs[-1:] == ("|",):
            call = replace(call, children=(*call.children[:-1], self._ranging(call.children[-1])))
        outer = self.sentences
        self.sentences = replace(outer, summed=frozenset())
        try:
            question = self.call(call)
        finally:
            self.sentences = outer
        return Nested(question, ex.free_variables(question), call.source)

    def _ranging(self, node: Node) -> Node:
        """A list of conditions, with `Y=*` for each bare Y."""
        if node.kind in ("items", "brackets"):
            return replace(node, children=tuple(map(self._ranging, node.children)))
        if node.is_name and isinstance(self.sentences.scope.find(expanded(node.text)[0]), Variable):
            return Node("relation", node.place, "", (node, Node("any", node.place, "*")), ("=",))
        return node
