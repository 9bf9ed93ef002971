"""Seeded positions of every shape that the notation allows, far beyond what a real game reaches."""

from scoring.city.board import Bonus, City, Layout
from scoring.city.pieces import GOALS, SIDES
from scoring.pier import cards
from scoring.pier.fish import Space, Tracks
from scoring.pier.position import TWO_COLOUR, Pier, Rules


def grid(rng, letters):
    return tuple("".join(rng.choices(letters, k=6)) for _ in range(6))


def random_city(rng):
    """A few buildings are made common, so that lines and groups do form."""
    letters = "HSFPR" + rng.choice("HSFPR") * rng.randint(0, 8) + "." * rng.randint(0, 8)
    layout = Layout(grid(rng, "123"), grid(rng, "x..."), grid(rng, "x.."))
    goals = rng.choices([*GOALS, None], k=12)
    kept = frozenset(rng.sample(range(7), rng.choice([0, 0, 2])))
    faces = tuple(rng.choices([True, False, None], k=6))
    bonus = Bonus(tuple(goals[:6]), tuple(goals[6:])) if rng.random() < 0.9 else None
    return City(grid(rng, letters), rng.choice(SIDES), layout, bonus, kept, faces)


def random_tracks(rng):
    def track():
        spaces = [
            Space(rng.choice([0, rng.randint(1, 20)]), rng.choice(["", "+1", "up"])) for _ in range(rng.randint(1, 6))
        ]
        return (*spaces, Space(rng.randint(0, 3), "loop")) if rng.random() < 0.4 else tuple(spaces)

    return Tracks(tuple(track() for _ in range(4)))


def random_card(rng):
    return rng.choice([*cards.CARDS, *cards.VENDORS[:8] * 2, "M"])


def random_pier(rng):
    height, width = rng.choice([(3, 4), (2, 8), (8, 2), (4, 4), (1, 9)])
    places = [(r - 2, c - 3) for r in range(height) for c in range(width)]
    laid = {place: random_card(rng) for place in rng.sample(places, len(places) - rng.randint(0, 4))}
    if rng.random() < 0.2:
        laid[rng.choice(places)] = cards.FACE_DOWN
    vendors = [place for place, card in laid.items() if cards.is_red_vendor(card)]
    inspectors, tracks = frozenset(rng.sample(vendors, min(len(vendors), rng.randint(0, 2)))), random_tracks(rng)
    return Pier(
        laid,
        inspectors,
        markers=tuple(rng.randint(0, len(spaces)) for spaces in tracks.spaces),
        points=rng.randint(0, 9),
        momo_removed=rng.randint(0, 3),
        inspectors_left=rng.randint(0, 3),
        tracks=tracks,
        rules=Rules(rng.choice(TWO_COLOUR), rng.random() < 0.5),
    )
