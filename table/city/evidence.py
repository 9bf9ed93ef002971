"""What the pictures of one board say about when each cell got a tile, and which."""

import bisect
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from scoring.city.board import CELLS
from scoring.city.pieces import CUBES, EMPTY
from vision.reading import Reading

LETTERS = tuple(CUBES)
FIRM = 2.5  # the odds of a tile, or of none, that count as plainly seen
_MOST_ODDS = 5.0  # no single reading is trusted further than this
_LEAST_CHANCE = 0.01  # that a tile is of a colour which the reader rules out
_RULED_OUT = 0.05
_REPEAT_WEIGHT, _MOST_WEIGHT = 0.25, 1.5  # a cell that looks the same is misread the same, so repeats add little
_LOOK_CHANGED, _LOOK_UNCHANGED = 1.0, -4.0  # evidence that a tile came just when a cell's look did or did not change
_LIFTED = -2.0  # the most evidence for a tile in a cell that has since plainly been emptied
_LEAST_CHANGE, _NOISE_TIMES = 0.07, 2.5  # in log brightness; and against the quieter cells of the same picture
_PLAINLY_OTHER, _FAINT = 0.8, 0.3  # a change in a cell's chance of being empty; and the share of a change then needed
_UNKNOWN = np.array([0.5 / len(LETTERS)] * len(LETTERS) + [0.5])


class BoardEvidence:
    """Pictures are numbered from 0, and cells in reading order."""

    def __init__(self) -> None:
        self.times: list[float] = []
        self._since: list[float] = []
        self._odds: list[np.ndarray] = []  # of a tile, for each cell
        self._letters: list[np.ndarray] = []  # log chances of each colour, given a tile
        self._changed: list[np.ndarray] = []
        self.look: np.ndarray | None = None
        self._empty = np.full(len(CELLS), _UNKNOWN[-1])  # each cell's chance of being empty, when it last showed
        self._record: list[int] = []  # the board on record, as columns of the chances
        self._held: dict[int, str] = {}  # a person's word on a cell, which holds until the cell looks different
        self._named: dict[int, str] = {}  # a person's word on a tile's colour, which holds for good

    def add(self, reading: Reading, look: np.ndarray, since: float, at: float) -> None:
        """The board as read at time `at`, having lain untouched until `since`. `look` has each cell's colours."""
        hidden = np.array([cell in reading.covered for cell in CELLS])
        chances = np.array([[reading.chances[cell].get(x, 0) for x in (*LETTERS, EMPTY)] for cell in CELLS])
        chances[hidden] = _UNKNOWN
        changed, first = self._changes(look, np.abs(chances[:, -1] - self._empty) > _PLAINLY_OTHER), self.look is None
        self.look = look if self.look is None else np.where(hidden[:, None, None], self.look, look)
        self._empty = np.where(hidden, self._empty, chances[:, -1])
        if first and self._record:  # no picture to compare with, so only a plain difference counts as a change
            changed |= chances[np.arange(len(CELLS)), self._record] < _RULED_OUT
        self._held = {n: letter for n, letter in self._held.items() if hidden[n] or not changed[n]}
        for n, letter in self._named.items():
            chances[n, :-1] = _certain(letter)[:-1] * chances[n, :-1].sum()
        for n, letter in self._held.items():
            chances[n] = _certain(letter)
        self._append(chances, changed & ~hidden, since, at)

    def add_record(self, rows: Sequence[str], at: float) -> None:
        """Takes a board on record as if it had been seen."""
        self._record = [(*LETTERS, EMPTY).index(letter) for letter in "".join(rows)]
        self._append(np.array([_certain(letter) for letter in "".join(rows)]), np.ones(len(CELLS), bool), at, at)

    def inherit(self, earlier: "BoardEvidence", rows: Sequence[str], overruled: Sequence[int]) -> None:
        """Keeps what people have said of this board, and adds that the `overruled` cells are as in `rows`."""
        letters = "".join(rows)
        self.look = earlier.look
        self._held = {n: letters[n] for n in [*earlier._held, *overruled]}
        self._named = {n: letters[n] for n in [*earlier._named, *overruled] if letters[n] != EMPTY}

    def _changes(self, look: np.ndarray, read_otherwise: np.ndarray) -> np.ndarray:
        """A grey road on concrete changes little, so less is enough where a cell has plainly filled or emptied."""
        if self.look is None:
            return np.zeros(len(CELLS), bool)
        ratio = look - self.look
        ratio -= np.median(ratio, axis=(0, 1))  # a change of light is no change
        change = np.abs(ratio).mean(axis=(1, 2))
        enough = max(_LEAST_CHANGE, _NOISE_TIMES * float(np.percentile(change, 40)))
        return np.asarray(change > np.where(read_otherwise, _FAINT * enough, enough))

    def _append(self, chances: np.ndarray, changed: np.ndarray, since: float, at: float) -> None:
        tile = chances[:, :-1].sum(axis=1) + 1e-9
        self._odds.append(np.clip(np.log(tile / (chances[:, -1] + 1e-9)), -_MOST_ODDS, _MOST_ODDS))
        self._letters.append(np.log(chances[:, :-1] / tile[:, None] + _LEAST_CHANCE))
        self._changed.append(changed)
        self._since.append(since)
        self.times.append(at)
        self.__dict__.pop("_gains", None)

    @cached_property
    def _gains(self) -> np.ndarray:
        """For each picture, cell and colour: the evidence that such a tile came just then, against none ever."""
        odds, changed = np.array(self._odds), np.array(self._changed)
        stretch = changed.cumsum(axis=0)  # numbers each cell's stretches of looking the same
        length = (stretch[:, None] == stretch[None]).sum(axis=1)
        weight = np.minimum(1 + _REPEAT_WEIGHT * (length - 1), _MOST_WEIGHT) / length
        tile = _from_here_on(weight * odds) + np.where(changed, _LOOK_CHANGED, _LOOK_UNCHANGED)
        latest = stretch == stretch[-1]
        lifted = (odds * latest).sum(axis=0) / latest.sum(axis=0) < -FIRM
        tile = np.where(lifted, np.minimum(tile, _LIFTED), tile)
        say = (weight / (1 + np.exp(-odds)))[:, :, None]  # a picture of an empty cell says nothing about colour
        letters = _from_here_on(say * np.array(self._letters)) / _from_here_on(say)
        return np.asarray(tile[:, :, None] + letters - letters.max(axis=2, keepdims=True))

    def at_start(self) -> np.ndarray:
        """For each cell and colour, the evidence that such a tile was there before the first picture."""
        return np.asarray(self._gains[0] - np.where(self._changed[0], _LOOK_CHANGED, _LOOK_UNCHANGED)[:, None])

    def between(self, start: float, end: float) -> np.ndarray:
        """For each cell and colour, the evidence that such a tile was laid between these times."""
        pictures = slice(bisect.bisect_left(self.times, start), bisect.bisect_left(self._since, end))
        if not self.times[pictures]:  # nothing was seen to happen
            return np.minimum(self.at_start(), 0) - 2 * _MOST_ODDS
        return np.asarray(self._gains[pictures].max(axis=0))

    def after(self, start: float) -> np.ndarray:
        """For each cell, the evidence for the best thing that can still happen to it: some tile, or none."""
        later = self._gains[bisect.bisect_left(self.times, start) :]
        return np.asarray(later.max(axis=(0, 2), initial=0))

    def picture_of(self, cell: int) -> int:
        """The picture in which a tile most probably came to this cell."""
        return int(self._gains[:, cell].max(axis=1).argmax())

    def overall(self) -> np.ndarray:
        """For each cell, the evidence for each colour whenever it came, and last for no tile."""
        return np.column_stack([np.maximum(self._gains.max(axis=0), self.at_start()), np.zeros(len(CELLS))])


def _certain(letter: str) -> np.ndarray:
    return np.array([float(letter == x) for x in (*LETTERS, EMPTY)])


def _from_here_on(values: np.ndarray) -> np.ndarray:
    return values[::-1].cumsum(axis=0)[::-1]
