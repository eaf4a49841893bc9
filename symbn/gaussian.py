"""Linear Gaussian networks, and the Kalman filter.

>>> model = GaussianNetwork(
...     [normal("X", 1, variance=4), normal("Y", 1, weights={"X": 2}, sd=3)]
... )
>>> distribution(model, "X", {"Y": 5})
<Normal X: mean 41/25, variance 36/25>

`symbn.ask` answers the same questions from text, with their working.
"""

from symbn.topics.gaussian.equations import NormalEquation, normal
from symbn.topics.gaussian.functions import distribution, partial_correlation, precision
from symbn.topics.gaussian.networks import GaussianNetwork
from symbn.topics.gaussian.over_time import TemporalGaussianNetwork
from symbn.topics.gaussian.shapes import Normal, PrecisionMatrix

__all__ = [
    "GaussianNetwork",
    "Normal",
    "NormalEquation",
    "PrecisionMatrix",
    "TemporalGaussianNetwork",
    "distribution",
    "normal",
    "partial_correlation",
    "precision",
]
