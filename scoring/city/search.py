"""Looks one drop ahead, to put an expected final score on moves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

import numpy as np

from scoring import value
from scoring.city import batch, beliefs, bonus, moves, shaker
from scoring.city.batch import Cities
from scoring.city.board import City
from scoring.city.features import worth
from scoring.city.moves import CityMove, Offer
from scoring.city.pieces import CUBES, EMPTY, FREE_FROM_ROUND, ROUNDS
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
WORTH_ASKING = 0.25  # points that knowing a tile's goals must add to this one move
_CONTENDERS = 8  # moves that an answer about a goal may choose among
_UNLIKELY = 0.03  # an answer with a smaller chance is not tried


@dataclass(frozen=True)
class Outlook:
    """Where the game stands."""

    round: int
    players: int = 1
    active: bool = True
    bag: Bag | None = None  # the shaker before this drop, under the Bag house rule
    seen: tuple[City, ...] = ()  # this game's boards, earlier or of other seats, with the faces that they showed
    between: tuple[int, int] | None = None  # the earliest and the latest that the round may be, if it is a guess

    @property
    def is_last(self) -> bool:
        """Whether it is certain that no round follows."""
        return min(self.between or [self.round]) == ROUNDS

    @property
    def bar_in_doubt(self) -> bool:
        """Whether the round may be one that bars the active player's colour, or one that does not."""
        return len(set(map(moves.bars_a_colour, self.between or ()))) > 1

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
    rng = Random(0)
    known: dict[tuple[int, tuple], int] = {}
    drops = np.full((size, len(CUBES)), -1)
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
    likely = likely_drops(tuple(bag.values()))
    later = cities.next_round(barred)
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


def _after(city: City, options: Sequence[CityMove], outlook: Outlook, belief: np.ndarray) -> Cities:
    starts = list(dict.fromkeys(move.relocate for move in options))
    before = [moves.relocated(city, *start) if start else city for start in starts]
    cities = Cities.of(before, ROUNDS - outlook.round, [sum(outlook.barred())], belief)
    index = {start: n for n, start in enumerate(starts)}
    return cities.placed(
        np.array([index[move.relocate] for move in options]),
        np.array([_colour(move) for move in options]),
        np.array([batch.bits(move.cells) for move in options], np.uint64),
    )


def _relocations(city: City, outlook: Outlook, belief: np.ndarray) -> list[tuple[Place, Place]]:
    """The moves of one tile that are worth trying: there are too many to try each with every placement."""
    free = city.cells_of(EMPTY)
    is_last = outlook.round == ROUNDS
    every = [(source, target) for letter in CUBES for source in city.cells_of(letter) for target in free]
    if not every or (is_last and len(free) <= _FEW_CELLS):
        return every
    values = worth(_after(city, [CityMove(relocate=ends) for ends in every], outlook, belief), value.shipped("city"))
    return [every[n] for n in np.argsort(-values, kind="stable")[: LAST_RELOCATIONS if is_last else RELOCATIONS]]


def _options(city: City, offer: Offer, outlook: Outlook, belief: np.ndarray) -> list[CityMove]:
    """Moves that are legal in every round that it may be."""
    relocations = _relocations(city, outlook, belief) if "relocate" in offer.powers else []
    widest = replace(offer, taken=None) if outlook.bar_in_doubt else offer
    options = []
    for relocate in (None, *relocations):
        start = moves.relocated(city, *relocate) if relocate else city
        options += [replace(move, relocate=relocate) for move in moves.legal_moves(start, offer)]
        if moves.may_pass(start, widest):
            options.append(CityMove(relocate=relocate))
    return options


def _reserve(powers: frozenset[str], rounds_left: int) -> float:
    return sum(_RESERVE[power] for power in sorted(powers)) * math.sqrt(min(1, rounds_left / _RESERVE_ROUNDS))


def prospect(city: City, powers: frozenset[str], outlook: Outlook) -> float:
    """The expected final score once `outlook.round` is over, before the next drop is seen."""
    left = ROUNDS - outlook.round
    cities = _after(city, [CityMove()], outlook, beliefs.belief(city, outlook.seen))
    ahead = look_ahead(cities, outlook.barred()[0], outlook.bag or CUBES, value.shipped("city"))
    return float(ahead[0]) + _reserve(powers, left) + LIFT * left


def rate(city: City, offer: Offer, outlook: Outlook, also: Sequence[CityMove] = ()) -> list[tuple[CityMove, float]]:
    """The most promising moves and those in `also`, best first, with their expected final scores.

    A pass is among them when it is allowed. In the last round every move is rated, exactly if the goals are known.
    """
    network = value.shipped("city")
    left = ROUNDS - outlook.round
    belief = beliefs.belief(city, outlook.seen)
    options = list(dict.fromkeys([*also, *_options(city, offer, outlook, belief)]))
    if not options:
        return []
    cities = _after(city, options, outlook, belief)
    reserve = np.array([_reserve(offer.powers - move.powers, left) for move in options])
    values = worth(cities, network) + reserve
    if left:
        order = np.argsort(-values, kind="stable")
        colours = np.array([_colour(move) for move in options])
        varied = sorted(value.best_of_each(values, colours), key=lambda n: -values[n])[:COLOURS_LOOKED_AT]
        chosen = np.array(list(dict.fromkeys([*range(len(also)), *order[:CANDIDATES], *varied])))
        bag = shaker.bag_after(offer.drop, outlook.bag) if outlook.bag else CUBES
        ahead = look_ahead(cities.take(chosen), outlook.barred()[0], bag, network)
        options = [options[n] for n in chosen]
        values = ahead + reserve[chosen] + LIFT * (left - 1)
    return [(options[n], float(values[n])) for n in np.argsort(-values, kind="stable")]


def goal_to_ask(city: City, offer: Offer, outlook: Outlook) -> int | None:
    """The bonus tile whose goals, once known, would most improve this move; None if none would matter.

    It weighs the placements that need no power, without looking ahead.
    """
    options = moves.legal_moves(city, replace(offer, powers=frozenset()))
    unknown = bonus.unknown_goals(city)
    if not unknown or not options:
        return None
    network = value.shipped("city")
    belief = beliefs.belief(city, outlook.seen)
    cities = _after(city, options, outlook, belief)
    contenders = np.argsort(-worth(cities, network), kind="stable")[:_CONTENDERS]
    answers = [(tile, pair) for tile in unknown for pair, chance in enumerate(belief[tile]) if chance > _UNLIKELY]
    supposed = [batch.encode_goals(city, beliefs.supposing(belief, tile, pair))[0] for tile, pair in answers]
    trials = replace(
        cities.take(np.tile(contenders, len(answers))),
        chances=np.repeat(np.stack(supposed, axis=-1), len(contenders), axis=-1),
    )
    values = worth(trials, network).reshape(len(answers), len(contenders))

    def gain(tile: int) -> float:
        """Choosing after the answer, less choosing before it."""
        chances = np.array([belief[tile, pair] if asked == tile else 0 for asked, pair in answers])
        return float(chances @ values.max(axis=1) - (chances @ values).max())

    best = max(unknown, key=gain)
    return best if gain(best) >= WORTH_ASKING else None
