"""Tells an inspector by its look, and by how a card differs from its bare face."""

from collections.abc import Mapping

import cv2
import numpy as np

from scoring.pier.cards import CARDS, Card, PlacedCard, is_red_vendor
from vision.networks import Seen
from vision.pier import spots
from vision.pier.faces import KnownFaces
from vision.pier.models import INSPECTOR, PIER

# Fitted on drawn editions: an inspector is as likely as not where a card differs by this many times its usual difference.
_EVEN_RATIO, _SHARPNESS, _MOST_EVIDENCE = 2.3, 5.4, 6.0
_MOST_FOR_A_TWIN = 1.0  # another card with a like picture can show that nothing is there, but hardly that something is
_LEAST_CHANCE, _SETTLED = 1e-3, 4.5  # no network is surer than the first; beyond these log-odds, no twin is sought
_PAWN_PIXELS, _REACH = 9, 6  # the width of an inspector's body, and how far from where it seems to be it may stand
_NOISE_FLOOR = 4.0  # of 255
_EDGE = 10  # pixels of a patch that may show the table, a neighbour or the card's own edge
_MIDDLE = np.s_[_EDGE:-_EDGE, _EDGE:-_EDGE]
_ALIGNING_ENDS = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-3)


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


def _evidence(patch: np.ndarray, bare_face: np.ndarray, at: complex) -> float:
    """The log-odds that something stands on a card near `at`, which is as in `spots`.

    Both patches lie the same way round.
    """
    shown, face = (cv2.GaussianBlur(picture.astype(np.float32), (0, 0), 1) for picture in (patch, bare_face))
    try:
        face = _aligned(face, shown)
    except cv2.error:
        return 0
    channels = (cv2.split(picture) for picture in (shown[_MIDDLE], face, cv2.GaussianBlur(face, (0, 0), 1.5)))
    changed = np.linalg.norm([_unexplained(*channel) for channel in zip(*channels, strict=True)], axis=0)
    rows, columns = np.indices(changed.shape) - (len(changed) - 1) / 2
    away = np.abs(columns + 1j * rows - at * PIER.pixels / PIER.span)
    near = away <= max(_REACH, away.min())
    ratio = cv2.blur(changed, (_PAWN_PIXELS,) * 2)[near].max() / (np.median(changed) + _NOISE_FLOOR)
    return float(np.clip(_SHARPNESS * np.log(ratio / _EVEN_RATIO + 1e-9), -_MOST_EVIDENCE, _MOST_EVIDENCE))


def chances(faces: Seen, cards: Mapping[int, Card], taught: Mapping[int, Mapping[Card, np.ndarray]]) -> np.ndarray:
    """Each patch's chance of an inspector. For those that lie face up, the likeliest card and the like taught faces.

    A red vendor is compared with its own taught face. Failing that, it is compared with its twins: the most alike of
    the taught faces, and of the bare cards in the same photo.
    """
    seen = np.clip(faces.chance("inspector", INSPECTOR), _LEAST_CHANCE, 1 - _LEAST_CHANCE)
    log_odds, at = np.log(seen / (1 - seen)), spots.of_inspectors(faces)
    reds = [n for n, card in cards.items() if is_red_vendor(card)]
    bare = [n for n, card in cards.items() if card in CARDS and (n not in reds or log_odds[n] <= -_SETTLED)]
    if doubtful := [n for n in reds if cards[n] not in taught[n] and abs(log_odds[n]) < _SETTLED]:
        in_the_photo = KnownFaces([(PlacedCard(cards[n]), faces.patches[n]) for n in bare])
        beside = in_the_photo.recognise(faces.patches[doubtful], at[doubtful], zooms=[1]).bare_faces
        for n, others in zip(doubtful, beside, strict=True):
            twins = [next(iter(alike.values())) for alike in (taught[n], others) if alike]
            evidence = [_evidence(faces.patches[n], twin, at[n]) for twin in twins]
            log_odds[n] += min(*evidence, _MOST_FOR_A_TWIN) if twins else 0
    for n in reds:
        if cards[n] in taught[n]:
            log_odds[n] += _evidence(faces.patches[n], taught[n][cards[n]], at[n])
    return np.asarray(1 / (1 + np.exp(-log_odds)))
