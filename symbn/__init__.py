"""Exact reasoning about Bayesian and Markov networks.

>>> import symbn
>>> model = symbn.parse('''
... P(Disease) = 1/1000
... P(Test | Disease) = 95%
... P(Test | ~Disease) = .02
... ''')
>>> symbn.ask(model, "P(Disease | Test)").value
95/2093

The names in `__all__` are the public interface. The modules beneath them may change.
"""

import lazy_loader

from symbn import beyond_tables, notebook

__version__ = "0.1.0"

# The public names are listed in __init__.pyi. Each is imported when it is first used, so that a
# command loads only the code that it runs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _model_html(model):
    from symbn.render.model_display import model_html

    return model_html(model)


def _offered(part, name):
    from symbn.asking.topics import offered

    return offered(part, name)


notebook.model_html = _model_html
beyond_tables.offered = _offered
