"""A stand-in for Canvas's classic quizzes, written from its source and not from the QTI standard.

Import follows lib/imsqtiv1.py of instructure/QTIMigrationTool and, in instructure/canvas-lms,
gems/plugins/qti_exporter/lib/qti/*.rb, assessment_question_importer.rb and canvas_sanitize.rb.
Marking follows take_quiz.js, quiz_question_builder.rb, quiz_question/*_question.rb and
_display_question.html.erb. The tables follow student_analysis.rb, html_text_helper.rb and
gradebook_importer.rb. The locale is English. What Canvas silently drops or garbles is rejected.
"""

import csv
import io
import re
import zipfile
from collections import Counter, namedtuple
from decimal import ROUND_HALF_UP, Context, Decimal
from html import escape, unescape
from html.parser import HTMLParser
from urllib.parse import unquote_plus
from xml.etree import ElementTree

# Of what Canvas allows, these patterns hold the part that an exam could want.
BLOCKS = "p|div|pre|blockquote|h[1-6]|hr|[uod]l|li|d[td]|table|t[rhd]"
ELEMENTS = (
    f"{BLOCKS}|[abiuq]|br|em|strong|small|su[bp]|span|code|kbd|samp|var|cite|abbr|mark|del|ins"
    "|img|figure|figcaption|details|summary|section|caption|col|colgroup|t(head|body|foot)"
    "|math|semantics|annotation|none|m([inos]|row|text|space|frac|sqrt|root|style|padded|phantom"
    "|fenced|enclose|sub|sup|subsup|under|over|underover|multiscripts|prescripts|table|t[rd])"
)
ATTRIBUTES = (
    r"\w+ (style|class|id|title|role|lang|dir|data-.+|aria-.+)|a (href|target|name)|ol (start|type)"
    "|img (src|alt|width|height|align)|table (summary|width|border|cellpadding|cellspacing|rules)"
    "|t[rhd] v?align|t[hd] (colspan|rowspan|width)|th scope|col(group)? (span|width)"
    "|math (xmlns|display|alttext)|(math|mstyle|mtable) displaystyle|mstyle scriptlevel"
    "|m(ath|style|[inos]|text|space) math(variant|size)|mfrac (linethickness|bevelled)"
    "|mo (form|fence|separator|[lr]space|stretchy|symmetric|m..size|largeop|movablelimits|accent)"
    "|m(under)?over accent|munder(over)? accentunder|mt(able|[rd]) (row|column)align"
    "|mtable (row|column)(spacing|lines)|mpadded (width|height|depth|lspace)|annotation encoding"
    "|menclose notation|mfenced (open|close|separators)"
)
STYLES = (
    "(background|border|margin|padding|list-style|overflow|flex|grid)(-.+)?|color|display|float|gap"
    "|font(-family|-size|-style|-variant)?|(max-|min-|line-)?height|(max-|min-)?width|white-space"
    "|text-(align|decoration|indent)|vertical-align|visibility|position|top|left|right|clear|clip"
)
NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
BLANKS = {"fill_in_multiple_blanks_question": "text", "multiple_dropdowns_question": "single"}

Quiz = namedtuple("Quiz", "title entries")
Group = namedtuple("Group", "pick points questions")
# An "exact" or "range" answer holds two bounds, a "precision" one a value and a count of digits.
Number = namedtuple("Number", "kind first second feedback")
Choice = namedtuple("Choice", "shown reported right feedback")


class Rejected(Exception):
    """Canvas would refuse, drop or garble this."""


def require(condition, message):
    if not condition:
        raise Rejected(message)


class Sanitiser(HTMLParser):
    """Checks HTML and writes it again as Canvas stores it, with few entities left."""

    def __init__(self, source, files):
        super().__init__()
        self.files, self.html = files, ""
        self.feed(source)
        self.close()

    def handle_starttag(self, tag, attrs):
        require(re.fullmatch(ELEMENTS, tag), f"<{tag}> is removed")
        self.html += f"<{tag}"
        for name, value in ((name, value or "") for name, value in attrs):
            require(re.fullmatch(ATTRIBUTES, f"{tag} {name}"), f"{name} is removed from <{tag}>")
            for style in re.findall(r"([-\w]+)\s*:[^;]*", value) if name == "style" else []:
                require(re.fullmatch(STYLES, style), f"the style {style} is removed")
            if name == "src" and not re.match("https?://", value):
                path = re.sub(r"^\$IMS.CC.FILEBASE\$/", "", unquote_plus(value))
                require(path in self.files, f"the picture {value[:60]} is missing")
            self.html += f' {name}="' + value.replace("&", "&amp;").replace('"', "&quot;") + '"'
        self.html += ">"

    def handle_endtag(self, tag):
        self.html += "" if tag in ("br", "hr", "img", "col") else f"</{tag}>"

    def handle_data(self, data):
        self.html += escape(data, quote=False).replace("\xa0", "&nbsp;")


def strip_tags(html):
    """Named entities are deleted, not decoded, and a tag ends at a line's end."""
    text = re.sub(r"</?[^<>\n]*>?", "", html)
    return re.sub(r"&\w+;", "", re.sub(r"&#(\d+);", lambda code: chr(int(code[1])), text))


def to_text(html):
    text = re.sub(r"\s+", " ", html, flags=re.ASCII)
    text = re.sub(rf"</?({BLOCKS})\b[^>]*>", "\n\n", re.sub(r"<br\b[^>]*>", "\n", text))
    text = unescape(re.sub(r"</?[A-Za-z][^>]*>?", "", text))
    return re.sub(r"\n{3,}", "\n\n", re.sub(" *\n *", "\n", re.sub(" +", " ", text))).strip(" \n")


def material(node):
    """The text directly under a node, and whether it is HTML, as it is unless declared plain."""
    parts = node.findall("material/mattext") + node.findall("*/material/mattext")
    parts = [part for part in parts if part not in node.findall("response_lid/material/mattext")]
    require(not any(len(part) for part in parts), "the HTML in a mattext is not escaped")
    plain = any(part.get("texttype") == "text/plain" for part in parts)
    return "".join(part.text or "" for part in parts).strip(), not plain


def stored(node, files):
    text, is_html = material(node)
    return Sanitiser(text if is_html else escape(text), files).html


def read_feedback(node, files):
    html = stored(node, files)
    # A lone run of text is kept in its escaped form and escaped again when it is shown.
    lone = re.fullmatch(r"(?:<(?:p|div|span)>\s*)*([^<]*)(?:</\w+>\s*)*", html)
    require(not (lone and "&" in lone[1] and material(node)[1]), f"entities show in {html!r}")
    return to_text(html)


def own_feedback(condition, feedback):
    link = condition.find("displayfeedback")
    ident = "" if link is None else link.get("linkrefid")
    shared = re.search("general|all|wrong|correct|_I?C$", ident, re.IGNORECASE)
    return "" if shared else feedback.get(ident, "")


def read_number(condition, feedback):
    """Every listed number is right: the condition's setvar is never read."""
    tests = {test.tag: (test.text or "").strip() for test in condition.find("conditionvar").iter()}
    values = {tag: text for tag, text in tests.items() if tag.startswith("var")}
    require(all(re.fullmatch(NUMBER, text) for text in values.values()), f"not numbers: {values}")
    exact, low, high = (Decimal(values.get(tag, "NaN")) for tag in ("varequal", "vargt", "varlte"))

    def double(value):
        return Decimal(repr(float(value)))

    if "or" not in tests:
        require(set(values) == {"vargte", "varlte"}, f"the answer {values} is dropped")
        return Number("range", *sorted(map(double, values.values())), feedback)
    require("varequal" in values, f"the answer {values} is dropped")
    fives = all(values.get(tag, "").rstrip("0.").endswith("5") for tag in ("vargt", "varlte"))
    if fives and exact - low == high - exact and (high - low).normalize().as_tuple().digits == (1,):
        digits = exact.adjusted() - (high - low).adjusted() + 1
        return Number("precision", double(exact), digits, feedback)
    margin = 0 if high.is_nan() else double(high - exact)
    return Number("exact", double(exact) - margin, double(exact) + margin, feedback)


def leading(value, count):
    sign, digits, _ = value.normalize().as_tuple()
    return sign, digits[:count], value.adjusted()


def read_choices(response, kind, conditions, feedback, files):
    name, right, said = response.get("ident"), set(), {}
    require(not re.fullmatch("response|RESP_MC|TF.*", name), f"{name} is read as another format")
    for number, condition in enumerate(conditions):
        tests = [test for test in condition.iter("varequal") if test.get("respident") == name]
        score = condition.find("setvar")
        if not tests:
            continue
        first = tests[0].text.strip()
        joined = condition.findall("conditionvar/and/varequal")
        if kind in BLANKS:
            right |= {first} if score is not None and score.get("action") == "Add" else set()
        elif joined and response.get("rcardinality") == "Multiple":
            before = conditions[:number]
            require(all(c.get("continue") == "Yes" for c in before), "the key is not read")
            right |= {test.text.strip() for test in joined}
        else:
            # The last condition that names a choice decides, even one that only gives feedback.
            right -= {first}
            right |= {first} if score is not None and float(score.text) > 0 else set()
            said[first] = said.get(first) or own_feedback(condition, feedback)
    choices = []
    for label in response.iter("response_label"):
        ident, (text, is_html) = label.get("ident"), material(label)
        require(re.fullmatch(r"[\w-]+", ident), f"the choice {ident} is renamed")
        shown = reported = text
        if is_html and kind not in BLANKS:
            shown = to_text(stored(label, files))
            reported = strip_tags(text).strip() or "No answer text provided."
        elif is_html:
            require(not re.search(r"</\w+>|&#?\w+;", text), f"the markup in {text!r} shows")
        own = (ident.isdigit() and feedback.get(f"{ident}_fb")) or said.get(ident, "")
        choices.append(Choice(shown, reported, ident in right or BLANKS.get(kind) == "text", own))
    require(any(choice.right for choice in choices), f"{name} has no right answer")
    return choices


class Field:
    def __init__(self, kind, answers=(), blank=None):
        self.kind, self.answers, self.blank = kind, list(answers), blank
        self.choices = [] if kind == "numerical" else [answer.shown for answer in self.answers]

    def submitted(self, typed):
        """The browser empties a box that holds no number, and rounds most to four places."""
        typed = (typed or "").strip().replace(",", "")
        if not re.fullmatch(NUMBER, typed):
            return ""
        value, wide = Decimal(repr(float(typed))), Context(prec=400)
        if all(answer.kind != "precision" for answer in self.answers):
            value = Decimal(float(typed)).quantize(Decimal("0.0001"), ROUND_HALF_UP, wide)
        return f"{value.normalize(wide):,f}" if value else "0"

    def matches(self, response):
        if response is None:
            return []
        if self.kind == "text":
            typed = response.strip().lower()
            return [answer for answer in self.answers if answer.shown.lower() == typed][:1]
        if self.kind != "numerical":
            indexes = sorted(set(response)) if self.kind == "multiple" else [response]
            return [self.answers[index] for index in indexes]
        if not self.submitted(response):
            return []
        value = Decimal(self.submitted(response).replace(",", ""))
        # The results page shows the feedback of the last answer that fits.
        return [
            answer
            for answer in self.answers
            if (
                leading(value, answer.second) == leading(answer.first, answer.second)
                if answer.kind == "precision"
                else answer.first <= value <= answer.second
            )
        ][-1:]

    def mark(self, response):
        if self.kind == "essay":
            return None, ""
        found = self.matches(response)
        net = sum(1 if self.kind == "numerical" or answer.right else -1 for answer in found)
        parts = sum(answer.right for answer in self.answers) if self.kind == "multiple" else 1
        return max(net, 0) / parts, "\n".join(a.feedback for a in found if a.feedback)


class Question:
    def __init__(self, item, files, number, group_points=None):
        meta = {
            field.findtext("fieldlabel").strip(): field.findtext("fieldentry").strip()
            for field in item.iter("qtimetadatafield")
        }
        self.kind, self.name, self.id = meta.get("question_type"), item.get("title"), number
        self.grouped = group_points is not None
        self.points = group_points if self.grouped else float(meta.get("points_possible", 1))
        self.html = stored(item.find("presentation"), files)
        require(len(self.html) <= 16 * 1024, f"the text of {self.name} is too long")
        feedback = {n.get("ident"): read_feedback(n, files) for n in item.iter("itemfeedback")}
        self.general_feedback = self.incorrect_feedback = self.correct_feedback = ""
        for ident, text in feedback.items() if self.kind != "text_only_question" else []:
            if re.search("wrong|incorrect|_IC$", ident, re.IGNORECASE):
                self.incorrect_feedback = text
            elif re.search("correct|_C$", ident, re.IGNORECASE):
                self.correct_feedback = text
            elif re.search("general_|_all", ident, re.IGNORECASE):
                self.general_feedback = text
        self.fields = self.read_fields(item, feedback, files)
        self.text = strip_tags(self.as_drawn() if self.grouped else self.html)

    def read_fields(self, item, feedback, files):
        kind, conditions = self.kind, item.findall("resprocessing/respcondition")
        if kind == "text_only_question":
            return []
        declared = {node.get("varname", "SCORE") for node in item.iter("decvar")}
        scores = {node.get("varname", "SCORE") for node in item.iter("setvar")}
        require(scores <= declared & {"SCORE"}, "the score must be a declared SCORE")
        if kind in ("essay_question", "numerical_question"):
            require(len(item.findall(".//response_str/render_fib")) == 1, f"{kind} needs one box")
            if kind == "essay_question":
                return [Field("essay")]
            listed = [c for c in conditions if c.find("conditionvar/other") is None]
            require(listed, f"{self.name} has no right answer")
            return [Field("numerical", [read_number(c, own_feedback(c, feedback)) for c in listed])]
        responses = item.findall(".//response_lid")
        labels = [label.get("ident") for label in item.iter("response_label")]
        require(labels and len(set(labels)) == len(labels), "choices need idents of their own")
        lists = [read_choices(r, kind, conditions, feedback, files) for r in responses]
        if kind in BLANKS:
            names = [response.get("ident").removeprefix("response_") for response in responses]
            for name in names:
                require(re.fullmatch(r"[\w-]+(?<!_ans)(?<!_str)", name), f"{name} is renamed")
                require(self.html.count(f"[{name}]") == 1, f"[{name}] is not once in the text")
                found = re.findall(r"\[([^\]]+)\]", self.html)
                require(name in found, f"an open bracket hides [{name}] in the results")
            return [Field(BLANKS[kind], *pair) for pair in zip(lists, names, strict=True)]
        known = ("multiple_choice_question", "true_false_question", "multiple_answers_question")
        require(kind in known and len(lists) == 1, f"cannot import this {kind}")
        if kind == "true_false_question":
            words = ("True", "False")
            pair = [(w, c) for w in words for c in lists[0] if w.lower() in c.reported.lower()]
            if len(lists[0]) == 2 and tuple(word for word, _ in pair) == words:
                lists[0] = [choice._replace(shown=word, reported=word) for word, choice in pair]
            else:
                self.kind = "multiple_choice_question"
        return [Field("multiple" if kind == "multiple_answers_question" else "single", lists[0])]

    def as_drawn(self):
        """A student's copy, which heads a grouped question's column, has inputs for its blanks."""
        html = self.html
        for field in self.fields if self.kind in BLANKS else []:
            options = ", ".join(f'"<option>{escape(text)}</option>"' for text in field.choices)
            menu = f"<select>\n  <option>\n    [ Select ]\n  </option>\n  [{options}]\n</select>"
            html = html.replace(f"[{field.blank}]", menu if field.kind == "single" else "<input>")
        return html

    def mark(self, responses):
        marks = [field.mark(r)[0] for field, r in zip(self.fields, responses, strict=True)]
        return None if None in marks else sum(marks) / max(len(marks), 1)

    def cell(self, responses):
        texts = []
        for field, response in zip(self.fields, responses, strict=True):
            if field.kind == "numerical":
                return field.submitted(response)
            if field.kind == "essay":
                return to_text(escape(response or "").replace("\n", "<br>"))
            if field.kind == "text":
                texts += [response or ""] if any((r or "").strip() for r in responses) else []
            else:
                # An unanswered dropdown leaves no gap.
                texts += [choice.reported for choice in field.matches(response)]
        if self.kind in BLANKS or self.kind == "multiple_answers_question":
            texts = [text.replace(",", "\\,") for text in texts]
        return to_text(",".join(texts))


def parse(package, name):
    require(name in package.namelist(), f"{name} is missing")
    data = package.read(name)
    require(not re.search(rb"<\w+:(questestinterop|manifest)", data), f"{name} has prefixes")
    try:
        root = ElementTree.fromstring(data)
    except ElementTree.ParseError as error:
        raise Rejected(f"{name}: {error}") from error
    for node in root.iter():
        node.tag = node.tag.rpartition("}")[2]
    return root


def load(path):
    with zipfile.ZipFile(path) as package:
        manifest = parse(package, "imsmanifest.xml")
        files = {unquote_plus(node.get("href")) for node in manifest.iter("file")}
        require(files <= set(package.namelist()), "a file of the manifest is missing")
        # The converter reads every such file, whether the manifest lists it or not.
        names = [name for name in package.namelist() if name.endswith((".xml", ".qti", ".dat"))]
        roots = {name: parse(package, name) for name in names}
    exams = [exam for root in roots.values() for exam in root.findall("assessment")]
    require(len(exams) == 1, f"the package holds {len(exams)} quizzes")
    exam, title = exams[0], exams[0].get("title")
    idents = [node.get("ident", "") for node in [exam, *exam.iter("item")]]
    require(len(set(idents)) == len(idents), "items share an ident")
    require(all(re.fullmatch(r"[A-Za-z_][\w-]*", i) for i in idents), "an ident is renamed")
    settings = {
        node.get("href")
        for resource in manifest.iter("resource")
        if resource.get("type", "").endswith("learning-application-resource")
        for node in resource.iter("file")
    } & {f"{exam.get('ident')}/assessment_meta.xml"}
    for name in (name for name in names if name.endswith("assessment_meta.xml")):
        require(name in settings, f"{name} is not read")
        title = roots[name].findtext("title", title)
    numbers = {item: 5001 + index for index, item in enumerate(exam.iter("item"))}

    def entries(section):
        pick = section.findtext("selection_ordering/selection/selection_number", "").strip()
        if pick.isdigit():
            items = section.findall("item")
            require(1 <= int(pick) <= len(items), "a group has too few questions")
            require(section.find("section") is None, "groups do not nest")
            own = {Question(item, files, 0).points for item in items}
            fallback = (own.pop() if len(own) == 1 else 0) or 1
            points = float(section.findtext(".//selection_extension/points_per_item", fallback))
            yield Group(int(pick), points, [Question(i, files, numbers[i], points) for i in items])
            return
        for node in section:
            if node.tag == "section":
                yield from entries(node)
            elif node.tag == "item":
                question = Question(node, files, numbers[node])
                yield Group(1, question.points, [question])

    require(exam.find("item") is None, "an item lies outside every section")
    return Quiz(title, [entry for section in exam.findall("section") for entry in entries(section)])


def student_analysis(quiz, attempts):
    """The report of all attempts. They are given oldest first and written newest first."""
    plain = [q for group in quiz.entries for q in group.questions if not q.grouped]
    drawn = [question for _, answers in reversed(attempts) for question, _ in answers]
    columns, rows, taken = list(dict.fromkeys(plain + drawn)), [], Counter()
    for index, (student, answers) in enumerate(attempts):
        taken[student["id"]] += 1
        answers = {question: [None] * len(question.fields) for question in plain} | dict(answers)
        marks = {question: question.mark(responses) for question, responses in answers.items()}
        points = {question: (mark or 0.0) * question.points for question, mark in marks.items()}
        row = [student["name"], student["id"], student.get("sis_id"), student.get("section", "")]
        row += [1, "", f"2025-03-01 {index // 60 % 24:02}:{index % 60:02}:00 UTC"]
        row += [taken[student["id"]]]
        for q in columns:
            row += [q.cell(answers[q]), points[q] if q.fields else 0] if q in answers else ["", ""]
        # Partly right answers, unmarked essays and plain text all count as correct.
        wrong = sum(mark == 0 and bool(question.fields) for question, mark in marks.items())
        rows.append([*row, len(marks) - wrong, wrong, float(sum(points.values()))])
    head = ["name", "id", "sis_id", "section", "section_id", "section_sis_id", "submitted"]
    head += ["attempt", *(cell for q in columns for cell in (f"{q.id}: {q.text}", q.points))]
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerows([[*head, "n correct", "n incorrect", "score"], *reversed(rows)])
    return out.getvalue()


def import_grades(csv_text, students):
    """Grades by title and student id. An empty or excused cell gives None."""
    lines = csv_text.splitlines()[:3]
    widths = {mark: {len(next(csv.reader([s], delimiter=mark))) for s in lines} for mark in ";,"}
    width = {mark: found.pop() if len(found) == 1 else 0 for mark, found in widths.items()}
    reader = csv.reader(io.StringIO(csv_text), delimiter=";" if width[";"] > width[","] else ",")

    def decimal_point(cell):
        # The last comma or point of any cell is its decimal mark, in an id too.
        numeric = re.fullmatch(r"-?[\d.,]+%?", cell)
        return re.sub(r"[.,](?=.*[.,])", "", cell).replace(",", ".") if numeric else cell

    table = [[decimal_point(cell) for cell in row] for row in reader if any(map(str.strip, row))]
    head, *rows = table or [[]]
    require(len(head) > 3 and "Student" in head[0] and "ID" in head[1], "Invalid header row")
    keys = ["login"] if "SIS Login ID" in head[2] else []
    if "SIS User ID" in head[2] and "SIS Login ID" in head[3]:
        keys = ["sis_id", "login"]
        for optional in ("Integration ID", "Root Account"):
            keys += [None] if optional in "".join(head[2 + len(keys) :][:1]) else []
    require("Section" in "".join(head[2 + len(keys) :][:1]), "Invalid header row")
    totals = "(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)"
    names = [name for name in head[3 + len(keys) :] if not re.search(totals, name)]
    require(len(set(names)) == len(names), "only the first column of a name is read")
    grades, possible = {name: {} for name in names}, {}
    for row in ([*row, *[""] * (len(head) - len(row))] for row in rows):
        cells = {name: row[head.index(name)].strip() for name in names}
        if "Points Possible" in row[0]:
            possible = cells
            continue
        if all(re.fullmatch(r"\s*(Muted|Manual Posting.*)?\s*", c, re.IGNORECASE) for c in row):
            continue
        # Canvas takes the digits that an id starts with, whatever follows.
        clues = [("id", re.match(r"\s*0*(\d*)", row[1])[1]), *zip(keys, row[2:], strict=False)]
        clues += [("name", row[0]), ("sortable_name", row[0])]
        found = [s for key, clue in clues for s in students if clue and str(s.get(key)) == clue]
        require(found, f"no student matches {row[:2]}")
        for name, cell in cells.items():
            grade = None
            if "read only" in possible.get(name, ""):
                grades.pop(name, None)
                continue
            if cell.upper() not in ("", "EX", "EXCUSED"):
                require(re.fullmatch(r"-?(\d+|\d*\.\d+)%?", cell), f"{cell!r} is not a grade")
                share = float(possible.get(name) or 0) / 100 if cell.endswith("%") else 1
                grade = float(cell.rstrip("%")) * share
            grades[name][found[0]["id"]] = grade
    return {re.sub(r"\s\(\d+\)$", "", name): column for name, column in grades.items()}
