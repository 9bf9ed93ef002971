"""Simulated players of Shake That City."""

from collections.abc import Iterator
from random import Random

import numpy as np

from scoring.city import bonus, hints, moves, notation, shaker
from scoring.city.board import City
from scoring.city.moves import CityMove, Offer
from scoring.city.pieces import CUBES, EMPTY, MAX_PLAYERS, ROUNDS
from scoring.city.score import score
from scoring.city.search import Outlook
from scoring.fields import Json, Place
from simulator import paint, props
from simulator.city.edition import CELL, CityEdition
from simulator.players import Moment, reach
from simulator.scene import Solid, placed, rounded

# In mm from the middle of the table.
_BOARD_CENTRES = ((-165, -100), (165, -100), (165, 100), (-165, 100))
_PILES = ((-18, -190), (18, -135), (-18, 105), (18, 150), (-15, 195))
_CHOICES = 12  # moves that a hasty player thinks about
_TAKES_BACK, _ONE_AT_A_TIME, _TOGETHER = 0.05, 0.2, 0.5  # chances, for each move


class CityPlayers:
    """`variant` picks the number of seats. `skilled` players follow the hints; the others are quicker to simulate.

    See `simulator.players.Players`.
    """

    scale, moves = 2.1, 40

    def __init__(self, edition: CityEdition, seed: int, variant: int, skilled: bool = False) -> None:
        self._edition, self._seed, self._rng, self._skilled = edition, seed, Random(seed), skilled
        self._bonus = bonus.deal(self._rng)
        self.cities = [City(bonus=self._bonus)] * (1 + variant % MAX_PLAYERS)
        self._origins = [np.array(centre) - 2.3 * CELL for centre in _BOARD_CENTRES]
        self._starter = self._rng.randrange(len(self.cities))
        self._cubes: list[Solid] = []
        self._supply = [
            edition.tile(
                self._rng, letter, np.array(pile) + [self._rng.gauss(0, 7) for _ in "xy"], self._rng.uniform(0, 7)
            )
            for letter, pile in zip(CUBES, _PILES, strict=True)
            for _ in range(4)
        ]

    @property
    def totals(self) -> list[int]:
        return [score(city).total for city in self.cities]

    @property
    def given(self) -> Json:
        return {"bonus": notation.bonus_json(self._bonus)}

    def pieces(self) -> list[Solid]:
        """Everything on the table."""
        solids = [*self._supply, *self._cubes]
        for seat, city in enumerate(self.cities):
            goals, flipped = [str(goal) for goal in self._bonus.goals], bonus.flipped(city)
            tiles = [None if n // 2 in flipped else goals[n : n + 2] for n in range(0, len(goals), 2)]
            x, y = self._origins[seat]
            solids += self._edition.city(Random(f"{self._seed} {seat}"), city.rows, tiles, False, (x, y)).solids
        return solids

    def _shake(self, drop: shaker.Drop) -> Iterator[Moment]:
        corner = self._rng.uniform(-22, 6), self._rng.uniform(-25, 10)
        self._cubes, spot = self._edition.drop(self._rng, drop, corner).solids, np.array(corner) + 9
        outline = placed(rounded(52, 62, 4), spot, self._rng.uniform(-0.2, 0.2))
        box, pieces = Solid(outline, 50, paint.pick(Random(self._seed), "any"), layer=2), self.pieces()
        yield Moment(pieces, 0.2, [box, *props.hand(self._rng, spot, self._rng.uniform(-0.4, 0.4), 0.8)])
        yield Moment(pieces, 0.6, [box])
        yield Moment(pieces, 1.6)

    def _choose(self, city: City, offer: Offer, outlook: Outlook) -> CityMove:
        if self._skilled:
            return next((hint.move for hint in hints.hints(city, offer, outlook)), CityMove())
        legal = moves.legal_moves(city, offer)
        thought = self._rng.sample(legal, min(len(legal), _CHOICES))
        return max(thought, key=lambda move: score(moves.play(city, offer, move)).total, default=CityMove())

    def _lay(self, changes: dict[int, dict[Place, str]]) -> Iterator[Moment]:
        spots = [self._origins[seat] + np.mean(list(cells), axis=0)[::-1] * CELL for seat, cells in changes.items()]
        for seat, cells in changes.items():
            self.cities[seat] = self.cities[seat].changed(cells)
        pieces = self.pieces()
        yield from reach(self._rng, pieces, spots)
        yield Moment(pieces, 1.2)

    def _round(self, number: int, drop: shaker.Drop) -> Iterator[Moment]:
        rng, count, taken, together = self._rng, len(self.cities), None, {}
        active = (self._starter + number - 1) % count
        for seat in [(active + n) % count for n in range(count)]:
            city, offer = self.cities[seat], Offer(drop, taken)
            move = self._choose(city, offer, Outlook(number, count, seat == active))
            if seat == active and moves.bars_a_colour(number):
                taken = move.type
            if not move.type:
                continue
            if rng.random() < _TAKES_BACK and number < ROUNDS:
                regret = rng.choice([other for other in moves.legal_moves(city, offer) if other.type == move.type])
                yield from self._lay({seat: dict.fromkeys(regret.cells, move.type)})
                yield from self._lay({seat: dict.fromkeys(regret.cells, EMPTY)})
            if seat != active and rng.random() < _TOGETHER:
                together[seat] = dict.fromkeys(move.cells, move.type)
                continue
            for cells in [[cell] for cell in move.cells] if rng.random() < _ONE_AT_A_TIME else [list(move.cells)]:
                yield from self._lay({seat: dict.fromkeys(cells, move.type)})
        if together:
            yield from self._lay(together)

    def play(self) -> Iterator[Moment]:
        nudged_in = self._rng.randint(2, ROUNDS)
        yield Moment(self.pieces(), 2)
        for number in range(1, ROUNDS + 1):
            if number == nudged_in:
                self._origins[0] = self._origins[0] + (self._rng.uniform(-9, 0), self._rng.uniform(-9, 5))
            drop = shaker.shake(self._rng)
            yield from self._shake(drop)
            yield from self._round(number, drop)
