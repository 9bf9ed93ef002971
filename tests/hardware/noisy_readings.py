"""Feeds the trackers with made-up readings, and records what they make of them, with no pictures at all."""

from types import SimpleNamespace

import numpy as np
from device.recorder import Recorder
from table.city.tracking import CityTracker
from table.keeper import Keeper
from table.pier.spares import Colours
from table.pier.tracking import PierTracker

from scoring.city.board import CELLS
from scoring.pier.cards import CARDS
from table.album import Album
from table.record.store import Games
from vision.lattice import Lattice
from vision.reading import Reading, tokens_of

_PIER_TOKENS = [*CARDS, *(card + "*" for card in CARDS if card[0] in "RX" and card[1].isdigit()), "."]
_TOKENS = {"city": "HSFPR.", "shake": "HSFPR", "pier": _PIER_TOKENS}


def reading(subject, rows, misread=None, **fields):
    """`misread` gives some places another token, and the chance that the reader puts on it."""
    truth, misread = tokens_of(subject, list(rows)), misread or {}
    width = len(rows[0].split() if subject == "pier" else rows[0])
    chances = {}
    for place in np.ndindex(len(rows), width):
        chances[place] = dict.fromkeys(_TOKENS[subject], 1e-4) | {truth.get(place, "."): 1.0}
        if place in misread:
            token, chance = misread[place]
            chances[place] |= {truth.get(place, "."): 1 - chance, token: chance}
    gap = " " if subject == "pier" else ""
    best = [gap.join(max(chances[r, c], key=chances[r, c].get) for c in range(width)) for r in range(len(rows))]
    return Reading(subject, best, list(misread), Lattice(np.diag([60.0, 60, 1])), chances, **fields)


class Table:
    """A stored game, and a camera that is told what it sees."""

    def __init__(self, home, setup, guessed=False):
        self.home, self.keeper, self.now = home, Keeper(Games(home)), 0.0
        self.games = self.keeper.games
        self.id = self.games.create(setup)
        self.switch_on(guessed)

    def switch_on(self, guessed=False):
        game = self.games.get(self.id)
        self.tracker = CityTracker(game.state, guessed) if game.setup.game == "city" else PierTracker(game.state)
        follower = SimpleNamespace(tracker=self.tracker, latest=lambda subject, seat: None)
        self.recorder = Recorder(self.keeper, Album(self.home), game, follower)

    @property
    def game(self):
        return self.games.get(self.id)

    @property
    def state(self):
        return self.game.state

    @property
    def questions(self):
        return self.keeper.questions(self.id)

    def record(self):
        self.now += 1
        self.recorder.heed(self.game)
        self.recorder.record()

    def board(self, seat, rows, misread=None, contrast=1, **fields):
        look = np.array([np.full((4, 3), ".HSFPR".index(rows[r][c]) * (-1) ** (r + c), float) for r, c in CELLS])
        look[:, 2:] = 0  # most of a board looks the same throughout
        self.tracker.see_board(
            seat, reading("city", rows, misread, **fields), look * contrast, self.now - 0.5, self.now
        )
        self.record()

    def drop(self, rows, misread=None):
        self.tracker.see_drop(reading("shake", rows, misread), self.now)
        self.record()

    def pier(self, rows, misread=None, spares=None, **fields):
        """With `spares`, the picture has two colours: the inspectors', and another."""
        cards = {place: np.array([50 * ("*" in token), 900]) for place, token in tokens_of("pier", rows).items()}
        colours = None if spares is None else Colours(cards, np.array([48 * spares, 90_000]))
        self.tracker.see(reading("pier", rows, misread, **fields), colours)
        self.record()

    def clear(self):
        self.tracker.close()
        self.record()
