"""Names and corrections stay with their boards, and a person's edit changes only what they touched."""

import pytest

from tests.examples import CITY, DROP, GOALS, city
from tests.pages.quick_thumb import QuickThumb, Refused
from tests.pages.scripted import seen
from tests.pages.tracked import state

BOARDS = {
    "Ann": CITY,
    "Ben": city("RRRRRR", "S.S.S.", "FF"),
    "Cat": city("PHP", "H.H", "PHP", "", "...FFF"),
    "Dan": city("", ".SSSS", ".R..R", ".R..R", ".R..R"),
}


def board(rows, **more):
    return seen("city", rows, goals=tuple(GOALS), **more)


def from_opposite(rows):
    """With its bonus tiles unread, so that nothing shows where north is."""
    return seen("city", [row[::-1] for row in rows[::-1]])


def name(thumb, *names):
    thumb.tap("#more", "#menu-names")
    for field, typed in zip(thumb.ids("name-"), names, strict=True):
        thumb.fill(f"#name-{field}", typed)
    thumb.tap("#save")


def boards_by_name(services):
    table = state(services)
    return {one: list(its.rows) for one, its in zip(table.setup.names, table.cities, strict=True)}


@pytest.fixture
def saved(thumb, script):
    """A table of four, named and saved."""
    script.photograph(thumb, *map(board, BOARDS.values()), camera="#score")
    name(thumb, *BOARDS)
    return thumb


def test_names_and_a_correction_follow_their_boards_in_a_photo_from_the_other_side(saved, script, services):
    saved.tap("#seat-1", "#at-5,5", "#put-H", "#photo")
    script.photograph(saved, *(from_opposite(BOARDS[one]) for one in ("Cat", "Dan", "Ann", "Ben")))
    assert boards_by_name(services) == BOARDS | {"Ben": [*BOARDS["Ben"][:5], ".....H"]}
    assert len(services.games.summaries()) == 1


def test_a_retake_of_two_boards_keeps_the_other_two(saved, script, services):
    saved.go("/")
    script.photograph(saved, board(BOARDS["Dan"]), board(BOARDS["Ben"]), camera="#score")
    assert boards_by_name(services) == BOARDS and saved.ids("seat-") == ["0", "1", "2", "3"]


def test_two_names_are_swapped_at_any_time(saved, services):
    name(saved, "Ben", "Ann", "Cat", "Dan")
    assert boards_by_name(services) == BOARDS | {"Ann": BOARDS["Ben"], "Ben": BOARDS["Ann"]}
    assert list(services.games.summaries()[0].names) == ["Ben", "Ann", "Cat", "Dan"]


def test_a_new_board_does_not_get_the_name_of_one_that_was_removed(saved, script, services):
    saved.tap("#seat-3", "#more", "#remove", "#seat-0", "#photo")
    script.photograph(saved, board(city("HH", "PP", "HH", "PP")))
    assert state(services).setup.names == ("Ann", "Ben", "Cat", "")


def test_a_board_that_is_added_twice_counts_once_and_the_page_says_so(thumb, script, services):
    script.photograph(thumb, board(CITY), camera="#score")
    script.photograph(thumb, board(CITY), camera="#add")
    assert len(state(services).seats) == 1 and "here already" in thumb.texts(".//*[@class='notice warn']")[0]


def test_two_phones_that_save_names_and_the_set_up_at_once_both_keep_theirs(saved, app, services):
    phones = [QuickThumb(app.test_client()) for _ in range(4)]
    for phone, page in zip(phones, ("names", "names", "setup", "setup"), strict=True):
        phone.go(f"/games/1/{page}")
    phones[0].fill("#name-0", "Anna")
    phones[1].fill("#name-1", "Benny")
    phones[2].tap("#side-beachfront")
    phones[3].tap("#house_rule-bag")
    for phone in phones:
        phone.tap("#save")
    setup = state(services).setup
    assert (setup.names[:2], setup.side, setup.house_rules) == (("Anna", "Benny"), "beachfront", ("bag",))


def test_a_name_typed_in_one_tab_goes_to_that_tabs_board(thumb, client, script, services):
    script.photograph(thumb, board(CITY), camera="#score")
    thumb.tap("#names")
    script.photograph(QuickThumb(client), board(BOARDS["Dan"]), camera="#score")
    thumb.fill("#name-0", "Ann")
    thumb.tap("#save")
    assert boards_by_name(services) == {"Ann": CITY} and len(services.games.summaries()) == 1


def test_a_refused_save_does_not_say_that_it_saved(thumb, script, services):
    script.photograph(thumb, board(CITY), board(BOARDS["Ben"]), camera="#score")
    with pytest.raises(Refused, match="same name"):
        name(thumb, "Ann", "ann")
    thumb.go("/games/1")
    assert "Saved" not in thumb.texts(".//main")[0] and services.games.summaries() == []


@pytest.fixture
def asking(thumb, script):
    """A phone that has asked for a hint with a photo of two boards, and said that its own is the second."""
    script.photograph(thumb, board(BOARDS["Ben"]), board(CITY), seen("shake", DROP), camera="#hint")
    assert thumb.title == "Which board is yours?"
    thumb.tap("#seat-1")
    return thumb


def test_a_hint_asks_once_which_board_is_the_phones_own(asking, script):
    grown = board([*CITY[:5], "RR...."]), board([*BOARDS["Ben"][:5], "P....."])
    script.photograph(asking, *grown, seen("shake", ["PPS", "FHR", "SHF"]))
    assert asking.has("#hint") and "road" in asking.find("#at-5,0").get("aria-label")


def test_a_neighbours_board_never_becomes_the_phones_own(asking, script):
    neighbours = board([*BOARDS["Ben"][:5], "P....."])
    script.photograph(asking, neighbours, seen("city", None), seen("shake", ["PPS", "FHR", "SHF"]))
    assert asking.text("#status") == "Your board was not seen."
    assert "home" in asking.find("#at-0,0").get("aria-label")
