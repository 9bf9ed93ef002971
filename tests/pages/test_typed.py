"""Names and numbers, as people really type them."""

import pytest

from tests.examples import CITY, GOALS, city
from tests.pages.quick_thumb import Refused
from tests.pages.scripted import seen
from tests.pages.tracked import finished_city, state

MARKUP = '<b id="ours">{0}&amp;'


@pytest.fixture
def table(thumb, script):
    boards = (seen("city", rows, goals=tuple(GOALS)) for rows in (CITY, city("RRR", "SSS")))
    script.photograph(thumb, *boards, camera="#score")
    return thumb


def save_names(thumb, first, second):
    thumb.tap("#names")
    thumb.fill("#name-0", first)
    thumb.fill("#name-1", second)
    thumb.tap("#save")


def type_total(thumb, typed):
    thumb.tap("#seat-0", "#more", "#menu-total")
    thumb.fill("#total", typed)
    thumb.tap("#save")


@pytest.mark.parametrize(
    ("typed", "stored"),
    [("  Ann\u00a0 Lee\t", "Ann Lee"), ("\ufeffAnn\u200b", "Ann"), ("Zoe\u0308", "Zoë"), ("home", "home"), ("0", "0")],
)
def test_a_name_is_tidied_and_never_translated(table, typed, stored):
    save_names(table, typed, "")
    table.go("/games/1?language=zh-Hant")
    assert table.texts(".//thead//bdi")[0] == stored


@pytest.mark.parametrize("names", [("D'Arcy", "D’Arcy"), ("Mei", "Ｍｅｉ")])
def test_two_seats_cannot_show_the_same_name(table, names):
    with pytest.raises(Refused, match="same name"):
        save_names(table, *names)


def test_an_unnamed_seat_is_not_shown_by_a_name_that_was_typed(table):
    save_names(table, "Player 2", "")
    first, second = table.texts(".//thead//bdi")
    assert first == "Player 2" != second


def test_a_name_stays_text_on_every_page_of_its_game(thumb, services):
    finished_city(services, (MARKUP, "Bo"))
    for page in ("", "?seat=0", "/names", "/more?seat=0", "/replay?step=2", "/picture", "/bonus", "/total", "/edit"):
        thumb.go(f"/games/1{page}")
        assert MARKUP in thumb.texts(".//body")[0] and not thumb.has("#ours"), page
    thumb.go("/new/city")
    assert thumb.find("#name-0").get("value") == MARKUP


@pytest.mark.parametrize(
    ("typed", "total"), [(" 42 ", 42), ("+42", 42), ("042", 42), ("４２", 42), ("42.0", 42), ("−6", -6), ("0", 0)]
)
def test_a_total_is_read_however_it_is_spelled(table, services, typed, total):
    type_total(table, typed)
    assert state(services).result.totals[0] == total


@pytest.mark.parametrize("typed", ["4 2", "42.5", "1,000", "1000", "forty", "4e1"])
def test_what_is_no_total_is_refused_with_the_range(table, typed):
    with pytest.raises(Refused, match="whole number from -999 to 999"):
        type_total(table, typed)
