"""Decides which of the named places make up the pier, and which of them are in doubt."""

from collections import Counter
from collections.abc import Collection, Mapping

import numpy as np

from scoring.pier.cards import CARDS, FACE_DOWN, INSPECTORS, MOMO_COUNT, MOMOS, VENDORS, Card, PlacedCard, level_cards
from scoring.pier.notation import rows_json
from scoring.pier.position import north_west
from scoring.pier.settings import PierSettings
from vision import errors
from vision.finder import ON_LATTICE
from vision.lattice import Place
from vision.models import HIDDEN, NOTHING
from vision.pier.naming import INSPECTED, PIECE_OF
from vision.pier.spread import LEAST_CARDS, Spread, beside
from vision.pier.subjects import NO_CARD, OPTIONS, PIECES, SUBJECT, TOKENS
from vision.reading import LoosePiece, Reading, doubtful, surplus, within_counts

SURE = 0.97
_MAYBE_COVERED, COVERED, _SURELY_COVERED = 0.3, 0.6, 0.75  # chances of being hidden; wood can reach the second
_CUT_OFF, _HAND = 0.6, 1.2  # hidden places, at the frame and beyond the rows, that refuse a photo
_PLAIN_TABLE = 0.9  # a chance
_SPARE_CARD = 0.1  # what is left of a card's chance once the box's copies are used up
_SPARE_CARD_IN_A_SET, _INSPECTOR_IN_A_SET = 0.003, 0.001  # the same, and of an inspector, in a photo of the whole box
_MOST_ALIKE = 5  # copies of one vendor: the published deck has 12 red ones, with 8 numbers
_FAR = 4  # places from every other card
_SQUARE_ON = 0.42  # of a place: a lone card this near its place may be an island of the pier after all
_NO_CARD = TOKENS.index(NO_CARD)


def _covered(spread: Spread, cards: Mapping[Place, PlacedCard], apart: set[Place]) -> set[Place]:
    """The hidden places within the cards' rows. Raises NotFound if more cards may be hidden beyond them."""
    (top, left), (bottom, right) = north_west(cards), map(max, zip(*cards, strict=True))
    hidden = spread.faces.chance("face", HIDDEN)
    within = np.array([top <= r <= bottom and left <= c <= right for r, c in spread.places])
    of_the_pier = np.array([place not in apart for place in spread.places])
    suspect = hidden * (hidden > _MAYBE_COVERED) * of_the_pier
    at_the_frame = of_the_pier & ~spread.wholly_in_frame
    # Half a card is easily missed, so at the frame both the card network and the finder must see plain table.
    plain_table = (spread.faces.chance("face", NOTHING) >= _PLAIN_TABLE) & (spread.bare_odds >= 1)
    unread = at_the_frame & [place not in cards for place in spread.places]
    if suspect[at_the_frame].sum() > _CUT_OFF or not plain_table[unread].all():
        raise errors.cut_off()
    if suspect[~within & (hidden > _SURELY_COVERED)].sum() > _HAND:
        raise errors.covered()
    return {place for place, chance in zip(spread.places, hidden * within, strict=True) if chance >= COVERED}


def _around(places: Collection[Place]) -> set[Place]:
    return {(r + down, c + across) for r, c in places for down in (-1, 0, 1) for across in (-1, 0, 1)}


def _apart(spread: Spread, cards: Mapping[Place, PlacedCard]) -> set[Place]:
    """The places that are no part of the pier: where the drawn card, the deck and the score board lie.

    A pier may fall into islands, so a lone card is apart only if it is off the lattice, far away, or by the deck.
    """
    face_up = {place for place, placed in cards.items() if placed.card != FACE_DOWN}

    def gap(place: Place, others: Collection[Place]) -> int:
        return min((max(abs(place[0] - r), abs(place[1] - c)) for r, c in others if (r, c) != place), default=_FAR)

    alone = {place for place in spread.places if gap(place, face_up) > 1}
    by_the_deck = {place for place in alone if gap(place, cards.keys() - face_up) == 1}
    apart = {place for place in alone if place in spread.loose or gap(place, face_up) >= _FAR} | by_the_deck
    decks = cards.keys() - face_up - (beside(face_up - apart) - spread.loose)
    return apart | decks


def _limits(settings: PierSettings) -> dict[Card, int]:
    """The most that the box may hold of each card. Our stand-in deck is made up, so it sets no vendor's count."""
    box = Counter(level_cards(3, VENDORS * _MOST_ALIKE if settings.deck_is_stand_in else settings.deck))
    return {card: MOMO_COUNT if card in MOMOS else box[card] for card in CARDS}


def read(
    spread: Spread, chances: np.ndarray, recalled: Collection[int], settings: PierSettings, whole_box: bool
) -> Reading:
    """`chances` are from `naming`, and the `recalled` rows are as a lesson named them. Raises NotFound."""
    limits = _limits(settings)
    most = np.array([limits.get(piece, len(spread.places)) for piece in PIECES])
    chances = chances * np.where(INSPECTED & whole_box, _INSPECTOR_IN_A_SET, 1)
    chances = within_counts(chances, PIECE_OF, most, _SPARE_CARD_IN_A_SET if whole_box else _SPARE_CARD)
    hidden = spread.faces.chance("face", HIDDEN)
    hidden[list(recalled)] = 0
    vouched = {spread.places[n] for n in recalled}
    shown = {place: n for n, place in enumerate(spread.places) if hidden[n] < COVERED}
    cards = {place: OPTIONS[best] for place, n in shown.items() if (best := chances[n].argmax()) != _NO_CARD}
    face_up, apart = {place for place in cards if cards[place].card != FACE_DOWN}, _apart(spread, cards) - vouched
    # The squares of some other game read as the same few cards, over and over.
    beyond_the_box = sum(max(0, count - 2) for count in Counter(cards[place].card for place in face_up).values())
    if len(face_up - apart) < LEAST_CARDS or beyond_the_box > max(LEAST_CARDS, len(face_up) / 2):
        raise SUBJECT.absent()
    nearby = {place: _loose_piece(spread, shown[place], chances) for place in sorted(apart & face_up)}
    for place in apart & shown.keys():
        chances[shown[place]] = np.arange(len(OPTIONS)) == _NO_CARD
        cards.pop(place, None)
    if not all(spread.mostly_in_frame[shown[place]] for place in cards):
        raise errors.cut_off()
    covered = _covered(spread, cards, apart | vouched)
    certainty = {place: chances[n].max() * (1 - hidden[n]) for place, n in shown.items() if place not in apart}
    unsure = _unsure(spread, cards, certainty, limits) | _around(covered)  # fingers reach further than they show
    unsure -= vouched
    unsure |= beside(cards) & {place for place in spread.places if place not in shown}
    unsure |= {place for place in nearby if nearby[place].askew < _SQUARE_ON}
    top, left = north_west(cards)
    height, width = max(r for r, _ in cards) - top + 1, max(c for _, c in cards) - left + 1
    # A doubt about a place outside the rows is shown on the nearest place inside them.
    marks = {(min(max(r - top, 0), height - 1), min(max(c - left, 0), width - 1)) for r, c in unsure}
    return Reading(
        SUBJECT.name,
        rows_json(cards),
        sorted(marks),
        spread.lattice.moved(left, top),
        {(r - top, c - left): dict(zip(TOKENS, chances[n].tolist(), strict=True)) for (r, c), n in shown.items()},
        frozenset((r - top, c - left) for r, c in covered),
        spread.north,
        nearby=tuple(nearby.values()),
        look=spread,
    )


def _loose_piece(spread: Spread, n: int, chances: np.ndarray) -> LoosePiece:
    x, y = spread.lattice.pixels(spread.centres[n]).tolist()
    askew = float(np.abs(spread.centres[n] - spread.places[n][::-1]).max())
    return LoosePiece(TOKENS[chances[n].argmax()], dict(zip(TOKENS, chances[n].tolist(), strict=True)), (x, y), askew)


def _unsure(
    spread: Spread, cards: Mapping[Place, PlacedCard], certainty: Mapping[Place, float], limits: Mapping[Card, int]
) -> set[Place]:
    """The places that are in doubt, or that hold what the box cannot."""
    unsure = doubtful({place: certainty[place] for place in cards}, SURE)
    unsure |= surplus({place: placed.card for place, placed in cards.items()}, certainty, limits)
    for n, place in enumerate(spread.places):
        if place in cards:
            if place in spread.loose or cards[place].card == FACE_DOWN or not spread.wholly_in_frame[n]:
                unsure.add(place)
            # A card far from its place may belong at the next one.
            across, down = np.rint((spread.centres[n] - place[::-1]) / (2 * ON_LATTICE)).astype(int).tolist()
            if across or down:
                unsure |= {place, (place[0] + down, place[1] + across)}
        elif spread.mostly_in_frame[n] and certainty.get(place, 1) < SURE * (
            1 - spread.faces.chance("face", HIDDEN)[n]
        ):
            unsure.add(place)
    inspected = sorted((place for place in cards if cards[place].inspector), key=lambda place: -certainty[place])
    return unsure | set(inspected[INSPECTORS:])
