"""What the trackers of all games share.

A tracker keeps what a camera has seen of one game, works out the likeliest history of the whole game from it, and
tells it as a script of actions. It never waits for an answer: later pictures amend earlier guesses.
Evidence and costs are natural logarithms of odds, so a cost of 3 means about twenty times less likely.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from scoring.errors import Phrase
from scoring.fields import Place
from table.model import Action
from vision.reading import Reading

Act = tuple[Action, ...]  # recorded together, and undone together
CLOSE = 2.5  # a rival history that costs less than this more than the likeliest is a doubt


@dataclass(frozen=True)
class Doubt:
    """Something on record that is only the likeliest of several answers.

    `places` are the ones to mark in `rows`; with none, the doubt is about the whole. It `matters` if another answer
    would change a score, and it has `lasted` once the next move has come without settling it.
    """

    subject: str
    seat: int | None
    text: Phrase
    rows: tuple[str, ...]
    places: tuple[Place, ...] = ()
    matters: bool = True
    lasted: bool = False


@dataclass(frozen=True)
class Proof:
    """At these `places`, the reading really showed these `rows`."""

    reading: Reading
    rows: list[str]
    places: list[Place]


class Tracker(Protocol):
    """Each game's tracker also has its own methods for taking readings in. `state` is the game as now on record."""

    def script(self, state: Any) -> list[Act]:
        """The likeliest history, as what to do to the state from which the tracker started or last restarted."""

    def remarks(self, state: Any) -> list[Action]:
        """What has been noticed that holds for the whole game, and is not yet on record."""

    def doubts(self, state: Any) -> list[Doubt]:
        """What is unsettled about the last script."""

    def proofs(self) -> list[Proof]:
        """What the game has confirmed about the readings taken since the last call."""

    def restart(self, state: Any, answered: Sequence[Doubt]) -> None:
        """Carries on from a state that a person has changed, or in which they have `answered` some doubts.

        Their word outranks what the table seems to show.
        """

    def close(self) -> None:
        """The game has left the table, so if it had all but ended, it has ended."""
