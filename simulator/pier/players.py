"""A simulated player of Pier 1."""

from collections.abc import Iterator
from random import Random

import numpy as np

from scoring.fields import Json, Place
from scoring.pier import cards, moves, search
from scoring.pier.cards import Card
from scoring.pier.moves import PierMove
from scoring.pier.notation import to_tokens
from scoring.pier.position import Pier
from scoring.pier.score import score
from simulator.pier.edition import PierEdition
from simulator.players import Moment, reach
from simulator.scene import Solid

# In mm from the middle of the table.
_REACH = (315, 280)  # within which the pier stays clear of the other things, and in view
_DECK, _DRAWN, _SPARES, _SCORE_BOARD = (385, -215), (380, -90), (-385, 120), (-390, -140)
_CHOICES = 25  # moves that a hasty player thinks about
_TAKES_BACK, _SHOWS_THE_CARD = 0.1, 0.5  # chances, for each turn


class PierPlayer:
    """`variant` picks the level. A `skilled` player follows the hints; the other is quicker to simulate.

    See `simulator.players.Players`.
    """

    scale, moves = 1.45, 12

    def __init__(self, edition: PierEdition, seed: int, variant: int, skilled: bool = False) -> None:
        self._edition, self._seed, self._rng, self._skilled = edition, seed, Random(seed), skilled
        self._level = variant % len(cards.LEVELS)
        self._unseen = cards.level_cards(self._level)
        self._deck = self._rng.sample(self._unseen, cards.RING + cards.level_turns(self._level))
        self.pier = Pier({place: self._draw() for place in cards.RING_PLACES})
        self._pitch = np.array(edition.pier(Random(seed), to_tokens(self.pier.placed)).pitch)

    @property
    def totals(self) -> list[int]:
        return [score(self.pier).total]

    @property
    def given(self) -> Json:
        return {"level": self._level}

    def _draw(self) -> Card:
        self._unseen.remove(self._deck[-1])
        return self._deck.pop()

    def pieces(self) -> list[Solid]:
        """Everything on the table."""
        x, y = -self._pitch
        solids = self._edition.pier(Random(self._seed), to_tokens(self.pier.placed), (x, y)).solids
        solids.append(self._edition.score_board(_SCORE_BOARD, 0.04))
        for n in range(self.pier.inspectors_left):
            solids.append(self._edition.inspector(Random(n), np.add(_SPARES, (n % 2 * 14, n * 32))))
        return [*solids, self._edition.card(cards.FACE_DOWN, _DECK, 0.1, top=4)] if self._deck else solids

    def _spot(self, place: Place) -> np.ndarray:
        return np.asarray((np.array(place[::-1]) - 1) * self._pitch)

    def _in_view(self, card: Card, move: PierMove) -> bool:
        places = moves.pushed(self.pier, card, move.place, move.push)[0].cards
        return bool((np.abs([self._spot(place) for place in places]) + self._pitch / 2 < _REACH).all())

    def _options(self, card: Card) -> list[PierMove]:
        """Some of the moves that keep the pier in view, best first."""
        if self._skilled:
            rated = sorted(search.rate(self.pier, card, self._unseen, len(self._deck)), key=lambda pair: -pair[1])
            if best := [move for move, _ in rated if self._in_view(card, move)]:
                return best
        legal = moves.legal_moves(self.pier, card)
        self._rng.shuffle(legal)
        thought = [move for move in legal[: 2 * _CHOICES] if self._in_view(card, move)][:_CHOICES]
        return sorted(
            thought, key=lambda move: -score(moves.play(self.pier, card, move)).total - 2 * bool(move.inspect)
        )

    def _show(self, pier: Pier, place: Place) -> Iterator[Moment]:
        self.pier = pier
        pieces = self.pieces()
        yield from reach(self._rng, pieces, [self._spot(place)])
        yield Moment(pieces, 2)

    def play(self) -> Iterator[Moment]:
        yield Moment(self.pieces(), 2.5)
        while self._deck:
            card, before = self._draw(), self.pier
            if self._skilled or self._rng.random() < _SHOWS_THE_CARD:
                yield Moment([*self.pieces(), self._edition.card(card, _DRAWN, self._rng.uniform(-0.3, 0.3))], 2)
            move, *others = self._options(card)
            if others and self._deck and self._rng.random() < _TAKES_BACK:
                yield from self._show(moves.play(before, card, others[-1]), others[-1].place)
                yield from self._show(before, others[-1].place)
            if move.remove or move.inspect:
                yield from self._show(moves.play(before, card, PierMove(move.place, move.push)), move.place)
            yield from self._show(moves.play(before, card, move), move.inspect or move.remove or move.place)
