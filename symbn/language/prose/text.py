"""From a whole text to its claims."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from symbn import limits
from symbn.errors import SymbnError, TooLarge
from symbn.language.prose.aliases import without_aliases
from symbn.language.prose.claims import Chain, Claim, Ranges, Unread
from symbn.language.prose.formulas import grouped
from symbn.language.prose.layout import passages
from symbn.language.prose.lexicon import Lexicon
from symbn.language.prose.markup import Line, plain_lines
from symbn.language.prose.pieces import Piece, bracketed, spelling, split
from symbn.language.prose.sentences import Context, claims_of, names_given
from symbn.language.prose.tables import with_tables_as_cells

_RANGING = re.compile(
    r"^ *Here (?P<names>[^=]{1,2000}?)\sstands?\sfor\seach\sof\s(?:its|their)\sstates", re.MULTILINE
)
_STATES = re.compile(r"\b(\w++)\([0-9,]++\)")
_DECIMAL_COMMA = re.compile(r"(?<![\w.,=(|])0,[0-9]+(?![.0-9])")


def _unwrapped(text: str) -> str:
    """The sentence on ranging names is put on its first line. All lines keep their numbers."""
    text = re.sub(r"\r\n?", "\n", text)
    return _RANGING.sub(lambda own: " ".join(own[0].split()) + "\n" * own[0].count("\n"), text)


def _with_states_apart(text: str, lexicon: Lexicon) -> str:
    """In `C(0,1,1)`, an entry of a factor, no comma is a decimal point."""
    return _STATES.sub(
        lambda own: own[0].replace(",", ", ") if lexicon.is_factor(own[1]) else own[0], text
    )


def _check_size(count: int) -> None:
    if count > limits.EQUATIONS:
        raise TooLarge(f"working may have {limits.EQUATIONS:,} lines and equations at most.")


def _passage_claims(pieces: Sequence[Piece], context: Context, is_margin: bool) -> list[Claim]:
    try:
        return list(claims_of(grouped(bracketed(pieces), context.lexicon), context, is_margin))
    except SymbnError as error:
        return [Unread(spelling(pieces), pieces[0].line, error.message)]


def _claims(lines: Sequence[Line], lexicon: Lexicon) -> Iterator[Claim]:
    has_commas = any(_DECIMAL_COMMA.search(line.text) for line in lines)
    cells = with_tables_as_cells(lines, lexicon.names)
    rows = [(cell.row, list(split(cell.line, has_commas, lexicon.choices))) for cell in cells]
    _check_size(len(rows) + sum(p.kind in ("relation", "perp") for _, own in rows for p in own))
    for _, pieces in rows:
        lexicon.learn(names_given(pieces))
    context = Context(lexicon)
    for context.row, alike in groupby((row for row in rows if row[1]), key=lambda row: row[0]):
        for passage in passages([pieces for _, pieces in alike], lexicon):
            yield from _passage_claims(passage.pieces, context, is_margin=False)
            yield from _passage_claims(passage.margin, context, is_margin=True)


def read_claims(text: str, source: str, lexicon: Lexicon) -> list[Claim]:
    """In the order of the text. Only a text that is too large is an error."""
    if len(text) > limits.WORKING_CHARACTERS:
        raise TooLarge(f"working may have {limits.WORKING_CHARACTERS:,} characters at most.")
    claims: list[Claim] = []
    lines = []
    for own in plain_lines(_unwrapped(text), source):
        if isinstance(own, Unread):
            claims.append(own)
        elif ranging := _RANGING.match(own.text):
            claims.append(Ranges(tuple(re.split(", | and ", ranging["names"])), own.number))
            lines.append(Line(own.number, own.text[ranging.end() :]))
        else:
            plain = without_aliases(lexicon.with_questions(own.text), lexicon)
            lines.append(Line(own.number, _with_states_apart(plain, lexicon)))
        _check_size(len(lines) + len(claims))
    claims += _claims(lines, lexicon)
    _check_size(sum(isinstance(claim, Chain) for claim in claims))
    return sorted(claims, key=lambda claim: claim.line)
