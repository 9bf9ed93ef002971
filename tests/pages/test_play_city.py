"""A tracked game of Shake That City, through its pages."""

import json
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect
from table.city.actions import SetBoard, SetDrop

from tests.examples import jpeg, table_jpeg
from tests.games.playing import DROP, board, city_setup, lay, photo_of
from tests.pages.scripted import seen
from tests.pages.tracked import finished_city, marked, open_game, open_quickly

HOMES = lay(1, 0, "H", (0, 0), (2, 0), (2, 1))
ROADS = lay(1, 1, "R", (0, 0), (0, 1))
ROUND_ONE = (SetDrop(1, DROP), HOMES, ROADS)


def state(services, game_id=1):
    return services.games.get(game_id).state


def test_a_game_starts_in_three_taps_with_the_last_table_and_nothing_is_dealt(site, phone, services):
    finished_city(services, ("Ann", "Bo", "Cleo"))
    thumb = phone(site)
    thumb.tap("#play-city", "#start", "#seat-1")
    assert thumb.counted() == (0, 3)
    assert thumb.text("#status") == "Ann shakes."
    setup = state(services, 2).setup
    assert (setup.names, setup.bonus, setup.deals) == (("Ann", "Bo", "Cleo"), None, ())
    thumb.go("/new/city")
    thumb.tap("#players-1", "Cleo", "#start")
    assert state(services, 3).setup.names == ("Ann", "Cleo")


def test_a_round_for_two_is_one_photo_of_the_table_and_at_most_one_tap(site, phone, services):
    thumb = open_game(phone, site, services.games.create(city_setup()), seat=0)
    boards = board("H", "", "HH"), board("RR")
    assert thumb.hidden("#answer", "#camera") == []
    thumb.photograph(table_jpeg([list(rows) for rows in boards], list(DROP)))
    if thumb.has("#answer-0"):  # the reader has never seen these pieces, and may ask about one board
        thumb.tap("#answer-0")
    assert thumb.counted() in [(1, 0), (1, 1)]
    assert (state(services).round, tuple(city.rows for city in state(services).cities)) == (2, boards)
    assert thumb.text("#status") == "Bo shakes."


def test_a_whole_game_on_the_screen_and_what_follows_it(site, phone, services):
    thumb = phone(f"{site}/new/city")
    thumb.tap("#players-1", "Other ways to play", "#start-screen", "#start")
    while not state(services).over:
        assert not thumb.has("#reason")
        thumb.page.locator(".patterns button:enabled").first.click()
        thumb.page.locator(".board button[name=at]").first.click()
        thumb.tap("#lay")
    assert thumb.text("#total") == str(state(services).totals[0])
    assert thumb.hidden("#answer", "#again") == []
    thumb.tap("#review")
    assert thumb.page.locator(".miss .why").first.inner_text().startswith("It ")
    thumb.tap("#back", "#replay", "#later", "#later")
    assert thumb.text("#told").startswith("Round 1: Player 1 takes the")


def test_a_move_is_made_by_touch_and_reaches_the_other_phone(site, phone, services):
    game_id = services.games.create(city_setup(), SetDrop(1, DROP))
    ann, bo = (open_game(phone, site, game_id, seat) for seat in (0, 1))
    ann.tap("#colour-H", "#at-0,0")
    assert marked(ann, "new") == 3 and ann.hidden("#answer", "#lay") == []
    ann.back()
    assert ann.has("#hint") and not ann.has("#lay")
    ann.tap("#colour-H", "#at-5,5", "#lay")
    assert state(services).cities[0].cells_of("H") == [(3, 4), (5, 4), (5, 5)]
    expect(bo.find("#colour-H")).to_be_disabled()
    assert bo.text("#latest") == "Round 1: Ann takes the home cubes."
    bo.tap("#undo")
    assert not state(services).has_moves
    bo.tap("Redo")
    assert state(services).has_moves


def test_a_hint_comes_when_asked_for_and_goes_with_its_round(app, services, script):
    thumb = open_quickly(app, services.games.create(city_setup()), seat=0)
    thumb.tap("#hint")
    script.photograph(thumb, seen("shake", DROP))
    assert thumb.text("#instruction").startswith("Lay the") and thumb.has("#show-2")
    services.games.act(1, HOMES, ROADS, SetDrop(2, DROP))
    thumb.go(thumb.url)
    assert thumb.texts(".//h1") == ["Round 2 of 15"] and not thumb.has("#reason")


def test_a_wrong_drop_is_corrected_rounds_later_and_everyone_is_told(site, phone, services):
    game_id = services.games.create(city_setup(), *ROUND_ONE, SetDrop(2, DROP))
    ann, bo = (open_game(phone, site, game_id, seat) for seat in (0, 1))
    ann.tap("#drop", "#round-less", "#at-1,1", "#put-P", "#done", "#save")
    assert state(services).drops == {1: ("HSP", "RPF", "HHS"), 2: DROP}
    expect(bo.find("#warnings")).to_contain_text("Round 1: Bo's tiles do not match the drop.")


def test_a_tile_says_what_it_earns_and_its_correction_survives_play_moving_on(app, services):
    thumb = open_quickly(app, services.games.create(city_setup(), *ROUND_ONE), seat=1)
    thumb.tap("#at-0,0")
    assert "+1" in thumb.text("#why")
    thumb.tap("#change", "#put-.", "#at-0,2", "#put-R", "#done")
    services.games.act(1, SetDrop(2, DROP), lay(2, 1, "P", (5, 5)))
    thumb.go(thumb.url)
    thumb.tap("#save")
    assert state(services).cities[1].rows == board(".RR", "", "", "", "", ".....P")
    assert "Bo's move in round 1 is corrected." in thumb.text("#changes")


def test_each_seat_keeps_its_own_question(app, services):
    game_id = services.games.create(city_setup(), SetDrop(1, DROP))
    for seat, rows in enumerate([board("PP"), board("FFF")]):
        services.keeper.see(game_id, [photo_of("city", rows, seat=seat)])
    ann, bo = (open_quickly(app, game_id, seat) for seat in (0, 1))
    ann.tap("#question", "#at-0,1", "#put-.", "#done", "#confirm")
    assert state(services).cities[0].rows == board("P")
    bo.tap("#question")
    assert "Bo's board" in bo.text("#answer")
    bo.tap("#dismiss")
    assert not services.keeper.questions(game_id) and state(services).cities[1].rows == board()


def test_a_photo_of_one_board_never_lands_on_a_seat_by_guess(app, services):
    thumb = open_quickly(app, services.games.create(city_setup(), SetDrop(1, DROP)), seat=0)
    thumb.photograph(jpeg("city", list(board("RR"))))
    assert "Whose board" in thumb.text("#answer") and not state(services).has_moves
    thumb.tap("Bo")
    assert [city.rows for city in state(services).cities] == [board(), board("RR")]


def test_a_game_is_joined_under_way_and_its_set_up_is_given_later(app, client, services, script):
    form = {"name": ["", ""], "start": "under-way", "deal_bonus": "1"}
    assert "which round" in client.post("/new/city", data=form).text
    client.post("/new/city", data=form | {"round": "9"})
    thumb = open_quickly(app, 1, seat="all")
    for rows in (board("HH"), board("SR")):
        script.photograph(thumb, seen("city", rows))
    assert (state(services).round, state(services).setup.bonus) == (9, None)
    assert thumb.text("#total-0") == "2" and not thumb.has("#lacks")
    changes = {"name": ["", "<b>Bo</b>"], "side": "beachfront", "showed": "9", "round": "10", "active": "1"}
    client.post("/games/1/setup", data=changes)
    assert (state(services).round, state(services).setup.side) == (10, "beachfront")
    thumb.go("/games/1")
    assert thumb.text("#status") == "<b>Bo</b> shakes."
    thumb.tap("#edge-0", "#goals-full,home", "#flipped")
    city = state(services).cities[1]
    assert (city.goals_of(0), city.bonus_flipped[1]) == (("full", "home"), True)


def test_the_powers_turn_a_pattern_and_move_a_tile(app, services):
    game_id = services.games.create(city_setup(["Ann"], house_rules=("powers",)), SetDrop(1, DROP))
    thumb = open_quickly(app, game_id)
    thumb.tap("#colour-R", "#turn", "#at-0,0", "#lay", "#more", "#relocate", "#source-1,0", "#target-5,5", "#lay")
    assert state(services).cities[0].cells_of("R") == [(0, 0), (5, 5)]
    assert not state(services).powers(0)


def test_a_phone_keeps_its_seat_in_each_game(app, services):
    first, second = (services.games.create(city_setup()) for _ in range(2))
    thumb = open_quickly(app, first, seat=1)
    thumb.go(f"/games/{second}")
    thumb.tap("#seat-0")
    thumb.go(f"/games/{first}")
    assert thumb.find("#seat-1").get("aria-current") == "page"


def test_ending_asks_first_and_the_end_says_that_it_was_cut_short(app, services):
    thumb = open_quickly(app, services.games.create(city_setup(), *ROUND_ONE), seat=0)
    thumb.tap("#more")
    assert thumb.find("#end").tag == "details" and "open" not in thumb.find("#end").attrib
    thumb.tap("#end-yes")
    assert thumb.has("#cut-short") and not thumb.has("#lacks")
    assert (thumb.text("#winner"), thumb.text("#why")) == ("Ann wins", "By 2 points.")


def test_the_replay_tells_forced_passes_and_fixes(client, services):
    homes = ("HHHHHH",) * 4
    joined = SetBoard(0, (".HHHHH", *homes, "HHHHH."))
    played = SetDrop(5, ("HHS", "SRR", "PPH")), SetDrop(6, DROP), lay(6, 0, "P", (0, 0))
    fixed = SetBoard(0, ("PHHHHH", *homes, "HHHHHF"))
    game_id = services.games.create(city_setup(["Ann"], first=5), joined, *played, fixed)
    steps = "".join(client.get(f"/games/{game_id}/replay?step={step}").text for step in range(7))
    assert "Round 5: nothing fits for Ann, who passes." in steps and "board is corrected." in steps


def test_a_game_is_dated_by_the_phone_and_a_form_sent_twice_starts_one(client, services):
    form = {"name": ["Ann"], "key": "once", "clock": str(int(datetime(2031, 5, 4, tzinfo=UTC).timestamp() * 1000))}
    assert len({client.post("/new/city", data=form).location for _ in range(2)}) == 1
    assert services.games.get(1).started.startswith("2031-05-04")


def test_undo_never_takes_a_move_that_the_button_did_not_name(client, services):
    game_id = services.games.create(city_setup(), SetDrop(1, DROP))
    shown = services.games.get(game_id).version
    services.games.act(game_id, HOMES)
    assert client.post(f"/games/{game_id}/undo", data={"version": shown}).status_code == 409
    assert state(services).has_moves


@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("act", {"action": "{"}),
        ("act", {"action": "[]"}),
        ("act", {"action": json.dumps({"type": "move", "round": 1, "seat": 3})}),
        ("whose", {"seat": "7"}),
        ("setup", {"name": ["Ann", "ann"]}),
        ("correct?subject=pier", {}),
        ("drop?round=2", {}),
        ("bonus", {"goals": "full,full"}),
        ("questions/gone", {"answer": "0"}),
        ("push", {"place": "0,0"}),
    ],
)
def test_a_bad_form_is_refused_and_changes_nothing(client, services, path, form):
    version = services.games.get(services.games.create(city_setup(), SetDrop(1, DROP))).version
    assert client.post(f"/games/1/{path}", data=form).status_code in (400, 404, 409)
    assert services.games.get(1).version == version
