"""Text, Markdown and JSON. `test_pages.py` has the formats that need a program to read them."""

import html
import json
import re

import pytest
from markdown_it import MarkdownIt
from sympy import Rational as R

import symbn
from symbn.render.columns import width
from symbn.render.documents import as_data, render
from symbn.render.style import Style
from symbn.working import expressions as ex
from symbn.working import records as rec
from tests.render import samples
from tests.render.samples import A, chance, number, yes

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
MATH = re.compile(r"\$\$\n(.*?)\n\$\$|\$([^$\n]+)\$", re.S)


def test_a_derivation_as_text():
    assert render(samples.diagnosis(), Style()).splitlines() == [
        "P(Disease | Test)",
        "  = P(Test | Disease) P(Disease) / P(Test)                           Bayes' rule",
        "P(Test)",
        "  = P(Test | Disease) P(Disease) + P(Test | ¬Disease) P(¬Disease)    "
        "case analysis on Disease",
        "  = 95/100 · 1/1000 + 2/100 · 999/1000                               table entries",
        "  = 2093/100000",
        "P(Disease | Test) = (95/100 · 1/1000) / (2093/100000) = 95/2093 ≈ 0.04539",
    ]


@pytest.mark.parametrize("notation", ["not", "bar", "sign"])
def test_ascii_is_ascii(notation):
    blocks = [*samples.diagnosis(), *samples.every_block(), *samples.oversized()]
    assert render(blocks, Style(ascii=True, notation=notation, abridge=True)).isascii()


@pytest.mark.parametrize("columns", [90, 120])
def test_long_lines_break(columns):
    text = render(samples.oversized()[:1], Style(width=columns, abridge=True))
    assert max(map(width, text.splitlines())) <= columns
    assert text.count("Measurement39") == 5


@pytest.mark.parametrize(
    ("sides", "printed"),
    [
        (["1/2", None], "P(A) = 1/2 = 0.5"),
        ([".5"], "P(A) = .5"),
        (["0.5", None], "P(A) = 0.5 = 1/2"),
        (["2/4", None], "P(A) = 2/4 = 1/2 = 0.5"),
    ],
)
def test_a_result_gets_its_decimal_once(sides, printed):
    steps = tuple(rec.Step(number(side) if side else ex.Constant(R(1, 2))) for side in sides)
    assert render([rec.Chain(chance(yes(A)), steps, is_result=True)], Style()) == printed


def test_columns_line_up_under_wide_characters():
    grid = rec.Grid((("名前",), ("b",)), ((("🙂",), ("x",)), (("abcde",), ("y",))))
    assert len({width(line) for line in render([grid], Style()).splitlines()}) == 1


def test_markdown_leaves_its_formulas_alone():
    """GitHub reads the Markdown first, and the mathematics in what is left."""
    blocks = [*samples.diagnosis(), *samples.every_block(), *samples.oversized()]
    source = render(blocks, Style(format="markdown"))
    page = html.unescape(MARKDOWN.render(source))
    assert len(MATH.findall(source)) > 20
    assert MATH.findall(page) == MATH.findall(source)


@pytest.mark.parametrize("name", samples.ODD_NAMES)
def test_names_stay_text_in_markdown(name):
    def tags(page):
        return set(re.findall(r"<(\w+)", page)) - {"code", "pre", "span"}

    page, usual = (
        MARKDOWN.render(render(samples.with_name(n), Style(format="markdown"))) for n in (name, "N")
    )
    assert tags(page) == tags(usual)
    assert page.count("<td") == usual.count("<td")
    assert f"{name} is prose here" in html.unescape(re.sub("<.*?>", "", page))


def test_json_gives_each_step_its_equation_and_rule():
    model = symbn.parse("P(Disease) = .001\nP(Test | Disease) = .95\nP(Test | ~Disease) = .02")
    steps = as_data(samples.diagnosis())
    assert [step["rule"] for step in steps[:3]] == ["Bayes' rule", "case analysis", "table entries"]
    assert all(symbn.ask(model, step["equation"]).value is True for step in steps)


def test_json_holds_every_block():
    data = json.loads(json.dumps(as_data(samples.every_block())))
    by_kind = {entry["kind"]: entry for entry in reversed(data)}
    assert by_kind["step"]["uses"] == ["A ⊥ B"]
    assert [row["values"] for row in by_kind["table"]["rows"]] == [["41/100"], ["undefined"]]
    assert by_kind.keys() >= {"heading", "remark", "definition", "list", "grid", "line"}
