"""Random piers to photograph. They look like play, but need not be reachable."""

from random import Random

from scoring.pier.cards import RING_PLACES, STAND_IN_DECK
from simulator.layout import Place


def random_pier(rng: Random) -> dict[Place, str]:
    """Eight to 24 cards, with holes and sometimes islands."""
    cards = rng.sample([*STAND_IN_DECK, "M", "M", "M", "R-", "R-", "X0", "X-"], rng.randint(8, 24))
    places = list(RING_PLACES)
    while len(places) < len(cards):
        (row, column), (down, across) = rng.choice(places), rng.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])
        step = 2 if rng.random() < 0.12 else 1
        place = row + down * step, column + across * step
        if place not in places and max(abs(place[0] - 1), abs(place[1] - 1)) <= 4:
            places.append(place)
    top, left = (min(axis) for axis in zip(*places, strict=True))
    vendors = [n for n, card in enumerate(cards) if card[0] in "RX" and card[1] != "-"]
    for n in rng.sample(vendors, min(len(vendors), rng.randint(0, 5))):
        cards[n] += "*"
    return {(r - top, c - left): card for (r, c), card in zip(places, cards, strict=True)}
