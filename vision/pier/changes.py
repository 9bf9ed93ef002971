"""How a card differs, pixel by pixel, from a bare card like it. These are clues to an inspector, for the learner."""

import cv2
import numpy as np

from vision import networks

CLUES = 5
_PAWN_PIXELS = 9  # the width of an inspector's body
_NOISE_FLOOR = 4.0  # of 255
_EDGE = 10  # pixels of a patch that may show the table, a neighbour or the card's own edge
_MIDDLE = np.s_[_EDGE:-_EDGE, _EDGE:-_EDGE]
_ALIGNING_ENDS = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 2e-3)


def _aligned(face: np.ndarray, shown: np.ndarray) -> np.ndarray:
    """The face, moved and tilted to lie over the middle of the shown card. Raises cv2.error if they are too unlike."""
    shown_grey, face_grey = cv2.cvtColor(shown[_MIDDLE], cv2.COLOR_BGR2GRAY), cv2.cvtColor(face, cv2.COLOR_BGR2GRAY)
    fits = cv2.matchTemplate(face_grey[4:-4, 4:-4], shown_grey, cv2.TM_CCOEFF_NORMED)
    x, y = cv2.minMaxLoc(fits)[3]
    start = np.array([(1, 0, x + 4), (0, 1, y + 4)], np.float32)
    everywhere = np.ones(face_grey.shape, np.uint8)
    _, warp = cv2.findTransformECC(shown_grey, face_grey, start, cv2.MOTION_AFFINE, _ALIGNING_ENDS, everywhere, 3)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(face, warp, shown_grey.shape[::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)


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


def clues(patch: np.ndarray, bare_face: np.ndarray, pawn_odds: np.ndarray) -> list[float]:
    """Both patches lie the same way round. `pawn_odds` is the card network's map of where an inspector would be.

    They are 1; the usual difference; and beside that the greatest, that at the likeliest spot, and that at the likely ones.
    """
    shown, face = (cv2.GaussianBlur(picture.astype(np.float32), (0, 0), 1) for picture in (patch, bare_face))
    try:
        face = _aligned(face, shown)
    except cv2.error:
        return [0] * CLUES
    planes = (cv2.split(picture[::2, ::2]) for picture in (shown[_MIDDLE], face, cv2.GaussianBlur(face, (0, 0), 1.5)))
    changed = np.linalg.norm([_unexplained(*channel) for channel in zip(*planes, strict=True)], axis=0)
    usual = np.median(changed) + _NOISE_FLOOR
    ratios = np.log(cv2.blur(changed, (_PAWN_PIXELS // 2 + 1,) * 2) / usual + 0.1)
    near = cv2.dilate(ratios, np.ones((5, 5))).ravel()
    odds = cv2.resize(pawn_odds, patch.shape[:2])[_MIDDLE][::2, ::2].ravel()
    return [1, np.log(usual) - 2, ratios.max(), near[odds.argmax()], near @ networks.softmax(odds)]
