"""Finds pieces in a picture, and the lattice that they lie on."""

from dataclasses import dataclass

import numpy as np

from vision import networks, photo
from vision.lattice import Lattice, Place, cut, points
from vision.models import FINDER_STRIDE

HEAT_MAPS = 3  # the finder's first maps; then come the log pitch, the way to the centre, and two steps
WARM = 0.2  # heat from which a node may vote for a piece
SAME_PIECE = 0.45  # pitches within which votes are for one piece
ON_LATTICE = 0.3  # pitches by which a piece may miss its place
MISSHAPEN = 0.33  # how far a piece's own steps may differ from the lattice's
_MOST_VOTES, _MOST_PIECES, _MOST_LATTICES = 6000, 300, 3
_NEIGHBOURLY = 1.6  # pitches within which pieces support each other as the start of a lattice
_LEAST_SUPPORT = 1.5  # in heat, to start any lattice but the first
_SAME_SIZE = 0.45  # the most by which the logs of two pitches may differ
_ARM_WEIGHT = 0.3
_ARMS = np.array([(0.5, 0), (-0.5, 0), (0, 0.5), (0, -0.5)])


@dataclass(frozen=True)
class Pieces:
    """Likely pieces, strongest first, in the picture's pixels."""

    centres: np.ndarray
    steps: np.ndarray  # to the next column and the next row, as each piece's own shape suggests
    heat: np.ndarray

    @property
    def pitch(self) -> np.ndarray:
        return np.asarray(np.sqrt(np.abs(np.linalg.det(self.steps))))

    def only(self, kept: np.ndarray) -> "Pieces":
        return Pieces(self.centres[kept], self.steps[kept], self.heat[kept])

    def seen_through(self, warp: Lattice) -> "Pieces":
        return Pieces(warp.pixels(self.centres), self.steps @ warp.axes(self.centres), self.heat)


@dataclass(frozen=True)
class FoundGrid:
    """A lattice, and which of the pieces lies at each place."""

    lattice: Lattice
    pieces: Pieces
    at: dict[Place, int]

    @property
    def heat(self) -> dict[Place, float]:
        return {place: float(self.pieces.heat[n]) for place, n in self.at.items()}

    @property
    def strength(self) -> float:
        return sum(self.heat.values())


def _pieces(maps: np.ndarray, scores: np.ndarray) -> Pieces:
    """`scores` is a heat map, in log-odds."""
    y, x = np.nonzero(scores > np.log(WARM / (1 - WARM)))
    order = np.argsort(-scores[y, x], kind="stable")[:_MOST_VOTES]
    y, x = y[order], x[order]
    heat, pitch = 1 / (1 + np.exp(-scores[y, x])), np.exp(maps[3, y, x])
    centres = np.column_stack([x, y]) * FINDER_STRIDE + (maps[4:6, y, x] * pitch).T
    steps = (maps[6:10, y, x] * pitch).T
    spots = centres @ (1, 1j)
    left, firsts, means = np.arange(len(heat)), list[int](), list[complex]()
    while len(left) and len(firsts) < _MOST_PIECES:
        firsts.append(first := left[0])
        away = np.abs(spots[left] - spots[first])
        close = left[away < SAME_PIECE / 2 * pitch[first]]
        weights = heat[close] ** 2
        means.append(spots[close] @ weights / weights.sum())
        left = left[away >= SAME_PIECE * pitch[first]]
    return Pieces(
        np.column_stack([np.real(means), np.imag(means)]),
        steps[firsts].reshape(-1, 2, 2).astype(float),
        heat[firsts].astype(float),
    )


class Detection:
    """One run of the finder over a picture shrunk to `longest` pixels. It serves every sort of piece."""

    def __init__(self, picture: np.ndarray, longest: int) -> None:
        small = photo.fitted(picture, longest)
        x, y = picture.shape[1] / small.shape[1], picture.shape[0] / small.shape[0]
        self._back = Lattice(np.array([(x, 0, (x - 1) / 2), (0, y, (y - 1) / 2), (0, 0, 1)]))
        self._maps = networks.finder_maps(small)
        self._pieces: dict[int, Pieces] = {}

    def pieces(self, heat_map: int) -> Pieces:
        if heat_map not in self._pieces:
            self._pieces[heat_map] = _pieces(self._maps, self._maps[heat_map]).seen_through(self._back)
        return self._pieces[heat_map]


def find_closely(picture: np.ndarray, found: FoundGrid, pitch: int, margin: float) -> Pieces:
    """The pieces round those already found, seen from overhead at `pitch` pixels a place.

    Squared up, a card can pass for a tile, or a cube for either. So any sort of piece counts, if it has the right size.
    """
    grid = points(list(found.at))
    centre = (grid.min(axis=0) + grid.max(axis=0)) / 2
    size = np.clip(np.ceil((np.ptp(grid, axis=0) + 1 + 2 * margin) * pitch / 32) * 32, 96, 640).astype(int)
    view = cut(picture, found.lattice, centre[None], size / pitch, (int(size[0]), int(size[1])), grey_beyond=True)[0]
    x, y = centre - (size - 1) / 2 / pitch
    back = Lattice(found.lattice.matrix @ np.array([(1 / pitch, 0, x), (0, 1 / pitch, y), (0, 0, 1)]))
    maps = networks.finder_maps(view)
    pieces = _pieces(maps, np.logaddexp.reduce(maps[:HEAT_MAPS]))
    return pieces.only(np.abs(np.log(pieces.pitch / pitch + 1e-9)) < _SAME_SIZE).seen_through(back)


def _squared(steps: np.ndarray, like: np.ndarray) -> np.ndarray:
    """Each piece's steps, quarter-turned to agree with `like`."""
    turned = steps[:, ::-1] * np.array([[1], [-1]])
    options = np.stack([steps, turned, -steps, -turned])
    return np.asarray(options[(options * like).sum(axis=(2, 3)).argmax(axis=0), np.arange(len(steps))])


def _fit(pieces: Pieces, steps: np.ndarray, at: dict[Place, int]) -> Lattice:
    """Each piece's own steps count a little, which keeps one piece or one row enough for a fit."""
    grid, index = points(list(at)), list(at.values())
    arms = pieces.centres[index][:, None] + _ARMS @ steps[index]
    weights = np.concatenate([pieces.heat[index], np.repeat(pieces.heat[index], 4) * _ARM_WEIGHT])
    everywhere = np.vstack([grid, (grid[:, None] + _ARMS).reshape(-1, 2)])
    return Lattice.fit(everywhere, np.vstack([pieces.centres[index], arms.reshape(-1, 2)]), weights)


def _inverses(matrices: np.ndarray) -> np.ndarray:
    """Of 2×2 matrices. Unlike numpy's, it bears a singular one."""
    adjugates = matrices[:, ::-1, ::-1].swapaxes(1, 2) * np.array([(1, -1), (-1, 1)])
    return np.asarray(adjugates / (np.linalg.det(matrices)[:, None, None] + 1e-12))


def _grow(pieces: Pieces, seed: int, reach: int) -> FoundGrid:
    """Adds the pieces that lie where the lattice so far says that they should, near ones first."""
    steps, at, jump = _squared(pieces.steps, pieces.steps[seed]), {(0, 0): seed}, 1
    lattice = _fit(pieces, steps, at)
    while jump <= reach:
        grid = lattice.grid(pieces.centres)
        nearest = np.rint(grid)
        apart = np.abs(nearest[:, None] - points(list(at))).max(axis=2).min(axis=1)
        misshapen = np.abs(steps @ _inverses(lattice.axes(grid)) - np.eye(2)).max(axis=(1, 2))
        fits = (
            (np.abs(grid - nearest).max(axis=1) < ON_LATTICE) & (misshapen < MISSHAPEN) & (apart > 0) & (apart <= jump)
        )
        fits[list(at.values())] = False
        for n in np.flatnonzero(fits):
            at.setdefault((int(nearest[n, 1]), int(nearest[n, 0])), int(n))
        jump = 1 if fits.any() else jump + 1
        lattice = _fit(pieces, steps, at) if fits.any() else lattice
    return FoundGrid(lattice, pieces, at)


def lattices(pieces: Pieces, reach: int) -> list[FoundGrid]:
    """The separate lattices among the pieces, strongest first. `reach` is the widest jump, in places."""
    away = np.linalg.norm(pieces.centres[:, None] - pieces.centres, axis=2)
    support = ((away < _NEIGHBOURLY * pieces.pitch[:, None]) @ pieces.heat) * pieces.heat
    found: list[FoundGrid] = []
    while len(found) < _MOST_LATTICES and support.max(initial=0) > (_LEAST_SUPPORT if found else 0):
        found.append(_grow(pieces, int(support.argmax()), reach))
        support[list(found[-1].at.values())] = 0
    return sorted(found, key=lambda one: -one.strength)


def upright(found: FoundGrid) -> FoundGrid:
    """The same lattice, turned so that its north is nearest to the top of the picture."""
    east, south = found.lattice.axes(points(list(found.at)).mean(axis=0, keepdims=True))[0]
    angle = np.arctan2(east[1] - south[0], east[0] + south[1])
    quarters, at = -round(float(angle) / (np.pi / 2)) % 4, found.at
    for _ in range(quarters):
        at = {(-column, row): n for (row, column), n in at.items()}
    return FoundGrid(found.lattice.turned(quarters, (1, 1)), found.pieces, at)


@dataclass(frozen=True)
class Window:
    """One way to lay a square grid over the pieces: the heat inside it, and its north-west place."""

    heat: float
    corner: Place


def windows(found: FoundGrid, side: int) -> list[Window]:
    """Hottest first."""
    places = np.array(list(found.at))
    low = places.min(axis=0) - side + 1
    heat = np.zeros(places.max(axis=0) - low + side)
    heat[tuple((places - low).T)] = list(found.heat.values())
    sums = np.lib.stride_tricks.sliding_window_view(heat, (side, side)).sum(axis=(2, 3))
    every = [Window(float(total), (int(r + low[0]), int(c + low[1]))) for (r, c), total in np.ndenumerate(sums)]
    return sorted(every, key=lambda window: -window.heat)


def hottest_part(found: FoundGrid, side: int) -> FoundGrid:
    """Boards that lie close and square to each other can share one lattice; this keeps one of them."""
    top, left = windows(found, side)[0].corner
    inside = {(r, c): n for (r, c), n in found.at.items() if 0 <= r - top < side and 0 <= c - left < side}
    return FoundGrid(found.lattice, found.pieces, inside)
