"""Classes as learning platforms export them. All rows are invented."""

import csv

import pytest

import symbn

MODEL = "P(Killer) = 2/3\nP(Print | Killer) = .9\nP(Print | ~Killer) = .3\n"
ONE, TWO = "There is a print. How likely is the killer?", "How likely is it to find a print?"
WORDED = f'ask Q1 "{ONE}": P(Killer | Print) [2 points]\nask Q2 "{TWO}": P(Print)\n'
BARE = "ask P(Killer | Print) [2 points]\nask P(Print)\n"
NAMED = "ask posterior: P(Killer | Print) [2 points]\nask marginal: P(Print)\n"
NUMBERED = "ask 1: P(Killer | Print) [2 points]\nask 2: P(Print)\n"
CERTAIN = "ask P(Killer | Killer)\nask P(Killer | ~Killer)\n"
CELLS = {
    "ID": ("s001", "s002", "s003"),
    "A1": ("6/7", "0.857", "0.5"),
    "A2": ("0.7", "0.3", ""),
    "P1": ("2.0", "2.0", "0.0"),
    "P2": ("1.0", "0.0", "0.0"),
    "SUM": ("3.0", "2.0", "0.0"),
    "N": ("1", "2", "3"),
    "KEY": ("9041", "9017", "9020"),
    "MAIL": ("a@example.org", "b@example.org", "c@example.org"),
    "NAME": ("Student A", "Student B", "Student C"),
    "TIME": ("2026-03-02 10:01:00", "2026-03-02 10:02:00", "2026-03-02 10:03:00"),
}
CANVAS = "name=NAME;id=KEY;sis_id=ID;section=A;section_id=5;submitted=TIME;attempt=1;"
COUNTS = ";n correct=2;n incorrect=1;score=SUM"
GRADESCOPE = "Name=NAME;SID=ID;Email=MAIL;Total Score=SUM;Max Points=3.0;Submission ID=KEY;"
FORMS = "ID=N;Start time=TIME;Completion time=TIME;Email=anonymous;Name=;Total points=SUM;"
MOODLE = "Last name=NAME;ID number=ID;Email address=MAIL;State=Finished;Grade/3.00=SUM;"


@pytest.fixture
def graded(tmp_path):
    def grade(columns, sheet=WORDED, last=(), **options):
        """Each `heading=cells` has a name from `CELLS`, cells between `¦`, or one for all rows."""
        pairs = [column.rsplit("=", 1) for column in columns.split(";")]
        cells = [CELLS.get(c) or (c.split("¦") if "¦" in c else [c] * 3) for _, c in pairs]
        with (tmp_path / "class.csv").open("w", encoding="utf-8-sig", newline="") as file:
            rows = [[heading for heading, _ in pairs], *zip(*cells, strict=True), last]
            csv.writer(file).writerows(rows)
        (tmp_path / "quiz.bn").write_text(MODEL + sheet, "utf-8")
        return symbn.grade(tmp_path / "quiz.bn", tmp_path / "class.csv", **options)

    return grade


def assert_read(marks):
    given = [(s.id, *(mark.answer for mark in s.marks.values())) for s in marks.scripts]
    assert given == list(zip(CELLS["ID"], CELLS["A1"], CELLS["A2"], strict=True))


def notes(marks):
    return "\n".join(marks.notes)


EXPORTS = [
    f"{CANVAS}4711: {ONE}=A1;2.0=P1;4712: {TWO}=A2;1.0=P2{COUNTS}",
    f"{CANVAS}4711: {ONE}=A1;2=P1;4712: {TWO}=A2;1=P2{COUNTS}",
    f"{CANVAS}4711: {ONE}=A1;1=P2;4712: {TWO}=A2;1=P2{COUNTS}",
    f"{CANVAS}1: {ONE}=A1;2=P1;2: {TWO}=A2;1=P2{COUNTS}",
    f"{CANVAS}4711: Guilty?=A1;1=P2;4712: Traces?=A2;2=P1;4713: I worked alone=yes;0=0{COUNTS}",
    f"name=NAME;id=KEY;4710: Your student ID=ID;1=0;4711: One=A1;2=P1;4712: Two=A2;1=P2{COUNTS}",
    f"Name=NAME;ID=KEY;SISID=ID;ItemID=7;ItemType=numeric;{ONE}=A1;EarnedPoints=P1;Status=Graded;"
    f"ItemID=8;ItemType=numeric;{TWO}=A2;EarnedPoints=P2;Status=Graded",
    f"{GRADESCOPE}Question 1 Score=P1;Question 1 Weight=2.0;Question 1 Graded?=true;"
    "Question 1 Response=A1;Question 1 Submitted At=TIME;"
    "Question 2 Score=P2;Question 2 Response=A2",
    f"{GRADESCOPE}Question 1.1 Score=P1;Question 1.1 Response=A1;Question 1.2 Response=A2",
    "Timestamp=TIME;Username=MAIL;Total score=3.00 / 3;Student ID=ID;Student ID [Score]=-- / 0;"
    "Q1: Guilty? (2 pts)=A1;Q1: Guilty? (2 pts) [Score]=2.00 / 2;Q1: Guilty? (2 pts) [Feedback]=;"
    "Q2: The score=A2;Q2: The score [Score]=1.00 / 1;Q2: The score [Feedback]=",
    f"Sygnatura czasowa=TIME;Indeks=ID;1. {ONE}=A1;1. {ONE} [Wynik]=2.00 / 2;1. {ONE} [Opinia]=;"
    f"2. {TWO}=A2;2. {TWO} [Wynik]=1.00 / 1;2. {TWO} [Opinia]=",
    f"{FORMS}Student ID=ID;Points - Student ID=;Feedback - Student ID=;{ONE}=A1;Points - {ONE}=P1;"
    f"Feedback - {ONE}=;{TWO}=A2;Points - {TWO}=P2;Feedback - {TWO}=",
    f"{MOODLE}Question 1={ONE};Response 1=A1;Right answer 1=6/7;"
    f"Question 2={TWO};Response 2=A2;Right answer 2=0.7",
    f"{MOODLE}Q. 1 /2.00=P1;Q. 2 /1.00=P2;Response 1=A1;Response 2=A2",
    "Nachname=NAME;ID-Nummer=ID;Bewertung/3,00=SUM;Frage 1=Wer?;Antwort 1=A1;"
    "Richtige Antwort 1=6/7;Frage 2=Was?;Antwort 2=A2;Richtige Antwort 2=0,7",
    "Nom=NAME;Numéro d’identification=ID;Question 1=Qui ?;Réponse 1=A1;Réponse correcte 1=6/7;"
    "Question 2=Quoi ?;Réponse 2=A2;Réponse correcte 2=0,7",
    "Nombre=NAME;Número de ID=ID;Respuesta 1=A1;Respuesta correcta 1=6/7;Respuesta 2=A2",
    "Username=ID;Last Name=NAME;Question ID 1=Question ID 1;Question 1=Who?;Answer 1=A1;"
    "Possible Points 1=2;Auto Score 1=P1;Question 2=What?;Answer 2=A2;Auto Score 2=P2",
]


@pytest.mark.parametrize("sheet", [WORDED, BARE, NAMED, NUMBERED], ids=range(4))
@pytest.mark.parametrize("columns", EXPORTS, ids=range(len(EXPORTS)))
def test_an_export_is_read_and_its_columns_are_named(graded, columns, sheet):
    marks = graded(columns, sheet)
    assert_read(marks)
    assert all(f"{label} is '" in notes(marks) for label in marks.labels)
    assert "gives the IDs" in notes(marks)


@pytest.mark.parametrize(
    ("columns", "sheet"),
    [
        (f"{CANVAS}4712: <p>{TWO}</p>=A2;1=P2;4711: {ONE} Give 3 digits.=A1;2=P1{COUNTS}", WORDED),
        (f"{CANVAS}4712: Q2: Traces?=A2;1=P2;4711: Q1: Guilty?=A1;2=P1{COUNTS}", BARE),
        (f"{CANVAS}4712: Find P(Print).=A2;1=P2;4711: Find P(Killer|Print).=A1;2=P1", BARE),
        (f"{MOODLE}Question 1={TWO};Response 1=A2;Question 2={ONE};Response 2=A1", WORDED),
        (f"id=ID;{ONE}=A1;2=P1;{TWO}=A2;1=P2", WORDED),
        ("id=ID;Q1=P1;Q1 answer=A1;Q2=P2;Q2 answer=A2", WORDED),
        ("id=ID;Q1=A1;Q1 - working=see notes;Q2=A2;Q2 (points)=P2", WORDED),
        ("id=ID;1: Guilty?=A1;2=A2", WORDED),
        ("id=ID;1 (2 pts)=A1;2 (1 pt)=A2;Max Points=3", WORDED),
        ("id=ID;1 (2.0 pts)=A1;2 (1.0 pts)=A2;Total Score=SUM", WORDED),
        (f"{GRADESCOPE}1: Test (2.0 pts)=P1;2: Test (1.0 pts)=P2;Q1=A1;Q2=A2", WORDED),
    ],
)
def test_labels_and_wordings_come_before_the_order(graded, columns, sheet):
    marks = graded(columns, sheet)
    assert_read(marks)
    assert "by the order" not in notes(marks)


def test_a_match_by_order_is_said(graded):
    sheet = "ask 1a: P(Killer | Print)\nask 1: P(Print)\n"
    marks = graded(f"{MOODLE}Response 1=A1;Response 2=A2", sheet)
    assert_read(marks)
    assert "order of the columns alone, 1a is 'Response 1', 1 is 'Response 2'" in notes(marks)


def test_the_wording_is_not_marked_even_under_the_label_itself(graded):
    sheet = "ask Frage 1: P(Killer | Print)\nask Frage 2: P(Print)\n"
    assert_read(graded("id=ID;Frage 1=Wer?;Antwort 1=A1;Frage 2=Was?;Antwort 2=A2", sheet))


@pytest.mark.parametrize("sheet", [WORDED, NAMED, NUMBERED], ids=range(3))
@pytest.mark.parametrize(
    "columns",
    [
        f"{GRADESCOPE}1: Test (2.0 pts)=P1;2: Test (1.0 pts)=P2",
        f"{GRADESCOPE}1: Test (2.0 pts)=2.5¦1.33¦-1.0;2: Test (1.0 pts)=0.7",
        f"{GRADESCOPE}1 (2.0 pts)=;2 (1.0 pts)=",
        "SID=ID;1: Test (2.0 pts)=P1;2: Test (1.0 pts)=1¦0.5¦0",
        f"{MOODLE}Q. 1 /2.00=2.00¦-¦Requires grading;Q. 2 /1.00=1.00¦0.33¦0.00",
        "Nachname=NAME;Bewertung/3,00=SUM;F 1 /2,00=2,00¦0,00¦-;F 2 /1,00=1,00",
        "Student=NAME;ID=KEY;SIS User ID=ID;Q1 (4711)=P1;Q2 (4712)=P2;Current Score=66.67",
        f"{GRADESCOPE}Question 1 Score=P1;Question 2 Score=P2",
        "Student=NAME;ID=KEY;SIS Login ID=ID;Q1=P1;Q2=P2",
        f"{CANVAS}1=P1;2=P2{COUNTS}",
    ],
)
def test_scores_are_refused(graded, columns, sheet):
    with pytest.raises(symbn.SymbnError, match="are scores, not answers"):
        graded(columns, sheet)


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ("id=ID;1=2¦2¦0;2=1¦0¦0;score=SUM", "add up to 'score'"),
        ("id=ID;Q1=P1;Q2=P2;total=SUM;review=;feedback=", "add up to 'total'"),
        ("id=ID;1 (1 pt)=1¦0¦1;2 (1 pt)=0", "head them like 'Q1 answer'"),
        (f"{CANVAS}4711: A=A1;1=P1;4712: B=A2;2=P2;4713: C=A2;1=P2", "3 columns of answers for 2"),
        (f"{CANVAS}4711: {ONE}=A1;2=P1{COUNTS}", "no column is headed Q2"),
        (
            f"{CANVAS}47: How likely is it to see a print?=A2;1=P2;"
            "48: There is a print. How probable is the killer?=A1;2=P1",
            "worded more like Q2",
        ),
        (f"id=ID;Q1: {TWO}=A2;Q2: {ONE}=A1", "label of Q2 and the wording of Q1"),
        (f"id=ID;Question 1={ONE}¦{TWO}¦{ONE};Response 1=A1;Response 2=A2", "in some rows"),
        (f"id=ID;Question 1={ONE};Right answer 1=6/7;Q2=A2", "no column is headed Q1"),
        ("id=ID;Response 1=A1;Response 3=A2", "no column is headed Q2"),
        ("id=ID;Q1=A1;Q1 answer=6/7;Q2=A2", "could both be Q1"),
        ("id=ID;Q1=A1;Q1=A2;Q2=A2", "could both be Q1"),
    ],
)
def test_what_is_in_doubt_is_refused(graded, columns, words):
    with pytest.raises(symbn.SymbnError, match=f"class.csv, row 1: .*{words}"):
        graded(columns)


@pytest.mark.parametrize(
    "columns",
    [
        "id=ID;1=1¦1¦0;2=0¦1¦1",
        f"{GRADESCOPE}Q1 answer=1.0¦1.0¦0.0;Q2 answer=0.0¦1.0¦1.0",
        "id=ID;1 (1 pt)=1¦1¦0;2 (1 pt)=0¦1/3¦1",
        f"{CANVAS}47: A=1¦1¦0;1=1¦1¦0;48: B=0¦1¦1;1=1¦0¦0{COUNTS}",
    ],
)
def test_0_and_1_can_be_answers(graded, columns):
    assert [script.total for script in graded(columns, CERTAIN).scripts] == [2, 1, 0]


def test_bare_columns_that_look_like_points_get_a_note(graded):
    assert "Check that they are no scores" in notes(graded("id=ID;1=P1;2=P2"))


@pytest.mark.parametrize(
    ("columns", "taken"),
    [
        (f"{FORMS}Student ID=ID", "ID"),
        (f"{FORMS}Please enter your student number (7 digits)=ID", "ID"),
        (f"{FORMS}Your code=ID", "ID"),
        (f"{FORMS}Name2=NAME", "NAME"),
        (f"{FORMS}Any comments?=fine¦hard¦long", "N"),
        ("Id=N;Start time=TIME;Email=MAIL;Name=NAME", "MAIL"),
        ("ID=N;Name=NAME;Email=MAIL", "N"),
        ("name=NAME;id=KEY;sis_id=;section_sis_id=ID;submitted=TIME", "KEY"),
        ("Last name=NAME;ID number=;Email address=MAIL", "MAIL"),
        ("Last name=NAME;ID number=¦s002¦;Email address=MAIL", "MAIL"),
        ("Nazwisko=NAME;Adres e-mail=MAIL", "MAIL"),
        ("Timestamp=TIME;Score=SUM;Who are you?=NAME", "NAME"),
        ("First name=Student;Last name=NAME", "NAME"),
        ("Timestamp=TIME", "TIME"),
        ("Email=MAIL;Student ID=s001¦s001¦s003", "s001¦s001¦s003"),
        ("Email=MAIL;Student ID=s001¦¦s003", "s001¦¦s003"),
    ],
)
def test_the_id_is_what_tells_students_apart(graded, columns, taken):
    ids = [script.id for script in graded(f"{columns};Q1=A1;Q2=A2").scripts]
    assert ids == list(CELLS.get(taken) or taken.split("¦"))


def test_many_attempts_do_not_make_the_timestamp_the_id(graded):
    columns = "submitted=TIME;sis_id=s001¦s001¦s002;Q1=A1;Q2=A2"
    marks = graded(columns, last=["2026-03-02 11:00:00", "s002", "", ""])
    assert [script.id for script in marks.scripts] == ["s001", "s001", "s002", "s002"]


def test_the_named_id_column_wins(graded):
    marks = graded(f"{MOODLE}Q1=A1;Q2=A2", id_column="Email address")
    assert marks.scripts[0].id == "a@example.org"


def test_a_dash_is_blank_and_the_average_is_no_student(graded):
    last = ["Overall average", "", "", "", "1.67", "", ""]
    marks = graded(f"{MOODLE}Response 1=-;Response 2=A2", last=last)
    assert [script.marks["Q1"].verdict for script in marks.scripts] == ["blank"] * 3
    assert "no students, and are left out: 5." in notes(marks)


def test_labels_as_headings_need_no_note(graded):
    assert graded("ID=ID;Name=NAME;q1=A1;Q2=A2").notes == []


def test_notes_stay_short_for_many_questions(graded):
    columns = (f"Question {n} Score=P2;Question {n} Response=A2" for n in range(1, 21))
    marks = graded(GRADESCOPE + ";".join(columns), "ask P(Print)\n" * 20)
    assert "and so on until Q20 is 'Question 20 Response'" in notes(marks)
    assert len(marks.notes) == 4


@pytest.mark.parametrize(
    "headings",
    [
        ("Question 1 Response", "Question 2 Response", "Question 3 Response"),
        ("1. I worked alone", "2. Posterior", "3. Marginal"),
    ],
)
def test_a_pledge_before_the_questions_is_refused_and_one_after_them_left_out(graded, headings):
    before = "SID=ID;{}=I agree;{}=A1;{}=A2".format(*headings)
    with pytest.raises(symbn.SymbnError, match=f"seem to start at '{headings[1]}'"):
        graded(before, BARE)
    after = "SID=ID;{}=A1;{}=A2;{}=I agree".format(*headings)
    assert [script.total for script in graded(after, BARE).scripts] == [3, 2, 0]


def test_a_heading_may_say_that_its_numbers_are_percentages(graded):
    marks = graded("ID=ID;Q1 (%)=85.7¦6/7¦0.857;Q2 (in %)=70¦70%¦7")
    assert [script.total for script in marks.scripts] == [3, 3, 0]


def test_zeros_that_a_platform_may_have_added_go_to_a_person(graded):
    marks = graded("ID=ID;Q1=0.8600¦0.8500¦0.8571;Q2=A2")
    assert [own.marks["Q1"].verdict for own in marks.scripts] == ["review", "wrong", "rounded"]
