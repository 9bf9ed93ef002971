"""What a game's folder gives the shared code: the object `GAME` in `table/<name>/game.py`."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from scoring.errors import Phrase
from scoring.fields import Json
from scoring.games import parts_in
from scoring.hint import Hint
from table.model import Action, Setup, State
from table.review import Review
from table.seen import Finding, Seen


class GamePart(Protocol):
    """One game's part of this layer. Where a method takes `Any`, it is that game's own set-up, state or settings."""

    name: str
    title: Phrase
    subjects: tuple[str, ...]  # what a photo of this game can show
    actions: Sequence[type[Action]]  # the shared ones too
    catalogue_id: int | None  # on BoardGameGeek
    variants_compare: bool  # whether scores of different variants may be averaged together

    def parse_setup(self, data: Json, settings: Any) -> Setup:
        """A set-up from a form's JSON. Raises BadInput."""

    def start(self, setup: Any) -> State:
        """The state before anything is recorded."""

    def finished_table(self, positions: Sequence[Any], names: Sequence[str], settings: Any) -> State:
        """A game of which only the final positions were seen."""

    def interpret(self, state: Any, seen: Sequence[Seen], correcting: bool = False) -> Finding:
        """What these things mean for the game. With `correcting`, they are what the record should have held."""

    def hints(self, state: Any, seat: int) -> Sequence[Hint]:
        """The best few moves; none if the seat has no move to make. Slow enough to belong in the worker."""

    def review(self, state: Any, seat: int) -> Review | None:
        """None if the app saw none of the seat's moves. Slow enough to belong in the worker."""

    def told(self, event: Json, before: Any) -> Phrase:
        """An event as a sentence that names its player."""

    def stored(self, state: Any) -> dict[str, Any]:
        """A state as JSON, under keys of which an action changes few: the log keeps only those that change."""

    def restored(self, stored: Json) -> State:
        """Reads `stored`, without asking the rules anything."""

    def exported(self, state: Any) -> dict[str, Any]:
        """The export's `setup` and `positions`, and any fields of the game's own."""

    def format_1_states(self, setup: Json, events: Sequence[Json], first: int) -> Iterator[State]:
        """The states that format 1 gave: after the `first` so many events, and after each further one.

        Raises BadInput if they are not what format 1 could have written.
        """


def part_for(game: str) -> GamePart:
    """The part of the game with this name."""
    return parts_in("table")[game]
