"""Questions that go through every statement about a few variables."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from symbn import limits
from symbn.asking.answer import Answer
from symbn.graph.markov import elementary_statements, lone_nodes, ordered_statements
from symbn.graph.separation import is_separated
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.language.syntax import Node
from symbn.model.dag import Dag
from symbn.model.names import variable_text
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.proof.distribution.deciding import names_in
from symbn.proof.distribution.imaps import sparsest_imaps
from symbn.proof.distribution.independences import SmallDistribution, check_count
from symbn.topics.independence.questions.base import (
    OfVariables,
    Report,
    T,
    edge_texts,
    listed,
    network_for,
    time_note,
)
from symbn.topics.independence.working.graphs import graph_text
from symbn.topics.independence.working.maps import truth_word
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.records import Block, Items, Text, remark


def _pairs_in(statement: Statement) -> Iterator[tuple[frozenset[str], frozenset[str]]]:
    """What follows about two single variables by decomposition and weak union."""
    for pair in product(statement.left, statement.right):
        others = [name for name in statement.left + statement.right if name not in pair]
        for size in range(len(others) + 1):
            for more in combinations(others, size):
                yield frozenset(pair), frozenset(statement.given + more)


class _Survey(OfVariables[T]):
    most = limits.SURVEYED_VARIABLES

    def _names(self, evaluator: Evaluator) -> Sequence[str]:
        return self.names or [
            variable.name for variable in evaluator.model.representative_part().variables
        ]

    def _distribution(self, evaluator: Evaluator) -> SmallDistribution:
        model = evaluator.model.representative_part(self.names)
        return SmallDistribution(model, evaluator.options, self.word, self.names, self.most)

    def _time_note(self, evaluator: Evaluator) -> list[Text]:
        return [] if self.names else time_note(evaluator.model)


class Independences(_Survey[list[Statement]]):
    """Those about two single variables. They determine all the others."""

    word = "independences"

    def find(self, evaluator: Evaluator) -> list[Statement]:
        return self._distribution(evaluator).independences()

    def report(self, evaluator: Evaluator, found: list[Statement]) -> Report:
        model = evaluator.model.representative_part(self.names)
        lines: list[Text] = [
            (s, ", though the graph does not guarantee it")
            if isinstance(model, Network) and not is_separated(model.dag, s)
            else (s,)
            for s in found
        ]
        return listed(list(map(str, found)), lines, self._time_note(evaluator))

    def reasons(
        self, evaluator: Evaluator, found: list[Statement], derivation: DerivationOptions
    ) -> list[Block]:
        tried = Counter(len(s.given) for s in elementary_statements(self._names(evaluator)))
        held = Counter(len(statement.given) for statement in found)
        counts = tuple((f"with {n} given: {held[n]:,} of {tried[n]:,}",) for n in tried)
        return [
            remark(
                "Two sets are independent given Z exactly if each variable of one is independent "
                "of each variable of the other, given Z and any more of their variables. So only "
                f"the {tried.total():,} statements about two single variables are tried."
            ),
            *[Items(counts)] * bool(counts),
        ]

    def accepts(self, claimed: Node, reader: Reader, evaluator: Evaluator, found: Answer) -> bool:
        """A statement about sets stands for all that it says about pairs."""
        statements = list(structure.statements(reader.sentences, claimed))
        names = set(self._names(evaluator))
        if not all(names.issuperset(names_in(statement)) for statement in statements):
            return False
        ours, theirs = (
            {pair for statement in own for pair in _pairs_in(statement)}
            for own in (self.find(evaluator), statements)
        )
        return ours == theirs


class Separations(Independences):
    """Those that the graph guarantees, whatever its numbers."""

    word = "separations"

    def find(self, evaluator: Evaluator) -> list[Statement]:
        dag, names = network_for(self.word, evaluator.model, self.names).dag, self._names(evaluator)
        check_count(names, self.word)
        return [s for s in elementary_statements(names) if is_separated(dag, s)]


class Sparsest(_Survey[list[Dag]]):
    """All the I-maps with the fewest arrows."""

    word = "sparsest"
    most = limits.SPARSEST_VARIABLES

    def find(self, evaluator: Evaluator) -> list[Dag]:
        with evaluator.options.progress.task("trying orders"):
            return sparsest_imaps(self._names(evaluator), self._distribution(evaluator).holds)

    def report(self, evaluator: Evaluator, found: list[Dag]) -> Report:
        value = [
            ", ".join([*edge_texts(dag), *map(variable_text, lone_nodes(dag))]) for dag in found
        ]
        return listed(value, list(map(graph_text, found)), self._time_note(evaluator))

    def reasons(
        self, evaluator: Evaluator, found: list[Dag], derivation: DerivationOptions
    ) -> list[Block]:
        count, is_bare = len(found[0].edges), self._distribution(evaluator).is_bare
        shown = found[: {"brief": 1, "normal": 12, "full": len(found)}[derivation.detail]]

        def claims(dag: Dag) -> Text:
            each = [(s, truth_word(True, is_bare)) for s in ordered_statements(dag)]
            texts = [part for claim in each for part in ("; ", *claim)][1:]
            return *graph_text(dag), ": ", *(texts or ["it claims nothing"])

        return [
            remark(
                "In each order of the variables, each gets the fewest parents that make it "
                f"independent of the other earlier ones. No order needs fewer than {count} "
                f"arrow{'s' * (count != 1)}. What the best graphs claim is true:"
            ),
            Items(tuple(map(claims, shown))),
            *[remark("The others go alike.")] * (len(shown) < len(found)),
        ]

    def accepts(self, claimed: Node, reader: Reader, evaluator: Evaluator, found: Answer) -> bool:
        groups = structure.groups_of(claimed)
        graphs = {frozenset(structure.graph(reader.sentences, group)[1]) for group in groups}
        return graphs == {frozenset(dag.edges) for dag in self.find(evaluator)}
