"""The real watch loop, over a table whose readings a test dictates.

Its pixels are painted from those readings, mistakes included, with grain and a stray shadow. So they tell the tracker
nothing that the reader did not see.
"""

from dataclasses import replace

import numpy as np

from calibration.profile import Profile
from device.eye import Eye, Spotted
from device.watcher import Watcher
from scoring.pier.cards import CARDS
from table.album import Album
from table.record.store import Games
from table.worker import Worker
from vision import areas
from vision.lattice import Lattice
from vision.reader import Reader
from vision.reading import Reading, tokens_of

_PIER_TOKENS = [*CARDS, *(card + "*" for card in CARDS if card[0] in "RX" and card[1].isdigit()), "."]
_TOKENS = {"city": "HSFPR.", "shake": "HSFPR", "pier": _PIER_TOKENS}
_SIZE = np.array([480, 360])
_PITCHES = {"city": 18, "shake": 12, "pier": 24}
_BOARD_CORNERS = ((30, 30), (350, 30), (350, 230), (30, 230))
_TABLE = np.array([150, 150, 150])
_COLOURS = {
    "H": (40, 40, 220),
    "S": (220, 90, 30),
    "F": (20, 20, 20),
    "P": (40, 190, 40),
    "R": (240, 240, 240),
    "B": (220, 90, 30),
}
_INSPECTOR = (0, 220, 250)
_SHADOW = 0.7


def reading(subject, rows, corner, misread=None, **fields):
    """`misread` gives some places another token, and the chance that the reader puts on it."""
    truth = tokens_of(subject, list(rows))
    misread = misread or {}
    width = len(rows[0].split() if subject == "pier" else rows[0])
    chances = {}
    for place in np.ndindex(len(rows), width):
        chances[place] = dict.fromkeys(_TOKENS[subject], 1e-5) | {truth.get(place, "."): 1.0}
        if place in misread:
            token, chance = misread[place]
            chances[place] |= {truth.get(place, "."): 1 - chance, token: chance}
    gap = " " if subject == "pier" else ""
    best = [gap.join(max(chances[r, c], key=chances[r, c].get) for c in range(width)) for r in range(len(rows))]
    pitch = _PITCHES[subject]
    lattice = Lattice(np.array([[pitch, 0, corner[0]], [0, pitch, corner[1]], [0, 0, 1.0]]))
    return Reading(subject, best, list(misread), lattice, chances, **fields)


def _square(frame, centre, side):
    left, top = (np.array(centre) - side / 2).astype(int)
    return frame[top : top + side, left : left + side]


class _DictatedEye(Eye):
    def __init__(self, things):
        super().__init__(Reader(), Worker(), lambda: None)
        self._things = things

    def search(self):
        self.bare = not self._things
        return [Spotted(one, self.frame, one.lattice) for _, one in sorted(self._things.items())]

    def read(self, subject, area, north, without=()):
        inside = (found for found in self.search() if areas.holds(area, found.centre / _SIZE))
        return next((found for found in inside if found.reading.subject == subject), None)


class Table:
    """With no `setup`, the camera starts the game itself. `spares` are the inspectors that lie by the pier."""

    def __init__(self, home, setup=None):
        self.home = home
        self.now = 0.0
        self.contrast = 1.0
        self.spares = 0
        self._things = {}
        self._shadows = {}  # the place of each thing that is in shadow
        self._rng = np.random.default_rng(0)
        if setup:
            Games(home).create(replace(setup, watched=True))
        self.switch_on()

    def switch_on(self):
        """As after a restart, with nothing in memory."""
        self.games = Games(self.home)
        self.album = Album(self.home / "photos")
        self.watcher = Watcher(self.games, Reader(), Profile(self.home / "profile"), self.album, Worker())
        self.watcher._eye = _DictatedEye(self._things)

    @property
    def game(self):
        return self.games.watched(demo=False)

    @property
    def state(self):
        return self.game.state

    @property
    def doubtful(self):
        return self.state.result.doubtful

    @property
    def questions(self):
        return [doubt for doubt in self.state.open_doubts if doubt.is_due]

    def say(self, *words):
        self.games.add(self.game.id, *words)

    def lay_out(self, *boards):
        """Clockwise from the top left, in place of those that were there."""
        for seat in range(len(_BOARD_CORNERS)):
            self._things.pop(("city", seat), None)
        for seat, rows in enumerate(boards):
            self._things["city", seat] = reading("city", rows, _BOARD_CORNERS[seat])
        self._show()

    def board(self, seat, rows, misread=None, **fields):
        self._show(seat, reading("city", rows, _BOARD_CORNERS[seat], misread, **fields))

    def drop(self, rows, misread=None):
        self._show(0, reading("shake", rows, (225, 170), misread))

    def pier(self, rows, misread=None, **fields):
        self._show(0, reading("pier", rows, (120, 60), misread, **fields))

    def clear(self):
        self._things.clear()
        self._show()

    def wait(self, seconds):
        self.now += seconds
        self.watcher.see(self._frame, self.now)

    def _show(self, number=None, thing=None):
        """A hand passes over the thing, and then the table lies still for long enough to be searched."""
        if thing:
            self._things[thing.subject, number] = thing
            self._shadows[thing.subject, number] = self._rng.integers(len(thing.chances))
        still = self._painted()
        self._frame = still.copy()
        if thing:
            _square(self._frame, thing.lattice.pixels(np.ones(2)), 40)[:] = (90, 120, 250)
        self.wait(1)
        self._frame = still
        for _ in range(3):
            self.wait(1)

    def _painted(self):
        frame = np.full((*_SIZE[::-1], 3), _TABLE, np.float32)
        for key, thing in self._things.items():
            pitch = _PITCHES[thing.subject]
            ground = _TABLE * (0.85 if thing.subject == "city" else 1)
            for number, (place, chances) in enumerate(thing.chances.items()):
                likely = {token: chance for token, chance in chances.items() if chance > 0.01}
                colour = sum(chance * np.array(_COLOURS.get(token[0], ground)) for token, chance in likely.items())
                centre = thing.lattice.matrix[:2] @ (*place[::-1], 1)
                _square(frame, centre, pitch)[:] = ground + (colour - ground) * self.contrast
                if max(likely, key=likely.get).endswith("*"):
                    _square(frame, centre, 10)[:] = _INSPECTOR
                if number == self._shadows.get(key):
                    _square(frame, centre, pitch)[:] *= _SHADOW
            for piece in thing.nearby:
                _square(frame, piece.centre, pitch)[:] = _COLOURS.get(piece.token[0], 0)
        for spare in range(self.spares):
            _square(frame, (20, 100 + 20 * spare), 10)[:] = _INSPECTOR
        frame += 2 * self._rng.standard_normal((*frame.shape[:2], 1), np.float32)
        return frame.clip(0, 255).astype(np.uint8)
