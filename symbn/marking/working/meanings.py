"""What a number may be the value of, by the words around it: `the prior is 0.001`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from symbn.errors import SymbnError
from symbn.language.prose import words
from symbn.language.prose.claims import EQUALITIES, Chain
from symbn.marking.working.normalising import splits
from symbn.marking.working.reading import WorkingReader
from symbn.model.events import Event, Is, atoms, conjuncts, negated, variables_of
from symbn.model.variable import Variable
from symbn.working import expressions as ex
from symbn.working.building import at_states, chance, table_rows

# H is the hypothesis, E the evidence that is new, and K what was known before it.
_TERMS = {
    "prior odds, pre test odds, odds before": "H/~H",
    "posterior odds, post test odds, odds after": "H|E/~H|E",
    "likelihood ratio, bayes factor, lr": "E|H/E|~H",
    "prior, priors, pre test, base rate, prevalence": "H",
    "posterior, posteriors, ppv": "H|E",
    "likelihood, likelihoods": "E|H; E|~H",
    "evidence, marginal likelihood, denominator, denom, den, normaliser, normalizer": "E",
    "numerator, num, joint, product, unnormalised, unnormalized": "HE; ~HE",
}
_OF_A_TEST = {
    "sensitivity, true positive rate, hit rate, tpr": "E|H",
    "specificity, true negative rate, tnr": "~E|~H",
    "false positive rate, false alarm rate, false positives, false positive, fpr": "E|~H",
    "false negative rate, miss rate, false negatives, false negative, fnr": "~E|H",
}
_FORMULAS = {
    term: own for terms, own in (_OF_A_TEST | _TERMS).items() for term in terms.split(", ")
}
_TERM = re.compile(rf"\b(?:{'|'.join(sorted(_FORMULAS, key=len, reverse=True))})\b", re.IGNORECASE)
TERMS = tuple(_FORMULAS)
_LOOSE = "E", "HE; ~HE", "E|H; E|~H"
_GIVEN = frozenset({"given", "if", "when", "after", "among", "once", "knowing", "following"})
_CONCLUDING = frozenset({"so", "therefore", "thus", "hence"})
_OPERATING = re.compile(
    r"\b(?:by|into|use|using|plug(?:ging)? in"
    r"|divid\w+|multiply\w*|add\w*|subtract\w*|substitut\w+)(?: (?:the|just|only|about))?$"
)
_BOUNDS = {sign: re.compile(rf"\b{own}$") for sign, own in words.BOUNDS.items()}
_HEDGED = re.compile(rf"\b{words.HEDGE}\.?(?: an?| just| only)?$")
_COMPARING = re.compile(
    r"\b(?:from|than|compared (?:to|with)|versus|vs\.?)(?: (?:the|just|only|about))?$"
)
_ANSWER = re.compile(r"^(?:final )?ans(?:wer)?\b|\bans(?:wer)?\b.*(?:\b(?:is|be|was|of)\b|[:=])")
_MOST_ROWS, _MOST_RECENT = 64, 4


class Meanings(NamedTuple):
    values: list[ex.Expression]
    """The number is right if it is one of these."""
    is_demanded: bool = False
    """Whether even a calculation must come to one of them."""
    may_be_reused: bool = False
    """Whether it is enough that the model, or the rest of the working, has this number too."""
    may_be_used_later: bool = False
    """Whether it is enough that a later line calculates with it, if the model does not have it."""


def rows_of(expression: ex.Expression) -> list[ex.Expression]:
    rows = zip(table_rows(expression), range(_MOST_ROWS), strict=False)
    return [at_states(expression, row) for row, _ in rows]


def said_of(chain: Chain) -> list[str]:
    return [part for word in (*chain.before, *chain.after) for part in _parts(word)]


def _parts(word: str) -> list[str]:
    return re.split(r"-(?=[a-z]{3})", word) if word[0].isalpha() and "=" not in word else [word]


def relation_of(chain: Chain) -> str:
    """Between what the words name and the first side: `about`, `less than`, or plain equality."""
    before = " ".join(chain.before).lower()
    bound = next((sign for sign, own in _BOUNDS.items() if own.search(before)), None)
    return chain.sides[0].relation or bound or ("≈" if _HEDGED.search(before) else "=")


def is_answer(before: Sequence[str]) -> bool:
    """`The answer is`, but not `many people answer`."""
    return bool(_ANSWER.search(" ".join(before).lower()))


class Describer:
    """`goal` is the question or, without one, what the working seems to be after."""

    def __init__(self, reader: WorkingReader, goal: ex.Expression | None) -> None:
        self._reader, self._names, self.goal = reader, reader.names, goal
        self._event: Event | None = getattr(goal, "event", None)
        self._given = ex.evidence_of(goal) if goal else ()

    def of_term(self, term: str, mentioned: Sequence[Event] = ()) -> list[ex.Expression]:
        """What a term of the field stands for here, the likeliest first."""
        formulas = next((f for own, f in _FORMULAS.items() if own.replace(" ", "") == term), None)
        if formulas is None or self._event is None:
            return []
        targets = variables_of(self._event)
        own = [event for event in mentioned if set(variables_of(event)) <= set(targets)]
        found = [
            self._formula(formula, hypothesis, new, known)
            for hypothesis, new, known in self._roles(
                formulas, own[0] if own else self._event, term
            )
            for formula in formulas.split("; ")[: 1 if own else None]
        ]
        if formulas == "H":
            found += [chance([event]) for event in mentioned]
        return [row for expression in found for row in rows_of(expression)]

    def _roles(
        self, formulas: str, hypothesis: Event, term: str
    ) -> Iterator[tuple[Event, list[Event], list[Event]]]:
        if any(term in terms.replace(" ", "").split(",") for terms in _OF_A_TEST):
            graph = self._reader.model.graph
            about = {variable.name for variable in ex.mentioned(self.goal or chance(()))}
            for edge in graph.edges if graph else ():
                cause, effect = (
                    self._names.setting(self._reader.model.variable(n), "+") for n in edge
                )
                if cause and effect and edge[1] in about:
                    yield cause, [effect], []
            return
        evidence = [
            part for item in self._given if isinstance(item, Event) for part in conjuncts(item)
        ]
        if formulas.startswith("H|E"):
            yield hypothesis, evidence, []
        for new, known in splits(evidence) if evidence else [((), ())]:
            yield hypothesis, list(new), list(known)  # type: ignore[arg-type]

    def _formula(
        self, formula: str, hypothesis: Event, new: list[Event], known: list[Event]
    ) -> ex.Expression:
        if "/" in formula:
            return ex.Divide(
                *(self._formula(own, hypothesis, new, known) for own in formula.split("/"))
            )
        roles = {"H": [hypothesis], "~H": [negated(hypothesis)], "E": new}
        roles["~E"] = [negated(event) for event in new]
        left, _, right = formula.partition("|")
        events, given = (
            [e for r in re.findall("~?[HE]", own) for e in roles[r]] for own in (left, right)
        )
        return chance(events, (*given, *known))

    def _events(self, said: Sequence[str]) -> list[Event]:
        found = (own for _, own in self._names.mentions(said) if not isinstance(own, Variable))
        return list(dict.fromkeys(found))

    def fits(self, chain: Chain, subject: ex.Expression) -> bool:
        """Whether nothing in the words speaks against their being about `subject`."""
        said = said_of(chain)
        lower = [word.lower() for word in said]
        if not words.CHANGING.isdisjoint(lower) or "complement" in lower or "denied" in lower:
            return False
        event = getattr(subject, "event", None)
        own = {a for part in ex.own_events(subject) for a in atoms(part)}
        mentioned = [a for found in self._events(said) for a in atoms(found)]
        about = {a.variable for a in own}
        if any(a.variable in about and a not in own for a in mentioned):
            return False
        if mentioned and about and about.isdisjoint(a.variable for a in mentioned):
            return False
        has_negatives = any(isinstance(a, Is) and a.state != a.variable.true_state for a in own)
        if any(map(words.is_negation, said)) and not has_negatives:
            return False
        noun = next((at for at, word in enumerate(lower) if word in words.CHANCES), None)
        if noun is None or event is None:
            return True
        named = self._events(list(takewhile(lambda w: w.lower() not in _GIVEN, said[noun + 1 :])))
        return not named or not set(variables_of(*named)).isdisjoint(variables_of(event))

    def _probabilities(self, chain: Chain) -> list[ex.Expression]:
        """Those that the variables in the words could make up."""
        said = said_of(chain)
        lower = [word.lower() for word in said]
        cut = next((at for at, word in enumerate(lower) if word in _GIVEN and at), len(said))
        events, given = self._events(said[:cut]), self._events(said[cut:])
        if chain.earlier[:1] and chain.earlier[0].lower() in (*_GIVEN, "of", "for", "with"):
            given += self._events(chain.earlier)
        elif chain.earlier and len(said) < 3 and said[-1:] == [":"]:
            events = self._events(chain.earlier) + events
        evidence = [item for item in self._given if item not in (*events, *given)]
        goal = [self._event] if self._event is not None else []
        if not events:
            return [row for own in goal if given for row in rows_of(chance([own], given))]
        if given:
            return [chance(events, given), chance(events, (*given, *evidence))]
        if (
            evidence
            and events == goal
            and not _CONCLUDING.isdisjoint(w.lower() for w in chain.earlier)
        ):
            return []
        seen = [item for item in evidence if isinstance(item, Event)]
        found = [chance(events), chance(events, evidence), chance([*events, *seen])]
        if words.CHANCES.isdisjoint(lower) or len(events) > 1:
            found += (
                chance([own], [e for e in events if e != own]) for own in events if events[1:]
            )
            found += (chance([own], events) for own in goal if own not in events)
            found += (chance([*events, *goal], evidence), chance([*events, *goal, *seen]))
        return [row for expression in found for row in rows_of(expression)]

    def _counts(self, chain: Chain) -> list[ex.Expression]:
        """For a question that may be asked of single variables, such as `parameters`."""
        found = []
        if getattr(self.goal, "is_count", False):
            word = self.goal.text()[0].word  # type: ignore[union-attr]
            for _, own in self._names.mentions(said_of(chain)):
                variable = own if isinstance(own, Variable) else variables_of(own)[0]
                with suppress(SymbnError):
                    found.append(self._reader.side(f"{word}({variable})"))
        return found

    def meanings(
        self, chain: Chain, latest: Sequence[ex.Expression], earlier: Sequence[ex.Expression]
    ) -> Meanings:
        """The working has just spoken of the `latest`, and of the `earlier` at some time."""
        said = said_of(chain)
        lower = [word.lower() for word in said]
        if not words.CHANGING.isdisjoint(lower[: len(chain.before) + 1][-2:]):
            return Meanings([])
        terms = _TERM.findall(" ".join(lower))
        if not terms and chain.earlier[-1:] == [","] and lower[:1] == ["which"]:
            terms = _TERM.findall(" ".join(chain.earlier[-5:]).lower())[-1:]
        mentioned = self._events(_TERM.sub("", " ".join(said)).split())
        if found := [
            own for term in terms for own in self.of_term(term.replace(" ", ""), mentioned)
        ]:
            is_loose = all(_FORMULAS[term] in _LOOSE for term in terms)
            return Meanings(
                [*found, *self._probabilities(chain)] if is_loose else found, True, is_loose
            )
        subjects = [*(rows_of(self.goal) if self.goal else ()), *latest[:_MOST_RECENT]]
        if _COMPARING.search(" ".join(chain.before).lower()) and relation_of(chain) in EQUALITIES:
            return Meanings([*self.of_term("prior"), *earlier[1:], *self._probabilities(chain)])
        restated = [subject for subject in subjects if self.fits(chain, subject)]
        is_operand = bool(_OPERATING.search(" ".join(chain.before).lower()))
        is_described = bool(mentioned) and not words.CHANCES.isdisjoint(lower)
        values = [*restated, *self._counts(chain), *self._probabilities(chain)]
        is_reused = is_operand or bool(terms) or (is_described and len(chain.sides) > 1)
        is_plain = not mentioned and words.CHANCES.isdisjoint(lower)
        return Meanings(values, is_described, is_reused, is_plain)
