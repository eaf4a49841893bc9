"""Questions about independence and graphs."""

from symbn.language.questions import Kind
from symbn.questions.structure.separation import Reachable, Separated

KINDS: dict[str, Kind] = {
    "dsep": Kind("dsep(X, {Z}, Y) or dsep(X _|_ Y | Z)", Separated.read),
    "reachable": Kind("reachable(X | Z)", Reachable.read),
}
