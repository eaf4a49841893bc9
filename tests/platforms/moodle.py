"""A stand-in for Moodle: question import, marking, the Responses report and the grade import.

It shares nothing with symbn. It follows the behaviour of these files of Moodle 5, in English:
question/format.php, question/format/xml/format.php, question/engine/bank.php,
question/type/{multianswer,multichoice,numerical,truefalse,essay}/question{,type}.php,
filter/mathjaxloader/classes/text_filter.php, lib/html2text/, mod/quiz/report/responses/,
lib/table/classes/base_export_format.php, lib/csvlib.class.php and grade/import/csv/.

It also rejects what Moodle would import broken or quietly altered; those places say "Stricter".
Choices are never shuffled. Grades have seven decimals, so three thirds make 0.9999999.
"""

import base64
import csv
import dataclasses
import html
import io
import re
from collections import namedtuple
from html.entities import html5, name2codepoint
from urllib.parse import unquote
from xml.etree import ElementTree

GRADES = {round(p / q, 7) for q in (4, 6, 10) for p in range(q + 1)}
GRADES |= {round(1 / q, 7) for q in (7, 8, 9, 20)}
NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
KEY = r"-?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?"
TYPES = {
    "numerical": "NUMERICAL|NM",
    "text": "SHORTANSWER(?:_C)?|SAC?|MWC?",
    "single": "MULTICHOICE(?:_(?:[VH]S?|S))?|MC[VH]?S?",
    "multiple": "MULTIRESPONSE(?:_(?:HS?|S))?|MRH?S?",
}
OPENING = "|".join(f"(?P<{kind}>{names})" for kind, names in TYPES.items())
EMBEDDED = re.compile(rf"\{{(?P<weight>[0-9]*):(?:{OPENING}):(?P<body>.+?)(?<!\\)\}}", re.S)

Answer = namedtuple("Answer", "text fraction feedback tolerance", defaults=["", 0])


class Rejected(Exception):
    """Moodle would not take this."""


def require(condition, message):
    if not condition:
        raise Rejected(message)


def strip_tags(text):
    # As in PHP, "<" opens a tag unless a space follows, and an unclosed tag runs to the end.
    return re.sub(r"""<(?!\s)(?:"[^"]*"?|'[^']*'?|[^>"'])*>?""", "", text)


def decode(text, names=name2codepoint):
    """Decode entities once. Unlike a browser, PHP wants the semicolon and a name it knows."""

    def character(match):
        return html.unescape(match[0]) if match[1] is None or match[1] in names else match[0]

    return re.sub(r"&(?:#[0-9]+|#[xX][0-9a-fA-F]+|(\w+));", character, text)


def filtered(markup):
    """The MathJax filter takes whatever stands between braces for TeX, tags included."""
    if not re.search(r"\\[(\[]|\$\$", markup):
        return markup
    return re.sub(r"\{[^}]+\}", lambda m: m[0].replace("<", "&lt;").replace(">", "&gt;"), markup)


def seen(markup):
    """The words that a browser shows, on one line, with TeX left as its source."""
    text = re.sub(r"(?is)<(style|script)\b.*?</\1>", "", filtered(markup))
    text = re.sub(r"(?i)</?(?:p|br|div|li|tr|td|th|h[1-6])\b[^>]*>", " ", text)
    text = html.unescape(re.sub(r"<[a-zA-Z/!?][^>]*>?", "", text))
    return re.sub(r"[ \t\r\n]+", " ", text).strip(" ")


def summarised(markup):
    """The plain text that Moodle keeps for its reports."""
    text = re.sub(r"[\n\t]+", " ", filtered(markup).strip().replace("\r", ""))
    for pattern, replacement in [
        (r"<(style|script)\b.*?</\1>", ""),
        (r'<img\b[^>]*alt="([^">]+)"[^>]*>', r"[\1]"),
        (r"<(i|em)\b[^>]*>(.*?)</\1>", r"_\2_"),
        (r"<(b|strong|th|h[1-6])\b[^>]*>.*?</\1>", lambda m: m[0].upper()),
        (r" *<p\b[^>]*> *(.*?) *</p> *", r"\n\1\n"),
        (r"</?(?:ul|ol|dl|table|h[1-6])\b[^>]*>", "\n\n"),
        (r"<br\b[^>]*> *|<div\b[^>]*>|</?tr\b[^>]*>|</(?:li|td|th)>", "\n"),
        (r"<li\b[^>]*>", "\t* "),
        (r"<t[dh]\b[^>]*>", "\t\t"),
        (r"<hr\b[^>]*>", "\n" + "-" * 25 + "\n"),
    ]:
        text = re.sub(pattern, replacement, text, flags=re.I | re.S)
    text = re.sub(r" +(?=[ \n\t])", "", strip_tags(text))
    text = decode(text, {name[:-1] for name in html5 if name.endswith(";")})
    return re.sub(r"\n[ \t\n]+\n", "\n\n", text).lstrip("\n")


def read_number(typed):
    """The number that the text starts with (or None), and the rest, which counts as a unit."""
    # In English every comma is a thousands separator, even that of "0,25".
    text = re.sub("[ ,]", "", typed.strip())
    text = re.sub(r"[x*×]10(?:\^|\*\*)(?=[+-]?[0-9])", "e", text)
    match = re.match(NUMBER, text)
    return (float(match[0]), text[match.end() :]) if match else (None, text)


@dataclasses.dataclass
class Field:
    kind: str
    answers: list
    weight: float = 1
    exact_case: bool = False

    @property
    def choices(self):
        return [seen(a.text) for a in self.answers] if self.kind in ("single", "multiple") else []

    def mark(self, response):
        if self.kind == "essay":
            return None, ""
        hits = self.hits(response)
        fraction = sum(answer.fraction for answer in hits)
        if self.kind in ("multiple", "numerical"):
            fraction = max(fraction, 0)
        if self.kind == "multiple":
            fraction = min(fraction, 1)
        return fraction, " ".join(filter(None, (seen(answer.feedback) for answer in hits)))

    def hits(self, response):
        if response is None or response == "":
            return []
        if self.kind == "single":
            return [self.answers[response]]
        if self.kind == "multiple":
            return [self.answers[index] for index in sorted(set(response))]
        return [answer for answer in self.answers if self.fits(answer, response.strip())][:1]

    def fits(self, answer, typed):
        if self.kind == "text":
            pieces = [piece.replace(r"\*", "*") for piece in re.split(r"(?<!\\)\*", answer.text)]
            pattern = ".*".join(map(re.escape, pieces))
            return re.fullmatch(pattern, typed, 0 if self.exact_case else re.I)
        value = read_number(typed)[0]
        if value is None or answer.text == "*":
            return value is not None
        key = float(answer.text)
        reach = answer.tolerance + 1e-14 * max(answer.tolerance, abs(key), 1e-14)
        return key - reach <= value <= key + reach

    def right_response(self):
        if self.kind == "multiple":
            return [i for i, answer in enumerate(self.answers) if answer.fraction > 0]
        full = [i for i, answer in enumerate(self.answers) if answer.fraction > 0.999999]
        if not full:
            return None
        return full[0] if self.kind == "single" else self.answers[full[0]].text

    def summarise(self, response):
        if self.choices:
            return "; ".join(summarised(answer.text) for answer in self.hits(response)) or None
        return response and response.strip()


@dataclasses.dataclass
class Question:
    kind: str
    name: str
    html: str  # A cloze has {#1}, {#2}, … where its fields stand.
    summary: str
    general_feedback: str
    points: float
    files: dict
    fields: list

    def paired(self, responses):
        """Fields with responses, given as a list with one for each field, or None for none."""
        responses = [None] * len(self.fields) if responses is None else responses
        return list(zip(self.fields, responses, strict=True))

    def mark(self, responses):
        if self.kind in ("essay", "description"):
            return None
        earned = sum(field.weight * field.mark(given)[0] for field, given in self.paired(responses))
        return earned / sum(field.weight for field in self.fields)

    def summarise(self, responses):
        parts = [field.summarise(given) for field, given in self.paired(responses)]
        if self.kind == "cloze":
            return "; ".join(f"part {i}: {part or ''}" for i, part in enumerate(parts, 1))
        return "-" if parts[0] is None else parts[0]


def checked(kind, answers, weight=1, exact_case=False):
    answers = [a._replace(text=a.text.strip()) for a in answers]
    # Stricter: Moodle drops a blank choice, and checks less outside a cloze until one edits it.
    require(all(a.text for a in answers), "a blank answer")
    require(len(answers) >= (2 if kind in ("single", "multiple") else 1), "too few answers")
    if kind == "multiple":
        total = sum(a.fraction for a in answers if a.fraction > 0)
        require(round(total, 2) == 1, f"the positive grades add up to {total:.0%}")
    else:
        require(any(a.fraction == 1 for a in answers), "no answer has a grade of 100%")
    if kind == "numerical":
        answers = [
            a if a.text == "*" else a._replace(text=f"{number(a.text):.14g}") for a in answers
        ]
    answers = [a._replace(fraction=round(a.fraction, 7)) for a in answers]
    return Field(kind, answers, weight, exact_case)


def number(text):
    value, rest = read_number(text)
    require(value is not None and not rest, f"{text!r} is not a number")
    return value


def embedded_field(match):
    kind = next(kind for kind in TYPES if match[kind])
    answers, has_percents = [], False
    for alternative in re.split(r"(?<!\\)~", match["body"].removeprefix("~")):
        grade = re.match(r"=|%(-?[0-9]+(?:[.,][0-9]*)?)%|", alternative)
        fraction = float(grade[1].replace(",", ".")) / 100 if grade[1] else int(grade[0] == "=")
        has_percents |= grade[1] not in (None, "0")  # "0" is false in PHP.
        text, feedback = [*re.split(r"(?<!\\)#", alternative[grade.end() :], maxsplit=1), ""][:2]
        # Stricter: whether the "#" of an entity ends the answer depends on Moodle's version.
        require(not text.endswith(("&", "&amp;")), f"versions differ on {alternative!r}")
        tolerance = 0
        if kind == "numerical" and (pair := re.fullmatch(f"({KEY}):({KEY})", text)):
            text, tolerance = pair[1], abs(number(pair[2]))
        text, feedback = (re.sub(r"\\(?=[}#])", "", decode(part)) for part in (text, feedback))
        answers.append(Answer(text, fraction, feedback, tolerance))
    total = sum(a.fraction for a in answers if a.fraction > 0)
    if kind == "multiple" and total:
        for i, answer in enumerate(answers):
            if answer.fraction > 0 or not has_percents:
                share = answer.fraction if answer.fraction > 0 else -1
                answers[i] = answer._replace(fraction=share / total)
    exact_case = kind == "text" and match[kind].endswith("C")
    return checked(kind, answers, int(match["weight"] or 1), exact_case)


def text_of(element, files):
    """The HTML of an element. Its pictures are added to `files`."""
    node = None if element is None else element.find("text")
    if node is None:
        return ""
    require(len(node) == 0, "<text> holds elements instead of text")
    if element.get("format", "html") != "html" and element.tag in ("questiontext", "feedback"):
        raise NotImplementedError("only the format html is modelled")
    text = (node.text or "").strip()
    own = {file.get("name"): base64.b64decode(file.text or "") for file in element.findall("file")}
    for name in re.findall(r"""@@PLUGINFILE@@/([^"'?#\s>]+)""", text):
        # Stricter: Moodle shows a broken picture.
        require(unquote(name) in own, f"the picture {name} is not embedded in <{element.tag}>")
    files.update(own)
    return text


def plain_field(kind, node, files):
    if kind == "essay":
        return Field("essay", [])
    if node.find("units/unit") is not None:
        raise NotImplementedError("units are not modelled")
    answers = []
    for answer in node.findall("answer"):
        written = number(answer.get("fraction", "0")) / 100
        near = [grade for grade in GRADES if abs(grade - abs(written)) < 0.00001]
        require(near, f"the grade {answer.get('fraction')}% is not on Moodle's list")
        fraction = near[0] if written >= 0 else -near[0]
        feedback = text_of(answer.find("feedback"), files)
        tolerance = abs(number(answer.findtext("tolerance") or "0"))
        answers.append(Answer(text_of(answer, files), fraction, feedback, tolerance))
    if kind == "truefalse":
        # Stricter: Moodle warns and goes by position.
        found = sorted((a.text, a.fraction) for a in answers)
        valid = ([("false", 0), ("true", 1)], [("false", 1), ("true", 0)])
        require(found in valid, "needs the answers true and false, one at 100% and one at 0%")
        answers = sorted((a._replace(text=a.text.title()) for a in answers), reverse=True)
        return checked("single", answers)
    if kind == "multichoice":
        kind = (
            "multiple" if node.findtext("single", "1").strip() in ("false", "0", "") else "single"
        )
    return checked(kind, answers)


def read_question(kind, name, node):
    files = {}
    text = text_of(node.find("questiontext"), files)
    points = 0 if kind == "description" else number(node.findtext("defaultgrade", "1"))
    if kind == "cloze":
        fields = [embedded_field(match) for match in EMBEDDED.finditer(text)]
        points = sum(field.weight for field in fields)
        require(points, "no embedded answer with a weight")
        # Stricter: Moodle would draw a second copy of a field there, or fail to draw the question.
        require(not re.search(r"\{#[0-9]+\}", EMBEDDED.sub(" ", text)), "the text holds a {#n}")
        places = iter(range(1, len(fields) + 1))
        text = EMBEDDED.sub(lambda _: f"{{#{next(places)}}}", text)
    else:
        fields = [] if kind == "description" else [plain_field(kind, node, files)]
    summary = summarised(text)
    for place, field in enumerate(fields, 1):
        listed = "; ".join(summarised(answer.text) for answer in field.answers)
        if kind == "cloze":
            summary = summary.replace(
                f"{{#{place}}}", f"{{{listed}}}" if field.choices else "_____"
            )
        elif kind == "multichoice":
            summary += ": " + listed
    feedback = text_of(node.find("generalfeedback"), files)
    return Question(kind, name, text, summary.strip(), feedback, points, files, fields)


def load(path):
    """The questions by category path as the file writes it; "" for those before any category."""
    try:
        root = ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        raise Rejected(f"not XML: {error}") from None
    require(root.tag == "quiz" and root.findall("question"), "no questions in the file")
    bank, category = {}, ""
    for node in root.findall("question"):
        kind = node.get("type", "").replace("multianswer", "cloze")
        if kind == "category":
            category = text_of(node.find("category"), {})
            names = re.split("(?<!/)/(?!/)", category)
            require(all(0 < len(name.strip()) <= 255 for name in names), "a bad category name")
            bank.setdefault(category, [])
            continue
        known = ("description", "numerical", "truefalse", "multichoice", "essay", "cloze")
        require(kind in known, f"unknown question type {kind!r}")
        name = strip_tags(text_of(node.find("name"), {})).strip()
        # Stricter: Moodle shortens a long name, and makes one up for a cloze.
        require(0 < len(name) <= 255, "a question's name is missing or too long")
        require(len(node.findtext("idnumber", "")) <= 100, f"{name}: the idnumber is too long")
        try:
            bank.setdefault(category, []).append(read_question(kind, name, node))
        except Rejected as error:
            raise Rejected(f"{name}: {error}") from None
    return bank


def guarded(cell):
    """Moodle keeps spreadsheets from taking a cell for a formula."""
    return "'" + cell if cell != "-" and cell.lstrip().startswith(tuple("=+-@")) else cell


def responses_report(attempts, question_text=True, right_answer=False):
    """The download, byte order mark included, for finished attempts at a quiz out of 10."""
    wanted = {"Question": question_text, "Response": True, "Right answer": right_answer}
    columns = [column for column, shown in wanted.items() if shown]
    header = ["Last name", "First name", "ID number", "Email address", "Status", "Started"]
    header += ["Completed", "Duration", "Grade/10.00"]
    rows, count = [], 0
    for student, work in attempts:
        work = [(question, given) for question, given in work if question.fields]
        count = len(work)
        earned = sum(question.points * (question.mark(given) or 0) for question, given in work)
        grade = f"{10 * earned / (sum(question.points for question, _ in work) or 1):.2f}"
        if any(question.kind == "essay" and given and given[0] for question, given in work):
            grade = "Not yet graded"
        row = [str(student[key]) for key in ("last", "first", "idnumber", "email")]
        row += ["Finished", "2 March 2026  9:00 AM", "2 March 2026  9:40 AM", "40 mins", grade]
        for question, given in work:
            right = question.summarise([field.right_response() for field in question.fields])
            cells = zip(wanted, (question.summary, question.summarise(given), right), strict=True)
            row += [cell.strip() for column, cell in cells if wanted[column]]
        rows.append([guarded(decode(strip_tags(cell))) for cell in row])
    header += [f"{column} {n}" for n in range(1, count + 1) for column in columns]
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([header, *rows])
    return "\ufeff" + out.getvalue()


def import_grades(csv_text, identifier_column, grade_column):
    """The grades for an existing grade item. Columns are named by their headings."""
    text = re.sub(r"\r\n?", "\n", csv_text.removeprefix("\ufeff")).strip()
    # Stricter: PHP takes the backslash for an escape, which may or may not shift the cells.
    require('\\"' not in text, "a backslash before a quotation mark")
    rows = [[guarded(cell).strip() for cell in row] for row in csv.reader(io.StringIO(text)) if row]
    require(rows, "the file is empty")
    require(all(len(row) == len(rows[0]) for row in rows), "the rows differ in width")
    for column in (identifier_column, grade_column):
        require(column in rows[0], f"no column {column!r} to map")
    grades = {}
    for row in rows[1:]:
        who, cell = (row[rows[0].index(column)] for column in (identifier_column, grade_column))
        require(who, "a row names no user")
        cell = cell.replace(" ", "")
        require(cell in ("", "-") or re.fullmatch(NUMBER, cell), f"{cell!r} is not a grade")
        grades[who] = None if cell in ("", "-") else float(cell)
    return grades
