"""LaTeX through pdflatex, and HTML through Chromium. Each run takes many results at once."""

import html
import json
import os
import re
import shutil
import subprocess
import unicodedata

import pytest

from symbn.asking.asking import answer
from symbn.asking.topics import read_question
from symbn.formats.registry import load_document
from symbn.inference.conditioned import Options
from symbn.marking.checking import question_of_line
from symbn.render.documents import body, document
from symbn.render.models import model_blocks
from symbn.render.style import Style
from tests.render import samples

pytestmark = pytest.mark.slow

# The narrowest line of the article class, in the oldest font encoding, with amsmath alone.
HOST = (
    "\\documentclass[12pt]{article}\n\\usepackage{amsmath}\n\\begin{document}\n%s\n\\end{document}"
)
MEASURE = """<script>
const report = {injected: document.querySelectorAll("b, a, script:not(body > script)").length};
const spills = selector => [...document.querySelectorAll(selector)]
  .filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.textContent.slice(0, 80));
document.body.style.width = "920px";
report.wide = spills(".symbn, .formula, .outcome");
document.body.style.width = "340px";
report.narrow = spills(".symbn");
const fraction = document.querySelector("mfrac");
const [over, under] = [...fraction.children].map(e => e.getBoundingClientRect());
report.isStacked = over.bottom <= under.top;
report.loaded = performance.getEntriesByType("resource").length;
report.text = document.body.textContent.split("const report")[0];
document.body.textContent = JSON.stringify(report);
</script>"""


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


@pytest.fixture(scope="module")
def worked(examples):
    """The tables of each worked example, and the working of each of its questions."""
    results = []
    for path in sorted(examples.glob("*.bn")):
        opened = load_document(path)
        results.append(model_blocks(opened.model))
        for request in opened.requests:
            read = read_question if request.kind == "ask" else question_of_line
            found = answer(opened.model, read(opened.model, request.place), Options())
            results.append(found.blocks(steps=True))
    return results


@pytest.fixture(scope="module")
def awkward():
    return [samples.diagnosis(), samples.oversized(), *map(samples.with_name, samples.ODD_NAMES)]


def joined(results, style):
    return "\n\n".join(body(blocks, style) for blocks in results)


def compiled(source, folder):
    """The text of the PDF. Nothing may stick out of a page."""
    (folder / "page.tex").write_text(source, encoding="ascii")
    command = program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "page.tex"
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=300)
    log = (folder / "page.log").read_text(encoding="latin-1")
    assert done.returncode == 0, log[-2000:]
    assert re.findall(r"(?:Overfull|Missing character).*\n.*", log) == []
    read = program("pdftotext"), "page.pdf", "-"
    return subprocess.run(read, cwd=folder, capture_output=True, check=True).stdout.decode()


def test_a_latex_document(worked, awkward, tmp_path):
    style = Style(format="latex", standalone=True)
    text = compiled(document(joined([*worked, *awkward], style), style), tmp_path)
    for name in "a_b", "50%", "<b>&", r"\input{x}", "été", "[U+96E8]", "[U+1F642]", "$x$", "--":
        assert f"{name} is prose here" in unicodedata.normalize("NFC", text)


def test_a_latex_fragment_fits_any_article(worked, awkward, tmp_path):
    fragments = [
        joined([*worked, *awkward], Style(format="latex")),
        *(joined(awkward[2:8], Style(format="latex", notation=n)) for n in ("bar", "sign")),
    ]
    assert "0.04539" in compiled(HOST % "\n\n".join(fragments), tmp_path)


def test_a_page_in_a_browser(worked, awkward, tmp_path):
    style, page = Style(format="html"), tmp_path / "page.html"
    source = document(joined([*awkward, *worked], style) + MEASURE, style)
    page.write_text(source, encoding="utf-8")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    command = [
        *(program("chromium"), "--headless", "--disable-gpu", "--disable-quic", "--no-first-run"),
        *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
        *["--no-sandbox"] * is_root,
        *(f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", page.as_uri()),
    ]
    dumped = subprocess.run(command, capture_output=True, check=True, timeout=300).stdout.decode()
    report = json.loads(html.unescape(re.search(r"<body[^>]*>(\{.*\})", dumped, re.S)[1]))
    text = report.pop("text")
    assert report == {"injected": 0, "wide": [], "narrow": [], "isStacked": True, "loaded": 0}
    for name in samples.ODD_NAMES:
        assert f"Summing out {name}" in text
        assert f"{name} is prose here" in text
