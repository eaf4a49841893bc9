"""The questions of this topic in plain words, for exam papers."""

from symbn.asking import phrases as say
from symbn.asking.phrases import Description, Descriptions, Tasks, fill, sentences, true_or_false
from symbn.inference.conditioned import Options
from symbn.model.base import Model
from symbn.model.clique_tree import CliqueTree
from symbn.model.events import ALWAYS, Is, Ranging, joined, ranging_in
from symbn.model.evidence import Given, Soft, observed
from symbn.model.variable import Variable
from symbn.topics.independence.wordings import unrolled
from symbn.topics.markov.questions import beliefs, trees, triangulation
from symbn.topics.markov.questions.calibration import Calibrate
from symbn.topics.markov.questions.ends import End
from symbn.topics.markov.questions.messages import Message
from symbn.topics.markov.shapes import braced
from symbn.topics.probability.wordings import ANY_TIE, assignment
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.partition import LETTER, Partition, has_letter
from symbn.working.records import Text


def _graph(model: Model) -> str:
    return "the graph" if model.undirected else "the moral graph"


def _factor_graph(model: Model) -> str:
    return "the factor graph" + (" that has one factor for each table" if model.tables else "")


def _factors(names: list[str], model: Model) -> Text:
    if model.tables:
        owners = say.names(name.removeprefix("f_") for name in names)
        return fill("the {} of {}", "tables" if names[1:] else "table", owners)
    return say.series(ex.Weight(n, tuple(map(Ranging, model.potentials[n].scope))) for n in names)


def _end(end: End, model: Model) -> Text:
    if isinstance(end, tuple):
        return fill("the clique {}", braced(end))
    if isinstance(end, Variable):
        return fill("the variable {}", end)
    return fill("the factor {}{}", "for " if model.tables else "", _factors([end], model))


def _links(tree: CliqueTree) -> Text:
    return rec.joined((rec.separated(map(braced, link), " — ") for link in tree.links()), "; ")


def _tree(tree: CliqueTree, model: Model, with_factors: bool) -> Text:
    """Nothing for the model's own, which the paper shows."""
    if model.tree is not None:
        return ()
    homes = []
    for place, clique in enumerate(tree.cliques):
        if with_factors and (held := [name for name, home in tree.homes if home == place]):
            homes.append(fill("{} holds {}", braced(clique), _factors(held, model)))
    placing = fill("In it, {}.", rec.joined(homes, "; ")) if homes else ()
    return sentences(fill("Use the junction tree {}.", _links(tree)), placing)


def _evidence(given: Given, is_on_tree: bool = False) -> Text:
    """What is known, and how it enters the messages."""
    if not given:
        return ()
    place = "in every clique that has its variable" if is_on_tree else "at its variable"
    rule = f"Enter each observation {place}, as a factor that is 1 where it holds and 0 elsewhere."
    place = "in the first clique that has its variable" if is_on_tree else "at its variable"
    soft = f"Enter a likelihood {place}, as one more factor with the numbers given."
    return sentences(
        fill("It is{}.", say.given(given)),
        rule if observed(given) else "",
        soft if any(isinstance(item, Soft) for item in given) else "",
    )


def _message(node: Message, model: Model) -> Description:
    graph = node.graph(Evaluator(model, Options()))
    kind = "max-product" if node.is_max else "sum-product"
    template, rule = f"the {kind} message from {{}} to {{}}", ""
    setting = fill("Consider {}.", _factor_graph(model)) if model.tables else ()
    if graph.tree is not None:
        setting = _tree(graph.tree, model, with_factors=True)
        template = f"the {kind} (Shafer–Shenoy) message from {{}} to {{}}"
        if node.word == "hugin_message":
            template = "the table of the separator just after {} has passed its message to {}"
            run = "Run the Hugin algorithm, collecting to {} and then distributing from it."
            setting = sentences(setting, fill(run, braced(graph.tree.cliques[0])))
    elif graph.cut:
        rule = "An observed variable sends that factor alone, whatever it receives."
    noun = fill(template, *(_end(end, model) for end in node.ends))
    if fixed := [own for own in node.arguments if isinstance(own, Is)]:
        noun = fill("the entry for {} in {}", say.spelled_out(joined("and", fixed)), noun)
    setting = sentences(setting, _evidence(node.given, graph.tree is not None), rule)
    return Description(noun, setting, ("Do not normalise any message.",))


def _calibrate(question: Calibrate, model: Model) -> Text:
    tree = question.graph(Evaluator(model, Options())).tree
    assert tree is not None
    method = "the Hugin algorithm" if question.word == "hugin" else "sum-product message passing"
    which = _end(question.clique, model) if question.clique else "every clique"
    return sentences(
        _tree(tree, model, with_factors=False),
        _evidence(question.given, is_on_tree=True),
        fill("Calibrate the junction tree by {}, and give the final table of {}.", method, which),
        "Do not normalise.",
    )


def _sum_product(node: beliefs.MarginalByMessages, model: Model) -> Description:
    noun = (*say.chance(node.target, "marginal"), *say.given(node.given))
    return Description(noun, fill("Use the sum-product algorithm on {}.", _factor_graph(model)))


def _max_product(question: beliefs.BestWorldByMessages, model: Model) -> Text:
    root = fill(", with {} as the root", question.root) if question.root else ()
    setting = fill("Use the max-product algorithm on {}{}.", _factor_graph(model), root)
    return sentences(setting, fill("Find {}.", assignment(question, model)), ANY_TIE)


def _belief(node: beliefs.Belief, model: Model) -> Description:
    setting = sentences(
        fill("Run loopy belief propagation (sum-product) on {}.", _factor_graph(model)),
        _evidence(node.given),
        "All messages start as ones. A round updates every message from a variable to a factor, "
        "and then every message from a factor to a variable.",
    )
    target = node.target
    subject = fill("about {}", target.variable)
    if isinstance(target, Is):
        subject = fill("that {}", say.clause(target))
    rounds = f"{node.rounds} round{'' if node.rounds == 1 else 's'}"
    return Description(fill("the normalised belief {} after {}", subject, rounds), setting)


def _partition(node: Partition, model: Model) -> Description:
    rule = ("The weight of an assignment is the product of all the factors, not normalised.",)
    if node.event == ALWAYS:
        letter = (ex.Named(LETTER),) if has_letter(model) else ()
        return Description(("the partition function of the model",), notation=letter)
    which = fill("in which {}", say.clause(node.event))
    if ranging_in(node.event):
        which = fill("that agree on {}", say.spelled_out(node.event))
    return Description(fill("the total weight of the assignments {}", which), (), rule)


def _eliminating(names: tuple[str, ...], model: Model) -> Text:
    return fill("From {}, eliminate {}.", _graph(model), say.in_turn(names))


def _jointree(question: trees.Jointree, model: Model) -> Text:
    closing = "Give its cliques and the edges between them. Any such tree will do."
    if not question.names:
        return sentences("Construct a junction tree for the model.", closing)
    is_whole = len(question.names) == len(model.representative_part(question.names).variables)
    return sentences(
        _eliminating(question.names, model),
        "" if is_whole else "Then eliminate the other variables in any order.",
        "Construct a junction tree from the cliques that this creates.",
        closing,
    )


def _is_jointree(question: trees.IsJointree, model: Model) -> Text:
    setting = fill("Join sets of variables as follows: {}.", _links(question.tree))
    return sentences(setting, true_or_false("this is a junction tree for the model"))


def _triangulate(question: triangulation.Triangulate, model: Model) -> Text:
    if question.names:
        asked = "List the fill-in edges that this adds, or say that there are none."
        return sentences(_eliminating(question.names, model), asked)
    template = "List edges whose addition makes {} chordal, or say that none are needed. {}"
    return fill(template, _graph(model), "Any such set of edges will do.")


TASKS: Tasks = {
    beliefs.BestWorldByMessages: _max_product,
    Calibrate: _calibrate,
    trees.Jointree: unrolled(_jointree),
    trees.IsJointree: unrolled(_is_jointree),
    triangulation.MaximalCliques: unrolled(
        lambda question, model: fill("List all the maximal cliques of {}.", _graph(model))
    ),
    triangulation.IsChordal: unrolled(
        lambda question, model: true_or_false("{} is chordal (triangulated)", _graph(model))
    ),
    triangulation.Triangulate: unrolled(_triangulate),
}
DESCRIPTIONS: Descriptions = {
    Message: _message,
    beliefs.MarginalByMessages: _sum_product,
    beliefs.Belief: _belief,
    Partition: _partition,
    triangulation.Treewidth: lambda node, model: Description(
        fill("the treewidth of {}", _graph(model))
    ),
}
