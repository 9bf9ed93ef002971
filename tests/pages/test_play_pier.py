"""A game of Pier 1 that is kept from its first move, through its pages."""

import pytest

from scoring.pier.score import STARS
from table.tracker.evidence import Said
from tests.games.playing import RING, photo_of, pier_setup
from tests.pages.entering import enter_tracks
from tests.pages.quick_thumb import Refused
from tests.pages.scripted import TALLEST_PIER, seen
from tests.pages.tracked import finished_pier, open_game, open_quickly, own_the_tracks, state

WIDEST_PIER = ["R1 R2 R3 R4 R5 R6 R7 R8 B1 B5 B6 B7", "B4 . R5", "B3 R1 B2"]


def test_a_first_game_is_played_to_its_stars(thumb, script, services):
    own_the_tracks(services)
    thumb.tap("#play-pier", "#start")
    script.photograph(thumb, seen("pier", RING))
    for card in ("R4", "B1", "B5", "B6", "R1", "R3", "R5"):
        thumb.tap(f"#card-{card}", "#hint", "#lay")
    [total] = state(services).result.totals
    assert state(services).finished and thumb.text("#total") == str(total)
    assert thumb.text("#next-star") == f"{min(star for star in STARS if star > total) - total} more for the next star"


def test_momo_is_found_by_a_tap_after_the_card_and_its_place_are_changed(app, services):
    ring = "M B2 B1", "B4 . B5", "B3 R6 B6"
    thumb = open_quickly(app, services.games.create(pier_setup(2), photo_of("pier", ring)))
    thumb.tap("#card-R2", "#drawn", "#card-R3", "#place-3,0", "#place-0,-1", "#push-E", "#remove-0,1", "#lay")
    assert (state(services).pier.momo_removed, state(services).tokens()[0, 0]) == (1, "R3")


def test_a_wrong_card_is_corrected_and_its_turn_redone(app, services):
    thumb = open_quickly(app, services.games.create(pier_setup(), photo_of("pier", RING)))
    thumb.tap("#card-R4", "#place-0,-1", "#push-E", "#lay", "#at-0,0", "#change", "#put-B5")
    assert [step.card for step in state(services).turns] == ["B5"]


def test_a_ring_is_tapped_in_and_five_momo_are_not_taken_without_a_word(app, services):
    thumb = open_quickly(app, services.games.create(pier_setup(2)))
    thumb.tap("#tap-in", "#put-R1", "#put-R2", "#put-R3", *["#put-M"] * 5)
    assert "5 MOMO" in thumb.text("#warnings-notice") and thumb.has("#card-R4")


def test_a_doubtful_photo_is_checked_beside_its_picture(app, services, script):
    thumb = open_quickly(app, services.games.create(pier_setup()))
    script.photograph(thumb, seen("pier", RING, [(0, 1)]))
    assert thumb.marked("unsure") == 1
    thumb.tap("#check")
    assert thumb.root.findall(".//img[@class='crop']")
    thumb.tap("#put-R4")
    assert state(services).tokens()[0, 1] == "R4" and not thumb.marked("unsure")


def test_a_pier_joined_late_asks_for_its_score_board(app, services):
    late = "R4* R1 R2 R3", "B4 B1 R5 B5", "B3 R6 B2 B6"
    thumb = open_quickly(app, services.games.create(pier_setup(), photo_of("pier", late)))
    assert not thumb.has("#total")
    thumb.tap("#markers", "#marker-3,2", "#marker-0,1", "#points-more", "#save")
    assert (state(services).pier.markers, state(services).pier.points) == ((1, 0, 0, 2), 1)
    assert thumb.texts(".//*[@id='markers-now']//b") == ["1", "0", "0", "2"] and thumb.has("#total")


def test_a_game_on_the_practice_set_is_marked_until_it_is_scored_again_by_the_real_tracks(app, services):
    thumb = open_quickly(app, finished_pier(services))
    marked_total = thumb.text("#total")
    thumb.tap("#set-stand-in")
    enter_tracks(thumb, [["50"]] * 4)
    assert thumb.text("#total") == marked_total and "practice set" in thumb.text("#score-again-notice")
    thumb.tap("#score-again")
    assert int(thumb.text("#total")) >= 50 > int(marked_total) and not state(services).result.practice


@pytest.mark.parametrize("page", ["edit", "total"])
def test_a_dealt_game_shows_its_markers_and_cannot_be_edited(thumb, client, page):
    thumb.tap("#play-pier", "#on_screen-1", "#start")
    assert thumb.has("#practice-notice")
    thumb.tap("#markers-now")
    assert not thumb.ids("marker-") and client.post("/games/1/score-board").status_code == 400
    with pytest.raises(Refused):
        thumb.go(f"/games/1/{page}")


def test_the_tallest_pier_hides_neither_the_answer_nor_the_buttons(site, phone, services):
    thumb = open_game(phone, site, services.games.create(pier_setup(3), photo_of("pier", TALLEST_PIER)))
    assert thumb.hidden("#answer", "#card-R2", "#card-X-", "#slide", "#camera") == []
    thumb.tap("#card-R4", "#place-18,1")
    assert thumb.hidden("#answer", "#push-N", "#push-S", "#cancel") == []
    thumb.tap("#cancel", "#hint")
    assert thumb.hidden("#answer", ".stage svg", "#reason", "#lay") == []


def test_a_pier_says_when_some_of_it_is_out_of_sight(site, phone, services):
    for rows, cut_off in ((WIDEST_PIER, True), (RING, False)):
        game_id = services.games.create(pier_setup(1), photo_of("pier", rows), Said("draw", "B8", 0))
        assert open_game(phone, site, game_id).find("#slide").is_visible() == cut_off
