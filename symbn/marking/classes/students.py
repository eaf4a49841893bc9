"""Which column tells the students apart, and which rows are no students."""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import NamedTuple

from symbn.formats.spreadsheets import DateCell, SpreadsheetRow
from symbn.marking.classes.headings import Heading
from symbn.marking.classes.scores import NO_ANSWER, is_total
from symbn.marking.papers import label_key


class Kind(IntEnum):
    """What a column may identify by, the best first."""

    INSTITUTION = 0
    ID = 1
    LOGIN = 2
    EMAIL = 3
    NAME = 4
    UNKNOWN = 5
    SERIAL = 6
    TIME = 7
    NOTHING = 8


class Detail(NamedTuple):
    """A cell that says who a student is."""

    kind: Kind
    heading: str
    text: str


_OF_CANVAS = "sis id", "sis user id", "sis login id", "section id"
_ASKING = r"(?:(?:please |what is |what s |enter |type |write |your |ihre? |deine? )+)?"
_HEADINGS = {
    Kind.INSTITUTION: r"(?:\w+ ){0,6}(?:(?:student|candidate|exam|matriculation|roll|registration"
    r"|university) ?(?:id|number|no|nr)|matrikel ?(?:nummer|nr)?|studentnummer|matr[ií]cula"
    r"|matricola|numéro (?:d )?étudiant)(?: \w+){0,6}|sid|sis ?(?:user )?id|id ?(?:number|nummer)"
    r"|org ?defined ?id|numéro d identification|número de (?:id|identificación|identificação)"
    r"|codice identificativo",
    Kind.ID: r"(?:user ?)?id",
    Kind.LOGIN: r"user ?name|(?:sis )?login(?: id)?|net ?id|anmeldename|benutzername",
    Kind.EMAIL: r"e ?mail(?: address| adresse)?",
    Kind.NAME: r"student|candidate|(?:\w+ )?name|(?:sur|first|last|full|nach|vor)name|naam"
    r"|nom(?: de famille)?|prénom|nombre|apellidos?(?: s)?|(?:cog|sobre)?nome",
    Kind.SERIAL: r"(?:submission|response) id",
    Kind.TIME: r"timestamp|zeitstempel|date|submitted|(?:\w+ )*time(?: taken)?|duration",
    Kind.NOTHING: r"sections?(?: \w+)*|group|attempt|state|status|n (?:in)?correct"
    r"|item ?(?:id|type)|(?:\w+ )*(?:comments?|feedback|notes?|remarks?)",
}
_TIME = re.compile(r"\b[0-9]{1,2}:[0-9]{2}\b|^[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{2,4}$")
_NOBODY = re.compile(r"-?|anon[iyí]m\w*|anoniem|anónimo|n/a")
_SUMMARY = re.compile(
    r"(?:overall|group) average|points possible|(?:gesamt|gruppen)durchschnitt|moyenne globale"
    r"|promedio general|média geral|media generale|algemeen gemiddelde|celkový průměr"
)


def is_summary(row: SpreadsheetRow) -> bool:
    """Whether it is a row such as Moodle's `Overall average`."""
    return bool(_SUMMARY.fullmatch(next(filter(None, row.cells), "").casefold()))


def _cells(heading: Heading, rows: Sequence[SpreadsheetRow]) -> list[str]:
    cells = (row.cells[heading.column] for row in rows)
    return [cell for cell in cells if not _NOBODY.fullmatch(cell.casefold())]


def _are_times(cells: Sequence[str]) -> bool:
    return bool(cells) and all(isinstance(c, DateCell) or _TIME.search(c) for c in cells)


def kind_by_heading(heading: Heading) -> Kind:
    """A form may ask for the ID as it asks any question, and numbers a second `Name`."""
    texts = [label_key(text) for text in (heading.name, *heading.wordings[:3]) if len(text) < 200]
    fitting = (
        kind
        for kind, words in _HEADINGS.items()
        if any(re.fullmatch(f"{_ASKING}(?:{words})(?: [12])?", text) for text in texts)
    )
    return next(fitting, Kind.UNKNOWN)


def _kind(heading: Heading, rows: Sequence[SpreadsheetRow], has_times: bool) -> Kind:
    kind, cells = kind_by_heading(heading), _cells(heading, rows)
    if heading.role not in ("plain", "answer") or is_total(heading):
        return Kind.NOTHING
    if kind == Kind.ID and has_times and all(re.fullmatch(r"[1-9][0-9]{0,3}", c) for c in cells):
        # A form numbers what is handed in, with gaps where a test run was deleted.
        numbers = list(map(int, cells))
        if heading.column == 0 and numbers and max(numbers) <= 2 * len(set(numbers)) + 20:
            return Kind.SERIAL
    if kind not in (Kind.UNKNOWN, Kind.LOGIN) or not cells:
        return kind
    if all(re.fullmatch(r"[^@\s]+@[^@\s]+", cell) for cell in cells):
        return Kind.EMAIL
    if kind == Kind.UNKNOWN and _are_times(cells):
        return Kind.TIME
    is_question = heading.maximum is not None or heading.key[:1].isdigit()
    are_values = any(re.fullmatch(r"[0-9]*[.,][0-9]+%?|[0-9.]+ ?/ ?[0-9]", c) for c in cells)
    is_prose = sum(cell.count(" ") for cell in cells) > 4 * len(cells)
    return (
        Kind.NOTHING if kind == Kind.UNKNOWN and (is_question or are_values or is_prose) else kind
    )


def find_ids(
    headings: Sequence[Heading], rows: Sequence[SpreadsheetRow]
) -> tuple[Heading, Heading | None]:
    """The best column that tells students apart, and any of a better kind that fails to.

    Columns are measured against each other and not against the rows, since a student may have
    a row for each attempt.
    """
    cells = {own: _cells(own, rows) for own in headings}
    has_times = any(map(_are_times, cells.values()))
    kinds = {own: _kind(own, rows, has_times) for own in headings}
    counts = {own: len({cell.casefold() for cell in cells[own]}) for own in headings}
    ranked = sorted(headings, key=lambda h: (kinds[h], -counts[h] if kinds[h] == Kind.NAME else 0))

    def tells_apart(own: Heading) -> bool:
        if kinds[own] > Kind.NAME:
            return 2 * counts[own] > len(rows)
        most = max(count for other, count in counts.items() if kinds[other] <= Kind.NAME)
        return (
            2 * len(cells[own]) >= len(rows)
            and most - counts[own] <= min(max(2, most / 4), most / 2)
            and (counts[own] > 1 or (most == 1 and len(rows) <= 2))
        )

    filled = [own for own in ranked if any(row.cells[own.column] not in NO_ANSWER for row in rows)]
    best = next(filter(tells_apart, ranked), (filled or ranked)[0])
    is_passed_over = ranked[0] is not best and kinds[ranked[0]] <= Kind.ID
    return best, ranked[0] if is_passed_over else None


def details_reader(
    headings: Sequence[Heading], student: int
) -> Callable[[SpreadsheetRow], list[Detail]]:
    """Only in a table from Canvas is a bare ID the platform's own. Else it is the institution's."""
    is_canvas = any(own.key in _OF_CANVAS for own in headings)
    kinds = {own: kind_by_heading(own) for own in headings if own.role in ("plain", "answer")}
    for own in (own for own in kinds if own.column == student):
        if kinds[own] > Kind.NAME or (kinds[own] == Kind.ID and not is_canvas):
            kinds[own] = Kind.INSTITUTION
    kept = {h: k for h, k in kinds.items() if k <= Kind.NAME and (k != Kind.ID or is_canvas)}
    return lambda row: [Detail(kind, own.text, row.cells[own.column]) for own, kind in kept.items()]
