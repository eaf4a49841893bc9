"""An entry of one of a model's factors: `f1(A=0, B=1)`, `f1(0, 1)`, or `f1(A, B)` for them all."""

from symbn.errors import ParseError, listing
from symbn.language.sentences import Sentences
from symbn.language.syntax import Node
from symbn.model.events import Event, Is, Ranging, conjuncts
from symbn.model.potential import Potential
from symbn.model.variable import Variable
from symbn.working import expressions as ex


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


def read_weight(
    factor: Potential, call: Node, sentences: Sentences, needs_states: bool = False
) -> ex.Weight:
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
    is_open = any(isinstance(p, Ranging) and p.variable not in sentences.summed for p in parts)
    if len(parts) != len(factor.scope) or settings.keys() != set(factor.scope):
        raise misuse
    if needs_states and is_open:
        raise misuse
    return ex.Weight(factor.name, tuple(settings[variable] for variable in factor.scope))
