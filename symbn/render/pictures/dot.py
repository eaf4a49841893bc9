"""A diagram as a DOT graph that can be edited and laid out anew."""

from collections import defaultdict
from collections.abc import Iterator
from html import escape

from symbn.render.pictures.looks import ARROWS, NODES, REMARKS
from symbn.render.pictures.records import Bar, Diagram, Edge, Node, shortened
from symbn.render.pictures.scene import BLUE, RULE, Pen

_TABLE = '<table border="0" cellspacing="0" cellpadding="2">{}</table>'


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
        rows = (_row(*map(_text, row)) for row in (node.table.header, *node.table.rows))
        parts.append(_TABLE.format("<hr/>".join(rows)))
    if node.bars:
        parts.append(_TABLE.format("".join(map(_bar, node.bars))))
    label, (fill, pen) = _text(node.title), NODES[node.look]
    if parts:
        label = _TABLE.format("".join(map(_row, [f"<b>{label}</b>", *parts])))
    return (
        f"label=<{label}>, shape={'box' if parts else 'ellipse'}, {_pen(pen)}, "
        f'style="filled,rounded,{pen.dash}", fillcolor="{fill}"'
    )


def _edge(edge: Edge) -> str:
    pen, mark = ARROWS[edge.look], ', label="cut"' if edge.look == "cut" else ""
    return f"n{edge.tail} -> n{edge.head} [{_pen(pen)}, style={pen.dash}{mark}]"


def dot_source(diagram: Diagram) -> str:
    lines = [f'{kind} [fontname="Helvetica"]' for kind in ("graph", "node", "edge")]
    lines += arrangement(diagram)
    lines += (f"n{index} [{_node(node)}]" for index, node in enumerate(diagram.nodes))
    lines += map(_edge, diagram.edges)
    if diagram.caption:
        lines.append(f"label=<{'<br/>'.join(_text(line.text) for line in diagram.caption)}>")
    return "digraph {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"
