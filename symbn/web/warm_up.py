"""Importing this loads what symbn loads on first use, so the first click is as quick as the rest.

The fork server imports it once, and every worker then starts warm.
"""

from symbn import limits
from symbn.web.jobs import JOBS
from symbn.web.jobs.form import Form

_FIELDS = {
    "text": "P(A) = p\nP(B | A) = .9\nP(B | ~A) = .2\nB -> C",
    "question": "P(A | B)",
    "answer": "p",
    "goal": "A _|_ C",
}

for _job in "model", "curve", "working", "check", "prove":
    JOBS[_job](Form(_FIELDS, limits.MEMORY_BYTES))
