"""What is to be proved, and from what."""

from collections.abc import Iterable
from typing import TypeAlias

from symbn.asking.asking import checked_model
from symbn.errors import Place, QuestionError, located
from symbn.language.scope import Scope
from symbn.language.statements import StatementReader
from symbn.model.base import Model
from symbn.model.network import Network
from symbn.model.statement import Statement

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


def network_of(model: Model, reader: StatementReader) -> Network:
    """A model over time is unrolled as far as the latest variable that was read."""
    own = {variable.name for variable in model.variables}
    network = model.finite_part(model.variable(n) for n in reader.names if n not in own)
    advice = "To test a statement in the table, use 'symbn ask'."
    return Network.of(network, "a proof", advice)
