"""Pictures of plain records.

A `Diagram` or a `Plot` is laid out as a `Scene` of boxes, lines and text, and each format writes
that scene. Nothing here works out a probability.
"""

from symbn.render.pictures.models import model_svg
from symbn.render.pictures.output import encoded, svg

__all__ = ["encoded", "model_svg", "svg"]
