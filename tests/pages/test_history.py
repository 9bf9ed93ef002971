"""History: past games, the players' records, and the addresses that people keep."""

import json
import sqlite3
from contextlib import closing
from urllib.parse import parse_qs, urlsplit

import pytest
from table.model import End

from tests.games.playing import city_setup
from tests.pages.quick_thumb import QuickThumb
from tests.pages.tracked import finished_city, finished_pier, open_quickly


def cells(thumb, table, row):
    rows = thumb.root.findall(".//table")[table].findall("tbody/tr")
    return next(["".join(cell.itertext()) for cell in line[1:]] for line in rows if line.find(".//bdi").text == row)


def test_records_count_whole_games_and_one_cut_short_is_marked(app, services):
    states = [services.games.get(finished_city(services, seed=seed)).state for seed in (0, 1)]
    cut_short = services.games.create(city_setup(), End())
    thumb = QuickThumb(app.test_client())
    thumb.go("/history")
    assert "Cut short" in thumb.text(f"#game-{cut_short}") and "Cut short" not in thumb.text("#game-1")
    thumb.tap("#tab-players")
    totals, wins = [state.totals[0] for state in states], sum(state.winners == (0,) for state in states)
    assert cells(thumb, 0, "Ann") == ["2", str(wins), str(max(totals)), f"{sum(totals) / 2:.1f}"]
    assert cells(thumb, 1, "Ann")[0] == f"{sum(state.scores[0].parts['road'] for state in states) / 2:.1f}"
    assert f"{wins} – {2 - wins}" in thumb.text("#head-to-head")


def test_a_name_is_corrected_everywhere_and_joining_two_players_asks_first(client, quick_thumb, services):
    finished_city(services, ("Anm", "Bo"))
    finished_pier(services)
    quick_thumb.go(client.post("/history/player", data={"old": "Anm", "name": "Ann"}).location)
    assert services.games.get(1).setup.names == ("Anm", "Bo")
    quick_thumb.tap("Join them")
    assert services.games.get(1).setup.names == ("Ann", "Bo")


def test_deleting_asks_first_and_can_be_undone(app, services):
    thumb = open_quickly(app, finished_pier(services))
    thumb.tap("#more")
    assert thumb.find("#delete-1").tag == "details" and "open" not in thumb.find("#delete-1").attrib
    thumb.tap("#delete-1-yes")
    assert not services.games.summaries()
    thumb.tap("Undo")
    assert thumb.has("#game-1")


def test_a_damaged_game_is_named_and_can_be_deleted(app, services, home):
    damaged, whole = finished_pier(services), finished_pier(services)
    with closing(sqlite3.connect(home / "games.sqlite")) as db, db:
        db.execute("UPDATE events SET body = 'rubbish' WHERE game = ?", (damaged,))
    thumb = QuickThumb(app.test_client())
    thumb.go("/history")
    assert f"Game {damaged} is damaged" in thumb.text(f"#damaged-{damaged}")
    thumb.tap(f"#delete-{damaged}-yes")
    assert [summary.id for summary in services.games.summaries()] == [whole]


def test_a_finished_game_links_to_bg_stats(app, services):
    thumb = open_quickly(app, finished_city(services))
    play = json.loads(parse_qs(urlsplit(thumb.find("#bg-stats").get("href")).query)["data"][0])
    assert [player["score"] for player in play["players"]] == services.games.get(1).state.totals


def test_the_pin_guards_deleting_and_renaming(client, services):
    finished_pier(services)
    services.profile.save_pin_hash("pbkdf2:sha256:1$salt$hash")
    assert client.post("/games/1/delete").status_code == 403
    assert client.post("/history/player", data={"old": "Ann", "name": "Bo"}).status_code == 403


@pytest.mark.parametrize("finished", [finished_city, finished_pier])
def test_kept_addresses_answer(client, services, finished):
    game = f"/games/{finished(services)}"
    pages = game, f"{game}?seat=0", f"{game}/replay?step=999", f"{game}/review?seat=0", "/history?page=3", "/camera"
    for page in (*pages, "/new/city", "/new/pier", "/camera/mat.svg", "/api/history.csv", "/api/history.json"):
        assert client.get(page).status_code == 200, page
    assert {client.get(page).status_code for page in ("/games/7", f"/games/{10**30}", "/new/chess")} == {404}
