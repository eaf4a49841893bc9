"""What a proof may assume: given statements, and the Markov statements of a graph."""

from collections.abc import Iterable
from functools import cached_property

from symbn import limits
from symbn.errors import TooLarge
from symbn.graph.markov import markov_statement
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.proof.kernel.claims import Claim
from symbn.proof.triples import claim_of, names_in


def check_variable_count(count: int) -> None:
    if count > limits.PROOF_VARIABLES:
        raise TooLarge(
            f"there are too many variables for a proof: {count:,}, and the limit is "
            f"{limits.PROOF_VARIABLES:,}. In a graph of any size, ask for dsep(X _|_ Y | Z)."
        )


class Premises:
    def __init__(self, given: Iterable[Statement] = (), dag: Dag | None = None) -> None:
        self.given, self.dag = tuple(given), dag
        if len(self.given) > limits.PROOF_PREMISES:
            raise TooLarge(
                f"a proof may start from {limits.PROOF_PREMISES:,} given statements at most."
            )
        check_variable_count(len(dag.order if dag else names_in(self.given)))
        found = (markov_statement(dag, node) for node in dag.parents) if dag else ()
        self.markov = tuple(filter(None, found))
        self.all = self.given + self.markov

    @cached_property
    def by_claim(self) -> dict[Claim, Statement]:
        return {claim_of(statement): statement for statement in reversed(self.all)}

    def names(self, *goals: Statement) -> tuple[str, ...]:
        """In the graph's order, or else as they first occur."""
        names = tuple(self.dag.parents) if self.dag else names_in(self.given + goals)
        check_variable_count(len(names))
        return names
