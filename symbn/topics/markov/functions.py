"""A typed function for each question about messages and junction trees."""

from collections.abc import Collection, Iterable
from typing import TypeAlias, TypeVar, cast

from symbn.algebra.numbers import Value
from symbn.asking.answer import Answer
from symbn.asking.arguments import GivenLike, VariablesLike, given_of, one_variable, variable_names
from symbn.asking.asking import checked_model, guarded
from symbn.asking.shapes.base import ValueTable
from symbn.asking.topics import reader_for
from symbn.errors import QuestionError
from symbn.inference.conditioned import Options
from symbn.language.questions import whole
from symbn.model.base import Model
from symbn.model.clique_tree import Clique, CliqueTree
from symbn.model.events import Ranging
from symbn.model.names import variable_text
from symbn.model.undirected import UndirectedEdge
from symbn.model.variable import Variable
from symbn.topics.independence.questions.base import Finding
from symbn.topics.markov.clusters import check_has_factors
from symbn.topics.markov.questions import beliefs, calibration, messages, trees, triangulation
from symbn.topics.markov.questions.ends import End, read_end
from symbn.topics.probability.functions import answer_to
from symbn.working.evaluation import Evaluator

T = TypeVar("T")
EndLike: TypeAlias = str | Variable | Collection[str]
"""The name of a factor or a variable, or the variables of a clique."""
Links: TypeAlias = list[tuple[frozenset[str], ...]]
"""The two cliques of each edge of a tree. A clique that has no edge stands alone."""


def _found(model: Model, question: Finding[T]) -> T:
    with guarded(None):
        return question.find(Evaluator(checked_model(model), Options()))


def _clique(model: Model, names: VariablesLike) -> Clique:
    members = variable_names(model, names)
    if not members:
        raise QuestionError("a clique has at least one variable.")
    part = model.finite_part(map(model.variable, members))
    return tuple(variable.name for variable in part.variables if variable.name in members)


def _end(model: Model, end: EndLike) -> End:
    if not isinstance(end, str | Variable):
        return _clique(model, end)
    reader = reader_for(model)
    line = reader.parse(whole(variable_text(end if isinstance(end, str) else end.name)))
    return read_end(reader, line.children[0].children[0])


def _message(
    word: messages.Word, model: Model, sender: EndLike, receiver: EndLike, given: GivenLike
) -> ValueTable:
    check_has_factors(checked_model(model), word)
    ends = _end(model, sender), _end(model, receiver)
    question = messages.message_between(model, word, *ends, given_of(model, given))
    value = answer_to(model, question).value
    return value if isinstance(value, ValueTable) else ValueTable((), {(): value})


def message(
    model: Model, sender: EndLike, receiver: EndLike, given: GivenLike = None
) -> ValueTable:
    """Of sum-product, on the factor graph or between two cliques. It is not normalised."""
    return _message("message", model, sender, receiver, given)


def max_message(
    model: Model, sender: EndLike, receiver: EndLike, given: GivenLike = None
) -> ValueTable:
    """As `message`, with maxima in the place of sums."""
    return _message("max_message", model, sender, receiver, given)


def hugin_message(
    model: Model, sender: Collection[str], receiver: Collection[str], given: GivenLike = None
) -> ValueTable:
    """The table of the separator, once the sender has brought it up to date."""
    return _message("hugin_message", model, sender, receiver, given)


def _by_state(found: Answer) -> dict[str, Value]:
    return {state: value for (state,), value in cast(ValueTable, found.value).items()}


def sum_product(model: Model, target: str | Variable, given: GivenLike = None) -> dict[str, Value]:
    """The marginal of `target`. Refused if its messages run into a loop."""
    question = beliefs.MarginalByMessages(
        Ranging(one_variable(model, target)), given_of(model, given)
    )
    return _by_state(answer_to(model, question))


def max_product(
    model: Model, root: str | Variable | None = None, given: GivenLike = None
) -> Answer:
    """The most probable world. See `.assignments`, and `.steps` for the backtracking."""
    variable = None if root is None else one_variable(model, root)
    return answer_to(model, beliefs.BestWorldByMessages.of(model, variable, given_of(model, given)))


def belief(
    model: Model, target: str | Variable, rounds: int, given: GivenLike = None
) -> dict[str, Value]:
    """After so many rounds of loopy propagation. On a graph with loops it is no marginal."""
    if type(rounds) is not int or rounds < 0:
        raise QuestionError(f"the rounds are a whole number, such as 3, not {rounds!r}.")
    question = beliefs.Belief(Ranging(one_variable(model, target)), rounds, given_of(model, given))
    return _by_state(answer_to(model, question))


def calibrate(model: Model, given: GivenLike = None) -> dict[frozenset[str], ValueTable]:
    """For each clique of the junction tree, the total weight of each of its rows."""
    question = calibration.Calibrate("calibrate", None, given_of(checked_model(model), given))
    with guarded(None):
        tables = question.value_tables(Evaluator(model, Options()))
    return {frozenset(table.variables): table for table in tables}


def cliques(model: Model) -> list[frozenset[str]]:
    """The maximal ones. A Bayesian network is moralised first, here and in the functions below."""
    return list(map(frozenset, _found(model, triangulation.MaximalCliques())))


def is_chordal(model: Model) -> bool:
    return _found(model, triangulation.IsChordal())


def triangulate(model: Model, order: VariablesLike = ()) -> list[tuple[str, str]]:
    """The fill-in edges of this order or, without one, of a greedy order."""
    found = _found(model, triangulation.Triangulate(variable_names(model, order)))
    return list(map(UndirectedEdge, found))


def treewidth(model: Model) -> int:
    return _found(model, triangulation.Treewidth())


def jointree(model: Model, order: VariablesLike = ()) -> Links:
    """The junction tree of an order that starts with these variables."""
    tree = _found(model, trees.Jointree(variable_names(model, order)))
    return [tuple(map(frozenset, link)) for link in tree.links()]


def is_jointree(model: Model, links: Iterable[Iterable[Collection[str]]]) -> bool:
    """`links` are pairs of cliques, or longer chains, as `jointree` gives them."""
    tree = CliqueTree.of_chains([[_clique(model, own) for own in link] for link in links])
    return not _found(model, trees.IsJointree(tree))
