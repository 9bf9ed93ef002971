"""A tracked game of Pier 1, through its pages."""

from table.pier.actions import Draw, PlayCard, SetPier

from scoring.pier.moves import PierMove
from scoring.pier.score import STARS
from tests.examples import jpeg
from tests.games.playing import RING, pier_setup
from tests.pages.quick_thumb import QuickThumb
from tests.pages.scripted import TALLEST_PIER, seen
from tests.pages.tracked import finished_pier, marked, open_game, open_quickly


def state(services, game_id=1):
    return services.games.get(game_id).state


def test_a_first_game_is_level_0_and_is_played_to_its_stars(site, phone, services):
    thumb = phone(site)
    thumb.tap("#play-pier")
    assert "adds the 7s and 8s" in thumb.page.locator("main").inner_text()
    thumb.tap("#start")
    thumb.photograph(jpeg("pier", list(RING)))
    if thumb.has("#answer-0"):  # the reader has never seen these cards, and may ask
        thumb.tap("#answer-0")
    assert (state(services).level, state(services).rows("pier")) == (0, RING)
    thumb.tap("#card-R4", "#place-0,-1", "#push-E")
    assert marked(thumb, "offered") == 4
    thumb.tap("#inspect-0,1", "#inspect-", "#inspect-0,0", "#end-turn")
    assert state(services).rows("pier")[0] == "R4* R1 R2 R3"
    for card in ("B1", "B5", "B6", "R1", "R3", "R5"):
        thumb.tap("#hint", f"#card-{card}", "#play")
    total = state(services).totals[0]
    assert state(services).finished and thumb.text("#total") == str(total)
    assert thumb.text("#next-star") == f"{min(star for star in STARS if star > total) - total} more for the next star"
    assert thumb.hidden("#answer", "#again") == []


def test_the_next_game_starts_at_the_last_level(app, services):
    finished_pier(services, level=2)
    thumb = QuickThumb(app.test_client())
    thumb.tap("#play-pier")
    assert "checked" in thumb.find("#level-2").attrib and thumb.find("#name-0").get("value") == "Ann"


def test_a_push_with_nothing_to_follow_ends_the_turn_and_momo_is_found_by_a_tap(app, services):
    ring = "M B2 B1", "B4 . B5", "B3 R6 B6"
    thumb = open_quickly(app, services.games.create(pier_setup(2), SetPier(ring), Draw(1, "R1")))
    thumb.tap("#place-3,0", "#place-3,2", "#push-S")
    assert state(services).turn == 2
    thumb.tap("#card-R2", "#drawn", "#card-R3", "#place-0,-1", "#push-E", "#remove-0,1", "#end-turn")
    assert (state(services).pier.momo_removed, state(services).rows("pier")[0]) == (1, "R3 . B2 B1")


def test_a_wrong_card_is_corrected_and_its_turn_redone(app, services):
    played = PlayCard(1, "R4", PierMove((0, -1), "E"))
    thumb = open_quickly(app, services.games.create(pier_setup(), SetPier(RING), played))
    thumb.tap("#at-0,0")
    assert thumb.text("#why")
    thumb.tap("#change", "#put-B5", "#done", "#save")
    assert [step.card for step in state(services).turns] == ["B5"]
    assert "Turn 1 is redone with the blue 5." in thumb.text("#changes")


def test_a_ring_is_tapped_in_and_five_momo_are_not_taken_without_a_word(app, services):
    thumb = open_quickly(app, services.games.create(pier_setup(2)))
    thumb.tap("#tap-in", "#put-R1", "#put-R2", "#put-R3", *["#put-M"] * 5, "#save")
    assert "three MOMO" in thumb.text("#answer") and not state(services).pier
    thumb.tap("Keep it anyway")
    assert thumb.has("#oddity")


def test_a_doubtful_photo_is_checked_beside_its_picture(app, services, script):
    thumb = open_quickly(app, services.games.create(pier_setup()))
    script.photograph(thumb, seen("pier", RING, [(0, 1)]))
    assert thumb.root.findall(".//g[@class='unsure']") and not state(services).pier
    thumb.tap("#check")
    assert thumb.root.findall(".//img[@class='crop']")
    thumb.tap("#put-R4", "#confirm")
    assert state(services).rows("pier")[0] == "R1 R4 R3"


def test_a_pier_joined_late_asks_for_its_score_board(app, services):
    thumb = open_quickly(app, services.games.create(pier_setup(), SetPier(("R4* R1 R2 R3", "B4 . R5 .", "B3 R6 B2 ."))))
    assert thumb.text("#total").endswith("+")
    thumb.tap("#lacks", "#marker-3,2", "#marker-0,1", "#points-more", "#save")
    assert (state(services).pier.markers, state(services).pier.points) == ((1, 0, 0, 2), 1)
    assert not thumb.has("#lacks")


def test_the_tallest_pier_hides_neither_the_answer_nor_the_buttons(site, phone, services):
    thumb = open_game(phone, site, services.games.create(pier_setup(3), SetPier(tuple(TALLEST_PIER), force=True)))
    assert thumb.hidden("#answer", "#card-R1", "#card-M", "#hint", "#camera") == []
    thumb.tap("#card-R4", "#place-18,1")
    assert thumb.hidden("#answer", "#push-N", "#push-S", "#cancel") == []
    thumb.tap("#cancel", "#hint")
    assert thumb.hidden("#answer", ".stage svg", "#reason", "#play") == []
