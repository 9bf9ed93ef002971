"""What a photo of Pier 1 can show: the pier."""

from collections import Counter
from collections.abc import Mapping, Sequence

from scoring.errors import Phrase
from scoring.fields import Place
from scoring.pier import notation
from scoring.pier.cards import CARDS, FACE_DOWN, PlacedCard, is_red_vendor, number
from vision.models import HIDDEN, NOTHING
from vision.pier.models import DIGIT, INSPECTOR, NO_INSPECTOR, PIER, face_of
from vision.subjects import Subject

NO_CARD = "."
PIECES = (*CARDS, FACE_DOWN, NO_CARD)
OPTIONS = (*map(PlacedCard, PIECES), *(PlacedCard(card, True) for card in CARDS if is_red_vendor(card)))
TOKENS = tuple(notation.to_token(option) for option in OPTIONS)


def _aspects(option: PlacedCard) -> dict[str, str]:
    digit = number(option.card)
    return {
        "card": option.card,
        "face": NOTHING if option.card == NO_CARD else face_of(option.card),
        "number": NOTHING if digit is None else str(digit),
        "inspector": INSPECTOR if option.inspector else NO_INSPECTOR,
    }


_ASPECTS = dict(zip(TOKENS, map(_aspects, OPTIONS), strict=True))


class PierSubject(Subject):
    name = "pier"
    models = PIER, DIGIT
    labels = {"card": TOKENS}
    most_examples = 3
    unmatched = (NO_CARD,)  # it may be a drawn card, which is no part of the pier
    not_found = Phrase("No pier was found. Photograph all the cards from above, in good light.")
    heat_map = 2
    pitch_mm = 66
    usual_count = 6
    finder_pitch = 30, 80
    search_sizes = 384, 224, 704
    reach = 5
    close_pitch = 32
    close_margin = 1.5
    smallest_pitch = 36
    good_pitch = 60
    most_blur = 0.04
    probe_pitch = 64
    margin = 3.5

    def aspects(self, label: str) -> dict[str, str]:
        return _ASPECTS[label]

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
        return {"card": [token if token in TOKENS else HIDDEN for token in tokens]}


SUBJECT = PierSubject()
SUBJECTS = (SUBJECT,)
