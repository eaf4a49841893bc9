"""Which of a model's factors a piece of syntax names."""

from symbn.errors import UnknownName, listing, suggestion
from symbn.language.sentences import Sentences, set_members
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.names import folded
from symbn.model.variable import Variable


def _by_scope(model: Model, sentences: Sentences, stem: str, items: tuple[Node, ...]) -> list[str]:
    """`phi(A, B)` tells apart the factors that a file called `phi`, and that were numbered."""
    scope = set(sentences.variables(items))
    alike = [name for name, own in model.potentials.items() if set(own.scope) == scope]
    return [stem] if stem in alike else [name for name in alike if name.startswith(stem)]


def find_factor(model: Model, sentences: Sentences, node: Node) -> str | None:
    """Of `f1`, of `f1(A, B)`, or of `f_X` for the table of X."""
    if node.kind == "call" and not node.signs:
        found = _by_scope(model, sentences, node.text, node.children[0].children)
    elif node.kind == "adjacent" and [part.is_name for part in node.children] == [True, False]:
        found = _by_scope(model, sentences, node.children[0].text, set_members(node.children[1]))
    elif not node.is_name:
        return None
    elif model.tables and node.text.startswith("f_"):
        variable = sentences.scope.find(node.text.removeprefix("f_"), states=False)
        return f"f_{variable.name}" if isinstance(variable, Variable) else None
    elif node.text in model.potentials:
        return node.text
    else:
        found = [name for name in model.potentials if folded(name) == folded(node.text)]
    return found[0] if len(found) == 1 else None


def unknown_factor(model: Model, node: Node, wanted: str = "factor") -> UnknownName:
    hint = suggestion(node.source, model.potentials)
    known = f" The factors are {listing(model.potentials)}." if model.potentials else ""
    return UnknownName(f"no {wanted} is called '{node.source}'.{hint or known}", node.place)
