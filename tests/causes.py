"""Structural causal models by brute force, in Python's own fractions. Nothing here is symbn's."""

import random
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, permutations, product


@dataclass(frozen=True)
class Diagram:
    """The names stand with parents first."""

    names: tuple
    arrows: tuple
    confounded: tuple = ()
    hidden: tuple = ()

    @property
    def observed(self):
        return tuple(name for name in self.names if name not in self.hidden)

    def parents(self):
        """With a variable for each hidden common cause."""
        found = {f"_{a}{b}": [] for a, b in self.confounded}
        for name in self.names:
            found[name] = [a for a, b in self.arrows if b == name]
            found[name] += [f"_{a}{b}" for a, b in self.confounded if name in (a, b)]
        return found

    def text(self):
        lines = [f"{', '.join(self.names)}: 0, 1"]
        lines += (f"{a} -> {b}" for a, b in self.arrows)
        lines += (f"{a} <-> {b}" for a, b in self.confounded)
        lines += (f"hidden {name}" for name in self.hidden)
        return "\n".join(lines) + "\n"


def random_diagram(chance, size, most_confounded=4, has_hidden=True):
    names = tuple("ABCDFGJKLM"[:size])
    pairs = list(combinations(names, 2))
    arrows = tuple(pair for pair in pairs if chance.random() < 0.55)
    likely = [pair for pair in pairs if pair not in arrows or chance.random() < 0.3]
    confounded = chance.sample(likely, min(len(likely), chance.randint(0, most_confounded)))
    hidden = chance.sample(names, chance.choice([0, 0, 1])) if has_hidden and size > 3 else ()
    return Diagram(names, arrows, tuple(confounded), tuple(hidden))


def every_diagram(size):
    """One of each shape: two that differ only in their names count once."""
    names, seen = tuple("ABCD"[:size]), set()
    pairs = list(combinations(names, 2))
    subsets = [own for count in range(len(pairs) + 1) for own in combinations(pairs, count)]
    renamings = [dict(zip(names, order, strict=True)) for order in permutations(names)]
    for arrows, confounded in product(subsets, subsets):
        forms = {
            (
                frozenset((new[a], new[b]) for a, b in arrows),
                frozenset(frozenset((new[a], new[b])) for a, b in confounded),
            )
            for new in renamings
        }
        if seen.isdisjoint(forms):
            seen |= forms
            yield Diagram(names, arrows, confounded)


def every_effect(names):
    """The outcomes, treatments and conditions of each."""
    for roles in product(range(4), repeat=len(names)):
        parts = [[n for n, own in zip(names, roles, strict=True) if own == r] for r in range(3)]
        if parts[0] and parts[1]:
            yield parts


def effect_text(y, x, w):
    """From states by name."""
    y, x, w = ([f"{name}={state}" for name, state in part.items()] for part in (y, x, w))
    return f"P({', '.join(y)} | {', '.join([f'do({chr(44).join(x)})', *w])})"


class Tables:
    """`tables[name]` is its parents, and for each row of their states a chance for each state."""

    def __init__(self, tables):
        self.tables, self._worlds = tables, {}

    @staticmethod
    def random(diagram, chance):
        def row():
            p = Fraction(chance.randint(1, 1008), 1009)
            return {"0": 1 - p, "1": p}

        return Tables(
            {
                name: (parents, {key: row() for key in product("01", repeat=len(parents))})
                for name, parents in diagram.parents().items()
            }
        )

    @staticmethod
    def of(network):
        tables = {}
        for name in network.dag.order:
            table = network.tables[name]
            rows = {
                key: {state: Fraction(p.p, p.q) for state, p in table.row(*key).items()}
                for key in product(*(parent.states for parent in table.parents))
            }
            tables[name] = [parent.name for parent in table.parents], rows
        return Tables(tables)

    def worlds(self, settings):
        key = frozenset(settings.items())
        if key not in self._worlds:
            worlds = [({}, Fraction(1))]
            for name, (parents, rows) in self.tables.items():
                worlds = [
                    ({**world, name: state}, weight * p)
                    for world, weight in worlds
                    for state, p in (
                        {settings[name]: 1}
                        if name in settings
                        else rows[tuple(world[own] for own in parents)]
                    ).items()
                    if p
                ]
            self._worlds[key] = worlds
        return self._worlds[key]

    def joint(self, names):
        found = defaultdict(Fraction)
        for world, weight in self.worlds({}):
            found[tuple(world[name] for name in names)] += weight
        return dict(found)

    def effect(self, y, x, w):
        def total(event):
            return sum(p for world, p in self.worlds(x) if event.items() <= world.items())

        return total({**y, **w}) / total(w)


def joint_text(names, joint):
    rows = (f"  {' '.join(states)} {p}" for states, p in joint.items())
    return "\n".join([f"P({', '.join(names)}):", *rows]) + "\n"


class Functions:
    """Each variable is a function of its parents and of noise, which has so many states."""

    def __init__(self, diagram, seed, size=3):
        chance, self.parents = random.Random(seed), diagram.parents()
        self.noise, self.functions = {}, {}
        for name, parents in self.parents.items():
            weights = [chance.randint(1, 5) for _ in range(size)]
            self.noise[name] = [Fraction(own, sum(weights)) for own in weights]
            for key in product("01", repeat=len(parents)):
                states = ["0", "1", *chance.choices("01", k=size - 2)]
                self.functions[name, key] = chance.sample(states, size)

    def units(self):
        for states in product(*(range(len(own)) for own in self.noise.values())):
            unit, weight = dict(zip(self.noise, states, strict=True)), Fraction(1)
            for name, state in unit.items():
                weight *= self.noise[name][state]
            yield unit, weight

    def value(self, unit, name, settings=()):
        """A setting is a state, or the settings under which the variable's own value is taken."""
        to = dict(settings).get(name)
        if to is not None:
            return to if isinstance(to, str) else self.value(unit, name, to)
        key = tuple(self.value(unit, parent, settings) for parent in self.parents[name])
        return self.functions[name, key][unit[name]]

    def probability(self, events, given=()):
        """Each event is a name, its settings and its state. None if what is given is impossible."""

        def total(parts):
            units = self.units()
            return sum(p for u, p in units if all(self.value(u, *e[:2]) == e[2] for e in parts))

        below = total(given)
        return total([*given, *events]) / below if below else None

    def joint(self, names):
        found = defaultdict(Fraction)
        for unit, weight in self.units():
            found[tuple(self.value(unit, name) for name in names)] += weight
        return dict(found)

    def tables_text(self, with_noise):
        """For a diagram without hidden causes."""
        lines = [f"{', '.join(self.parents)}: 0, 1"]
        for name, parents in self.parents.items():
            noise, keys = self.noise[name], list(product("01", repeat=len(parents)))
            if with_noise:
                lines += (
                    f"N{name}: 0..{len(noise) - 1}",
                    f"P(N{name}) = {', '.join(map(str, noise))}",
                )
                lines.append(f"P({name}=1 | {', '.join([*parents, f'N{name}'])}):")
                for key in keys:
                    states = enumerate(self.functions[name, key])
                    lines += (f"  {' '.join(key)} {u} {state}" for u, state in states)
                continue
            for key in keys:
                pairs = zip(noise, self.functions[name, key], strict=True)
                given = ", ".join(f"{own}={state}" for own, state in zip(parents, key, strict=True))
                head = f"P({name}=1 | {given})" if given else f"P({name}=1)"
                lines.append(f"{head} = {sum(p for p, state in pairs if state == '1')}")
        return "\n".join(lines) + "\n"


def name_text(name, settings):
    inside = (f"{own}={to if isinstance(to, str) else name_text(own, to)}" for own, to in settings)
    return f"{name}[{', '.join(inside)}]" if settings else name


def counterfactual_text(events, given):
    events, given = ([f"{name_text(*e[:2])}={e[2]}" for e in part] for part in (events, given))
    return f"P({', '.join(events)}{' | ' * bool(given)}{', '.join(given)})"
