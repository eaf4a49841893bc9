import ast
import sys
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path

import pytest

from symbn.proof import kernel
from symbn.proof.countermodels.catalogue import four_variable_tables
from symbn.proof.kernel.axioms import AXIOMS, check_axiom
from symbn.proof.kernel.cited import RULES, check_cited
from symbn.proof.kernel.claims import Claim, Rejected
from symbn.proof.kernel.derivations import PREMISE, Line, check_proof
from symbn.proof.kernel.shannon import Certificate, check_certificate
from symbn.proof.kernel.tables import Distribution, check_counterexample, violation
from tests.structures import ALL_STATEMENTS, implies
from tests.worlds import independent_in


def claim(text):
    """`X:YW:Z` is X ⊥ Y, W | Z."""
    return Claim(*map(frozenset, text.split(":")))


CLAIMS = [Claim(*map(frozenset, (s.left, s.right, s.given))) for s in ALL_STATEMENTS]


def accepts(check, *arguments):
    try:
        check(*arguments)
    except Rejected:
        return False
    return True


def test_it_is_small_and_imports_only_the_standard_library():
    texts = {own.stem: own.read_text("utf-8") for own in Path(kernel.__file__).parent.glob("*.py")}
    lines = {name: text.count("\n") for name, text in texts.items()}
    assert lines.pop("formulas") + lines.pop("do_calculus") < 350
    assert sum(lines.values()) < 500
    nodes = [node for text in texts.values() for node in ast.walk(ast.parse(text))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    outside = {name for name in modules if not name.startswith("symbn.proof.kernel")}
    assert {name.split(".")[0] for name in outside} <= sys.stdlib_module_names


@cache
def textbook_instances(axiom):
    found = set()
    for roles in product("xywz-", repeat=4):
        x, y, w, z = (
            frozenset(n for n, r in zip("ABCD", roles, strict=True) if r == c) for c in "xywz"
        )
        shapes = {
            "symmetry": [(x, y, z), (y, x, z)],
            "decomposition": [(x, y | w, z), (x, y, z)],
            "weak union": [(x, y | w, z), (x, y, z | w)],
            "contraction": [(x, y, z), (x, w, z | y), (x, y | w, z)],
            "intersection": [(x, y, z | w), (x, w, z | y), (x, y | w, z)],
        }[axiom]
        if all(left and right for left, right, _ in shapes):
            *premises, conclusion = (Claim(*sets) for sets in shapes)
            found.add((frozenset(premises), conclusion))
    return found


@pytest.mark.parametrize("axiom", AXIOMS)
def test_an_axiom_accepts_its_instances_and_nothing_near_them(axiom):
    instances = textbook_instances(axiom)
    assert all(accepts(check_axiom, axiom, list(used), new, True) for used, new in instances)
    for used, new in (pair for pair in instances if pair[1].left == {"A"}):
        for other in CLAIMS:
            for premises, conclusion in ([*used], other), ([other, *list(used)[1:]], new):
                expected = (frozenset(premises), conclusion) in instances
                assert accepts(check_axiom, axiom, premises, conclusion, True) == expected


@pytest.mark.parametrize("name", RULES)
def test_a_cited_rule_is_true_and_needs_each_premise(name):
    *premises, conclusion = (Claim(*map(frozenset, pattern)) for pattern in RULES[name])
    assert implies(premises, conclusion)
    assert not any(implies(premises[:n] + premises[n + 1 :], conclusion) for n in range(4))
    accepted = [other for other in CLAIMS if accepts(check_cited, name, premises, other)]
    assert conclusion in accepted
    assert all(implies(premises, other) for other in accepted)


def test_a_cited_rule_takes_sets_and_a_common_condition():
    premises = list(map(claim, ["AV:B:Z", "AV:B:CZ", "C:D:AVZ", "C:D:BZ"]))
    assert accepts(check_cited, "I1", premises, claim("C:D:Z"))
    assert not accepts(check_cited, "I1", premises, claim("C:D"))
    assert not accepts(check_cited, "I1", [claim("AV:B"), *premises[1:]], claim("C:D:Z"))


@pytest.mark.parametrize(
    ("vanishing", "bounded", "complaint"),
    [
        ({"X:YW": 1}, {"X:Y": 1, "X:W:Y": 1}, None),
        ({"X:YW": 1}, {"X:Y": 1, "X:W": 1}, "does not cancel"),
        ({"X:YW": 1}, {"X:Y": 2, "X:W:Y": 1}, "does not cancel"),
        ({"X:Y": 1}, {"X:Y": 1}, "no line that it uses"),
        ({"X:YW": 1}, {"X:W": 1, "X:Y:W": 1}, "no term for this line"),
        ({}, {"X:Y": 1, "Y:X": -1}, "must be positive"),
        ({}, {"X:Y": 0}, "must be positive"),
        ({"X:YW": 1.0}, {"X:Y": 1, "X:W:Y": 1}, "no exact fraction"),
    ],
)
def test_certificates(vanishing, bounded, complaint):
    sides = (tuple((w, claim(text)) for text, w in side.items()) for side in (vanishing, bounded))
    arguments = Certificate(*sides), [claim("X:YW")], claim("X:Y")
    if complaint is None:
        assert accepts(check_certificate, *arguments)
    else:
        with pytest.raises(Rejected, match=complaint):
            check_certificate(*arguments)


def test_a_theorem_carries_what_it_rests_on():
    premises = [claim("X:Y:W"), claim("X:W:Y")]
    lines = [Line(premise, PREMISE) for premise in premises]
    lines += [Line(claim("X:YW"), "intersection", (0, 1)), Line(claim("Y:X:W"), "symmetry", (0,))]
    assert check_proof(lines, premises, claim("X:YW")).needs_positivity
    theorem = check_proof(lines, premises, claim("Y:X:W"))
    assert (theorem.needs_positivity, theorem.premises) == (False, (premises[0],))
    assert not accepts(check_proof, lines, premises[:1], claim("X:YW"))
    assert not accepts(check_proof, lines, premises, claim("X:Y"))
    for uses in (3,), (-1,), (9,):
        looped = [*lines[:3], replace(lines[3], uses=uses)]
        assert not accepts(check_proof, looped, premises, claim("X:YW"))


def test_tables_are_judged_as_the_definition_judges_them():
    for weights in four_variable_tables():
        table = Distribution(tuple("ABCD"), weights)
        worlds = [(dict(zip("ABCD", w, strict=True)), Fraction(n)) for w, n in weights.items()]
        for own, statement in zip(CLAIMS, ALL_STATEMENTS, strict=True):
            assert (violation(table, own) is None) == independent_in(worlds, statement)


@pytest.mark.parametrize(
    ("weights", "premises", "positive", "complaint"),
    [
        ({(0, 0): 1, (1, 1): 1}, [], True, "not strictly positive"),
        ({(0, 0): 1, (1, 1): 1}, ["Y:X"], False, "premise .* fails"),
        ({(0, 0): 1, (1, 1): 1}, ["X:Z"], False, "lacks Z"),
        ({(0, 0): 1, (0, 1): 1}, [], False, "goal .* holds"),
        ({(0, 0): 2, (1, 1): -1}, [], False, "positive whole numbers"),
        ({(0, 0): 1, (1,): 1}, [], False, "one state for each"),
    ],
)
def test_a_false_counterexample_is_rejected(weights, premises, positive, complaint):
    table = Distribution(("X", "Y"), weights)
    with pytest.raises(Rejected, match=complaint):
        check_counterexample(table, map(claim, premises), claim("X:Y"), positive)
