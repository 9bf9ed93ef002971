"""Lays a card over a bare card like it, and asks a network whether an inspector makes the difference."""

from contextlib import suppress

import cv2
import numpy as np

from vision import crops, networks, opinion
from vision.pier import models

UNLIKE = 0.4  # the match under which two cards are not worth laying over each other
RIM = 4  # pixels of a patch that the network is not shown
_EDGE = 10  # and those that may show the table, a neighbour or the card's own edge
_MIDDLE = np.s_[_EDGE:-_EDGE, _EDGE:-_EDGE]
_THUMBNAIL = 14  # pixels
_USUAL_MARGIN = 8  # pixels round what is matched
_MARGINS = 4, _USUAL_MARGIN, 11  # cards that lie further apart are smaller in their patches
_POSES = [(margin, turns) for margin in _MARGINS for turns in range(4)]
_ALIGNING_ENDS = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 3e-3)
_GAIN = 1.5  # by which differences are shown larger
_PLANE = np.dstack([np.ones((models.PIER.pixels,) * 2), *np.indices((models.PIER.pixels,) * 2) / models.PIER.pixels])


def _outlines(patches: np.ndarray, margin: int) -> np.ndarray:
    """Small grey pictures without their slopes of light, so that a red card can match a blue one."""
    grey = crops.thumbnails(patches[:, margin:-margin, margin:-margin], _THUMBNAIL).mean(axis=3)
    return np.array([picture - cv2.blur(picture, (7, 7)) for picture in grey])


def matches(shown: np.ndarray, bare: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each shown patch and each bare one: their correlation, and which of _POSES gives it."""
    here, there = {margin: _outlines(shown, margin) for margin in _MARGINS}, _outlines(bare, _USUAL_MARGIN)
    posed = np.array([np.rot90(here[margin], -turns, (1, 2)).reshape(len(shown), -1) for margin, turns in _POSES])
    by_pose = opinion.unit(posed) @ opinion.unit(there.reshape(len(bare), -1)).T
    return by_pose.max(axis=0), by_pose.argmax(axis=0)


def _posed(bare: np.ndarray, pose: int) -> np.ndarray:
    (margin, turns), side = _POSES[pose], len(bare)
    warp = cv2.getRotationMatrix2D(((side - 1) / 2,) * 2, 90 * turns, (side - 2 * margin) / (side - 2 * _USUAL_MARGIN))
    return cv2.warpAffine(bare, warp, (side, side), borderMode=cv2.BORDER_REPLICATE)


def _aligned(shown: np.ndarray, face: np.ndarray) -> np.ndarray:
    """The face, moved and tilted to lie over the shown card."""
    middle, grey = cv2.cvtColor(shown[_MIDDLE], cv2.COLOR_BGR2GRAY), cv2.cvtColor(face, cv2.COLOR_BGR2GRAY)
    x, y = cv2.minMaxLoc(cv2.matchTemplate(grey[RIM:-RIM, RIM:-RIM], middle, cv2.TM_CCOEFF_NORMED))[3]
    warp: np.ndarray = np.array([(1, 0, x + RIM), (0, 1, y + RIM)], np.float32)
    with suppress(cv2.error):  # where they are too unlike to be fitted closely, the shift must do
        everywhere = np.ones_like(grey)
        warp = cv2.findTransformECC(middle, grey, warp.copy(), cv2.MOTION_AFFINE, _ALIGNING_ENDS, everywhere, 3)[1]
    warp[:, 2] -= warp[:, :2] @ (_EDGE, _EDGE)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(face, warp, grey.shape, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _unexplained(shown: np.ndarray, face: np.ndarray) -> np.ndarray:
    """What is left of the shown card once the face is given its colours, its slope of light and its sharpness."""
    terms = np.dstack([face, cv2.GaussianBlur(face, (7, 7), 1.5), 128 * _PLANE]).astype(np.float32)
    known, wanted = (picture[_MIDDLE][::2, ::2].reshape(-1, picture.shape[2]) for picture in (terms, shown))
    weights = np.ones((len(known), 1))
    for _ in range(2):  # the second fit passes over whatever the first could not explain
        weighted = (known * weights).T
        fitted = np.linalg.solve(weighted @ known + len(known) * np.eye(len(weighted)), weighted @ wanted)
        errors = np.abs(wanted - known @ fitted).sum(axis=1, keepdims=True)
        weights = 1 / (1 + (errors / (2 * errors.mean() + 1e-3)) ** 2) ** 2
    return np.asarray(shown - cv2.transform(terms, fitted.T.copy()))


def overlaid(patch: np.ndarray, bare: np.ndarray, pose: int) -> np.ndarray:
    """What the network is shown: the card, and what the bare one, in the pose from `matches`, does not explain of it."""
    shown, face = models.stretched(np.array([patch, _posed(bare, pose)]))
    left = np.clip(128 + _GAIN * _unexplained(shown, _aligned(shown, face)), 0, 255).astype(np.uint8)
    return np.dstack([shown, left])[RIM:-RIM, RIM:-RIM]


def odds(pairs: list[np.ndarray]) -> np.ndarray:
    """For each `overlaid` pair, two maps of log-odds: of an inspector; and, if they are one card, of anything on it."""
    return networks.forward("change", np.array(pairs), ["odds"])[0]
