"""From the front page to each answer with the real reader, counting photos and taps."""

import pytest

from scoring import questions
from scoring.city import bonus
from scoring.city.notation import parse_city
from tests.examples import BONUS, CITY, DROP, PIER, jpeg, picture, table_jpeg
from tests.pages.scripted import TALLEST_PIER, seen

FINISHED = [
    ["HPRRSH", "P.FRSP", "HPFRS.", "SSRRFF", "H.HPFR", "PHS.HR"],
    ["RRRRRR", "SSSSFF", "HPH.PF", "P.PH.R", "HPHPHR", "SF.FSR"],
    ["H.SSPH", "FFRP.S", "PHRH.S", "H.RSFF", "PPRS.P", "HSRFFH"],
    ["SSH.PP", "RRRFFH", "H.SFP.", "PHS.HP", "FFRRRR", "H.PSSH"],
]
ANSWER = ("#answer", ".stage .board", ".actions .primary")


def bonus_tiles(rows):
    """As they lie at the end: each shows its goals, unless it was earned and turned over."""
    city = parse_city({"rows": rows, "bonus": BONUS})
    return [None if tile in bonus.flipped(city) else city.goals_of(tile) for tile in range(6)]


def test_a_finished_table_of_four_takes_one_photo_to_its_winner(site, phone, services):
    """After the usual two lessons. Untaught, this copy's grey roads on grey cells are in doubt, and need taps."""
    for seed, rows in enumerate((CITY, ["SHRPF.", "F.HRRS", "PR.SH.", ".FPRSH", "HS.FP.", "R.SHFP"])):
        services.reader.teach(picture("city", rows, seed), "city", {"rows": rows})
    totals = [questions.score({"rows": rows, "bonus": BONUS})["total"] for rows in FINISHED]
    thumb = phone(site)
    thumb.photograph(table_jpeg(FINISHED, bonus=[bonus_tiles(rows) for rows in FINISHED]), "#score")
    assert thumb.counted() == (1, 0)
    assert [int(text.removesuffix("+")) for text in thumb.page.locator(".points").all_inner_texts()] == totals
    assert thumb.text("#winner").startswith(f"Board {totals.index(max(totals)) + 1} ")
    assert not thumb.hidden("#answer", "#board-1", "#board-3", "#names")


def check_the_hint(thumb, question):
    """The page gives the hint that the `hint` command gives for the true position."""
    hint = questions.hint(question)["hints"][0]
    assert (thumb.text("#instruction"), thumb.text("#reason")) == (hint["instruction"], hint["reason"])
    assert float(thumb.text("#show-0").split()[-1]) == pytest.approx(hint["expected"], abs=0.06)
    return hint


def test_a_city_hint_takes_one_photo_and_a_tap_and_so_does_the_next(site, phone):
    thumb = phone(site)
    thumb.photograph(table_jpeg([CITY], DROP, bonus=[[]], size=(1400, 1050)), "#hint")
    thumb.tap("#taken-H")
    assert thumb.counted() == (1, 1)
    question = {"rows": CITY, "shake": DROP, "taken": "H", "round": 6, "players": 2}
    hint = check_the_hint(thumb, question)
    assert not thumb.hidden(*ANSWER, "#reason", "#show-2")

    laid = questions.play(question | {"move": hint["move"]})["rows"]
    next_drop = ["PPS", "FHR", "SHF"]
    thumb.photograph(jpeg("shake", next_drop))
    thumb.tap("#taken-S")
    assert thumb.counted() == (1, 1)
    check_the_hint(thumb, question | {"rows": laid, "shake": next_drop, "taken": "S", "round": 7})


def test_a_pier_hint_takes_one_photo_and_a_tap(site, phone):
    thumb = phone(site)
    thumb.photograph(jpeg("pier"), "#hint")
    thumb.tap("#card-R4")
    assert thumb.counted() == (1, 1)
    deck = ["B1", "B5", "B6", "R1", "R3", "R5"]
    check_the_hint(thumb, {"rows": PIER, "card": "R4", "deck": deck, "practice": True})
    assert not thumb.hidden(*ANSWER, "#reason", "#show-2")


def test_the_tallest_pier_takes_three_taps_and_hides_nothing(site, phone, script):
    thumb = phone(site)
    script.photograph(thumb, seen("pier", TALLEST_PIER), camera="#hint")
    assert not thumb.hidden(".tracks", "#card-R1", "#card-X-")
    thumb.tap("#marker-3,2", "#marker-2,1", "#card-R4")
    assert thumb.counted() == (1, 3)
    assert not thumb.hidden(*ANSWER, "#reason")

    thumb.go("/")
    script.photograph(thumb, seen("pier", TALLEST_PIER, unsure=[(17, 1)]), camera="#score")
    assert not thumb.hidden("#answer", "#check", ".stage", ".actions .primary")
    thumb.tap("#check")
    assert not thumb.hidden('[id="at-17,1"]', ".crop", "#put-R1", '[id="put-."]', "#all-right")
