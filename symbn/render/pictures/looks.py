"""The colours of nodes and arrows. Each look also differs in its line, or comes with words."""

from types import MappingProxyType

from symbn.render.pictures.scene import BLUE, FAINT, GREEN, INK, MUTED, PAPER, RED, Pen

FILLS = MappingProxyType(
    {
        "plain": PAPER,
        "observed": "#cdd3da",
        "soft": "#e9ecef",
        "set": "#fbdf9d",
        "end": "#d5e8f7",
        "faint": PAPER,
    }
)
OUTLINES = MappingProxyType(
    {
        "plain": Pen(),
        "observed": Pen(),
        "soft": Pen(dash="dashed"),
        "set": Pen(width=2.4),
        "end": Pen(BLUE, 2.4),
        "faint": Pen(FAINT, 1),
    }
)
ARROWS = MappingProxyType(
    {
        "plain": Pen(INK, 1.3),
        "cut": Pen(FAINT, 1.3, "dashed"),
        "open": Pen(GREEN, 3.2),
        "closed": Pen(RED, 1.8, "dashed"),
        "faint": Pen(FAINT, 0.9),
    }
)
REMARKS = MappingProxyType(
    {"plain": INK, "cut": MUTED, "open": GREEN, "closed": RED, "faint": MUTED}
)
