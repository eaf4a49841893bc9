"""Bare graphs from Graphviz's DOT, from dagitty's dialect of it, and from bnlearn's `[A][B|A]`.

A graph has arrows and bidirected edges, or else undirected edges.
"""

import html
import re
from dataclasses import dataclass, field
from itertools import product

from symbn import limits
from symbn.errors import ModelError, ParseError, TooLarge, listing
from symbn.formats.scanner import STRING, Scanner, pattern, unquoted
from symbn.model.base import Model
from symbn.model.causal_graph import CausalGraph
from symbn.model.causes import Roles
from symbn.model.constructors import bare_graph
from symbn.model.dag import Cycle
from symbn.model.markov_network import BareMarkovNetwork
from symbn.model.network import Network
from symbn.model.variable import Variable

_COMMENTS = pattern(rf"{STRING}?|//[^\n]*|(?<![^\n])[ \t]*#[^\n]*|/\*(?:.*?\*/|.*)")
_ID = rf"(?:{STRING}|[\w.]++|(?<![\w.])-[0-9.]++)"
_HEAD = rf"(?:strict\s+)?(?P<kind>digraph|graph|dag|pdag|mag|pag)\b\s*+(?:{_ID}\s*+)?\{{"
_START = pattern(rf"(?:\s|(?://|#)[^\n]*+|(?>/\*.*?\*/))*+(?:{_HEAD}|\[|\"\[[^\"]*\]\"\s*\Z)")
_GRAPH = pattern(_HEAD)
_GROUP = pattern(rf"(?:subgraph\b\s*+(?:{_ID}\s*+)?)?\{{")
_DEFAULTS = pattern(r"(graph|node|edge)\s*(?=\[)")
_SETTING = pattern(rf"({_ID})\s*=")
_NODE = pattern(rf"({_ID})(?:\s*:\s*{_ID}){{0,2}}")
_VALUE = pattern(rf"{STRING}(?:\s*\+\s*{STRING})*+|<(?:[^<>]++|<[^<>]*+>)*+>|[-+#\w.]++")
_ARROW = pattern(r"[<@]-[->@]?|-[->@]@?")
_OPEN_LIST, _CLOSE_LIST, _CLOSE = pattern(r"\["), pattern(r"\]"), pattern(r"\}")
_SEPARATOR = pattern("[;,]")
_SERIAL = pattern(r"(?:n|node)?[0-9]+")
_FAMILY = pattern(r"\[([^\[\]|:]++)(?:\|([^\[\]|]++))?\]")
_QUOTE = pattern('"')
_PRINTED_BY_R = pattern(r'(?:\[1\]\s*)?"')
_EDGE_ATTRIBUTES = ("dir", "style", "arrowhead", "arrowtail")
_MARKS = {
    **dict.fromkeys(("latent", "l", "unobserved", "u", "hidden"), "hidden"),
    **dict.fromkeys(("exposure", "e", "source"), "exposure"),
    **dict.fromkeys(("outcome", "o", "target"), "outcome"),
    **dict.fromkeys(("adjusted", "a"), "adjusted"),
    **dict.fromkeys(("selected", "s"), "selected"),
    "aside": "aside",
}
"""dagitty's words, and the mark of a table that stands beneath one of symbn's pictures."""
_YES = ("", "true", "yes", "1")
"""A mark has no value, or one of these. In Graphviz, `target="_blank"` belongs to a link."""
_ENDS = {
    "forward": (False, True),
    "back": (True, False),
    "both": (True, True),
    "none": (False, False),
}


def is_graph(text: str) -> bool:
    """No `.bn` text starts as these do."""
    return bool(_START.match(text))


def _label(value: str) -> str:
    """Of an HTML label, the first piece of text."""
    if not value.startswith("<"):
        return unquoted(value)
    pieces = re.split("<[^<>]*>", value[1:-1])
    return next((html.unescape(piece).strip() for piece in pieces if piece.strip()), "")


def _of_edges(attributes: dict[str, str]) -> dict[str, str]:
    return {key: attributes[key] for key in _EDGE_ATTRIBUTES if key in attributes}


def _of_marks(attributes: dict[str, str]) -> dict[str, str]:
    return {_MARKS[k.lower()]: value for k, value in attributes.items() if k.lower() in _MARKS}


def _is_yes(value: str) -> bool:
    return unquoted(value).strip().lower() in _YES


def _drawn(sign: str, attributes: dict[str, str]) -> str:
    """The edge as Graphviz draws it, such as `->`, `<->`, `--` or `o->`.

    `dir` says which ends get a shape, and `arrowtail` and `arrowhead` which shape that is.
    """
    if sign not in ("->", "--"):
        return sign
    own = {key: unquoted(value).strip().lower() for key, value in attributes.items()}
    has_tail, has_head = _ENDS.get(own.get("dir", ""), (False, sign == "->"))

    def mark(is_shown: bool, shape: str, tip: str) -> str:
        if not is_shown or (shape and not shape.replace("none", "")):
            return ""
        return "o" if shape == "odot" else tip

    tail = mark(has_tail, own.get("arrowtail", ""), "<")
    head = mark(has_head, own.get("arrowhead", ""), ">")
    return f"{tail}-{head}" if tail or head else "--"


def _no_arrow(sign: str) -> str:
    if "o" in sign or "@" in sign:
        return "has a circle, which leaves its direction open. Make it an arrow"
    return (
        "is undirected, which in dagitty's text leaves its direction open. Give it a direction "
        "or, for a Markov network, write graph { A -- B }"
    )


@dataclass
class _Graph:
    scanner: Scanner
    nodes: dict[str, int] = field(default_factory=dict)
    """Where each is first named."""
    edges: dict[tuple[str, str], int] = field(default_factory=dict)
    confounded: list[tuple[str, str]] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)
    marks: dict[str, dict[str, str]] = field(default_factory=dict)
    """Of each node, the words such as `hidden` with their values."""
    notes: dict[str, None] = field(default_factory=dict)
    arrows: int = 0
    kind: str = ""
    """The word before the first brace."""
    first_edges: dict[bool, tuple[str, int]] = field(default_factory=dict)
    """By whether it has an arrowhead, the text and position of the first such edge."""

    def note(self, text: str) -> None:
        self.notes[f"{self.scanner.source}: {text}"] = None

    def _marked(self, word: str) -> list[str]:
        return [node for node, own in self.marks.items() if _is_yes(own.get(word, "no"))]

    def _roles(self, names: dict[str, str]) -> Roles:
        for word in "adjusted", "selected":
            if marked := [names[node] for node in self._marked(word)]:
                self.note(
                    f"the mark '{word}' on {listing(marked, 5)} is left out. Name what is given "
                    "in the question."
                )
        hidden, exposure, outcome = map(self._marked, Roles().by_word())
        unseen = set(hidden)
        if both := [names[node] for node in (*exposure, *outcome) if node in unseen]:
            self.note(f"what is latent is no exposure or outcome here: {listing(both, 5)}.")
        exposure, outcome = ([n for n in own if n not in unseen] for own in (exposure, outcome))
        if twice := set(exposure).intersection(outcome):
            node = min(twice, key=self.nodes.__getitem__)
            message = f"{names[node]} is marked as exposure and as outcome. Keep one."
            raise ModelError(message, self.scanner.place(self.nodes[node]))
        return Roles(*(tuple(map(names.__getitem__, own)) for own in (hidden, exposure, outcome)))

    def model(self) -> Model:
        place = self.scanner.place
        for node in set(self._marked("aside")).difference(*self.edges, *self.confounded):
            del self.nodes[node], self.marks[node]
        names = {node: node for node in self.nodes}
        labels = {self.labels.get(node, "") for node in names} - {"", "N"}
        if len(labels) == len(names) and all(map(_SERIAL.fullmatch, names)):
            names = self.labels
            self.note("the nodes are only numbered, so their labels are their names.")
        variables = []
        for node, position in self.nodes.items():
            try:
                variables.append(Variable(names[node]))
            except ModelError as error:
                raise ModelError(error.message, place(position)) from None
        if not variables:
            raise ModelError("the graph has no nodes.", place(0))
        edges = {(names[one], names[other]): at for (one, other), at in self.edges.items()}
        roles = self._roles(names)
        if not next(iter(self.first_edges), self.kind != "graph"):
            if roles:
                self.note("the graph has no arrows, so marks such as latent are left out.")
            return BareMarkovNetwork(variables, edges, notes=self.notes)
        if self.kind in ("mag", "pag"):
            self.note(
                f"this {self.kind.upper()} is read as a causal graph. Its separations stay, but "
                "its arrows may hide common causes, so effects may come out wrong."
            )
        try:
            if self.confounded:
                pairs = [(names[one], names[other]) for one, other in self.confounded]
                return CausalGraph(
                    edges, pairs, variables, notes=self.notes,
                    hidden=roles.hidden, exposure=roles.exposure, outcome=roles.outcome,
                )  # fmt: skip
            tables = bare_graph(edges, variables).tables.values()
            return Network(tables, notes=self.notes).with_roles(roles)
        except Cycle as cycle:
            cycle.place = place(edges[cycle.nodes[0], cycle.nodes[1]])
            raise

    def statements(self, defaults: dict[str, str], depth: int) -> list[str]:
        """Up to the closing brace. Gives the nodes that they name."""
        scanner = self.scanner
        scanner.check_depth(depth, "braces")
        named: list[str] = []
        while not scanner.accept(_CLOSE):
            if kind := scanner.accept(_DEFAULTS):
                attributes = self._attributes()
                if kind[1].lower() == "edge":
                    defaults = defaults | _of_edges(attributes)
                elif kind[1].lower() == "node":
                    defaults = defaults | _of_marks(attributes)
            elif scanner.accept(_SETTING):
                scanner.expect(_VALUE, "a value")
            elif not scanner.accept(_SEPARATOR):
                named += self._chain(defaults, depth)
        return list(dict.fromkeys(named))

    def _operand(self, defaults: dict[str, str], depth: int) -> list[str]:
        if self.scanner.accept(_GROUP):
            return self.statements(defaults, depth + 1)
        node = self.scanner.expect(_NODE, "'}' or a node (a name with signs needs quotes)")
        if (name := unquoted(node[1])) not in self.nodes:
            self.nodes[name], self.marks[name] = node.start(), _of_marks(defaults)
        return [name]

    def _chain(self, defaults: dict[str, str], depth: int) -> list[str]:
        operands, arrows = [self._operand(defaults, depth)], []
        while arrow := self.scanner.accept(_ARROW):
            arrows.append(arrow)
            operands.append(self._operand(defaults, depth))
        attributes = self._attributes()
        if not arrows and "label" in attributes:
            self.labels |= dict.fromkeys(operands[0], _label(attributes["label"]))
        marks = _of_marks(attributes)
        if not arrows:
            for node in operands[0]:
                self.marks[node] |= marks
        elif any(map(_is_yes, marks.values())):
            self.note("a mark on an edge is left out. Give the node its own line: X [exposure]")
        for left, arrow, right in zip(operands, arrows, operands[1:], strict=False):
            self._join(left, arrow, right, defaults | _of_edges(attributes))
        return [node for operand in operands for node in operand]

    def _join(
        self, left: list[str], arrow: re.Match[str], right: list[str], attributes: dict[str, str]
    ) -> None:
        if "invis" in attributes.get("style", ""):
            self.note("invisible edges serve the layout, and are left out.")
            return
        sign = _drawn(arrow[0], attributes)
        self.arrows += len(left) * len(right)
        if self.arrows > limits.EDGES:
            place = self.scanner.place(*arrow.span())
            raise TooLarge(f"the graph has more than {limits.EDGES:,} edges, the limit.", place)
        for one, other in product(left, right):
            if fault := self._fault(one, sign, other, arrow.start()):
                place = self.scanner.place(*arrow.span())
                raise ModelError(f"the edge {one} {sign} {other} {fault}.", place)
            if sign == "<->":
                self.confounded.append((one, other))
            else:
                self.edges[(other, one) if sign == "<-" else (one, other)] = arrow.start()

    def _fault(self, one: str, sign: str, other: str, position: int) -> str | None:
        """Why this edge cannot join those so far, if it cannot."""
        is_arrow = sign in ("->", "<-", "<->")
        if not is_arrow and (sign != "--" or self.kind not in ("graph", "digraph")):
            return _no_arrow(sign)
        self.first_edges.setdefault(is_arrow, (f"{one} {sign} {other}", position))
        if unlike := self.first_edges.get(not is_arrow):
            ours, theirs = ("an arrow", "undirected") if is_arrow else ("undirected", "an arrow")
            return (
                f"is {ours}, but {unlike[0]} on line {self.scanner.place(unlike[1]).line} is "
                f"{theirs}. A Bayesian network has only arrows, and a Markov network has none"
            )
        is_loop = one == other and sign in ("--", "<->")
        return "joins a node to itself. Remove it" if is_loop else None

    def _attributes(self) -> dict[str, str]:
        scanner = self.scanner
        attributes = {}
        while scanner.accept(_OPEN_LIST):
            while not scanner.accept(_CLOSE_LIST):
                if key := scanner.accept(_SETTING):
                    attributes[unquoted(key[1])] = scanner.expect(_VALUE, "a value")[0]
                elif not scanner.accept(_SEPARATOR):
                    attributes[unquoted(scanner.expect(_NODE, "an attribute, or ']'")[1])] = ""
        return attributes

    def families(self) -> None:
        scanner = self.scanner
        scanner.accept(_PRINTED_BY_R)
        while family := scanner.accept(_FAMILY):
            child = family[1].strip()
            if child in self.nodes:
                place = scanner.place(*family.span())
                raise ModelError(f"{child} is given twice. Remove one.", place)
            self.nodes[child] = family.start()
            for parent in family[2].split(":") if family[2] else ():
                self.edges[parent.strip(), child] = family.start(2)
        scanner.accept(_QUOTE)
        if not scanner.at_end():
            raise scanner.unexpected("'[A]' or '[C|A:B]'")
        for (parent, _), position in self.edges.items():
            if parent not in self.nodes:
                raise ParseError(
                    f"the parent '{parent}' has no brackets of its own. Add [{parent}]; "
                    "between parents stands a colon.",
                    scanner.place(position),
                )


def read(text: str, source: str) -> Model:
    graph = _Graph(scanner := Scanner(text, source, _COMMENTS))
    if head := scanner.accept(_GRAPH):
        graph.kind = head["kind"].lower()
        graph.statements({}, 1)
        if not scanner.at_end():
            raise scanner.unexpected("the end of the file, after one graph,")
    elif is_graph(text):
        graph.families()
    else:
        raise scanner.unexpected("'digraph {', 'graph {', 'dag {' or '[A][B|A]'")
    return graph.model()
