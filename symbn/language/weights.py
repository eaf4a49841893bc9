"""An entry of one of a model's factors: `f1(A=0, B=1)`, `f1(0, 1)`, or `f1(A, B)` for them all."""

import re
from collections.abc import Sequence
from contextlib import suppress

from symbn.errors import ParseError, SymbnError, listing
from symbn.language.sentences import Sentences
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.events import Event, Is, Ranging, conjuncts
from symbn.model.potential import Potential
from symbn.model.variable import Variable
from symbn.working import expressions as ex

_GREEK = {"phi": "φ", "psi": "ψ"}


def factors_by_word(model: Model) -> dict[str, list[Potential]]:
    """What may call each factor: `phi1` is also `phi_1` and `φ1`, and with its variables `phi`."""
    found: dict[str, list[Potential]] = {}
    for name, factor in () if model.is_normalised else model.potentials.items():
        stem, number = re.split(r"_?(?=[0-9]*$)", name, maxsplit=1)
        alike = next((pair for pair in _GREEK.items() if stem in pair), (stem,))
        for word in {own + end for own in alike for end in ("", number, f"_{number}")}:
            found.setdefault(word, []).append(factor)
    return found | {name: [factor] for name, factor in model.potentials.items()}


def _by_place(variable: Variable, item: Node, sentences: Sentences) -> Is | None:
    """A state that stands alone is one of the variable in its place."""
    named = sentences.scope.find(item.text, states=False) if item.is_name else None
    if isinstance(named, Variable) and named.name == item.text:
        return None
    state = variable.find_state(item.text if item.is_name else item.source)
    return None if state is None else Is(variable, state)


def _argument(item: Node, sentences: Sentences) -> Event:
    """A bare variable takes each state in turn, unless it is written small, as `a` for A is."""
    event = sentences.ranging().event(item)
    if not (item.is_name and isinstance(event, Ranging)) or event.variable in sentences.summed:
        return event
    is_small = item.text != event.variable.name and item.text.islower()
    return sentences.event(item) if is_small and event.variable.true_state else event


def _entry(factor: Potential, call: Node, sentences: Sentences) -> ex.Weight:
    """The arguments may stand in any order, if they name their variables."""
    items = [item for section in call.children for item in section.children]
    example = ", ".join(f"{variable}={variable.states[0]}" for variable in factor.scope)
    misuse = ParseError(
        f"{factor.name} is a factor over {listing(factor.scope)}, and takes one state of each, "
        f"as in {factor.name}({example}).",
        call.place,
    )
    if call.signs or len(items) > len(factor.scope):
        raise misuse
    parts: list[Event] = []
    for variable, item in zip(factor.scope, items, strict=False):
        placed = _by_place(variable, item, sentences)
        if placed is None and item.kind == "number":
            raise misuse
        parts += [placed] if placed else conjuncts(_argument(item, sentences))
    settings = {part.variable: part for part in parts if isinstance(part, Is | Ranging)}
    if len(parts) != len(factor.scope) or settings.keys() != set(factor.scope):
        raise misuse
    return ex.Weight(factor.name, tuple(settings[variable] for variable in factor.scope))


def read_weight(factors: Sequence[Potential], call: Node, sentences: Sentences) -> ex.Weight:
    """Of the one among these factors that the arguments fit."""
    if len(factors) == 1:
        return _entry(factors[0], call, sentences)
    found = []
    for factor in factors:
        with suppress(SymbnError):
            found.append(_entry(factor, call, sentences))
    if len(found) != 1:
        names = listing(factor.name for factor in factors)
        raise ParseError(f"say which factor is meant, one of {names}.", call.place)
    return found[0]
