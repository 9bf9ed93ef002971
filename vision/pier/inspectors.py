"""Tells an inspector by how a card differs from its bare face."""

import cv2
import numpy as np

# An inspector shows as a part of the card that differs by this many times the card's usual difference.
_RATIO, _SHARPNESS, _MOST_EVIDENCE = 3.0, 7.0, 5.0
_PAWN_PIXELS = 8
_NOISE_FLOOR = 4.0  # of 255
_CARD, _MIDDLE = np.s_[6:-6, 6:-6], np.s_[9:-9, 9:-9]  # of a patch: without its neighbours, and without its own edge
_ALIGNING_ENDS = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-3)


def _aligned(face: np.ndarray, shown: np.ndarray) -> np.ndarray:
    """The face, moved and tilted to lie over the shown card. Raises cv2.error if they are too unlike."""
    card = np.zeros(shown.shape[:2], np.uint8)
    card[_CARD] = 1
    shown_grey, face_grey = (cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) for picture in (shown, face))
    start = np.eye(2, 3, dtype=np.float32)
    _, warp = cv2.findTransformECC(shown_grey, face_grey, start, cv2.MOTION_AFFINE, _ALIGNING_ENDS, card, 3)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(face, warp, shown.shape[1::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _unexplained(shown: np.ndarray, face: np.ndarray, softer: np.ndarray) -> np.ndarray:
    """What is left of one channel once the face is given the shown card's light, its slope, and its sharpness."""
    y, x = np.indices(shown.shape) / len(shown) - 0.5
    terms = np.stack([face, softer, np.ones_like(face), x, y, face * x, face * y], axis=-1).reshape(shown.size, -1)
    weights = np.ones(shown.size)
    for _ in range(2):  # the second fit passes over whatever the first could not explain
        weighted = terms * weights[:, None]
        fitted = np.linalg.solve(weighted.T @ terms + 1e-3 * np.eye(terms.shape[1]), weighted.T @ shown.ravel())
        error = shown.ravel() - terms @ fitted
        weights = 1 / (1 + (error / (2 * np.abs(error).mean() + 1e-3)) ** 2) ** 2
    return np.asarray(error.reshape(shown.shape))


def evidence(patch: np.ndarray, bare_face: np.ndarray) -> float:
    """The log-odds that something stands on the card. Both patches lie the same way round."""
    shown, face = (cv2.GaussianBlur(picture.astype(np.float32), (0, 0), 1) for picture in (patch, bare_face))
    try:
        face = _aligned(face, shown)
    except cv2.error:
        return 0
    channels = (cv2.split(picture[_MIDDLE]) for picture in (shown, face, cv2.GaussianBlur(face, (0, 0), 1.5)))
    changed = np.linalg.norm([_unexplained(*channel) for channel in zip(*channels, strict=True)], axis=0)
    ratio = cv2.blur(changed, (_PAWN_PIXELS,) * 2).max() / (np.median(changed) + _NOISE_FLOOR)
    return float(np.clip(_SHARPNESS * np.log(ratio / _RATIO + 1e-9), -_MOST_EVIDENCE, _MOST_EVIDENCE))
