"""Typed rows in which an empty place was left as spaces, so that the cards would otherwise slide together."""

import re
from collections.abc import Sequence
from itertools import pairwise

from scoring.errors import BadInput, Phrase, Term

EMPTY = "."
_CARD_WIDTH = 2  # characters, as in "R1"


def split_rows(rows: Sequence[str]) -> list[list[str]]:
    """The tokens of each row, with EMPTY wherever rows that line up leave a place blank.

    Extra spaces mean nothing otherwise. Raises BadInput for a gap that may or may not be a place.
    """
    found = [list(re.finditer(r"\S+", row)) for row in rows]
    plain = [[token[0] for token in row] for row in found]
    filled = [row for row in found if row]
    strides = [b.start() - a.start() for row in found for a, b in pairwise(row) if len(a[0]) >= _CARD_WIDTH]
    is_rectangle = len({len(row) for row in filled}) == 1
    if len(filled) < 2 or (is_rectangle and any(EMPTY in row for row in plain)):
        return plain
    pitch = min(strides, default=_CARD_WIDTH + 1)
    margin = min(row[0].start() for row in filled)
    if all((token.start() - margin) % pitch == 0 for row in found for token in row):
        columns = [{(token.start() - margin) // pitch: token[0] for token in row} for row in found]
        return [[row.get(column, EMPTY) for column in range(max(row, default=-1) + 1)] for row in columns]
    _refuse_doubtful_gaps(found, pitch, margin)
    return plain


def _refuse_doubtful_gaps(rows: list[list[re.Match[str]]], pitch: int, margin: int) -> None:
    """A wide gap stands out only where the fullest rows have none. Otherwise the spacing is merely loose."""

    def has_wide_gap(row: list[re.Match[str]]) -> bool:
        return any(b.start() - a.end() >= pitch for a, b in pairwise(row))

    longest = max(map(len, rows))
    if any(has_wide_gap(row) for row in rows if len(row) == longest):
        return
    for n, row in enumerate(rows):
        if has_wide_gap(row) or (row and row[0].start() - margin >= pitch):
            field = Term(f"rows[{n}]", Phrase("Row {row}", row=n + 1))
            raise BadInput('{field} has a gap of spaces. Write "." for each empty place.', field=field)
