"""Tells whether a picture shows the pier on record, and from which side it was taken."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from scoring.fields import Place
from scoring.pier import cards
from scoring.pier.cards import Card
from scoring.pier.notation import from_tokens
from scoring.pier.position import step, trimmed
from table.pier.state import PierState
from table.pier.tracker.sights import pier_in
from table.tracker.evidence import Fitted, Picture, Sighting

_CLEARLY_TURNED = 2  # cards by which a turned picture must match the record better
_MISREAD = 2  # cards on record that a picture of the same game may lack
_SAME_PLACES = 0.6  # the share of the cards that stay where they were, less those that turns may have pushed
_PUSHED_A_TURN = 2
_BY_CHANCE = 4  # cards that lie alike in two unrelated piers
_TIDYING = 3  # cards gone at once: more than a turn taken back and a MOMO found


def _agreed(recorded: Mapping[Place, Card], seen: Mapping[Place, Card]) -> int:
    """The most cards that lie alike in both, under any shift."""
    shifts = Counter(step(b, a, -1) for a, card in recorded.items() for b, other in seen.items() if card == other)
    return max(shifts.values(), default=0)


def is_a_ring(sighting: Sighting) -> bool:
    """Whether the cards lie as at the start of a game."""
    return trimmed(pier_in(sighting)).keys() == set(cards.RING_PLACES)


def could_be_a_game(sighting: Sighting) -> bool:
    """Whether this is a ring, or a pier that has grown from one, and all of it shows face up."""
    pier = pier_in(sighting)
    grown = len(pier) > cards.RING and cards.FACE_DOWN not in pier.values()
    return not sighting.covered and (is_a_ring(sighting) or grown)


def _is_this_game(state: PierState, sighting: Sighting, agreed: int) -> bool:
    assert state.pier
    recorded = state.pier.cards
    seen = pier_in(sighting)
    hidden = len(sighting.covered) + list(seen.values()).count(cards.FACE_DOWN)
    lacking = Counter(card for card in recorded.values() if not cards.is_momo(card)) - Counter(seen.values())
    turns = 0 if state.over else max(len(seen) - len(recorded), 0)
    stayed = _SAME_PLACES * len(recorded) - _PUSHED_A_TURN * turns - hidden
    inspected = Counter(recorded[place] for place in state.pier.inspectors)
    still_inspected = Counter(here.card for here in from_tokens(sighting.tokens).values() if here.inspector)
    if agreed <= _BY_CHANCE and not hidden and inspected - still_inspected:
        return False
    return agreed >= stayed and (agreed >= _SAME_PLACES * len(recorded) or lacking.total() <= _MISREAD + hidden)


def _is_being_tidied(state: PierState, sighting: Sighting) -> bool:
    """A camera goes on seeing the table after the game, and that must not take the last turn back."""
    assert state.pier
    seen = pier_in(sighting)
    if state.finished:
        return trimmed(seen).keys() != state.pier.cards.keys() or cards.FACE_DOWN in seen.values()
    shown = len(sighting.tokens) + len(sighting.covered) + len(sighting.loose)
    return len(state.pier.cards) - shown >= _TIDYING


def fit(state: PierState, picture: Picture, meant: bool) -> Fitted | None:
    """See `GamePart.fit`."""
    sighting = next((one for one in picture.of("pier") if pier_in(one)), None)
    if not sighting or (picture.steady and not state.pier and not could_be_a_game(sighting)):
        return None
    agreed = 0
    quarters = 0
    if state.pier:
        by_turn = [_agreed(state.pier.cards, pier_in(sighting.turned(quarters))) for quarters in range(4)]
        quarters = by_turn.index(max(by_turn)) if max(by_turn) >= by_turn[0] + _CLEARLY_TURNED else 0
        agreed = by_turn[quarters]
        sighting = sighting.turned(quarters)
        if picture.steady and _is_being_tidied(state, sighting):
            return None
        if picture.steady and agreed <= _BY_CHANCE and not could_be_a_game(sighting):
            return None  # a camera reads whatever lies where the pier lay, even another game's board
        if not meant and not _is_this_game(state, sighting, agreed):
            return None
    return Fitted([replace(picture, sightings=(replace(sighting, seat=0),))], agreed, quarters)
