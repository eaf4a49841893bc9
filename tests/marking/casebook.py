"""Reads the files in `cases/`: a line `@ model :: question :: demand`, then `verdict  text` lines.

In a text, ¶ stands for a line break. The verdict `none` is a refusal to give one.
"""

from functools import cache
from pathlib import Path

import symbn

HERE = Path(__file__).parent
SMALL = {
    "coin": "P(A) = p",
    "euler": "P(A) = e",
    "near": "P(A) = .43538",
    "thirds": "X: a, b, c\nP(X) = 1/3, 1/3, 1/3",
    "undefined": "P(A) = .5\nP(B | A) = 1\nP(B | ~A) = .5\nP(C | A) = .3\nP(C | ~A) = .4",
    "hmm": """S[t]: s0, s1
P(S[1]) = .6, .4
P(S[t] | S[t-1]):
  s0 .7 .3
  s1 .2 .8
P(O[t] | S[t]):
  s0 .9
  s1 .2""",
}


@cache
def model(name):
    if name in SMALL:
        return symbn.parse(SMALL[name])
    return symbn.load(HERE.parents[1] / "worked_examples" / f"{name}.bn")


def cases(name):
    """For each: the model, the question, the demand, the text and its verdict."""
    found = []
    for line in (HERE / "cases" / name).read_text("utf-8").splitlines():
        if line.startswith("@ "):
            heading = [*line[2:].split(" :: "), None, None][:3]
        elif line:
            verdict, text = line.split(maxsplit=1)
            found.append((*heading, text.replace("¶", "\n"), verdict))
    return found
