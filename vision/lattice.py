"""A grid seen in perspective, and the patches cut along it."""

from dataclasses import dataclass

import cv2
import numpy as np

Place = tuple[int, int]


@dataclass(frozen=True)
class Lattice:
    """A homography from grid points, as (column, row), to pixels. Whole numbers are piece centres."""

    matrix: np.ndarray

    @classmethod
    def fit(cls, grid: np.ndarray, pixels: np.ndarray, weights: np.ndarray | None = None) -> "Lattice":
        """The weighted least-squares lattice through four or more pairs of points."""
        middle, centre = grid.mean(axis=0), pixels.mean(axis=0)
        spread = float(np.abs(pixels - centre).max()) + 1e-9
        source, seen = np.column_stack([grid - middle, np.ones(len(grid))]), (pixels - centre) / spread
        system = np.zeros((len(grid), 2, 8))
        system[:, 0, :3] = system[:, 1, 3:6] = source
        system[:, :, 6:] = -seen[:, :, None] * source[:, None, :2]
        weight = np.repeat(np.ones(len(grid)) if weights is None else weights, 2)
        solved = np.linalg.lstsq(system.reshape(-1, 8) * weight[:, None], seen.ravel() * weight, rcond=None)[0]
        back = np.array([(spread, 0, centre[0]), (0, spread, centre[1]), (0, 0, 1)])
        return cls(back @ np.append(solved, 1).reshape(3, 3)).moved(-middle[0], -middle[1])

    @classmethod
    def from_corners(cls, corners: np.ndarray, shape: tuple[int, int]) -> "Lattice":
        """`corners` are the grid's outer corners in pixels, clockwise from north-west."""
        return cls.fit(outline(shape), np.asarray(corners, float))

    def pixels(self, grid: np.ndarray) -> np.ndarray:
        return _apply(self.matrix, grid)

    def grid(self, pixels: np.ndarray) -> np.ndarray:
        return _apply(cv2.invert(self.matrix.astype(float))[1], pixels)

    def moved(self, column: float, row: float) -> "Lattice":
        """The same grid, counted from the given point."""
        return Lattice(self.matrix @ np.array([(1, 0, column), (0, 1, row), (0, 0, 1)]))

    def turned(self, quarters: int, shape: tuple[int, int]) -> "Lattice":
        """The lattice of `np.rot90(places, quarters)`, where `places` has `shape`."""
        matrix, (rows, columns) = self.matrix, shape
        for _ in range(quarters % 4):
            matrix = matrix @ np.array([(0, -1, columns - 1), (1, 0, 0), (0, 0, 1)])
            rows, columns = columns, rows
        return Lattice(matrix)

    def axes(self, grid: np.ndarray) -> np.ndarray:
        """At each point, the pixel steps to the next column and the next row: shape (n, 2, 2)."""
        half = np.eye(2) / 2
        return self.pixels(grid[:, None] + half) - self.pixels(grid[:, None] - half)

    def pitch(self, grid: np.ndarray) -> float:
        """The typical distance between neighbours near these points, in pixels."""
        return float(np.median(np.sqrt(np.abs(np.linalg.det(self.axes(grid))))))


def _apply(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    seen = points @ matrix[:, :2].T + matrix[:, 2]
    return seen[..., :2] / np.where(np.abs(seen[..., 2:]) < 1e-9, 1e-9, seen[..., 2:])


def outline(shape: tuple[int, int]) -> np.ndarray:
    """The outer corners of a grid of (rows, columns), clockwise from north-west."""
    return np.array([(0, 0), (shape[1], 0), (shape[1], shape[0]), (0, shape[0])]) - 0.5


def points(places: list[Place]) -> np.ndarray:
    """Places, which are (row, column), as grid points."""
    return np.array(places, float).reshape(-1, 2)[:, ::-1]


def cut(
    picture: np.ndarray,
    lattice: Lattice,
    centres: np.ndarray,
    span: np.ndarray | float,
    size: tuple[int, int],
    grey_beyond: bool = False,
) -> np.ndarray:
    """Upright patches of `size` pixels, each `span` places across (one figure, or two per patch).

    Past the picture's edge its last pixels are repeated, unless `grey_beyond`.
    """
    spans = np.broadcast_to(span, centres.shape)
    corners = lattice.pixels(centres[:, None] + outline((1, 1)) * spans[:, None]).reshape(-1, 2)
    limit = np.array(picture.shape[1::-1])
    low = np.clip(corners.min(axis=0) - 2, 0, limit - 2).astype(int)
    high = np.clip(corners.max(axis=0) + 3, low + 2, limit).astype(int)
    source = picture[low[1] : high[1], low[0] : high[0]]
    to_source = np.array([(1.0, 0, -low[0]), (0, 1, -low[1]), (0, 0, 1)])
    step = lattice.pitch(centres) * float(np.median(spans / size))
    while step > 1.6 and min(source.shape[:2]) > 4:
        source, step = cv2.pyrDown(source), step / 2
        to_source[:2] /= 2
    patches = np.empty((len(centres), size[1], size[0], 3), np.uint8)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    border = cv2.BORDER_CONSTANT if grey_beyond else cv2.BORDER_REPLICATE
    warps = np.zeros((len(centres), 3, 3))
    warps[:, [0, 1], [0, 1]] = spans / size
    warps[:, :2, 2] = centres - spans / size * (np.array(size) - 1) / 2
    warps[:, 2, 2] = 1
    for n, warp in enumerate(to_source @ lattice.matrix @ warps):
        patches[n] = cv2.warpPerspective(
            source, warp, size, flags=flags, borderMode=border, borderValue=(128, 128, 128)
        )
    return patches
