"""The score board: what a photo of a pier cannot show. `score_board.html` draws it."""

from dataclasses import dataclass, replace

from flask import Blueprint

from scoring.errors import Phrase
from scoring.pier import cards, notation
from scoring.pier.fish import Tracks
from scoring.pier.position import Pier
from scoring.pier.settings import PierSettings
from scoring.pier.words import FISH_NAMES
from web import forms
from web.services import services
from web.sightings import Sighting

MOST_MOMO = 3
LEVEL_ADDS = (
    Phrase("First game: vendors 1 to 6, in 7 turns."),
    Phrase("Level 1 adds the 7s and 8s, and lasts 12 turns."),
    Phrase("Level 2 adds MOMO and empty stalls to the first game, and lasts 12 turns."),
    Phrase("Level 3 mixes in every card, two-colour ones too, and lasts 16 turns."),
)
LEVEL_NAMES = {0: Phrase("First game"), 1: Phrase("Level 1"), 2: Phrase("Level 2"), 3: Phrase("Level 3")}
blueprint = Blueprint("score_board", __name__)
blueprint.record_once(
    lambda state: state.app.jinja_env.globals.update(
        fish_names=FISH_NAMES, level_names=LEVEL_NAMES, level_adds=LEVEL_ADDS
    )
)


@dataclass(frozen=True)
class Counters:
    """`given` once a player has set or confirmed them."""

    markers: tuple[int, ...] = (0, 0, 0, 0)
    points: int = 0
    momo_removed: int = 0
    given: bool = False

    @classmethod
    def of(cls, pier: Pier) -> "Counters":
        return cls(tuple(pier.markers), pier.points, pier.momo_removed, True)

    def tapped(self, tracks: Tracks) -> "Counters":
        """With whatever the request's tap on the score board changed."""
        markers = list(self.markers)
        if tap := forms.place("marker"):
            fish, space = tap
            if fish not in range(len(markers)) or space not in range(len(tracks.spaces[fish]) + 1):
                raise forms.malformed()
            markers[fish] = space
        points, momo = forms.number("points", 0, notation.MOST_POINTS), forms.number("momo", 0, MOST_MOMO)
        return Counters(
            tuple(markers), self.points if points is None else points, self.momo_removed if momo is None else momo, True
        )


def settings() -> PierSettings:
    return services().profile.settings(PierSettings)


def pier_of(sighting: Sighting, counters: Counters) -> Pier:
    """A sighting as a position, on the owner's tracks. A marker past the end of a shortened track stays on its last space."""
    own, placed = settings(), notation.from_tokens(sighting.tokens)
    markers = tuple(min(marker, len(track)) for marker, track in zip(counters.markers, own.tracks.spaces, strict=True))
    pier = Pier({}, markers=markers, points=counters.points, momo_removed=counters.momo_removed).with_cards(placed)
    left = max(0, cards.INSPECTORS - len(pier.inspectors))
    return replace(pier, inspectors_left=left, tracks=own.tracks, rules=own.rules)
