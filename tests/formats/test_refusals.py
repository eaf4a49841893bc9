"""What symbn cannot represent, and files that are broken or too large."""

import gzip
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import symbn
from symbn import limits

NAMES = sorted(path.name for path in Path(__file__).with_name("samples").iterdir())
NETWORKS = [name for name in NAMES if not name.endswith((".csv", ".bnlearn"))]


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "message"),
    [
        ("rows.bif", "discrete [ 3 ]", "continuous", 7, "B is a continuous node"),
        ("rows.bif", "discrete [ 3 ]", "decision", 7, "B is a decision node.* as XDSL, NET"),
        ("rows.bif", "[ 3 ]", "[ 1000000000000 ]", 7, "but 3 are listed"),
        ("rows.bif", "0.7, 0.3", "0.5, 0.4", 22, r"P\(C \| A=a1, B=b1\) sums to 9/10"),
        ("rows.bif", "0.7, 0.3", "1.5, -0.5", 22, "-0.5 is negative"),
        ("rows.bif", "0.7, 0.3", "NaN, NaN", 22, "'NaN' is no number"),
        ("rows.bif", "0.7, 0.3", "1e-999, 1", 22, "400 decimal places"),
        ("rows.bif", "0.7, 0.3", "0,7, 0,3", 22, "written with a point"),
        ("rows.bif", "(a1, b1)", "(a1, b0)", 22, "given twice"),
        ("rows.bif", "(a1, b1)", "(a1, b7)", 22, "no state 'b7'"),
        ("rows.bif", "(a1, b1) 0.7, 0.3;", "", 18, r"no row P\(C \| A=a1, B=b1\)"),
        ("rows.bif", "(a1, b1)", "default .5 .5; property x\n(a1, b1)", 22, "ends in ';'"),
        ("rows.bif", "| A, B", "| A, Bb", 18, "Did you mean 'B'"),
        ("rows.bif", "( A ) {\n  table", "( A | C ) {\n  default", 9, "cycle"),
        ("rows.bif", "variable B", "variable A", 6, "declared twice"),
        ("table.bif", "0.3 0.05", "0.3 0.5", 14, r"P\(C \| A=a1, B=b2\) sums to"),
        ("version3.xmlbif", 'TYPE="nature"', 'TYPE="real"', 10, "A is a real node"),
        ("version3.xmlbif", "0.95", "0.9x", 21, "is no number"),
        (
            "version3.xmlbif",
            "<FOR>B</FOR>",
            "<!-- 冬冬冬冬 --><FOR>B</FO>",
            17,
            "mismatched",
        ),
        ("version3.xmlbif", '"Order"', 'SYSTEM "other.txt"', 5, "'title' is not expanded"),
        ("version3.xmlbif", '"Order"', '"&title;&title;"', 5, "'title' is not expanded"),
        ("version3.xmlbif", "ENTITY", "ENTITY %", 5, "'title' is not expanded"),
        ("order.net", "discrete node", "continuous node", 7, "B is a continuous node"),
        ("order.net", "discrete node", "function", 7, "B is a function node"),
        ("order.net", "discrete node", "temporal", 7, "dynamic network"),
        ("order.net", "(C | A B)", "(C A | B)", 9, "Markov network"),
        ("order.net", "data = (0.1 0.3 0.6)", "model_data = (A)", 18, "is an expression"),
        ("order.net", "data = (0.1 0.3 0.6);", "", 7, "B has no table"),
        ("order.xdsl", "</nodes>", '<decision id="D"/></nodes>', 17, "D has no states"),
        ("order.xdsl", "</nodes>", '<utility id="U"/></nodes>', 17, "needs one <utilities>"),
        ("order.xdsl", "</nodes>", '<equation id="E"/></nodes>', 17, "E is a continuous"),
        ("order.xdsl", "</nodes>", "</nodes><dynamic/>", 17, "dynamic network"),
        ("noisy.xdsl", "0 1 1 2 0", "0 1 1 1 0", 8, "each state of B once"),
        ("order.uai", "BAYES", "FACTORS", 1, "'BAYES' or 'MARKOV'"),
        ("order.uai", "12\n", "1000000000000\n", 11, "past the limit"),
        ("order.uai", "2 3 2", "9999 9999 9999", 3, "too short for so many states"),
        ("order.dsc", "(0, 2)", "(0, 3)", 13, "numbered 0 to 2"),
        ("order.dsc", "(1, 2)", "function: max; (1, 2)", 8, "causally independent"),
        ("order.dne", "B { kind = NATURE", "B { discrete = FALSE", 9, "B is a continuous node"),
        ("order.dne", "(A, B);", "(A, B); delays = (0, 1);", 10, "dynamic network"),
        ("order.dne", "(0.7, 0.3)", "(@imposs, @imposs)", 19, "impossible"),
        ("order.dne", "probs = (0.2);", 'equation = "x";', 8, "only an equation"),
        ("levels.dne", "numstates = 2", "numstates = 1000000000000", 5, "more than the file"),
        ("graph.dagitty", "C <- B", "C <-> C", 5, "to itself"),
        ("graph.dagitty", "C <- B", "C -- B", 5, "undirected"),
        ("graph.dagitty", "C <- B", "C -> A", 5, "cycle"),
        ("graph.dot", '"Last one"', "Last-one", 6, "needs quotes"),
        ("graph.bnlearn", "A:B", "A,B", 1, "stands a colon"),
    ],
)
def test_the_cause_and_its_line_are_named(sample, name, old, new, line, message):
    with pytest.raises(symbn.SymbnError, match=message) as refusal:
        sample(name, old, new)
    assert refusal.value.place.line == line


@pytest.mark.parametrize("name", NETWORKS)
def test_a_file_that_is_cut_off_is_never_read(read, text_of, name):
    # The last number of a UAI file has nothing after it to miss.
    text = text_of(name).rstrip().removesuffix("8").removesuffix(";")
    # Before its first chance node, a NET file is a whole diagram of decisions alone.
    for length in range(text.index("node Oil") + 1 if name == "oil.net" else 0, len(text), 3):
        with pytest.raises(symbn.SymbnError) as refusal:
            read(name, text[:length])
        assert 1 <= refusal.value.place.line <= text.count("\n", 0, length) + 1


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.integers(0, 2000), st.integers(0, 6), st.text('0.-e(){}[]<>|,;"%/#&= \n²', max_size=3))
def test_garbling_gives_a_model_or_one_message(read, text_of, name, start, length, noise):
    text = text_of(name)
    start %= len(text)
    try:
        model = read(name, text[:start] + noise + text[start + length :])
    except symbn.SymbnError as error:
        assert name in str(error)
    else:
        assert model.variables


def test_an_outside_dtd_is_not_opened(read, text_of, tmp_path):
    (tmp_path / "own.dtd").write_text('<!ENTITY title "Order">')
    body = text_of("version3.xmlbif").partition("]>")[2]
    head = f'<!DOCTYPE BIF SYSTEM "{tmp_path / "own.dtd"}">'
    assert read("a.xml", head + body.replace("&title;", "Order")).variables
    with pytest.raises(symbn.ParseError, match="'title' is not expanded"):
        read("a.xml", head + body)


def test_a_gzip_bomb_is_not_unpacked(read):
    bomb = gzip.compress(b" " * 2**20) * 4096
    tracemalloc.start()
    try:
        with pytest.raises(symbn.TooLarge, match="64 MB"):
            read("a.bif.gz", bomb)
        assert tracemalloc.get_traced_memory()[1] < 3 * limits.FILE_BYTES
    finally:
        tracemalloc.stop()


def test_a_broken_archive(read, text_of):
    with pytest.raises(symbn.FileError, match=r"cannot read .*a\.bif\.gz"):
        read("a.bif.gz", gzip.compress(text_of("rows.bif").encode())[:-20])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.xml", "<BIF>" + "<a/>" * 200),
        ("a.bif", "//\n" * 200),
        ("a.bif", "probability (A) {" + "();" * 200),
        ("a.dot", "digraph {" + ";" * 200),
    ],
    ids=["elements", "comments", "rows", "statements"],
)
def test_parts_are_counted(read, monkeypatch, name, text):
    monkeypatch.setattr(limits, "FILE_PARTS", 100)
    with pytest.raises(symbn.TooLarge, match="more than 100 statements"):
        read(name, text)


WIDE = "".join(f"variable V{n} {{ type discrete [2] {{ a, b }}; }}" for n in range(40))
PARENTS = ", ".join(f"V{n}" for n in range(1, 40))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.bif", WIDE + f"probability (V0 | {PARENTS}) {{ default .5 .5; }}", "1,099,511,627,776"),
        ("a.bif", WIDE + f"probability (V0 | {'V1 ' * 20_000}) {{}}", "20,000 parents"),
        ("a.net", f"node A {{ states = ({'a ' * 600_000}); }}", "a list of names"),
        ("a.uai", f"BAYES 1 1 1 1 0 1 {'0' * 10**6}x", "400 decimal places"),
        ("a.xml", "<a>" * 200, "nested"),
        ("a.dne", "bnet a {" + "b {" * 200, "nested"),
        ("a.dot", "digraph " + "{" * 200, "nested"),
    ],
    ids=["cells", "parents", "states", "digits", "xml", "dne", "dot"],
)
def test_limits(read, name, text, message):
    with pytest.raises(symbn.TooLarge, match=message):
        read(name, text)


@pytest.mark.parametrize(("name", "message"), [("a.neta", r"as \.dne"), ("a.pdf", "must end in")])
def test_formats_that_are_not_read(read, name, message):
    with pytest.raises(symbn.FileError, match=message):
        read(name, b"\0")
