"""What is to be proved, and from what."""

from collections.abc import Iterable
from typing import TypeAlias, get_args

from symbn.asking.asking import checked_model
from symbn.errors import Message, Option, Place, QuestionError, located
from symbn.graph.separation import own_graph
from symbn.language.scope import Scope
from symbn.language.statements import StatementReader
from symbn.model.base import Model
from symbn.model.statement import Statement
from symbn.proof.premises import MarkovProperty

StatementLike: TypeAlias = str | Statement
Statements: TypeAlias = StatementLike | Iterable[StatementLike]


def reader_for(model: Model | None) -> StatementReader:
    if model is None:
        return StatementReader()
    return StatementReader(Scope.of(checked_model(model)), (v.name for v in model.variables))


def read_statement(statement: StatementLike, reader: StatementReader) -> Statement:
    if not isinstance(statement, str | Statement):
        raise QuestionError(f"a statement is text, such as 'X _|_ Y | Z', not {statement!r}.")
    if isinstance(statement, Statement):
        reader.names |= dict.fromkeys(statement.left + statement.right + statement.given)
    place = Place(str(statement), 0, len(str(statement)))
    with located(place):
        return Statement(*reader.read(place))


def read_statements(statements: Statements, reader: StatementReader) -> list[Statement]:
    if isinstance(statements, str) or not isinstance(statements, Iterable):
        statements = [statements]
    return [read_statement(statement, reader) for statement in statements]


def part_of(model: Model, reader: StatementReader) -> Model:
    """The model with the graph of a proof. One over time goes as far as the variables read."""
    part = model.finite_part(map(model.variable, reader.stated))
    if own_graph(part) is None:
        raise part.lacks("a graph", "a proof", "To test a statement in the table, use 'symbn ask'.")
    return part


def check_property(kind: MarkovProperty | None, model: Model | None) -> None:
    """Refuses a choice of Markov statements that the model does not offer."""
    if kind is None:
        return
    if kind not in get_args(MarkovProperty):
        raise QuestionError(f"the Markov property is global, local or pairwise, not {kind!r}.")
    if model is None:
        opening = f"the {kind} Markov statements are those of a graph. Name its model with "
        raise QuestionError(Message(opening, Option("model"), "."))
    if kind != "local" and model.undirected is None:
        advice = "A proof about a DAG starts from its local statements."
        raise model.lacks("an undirected graph", f"a proof from the {kind} statements", advice)
