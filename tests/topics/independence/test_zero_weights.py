"""Independence in Markov networks whose weights are 0, or may be."""

from itertools import combinations, product
from random import Random

import pytest

import symbn
import symbn.markov
from symbn.errors import TooLarge


def ask(weights: str, question: str = "A _|_ B") -> str:
    return str(symbn.ask(symbn.parse(f"A, B: 0, 1\nfactor f(A, B) = {weights}"), question))


@pytest.mark.parametrize(
    ("weights", "question"),
    [
        ("30, 5, 1, 10\nfactor g(B) = w, w", "A _|_ B"),
        ("w, w, w, 2w", "A _|_ B"),
        ("w, w, w, 2w", "independent(A=0; B=0)"),
        ("1, 2, 3, 4\nC: 0, 1\nfactor g(C) = v, w", "A _|_ B | C"),
    ],
)
def test_no_independence_holds_where_no_world_has_weight(weights, question):
    assert "it fails for all values of the symbols" in ask(weights, question)


@pytest.mark.parametrize(
    ("weights", "condition", "proviso"),
    [
        ("w, w, w, w^2", "exactly where 1 - w = 0", "w ≠ 0"),
        ("a, b, c, d", "exactly where a*d - b*c = 0", "a + b + c + d ≠ 0"),
        ("w, w, w, w", "for all values", "w ≠ 0"),
    ],
)
def test_a_condition_excludes_such_values(weights, condition, proviso):
    assert condition in ask(weights)
    assert ask(weights).endswith(f"defined where {proviso}")


def test_a_context_that_becomes_impossible_still_counts():
    answer = ask("1, 2, 3, 4\nC: 0, 1\nfactor g(C) = w, 1", "A _|_ B | C=0")
    assert "exactly where w = 0" in answer


@pytest.mark.parametrize("seed", range(40))
def test_far_zeros_decide_as_in_the_whole_joint(seed):
    rng, names = Random(seed), "ABCDEF"
    edges = [(0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (2, 4)]
    weights = {edge: [1, *(rng.choice([0, 1, 2]) for _ in range(3))] for edge in edges}
    lines = (
        f"factor f{a}{b}({names[a]}, {names[b]}) = {str(own)[1:-1]}"
        for (a, b), own in weights.items()
    )
    model = symbn.parse("\n".join([f"{', '.join(names)}: 0, 1", *lines]))
    joint = dict.fromkeys(product((0, 1), repeat=6), 1)
    for world, ((a, b), own) in product(joint, weights.items()):
        joint[world] *= own[2 * world[a] + world[b]]
    for (a, b), given in product(edges, combinations(range(6), 2)):
        if {a, b}.isdisjoint(given):
            cells = dict.fromkeys(product((0, 1), repeat=4), 0)
            for world, weight in joint.items():
                cells[tuple(world[place] for place in (*given, a, b))] += weight
            holds = all(
                cells[*z, 0, 0] * cells[*z, 1, 1] == cells[*z, 0, 1] * cells[*z, 1, 0]
                for z in product((0, 1), repeat=2)
            )
            known = [names[place] for place in given]
            assert symbn.independent(model, names[a], names[b], given=known) == holds


def grid(size: int, first: str) -> symbn.Model:
    """No two neighbours are both 1, but for the `first` two."""
    cells = list(product(range(size), repeat=2))
    edges = [(p, q) for p, q in combinations(cells, 2) if abs(p[0] - q[0]) + abs(p[1] - q[1]) == 1]
    lines = (
        f"factor f{n}(x{a}_{b}, x{c}_{d}) = {'1, 1, 1, 0' if n else first}"
        for n, ((a, b), (c, d)) in enumerate(edges)
    )
    return symbn.parse("\n".join([", ".join(f"x{a}_{b}" for a, b in cells) + ": 0, 1", *lines]))


def test_the_imap_of_a_grid_with_zeros():
    model = grid(7, "1, 1, 1, 0")
    assert symbn.markov.undirected_imap(model).edges == model.edges


def test_one_with_too_many_cuts_to_try_is_refused():
    with pytest.raises(TooLarge, match="more than 1,000, which is the limit"):
        symbn.markov.undirected_imap(grid(7, "1, 2, 2, 4"))
