"""Draws a reading on its photo, for checking by eye."""

import textwrap
from collections.abc import Sequence

import cv2
import numpy as np

from vision.lattice import Lattice, cut, outline
from vision.reading import EMPTY, Reading, Table

_SURE, _UNSURE, _BLACK = (120, 255, 120), (0, 170, 255), (0, 0, 0)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def _label(picture: np.ndarray, text: str, at: np.ndarray, size: float, colour: tuple[int, int, int]) -> None:
    weight = max(1, round(size * 2))
    (width, height), _ = cv2.getTextSize(text, _FONT, size, weight)
    left, top = int(at[0]), int(at[1])
    cv2.rectangle(picture, (left, top), (left + width + 4, top + height + 6), _BLACK, -1)
    cv2.putText(picture, text, (left + 2, top + height + 2), _FONT, size, colour, weight, cv2.LINE_AA)


def with_reading(picture: np.ndarray, reading: Reading) -> np.ndarray:
    """Doubtful places are orange, with a question mark."""
    drawn, tokens = picture.copy(), reading.tokens
    for row, column in np.ndindex(*reading.shape):
        centre, doubt = np.array([(column, row)], float), (row, column) in reading.unsure
        size, colour = max(0.35, reading.lattice.pitch(centre) / 130), _UNSURE if doubt else _SURE
        corners = reading.lattice.pixels(centre + outline((1, 1)) * 0.94)
        cv2.polylines(drawn, [corners.astype(np.int32)], True, colour, 3 if doubt else 1, cv2.LINE_AA)
        _label(drawn, tokens.get((row, column), EMPTY) + "?" * doubt, corners.mean(axis=0), size, colour)
    north = reading.lattice.pixels(np.array([(reading.shape[1] - 1) / 2, -0.9]))
    _label(drawn, "N", north, 0.7, _SURE)
    return drawn


def with_table(picture: np.ndarray, table: Table) -> np.ndarray:
    """A thing that could not be read has an orange outline."""
    drawn = picture.copy()
    for thing in table.things:
        if thing.reading:
            drawn = with_reading(drawn, thing.reading)
        else:
            cv2.polylines(drawn, [thing.corners.astype(np.int32)], True, _UNSURE, 5, cv2.LINE_AA)
    return drawn


def with_refusal(picture: np.ndarray, reason: str) -> np.ndarray:
    drawn, size = picture.copy(), picture.shape[1] / 1000
    for n, line in enumerate(textwrap.wrap(reason.replace("×", "x"), 50)):
        _label(drawn, line, np.array([8, 8 + 40 * size * n]), size, _UNSURE)
    return drawn


def squared_up(picture: np.ndarray, corners: np.ndarray, shape: Sequence[int], margin: float = 0.3) -> np.ndarray:
    """A grid and `margin` places round it, as if seen from straight above with north at the top."""
    rows, columns = shape
    span, centre = np.array([columns, rows]) + 2 * margin, np.array([[columns - 1, rows - 1]]) / 2
    width, height = (span * 600 / span.max()).astype(int).tolist()
    return np.asarray(cut(picture, Lattice.from_corners(corners, (rows, columns)), centre, span, (width, height))[0])
