"""The questions of this topic in plain words, for exam papers."""

from symbn.asking import phrases as say
from symbn.asking.phrases import Tasks, fill, group, sentences, true_or_false
from symbn.model.base import Model
from symbn.topics.graphs.questions import classes, orders, paths, relatives
from symbn.topics.graphs.questions.base import dag_for
from symbn.topics.graphs.questions.fitting import Fitting
from symbn.topics.graphs.questions.pc import Pc
from symbn.topics.independence.wordings import NO_REPEATS, Wording, among, cut_off, unrolled
from symbn.working.records import Text


def _relatives(noun: str, closing: str = "") -> Wording:
    def worded(question: relatives.Relatives, model: Model) -> Text:
        whose = group(question.names)
        if question.names[1:]:
            asked = fill("List all the {} of the set {}, other than its members.", noun, whose)
        elif question.grows_with_time or isinstance(question, relatives.Ancestors):
            asked = fill("List all the {} of {}, not counting {} itself.", noun, whose, whose)
        else:
            asked = fill("List all the {} of {}.", noun, whose)
        is_cut = question.grows_with_time and model.runs_over_time
        return sentences(cut_off(question.part(model)) if is_cut else (), asked, closing)

    return worded


def _paths(question: paths.AllPaths, model: Model) -> Text:
    ends = group(question.left), group(question.right)
    if question.is_directed:
        asked = fill("List all the directed paths from {} to {}.", *ends)
    else:
        ways = "" if model.undirected else ", whichever way their arrows point"
        template = "List all the paths between {} and {} that visit no variable twice{}."
        asked = fill(template, *ends, ways)
    are_sets = question.left[1:] or question.right[1:]
    return sentences(asked, "A path may meet these sets only at its ends." if are_sets else "")


def _ordered_markov(question: orders.OrderedMarkov, model: Model) -> Text:
    part = model.representative_part(question.about)
    order = question.names or dag_for(question.word, part).order
    return sentences(
        fill("Take the variables in the order {}.", say.in_order(order)),
        "Write down the independence that the ordered Markov property states for each of them.",
        NO_REPEATS,
    )


def _pc(question: Pc, model: Model) -> Text:
    oracle = "the exact independences of the distribution"
    if not model.has_numbers:
        oracle = "the independences that the given graph guarantees"
    variables = among(question.names, model)
    return sentences(
        fill("Run the PC algorithm on {}, answering its tests by {}.", variables, oracle),
        "List the directed and the undirected edges of the result, with every edge oriented that "
        "the orientation rules allow.",
    )


def _fitting(question: Fitting, model: Model) -> Text:
    demands = [
        fill("({}) is {}a d-separation", own.statement, "" if own.holds else "not ")
        for own in question.demands
    ]
    condition = fill(" in which {}", say.series(demands)) if demands else ()
    return fill("List all the DAGs over just {}{}.", say.names(question.names), condition)


TASKS: Tasks = {
    relatives.Parents: _relatives("parents"),
    relatives.Children: _relatives("children"),
    relatives.Neighbours: _relatives("neighbours", "An edge counts whatever its direction."),
    relatives.Ancestors: _relatives("ancestors"),
    relatives.Descendants: _relatives("descendants"),
    relatives.Nondescendants: _relatives("non-descendants", "Parents count as non-descendants."),
    paths.AllPaths: unrolled(_paths),
    paths.DirectedPaths: _paths,
    paths.IsPolytree: unrolled(
        lambda question, model: true_or_false("the graph is a polytree, or a forest of polytrees")
    ),
    orders.TopologicalOrder: unrolled(
        "List all the variables in a topological order of the graph. Any such order will do."
    ),
    orders.OrderedMarkov: _ordered_markov,
    classes.Skeleton: unrolled("List all the edges of the skeleton of the graph."),
    classes.Immoralities: unrolled(
        "List all the immoralities (unshielded colliders) of the graph, or say that it has none."
    ),
    classes.Cpdag: unrolled(
        "Find the CPDAG (essential graph) of the graph's Markov equivalence class. "
        "List its directed and its undirected edges."
    ),
    classes.Equivalents: unrolled(
        "List all the DAGs that are Markov equivalent to the given graph, including that graph."
    ),
    Pc: unrolled(_pc),
    Fitting: _fitting,
}
