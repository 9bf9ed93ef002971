"""Decides where exactly the square grid of a drop or a city lies, or says why it cannot."""

import numpy as np

from vision import errors, opinion, quality
from vision.city import models, squares
from vision.city.squares import Square
from vision.errors import NotFound
from vision.finder import FoundGrid, Window, windows
from vision.lattice import Lattice, points
from vision.models import HIDDEN, NOTHING
from vision.search import Search
from vision.subjects import Subject

_CLEAR = 0.75  # the share of a grid's full heat at which the search stops
_NO_CUBE, _FINDERS_SAY = 0.5, 0.3  # the chance of bare table that means no cube, and what full heat adds to it
_CLEARER = 0.25  # by how many cubes one whole block must be likelier than another
_MOST_RIVALS = 4
_MOST_MISSING = 3  # cubes; with more, it is probably no drop at all
_STRAY_PLACES, _STRAY_LINE = 2, 3.5  # places that seem to be no cells: of a whole city, and of one laid a line off
_CUBE_MARGIN, _CELL_MARGIN = 1.2, 1.8  # heat by which a grid must beat the same grid shifted
_LEAST_CUBES, _LEAST_CELLS = 4.5, 16  # in heat
_PART_OF_A_DROP, _PART_OF_A_CITY = 3.75, 9.5  # heat that shows a grid running out of the frame
_PART_OF_A_BOARD = 6  # heat round a block of cubes that shows them to be a distant city's tiles
_DISTANT = 1 / 30  # of the picture's longer side: the pitch under which a city may be overlooked
_CUBES_BY_BOARDS = 6  # heat under which cubes beside something else are only strays
_ENDLESS = 31  # heat that a city's rival windows reach only on a larger grid, such as a chessboard
_BOARD_BORDER = 0.9  # places


def _best(search: Search, subject: Subject, side: int, margin: float) -> tuple[FoundGrid, list[Window]]:
    """The lattice with the hottest window; that window, and its rivals."""
    tried = []
    for found in search.lattices(subject):
        tried.append((found, windows(found, side)))
        if tried[-1][1][0].heat > _CLEAR * side * side:
            break
    if not tried:
        raise subject.absent()
    found, every = max(tried, key=lambda one: one[1][0].heat)
    return found, [window for window in every if every[0].heat - window.heat < margin]


def _lattice(found: FoundGrid, window: Window) -> Lattice:
    top, left = window.corner
    return found.lattice.moved(left, top)


def _out_of_frame(picture: np.ndarray, found: FoundGrid, rivals: list[Window], side: int, extent: float) -> bool:
    grid = points(models.inside(side))
    return any(not quality.in_frame(picture, _lattice(found, rival), grid, extent).all() for rival in rivals)


def city(search: Search, subject: Subject) -> Lattice:
    """A city's lattice, with place (0, 0) at its top left. Raises NotFound."""
    found, rivals = _best(search, subject, 6, _CELL_MARGIN)
    heat = rivals[0].heat
    if len(rivals) > 1 and _LEAST_CELLS <= heat < _ENDLESS:
        rivals = _all_cells(search.picture, found, rivals[:_MOST_RIVALS]) or rivals
    lattice = _lattice(found, rivals[0])
    search.claim(subject, lattice, (6, 6), _BOARD_BORDER)
    extent = 1 if len(rivals) > 1 else 0.3  # of each place; the finder misses cells that are cut short
    if heat >= _PART_OF_A_CITY and _out_of_frame(search.picture, found, rivals, 6, extent):
        raise errors.cut_off()
    if heat < _LEAST_CELLS or (len(rivals) > 1 and heat >= _ENDLESS):
        raise subject.absent()
    if len(rivals) > 1:
        raise errors.covered()
    return lattice


def _all_cells(picture: np.ndarray, found: FoundGrid, rivals: list[Window]) -> list[Window]:
    """The one window that, looked at closely, has a cell at every place; nothing if none stands out."""
    places, strays = models.places_and_rim(6), []
    for rival in rivals:
        lattice = _lattice(found, rival)
        patches = models.CITY.patches(picture, lattice, points(places))
        seen = opinion.ask(models.CITY, patches, models.rings(places, 6), glance=True)
        no_cell = seen.chance("face", NOTHING, HIDDEN, models.BONUS, models.FLIPPED)
        strays.append(float(np.where(quality.in_frame(picture, lattice, points(places), 0.8), no_cell, 1)[:36].sum()))
    best, runner_up = np.argsort(strays)[:2]
    return [rivals[best]] if strays[best] < _STRAY_PLACES and strays[runner_up] > _STRAY_LINE else []


def drop(search: Search, subject: Subject) -> Square:
    """The one window with a cube at all nine places. Raises NotFound."""
    found, rivals = _best(search, subject, 3, _CUBE_MARGIN)
    heat = rivals[0].heat
    if search.claims and heat < _CUBES_BY_BOARDS:
        raise subject.absent()
    search.claim(subject, _lattice(found, rivals[0]), (3, 3))
    distant = found.lattice.pitch(points(list(found.at))) < _DISTANT * max(search.picture.shape)
    if distant and found.strength - heat > _PART_OF_A_BOARD:
        raise errors.too_small()
    if heat >= _PART_OF_A_DROP and _out_of_frame(search.picture, found, rivals, 3, 0.3):
        raise errors.cut_off()
    if heat < _LEAST_CUBES:
        raise subject.absent()
    # A row of shadows can pass for cubes at first, so each rival is looked at closely.
    blocks = [_gaps(search.picture, found, rival) for rival in rivals[:_MOST_RIVALS]]
    (gone, doubt, best), *others = sorted(blocks, key=lambda block: block[:2])
    if gone > _MOST_MISSING:
        raise subject.absent()
    if gone:
        raise NotFound("Only {count} cubes are down. Shake again.", count=9 - gone)
    if others and not others[0][0] and others[0][1] < doubt + _CLEARER:
        if len(found.at) < 9:
            raise errors.covered()
        raise NotFound("The cubes are not one 3×3 block. Clear the others away, or shake again.")
    return best


def _gaps(picture: np.ndarray, found: FoundGrid, window: Window) -> tuple[int, float, Square]:
    """How many of a window's nine cubes are missing, the sum of each one's chance of that, and their patches."""
    heat, (top, left) = found.heat, window.corner
    square = squares.cut(picture, models.SHAKE, 3, _lattice(found, window))
    absent = square.seen.chance("face", NOTHING)[square.inside]
    # Either network may miss a cube of an odd colour, so both have a say.
    say = _FINDERS_SAY * np.array([heat.get((top + r, left + c), 0) for r, c in models.inside(3)])
    return int((absent - say > _NO_CUBE).sum()), float(absent.sum()), square
