"""Terms of the field, such as `prior` and `sensitivity`, and what they mean for a question."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from symbn.marking.reading import WorkingReader
from symbn.marking.working.normalising import splits
from symbn.model.events import Event, conjuncts, negated, variables_of
from symbn.model.evidence import Soft, observed
from symbn.working import expressions as ex
from symbn.working.building import at_states, chance, table_rows
from symbn.working.partition import Partition

# H is the hypothesis and E the evidence. A term with several formulas may mean any of them.
_OF_BAYES = {
    "prior odds, pre test odds, odds before": "H/~H",
    "posterior odds, post test odds, odds after": "H|E/~H|E",
    "likelihood ratio, bayes factor, lr": "E|H/E|~H",
    "prior, priors, pre test, base rate, prevalence": "H",
    "posterior, posteriors, ppv": "H|E",
}
_OF_A_STEP = {
    "likelihood, likelihoods": "E|H; E|~H",
    "evidence, marginal likelihood, denominator, denom, den, normaliser, normalizer": "E",
    "numerator, num, joint, product, unnormalised, unnormalized": "HE; ~HE",
}
_OF_A_TEST = {
    "sensitivity, true positive rate, hit rate, tpr": "E|H",
    "specificity, true negative rate, tnr": "~E|~H",
    "false positive rate, false alarm rate, fpr": "E|~H",
    "false negative rate, miss rate, fnr": "~E|H",
}
_OF_AN_OUTCOME = {
    "true positives, true positive": "HE; E|H",
    "false positives, false positive, false alarms": "~HE; E|~H",
    "true negatives, true negative": "~H~E; ~E|~H",
    "false negatives, false negative": "H~E; ~E|H",
}
_MOST_ROWS = 64


def _by_term(*tables: dict[str, str]) -> dict[str, str]:
    return {
        term: own for table in tables for terms, own in table.items() for term in terms.split(", ")
    }


_FORMULAS = _by_term(_OF_BAYES, _OF_A_STEP, _OF_A_TEST, _OF_AN_OUTCOME)
_SPELT_OUT = {term.replace(" ", ""): term for term in _FORMULAS}
TERMS = tuple(_FORMULAS)
TERM = re.compile(rf"(?i)\b(?:{'|'.join(sorted(TERMS, key=len, reverse=True))})\b")
LOOSE_TERMS = frozenset(_by_term(_OF_A_STEP, _OF_AN_OUTCOME))
"""Another way through Bayes' rule has another numerator, so these may mean still more."""


def rows_of(expression: ex.Expression) -> list[ex.Expression]:
    return [at_states(expression, row) for row in islice(table_rows(expression), _MOST_ROWS)]


class _Roles(NamedTuple):
    hypothesis: Event
    new: Sequence[Event]
    known: Sequence[Event] = ()
    """The evidence that was there before."""

    def formula(self, text: str) -> ex.Expression:
        if "/" in text:
            return ex.Divide(*map(self.formula, text.split("/")))
        events = {"H": [self.hypothesis], "E": self.new}
        events |= {f"~{role}": list(map(negated, own)) for role, own in events.items()}
        targets, given = (
            [event for role in re.findall("~?[HE]", part) for event in events[role]]
            for part in text.partition("|")[::2]
        )
        return chance(targets, (*given, *self.known))


class Glossary:
    """`goal` is the question or, without one, what the working seems to be after."""

    def __init__(self, reader: WorkingReader, goal: ex.Expression | None) -> None:
        self._reader, self._goal = reader, goal
        self.event: Event | None = getattr(goal, "event", None)
        self.given = ex.evidence_of(goal) if goal else ()

    def meanings(self, name: str, mentioned: Sequence[Event] = ()) -> list[ex.Expression]:
        """The likeliest first. A state that is `mentioned` beside the term is its hypothesis."""
        term = _SPELT_OUT.get(name.lower().replace(" ", ""))
        if term is None or self.event is None:
            return []
        targets = set(variables_of(self.event))
        own = [event for event in mentioned if set(variables_of(event)) <= targets]
        formulas = _FORMULAS[term].split("; ")[: 1 if own else None]
        roles = self._roles(term, own[0] if own else self.event)
        found = [role.formula(formula) for role in roles for formula in formulas]
        found += (chance([event]) for event in mentioned if formulas == ["H"])
        if term in _by_term(_OF_A_STEP):
            found = self.with_totals(found)
        found += self.weights() if formulas == ["E|H/E|~H"] else ()
        return [row for expression in found for row in rows_of(expression)]

    def with_totals(self, meanings: Sequence[ex.Expression]) -> list[ex.Expression]:
        """On a Markov network, the weight of an event is likelier meant than its probability."""
        model = self._reader.model
        joints = (own for own in meanings if isinstance(own, ex.Probability) and not own.given)
        totals = () if model.is_normalised else (Partition.of(model, [own.event]) for own in joints)
        return [*totals, *meanings]

    def weights(self) -> list[ex.Expression]:
        """Those of the question's soft evidence."""
        soft = (item for item in self.given if isinstance(item, Soft))
        return [ex.Constant(weight) for item in soft for weight in item.weights]

    def joint(self) -> list[ex.Expression]:
        """Of the goal with its evidence, as a table if the goal is one."""
        return [chance([self.event, *observed(self.given)])] if self.event else []

    def _roles(self, term: str, hypothesis: Event) -> Iterator[_Roles]:
        if term in _by_term(_OF_A_TEST, _OF_AN_OUTCOME):
            yield from self._tests()
            return
        seen = (item for item in self.given if isinstance(item, Event))
        evidence = [part for item in seen for part in conjuncts(item)]
        yield from (_Roles(hypothesis, *own) for own in splits(evidence) or [((), ())])

    def _tests(self) -> Iterator[_Roles]:
        """Each two-valued variable of the goal, as a test of its parent."""
        model, names = self._reader.model, self._reader.names
        about = {own.name for own in ex.mentioned(self._goal)} if self._goal else set()
        for edge in model.graph.edges if model.graph else ():
            cause, effect = (names.setting(model.variable(name), "+") for name in edge)
            if cause and effect and edge[1] in about:
                yield _Roles(cause, [effect])
