"""What a game's folder gives the shared pages: the object `GAME` in `web/<name>/game.py`.

Its `templates/` folder also holds `pieces.html` (how `parts/draw.html` draws its cells), `shapes.svg`,
and `help.html`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from scoring.errors import Phrase
from scoring.fields import Json, Place
from scoring.games import parts_in
from web.boards import Board, Cell

if TYPE_CHECKING:
    from web.sightings import Sighting


@dataclass(frozen=True)
class SubjectPages:
    """How the shared pages show and edit one thing that a photo can show. A token is one place, in notation."""

    name: str
    game: str
    title: Phrase
    size: int | None  # of its square grid; None if it has no border, and grows
    first_places: tuple[Place, ...]  # asked for one by one when it is tapped in with no photo
    rows: Callable[[Mapping[Place, str]], list[str]]  # tokens as notation
    cell: Callable[[str], Cell]  # one token, ready to draw
    choices: Callable[[str], Sequence[str]]  # the tokens offered for a place that now holds this one
    draw: Callable[["Sighting"], Board]
    # Where tiles lie round its edge: the page that sets one (given a slot, the way back and the tile's number),
    # and the `bonus` that a lesson learns from them.
    edge_url: Callable[[str, str, int], str] | None = None
    edge_goals: Callable[["Sighting"], Json | None] | None = None


@dataclass(frozen=True)
class GamePages:
    """`score` and `hint` take in what a new photo shows of this game, and return the address to go to."""

    name: str
    title: Phrase
    subjects: tuple[SubjectPages, ...]
    stand_in_urls: Mapping[str, str]  # where the owner replaces each stand-in
    stand_ins: Callable[[], list[str]]  # those that the owner has not replaced yet
    score: Callable[[list["Sighting"]], str]
    hint: Callable[[list["Sighting"]], str]
    help: Callable[[], Mapping[str, object]]  # what its help.html is given


def games() -> dict[str, GamePages]:
    """Each game's pages, by its name."""
    return parts_in("web")


def subjects() -> dict[str, SubjectPages]:
    """Everything that a photo can show, by name."""
    return {subject.name: subject for game in games().values() for subject in game.subjects}
