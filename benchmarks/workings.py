"""How much of students' working `verify` reads, and whether a false one ever passes."""

import re
import tomllib
from collections import Counter
from functools import cache
from typing import NamedTuple

import symbn
from benchmarks.harness import ROOT, table

CORPORA = "tuned", "untidy", "held_out"


class Working(NamedTuple):
    model: str
    question: str
    text: str
    slip: list[str]

    @property
    def twin(self) -> str:
        return self.text.replace(*self.slip)

    @property
    def slips_in_words(self) -> bool:
        """Whether the twin differs in no number and no formula."""
        return not any(re.search(r"(?<![a-z])[0-9]|[=|<>]", part) for part in self.slip)

    def verdict(self, text: str) -> str:
        return symbn.verify(text, model=_model(self.model), question=self.question).verdict


@cache
def _model(name: str) -> symbn.Model:
    return symbn.load(ROOT / "worked_examples" / f"{name}.bn")


def corpus(name: str) -> list[Working]:
    text = (ROOT / "tests" / "marking" / "workings" / f"{name}.toml").read_text("utf-8")
    return [Working(**own) for own in tomllib.loads(text)["working"]]


def counts(name: str) -> Counter[str]:
    found = Counter[str]()
    for own in corpus(name):
        twin = own.verdict(own.twin)
        found.update(["all", f"right, {own.verdict(own.text)}", f"false, {twin}"])
        found["of those, in words"] += twin == "valid" and own.slips_in_words
    return found


def run() -> None:
    verdicts = "valid", "incomplete", "invalid"
    rights, twins = ([f"{kind}, {own}" for own in verdicts] for kind in ("right", "false"))
    header = ["all", *rights, *reversed(twins), "of those, in words"]
    rows = [[name, *map(counts(name).__getitem__, header)] for name in CORPORA]
    table("Verdicts on right workings and their false twins", ["corpus", *header], rows)
