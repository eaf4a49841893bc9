"""Back doors, front doors and instruments, against their definitions by networkx."""

import random
from itertools import combinations

import networkx as nx
import pytest

import symbn
from symbn import causal
from tests.causes import random_diagram

PRIMER = "B -> A -> X -> W -> Y\nB -> Z -> X\nC -> Z -> Y\nC -> D -> Y"


def subsets(names):
    return [set(own) for size in range(len(names) + 1) for own in combinations(names, size)]


def minimal(sets):
    return {frozenset(own) for own in sets if not any(other < own for other in sets)}


def as_sets(*texts):
    return set(map(frozenset, texts))


class Definitions:
    def __init__(self, diagram, x, y):
        self.x, self.y = x, y
        self.graph = nx.DiGraph(diagram.parents()).reverse()

    def below(self, names):
        return set(names).union(*(nx.descendants(self.graph, name) for name in names))

    def cut(self, edges):
        return nx.restricted_view(self.graph, [], list(edges))

    def closes(self, sources, targets, given):
        return nx.is_d_separator(self.cut(self.graph.out_edges(sources)), sources, targets, given)

    def is_backdoor(self, names):
        return names.isdisjoint(self.below(self.x)) and self.closes(self.x, self.y, names)

    def is_frontdoor(self, names):
        rest = nx.restricted_view(self.graph, names, [])
        if any(nx.has_path(rest, a, b) for a in self.x for b in self.y):
            return False
        return not names or (
            self.closes(self.x, names, set()) and self.closes(names, self.y, self.x)
        )

    def is_instrument(self, name, given):
        return (
            self.below(self.x | self.y).isdisjoint({name, *given})
            and not nx.is_d_separator(self.graph, {name}, self.x, given)
            and nx.is_d_separator(self.cut(self.graph.in_edges(self.x)), {name}, self.y, given)
        )


@pytest.mark.parametrize("seed", range(80))
def test_random_graphs(seed):
    chance = random.Random(seed)
    diagram = random_diagram(chance, chance.randint(5, 7), most_confounded=2)
    model, names = symbn.parse(diagram.text()), list(diagram.observed)
    y = {names.pop(chance.choice([-1, -1, -2]))}
    x = set(chance.sample(names[1:], chance.choice([1, 1, 2])))
    rest, truth = [name for name in names if name not in x], Definitions(diagram, x, y)
    every = subsets(rest)
    for test, listed, definition in (
        (causal.is_backdoor, causal.backdoor_sets, truth.is_backdoor),
        (causal.is_frontdoor, causal.frontdoor_sets, truth.is_frontdoor),
    ):
        right = list(filter(definition, every))
        assert [own for own in every if test(model, x, y, own)] == right
        assert set(listed(model, x, y)) == minimal(right)
    found = causal.instruments(model, x, y)
    for name in rest:
        conditions = [own for own in every if name not in own]
        right = [own for own in conditions if truth.is_instrument(name, own)]
        assert [own for own in conditions if causal.is_instrument(model, name, x, y, own)] == right
        assert (
            (found[name] in right and len(found[name]) == len(right[0]))
            if right
            else name not in found
        )
    ends, some = f"{', '.join(x)}; {', '.join(y)}", ", ".join(chance.choice(every[1:]))
    for question in (
        f"backdoor({ends})", f"frontdoor({ends})", f"instruments({ends})",
        f"is_backdoor({ends} | {some})", f"is_frontdoor({ends} | {some})",
        f"is_instrument({some}; {ends})",
    ):  # fmt: skip
        answer = symbn.ask(model, question)
        assert "Too large" not in str(answer.steps)
        assert symbn.check(model, question, answer.value).verdict == "exact"


def test_the_back_doors_of_the_primer():
    model = symbn.parse(PRIMER)
    assert sum(causal.is_backdoor(model, "X", "Y", own) for own in subsets("ABCDWZ")) == 15
    assert set(causal.backdoor_sets(model, "X", "Y")) == as_sets("AZ", "BZ", "CZ", "DZ")
    assert set(causal.backdoor_sets(model, "D", "Y")) == as_sets("C", "AZ", "BZ", "WZ", "XZ")
    assert set(causal.backdoor_sets(model, ["D", "W"], "Y")) == as_sets("Z", "CX")
    assert symbn.ask(model, "frontdoor(X; Y)").value == ["{W}"]


def test_a_wrong_set_is_told_why():
    model = symbn.parse(PRIMER)
    assert "X <- A <- B -> Z <- C -> D -> Y is open" in str(
        symbn.ask(model, "is_backdoor(X; Y | Z)")
    )
    assert "W is a descendant of X" in str(symbn.ask(model, "is_backdoor(X; Y | A, Z, W)"))
    hidden = symbn.parse("X -> Y\nX <-> Z <-> Y\nU -> X\nhidden U")
    assert "X <-> Z <-> Y is open" in str(symbn.ask(hidden, "is_backdoor(X; Y | Z)"))
    assert "U is hidden" in str(symbn.ask(hidden, "is_backdoor(X; Y | U)"))


def test_the_instrument_of_the_primer():
    model = symbn.parse(
        "Z1 -> W1 -> X -> W3 -> Y\nZ1 -> Z3 -> X\nZ2 -> Z3 -> Y\nZ2 -> W2 -> Y\nhidden Z2, W2"
    )
    assert symbn.ask(model, "instruments(Z3; Y)").value == ["Z1 | W1"]
    assert symbn.ask(model, "is_instrument(Z1; Z3; Y | W1)").value is True
    assert symbn.ask(model, "is_instrument(Z1; Z3; Y)").value is False


def test_the_empty_set_is_not_none():
    model = symbn.parse("C -> B -> X -> M -> Y <- C")
    valid = [own for own in subsets("BCM") if causal.is_backdoor(model, "X", "Y", own)]
    assert valid == [{"B"}, {"C"}, {"B", "C"}]
    assert symbn.ask(symbn.parse("X -> Y"), "backdoor(X; Y)").value == ["{}"]
    assert symbn.ask(symbn.parse("X -> Y\nX <-> Y"), "backdoor(X; Y)").value == []


def test_an_instrument_that_needs_a_collider():
    model = symbn.parse("Z -> W\nW <-> X\nX -> Y\nX <-> Y")
    assert causal.instruments(model, "X", "Y") == {"Z": {"W"}, "W": set()}


@pytest.mark.parametrize("trial", ["", "P(M | do(X)) = .7"])
def test_what_a_graph_says_of_its_observed_variables(trial):
    model = symbn.parse(f"X -> M -> Y\nX <-> M\nY <- U -> W\nhidden U\n{trial}")
    spelled = symbn.parse("X -> M -> Y\nX <- V -> M\nY <- U -> W")
    for word in "separations", "independences", "pc", "sparsest":
        answer = symbn.ask(model, word)
        assert answer.shape.typed() == symbn.ask(spelled, f"{word}(X, M, Y, W)").shape.typed()
        assert answer.steps
    assert "X ⊥ Y | M" in str(symbn.ask(model, "separations"))
    with pytest.raises(symbn.QuestionError, match="parameters needs a network"):
        symbn.ask(model, "parameters")
