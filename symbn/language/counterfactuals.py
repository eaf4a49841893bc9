"""`Y[X=1]` as one token, so that it stands wherever a variable may."""

from collections.abc import Callable, Sequence

from symbn.errors import ParseError, Place, QuestionError, located
from symbn.language.sentences import Sentences
from symbn.language.syntax import Node, parse_tokens
from symbn.language.tokens import Token, at
from symbn.model.base import Model
from symbn.model.events import Is, conjuncts
from symbn.model.names import Counterfactual
from symbn.model.variable import Variable

_USAGE = "a counterfactual is written Y[X=1], Y[X=1, Z=0] or Y[X=1, M=M[X=0]]."


def _closing(tokens: Sequence[Token], opening: int) -> int:
    depth = 0
    for place in range(opening, len(tokens)):
        depth += (tokens[place].type == "OPEN") - (tokens[place].type == "CLOSE")
        if not depth:
            break
    return place


class Counterfactuals:
    """`is_function` tells a word such as E, whose square brackets may be those of a call."""

    def __init__(
        self, model: Model, sentences: Sentences, line: Place, is_function: Callable[[str], bool]
    ) -> None:
        self._model, self._sentences, self._line = model, sentences, line
        self._scope, self._is_function = sentences.scope, is_function
        self._is_in_sum = False

    def joined(self, tokens: Sequence[Token], depth: int = 0) -> list[Token]:
        result: list[Token] = []
        place = 0
        while place < len(tokens):
            token = tokens[place]
            self._is_in_sum |= token.text == "sum" or token.text.startswith(("Σ", "sum_"))
            above = self._raised(result[-1], tokens, place) if result else None
            if result and (base := above or self._base(result[-1], tokens, place, depth)):
                place += above is not None
                end = _closing(tokens, place)
                span = at(self._line, result[-1].start, tokens[end].end)
                with located(span):
                    name = self._name(base, tokens[place + 1 : end], span)
                result[-1], place = Token("NAME", name, span.start, span.end), end + 1
                continue
            depth += (token.type == "OPEN") - (token.type == "CLOSE")
            result.append(token)
            place += 1
        return result

    def _raised(self, name: Token, tokens: Sequence[Token], place: int) -> Variable | None:
        """The variable that `name` is, if settings follow above it, as in `Y^{X=1}`."""
        if name.type != "NAME" or [own.text for own in tokens[place : place + 2]] != ["^", "{"]:
            return None
        found = self._scope.find(name.text, states=False)
        sets = any(own.text == "=" for own in tokens[place : _closing(tokens, place + 1)])
        return found if sets and isinstance(found, Variable) else None

    def _base(
        self, name: Token, tokens: Sequence[Token], place: int, depth: int
    ) -> Variable | None:
        """The variable that `name` is, if settings in brackets follow at this `place`."""
        bracket = tokens[place]
        if (
            bracket.type != "OPEN"
            or name.type not in ("NAME", "QUOTED")
            or name.end != bracket.start
        ):
            return None
        is_subscript = bracket.text == "{" and name.text.endswith("_")
        if bracket.text != "[" and not is_subscript:
            return None
        text = name.text[:-1] if is_subscript else name.text
        inside = tokens[place + 1 : _closing(tokens, place)]
        if not any(own.type in ("NAME", "QUOTED") and own.text != "t" for own in inside):
            return None
        if not is_subscript and self._is_function(text):
            signs = {own.text for own in inside}
            is_variable = depth and "=" in signs and "|" not in signs
            return self._scope.exactly(text) if is_variable else None
        found = self._scope.find(text, states=False)
        return found if isinstance(found, Variable) else None

    def _name(self, base: Variable, inside: Sequence[Token], span: Place) -> Counterfactual:
        if self._model.causes is None:
            raise QuestionError(
                f"a counterfactual needs a network or a causal graph, and this is "
                f"{self._model.noun}."
            )
        if base.is_counterfactual:
            raise ParseError(f"put all the settings of {base} in one pair of brackets.")
        line = parse_tokens(self.joined(inside, 1), span)
        items = line.children[0].children
        if (only := line.only()) and (only.kind, only.text.lower()) == ("call", "do"):
            line, items = only, only.children[0].children
        if line.signs or not items:
            raise ParseError(_USAGE)
        settings: dict[str, str] = {}
        for name, to in (pair for item in items for pair in self._settings(item)):
            if settings.setdefault(name, to) != to:
                raise QuestionError(f"{name} is set twice here. Keep one.")
        rank = self._model.causes.arrows.rank
        return Counterfactual(base.name, tuple(sorted(settings.items(), key=lambda s: rank[s[0]])))

    def _settings(self, item: Node) -> list[tuple[str, str]]:
        last = item.children[-1] if item.signs == ("=",) else item
        if isinstance(value := last.text, Counterfactual):
            first = item.children[0].text if last is not item else value.base
            if self._scope.variable(first).name != value.base:
                raise QuestionError(f"{first} can be set to a state, or to a value of its own.")
            return [(value.base, value)]
        if self._is_in_sum and item.signs != ("=",):
            raise ParseError(f"a sum does not reach into these brackets. Name a state: {_USAGE}")
        events = conjuncts(self._sentences.event(item))
        found = [
            own for own in events if isinstance(own, Is) and not own.variable.is_counterfactual
        ]
        if len(found) < len(events):
            raise ParseError(f"each variable is set to one state: {_USAGE}", item.place)
        return [(own.variable.name, own.state) for own in found]
