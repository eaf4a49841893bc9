"""Messages as books write them, such as `μ_{f→B}(0)`, as the questions that they stand for."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace

from symbn.errors import ParseError, SymbnError
from symbn.marking.keys import BareKey
from symbn.marking.reading import WorkingReader
from symbn.model.events import Is, Ranging, variables_of
from symbn.model.variable import Variable
from symbn.render.notation import question_text
from symbn.topics.markov.questions import ends
from symbn.topics.markov.questions.messages import Message, Word, message_between
from symbn.topics.probability.questions.most_probable import MostProbable
from symbn.working import expressions as ex
from symbn.working.partition import Partition

_LETTERS = frozenset(("m", "M", "μ", "µ", "mu", "ν", "nu", "δ", "delta", "msg", "q", "r"))
_ARROW = r"(-+>|<-+|[→⟶←⟵]|\ to\ )"
_END = r"((?:[\w\[\], ]|\{[\w\[\], ]*\}|\([\w\[\], ]*\)){1,80}?)"
_WORD = r"(\w[\w\[\]]{0,40})"
_RAISED = r"\^(?:\{[^{}]{1,20}\}|\([^()]{1,20}\)|[^\W_]{1,9}|\*)"
_ROUND = r",[0-9]{1,9}(?=\()"
_MESSAGE = re.compile(
    rf"""(?<!\w)(?P<letter>[^\W\d_]{{1,8}})(?P<before>{_RAISED}|['*\u0303])?
    (?: _\{{{_END}{_ARROW}{_END}\}}
      | (?:_|(?<=[μµ])|(?<=\bmu))\({_END}{_ARROW}{_END}\)
      | _{_WORD}(->|→){_WORD}(?=\(|\ ?[=∝≈]|{_ROUND})
    )(?P<after>{_RAISED}|{_ROUND})?(?:\((?P<arguments>[^()]*)\))?""",
    re.VERBOSE,
)
_INDEX = r"(?:_[0-9]{1,9}|[₀-₉]{1,9})"
_PAIR = rf"{_INDEX},[0-9₀-₉]{{1,9}}"
_MARKED_TABLE = re.compile(
    rf"(?<!\w)(?:[^\W\d_]{{1,8}}\*{{0,9}}{_PAIR}|[ψφϕΨΦ]\*{{1,9}}{_INDEX})(?=\()"
)
"""`φ*_1,2` and `ψ*₁`, in which no star is a product and no comma ends a statement."""
_LIST = re.compile(r"[=∝≈:] ?[(\[<⟨][0-9][0-9*+/·×. ]*+(?:,[0-9][0-9*+/·×. ]*+)+[)\]>⟩]")
_BARE_LIST = re.compile(r"(message\([^();]*\)) ?[=:] ?([0-9][0-9./]*+(?:, [0-9][0-9./]*+)+) *$")
_UNKNOWN = "it is unclear which message this is. Write μ_{f→B}, with names of the model."


def _route(message: Message) -> tuple[object, ...]:
    return message.word, message.ends, message.given


class MessageNames:
    """They are messages of the kind that the question needs, under its evidence."""

    def __init__(self, reader: WorkingReader, key: BareKey | None) -> None:
        self._reader, self._key = reader, key
        self._model, self._names = reader.model, reader.names
        self._asked = asked = key.body if key else None
        self._given = ex.evidence_of(asked) if asked else ()
        is_max = isinstance(asked, MostProbable) or getattr(asked, "is_max", False)
        self._word: Word = "max_message" if is_max else "message"
        self._word = asked.word if isinstance(asked, Message) else self._word
        self._met: set[tuple[object, ...]] = set()

    def as_questions(self, line: str) -> str:
        """Beside messages, `(7,9)` and `7, 9` are lists of values."""
        line, count = _MESSAGE.subn(self._as_question, line)
        line = _MARKED_TABLE.sub(self._as_unreadable, line)
        if count:
            line = _BARE_LIST.sub(r"\1 = (\2)", line)
        return _LIST.sub(lambda own: own[0].replace(",", ", "), line) if self._met else line

    def _as_unreadable(self, match: re.Match[str]) -> str:
        name = re.sub("_+", "_", match[0].replace("*", "_star").replace(",", "_"))
        name = unicodedata.normalize("NFKC", name)
        self._reader.unreadable[name] = f"it is unclear which table {match[0]} is."
        return name

    def _as_question(self, match: re.Match[str]) -> str:
        sender, arrow, receiver = (own for own in match.groups()[2:-2] if own is not None)
        letter = match["letter"]
        if arrow[0] in "<←⟵":
            sender, receiver = receiver, sender
        try:
            if letter not in _LETTERS or match["before"] or match["after"]:
                raise ParseError(_UNKNOWN)
            both = self._end(sender), self._end(receiver)
            whole = message_between(self._model, self._word, *both, self._given)
            arguments = self._arguments(variables_of(*whole.arguments), match["arguments"])
        except SymbnError as error:
            name = re.sub(r"\W", "", f"{letter if len(letter) < 3 else 'μ'}_{sender}_to_{receiver}")
            self._reader.unreadable[name] = error.message
            return f"{name}({match['arguments'] or ''})"
        self._met.add(_route(whole))
        return question_text(replace(whole, arguments=arguments))

    def _end(self, text: str) -> ends.End:
        model, short = self._model, ends.squeezed(text)
        if self._model.runs_over_time:
            raise ParseError(_UNKNOWN)
        every: list[ends.End] = [*model.variables, *model.potentials]
        exact = [own for own in every if ends.squeezed(str(own)) == short]
        if found := exact or [own for own in every if re.fullmatch(ends.spellings(own), short)]:
            return found[0]
        names = re.findall(r"[\w\[\]]+", text)
        members = [
            v for name in names for v in self._names.initials(name) or [self._variable(name)]
        ]
        if len(members) == 1 and "{" not in text:
            return members[0]
        return tuple(own.name for own in model.variables if own in members)

    def _variable(self, name: str) -> Variable:
        found = self._names.find(name, states=False)
        if not isinstance(found, Variable):
            raise ParseError(_UNKNOWN)
        return found

    def _arguments(self, variables: ex.Variables, text: str | None) -> tuple[Is | Ranging, ...]:
        """States alone are in the order of the variables."""
        found: dict[Variable, Is | Ranging] = {own: Ranging(own) for own in variables}
        items = [item.strip() for item in text.split(",")] if text else []
        if items and len(items) != len(variables):
            raise ParseError("this message has other arguments.")
        for variable, item in zip(variables, items, strict=False):
            name, _, state = (part.strip() for part in item.partition("="))
            if not state and name in variable.states:
                state = name
            else:
                variable = self._variable(
                    name if self._names.find(name) else name.removeprefix("x_")
                )
            setting = self._names.setting(variable, state) if state else Ranging(variable)
            if variable not in found or not isinstance(setting, Is | Ranging):
                raise ParseError("this message has other arguments.")
            found[variable] = setting
        return tuple(found.values())

    def are_open(self, nodes: Sequence[ex.Question], is_number: bool) -> bool:
        """Whether one is a message that the writer may have rescaled, or defined otherwise.

        `is_number` says that they are set equal to one number, which may only start a list.
        """
        routes = {_route(own) for own in nodes if isinstance(own, Message)} & self._met
        if routes and is_number and ex.free_variables(nodes[0]):
            return True
        if isinstance(asked := self._asked, Message) and _route(asked) in routes and self._key:
            right = self._key.expected.value
            others = asked.other_answers(self._key.evaluator)
            if all(_as_dict(own.value) == _as_dict(right) for own in others):
                routes.remove(_route(asked))
        return bool(routes)

    def is_fixed_but_for_scale(self, node: ex.Expression) -> bool:
        """Whether all books agree on this message, up to a factor."""
        if self._given or not isinstance(self._asked, Message | Partition | ex.Probability):
            return False
        if not isinstance(node, Message) or node.word != "message" or node.given:
            return False
        sender, receiver = node.ends
        # The states that a question names may have been clamped.
        if not isinstance(self._asked, Message) and {*ex.mentioned(self._asked)} - {receiver}:
            return False
        # Some count a factor of one variable as a part of a larger one.
        scopes = {own.scope for own in self._model.potentials.values()}
        return isinstance(sender, str) and (receiver,) not in scopes


def _as_dict(value: object) -> object:
    return dict(value) if isinstance(value, Mapping) else value
