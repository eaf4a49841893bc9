"""A model from the lines of a file that has one such as `X ~ N(1, 4)`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from symbn.algebra.numbers import ZERO, Value
from symbn.errors import ModelError, ParseError, Place, SymbnError, listing, located
from symbn.language.causal_lines import CausalLines
from symbn.language.lines import DISTRIBUTION, NORMAL_WORDS, ModelLine, masked, unknown_line
from symbn.language.model_file import graph_parts
from symbn.language.questions import function_name, whole
from symbn.language.roster import Roster, shifted
from symbn.language.scope import expanded
from symbn.language.syntax import Node, parse
from symbn.language.table_lines import parse_line
from symbn.language.tokens import at
from symbn.language.variable_formulas import names_in
from symbn.model.dag import Cycle
from symbn.model.names import Timed, base_name, folded, variable_text
from symbn.topics.gaussian.combinations import Combination
from symbn.topics.gaussian.equations import Joint, NormalEquation
from symbn.topics.gaussian.names import NO_TERM, Formulas
from symbn.topics.gaussian.networks import EquationError, GaussianNetwork, LinearModel
from symbn.topics.gaussian.over_time import TemporalGaussianNetwork, is_template

_LABELS = {
    **dict.fromkeys(("mean", "mu", "μ"), "mean"),
    **dict.fromkeys(("variance", "var"), "variance"),
    **dict.fromkeys(("sd", "std", "stdev", "sigma", "σ"), "sd"),
}
_USAGE = "X ~ N(1, 4), with the mean and the variance, or X ~ N(1, sd: 2)"
_DISCRETE = "table", "entry", "declaration", "factor", "undirected", "decision", "utility"


def _is_normal(word: str) -> bool:
    return folded(word) in NORMAL_WORDS


def _items(line: Node) -> list[Node]:
    return [item for section in line.children for item in section.children]


def _is_list(node: Node) -> bool:
    return node.kind == "brackets" and not node.only()


def _parameters(call: Node, subjects: Sequence[Node]) -> dict[str, Node]:
    """The mean, and the variance or the sd. The subject may stand first, as in N(x; 1, 4)."""
    found, items = {}, _items(call)
    if call.signs[:1] in ((";",), ("|",)) and len(items) == 3 and not subjects[1:]:
        is_own = folded(items[0].source) == folded(subjects[0].source)
        call, items = (replace(call, signs=call.signs[1:]), items[1:]) if is_own else (call, items)
    for place, item in zip(("mean", "variance"), items, strict=False):
        if item.signs in ((":",), ("=",)):
            label, item = item.children
            if (place := _LABELS.get(label.source.lower(), "")) == "":
                raise ParseError(f"expected mean, variance or sd here: {_USAGE}.", label.place)
        found[place] = item
    if len(items) != 2 or len(found) != 2 or "mean" not in found or set(call.signs) - {";"}:
        raise ParseError(f"a normal variable is written {_USAGE}.", call.place)
    return found


def _check_no_calls(formulas: Iterable[Node]) -> None:
    for name in (own for formula in formulas for own in names_in(formula)):
        if _is_normal(name.text) and name.place.text[name.place.end :].startswith("("):
            raise ParseError(NO_TERM, name.place)


class _Line:
    """One of `X ~ N(…)` and `X := …`, before its names have a meaning."""

    def __init__(self, line: ModelLine) -> None:
        self.place = place = line.place
        self.in_decimals = "/" not in place.content
        self.listed: Sequence[Node] | None = None
        """The parents, if they stand after a bar."""
        if head := DISTRIBUTION.match(masked(place.text), place.start):
            if not _is_normal(head["word"]):
                raise ModelError(
                    f"symbn knows no distribution called {head['word']}. Only normal variables "
                    f"have such a line: {_USAGE}.",
                    at(place, *head.span("word")),
                )
            left = parse_line(at(place, *head.span("inner" if head["inner"] else "left")))
            self.subjects = left.children[0].children
            self.listed = left.children[1].children if left.signs else None
            right = at(place, head.start("word"), len(place.text[: place.end].rstrip(";,.")))
            call = parse(right, lambda word: _is_normal(word) or bool(function_name(word))).only()
            if call is None or call.kind != "call" or left.signs[1:]:
                raise ParseError(f"a normal variable is written {_USAGE}.", right)
            self.parts = [_parameters(call, self.subjects)]
        else:
            first, *others = _items(parsed := parse_line(place))
            if parsed.signs or first.signs != (":=",):
                raise ParseError("a definition looks like Z := X + Y.", place)
            self.subjects, body = first.children[:1], first.children[1]
            if body.kind == "brackets" and not (others or body.signs) and not body.only():
                body, *others = _items(body) or [body]
            self.parts = [{"mean": own} for own in (body, *others)]
        _check_no_calls(own for part in self.parts for own in part.values())
        if odd := next((node for node in self.subjects if not node.is_name), None):
            raise ParseError("expected a variable here, such as X, X[0] or X[t].", odd.place)
        with located(place):
            self.names = [name for node in self.subjects for name in expanded(node.text)]
        if len(self.parts) not in (1, len(self.names)):
            raise ParseError(
                "a definition has one formula, or one for each step, as in U[1..3] := 1, 0, -1. "
                "Write a decimal with a point.",
                place,
            )

    @property
    def is_joint(self) -> bool:
        """Whether it gives a list of means and a matrix."""
        return len(self.parts[0]) == 2 and any(map(_is_list, self.parts[0].values()))


def _spread(node: Node, subject: str, formulas: Formulas) -> Value:
    parents, spread = formulas.combination(node)
    if parents:
        raise ModelError(
            f"the noise of {variable_text(subject)} depends on {listing(parents)}, so the model is "
            "not linear. Only numbers and symbols may stand here.",
            node.place,
        )
    return spread


def _mean(node: Node, subject: str, formulas: Formulas) -> Combination:
    mean = formulas.mean(node, subject)
    return mean._replace(weights={shifted(p, subject): w for p, w in mean.weights.items()})


def _separate(line: _Line, formulas: Formulas) -> Iterator[NormalEquation]:
    for place, name in enumerate(line.names):
        parts = line.parts[place % len(line.parts)]
        mean, node = _mean(parts["mean"], name, formulas), parts.get("variance") or parts.get("sd")
        if node is None:
            formulas.check_no_noise(parts["mean"], mean)
        spread = _spread(node, name, formulas) if node else ZERO
        with located((node or parts["mean"]).place):
            yield NormalEquation.of(shifted(name), mean, spread, "sd" in parts, line.in_decimals)


def _joint(line: _Line, formulas: Formulas) -> Iterable[NormalEquation]:
    parts, size = line.parts[0], len(line.names)
    rows = [_items(row) for row in _items(parts["variance"])] if "variance" in parts else []
    listed = _items(parts["mean"]) if _is_list(parts["mean"]) else [parts["mean"]] * size
    if {len(listed), len(rows), *map(len, rows)} != {size}:
        raise ParseError(
            f"expected {size} means and a covariance matrix of {size} rows, as in "
            "X, Y ~ N([1, 2], [[4, 2], [2, 5]])."
        )
    own = zip(listed, line.names, strict=True)
    means = {shifted(name): _mean(node, name, formulas) for node, name in own}
    matrix = tuple(tuple(_spread(own, line.names[0], formulas) for own in row) for row in rows)
    return Joint(means, matrix).equations(line.in_decimals).values()


def _equations(line: _Line, formulas: Formulas) -> list[NormalEquation]:
    listed = {shifted(own.text, line.names[0]) for own in line.listed or ()}
    found = list((_joint if line.is_joint else _separate)(line, formulas))
    parents = {parent for own in found for parent in own.weights}
    parents -= {own.name for own in found if line.is_joint}
    if line.listed is not None and listed != parents:
        named = listing(sorted(parents)) or "none"
        raise ModelError(f"the parents after the bar must be those of the mean: {named}.")
    return found


def is_line_of(model: LinearModel, text: str) -> bool:
    """Whether it repeats some of the model's equations, in any spelling."""
    with suppress(SymbnError):
        if DISTRIBUTION.match(masked(text)) or ":=" in text:
            line = _Line(ModelLine("distribution", whole(text)))
            found = _equations(line, Formulas(list(model.equations)))
            return all(own == model.equations.get(own.name) for own in found)
    return False


def _check_kind(line: ModelLine, normal: ModelLine) -> None:
    if line.kind in ("other", "entry") and re.search(r"[~∼=].*\bN ?\(.*,", line.place.content):
        raise ParseError(f"{NO_TERM} Call each parent by its own name.", line.place)
    if line.kind in _DISCRETE:
        raise ModelError(
            f"this model mixes tables with normal variables, such as that on line "
            f"{normal.place.line}, and symbn has no exact answers for that. Write each variable "
            f"like {_USAGE}. If this line is a remark, start it with #.",
            line.place,
        )
    if line.kind == "other" and "=" in line.place.content:
        raise ParseError(
            f"write a definition like Z := X + Y, and noise like {_USAGE}.", line.place
        )
    if line.kind == "other":
        raise unknown_line(line)


def _check_graph(line: ModelLine, equations: dict[str, NormalEquation]) -> None:
    """A drawn arrow adds nothing, but must agree with the equations."""
    for parent, sign, child in graph_parts(line):
        own = equations.get(shifted(child.text))
        if own is None and not is_template(child.text):
            raise ModelError(f"{child.text} has no equation. Add one: {_USAGE}.", child.place)
        if sign == "<->":
            raise ModelError(
                "with equations, a hidden cause is a variable: add U ~ N(0, 1) and 'hidden U', "
                "and put U in the means of both.",
                line.place,
            )
        if sign and (own is None or shifted(parent.text, child.text) not in own.weights):
            raise ModelError(
                f"the graph has {parent.text} -> {child.text}, but the mean of {child.text} does "
                f"not have {parent.text}. Add it there, or remove the arrow.",
                child.place,
            )


def _with_roles(
    found: LinearModel, lines: Sequence[ModelLine], places: dict[str, Place]
) -> LinearModel:
    roster = Roster()
    roster.places |= places
    roles = CausalLines(roster)
    for line in (own for own in lines if own.kind == "role"):
        roles.add_role(line)
    return found.with_roles(roles.roles())


def model(lines: Sequence[ModelLine]) -> LinearModel:
    first = next(line for line in lines if line.kind == "distribution")
    own = [_Line(line) for line in lines if line.kind in ("distribution", "definition")]
    for line in lines:
        _check_kind(line, first)
    formulas = Formulas([shifted(name) for line in own for name in line.names])
    equations, places = dict[str, NormalEquation](), dict[str, Place]()
    for parsed in own:
        with located(parsed.place):
            for equation in _equations(parsed, formulas):
                if earlier := places.get(equation.name):
                    said = f"{equation.variable} has an equation already, on line {earlier.line}."
                    raise ModelError(f"{said} Remove one.")
                equations[equation.name], places[equation.name] = equation, parsed.place
    formulas.check_lookalikes()
    for line in (line for line in lines if line.kind == "graph"):
        _check_graph(line, equations)
    kind = TemporalGaussianNetwork if any(map(is_template, equations)) else GaussianNetwork
    try:
        found = _with_roles(kind(equations.values()), lines, places)
    except (Cycle, EquationError) as error:
        of_nodes = (places.get(n) or places[str(Timed(base_name(n), 0, True))] for n in error.nodes)
        error.place = max(of_nodes, key=lambda place: place.line)
        raise
    found.notes += tuple(
        f"line {line.place.line} gives a joint distribution, and no causes. Each of its variables "
        "is taken to depend on those before it, which matters to the graph and to do(…)."
        for line in own
        if line.is_joint
    )
    return found
