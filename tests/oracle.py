"""Brute force over all worlds, straight from the definitions, and random inputs to try it on.

It shares no code with `symbn.inference` or `symbn.algebra`, and reads only a model's entries. A
distribution is a list of pairs (world, probability), and a world maps names to states. Networks
with symbols are checked at a point: pass `at`, and put the same values into the closed form.
"""

from fractions import Fraction
from itertools import product

import sympy
from hypothesis import strategies as st

from symbn import Joint, Network, Table, Variable
from symbn.model.events import Compound, Is, Not
from symbn.model.evidence import Do, Soft

SYMBOLS = sympy.symbols("p q r")


class Impossible(Exception):
    """The evidence has probability 0."""


def fraction(value, at=None):
    """A sympy value as a Fraction, with the values `at` for its symbols."""
    number = value.xreplace({s: sympy.Rational(v) for s, v in (at or {}).items()})
    return Fraction(number.p, number.q)


def holds(event, world):
    if isinstance(event, Is):
        return world[event.variable.name] == event.state
    if isinstance(event, Not):
        return not holds(event.operand, world)
    truths = [holds(operand, world) for operand in event.operands]
    if event.connective == "implies":
        return not truths[0] or truths[1]
    if event.connective == "iff":
        return truths[0] == truths[1]
    return {"and": all(truths), "or": any(truths), "xor": sum(truths) % 2 == 1}[event.connective]


def worlds(model, at=None, do=None):
    """The prior of a network or joint. `do` maps names to the states that they are set to."""
    names, do, found = [v.name for v in model.variables], do or {}, []
    for states in product(*(v.states for v in model.variables)):
        world, chance = dict(zip(names, states, strict=True)), Fraction(1)
        if isinstance(model, Joint):
            chance = fraction(model.worlds.get(states, sympy.S.Zero), at)
        else:
            for name, table in model.tables.items():
                row = table.row(*(world[parent.name] for parent in table.parents))
                chance *= world[name] == do[name] if name in do else fraction(row[world[name]], at)
        found.append((world, chance))
    return found


def probability(distribution, event):
    return sum((chance for world, chance in distribution if holds(event, world)), Fraction(0))


def _settings(event):
    if isinstance(event, Is):
        return {event.variable.name: event.state}
    return {name: state for part in event.operands for name, state in _settings(part).items()}


def _updated(distribution, item, at):
    if isinstance(item, Soft):
        cases = [*item.events, Not(Compound("or", item.events))]
        weights = [fraction(weight, at) for weight in item.weights]
        weights.append(1 - sum(weights) if item.kind == "jeffrey" else 1)
    else:
        cases, weights = [item, Not(item)], [1, 0]
    if isinstance(item, Soft) and item.kind == "jeffrey":
        pairs = list(zip(weights, (probability(distribution, c) for c in cases), strict=True))
        if any(new and not old for new, old in pairs):
            raise Impossible
        weights = [new and new / old for new, old in pairs]
    weighted = [
        (world, chance * next(w for w, c in zip(weights, cases, strict=True) if holds(c, world)))
        for world, chance in distribution
    ]
    total = sum(chance for _, chance in weighted)
    if total == 0:
        raise Impossible
    return [(world, chance / total) for world, chance in weighted]


def posterior(model, given=(), at=None):
    """The distribution after the interventions, and then the other evidence from left to right."""
    settings = Compound("and", tuple(item.settings for item in given if isinstance(item, Do)))
    distribution = worlds(model, at, _settings(settings))
    for item in given:
        if not isinstance(item, Do):
            distribution = _updated(distribution, item, at)
    return distribution


def marginal(distribution, names):
    """The probability of each tuple of states, in the order of the states."""
    totals = {}
    for world, chance in distribution:
        states = tuple(world[name] for name in names)
        totals[states] = totals.get(states, 0) + chance
    return totals


def most_probable(distribution, names):
    """The highest probability of a tuple of states, and the set of tuples that reach it."""
    totals = marginal(distribution, names)
    top = max(totals.values())
    return top, {states for states, total in totals.items() if total == top}


def entropy(distribution, names):
    """In bits, to 50 digits."""
    chances = [sympy.Rational(c) for c in marginal(distribution, names).values() if c]
    return sum(-c * sympy.log(c.evalf(50)) for c in chances) / sympy.log(2).evalf(50)


def is_independent(distribution, left, right, given=()):
    xyz, xz, yz, z = (
        marginal(distribution, [*side, *given]) for side in ([*left, *right], left, right, [])
    )
    a, b = len(left), len(left) + len(right)
    return all(p * z[s[b:]] == xz[s[:a] + s[b:]] * yz[s[a:]] for s, p in xyz.items())


@st.composite
def variables(draw, fewest=1, most=5, sizes=(2, 2, 3, 2, 1)):
    """Called A, B, ...; those with two states are Boolean."""
    found = []
    for name in "ABCDEFGHJKLM"[: draw(st.integers(fewest, most))]:
        size = draw(st.sampled_from(sizes))
        states = [f"{name.lower()}{n}" for n in range(size)]
        found.append(Variable(name) if size == 2 else Variable(name, states))
    return found


@st.composite
def rows(draw, size, zeros=True, symbols=False):
    """A distribution, which stays one for all values of `SYMBOLS` between 0 and 1."""
    numbers = st.sampled_from((1, 2, 3, 1, 7, 0) if zeros else (1, 2, 3, 1, 7))
    weights = draw(st.lists(numbers, min_size=size, max_size=size).filter(any))
    row = [sympy.Rational(weight, sum(weights)) for weight in weights]
    if symbols and size > 1 and draw(st.booleans()):
        p, q = draw(st.sampled_from(SYMBOLS)), draw(st.sampled_from(SYMBOLS))
        share = draw(st.sampled_from([p, 1 - p, p * q, p / (1 + p)]))
        row[:2] = (row[0] + row[1]) * share, (row[0] + row[1]) * (1 - share)
    return row


@st.composite
def networks(draw, fewest=1, most=5, sizes=(2, 2, 3, 2, 1), zeros=True, symbols=False):
    """With up to three parents each. The tables are listed in any order."""
    nodes, tables = draw(variables(fewest, most, sizes)), []
    for number, node in enumerate(nodes):
        parents = draw(st.permutations([v for v in nodes[:number] if draw(st.booleans())]))[:3]
        cases = product(*(parent.states for parent in parents))
        entries = {case: draw(rows(node.size, zeros, symbols)) for case in cases}
        tables.append(Table(node, entries if parents else entries[()], parents))
    return Network(draw(st.permutations(tables)))


@st.composite
def joints(draw, fewest=1, most=3, sizes=(2, 2, 3, 2, 1), zeros=True, symbols=False):
    nodes = draw(variables(fewest, most, sizes))
    every = list(product(*(node.states for node in nodes)))
    chances = draw(rows(len(every), zeros, symbols))
    return Joint(nodes, {w: chance for w, chance in zip(every, chances, strict=True) if chance})


def points():
    """Values for `SYMBOLS` strictly between 0 and 1."""
    values = st.sampled_from([Fraction(n, 13) for n in range(1, 13)])
    return st.fixed_dictionaries(dict.fromkeys(SYMBOLS, values))


def literals(nodes):
    return st.sampled_from([Is(node, state) for node in nodes for state in node.states])


@st.composite
def sentences(draw, nodes, depth=3):
    kinds = ("or", "is", "and", "xor", "not", "implies", "iff", "is")
    kind = draw(st.sampled_from(kinds)) if depth else "is"
    if kind == "is":
        return draw(literals(nodes))
    if kind == "not":
        return Not(draw(sentences(nodes, depth - 1)))
    count = 2 if kind in ("implies", "iff") else draw(st.integers(2, 3))
    return Compound(kind, tuple(draw(sentences(nodes, depth - 1)) for _ in range(count)))


@st.composite
def soft_evidence(draw, nodes, symbols=False):
    """On the states of one variable, or on a partition made of two sentences."""
    kind = draw(st.sampled_from(["jeffrey", "factor", "likelihood"]))
    if draw(st.booleans()):
        node = draw(st.sampled_from(nodes))
        cases = [Is(node, state) for state in node.states]
    else:
        a, b = draw(sentences(nodes, 2)), draw(sentences(nodes, 1))
        cases = [a, Compound("and", (Not(a), b)), Not(Compound("or", (a, b)))]
    weights = draw(rows(len(cases), symbols=symbols))
    if kind == "jeffrey":
        # A case that no world has must get 0, whatever the model.
        every = [
            {node.name: state for node, state in zip(nodes, states, strict=True)}
            for states in product(*(node.states for node in nodes))
        ]
        cases = [case for case in cases if any(holds(case, world) for world in every)]
        weights = draw(rows(len(cases), symbols=symbols))
    count = len(cases) if kind == "likelihood" else draw(st.integers(1, len(cases)))
    scale = 1 if kind == "jeffrey" else 3
    return Soft(kind, tuple(cases[:count]), tuple(scale * w for w in weights[:count]))


@st.composite
def evidence(draw, nodes, most=3, soft=True, interventions=True, symbols=False):
    """What stands after the bar: states, sentences, soft evidence and at most one `do`."""
    kinds = [literals(nodes), sentences(nodes, 2), *[soft_evidence(nodes, symbols)] * soft]
    items = [draw(st.one_of(kinds)) for _ in range(draw(st.integers(0, most)))]
    if interventions and draw(st.integers(0, 3)) == 3:
        items.insert(draw(st.integers(0, len(items))), Do(draw(literals(nodes))))
    return tuple(items)
