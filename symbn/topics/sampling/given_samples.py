"""The exact answers of `symbn sample`: to an exact question, from given numbers or from a file."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from symbn.algebra.numbers import ONE, ZERO, Value, read_number
from symbn.asking.answer import Answer
from symbn.asking.arguments import read_evidence
from symbn.asking.asking import answer, guarded
from symbn.asking.queries import Query
from symbn.asking.topics import read_question
from symbn.errors import Message, Option, ParseError, QuestionError, UndefinedValue, UnknownName
from symbn.formats.spreadsheets import Spreadsheet
from symbn.formats.spreadsheets.cells import heading_key
from symbn.formats.spreadsheets.columns import notes_on_left_out
from symbn.inference.conditioned import Options
from symbn.language.questions import whole
from symbn.model.base import Model
from symbn.model.events import variables_of
from symbn.model.evidence import events_in
from symbn.model.names import folded
from symbn.model.variable import Variable
from symbn.topics.sampling.names import Sampler, check_conditional, sampler_for
from symbn.topics.sampling.questions.case import Case, check_plain, states_in
from symbn.topics.sampling.questions.draws import Draws
from symbn.topics.sampling.questions.weights import EstimateFrom, Sample
from symbn.topics.sampling.sample import Request
from symbn.working import expressions as ex


def exact_answers(
    model: Model,
    question: str | None,
    given: str,
    *,
    method: Sampler | None = None,
    start: str | None = None,
    numbers: str | None = None,
    source: Path | None = None,
    **at_random: object,
) -> list[Answer]:
    """Empty if samples must be drawn at random. Only then may any of `at_random` be set."""
    by_hand = {"numbers": numbers, "start": start}
    if question is not None:
        with guarded(place := whole(question)):
            asked = read_question(model, place)
        if any(isinstance(part, Query) for part in ex.walk(asked)):
            others = {"given": given or None, "method": method, "from": source}
            _refuse(Message("this question"), at_random | by_hand | others)
            with guarded(place):
                return [answer(model, asked, Options())]
    if source is not None:
        _refuse(Message(Option("from")), at_random | by_hand)
        return [_from_file(Request.read(model, question, given), source, method == "weighting")]
    if numbers is not None:
        _refuse(Message(Option("numbers")), at_random)
        return _from_numbers(Request.read(model, question, given), numbers, method, start)
    return []


def _refuse(mode: Message, options: Mapping[str, object]) -> None:
    """Refuses the first of these options that is set."""
    if name := next((name for name, value in options.items() if value is not None), None):
        reason = Message(" draws nothing at random, so it takes no ", Option(name), ".")
        raise QuestionError(mode + reason)


def _answered(request: Request, query: Query) -> Answer:
    return answer(request.evaluator.model, query, request.evaluator.options)


def _number(text: str) -> ex.Constant:
    value = read_number(text)
    if value is None:
        raise ParseError(f"'{text}' is no number. List random numbers like this: .31 .58 1/4")
    return ex.Constant(value, text)


def _from_numbers(
    request: Request, text: str, method: Sampler | None, start: str | None
) -> list[Answer]:
    """The samples and, if there is a question, the estimate that they give."""
    check_plain(request.given)
    if re.search(r"(?<![\d./])0,\d", text):
        raise ParseError(
            "write random numbers with a point, as in 0.31, and a space after a comma."
        )
    numbers = tuple(map(_number, re.findall(r"[^\s,;]+", text)))
    model = request.evaluator.model
    first = states_in(events_in(read_evidence(model, start)))
    draws = Draws(numbers, request.given, sampler_for(model, request.given, method), start=first)
    answers = [_answered(request, draws)]
    if request.event:
        samples = tuple(Sample(s.world) for s in draws.drawing(request.evaluator).samples)
        weighting = draws.method == "weighting"
        try:
            estimate = EstimateFrom(request.event, request.given, samples, weighting)
            answers.append(_answered(request, estimate))
        except UndefinedValue as error:
            advice = Message(
                " To see the draws, give just the evidence, with ", Option("given"), "."
            )
            raise UndefinedValue(error.message + advice) from None
    return answers


def _from_file(request: Request, path: Path, weighting: bool) -> Answer:
    """The estimate, with notes on the file. With `weighting`, the model gives missing weights."""
    if request.event is None:
        raise QuestionError("give a question to estimate from the samples, such as 'P(A | B)'.")
    check_plain(request.given)
    model = request.evaluator.model
    if weighting:
        check_conditional(model, "weighting")
    needed = variables_of(request.event, *events_in(request.given))
    sheet = Spreadsheet(path, [variable.name for variable in needed])
    taken = {folded(variable.name) for variable in model.variables}
    found = {name: sheet.find_column(name) for name in ("weight", "count") if name not in taken}
    weights = [column for column in found.values() if column is not None]
    weighting = weighting and found.get("weight") is None
    if weighting:
        case = Case.of(model, request.given, needed)
        needed += tuple(parent for v in case.observed for parent in case.table(v).parents)
        needed = tuple(
            v for v in needed if v not in case.fixed or sheet.find_column(v.name) is not None
        )
    samples = _samples(sheet, tuple(dict.fromkeys(needed)), weights)
    query = EstimateFrom(request.event, request.given, samples, weighting)
    try:
        estimate = _answered(request, query)
    except QuestionError as error:
        raise QuestionError(f"{sheet.source}: " + error.message) from None
    used = {*weights, *(sheet.column(variable.name) for variable in needed)}
    notes = (*sheet.notes, *_notes_on_unused(sheet, model, used), *estimate.notes)
    return estimate.with_notes(*notes)


def _notes_on_unused(sheet: Spreadsheet, model: Model, used: Collection[int]) -> list[str]:
    """A variable that the question does not name is summed out. Any other column is left out."""
    names = {heading_key(variable.name) for variable in model.variables}

    def is_variable(heading: str) -> bool:
        with suppress(UnknownName):
            return heading_key(heading) in names or model.find_variable(heading) is not None
        return False

    unused = [name for at, name in enumerate(sheet.header) if at not in used]
    unknown = [name for name in unused if not is_variable(name)]
    advice = " If one holds weights or counts, head it weight or count."
    return notes_on_left_out(sheet.source, unknown, "variable of the model", advice)


def _samples(sheet: Spreadsheet, variables: ex.Variables, weights: list[int]) -> tuple[Sample, ...]:
    """One for each distinct row of these variables, with the weight of all its rows."""
    columns = [sheet.column(variable.name) for variable in variables]
    tally = sheet.tally()
    if not len(tally.counts):
        raise ParseError(f"{sheet.source} has no samples beneath its headings.")

    def state(variable: Variable, column: int, text: str) -> int:
        try:
            return variable.index(variable.state(text))
        except UnknownName as error:
            raise UnknownName(f"{sheet.where_first(column, text)}: {error.message}") from None

    def weight(column: int, text: str) -> Value:
        value = sheet.number(text, is_count=sheet.header[column].lower() == "count")
        if value is None or value < 0:
            where = sheet.where_first(column, text)
            raise ParseError(f"{where}: expected a number that is not negative, not '{text}'.")
        return value

    states = [
        [state(v, c, text) for text in tally.texts[c]]
        for v, c in zip(variables, columns, strict=True)
    ]
    values = [[weight(column, text) for text in tally.texts[column]] for column in weights]
    rows, places = np.unique(tally.codes[:, columns + weights], axis=0, return_inverse=True)
    counts = np.bincount(places.ravel(), tally.counts).astype(int)
    totals = defaultdict[tuple[int, ...], Value](lambda: ZERO)
    for codes, count in zip(rows.tolist(), counts.tolist(), strict=True):
        cells = [own[code] for own, code in zip([*states, *values], codes, strict=True)]
        totals[tuple(cells[: len(columns)])] += math.prod(cells[len(columns) :], start=ONE * count)
    return tuple(
        Sample({v: v.states[at] for v, at in zip(variables, row, strict=True)}, ex.Constant(total))
        for row, total in sorted(totals.items())
    )
