"""The layout of a symbol: `alpha` as α, and `theta_B_true__A_false` as the entry that it names."""

import re

from symbn.model.names import quoted
from symbn.render import boxes as bx
from symbn.render.boxes import BAR, COMMA, Box
from symbn.render.dialect import Dialect
from symbn.render.events import Events

GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "zeta": "ζ", "eta": "η",
    "theta": "θ", "iota": "ι", "kappa": "κ", "lambda": "λ", "mu": "μ", "nu": "ν", "xi": "ξ",
    "pi": "π", "rho": "ρ", "sigma": "σ", "tau": "τ", "upsilon": "υ", "phi": "φ", "chi": "χ",
    "psi": "ψ", "omega": "ω", "Gamma": "Γ", "Delta": "Δ", "Theta": "Θ", "Lambda": "Λ", "Xi": "Ξ",
    "Pi": "Π", "Sigma": "Σ", "Upsilon": "Υ", "Phi": "Φ", "Psi": "Ψ", "Omega": "Ω",
}  # fmt: skip

_NUMBERED = re.compile(rf"([^\W\d_]|{'|'.join(GREEK)})(?:_?([0-9]+))?")
_SETTING = re.compile(r"([^_]+)_([^_]+)")


def entry(dialect: Dialect, event: Box, given: Box) -> Box:
    inside = event if given == bx.EMPTY else bx.row(event, BAR, given)
    if dialect.is_typeset:
        return bx.Script(bx.name("θ"), inside)
    return bx.call(bx.word("θ"), inside)


def _setting(dialect: Dialect, spelled: str) -> Box | None:
    events = Events(dialect)
    if spelled in dialect.cast.settings:
        return events.event(dialect.cast.settings[spelled])
    match = _SETTING.fullmatch(spelled)
    return bx.row(events.name(match[1]), bx.tight("="), events.state(match[2])) if match else None


def symbol(dialect: Dialect, name: str) -> Box:
    if name.startswith("theta_") and not dialect.is_typed:
        spelled = name.removeprefix("theta_").split("__")
        settings = [box for piece in spelled if (box := _setting(dialect, piece))]
        if len(settings) == len(spelled):
            return entry(dialect, settings[0], bx.between(COMMA, settings[1:]))
    if not dialect.is_typeset:
        return bx.name(quoted(name))
    match = _NUMBERED.fullmatch(name)
    if match is None:
        return bx.name(name)
    letter = bx.name(GREEK.get(match[1], match[1]))
    return bx.Script(letter, bx.number(match[2])) if match[2] else letter


def factor_name(dialect: Dialect, name: str) -> Box:
    """On paper, `f1` and `phi_AB` get a subscript."""
    head, _, index = name.partition("_")
    if dialect.is_typeset and index and (len(head) == 1 or head in GREEK):
        return bx.Script(bx.name(GREEK.get(head, head)), Events(dialect).name(index))
    return symbol(dialect, name) if dialect.is_typeset else Events(dialect).name(name)
