"""The questions of this topic in plain words, for exam papers."""

from symbn.asking import phrases as say
from symbn.asking.phrases import Description, Descriptions, Tasks, fill, sentences
from symbn.model.base import Model
from symbn.topics.learning.learn import criterion_for
from symbn.topics.learning.on_data.calls import DataCall, DataQuery
from symbn.topics.learning.on_data.graphs import _BestGraph, _BestTree
from symbn.topics.learning.on_data.measures import _Elbo, _Likelihood, _Score
from symbn.topics.learning.on_data.models import _NumberOnModel, _OnModel
from symbn.topics.probability.wordings import ANY_TIE
from symbn.working import expressions as ex
from symbn.working.records import Text, Typed

_NATURAL = "Use natural logarithms."
_READING = {
    "count": "In the file, the column {} says how often each row occurs.",
    "missing": "In the file, {} marks a missing value.",
    "hidden": "Treat {} as hidden.",
}


def _data(call: DataCall) -> Text:
    return fill("the data in {}", Typed(call.name))


def _reading(call: DataCall) -> Text:
    options = ((_READING[key], value) for key, value in call.options if key in _READING)
    return sentences(*(fill(template, Typed(value)) for template, value in options))


def _score(name: str, ess: str | None) -> tuple[str, str]:
    """What a score is called, and what it is taken to be."""
    if name == "bic":
        return "BIC score", (
            "The score is the maximised log-likelihood minus (k/2) ln N, for k free parameters "
            "and N cases, with natural logarithms."
        )
    prior = "a Dirichlet prior that has a count of 1 for every table entry"
    if name == "bdeu":
        prior = f"a prior of equivalent sample size {ess or 1}"
    meaning = f"The score is the marginal likelihood itself, not its logarithm, under {prior}."
    return f"{'K2' if name == 'k2' else 'BDeu'} score", meaning


def _chosen_score(call: DataCall, model: Model) -> tuple[str, str]:
    """Unless the question names one, the score depends on the data."""
    score, ess = call.option("score"), call.option("ess")
    return _score(score or criterion_for(call.paired(model).cases.data, None, ess).name, ess)


def _likelihood(node: DataQuery, model: Model) -> Description:
    is_log = node.call.word == "loglikelihood"
    noun = fill("the {}likelihood of the model for {}", "log-" if is_log else "", _data(node.call))
    cases = "Take the cases in one fixed order, with no multinomial coefficient."
    return Description(noun, (), sentences(cases, _NATURAL if is_log else "", _reading(node.call)))


def _graph_score(node: DataQuery, model: Model) -> Description:
    name, meaning = _score(node.call.word.removesuffix("_score"), node.call.option("ess"))
    noun = fill("the {} of the graph for {}", name, _data(node.call))
    return Description(noun, (), sentences(meaning, _reading(node.call)))


def _elbo(node: DataQuery, model: Model) -> Description:
    source: Text = ("the model's own posterior",)
    if name := node.call.option("q"):
        template = "the model in {}, conditioned on what the case shows of its variables"
        source = fill(template, Typed(name))
    noun = fill("the evidence lower bound (ELBO) of the model, summed over {}", _data(node.call))
    guess = fill("As the distribution of the unobserved values in each case, use {}.", source)
    return Description(noun, (), sentences(guess, _NATURAL, _reading(node.call)))


def _best_tree(question: DataQuery, model: Model) -> Text:
    asked = fill("Find the Chow–Liu tree for {}, and list its edges.", _data(question.call))
    return sentences(asked, ANY_TIE, _reading(question.call))


def _best_graph(question: DataQuery, model: Model) -> Text:
    name, meaning = _chosen_score(question.call, model)
    asked = fill("Find a DAG that has the highest {} for {}.", name, _data(question.call))
    return sentences(asked, meaning, "List its arrows.", ANY_TIE, _reading(question.call))


def _structure(call: DataCall, model: Model) -> Text:
    if call.option("structure") == "chow-liu":
        template = "Take the Chow–Liu tree for {}, with its edges pointing away from {}."
        return fill(template, _data(call), call.paired(model).cases.data.variables[0])
    name, meaning = _chosen_score(call, model)
    template = "Take the DAG that has the highest {} for {}. {}"
    if call.option("structure") == "climb":
        template = "From the given graph, climb greedily by the {} for {} to a local maximum. {}"
    return fill(template, name, _data(call), meaning)


def _learning(call: DataCall, model: Model) -> Text:
    """How the learned model is made."""
    pseudocount, steps = call.option("pseudocount"), call.option("iterations")
    smoothing = ""
    if pseudocount:
        entries, _, count = pseudocount.rpartition(":")
        which = f"the table entries for {entries}" if entries else "every table entry"
        smoothing = f", adding a pseudocount of {count.strip()} to {which}"
    method = "by counting" if pseudocount else "by maximum likelihood"
    start = ""
    if steps:
        method = f"by {steps} iteration{'' if steps == '1' else 's'} of EM"
        start = "Start from the given tables."
        if any(table.is_bare for table in model.tables.values()):
            start = "Start from the given tables, and from uniform ones where none are given."
            if call.paired(model).cases.data.hidden:
                start = f"Start from random tables, drawn with the seed {call.option('seed') or 0}."
    return sentences(
        _structure(call, model) if call.option("structure") else (),
        fill("Learn the network's tables from {} {}{}.", _data(call), method, smoothing),
        start,
        _reading(call),
    )


def _number_on_model(node: _NumberOnModel, model: Model) -> Description:
    call, asked = node.call, node.made.question
    assert isinstance(asked, ex.Expression)
    inner = say.describe(asked, node.made.model)
    if call.word == "empirical":
        template = "the value that the relative frequencies in {} give to {}"
        noun, setting = fill(template, Typed(call.name), inner.in_full), _reading(call)
    else:
        noun, setting = (
            fill("the learned model's value of {}", inner.in_full),
            _learning(call, model),
        )
    return Description(noun, sentences(setting, inner.setting), inner.conventions)


def _find_on_model(node: _NumberOnModel, model: Model) -> Text:
    own = _number_on_model(node, model)
    may_lack = node.call.word == "learned" and not node.call.option("pseudocount")
    closing = "If the data leave it undefined, say so." if may_lack else ""
    return sentences(own.setting, fill("Find {}.", own.noun), own.conventions, closing)


def _claim_on_model(question: _OnModel, model: Model) -> Text:
    call, made = question.call, question.made
    setting = sentences(_learning(call, model), "What follows is about the learned model.")
    if call.word == "empirical":
        template = "Take the relative frequencies in {} as the distribution."
        setting = sentences(fill(template, Typed(call.name)), _reading(call))
    return sentences(setting, say.task(made.question, made.model))


TASKS: Tasks = {
    _BestTree: _best_tree,
    _BestGraph: _best_graph,
    _OnModel: _claim_on_model,
    _NumberOnModel: _find_on_model,
}
DESCRIPTIONS: Descriptions = {
    _Likelihood: _likelihood,
    _Score: _graph_score,
    _Elbo: _elbo,
    _NumberOnModel: _number_on_model,
}
