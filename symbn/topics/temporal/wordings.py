"""The questions of this topic in plain words, for exam papers."""

from symbn.asking.phrases import Description, Descriptions, chance
from symbn.topics.temporal.questions.stationary import Stationary

DESCRIPTIONS: Descriptions = {
    Stationary: lambda node, model: Description(chance(node.event, "stationary")),
}
