"""Every effect on every graph of up to four variables, against brute force.

A formula must give the true effect in a random exact model with the hidden causes spelled out. A
refusal must come with two models that agree on a positive joint, and differ on the effect.
"""

import random
from collections import Counter

import symbn
from benchmarks.harness import table
from tests.causes import Diagram, Tables, effect_text, every_diagram, every_effect, joint_text


def outcomes(diagram: Diagram, chance: random.Random) -> Counter[str]:
    names, counts = diagram.names, Counter[str]()
    variables = [symbn.Variable(name, [0, 1]) for name in names]
    model = symbn.causal.CausalGraph(diagram.arrows, diagram.confounded, variables)
    truth = Tables.random(diagram, chance)
    joint = symbn.parse(f"{', '.join(names)}: 0, 1\n" + joint_text(names, truth.joint(names)))
    for parts in every_effect(names):
        y, x, w = ({name: chance.choice("01") for name in part} for part in parts)
        answer = symbn.ask(model, f"identify({effect_text(y, x, w)})")
        if answer:
            is_right = symbn.ask(joint, answer.value).value == truth.effect(y, x, w)
        else:
            first, second = (Tables.of(symbn.parse(own)) for own in answer.as_dict()["witnesses"])
            shared = first.joint(names)
            agree = shared == second.joint(names) and len(shared) == 2 ** len(names)
            is_right = agree and first.effect(y, x, w) != second.effect(y, x, w)
        counts["wrong" if not is_right else "formula" if answer else "refusal"] += 1
    return counts


def run() -> None:
    rows, chance = [], random.Random(0)
    for size in 2, 3, 4:
        diagrams = list(every_diagram(size))
        counts = sum((outcomes(diagram, chance) for diagram in diagrams), Counter[str]())
        found = (counts[kind] for kind in ("formula", "refusal", "wrong"))
        rows.append([size, len(diagrams), counts.total(), *found])
    header = ["variables", "graphs", "effects", "right formulas", "right refusals", "wrong"]
    table("All small graphs, but for the names of their variables", header, rows)
