"""Questions, from text to a tree with every name resolved."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Literal, NamedTuple, Protocol, cast

import sympy

from symbn.algebra import normal
from symbn.algebra.arithmetic import FUNCTIONS, substitute
from symbn.algebra.numbers import Value
from symbn.errors import ParseError, Place, QuestionError, SymbnError, UnknownName, located
from symbn.language import structure
from symbn.language.big_sums import with_sums_as_calls
from symbn.language.counterfactuals import Counterfactuals
from symbn.language.formulas import Formulas
from symbn.language.number_reader import NumberReader
from symbn.language.scope import Scope
from symbn.language.sentences import Sentences
from symbn.language.symbols import Symbols
from symbn.language.syntax import Node, parse_tokens
from symbn.language.tokens import tokenize
from symbn.language.weights import factors_by_word, read_weight
from symbn.model.base import Model
from symbn.model.events import ALWAYS, Event, Is, Ranging, conjuncts, ranging_in, variables_of
from symbn.model.evidence import Do, Evidence, Given, Soft
from symbn.model.potential import Potential
from symbn.model.statement import Statement
from symbn.model.variable import Variable
from symbn.working import expressions as ex
from symbn.working.partition import LETTER, Partition, has_letter

_SOFT = ("jeffrey", "factor", "likelihood")
_USAGE = {
    "P": "P(A, B | C)",
    "θ": "θ(B | A)",
    "sum": "sum(B: P(A, B))",
    "diff": "diff(P(A), p)",
    "limit": "limit(P(A), k -> oo)",
    "solve": "solve(P(A) = 1/2, p)",
    "do": "P(Y | do(X=1))",
    **{name: f"P(A | {name}(B: 3/4, ~B: 1/4))" for name in _SOFT},
}
_SPELLINGS = {name.lower(): name for name in (*_USAGE, *FUNCTIONS)}
_SPELLINGS |= {"pr": "P", "prob": "P"}
_LONE_WORD = re.compile(
    r"(?P<word>[^\W\d]\w+|\w++(?:[- ](?!where\b)\w++)+)(?P<call>\(.*\))?(?: where .*)?"
)


def function_name(word: str) -> str | None:
    """The built-in function that a word calls. One of a single letter is always a capital."""
    return None if len(word) == 1 and word.islower() else _SPELLINGS.get(word.lower())


def _called(node: Node) -> str | None:
    return _SPELLINGS.get(node.text.lower()) if node.kind == "call" else None


def _misused(call: Node, word: str, usage: str) -> ParseError:
    return ParseError(f"{word} is written like this: {usage}.", call.place)


class _Introducing(Formulas):
    """Numbers in which a new name is a new symbol."""

    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols

    def name(self, node: Node) -> ex.Expression:
        return ex.Constant(self._symbols.introduce(node))


class Kind(NamedTuple):
    """A kind of question that a topic adds. It is listed under the word that calls it, or under ⊥.

    `read` gets the call, the bare word if `may_be_bare`, or the line with the ⊥.
    """

    usage: str
    read: Callable[["Reader", Node], ex.Question]
    may_be_bare: bool = False
    is_quantity: bool = False
    """Whether `read` can give a `Quantity`, so that the word may stand in arithmetic."""
    takes_formulas: bool = False
    """If so, it may stand in such a formula too, and its brackets may be square."""


class Vocabulary(Protocol):
    """The kinds of question that topics add."""

    def find(self, word: str, is_symbol: bool = False) -> Kind | None:
        """`is_symbol` says that the model has a symbol of this name."""

    def words(self) -> Iterable[str]: ...


class Reader(NumberReader):
    """Reads one question about one model."""

    def __init__(self, model: Model, vocabulary: Vocabulary) -> None:
        self.model, self._vocabulary = model, vocabulary
        self.symbols = Symbols(model)
        self.numbers = _Introducing(self.symbols)
        self.sentences = Sentences(Scope.of(model), utilities=model.utilities.get)
        self.targets_range = False
        """Whether a bare name before a bar is the variable, and not its being true."""

    @cached_property
    def functions(self) -> tuple[str, ...]:  # type: ignore[override]
        return (*_USAGE, *FUNCTIONS, *self._vocabulary.words())

    def is_function(self, word: str) -> bool:
        if word in ("p", "θ"):
            return not self.symbols.is_of_model(word)
        if word in normal.NAMES and self.model.is_continuous:
            return not self.symbols.is_of_model(word)
        is_own = self._is_factor(word) or self._is_total(word)
        return is_own or function_name(word) is not None or self._kind(word) is not None

    @cached_property
    def _factors(self) -> dict[str, list[Potential]]:
        return factors_by_word(self.model)

    def _is_factor(self, word: str) -> bool:
        """A symbol of the same name comes first, and so does a built-in function."""
        return not function_name(word) and word in self._factors and not self._is_symbol_named(word)

    def _is_total(self, word: str) -> bool:
        return word == LETTER and has_letter(self.model) and word not in self.symbols.introduced

    def _weight(self, call: Node) -> ex.Weight | None:
        """An entry such as `f1(A=0, B=1)`, `f1(0, 1)` or `f1(A, B)`, if the call is one.

        A factor may be called H. It is then meant only where each of its variables has a state.
        """
        if call.kind != "call" or not self._is_factor(call.text):
            return None
        is_shared = self._kind(call.text) is not None or self._is_total(call.text)
        try:
            weight = read_weight(self._factors[call.text], call, self.sentences)
        except SymbnError:
            if is_shared:
                return None
            raise
        is_open = not self.sentences.summed.issuperset(ex.free_variables(weight))
        return None if is_shared and (is_open or call.text != weight.factor) else weight

    def whole_event(self, call: Node) -> Event:
        """All that stands in the brackets of a call, which may have none."""
        (items,) = self.sections(call, "") if call.kind == "call" else [()]
        return self.sentences.conjunction(items) if items else ALWAYS

    def parse(self, place: Place) -> Node:
        tokens = tokenize(place, self.is_function, self._is_symbol_named)
        if any(token[:2] in (("OPEN", "["), ("OPEN", "{")) for token in tokens):
            plain = Sentences(self.sentences.scope, symbol=self._event_symbols)
            tokens = Counterfactuals(self.model, plain, place, self._takes_formulas).joined(tokens)
        for number, (name, bracket) in enumerate(pairwise(tokens)):
            is_square = name.type == "NAME" and bracket[:2] == ("OPEN", "[")
            if is_square and self._takes_formulas(name.text):
                tokens[number] = name._replace(type="FUNCTION")
        return parse_tokens(with_sums_as_calls(tokens, self._is_symbol_named), place)

    def _takes_formulas(self, word: str) -> bool:
        kind = self._kind(word)
        return kind is not None and kind.takes_formulas

    def _is_symbol_named(self, word: str) -> bool:
        return self.symbols.is_of_model(word)

    def _kind(self, word: str) -> Kind | None:
        # Looking loads all the kinds. Of the built-in words, only soft evidence is ever one too.
        if function_name(word) not in (None, *_SOFT):
            return None
        return self._vocabulary.find(word, self._is_symbol_named(word))

    def misused(self, call: Node) -> ParseError:
        kind, name = self._kind(call.text), _called(call) or call.text
        return _misused(call, name, kind.usage if kind else _USAGE.get(name, f"{name}(A=1, B=0)"))

    def sections(self, call: Node, *shapes: str) -> list[tuple[Node, ...]]:
        """The items of a call that has one of these shapes, such as `;|`, padded to the longest."""
        if "".join(call.signs) not in shapes or (call.signs and not call.children[0].children):
            raise self._misuse(call)
        sections = [section.children for section in call.children]
        if not all(sections[1:]):
            raise ParseError(f"nothing follows '{call.signs[-1]}'. Add it, or leave the sign out.")
        return sections + [()] * (max(map(len, shapes)) + 1 - len(sections))

    def _misuse(self, call: Node) -> ParseError:
        """There, a built-in word comes before a topic's."""
        name = _called(call)
        return _misused(call, name, _USAGE[name]) if name in _USAGE else self.misused(call)

    def read(self, line: Node) -> ex.Question:
        with located(line.place):
            try:
                question = self.question(line)
                self.symbols.check()
            except (ParseError, UnknownName):
                self._check_word(line.source.strip())
                raise
        return question

    def _check_word(self, text: str) -> None:
        """Refuses a question that is only a word: one that is misspelt, or lacks its brackets."""
        lone = _LONE_WORD.fullmatch(text)
        if lone is None or self.model.find_variable(typed := lone["word"]) is not None:
            return
        parts = re.split("[- ]", typed)
        if any(map(self._is_symbol_named, parts)) or (lone["call"] and len(parts) == 1):
            return
        known = (*self.functions, *self.symbols.of_model)
        words = {word.replace("_", "").lower(): word for word in known}
        plain = "".join(parts).replace("_", "").lower()
        near = get_close_matches(
            plain[:100], words, 1, 1 if lone["call"] or not plain[3:] else 0.75
        )
        if not near or self._is_symbol_named(word := words[near[0]]):
            return
        kind = self._kind(word)
        is_bare = kind is not None and kind.may_be_bare
        usage = kind.usage if kind else _USAGE.get(word, f"{word}(2)")
        if word.lower() != typed.lower():
            meant = f"'{word}'" if is_bare else usage
            raise UnknownName(f"no question is called '{typed}'. Did you mean {meant}?") from None
        if not is_bare:
            raise UnknownName(f"{word} is written like this: {usage}.") from None

    def question(self, node: Node) -> ex.Question:
        """A whole line, or the inside of brackets."""
        if node.signs and node.signs[-1] == "where":
            body = replace(node, children=node.children[:-1], signs=node.signs[:-1])
            return ex.Where(self.question(body), self._bindings(node.children[-1]))
        if "⊥" in node.signs and (kind := self._kind("⊥")):
            return kind.read(self, node)
        only = node.only()
        if only is None:
            if not any(section.children for section in node.children):
                raise ParseError("the question is empty. Ask something like P(A | B).")
            raise ParseError("expected one question, such as P(A, B | C).")
        with located(only.place):
            if only.kind == "relation":
                if "in" in only.signs:
                    raise ParseError("'in' belongs inside an event, as in P(X in {low, mid}).")
                relations = cast(tuple[ex.Relation, ...], only.signs)
                return ex.Comparison(tuple(map(self.expression, only.children)), relations)
            if only.kind == "brackets":
                return self.question(only)
            if weight := self._weight(only):
                return weight
            kind = self._kind(only.text) if only.kind in ("call", "name") else None
            if kind and (only.kind == "call" or kind.may_be_bare):
                return self._read_kind(kind, only)
            if _called(only) == "solve":
                return self._solve(only)
        return self.expression(only)

    def _read_kind(self, kind: Kind, node: Node) -> ex.Question:
        outer = self._is_about_model
        self._is_about_model = outer and kind.takes_formulas
        try:
            return kind.read(self, node)
        finally:
            self._is_about_model = outer

    def not_a_number(self, node: Node) -> str:
        if steps := re.fullmatch(r"([0-9]+)\s*:\s*([0-9]+)", node.source):
            return f"expected a number here. A run of steps is written [{steps[1]}..{steps[2]}]."
        return f"expected a number here. For the probability of an event, write P({node.source})."

    def name(self, node: Node) -> ex.Expression:
        kind = self._kind(node.text) if node.kind == "name" and len(node.text) > 1 else None
        if kind and kind.may_be_bare and kind.is_quantity:
            return cast(ex.Expression, kind.read(self, node))
        if node.kind == "name" and self._is_total(node.text):
            return Partition.of(self.model)
        return self._summed_value(node, may_be_boolean=True) or ex.Constant(self.symbols.use(node))

    def _may_be_nested(self, call: Node) -> bool:
        kind = self._kind(call.text)
        return kind.takes_formulas if kind else _called(call) == "P"

    def is_symbol(self, name: Node, product: Node) -> bool:
        return name.text in self.symbols.of_model or (
            len(name.text) == 1 and product.children[1].only() is not None
        )

    def brackets(self, node: Node) -> ex.Expression:
        inner = body = self.question(node)
        while isinstance(body, ex.Where):
            body = body.body
        if not isinstance(body, ex.Expression):
            raise ParseError("this is not a number, so it cannot stand inside arithmetic.")
        return cast(ex.Expression, inner)

    def call(self, node: Node) -> ex.Expression:
        if weight := self._weight(node):
            return weight
        if self._is_total(node.text):
            return Partition.of(self.model, [self.whole_event(node)])
        name = _called(node)
        readers: dict[str | None, Callable[[Node], ex.Expression]] = {
            "P": lambda node: ex.Probability(*self.conditional(node)),
            "θ": self._entry,
            "sum": self._sum,
            "diff": self._derivative,
            "limit": self._limit,
        }
        kind = self._kind(node.text)
        if (
            kind
            and kind.is_quantity
            and isinstance(found := self._read_kind(kind, node), ex.Expression)
        ):
            return found
        if name == "solve" or kind:
            raise ParseError(f"{node.text} is no part of a formula: it must be the whole question.")
        if name in ("do", *_SOFT):
            raise self._misuse(node)
        return readers.get(name, super().call)(node)

    def conditional(self, node: Node) -> tuple[Event, Given]:
        """The inside of `P(event | evidence)`."""
        if node.signs.count("|") > 1:
            raise ParseError("only one bar may stand here. Write 'or' for a choice of events.")
        targets, given = self.sections(node, "", "|")
        if not targets or any(target.kind == "call" for target in targets):
            calls = (t for t in targets if t.kind == "call" and _called(t) not in FUNCTIONS)
            raise self._misuse(next(calls, node))
        sentences = self._comparing().ranging() if self.targets_range else self._comparing()
        return sentences.conjunction(targets), self.given(given)

    def _entry(self, node: Node) -> ex.Expression:
        event, given = self.conditional(node)
        settings = [item for item in (event, *given) if isinstance(item, Is | Ranging)]
        if len(settings) <= len(given):
            raise self._misuse(node)
        return ex.Entry(settings[0], tuple(settings[1:]))

    def given(self, nodes: Sequence[Node]) -> Given:
        return tuple(map(self._evidence, nodes))

    def _evidence(self, node: Node) -> Evidence:
        name = _called(node)
        if name not in ("do", *_SOFT):
            if node.kind == "adjacent" and node.children[1].kind == "brackets":
                # Most likely a misspelt function, which `expression` will name.
                self.expression(node)
            return self._comparing(takes_any_number=False).event(node)
        (items,) = self.sections(node, "")
        if not items or any((item.kind == "pair") == (name == "do") for item in items):
            raise self._misuse(node)
        if name == "do":
            return Do(replace(self.sentences, symbol=self._event_symbols).conjunction(items))
        events = tuple(self.sentences.event(item.children[0]) for item in items)
        for event, item in zip(events, items, strict=True):
            if free := [v for v in ranging_in(event) if v not in self.sentences.summed]:
                raise QuestionError(
                    f"{name} needs a state here, as in {free[0]}={free[0].states[0]}.", item.place
                )
        weights = tuple(self.numbers.constant(item.children[1]) for item in items)
        return Soft(cast(Literal["factor"], name), events, weights)

    def _sum(self, node: Node) -> ex.Expression:
        (items,) = self.sections(node, "")
        if not items or items[-1].signs != (":",):
            raise self._misuse(node)
        last, body = items[-1].children
        variables = self.sentences.variables([*items[:-1], last])
        if len(set(variables)) < len(variables):
            raise QuestionError("a variable stands twice before the colon. List it once.")
        outer = self.sentences
        self.sentences = replace(outer, summed=outer.summed | set(variables))
        try:
            return ex.Sum(variables, self.expression(body))
        finally:
            self.sentences = outer

    def known_and_given(self, nodes: Sequence[Node]) -> tuple[ex.Variables, Given]:
        """After the bar of an entropy a name is a variable, unless a sum sets it."""
        known: list[Variable] = []
        given: list[Evidence] = []
        for node in nodes:
            if node.is_name or node.kind == "brackets" or node.source.endswith("*"):
                parts = conjuncts(self.sentences.ranging().event(node))
                if all(isinstance(part, Ranging) for part in parts):
                    variables = variables_of(*parts)
                    known += (v for v in variables if v not in self.sentences.summed)
                    given += (Ranging(v) for v in variables if v in self.sentences.summed)
                    continue
            given.append(self._evidence(node))
        return tuple(known), tuple(given)

    def some_variables(self, nodes: Sequence[Node], call: Node) -> ex.Variables:
        variables = self.sentences.variables(nodes)
        if not variables:
            raise self._misuse(call)
        return variables

    def templates(self) -> Sentences:
        """Names of a model over time, where `Rain` means `Rain[t]`."""
        model = self.model
        if not model.runs_over_time:
            return self.sentences

        def find(name: str) -> Variable | None:
            table = model.tables.get(f"{name}[t]") or model.tables.get(name)
            return table.variable if table else None

        return Sentences(Scope(model.variables, find))

    def _two_arguments(self, node: Node) -> tuple[Node, Node]:
        items = [item for section in self.sections(node, "", ";") for item in section]
        if len(items) != 2:
            raise self._misuse(node)
        return items[0], items[1]

    def _derivative(self, node: Node) -> ex.Expression:
        body, symbol = self._two_arguments(node)
        return ex.Derivative(self.expression(body), self.symbols.subject(symbol))

    def _limit(self, node: Node) -> ex.Expression:
        body, approach = self._two_arguments(node)
        if approach.signs != ("->",):
            raise self._misuse(node)
        name, point = approach.children
        symbol = self.symbols.subject(name)
        if point.source.lstrip("+-").lower() in ("oo", "∞", "inf", "infinity"):
            value = -sympy.oo if point.source.startswith("-") else sympy.oo
        else:
            value = self.numbers.constant(point)
        if value.has(symbol):
            raise QuestionError(f"{symbol} cannot approach something that depends on it.")
        return ex.Limit(self.expression(body), symbol, value)

    def _solve(self, node: Node) -> ex.Question:
        equation, symbol = self._two_arguments(node)
        if equation.signs != ("=",):
            raise self._misuse(node)
        left, right = map(self.expression, equation.children)
        return ex.Solve(left, right, self.symbols.subject(symbol))

    def statement(self, node: Node) -> Statement:
        """`(X, Z, Y)` with the conditioning set in the middle, or `(X _|_ Y | Z)`."""
        return structure.statement(self.sentences, node)

    def _bindings(self, section: Node) -> ex.Bindings:
        values: dict[sympy.Symbol, Value] = {}
        for item in section.children or (section,):
            if item.signs != ("=",):
                raise ParseError("write values like this: where p = 1/10, q = .3", item.place)
            symbol = self.symbols.subject(item.children[0])
            if symbol in values:
                raise QuestionError(f"{symbol} is given two values. Keep one.", item.place)
            values[symbol] = self.numbers.constant(item.children[1])
        needs = {s: (value.free_symbols & values.keys()) - {s} for s, value in values.items()}
        try:
            for symbol in TopologicalSorter(needs).static_order():
                values[symbol] = substitute(values[symbol], {s: values[s] for s in needs[symbol]})
        except CycleError:
            raise QuestionError(
                "these values refer to each other in a circle.", section.place
            ) from None
        return tuple(values.items())


def whole(text: str) -> Place:
    """A question that was typed by itself."""
    if not isinstance(text, str):
        raise QuestionError(f"a question is text, such as 'P(A | B)', not {text!r}.")
    return Place(text, 0, len(text))
