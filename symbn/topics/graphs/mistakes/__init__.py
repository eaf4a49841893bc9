"""Mistakes with the terms of a graph, and with its equivalence class."""

from symbn.topics.graphs.mistakes import classes, terms

MISTAKES = {
    "parents-for-ancestors": terms.parents_for_ancestors,
    "ancestors-for-parents": terms.ancestors_for_parents,
    "ancestors-for-nondescendants": terms.ancestors_for_nondescendants,
    "arrows-backwards": terms.arrows_backwards,
    "itself-included": terms.itself_included,
    "parents-left-out": terms.parents_left_out,
    "parents-married": terms.parents_married,
    "against-arrows-missed": terms.against_arrows_missed,
    "against-arrows-taken": terms.against_arrows_taken,
    "loop-overlooked": terms.loop_overlooked,
    "tree-for-polytree": terms.tree_for_polytree,
    "local-for-ordered": terms.local_for_ordered,
    "shielded-collider": classes.shielded_collider,
    "immorality-missed": classes.immorality_missed,
    "meek-rule-missed": classes.meek_rule_missed,
    "reversible-edge-directed": classes.reversible_edge_directed,
    "equivalent-graph-missed": classes.equivalent_graph_missed,
    "new-immorality": classes.new_immorality,
}
