"""What a game's folder gives the shared pages: the object `GAME` in `web/<name>/game.py`.

Its `templates/` folder also holds `pieces.html` (how `parts/draw.html` draws its cells), `shapes.svg`,
and `help.html`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from scoring.errors import Phrase
from scoring.fields import Place
from scoring.games import parts_in
from web.boards import Cell


@dataclass(frozen=True)
class SubjectPages:
    """How the shared pages show one thing that a photo can show. A token is one place, in notation."""

    name: str
    game: str
    title: Phrase
    size: int | None  # of its square grid; None if it has no border, and grows
    rows: Callable[[Mapping[Place, str]], list[str]]  # tokens as notation
    cell: Callable[[str], Cell]  # one token, ready to draw
    choices: Callable[[str], Sequence[str]]  # the tokens offered for a place that now holds this one


@dataclass(frozen=True)
class GamePages:
    name: str
    title: Phrase
    subjects: tuple[SubjectPages, ...]
    stand_in_urls: Mapping[str, str]  # where the owner replaces each stand-in
    help: Callable[[], Mapping[str, object]]  # what its help.html is given


def games() -> dict[str, GamePages]:
    """Each game's pages, by its name."""
    return parts_in("web")


def subjects() -> dict[str, SubjectPages]:
    """Everything that a photo can show, by name."""
    return {subject.name: subject for game in games().values() for subject in game.subjects}
