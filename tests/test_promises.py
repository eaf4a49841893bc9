"""Pins the public surface to `promises.txt`.

A line of that file never goes or changes, as users' programs rely on it. One is added when
something is made public on purpose. Members of classes that it leaves out are internal.
"""

import inspect
import json
import shlex
import shutil
from collections import defaultdict
from pathlib import Path

import click
import pytest

import symbn
import symbn.causal
import symbn.decisions
import symbn.gaussian
import symbn.markov
import symbn.testing
from symbn.cli.main import main

PROMISED = Path(__file__).with_name("promises.txt").read_text(encoding="utf-8").splitlines()

MODULES = symbn, symbn.causal, symbn.decisions, symbn.gaussian, symbn.markov, symbn.testing

JSON_RUNS = [
    "ask disease_test.bn 'P(Disease | Test)' 'P(Disease=*)' 'mpe(Test)' --steps",
    "ask sprinkler.bn 'P(Cloudy | Wet, do(Rain))'",
    "ask murder.bn 'P(david | factor(david: k))'",
    "ask sampling.bn 'transition(Cloudy, Rain | Sprinkler, Wet)' 'sample(.31, .58, .04 | Wet)'",
    "ask asia.bn 'dsep(Asia, {Dyspnoea}, Smoker)' 'Asia _|_ Smoker | Dyspnoea' 'blanket(Either)'",
    "ask junction_tree.bn jointree 'is_jointree({A, T})' treewidth pc undirected_imap",
    "ask factor_tree.bn 'belief(x1; 1)'",
    "ask take_umbrella.bn 'MEU()' 'policy(Umbrella)'",
    "ask used_car.bn 'policy(Buy)'",
    "ask umbrella.bn 'particles(Rain[0] = (T, F) | Umbrella[1]; move: (.1, .9))'",
    "ask lipid_study.bn 'identify(Took; Improved)' 'bounds(ACE(Took; Improved))'",
    "ask napkin.bn 'P(Y | do(X)) = P(Y | X)' 'P(X | do(Y)) = P(X)'",
    "ask gaussian_chain.bn 'P(X1, X2)' precision",
    "check napkin.bn 'identify(X; Y)' 'P(y | x)'",
    "verify typed.derivation --model napkin.bn",
    "check disease_test.bn 'P(Disease | Test)' 0.00095 --steps",
    "prove 'X _|_ W | Z, Y' --given 'X _|_ Y, W | Z'",
    "prove 'X _|_ Y | Z' --given 'X _|_ Y'",
    "verify typed.proof",
    "verify typed.working --model disease_test.bn",
    "verify partial.working --model disease_test.bn --question 'P(Test)'",
    "axioms sprinkler.bn",
    "learn cancer.csv --model cancer.bn --steps",
    "learn candy.csv --model candy.bn --iterations 1",
    "learn candy.csv --model candy.bn",
    "learn weather.csv --structure chow-liu",
    "learn weather.csv --structure best",
    "sample sprinkler.bn 'P(Rain | Wet)' --seed 1 -n 100",
    "grade quiz.bn quiz_answers.csv",
]
# Their keys are the user's own names, or the wording of the working.
OPAQUE = {"assignments", "moved", "steps"}
KEYED_BY_LABEL = {"marks"}


def promised(kind):
    return {line for line in PROMISED if line.startswith(f"{kind} ")}


def arguments(function):
    bare = [
        parameter.replace(
            annotation=parameter.empty,
            default=parameter.empty if parameter.default is parameter.empty else ...,
        )
        for name, parameter in inspect.signature(function).parameters.items()
        if name != "self" and not name.startswith("_")
    ]
    return str(inspect.Signature(bare)).replace("=Ellipsis", "=…")


def members(kind):
    fields = getattr(kind, "__dataclass_fields__", ())
    for name in {*dir(kind), *fields} - {*dir(Exception), *dir(dict)}:
        if not name.startswith("_"):
            member = getattr(kind, name, None)
            yield name + (arguments(member) if callable(member) else "")


def python_surface():
    for module in MODULES:
        for name in module.__all__:
            thing, line = getattr(module, name), f"python {module.__name__}.{name}"
            is_made_by_users = inspect.isclass(thing) and thing.__module__.startswith("symbn.model")
            yield line + (arguments(thing) if inspect.isroutine(thing) or is_made_by_users else "")
            if inspect.isclass(thing):
                yield from (f"{line}.{member}" for member in members(thing))


def command_surface():
    context = click.Context(main)
    for name in main.list_commands(context):
        yield f"command {name}"
        for option in main.get_command(context, name).params:
            if isinstance(option, click.Option):
                spellings = " ".join([*option.opts, *option.secondary_opts])
                choices = "|".join(map(str, getattr(option.type, "choices", ())))
                yield f"command {name} {spellings} {choices}".rstrip()


def keys(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from keys(item, path)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield path + key
            if key in KEYED_BY_LABEL:
                yield from keys(list(item.values()), f"{path}{key}.*.")
            elif key not in OPAQUE:
                yield from keys(item, f"{path}{key}.")


def json_surface(run):
    Path("typed.proof").write_text("A _|_ B, C  given\nA _|_ B | C\nB _|_ C\n", encoding="utf-8")
    Path("typed.working").write_text("P(Disease) = 1/1000 = 1/2\n", encoding="utf-8")
    Path("partial.working").write_text("not Disease _|_ Test\nP(Test) =\n", encoding="utf-8")
    Path("typed.derivation").write_text("P(x | do(y)) = P(x)  rule 3\n", encoding="utf-8")
    found = defaultdict(set)
    for line in JSON_RUNS:
        command, *words = shlex.split(line)
        result = run(command, *words, "--json")
        assert result.exit_code != 2, result.output
        for printed in result.stdout.splitlines():
            found[command].update(keys(json.loads(printed)))
    return {f"json {command} {key}" for command, own in found.items() for key in own}


def is_kept_by(old, new):
    """A function may gain keyword arguments that have a default."""
    olds, news = (line.removesuffix(")").split(", ") for line in (old, new))
    olds += [] if "*" in olds else ["*"]
    added = [own for own in news if own not in olds]
    are_optional = all(own.endswith("=…") and "*" in news[: news.index(own)] for own in added)
    return [own for own in news if own in olds] == olds and are_optional


def test_python_names_and_arguments():
    kept = promised("python") & set(python_surface())
    for line in promised("python") - kept:
        assert any(is_kept_by(line, own) for own in kept), line


def test_no_name_is_public_by_accident():
    listed = {line.split()[1].partition("(")[0] for line in promised("python")}
    for module in MODULES:
        assert {f"{module.__name__}.{name}" for name in module.__all__} <= listed


def test_commands_and_options():
    """An option may gain choices. Its earlier line then stays, as the start of the new one."""
    now = set(command_surface())
    widened = {old for old in promised("command") if any(own.startswith(f"{old}|") for own in now)}
    assert now == promised("command") - widened


def test_json_keys(run, examples):
    shutil.copytree(examples, ".", dirs_exist_ok=True)
    assert json_surface(run) == promised("json")


@pytest.mark.parametrize("command", sorted({line.split()[1] for line in promised("command")}))
def test_a_mistyped_option_is_bad_input(run, command):
    result = run(command, "--no-such-option")
    assert result.exit_code == 2
    assert "--no-such-option" in result.stderr
