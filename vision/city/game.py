"""The stages of reading a city, and the shaker's drop."""

from abc import abstractmethod
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from calibration.plan import NORTHS
from scoring.city import notation
from scoring.fields import Json, Place
from vision import errors, quality
from vision.city import bonus, grid, models, squares, subjects
from vision.city.squares import Square
from vision.knowledge import Knowledge
from vision.lattice import Lattice, points
from vision.learner import Query
from vision.models import HIDDEN, NOTHING
from vision.reading import Reading
from vision.ridge import Fits
from vision.search import Search
from vision.stages import Labelled, Stages
from vision.subjects import Marked

_MOST_HIDDEN = 0.45  # the share of a grid's places
_MOST_BARE = 3  # places that may look like bare table


class _GridStages(Stages[Square]):
    subject: subjects.GridSubject

    @abstractmethod
    def _locate(self, search: Search) -> Square: ...

    def _cut(self, search: Search, lattice: Lattice) -> Square:
        return squares.cut(search.picture, self.subject.models[0], self.subject.side, lattice)

    def look(self, search: Search, north: str | None, marked: Marked | None) -> Square:
        side = self.subject.side
        square = (
            self._cut(search, Lattice.from_corners(marked.corners, (side, side))) if marked else self._locate(search)
        )
        quality.check_view(search.picture, self.subject.name, square.lattice, points(models.inside(side)))
        if square.count(HIDDEN) > _MOST_HIDDEN * side**2:
            raise errors.covered()
        if square.count(NOTHING) > _MOST_BARE:
            raise self.subject.absent()
        return square.turned(NORTHS.index(north)) if north else self._north_first(search, square)

    def _north_first(self, search: Search, square: Square) -> Square:
        return square.turned(search.quarters_to_north(square.lattice))

    def queries(self, look: Square, fits: Fits) -> list[Query]:
        return [squares.query(look, self.subject, fits)]

    def read(self, look: Square, knowledge: Knowledge, whole_box: bool = False) -> Reading:
        known = knowledge.of(self.subject)
        faces = squares.query(look, self.subject, known.fits)
        return squares.read(look, faces, known.recalled(look.seen.patches[look.inside]))

    def labelled(self, look: Square, truth: Json, vouched: Collection[Place] | None) -> Labelled:
        return Labelled(squares.labelled(look, self.subject.tokens(truth["rows"]), vouched), look.places)


class DropStages(_GridStages):
    subject = subjects.DROP

    def _locate(self, search: Search) -> Square:
        return grid.drop(search, self.subject)


class CityStages(_GridStages):
    subject = subjects.BOARD

    def _locate(self, search: Search) -> Square:
        return self._cut(search, grid.city(search, self.subject))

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

    def queries(self, look: Square, fits: Fits) -> list[Query]:
        return [*super().queries(look, fits), bonus.query(look, fits)]

    def read(self, look: Square, knowledge: Knowledge, whole_box: bool = False) -> Reading:
        flipped = bonus.flipped(look)
        goals = bonus.goals(look, flipped, knowledge.of(self.subject)) if flipped else ()
        return replace(super().read(look, knowledge), goals=goals, flipped=flipped)

    def labelled(self, look: Square, truth: Json, vouched: Collection[Place] | None) -> Labelled:
        lesson = super().labelled(look, truth, vouched)
        if stated := notation.parse_bonus(truth.get("bonus")):
            lesson.crops.labels["goal"] = bonus.labels(look, stated.goals)
        return lesson


GAME: tuple[Stages, ...] = CityStages(), DropStages()
