"""What `prove` and `verify` give back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from symbn.asking.shapes.base import ValueTable, as_json
from symbn.model.joint import Joint
from symbn.model.statement import Statement
from symbn.proof.kernel.derivations import Method
from symbn.render.style import Format
from symbn.render.working import Working
from symbn.working.records import About, Block

Verdict = Literal["proved", "refuted", "unknown"]


@dataclass(frozen=True, repr=False, kw_only=True)
class _Result:
    method: Method | None = None
    """The strongest that a proof used."""
    needs_positivity: bool = False
    """Whether the proof holds only for strictly positive distributions."""
    _shown: Sequence[Block] = field(compare=False)

    def blocks(self) -> list[Block]:
        return list(self._shown)

    def render(self, format: Format = "text", **style: Any) -> str:
        """As text, markdown, latex or html. `style` takes the options of the command line."""
        return Working(self._shown).render(format, **style)

    def __repr__(self) -> str:
        return self.render()


@dataclass(frozen=True, repr=False, kw_only=True)
class Implication(_Result):
    """Whether a goal follows from the premises. It is true in an `if` just when it was proved."""

    goal: str
    """As it was understood."""
    verdict: Verdict
    counterexample: Joint | None = None
    _working: About = field(compare=False)
    """The records of which replay made the blocks that are shown."""

    @property
    def proof(self) -> str | None:
        """Text that `verify` accepts."""
        return self.render() if self.verdict == "proved" else None

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        data: dict[str, Any] = {"goal": self.goal, "verdict": self.verdict}
        if self.verdict == "proved":
            positivity = {"needs_positivity": self.needs_positivity}
            return data | {"method": self.method, **positivity, "proof": self.proof}
        if self.counterexample is None:
            return data | {"message": self.render()}
        names = tuple(variable.name for variable in self.counterexample.variables)
        return data | {"counterexample": as_json(ValueTable(names, self.counterexample.worlds))}


@dataclass(frozen=True, repr=False, kw_only=True)
class Verification(_Result):
    """Whether a typed proof is right. It is true in an `if` just when it is."""

    verdict: Literal["valid", "invalid", "incomplete"]
    message: str
    """What the proof shows, or which line fails and why."""
    line: int | None = None
    """The first that fails or else was not read, counted from 1. None if no line is at fault."""
    conclusion: Statement | None = None
    premises: tuple[Statement, ...] = ()
    """Those that the conclusion rests on."""

    def __bool__(self) -> bool:
        return self.verdict == "valid"

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        data = {"verdict": self.verdict, "message": self.message}
        if self.verdict != "valid":
            return data | {"line": self.line}
        return data | {
            "conclusion": str(self.conclusion),
            "premises": list(map(str, self.premises)),
            "method": self.method,
            "needs_positivity": self.needs_positivity,
        }
