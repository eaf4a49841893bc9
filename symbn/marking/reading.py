"""Formulas as students write them: with short forms, names of their own, and vectors."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import sympy

from symbn import limits
from symbn.algebra.numbers import ONE
from symbn.asking.asking import guarded
from symbn.asking.attempts import rewritten
from symbn.asking.queries import unwrapped
from symbn.asking.reading.hyperbolic import HYPERBOLIC, as_exponentials
from symbn.asking.topics import VOCABULARY
from symbn.errors import ParseError, SymbnError, TooLarge, UnknownName
from symbn.language.prose.claims import Choices
from symbn.language.prose.lexicon import Lexicon, name_key
from symbn.language.prose.markup import UNNORMALISED
from symbn.language.prose.names import ShortNames, ShortSentences
from symbn.language.questions import Reader, function_name, whole
from symbn.language.symbol_names import SymbolNames
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.events import Assignment, Event, Is, Ranging, atoms, conjuncts, fixed_states
from symbn.model.variable import Variable, worlds_of
from symbn.render.documents import plain
from symbn.topics.decisions.expected_utility import ExpectedUtility
from symbn.working import expressions as ex
from symbn.working.building import at_states, mapped, table_rows, times
from symbn.working.partition import LETTER, WORD, Partition
from symbn.working.quantities import Quantity

Arguments: TypeAlias = tuple[Is | Ranging, ...]

CONSTANTS = "alpha", "eta", "beta", "c", "C", "k", "K", "Z", "z", "N", "const"
"""Letters that stand for a normalising constant, unless they are given another meaning."""
WEIGHT_OF_EVIDENCE = "Z is the weight of the evidence"
_CALL = re.compile(r"([^\W\d]\w*)\(([^()]*)\)")
_MAXIMUM = re.compile(r"\bmax_(?!(?:message|product)\b)")


@dataclass(frozen=True, slots=True)
class Vector(ex.Expression):
    """`<0.2, 0.8>`: a value for each state of a variable."""

    entries: tuple[ex.Expression, ...]


def length_of(expression: ex.Expression) -> int:
    """Of the vectors in it. 0 if it has none."""
    lengths = {len(node.entries) for node in ex.walk(expression) if isinstance(node, Vector)}
    if len(lengths) > 1:
        raise ParseError("these vectors differ in length.")
    return max(lengths, default=0)


def entry(expression: ex.Expression, place: int) -> ex.Expression:
    if isinstance(expression, Vector):
        return entry(expression.entries[place], place)
    return mapped(expression, lambda part: entry(part, place))


def with_states(expression: ex.Expression, new: Mapping[Is, Is | Ranging]) -> ex.Expression:
    """With other events in the place of these, but not inside a vector."""

    def change(part: object) -> object:
        if isinstance(part, Is):
            return new.get(part)
        return part if isinstance(part, Vector | ex.Constant) else None

    return rewritten(expression, change)


class Factor(NamedTuple):
    """What a name was given, for these states of its arguments."""

    arguments: Arguments
    body: ex.Expression


class WorkingReader(Reader):
    """Names are replaced by what they stand for, so that nothing else meets them.

    A constant that normalises stays, as an `ex.Named`.
    """

    def __init__(
        self, model: Model, choices: Choices | None = None, question: ex.Question | None = None
    ) -> None:
        """The symbols of the `question` may be used, and its variables are the likelier ones."""
        super().__init__(model, VOCABULARY)
        events = (
            (atom for own in ex.own_events(question) for atom in atoms(own)) if question else ()
        )
        settings = [own for own in events if isinstance(own, Is)]
        self.names = ShortNames(model, ex.mentioned(question) if question else (), settings)
        nodes = ex.walk(unwrapped(question)) if question else ()
        self._quantities = [own for own in nodes if isinstance(own, Quantity)]
        self.choices = choices or Choices()
        self.sentences = self._plain_sentences()
        self.symbols.of_model |= {own.name: own for own in _symbols_of(question)}
        self._spellings = SymbolNames(self.symbols.of_model)
        self.factors: dict[str, list[Factor]] = {}
        self.find_name: Callable[[str], ex.Expression | None] = lambda key: None
        """Asked for a name that has no value yet."""
        self.used: set[str] = set()
        self.evidence: Sequence[Event] = ()
        """What is observed in the question, or in what the working seems to be after."""
        self.unreadable: dict[str, str] = {}
        """Names that stand in for notation which could not be read, each with the reason."""
        self._opaque: dict[str, str] = {}
        self._size = 0

    def _plain_sentences(self) -> ShortSentences:
        return ShortSentences(self.names, utilities=self.model.utilities.get)

    def lexicon(self) -> Lexicon:
        def is_query(word: str) -> bool:
            kind = self._kind(word)
            return kind is not None and (not kind.is_quantity or word.lower() in ("mpe", "map"))

        lexicon = Lexicon(self.names, self._spellings, super().is_function, is_query, self.choices)
        lexicon.is_factor = self._is_factor
        lexicon.learn([LETTER] if self._is_total(LETTER) else ())
        lexicon.learn(filter(self._akin, {word for own in self._quantities for word in own.kin}))
        return lexicon

    def _is_total(self, word: str) -> bool:
        return super()._is_total(word) or (word == UNNORMALISED and not self.model.is_normalised)

    def other_quantities(self, said: Iterable[str], subject: ex.Expression) -> list[str]:
        """The words that are questions by themselves, as `treewidth` is, but not this one."""
        own = plain((subject,)).lower() + (WORD if isinstance(subject, Partition) else "")
        return [
            word
            for word in map(str.lower, said)
            if word not in own and self._is_bare_quantity(word)
        ]

    def _akin(self, word: str) -> ex.Expression | None:
        is_free = not self.model.find_variable(word) and word not in self.symbols.of_model
        found = {own.akin(self.model, word) for own in self._quantities if is_free} - {None}
        return found.pop() if len(found) == 1 else None

    def _is_bare_quantity(self, word: str) -> bool:
        kind = self._kind(word)
        is_idle = word.lower() == WORD and self.model.is_normalised
        return kind is not None and kind.may_be_bare and kind.is_quantity and not is_idle

    def _is_factor(self, word: str) -> bool:
        """In working on a Bayesian network, `f_X` is a name for the writer to give."""
        is_own = not self.model.is_normalised or word in self.model.utilities
        return is_own and super()._is_factor(word)

    def _weight(self, call: Node) -> ex.Weight | None:
        """With other arguments, the name of a factor is free for one of the writer's own."""
        try:
            weight = super()._weight(call)
        except SymbnError:
            if name_key(call.text) in self.factors:
                return None
            raise
        if weight is None or weight.factor not in self.model.utilities or "*" in call.source:
            return weight
        # In `P(Rain) U(take, Rain)` the name means the same in both.
        bare = (own for own in ex.free_variables(weight) if own not in self.sentences.summed)
        return replace(
            weight,
            arguments=settled(weight.arguments, {v: v.true_state for v in bare if v.true_state}),
        )

    def _is_weight(self, text: str) -> bool:
        with suppress(SymbnError):
            call = self.parse(whole(text)).only()
            return call is not None and self._weight(call) is not None
        return False

    def is_function(self, word: str) -> bool:
        has_arguments = any(own.arguments for own in self.factors.get(name_key(word), ()))
        is_arithmetic = word in ("max", "log10", "lg") or self._is_hyperbolic(word)
        return has_arguments or is_arithmetic or super().is_function(word)

    def _is_hyperbolic(self, word: str) -> bool:
        is_taken = word in self.symbols.of_model or self.model.find_variable(word)
        return word in HYPERBOLIC and not is_taken and not self._is_factor(word)

    def question_of(self, text: str, ranging: Iterable[Variable] = ()) -> ex.Question:
        """The bare names of the `ranging` variables stand for each state."""
        outer = self.sentences
        self.sentences = replace(outer, summed=outer.summed | set(ranging))
        try:
            with guarded(None):
                text = _MAXIMUM.sub("Σ_{_max}Σ_", re.sub(r"(?<=[0-9])(?:…|\.\.\.)", "", text))
                return self.question(self.parse(whole(re.sub(r"Σ(?=[^\W_])", "Σ_", text))))
        finally:
            self.sentences = outer

    def statement_of(self, text: str) -> ex.Question:
        """Its names are variables, whatever ranges in the equations around it."""
        outer, self.sentences = self.sentences, self._plain_sentences()
        try:
            return self.question_of(text)
        finally:
            self.sentences = outer

    def _check_is_readable(self, text: str) -> None:
        for name in re.findall(r"\w+", text) if self.unreadable else ():
            if name in self.unreadable:
                raise ParseError(self.unreadable[name])

    def side(self, text: str, ranging: Iterable[Variable] = ()) -> ex.Expression:
        self._check_is_readable(text)
        text = _CALL.sub(lambda call: self._opaque.get(call[0], call[0]), text)
        line = f"({text})" if "where" not in text else text
        found = body = self.question_of(line, ranging)
        while isinstance(body, ex.Where):
            body = body.body
        if not isinstance(body, ex.Expression) or not isinstance(found, ex.Expression):
            raise ParseError("expected a number or a probability on this side of the equation.")
        return found

    def new_name(self, text: str) -> tuple[str, Arguments] | None:
        """The key and the arguments of a side that is a name, or a factor such as `f1(A, b)`."""
        self._check_is_readable(text)
        if re.fullmatch(r"[^\W\d]\w*", text):
            is_own = (
                self._spellings.factors(text) or self._is_bare_quantity(text) or self._akin(text)
            )
            return None if is_own or self._is_total(text) else (name_key(text), ())
        call = _CALL.fullmatch(text)
        if call is None or call[1] == "p" or function_name(call[1]) or self._kind(call[1]):
            return None
        if self._is_total(call[1]) or self._is_weight(text) or self._is_hyperbolic(call[1]):
            return None
        if text in self._opaque:
            return name_key(self._opaque[text]), ()
        if self._spellings.factors(call[1]) or name_key(call[1]) == "alpha":
            return None
        try:
            return name_key(call[1]), self.arguments(call[2], call[1])
        except SymbnError:
            # Arguments of the writer's own, as in `v1(H)`, only tell names apart.
            self._opaque[text] = name = f"{call[1]}_of_{len(self._opaque)}"
            return name_key(name), ()

    def arguments(self, text: str, name: str = "f") -> Arguments:
        line = self.parse(whole(text)).children if text else ()
        return self._arguments(name, [item for own in line for item in own.children])

    def _arguments(self, name: str, items: Sequence[Node]) -> Arguments:
        """A bare variable takes each state in turn, unless it is written small or stands in P′."""
        has_case = [name[0] in "PO" or (item.is_name and item.text.islower()) for item in items]
        events = (
            (self.sentences if is_small else self.sentences.ranging()).event(item)
            for item, is_small in zip(items, has_case, strict=True)
        )
        parts = [part for event in events for part in conjuncts(event)]
        if not all(isinstance(part, Is | Ranging) for part in parts):
            raise ParseError("the arguments of a factor are variables, or their states.")
        return tuple(part for part in parts if isinstance(part, Is | Ranging))

    def define(self, key: str, arguments: Arguments, body: ex.Expression) -> None:
        ranging = tuple(own.variable for own in arguments if isinstance(own, Ranging))
        new = [Factor(arguments, body)]
        if ranging and length_of(body) == worlds_of(ranging):
            rows = table_rows(ex.Add(tuple(ex.Probability(Ranging(v)) for v in ranging)))
            new = [
                Factor(settled(arguments, row), at_states(entry(body, place), row))
                for place, row in enumerate(rows)
            ]
        self.factors[key] = [*new, *self.factors.get(key, ())]

    def defined(self, key: str, arguments: Arguments) -> ex.Expression | None:
        fixed = fixed_states(arguments)
        for own, body in self.factors.get(key, ()):
            is_alike = {a.variable for a in own} == {a.variable for a in arguments}
            if is_alike and fixed_states(own).items() <= fixed.items():
                return self._counted(at_states(body, fixed))
        ranging = [own.variable for own in arguments if isinstance(own, Ranging)]
        if not ranging or key not in self.factors:
            return None
        # It was given state by state.
        variable, terms = ranging[0], []
        for state in variable.states:
            if (own_body := self.defined(key, settled(arguments, {variable: state}))) is None:
                return None
            is_so = ex.Probability(Is(variable, state), (Ranging(variable),))
            terms.append(times([is_so, own_body]))
        return ex.Add(tuple(terms))

    def start_chain(self) -> None:
        """What is written out from here on counts towards one limit."""
        self._size = 0

    def _counted(self, body: ex.Expression) -> ex.Expression:
        self._size += sum(1 for _ in ex.walk(body))
        if self._size > limits.WRITTEN_OUT:
            raise TooLarge("with its names written out, this formula is too long.")
        return body

    def name(self, node: Node) -> ex.Expression:
        key, own = name_key(node.text), self.symbols.of_model
        if symbols := self._spellings.factors(node.text):
            return times(ex.Constant(own[name]) for name in symbols)
        if akin := self._akin(node.text):
            return akin
        self.used.add(key)
        if (found := self.defined(key, ())) is not None:
            return found
        if self._is_total(node.text):
            is_reduced = self.evidence and self.choices(WEIGHT_OF_EVIDENCE)
            return Partition.of(self.model, self.evidence if is_reduced else ())
        if self._is_bare_quantity(node.text) or node.text in self.symbols.introduced:
            return super().name(node)
        if (found := self.find_name(key)) is not None:
            return self._counted(found)
        if key in CONSTANTS:
            return ex.Named("α" if key == "alpha" else node.text)
        if node.text == "e" and not self.model.is_continuous:
            return ex.Constant(sympy.E)
        if self.names.spelt_out(node.text) is not None and len(node.text) > 1:
            raise UnknownName(
                f"{node.text} is no number. For its probability, write P({node.text})."
            )
        raise UnknownName(f"'{node.text[:40].replace('_', ' ')}' has been given no value.")

    def is_symbol(self, name: Node, product: Node) -> bool:
        key = name_key(name.text)
        return key in (*CONSTANTS, *self.factors) or super().is_symbol(name, product)

    def question(self, node: Node) -> ex.Question:
        items = [item for section in node.children for item in section.children]
        if node.kind == "brackets" and len(items) > 1 and set(node.signs) <= {";"}:
            if self.model.is_continuous:
                raise ParseError("write each mean, variance and covariance as an equation.")
            return Vector(tuple(map(self.expression, items)))
        found = (len(items) == 1 and self._of_standard_normal(items[0])) or super().question(node)
        is_call = len(items) == 1 and items[0].kind == "call"
        return (
            self._averaged(found, items[0])
            if is_call and isinstance(found, ex.Expression)
            else found
        )

    def call(self, node: Node) -> ex.Expression:
        key, items = name_key(node.text), [i for own in node.children for i in own.children]
        if weight := self._weight(node) or self._of_standard_normal(node):
            return weight
        is_free = self._is_factor(node.text) or not super().is_function(node.text)
        if key in self.factors and is_free:
            self.used.add(key)
            if (found := self.defined(key, self._arguments(node.text, items))) is None:
                raise ParseError(f"{node.source[:40]} has been given no value.")
            return found
        if self._is_hyperbolic(node.text):
            return as_exponentials(node, self.expression)
        if node.text == "max":
            return ex.Largest(tuple(map(self.expression, items)))
        if node.text == "sum" and items[:1] and items[0].source.startswith("_max"):
            inner = self.expression(items[0].children[-1])
            assert isinstance(inner, ex.Sum)
            return ex.Maximum(inner.variables, inner.body)
        if node.text == "log" and len(items) == 1 and self.choices("log is to base 2"):
            return ex.Function("log2", self.expression(items[0]))
        if node.text in ("log10", "lg") and len(items) == 1:
            ten = ex.Function("log", ex.Constant(10 * ONE))
            return ex.Divide(ex.Function("log", self.expression(items[0])), ten)
        return self._averaged(super().call(node), node)

    def _of_standard_normal(self, call: Node) -> ex.Expression | None:
        """`P(Z > 1/2)`, where Z is no variable of the model, or that reading makes a line false."""
        event = call.only() if (call.kind, call.text) == ("call", "P") else None
        if event is None or not self.model.is_continuous or not event.signs:
            return None
        sides = list(event.children if set(event.signs) <= {"<", "<="} else event.children[::-1])
        is_one_way = set(event.signs) <= {"<", "<="} or set(event.signs) <= {">", ">="}
        places = [place for place, side in enumerate(sides) if side.source == "Z"]
        if not (is_one_way and len(places) == 1 and places[0] < 2 and not sides[places[0] + 2 :]):
            return None
        if self.model.find_variable("Z") and not self.choices("Z is the standard normal"):
            return None
        below = [ex.Function("Phi", self.expression(own)) for own in sides if own.source != "Z"]
        upper = below[-1] if sides[-1].source != "Z" else ex.Constant(ONE)
        return ex.Add((upper, ex.Negative(below[0]))) if places[0] else upper

    def _averaged(self, found: ex.Expression, call: Node) -> ex.Expression:
        """Some books write MEU(X) for the MEU if X will be seen, whatever it turns out to be."""
        if not isinstance(found, ExpectedUtility) or found.chosen:
            return found
        items = (item for own in call.children for item in own.children)
        named = (self.names.find(item.text, states=False) for item in items if item.is_name)
        seen = [v for v in named if isinstance(v, Variable) and v.name not in self.model.choices]
        if seen and self.choices("MEU(X) is an average over X"):
            return found.averaged(self.model, seen)
        return found


def _symbols_of(question: ex.Question | None) -> Iterator[sympy.Symbol]:
    for node in ex.walk(question) if question else ():
        weights = (own for item in ex.evidence_of(node) for own in getattr(item, "weights", ()))
        for value in [node.value] if isinstance(node, ex.Constant) else weights:
            yield from value.free_symbols


def settled(arguments: Iterable[Is | Ranging], states: Assignment) -> Arguments:
    return tuple(
        Is(a.variable, states[a.variable]) if a.variable in states else a for a in arguments
    )
