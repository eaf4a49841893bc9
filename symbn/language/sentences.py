"""Events and lists of variables, from syntax."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NoReturn

from symbn.algebra.numerals import is_number
from symbn.errors import ParseError, QuestionError, UnknownName, located
from symbn.language.scope import Scope, expanded
from symbn.language.syntax import Node
from symbn.language.tokens import at
from symbn.language.variable_formulas import VariableFormulas, check_no_if, check_numeral, names_in
from symbn.model.events import Compare, Compound, Event, Is, Ranging, joined, negated, variables_of
from symbn.model.formulas import Formula, Lookup, variables_in
from symbn.model.names import Amount, timed
from symbn.model.outcomes import numbers_of
from symbn.model.potential import Potential
from symbn.model.variable import Values, Variable
from symbn.working.building import as_arithmetic
from symbn.working.calculator import Calculator


def set_members(node: Node) -> tuple[Node, ...]:
    """What `{A, B}`, `{}` or `∅` lists. Anything else is a set of one."""
    if node.kind == "brackets" and len(node.children) == 1:
        return node.children[0].children
    return () if (node.kind, node.text) == ("name", "∅") else (node,)


def _is_sequence(node: Node, first: Variable) -> bool:
    """Braces hold a set, and a state may itself be called `(0,5)`."""
    is_list = node.kind == "brackets" and node.text != "{" and len(node.children) == 1
    return is_list and timed(first.name) is not None and not first.find_state(node.source)


def _are_numbers(variable: Variable) -> bool:
    """States such as `01` are codes, which agree by name."""
    if not variable.is_numeric or any(re.match("0[0-9]", state) for state in variable.states):
        return False
    return len(set(numbers_of(variable))) == variable.size


def _checked(comparison: Compare) -> Compare:
    if not variables_of(comparison):
        raise ParseError(
            "this compares numbers alone. An event is about variables, as X + Y = 9 is."
        )
    return comparison


def _not_an_amount(_: Formula) -> NoReturn:
    raise ParseError("expected a number here, or a formula of symbols.")


@dataclass(frozen=True)
class Sentences:
    scope: Scope
    summed: frozenset[Variable] = frozenset()
    """Bound by a sum around this place: their bare names range."""
    booleans_range: bool = False
    utilities: Callable[[str], Potential | None] = dict[str, Potential]().get
    """Finds one by its name, which stands for its value in a formula."""
    counts: Callable[[str], bool] = bool
    """Whether the variable of this name agrees with another by value, where both are numbers."""
    takes_any_number: bool = False
    """Whether `X = 7` is an impossible event, and no slip, where X has a range without 7."""
    takes_digits: bool = True
    """Whether `X=1` says that a Boolean X is true. In a table it rather lacks a declaration."""
    answered: Callable[[Node], Formula | None] = lambda _: None
    """The number that a question in a comparison comes to, as in `X > E(X)`."""
    symbol: Callable[[Node], Formula | None] | None = None
    """Finds one by its name, where they may stand in events, as in `X = x` for a continuous X."""

    def ranging(self) -> "Sentences":
        """For places that want a distribution, where a bare Boolean variable cannot mean true."""
        return replace(self, booleans_range=True)

    def variables(self, nodes: Iterable[Node]) -> tuple[Variable, ...]:
        found: list[Variable] = []
        for node in (member for item in nodes for member in set_members(item)):
            if node.kind == "relation" and node.children[-1].kind == "any":
                node = node.children[0]
            with located(node.place):
                if not node.is_name and node.kind != "number":
                    raise ParseError("expected the name of a variable. Put commas between names.")
                found += map(self.scope.variable, expanded(node.text))
        return tuple(found)

    def conjunction(self, nodes: Iterable[Node]) -> Event:
        return joined("and", map(self.event, nodes))

    def event(self, node: Node) -> Event:
        with located(node.place):
            match node.kind:
                case "name" | "quoted" | "number":
                    return joined("and", map(self._named, expanded(node.text)))
                case "prefix":
                    return self._prefixed(node)
                case "relation":
                    return self._relation(node)
                case "and" | "or" | "xor":
                    return Compound(node.kind, tuple(map(self.event, node.children)))
                case "arrows":
                    return self._arrow(node)
                case "brackets" if len(node.children) == 1 and node.children[0].children:
                    return self.conjunction(node.children[0].children)
            whole = self.scope.find(node.source)
            if whole is not None:
                return self._named(node.source)
            if node.kind == "adjacent" and node.children[1].source.startswith("["):
                name = node.children[0].source
                raise ParseError(f"a step is written {name}[3], and a range of them {name}[1..3].")
            if node.kind in ("sum", "product", "power", "call") and self._has_numbers(node):
                raise ParseError(
                    f"this is a number, and no event. Compare it, as in {node.source} = 2. For a "
                    f"table of its values, define a variable in the model: V := {node.source}."
                )
            raise ParseError(
                "expected an event, such as A, ~A, X=low or A or B. Put commas between events, "
                "and quotes around a name with odd characters."
            )

    def _has_numbers(self, node: Node) -> bool:
        found = (self.scope.exactly(name.text) for name in names_in(node))
        return any(variable and variable.is_numeric for variable in found)

    def _named(self, name: str) -> Event:
        if self.utilities(name) and self.scope.find(name) is None:
            raise QuestionError(
                f"{name} is a utility, and no event. Compare it, as in P({name} > 0 | …), or ask "
                f"for E({name} | …)."
            )
        meaning = self.scope.lookup(name)
        if isinstance(meaning, Is):
            return meaning
        if meaning.true_state is None or meaning in self.summed or self.booleans_range:
            return Ranging(meaning)
        return Is(meaning, meaning.true_state)

    def _prefixed(self, node: Node) -> Event:
        (operand,) = node.children
        if node.text != "not" and operand.kind in ("name", "number"):
            # A state may itself be called +a or -1.
            signed = self.scope.find(node.text + operand.text)
            if isinstance(signed, Is):
                return signed
        inner = replace(self, booleans_range=False)
        if operand.is_name:
            events = [inner._named(name) for name in expanded(operand.text)]
        else:
            events = [inner.event(operand)]
        for place, event in enumerate(events):
            if isinstance(event, Ranging):
                variable = event.variable
                if variable.is_continuous:
                    raise QuestionError(
                        f"{variable} is a number. Compare it, as in {variable} < 0."
                    )
                if node.text == "+" and variable.true_state is not None:
                    events[place] = Is(variable, variable.true_state)
                elif variable not in self.summed:
                    raise QuestionError(
                        f"{variable} has no true and false. Name a state, as in "
                        f"{variable} != {variable.states[0]}."
                    )
        return joined("and", events if node.text == "+" else map(negated, events))

    def _arrow(self, node: Node) -> Event:
        if len(node.signs) > 1:
            raise ParseError("it is unclear which arrow comes first. Add brackets.")
        self._check_not_comparison(*node.children)
        left, right = map(self.event, node.children)
        if node.signs[0] == "iff":
            return Compound("iff", (left, right))
        return Compound("implies", (right, left) if node.signs[0] == "<-" else (left, right))

    def _check_not_comparison(self, left: Node, right: Node) -> None:
        """Refuses `X => 2`, which is a slip for `X >= 2`."""

        def is_amount(side: Node, other: Node) -> bool:
            found = self.scope.find(side.text if side.is_name else side.source)
            if not isinstance(found, Variable):
                return found is None and side.kind in ("sum", "product", "power", "call")
            is_counted = other.kind == "number" and self.counts(found.name)
            return found.is_numeric and (found.true_state is None or is_counted)

        is_doubtful = "=>" in left.place.text[left.place.end : right.place.start]
        if is_doubtful and (
            is_amount(left, right) or (left.kind == "number" and is_amount(right, left))
        ):
            raise ParseError(
                f"=> means 'implies'. For 'at least', write {left.source} >= {right.source}."
            )

    def _relation(self, node: Node) -> Event:
        if node.signs not in (("=",), ("!=",), ("in",)):
            return self._comparison(node.children, node.signs)
        (sign,), (left, right) = node.signs, node.children
        if interval := self._interval(left, right, node):
            return interval if sign == "in" else negated(interval)
        is_variable = left.is_name or (left.kind == "number" and self.scope.find(left.text, False))
        # In a student's shorthand, XY=12 may give two states.
        is_product = self.letters(left) and not self.scope.initials(left.text)
        if not is_variable or self.utilities(left.text) or is_product:
            if sign == "in" or (right.kind, right.text) == ("brackets", "{"):
                member = joined(
                    "or", (self._comparison((left, m), "=") for m in set_members(right))
                )
                return negated(member) if sign == "!=" else member
            return self._comparison(node.children, node.signs)
        variables = self.variables([left])
        if sign != "in" and _is_sequence(right, variables[0]):
            sequence = self._sequence(variables, right)
            return sequence if sign == "=" else negated(sequence)
        events: list[Event] = []
        for variable in variables:
            if sign == "in" or (sign == "!=" and (right.kind, right.text) == ("brackets", "{")):
                member = joined("or", (self._equal(variable, m) for m in set_members(right)))
                events.append(member if sign == "in" else negated(member))
            elif right.kind == "any" and sign == "=":
                events.append(Ranging(variable))
            else:
                equal = self._equal(variable, right)
                if isinstance(equal, Compare):
                    events.append(replace(equal, relations=(sign,)))
                    continue
                events.append(equal if sign == "=" else negated(equal))
        return joined("and", events)

    def _interval(self, left: Node, right: Node, node: Node) -> Event | None:
        """`X in [0, 2]`, with or without `not`, where X is continuous. Else brackets hold a set."""
        if right.kind != "brackets" or right.text == "{":
            return None
        if not re.search(r"(?i)\bin\b|[∈∉]", node.place.text[left.place.end : right.place.start]):
            return None
        found = (self.scope.find(name.text, states=False) for name in names_in(left))
        if not any(isinstance(own, Variable) and own.is_continuous for own in found):
            return None
        if len(ends := set_members(right)) != 2:
            raise ParseError("an interval has two ends, as in X in [0, 2].", right.place)
        sign = "<=" if right.text == "[" else "<"
        return self._comparison((ends[0], left, ends[1]), (sign, sign))

    def _is_formula(self, variable: Variable, node: Node) -> bool:
        """Whether what stands after `X =` is arithmetic, and not a misspelt state."""
        has_variable = any(self.scope.exactly(name.text) for name in names_in(node))
        return variable.is_numeric or (variable.true_state is not None and has_variable)

    def formula(
        self,
        node: Node,
        symbol: Callable[[Node], Formula | None] | None = None,
        nested: Callable[[Node], Formula | None] | None = None,
    ) -> Formula:
        """Arithmetic on variables and numbers, and on the names and calls that these two know.

        A variable is the random one, even within a sum over it.
        """
        plain = replace(self, summed=frozenset(), booleans_range=False)

        def other(name: Node) -> Formula | None:
            return symbol(name) if symbol else None

        def letters(name: Node) -> list[Node]:
            found = self.letters(name, takes_symbol=symbol is not None)
            return found if found and not other(name) else []

        check_no_if(node, lambda name: self.scope.find(name.text) or other(name))
        reader = VariableFormulas(
            lambda own: other(own) or self._operand(own),
            plain.event,
            self.scope.exactly,
            nested or self.answered,
            letters,
        )
        return reader.formula(node)

    def letters(self, node: Node, takes_symbol: bool = False) -> list[Node]:
        """The factors of `XY`, if nothing has that name. The first may be a symbol, as in `aX`."""
        text, scope = node.text, self.scope
        if node.kind != "name" or len(text) < 2 or not all(map(scope.exactly, text[1:])):
            return []
        is_scaled = takes_symbol and text[0].islower() and text[1].isupper()
        is_taken = scope.find(text) or self.utilities(text)
        if is_taken or not (is_scaled or scope.exactly(text[0])):
            return []
        places = (at(node.place, n, n + 1) for n in count(node.place.start))
        return [Node("name", place, letter) for letter, place in zip(text, places, strict=False)]

    def _operand(self, node: Node) -> Formula:
        if utility := self.utilities(node.text):
            return Lookup(utility.name, utility.scope, tuple(utility.values.flat))
        if self.scope.find(node.text) is None and len(node.text) == 1 and node.text.islower():
            raise UnknownName(
                f"no variable is called '{node.text}'. Only variables and numbers can stand here, "
                "and no symbols."
            )
        variable = self.scope.variable(node.text)
        if variable in self.summed and variable.name != node.text:
            raise ParseError(
                f"it is unclear whether {node.text} is the variable or the state that the sum has "
                f"reached. Write {variable}, with {variable} after the bar for the latter."
            )
        return variable

    def _comparison(self, sides: Sequence[Node], signs: Sequence[str]) -> Event:
        named = (self.scope.find(side.text) for side in sides if side.is_name)
        if "in" in signs or any(isinstance(meaning, Is) for meaning in named):
            raise ParseError(
                "states are names, so an event takes one =, != or in, as in X=low or "
                "X in {low, mid}. Put a name with odd characters in quotes."
            )
        is_plain = any(self.scope.exactly(name.text) for side in sides for name in names_in(side))
        formulas = (self.formula(side, self.symbol if is_plain else None) for side in sides)
        return _checked(Compare(tuple(formulas), tuple(signs)))

    def _at_amount(self, variable: Variable, node: Node) -> Event:
        """A continuous variable is equal to a number, a closed form, or a formula of others."""
        if (formula := self.formula(node, self.symbol)) == variable:
            raise ParseError(
                f"{node.source} is the variable itself. Write its value as a number or a small "
                f"letter, as in {variable}=y or {variable}=y1.",
                node.place,
            )
        if variables_in(formula):
            return Compare((variable, formula), ("=",))
        is_decimal = re.fullmatch(r"-?[0-9]+\.[0-9]+", node.source)
        with located(node.place):
            value = Calculator().value(as_arithmetic(formula, _not_an_amount), {})
        return Is(variable, Amount(value, node.source if is_decimal else None))

    def _sequence(self, variables: tuple[Variable, ...], node: Node) -> Event:
        """`O[1..3] = (a, b, a)`: one state for each step."""
        states = set_members(node)
        if len(states) != len(variables):
            raise ParseError(
                f"a sequence has one state for each step, and here are {len(states)} for "
                f"{len(variables)}. Write it like O[1..3] = (a, b, a).",
                node.place,
            )
        return joined("and", map(self._equal, variables, states))

    def _equal(self, variable: Variable, node: Node) -> Event:
        """`variable` is in the state so named or, as in `Die1 = Die2`, agrees with another."""
        if variable.is_continuous:
            return self._at_amount(variable, node)
        name = node.text if node.is_name else node.source
        if name not in variable.states and node.is_name:
            other = self.scope.find(name, states=False)
            if other == variable and variable in self.summed:
                return Ranging(variable)
            if isinstance(other, Variable) and other != variable and not variable.find_state(name):
                by_value = other.name == name and (self.counts(name) or self.counts(variable.name))
                if by_value and _are_numbers(variable) and _are_numbers(other):
                    return Compare((variable, other), ("=",))
                shared = [state for state in variable.states if state in other.states]
                if shared and other.name == name:
                    pairs = (Compound("and", (Is(variable, s), Is(other, s))) for s in shared)
                    return joined("or", pairs)
                if other.name == name and all(
                    v.true_state or v.is_numeric for v in (variable, other)
                ):
                    return Compare((variable, other), ("=",))
        if name not in variable.states:
            check_numeral(node, self.scope.exactly)
        is_formula = not (node.is_name or node.kind == "any" or is_number(name))
        if self.takes_any_number and isinstance(variable.states, Values) and is_number(name):
            is_formula = not variable.find_number(name)
        is_formula = is_formula or (variable.is_numeric and bool(self.letters(node)))
        if is_formula and not variable.find_state(name) and self._is_formula(variable, node):
            return _checked(Compare((variable, self.formula(node)), ("=",)))
        if self.takes_digits and variable.true_state and name in ("0", "1"):
            name = variable.find_state(name) or variable.truth(name == "1")
        with located(node.place):
            return Is(variable, variable.state(name))
