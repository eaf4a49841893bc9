"""The limits on pictures. `docs/pictures.md` states them for users."""

PICTURE_NODES = 2_000
PICTURE_EDGES = 4_000

PICTURE_BARS = 2_000
"""The states of all variables, where each gets a bar."""

PICTURE_PIXELS = 40_000_000

LAYOUT_SECONDS = 60
"""One run of Graphviz."""

PLOT_LINES = 12
