"""What a game's folder gives the pages of tracked games: the object `PLAY` in `web/<name>/play.py`.

Its `templates/play_parts.html` holds the macros that the shared templates call: `new_choices`, `rare_choices`,
`setup_fields`, `menu`, `before_hint`, `beside_hint` and `part`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from importlib import import_module
from typing import TYPE_CHECKING, Any

from scoring.errors import Phrase
from scoring.hint import Hint
from table.model import Action, Setup
from table.review import Miss
from web.boards import Board

if TYPE_CHECKING:
    from web.play.view import View


class Start(StrEnum):
    """How a new game begins."""

    TABLE = "table"
    UNDER_WAY = "under-way"
    SCREEN = "screen"  # the app deals


@dataclass(frozen=True)
class Scene:
    """One step of a replay: each seat's board and total, and what all shared, with the address that corrects it."""

    boards: Sequence[Board]
    totals: Sequence[int]
    shared: Board | None = None
    correct_url: str = ""


@dataclass(frozen=True)
class Comparison:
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
    new_setup: Callable[[Mapping[str, Any], Start], Setup]  # from the choices that all games share, and the form
    setup_changes: Callable[[Any], list[Action]]  # what the form of `setup_fields` sent
    show: Callable[["View"], str]  # the game's main page
    moment: Callable[[Any], int]  # the round or turn: a half-made choice lapses when it changes
    title: Callable[[Any], Phrase]  # of the main page
    has_move: Callable[[Any, int], bool]  # whether a seat has yet to play at this moment
    hinted: Callable[["View", int, Hint], tuple[Board, Action]]  # a seat's hint drawn, and the action that plays it
    scene: Callable[["View", Any], Scene]
    comparison: Callable[["View", Miss], Comparison]
    entry_pages: Mapping[str, str] = field(default_factory=dict)  # for a subject with its own page to tap it in


def pages_for(game: str) -> PlayPages:
    """Those of the game with this name."""
    pages: PlayPages = import_module(f"web.{game}.play").PLAY
    return pages
