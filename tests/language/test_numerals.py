"""The same text has the same value, or is refused, wherever a number may be written."""

import csv
import random
from fractions import Fraction

import pytest

import symbn
from symbn.algebra.numbers import exact
from symbn.formats.spreadsheets import cells
from symbn.topics.sampling import given_samples

COIN = symbn.parse("P(A) = 1/2")


def model_of(value):
    return symbn.parse(f"P(A) = {value.numerator}/{value.denominator}")


def in_model_file(text, value):
    return symbn.ask(symbn.parse(f"P(A) = {text}"), "P(A)").value == value


def in_row(text, value):
    return symbn.ask(symbn.parse(f"P(A):\n  {text}, {1 - value}"), "P(A)").value == value


def in_question(text, value):
    return symbn.ask(COIN, text).value == value


def in_verify(text, value):
    marked = symbn.verify(f"{value} = {text}", model=COIN).as_dict()
    if marked["unread"]:
        raise symbn.ParseError(marked["unread"][0]["message"])
    (equation,) = marked["equations"]
    return equation["holds"] == "arithmetic"


def in_check(text, value):
    return symbn.check(model_of(value), "P(A)", text).verdict == "exact"


def in_python(text, value):
    return exact(text) == value


def in_cell(text, value):
    return cells.number(text) == value


def in_random_numbers(text, value):
    return given_samples._number(text).value == value


OUTSIDE_FILES = in_question, in_verify, in_check, in_python, in_cell, in_random_numbers
READERS = in_model_file, in_row, *OUTSIDE_FILES

GRAMMAR = {
    "1/4": ("0.25", ".25", "2.5e-1", "25E-2", "25%", "25 %", "1/4", "1 / 4", "¼", "+.25"),
    "1/8": (
        "0.1/0.8",
        "1%/8%",
        "0.1/80%",
        "10%/.8",
        "¼/2",
        "1⁄8",
        "1÷8",
        "０．１２５",
        "１２.５％",
    ),
    "1/3": ("0.(3)", ".(3)", "0.(33)", "0.3(3)", "0.3\u0305", "33.(3)%", "⅓", "0.(6)/2"),
    "1/6": ("0.1(6)", ".1(6)", "0.16\u0305", "0.16\u0304", "16.6(6)%", "1.(3)/8"),
    "1/7": ("0.(142857)", "0.1(428571)"),
    "1/33": ("0.(03)", "0.0\u03053\u0305"),
    "1/200": ("½%", "5e−3"),
    "1": ("0.(9)", "1.", "100%"),
}


def cases(table):
    return [(text, Fraction(value)) for value, texts in table.items() for text in texts]


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize(("text", "value"), cases(GRAMMAR))
def test_a_number_has_one_value(reader, text, value):
    assert reader(text, value)


@pytest.mark.parametrize("reader", OUTSIDE_FILES)
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1/3%", "a fraction with %"),
        ("1 / 300 %", "a fraction with %"),
        ("0.1(6)/2", "a recurring decimal or a product"),
        ("1e999999", "digits"),
    ],
)
def test_a_refusal_names_its_cause(reader, text, cause):
    with pytest.raises(symbn.SymbnError, match=cause):
        reader(text, Fraction(1, 2))


def test_a_model_file_names_the_cause_too():
    with pytest.raises(symbn.ParseError, match="a fraction with %"):
        symbn.parse("P(A) = 1/3%")


@pytest.mark.parametrize("reader", [in_question, in_verify, in_check])
@pytest.mark.parametrize("text", ["0.3(1) + 0.7(0)", "1 - (0.1(6))", "2 * -0.5(3)", "0.5(3)^2"])
def test_brackets_after_decimals_are_ambiguous_in_arithmetic(reader, text):
    with pytest.raises(symbn.ParseError, match="a recurring decimal or a product"):
        reader(text, Fraction(1, 2))


ARITHMETIC = {
    "1/3": ("1 - 0.(6)", "2.(3) - 2", "2 * 0.16\u0305", "1/(300%)"),
    "3/10": ("(0.1 (3))", "0.1(1 + 2)", "0.5(.6)"),
    "0": ("0.(1 - 1/2)",),
}


@pytest.mark.parametrize("reader", [in_model_file, in_question, in_verify, in_check])
@pytest.mark.parametrize(("text", "value"), cases(ARITHMETIC))
def test_numbers_in_arithmetic(reader, text, value):
    assert reader(text, value)


@pytest.mark.parametrize(
    ("row", "value"), [(".1(6), .4", "3/5"), ("1 - 0.1(6)", "2/5"), ("1/200%", "1/2")]
)
def test_a_file_that_needs_the_old_reading_opens_with_a_note(row, value):
    model = symbn.parse(f'"x 0.1(6)": a, b\nP("x 0.1(6)") = .5, .5\nP(A) = {row}')
    assert symbn.ask(model, "P(A)").value == Fraction(value)
    assert model.variables[0].name == "x 0.1(6)"
    assert "is the product" in model.notes[0]


def test_a_file_notes_a_recurring_decimal_that_could_be_a_product():
    assert "line 2: (6) after decimals repeats" in symbn.parse("A\nP(A) = 0.1(6)").notes[0]
    assert not symbn.parse("P(A) = 0.(3)  # not 0.1(6)").notes


TYPED = {
    "1/2": (r"\frac{1}{2}", r"$\dfrac12$", r"2 \cdot 0.25", r"2\times\frac{1}{4}", "0{,}5"),
    "1/3": (r"0.\overline{3}", r"0.\bar3", r"\left(1 \div 3\right)", r"\sqrt{\frac{1}{9}}"),
    "1/20": (
        r"5\,\%",
        "5 percent",
        "0.5 x 0.1",
        "√4/40",
        "(log₂ 4)/40",
        "0.025log2 4",
        r"5 \times 10^{-2}",
    ),
}


@pytest.mark.parametrize("reader", [in_check, in_verify])
@pytest.mark.parametrize(("text", "value"), cases(TYPED))
def test_answers_and_working_share_what_students_type(reader, text, value):
    assert reader(text, value)


COMMAS = {
    "1/4": ("0,25", ",25", "25,0 %", "250/1,000", "0,5/2"),
    "1/6": ("0,1(6)",),
    "1/3": ("0,(3)",),
}


@pytest.mark.parametrize(("text", "value"), cases(COMMAS))
def test_a_comma_is_part_of_a_number_only_in_what_students_write(text, value):
    assert in_check(text, value)
    assert in_verify(text, value)
    assert in_cell(text, value)
    for reader in in_question, in_python:
        with pytest.raises(symbn.SymbnError):
            reader(text, value)


def test_a_point_in_a_count_is_not_taken_for_thousands():
    with pytest.raises(symbn.ParseError, match="may be 1000 or a decimal"):
        symbn.check(COIN, "parameters", "1.000")


def test_a_comma_in_latex_may_part_thousands():
    assert symbn.verify(r"1/2 = \frac{500}{1{,}000}", model=COIN)


def test_working_in_latex_is_marked(examples):
    text = r"""
\begin{align*}
P(\text{John} \mid \text{Alarm}) &= 1 - P(\neg John \mid Alarm) && \text{complement} \\[2pt]
  &= \frac{9}{10} \quad \text{from the table} \\
P(John) &= \sum_{Alarm} P(John \mid Alarm) \, P(Alarm) \\
  &\approx 0.052 \\
  &= \tfrac{1}{2}
\end{align*}"""
    result = symbn.verify(text, model=symbn.load(examples / "burglary.bn"))
    holds = [each["holds"] for each in result.as_dict()["equations"]]
    assert holds == ["always", "numbers", "always", "rounded", "false"]
    assert result.line == 7


def test_the_latex_of_a_derivation_verifies(examples):
    model = symbn.load(examples / "disease_test.bn")
    page = symbn.ask(model, "P(Disease | Test)").render("markdown", steps=True)
    rows = page[page.index(r"\begin{aligned}") : page.index(r"\end{aligned}")]
    assert len(symbn.verify(rows, model=model).as_dict()["equations"]) > 3
    assert symbn.verify(rows, model=model)


@pytest.mark.parametrize("text", [r"P(A) = \frac{1}", "P(A) = " + r"\text" * 5000])
def test_broken_latex_is_unread_at_its_line(text):
    result = symbn.verify(f"\n{text}", model=COIN)
    assert (result.verdict, result.line) == ("incomplete", 2)


def spellings(value, chance):
    """The fraction, and its expansion by long division, in several forms."""
    digits, seen, rest = "", [], value.numerator
    while rest and rest not in seen:
        seen.append(rest)
        digit, rest = divmod(10 * rest, value.denominator)
        digits += str(digit)
    scale = chance.randint(1, 99)
    yield f"{value.numerator * scale}{chance.choice('/⁄÷')}{value.denominator * scale}"
    whole = chance.choice(["0", ""])
    if rest:
        fixed, period = digits[: seen.index(rest)], digits[seen.index(rest) :]
        yield f"{whole}.{fixed}({period})"
        yield f"{whole}.{fixed}" + "".join(f"{digit}\u0305" for digit in period)
    else:
        yield f"{whole}.{digits}"
        yield f"{digits}e-{len(digits)}"
        yield f"{digits[:2].ljust(2, '0')}.{digits[2:]}0%"


@pytest.mark.parametrize("seed", range(40))
def test_random_fractions_are_read_alike(seed, tmp_path):
    chance = random.Random(seed)
    bottom = chance.choice([chance.randint(2, 99), 2 ** chance.randint(1, 6) * 25])
    value = Fraction(chance.randrange(1, bottom), bottom)
    for text in spellings(value, chance):
        assert [reader.__name__ for reader in READERS if not reader(text, value)] == [], text
        with (tmp_path / "joint.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["A", "p"], ["true", text], ["false", 1 - value]])
        symbn.save(symbn.load(tmp_path / "joint.csv"), tmp_path / "saved.bn")
        assert symbn.ask(symbn.load(tmp_path / "saved.bn"), "P(A)").value == value, text
        symbn.save(symbn.parse(f"P(A) = {text}"), tmp_path / "saved.bn")
        assert symbn.ask(symbn.load(tmp_path / "saved.bn"), "P(A)").value == value, text


@pytest.mark.parametrize(("entry", "cause"), [("1/1,000", "comma"), ("0.(3)e-1", "exponent")])
def test_an_entry_that_would_silently_mean_something_else_is_refused(entry, cause):
    with pytest.raises(symbn.ParseError, match=cause):
        symbn.parse(f"P(A) = {entry}")
