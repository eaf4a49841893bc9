"""A causal diagram with the parts of an answer marked on it."""

from collections.abc import Mapping
from dataclasses import replace

from symbn.asking.pictures.marked_paths import with_path
from symbn.model.base import Model
from symbn.render.pictures.models import diagram_of, model_to_draw
from symbn.render.pictures.records import Caption, Diagram, Node, NodeLook
from symbn.topics.causal.working.conditions import Members
from symbn.working import records as rec


def marked_diagram(
    model: Model, marks: Mapping[tuple[NodeLook, str], Members], text: rec.Text = ()
) -> Diagram:
    """Each mark is a look and a word, and the last that fits a node counts.

    A path that the `text` speaks of is drawn as open.
    """
    diagram = diagram_of(model_to_draw(model))
    if path := next((part for part in text if isinstance(part, rec.Path)), None):
        diagram = with_path(diagram, path, "open")
    by_name = {name: mark for mark, names in marks.items() for name in names}

    def marked(node: Node) -> Node:
        if node.name not in by_name:
            return node
        look, word = by_name[node.name]
        return replace(node, look=look, remarks=(Caption(word),))

    return replace(diagram, nodes=tuple(map(marked, diagram.nodes)))
