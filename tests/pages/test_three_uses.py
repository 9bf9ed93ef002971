"""From the front page to each answer with the real reader, counting photos and taps."""

import cv2

from scoring import questions
from scoring.city import bonus
from scoring.city.notation import parse_city
from tests.examples import BONUS, CITY, DROP, FINISHED, PIER, jpeg, picture, table_jpeg
from tests.pages.tracked import marked, own_the_tracks

ANSWER = ("#answer", ".stage .board", ".actions .primary")


def bonus_tiles(rows):
    """As they lie at the end: each shows its goals, unless it was earned and turned over."""
    city = parse_city({"rows": rows, "bonus": BONUS})
    return [None if tile in bonus.flipped(city) else city.goals_of(tile) for tile in range(6)]


def test_a_finished_table_of_four_takes_one_photo_to_its_winner_and_is_saved_as_a_picture(site, phone, services):
    """After the usual two lessons. Untaught, this copy's grey roads on grey cells are in doubt, and need taps."""
    for seed, rows in enumerate((CITY, ["SHRPF.", "F.HRRS", "PR.SH.", ".FPRSH", "HS.FP.", "R.SHFP"])):
        services.reader.teach(picture("city", rows, seed), "city", {"rows": rows})
    totals = [questions.score({"rows": rows, "bonus": BONUS})["total"] for rows in FINISHED]
    thumb = phone(site)
    thumb.photograph(table_jpeg(FINISHED, bonus=[bonus_tiles(rows) for rows in FINISHED]), "#score")
    assert thumb.counted() == (1, 0)
    assert [int(thumb.text(f"#total-{seat}").removesuffix("+")) for seat in range(4)] == totals
    assert not thumb.hidden("#answer", "#seat-0", "#total-3", "#names")
    if thumb.has("#bonus"):  # the goals were not read, and a rival may have forgotten to flip some tiles
        thumb.tap("#bonus", "#all-flipped")
    assert thumb.text("#winner") == f"Player {totals.index(max(totals)) + 1} wins"

    thumb.tap("#picture")
    with thumb.page.expect_download() as download:
        thumb.tap("#save-picture")
    saved = cv2.imread(str(download.value.path()))
    photo_height = saved.shape[1] * 3 // 4
    words, photo = saved[:-photo_height], saved[-photo_height:]
    is_ink = words.max(axis=2) < 80
    lines_of_text = (is_ink.any(axis=1)[1:] & ~is_ink.any(axis=1)[:-1]).sum()
    assert lines_of_text >= 6 and photo.std() > 20


def check_the_hint(thumb, question):
    """The page gives the hint that the `hint` command gives for the true position."""
    hint = questions.hint(question)["hints"][0]
    assert (thumb.text("#instruction"), thumb.text("#reason")) == (hint["instruction"], hint["reason"])
    assert int(thumb.text("#show-1").split()[-1]) == hint["ends_near"]
    return hint


def test_a_citys_placements_take_one_photo_and_a_tap_and_its_hint_two(site, phone):
    thumb = phone(site)
    thumb.photograph(table_jpeg([CITY], DROP, bonus=[[]], size=(1400, 1050)), "#hint")
    thumb.tap("#colour-H")
    assert thumb.counted() == (1, 1)
    question = {"rows": CITY, "shake": DROP, "round": 6, "players": 2}
    homes = [move for move in questions.moves(question)["moves"] if move["type"] == "H"]
    assert marked(thumb, "fits") == len({tuple(cell) for move in homes for cell in move["cells"]}) > 0

    thumb.tap("#cancel", "#more", "#setup")
    thumb.fill("#round", "6")
    thumb.tap("#save")
    thumb.counted()
    thumb.tap("#hint", "#taken-H")
    assert thumb.counted() == (0, 2)
    hint = check_the_hint(thumb, question | {"taken": "H"})
    assert not thumb.hidden(*ANSWER, "#reason", "#show-3")

    laid = questions.play(question | {"move": hint["move"]})["rows"]
    next_drop = ["PPS", "FHR", "SHF"]
    thumb.tap("#lay")
    thumb.counted()
    thumb.photograph(jpeg("shake", next_drop))
    thumb.tap("#hint", "#taken-S")
    assert thumb.counted() == (1, 2)
    check_the_hint(thumb, question | {"rows": laid, "shake": next_drop, "taken": "S", "round": 7})


def test_a_piers_hint_takes_one_photo_and_two_taps(site, phone, services):
    own_the_tracks(services)
    thumb = phone(site)
    thumb.photograph(jpeg("pier"), "#hint")
    thumb.tap("#card-R4", "#hint")
    assert thumb.counted() == (1, 2)
    deck = ["B1", "B5", "B6", "R1", "R3", "R5"]
    check_the_hint(thumb, {"rows": PIER, "card": "R4", "deck": deck, "practice": True})
    assert not thumb.hidden(*ANSWER, "#reason", "#show-3")


def test_with_the_drawn_card_in_the_photo_its_pushes_take_one_tap(site, phone):
    thumb = phone(site)
    thumb.photograph(jpeg("pier", [f"{PIER[0]} . .", f"{PIER[1]} . R4", f"{PIER[2]} . ."], size=(1400, 900)), "#hint")
    assert thumb.has("#drawn")
    assert thumb.find("#drawn").locator("svg").get_attribute("aria-label") == "red 4"
    thumb.tap("#place-0,-1")
    assert thumb.counted() == (1, 1) and not thumb.hidden("#push-N", "#push-E", "#push-S", "#push-W")
