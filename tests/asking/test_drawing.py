from xml.etree import ElementTree

import pytest

import symbn

NOISY = "P(A) = p\nP(B | A) = .9\nP(B | ~A) = .2"


def parts(picture, kind):
    return ElementTree.fromstring(picture.svg()).findall(f".//*[@class='{kind}']")


def words(group):
    return [text.text for text in group.findall(".//{*}text")]


def arrows(picture):
    edges = parts(picture, "edge")
    return {f"{g.get('data-parent')} {g.get('data-child')}": g.get("data-look") for g in edges}


def test_a_bar_has_the_fraction_and_the_length_of_its_posterior(examples):
    picture = symbn.draw(symbn.load(examples / "disease_test.bn"), given="Test")
    bars = {(g.get("data-variable"), g.get("data-state")): g for g in parts(picture, "state")}
    assert words(bars["Disease", "true"]) == ["true", "95/2093", "≈ 0.04539"]
    _, track, filled = (
        float(box.get("width")) for box in bars["Disease", "true"].findall("{*}rect")
    )
    assert filled / track == pytest.approx(95 / 2093, abs=1e-3)
    assert "observed: true" in words(parts(picture, "node")[1])


def test_a_long_fraction_becomes_a_decimal_that_says_so():
    (node,) = symbn.draw(symbn.parse("P(A) = 1/3^40"), bars=True).figure.nodes
    assert all(bar.label.startswith("≈ ") for bar in node.bars)


def test_an_intervention_cuts_its_arrows(examples):
    picture = symbn.draw(symbn.load(examples / "burglary.bn"), given="do(Alarm), jeffrey(John: .6)")
    assert [name for name, look in arrows(picture).items() if look == "cut"] == [
        "Burglary Alarm",
        "Earthquake Alarm",
    ]
    firsts = [node.bars[0].label for node in picture.figure.nodes]
    assert firsts == ["1/1000", "1/500", "1", "3/5", "7/10"]
    assert [node.look for node in picture.figure.nodes[2:4]] == ["set", "soft"]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("P(A) = 1/2\nP(B | A) = .95\nP(B | ~A) = 0", [(".95", ".05"), ("0", "1")]),
        ("P(A) = 1/2\nP(B | A) = 0.95\nP(B | ~A) = 0.5", [("0.95", "0.05"), ("0.5", "0.5")]),
        ("P(A) = 1/2\nP(B | A) = 2/6\nP(B | ~A) = 1/4", [("2/6", "2/3"), ("1/4", "3/4")]),
        ("A -> B", [("θ(B | A)", "θ(¬B | A)"), ("θ(B | ¬A)", "θ(¬B | ¬A)")]),
    ],
)
def test_tables_look_as_they_were_typed(text, rows):
    table = symbn.draw(symbn.parse(text), tables=True).figure.nodes[1].table
    assert [row[1:] for row in table.rows] == rows


def test_paths_are_marked_in_words_as_well_as_in_colour():
    model = symbn.parse("A -> C <- B\nA -> D -> B\nC -> E")
    picture = symbn.draw(model, paths="A _|_ B | D, E")
    assert arrows(picture) == {
        "A C": "open", "B C": "open", "A D": "closed", "D B": "closed", "C E": "faint"
    }  # fmt: skip
    nodes = {g.get("data-variable"): " ".join(words(g)) for g in parts(picture, "node")}
    assert "convergent, open" in nodes["C"] and "sequential, closed" in nodes["D"]
    assert picture.figure.caption[0].text == "A ⊥ B | D, E: not d-separated"


def test_a_graph_with_very_many_paths_gets_the_valves_that_close_them():
    layers = [f"{a}{n} -> {b}{n + 1}" for n in range(30) for a in "LR" for b in "LR"]
    figure = symbn.draw(symbn.parse("\n".join(layers)), paths="dsep(L0, {L9, R9}, L30)").figure
    assert figure.caption[0].text.endswith(": d-separated")
    closed = {node.name for node in figure.nodes if any(r.look == "closed" for r in node.remarks)}
    assert {"L9", "R9"} <= closed


def test_a_model_over_time_is_unrolled_as_far_as_the_evidence(examples):
    model = symbn.load(examples / "umbrella.bn")
    nodes = symbn.draw(model, given="Umbrella[5]").figure.nodes
    assert max(node.step for node in nodes) == 5
    names = {node.name for node in symbn.draw(model, unroll=1).figure.nodes}
    assert names == {"Rain[0]", "Rain[1]", "Umbrella[1]"}


def test_a_curve_covers_the_valid_range_and_has_the_right_heights():
    plot = symbn.draw(symbn.parse(NOISY), plot="P(A | B)").figure
    ((points,),) = (series.pieces for series in plot.series)
    assert plot.x_range == (0, 1)
    assert [y for _, y in points] == pytest.approx([9 * p / (7 * p + 2) for p, _ in points])
    assert symbn.draw(symbn.parse("P(A) = 4q"), plot="P(A)").figure.x_range == (0, 0.25)


def test_no_line_is_drawn_across_a_pole():
    plot = symbn.draw(symbn.parse(NOISY), plot="1 / (P(A) - 1/3)").figure
    left, right = plot.series[0].pieces
    assert left[-1][0] < 1 / 3 < right[0][0]
    assert [line.label for line in plot.references] == ["p = 1/3"]


def test_a_point_without_an_answer_is_a_hole():
    plot = symbn.draw(symbn.parse(NOISY), plot="P(B | A) P(A) / P(B)").figure
    assert plot.series[0].holes == ((0, 0),)


def test_equal_curves_are_one_line_and_limits_are_drawn(examples):
    picture = symbn.draw(symbn.load(examples / "murder.bn"), plot="P(Killer | factor(david: k))")
    labels = [g.get("data-label") for g in parts(picture, "series")]
    assert labels == ["Killer=david", "Killer=dick; Killer=jane"]
    assert [line.at for line in picture.figure.references] == [1, 0]


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("burglary", ["-o", "x.gif"], "names no format"),
        ("burglary", ["-o", "x.svg", "--standalone"], "must end in .tex"),
        ("burglary", ["-o", "x.svg", "--given", "Jon"], "Did you mean 'John'"),
        ("burglary", ["-o", "x.svg", "--given", "John, ~John"], "impossible"),
        ("burglary", ["-o", "x.svg", "--paths", "John"], "expected a statement"),
        ("burglary", ["-o", "x.svg", "--plot", "P(John)"], "no symbol"),
        ("burglary", ["-o", "x.svg", "--unroll", "2"], "does not run over time"),
        ("murder", ["-o", "x.svg", "--given", "Killer"], "needs a state"),
        ("murder", ["-o", "x.dot", "--plot", "P(david | factor(david: k))"], "DOT describes"),
        ("symbolic_chain", ["-o", "x.svg", "--plot", "P(Y)"], "one symbol"),
        ("symbolic_chain", ["-o", "x.svg", "--plot", "P(X)", "--between", "2", "3"], "from 0 to 1"),
        ("umbrella", ["-o", "x.svg", "--unroll", "99999"], "at most 2,000 variables"),
        ("earthquake_joint", ["-o", "x.svg"], "no graph"),
    ],
)
def test_bad_input_gets_one_message_and_no_file(run, examples, tmp_path, model, options, message):
    result = run("draw", examples / f"{model}.bn", *options)
    assert result.exit_code == 2 and message in result.stderr
    assert not list(tmp_path.iterdir())
