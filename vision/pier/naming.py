"""Names what lies at each place of a pier, from the networks' opinions and the lessons."""

from collections.abc import Mapping

import cv2
import numpy as np

from scoring.pier.cards import MOMOS, NUMBERS, is_red_vendor, number
from vision import networks
from vision.learner import SCORE, TAUGHT, Comparison, Query
from vision.models import NOTHING
from vision.opinion import Opinion
from vision.pier import changes
from vision.pier.models import INSPECTOR, PIER
from vision.pier.spread import SURELY_BARE, Spread
from vision.pier.subjects import NO_CARD, OPTIONS, PIECES, SUBJECT, TOKENS
from vision.ridge import Fits

PIECE_OF = np.array([PIECES.index(option.card) for option in OPTIONS])
INSPECTED = np.array([option.inspector for option in OPTIONS])
_RED_VENDOR = np.array([is_red_vendor(piece) for piece in PIECES])
_FACES, _NUMBERS = ([SUBJECT.aspects(piece)[aspect] for piece in PIECES] for aspect in ("face", "number"))
_RED_CLOTH = 0.15  # the odds that what seems an empty stall is a square of the cloth, until the finder has its say
_MAYBE_RED = 0.03  # the chance of a red vendor from which a card is laid over bare ones
_LAID_OVER = 2  # so many of them
_SAME_CARD, _BARE, _VOUCHED = 0.25, 0.35, 0.1  # added to a card's match, in choosing those
_STALL, _COVERED_NUMBER = PIECES.index("R-"), 0.25  # the share of its chance that may go to vendors
_FALSE_INSPECTOR = 0.02  # the chance that something in a card's picture passes for one


def _ruled_out(fits: Fits) -> np.ndarray:
    """For each of PIECES. MOMO has a colour only in copies whose lessons say so."""
    momos = set(MOMOS) & set(fits[PIER.name].labels if PIER.name in fits else ()) or {"M"}
    return np.array([piece in MOMOS and piece not in momos for piece in PIECES])


def _expected(spread: Spread, fits: Fits) -> np.ndarray:
    """Each place's chance of each of PIECES, by the networks."""
    columns = []
    for piece, face in zip(PIECES, _FACES, strict=True):
        odds = spread.faces.chance("face", face)
        if piece == NO_CARD:
            odds = (odds + _RED_CLOTH * spread.faces.chance("face", "R-")) * spread.bare_odds
        if (digit := number(piece)) is None:
            columns.append(odds * spread.numbers.blank)
        else:  # a red or a blue vendor's chance is shared among its numbers
            columns.append(odds * spread.numbers.digits[:, digit] / (len(NUMBERS) if digit in NUMBERS else 1))
    table = np.column_stack(columns) * ~_ruled_out(fits) + 1e-15
    return np.asarray(table / table.sum(axis=1, keepdims=True))


def _changes(faces: Opinion, expected: np.ndarray, fits: Fits) -> np.ndarray:
    """For each red vendor, clues from laying it over the likest bare cards, of the lessons and of its own photo."""
    may_be_inspected = expected @ _RED_VENDOR
    # Each card that might serve has its patch, its chance of being each of PIECES, and its chance of being bare.
    patches, pieces = faces.patches, expected
    bare = 1 - may_be_inspected * faces.chance("inspector", INSPECTOR)
    if fit := fits.get(PIER.name):
        taught = [OPTIONS[TOKENS.index(label)] for label in fit.labels]
        patches = np.concatenate([patches, fit.patches])
        pieces = np.concatenate([pieces, [np.array(PIECES) == option.card for option in taught]])
        bare = np.concatenate([bare, [not option.inspector for option in taught]])
    matches, poses = changes.matches(faces.patches, patches)
    np.fill_diagonal(matches, -1)
    same, vouched = expected @ pieces.T, np.arange(len(patches)) >= len(expected)
    fitness = matches + _SAME_CARD * same
    best = np.argsort(-(fitness + _BARE * bare + _VOUCHED * vouched))[:, :_LAID_OVER]
    laid = [
        (row, slot, other)
        for (row, slot), other in np.ndenumerate(best)
        if may_be_inspected[row] > _MAYBE_RED and fitness[row, other] > changes.UNLIKE
    ]
    found = np.zeros((len(expected), _LAID_OVER, 9))
    pairs = [changes.overlaid(patches[row], patches[other], poses[row, other]) for row, _, other in laid]
    for (row, slot, other), odds in zip(laid, changes.odds(pairs) if pairs else (), strict=True):
        # The card network's nodes lie midway between these.
        likely = networks.softmax(cv2.resize(faces.spots[row, -1], odds.shape[1:]).ravel())
        pawn, anything = np.logaddexp.reduce(odds.reshape(2, -1), axis=1)
        seen = pawn, np.log(likely @ np.exp(odds[0].ravel())), anything, anything * same[row, other] * bare[other]
        found[row, slot] = 1, *seen, matches[row, other], same[row, other], bare[other], vouched[other]
    return found.reshape(len(expected), -1)


def queries(spread: Spread, fits: Fits) -> tuple[Query, Query]:
    """Which card is at each place that may have one, and whether an inspector stands on it."""
    rows = np.flatnonzero((spread.faces.chance("face", NOTHING) < SURELY_BARE) | (spread.bare_odds < 1))
    faces, expected = spread.faces.only(rows), _expected(spread, fits)[rows]
    close_ups = spread.numbers.close_ups.only(rows)
    whole, close = Comparison(SUBJECT, faces, fits), Comparison(SUBJECT, close_ups, fits)
    of_cards = [
        whole.clues("card", PIECES),
        whole.clues("face", _FACES),
        whole.clues("number", _NUMBERS),
        close.clues("number", _NUMBERS),
    ]
    reasons = [
        np.column_stack([faces.chance("face", face) for face in _FACES]),
        np.column_stack([close_ups.chance("number", digit) for digit in _NUMBERS]),
        np.outer(faces.chance("inspector", INSPECTOR), _RED_VENDOR),  # it may hide a number
    ]
    states = PIER.heads["inspector"]
    of_the_card = np.column_stack([faces.spots[:, -1].max(axis=(1, 2)), _changes(faces, expected, fits)])
    of_inspectors = [whole.clues("inspector", states), of_the_card[:, None] * (np.array(states) == INSPECTOR)[:, None]]
    return (
        Query("card", "card", rows, PIECES, expected, of_cards, reasons),
        Query("inspector", "inspector", rows, states, faces.chances["inspector"], of_inspectors),
    )


def _allowing_for_covered_numbers(cards: Query) -> np.ndarray:
    """The learner's answer. What seems an empty stall, where none was taught, may be the vendor that it looks like."""
    answer, taught, scores = cards.answer(), cards.clues[0][..., TAUGHT], cards.clues[0][..., SCORE]
    resembled = np.clip(scores, 0, 1) * _RED_VENDOR
    resembled /= np.maximum(resembled.sum(axis=1, keepdims=True), 1)
    moved = _COVERED_NUMBER * resembled * (answer * (1 - taught))[:, _STALL, None]
    answer[:, _STALL] -= moved.sum(axis=1)
    return np.asarray(answer + moved)


def chances(spread: Spread, fits: Fits, recalled: Mapping[int, str]) -> np.ndarray:
    """Each place's chance of each of OPTIONS. `recalled` has the tokens that a lesson gave to these very patches."""
    cards, inspectors = queries(spread, fits)
    pieces, inspected = _expected(spread, fits), np.zeros((len(spread.places), 1))
    pieces[cards.rows] = _allowing_for_covered_numbers(cards) * ~_ruled_out(fits)
    inspected[inspectors.rows] = inspectors.answer()[:, 1:]
    # What seems to be an inspector where none can stand is more likely part of the picture than a misread colour.
    bare = np.where(_RED_VENDOR[PIECE_OF], 1 - inspected, 1 - (1 - _FALSE_INSPECTOR) * inspected)
    table = pieces[:, PIECE_OF] * np.where(INSPECTED, inspected, bare) + 1e-15
    for n, token in recalled.items():
        table[n] = np.array(TOKENS) == token
    return np.asarray(table / table.sum(axis=1, keepdims=True))
