"""A pier's hints: the turn, the level and the markers follow the photos."""

import pytest

from calibration import changes
from scoring.pier import cards
from tests.examples import PIER
from tests.pages.scripted import seen
from tests.pages.tracked import own_the_tracks, state
from vision.reading import LoosePiece

# The red 4 was pushed in from the west, and its row was inspected.
INSPECTED = ["R4* R1 R2 R3", "B4 . R5 .", "B3 R6 B2 ."]


@pytest.fixture
def ring(thumb, script, services):
    own_the_tracks(services)
    script.photograph(thumb, seen("pier", PIER), camera="#hint")
    return thumb


def upside_down(rows):
    return [" ".join(row.split()[::-1]) for row in rows[::-1]]


def test_only_the_unseen_cards_of_the_owners_deck_are_shown_and_offered(thumb, script, services):
    changes.make(services.profile, {"settings.deck": sorted([*cards.VENDORS, "R2", "R4", "R6", "R8"])})
    script.photograph(thumb, seen("pier", PIER), camera="#hint")
    assert set(thumb.ids("card-")) == {"R2", "R4", "R6", "B1", "B5", "B6"}
    thumb.tap("#card-B5")
    unseen = {piece.get("aria-label") for piece in thumb.find("#unseen").iter("svg")}
    assert unseen == {"red 2", "red 4", "red 6", "blue 1", "blue 6"}


def test_our_made_up_deck_rules_out_no_second_red(ring):
    assert set(ring.ids("card-")) == {"R1", "R2", "R3", "R4", "R5", "R6", "B1", "B5", "B6"}


def test_a_card_of_a_higher_level_revises_the_level(ring):
    assert ring.title == "Turn 1 of 7"
    ring.tap("#every-card", "#card-R8")
    assert ring.title == "Turn 1 of 12"


@pytest.mark.parametrize(("extra", "level"), [("B1", 0), ("R8", 1), ("MR", 2), ("R8 M", 3), ("X0", 3)])
def test_the_level_is_told_from_the_cards(thumb, script, services, extra, level):
    script.photograph(thumb, seen("pier", [*PIER, extra]), camera="#hint")
    assert state(services).level == level


def test_a_drawn_card_in_the_photo_is_not_asked_for(thumb, script):
    script.photograph(thumb, seen("pier", PIER, nearby=(LoosePiece("B5", {"B5": 0.99}, (400, 160)),)), camera="#hint")
    thumb.tap("#hint")
    assert "blue 5" in thumb.text("#instruction")


def test_trying_a_push_changes_nothing_until_it_is_said_to_be_laid(ring, services):
    ring.tap("#card-R4")
    before = services.games.get(1).version
    ring.tap("#place-0,-1", "#push-E")
    assert ring.marked("offered") == 4
    ring.tap("#inspect-0,1", "#inspect-", "#inspect-0,0")
    assert ring.text("#moved") == "The 4th fish goes to space 2."
    assert ring.text("#reason").startswith("It ") and "best" in ring.text("#standing")
    assert services.games.get(1).version == before
    ring.tap("#lay")
    assert state(services).tokens()[0, 0] == "R4*" and ring.title == "Turn 2 of 7"


def test_the_markers_follow_an_inspection_when_the_phone_is_turned(ring, script, services):
    script.photograph(ring, seen("pier", INSPECTED))
    markers = state(services).pier.markers
    script.photograph(ring, seen("pier", upside_down(INSPECTED)))
    assert state(services).pier.markers == markers == (0, 0, 0, 2) and ring.title == "Turn 2 of 7"


def test_the_markers_follow_an_inspector_that_the_photo_missed(ring, script, services):
    script.photograph(ring, seen("pier", [row.replace("*", "") for row in INSPECTED]))
    ring.tap("#at-0,0", "#change", "#put-R4*")
    assert state(services).pier.markers == (0, 0, 0, 2) and state(services).markers_known


def test_the_markers_outlast_a_photo_with_two_cards_misread(ring, script, services):
    script.photograph(ring, seen("pier", INSPECTED))
    script.photograph(ring, seen("pier", [INSPECTED[0], "B1 . R5 .", "B3 R6 B5 ."], {(1, 0): "B4", (2, 2): "B2"}))
    assert state(services).pier.markers == (0, 0, 0, 2) and state(services).markers_known


def test_momo_found_by_a_move_that_was_not_hinted_is_counted(thumb, script, services):
    script.photograph(thumb, seen("pier", ["M B2 B1", "B4 . B5", "B3 R6 B6"]), camera="#hint")
    thumb.tap("#card-R3", "#hint", "#cancel")
    script.photograph(thumb, seen("pier", ["R3 . B2 B1", "B4 . B5 .", "B3 R6 B6 ."]))
    assert (thumb.title, state(services).pier.momo_removed) == ("Turn 2 of 12", 1)


def test_with_no_tracks_a_hint_quotes_no_points(thumb, script):
    script.photograph(thumb, seen("pier", PIER), camera="#hint")
    thumb.tap("#card-R4", "#hint")
    assert thumb.text("#show-1") == "Best move" and not thumb.has("#total")


def test_a_doubt_can_be_tapped_on_a_hint(thumb, script, services):
    script.photograph(thumb, seen("pier", PIER, {(0, 1): "R4"}), camera="#hint")
    thumb.tap("#card-B1", "#hint", "#at-0,1", "#put-R4")
    assert state(services).tokens()[0, 1] == "R4" and state(services).card == "B1"
