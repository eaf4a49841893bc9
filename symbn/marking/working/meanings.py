"""What a number may be the value of, by the words around it: `the chance of rain is 0.5`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from symbn.algebra.numbers import ONE
from symbn.errors import SymbnError
from symbn.language.prose import words
from symbn.language.prose.claims import EQUALITIES, Chain
from symbn.marking.reading import WorkingReader
from symbn.marking.working.moment_labels import MomentLabels
from symbn.marking.working.populations import Population
from symbn.marking.working.terms import LOOSE_TERMS, TERM, Glossary, rows_of
from symbn.model.events import Event, Is, atoms, negated, variables_of
from symbn.model.evidence import observed
from symbn.model.variable import Variable
from symbn.render.documents import plain
from symbn.working import expressions as ex
from symbn.working.building import chance
from symbn.working.partition import Partition
from symbn.working.quantities import is_count

_GIVEN = frozenset({"given", "if", "when", "after", "among", "once", "knowing", "following"})
_CONCLUDING = frozenset({"so", "therefore", "thus", "hence"})
_TOTAL = frozenset({"total", "totals", "sum", "sums", "add", "adds", "together", "altogether"})
_FILLER = r"(?: (?:the|just|only|about))?$"
_OPERATING = re.compile(
    r"\b(?:by|into|use|using|plug(?:ging)? in|(?:divid|multiply|add|subtract|substitut)\w*)"
    + _FILLER
)
_OPERAND = re.compile(r"(?i)\b(?:by|with|in|from|using|times) (?:the |each |its )?[\w ]+:")
_COMPARING = re.compile(r"\b(?:from|than|compared (?:to|with)|versus|vs\.?)" + _FILLER)
_BOUNDS = {sign: re.compile(rf"\b{own}$") for sign, own in words.BOUNDS.items()}
_HEDGED = re.compile(rf"\b{words.HEDGE}\.?(?: an?| just| only)?$")
_ANSWER = re.compile(r"^(?:\w+ )?ans(?:wer)?$|^ans|\bans(?:wer)?\b.*(?:\b(?:is|be|was|of)\b|:)")
_PARTITION = re.compile(r"\b(?:partition function|normali[sz](?:ing|ation) constant)\b")
_MOST_RESTATED = 4


class Meanings(NamedTuple):
    values: list[ex.Expression]
    """The number is right if it is one of these."""
    is_demanded: bool = False
    """Whether even a calculation must come to one of them."""
    may_be_known: bool = False
    """Whether it is enough that the model, or the rest of the working, has this number too."""
    may_be_used_later: bool = False
    """Whether it is enough that a later line calculates with it, if the model does not have it."""
    is_label: bool = False
    """Whether the words only give it a name, so that even an entry need only be used."""


def _before(chain: Chain) -> str:
    return " ".join(chain.before).lower()


def said_of(chain: Chain) -> list[str]:
    """The words around it, with `false-positive` as two."""
    every = *chain.before, *chain.after
    return [part for word in every for part in re.split(r"(?<=[a-z])-(?=[a-z]{3})", word)]


def relation_of(chain: Chain) -> str:
    """Between what the words name and the first side: `about`, `less than`, or plain equality."""
    bound = next((sign for sign, own in _BOUNDS.items() if own.search(_before(chain))), None)
    sign = "" if chain.is_named else chain.sides[0].relation
    named = chain.sides[1].relation if chain.is_named else ""
    return sign or named or bound or ("≈" if _HEDGED.search(_before(chain)) else "=")


def is_answer(chain: Chain) -> bool:
    """`The answer is`, but not `many people answer`."""
    return bool(_ANSWER.search(_before(chain)))


def _has(said: Sequence[str], wanted: frozenset[str]) -> bool:
    return not wanted.isdisjoint(word.lower() for word in said)


class Describer:
    """`goal` is the question or, without one, what the working seems to be after."""

    def __init__(
        self, reader: WorkingReader, goal: ex.Expression | None, labels: MomentLabels | None
    ) -> None:
        self._reader, self._names, self.goal = reader, reader.names, goal
        self._labels = labels
        self.glossary, self._population = Glossary(reader, goal), Population(goal)

    def _events(self, said: Sequence[str]) -> list[Event]:
        found = (own for _, own in self._names.mentions(said) if not isinstance(own, Variable))
        return list(dict.fromkeys(found))

    def fits(self, chain: Chain, subject: ex.Expression) -> bool:
        """Whether nothing in the words speaks against their being about `subject`."""
        said = said_of(chain)
        if chain.is_denied or _has(said, words.CHANGING | {"complement"}):
            return False
        if self._reader.other_quantities(said, subject):
            return False
        if self._labels and not self._labels.allow(chain.line, subject):
            return False
        own = {atom for event in ex.own_events(subject) for atom in atoms(event)}
        mentioned = {atom for event in self._events(said) for atom in atoms(event)}
        about, named = ({atom.variable for atom in some} for some in (own, mentioned))
        if any(atom.variable in about for atom in mentioned - own):
            return False
        if about and named and about.isdisjoint(named):
            return False
        has_negatives = any(isinstance(a, Is) and a.state != a.variable.true_state for a in own)
        if any(map(words.is_negation, said)) and not has_negatives:
            return False
        # In `the chance of A given B`, A must be what the subject is about.
        noun = next((at for at, word in enumerate(said) if _has([word], words.CHANCES)), len(said))
        targets = self._events(list(takewhile(lambda w: not _has([w], _GIVEN), said[noun + 1 :])))
        event = getattr(subject, "event", None)
        if noun < len(said) and about and not named <= about:
            return False
        return not (targets and event) or {*variables_of(event)} <= {*variables_of(*targets)}

    def _probabilities(self, chain: Chain) -> list[ex.Expression]:
        """Those that the variables in the words could make up."""
        said = said_of(chain)
        cut = next((at for at, word in enumerate(said) if at and _has([word], _GIVEN)), len(said))
        events, given = self._events(said[:cut]), self._events(said[cut:])
        if chain.earlier[-1:] == [","] and _has(chain.earlier[:1], _GIVEN | {"of", "for", "with"}):
            given += self._events(chain.earlier)
        elif len(said) < 3 and said[-1:] == [":"]:
            events = self._events(chain.earlier) + events
        evidence = [item for item in self.glossary.given if item not in (*events, *given)]
        goal = [self.glossary.event] if self.glossary.event else []
        if not events:
            return [row for own in goal if given for row in rows_of(chance([own], given))]
        if given:
            return [chance(events, given), chance(events, (*given, *evidence))]
        if evidence and events == goal and _has(chain.earlier, _CONCLUDING):
            # A conclusion about the goal is no longer about its prior.
            return []
        seen = [item for item in evidence if isinstance(item, Event)]
        found = [chance(events), chance(events, evidence), chance([*events, *seen])]
        is_label = chain.before[-1:] == [":"]
        if events[1:] or is_label:
            # In `most positive patients are healthy`, what comes first is the condition.
            found.append(chance(events[-1:], events[:-1]))
            found += (chance([own], events) for own in goal if own not in events and is_label)
            found += (chance([*events, *goal], evidence), chance([*events, *goal, *seen]))
        meant = found if _has(said, words.CHANCES) else self.glossary.with_totals(found)
        return [row for expression in meant for row in rows_of(expression)]

    def _of_variables(self, chain: Chain) -> list[ex.Expression]:
        """For a question that may be asked of single variables, such as `parameters`."""
        if self.goal is None or not is_count(self.goal):
            return []
        word, found = plain((self.goal,)).partition("(")[0], []
        for _, own in self._names.mentions(said_of(chain)):
            variable = own if isinstance(own, Variable) else variables_of(own)[0]
            with suppress(SymbnError):
                found.append(self._reader.side(f"{word}({variable})"))
        return found

    def _of_terms(self, chain: Chain) -> tuple[list[str], list[ex.Expression]]:
        said = " ".join(said_of(chain))
        # In `multiply by the prior: …`, the prior is not what comes of it.
        terms = TERM.findall(_OPERAND.sub("", said) if chain.before[-1:] == [":"] else said)
        if not terms and chain.earlier[-1:] == [","] and chain.before[:1] == ["which"]:
            terms = TERM.findall(" ".join(chain.earlier[-5:]))[-1:]
        mentioned = self._events(TERM.sub("", said).split())
        return terms, [own for term in terms for own in self.glossary.meanings(term, mentioned)]

    def counts(self, chain: Chain, number: ex.Expression) -> list[ex.Expression]:
        """What a whole number may count: members of a population, or parameters."""
        return [
            *self._population.counts(chain, number, self._events(said_of(chain))),
            *self._of_variables(chain),
        ]

    def _by_other_words(self, chain: Chain, latest: Sequence[ex.Expression]) -> list[ex.Expression]:
        """The total of the numerators, or what holds `otherwise`."""
        said, last = said_of(chain), latest[0] if latest else None
        if _PARTITION.search(_before(chain)) and not (model := self._reader.model).is_normalised:
            return [Partition.of(model, own) for own in ((), observed(self.glossary.given))]
        if _has(said, _TOTAL):
            return [*self.glossary.meanings("evidence"), *[ex.Constant(ONE)] * (said[-1] == ":")]
        if _has(said, frozenset({"otherwise"})) and isinstance(last, ex.Probability):
            seen = observed(last.given)
            return [chance([last.event], list(map(negated, seen)))] if len(seen) == 1 else []
        return []

    def named_by(self, chain: Chain) -> list[ex.Expression]:
        """The parts of the answer for which it has a name, such as `mean` or `σ²`."""
        return self._labels.named_on(chain.line) if self._labels else []

    def _answers(self, chain: Chain) -> list[ex.Expression]:
        """The parts of the answer that it may give."""
        rows, labels = rows_of(self.goal) if self.goal else [], self._labels
        fitting = (row for row in rows if labels is None or labels.may_give(chain.line, row))
        return [*fitting, *self.named_by(chain)]

    def meanings(
        self, chain: Chain, latest: Sequence[ex.Expression], earlier: Sequence[ex.Expression]
    ) -> Meanings:
        """The working has just spoken of the `latest`, and of the `earlier` at some time."""
        said = said_of(chain)
        if _has(chain.before[-1:], words.CHANGING):
            return Meanings([])
        subjects = [*self._answers(chain), *latest[:_MOST_RESTATED]]
        restated = [subject for subject in subjects if self.fits(chain, subject)]
        terms, found = self._of_terms(chain)
        if found:
            is_loose = all(term.lower() in LOOSE_TERMS for term in terms)
            found += self._by_other_words(chain, latest)
            found += self._probabilities(chain) if is_loose else ()
            # In `5% of them are false alarms`, the term does not name the number.
            found += restated if is_loose and not TERM.search(_before(chain)) else ()
            return Meanings(found, is_demanded=True, may_be_used_later=is_loose)
        if _COMPARING.search(_before(chain)) and relation_of(chain) in EQUALITIES:
            prior = self.glossary.meanings("prior")
            return Meanings([*prior, *earlier[1:], *self._probabilities(chain)])
        # Words beside an equation may say its number again in their own way.
        restated += latest[:1] if chain.is_reason else ()
        has_names, has_noun = any(self._names.mentions(said)), _has(said, words.CHANCES)
        is_described = has_noun and bool(self._events(said))
        is_operand = bool(_OPERATING.search(_before(chain)))
        return Meanings(
            [*restated, *self._by_other_words(chain, latest), *self._probabilities(chain)],
            is_demanded=is_described,
            may_be_known=is_operand,
            may_be_used_later=len(chain.sides) > 1 or not (has_names or has_noun),
            is_label=bool(terms) or (not has_names and chain.before[-1:] == [":"]),
        )
