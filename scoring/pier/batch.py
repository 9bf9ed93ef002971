"""Thousands of piers at once, and every turn that can follow each.

A card is one integer: its place in the high bits and what it is in the low ten. Sorting a
pier's cards then lines up its rows, and sorting them with row and column swapped, its columns.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from scoring.fields import Place
from scoring.pier import cards
from scoring.pier.moves import WAYS
from scoring.pier.position import Pier, Rules, north_west

NUMBER, NO_NUMBER = 15, 9
RED, BLUE, MOMO, INSPECTOR, DOWN = 1 << 4, 1 << 5, 1 << 6, 1 << 7, 1 << 8
BLUE_PRINT = 1 << 9  # blue to MOMO, even where the rules count the card as red only
PLACE_SHIFT, WIDTH = 10, 128
FACE = (1 << PLACE_SHIFT) - 1
GONE = DOWN | NO_NUMBER  # an unused slot: face down at place 0, far from every card
MARGIN = 40  # empty places kept north and west of a pier, which it can grow into
STEPS = np.array([row * WIDTH + column for row, column in WAYS.values()], np.int32)


def encode(card: str, rules: Rules) -> int:
    number = cards.number(card)
    if card == cards.FACE_DOWN:
        return GONE
    if cards.is_momo(card):
        return MOMO | NO_NUMBER | {"": 0, "R": RED, "B": BLUE_PRINT}[card[1:]]
    colours = RED * (card[0] in "RX") | BLUE * rules.is_blue(card) | BLUE_PRINT * (card[0] in "BX")
    return colours | (NO_NUMBER if number is None else number)


def frame(pier: Pier) -> Place:
    """The place of `pier` that a batch counts as 0."""
    top, left = north_west(pier.cards)
    return top - MARGIN, left - MARGIN


@dataclass(frozen=True)
class Piers:
    """The first axis runs over the piers."""

    cards: np.ndarray  # one slot is always free, for the next card
    game: np.ndarray  # which game's tracks, rules and deck apply
    markers: np.ndarray
    steps: np.ndarray  # for each fish, moves that inspections have won since `markers`
    points: np.ndarray
    momo_removed: np.ndarray
    inspectors_left: np.ndarray

    @classmethod
    def of(cls, piers: Sequence[Pier], slots: int, games: Sequence[int]) -> "Piers":
        table = np.full((len(piers), slots), GONE, np.int32)
        for row, pier in zip(table, piers, strict=True):
            top, left = frame(pier)
            for n, (place, card) in enumerate(pier.cards.items(), start=1):
                at = (place[0] - top) * WIDTH + place[1] - left
                row[-n] = at << PLACE_SHIFT | encode(card, pier.rules) | INSPECTOR * (place in pier.inspectors)
        markers = np.array([pier.markers for pier in piers])
        counters = (
            np.array([getattr(p, name) for p in piers]) for name in ("points", "momo_removed", "inspectors_left")
        )
        return cls(table, np.array(games), markers, np.zeros_like(markers), *counters)

    def __len__(self) -> int:
        return len(self.game)

    def take(self, index: np.ndarray) -> "Piers":
        return Piers(*(array.take(index, axis=0) for array in vars(self).values()))

    def joined(self, other: "Piers") -> "Piers":
        return Piers(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))


@dataclass(frozen=True)
class Turns:
    """Piers after a turn, with the pier that each came from and the move; 0 is no place."""

    piers: Piers
    parent: np.ndarray
    moves: np.ndarray  # place, way, remove, inspect

    def take(self, index: np.ndarray) -> "Turns":
        return Turns(self.piers.take(index), self.parent[index], self.moves[index])

    def joined(self, other: "Turns") -> "Turns":
        parents, moves = np.concatenate([self.parent, other.parent]), np.concatenate([self.moves, other.moves])
        return Turns(self.piers.joined(other.piers), parents, moves)


def _findable(chains: np.ndarray) -> np.ndarray:
    """Which cards of these chains, given as faces with GONE past their ends, are MOMO to be found."""
    colours = np.where(chains & NUMBER < NO_NUMBER, chains & (RED | BLUE_PRINT), 0)
    colours, own, length = np.pad(colours, ((0, 0), (2, 2))), chains & (RED | BLUE_PRINT), chains.shape[1]
    found = np.zeros(chains.shape, bool)
    for near, far in ((1, 0), (3, 4)):
        found |= (colours[:, near:][:, :length] & np.where(own, own, colours[:, far:][:, :length])) != 0
    return found & (chains & MOMO != 0)


def pushes(piers: Piers, faces: np.ndarray) -> Turns:
    """Every distinct place and push of `faces[n]` on pier n, with and without finding MOMO."""
    table = np.sort(piers.cards, axis=1)
    places = table >> PLACE_SHIFT
    owner, slot = np.nonzero(places)
    board = np.full(len(piers) * WIDTH * WIDTH, -1, np.int16)
    spots = owner * WIDTH * WIDTH + places[owner, slot]
    board[spots] = table[owner, slot] & FACE
    around = np.unique(spots[:, None] + STEPS)
    spot = np.repeat(around[board[around] < 0], 4)
    way = np.tile(np.arange(4), len(spot) // 4)
    # Pushes into empty space that land on one place are one and the same turn.
    landing = spot + STEPS[way]
    keep = board[landing] >= 0
    keep[np.unique(landing, return_index=True)[1]] = True
    spot, way = spot[keep], way[keep]
    step, chain, going = STEPS[way], list[np.ndarray](), np.ones(len(spot), bool)
    while going.any():
        ahead: np.ndarray = spot + step * (len(chain) + 1)
        face = board.take(ahead, mode="clip")
        going &= face >= 0
        chain.append(np.where(going, face, -1))
    chains = np.array(chain).T
    parent, place = np.divmod(spot, WIDTH * WIDTH)
    after = replace(piers, cards=table).take(parent)
    offset = ((after.cards >> PLACE_SHIFT) - place[:, None].astype(np.int32)) * np.sign(step)[:, None]
    upright = (np.abs(step) > 1)[:, None]
    ahead = np.where(upright, np.where(offset & (WIDTH - 1), 0, offset >> 7), offset)
    moving = (ahead > 0) & (ahead <= (chains >= 0).sum(axis=1)[:, None]) & (after.cards > FACE)
    after.cards[:] += moving * (step << PLACE_SHIFT)[:, None]
    after.cards[:, 0] = (place + step) << PLACE_SHIFT | faces[parent]
    turns = Turns(after, parent, np.column_stack([place, way, 0 * way, 0 * way]))
    if not (table & MOMO).any():
        return turns
    turn, link = np.nonzero(
        _findable(np.where(chains < 0, GONE, chains)) & (after.momo_removed < cards.MOMO_COUNT)[:, None]
    )
    found = turns.take(turn)
    found.moves[:, 2] = place[turn] + step[turn] * (link + 2)
    found.piers.cards[found.piers.cards >> PLACE_SHIFT == found.moves[:, 2:3]] = GONE
    found.piers.momo_removed[:] += 1
    return turns.joined(found)
