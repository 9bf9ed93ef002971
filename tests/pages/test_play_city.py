"""A game of Shake That City that is kept from its first move, through its pages."""

import json
from datetime import UTC, datetime
from itertools import product

import pytest
from playwright.sync_api import expect

from tests.examples import PIER
from tests.games.playing import DROP, board, city_setup, drop, lay
from tests.pages.quick_thumb import Refused
from tests.pages.scripted import seen
from tests.pages.tracked import finished_city, marked, open_game, open_quickly, state

HOMES = lay(0, "H", (0, 0), (2, 0), (2, 1))
ROADS = lay(1, "R", (0, 0), (0, 1))
ROUND_ONE = (drop(), HOMES, ROADS)
SECOND_DROP = ("PPS", "FHR", "SHF")


def rows(services):
    return [city.rows for city in state(services).cities]


def test_a_game_starts_in_two_taps_with_the_last_table_and_nothing_is_dealt(site, phone, services):
    finished_city(services, ("Ann", "Bo", "Cleo"))
    thumb = phone(site)
    thumb.tap("#play-city", "#start")
    setup = state(services, 2).setup
    assert (setup.names, setup.bonus, setup.deals) == (("Ann", "Bo", "Cleo"), None, ())
    thumb.go("/new/city")
    thumb.tap("#players-1", "Cleo", "#start")
    assert state(services, 3).setup.names == ("Ann", "Cleo")


def test_a_whole_game_on_the_screen_and_what_follows_it(thumb, services):
    thumb.tap("#play-city", "#players-1", "#on_screen-1", "#house_rule-bag", "#start")
    while not state(services).over:
        colour = next(one for one in thumb.ids("colour-") if thumb.find(f"#colour-{one}").get("class") != "unfit")
        thumb.tap(f"#colour-{colour}")
        thumb.tap(f"#at-{thumb.ids('at-')[0]}")
        assert not thumb.has("#reason")
        thumb.tap("#lay")
    assert thumb.text("#total") == str(state(services).result.totals[0])
    thumb.tap("#review")
    assert thumb.texts(".//*[@class='why']")[0].startswith("It ")
    thumb.tap("#back", "#replay", "#later", "#later")
    assert thumb.text("#told").startswith("Round 1: Player 1 takes the")
    thumb.tap("#back", "#names")
    thumb.fill("#name-0", "Ann")
    thumb.tap("#save", "#again", "#start")
    again = state(services, 2).setup
    assert again.deals and (again.names, again.house_rules) == (("Ann",), ("bag",))


def test_a_move_is_made_by_touch_and_reaches_the_other_phone(site, phone, services):
    game_id = services.games.create(city_setup(), drop())
    ann, bo = (open_game(phone, site, game_id, seat) for seat in (0, 1))
    where = [ann.find("#colour-H").bounding_box()]
    ann.tap("#colour-H")
    where.append(ann.find("#at-0,0").bounding_box())
    ann.tap("#at-0,0")
    assert [ann.find(target).bounding_box() for target in ("#colour-H", "#at-0,0")] == where
    assert marked(ann, "new") == 3 and ann.hidden("#answer", "#lay") == []
    ann.back()
    assert ann.has("#hint") and not ann.has("#lay")
    ann.tap("#colour-H", "#at-5,5", "#lay")
    assert state(services).cities[0].cells_of("H") == [(3, 4), (5, 4), (5, 5)]
    expect(bo.find("#latest")).to_have_text("Round 1: Ann takes the home cubes.")
    bo.tap("#colour-H")
    assert "barred" in bo.text("#status")
    bo.tap("#cancel", "#undo")
    assert not state(services).has_moves
    bo.tap("Redo")
    assert state(services).has_moves


def test_a_phone_on_a_deleted_game_returns_to_it_after_undo(site, phone, app, services):
    watching = open_game(phone, site, services.games.create(city_setup(), drop()))
    deleting = open_quickly(app, 1)
    deleting.tap("#more", "#delete")
    expect(watching.find("#error")).to_contain_text("deleted")
    deleting.tap("Undo")
    expect(watching.find("#colour-H")).to_be_visible()


def test_a_hint_comes_when_asked_for_and_goes_with_its_round(app, services):
    thumb = open_quickly(app, services.games.create(city_setup(), drop()), seat=0)
    thumb.tap("#hint")
    assert thumb.text("#instruction").startswith("Lay the") and thumb.has("#show-3")
    services.games.add(1, HOMES, ROADS, drop(SECOND_DROP))
    with pytest.raises(Refused, match="moved on"):
        thumb.tap("#lay")
    thumb.reload()
    assert thumb.title == "Round 2 of 15" and not thumb.has("#reason")


def test_a_doubtful_drop_holds_back_none_of_its_photos_moves(app, services, script):
    thumb = open_quickly(app, services.games.create(city_setup()))
    boards = [board("H", "", "HH"), board("RR")]
    script.photograph(thumb, *(seen("city", one) for one in boards), seen("shake", DROP, [(0, 2), (1, 2)]))
    assert rows(services) == boards and thumb.title == "Round 2 of 15"


def test_a_tile_says_what_it_earns_and_its_correction_survives_play_moving_on(app, services):
    thumb = open_quickly(app, services.games.create(city_setup(), *ROUND_ONE), seat=1)
    thumb.tap("#at-0,0")
    assert "+1" in thumb.text("#why")
    thumb.tap("#change", "#put-.", "#at-0,2")
    services.games.add(1, drop(SECOND_DROP), lay(1, "R", (5, 5)))
    thumb.tap("#put-R")
    assert rows(services)[1] == board(".RR", "", "", "", "", ".....R")


def test_a_move_that_breaks_the_rules_is_recorded_and_said_to(app, services, script):
    thumb = open_quickly(app, services.games.create(city_setup(), drop(), HOMES))
    script.photograph(thumb, seen("city", board("H", "", "HH")), seen("city", board("", ".H", "", ".HH")))
    assert thumb.text("#warnings-notice") == "Round 1: Bo took the same colour as the active player."


def test_a_game_is_joined_under_way_and_its_set_up_is_given_later(thumb, services, script):
    thumb.tap("#play-city", "#start")
    script.photograph(thumb, seen("city", board("HH.SS", "PPFF", "RRR")), seen("city", board("SRRR", "FF.PP", "H.H")))
    assert thumb.title.startswith("About round")
    thumb.tap("#more", "#setup", "#side-beachfront", "#active-1")
    thumb.fill("#round", "6")
    thumb.tap("#save")
    assert (thumb.title, thumb.text("#status")) == ("Round 6 of 15", "Player 2 shakes.")
    assert state(services).setup.side == "beachfront"


def test_the_powers_turn_a_pattern_and_move_a_tile(app, services):
    thumb = open_quickly(app, services.games.create(city_setup(["Ann"], house_rules=("powers",)), drop()))
    thumb.tap("#colour-R", "#turn", "#at-0,0", "#lay", "#more", "#relocate", "#source-1,0", "#target-5,5", "#lay")
    assert state(services).cities[0].cells_of("R") == [(0, 0), (5, 5)]
    assert not state(services).powers(0)


def test_a_phone_keeps_its_seat_in_each_game(app, services):
    first, second = (services.games.create(city_setup()) for _ in range(2))
    thumb = open_quickly(app, first, seat=1)
    thumb.go(f"/games/{second}/whose")
    thumb.tap("#seat-0")
    thumb.go(f"/games/{first}")
    assert thumb.find("#seat-1").get("aria-current") == "page"


def test_a_game_that_is_ended_early_says_that_it_was_cut_short(app, services):
    thumb = open_quickly(app, services.games.create(city_setup(), *ROUND_ONE), seat=0)
    thumb.tap("#more", "#end", "#cut-short")
    assert thumb.has("#cut-short-notice")
    assert (thumb.text("#winner"), thumb.text("#why")) == ("Ann wins", "By 2 points.")


def test_the_replay_tells_forced_passes(thumb, services):
    middle = lay(0, "H", *product((1, 2, 3), repeat=2))
    services.games.create(city_setup(["Ann"]), drop(["HHH"] * 3), middle, drop(["SSS"] * 3))
    thumb.go("/games/1/replay?step=99")
    assert thumb.text("#told") == "Round 2: nothing fits for Ann, who passes."


def test_a_photo_of_the_other_game_is_named(app, services, script):
    thumb = open_quickly(app, services.games.create(city_setup()))
    with pytest.raises(Refused, match="shows Pier 1, and this is a game of Shake That City"):
        script.photograph(thumb, seen("pier", PIER))


def test_a_game_is_dated_by_the_phone_and_a_form_sent_twice_starts_one(client, services):
    form = {"name": ["Ann"], "key": "once", "clock": str(int(datetime(2031, 5, 4, tzinfo=UTC).timestamp() * 1000))}
    assert len({client.post("/new/city", data=form).location for _ in range(2)}) == 1
    assert services.games.get(1).dates.started.startswith("2031-05-04")


def test_undo_never_takes_a_move_that_the_button_did_not_name(app, services):
    services.games.add(services.games.create(city_setup(), drop()), HOMES)
    thumb = open_quickly(app, 1)
    services.games.add(1, ROADS)
    with pytest.raises(Refused, match="moved on"):
        thumb.tap("#undo")
    assert rows(services)[1] == board("RR")


@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("lay", {"move": "{"}),
        ("lay", {"move": "[]"}),
        ("lay", {"move": json.dumps({"type": "R", "cells": [[0, 0], [3, 3]]})}),
        ("lay", {"move": json.dumps({"type": "P", "cells": [[0, 0]]}), "seat": "3"}),
        ("lay", {"move": "{}"}),
        ("names", {"name-1": "ann"}),
        ("edit", {"subject": "pier", "at": "0,0", "put": "R1"}),
        ("edit", {"at": "6,0", "put": "R"}),
        ("drop", {"cubes": "HHHHHHHHX"}),
        ("bonus", {"goals": "full,full"}),
        ("play", {"move": "{}"}),
    ],
)
def test_a_bad_form_is_refused_and_changes_nothing(app, client, services, path, form):
    version = services.games.get(services.games.create(city_setup(), drop())).version
    moment = open_quickly(app, 1, seat=0).root.find(".//input[@name='moment']").get("value")
    assert client.post(f"/games/1/{path}", data={"moment": moment} | form).status_code in (400, 404, 409)
    assert services.games.get(1).version == version
