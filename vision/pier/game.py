"""The stages of reading a pier."""

from collections.abc import Collection

import numpy as np

from scoring.fields import Json, Place
from scoring.pier.settings import PierSettings
from vision.crops import Crops
from vision.examples import Examples
from vision.knowledge import Knowledge
from vision.lattice import Lattice, points
from vision.learner import Query
from vision.pier import cards, lessons, naming, spread
from vision.pier.spread import Lead, Spread
from vision.pier.subjects import SUBJECT
from vision.reading import Reading, Tokens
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

    def queries(self, look: Spread, taught: Examples | None) -> list[Query]:
        return list(naming.queries(look, taught))

    def read(self, look: Spread, knowledge: Knowledge, whole_box: bool = False) -> Reading:
        known = knowledge.of(self.subject)
        recalled = known.recalled(look.faces.patches)
        chances = naming.chances(look, known.matched, recalled)
        return cards.read(look, chances, recalled, knowledge.settings(PierSettings), whole_box, bool(known.matched))

    def labelled(self, look: Spread, truth: Json, vouched: Collection[Place] | None) -> Labelled:
        tokens = self.subject.tokens(truth["rows"])
        return lessons.labelled(look, tokens, vouched, lessons.shift_to(look, tokens))

    def proved(self, reading: Reading, tokens: Tokens, vouched: Collection[Place] | None) -> Crops:
        across, down = reading.look.lattice.grid(reading.lattice.pixels(np.zeros(2))).tolist()
        shown = (set(tokens) if vouched is None else set(tokens) & set(vouched)) - reading.covered
        return lessons.labelled(reading.look, tokens, shown, (round(down), round(across))).crops

    def denied(self, lesson: Examples) -> np.ndarray:
        return lessons.with_other_numbers(lesson)


GAME: tuple[Stages, ...] = (PierStages(),)
