"""Every variable's posterior, given what has been clicked."""

from functools import lru_cache

from symbn.algebra.numbers import ZERO, Value
from symbn.asking.arguments import read_evidence
from symbn.asking.asking import ask
from symbn.asking.pictures.marked_evidence import identified, open_decisions_above
from symbn.errors import SymbnError
from symbn.inference.conditioned import Options
from symbn.inference.marginals import Marginals
from symbn.inference.updating import interventions
from symbn.model.base import Model
from symbn.model.causal_graph import CausalGraph
from symbn.model.names import state_text
from symbn.model.variable import Variable
from symbn.render.notebook import abridged_html
from symbn.render.pictures.models import decimal_label
from symbn.render.values import value_text
from symbn.topics.probability.questions.marginals import marginals_of
from symbn.web.jobs.form import Form, Reply, failure
from symbn.web.jobs.sliders import Sliders
from symbn.working.evaluation import Evaluator

_ROOM = 26


def _event(variable: Variable, state: str) -> str:
    return f"{variable}={state_text(variable.state(state))}"


def _probability(event: str, given: list[str]) -> str:
    return f"P({event} | {', '.join(given)})" if given else f"P({event})"


@lru_cache(maxsize=8)
def _distributions(model: Model, evidence: str, memory: int) -> Marginals:
    """Of the variables on which no open decision has an effect, and that the numbers settle."""
    given = read_evidence(model, evidence) if evidence else ()
    if isinstance(model, CausalGraph):
        return identified(Evaluator(model, Options(max_memory=memory)), given)
    if model.is_continuous:
        return {}
    waiting = open_decisions_above(model.intervened(interventions(given, model)))
    defined = tuple(own for own in model.variables if own.name not in waiting)
    return marginals_of(Evaluator(model, Options(max_memory=memory)), defined, given)


def _exact(value: Value) -> str:
    """As much as fits on a card. The middle of a longer numerator and denominator is left out."""
    text = value_text(value)
    if len(text) <= _ROOM:
        return text
    if not value.is_Rational:
        return f"{text[: _ROOM - 1]}…"
    return "/".join(n if len(n) < 12 else f"{n[:5]}…{n[-5:]}" for n in text.split("/"))


def _bar(value: Value, prior: Value) -> Reply:
    """The floats only say how long a bar is."""
    return {
        "exact": _exact(value),
        "decimal": decimal_label(value),
        "share": float(value),
        "prior": float(prior),
    }


def posteriors(form: Form) -> Reply:
    """`evidence` has rows of a variable, its state, and `see` or `do`."""
    shown, clicked = form.shown, form.rows("evidence", 3)
    # A choice is made, and not observed.
    clicked = [
        (name, state, "do" if name in shown.choices else how) for name, state, how in clicked
    ]
    seen = [_event(shown.variable(name), state) for name, state, how in clicked if how != "do"]
    done = [f"do({_event(shown.variable(n), state)})" for n, state, how in clicked if how == "do"]
    watched = shown.variable(form.text("watched"))
    target = _event(watched, watched.true_state) if watched.true_state else str(watched)
    questions = {"watchedHtml": _probability(target, done + seen)}
    if watched.name in shown.choices and shown.utilities:
        chosen = f"do({watched}="
        others = [own for own in done + seen if not own.startswith(chosen)]
        questions["watchedHtml"] = f"EU({watched}=*{' | ' if others else ''}{', '.join(others)})"
    if seen:
        questions["evidenceHtml"] = _probability(", ".join(seen), done)
    sliders = Sliders(shown.symbols, shown.region, form.pairs("values"))
    reply: Reply = {"question": questions["watchedHtml"], "sliders": sliders.described()}
    try:
        model = sliders.applied_to(shown)
        found = _distributions(model, ", ".join(done + seen), form.max_memory)
        priors = _distributions(model, "", form.max_memory)
        reply["bars"] = [
            [
                _bar(found[v][s], priors[v][s] if v in priors else ZERO)
                for s in v.states
                if v in found
            ]
            for v in shown.with_arrows_alone.variables
        ]
        for key, question in questions.items():
            answer = ask(model, question, max_memory=form.max_memory)
            reply[key] = abridged_html(answer.blocks(abridge=True))
    except SymbnError as error:
        # The sliders stay, since they are one way out of it.
        error.place = None
        reply["problem"] = failure(error)
    return reply
