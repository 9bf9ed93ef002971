"""What a game's folder gives the shared code: the object `GAME` in `scoring/<name>/game.py`."""

from collections.abc import Sequence
from typing import Any, Protocol, Self, TypeVar

from scoring.errors import Phrase
from scoring.fields import Json

Answer = dict[str, Any]


class Settings(Protocol):
    """What the owner's copy of one game says where the published rules are silent. Made bare, it is as shipped.

    The games share one stored document, so each game's JSON keys must differ from every other's.
    """

    @classmethod
    def parse(cls, data: Json) -> Self:
        """Reads `to_json` or `spelled_out`. Whatever is null or left out is as shipped. Raises BadInput."""

    def to_json(self) -> dict[str, Any]:
        """What the owner has set, with every stand-in left out, so that a better one can replace it."""

    @property
    def stand_ins(self) -> list[str]:
        """The names of those that the owner has not replaced."""

    def spelled_out(self) -> dict[str, Any]:
        """Every value, with `stand_ins` naming those that are stand-ins. No later release changes its meaning."""


S = TypeVar("S", bound=Settings)


class SettingsSource(Protocol):
    """Gives the settings of whichever game is asked for, as `Profile.settings` does."""

    def __call__(self, settings_type: type[S], /) -> S: ...


def shipped(settings_type: type[S], /) -> S:
    """The source of settings where there is no profile."""
    return settings_type()


class GameRules(Protocol[S]):
    """One game's answers to JSON questions. Every method raises BadInput for a malformed question."""

    name: str
    subjects: tuple[str, ...]  # what a photo of this game can show; the one that has a score is called `name`
    settings_type: type[S]
    letters: str  # every character that its rows are written with
    piece_pattern: str  # a regular expression for one place of a typed row, in capitals
    words: dict[str, str]  # what people type for a piece in place of its letters, in lower case
    stand_ins: dict[str, Phrase]  # by name: what to say beside a score that rests on it
    needs: dict[str, Phrase]  # by its name in `incomplete`: what to say in place of a total that waits for it

    def subject_of(self, rows: Sequence[str]) -> str:
        """Which of `subjects` these rows, which have no spaces, look like."""

    def is_whole(self, rows: Sequence[Sequence[str]]) -> bool:
        """Whether these typed rows are enough for a position, so that what follows a blank line is another."""

    def without_padding(self, cells: list[list[str]]) -> list[list[str]]:
        """A spreadsheet's cells, less the blank ones that it saves beyond the grid."""

    def position(self, question: Json, settings: S) -> Answer:
        """The question's position in clean notation, with every place where the question has it."""

    def score(self, question: Json, settings: S) -> Answer: ...

    def moves(self, question: Json, settings: S) -> Answer: ...

    def play(self, question: Json, settings: S) -> Answer:
        """Raises IllegalMove too."""

    def hint(self, question: Json, settings: S) -> Answer: ...

    def winners(self, questions: Sequence[Json], settings: S) -> Answer:
        """`winners`, the indexes of the best positions after the tie-breaks, and `why`, which says what decided it."""
