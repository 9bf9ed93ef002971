"""Whether a picture is good enough to trust, and what to do if it is not."""

import cv2
import numpy as np

from vision import photo
from vision.errors import Unreadable, too_small
from vision.lattice import Lattice, cut, outline
from vision.subjects import subjects

DARK = 34  # of 255: the brightest fiftieth of a usable picture is brighter than this
_MOST_PROBED = 256  # pixels across the view in which blur is measured
_COLOURLESS = 4  # of 255: a picture whose channels never differ by this is black and white


def brightness(picture: np.ndarray) -> float:
    blue, green, red = cv2.split(picture)
    values = cv2.max(cv2.max(blue, green), red)[::2, ::2].ravel()
    return float(np.searchsorted(np.bincount(values).cumsum(), 0.98 * len(values)))


def blur(picture: np.ndarray) -> float:
    """The width in pixels (a Gaussian's sigma) of the sharpest edges, in the more blurred direction.

    Blurring a sharp edge again flattens it far more than it flattens a soft one.
    """
    smooth = cv2.GaussianBlur(picture.astype(np.float32), (0, 0), 0.8)
    widths, again = [], cv2.GaussianBlur(smooth, (0, 0), 2)
    for dx, dy in ((1, 0), (0, 1)):
        slopes = (np.abs(cv2.Sobel(p, cv2.CV_32F, dx, dy)) for p in (smooth, again))
        fine, coarse = (cv2.transform(slope, np.ones((1, 3))).ravel()[::3] for slope in slopes)
        edges = np.argpartition(fine, sharpest := len(fine) * 97 // 100)[sharpest:]
        ratio = (fine[edges].sum() + 1) / (coarse[edges].sum() + 1)
        widths.append(np.sqrt(max(4 / max(ratio**2 - 1, 1e-3) - 0.9, 0)))
    return float(max(widths))


def too_dark() -> Unreadable:
    return Unreadable("The photo is too dark. Add light and take it again.")


def check_colour(picture: np.ndarray) -> None:
    small = photo.fitted(picture, 256)
    if brightness(small) < DARK / 2:
        raise too_dark()
    blue, green, red = cv2.split(small)
    if max(cv2.absdiff(blue, green).max(), cv2.absdiff(red, green).max()) < _COLOURLESS:
        raise photo.greyscale()


def relative_blur(picture: np.ndarray, subject: str, lattice: Lattice, grid: np.ndarray) -> tuple[float, float]:
    """The blur over these grid points, as a share of the pitch; and the brightness there."""
    pitch = subjects()[subject].probe_pitch
    span = np.minimum(np.ptp(grid, axis=0) + 1, _MOST_PROBED / pitch)
    width, height = (int(n) for n in span * pitch)
    view = cut(picture, lattice, np.median(grid, axis=0)[None], span, (width, height))[0]
    return blur(view) / pitch, brightness(view)


def check_view(picture: np.ndarray, subject: str, lattice: Lattice, grid: np.ndarray) -> None:
    """Raises Unreadable if the pieces at these grid points are too small, dark or soft."""
    if lattice.pitch(grid) < subjects()[subject].smallest_pitch:
        raise too_small()
    softness, light = relative_blur(picture, subject, lattice, grid)
    if light < DARK:
        raise too_dark()
    if softness > subjects()[subject].most_blur:
        raise Unreadable("The photo is blurred. Hold still, let it focus, and take it again.")


def in_frame(picture: np.ndarray, lattice: Lattice, grid: np.ndarray, extent: float) -> np.ndarray:
    """For each grid point, whether a square of `extent` places round it lies inside the picture."""
    corners = lattice.pixels(grid[:, None] + outline((1, 1)) * extent)
    return np.asarray(((corners >= 0) & (corners < picture.shape[1::-1])).all(axis=(1, 2)))
