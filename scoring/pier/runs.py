"""The runs of many piers at once: inspections during play, and the final one."""

from dataclasses import dataclass

import numpy as np

from scoring.pier import batch
from scoring.pier.batch import (
    BLUE,
    COLUMN_BITS,
    DOWN,
    FACE,
    INSPECTOR,
    MOMO,
    NO_NUMBER,
    NUMBER,
    PLACE_SHIFT,
    RED,
    Turns,
)
from scoring.pier.fish import FISH, LONGEST_RUN
from scoring.pier.position import SHORTEST_RUN
from scoring.value import popcount

_COUNT_BITS = 6  # enough to count the cards of the longest run that a pier can have
_SLOT_BITS = 7
_FAR = 99  # any distance but 1 or 2: no run crosses it, and no card can bridge it
_STEP_LIMIT = 8  # an inspection moves no fish this far
_FACES = np.arange(FACE + 1)
_FACE_UP = (_FACES & DOWN) == 0
# What a run counts: its cards, reds, blues, MOMO, inspectors and vendors.
_COUNTED = (
    _FACE_UP,
    (_FACES & (RED | MOMO)) == RED,
    _FACES & BLUE,
    _FACES & MOMO,
    _FACES & INSPECTOR,
    batch.is_vendor(_FACES),
)
# For each face, all those counts packed in one word, so that one sum along a run gives them all.
_TALLY = np.sum([((kind != 0) & _FACE_UP).astype(np.int64) << (_COUNT_BITS * n) for n, kind in enumerate(_COUNTED)], 0)
_NUMBER_BIT = np.where(_FACE_UP & batch.is_vendor(_FACES), 1 << (_FACES & NUMBER), 0).astype(np.uint64)


class Lines:
    """Every pier's cards in row order and then in column order, end to end.

    For each card: its `pier`, its `slot` there, its `face`, its `place`, and how far `apart` it is from the one before.
    """

    def __init__(self, table: np.ndarray) -> None:
        self.slots = table.shape[1]
        place = table >> PLACE_SHIFT
        swapped = (place & (batch.WIDTH - 1)) << COLUMN_BITS | place >> COLUMN_BITS
        # The slot is kept in the low bits through the sort, so that a card can be told in either order.
        keys = np.stack([place, swapped], axis=1) << _SLOT_BITS | np.arange(self.slots, dtype=np.int32)
        keys.sort(axis=2)
        self.slot = keys.ravel() & ((1 << _SLOT_BITS) - 1)
        self.pier = np.repeat(np.arange(len(table)), 2 * self.slots)
        self.face = table.ravel()[self.pier * self.slots + self.slot] & FACE
        self.place = keys.ravel() >> _SLOT_BITS
        self.apart = np.diff(self.place, prepend=0)
        self.apart[:: self.slots] = _FAR

    def runs(self, face: np.ndarray) -> "Runs":
        """The runs, given `self.face` or the faces after the final inspection."""
        down = (face & DOWN) != 0
        starts = (self.apart != 1) | down
        starts[1:] |= down[:-1]
        first = np.flatnonzero(starts)
        tally = np.add.reduceat(_TALLY[face], first)
        face_up = np.flatnonzero(tally)
        numbers = np.bitwise_or.reduceat(_NUMBER_BIT[face], first)[face_up]
        first = first[face_up]
        tally = tally[face_up]
        length, red, blue, momo, inspectors, vendors = (
            (tally >> (_COUNT_BITS * n) & ((1 << _COUNT_BITS) - 1)).astype(np.int8) for n in range(len(_COUNTED))
        )
        return Runs(self.pier[first], first, length, red, blue, momo, inspectors, numbers, vendors > popcount(numbers))

    def after_final_inspection(self, runs: "Runs") -> np.ndarray:
        """The faces once repeated numbers have been turned down. A set of one pier's cards is a bit for each slot."""
        repeating = np.flatnonzero(runs.repeats)
        at, run = runs.cards_of(repeating)
        number = self.face[at] & NUMBER
        bit = np.uint64(1) << self.slot[at].astype(np.uint64)
        # Every pair of equal numbers in one run, with the cards from one of them to the other.
        pairs = []
        span = bit.copy()
        for gap in range(1, int(runs.length[repeating].max(initial=0))):
            span = span[:-1] | bit[gap:]
            n = np.flatnonzero((run[gap:] == run[:-gap]) & (number[gap:] == number[:-gap]) & (number[gap:] < NO_NUMBER))
            pairs.append((number[n], self.pier[at[n]], bit[n] | bit[n + gap], span[n]))
        if not pairs:
            return self.face
        numbers, pier, both, spans = map(np.concatenate, zip(*pairs, strict=True))
        down = np.zeros(self.pier[-1] + 1, np.uint64)
        for n in np.unique(numbers):  # lowest first: a card turned down between a higher pair saves it
            unbroken = np.flatnonzero((numbers == n) & ((spans & down[pier]) == 0))
            np.bitwise_or.at(down, pier[unbroken], both[unbroken])
        return np.where((down[self.pier] >> self.slot.astype(np.uint64)) & np.uint64(1), batch.GONE, self.face)


@dataclass(frozen=True)
class Runs:
    """One entry per run, lone cards included. `first` indexes the Lines."""

    pier: np.ndarray
    first: np.ndarray
    length: np.ndarray
    red: np.ndarray
    blue: np.ndarray
    momo: np.ndarray
    inspectors: np.ndarray
    numbers: np.ndarray  # a bit for each number in the run
    repeats: np.ndarray  # whether a number is in it twice

    @property
    def sound(self) -> np.ndarray:
        """Passing, but perhaps for an inspector."""
        return (self.length >= SHORTEST_RUN) & (self.red > self.blue) & (self.momo == 0) & ~self.repeats

    @property
    def fish(self) -> np.ndarray:
        """The fish that each run moves if it passes."""
        return np.clip(LONGEST_RUN - self.length, 0, FISH - 1)

    @property
    def steps(self) -> np.ndarray:
        """How far it moves that fish."""
        return np.where(self.blue == 0, 2, 1)

    def cards_of(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The index in the Lines of every card of the chosen runs, and the run that it is in."""
        length = self.length[chosen].astype(np.intp)
        run = np.repeat(chosen, length)
        within_run = np.arange(len(run)) - np.repeat(np.cumsum(length) - length, length)
        return self.first[run] + within_run, run


def inspections(turns: Turns, every_card: bool) -> Turns:
    """The ways to end these turns with an inspection. Without `every_card`, one for each gain that a turn offers."""
    if not len(turns.parent):
        return turns
    lines = Lines(turns.piers.cards)
    runs = lines.runs(lines.face)
    passing = runs.sound & (runs.inspectors == 0) & (turns.piers.inspectors_left[runs.pier] > 0)
    at, run = runs.cards_of(np.flatnonzero(passing))
    is_red_vendor = ((lines.face[at] & RED) != 0) & batch.is_vendor(lines.face[at])
    at = at[is_red_vendor]
    run = run[is_red_vendor]
    # A vendor in both a passing row and a passing column is listed twice, and gets the steps of both.
    vendors, vendor_of = np.unique(lines.pier[at] * lines.slots + lines.slot[at], return_inverse=True)
    steps = np.zeros((len(vendors), FISH), np.intp)
    np.add.at(steps, (vendor_of, runs.fish[run]), runs.steps[run])
    turn, slot = np.divmod(vendors, lines.slots)
    if not every_card:
        turn_and_gain = turn * _STEP_LIMIT**FISH + steps @ _STEP_LIMIT ** np.arange(FISH)
        kept = np.unique(turn_and_gain, return_index=True)[1]
        turn = turn[kept]
        slot = slot[kept]
        steps = steps[kept]
    inspected = turns.take(turn)
    card = (np.arange(len(turn)), slot)
    inspected.piers.steps[:] += steps
    inspected.piers.cards[card] |= INSPECTOR
    inspected.piers.inspectors_left[:] -= 1
    inspected.moves[:, batch.INSPECT] = inspected.piers.cards[card] >> PLACE_SHIFT
    return inspected
