"""Takes the lines that are for a person out of a text, before the rest is read."""

from collections.abc import Callable

from symbn.language.prose.claims import Unread


def without_doubts(text: str, read: Callable[[str], tuple[str, str]]) -> tuple[str, list[Unread]]:
    """`read` gives a line anew, and any objection to it, which leaves it empty and unread."""
    lines, unread = [], []
    for number, typed in enumerate(text.split("\n"), 1):
        line, why = read(typed)
        lines.append("" if why else line)
        if why:
            unread.append(Unread(typed.strip(), number, why))
    return "\n".join(lines), unread
