"""What a game's folder gives these pages: the object `COPY` in `web/<name>/check.py`.

Its `templates/` folder also holds `copy.html`, whose macro `picture` draws the value of a part.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from scoring.errors import Phrase
from scoring.fields import Json, Place
from scoring.games import NAMES
from vision.reading import Reading
from web import protocol
from web.boards import Board, Cell

Tokens = Mapping[Place, str]
UNREAD = "?"  # the token of an edge tile whose goals nobody has given


@dataclass(frozen=True)
class Part:
    """Something that only the owner's box can tell. `path` names it for `calibration.changes`."""

    path: str
    title: Phrase
    url: str  # of the page on which it is entered
    until_entered: Phrase  # what the app does without it
    needed: bool = True  # false if there is a reading of the published rules to go on

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]


@dataclass(frozen=True)
class Arrangement:
    """How to lay out one subject for a photo: in words, and as an example to draw."""

    words: Phrase
    rows: list[str]


class GameCopy:
    """The methods suit a plain grid of pieces. An edge tile is one token, at the first place that it covers."""

    parts: tuple[Part, ...]
    to_teach: Mapping[str, Arrangement]  # by subject, for the first photo
    to_check: Mapping[str, Arrangement]  # for the later ones
    whole_set: str | None = None  # the subject whose first photo shows every piece in the box

    def tokens(self, reading: Reading) -> Tokens:
        return reading.tokens

    def board(self, subject: str, tokens: Tokens) -> Board:
        pages = protocol.subjects()[subject]
        return Board(pages.game, subject, {place: pages.cell(token) for place, token in tokens.items()})

    def labelled(self, subject: str, label: str) -> Cell:
        """What a lesson's label says of its piece: drawn, or else only named."""
        return protocol.subjects()[subject].cell(label)

    def edge_choices(self, place: Place) -> dict[str, Board]:
        """The tokens that the edge tile at this place can have, each drawn. Empty for any other place."""
        return {}

    def put(self, tokens: Tokens, place: Place, token: str) -> Tokens:
        return {**tokens, place: token}

    def truth(self, subject: str, tokens: Tokens) -> Json:
        """As the reader is taught it."""
        return {"rows": protocol.subjects()[subject].rows(tokens)}

    def confirmed(self, tokens: Tokens, whole_set: bool) -> None:
        """Takes whatever else a confirmed photo tells of the box."""


@cache
def copies() -> dict[str, GameCopy]:
    """By the game's name."""
    return {name: import_module(f"web.{name}.check").COPY for name in NAMES}


def copy_of(subject: str) -> GameCopy:
    return copies()[protocol.subjects()[subject].game]
