"""Thousands of piers at once, and every turn that can follow each. Tests hold these rules to the plain ones.

A card is one integer: its place (row, then column) in the high bits, and its *face*, which says what it is, in the
low ten. Sorting a pier's cards then lines up its rows, and sorting them with row and column swapped, its columns.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from scoring.fields import Place
from scoring.pier import cards
from scoring.pier.moves import WAYS
from scoring.pier.position import Pier, Rules, north_west

NUMBER = 0b1111  # the bits of a face that hold its number
NO_NUMBER = 9
RED = 1 << 4
BLUE = 1 << 5
MOMO = 1 << 6
INSPECTOR = 1 << 7
DOWN = 1 << 8
BLUE_PRINT = 1 << 9  # blue to MOMO, even where the rules count the card as red only
PLACE_SHIFT = 10
COLUMN_BITS = 7
WIDTH = 1 << COLUMN_BITS
FACE = (1 << PLACE_SHIFT) - 1
GONE = DOWN | NO_NUMBER  # an unused slot: face down at place 0, far from every card
MARGIN = 40  # empty places kept north and west of a pier, which it can grow into
STEPS = np.array([row * WIDTH + column for row, column in WAYS.values()], np.int32)
PLACE, WAY, REMOVE, INSPECT = range(4)  # the columns of `Turns.moves`
_NO_CARD = -1


def encode(card: str, rules: Rules) -> int:
    """A card's face."""
    if card == cards.FACE_DOWN:
        return GONE
    if cards.is_momo(card):
        return MOMO | NO_NUMBER | {"M": 0, "MR": RED, "MB": BLUE_PRINT}[card]
    number = cards.number(card)
    face = NO_NUMBER if number is None else number
    for bit, applies in ((RED, card[0] in "RX"), (BLUE, rules.is_blue(card)), (BLUE_PRINT, card[0] in "BX")):
        if applies:
            face |= bit
    return face


def is_vendor(faces: np.ndarray) -> np.ndarray:
    """Only vendors have numbers."""
    return (faces & NUMBER) < NO_NUMBER


def vendor_colours(faces: np.ndarray) -> np.ndarray:
    """The colours that count in finding MOMO: a vendor's own, and none for any other card."""
    return np.where(is_vendor(faces), faces & (RED | BLUE_PRINT), 0)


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
        """`slots` is room for the cards, and `games` gives each pier's index in a `features.FixedParts`."""
        table = np.full((len(piers), slots), GONE, np.int32)
        for row, pier in zip(table, piers, strict=True):
            top, left = frame(pier)
            for n, (place, card) in enumerate(pier.cards.items(), start=1):
                at = (place[0] - top) * WIDTH + place[1] - left
                row[-n] = at << PLACE_SHIFT | encode(card, pier.rules) | (INSPECTOR if place in pier.inspectors else 0)
        markers = np.array([np.minimum(pier.markers, list(map(len, pier.tracks.spaces))) for pier in piers])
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
    moves: np.ndarray  # PLACE, WAY, REMOVE, INSPECT

    def take(self, index: np.ndarray) -> "Turns":
        return Turns(self.piers.take(index), self.parent[index], self.moves[index])

    def joined(self, other: "Turns") -> "Turns":
        parents = np.concatenate([self.parent, other.parent])
        moves = np.concatenate([self.moves, other.moves])
        return Turns(self.piers.joined(other.piers), parents, moves)


def _findable(chains: np.ndarray) -> np.ndarray:
    """Which cards of these chains, given as faces with GONE past their ends, are MOMO to be found."""
    reach = 2
    length = chains.shape[1]
    padded = np.pad(vendor_colours(chains), ((0, 0), (reach, reach)))

    def colours_at(offset: int) -> np.ndarray:
        return padded[:, reach + offset : reach + offset + length]

    own_colour = chains & (RED | BLUE_PRINT)
    found = np.zeros(chains.shape, bool)
    for side in (-1, 1):
        wanted = np.where(own_colour, own_colour, colours_at(2 * side))
        found |= (colours_at(side) & wanted) != 0
    return found & ((chains & MOMO) != 0)


def _grids(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every pier's faces on a square grid of its own, all in one flat array; and the spots in it that hold a card."""
    places = table >> PLACE_SHIFT
    pier, slot = np.nonzero(places)
    grids = np.full(len(table) * WIDTH * WIDTH, _NO_CARD, np.int16)
    spots = pier * WIDTH * WIDTH + places[pier, slot]
    grids[spots] = table[pier, slot] & FACE
    return grids, spots


def _distinct_pushes(grids: np.ndarray, taken: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The spot and the way of each. Pushes into empty space that land on one place are one and the same turn."""
    around = np.unique(taken[:, None] + STEPS)
    free = around[grids[around] == _NO_CARD]
    spot = np.repeat(free, len(STEPS))
    way = np.tile(np.arange(len(STEPS)), len(free))
    landing = spot + STEPS[way]
    keep = grids[landing] != _NO_CARD
    keep[np.unique(landing, return_index=True)[1]] = True
    return spot[keep], way[keep]


def _chains(grids: np.ndarray, spot: np.ndarray, step: np.ndarray) -> np.ndarray:
    """A row for each push: the faces that it moves, nearest first, and then _NO_CARD."""
    links = list[np.ndarray]()
    unbroken = np.ones(len(spot), bool)
    while unbroken.any():
        face = grids.take(spot + step * (len(links) + 1), mode="clip")
        unbroken &= face != _NO_CARD
        links.append(np.where(unbroken, face, _NO_CARD))
    return np.array(links).T


def _push(table: np.ndarray, place: np.ndarray, step: np.ndarray, chain_length: np.ndarray) -> None:
    """Moves each row's chain one step, in place."""
    offset = ((table >> PLACE_SHIFT) - place[:, None].astype(np.int32)) * np.sign(step)[:, None]
    rows_ahead = np.where(offset & (WIDTH - 1), 0, offset >> COLUMN_BITS)  # 0 for a card in another column
    ahead = np.where((np.abs(step) == WIDTH)[:, None], rows_ahead, offset)
    moving = (ahead > 0) & (ahead <= chain_length[:, None]) & (table > FACE)
    table += moving * (step << PLACE_SHIFT)[:, None]


def pushes(piers: Piers, faces: np.ndarray) -> Turns:
    """Every distinct place and push of `faces[n]` on pier n, with and without finding MOMO."""
    table = np.sort(piers.cards, axis=1)  # which puts a free slot first
    grids, taken = _grids(table)
    spot, way = _distinct_pushes(grids, taken)
    step = STEPS[way]
    chains = _chains(grids, spot, step)
    parent, place = np.divmod(spot, WIDTH * WIDTH)
    after = replace(piers, cards=table).take(parent)
    _push(after.cards, place, step, (chains != _NO_CARD).sum(axis=1))
    after.cards[:, 0] = (place + step) << PLACE_SHIFT | faces[parent]
    nowhere = np.zeros_like(way)
    turns = Turns(after, parent, np.column_stack([place, way, nowhere, nowhere]))
    if not (table & MOMO).any():
        return turns
    findable = _findable(np.where(chains == _NO_CARD, GONE, chains))
    turn, link = np.nonzero(findable & (after.momo_removed < cards.MOMO_COUNT)[:, None])
    found = turns.take(turn)
    # The chain's first link lay one step from the place, and has been pushed one more.
    found.moves[:, REMOVE] = place[turn] + step[turn] * (link + 2)
    found.piers.cards[found.piers.cards >> PLACE_SHIFT == found.moves[:, REMOVE, None]] = GONE
    found.piers.momo_removed[:] += 1
    return turns.joined(found)
