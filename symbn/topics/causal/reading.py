"""Formulas as causality courses write them, such as `Σ_z P(z | x) Σ_x' P(y | x', z) P(x')`.

A bare name, small or capital, ranges over the states of its variable. A primed one ranges apart.
"""

import re
import unicodedata
from collections.abc import Mapping

from symbn import limits
from symbn.asking.attempts import rewritten
from symbn.asking.topics import reader_for
from symbn.errors import ParseError, TooLarge
from symbn.inference.conditional import assignments
from symbn.language.questions import whole
from symbn.language.scope import Scope
from symbn.language.sentences import Sentences
from symbn.model.base import Model
from symbn.model.events import Assignment, Event, Is, Not, Ranging, atoms
from symbn.model.evidence import Soft
from symbn.model.names import Primed, folded
from symbn.model.variable import Variable, worlds_of
from symbn.working import expressions as ex
from symbn.working.building import at_states, mapped, plus

_PRIMED = re.compile(r"(.+)__([12])")
_PRIMES = re.compile(r"(?<=\w)(['’′]{1,2}|″|\^(?:\{ ?prime\}| ?prime)|\^?\*(?= ?[,|)}]))")
_SPELLINGS = {
    # The number of an equation is no factor.
    r"(?<=[)\]])[,.]? [-. ]*[(\[][1-9][0-9]?(?:\.[0-9]+)?[a-z]?[)\]] *$": "",
    r"(?i)\bsum over(?: all)? (\w+(?:, ?\w+)*)(?: of|:)? ": r"Σ_{\1} ",
    r"(?i)\bsum_|Σ_?(?=[^\W_]|\{)|Σ (?=\w+ [P(\[])": "Σ_",
    r"Σ_?\((\w+(?:, ?\w+)*)\)": r"Σ_{\1}",
    r"(Σ_\w+?)(?=(?:P|Pr)\(|Σ)": r"\1 ",
    r"Σ_(\w+(?:,\w+)+)": r"Σ_{\1}",
    r"\{(\w+) ?(?:=|∈| in ) ?(?i:\1)\}": r"{\1}",
    r"(?<=[(,|] )\w+ ?= ?(\w+__[12])|(?<=[(,|])\w+ ?= ?(\w+__[12])": r"\1\2",
    r"(\w+)\u0302": r"do(\1)",
    r"(\w+)[\u0304\u0305]": r"¬\1",
}


def with_hats_as_do(text: str) -> str:
    """Pearl writes x̂ for do(x). This comes before LaTeX is taken apart."""
    return re.sub(r"\\(?:wide)?hat ?(?:\{(\w+)\}|(\w))", r"do(\1\2)", text)


def has_prime(text: str) -> bool:
    return bool(_PRIMES.search(text))


def _plain(text: str) -> str:
    text = _PRIMES.sub(lambda own: "__2" if own[0] in ("''", "′′", "″") else "__1", text)
    text = unicodedata.normalize("NFD", text)
    for pattern, plain in _SPELLINGS.items():
        text = re.sub(pattern, plain, text)
    return unicodedata.normalize("NFC", text)


def is_summed_apart(text: str, variable: Variable) -> bool:
    """Whether both x and a bare X follow Σ_x or Σ_X, where they may be meant as two states."""
    small, name = re.escape(variable.name.lower()), re.escape(variable.name)
    summed = re.search(rf"Σ_(?:\{{[\w, ]*?\b)?(?:{small}|{name})\b(.*)", _plain(text))
    spellings = rf"\b{small}\b", rf"\b{name}\b(?! ?=)"
    return bool(summed and small != name and all(re.search(own, summed[1]) for own in spellings))


class _Names(Scope):
    """Also a primed name, and the first letter of just one variable."""

    def __init__(self, model: Model, primed: Mapping[tuple[str, str], Variable]) -> None:
        # No student has seen the name that stands for X <-> Y.
        listed = [own for own in model.variables if own.name not in model.confounders]
        super().__init__(listed, model.find_variable)
        self._every, self._primed = model.variables, primed

    def find(self, name: str, states: bool = True) -> Variable | Is | None:
        if found := super().find(name, states):
            return found
        if (primed := _PRIMED.fullmatch(name)) and (own := self.find(primed[1], states=False)):
            return self._primed.get((getattr(own, "name", ""), primed[2]))
        if "_" in name.strip("_") and not _PRIMED.fullmatch(name):
            return self.find(name.replace("_", ""), states)
        starting = [own for own in self._every if folded(own.name[0]) == folded(name)]
        return starting[0] if len(starting) == 1 else None


def _work(node: ex.Question) -> int:
    size = worlds_of(node.variables) if isinstance(node, ex.Sum) else 1
    return size * max(1, sum(map(_work, ex.parts(node))))


def _with_true_beside_false(node: ex.Expression) -> ex.Expression:
    """Beside Z=false, a bare Z is true."""
    named = (atom for own in ex.walk(node) for event in ex.own_events(own) for atom in atoms(event))
    false = (
        own.variable
        for own in named
        if isinstance(own, Is) and own.state != own.variable.true_state
    )
    return at_states(node, {own: own.true_state for own in false if own.true_state})


class FormulaReader:
    def __init__(self, model: Model) -> None:
        self._model = model
        primed = {
            (own.name, str(count)): Variable(Primed(own.name + "′" * count), own.states)
            for own in model.variables
            for count in (1, 2)
        }
        self.names = _Names(model, primed)
        self._actual = {own: model.variable(name) for (name, _), own in primed.items()}

    def read(self, text: str) -> ex.Expression:
        reader = reader_for(self._model)
        reader.sentences = Sentences(self.names, frozenset([*self._model.variables, *self._actual]))
        found = reader.question(reader.parse(whole(_plain(text))))
        for node in ex.walk(found):
            is_plain = type(node) is ex.Probability and not any(
                isinstance(own, Soft) for own in node.given
            )
            is_number = isinstance(node, ex.Constant) and node.value.is_Rational
            is_sign = isinstance(node, ex.Add | ex.Negative | ex.Multiply | ex.Divide | ex.Sum)
            if not (is_plain or is_number or is_sign):
                raise ParseError(
                    "expected a formula of probabilities, such as Σ_z P(y | x, z) P(z)."
                )
        assert isinstance(found, ex.Expression)
        if any(own.is_counterfactual for own in ex.mentioned(found)):
            raise ParseError("expected a formula without counterfactuals.")
        return _with_true_beside_false(self._with_other_states(found))

    def _with_other_states(self, node: ex.Expression, bound: ex.Variables = ()) -> ex.Expression:
        """Where no sum binds it, the z' of a variable with two states is the one that z is not."""

        def other(part: object) -> Event | None:
            if not isinstance(part, Ranging) or part.variable in bound:
                return None
            own = self.actual(part.variable)
            return Not(Ranging(own)) if own != part.variable and own.size == 2 else None

        if isinstance(node, ex.Probability):
            return rewritten(node, other)
        if isinstance(node, ex.Sum):
            node = self._bound_apart(node, bound)
        return mapped(node, lambda part: self._with_other_states(part, bound + node.bound))

    def _bound_apart(self, node: ex.Sum, bound: ex.Variables) -> ex.Sum:
        """Σ_x as Σ_x″ where x' is free in it, for that is the other of the x outside the sum."""
        free = {self.actual(own) for own in ex.free_variables(node) if own not in bound}
        used = ex.mentioned(node)
        spare = {own: primed for primed, own in self._actual.items() if primed not in used}
        renamed = {own: spare[own] for own in node.variables if own in free and own in spare}
        return rewritten(node, lambda own: renamed.get(own) if isinstance(own, Variable) else None)

    def actual(self, variable: Variable) -> Variable:
        return self._actual.get(variable, variable)

    def unprimed(self, node: ex.Expression, at: Assignment) -> ex.Expression:
        """With these states for its free primed names, and sums over the others written out."""
        if _work(node) > limits.FORMULA_WORK:
            raise TooLarge(
                f"written out, this formula has more than {limits.FORMULA_WORK:,} probabilities, "
                "which is the limit."
            )

        def written_out(part: ex.Expression) -> ex.Expression:
            if isinstance(part, ex.Sum) and not self._actual.keys().isdisjoint(part.variables):
                rows = assignments(part.variables, "a sum")
                return ex.Sum((), plus(written_out(at_states(part.body, row)) for row in rows))
            return mapped(part, written_out)

        def plain(part: object) -> Variable | None:
            return self.actual(part) if isinstance(part, Variable) else None

        return rewritten(written_out(at_states(node, at)), plain)
