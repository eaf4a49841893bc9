"""A bad model gets one message: the file, line and column, the cause, and a way out."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symbn
from symbn import ModelError, ParseError, TooLarge, UndefinedValue, UnknownName, limits

A = "P(A) = .5\n"
G = "G: high, mid, low\n"

# A $ marks the place that the error must point at.
BAD = [
    ("P$(A = .5", ParseError, "never closed. Add ')'"),
    ("P(A) = .5$)", ParseError, "closes nothing"),
    ("P(A) = (1 - p$]", ParseError, "expected ')'"),
    ("P(A)$ .5", ParseError, "expected '='"),
    ("P(A) =$", ParseError, "probabilities are missing"),
    ("P(A) = .5 $+", ParseError, "must follow '+'"),
    ("P(A) = .5 $@", ParseError, "'@' has no meaning"),
    ('P($"A) = .5', ParseError, "quote is never closed"),
    ("P(A) = $0,1", ParseError, "Write 0.1 for one number, or 0, 1 for two"),
    (G + "P(G) = .5,$, .2", ParseError, "an entry is missing"),
    ("P(A) = 1 $-p", ParseError, "unclear whether this '-' starts a new entry"),
    ("P(A) = $sqr(2)", ParseError, "Did you mean 'sqrt'?"),
    ("P(A) = $∞", ParseError, "no number"),
    ("P(A) = $__import__('os')", ParseError, "no function is called"),
    (A + "P(B) = $P(A)", ParseError, "cannot stand here"),
    (A + "P(B | A) = .3; $P(B | ~A) = .2", ParseError, "a line of its own"),
    (A + "P(B) = $noisy-or(A: .2)", ParseError, "noisy_or(B: .9"),
    (A + "P(B | A):\n  $true\n  false .2", ParseError, "too short"),
    ("$My first model\n" + A, ParseError, "start it with #"),
    ("$Exercise 3: alarms\n" + A, ParseError, "start it with #"),
    ("$Title: alarms\n" + A, ModelError, "start it with #"),
    ("$A: 0.3", ModelError, "P(A) = .3"),
    ("G: $high mid low", ParseError, "commas between the states"),
    (G + A + "P(G | A):\n  A low mid high\n  $t .1 .2\n  f .1 .2", ParseError, "needs 3, not 2"),
    (G + A + "P(G | A):\n  A P($lo) P(mid)\n  t .1 .2\n  f .1 .2", ParseError, "another state"),
    ("P(Rain) = .5\nP(B | $Rian) = .3", UnknownName, "Did you mean 'Rain'?"),
    (A + "B := A or $C", UnknownName, "C has no table"),
    (G + "P(B | G):\n  high .1\n  $mdi .2\n  low .1", UnknownName, "Did you mean 'mid'?"),
    (G + "P(G):\n  high .5\n  $mdi .3\n  low .2", UnknownName, "Did you mean 'mid'?"),
    ("P(A):\n  $x .3\n  y .7", UnknownName, "declare them"),
    ("P(A):\n  $1 .3\n  2 .7", UnknownName, "declare them"),
    (A + "P(B | A):\n t $x .3\n t y .7\n f x .1\n f y .9", UnknownName, "declare them"),
    ("P(A=$x) = .2", UnknownName, "declare them"),
    ("P(A, B):\n  $x y .5\n  z w .5", UnknownName, "declare them"),
    ("$P(A) = .2, .3, .5", ModelError, "declare them"),
    ("A -> B -> C\nC -> $A", ModelError, "A -> B -> C -> A"),
    ("P(A | B) = .1\nP(A | ~B) = .1\n$P(B | A) = .1\nP(B | ~A) = .1", ModelError, "A -> B -> A"),
    ("$P(A | A) = .3", ModelError, "A -> A"),
    (A + "$P(B | A) = .3", ModelError, "no row P(B | ¬A)"),
    (A + "P(B | A) = .3\nP(B | A) = $.3", ModelError, "twice: here and on line 2"),
    (A + "P(B | A) = .3\nP(B | A) = $.4", ModelError, "contradict"),
    (A + "P(B | A):\n  true .1 .9\n  true $.2 .8", ModelError, "contradict"),
    (A + "P(B | A):\n  true 1 0\n  true $0 1", ModelError, "contradict"),
    (A + "P(B | A):\n  true p 1-p\n  true $q 1-q", ModelError, "contradict"),
    (A + "$P(~A) = .4", ModelError, "sums to 9/10"),
    (A + "P(B | A):\n  true .1 .9\n  $false .5 .4", ModelError, "P(B | ¬A) sums to 9/10"),
    (G + "$P(G) = .333, .333, .333", ModelError, "sums to 999/1000"),
    ("$P(A) = p, q", ModelError, "sums to p + q"),
    ("$P(A) = 95", ModelError, "write %"),
    ("P(A) = $-.1", ModelError, "negative entry -1/10"),
    (G + "P(G) = .6, .5, $-.1", ModelError, "negative entry -1/10"),
    (G + "$P(G) = .1", ModelError, "1 entry, but G has 3 states"),
    (G + "$P(G=low) = .1", ModelError, "no entries for high, mid"),
    (G + "P(B | $G) = .1", ModelError, "name a state"),
    (G + "$G: x, y", ModelError, "declared twice"),
    ("$G: x, x", ModelError, "'x' twice"),
    (A + "P(B | A) = .1\n$P(B) = .2", ModelError, "the same parents"),
    (A + "P(B) = .1\nA -> $B", ModelError, "does not have A after its bar"),
    (A + "P(B) = .1\n$B := A", ModelError, "has a table already, on line 2"),
    (A + "$P(B) = noisy_or(A: 1.2)", ModelError, "above 1"),
    ("$P(A, B):\n  t t .5\n  f f .4", ModelError, "sums to 9/10"),
    ("P(A, B):\n  t t .5\n  t t $.5", ModelError, "twice"),
    ("P(A, B):\n  t t 1\n$P(C) = .5", ModelError, "the whole model"),
    ("$P(R[t] | R[t-1]) = .7\nP(R[t] | ~R[t-1]) = .3", ModelError, "Add P(R[0])"),
    ("P(A) = $1/0", UndefinedValue, "division by zero"),
    ("P(A) = $p/(p - p)", UndefinedValue, "division by zero"),
    ("P(A) = $sqrt(-1)", UndefinedValue, "not real"),
]


@pytest.mark.parametrize(("marked", "kind", "words"), BAD, ids=[case[0] for case in BAD])
def test_one_message_at_the_right_place(marked, kind, words, tmp_path):
    path = tmp_path / "bad.bn"
    path.write_text(marked.replace("$", ""), encoding="utf-8")
    *above, before = marked.partition("$")[0].split("\n")
    with pytest.raises(kind) as caught:
        symbn.load(path)
    message, line, carets = str(caught.value).split("\n")
    assert message.startswith(f"{path}:{len(above) + 1}:{len(before) + 1}: ")
    assert words in message
    assert line.startswith(f"  {before}")
    assert carets.index("^") == 2 + len(before)


@pytest.mark.parametrize("text", ["", "# only a remark\n", "ask P(A)"])
def test_no_variables(text):
    with pytest.raises(ModelError, match="has no variables"):
        symbn.parse(text)


HUGE = {
    "tower": "9^9^9^9",
    "exponent": "1e-999999999",
    "digits": "0." + "1" * (limits.DIGITS + 2),
    "degree": "p^99999999",
    "terms": "(a + b + c + d + e)^500",
    "exp": "exp(exp(exp(exp(10))))",
    "brackets": "(" * 5000 + "1" + ")" * 5000,
    "signs": "-" * 5000 + "1",
    "powers": "1^" * 5000 + "1",
    "line": "1" + " " * limits.LINE_CHARACTERS,
}


@pytest.mark.parametrize("name", HUGE)
def test_huge_entries_are_refused_in_a_short_message(name):
    with pytest.raises(TooLarge) as caught:
        symbn.parse(f"{A}P(B | A):\n  true {HUGE[name]}\n  false .5")
    assert caught.value.place.line == 3
    assert len(str(caught.value)) < 500


def test_nesting_up_to_the_limit_is_read():
    depth = limits.NESTING - 1
    assert symbn.parse("P(A) = " + "(" * depth + ".5" + ")" * depth) == symbn.parse(A)
    assert symbn.parse("P(A) = " + "(0 + " * depth + ".5" + ")" * depth) == symbn.parse(A)


def test_a_short_line_cannot_ask_for_a_huge_table():
    names = [f"X{number}" for number in range(40)]
    with pytest.raises(TooLarge, match="40 parents"):
        symbn.parse("\n".join([*names, f"Y := {' or '.join(names)}"]))


@pytest.mark.parametrize("piece", ["„", "‚", "«", '\\"', "\\'"])
def test_a_long_run_of_unclosed_quotes_is_refused(piece):
    with pytest.raises(ParseError):
        symbn.parse("P(A) = " + piece * 200_000)


PIECES = [
    *["P(A)", "P(B | A)", "P(A, B)", "P(X[t] | X[t-1])", "P(X[0])", "G: x, y", "noisy_or(", "P("],
    *["\n", "\n  ", " ", "ask ", "A", "B", "G", "x", "true", "false", ".5", "1", "0", "p", "or"],
    *["=", " = ", ":", ":=", "->", "<-", "not", "in", *'()[]{},;|~-*/^%"#'],
]


@settings(max_examples=600)
@given(st.sampled_from(["", A, A + "P(B | A):\n"]), st.lists(st.sampled_from(PIECES), max_size=10))
def test_nothing_but_a_symbn_error_comes_from_jumbled_text(start, pieces):
    with contextlib.suppress(symbn.SymbnError):
        assert symbn.parse(start + "".join(pieces)).variables
