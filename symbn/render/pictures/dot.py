"""A diagram as a DOT graph that can be edited and laid out anew."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from itertools import count

from symbn.model.causes import DAGITTY_MARKS
from symbn.render.pictures.looks import ARROWS, REMARKS, edge_pen, node_paint
from symbn.render.pictures.records import (
    Bar,
    Caption,
    Diagram,
    Edge,
    Fork,
    Gallery,
    Node,
    Tree,
    shortened,
)
from symbn.render.pictures.scene import BLUE, RULE, Pen

_TABLE = '<table border="0" cellspacing="0" cellpadding="2">{}</table>'
_FORKS = {"decision": "box", "chance": "ellipse", "leaf": "plaintext"}


def arrangement(diagram: Diagram) -> Iterator[str]:
    """The statements that say where nodes go. Node 3 is called `n3`."""
    yield f"graph [rankdir={'LR' if diagram.direction == 'right' else 'TB'}]"
    yield "graph [nodesep=0.45, ranksep=0.55]"
    steps, tracks = defaultdict[int, list[str]](list), dict[str, int]()
    for index, node in enumerate(diagram.nodes):
        if node.track:
            yield f"n{index} [group={tracks.setdefault(node.track, len(tracks))}]"
        if node.step is not None:
            steps[node.step].append(f"n{index}")
    for names in steps.values():
        yield f"{{rank=same; {'; '.join(names)}}}"


def _text(text: str) -> str:
    """Graphviz reads escapes such as \\N even in an HTML label."""
    return escape(text).replace("\\", "\\\\").replace("]", "&#93;")


def _row(*cells: str) -> str:
    return "<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>"


def _bar(bar: Bar) -> str:
    track = ""
    if bar.share is not None:
        parts = (round(64 * bar.share), BLUE), (64 - round(64 * bar.share), RULE)
        cells = "".join(
            f'<td width="{width}" height="10" fixedsize="true" bgcolor="{colour}"></td>'
            for width, colour in parts
            if width
        )
        track = f'<table border="0" cellspacing="0" cellpadding="0"><tr>{cells}</tr></table>'
    return _row(_text(shortened(bar.state)), track, _text(bar.label), _text(bar.decimal))


def _pen(pen: Pen) -> str:
    return f'color="{pen.colour}", penwidth={pen.width}'


def _node(node: Node) -> str:
    parts = [f'<font color="{REMARKS[r.look]}">{_text(r.text)}</font>' for r in node.remarks]
    if node.table:
        lines = (_row(*map(_text, row)) for row in (node.table.header, *node.table.rows))
        parts.append(_TABLE.format("<hr/>".join(lines)))
    if node.bars:
        parts.append(_TABLE.format("".join(map(_bar, node.bars))))
    label, (fill, pen) = _text(node.title), node_paint(node)
    role = f'<font point-size="10">{node.role}</font>'
    if parts:
        rows = map(_row, [f"<b>{label}</b>", *([role] if node.role else []), *parts])
        label = _TABLE.format("".join(rows))
    elif node.role not in (None, "hidden"):
        label = f"<b>{label}</b><br/>{role}"
    mark = f", {DAGITTY_MARKS[node.role]}=true" if node.role else ""
    shape = "box" if parts or node.kind != "variable" else "ellipse"
    if node.kind == "utility":
        shape = "hexagon" if parts else "diamond"
    corners = "rounded," if node.kind in ("variable", "clique") else ""
    size = ", width=0.36, height=0.36" if node.kind == "factor" else ""
    return (
        f"label=<{label}>, shape={shape}{size}, {_pen(pen)}, "
        f'style="filled,{corners}{pen.dash}", fillcolor="{fill}"{mark}'
    )


def _edge(edge: Edge, nodes: Sequence[Node], first: int, is_digraph: bool) -> str:
    """A message names its receiver, since the edge may come to lie any way round."""
    pen = edge_pen(edge.look, edge.is_bidirected)
    mark = ', label="cut"' if edge.look == "cut" else ""
    mark += ", dir=both, constraint=false" if edge.is_bidirected else ""
    lines = [f"<b>{_text(own)}</b>" for own in (edge.separator, edge.weight) if own]
    for message in edge.messages:
        receiver = nodes[edge.head if message.is_forward else edge.tail]
        line = _text(f"to {shortened(receiver.name)}: {message.text}")
        lines.append(f"<b>{line}</b>" if message.is_marked else line)
    mark += f", label=<{'<br/>'.join(lines)}>" if lines else ""
    mark += ", dir=none" if is_digraph and not edge.is_directed else ""
    ends = f"n{first + edge.tail} {'->' if is_digraph else '--'} n{first + edge.head}"
    return f"{ends} [{_pen(pen)}, style={pen.dash}{mark}]"


def _label(caption: Sequence[Caption]) -> list[str]:
    return [f"label=<{'<br/>'.join(_text(line.text) for line in caption)}>"] if caption else []


def _statements(diagram: Diagram, is_digraph: bool, first: int = 0) -> Iterator[str]:
    yield from (f"n{index} [{_node(node)}]" for index, node in enumerate(diagram.nodes, first))
    cards = enumerate(diagram.cards, first + len(diagram.nodes))
    yield from (f"n{index} [{_node(card)}, aside=true]" for index, card in cards)
    yield from (_edge(edge, diagram.nodes, first, is_digraph) for edge in diagram.edges)


def _worlds(diagram: Diagram) -> Iterator[str]:
    if diagram.worlds:
        # Without it, a node cannot be both in a cluster and in a row that crosses clusters.
        yield "graph [newrank=true]"
    for number, world in enumerate(diagram.worlds):
        if world.title:
            inside = [f"label=<{_text(world.title)}>", *(f"n{node}" for node in world.nodes)]
            yield f'subgraph cluster{number} {{ color="{RULE}"; {"; ".join(inside)} }}'


def _subtree(fork: Fork, name: str, names: Iterator[str]) -> Iterator[str]:
    value = "<br/>".join(map(_text, fork.value))
    yield f"{name} [shape={_FORKS[fork.kind]}, width=0.5, label=<{value}>]"
    for branch in fork.branches:
        pen, child = ARROWS[branch.look], next(names)
        remark = "not best" if branch.look == "worse" else branch.remark
        label = "<br/>".join(_text(line) for line in (branch.label, remark) if line)
        yield f"{name} -> {child} [{_pen(pen)}, style={pen.dash}, label=<{label}>]"
        yield from _subtree(branch.fork, child, names)


def dot_source(figure: Diagram | Gallery | Tree) -> str:
    lines = [f'{kind} [fontname="Helvetica"]' for kind in ("graph", "node", "edge")]
    is_digraph, caption = True, figure.caption
    if isinstance(figure, Gallery):
        first = 0
        for number, diagram in enumerate(figure.diagrams, 1):
            inside = (f"  {line}" for line in _statements(diagram, is_digraph, first))
            lines += f"subgraph cluster{number} {{", *inside, "}"
            first += len(diagram.nodes) + len(diagram.cards)
    elif isinstance(figure, Tree):
        lines += "graph [rankdir=LR, ordering=out, nodesep=0.4]", "edge [dir=none]"
        lines += _subtree(figure.root, "n0", (f"n{number}" for number in count(1)))
        # Its branches have words, and need no key.
        caption = tuple(line for line in caption if line.look == "plain")
    elif figure.is_layered or any(edge.is_directed for edge in figure.edges):
        lines += *arrangement(figure), *_statements(figure, is_digraph), *_worlds(figure)
    else:
        is_digraph = False
        lines += "graph [layout=neato, overlap=scale, splines=true]", *_statements(figure, False)
    lines += _label(caption)
    body = "".join(f"  {line}\n" for line in lines)
    return f"{'digraph' if is_digraph else 'graph'} {{\n{body}}}\n"
