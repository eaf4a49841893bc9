"""The colours of nodes and arrows. Each look also differs in its line, or comes with words."""

from symbn.render.pictures.scene import BLUE, FAINT, GREEN, INK, MUTED, PAPER, RED, Pen

NODES = {
    "plain": (PAPER, Pen()),
    "observed": ("#cdd3da", Pen()),
    "soft": ("#e9ecef", Pen(dash="dashed")),
    "set": ("#fbdf9d", Pen(width=2.4)),
    "end": ("#d5e8f7", Pen(BLUE, 2.4)),
    "faint": (PAPER, Pen(FAINT, 1)),
}
"""The fill and the outline."""
ARROWS = {
    "plain": Pen(INK, 1.3),
    "cut": Pen(FAINT, 1.3, "dashed"),
    "open": Pen(GREEN, 3.2),
    "closed": Pen(RED, 1.8, "dashed"),
    "faint": Pen(FAINT, 0.9),
}
REMARKS = {"plain": INK, "cut": MUTED, "open": GREEN, "closed": RED, "faint": MUTED}
