"""The textbook and exam problems of `../shared/problems.json`, typed in and asked as text."""

import json

import pytest
import sympy

import symbn


@pytest.fixture(scope="module")
def problems(shared):
    return json.loads((shared / "problems.json").read_text(encoding="utf-8"))


def declarations(problem):
    return [f"{name}: {', '.join(states)}" for name, states in problem["variables"].items()]


def table(child, parents, rows):
    if not parents:
        return [f"P({child}) = {', '.join(rows[0]['p'])}"]
    lines = (f"  {' '.join(row['given'])}  {', '.join(row['p'])}" for row in rows)
    return [f"P({child} | {', '.join(parents)}):", *lines]


def network(problem):
    lines = declarations(problem) + [f"{a} -> {b}" for a, b in problem.get("edges", [])]
    for child, cpt in problem.get("cpts", {}).items():
        lines += table(child, **cpt)
    return symbn.parse("\n".join(lines))


def joint(problem):
    order, rows = problem["joint_table"]["order"], problem["joint_table"]["rows"]
    total = sum(sympy.Rational(row["weight"]) for row in rows)
    lines = [f"  {' '.join(row['values'])}  {row['weight']}/{total}" for row in rows]
    return symbn.parse("\n".join([*declarations(problem), f"P({', '.join(order)}):", *lines]))


def event(states):
    return ", ".join(f"{name}={state}" for name, state in states.items())


def chance(question, *more_evidence):
    given = ", ".join(filter(None, [*more_evidence, event(question["given"])]))
    return f"P({event(question['target'])}{' | ' * bool(given)}{given})"


def value(model, text):
    return symbn.ask(model, text).value


def listed(question):
    return sympy.Rational(question["exact"])


def posterior(problem, question):
    for model in [network, joint] if "joint_table" in problem else [network]:
        assert value(model(problem), chance(question)) == listed(question)


def evidence(problem, question):
    assert value(network(problem), f"P({event(question['given'])})") == listed(question)


def disjunction(problem, question):
    sentence = " or ".join(f"({event(states)})" for states in question["any_of"])
    for model in network, joint:
        assert value(model(problem), f"P({sentence})") == listed(question)


def params(problem, question):
    assert value(network(problem), "parameters") == listed(question)


def most_probable(problem, question):
    model, given, best = network(problem), event(question["given"]), question["exact"]
    over = ", ".join(question.get("over", []))
    answer = symbn.ask(model, f"map({over} | {given})" if over else f"mpe({given})")
    assert answer.assignments == best["assignments"]
    assert answer.value == sympy.Rational(best["posterior"])
    assert answer.value * value(model, f"P({given})") == sympy.Rational(best["joint"])


def stationary(problem, question):
    ((name, state),) = question["target"].items()
    cpt = problem["cpts"][name]
    (previous,) = cpt["parents"]
    lines = [
        f"X: {', '.join(problem['variables'][name])}",
        *table("X[0]", **problem["cpts"][previous]),
        *table("X[t]", ["X[t-1]"], cpt["rows"]),
    ]
    assert value(symbn.parse("\n".join(lines)), "stationary(X)")[state] == listed(question)


def soft(problem, question):
    name = question["on"]
    pairs = zip(problem["variables"][name], question["values"], strict=True)
    weights = ", ".join(f"{name}={state}: {weight}" for state, weight in pairs)
    text = chance(question, f"{question['method']}({weights})")
    assert value(network(problem), text) == listed(question)


def do(problem, question):
    text = chance(question, f"do({event(question['do'])})")
    if "minus_do" in question:
        text += " - " + chance(question, f"do({event(question['minus_do'])})")
    if "front_door" in question:
        (x,), z, y = question["do"], question["front_door"], event(question["target"])
        text = f"sum({z}: P({z} | {event(question['do'])}) sum({x}: P({y} | {x}, {z}) P({x})))"
    assert value(network(problem), text) == listed(question)


def symbolic(problem, question):
    where = f" where {event(question['at'])}" if "at" in question else ""
    found = value(network(problem), chance(question) + where)
    symbols = {name: sympy.Symbol(name) for name in problem["symbols"]}
    assert sympy.cancel(found - sympy.sympify(question["exact"], symbols)) == 0


def solve(problem, question):
    text = f"solve({chance(question)} = {question['equals']}, {question['unknown']})"
    assert value(network(problem), text) == list(map(sympy.Rational, question["exact"]))


def sets(question):
    return ", ".join("{" + ", ".join(question[key]) + "}" for key in "xzy")


def arrows(edges):
    return [f"{parent} -> {child}" for parent, child in edges]


def models(problem):
    return [network(problem), *([joint(problem)] if "joint_table" in problem else [])]


def dsep(problem, question):
    assert value(network(problem), f"dsep({sets(question)})") is question["exact"]


def independent_numeric(problem, question):
    for model in models(problem):
        assert value(model, f"I({sets(question)})") is question["exact"]


def minimal_imap(problem, question):
    found = value(network(problem), f"imap({', '.join(question['order'])})")
    assert sorted(found) == arrows(question["exact"])


def factorises(problem, question):
    for model in models(problem):
        assert value(model, f"is_imap({', '.join(arrows(question['edges']))})") is question["exact"]


def sparsest_dags(problem, question):
    for model in models(problem):
        found = sorted(sorted(graph.split(", ")) for graph in value(model, "sparsest"))
        assert found == list(map(arrows, question["exact"]))


def markov_blanket(problem, question):
    assert value(network(problem), f"blanket({question['node']})") == set(question["exact"])


def map_relation(problem, question):
    model, graph = network(problem), ", ".join(arrows(question["edges"]))
    assert value(model, f"is_imap({graph})") is (question["exact"] != "not-imap")
    for word in "is_perfect_map", "equivalent":
        assert value(model, f"{word}({graph})") is (question["exact"] == "perfect")


def lw_weight(problem, question):
    text = f"weight({event(question['sample'])} | {event(question['given'])})"
    assert value(network(problem), text) == listed(question)


def gibbs_conditional(problem, question):
    assert value(network(problem), "gibbs" + chance(question)[1:]) == listed(question)


def gibbs_matrix(problem, question):
    text = f"transition({', '.join(question['over'])} | {event(question['given'])}; random)"
    entries = [sympy.Rational(entry) for row in question["exact"] for entry in row]
    assert list(value(network(problem), text).values()) == entries


def sample_from_uniforms(problem, question):
    numbers, order = (", ".join(question[key]) for key in ("uniforms", "order"))
    text = f"sample({numbers} | {event(question['given'])}; order: ({order}))"
    found = symbn.ask(network(problem), text).as_dict()
    assert found["assignments"] == [question["exact"]["sample"]]
    assert found["weights"] == [question["exact"]["weight"]]


def sample_estimate(problem, question):
    pairs = zip(question["samples"], question["weights"], strict=True)
    samples = ", ".join(f"({event(states)}): {weight}" for states, weight in pairs)
    text = f"estimate({event(question['target'])}; {samples})"
    assert value(network(problem), text) == listed(question)


def learned(problem, question):
    rows = [row["values"] | {"count": row["count"]} for row in problem["data"]]
    how = (
        {"pseudocount": question["pseudocount"]} if "pseudocount" in question else {"iterations": 1}
    )
    found = symbn.learn(rows, network(problem), **how)
    if question["exact"] == "undefined":
        assert found.undefined == [
            f"P({next(iter(question['target']))} | {event(question['given'])})"
        ]
        assert not value(found.model, chance(question)).is_number
    else:
        assert value(found.model, chance(question)) == listed(question)


def posterior_of(question):
    return f"P({', '.join(question['query'])} | {event(question['given'])})"


def ve_scopes(problem, question):
    text = f"eliminate({posterior_of(question)}; {', '.join(question['order'])})"
    assert list(map(sorted, value(network(problem), text))) == question["exact"]


def best_order(problem, question):
    model, best = network(problem), question["exact"]
    found = symbn.ask(model, f"best_order({posterior_of(question)})").as_dict()
    assert found["ties"] == best["optimal_orders"]
    scopes = value(model, f"eliminate({posterior_of(question)}; {', '.join(found['value'])})")
    assert max(map(len, scopes)) == int(best["largest_generated_scope"])


KINDS = {
    "ve_scopes": ve_scopes,
    "best_order": best_order,
    "lw_weight": lw_weight,
    "gibbs_conditional": gibbs_conditional,
    "gibbs_matrix": gibbs_matrix,
    "sample_from_uniforms": sample_from_uniforms,
    "sample_estimate": sample_estimate,
    "estimate": learned,
    "em_step": learned,
    "posterior": posterior,
    "joint": posterior,
    "evidence": evidence,
    "disjunction": disjunction,
    "params": params,
    "mpe": most_probable,
    "map": most_probable,
    "stationary": stationary,
    "soft": soft,
    "do": do,
    "symbolic": symbolic,
    "solve": solve,
    "dsep": dsep,
    "independent_numeric": independent_numeric,
    "minimal_imap": minimal_imap,
    "factorises": factorises,
    "sparsest_dags": sparsest_dags,
    "markov_blanket": markov_blanket,
    "map_relation": map_relation,
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_question_of_a_kind(kind, problems):
    cases = [(p, q) for p in problems for q in p["questions"] if q["kind"] == kind]
    assert cases
    for problem, question in cases:
        KINDS[kind](problem, question)


def test_no_kind_is_overlooked(problems):
    kinds = {question["kind"] for problem in problems for question in problem["questions"]}
    assert kinds == KINDS.keys()
