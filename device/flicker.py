"""Finds out whether the lamps flicker with 50 or 60 Hz mains. No camera that we know of can tell by itself."""

from collections.abc import Callable

import numpy as np

MAINS_HERTZ = (50, 60)
_FRAMES_COMPARED = 4
_VISIBLE = 0.01  # of the brightness; sensor noise, averaged along a row, stays well under this


def _banding(capture: Callable[[], np.ndarray]) -> float:
    """How much the brightness of a typical row varies between frames. The median leaves out a passing hand."""
    rows = np.array([np.median(capture()[::8, ::16, 1], axis=1) for _ in range(_FRAMES_COMPARED)])
    return float(np.median(rows.std(axis=0) / (rows.mean(axis=0) + 1)))


def steadiest(first: int, expose_for: Callable[[int], None], capture: Callable[[], np.ndarray]) -> int:
    """The mains frequency that gives the steadiest picture, which the camera is left exposing for.

    `expose_for` sets the camera to a frequency and waits for it to settle. `first` is kept if it shows no bands.
    """
    expose_for(first)
    banding = _banding(capture)
    if banding < _VISIBLE:
        return first
    other = next(hertz for hertz in MAINS_HERTZ if hertz != first)
    expose_for(other)
    if _banding(capture) < banding:
        return other
    expose_for(first)
    return first
