"""Looks at a pier: at each place that may hold a card, and then, closer up, at each number."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from calibration.plan import NORTHS
from scoring.pier.moves import WAYS
from scoring.pier.notation import WIDEST
from scoring.pier.position import step
from vision import opinion, quality
from vision.errors import Unreadable
from vision.finder import FoundGrid, Pieces
from vision.lattice import Lattice, Place, cut, points
from vision.models import HIDDEN, NOTHING
from vision.opinion import Opinion
from vision.pier import models, numbers
from vision.pier.numbers import Numbers
from vision.search import Search
from vision.subjects import Subject

LEAST_CARDS = 4
BARE = 0.95  # the chance of bare table above which a place gets no second look
SURELY_BARE = 0.98  # and above which no card is looked for
_CLEAR_PIER, _LEAST_PIER = 5.5, 2.4  # heat at which the search stops, and under which there is no pier
_LOOSE_HEAT, _LOOSE_SIZE = 0.3, 0.3  # a piece off the lattice needs this heat, and a log size within this of a card's
_TABLE_COLOUR = 16  # of 255: nearer than this to bare table, a seeming hand is only the table's grain
_SURELY_TABLE = 0.7
_MOST_OF_THE_GROUND, _SKIN_LIKE = 50, 0.15  # a percentile of the places round a pier, and its chance of a hand
_OVERLOOKED_ODDS = 12.0  # against a card at a place where the finder saw none square on
_MOST_PLACES, _CARDS_COMPARED, _BARE_COMPARED = 120, 4, 4
_WHOLLY, _MOSTLY = 0.8, 0.45  # how much of a place's width must be in the frame


@dataclass(frozen=True)
class Lead:
    """Where to look, as a grid point. `bare_odds` is what the finder adds to the odds of there being no card."""

    centre: np.ndarray
    bare_odds: float = 1
    loose: bool = False  # it lies off the lattice


@dataclass(frozen=True)
class Spread:
    """Patches of the cards and of doubtful places round them, north first. Arrays have a row for each place."""

    lattice: Lattice
    north: str
    places: list[Place]
    centres: np.ndarray  # grid points
    loose: frozenset[Place]
    bare_odds: np.ndarray
    wholly_in_frame: np.ndarray
    mostly_in_frame: np.ndarray
    faces: Opinion
    numbers: Numbers


def beside(places: Iterable[Place]) -> set[Place]:
    return {step(place, way) for place in places for way in WAYS.values()}


def locate(search: Search, subject: Subject) -> tuple[Lattice, dict[Place, Lead]]:
    """The cards' lattice, north at the top, and every place that may hold a card. Raises Absent."""
    tried = []
    for found in search.lattices(subject):
        tried.append(found)
        if found.strength > _CLEAR_PIER:
            break
    if max((found.strength for found in tried), default=0) < _LEAST_PIER:
        raise subject.absent()
    found = max(tried, key=lambda found: found.strength)
    low, high = (bound(list(found.at), axis=0) for bound in (np.min, np.max))
    search.claim(subject, found.lattice.moved(low[1], low[0]), (high[0] - low[0] + 1, high[1] - low[1] + 1))
    grid, heat = found.lattice.grid(found.pieces.centres), found.pieces.heat
    leads = {place: Lead(grid[n], float((1.05 - heat[n]) / heat[n])) for place, n in found.at.items()}
    for pieces in (found.pieces, search.pieces(subject, search.size_for(subject, search.claims[-1]))):
        _add_loose(leads, found.lattice, pieces)
    return found.lattice, leads | _overlooked(search.picture, found, leads)


def _add_loose(leads: dict[Place, Lead], lattice: Lattice, pieces: Pieces) -> None:
    """Adds the card-sized pieces that lie where no lead does."""
    grid = lattice.grid(pieces.centres)
    size = pieces.pitch / np.sqrt(np.abs(np.linalg.det(lattice.axes(grid))))
    like_cards = (pieces.heat > _LOOSE_HEAT) & (np.abs(np.log(size)) < _LOOSE_SIZE)
    for centre in grid[like_cards & (np.abs(grid).max(axis=1) < WIDEST / 2)]:
        if all(np.abs(lead.centre - centre).max() > 0.5 for lead in leads.values()):
            leads.setdefault((round(centre[1]), round(centre[0])), Lead(centre, _OVERLOOKED_ODDS, loose=True))


def _overlooked(picture: np.ndarray, found: FoundGrid, known: Collection[Place]) -> dict[Place, Lead]:
    """The places near the cards found that, at a glance, may hold something too; and a few of bare table.

    The network judges by comparison, so it must always see both cards and table.
    """
    next_to = beside(found.at)
    near = sorted((next_to | beside(next_to)) - set(known))
    shown = quality.in_frame(picture, found.lattice, points(near), 0)
    near = [place for place, seen in zip(near, shown, strict=True) if seen or place in next_to][:_MOST_PLACES]
    grid = points([*near, *list(found.at)[:_CARDS_COMPARED]])
    small = cut(picture, found.lattice, grid, models.PIER.span, (models.PIER.pixels // 2,) * 2)
    glance = opinion.ask(models.PIER, small, np.full(len(grid), models.GLANCE_RING), glance=True)
    bare, colours = glance.chance("face", NOTHING), glance.patches[:, ::2, ::2].mean(axis=(1, 2))
    like_table = (np.abs(colours[:, None] - colours[bare > _SURELY_TABLE]).max(axis=2) < _TABLE_COLOUR).any(axis=1)
    hidden = glance.chance("face", HIDDEN)
    # No hand covers much of the ground all round a pier. Where one seems to, the table has the colour of skin.
    like_table |= np.percentile(hidden[: len(near)], _MOST_OF_THE_GROUND) > _SKIN_LIKE
    # Between the cards, though, a hand may hide one, and only the closer look may say that it does not.
    low, high = (bound(points(list(found.at)), axis=0) for bound in (np.min, np.max))
    like_table &= ~((low <= grid) & (grid <= high)).all(axis=1)
    like_hand = hidden > 1 - BARE
    bare += hidden * like_table
    doubtful = [n for n, place in enumerate(near) if bare[n] < (BARE if place in next_to else 0.5)]
    table = [n for n, place in enumerate(near) if bare[n] >= BARE and place in next_to and not like_hand[n]]
    return {near[n]: Lead(grid[n], _OVERLOOKED_ODDS) for n in doubtful + table[:: len(table) // _BARE_COMPARED + 1]}


def look(picture: np.ndarray, subject: Subject, lattice: Lattice, leads: dict[Place, Lead], north: str) -> Spread:
    """Raises Unreadable if the cards are not clearly there."""
    quarters, places, grid = NORTHS.index(north), list(leads), np.array([lead.centre for lead in leads.values()])
    if len(places) > _MOST_PLACES:
        raise subject.absent()
    for _ in range(quarters):
        places, grid = [(-c, r) for r, c in places], grid[:, ::-1] * (1, -1)
    lattice = lattice.turned(quarters, (1, 1))
    faces = opinion.ask(models.PIER, models.PIER.patches(picture, lattice, grid))
    there = models.face_up(faces)
    if there.sum() < LEAST_CARDS:
        raise subject.absent()
    quality.check_view(picture, subject.name, lattice, grid[there])
    printed = numbers.read(picture, lattice, grid, faces)
    if numbers.are_mirrored(printed, faces):
        raise Unreadable("The photo is mirrored, as from a front camera. Take it again with the back camera.")
    return Spread(
        lattice,
        north,
        places,
        grid,
        frozenset(place for place, lead in zip(places, leads.values(), strict=True) if lead.loose),
        np.array([lead.bare_odds for lead in leads.values()]),
        quality.in_frame(picture, lattice, grid, _WHOLLY),
        quality.in_frame(picture, lattice, grid, _MOSTLY),
        faces,
        printed,
    )
