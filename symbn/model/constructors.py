"""Short ways to build common tables and models."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import sympy

from symbn import limits
from symbn.algebra.feasibility import conflict
from symbn.algebra.numbers import ONE, ZERO, Entry, Value, exact, height
from symbn.algebra.numerals import check_digits
from symbn.errors import ModelError, TooLarge
from symbn.model.defined import places_by_value
from symbn.model.events import Event, truth_table, variables_of
from symbn.model.markov_network import BareMarkovNetwork, MarkovNetwork
from symbn.model.network import Network
from symbn.model.rows import check_entry, is_negative, never_valid, number_label
from symbn.model.table import Row, Rows, Table, check_family, check_size
from symbn.model.temporal import TemporalModel
from symbn.model.theta import ThetaTable
from symbn.model.variable import Variable


def _true_place(variable: Variable, role: str) -> int:
    if variable.true_state is None:
        raise ModelError(f"{role} must be Boolean, and {variable} is not. Write out the table.")
    return variable.index(variable.true_state)


def noisy_or(variable: Variable, causes: Mapping[Variable, Entry], leak: Entry = 0) -> Table:
    """Each cause that is true makes `variable` true with its own probability; so does the leak."""
    check_family(variable, list(causes))
    check_size(variable, list(causes), limits.ANSWER_ROWS)
    true_place = _true_place(variable, "the effect of a noisy-OR")
    for strength in leak, *causes.values():
        check_entry(exact(strength), f"the noisy-OR of {variable}")
        if exact(strength).is_number and exact(strength) > 1:
            raise ModelError(f"the noisy-OR of {variable} has the probability {strength}, above 1.")
    strengths = tuple(map(exact, (*causes.values(), leak)))
    if found := conflict(own for strength in strengths for own in (strength, ONE - strength)):
        raise ModelError(
            f"no value of the symbols makes the noisy-OR of {variable} one of probabilities: "
            f"{never_valid(found)}. Correct a strength."
        )
    failures = [ONE - exact(leak)]
    for cause, strength in causes.items():
        chances = [ONE, ONE]
        chances[_true_place(cause, "a cause of a noisy-OR")] -= exact(strength)
        failures = [failure * chance for failure in failures for chance in chances]
    rows = [(fails, ONE - fails) if true_place else (ONE - fails, fails) for fails in failures]
    table = Table.of_values(variable, list(causes), [entry for row in rows for entry in row])
    table.strengths = strengths
    return table


def logical(variable: Variable, definition: Event) -> Table:
    """`variable` is true exactly when the event holds."""
    parents = variables_of(definition)
    check_size(variable, parents, limits.TABLE_CELLS)
    truth = truth_table(definition, parents)
    true_place = _true_place(variable, "a variable defined with :=")
    columns = (~truth, truth) if true_place else (truth, ~truth)
    return Table.of_weights(variable, parents, np.stack(columns, axis=-1).astype(np.int64))


def trials_of(number: Value) -> int:
    if not (number.is_Integer and number >= 0):
        raise ModelError(
            f"the trials of a binomial are a whole number from 0 on, not {number_label(number)}."
        )
    if number > limits.BINOMIAL_TRIALS:
        raise TooLarge(f"a binomial may have {limits.BINOMIAL_TRIALS:,} trials at most.")
    return int(number)


def binomial_row(variable: Variable, trials: int, chance: Value, where: str = "") -> list[Value]:
    """In the order of the states, which are matched by value. `where` names the row."""
    if is_negative(chance) or is_negative(ONE - chance):
        raise ModelError(
            f"the chance of each trial of {variable} is {number_label(chance)}{where}. "
            "A probability lies between 0 and 1."
        )
    if not chance.is_number and (found := conflict([chance, ONE - chance])):
        raise ModelError(
            f"no value of the symbols makes the chance of each trial of {variable} a "
            f"probability{where}: {never_valid(found)}."
        )
    if not chance.is_Rational and trials > limits.SYMBOLIC_TRIALS:
        raise TooLarge(
            f"a binomial with a symbol may have {limits.SYMBOLIC_TRIALS} trials at most."
        )
    check_digits(trials * math.log10(height(chance)))
    places, row = places_by_value(variable), [ZERO] * variable.size
    for count in range(trials + 1):
        if count not in places:
            raise ModelError(
                f"{variable} can be {count}{where}, which is not among its states. Add it, or "
                "leave the declaration out."
            )
        ways = math.comb(trials, count)
        row[places[count]] = sympy.Mul(ways, chance**count, (ONE - chance) ** (trials - count))
    return row


def binomial(variable: Variable | str, trials: int, chance: Entry) -> Table:
    """The number of successes in independent trials. A name gets the states 0 to `trials`."""
    count = trials_of(exact(trials))
    variable = Variable(variable, range(count + 1)) if isinstance(variable, str) else variable
    check_family(variable, ())
    table = Table.of_values(variable, (), binomial_row(variable, count, exact(chance)))
    table.trials = count, exact(chance)
    return table


def nodes_of(
    edges: Sequence[tuple[str, str]], variables: Iterable[Variable | str]
) -> dict[str, Variable]:
    """By name: the `variables`, and then the other ends of the edges, which are true or false."""
    listed = (item if isinstance(item, Variable) else Variable(item) for item in variables)
    by_name = {node.name: node for node in listed}
    for edge in edges:
        if not isinstance(edge, tuple | list) or len(edge) != 2:
            raise ModelError(f"an edge is a pair of names, any parent first, not {edge!r}.")
        by_name |= {name: Variable(name) for name in edge if name not in by_name}
    return by_name


def bare_graph(
    edges: Iterable[tuple[str, str]], variables: Iterable[Variable | str] = ()
) -> Network:
    """A network in the symbols θ. `variables` adds lone nodes, and states of their own."""
    by_name = nodes_of(edges := list(edges), variables)
    parents: dict[str, dict[str, None]] = {name: {} for name in by_name}
    for parent, child in edges:
        parents[child][parent] = None
    return Network(
        ThetaTable(by_name[name], [by_name[parent] for parent in own])
        for name, own in parents.items()
    )


def undirected_graph(
    edges: Iterable[tuple[str, str]], variables: Iterable[Variable | str] = ()
) -> MarkovNetwork:
    """A Markov network without numbers. `variables` are as for `bare_graph`."""
    return BareMarkovNetwork(nodes_of(edges := list(edges), variables).values(), edges)


def naive_bayes(cause: Variable, prior: Row, effects: Mapping[Variable, Rows]) -> Network:
    """One cause, and effects that are independent given it. Each has a row for each cause state."""
    tables = [Table(effect, rows, [cause]) for effect, rows in effects.items()]
    return Network([Table(cause, prior), *tables])


def hmm(
    hidden: Variable,
    observed: Variable,
    *,
    initial: Row,
    transition: Rows,
    emission: Rows,
    first_step: int = 0,
) -> TemporalModel:
    """A hidden Markov model. `initial` is the distribution of `hidden` at `first_step`."""

    def at(variable: Variable, index: object) -> Variable:
        return Variable(f"{variable.name}[{index}]", variable.states)

    return TemporalModel(
        [
            Table(at(hidden, first_step), initial),
            Table(at(hidden, "t"), transition, [at(hidden, "t-1")]),
            Table(at(observed, "t"), emission, [at(hidden, "t")]),
        ]
    )
