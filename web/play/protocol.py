"""What a game's folder gives the pages of games: the object `PLAY` in `web/<name>/play.py`.

Its `templates/play_parts.html` holds the macros that the shared templates call: `new_choices`, `rare_choices`,
`setup_detail`, `setup_fields`, `menu` and `part`.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from scoring.errors import Phrase
from scoring.fields import Place
from table.review import Miss
from table.tracker.evidence import Said, Shot
from web.boards import Board
from web.play.view import View


@dataclass(frozen=True)
class Notice:
    """Something that needs a look, with a link to `url`, or a button that `posts` there."""

    id: str
    text: Phrase
    label: Phrase | str = ""
    url: str = ""
    posts: bool = False
    tone: str = "warn"


@dataclass(frozen=True)
class Editable:
    """A board, a drop or a pier as the editor shows it. It asks for the places `to_fill` one by one."""

    subject: str
    tokens: Mapping[Place, str]
    board: Board  # with every place that can be changed
    doubtful: Collection[Place]
    shot: Shot | None
    said: Callable[[Place, str], Said]  # the word that puts a token on a place
    to_fill: Collection[Place] = ()


@dataclass(frozen=True)
class Scene:
    """One step of a replay: each seat's board, and what all shared."""

    boards: Sequence[Board]
    shared: Board | None = None


@dataclass(frozen=True)
class BetterMove:
    """A move that was played, beside a better one."""

    title: Phrase
    played: Board
    better: Board


@dataclass(frozen=True)
class PlayPages:
    """Where a function takes `Any`, it is that game's own state, or a frame of its replay."""

    seats: range  # how many may play
    own_subject: str  # what lies before each seat; any other subject is shared by all
    variants: Mapping[Any, Phrase]  # the name of each `State.variant`
    parts: Mapping[str, Phrase]  # the name of each part of a score
    choices: Callable[[], Mapping[str, Any]]  # of a new game: what its form sent, or what this phone last chose
    setup_words: Callable[[View], list[Said]]  # what the form of `setup_fields` changed
    show: Callable[[View], str]  # the game's main page
    title: Callable[[Any], Phrase]  # of that page
    notices: Callable[[View], list[Notice]]  # the game's own questions
    board: Callable[[View, int], Board]  # a seat's, small
    editable: Callable[[View, str], Editable]  # by its subject
    scene: Callable[[View, Any], Scene]
    comparison: Callable[[View, Miss], BetterMove]


def pages_for(game: str) -> PlayPages:
    """Those of the game with this name."""
    pages: PlayPages = import_module(f"web.{game}.play").PLAY
    return pages
