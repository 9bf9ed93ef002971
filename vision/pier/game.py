"""The stages of reading a pier."""

from collections.abc import Collection

import numpy as np

from scoring.fields import Json, Place
from scoring.pier.settings import PierSettings
from vision.examples import Examples
from vision.knowledge import Knowledge
from vision.lattice import Lattice, points
from vision.learner import Query
from vision.pier import cards, lessons, naming, spread
from vision.pier.spread import Lead, Spread
from vision.pier.subjects import SUBJECT
from vision.reading import Reading
from vision.ridge import Fits
from vision.search import Search
from vision.stages import Labelled, Stages
from vision.subjects import Marked


class PierStages(Stages[Spread]):
    subject = SUBJECT

    def look(self, search: Search, north: str | None, marked: Marked | None) -> Spread:
        if marked:
            places = [(r, c) for r in range(marked.shape[0]) for c in range(marked.shape[1])]
            lattice = Lattice.from_corners(marked.corners, marked.shape)
            leads = {place: Lead(centre) for place, centre in zip(places, points(places), strict=True)}
        else:
            lattice, leads = spread.locate(search, self.subject)
        return spread.look(search.picture, self.subject, lattice, leads, north or "top")

    def queries(self, look: Spread, fits: Fits) -> list[Query]:
        return list(naming.queries(look, fits))

    def read(self, look: Spread, knowledge: Knowledge, whole_box: bool = False) -> Reading:
        known = knowledge.of(self.subject)
        recalled = known.recalled(look.faces.patches)
        chances = naming.chances(look, known.fits, recalled)
        return cards.read(look, chances, recalled, knowledge.settings(PierSettings), whole_box)

    def labelled(self, look: Spread, truth: Json, vouched: Collection[Place] | None) -> Labelled:
        return lessons.labelled(look, self.subject.tokens(truth["rows"]), vouched)

    def denied(self, lesson: Examples) -> np.ndarray:
        return lessons.with_other_numbers(lesson)


GAME: tuple[Stages, ...] = (PierStages(),)
