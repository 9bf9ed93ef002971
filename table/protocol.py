"""What a game's folder gives the shared code: the object `GAME` in `table/<name>/game.py`."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from scoring.errors import Phrase
from scoring.fields import Json
from scoring.games import parts_in
from table.record.state import Setup, State
from table.review import Review
from table.tracker.evidence import Evidence, Fitted, Picture, Said


class GamePart(Protocol):
    """One game's part of this layer. Where a method takes `Any`, it is that game's own set-up, state or settings."""

    name: str
    title: Phrase
    subjects: tuple[str, ...]  # what a photo of this game can show
    catalogue_id: int | None  # on BoardGameGeek
    variants_compare: bool  # whether scores of different variants may be averaged together

    def parse_setup(self, data: Json, settings: Any) -> Setup:
        """A new set-up from a form's JSON. Raises BadInput."""

    def start(self, setup: Any) -> State:
        """The state before there is any evidence."""

    def fit(self, state: Any, picture: Picture, meant: bool) -> Fitted | None:
        """A picture as evidence for this game; None if it shows another. A player may say that it is `meant` for it."""

    def tell(self, base: Any, evidence: Sequence[Evidence]) -> State:
        """The tracker: the likeliest game that goes on from `base`, with its doubts. It uses no clock and no files."""

    def sequel(self, state: Any) -> Said | None:
        """What the app itself must say next, as when it deals."""

    def confirmed(self, state: Any, seat: int) -> list[Said]:
        """What a player says by calling the seat's doubtful places right."""

    def events(self, state: Any) -> list[Json]:
        """What happened at the table, in order, as exports list it."""

    def told(self, event: Json, state: Any) -> Phrase | None:
        """One of those events, or what was said, as a sentence; None if it is nothing of this game's own."""

    def review(self, state: Any, seat: int) -> Review | None:
        """None if the app saw none of the seat's moves. Slow enough to belong in the worker."""

    def stored(self, state: Any) -> dict[str, Any]:
        """A state as JSON, under keys of which a move changes few: the log keeps only those that change."""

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


def part_showing(picture: Picture, preferred: GamePart | None = None) -> GamePart | None:
    """The game of which a picture shows the most pieces; or the `preferred` one, if it shows any of those."""

    def pieces(part: GamePart) -> int:
        return sum(len(one.tokens) + one.was_read for one in picture.sightings if one.subject in part.subjects)

    best = preferred if preferred and pieces(preferred) else max(parts_in("table").values(), key=pieces)
    return best if pieces(best) else None
