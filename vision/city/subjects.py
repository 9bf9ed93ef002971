"""What a photo of Shake That City can show: a city, and the shaker's drop."""

from collections.abc import Mapping, Sequence

from scoring.city import notation
from scoring.city.pieces import CUBES, EMPTY, GOALS, MAX_PLAYERS
from scoring.errors import Phrase
from scoring.fields import Place
from vision.city.models import CITY, SHAKE
from vision.finder import FoundGrid, hottest_part
from vision.subjects import Subject


class GridSubject(Subject):
    """A square of places with a letter at each."""

    side: int

    def tokens(self, rows: Sequence[str]) -> dict[Place, str]:
        return {(r, c): letter for r, row in enumerate(rows) for c, letter in enumerate(row) if letter != EMPTY}

    def rows(self, tokens: Mapping[Place, str]) -> list[str]:
        return ["".join(tokens.get((r, c), EMPTY) for c in range(self.side)) for r in range(self.side)]

    def shape(self, rows: Sequence[str]) -> tuple[int, int]:
        return self.side, self.side

    def pieces(self, rows: Sequence[str]) -> int:
        return self.side**2

    def aspects(self, label: str) -> dict[str, str]:
        return {"goal" if label in GOALS else "face": label}


class DropSubject(GridSubject):
    name = "shake"
    side = 3
    models = (SHAKE,)
    labels = {"face": tuple(CUBES)}
    most_examples = 16
    not_found = Phrase("No 3×3 block of cubes was found. If they spilled, shake again; if not, move closer.")
    heat_map = 0
    pitch_mm = 9
    usual_count = 9
    finder_pitch = 9, 44
    search_sizes = 384, 144, 704, 1024
    reach = 1
    close_pitch = 22
    close_margin = 2
    smallest_pitch = 8
    good_pitch = 15
    most_blur = 0.17
    probe_pitch = 16
    margin = 4.5

    def clean_rows(self, rows: object) -> list[str]:
        return list(notation.parse_cubes(rows))


class CitySubject(GridSubject):
    name = "city"
    side = 6
    models = (CITY,)
    labels = {"face": (*CUBES, EMPTY), "goal": GOALS}
    most_examples = 16
    not_found = Phrase("No city board was found. Photograph the whole board from above, in good light.")
    most = MAX_PLAYERS
    heat_map = 1
    pitch_mm = 26
    usual_count = 20
    finder_pitch = 14, 46
    search_sizes = 384, 224, 704
    reach = 2
    close_pitch = 24
    close_margin = 1.8
    smallest_pitch = 14
    good_pitch = 32
    most_blur = 0.085
    probe_pitch = 32
    margin = 2

    def clean_rows(self, rows: object) -> list[str]:
        return list(notation.parse_rows(rows))

    def core(self, found: FoundGrid) -> FoundGrid:
        return hottest_part(found, self.side)


BOARD = CitySubject()
DROP = DropSubject()
SUBJECTS = BOARD, DROP
