"""Variables and events as students shorten them: `D`, `r_1`, `T+`, `D'`, `no disease`.

A short form counts only if it fits one variable. The model's own names always come first.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from symbn.errors import SymbnError
from symbn.language.lines import replaced
from symbn.language.prose import words
from symbn.language.scope import Scope
from symbn.language.sentences import Sentences
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.events import Event, Is, Spelling, joined, negated
from symbn.model.names import folded, timed
from symbn.model.variable import Variable

_STEP = re.compile(r"(.+?)(?:_?([0-9]{1,9})|\[([0-9]{1,9})\])")
_SIGNED = {"+": True, "pos": True, "positive": True, "-": False, "neg": False, "negative": False}
_TRUTHS = {"1": True, "0": False, "y": True, "n": False, "on": True, "off": False, **_SIGNED}
_TRUTHS |= {"present": True, "absent": False}
_NEGATED_WORDS = 5
_HEALTH = {"sick": True, "ill": True, "infected": True, "healthy": False}
_NAME = r"[^\W\d]\w*+(?:\[[0-9]+\])?"
_GIVEN = r"\s(?i:given(?: that)?)\s"
_SPELLINGS = {
    _GIVEN: " | ",
    r"([^\W\d_])_?\{?([0-9]+):([0-9]+)\}?(?=\s*[,|)=])": r"\1[\2..\3]",
    r"(?<=[\w\]])(?: \^ |\^(?=[~¬]|[^\W\d]{2}))": ", ",
    rf"(?<![\w'])({_NAME}?)(?:\^\{{?[cC∁]\b\}}?|'(?!\w))": r"¬\1",
    r"(?<![\w'])([^\W\d]\w*?)ᶜ": r"¬\1",
    r"(?<=[^\W\d])\^\{?([0-9]+|[-+])\}?(?=\s*[,|)])": r"\1",
    rf"(?<!\w)({_NAME})([-+])(?=\s*[,|)∧∩&])": r'\1="\2"',
    r"(?<=[(|,=∧∩&])(\s*)([-+])(?:ve)?(?=\s*[,|)∧∩&])": r'\1"\2"',
    r"^(P\([^|()/]*[^\W\d][\w\]]*\s*)/(?=\s*[~¬]?[^\W\d][^|/]*$)": r"\1|",
    r"(?<=\w)[⁺]": '="+"',
    r"(?<=\w)[⁻]": '="-"',
}
OF_FORMULAS = re.compile(r"E|(?i:var|cov)")
"""The words whose arguments are formulas."""
_IN_ARITHMETIC = re.compile(rf"^(?:{OF_FORMULAS.pattern})[(\[]|[\w)] *(?:<(?![-=]?>|-)|>|[≤≥])")
_PHRASE = re.compile(
    r"(?<![\w\"=])(?<!= )[^\W\d][\w']*+(?:[ -]+[^\W\d][\w']*+)+(?![(\[]|\s*[=≠:!])"
)
_CONNECTIVE = re.compile(r"( (?i:and|or|xor|implies|iff|in|where) )")


def _key(name: str) -> str:
    return folded(name).replace("_", "").replace(" ", "")


def _is_short_for(short: str, name: str) -> bool:
    """As `D` and `dis` are for Disease, `WG` for WetGrass, and `TB` for Tuberculosis."""
    letters, own = iter(_key(name)), _key(short)
    is_code = len(short) <= 3 and short.isupper() and own[:1] == _key(name)[:1]
    return _key(name).startswith(own) or (is_code and all(char in letters for char in own))


def _is_longer_for(long: str, name: str) -> bool:
    """As `JohnCalls` and `alarms` are."""
    rest = long[len(name) :]
    is_more = len(name) > 2 and folded(long).startswith(folded(name)) and rest.strip("_").isalpha()
    return is_more and (
        rest in ("s", "es", "ed", "d", "ing") or rest[0] == "_" or rest[0].isupper()
    )


class ShortNames(Scope):
    """Where a short form fits several variables, one that is `preferred` may still be meant."""

    def __init__(
        self, model: Model, preferred: Collection[Variable] = (), settings: Collection[Is] = ()
    ) -> None:
        """Those of a question. A name without its step is the one that the question has."""
        super().__init__(model.variables, model.find_variable, model)
        self._model, self._preferred, self._settings = model, preferred, settings
        self.aliases: dict[str, Variable | Is] = {}
        """What the writer has said that names stand for."""

    def find(self, name: str, states: bool = True) -> Variable | Is | None:
        alias = self.aliases.get(name)
        found = self._find(name) or alias or super().find(name, states)
        if found is None and not any(self._meanings(name, states=True)):
            found = self.aliases.get(name.upper()) or self._lengthened(name) or self._asked(name)
        if isinstance(found, Is) and not states:
            return found.variable if found is alias else None
        return found

    @property
    def has_hidden(self) -> bool:
        return bool(self._model.with_confounders.roles.hidden)

    def is_own(self, name: str) -> bool:
        return self._existing(name) is not None

    def spelt_out(self, name: str) -> Variable | Is | None:
        """What a word of a sentence names, where a short form would more likely be English."""
        is_english = name.lower() in words.JOINING | words.ARTICLES and not name.isupper()
        if is_english or (
            name.islower() and len(name) < 5 and name.isalpha() and name not in _HEALTH
        ):
            found = None if is_english else Scope.find(self, name) or self._asked(name)
            return None if isinstance(found, Is) and found.variable.true_state else found
        found = self.find(name) if name[:1].isalpha() else None
        return None if isinstance(found, Is) and name.lower() in ("true", "false") else found

    def _lengthened(self, name: str) -> Variable | Is | None:
        if not name or len(name) > 60 or " " in name or _key(name) in self._states:
            return None
        if name.lower() in _SIGNED and self._test is not None:
            return self.setting(self._test, name)
        if "_" in name and (plain := Scope.find(self, name.replace("_", ""))):
            return plain
        if name.lower() in _HEALTH and (cause := self._cause) is not None:
            return cause if _HEALTH[name.lower()] else self.setting(cause, "-")
        fitting = self._fitting(name, "")
        if len(fitting) == 1 and _is_longer_for(name, fitting[0].name):
            # `TestNeg` and `gauge_empty` name a state.
            rest = name[len(fitting[0].name) :].strip("_")
            state = None if rest.islower() and "_" not in name else self.setting(fitting[0], rest)
            if state or words.is_negation(rest):
                return state
        if not fitting and (step := _STEP.fullmatch(name)):
            fitting = self._fitting(step[1], f"[{int(step[2] or step[3])}]")
        if not fitting and (negative := re.fullmatch(r"(?:[Nn]ot?|[Nn]on)_?([A-Za-z].*)", name)):
            found = self.find(negative[1], states=False) if negative[1][0].isupper() else None
            return self.setting(found, "0") if isinstance(found, Variable) else None
        for own in fitting, [v for v in fitting if v not in self.aliases.values()]:
            if len(own) == 1:
                return own[0]
        preferred = [variable for variable in fitting if variable in self._preferred]
        return preferred[0] if len(preferred) == 1 else None

    def _asked(self, name: str) -> Variable | Is | None:
        found: list[Variable | Is] = [own for own in self._settings if own.state == name]
        if not found:
            found += (Is(own, name) for own in self._preferred if name in own.states)
        times = ((own, timed(own.name)) for own in self._preferred)
        found += (own for own, time in times if time and folded(time.base) == folded(name))
        is_one = self._model.runs_over_time and len(found) == 1 and name.lower() not in _TRUTHS
        return found[0] if is_one and name not in ("true", "false") else None

    def _fitting(self, name: str, step: str) -> list[Variable]:
        if name[0].isdigit():
            return []
        for fits in _is_short_for, _is_longer_for:
            bases = (base for base in self._bases if fits(name, base))
            if found := [own for base in bases if (own := self._existing(base + step))]:
                return found
        return []

    @cached_property
    def _states(self) -> set[str]:
        """A state of a model over time has no step, and is no variable with one."""
        timed_ones = (v for v in self._model.variables if timed(v.name) and not v.true_state)
        return {_key(state) for variable in timed_ones for state in variable.states}

    def _existing(self, name: str) -> Variable | None:
        try:
            return self._find(name)
        except SymbnError:
            return None

    def initials(self, word: str) -> list[Variable]:
        """`EA` as two variables, if it is no name itself."""
        is_run = 1 < len(word) <= 8 and word.isalpha() and word.isupper()
        found = (
            [self.find(letter) for letter in word] if is_run and not Scope.find(self, word) else []
        )
        variables = [own for own in found if isinstance(own, Variable)]
        return variables if len(set(variables)) == len(word) and word not in self.aliases else []

    @cached_property
    def _test(self) -> Variable | None:
        """The variable that a bare `+` is about: the only one that has no children."""
        graph = self._model.graph
        if graph is None or self._model.runs_over_time:
            return None
        leaves = [v for v in self._model.variables if not graph.children[v.name]]
        return leaves[0] if len(leaves) == 1 else None

    @cached_property
    def _cause(self) -> Variable | None:
        """What `sick` and `healthy` are about, where the model is one illness and its test."""
        others = [variable for variable in self._model.variables if variable != self._test]
        return others[0] if self._test and len(others) == 1 and others[0].true_state else None

    def setting(self, variable: Variable, word: str) -> Is | None:
        """The variable in the state that `word` names, as `1`, `+`, `yes` or a state's start do."""
        state, meant = variable.find_state(word), _TRUTHS.get(word.lower())
        if state is None and variable.true_state is not None and meant is not None:
            state = variable.truth(meant)
        if state is None:
            signed = [own for own in variable.states if _SIGNED.get(own.lower(), own) is meant]
            starts = [own for own in variable.states if _key(own).startswith(_key(word))]
            fitting = signed or (starts if word[:1].isalpha() else [])
            state = fitting[0] if len(fitting) == 1 else None
        return None if state is None else Is(variable, state)

    def mentions(self, said: Sequence[str]) -> Iterator[tuple[int, Variable | Event]]:
        """What these words name, each with its place. A negation counts for the next name."""
        reach = -1
        for at, word in enumerate(said):
            found = self._mention(word)
            if found is None:
                if words.is_negation(word):
                    reach = at + (1 if word.lower() in words.OPPOSITES else _NEGATED_WORDS)
                continue
            is_negated, reach = at <= reach, -1
            if isinstance(found, Variable):
                near = (*said[at + 1 : at + 3], *said[max(0, at - 1) : at])
                named = (Is(found, s) for s in found.states if s in near and not found.true_state)
                is_last = not any(map(self._mention, said[at + 1 :]))
                is_negated |= is_last and any(map(words.is_negation, said[at + 1 : at + 4]))
                found = next(named, None) or self.setting(found, "true") or found
            yield at, negated(found) if is_negated and not isinstance(found, Variable) else found

    def _mention(self, word: str) -> Variable | Is | None:
        name, _, state = word.partition("=")
        if word[:1] in "+-~¬!" and len(word) > 1:
            name, state = word[1:], "+" if word[0] == "+" else "-"
        if not state:
            is_sign = word.lower() in _SIGNED and not Scope.find(self, word)
            return None if is_sign else self.spelt_out(word)
        found = self.find(name, states=False)
        return self.setting(found, state) if isinstance(found, Variable) else None

    def in_plural(self, said: Sequence[str]) -> tuple[str, ...]:
        """`the two tests`, where they are Test1 and Test2."""
        stems = (word[:-1] for word in said if len(word) > 3 and word.endswith("s"))
        pairs = (own for stem in stems if len(own := self._fitting(stem, "")) == 2)
        return tuple(map(str, next(pairs, ())))

    def one_event(self, said: Sequence[str]) -> Variable | Event | None:
        """What a phrase such as `the test is negative` names, if it is about one variable."""
        found = list(dict.fromkeys(own for _, own in self.mentions(said)))
        signs = [word for word in said if word.lower() in _SIGNED]
        if not found and len(signs) == 1 and (signed := self.find(signs[0])):
            return signed
        return found[0] if len(found) == 1 else None

    def plain_call(self, call: str) -> str:
        """`P(no disease given T+)` and its like in the question language."""
        if _IN_ARITHMETIC.search(call):
            # There a power is a power, and two names in a row are a product.
            return re.sub(_GIVEN, " | ", call)
        for pattern, plain in _SPELLINGS.items():
            call = replaced(pattern, plain, call)
        parts = re.split(r'("[^"]*")', call)
        parts[::2] = (_PHRASE.sub(self._plain_phrase, part) for part in parts[::2])
        return "".join(parts)

    def _plain_phrase(self, phrase: re.Match[str]) -> str:
        def plain(part: str) -> str:
            said = re.split(r"[ -]+", part.strip())
            if len(said) == 1 or (len(said) == 2 and said[0].lower() == "not"):
                return part
            found = (
                Scope.find(self, "_".join(said)) or self.find("".join(said)) or self.one_event(said)
            )
            if isinstance(found, Variable):
                return str(found)
            is_true = isinstance(found, Is) and found.state == found.variable.true_state
            if isinstance(found, Is) and is_true:
                return str(found.variable)
            return part if found is None else Spelling().event(found)

        parts = _CONNECTIVE.split(phrase[0])
        parts[::2] = map(plain, parts[::2])
        return "".join(parts)


@dataclass(frozen=True)
class ShortSentences(Sentences):
    """Also takes `B=1`, `B=b` and `T="+"` for the states of any two-valued variable."""

    scope: ShortNames

    def _named(self, name: str) -> Event:
        initials = self.scope.initials(name) if self.scope.find(name) is None else []
        parts = [super(ShortSentences, self)._named(own.name) for own in initials]
        return joined("and", parts) if parts else super()._named(name)

    def _equal(self, variable: Variable, node: Node) -> Event:
        name = node.text if node.is_name else node.source
        if name in variable.states and variable not in self.summed:
            return Is(variable, name)
        if variable.find_state(name) is None and variable not in self.summed:
            if setting := self.scope.setting(variable, name):
                return setting
            own = self.scope.find(name.lstrip("+-~¬! "))
            if isinstance(own, Is) and own.variable == variable and node.is_name:
                return own
            if own == variable and variable.true_state is not None:
                return self.event(node)
        return super()._equal(variable, node)
