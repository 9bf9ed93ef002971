"""The exact final score of many piers at once, and the features from which the network guesses the rest.

The trained weights depend on the features and their order: change either, and `training/hints.py` must run again.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from scoring.pier import batch, cards
from scoring.pier.batch import Piers
from scoring.pier.fish import FISH, LONGEST_RUN, Tracks
from scoring.pier.notation import LONGEST_TRACK
from scoring.pier.position import SHORTEST_RUN, Pier
from scoring.pier.runs import Lines, Runs
from scoring.pier.score import MOMO_PENALTY, MOMO_POINTS

MOST_STEPS = 64  # of one marker, in one look ahead and final inspection
_CHUNK = 1024  # piers per pass: the work stays in the processor's cache
# The states of a run. In the first four, one more red card can leave it passing.
_ALL_RED, _RED_WELL_AHEAD, _RED_ONE_AHEAD, _LEVEL, _BLUE_AHEAD = range(5)
_INSPECTED_ALL_RED, _INSPECTED, _INSPECTED_TWICE, _REPEATS, _HAS_MOMO = range(5, 10)
_STATES = _HAS_MOMO + 1
_OPEN_KINDS = 2 * (LONGEST_RUN - 2)  # of runs that may grow: 2 to 6 cards, with or without blue
# The steps to add to one fish, to show what another run would be worth: none, then 1, 2 or 4 for each fish.
_EXTRA_STEPS = np.vstack([np.zeros(FISH, int), *(steps * np.eye(FISH, dtype=int) for steps in (1, 2, 4))])
# By a run's numbers, as bits, and a card's number: whether the card can join the run.
_CAN_JOIN = (np.arange(1 << batch.NO_NUMBER)[:, None] >> np.arange(batch.NO_NUMBER + 1) & 1) == 0
_RED_SHARE, _BLUE_SHARE, _MOMO_SHARE = range(3)
# Features are capped near the largest that training saw, so that an odd position cannot mislead the network.
_MOST_TURNS = 16
_MOST_CARDS = 28
_MOST_EXTRA_POINTS = 40
_MOST_DUE_POINTS = 60
_CLOSING_TURNS = np.arange(1, 9)  # each has a feature of its own


@lru_cache(maxsize=64)
def _walks(tracks: Tracks) -> np.ndarray:
    """By fish, marker and steps: the points won plus the last space's worth, and the `up`s met."""
    table = np.zeros((FISH, LONGEST_TRACK + 1, MOST_STEPS + 1, 2), np.int32)
    for fish, spaces in enumerate(tracks.spaces):
        for start in range(len(spaces) + 1):
            marker = start
            points = 0
            ups = 0
            for steps in range(MOST_STEPS + 1):
                table[fish, start, steps] = points + tracks.worth(fish, marker), ups
                if marker < len(spaces):
                    icon = spaces[marker].icon
                    marker = 0 if icon == "loop" else marker + 1
                    if icon == "up":
                        ups += 1
                    elif icon:
                        points += 1
    return table


@dataclass(frozen=True)
class FixedParts:
    """What does not change from one candidate move to the next, for each game in a batch."""

    walks: np.ndarray  # see `_walks`; a single entry if all the games have the same tracks
    blocking: np.ndarray  # the setting `inspectors_block_final`
    turns_left: np.ndarray
    unseen: np.ndarray  # the share of the deck that is red, blue and MOMO
    joiners: np.ndarray  # by a run's numbers: the share of the deck that could join it, in red and in blue

    @classmethod
    def of(cls, piers: Sequence[Pier], decks: Sequence[Sequence[int]], turns_left: Sequence[int]) -> "FixedParts":
        """Decks are given as faces."""
        shares = np.zeros((len(decks), batch.NO_NUMBER + 1, _MOMO_SHARE + 1), np.float32)
        for share, deck in zip(shares, decks, strict=True):
            for face in deck:
                colour = _BLUE_SHARE if face & batch.BLUE else _RED_SHARE
                share[face & batch.NUMBER, _MOMO_SHARE if face & batch.MOMO else colour] += 1 / len(deck)
        tracks = [pier.tracks for pier in piers]
        walks = np.array([_walks(each) for each in (tracks if len(set(tracks)) > 1 else tracks[:1])])
        blocking = np.array([pier.rules.inspectors_block_final for pier in piers])
        joiners = _CAN_JOIN.astype(np.float32) @ shares[..., :_MOMO_SHARE]
        return cls(walks, blocking, np.array(turns_left), shares.sum(axis=1), joiners)

    def fish_points(self, piers: Piers, steps: np.ndarray) -> np.ndarray:
        """What the tracks give after `steps`, shaped (…, pier, fish). The order of moves is immaterial."""
        # One lookup in a flat table is several times quicker than indexing four axes.
        table = self.walks.reshape(-1, 2)
        total = 0
        ups = 0
        game = piers.game % len(self.walks)
        for fish in reversed(range(FISH)):  # each fish's `up`s are steps for the one above it
            start = ((game * FISH + fish) * (LONGEST_TRACK + 1) + piers.markers[:, fish]) * (MOST_STEPS + 1)
            walk = table.take(start + np.minimum(steps[..., fish] + ups, MOST_STEPS), axis=0)
            total = total + walk[..., 0]
            ups = walk[..., 1]
        return np.asarray(total)


def _sums(pier: np.ndarray, kind: np.ndarray, kinds: int, count: int, weights: np.ndarray | None = None) -> np.ndarray:
    """A row for each kind and a column for each of `count` piers: how many things there are, or what they weigh."""
    return np.bincount(kind.astype(np.intp) * count + pier, weights, kinds * count).reshape(kinds, count)


def _states(runs: Runs) -> np.ndarray:
    lead = runs.red - runs.blue
    first_that_applies = {
        _REPEATS: runs.repeats,
        _HAS_MOMO: runs.momo > 0,
        _INSPECTED_TWICE: runs.inspectors > 1,
        _INSPECTED_ALL_RED: (runs.inspectors == 1) & (runs.blue == 0),
        _INSPECTED: runs.inspectors == 1,
        _ALL_RED: runs.blue == 0,
        _RED_WELL_AHEAD: lead > 1,
        _RED_ONE_AHEAD: lead == 1,
        _LEVEL: lead == 0,
    }
    return np.select(list(first_that_applies.values()), list(first_that_applies), _BLUE_AHEAD)


def _run_counts(runs: Runs, states: np.ndarray, shortest: int, count: int) -> np.ndarray:
    """The runs of at least `shortest` cards, by length and state."""
    chosen = np.flatnonzero(runs.length >= shortest)
    kind = (np.minimum(runs.length[chosen], LONGEST_RUN) - shortest) * _STATES + states[chosen]
    return _sums(runs.pier[chosen], kind, (LONGEST_RUN - shortest + 1) * _STATES, count)


def _open_kind(length: np.ndarray, blue: np.ndarray) -> np.ndarray:
    """Which of the _OPEN_KINDS a run of two cards or more is."""
    return (np.minimum(length, LONGEST_RUN - 1) - 2) * 2 + (blue > 0)


def _growth(runs: Runs, states: np.ndarray, piers: Piers, games: FixedParts) -> list[np.ndarray]:
    """For each kind of open run, the chance that the next card could join it: in red, and in blue."""
    chosen = np.flatnonzero((states <= _LEVEL) & (runs.length > 1))
    pier = runs.pier[chosen]
    kind = _open_kind(runs.length[chosen], runs.blue[chosen])
    joiners = games.joiners[piers.game[pier], runs.numbers[chosen].astype(np.intp)]
    return [_sums(pier, kind, _OPEN_KINDS, len(piers), share) for share in joiners.T]


def _bridges(lines: Lines, runs: Runs, count: int) -> np.ndarray:
    """Pairs of runs with one gap between them that could join into a passing run, by length and colour."""
    one_gap = (lines.apart[runs.first[1:]] == 2) & (runs.first[1:] == runs.first[:-1] + runs.length[:-1])
    a = np.flatnonzero(one_gap)
    b = a + 1
    clean = (runs.momo == 0) & (runs.inspectors == 0) & ~runs.repeats
    blue = runs.blue[a] + runs.blue[b]
    good = clean[a] & clean[b] & ((runs.numbers[a] & runs.numbers[b]) == 0) & (runs.red[a] + runs.red[b] >= blue)
    kind = _open_kind(runs.length[a] + runs.length[b], blue)
    return _sums(runs.pier[a][good], kind[good], _OPEN_KINDS, count)


def _momo(lines: Lines, count: int) -> np.ndarray:
    """How many MOMO have no, one or two vendors of one colour next to them in a line."""
    at = np.flatnonzero(lines.face & batch.MOMO)

    def colours_at(offset: int) -> np.ndarray:
        other = np.clip(at + offset, 0, len(lines.face) - 1)
        return np.where(lines.place[other] == lines.place[at] + offset, batch.vendor_colours(lines.face[other]), 0)

    vendors = np.zeros(len(at), np.intp)
    for side in (-1, 1):
        near = colours_at(side)
        far = colours_at(2 * side)
        vendors = np.maximum(vendors, np.where(near & far, 2, near != 0))
    return _sums(lines.pier[at], vendors, 3, count)


def describe(piers: Piers, games: FixedParts) -> tuple[np.ndarray, np.ndarray]:
    """Each pier's score if the game ended now, and its column of features."""
    count = len(piers)
    lines = Lines(piers.cards)
    blocking = games.blocking[piers.game]
    now = lines.runs(lines.face)
    final = lines.runs(lines.after_final_inspection(now))
    passing = np.flatnonzero(final.sound & ((final.inspectors == 0) | ~blocking[final.pier]))
    steps_due = _sums(final.pier[passing], final.fish[passing], FISH, count, final.steps[passing]).astype(np.intp)
    at_end, *with_extra_steps = games.fish_points(piers, piers.steps + steps_due.T + _EXTRA_STEPS[:, None])
    momo_left = ((piers.cards & batch.MOMO) != 0).sum(axis=1)
    found = np.minimum(piers.momo_removed, cards.MOMO_COUNT)
    score = at_end + piers.points + np.array(MOMO_POINTS)[found] - MOMO_PENALTY * momo_left

    states = _states(now)
    turns_left = np.minimum(games.turns_left[piers.game], _MOST_TURNS)
    points_due = np.minimum(at_end - games.fish_points(piers, piers.steps), _MOST_DUE_POINTS)
    card_count = np.minimum((piers.cards > batch.FACE).sum(axis=1), _MOST_CARDS)
    features = [
        _run_counts(now, states, 1, count),
        _run_counts(final, _states(final), SHORTEST_RUN, count),
        *_growth(now, states, piers, games),
        _bridges(lines, now, count),
        _momo(lines, count),
        np.minimum(with_extra_steps - at_end, _MOST_EXTRA_POINTS),
        [points_due, momo_left, found, turns_left, piers.inspectors_left, blocking],
        [np.minimum(piers.inspectors_left, turns_left), card_count],
        piers.inspectors_left == np.arange(cards.INSPECTORS)[:, None],
        turns_left == _CLOSING_TURNS[:, None],
        games.unseen[piers.game].T,
    ]
    return score.astype(np.float32), np.concatenate(features, dtype=np.float32)


def worth(piers: Piers, games: FixedParts, network: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """The expected final score of each pier; exact where no turn is left."""
    parts = [np.zeros(0, np.float32)]
    for start in range(0, len(piers), _CHUNK):
        some = piers.take(np.arange(start, min(start + _CHUNK, len(piers))))
        score, features = describe(some, games)
        parts.append(np.where(games.turns_left[some.game] > 0, score + network(features), score))
    return np.concatenate(parts)
