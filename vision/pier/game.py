"""What a photo of Pier 1 can show: the pier."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from scoring.errors import Phrase
from scoring.fields import Json, Place
from scoring.pier import notation
from scoring.pier.settings import PierSettings
from vision.knowledge import Knowledge, Labelled
from vision.lattice import Lattice, points
from vision.models import HIDDEN
from vision.pier import cards, lessons, spread
from vision.pier.models import DIGIT, INSPECTOR, PIER
from vision.pier.spread import Lead, Spread
from vision.reading import Reading
from vision.search import Search
from vision.subjects import Marked, Subject


class Pier(Subject[Spread]):
    name = game = "pier"
    not_found = Phrase("No pier was found. Photograph all the cards from above, in good light.")
    heat_map, pitch_mm, usual_count = 2, 66, 6
    finder_pitch, search_sizes = (30, 80), (384, 224, 704)
    reach, close_pitch, close_margin = 5, 32, 1.5
    smallest_pitch, good_pitch = 36, 60
    most_blur, probe_pitch = 0.04, 64
    margin = 3.5
    models = PIER, DIGIT
    labels = {"card": cards.TOKENS}

    def clean_rows(self, rows: object) -> list[str]:
        return notation.rows_json(notation.parse_rows(rows))

    def tokens(self, rows: Sequence[str]) -> dict[Place, str]:
        return notation.parse_tokens(list(rows))

    def rows(self, tokens: Mapping[Place, str]) -> list[str]:
        return notation.token_rows(tokens)

    def shape(self, rows: Sequence[str]) -> tuple[int, int]:
        return len(rows), len(rows[0].split())

    def shifts(self, position: Mapping[Place, str], seen: Mapping[Place, str]) -> list[Place]:
        """A pier has no border, so its frame is found by the cards that both positions have."""
        places: dict[str, list[Place]] = {}
        for place, token in position.items():
            places.setdefault(notation.from_token(token).card, []).append(place)
        votes = Counter(
            (r - a, c - b) for (r, c), token in seen.items() for a, b in places.get(notation.from_token(token).card, ())
        )
        return [shift for shift, _ in votes.most_common(2)] or [(0, 0)]

    def todays_labels(self, stored: dict[str, list[str]]) -> dict[str, list[str]]:
        """The first release labelled a card's face, inspector and number apart."""
        if "card" in stored:
            return stored
        numbers = stored.get("number", [HIDDEN] * len(stored["face"]))
        parts = zip(stored["face"], numbers, stored["inspector"], strict=True)
        tokens = [face + number.replace(HIDDEN, "") + "*" * (star == INSPECTOR) for face, number, star in parts]
        return {"card": [token if token in cards.TOKENS else HIDDEN for token in tokens]}

    def look(self, search: Search, north: str | None, marked: Marked | None) -> Spread:
        if marked:
            places = [(r, c) for r in range(marked.shape[0]) for c in range(marked.shape[1])]
            lattice = Lattice.from_corners(marked.corners, marked.shape)
            leads = {place: Lead(centre) for place, centre in zip(places, points(places), strict=True)}
        else:
            lattice, leads = spread.locate(search, self)
        return spread.look(search.picture, self, lattice, leads, north or "top")

    def read(self, look: Spread, knowledge: Knowledge) -> Reading:
        return cards.read(look, self, lessons.known_faces(knowledge), knowledge.settings(PierSettings))

    def read_set(self, look: Spread, knowledge: Knowledge) -> Reading:
        return cards.read(look, self, lessons.known_faces(knowledge), knowledge.settings(PierSettings), whole_box=True)

    def lesson(self, look: Spread, truth: Json, vouched: Collection[Place] | None, knowledge: Knowledge) -> Labelled:
        tokens = self.tokens(truth["rows"])
        shift = lessons.shift_to(look, tokens)
        lesson = lessons.labelled(look, tokens, vouched, shift)
        lessons.check(look, lesson, shift, lessons.known_faces(knowledge))
        return lesson

    def proved(self, reading: Reading, tokens: Mapping[Place, str], vouched: Collection[Place] | None) -> Labelled:
        across, down = reading.look.lattice.grid(reading.lattice.pixels(np.zeros(2))).tolist()
        return lessons.labelled(reading.look, tokens, vouched, (round(down), round(across)))


GAME: tuple[Subject, ...] = (Pier(),)
