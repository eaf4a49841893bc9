"""Sheets for the tests of papers and platforms, and a way to make their variants."""

from fractions import Fraction
from pathlib import Path

from click.testing import CliRunner

import symbn
from symbn.cli.main import main

TEST = """# A test for an illness
# A share of {p} is ill.
P(D) = p
P(T | D) = s
P(T | ~D) = f
P(U | D) = .7
P(U | ~D) = .15
p in 0.1..0.4
s in 0.6..0.95
f in 0.05..0.3
"""

AWKWARD = r"a}b #c ~d /e {1:SA:=x} {#1} \( <b>&amp; 5% $$ [x] [0, 1) \ "


def make(folder, *sheets, options=(), formats=("moodle", "qti"), variants=2):
    """Gives the folder of the variants, and the notes."""
    paths = [Path(folder) / f"sheet{number}.bn" for number in range(len(sheets))]
    for path, text in zip(paths, sheets, strict=True):
        path.write_text(text, "utf-8")
    output = Path(folder) / "exam"
    words = [*paths, "-o", output, "--variants", variants, *options]
    words += (word for own in formats for word in ("--format", own))
    result = CliRunner().invoke(main, ["exercise", *map(str, words)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return output, result.stderr


def model_of(folder, variant):
    return symbn.load(Path(folder) / f"variant-{variant:02}.bn")


def exact(model, question):
    return Fraction(str(symbn.ask(model, question).value))


def posterior_and_mistakes(model):
    """Of P(D | T), by Bayes' rule written out."""
    p, s, f = (exact(model, own) for own in ("P(D)", "P(T | D)", "P(T | ~D)"))
    top, rest = p * s, (1 - p) * f
    mistakes = {
        "inverted-conditional": s,
        "not-normalised": top,
        "base-rate-ignored": s / (s + f),
        "complement": rest / (top + rest),
        "evidence-ignored": p,
    }
    return top / (top + rest), mistakes


def to_digits(number, digits):
    return f"{float(number):#.{digits}g}".rstrip(".")
