"""Hint remembers the board, counts the rounds, and asks only for what it cannot know."""

from xml.etree.ElementTree import tostring

import pytest

from scoring.pier import notation
from scoring.pier.cards import STAND_IN_DECK
from scoring.pier.position import Pier
from table.pier import untracked
from tests.examples import CITY, DROP, PIER, city
from tests.pages.scripted import seen
from vision.reading import LoosePiece

OTHER_DROP = ["PPS", "FHR", "SHF"]
GROWN = [*CITY[:5], "SS...."]


@pytest.fixture
def thumb(quick_thumb):
    return quick_thumb


@pytest.fixture
def hinted(thumb, script):
    """A phone that has had a hint in round 4."""
    script.photograph(thumb, seen("city", CITY), seen("shake", DROP), camera="#hint")
    thumb.tap("#round-less", "#round-less", "#taken-H")
    return thumb


def title(thumb):
    return thumb.texts(".//h1")[0]


def tiles(thumb):
    return sum(drawn.get("class", "").startswith("tile ") for drawn in thumb.find("#board").iter("g"))


@pytest.mark.parametrize(
    "photos",
    [
        [[("city", GROWN), ("shake", OTHER_DROP)]],
        [[("city", GROWN)], [("shake", OTHER_DROP)]],
        [[("shake", OTHER_DROP)], [("city", GROWN)]],
    ],
)
def test_the_next_round_is_counted_once_however_it_is_photographed(hinted, script, photos):
    for things in photos:
        hinted.go("/")
        script.photograph(hinted, *(seen(*thing) for thing in things), camera="#hint")
    assert tiles(hinted) == 13
    hinted.tap("#taken-P")
    assert title(hinted) == "Hint for round 5"


def test_a_hint_that_was_not_laid_can_be_taken_off_the_remembered_board(hinted, script):
    script.photograph(hinted, seen("shake", OTHER_DROP))
    assert tiles(hinted) > 11
    hinted.tap("#not-laid", "#done")
    assert tiles(hinted) == 11


def test_scoring_another_city_leaves_the_hints_board_alone(hinted, script):
    instruction = hinted.text("#instruction")
    hinted.go("/")
    script.photograph(hinted, seen("city", city("RRR")), camera="#score")
    hinted.go("/fits")
    assert (title(hinted), hinted.text("#instruction")) == ("Hint for round 4", instruction)


def test_the_phone_is_asked_once_which_board_is_its_own(thumb, script):
    script.photograph(thumb, seen("city", city("RRR")), seen("city", CITY), seen("shake", DROP), camera="#hint")
    thumb.tap("#own-1", "#taken-H")
    script.photograph(thumb, seen("city", GROWN), seen("city", city("RRRHH")), seen("shake", OTHER_DROP))
    assert tiles(thumb) == 13


def test_each_of_the_three_hints_is_drawn_when_tapped(hinted):
    drawn = set()
    for n in range(3):
        hinted.tap(f"#show-{n}")
        drawn.add(tostring(hinted.root.find(".//*[@class='stage']")))
    assert len(drawn) == 3


def test_a_drawn_card_in_the_photo_is_not_asked_for_once_the_level_is_known(thumb, script):
    script.photograph(thumb, seen("pier", PIER), camera="#hint")
    thumb.tap("#level-1", "#card-R8")
    assert title(thumb) == "Hint for turn 1 of 12"
    found_momo, drawn = (LoosePiece(token, {token: 0.99}, (0, 0)) for token in ("M", "B7"))
    script.photograph(thumb, seen("pier", [f"{PIER[0]} R8", *PIER[1:]], nearby=(found_momo, drawn)))
    assert title(thumb) == "Hint for turn 2 of 12" and "blue 7" in thumb.text("#instruction")


@pytest.mark.parametrize(("extra", "level"), [("", 0), ("R8", 1), ("MR", 2), ("R8 M", 3), ("X0", 3)])
def test_the_level_is_guessed_from_the_cards(extra, level):
    pier = Pier({}).with_cards(notation.parse_rows([*PIER, extra]))
    assert untracked.likely_level(pier, STAND_IN_DECK) == level
