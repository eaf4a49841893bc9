"""What the page can ask for. A job takes a `Form` and gives data for JSON.

Each request carries the text of its model, so the server remembers nothing of any page. In a
reply, a key that ends in `Html` holds markup from `symbn.render`; every other string is plain text.
"""

from collections.abc import Callable, Mapping
from types import MappingProxyType

from symbn.web.jobs import asking, exploring, modelling, opening, practising, separating, sliding
from symbn.web.jobs.form import Form, Reply

JOBS: Mapping[str, Callable[[Form], Reply]] = MappingProxyType(
    {
        "open": opening.opened,
        "model": modelling.outline,
        "posteriors": exploring.posteriors,
        "curve": sliding.curve,
        "answer": asking.answer,
        "working": asking.working,
        "source": asking.source,
        "paths": separating.paths,
        "prove": separating.proof,
        "check": practising.marked_answer,
        "verify": practising.marked_steps,
    }
)
