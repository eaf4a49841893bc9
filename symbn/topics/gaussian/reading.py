"""A model from the lines of a file that has one such as `X ~ N(1, 4)`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import sympy

from symbn.algebra.numbers import ZERO
from symbn.errors import ModelError, ParseError, Place, listing, located, nearest
from symbn.language.causal_lines import CausalLines
from symbn.language.lines import DISTRIBUTION, ModelLine, masked, unknown_line
from symbn.language.model_file import graph_parts
from symbn.language.questions import function_name
from symbn.language.roster import Roster, shifted
from symbn.language.scope import Scope, expanded
from symbn.language.sentences import Sentences
from symbn.language.syntax import Node, parse
from symbn.language.table_lines import parse_line
from symbn.language.tokens import at
from symbn.language.variable_formulas import names_in
from symbn.model.dag import Cycle
from symbn.model.formulas import Formula, Number
from symbn.model.names import Timed, base_name, folded, timed, variable_text
from symbn.model.variable import Variable
from symbn.topics.gaussian.combinations import Combination, real
from symbn.topics.gaussian.equations import NormalEquation, looks_like_variable
from symbn.topics.gaussian.networks import EquationError, GaussianNetwork, LinearModel
from symbn.topics.gaussian.over_time import TemporalGaussianNetwork, is_template

NORMAL_WORDS = "n", "normal", "gaussian", "gauss"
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


def _parameters(call: Node) -> dict[str, Node]:
    """The mean, and the variance or the sd."""
    found, items = {}, _items(call)
    for place, item in zip(("mean", "variance"), items, strict=False):
        if item.signs in ((":",), ("=",)):
            label, item = item.children
            if (place := _LABELS.get(label.source.lower(), "")) == "":
                raise ParseError(f"expected mean, variance or sd here: {_USAGE}.", label.place)
        found[place] = item
    if len(items) != 2 or len(found) != 2 or "mean" not in found or set(call.signs) - {";"}:
        raise ParseError(f"a normal variable is written {_USAGE}.", call.place)
    return found


class _Line:
    """One of `X ~ N(…)` and `X := …`, before its names have a meaning."""

    def __init__(self, line: ModelLine) -> None:
        self.place = place = line.place
        self.listed: Sequence[Node] | None = None
        """The parents, if they stand after a bar."""
        if head := DISTRIBUTION.match(masked(place.text), place.start):
            if not _is_normal(head["word"]):
                raise ModelError(
                    f"symbn knows no distribution called {head['word']}. Only normal variables "
                    f"have such a line: {_USAGE}.",
                    at(place, *head.span("word")),
                )
            left = parse_line(at(place, place.start, head.start("sign")))
            self.subjects = left.children[0].children
            self.listed = left.children[1].children if left.signs else None
            right = at(place, head.start("word"), len(place.text[: place.end].rstrip(";,.")))
            call = parse(right, lambda word: _is_normal(word) or bool(function_name(word))).only()
            if call is None or call.kind != "call" or left.signs[1:]:
                raise ParseError(f"a normal variable is written {_USAGE}.", right)
            self.parts = [_parameters(call)]
        else:
            first, *others = _items(parsed := parse_line(place))
            if parsed.signs or first.signs != (":=",):
                raise ParseError("a definition looks like Z := X + Y.", place)
            self.subjects, body = first.children[:1], first.children[1]
            if body.kind == "brackets" and not (others or body.signs) and not body.only():
                body, *others = _items(body) or [body]
            self.parts = [{"mean": own} for own in (body, *others)]
        if odd := next((node for node in self.subjects if not node.is_name), None):
            raise ParseError("expected the name of a variable here.", odd.place)
        with located(place):
            self.names = [name for node in self.subjects for name in expanded(node.text)]
        if len(self.parts) not in (1, len(self.names)):
            raise ParseError(
                "a definition has one formula, or one for each step, as in U[1..3] := 1, 0, -1. "
                "Write a decimal with a point.",
                place,
            )


class _Formulas:
    """A name is a variable if it has a line, and otherwise a symbol."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = set(names)
        self._bases = {time.base for name in names if (time := timed(name))}
        self._known = {folded(base_name(name)): name for name in names}
        self._children: dict[str, set[str]] = {}
        self._alike: list[tuple[str, Node]] = []
        """Symbols that are spelt like a variable, each with the variable in whose mean it is."""

        def find(name: str) -> Variable | None:
            time = timed(name)
            is_known = time.base in self._bases if time else name in self._names
            return real(name) if is_known else None

        self._sentences = Sentences(Scope(list(map(real, names)), find))

    def _symbol(self, name: Node) -> Formula | None:
        text, sentences = name.text, self._sentences
        if sentences.scope.exactly(text) or sentences.letters(name, takes_symbol=True):
            return None
        if timed(text):
            raise ModelError(
                f"{text} has no equation. Add one or, for a known input, its values, as in "
                f"{base_name(text)}[1..3] := 1, 0, -1.{self._hint(text)}",
                name.place,
            )
        if text in self._bases:
            raise ModelError(f"{text} changes over time. Name a step: {text}[t].", name.place)
        return Number(sympy.Symbol(text))

    def _hint(self, name: str) -> str:
        near = nearest(base_name(name), map(base_name, self._known.values()))
        return f" Did you mean '{near}'?" if near else ""

    def combination(self, node: Node) -> Combination:
        for name in names_in(node):
            if _is_normal(name.text) and name.place.text[name.place.end :].startswith("("):
                raise ParseError(
                    "noise is no term of a formula. Write Y ~ N(2 X + 1, 9) for Y = 2 X + 1 plus "
                    "noise of variance 9.",
                    name.place,
                )
        with located(node.place):
            return Combination.of(self._sentences.formula(node, self._symbol))

    def mean(self, node: Node, subject: str) -> Combination:
        """A symbol that stands in the place of a variable is more likely a slip for one."""
        found = self.combination(node)
        for parent in found.weights:
            self._children.setdefault(base_name(parent), set()).add(base_name(subject))
        taken = {folded(base_name(name)) for name in (subject, *found.weights)}
        added = {symbol.name for symbol in found.constant.free_symbols}
        for name in (own for own in names_in(node) if own.text in added and own.kind == "name"):
            text = name.text
            if folded(text) in self._known:
                if folded(text) not in taken:
                    self._alike.append((base_name(subject), name))
            elif looks_like_variable(text, self._known.values()):
                raise ModelError(
                    f"{text} has no equation. Add one, such as {text} ~ N(0, 1), or, if it is a "
                    f"symbol, put it in quotes.{self._hint(text)}",
                    name.place,
                )
        return found

    def check_letter_case(self) -> None:
        """Refuses an x beside a variable X, unless X comes later and so cannot be meant."""
        for subject, name in self._alike:
            below, meant = [subject], self._known[folded(name.text)]
            for own in below:
                below += self._children.get(own, set()).difference(below)
            if base_name(meant) not in below:
                raise ModelError(
                    f"{name.text} may be a symbol, or the variable {variable_text(meant)}. Write "
                    "the variable's own name, or put the symbol in quotes.",
                    name.place,
                )


def _equations(line: _Line, formulas: _Formulas) -> Iterator[NormalEquation]:
    in_decimals = "/" not in line.place.content
    for place, typed in enumerate(line.names):
        parts = line.parts[place % len(line.parts)]
        mean, spread = formulas.mean(parts["mean"], typed), ZERO
        if (node := parts.get("variance") or parts.get("sd")) is not None:
            parents, spread = formulas.combination(node)
            if parents:
                raise ModelError(
                    f"the noise of {variable_text(typed)} depends on {listing(parents)}, so the "
                    "model is not linear. Only numbers and symbols may stand here.",
                    node.place,
                )
        if line.listed is not None and {own.text for own in line.listed} != set(mean.weights):
            named = listing(mean.weights) or "none"
            raise ModelError(f"the parents after the bar must be those of the mean: {named}.")
        weights = {shifted(name, typed): weight for name, weight in mean.weights.items()}
        with located((node or parts["mean"]).place):
            own = NormalEquation.of(
                shifted(typed), mean._replace(weights=weights), spread, "sd" in parts
            )
        yield replace(own, in_decimals=in_decimals)


def _check_kind(line: ModelLine, normal: ModelLine) -> None:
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
    formulas = _Formulas([shifted(name) for line in own for name in line.names])
    equations, places = dict[str, NormalEquation](), dict[str, Place]()
    for parsed in own:
        with located(parsed.place):
            for equation in _equations(parsed, formulas):
                if earlier := places.get(equation.name):
                    said = f"{equation.variable} has an equation already, on line {earlier.line}."
                    raise ModelError(f"{said} Remove one.")
                equations[equation.name], places[equation.name] = equation, parsed.place
    formulas.check_letter_case()
    for line in (line for line in lines if line.kind == "graph"):
        _check_graph(line, equations)
    kind = TemporalGaussianNetwork if any(map(is_template, equations)) else GaussianNetwork
    try:
        return _with_roles(kind(equations.values()), lines, places)
    except (Cycle, EquationError) as error:
        of_nodes = (places.get(n) or places[str(Timed(base_name(n), 0, True))] for n in error.nodes)
        error.place = max(of_nodes, key=lambda place: place.line)
        raise
