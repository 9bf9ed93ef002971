"""Names what lies at each place of a pier, from the networks' opinions and the lessons."""

from collections.abc import Mapping

import numpy as np

from scoring.pier.cards import MOMOS, NUMBERS, is_red_vendor, number
from vision import learner
from vision.examples import Examples
from vision.learner import Query
from vision.models import NOTHING
from vision.opinion import Opinion
from vision.pier import changes
from vision.pier.models import NO_INSPECTOR, PIER
from vision.pier.spread import SURELY_BARE, Spread
from vision.pier.subjects import NO_CARD, OPTIONS, PIECES, SUBJECT, TOKENS

PIECE_OF = np.array([PIECES.index(option.card) for option in OPTIONS])
INSPECTED = np.array([option.inspector for option in OPTIONS])
_MAY_BE_INSPECTED = np.array([is_red_vendor(option.card) for option in OPTIONS])
_RED_CLOTH = 0.15  # the odds that what seems an empty stall is a square of the cloth, until the finder has its say
_SAME_CARD = 0.1  # added to the match of an example of the same card, whose number is alike too
_UNLIKE = 0.45  # the match under which two cards are not worth laying over each other
_FALSE_INSPECTOR = 0.02  # the chance that something in a card's picture passes for one


def _ruled_out(taught: Examples | None) -> np.ndarray:
    """For each of PIECES. MOMO has a colour only in copies whose lessons say so."""
    momos = set(MOMOS) & set(taught.labels if taught else ()) or {"M"}
    return np.array([piece in MOMOS and piece not in momos for piece in PIECES])


def _expected(spread: Spread, taught: Examples | None) -> np.ndarray:
    """Each place's chance of each of PIECES, by the networks."""
    columns = []
    for piece in PIECES:
        odds = spread.faces.chance("face", SUBJECT.aspects(piece)["face"])
        if piece == NO_CARD:
            odds = (odds + _RED_CLOTH * spread.faces.chance("face", "R-")) * spread.bare_odds
        if (digit := number(piece)) is None:
            columns.append(odds * spread.numbers.blank)
        else:  # a red or a blue vendor's chance is shared among its numbers
            columns.append(odds * spread.numbers.digits[:, digit] / (len(NUMBERS) if digit in NUMBERS else 1))
    table = np.column_stack(columns) * ~_ruled_out(taught) + 1e-15
    return np.asarray(table / table.sum(axis=1, keepdims=True))


def _changes(faces: Opinion, likeliest: list[str], examples: learner.Taught) -> np.ndarray:
    """For each red vendor: how it differs from the likest bare example, how alike they are, and whether they are one card."""
    found = np.zeros((len(likeliest), changes.CLUES + 2))
    bare = np.array([aspects.get("inspector") == NO_INSPECTOR for aspects in examples.aspects])
    for row, card in enumerate(likeliest):
        if examples.likeness and bare.any() and is_red_vendor(card):
            same = np.array([aspects.get("card") == card for aspects in examples.aspects])
            n, match, face = examples.likeness.likest(row, np.where(bare, same * _SAME_CARD, -9))
            if match > _UNLIKE:
                found[row] = *changes.clues(faces.patches[row], face, faces.spots[row, -1]), match, same[n]
    return found


def queries(spread: Spread, taught: Examples | None) -> tuple[Query, Query]:
    """Which card is at each place that may have one, and whether an inspector stands on it."""
    rows = np.flatnonzero((spread.faces.chance("face", NOTHING) < SURELY_BARE) | (spread.bare_odds < 1))
    faces = spread.faces.only(rows)
    whole, close = (
        learner.Taught.by_lessons(faces, taught),
        learner.Taught.by_lessons(spread.numbers.close_ups.only(rows), taught),
    )
    aspects = [SUBJECT.aspects(piece) for piece in PIECES]
    of_cards = [
        whole.clues("face", "card", PIECES),
        whole.clues("face", "face", [aspect["face"] for aspect in aspects]),
        close.clues("number", "number", [aspect["number"] for aspect in aspects]),
    ]
    states = PIER.heads["inspector"]
    expected = _expected(spread, taught)[rows]
    others = learner.Taught.by_its_photo(faces, "inspector")
    likeliest = [PIECES[n] for n in expected.argmax(axis=1)]
    of_inspectors = [whole.clues("inspector", "inspector", states)]
    of_the_card = np.column_stack(
        [faces.salience.max(axis=1), *(_changes(faces, likeliest, side) for side in (whole, others))]
    )
    of_inspectors.append(np.repeat(of_the_card[:, None], len(states), axis=1))
    return (
        Query("card", "card", rows, PIECES, expected, of_cards),
        Query("inspector", "inspector", rows, states, faces.chances["inspector"], of_inspectors),
    )


def chances(spread: Spread, taught: Examples | None, recalled: Mapping[int, str]) -> np.ndarray:
    """Each place's chance of each of OPTIONS. `recalled` has the tokens that a lesson gave to these very patches."""
    cards, inspectors = queries(spread, taught)
    pieces, inspected = _expected(spread, taught), np.zeros((len(spread.places), 1))
    pieces[cards.rows] = cards.answer() * ~_ruled_out(taught)
    inspected[inspectors.rows] = inspectors.answer()[:, 1:]
    # What seems to be an inspector where none can stand is more likely part of the picture than a misread colour.
    bare = np.where(_MAY_BE_INSPECTED, 1 - inspected, 1 - (1 - _FALSE_INSPECTOR) * inspected)
    table = pieces[:, PIECE_OF] * np.where(INSPECTED, inspected, bare) + 1e-15
    for n, token in recalled.items():
        table[n] = np.array(TOKENS) == token
    return np.asarray(table / table.sum(axis=1, keepdims=True))
