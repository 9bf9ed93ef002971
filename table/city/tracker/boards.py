"""What the pictures of one board, and people's words about it, say of when each cell got a tile, and which.

Cells are numbered in reading order. A cell's options are the five colours, and last no tile.
"""

import bisect
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from scoring.city.board import CELLS
from scoring.city.pieces import CUBES, EMPTY
from scoring.fields import Place
from table.tracker.evidence import Sighting

LETTERS = tuple(CUBES)
OPTIONS = (*LETTERS, EMPTY)
NO_TILE = OPTIONS.index(EMPTY)
NOT_SEEN = -1  # in place of an option
_MOST_ODDS = 5.0  # no single reading is trusted further than this
_PLAIN = 2.5  # the odds of a tile, or of none, that count as plainly seen
_LEAST_CHANCE = 0.01  # that a tile is of a colour which the reader rules out
# A cell that looks the same is misread the same, so each repeat adds only so much weight, up to a limit.
_REPEAT_WEIGHT = 0.25
_MOST_WEIGHT = 1.5
_CAME_WITH_A_CHANGE = 1.0  # the evidence that a tile came just when a cell's pixels changed
_CAME_UNNOTICED = -4.0  # and that it came when nothing changed
_LIFTED = -2.0  # the most evidence for a tile in a cell that a camera has since seen emptied
_PLAINLY_OTHER = 0.8  # a change in a cell's chance of being empty, with which a faint change of pixels is enough
_PERSONS_WORD = 15.0  # the evidence for a tile that a person has told us of
_MISREAD_AGAIN = -1.0  # the odds of a tile, read where a person said that there was none, once play has gone on


@dataclass
class _Row:
    """One picture, or one word. Each array has an entry for each cell."""

    time: float
    since: float  # what it shows may have happened at any time after this
    shown: np.ndarray
    odds: np.ndarray  # of a tile
    letters: np.ndarray  # the log chance of each colour, given a tile
    arrival: np.ndarray  # the evidence that a tile came just now, if it came at all
    fresh: np.ndarray  # whether it looks otherwise than before


@dataclass(frozen=True)
class _Word:
    """What a person said of a cell, and the reading that they overruled."""

    option: int
    time: float
    overruled: int = NOT_SEEN
    tiles_then: int = 0


def _letters_of(option: int) -> np.ndarray:
    return np.log((np.arange(len(LETTERS)) == option) + _LEAST_CHANCE)


def _from_here_on(values: np.ndarray) -> np.ndarray:
    return values[::-1].cumsum(axis=0)[::-1]


def _mask(places: Iterable[Place]) -> np.ndarray:
    mask = np.zeros(len(CELLS), bool)
    mask[[CELLS.index(place) for place in places]] = True
    return mask


class BoardEvidence:
    """Add all of the evidence, in order, before asking anything of it.

    A player may have the power to move one tile. From then on its two cells swap numbers here, so that every tile
    keeps the number of the cell on which it was laid.
    """

    def __init__(self, may_move_a_tile: bool = False) -> None:
        self._may_move_a_tile = may_move_a_tile
        self._rows: list[_Row] = []
        self._words: dict[int, _Word] = {}
        self._numbers = np.arange(len(CELLS))  # of the cells on the table
        self._empty = np.ones(len(CELLS))  # each cell's chance of being empty, when it last showed
        self._newest = np.zeros(len(CELLS), bool)  # the cells that last got tiles
        self._watched = False  # whether the last picture was a steady camera's
        self._run_of_words = -math.inf, -math.inf  # the times of the first and the last of the latest corrections
        self._has_tapped_moves = False
        self.pictured = False
        self.moved: tuple[float, int, int] | None = None  # when a tile was moved, from where and to where
        self.looks: list[float] = []  # the times at which the whole board was looked at
        self.catch_ups: set[float] = set()  # the times at which tiles showed too late to tell their rounds
        self.read = np.full(len(CELLS), NO_TILE)  # each cell's likeliest option, when it last showed
        self.clear = np.full(len(CELLS), NOT_SEEN)  # its option when it was last read without a doubt
        self.clear_now = np.zeros(len(CELLS), bool)  # whether that was in the last picture

    def see(self, sighting: Sighting, time: float, catching_up: bool = False) -> None:
        """Takes a picture of the board."""
        chances = np.array([[sighting.chances_at(cell).get(option, 0.0) for option in OPTIONS] for cell in CELLS])
        shown = ~_mask(sighting.covered)
        clear = shown & ~_mask(sighting.unsure)
        if self._may_move_a_tile and not self.moved:
            shown &= ~self._notice_a_moved_tile(chances.argmax(axis=1), clear, time, sighting.changed is not None)
        chances, shown, clear = (values[self._numbers] for values in (chances, shown, clear & shown))
        read = chances.argmax(axis=1)
        tile = chances[:, :NO_TILE].sum(axis=1) + 1e-9
        odds = np.clip(np.log(tile / (chances[:, NO_TILE] + 1e-9)), -_MOST_ODDS, _MOST_ODDS)
        if sighting.changed is None:
            was_a_tile = np.log((1 - self._empty + 1e-9) / (self._empty + 1e-9))
            fresh = shown & (read != self.read)
            arrival = np.clip(np.minimum(odds, -was_a_tile), _CAME_UNNOTICED, 0) * shown
        else:
            filled_or_emptied = np.abs(chances[:, NO_TILE] - self._empty) > _PLAINLY_OTHER
            changed, stirred = (_mask(places)[self._numbers] for places in (sighting.changed, sighting.stirred))
            fresh = shown & (changed | (stirred & filled_or_emptied))
            arrival = np.where(fresh, _CAME_WITH_A_CHANGE, _CAME_UNNOTICED)
        since = self._last_look if sighting.since is None else sighting.since - 0.5
        letters = np.log(chances[:, :NO_TILE] / tile[:, None] + _LEAST_CHANCE)
        row = _Row(time, time - 0.5 if catching_up else since, shown, odds, letters, arrival, fresh)
        self._watched = sighting.changed is not None
        self._heed_words(row, read, clear)
        filled = shown & (read != NO_TILE) & (self.read == NO_TILE)
        self._newest = filled if filled.any() else self._newest
        self._empty = np.where(shown, chances[:, NO_TILE], self._empty)
        self.clear_now = clear | (self.clear_now & ~fresh & self._watched)
        self.read = np.where(shown, read, self.read)
        self.clear = np.where(clear, read, self.clear)
        self._rows.append(row)
        self.pictured = True
        self.looks.append(time)
        if catching_up:
            self.catch_ups.add(time)

    def settle(self) -> None:
        """Another round has begun, so a tile that leaves its cell is being moved, and not taken back."""
        self._newest = np.zeros(len(CELLS), bool)

    @property
    def _last_look(self) -> float:
        return self.looks[-1] if self.looks else -math.inf

    def _notice_a_moved_tile(self, read: np.ndarray, clear: np.ndarray, time: float, watched: bool) -> np.ndarray:
        """Returns the cells whose tile seems to be in the player's hand."""
        gone = clear & (self.clear >= 0) & (self.clear != NO_TILE) & (read != self.clear) & ~self._newest
        if gone.sum() == 1:
            source = int(gone.argmax())
            targets = np.flatnonzero((read == self.clear[source]) & (self.read == NO_TILE))
            if len(targets):
                self.move_tile(source, int(targets[0]), time)
            elif watched:
                return gone
        return np.zeros(len(CELLS), bool)

    def move_tile(self, source: int, target: int, time: float) -> None:
        """The player has used the power to move a tile."""
        if not self.moved:
            self.moved = time, source, target
            self._numbers[[source, target]] = target, source

    def _heed_words(self, row: _Row, read: np.ndarray, clear: np.ndarray) -> None:
        """A word holds against the reading that it overruled, and lapses when a picture plainly shows a third thing."""
        for cell, word in list(self._words.items()):
            if not row.shown[cell]:
                continue
            otherwise = read[cell] not in (word.option, word.overruled)
            if word.option != NO_TILE and otherwise and clear[cell]:
                del self._words[cell]
            elif word.option != NO_TILE:
                row.odds[cell] = _MOST_ODDS
                row.letters[cell] = _letters_of(word.option)
            elif otherwise or (self._watched and row.fresh[cell]):
                del self._words[cell]
            elif read[cell] != NO_TILE:
                gone_on = not self._watched and (read != NO_TILE).sum() > word.tiles_then + 1
                row.odds[cell] = _MISREAD_AGAIN if gone_on else -_MOST_ODDS
                clear[cell] = False
                if gone_on:
                    self._words[cell] = replace(word, time=math.inf)

    def lay(self, places: Iterable[Place], letter: str, time: float) -> None:
        """A person has tapped in a move."""
        cells = _mask(places)[self._numbers]
        self._words |= {int(cell): _Word(OPTIONS.index(letter), time) for cell in np.flatnonzero(cells)}
        self._add_word_row(cells, letter, time, time - 0.5, 0)
        self._has_tapped_moves = True

    def correct(self, place: Place, letter: str, time: float) -> None:
        """A person has said what a cell holds. Whatever was read there before was misread."""
        cell = int(self._numbers[CELLS.index(place)])
        option = OPTIONS.index(letter)
        had_a_tile = self.read[cell] != NO_TILE or cell in self.said_tiles
        for row in self._rows:
            if option == NO_TILE:
                row.odds[cell] = -_MOST_ODDS
            elif had_a_tile:
                row.letters[cell] = _letters_of(option)
            else:  # it may have come at any time, though a camera would have seen its pixels change
                row.shown[cell] = False
                row.arrival[cell] = min(row.arrival[cell], 0) if self._watched else 0
        overruled = int(self.read[cell]) if self.pictured else NOT_SEEN
        self._words[cell] = _Word(option, time, overruled, int((self.read != NO_TILE).sum()))
        # Tiles that are tapped in one after another showed together.
        first, last = self._run_of_words
        self._run_of_words = first if time == last + 1 else time, time
        if option != NO_TILE:
            arrival = _CAME_UNNOTICED if had_a_tile else 0
            self._add_word_row(np.arange(len(CELLS)) == cell, letter, self._run_of_words[0], self._last_look, arrival)
        if self.pictured or self._has_tapped_moves:  # otherwise these tiles are all that tells the round
            self.catch_ups.add(self._run_of_words[0])

    def _add_word_row(self, cells: np.ndarray, letter: str, time: float, since: float, arrival: float) -> None:
        letters = np.tile(_letters_of(OPTIONS.index(letter)), (len(CELLS), 1))
        arrivals = np.where(cells, arrival, -_PERSONS_WORD)
        self._rows.append(_Row(time, since, cells, np.zeros(len(CELLS)), letters, arrivals, cells))

    @property
    def said_tiles(self) -> set[int]:
        """The cells on which a person has said that there is a tile."""
        return {cell for cell, word in self._words.items() if word.option != NO_TILE}

    def said(self, cell: int) -> int:
        """A person's word on a cell, or NOT_SEEN. That on an empty cell is no longer sure once play has gone on."""
        word = self._words.get(cell)
        return word.option if word and word.time < math.inf else NOT_SEEN

    @cached_property
    def _times(self) -> list[float]:
        return [row.time for row in self._rows]

    @cached_property
    def _gains(self) -> np.ndarray:
        """For each row, cell and colour: the evidence that such a tile came just then, against none ever."""
        if not self._rows:
            return np.zeros((0, len(CELLS), len(LETTERS)))
        shown, odds, letters, arrival, fresh = (
            np.array([getattr(row, name) for row in self._rows])
            for name in ("shown", "odds", "letters", "arrival", "fresh")
        )
        stretch = fresh.cumsum(axis=0)  # numbers each cell's stretches of looking the same
        length = np.maximum(((stretch[:, None] == stretch[None]) & shown[None]).sum(axis=1), 1)
        weight = shown * np.minimum(1 + _REPEAT_WEIGHT * (length - 1), _MOST_WEIGHT) / length
        tile = _from_here_on(weight * odds) + arrival
        if self._watched:
            latest = (stretch == stretch[-1]) & shown
            lifted = (odds * latest).sum(axis=0) < -_PLAIN * np.maximum(latest.sum(axis=0), 1)
            tile = np.where(lifted, np.minimum(tile, _LIFTED), tile)
        say = (weight / (1 + np.exp(-odds)))[:, :, None]  # a picture of an empty cell says nothing about colour
        colours = _from_here_on(say * letters) / (_from_here_on(say) + 1e-9)
        for cell in self.said_tiles:
            word = self._words[cell]
            tile[np.array(self._times) <= word.time, cell] += _PERSONS_WORD
            colours[:, cell] = np.where(np.arange(len(LETTERS)) == word.option, 0, -_PERSONS_WORD)
        return np.asarray(tile[:, :, None] + colours - colours.max(axis=2, keepdims=True))

    def between(self, start: float, end: float) -> tuple[np.ndarray, np.ndarray]:
        """For each cell and colour, the evidence that such a tile was laid between these times.

        Also, for each cell, the time at which its tile showed.
        """
        rows = [n for n in range(bisect.bisect_left(self._times, start), len(self._rows)) if self._rows[n].since < end]
        if not rows:
            return np.full((len(CELLS), len(LETTERS)), -_PERSONS_WORD), np.full(len(CELLS), start)
        gains = self._gains[rows[::-1]]  # of two times that are as likely, the later is taken
        return gains.max(axis=0), np.array(self._times)[rows[::-1]][gains.max(axis=2).round(3).argmax(axis=0)]

    def after(self, start: float) -> np.ndarray:
        """For each cell, the evidence for the best thing that can still happen to it: some tile, or none."""
        return np.asarray(self._gains[bisect.bisect_left(self._times, start) :].max(axis=(0, 2), initial=0))

    def overall(self) -> np.ndarray:
        """For each cell, the evidence for each of its options, whenever a tile came."""
        return np.column_stack([self._gains.max(axis=0, initial=-_PERSONS_WORD), np.zeros(len(CELLS))])

    def was_seen_after(self, time: float) -> bool:
        """Whether the board was looked at soon enough after this time to tell what had been laid by then."""
        look = next((look for look in self.looks if look >= time), None)
        return look is not None and look not in self.catch_ups
