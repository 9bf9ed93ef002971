"""What a photo of Shake That City can show: a city, and the shaker's drop."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from calibration.plan import NORTHS
from scoring.city import notation
from scoring.city.pieces import CUBES, GOALS, MAX_PLAYERS
from scoring.errors import Phrase
from scoring.fields import Json, Place
from vision import errors, quality
from vision.city import bonus, grid, lessons, models, squares
from vision.city.examples import Examples
from vision.city.models import CITY, SHAKE
from vision.city.squares import Square
from vision.finder import Found
from vision.knowledge import Knowledge, Labelled
from vision.lattice import Lattice, points
from vision.models import HIDDEN, NOTHING, Model
from vision.reading import EMPTY, Reading
from vision.search import Search
from vision.subjects import Marked, Subject

_MOST_HIDDEN = 0.45  # the share of a grid's places
_MOST_BARE = 3  # places that may look like bare table


class _Grid(Subject[Square]):
    """A square of places with a letter at each."""

    game = "city"
    side: int
    model: Model
    views: int

    def tokens(self, rows: Sequence[str]) -> dict[Place, str]:
        return {(r, c): letter for r, row in enumerate(rows) for c, letter in enumerate(row) if letter != EMPTY}

    def rows(self, tokens: Mapping[Place, str]) -> list[str]:
        return ["".join(tokens.get((r, c), EMPTY) for c in range(self.side)) for r in range(self.side)]

    def shape(self, rows: Sequence[str]) -> tuple[int, int]:
        return self.side, self.side

    @abstractmethod
    def _locate(self, search: Search) -> Lattice: ...

    def look(self, search: Search, north: str | None, marked: Marked | None) -> Square:
        lattice = Lattice.from_corners(marked.corners, (self.side, self.side)) if marked else self._locate(search)
        quality.check_view(search.picture, self.name, lattice, points(models.inside(self.side)))
        square = squares.cut(search.picture, self.model, self.side, lattice, self.views)
        if square.count(HIDDEN) > _MOST_HIDDEN * self.side**2:
            raise errors.covered()
        if square.count(NOTHING) > _MOST_BARE:
            raise self.absent()
        return square.turned(NORTHS.index(north)) if north else self._north_first(search, square)

    def _north_first(self, search: Search, square: Square) -> Square:
        return square.turned(search.quarters_to_north(square.lattice))

    def _taught(self, knowledge: Knowledge) -> dict[str, Examples]:
        def learn() -> dict[str, Examples]:
            known = [*knowledge.lessons(self.model).values(), *knowledge.proved(self.model)]
            return {heading: Examples(self.model, known, heading) for heading in ("face", "goal")}

        return knowledge.learned(self.model, learn)

    def read(self, look: Square, knowledge: Knowledge) -> Reading:
        return squares.read(look, self._taught(knowledge)["face"])

    def _goals(self, truth: Json) -> Sequence[str | None]:
        return ()

    def lesson(self, look: Square, truth: Json, vouched: Collection[Place] | None, knowledge: Knowledge) -> Labelled:
        lesson = lessons.labelled(look, self.tokens(truth["rows"]), vouched, self._goals(truth))
        lessons.check(look, lesson, self._taught(knowledge)["face"])
        return lesson

    def proved(self, reading: Reading, tokens: Mapping[Place, str], vouched: Collection[Place] | None) -> Labelled:
        return lessons.labelled(reading.look, tokens, vouched, ())


class Drop(_Grid):
    name, side, model, views = "shake", 3, SHAKE, 4
    models = (SHAKE,)
    labels = {"face": tuple(CUBES)}
    not_found = Phrase("No 3×3 block of cubes was found. If they spilled, shake again; if not, move closer.")
    heat_map, pitch_mm, usual_count = 0, 9, 9
    finder_pitch, search_sizes = (9, 44), (384, 144, 704, 1024)
    reach, close_pitch, close_margin = 1, 22, 2
    smallest_pitch, good_pitch = 8, 15
    most_blur, probe_pitch = 0.17, 16
    margin = 4.5

    def clean_rows(self, rows: object) -> list[str]:
        return list(notation.parse_cubes(rows))

    def _locate(self, search: Search) -> Lattice:
        return grid.drop(search, self)


class City(_Grid):
    name, side, model, views = "city", 6, CITY, 2
    models = (CITY,)
    labels = {"face": (*CUBES, EMPTY), "goal": GOALS}
    not_found = Phrase("No city board was found. Photograph the whole board from above, in good light.")
    most = MAX_PLAYERS
    heat_map, pitch_mm, usual_count = 1, 26, 20
    finder_pitch, search_sizes = (14, 46), (384, 224, 704)
    reach, close_pitch, close_margin = 2, 24, 1.8
    smallest_pitch, good_pitch = 14, 32
    most_blur, probe_pitch = 0.085, 32
    margin = 2

    def clean_rows(self, rows: object) -> list[str]:
        return list(notation.parse_rows(rows))

    def core(self, found: Found) -> Found:
        return grid.hottest_part(found, self.side)

    def _locate(self, search: Search) -> Lattice:
        return grid.city(search, self)

    def _north_first(self, search: Search, square: Square) -> Square:
        """The bonus tiles lie along the north and west sides."""
        evidence = bonus.north_evidence(square)
        quarters = int(evidence.argmax())
        if evidence[quarters] > bonus.CLEAR_NORTH:
            square = square.turned(quarters)
            search.souths.append(square.lattice.axes(np.zeros((1, 2)))[0, 1])
            return square
        square = super()._north_first(search, square)
        possible = evidence[quarters] > bonus.POSSIBLE_NORTH
        return replace(square, other_north=(quarters - square.quarters) % 4) if possible else square

    def read(self, look: Square, knowledge: Knowledge) -> Reading:
        flipped = bonus.flipped(look)
        goals = bonus.goals(look, flipped, self._taught(knowledge)["goal"]) if flipped else ()
        return replace(super().read(look, knowledge), goals=goals, flipped=flipped)

    def _goals(self, truth: Json) -> Sequence[str | None]:
        stated = notation.parse_bonus(truth.get("bonus"))
        return stated.goals if stated else ()

    def details(self, reading: Reading) -> dict[str, Any]:
        fields: dict[str, Any] = {"bonus_flipped": list(reading.flipped)} if reading.flipped else {}
        if reading.goals:
            # Only a whole set of goals may pass for a position's `bonus`.
            name = "bonus" if all(reading.goals) else "bonus_seen"
            fields[name] = {"columns": list(reading.goals[:6]), "rows": list(reading.goals[6:])}
        return fields


GAME: tuple[Subject, ...] = (City(), Drop())
