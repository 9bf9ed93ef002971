"""Whole journeys, in a real browser, against the real server."""

import re
from random import Random

import cv2
import numpy as np
from playwright.sync_api import expect

import tablescore
from calibration.profile import Profile
from scoring.city import shaker
from scoring.pier import cards
from scoring.pier.notation import token_rows
from tests import examples
from tests.examples import BONUS, CITY, CITY_POINTS, DROP, PIER, PIER_POINTS, city, jpeg
from tests.pages.thumb import correct, photograph, put, settle, tap, upload
from vision import photo


def heading(page):
    return expect(page.locator("h1"))


def test_a_city_from_upload_through_a_correction_to_its_score(serve, phone, home):
    page = phone(serve())
    upload(page, jpeg("city", ["S.RP..", *CITY[1:]]))
    put(page, (0, 0), "H")
    tap(page, "Show the score")
    heading(page).to_have_text(f"Score: {CITY_POINTS}")
    assert [(lesson.source, lesson.rows) for lesson in Profile(home / "profile").lessons.all()] == [
        ("correction", CITY)
    ]


def test_a_pier_from_upload_through_a_correction_to_its_score(serve, phone):
    page = phone(serve())
    upload(page, jpeg("pier", ["R1 R2 R2", *PIER[1:]]))
    put(page, (0, 2), "R3")
    page.get_by_label("1st fish").select_option("2")
    tap(page, "Show the score")
    heading(page).to_have_text(f"Score: {PIER_POINTS + 12}")
    tap(page, "Step by step")
    tap(page, "Next")
    expect(page.locator(".step")).to_contain_text("Row of 3 passes with no blue")


def test_quick_taps_enter_a_drop_and_it_is_fitted_to_the_city(serve, phone):
    page = phone(serve() + "fits")
    tap(page, "Tap it in")
    page.evaluate("cubes => [...cubes].forEach(cube => document.getElementById('put-' + cube).click())", "".join(DROP))
    settle(page)
    for target in ("#confirm", "#shape-R0", "#at-0,4", "Lay it here"):
        tap(page, target)
    heading(page).to_have_text("Score: 2")


def test_corners_are_dragged_when_no_grid_is_found(serve, phone):
    page, drawn = phone(serve()), examples.sample("shake", fill=0.5)
    shown = drawn.photo.picture
    corners = drawn.photo.pixels(drawn.layout.corners(), drawn.layout.height)
    upload(page, photo.encode(np.full_like(shown, (60, 105, 150))))
    heading(page).to_have_text("Mark the corners")
    upload(page, photo.encode(cv2.GaussianBlur(shown, (0, 0), 1)))
    tap(page, "Misread?")
    tap(page, "Mark the corners")
    page.wait_for_function("() => document.querySelector('.marking img').complete")
    box = page.locator(".marking img").bounding_box()
    for handle, (x, y) in zip(page.locator("button.handle").all(), corners / shown.shape[1::-1], strict=True):
        handle.hover()
        page.mouse.down()
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
        page.mouse.up()
    tap(page, "Read it")
    assert page.locator("[name=rows]").input_value() == "/".join(DROP)


def start_city(page, names):
    tap(page, "Shake That City")
    for field, name in zip(page.locator("[name=name]").all(), names, strict=False):
        field.fill(name)
    tap(page, "As they lie on our table")
    goals = BONUS["columns"] + BONUS["rows"]
    for n, field in enumerate(page.locator("[name=tile]").all()):
        field.select_option(",".join(goals[2 * n : 2 * n + 2]))
    tap(page, "Start")


def test_three_players_on_three_phones(serve, phone):
    rng, names, first = Random(4), ["Fox", "Owl", "Hare"], phone(serve())
    start_city(first, names)
    phones = [first, *(phone(first.locator(".address").inner_text()) for _ in range(2))]
    for page, name in zip(phones, names, strict=True):
        page.get_by_role("button", name=name).click()
        settle(page)
    boards = [{"kind": "city", "rows": city(), "bonus": BONUS} for _ in names]
    for number in range(1, 16):
        drop, active, taken = list(shaker.shake(rng)), (number - 1) % 3, None
        heading(phones[active]).to_contain_text(f"Round {number} of")
        if number == 2:  # a wrong reading, which is fixed
            wrong = [("P" if drop[0][0] != "P" else "F") + drop[0][1:], *drop[1:]]
            photograph(phones[active], "shake", wrong, jpeg("shake", wrong))
            phones[active].get_by_label("Change the drop").click()
            settle(phones[active])
            correct(phones[active], "shake", drop)
            tap(phones[active], "#confirm")
        else:
            photograph(phones[active], "shake", drop, jpeg("shake", drop, number))
        for seat in [(active + n) % 3 for n in range(3)]:
            page, question = phones[seat], boards[seat] | {"shake": drop, "taken": taken}
            if not (legal := tablescore.moves(question)["moves"]):
                continue
            move = rng.choice(legal)
            boards[seat] = tablescore.play(question | {"move": move})
            expect(page.locator(f"#shape-{move['type']}0")).to_be_enabled()
            if taken:
                expect(page.locator(f"#shape-{taken}0")).to_have_count(0)
            taken = move["type"] if seat == active and number < 13 else taken
            if (number, seat) == (3, active):
                for target in ("Hint", "Lay it here", "Undo"):
                    tap(page, target)
            if number % 5 == 4 and seat == active:
                photograph(page, "city", boards[seat]["rows"], jpeg("city", boards[seat]["rows"], number))
            else:
                for target in (f"#shape-{move['type']}0", "#at-{},{}".format(*move["cells"][0]), "Lay it here"):
                    tap(page, target)
    totals = [tablescore.score(board)["total"] for board in boards]
    for page in phones:
        expect(page.locator(".total")).to_have_text([str(total) for total in totals])
    expect(first.locator("#winner")).to_contain_text(names[totals.index(max(totals))])


def test_a_level_2_pier_game(serve, phone):
    rng, deck, page = Random(2), cards.level_cards(2), phone(serve())
    rng.shuffle(deck)
    for target in ("Pier 1", "Level 2: 12 turns", "Start"):
        tap(page, target)
    ring = dict(zip(cards.RING_PLACES, deck, strict=False))
    pier = {"kind": "pier", "rows": token_rows(ring)}
    wrong = token_rows(ring | {(0, 0): "B8"})
    photograph(page, "pier", wrong, jpeg("pier", wrong))
    tap(page, "Check or fix the pier")
    page.locator("#fix").get_by_text("Tap it in").click()
    settle(page)
    correct(page, "pier", pier["rows"])
    tap(page, "#confirm")
    for turn, card in enumerate(deck[cards.RING :], 1):
        heading(page).to_contain_text(f"Turn {turn} of 12")
        question = pier | {"card": card}
        legal = tablescore.moves(question)["moves"]
        move = tablescore.hint(question | {"deck": deck[cards.RING + turn :]})["hints"][0]["move"]
        pier = tablescore.play(question | {"move": move})
        if turn % 4 == 1 and card != "M":
            photograph(page, "pier", pier["rows"], jpeg("pier", pier["rows"], turn, size=(1280, 1100)))
            continue
        page.locator("form.cards").first.get_by_role("button", name=card, exact=True).click()
        settle(page)
        if turn == 2:
            for target in ("Hint", "#hint-1", "Play it", "Undo"):
                tap(page, target)
        tap(page, "#at-{},{}".format(*move["place"]))
        tap(page, f"#push-{move['push']}")
        if extra := [m for m in legal if (m["place"], m["push"]) == (move["place"], move["push"])].index(move):
            tap(page, f"#extra-{extra}")
        tap(page, "Play it")
    answer = tablescore.score(pier)
    expect(page.locator(".total")).to_have_text(str(answer["total"]))
    expect(page.locator(".stars")).to_have_text("★" * answer["stars"] + "☆" * (5 - answer["stars"]))


def test_a_phone_that_was_away_catches_up_and_a_double_tap_counts_once(serve, phone):
    page = phone(serve())
    for target in ("Shake That City", "On the screen, with the app dealing", "Start"):
        tap(page, target)
    away = phone(page.url)
    away.context.set_offline(True)
    tap(page, "Hint")
    page.get_by_text("Lay it here").evaluate("button => { button.click(); button.click(); }")
    heading(page).to_contain_text("Round 2 of")
    heading(away).to_contain_text("Round 1 of")
    away.context.set_offline(False)
    heading(away).to_contain_text("Round 2 of")
    assert len(page.request.get(page.url.replace("/games", "/api/games")).json()["events"]) == 1


def test_a_busy_sign_shows_while_a_photo_is_read_and_the_limit_is_named(serve, phone, tmp_path):
    page, held = phone(serve()), []
    (tmp_path / "huge.jpg").write_bytes(bytes(photo.MOST_BYTES + 1))
    page.locator("input[type=file]").first.set_input_files(tmp_path / "huge.jpg")
    expect(page.locator("#toast")).to_contain_text("limit of 60 MB")
    page.route("**/photos", lambda route: held.append(route))
    (tmp_path / "text.jpg").write_text("no photo")
    page.locator("input[type=file]").first.set_input_files(tmp_path / "text.jpg")
    expect(page.locator("#busy")).to_be_visible()
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(page.locator("#busy")).to_be_hidden()
    expect(page.locator("#toast")).not_to_be_empty()


def test_a_refused_setting_stays_as_it_was_typed(serve, phone):
    page = phone(serve() + "settings")
    page.get_by_label("1st fish").fill("5 | sideways")
    tap(page, "Save")
    expect(page.locator("#toast")).to_contain_text("sideways")
    expect(page.get_by_label("1st fish")).to_have_value("5 | sideways")


def test_the_demo_follows_its_table(serve, phone):
    page = phone(serve("--demo"))
    tap(page, "Follow this game")
    expect(page.locator("h1")).to_have_text(re.compile(r"Round [2-9] of"), timeout=120_000)
    page.wait_for_function("() => document.querySelector('.live').naturalWidth > 100")
