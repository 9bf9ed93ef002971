"""Guesses what was earned before the camera joined a game, by playing the pier backwards to a ring."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from random import Random

from scoring.fields import Place
from scoring.pier import cards, moves
from scoring.pier.cards import PlacedCard
from scoring.pier.fish import Markers, Tracks
from scoring.pier.moves import WAYS
from scoring.pier.position import ALONG_COLUMN, ALONG_ROW, Pier, Rules, Run, step

_TRIES = 200
_INSPECTS = 0.6  # the chance that a player who can inspect does
_Placed = dict[Place, PlacedCard]


def _ring_within(placed: _Placed, rng: Random) -> set[Place]:
    """Where the ring may have lain. A push fills one more place and empties none, so its places still have cards."""
    rings = [{step(corner, place) for place in cards.RING_PLACES} for corner in placed]
    return max(rings, key=lambda ring: (len(ring & placed.keys()), rng.random()))


def _pushes_back(placed: _Placed, ring: set[Place]) -> Iterator[_Placed]:
    """Each pier from which one turn, with no inspection, could have led here."""
    for end in sorted(placed.keys() - ring):
        for way in WAYS.values():
            line = [end]
            while step(line[-1], way, -1) in placed:
                line.append(step(line[-1], way, -1))
            slid_back = {nearer: placed[further] for further, nearer in zip(line, line[1:], strict=False)}
            before = {place: here for place, here in placed.items() if place != end} | slid_back
            laid_on = step(line[-1], way, -1)
            if not placed[line[-1]].inspector and any(step(laid_on, side) in before for side in WAYS.values()):
                yield before


def _passing_runs(pier: Pier, place: Place) -> list[Run]:
    """What the inspector at a place would have earned, had it come last."""
    without = replace(pier, inspectors=pier.inspectors - {place}, inspectors_left=1)
    runs = [without.run_through(place, way) for way in (ALONG_ROW, ALONG_COLUMN)]
    return [run for run in runs if not without.fault(run)] if place in moves.inspectable(without) else []


def _one_past(pier: Pier, rng: Random) -> tuple[int, Pier]:
    """A random way back: how many cards and inspectors it leaves unexplained, and a pier with what it earns."""
    earned = list[tuple[Pier, list[Run]]]()
    ring = _ring_within(dict(pier.placed), rng)
    placed = dict(pier.placed)
    while len(placed) > cards.RING:
        then = pier.with_cards(placed)
        inspections = [(place, runs) for place in sorted(then.inspectors) if (runs := _passing_runs(then, place))]
        if inspections and (rng.random() < _INSPECTS or len(then.inspectors) >= len(placed) - cards.RING):
            place, runs = rng.choice(inspections)
            earned.append((then, runs))
            placed[place] = PlacedCard(placed[place].card)
        if not (earlier := list(_pushes_back(placed, ring))):
            break
        placed = rng.choice(earlier)
    result = replace(pier, markers=(0, 0, 0, 0), points=0)
    for then, runs in reversed(earned):
        for run in runs:
            result = result.with_cards(then.placed).rewarded(run)
    return sum(here.inspector for here in placed.values()) * cards.RING + len(placed) - cards.RING, result


@lru_cache(maxsize=4)
def _likeliest(placed: tuple[tuple[Place, PlacedCard], ...], tracks: Tracks, rules: Rules) -> tuple[Markers, int]:
    pier = Pier({}, tracks=tracks, rules=rules).with_cards(dict(placed))
    rng = Random(0)
    pasts = [_one_past(pier, rng) for _ in range(_TRIES)]
    fewest = min(unexplained for unexplained, _ in pasts)
    return Counter((then.markers, then.points) for left, then in pasts if left == fewest).most_common(1)[0][0]


def likeliest_counters(pier: Pier) -> tuple[Markers, int]:
    """The markers and points that most of the ways to this pier give."""
    return _likeliest(tuple(sorted(pier.placed.items())), pier.tracks, pier.rules)
