"""Marks every claim of a text. What cannot be read is listed, and the rest is still marked."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations

from symbn.asking.asking import guarded
from symbn.asking.shapes.intervals import Interval
from symbn.asking.shapes.policies import BestPolicy
from symbn.errors import ParseError, SymbnError, Undecided, UnknownName
from symbn.inference.conditioned import Options
from symbn.language.prose.claims import (
    Answered,
    Blocking,
    Chain,
    Choices,
    Claim,
    Independence,
    Ranges,
    Sentence,
    Trail,
    Unread,
)
from symbn.language.prose.commas import ALL_LISTS, NO_LISTS
from symbn.language.prose.primes import without_summed_primes
from symbn.language.prose.text import read_claims
from symbn.marking.amounts import doubtful_equations
from symbn.marking.causal_words import (
    first_heading,
    without_loose_counterfactuals,
    without_tacit_conditions,
)
from symbn.marking.effects import changes_model, doubt_about, is_plain_chance
from symbn.marking.keys import BareKey
from symbn.marking.potential_outcomes import with_treatments
from symbn.marking.reading import WEIGHT_OF_EVIDENCE, WorkingReader, length_of
from symbn.marking.working import conditions, distributions, letters, policies, spoken_answers
from symbn.marking.working.answering import Answering
from symbn.marking.working.chains import ChainMarker, MarkedChain, Term
from symbn.marking.working.generality import general_model
from symbn.marking.working.links import Links
from symbn.marking.working.loose_numbers import LooseNumbers
from symbn.marking.working.meanings import Describer
from symbn.marking.working.messages import MessageNames
from symbn.marking.working.naming import Naming
from symbn.marking.working.rounding import Roundings, literal
from symbn.marking.working.statements import StatementMarker
from symbn.marking.working.steps import Generality, MarkedStep
from symbn.marking.working.terms import TERMS
from symbn.marking.working.values_in_words import ValuesInWords
from symbn.marking.working.weights import OtherMeanings
from symbn.model.base import Model
from symbn.model.evidence import observed
from symbn.render.documents import plain
from symbn.render.notation import question_text
from symbn.working import expressions as ex
from symbn.working.entries import Entries
from symbn.working.evaluation import Evaluator
from symbn.working.partition import LETTER, has_letter
from symbn.working.quantities import Quantity
from symbn.working.records import Text
from symbn.working.reference import Reference

_MOST_CHOICES = 3
_OF_A_CUT_GRAPH = re.compile(
    r"\bG_|(?i:\brules? ?[123]\b|(?:back|front)[- ]?door|mutilated|cut graph|instrument"
    r"|(?:arrows?|edges?) (?:into|out of|leaving|entering))"
)


@dataclass
class MarkedText:
    steps: list[MarkedStep] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    missing: Text = ()
    """What it lacks to answer the question."""
    claims: Sequence[Claim] = ()
    fits: Callable[[Chain], bool] = lambda chain: False
    """Whether the words around a number could be about the question."""

    @property
    def first_false(self) -> MarkedStep | None:
        return next((step for step in self.steps if step.truth == "false"), None)


def mark_text(model: Model, text: str, source: str, key: BareKey | None = None) -> MarkedText:
    plain_text, unread = distributions.with_equations(text, model, key)
    marked = _in_best_sense(model, plain_text, source, key)
    marked.unread += unread
    if model.is_continuous:
        why = "by its words, it may be about something else than it says."
        _excuse(marked, set(conditions.in_another_sense(plain_text)), why)
        why = "it calculates with a name from a line that was not read."
        _excuse(marked, set(letters.resting_on({own.line for own in marked.unread}, text)), why)
    marked.unread.sort(key=lambda own: own.line)
    return marked


def _excuse(marked: MarkedText, lines: Collection[int], why: str) -> None:
    """What is false on these lines goes to a person."""
    false = [own for own in marked.steps if own.truth == "false" and own.line in lines]
    marked.unread += (Unread(plain(own.right), own.line, why) for own in false)
    marked.steps = [own for own in marked.steps if own.truth != "false" or own.line not in lines]


def _in_best_sense(model: Model, text: str, source: str, key: BareKey | None) -> MarkedText:
    """Where a line is false as most people would mean it, the rarer senses are tried too."""
    choices = Choices()
    marked = _TextMarker(model, key, choices).mark(text, source)
    met = list(choices.met)[:_MOST_CHOICES] if marked.first_false else []
    if not met and marked.unread and WEIGHT_OF_EVIDENCE in choices.met:
        met = [WEIGHT_OF_EVIDENCE]
    for taken in (own for size in range(len(met)) for own in combinations(met, size + 1)):
        other = _TextMarker(model, key, Choices(frozenset(taken))).mark(text, source)
        if other.first_false is None and len(other.unread) <= len(marked.unread):
            return other
    for sense in (own for own in (NO_LISTS, ALL_LISTS) if own in choices.met):
        if marked.unread and not marked.first_false:
            other = _TextMarker(model, key, Choices(frozenset([sense]))).mark(text, source)
            if other.first_false is None and len(other.unread) < len(marked.unread):
                return other
    return marked


def _typed(chain: Chain) -> str:
    return " ".join(f"{side.relation} {side.text}" for side in chain.sides).strip()


def _plain_marker(reader: WorkingReader, reference: Reference) -> ChainMarker:
    """One that knows nothing of the lines before."""
    return ChainMarker(reader, Links(reference, Roundings(reference, ())))


class _TextMarker:
    def __init__(self, model: Model, key: BareKey | None, choices: Choices) -> None:
        self._model, self._key = model, key
        self._reader = WorkingReader(model, choices, key.body if key else None)
        evaluator = key.evaluator if key else Evaluator(model, Options())
        reference = Reference(evaluator, zero_absorbs=True)
        quantities = (own for own in ex.walk(key.body) if isinstance(own, Quantity)) if key else ()
        others = [
            Reference.of(m, True) for own in quantities for m in own.other_models(evaluator.model)
        ]
        roundings = Roundings(reference, Entries(evaluator.model).typed_values)
        self._links = Links(reference, roundings, others)
        self._chains = ChainMarker(self._reader, self._links)
        self._statements = StatementMarker(self._reader, key.body if key else None)
        self._answering = Answering(key, self._links) if key else None
        self._messages = MessageNames(self._reader, key)
        self._marked = MarkedText()
        self._may_be_changed = False
        """Whether a plain probability may be meant of the model after an intervention."""
        self._heading: int | None = None
        """The line below which a number may be meant of a stratum."""
        self._may_be_cut = False
        """Whether an independence may be meant of a graph with some arrows cut."""
        self._is_closed = False
        """Whether the text ends in the policy or the bounds that are asked for."""

    def mark(self, text: str, source: str) -> MarkedText:
        lexicon = self._reader.lexicon()
        lexicon.learn(TERMS)
        lexicon.with_questions = self._messages.as_questions
        closing = None
        if self._key and isinstance(self._key.expected.shape, BestPolicy | Interval):
            text, closing = policies.without_closing_answer(self._key, text)
        self._heading = first_heading(text, self._model, self._key.body) if self._key else None
        text = self._with_sure_causes(text)
        asked = question_text(self._key.body) if self._key else ""
        self._may_be_cut = bool(_OF_A_CUT_GRAPH.search(f"{text} {asked}")) or "identify(" in asked
        claims = self._marked.claims = read_claims(without_summed_primes(text), source, lexicon)
        self._is_closed = closing is not None
        self._may_be_changed = bool(self._key and changes_model(text, self._key.body))
        if self._key and (doubt := doubt_about(text, self._key.body)):
            self._marked.unread.append(doubt)
        chains = [claim for claim in claims if isinstance(claim, Chain)]
        if self._model.is_continuous:
            lines = self._heading, conditions.first_setting(chains)
            self._heading = min(filter(None, lines), default=None)
        goal = self._answering.goal if self._answering else None
        labels = distributions.labels_in(text, self._key)
        describer = Describer(self._reader, goal or self._likely_goal(chains), labels)
        self._reader.evidence = observed(describer.glossary.given)
        self._others = OtherMeanings(describer.goal, self._messages)
        loose = LooseNumbers(self._links)
        self._naming = Naming(self._reader, chains, describer.glossary)
        self._values = ValuesInWords(self._chains, loose, describer, is_asked=goal is not None)
        for claim in claims:
            try:
                with guarded(None):
                    self._take(claim)
            except SymbnError as error:
                self._marked.unread.append(Unread(_quoted(claim), claim.line, error.message))
        marked = self._marked
        if closing and self._key and self._answering:
            marked.steps.append(closing)
            if closing.truth != "false":
                self._answering.note_answer(self._key.question)
        marked.unread += (guess.doubt for guess in self._chains.guesses.values())
        marked.unread += self._statements.doubts()
        equations = doubtful_equations(text, self._links.reference.engine)
        marked.unread += (
            Unread(own, line, "this does not always hold.") for line, own in equations
        )
        stated = *describer.glossary.weights(), *self._chains.factors()
        marked.unread += loose.unread(self._reader.used, stated)
        marked.fits = lambda chain: goal is not None and describer.fits(chain, goal)
        marked.unread += labels.doubts() if labels else ()
        marked.missing = self._answering.missing(labels) if self._answering else ()
        return marked

    def _with_sure_causes(self, text: str) -> str:
        model, body = self._model, self._key.body if self._key else None
        text, unsaid = with_treatments(text, model, body)
        text, tacit = without_tacit_conditions(text, model, body)
        text, loose = without_loose_counterfactuals(text, model)
        self._marked.unread += *unsaid, *tacit, *loose
        return text

    def _likely_goal(self, chains: Sequence[Chain]) -> ex.Expression | None:
        """A probability that the text only names, or else the last that it works out."""
        named = [chain for chain in chains if len(chain.sides) == 1][:1]
        found = []
        for chain in (*named, *(own for own in reversed(chains) if own.sides[1:])):
            with suppress(SymbnError):
                text = chain.sides[0].text
                is_total = text == LETTER and has_letter(self._model)
                is_call = re.fullmatch(r"\w+\([^()]*\)", text)
                found += [self._reader.side(text)] if is_call or is_total else []
        # What is only looked up, or divided by, is a step on the way.
        is_entry = self._links.reference.is_entry
        return min(found, key=lambda own: (is_entry(own), isinstance(own, ex.Total)), default=None)

    def _take(self, claim: Claim) -> None:
        match claim:
            case Unread():
                self._marked.unread.append(claim)
            case Ranges(names):
                variables = frozenset(map(self._reader.names.variable, names))
                sentences = self._reader.sentences
                self._reader.sentences = replace(sentences, summed=sentences.summed | variables)
            case Trail():
                self._statements.check_trail(claim)
            case Blocking():
                self._statements.note_blocking(claim)
            case Independence():
                self._independence(claim)
            case Answered():
                self._answered(claim)
            case Sentence():
                self._sentence(claim)
            case Chain():
                self._chain(claim)

    def _add(self, steps: Sequence[MarkedStep], claim: Claim, is_sure: bool = True) -> None:
        """A claim that may have been meant otherwise is never called false."""
        mood = getattr(claim, "mood", "asserted")
        for step in steps:
            if step.truth == "false" and mood == "asked":
                continue
            is_doubtful = mood == "doubtful" or not is_sure
            if step.truth == "false" and (is_doubtful or self._others.could_be_true(step)):
                why = f"as it is read, it is false: {plain(step.reason)}."
                self._marked.unread.append(Unread(_quoted(claim), step.line, why))
            else:
                self._marked.steps.append(step)

    def _independence(self, claim: Independence) -> None:
        if claim.mood == "asked" or (found := self._statements.mark(claim)) is None:
            return
        self._add([found.step], claim, found.is_sure and not self._may_be_cut)
        if self._answering and found.step.truth == "true" and claim.mood == "asserted":
            self._answering.note_answer(found.question)

    def _sentence(self, claim: Sentence) -> None:
        key, answering = self._key, self._answering
        if not (key and answering) or answering.is_value or claim.mood != "asserted":
            return
        if isinstance(key.expected.shape, BestPolicy) and (
            self._is_closed or claim is not self._marked.claims[-1]
        ):
            # A choice that is named on the way is no answer.
            if policies.may_be_a_rule(key, claim.text):
                raise ParseError("this may be a part of the policy. Give all of it at the end.")
        elif step := spoken_answers.in_sentence(key, claim):
            self._add([step], claim)
            if step.truth != "false":
                answering.note_answer(key.question)

    def _answered(self, claim: Answered) -> None:
        key = spoken_answers.key_for(claim, self._reader, self._key)
        if claim.mood != "asked" and (found := spoken_answers.in_call(key, claim)):
            self._add([found[0]], claim, is_sure=found[1])
            if self._answering and found[0].truth != "false":
                self._answering.note_answer(key.question)

    def _chain(self, chain: Chain) -> None:
        try:
            read = self._naming.read(chain)
        except UnknownName:
            if (steps := self._general(chain)) is None:
                raise
            self._marked.steps += steps
            return
        if chain.condition and read.terms:
            conditions.check_is_inside(chain.condition, read.terms[0].expression, self._reader)
        for marked in self._values.marked(read) if read.terms else ():
            is_false = any(step.truth == "false" for step in marked.steps)
            is_tacit = is_false and conditions.may_be_tacit(read, self._reader, self._links)
            is_tacit = is_tacit or (is_false and self._holds_at_a_threshold(read.terms))
            is_tacit = is_tacit or (is_false and self._may_be_posterior(read.terms))
            is_tacit |= self._may_be_changed and is_plain_chance(read.terms[0].expression)
            is_tacit |= distributions.has_open_evidence(_typed(chain), self._model)
            is_tacit |= self._is_under_heading(chain, read.terms[0].expression)
            marked = (is_false and self._at_a_solution(read.terms)) or marked
            if is_false and chain.mood == "asserted" and self._is_out_of_proportion(read.terms):
                self._marked.steps += marked.steps[:1]
                marked = replace(marked, steps=marked.steps[1:])
            self._note(marked, chain, read.is_sure and not is_tacit)

    def _is_under_heading(self, chain: Chain, subject: ex.Expression) -> bool:
        """Arithmetic is the same in every stratum."""
        is_below = self._heading is not None and self._heading <= chain.line
        return is_below and bool(ex.mentioned(subject))

    def _is_out_of_proportion(self, terms: Sequence[Term]) -> bool:
        """Whether a message is given as a list of values that no rescaling makes right."""
        if not (terms[1:] and self._messages.is_fixed_but_for_scale(terms[0].expression)):
            return False
        message, table = terms[:2]
        is_exact = table.side.relation == "=" and not re.search("[.%]", table.side.text)
        if not (is_exact and length_of(table.expression)):
            return False
        scaled = table._replace(side=table.side._replace(relation="∝"))
        marked = _plain_marker(self._reader, self._links.reference).mark([message, scaled])
        return marked.steps[0].truth == "false"

    def _holds_at_a_threshold(self, terms: Sequence[Term]) -> bool:
        """As an equation does that finds one, or a formula for one case."""
        for point in policies.thresholds(self._key) if self._key else ():
            assert self._key is not None
            with suppress(SymbnError):
                if self._holds(terms, Reference(self._key.evaluator.where(point), True)):
                    return True
        return False

    def _holds(self, terms: Sequence[Term], reference: Reference) -> bool:
        steps = _plain_marker(self._reader, reference).mark(terms).steps
        return all(step.truth != "false" for step in steps)

    def _may_be_posterior(self, terms: Sequence[Term]) -> bool:
        """Of normal variables people write `X ~ N(3, 1)`, and leave the evidence to the words."""
        given = ex.evidence_of(self._key.body) if self._key and self._model.is_continuous else ()
        for own in conditions.with_evidence(terms, given):
            try:
                if self._holds(own, self._links.reference):
                    return True
            except Undecided:
                return True
            except SymbnError:
                continue
        return False

    def _at_a_solution(self, terms: Sequence[Term]) -> MarkedChain | None:
        """While an equation is solved, its lines hold for a solution, and not for all values."""
        if self._key is None or not isinstance(asked := self._key.body, ex.Solve):
            return None
        # Too many coefficients would give 0.02, if that could be rounded.
        is_coarse = any((own := literal(term.expression)) and own.digits < 2 for term in terms)
        allowed = ("true",) if is_coarse else ("true", "rounded")
        for solution in self._key.values.targets:
            evaluator = self._key.evaluator.where(((asked.symbol, solution.value),))
            marked = _plain_marker(self._reader, Reference(evaluator, True)).mark(terms)
            if all(step.truth in allowed for step in marked.steps):
                reach = partial(Generality, "numbers")
                return replace(marked, steps=[replace(s, generality=reach) for s in marked.steps])
        return None

    def _note(self, marked: MarkedChain, chain: Chain, is_sure: bool) -> None:
        self._add(marked.steps, chain, is_sure)
        why = "if these words stand for a sign, it is false. Write it as an equation."
        self._marked.unread += (Unread(_typed(chain), own.line, why) for own in marked.doubts)
        if self._answering and chain.mood != "asked":
            self._answering.note_chain(marked)

    def _general(self, chain: Chain) -> list[MarkedStep] | None:
        """A rule such as Bayes' in letters of its own, if it holds for every distribution."""
        text = " ".join(side.text for side in chain.sides)
        names = sorted({own.upper() for own in re.findall(r"\b[A-Za-z]\b(?!\()", text)})
        if not 0 < len(names) <= 5 or re.search(r"\.[0-9]", text) or not chain.sides[1:]:
            return None
        model = general_model(names)
        reader = WorkingReader(model)
        marker = _plain_marker(reader, Reference.of(model))
        with suppress(SymbnError):
            steps = marker.mark([Term(side, reader.side(side.text)) for side in chain.sides]).steps
            if all(own.truth == "true" and own.generality().reach == "always" for own in steps):
                return steps
        return None


def _quoted(claim: Claim) -> str:
    match claim:
        case Chain():
            return _typed(claim)
        case Independence(left, right, given):
            condition = f" | {', '.join(given)}" if given else ""
            return f"{', '.join(left) or 'they'} ⊥ {', '.join(right) or 'each other'}{condition}"
        case Answered(question, answer):
            return f"{question} {answer}".strip()
        case Trail(names, links):
            return " ".join(part for pair in zip(names, (*links, ""), strict=True) for part in pair)
        case Ranges(names):
            return ", ".join(names)
    return getattr(claim, "text", "")
