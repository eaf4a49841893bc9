"""What each heading of a class's table says: a role, and which question it is about.

    heading = [serial ":"] [role] name [role] [maximum]

| Heading                   | Role   | Key | Wording | Maximum |
| `Q1: How likely? (2 pts)` | plain  | 1   | How…    | 2       |
| `Antwort 1`               | answer | 1   |         |         |
| `Question 1.1 Score`      | score  | 1 1 |         |         |
| `4711: How likely?`, `2`  | answer |     | How…    | 2       |

A plain heading does not tell answers from points. Its neighbours may, or else its cells.
"""

import html
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal, TypeAlias

from symbn.formats.spreadsheets import SpreadsheetRow
from symbn.marking.papers import label_key

Role: TypeAlias = Literal["plain", "answer", "score", "remark", "wording"]

_QUESTION = (
    "q|question|frage|aufgabe|pregunta|questão|pergunta|domanda|vraag|pytanie|otázka|fråga"
    "|spørsmål|spørgsmål|kysymys|soru|вопрос|питання|問題|问题|试题"
)
_ROLES: dict[Role, str] = {
    "answer": "(?:student |user )?(?:response|answer)|antwort|réponse|respuesta|resposta|risposta"
    "|antwoord|odpowiedź|odpověď|svar|vastaus|yanıt|cevap|ответ|відповідь|解答|回答|答案|作答",
    "score": "(?:auto |manual |possible |max |earned ?)?(?:scores?|points?|pts|marks?|grade)|weight"
    "|punkte|punktzahl|bewertung|puntos|puntuación|pontos|pontuação|punti|punteggio|punten",
    "remark": "feedback|comments?|commentaires?|comentarios|graded|submitted at|question id|key"
    "|solution|correct|(?:right|correct|expected) (?:answer|response)|richtige antwort",
}
_NUMBER = r"[0-9]{1,6}(?:[.,][0-9]{1,6})?"
_MAXIMUM = re.compile(
    rf"(?i) ?(?:[(\[]({_NUMBER}) ?(?:p|pts?|points?|marks?|punkte?)\.?[)\]]"
    rf"|(?:(?<![0-9])/|\(/|\(out of|\(max) ?({_NUMBER})\)?)$"
)
_NUMBERED = re.compile(rf"(?:(?:{_QUESTION}) )?([0-9]+(?: [0-9]+| [a-z])*)")
_LABEL_END = re.compile(r"[:.)] | [-–(\[]")
_SERIAL = re.compile(r"([0-9]+):(?: (.*))?")


@dataclass(frozen=True, eq=False)
class Heading:
    column: int
    text: str
    role: Role
    name: str
    """The text without its serial, role and maximum."""
    key: str
    """The `label_key` of the label that the name starts with, or else of the whole name."""
    wordings: tuple[str, ...]
    """What may be the question's text."""
    maximum: Decimal | None = None
    is_slot: bool = False
    """Whether the key only counts the questions, as in `Response 2`, and so may be no label."""


def _key(name: str) -> str:
    key = label_key(name)
    return numbered[1] if (numbered := _NUMBERED.fullmatch(key)) else key


def is_numbered(key: str) -> bool:
    return bool(_NUMBERED.fullmatch(key))


def _role_and_name(text: str, labels: Collection[str]) -> tuple[Role, str]:
    """A role is set off by a sign, or stands beside a bare label: `Q1: BIC score` has none."""
    for role in ("remark", "score", "answer"):
        word = f"(?:{_ROLES[role]})"
        for form in (rf"{word} [-–] (.+)", rf"(.+) (?:\[{word}]|\({word}\)|[-–] {word})"):
            if match := re.fullmatch(form, text, re.IGNORECASE):
                return role, match[1]
        for form in (rf"{word}(?:[ _:]+|(?=[0-9]))(.+)", rf"(.+?)[ _:]+{word}\??"):
            match = re.fullmatch(form, text, re.IGNORECASE)
            if match and (is_numbered(key := _key(match[1])) or key in labels):
                return role, match[1]
    return "plain", text


def _read(column: int, text: str, labels: Collection[str]) -> Heading:
    if label_key(text) in labels and not _MAXIMUM.search(text):
        return Heading(column, text, "plain", text, label_key(text), ())
    points = _MAXIMUM.search(text)
    maximum = Decimal((points[1] or points[2]).replace(",", ".")) if points else None
    role, name = _role_and_name(text[: points.start()] if points else text, labels)
    key, wordings = _key(name), [text, name]
    if label_key(name) in labels:
        key = label_key(name)
    elif end := _LABEL_END.search(name):
        start = name[: end.start()]
        if label_key(start) in labels or is_numbered(_key(start)):
            key = label_key(start) if label_key(start) in labels else _key(start)
            wordings.append(name[end.end() :])
    is_slot = role == "answer" and is_numbered(_key(name))
    return Heading(
        column, text, role, name, key, () if is_slot else tuple(wordings), maximum, is_slot
    )


def _with_serials(headings: list[Heading], labels: Collection[str]) -> None:
    """Canvas heads answers `4711: wording`, and their points by the bare maximum."""
    serials = {h.column: match for h in headings if (match := _SERIAL.fullmatch(h.text))}
    numbers = {match[1] for match in serials.values()}
    has_counts = any(heading.key == "n correct" for heading in headings)
    for at, match in serials.items():
        after = headings[at + 1] if at + 1 < len(headings) else None
        if after is None or not re.fullmatch(_NUMBER, after.text):
            continue
        # A teacher may have put `1: wording` beside `2`.
        if match[1] in labels and after.key in labels and not (after.key in numbers or has_counts):
            continue
        own = _read(
            at, html.unescape(re.sub("</?[a-z][^<>]*>", " ", match[2] or "")).strip(), labels
        )
        maximum = Decimal(after.text.replace(",", "."))
        headings[at] = replace(own, text=match[0], role="answer", maximum=maximum)
        headings[at + 1] = replace(after, role="score")


def _with_companions(headings: list[Heading], labels: Collection[str]) -> None:
    """Forms repeat a heading over its points and its feedback, with a word in any language."""
    for own in headings:
        if own.role != "plain":
            continue
        repeated = re.compile(rf"[^\W\d]+ - {re.escape(own.text)}|{re.escape(own.text)} \[\D+]")
        after = headings[own.column + 1 : own.column + 3]
        companions = [
            other
            for other in after
            if repeated.fullmatch(other.text) and (other.key == own.key or other.key not in labels)
            if other.role != "answer"
        ]
        for other in (other for other in companions if other.role == "plain"):
            headings[other.column] = replace(other, role="remark")
        # Canvas's New Quizzes have `EarnedPoints` after each question.
        if companions or any(other.key == "earnedpoints" for other in after[:1]):
            headings[own.column] = replace(own, role="answer")


def _with_wordings(headings: list[Heading], rows: Sequence[SpreadsheetRow]) -> None:
    """Moodle and Blackboard repeat the wording in each row, under `Question 1`."""
    answers = {heading.key: heading for heading in headings if heading.is_slot}
    remarked = {heading.key for heading in headings if heading.role == "remark"}
    for own in headings:
        if own.role != "plain" or not re.fullmatch(
            rf"(?i)(?!q ?\d)(?:{_QUESTION}) ?[\d.]+", own.text
        ):
            continue
        texts = tuple(dict.fromkeys(row.cells[own.column] for row in rows))
        texts = tuple(text for text in texts if text not in ("", "-"))
        if answer := answers.get(_key(own.text)):
            headings[answer.column] = replace(answer, wordings=texts)
        if answer or (own.key in remarked and len(texts) == 1 and len(texts[0].split()) > 3):
            headings[own.column] = replace(own, role="wording")


def read_headings(
    header: Sequence[str], rows: Sequence[SpreadsheetRow], labels: Collection[str]
) -> list[Heading]:
    """One for each column. `labels` are the `label_key`s of the sheet's questions."""
    headings = [_read(column, text, labels) for column, text in enumerate(header)]
    _with_serials(headings, labels)
    _with_companions(headings, labels)
    _with_wordings(headings, rows)
    return headings
