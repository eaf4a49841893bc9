"""Notes on a question that may not mean what its author thinks."""

from collections.abc import Iterator

from symbn.errors import ModelError, listing
from symbn.model.base import Model
from symbn.model.events import variables_of
from symbn.model.evidence import Do, Given, events_in


def notes_on_order(model: Model, given: Given) -> Iterator[str]:
    """Evidence written before a `do` that affects it reads like a counterfactual, and is none."""
    for place, item in enumerate(given):
        if not isinstance(item, Do):
            continue
        earlier = tuple(own for own in given[:place] if not isinstance(own, Do))
        causes, seen = variables_of(item.settings), variables_of(*events_in(earlier))
        if not seen:
            continue
        try:
            graph = model.finite_part((*causes, *seen)).graph
        except ModelError:
            # The model may lack an input that only this `do` gives.
            return
        if graph is None:
            return
        below = graph.with_descendants(cause.name for cause in causes)
        if effects := [v for v in seen if v.name in below]:
            yield (
                f"the evidence on {listing(effects)} is read as seen after {listing(causes)} was "
                "set, since do applies first wherever it is written. This is no counterfactual: "
                "it does not say what would have happened in a case that was seen without the do. "
                "For that, write Y[X=1] for Y."
            )
