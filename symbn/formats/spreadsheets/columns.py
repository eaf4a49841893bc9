"""Finds a column by its heading, and words what is said of one that is missing or left out."""

from collections.abc import Sequence

from symbn.errors import UnknownName, listing, suggestion
from symbn.formats.spreadsheets.cells import heading_key


def columns_headed(header: Sequence[str], name: str) -> list[int]:
    """Those with this heading: exactly, or else in another letter case or spacing."""
    key = heading_key(name)
    alike = [at for at, own in enumerate(header) if heading_key(own) == key]
    return [at for at in alike if header[at] == name] or alike


def missing_column(where: str, header: Sequence[str], name: str) -> UnknownName:
    hint = suggestion(name, header) or f" The columns are {listing(header)}."
    return UnknownName(f"{where}: no column is headed '{name}'.{hint}")


def notes_on_left_out(
    source: str, headings: Sequence[str], wanted: str, advice: str = ""
) -> list[str]:
    """One note on these columns, if there are any. `wanted` is what a column should stand for."""
    note = f"{source}: these columns fit no {wanted}, and are left out: {listing(headings)}."
    return [note + advice] if headings else []
