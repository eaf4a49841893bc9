"""The working for what is read off a graph: Markov statements, blankets, separators."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from symbn.graph.equivalence import Difference, v_structures
from symbn.graph.markov import (
    blanket_parts,
    edges_in_order,
    in_order,
    lone_nodes,
    markov_statement,
    marriages,
)
from symbn.graph.separators import joining_edge
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.topics.independence.working.valves import name, open_path_note, separation_steps
from symbn.working.options import DerivationOptions
from symbn.working.records import Block, Grid, Items, Names, Path, Text, remark, separated


def set_of(dag: Dag, nodes: Collection[str]) -> Names:
    return Names(in_order(dag, nodes), is_set=True)


def arrow(parent: str, child: str) -> Path:
    return Path((parent, child), ("->",))


def line(one: str, other: str) -> Path:
    return Path((one, other), ("--",))


def graph_text(dag: Dag) -> Text:
    """Its arrows, and then the nodes that have none."""
    arrows = (arrow(*edge) for edge in edges_in_order(dag))
    return separated([*arrows, *map(name, lone_nodes(dag))])


def markov_steps(dag: Dag, nodes: Iterable[str]) -> list[Block]:
    def row(node: str) -> tuple[Text, ...]:
        statement = markov_statement(dag, node)
        sets = dag.parents[node], dag.with_descendants([node]) - {node}
        others = statement.right if statement else ()
        return (name(node),), *((set_of(dag, own),) for own in (*sets, others))

    return [
        remark("Given its parents, each variable is independent of its other non-descendants."),
        Grid(
            (("Variable",), ("Parents",), ("Descendants",), ("Other non-descendants",)),
            tuple(map(row, nodes)),
        ),
    ]


def blanket_steps(dag: Dag, nodes: Sequence[str]) -> list[Block]:
    labels = "parents: ", "children: ", "the children's other parents: "
    parts = zip(labels, blanket_parts(dag, nodes), strict=True)
    return [
        remark("The blanket of ", Names(tuple(nodes)), " has three parts."),
        Items(tuple((label, set_of(dag, part)) for label, part in parts)),
        remark("Once they are given, every path to any other variable is blocked."),
    ]


def moral_steps(dag: Dag) -> list[Block]:
    joined = marriages(dag, dag.parents)
    if not joined:
        return [remark("Any two parents of a child are joined already. Drop the directions.")]
    return [
        remark("Join any two parents of a child that are not joined yet:"),
        Items(tuple((line(*pair), ", the parents of ", name(c)) for pair, c in joined.items())),
        remark("Then drop the directions of the arrows."),
    ]


def no_separator(dag: Dag, sides: Statement) -> Text:
    edge = joining_edge(dag, sides)
    if edge is not None:
        return "nothing can block the edge ", arrow(*edge)
    return ("whatever blocks one path between them opens another",)


def _needed(dag: Dag, sides: Statement, nodes: tuple[str, ...]) -> Iterator[Text]:
    for node in nodes:
        fewer = Statement(sides.left, sides.right, tuple(n for n in nodes if n != node))
        yield "without ", name(node), ", ", *open_path_note(dag, fewer)


def separator_steps(
    dag: Dag, sides: Statement, separators: Sequence[tuple[str, ...]], derivation: DerivationOptions
) -> list[Block]:
    """That each separates, and that it has no node to spare."""
    if not separators:
        ancestors = dag.with_ancestors(sides.left + sides.right) - {*sides.left, *sides.right}
        return [
            remark(
                "If any set separates the two sides, then that of their ancestors does: ",
                set_of(dag, ancestors),
                ".",
            ),
            *separation_steps(
                dag, Statement(sides.left, sides.right, in_order(dag, ancestors)), derivation
            ),
        ]
    blocks: list[Block] = []
    shown = separators[: {"brief": 1, "normal": 4, "full": 50}[derivation.detail]]
    for nodes in shown:
        blocks.append(remark("Take ", Names(nodes, is_set=True), " as given."))
        blocks += separation_steps(dag, Statement(sides.left, sides.right, nodes), derivation)
        if nodes:
            blocks += remark("No node can be spared:"), Items(tuple(_needed(dag, sides, nodes)))
    return blocks + [remark("The others go alike.")] * (len(shown) < len(separators))


def _v_structure(nodes: tuple[str, ...]) -> Path:
    return Path(nodes, ("->", "<-"))


def difference_note(found: Difference | None) -> Text:
    """The first graph is the model's."""
    if found is None:
        return ("they have the same skeleton and the same v-structures",)
    owner = "only the model's graph" if found.in_first else "only the other graph"
    if found.kind == "edge":
        return f"{owner} has an edge between ", *separated(map(name, found.nodes), " and ")
    return f"{owner} has the v-structure ", _v_structure(found.nodes)


def equivalence_steps(own: Dag, other: Dag) -> list[Block]:
    def row(label: str, dag: Dag) -> tuple[Text, ...]:
        rank = own.rank.__getitem__
        skeleton = sorted((sorted(e, key=rank) for e in dag.edges), key=lambda e: [*map(rank, e)])
        colliders = [
            _v_structure((min(a, b, key=rank), child, max(a, b, key=rank)))
            for a, child, b in v_structures(dag)
        ]
        return (
            (f"{label}, skeleton: ", *(separated(line(*edge) for edge in skeleton) or ("none",))),
            (f"{label}, v-structures: ", *(separated(colliders) or ("none",))),
        )

    return [
        remark(
            "Two graphs have the same d-separations exactly if they have the same skeleton and "
            "the same v-structures: convergent valves whose two ends no edge joins."
        ),
        Items((*row("The model's graph", own), *row("The other graph", other))),
    ]
