"""What a game's folder gives the command line: the object `GAME` in `tablescore/<name>/game.py`."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from scoring.fields import Json


class GameText(Protocol):
    """One game's flags, examples and answers, as text for people."""

    examples: dict[str, str]  # by command, for `--help`
    score_flags: dict[str, dict[str, Any]]  # by field: argparse's options for what a photo does not show
    cell_width: int  # characters for each place of a drawn grid

    def cells(self, row: str) -> list[str]:
        """The places of one of a position's `rows`."""

    def details(self, position: Json) -> list[str]:
        """Lines that go under the drawn grid."""

    def move(self, move: Json) -> str:
        """A move, with the row and column numbers of the drawn grid."""

    def remarks(self, answer: Json) -> list[str]:
        """What else an answer of `moves` or `hint` says."""

    def summary(self, score: Json) -> list[str]:
        """The lines that end a score."""


def places(listed: Iterable[Sequence[int]]) -> str:
    """Places as the drawn grid numbers them: `0,1 0,2`."""
    return " ".join(f"{row},{column}" for row, column in listed)


def points(value: int | None) -> str:
    """Points, or a question mark where the answer withholds them."""
    return "?" if value is None else str(value)
