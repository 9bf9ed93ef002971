"""Simulated players, as scripts of what lies on the table from moment to moment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from scoring.city import bonus, shaker
from scoring.city import moves as city_moves
from scoring.city import score as city_score
from scoring.city.board import City
from scoring.city.moves import CityMove, Offer
from scoring.city.pieces import EMPTY, ROUNDS
from scoring.pier import cards
from scoring.pier import moves as pier_moves
from scoring.pier import score as pier_score
from scoring.pier.moves import PierMove
from scoring.pier.position import Pier
from simulator import paint, props
from simulator.city.edition import CELL, CityEdition
from simulator.layout import Place
from simulator.pier.edition import PierEdition
from simulator.scene import Point, Solid, placed, rounded
from table.setup import Setup

_BOARD_CENTRES = ((-165, -100), (165, -100), (165, 100), (-165, 100))
_PIER_REACH = (385, 275)  # mm from the middle within which cards stay in view
_CHOICES = 25  # moves that a player thinks about
_TAKES_BACK, _ONE_AT_A_TIME, _TOGETHER = 0.05, 0.2, 0.4


@dataclass(frozen=True)
class Moment:
    """`pieces` stay the same object until something on the table changes."""

    pieces: Sequence[Solid]
    seconds: float
    hands: Sequence[Solid] = ()


def _reach(rng: Random, pieces: Sequence[Solid], spots: Sequence[np.ndarray]) -> Iterator[Moment]:
    """Hands come in from the table's edge to these spots, and sometimes rest there."""
    seed = rng.random()
    for away, seconds in ((90, 0.2), (0, 1.0 if rng.random() < 0.1 else 0.2)):
        hands = []
        for spot in spots:
            turn = (np.pi if spot[1] < 0 else 0) + Random(seed).uniform(-0.5, 0.5)
            hands += props.hand(Random(seed), placed(np.array([0.0, away - 12]), spot, turn), turn, 0.8)
        yield Moment(pieces, seconds, hands)


class CityPlayers:
    scale = 2.1  # pixels per mm at which the table fills the picture

    def __init__(self, setup: Setup, edition: CityEdition, seed: int) -> None:
        self._setup, self._edition, self._seed, self._rng = setup, edition, seed, Random(seed)
        self.cities = [City(side=setup.side, layout=setup.settings.layouts[setup.side], bonus=setup.bonus)] * len(
            setup.names
        )
        self.drop: Sequence[str] = ()
        self._origins = [np.array(centre) - 2.3 * CELL for centre in _BOARD_CENTRES]
        self._cubes: list[Solid] = []
        self.half_laid = False  # whether a player is in the middle of a move

    @property
    def totals(self) -> list[int]:
        return [city_score.score(city).total for city in self.cities]

    def pieces(self) -> list[Solid]:
        solids = list(self._cubes)
        for seat, city in enumerate(self.cities):
            goals, flipped = city.bonus.goals if city.bonus else (), bonus.flipped(city)
            tiles = [None if n // 2 in flipped else goals[n : n + 2] for n in range(0, len(goals), 2)]
            x, y = self._origins[seat]
            solids += self._edition.city(
                Random(f"{self._seed} {seat}"), city.rows, tiles, city.side == "beachfront", (x, y)
            ).solids
        return solids

    def lay_drop(self, rows: Sequence[str]) -> Point:
        spot = self._rng.uniform(-22, 6), self._rng.uniform(-25, 10)
        self.drop, self._cubes = rows, self._edition.drop(self._rng, rows, spot).solids
        return spot

    def _shake(self) -> Iterator[Moment]:
        spot = np.array(self.lay_drop(shaker.shake(self._rng))) + 9
        box = Solid(
            placed(rounded(52, 62, 4), spot, self._rng.uniform(-0.2, 0.2)),
            50,
            paint.pick(Random(self._seed), "any"),
            layer=2,
        )
        pieces = self.pieces()
        yield Moment(pieces, 0.2, [box, *props.hand(self._rng, spot, self._rng.uniform(-0.4, 0.4), 0.8)])
        yield Moment(pieces, 0.6, [box])
        yield Moment(pieces, 1.6)

    def _choose(self, seat: int, offer: Offer) -> CityMove:
        legal = city_moves.legal_moves(self.cities[seat], offer)
        thought = self._rng.sample(legal, min(len(legal), _CHOICES))
        return max(
            thought,
            key=lambda m: city_score.score(city_moves.play(self.cities[seat], offer, m)).total,
            default=CityMove(),
        )

    def _lay(self, changes: dict[int, dict[Place, str]]) -> Iterator[Moment]:
        spots = [self._origins[seat] + np.mean(list(cells), axis=0)[::-1] * CELL for seat, cells in changes.items()]
        for seat, cells in changes.items():
            self.cities[seat] = self.cities[seat].changed(cells)
        pieces = self.pieces()
        yield from _reach(self._rng, pieces, spots)
        yield Moment(pieces, 1.2)

    def _round(self, number: int) -> Iterator[Moment]:
        rng, count, taken, together = self._rng, len(self.cities), None, {}
        active = city_moves.active_seat(number, count)
        for seat in [(active + n) % count for n in range(count)]:
            offer = Offer(tuple(self.drop), taken)
            move = self._choose(seat, offer)
            if seat == active and city_moves.bars_a_colour(number):
                taken = move.type
            if not move.type:
                continue
            if rng.random() < _TAKES_BACK:
                regret = rng.choice(
                    [m for m in city_moves.legal_moves(self.cities[seat], offer) if m.type == move.type]
                )
                yield from self._lay({seat: dict.fromkeys(regret.cells, move.type)})
                yield from self._lay({seat: dict.fromkeys(regret.cells, EMPTY)})
            if rng.random() < _TOGETHER:
                together[seat] = dict.fromkeys(move.cells, move.type)
                continue
            for cells in [[cell] for cell in move.cells] if rng.random() < _ONE_AT_A_TIME else [list(move.cells)]:
                self.half_laid = cells[-1] != move.cells[-1]
                yield from self._lay({seat: dict.fromkeys(cells, move.type)})
        if together:
            yield from self._lay(together)

    def play(self) -> Iterator[Moment]:
        self.drop, self._cubes, nudge = (), [], self._rng.randint(2, ROUNDS)
        yield Moment(self.pieces(), 2)
        for number in range(self._setup.first, ROUNDS + 1):
            if number == nudge:
                self._origins[0] = self._origins[0] + (self._rng.uniform(-9, 0), self._rng.uniform(-9, 5))
            yield from self._shake()
            yield from self._round(number)


class PierPlayer:
    scale = 1.45

    def __init__(self, setup: Setup, edition: PierEdition, seed: int) -> None:
        self._setup, self._edition, self._seed, self._rng = setup, edition, seed, Random(seed)
        self._deck = list(setup.dealt(self._rng).deals)
        self.pier = Pier(
            {place: self._deck.pop() for place in cards.RING_PLACES},
            tracks=setup.settings.tracks,
            rules=setup.settings.rules,
        )
        self._pitch = np.array(edition.pier(Random(seed), self.pier.tokens).pitch)

    @property
    def totals(self) -> list[int]:
        return [pier_score.score(self.pier).total]

    def pieces(self) -> list[Solid]:
        x, y = -self._pitch
        return self._edition.pier(Random(self._seed), self.pier.tokens, (x, y)).solids

    def _spot(self, place: Place) -> np.ndarray:
        return np.asarray((np.array(place[::-1]) - 1) * self._pitch)

    def _options(self, card: str) -> list[tuple[PierMove, Pier]]:
        """Some of the moves that keep the pier in view, best first."""
        legal = pier_moves.legal_moves(self.pier, card)
        self._rng.shuffle(legal)
        played = [(move, pier_moves.play(self.pier, card, move)) for move in legal]
        in_view = [
            (m, p)
            for m, p in played
            if (np.abs([self._spot(at) for at in p.cards]) + self._pitch / 2 < _PIER_REACH).all()
        ]
        return sorted(in_view[:_CHOICES], key=lambda pair: -pier_score.score(pair[1]).total - 2 * bool(pair[0].inspect))

    def _show(self, pier: Pier, place: Place) -> Iterator[Moment]:
        self.pier = pier
        pieces = self.pieces()
        yield from _reach(self._rng, pieces, [self._spot(place)])
        yield Moment(pieces, 2)

    def play(self) -> Iterator[Moment]:
        yield Moment(self.pieces(), 2.5)
        for card in self._deck:
            before, options = self.pier, self._options(card)
            if self._rng.random() < 2 * _TAKES_BACK:
                yield from self._show(options[-1][1], options[-1][0].place)
                yield from self._show(before, options[-1][0].place)
            move, after = options[0]
            if move.remove or move.inspect:
                yield from self._show(pier_moves.play(before, card, PierMove(move.place, move.push)), move.place)
            yield from self._show(after, move.inspect or move.remove or move.place)
