"""History: past games, the players' records, and the addresses that people keep."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta, timezone
from random import Random
from urllib.parse import parse_qs, urlsplit

import pytest

from table.tracker.evidence import Said, Use
from tests.box.owner import unlock
from tests.games.playing import board, city_setup, pier_setup, random_pier_game, save_score, scored_table
from tests.games.samples import spoil, unpacked
from tests.pages.quick_thumb import QuickThumb
from tests.pages.tracked import finished_city, finished_pier, open_quickly, own_the_tracks
from web.play import history

HOME, TWO_HOMES = board("H"), board("H.H")  # 2 and 4 points
CUT_SHORT = Said("end", "cut short")
LINES_OF_EACH = """(found) => found.filter((one) => !one.children.length).map((one) => {
  const range = document.createRange();
  range.selectNodeContents(one);
  return range.getClientRects().length;
})"""


@pytest.fixture
def thumb(quick_thumb):
    return quick_thumb


def figures(thumb):
    """Of each record on the page."""
    found = thumb.root.findall(".//*[@class='figures']")
    return [
        [figure.text for figure in record.findall(".//b[@data-of]")]
        for record in found
        if record.findall(".//b[@data-of]")
    ]


def test_records_count_whole_games_and_a_name_leads_to_its_games(thumb, services):
    won = save_score(services.games, Ann=TWO_HOMES, Bo=HOME)
    lost = save_score(services.games, Cy=TWO_HOMES, ann=HOME)
    save_score(services.games, Bo=HOME)
    cut_short = services.games.create(city_setup(), CUT_SHORT)
    thumb.go("/history")
    assert "Cut short" in thumb.text(f"#game-{cut_short}") and "Cut short" not in thumb.text(f"#game-{won}")
    thumb.tap("#tab-players")
    assert thumb.texts(".//main//bdi") == ["Cy", "Ann", "Bo"]
    assert figures(thumb) == [["1", "1", "4", "4.0"], ["2", "1", "4", "3.0"], ["2", "0", "2", "2.0"]]
    thumb.go(thumb.root.findall(".//*[@class='menu']/a")[1].get("href"))
    assert thumb.ids("game-") == [str(game) for game in (cut_short, lost, won)]
    assert figures(thumb) == [["2", "1", "4", "3.0"]] and "3.0" in thumb.texts(".//*[@class='figures']")[1]


def test_long_lists_are_cut_only_where_a_link_leads_on(thumb, services, monkeypatch):
    monkeypatch.setattr(history, "GAMES_A_PAGE", 2)
    monkeypatch.setattr(history, "FIRST_RECORDS", 2)
    for name in ("Bo", "Cy", "Di"):
        save_score(services.games, **{"A&nn?": TWO_HOMES, name: HOME})
    for page in ("/history", "/history/player?name=A%26nn%3F"):
        thumb.go(page)
        assert thumb.ids("game-") == ["3", "2"]
        thumb.tap("#older")
        assert thumb.ids("game-") == ["1"] and not thumb.has("#older")
    thumb.go("/history/players")
    assert len(figures(thumb)) == 2
    thumb.tap("#all")
    assert len(figures(thumb)) == 4 and not thumb.has("#all")


def test_an_unsaved_score_and_a_drawn_example_are_in_no_list(thumb, client, services):
    for demo in (False, True):
        setup = city_setup(["Ann"], use=Use.SCORE, saved=False, demo=demo)
        game = services.games.create(setup, scored_table(HOME))
    client.post(f"/games/{game}/names", data={"name-0": "Bo", "was-0": "Ann"})
    assert services.games.get(game).setup.names == ("Bo",)
    thumb.go("/history")
    assert not thumb.ids("game-")
    thumb.tap("#tab-players")
    assert not figures(thumb)
    assert client.get("/api/games").json["games"] == client.get("/api/history.json").json == []
    assert len(client.get("/api/history.csv").text.splitlines()) == 1


def test_a_name_is_corrected_everywhere_and_joining_two_players_asks_first_and_is_the_owners(
    client, thumb, services, home
):
    save_score(services.games, Anm=HOME, Bob=HOME)
    save_score(services.games, Ann=HOME)
    client.post("/history/player", data={"old": "Bob", "name": "Bo"})
    assert client.post("/history/player", data={"old": "Anm", "name": "Ann", "join": "1"}).status_code == 403
    unlock(client, home)
    thumb.go(client.post("/history/player", data={"old": "Anm", "name": "Ann"}).location)
    assert services.games.get(1).setup.names == ("Anm", "Bo")
    thumb.tap("Join them")
    assert services.games.get(1).setup.names == ("Ann", "Bo") and thumb.ids("game-") == ["2", "1"]


def test_whatever_a_guest_deletes_can_be_brought_back_until_the_owner_empties_the_bin(client, thumb, services, home):
    ids = [save_score(services.games, Ann=HOME) for _ in range(12)]
    for game in ids:
        client.post(f"/games/{game}/delete")
    assert client.post("/history/deleted").status_code == 403
    thumb.go("/history")
    thumb.tap("#deleted", "#back-1")
    assert thumb.ids("game-") == ["1"]
    unlock(client, home).post("/history/deleted")
    assert client.post("/games/2/undelete").status_code == 404 and services.games.ids() == [1]


def test_deleting_is_undone_from_the_next_page(client, thumb, services):
    thumb.go(client.post(f"/games/{save_score(services.games, Ann=HOME)}/delete").location)
    assert not thumb.has("#game-1")
    thumb.tap("Undo")
    assert thumb.has("#game-1")


@pytest.mark.parametrize("column", ["dates", "summary", "opening"])
def test_a_damaged_game_is_named_and_can_be_deleted_and_no_page_fails(thumb, client, services, home, column):
    damaged, whole = (save_score(services.games, Ann=HOME) for _ in range(2))
    spoil(home, f"UPDATE games SET {column} = CAST(x'ff7b' AS TEXT) WHERE id = {damaged}")
    for _ in ("before it is found", "after"):
        for page in ("/", "/history", "/history/players", "/history/player?name=Ann", "/api/games", "/api/history.csv"):
            assert client.get(page).status_code == 200, page
        services.games.check(damaged)
    thumb.go("/history")
    assert f"Game {damaged} is damaged" in thumb.text(f"#damaged-{damaged}")
    thumb.tap(f"#delete-{damaged}", "#deleted")
    assert services.games.ids() == [whole] and thumb.has(f"#back-{damaged}")


def test_entering_the_tracks_completes_a_waiting_game_and_offers_to_score_a_marked_one_again(thumb, client, services):
    marked = finished_pier(services)
    waiting = services.games.create(pier_setup(practice=False), *random_pier_game(Random(0), pier_setup()))
    thumb.go("/history")
    assert "Practice set" in thumb.text(f"#game-{marked}") and "–" in thumb.text(f"#game-{waiting}")
    assert not thumb.has("#score-again")
    thumb.tap("#tab-players")
    assert "marked total: 1" in thumb.texts(".//*[@class='menu']")[0]
    own_the_tracks(services)
    first, second = client.get("/api/games").json["games"]
    assert first["totals"] == second["totals"] != [None] and (first["practice"], second["practice"]) == (False, True)
    thumb.go("/history")
    thumb.tap("#score-again")
    assert "Practice set" not in thumb.text(f"#game-{marked}") and not thumb.has("#score-again")


def test_a_phone_finds_the_scores_and_hints_that_it_had_before_the_upgrade(app, services, home):
    for name, cookie in unpacked("phones-1.zip", home).items():
        client = app.test_client(use_cookies=False)
        client.environ_base["HTTP_COOKIE"] = f"phone={cookie}"
        thumb = QuickThumb(client)
        links = [link.get("href") for link in thumb.root.iter("a") if link.get("href", "").startswith("/games/")]
        assert name == "seated" or set(links) - {"/games/5"}, name
        assert {client.get(link).status_code for link in links} == {200}
        known = services.games.ids()
        thumb.go("/")
        assert services.games.ids() == known
    for game in services.games.ids():
        assert client.get(f"/games/{game}").status_code == 200
    assert [summary.id for summary in services.games.summaries()] == [5, 3, 2, 1]


@pytest.mark.parametrize("sample", ["backup-of-games-1.zip", "backup-of-games-2.zip"])
def test_every_game_of_a_release_has_its_pages(client, services, home, sample):
    unpacked(sample, home)
    for page in ("/", "/history", "/history/players", "/history/player?name=Ann", "/history/deleted"):
        assert client.get(page).status_code == 200, page
    for game in services.games.ids():
        for page in ("", "/more", "/names", "/replay?step=3"):
            assert client.get(f"/games/{game}{page}").status_code in (200, 303), (game, page)


def test_a_finished_game_links_to_bg_stats(app, services):
    thumb = open_quickly(app, finished_city(services))
    thumb.tap("#more")
    play = json.loads(parse_qs(urlsplit(thumb.find("#bg-stats").get("href")).query)["data"][0])
    assert [player["score"] for player in play["players"]] == services.games.get(1).state.result.totals


@pytest.mark.parametrize("finished", [finished_city, finished_pier])
def test_kept_addresses_answer(client, services, finished):
    game = f"/games/{finished(services)}"
    pages = (
        game,
        f"{game}?seat=0",
        f"{game}/replay?step=999",
        "/history?page=3",
        "/camera",
        "/history/player?name=nobody",
    )
    for page in (*pages, "/new/city", "/new/pier", "/camera/mat.svg", "/api/history.csv", "/api/history.json"):
        assert client.get(page).status_code == 200, page
    assert {client.get(page).status_code for page in ("/games/7", f"/games/{10**30}", "/new/chess")} == {404}


def test_history_and_the_spreadsheet_have_one_date_in_whatever_zone_they_are_read(site, phone, client, services):
    past_midnight = datetime(2031, 5, 6, 17, 0, tzinfo=UTC).astimezone(timezone(timedelta(hours=8)))
    services.games.create(city_setup(["Ann"]), CUT_SHORT, now=past_midnight)
    (row,) = csv.DictReader(io.StringIO(client.get("/api/history.csv").text))
    assert row["started"].startswith("2031-05-07")
    thumb = phone(f"{site}/history", timezone_id="America/Denver")
    assert thumb.page.locator("time").inner_text() == "May 7, 2031"


def test_at_twice_the_text_size_a_name_stays_on_one_line(site, phone, services):
    save_score(services.games, Bartholomew=TWO_HOMES, Wilhelmina=HOME)
    thumb = phone(site)
    for page in ("/history", "/history/player?name=Bartholomew", "/history/players"):
        thumb.go(page)
        thumb.page.evaluate("document.documentElement.style.fontSize = '200%'")
        lines = thumb.page.locator("main bdi, .figures b, .figures small").evaluate_all(LINES_OF_EACH)
        assert set(lines) == {1} and not thumb.faults(axe=False), page
