import openpyxl
import pytest
from sympy import Rational

import symbn

WORLDS = {("x", "u"): Rational(1, 2), ("x", "v"): Rational(1, 8), ("y", "v"): Rational(3, 8)}


def test_the_sample(sample):
    assert symbn.ask(sample("order.csv"), "P(c0)").value == Rational(357, 500)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("A,B,probability|x,u,0.5|x,v,1/8|y,v,37.5%", ""),
        ("A;B;P(A,B)|x;u;0,5|x;v;0,125|y;v;0,375", ""),
        ("Count,A,B|4,x,u|1,x,v||3,y,v|0,y,u", ""),
        ("A,B,n|x,u,3|x,v,1|y,v,3|x,u,1", ""),
        ("A,B,Share (%)|x,u,50|x,v,12.5|y,v,37.5", ""),
        ("A,B,Anzahl|x,u,4|x,v,1|y,v,3", "'Anzahl', is read as the weight"),
        ("A,B,count,p|x,u,4,.5|x,v,1,.13|y,v,3,.38", "'p' is left out for 'count'"),
        ("A,B,count|x,u,4|x,v,1|y,v,3|Grand Total,,8", "row 5 is the total"),
        ("World,A,B,Pr|w1,x,u,.5|w2,x,v,.125|w3,y,v,.375", "'World' is no variable"),
        ("A,B,n,Remarks|x,u,4,checked|x,v,1,|y,v,3,", "'Remarks' is no variable"),
        (",A,B,Freq|1,x,u,4|2,x,v,1|3,y,v,3", "no heading"),
        ("My survey||A,B,count|x,u,4|x,v,1|y,v,3", "row 3 is the header"),
        ("A,B,p|x,u,.5004|x,v,.1251|y,v,.3753", "each is divided"),
    ],
)
def test_ways_to_write_one_table(read, text, note):
    joint = read("a.csv", text.replace("|", "\n"))
    assert {states: value for states, value in joint.worlds.items() if value} == WORLDS
    assert [note in own for own in joint.notes] == [True] * bool(note)


def test_a_variable_may_be_called_p(read):
    joint = read("a.csv", "P,Q,prob\n1,1,.25\n1,0,.5\n0,0,.25")
    assert symbn.ask(joint, "P(Q=1 | P=1)").value == Rational(1, 3)


def test_states_that_look_alike(read):
    joint = read("a.csv", "A,B,n\nété,TRUE,1\ne\u0301te\u0301,true,1\nx,false,1\nX.,false,1")
    assert [v.states for v in joint.variables] == [("été", "x", "X."), ("TRUE", "false")]
    assert ["nearly alike" in note for note in joint.notes] == [True]


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in ("Rain", "Die", "p"), (True, 1, 0.1), (True, 2, 0.2), (False, 2, 0.7):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert symbn.ask(symbn.load(tmp_path / "a.xlsx"), "P(Rain | Die=2)").value == Rational(2, 9)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A,p/x,.5/y,.4", "sums to 9/10"),
        ("A,p/x,.5/x,.5", "row 3: the world x is given twice"),
        ("A,p/x,1.5/y,-.5", r"row 3, column B \(p\): -.5 is negative"),
        ("A,p/x,half/y,.5", r"row 2, column B \(p\): 'half' is no number"),
        ("A,B,p/x,,.5/y,u,.5", r"row 2, column B \(B\): the cell is empty"),
        ("A,count/x,0/y,0", "sums to 0"),
        ("A,B/x,u/y,v", "symbn learn"),
        ("A,B,C/0,1,1/1,1,0/1,0,1", "raw data"),
        ("Smoker,yes,no/often,3,4/never,5,6", "two-way table"),
        (",yes,no/often,3,4/never,5,6", "two-way table"),
        ("A,B,P(B|A)/x,u,.25/x,v,.75/y,u,1", "conditional table"),
        ("A,B,Freq/x,u,3/x,v,1/x,Sum,4/y,u,2/y,Sum,2", "row 4, .* count twice"),
        ("A,count/x,1/y,3/All students,4", "sum up the others"),
        ("A,count/Allergy Total,3/Allergy,3", "sum up the others"),
        ("A,p/Allergy Total,.5/Cat,.2/Dust,.3", "sum up the others"),
        ("A,B,n/x,u,1/x,v,2/x,All,3/y,u,3/y,v,4/y,All,7", "sum up the others"),
        ("A,P(B|A)/yes,0.9/no,0.1", "conditional table"),
        ("A,p", "a row for each world"),
    ],
)
def test_refusals(read, text, message):
    with pytest.raises(symbn.ModelError, match=message):
        read("a.csv", text.replace("/", "\n"))


def test_a_division_by_zero_names_its_cell(read):
    with pytest.raises(symbn.ParseError, match="row 3, column B"):
        read("a.csv", "A,p\nx,1/2\ny,1/0")


@pytest.mark.parametrize(
    "label", ["Totals", "Overall", "Gesamt", "Σ", "Sum of all", "Allergy Total"]
)
def test_other_words_for_the_total(read, label):
    model = read("a.csv", f"A,count\nx,1\ny,3\n{label},4")
    assert symbn.ask(model, "P(A=x)").value == Rational(1, 4)


@pytest.mark.parametrize("text", ["A,n\nnone,5\nall,5", "A,P(A|b)\nnone,.2\nsome,.3\nall,.5"])
def test_all_may_be_a_state(read, text):
    assert symbn.ask(read("a.csv", text), "P(A=all)").value == Rational(1, 2)


@pytest.mark.parametrize(
    ("text", "words"),
    [("A,n\nx,1\ny,3\nToplam,4", "If it is a total"), ("A,Weight\nm,90\nf,55\nm,80", "raw data")],
)
def test_a_doubtful_reading_gets_a_note(read, text, words):
    assert words in " ".join(read("a.csv", text).notes)
