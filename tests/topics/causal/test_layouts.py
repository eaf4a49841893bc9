"""Right answers and derivations get no bad mark for how they are laid out."""

import pytest

import symbn

FORK = "Z -> X -> Y <- Z"
FRONT_DOOR = "X -> M -> Y\nX <-> Y"
INSTRUMENTS = "W -> Z -> X -> Y <- W\nV -> X\nX <-> Y"
SEQUENCE = "A -> L -> B -> Y <- A\nL <-> Y"
PRIMER = "B -> A -> X -> W -> Y\nB -> Z -> X\nC -> Z -> Y\nC -> D -> Y"
# The bounds on P(Y | do(X)) are .99 · .002 = .00198 and .01 more.
RARE = "X -> Y\nX <-> Y\nP(X) = .99\nP(Y | X) = .002\nP(Y | ~X) = .5"
# The bounds are 1/3 and 5/6.
COMMON = "X -> Y\nX <-> Y\nP(X) = .5\nP(Y | X) = 2/3\nP(Y | ~X) = .2"
PROTECTIVE = "P(X) = .5\nP(Y | X) = .2\nP(Y | ~X) = .5"
ALL, ONE, BOUNDS = "identify(X; Y)", "identify(P(Y | do(X)))", "bounds(P(Y | do(X)))"
LEMMAS = "P(m|do(x)) = P(m|x)\nP(y|do(m)) = Σ_x P(y|x,m)P(x)\n"
THROUGH = "P(y|do(x)) = Σ_m P(m|x) Σ_x' P(y|x',m)P(x')"
ADJUSTED = "P(y|do(x)) = Σ_z P(y|x,z)P(z)"
TO_A_PERSON = None


def verdict_of(text, question, answer):
    try:
        return symbn.check(symbn.parse(text), question, answer).verdict
    except symbn.SymbnError:
        return TO_A_PERSON


@pytest.mark.parametrize("question", [ALL, ONE])
@pytest.mark.parametrize(
    ("text", "answer", "verdict"),
    [
        (FRONT_DOOR, LEMMAS + THROUGH, "exact"),
        (FRONT_DOOR, LEMMAS, TO_A_PERSON),
        (FRONT_DOOR, f"{LEMMAS}{THROUGH}\nbut I am not sure", TO_A_PERSON),
        (FRONT_DOOR, THROUGH.replace(" Σ_x'", "\nΣ_x'"), "exact"),
        (FORK, f"P(z|do(x)) = P(z)\n{ADJUSTED}", "exact"),
        (FORK, f"P(z|do(x)) = P(z), so {ADJUSTED}", "exact"),
        (FORK, f"{ADJUSTED}\nP(y|x) = Σ_z P(y|x,z)P(z|x)", "exact"),
        (FORK, f"{ADJUSTED}\nP(y|x) = Σ_z P(y|x,z)P(z)", "wrong"),
        (FORK, f"P(z|do(x)) = P(z|x)\n{ADJUSTED}", "wrong"),
        (FORK, "P(z|do(x)) = P(z)\nP(y|do(x)) = P(y|x)", "wrong"),
    ],
)
def test_several_equations(text, question, answer, verdict):
    assert verdict_of(text, question, answer) == verdict


@pytest.mark.parametrize(
    ("text", "question", "answer", "verdict"),
    [
        (FORK, ALL, "P(Y=1|do(X=x)) = Σ_z P(Y=1|X=x,Z=z)P(Z=z)", "exact"),
        (FORK, ALL, "P(Y=0|do(X=1)) = Σ_z P(Y=0|X=1,z)P(z)", "exact"),
        (FORK, ALL, "P(Y=1|do(X=1)) = Σ_z P(Y=1|X=1,z)P(z|X=1)", "wrong"),
        (FORK, ALL, "P(Y=1|do(X=1)) = Σ_z P(Y=1|X=0,z)P(z)", "wrong"),
        (FORK, ALL, "Σ_z P(Y=1|X=1,z)P(z)", TO_A_PERSON),
        (FORK, ONE, "P(Y=0|do(X=1)) = Σ_z P(Y=0|X=1,z)P(z)", TO_A_PERSON),
        (FORK, ONE, "Σ_z P(y|x',z)P(z)", "wrong"),
        (FORK, "identify(P(~Y | do(X)))", "1 - Σ_z P(y|x,z)P(z)", TO_A_PERSON),
        (FORK, "identify(P(~Y | do(X)))", "1 - P(y|x)", "wrong"),
        (FRONT_DOOR, ALL, "P(y|do(x')) = Σ_m P(m|x') Σ_x P(y|x,m)P(x)", "exact"),
        (FRONT_DOOR, ALL, "P(y|do(x')) = Σ_m Σ_x P(m|x') P(y|x,m)P(x)", "exact"),
        (FRONT_DOOR, ALL, "Σ_m Σ_x P(m|x') P(y|x,m)P(x)", TO_A_PERSON),
        # With x for X=1 this would be right, since the sum would bind it.
        (FRONT_DOOR, ALL, "P(Y=1|do(X=1)) = Σ_m P(m|X=1) Σ_x P(Y=1|X=1,m)P(x)", "wrong"),
        (SEQUENCE, "identify(P(Y | do(A), do(B)))", "P(y|do(b,a)) = Σ_l P(y|a,l,b)P(l|a)", "exact"),
    ],
)
def test_the_states_of_a_formula(text, question, answer, verdict):
    assert verdict_of(text, question, answer) == verdict


@pytest.mark.parametrize(
    ("text", "question", "answer", "verdict"),
    [
        (RARE, BOUNDS, "between 0.198 and 1.198%", "exact"),
        (RARE, BOUNDS, "0.00198 to 1.198%", "exact"),
        (RARE, BOUNDS, "0.398 to 1.198%", "wrong"),
        (COMMON, BOUNDS, "between 33 and 83 percent", "rounded"),
        (COMMON, BOUNDS, "0.33 to 83%", "rounded"),
        (INSTRUMENTS, "instruments(X; Y)", "(Z, {W}), (V, {})", "exact"),
        (INSTRUMENTS, "instruments(X; Y)", "(Z, {}), (V, {W})", "wrong"),
        (INSTRUMENTS, "instruments(X; Y)", "(Z, W); V", TO_A_PERSON),
        (INSTRUMENTS, "instruments(X; Y)", "V; Z given W; none", TO_A_PERSON),
        (PRIMER, "backdoor_set(X; Y)", "adjust for Z and C", "exact"),
        (PRIMER, "backdoor_set(X; Y)", "control for Z", "wrong"),
        (FORK, "backdoor(X; Y)", "condition on Z", "exact"),
        (FORK, "backdoor(X; Y)", "no adjustment is needed", "wrong"),
        ("X -> Y", "backdoor_set(X; Y)", "no adjustment needed", "exact"),
        (PRIMER, "is_backdoor(X; Y | Z)", "No, Z does not block X <- Z -> Y", TO_A_PERSON),
        (FORK, "is_backdoor(X; Y)", "No, it doesn't block the path X <- Z -> Y", "exact"),
        (FORK, "is_backdoor(X; Y | Z)", "Yes, it doesn't block the path X <- Z -> Y", TO_A_PERSON),
        (PROTECTIVE, "ATE(X; Y)", "E[Y(1) - Y(0)] = -0.3", "exact"),
        (PROTECTIVE, "ATE(X; Y)", "E[Y(0) - Y(1)] = -0.3", "wrong"),
        (PROTECTIVE, "ATE(X; Y)", "0.3 (protective)", TO_A_PERSON),
        (PROTECTIVE, "ATE(X; Y)", "-0.3 (an increase)", TO_A_PERSON),
    ],
)
def test_other_answers(text, question, answer, verdict):
    assert verdict_of(text, question, answer) == verdict


@pytest.mark.parametrize("answer", ["Σ_q P(y|q)", "identifiable using M as an instrument"])
def test_an_error_names_nothing_that_the_file_lacks(answer):
    with pytest.raises(symbn.SymbnError) as caught:
        symbn.check(symbn.parse(FRONT_DOOR), ALL, answer)
    assert "U1" not in str(caught.value)


FIRST = "P(y|do(x)) = Σ_z P(y|do(x),z)P(z|do(x))"
SECOND, THIRD = "= Σ_z P(y|x,z)P(z|do(x))", "= Σ_z P(y|x,z)P(z)"
EXCHANGE, DELETION = "P(y|do(x),z) = P(y|x,z)", "P(z|do(x)) = P(z)"
FOR_2, FOR_3 = r"Y ⊥ X | Z in G_{\underline{X}}", r"Z ⊥ X in G_{\overline{X}}"


def verdict_on(text, working):
    return symbn.verify(working, model=symbn.parse(text)).verdict


@pytest.mark.parametrize(
    "lead",
    [", and by rule {}", ", which by rule {}", ". Now apply rule {}:", "  (next use rule {})"],
)
@pytest.mark.parametrize(("rules", "verdict"), [((2, 3), "valid"), ((3, 2), "invalid")])
def test_a_rule_that_is_announced_for_the_next_line(lead, rules, verdict):
    one, other = map(lead.format, rules)
    assert verdict_on(FORK, f"{FIRST}{one}\n{SECOND}{other}\n{THIRD}") == verdict


@pytest.mark.parametrize(
    ("working", "verdict"),
    [
        (f"Using rules 2 and 3:\n{FIRST}\n{SECOND}\n{THIRD}", "incomplete"),
        (f"By rule 2:\n{FIRST}\n{SECOND}", "incomplete"),
        (f"By rule 2:\n{FIRST}\n{SECOND}   rule 2", "invalid"),
        (f"By rules 2 and 3:\n{EXCHANGE}\n{DELETION}", "incomplete"),
        (f"Rule 2 gives {EXCHANGE}, rule 3 gives {DELETION}.", "valid"),
        (f"Rule 3 gives {EXCHANGE}, rule 2 gives {DELETION}.", "invalid"),
        (f"{FIRST}  (condition on Z so that rule 2 applies)\n{THIRD}", "incomplete"),
        (f"{FIRST}\n{SECOND}\n{THIRD}   (rule 2, then rule 3)", "incomplete"),
        (f"{EXCHANGE}   rule 2 (rule 3 would need Y ⊥ X | Z)", "incomplete"),
        (f"{EXCHANGE}   deletion of actions", "invalid"),
        (rf"{EXCHANGE} \tag{{Rule 3}}", "invalid"),
        (f"{FIRST}\n{THIRD}   rule 2: {FOR_2}; rule 3: {FOR_3}", "valid"),
        (f"{FIRST}\n{THIRD}   {FOR_2} so rule 2; {FOR_3} so rule 3", "valid"),
        (f"{FIRST}\n{THIRD}   rule 2 and rule 3, since {FOR_2} and {FOR_3}", "valid"),
        (f"{FIRST}\n{THIRD}   rule 3: {FOR_2}; rule 2: {FOR_3}", "incomplete"),
    ],
)
def test_a_rule_is_charged_only_to_its_own_step(working, verdict):
    assert verdict_on(FORK, working) == verdict


def test_a_sum_does_not_capture_a_primed_name():
    assert verdict_on(FRONT_DOOR, "P(y|do(x')) = Σ_m Σ_x P(m|x') P(y|x,m)P(x)") == "valid"
    assert verdict_on(FRONT_DOOR, "P(y|do(x)) = Σ_m Σ_x P(m|x') P(y|x,m)P(x)") == "invalid"


@pytest.mark.parametrize("label", ["   ({})", " [{}]", r" \quad ({})", " --- (3.{})"])
def test_equations_may_be_numbered(label):
    lines = (line + label.format(at) for at, line in enumerate([FIRST, SECOND, THIRD], 1))
    assert verdict_on(FORK, working := "\n".join(lines)) == "valid"
    assert verdict_of(FORK, ONE, working) == "exact"
    assert verdict_of(FORK, ONE, ADJUSTED + label.format(2)) == "exact"


@pytest.mark.parametrize(
    "more",
    [
        "\nFinal answer: P(y|x)",
        "\nThis simplifies to P(y|x).",
        "\nwhich equals P(y|x) by total probability",
        " → P(y|x)",
        "\nAnswer: no",
        "\nSo the effect cannot be computed from the data.",
        "\nand 0.25 > 0.5",
    ],
)
def test_what_follows_a_right_equation_is_read(more):
    assert verdict_of(FORK, ONE, ADJUSTED + more) != "exact"
    assert verdict_on(FORK, ADJUSTED + more) != "valid"


def test_a_result_may_be_said_again():
    assert verdict_on(FORK, f"{ADJUSTED}\nFinal answer: Σ_z P(z)P(y|x,z)") == "valid"


@pytest.mark.parametrize(
    "reason",
    [
        "by the {}{} rule",
        "by Rule~{}",
        "(rule no. {})",
        "(rule ({}))",
        "(rule-{})",
        "do-calculus {}",
    ],
)
def test_other_spellings_of_a_rule(reason):
    assert verdict_on(FORK, f"{EXCHANGE}   {reason.format(2, 'nd')}") == "valid"
    assert verdict_on(FORK, f"{EXCHANGE}   {reason.format(3, 'rd')}") == "invalid"


def test_an_independence_in_the_original_graph():
    working = f"{EXCHANGE} by rule 2, since Y ⊥ X | Z in the original graph"
    assert verdict_on(FORK, working) == "invalid"


WIDER = "P(y|do(x)) = Σ_{z,a} P(y|x,z,a)P(z,a)"


@pytest.mark.parametrize(
    ("text", "answer", "verdict"),
    [
        (FORK, "2. Σ_z P(y|x,z)P(z)", "exact"),
        (FORK, "- Σ_z P(y|x,z)P(z)", "exact"),
        (FORK, "Σ_z P(y|x,z)P(z) = P(y|do(x))", "exact"),
        (FORK, "P(y|x) = P(y|do(x))", "wrong"),
        (FORK, "Σ_z P(Y|X,Z)P(z)", "exact"),
        (PRIMER, f"The back-door formula is {ADJUSTED}. With A too,\n{WIDER}", TO_A_PERSON),
        (PRIMER, f"In general {ADJUSTED}\n{WIDER}", TO_A_PERSON),
        (PRIMER, f"Let Z = {{A, Z}}.\n{ADJUSTED}", TO_A_PERSON),
        (PRIMER, "Σ_{z,a} P(y|x,z,a)P(z,a)\nΣ_{z,b} P(y|x,z,b)P(z,b)", TO_A_PERSON),
        (FRONT_DOOR, "P(Y|do(X)) = Σ_m Σ_x P(Y|X=x,M=m)P(X=x)P(M=m|X)", TO_A_PERSON),
        (FRONT_DOOR, "P(Y|do(X)) = Σ_m P(m|X) Σ_x P(Y|X,m)P(x)", TO_A_PERSON),
        (FRONT_DOOR, "P(Y|do(X)) = Σ_m P(m|X) Σ_x P(Y|X=x,m)P(X=x)", "exact"),
        (FRONT_DOOR, "P(y|do(x)) = Σ_M Σ_X P(y|M,X)P(X)P(M|x)", TO_A_PERSON),
        (FORK, f"{ADJUSTED} = P(y|do(x))", "exact"),
        (f"Z: 1..3\n{FORK}", "P(y|x,z)P(z) + P(y|x,z')P(z') + P(y|x,z'')P(z'')", TO_A_PERSON),
        (INSTRUMENTS, "0", "wrong"),
    ],
)
def test_other_ways_to_give_a_formula(text, answer, verdict):
    assert verdict_of(text, ONE, answer) == verdict


@pytest.mark.parametrize("question", ["backdoor(X; Y)", "backdoor_set(X; Y)"])
@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("None, because there is no back-door path", TO_A_PERSON),
        ("None, there are no confounders", TO_A_PERSON),
        ("none (no adjustment needed)", TO_A_PERSON),
        ("None. We do not need to adjust.", TO_A_PERSON),
        ("none (empty set)", TO_A_PERSON),
        ("nothing", TO_A_PERSON),
        ("None, because the confounder is hidden", "exact"),
    ],
)
def test_none_that_may_mean_the_empty_set(question, answer, verdict):
    assert verdict_of(FRONT_DOOR, question, answer) == verdict
