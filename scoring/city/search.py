"""Looks one drop ahead, to put an expected final score on moves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

import numpy as np

from scoring import value
from scoring.city import batch, moves, shaker
from scoring.city.batch import Cities
from scoring.city.board import LINE_TILES, City
from scoring.city.features import worth
from scoring.city.moves import CityMove, Offer
from scoring.city.pieces import CUBES, EMPTY, FREE_FROM_ROUND, ROUNDS
from scoring.city.score import score
from scoring.city.shaker import Bag
from scoring.fields import Place

DROPS = 120  # sampled, to stand for the next one
CANDIDATES = 7  # moves that get a look ahead
COLOURS_LOOKED_AT = 3  # the best move of this many colours gets one too, so that hints really differ
RELOCATIONS = 4  # moves of a tile that are tried before the placements
LAST_RELOCATIONS = 60  # the same in the last round, which needs no look ahead
_FEW_CELLS = 18  # with no more than this empty in the last round, every relocation can be tried
LIFT = 0.08  # points a turn that looking ahead adds to the network's own play; see bench/hints.py
# Roughly what each unused power is still worth with most of the game to come, in points.
_RESERVE = {"turn": 2.5, "relocate": 3.0}
_RESERVE_ROUNDS = 6  # with fewer left, a power may never find its moment, and is worth less


@dataclass(frozen=True)
class Outlook:
    """Where the game stands. `bag` is the shaker before this drop, under the Bag house rule."""

    round: int
    players: int = 1
    active: bool = True
    bag: Bag | None = None

    def barred(self) -> list[float]:
        """For each round to come, the chance that another player takes a colour first."""

        def chance(ahead: int) -> float:
            if self.players == 1 or self.round + ahead >= FREE_FROM_ROUND:
                return 0
            if ahead % self.players == 0:
                return 0 if self.active else 1
            return 1 if self.active else 1 - 1 / (self.players - 1)

        return [chance(ahead) for ahead in range(1, ROUNDS - self.round + 1)]


@dataclass(frozen=True)
class LikelyDrops:
    """A fixed sample of drops, as every placement of every distinct coloured pattern in them."""

    letters: np.ndarray
    masks: np.ndarray
    pattern: np.ndarray  # of each placement
    drops: np.ndarray  # each drop's pattern for each colour; -1 where it has none


@lru_cache(maxsize=8)
def likely_drops(counts: tuple[int, ...], size: int = DROPS) -> LikelyDrops:
    """`counts` is the cubes of each colour in the shaker. The sample is seeded, so a hint never varies."""
    rng, known, drops = Random(0), dict[tuple[int, tuple], int](), np.full((size, len(CUBES)), -1)
    for n in range(size):
        drop = shaker.shake(rng, dict(zip(CUBES, counts, strict=True)))
        for letter in shaker.colours(drop):
            key = batch.LETTERS.index(letter), shaker.pattern(drop, letter)
            drops[n, key[0]] = known.setdefault(key, len(known))
    masks = [batch.placements(shape) for _, shape in known]
    pattern = np.repeat(np.arange(len(known)), [len(m) for m in masks])
    return LikelyDrops(np.array([letter for letter, _ in known])[pattern], np.concatenate(masks), pattern, drops)


def look_ahead(cities: Cities, barred: float, bag: Bag, network: value.ValueNetwork) -> np.ndarray:
    """Each city's worth, averaged over the likely next drops with the best reply to each."""
    likely, later = likely_drops(tuple(bag.values())), cities.next_round(barred)
    city, placement = np.nonzero((cities.filled[:, None] & likely.masks) == 0)
    # A column for each pattern, and a last one for the -1 of a missing colour. What does not fit stays at -inf.
    best = np.full((len(cities), likely.pattern[-1] + 2), -np.inf)
    if len(city):
        replies = worth(later.placed(city, likely.letters[placement], likely.masks[placement]), network)
        top = value.best_of_each(replies, city * best.shape[1] + likely.pattern[placement])
        best[city[top], likely.pattern[placement[top]]] = replies[top]
    by_colour = np.sort(best[:, likely.drops], axis=2)
    passing = worth(later, network)[:, None]
    first, second = (np.where(np.isinf(by_colour[..., rank]), passing, by_colour[..., rank]) for rank in (-1, -2))
    # The active player is taken to be as likely to bar one colour as another.
    chance = barred / (likely.drops >= 0).sum(axis=1)
    return np.asarray((first + (second - first) * chance).mean(axis=1))


def _colour(move: CityMove) -> int:
    """A pass lays no tiles, so any colour will do for it."""
    return batch.LETTERS.index(move.type) if move.type else 0


def _after(city: City, options: Sequence[CityMove], outlook: Outlook) -> Cities:
    starts = list(dict.fromkeys(move.relocate for move in options))
    before = [moves.relocated(city, *start) if start else city for start in starts]
    cities = Cities.of(before, ROUNDS - outlook.round, [sum(outlook.barred())])
    index = {start: n for n, start in enumerate(starts)}
    return cities.placed(
        np.array([index[move.relocate] for move in options]),
        np.array([_colour(move) for move in options]),
        np.array([batch.bits(move.cells) for move in options], np.uint64),
    )


def _relocations(city: City, outlook: Outlook, network: value.ValueNetwork) -> list[tuple[Place, Place]]:
    """The moves of one tile that are worth trying: there are too many to try each with every placement."""
    free, is_last = city.cells_of(EMPTY), outlook.round == ROUNDS
    every = [(source, target) for letter in CUBES for source in city.cells_of(letter) for target in free]
    if not every or (is_last and len(free) <= _FEW_CELLS):
        return every
    values = worth(_after(city, [CityMove(relocate=ends) for ends in every], outlook), network)
    return [every[n] for n in np.argsort(-values, kind="stable")[: LAST_RELOCATIONS if is_last else RELOCATIONS]]


def _options(city: City, offer: Offer, outlook: Outlook, network: value.ValueNetwork) -> list[CityMove]:
    relocations = _relocations(city, outlook, network) if "relocate" in offer.powers else []
    options = []
    for relocate in (None, *relocations):
        start = moves.relocated(city, *relocate) if relocate else city
        options += [replace(move, relocate=relocate) for move in moves.legal_moves(start, offer)]
        if moves.may_pass(start, offer):
            options.append(CityMove(relocate=relocate))
    return options


def _reserve(powers: frozenset[str], rounds_left: int) -> float:
    return sum(_RESERVE[power] for power in sorted(powers)) * math.sqrt(min(1, rounds_left / _RESERVE_ROUNDS))


def prospect(city: City, powers: frozenset[str], outlook: Outlook) -> float:
    """The expected final score once `outlook.round` is over, before the next drop is seen."""
    left, cities = ROUNDS - outlook.round, _after(city, [CityMove()], outlook)
    ahead = look_ahead(cities, outlook.barred()[0], outlook.bag or CUBES, value.shipped("city"))
    return float(ahead[0]) + _reserve(powers, left) + LIFT * left


def rate(city: City, offer: Offer, outlook: Outlook, also: Sequence[CityMove] = ()) -> list[tuple[CityMove, float]]:
    """The most promising moves and those in `also`, best first, with their expected final scores.

    A pass is among them when it is allowed. In the last round every move is rated, exactly.
    """
    network, left = value.shipped("city"), ROUNDS - outlook.round
    options = list(dict.fromkeys([*also, *_options(city, offer, outlook, network)]))
    cities = _after(city, options, outlook)
    reserve = np.array([_reserve(offer.powers - move.powers, left) for move in options])
    values = worth(cities, network) + reserve
    if left:
        order = np.argsort(-values, kind="stable")
        colours = np.array([_colour(move) for move in options])
        varied = sorted(value.best_of_each(values, colours), key=lambda n: -values[n])[:COLOURS_LOOKED_AT]
        chosen = np.array(list(dict.fromkeys([*range(len(also)), *order[:CANDIDATES], *varied])))
        bag = shaker.bag_after(offer.drop, outlook.bag) if outlook.bag else CUBES
        ahead = look_ahead(cities.take(chosen), outlook.barred()[0], bag, network)
        options, values = [options[n] for n in chosen], ahead + reserve[chosen] + LIFT * (left - 1)
    elif not all(map(city.goals_of, LINE_TILES)):  # the batch does not see a tile that any goals would earn
        values = np.array([score(moves.play(city, offer, move)).total for move in options])
    return [(options[n], float(values[n])) for n in np.argsort(-values, kind="stable")]
