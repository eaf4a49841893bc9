"""The colours of nodes and arrows. Each look also differs in its line, or comes with words."""

from dataclasses import replace

from symbn.render.pictures.records import EdgeLook, Node
from symbn.render.pictures.scene import BLUE, FAINT, GREEN, INK, MUTED, PAPER, RED, Pen

NODES = {
    "plain": (PAPER, Pen()),
    "observed": ("#cdd3da", Pen()),
    "soft": ("#e9ecef", Pen(dash="dashed")),
    "set": ("#fbdf9d", Pen(width=2.4)),
    "end": ("#d5e8f7", Pen(BLUE, 2.4)),
    "faint": (PAPER, Pen(FAINT, 1)),
    "marked": ("#d3eee3", Pen(GREEN, 3.2)),
    "broken": ("#fbe3d6", Pen(RED, 2.4, "dashed")),
}
"""The fill and the outline."""
ARROWS = {
    "plain": Pen(INK, 1.3),
    "cut": Pen(FAINT, 1.3, "dashed"),
    "open": Pen(GREEN, 3.2),
    "closed": Pen(RED, 1.8, "dashed"),
    "faint": Pen(FAINT, 0.9),
    "added": Pen(BLUE, 1.8, "dashed"),
    "marked": Pen(GREEN, 3.2),
    "seen": Pen(INK, 1.3, "dashed"),
    "order": Pen(FAINT, 1.3, "dotted"),
    "best": Pen(GREEN, 3.2),
    "sometimes": Pen(GREEN, 1.8, "dashed"),
    "worse": Pen(FAINT, 1.3),
}
REMARKS = {look: MUTED if pen.colour == FAINT else pen.colour for look, pen in ARROWS.items()}


def node_paint(node: Node) -> tuple[str, Pen]:
    """Its fill and its outline, which for a hidden variable is dashed in any look."""
    fill, pen = NODES[node.look]
    return fill, replace(pen, dash="dashed") if node.role == "hidden" else pen


def edge_pen(look: EdgeLook, is_bidirected: bool) -> Pen:
    return replace(ARROWS[look], dash="dashed") if is_bidirected else ARROWS[look]
