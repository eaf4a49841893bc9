"""A question in plain words, for a paper on which the teacher has given it none."""

from dataclasses import fields, is_dataclass, replace
from typing import Any

from symbn.asking.phrases import Notation, fill, in_order, pieces, sentences, series, task
from symbn.model.base import Model
from symbn.model.events import Compare, Is, Ranging
from symbn.model.names import Counterfactual
from symbn.topics.probability.working.goals import spelled_out
from symbn.working import expressions as ex
from symbn.working.records import Text, Worded


def in_words(question: ex.Question, model: Model) -> Text:
    """Whole sentences that set the question, with all that its answer depends on.

    One that is true or false ends in a sentence that starts with `True or false:`.
    """
    text = task(question, model)
    imagined = dict.fromkeys(own for own in pieces(text) if isinstance(own, Counterfactual))
    return sentences(*map(_meaning, reversed(imagined)), _without_stars(text))


def _meaning(name: Counterfactual) -> Text:
    def setting(cause: str, to: str) -> Text:
        value = in_order([to]) if isinstance(to, Counterfactual) else to
        return fill("{} had been set to {}", in_order([cause]), value)

    return fill(
        "Write {} for the value that {} would have taken if {}.",
        in_order([name]),
        in_order([name.base]),
        series(setting(*pair) for pair in name.settings),
    )


def _without_stars(text: Text) -> Text:
    """With the bare name for each `X=*`. Every state is then written out, as in `A=true`."""
    ranging = (own.variable for own in pieces(text) if isinstance(own, Ranging))
    is_starred = any(variable.true_state is not None for variable in ranging)
    return tuple(map(_respelled, text)) if is_starred else text


def _respelled(thing: Any) -> Any:
    if isinstance(thing, Ranging):
        # A chain of one formula is shown as that formula.
        return Compare((thing.variable,), ())
    if isinstance(thing, Is) and thing.variable.true_state is not None:
        return spelled_out(thing.variable, thing.state)
    if isinstance(thing, ex.Weight | ex.Named | ex.Numeric):
        return thing
    if isinstance(thing, Worded):
        return Notation(_respelled(thing.text()))
    if not any(isinstance(own, Is | Ranging) for own in pieces(thing)):
        return thing
    if isinstance(thing, tuple):
        return tuple(map(_respelled, thing))
    assert is_dataclass(thing) and not isinstance(thing, type)
    parts = {own.name: _respelled(getattr(thing, own.name)) for own in fields(thing)}
    return replace(thing, **parts)
