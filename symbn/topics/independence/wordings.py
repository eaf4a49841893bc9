"""The questions of this topic in plain words, for exam papers."""

from collections.abc import Callable, Sequence
from typing import Any

from symbn.asking import phrases as say
from symbn.asking.phrases import Tasks, fill, group, sentences, true_or_false
from symbn.model.base import Model
from symbn.model.dag import Dag
from symbn.model.events import ranging_in
from symbn.model.statement import Statement
from symbn.topics.independence.proving.question import Prove
from symbn.topics.independence.questions import (
    building,
    converting,
    maps,
    properties,
    reading_off,
    separation,
    surveys,
)
from symbn.topics.independence.questions.base import graph_shape
from symbn.topics.independence.questions.independence import Independent, IndependentEvents
from symbn.working import records as rec
from symbn.working.records import Text

Wording = Callable[[Any, Model], Text]

_ANY_ONE = "If there are several, any one will do."
_PAIRS = (
    "Consider only statements about two single variables, given any set of the others, the empty "
    "set included."
)
NO_REPEATS = (
    "Leave the conditioning variables out of both sides, and skip a variable for which nothing is "
    "left to say."
)


def cut_off(part: Model) -> str:
    return f"Unroll the model only up to {say.last_step(part)}."


def unrolled(wording: Wording | str) -> Wording:
    """For an answer that grows with a model over time: it first says how far that goes."""

    def worded(question: Any, model: Model) -> Text:
        asked = wording if isinstance(wording, str) else wording(question, model)
        extent = cut_off(model.representative_part(question.about)) if model.runs_over_time else ""
        return sentences(extent, asked)

    return worded


def among(names: Sequence[str], model: Model) -> Text:
    """The variables that a survey is about."""
    if names:
        return say.names(names)
    return ("the observed variables" if model.roles.hidden else "all the variables",)


def _d(model: Model) -> str:
    """What stands before `separated`."""
    return "" if model.undirected else "d-"


def _source(model: Model) -> str:
    """What an I-map is one of."""
    return "the distribution" if model.has_numbers else "the given graph"


def _sides(statement: Statement) -> Text:
    return fill("{} and {}", group(statement.left), group(statement.right))


def _condition(names: Sequence[str]) -> Text:
    return say.given((), names) or (" when no variable is observed",)


def _graph(question: maps.OfGraph[Any]) -> Text:
    shape = graph_shape(question.graph)
    kind = "A directed" if isinstance(question.graph, Dag) else "An undirected"
    edges = [rec.Path(edge, (shape.link,)) for edge in shape.edges]
    listed = fill("just the edges {}" if edges[1:] else "just the edge {}", say.series(edges))
    template = "{} graph on the same variables is proposed, with {}."
    return fill(template, kind, listed if edges else "no edges")


def _of_graph(claim: str) -> Wording:
    """A claim about the proposed graph, with a place for what it is compared to."""
    return lambda question, model: sentences(
        _graph(question), true_or_false(claim + "{}", _source(model), say.in_general(model))
    )


def _has_property(kind: str) -> Wording:
    def worded(question: maps.OfGraph[bool], model: Model) -> Text:
        subject = "the distribution"
        if not model.has_numbers:
            subject = "every distribution that the given graph allows"
        template = "{} has the {} Markov property relative to the proposed graph{}"
        claim = true_or_false(template, subject, kind, say.in_general(model))
        return sentences(_graph(question), claim)

    return worded


def _independence(claim: Text, model: Model) -> Text:
    if model.has_numbers:
        return true_or_false("in this distribution, {}{}", claim, say.in_general(model))
    return true_or_false("the graph guarantees that {}", claim)


def _independent(question: Independent, model: Model) -> Text:
    statement = question.statement
    condition = say.given(question.context, statement.given)
    notation = () if question.context else fill(" ({})", statement)
    claim = fill("{} are independent{}{}", _sides(statement), condition, notation)
    return _independence(claim, model)


def _independent_events(question: IndependentEvents, model: Model) -> Text:
    left, right = (
        (side,) if ranging_in(side) else fill("the event that {}", say.clause(side))
        for side in (question.left, question.right)
    )
    claim = fill("{} is independent of {}{}", left, right, say.after_comma(question.given))
    return _independence(claim, model)


def _separated(question: separation.Separated, model: Model) -> Text:
    own = question.statement
    where = ""
    if any(model.variable(name).is_counterfactual for name in question.about):
        where = "in the twin network, "
    elif model.decisions:
        where = "with an arrow into each decision from all that is known when it is taken, "
    claim = fill("{} are {}separated{}", _sides(own), _d(model), _condition(own.given))
    return true_or_false("{}{}", where, claim)


def _reachable(question: separation.Reachable, model: Model) -> Text:
    start, condition = group(question.names), _condition(question.given)
    template = "List all the variables that are not {}separated from {}{}. Leave out {}."
    return fill(template, _d(model), start, condition, say.names(question.about))


def _separators(request: str, closing: str) -> Wording:
    return lambda question, model: sentences(
        fill(request, _d(model), group(question.statement.left), group(question.statement.right)),
        closing,
    )


def _markov(question: reading_off.Markov, model: Model) -> Text:
    whose = say.each_of(question.names) if question.names else "each variable"
    return sentences(
        fill("Write down the independence that the local Markov property states for {}.", whose),
        NO_REPEATS,
    )


def _blanket(question: reading_off.Blanket, model: Model) -> Text:
    whose, without = group(question.names), say.names(question.names)
    if model.graph or model.undirected or model.runs_over_time:
        return fill("List the Markov blanket of {} in the graph, not counting {}.", whose, without)
    template = "Find a minimal Markov blanket of {} in this distribution, not counting {}. {}"
    return fill(template, whose, without, _ANY_ONE)


def _moral(question: reading_off.Moral, model: Model) -> Text:
    if not question.names:
        return ("List all the edges of the moral graph.",)
    template = "Keep only {} and {} ancestors. List all the edges of the moral graph of this part."
    return fill(template, say.in_order(question.names), "their" if question.names[1:] else "its")


def _survey(holds: Callable[[Model], str]) -> Wording:
    def worded(question: surveys.Independences, model: Model) -> Text:
        variables = among(question.names, model)
        return fill("Among {}, list every {}. {}", variables, holds(model), _PAIRS)

    return worded


def _independences(model: Model) -> str:
    if model.has_numbers:
        return "independence that holds in the distribution"
    return "independence that the given graph guarantees"


def _lost(question: converting.Lost, model: Model) -> Text:
    template = "List every {} but that the proposed graph does not show. {}"
    return sentences(_graph(question), fill(template, _independences(model), _PAIRS))


def _summed_out(names: Sequence[str], model: Model) -> str:
    is_part = names and (model.runs_over_time or len(names) < len(model.variables))
    return "The other variables are marginalised out." if is_part else ""


def _imap(question: building.Imap, model: Model) -> Text:
    template = "Construct a minimal directed I-map of {} for the variable order {}."
    asked = fill(template, _source(model), say.in_order(question.names))
    return sentences(asked, _summed_out(question.names, model), "List its arrows.")


def _undirected_imap(question: converting.UndirectedImap, model: Model) -> Text:
    over = fill(" over {}", say.names(question.names)) if question.names else ()
    asked = fill("Construct a minimal undirected I-map of {}{}.", _source(model), over)
    return sentences(asked, _summed_out(question.names, model), "List its edges.", _ANY_ONE)


def _sparsest(question: surveys.Sparsest, model: Model) -> Text:
    template = "Of the DAGs over {} that are I-maps of {}, list all that have the fewest arrows."
    return fill(template, among(question.names, model), _source(model))


def _reverse(question: building.Reverse, model: Model) -> Text:
    template = (
        "Reverse the arrow {} by arc reversal, adding the arrows that let the network represent "
        "the same joint distribution whatever its tables are. List all the arrows of the result."
    )
    return fill(template, rec.Path(question.names, ("->",)))


def _numbers(model: Model, demand: Text) -> Text:
    what = "factors" if model.undirected else "conditional probability tables"
    template = "Keeping the graph and the states of its variables, choose {} for which {}. {}"
    return fill(template, what, demand, "Any such choice will do.")


def _faithful(question: building.Faithful, model: Model) -> Text:
    return _numbers(model, fill("the only independences are the {}separations", _d(model)))


def _witness(question: building.Witness, model: Model) -> Text:
    own = question.statement
    return _numbers(model, fill("{} are dependent{}", _sides(own), say.given((), own.given)))


def _prove(question: Prove, model: Model) -> Text:
    sources: list[Text] = []
    if question.graph(model):
        kind = question.markov or ("global" if model.undirected else "local")
        sources.append((f"the {kind} Markov statements of the graph",))
    sources += (fill("({})", own) for own in question.premises)
    scope = "every strictly positive distribution"
    if not question.positive:
        scope = "every distribution, strictly positive or not"
    return sentences(
        fill("Does ({}) follow from {} in {}?", question.goal, say.series(sources), scope),
        "If so, prove it, with one statement and the rule that gives it on each line.",
        "If not, say that it does not follow.",
    )


TASKS: Tasks = {
    Independent: _independent,
    IndependentEvents: _independent_events,
    separation.Separated: _separated,
    separation.PlainlySeparated: _separated,
    separation.Reachable: unrolled(_reachable),
    separation.Separators: _separators(
        "List all the minimal sets of variables that {}separate {} from {}.",
        "A set is minimal if no variable can be dropped from it. If no set separates them, say so.",
    ),
    separation.Separator: _separators(
        "Find a set of variables that {}separates {} from {}, and from which none can be dropped.",
        "Any such set will do. If there is none, say so.",
    ),
    separation.SmallestSeparator: _separators(
        "Find a set with as few variables as possible that {}separates {} from {}.",
        "Any such set will do. If there is none, say so.",
    ),
    reading_off.Markov: unrolled(_markov),
    reading_off.LocalMarkov: unrolled(_markov),
    reading_off.Blanket: _blanket,
    reading_off.Moral: unrolled(_moral),
    properties.PairwiseMarkov: unrolled(
        "List all the independences that the pairwise Markov property states for this graph."
    ),
    properties.GlobalMarkov: unrolled(
        "List independences that the global Markov property states for this graph: enough for all "
        "the others to follow by symmetry, decomposition, weak union and contraction."
    ),
    properties.IsPairwiseMarkov: _has_property("pairwise"),
    properties.IsLocalMarkov: _has_property("local"),
    properties.IsGlobalMarkov: _has_property("global"),
    surveys.Independences: unrolled(_survey(_independences)),
    surveys.Separations: unrolled(_survey(lambda model: f"{_d(model)}separation in the graph")),
    surveys.Sparsest: unrolled(_sparsest),
    maps.Equivalent: lambda question, model: sentences(
        _graph(question),
        true_or_false("the proposed graph is Markov equivalent to the given graph"),
    ),
    maps.IsImap: _of_graph("the proposed graph is an I-map of {}"),
    maps.IsMinimalImap: _of_graph("the proposed graph is a minimal I-map of {}"),
    maps.IsPerfectMap: _of_graph("the proposed graph is a perfect map of {}"),
    maps.IsFaithful: unrolled(
        lambda question, model: true_or_false(
            "the distribution is faithful to its graph{}",
            ", for almost all numbers" if model.symbols or not model.has_numbers else "",
        )
    ),
    building.Imap: _imap,
    building.Reverse: unrolled(_reverse),
    building.Faithful: unrolled(_faithful),
    building.Witness: unrolled(_witness),
    converting.UndirectedImap: unrolled(_undirected_imap),
    converting.Lost: _lost,
    Prove: _prove,
}
