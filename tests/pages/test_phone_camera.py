"""A phone as the camera: the real servers, and a Chromium whose camera plays a film."""

import re
import time

import cv2
import pytest
from playwright.sync_api import expect

from scoring.pier.notation import rows_json
from simulator.demo import EDITION, ROOM
from simulator.pier.edition import PierEdition
from simulator.pier.players import PierPlayer
from simulator.table import SIZE, SimulatedTable
from tests.pages.thumb import HOST

HOLD_SECONDS = 5  # for which the table lies still after each change; the film has one picture a second
LONG_HOLD_SECONDS = 15
LAST_BEFORE_THE_DROP_OUT = 3  # of the table's changes. The next is made while the Wi-Fi is down
LOST = "The picture is lost"
SENDING = "This phone is the camera"


def write_film(path, pictures):
    with path.open("wb") as film:
        film.write(b"YUV4MPEG2 W%d H%d F1:1 Ip A1:1 C420mpeg2\n" % SIZE)
        for picture, seconds in pictures:
            frame = b"FRAME\n" + cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420).tobytes()
            film.writelines([frame] * seconds)


@pytest.fixture
def filmed_game(tmp_path):
    """The film, the second at which to cut the Wi-Fi, and the pier as it ends."""
    player = PierPlayer(PierEdition(EDITION, detailed=True), 1, 0)
    table = SimulatedTable(player, ROOM)
    pictures = []
    still = []  # the indexes of the pictures with no hand in them
    for moment in player.play():
        if not moment.hands:
            still.append(len(pictures))
            pictures.append([table.still(moment.pieces), HOLD_SECONDS])
        elif still[-1] == len(pictures) - 1:
            pictures.append([table.still([*moment.pieces, *moment.hands]), 1])
    for change in (0, LAST_BEFORE_THE_DROP_OUT + 1, -1):
        pictures[still[change]][1] = LONG_HOLD_SECONDS
    write_film(film := tmp_path / "game.y4m", pictures)
    cut_at = sum(seconds for _, seconds in pictures[: still[LAST_BEFORE_THE_DROP_OUT] + 1]) - 1
    yield film, cut_at, rows_json(player.pier.placed)
    film.unlink()  # it is large


def fetched(thumb, path):
    return thumb.page.evaluate("async (path) => (await fetch(path)).json()", path)


def invitation(phone, site):
    owner = phone(f"{site}device")
    owner.tap("#phone")
    return owner, owner.find("#this-phone").get_attribute("href")


def test_a_whole_game_is_followed_through_a_drop_out(serve, launch, phone, filmed_game):
    film, cut_at, rows = filmed_game
    site = serve("--camera", "none")
    owner, url = invitation(phone, site)
    assert url.startswith(f"https://{HOST}:") and not owner.faults()
    with_film = launch("--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}")
    stand = phone(url, with_film, ignore_https_errors=True, permissions=["camera"])
    expect(stand.find("#news")).to_contain_text(SENDING)
    owner.tap("#see")
    owner.tap("#followed")

    stand.page.wait_for_function("(at) => document.getElementById('aim').currentTime > at", arg=cut_at)
    stand.page.context.set_offline(True)
    expect(stand.find("#news")).to_contain_text("does not answer")
    expect(owner.find("#page")).to_contain_text(LOST)
    stand.page.context.set_offline(False)
    expect(stand.find("#news")).to_contain_text(SENDING)
    expect(owner.find("#page")).not_to_contain_text(LOST)

    deadline = time.monotonic() + 150
    while not (game := fetched(owner, "/api/games/1"))["finished"] or game["positions"][0]["rows"] != rows:
        assert time.monotonic() < deadline, (game["positions"], rows)
        time.sleep(1)
    assert len(fetched(owner, "/api/games")["games"]) == 1


def test_the_stand_stays_awake_sends_no_queue_reopens_its_camera_and_gives_way(serve, launch, phone):
    site = serve("--camera", "none")
    owner, url = invitation(phone, site)
    with_camera = launch("--use-fake-device-for-media-stream")
    options = {"ignore_https_errors": True, "permissions": ["camera", "screen-wake-lock"]}

    refusing = phone(url, with_camera, ignore_https_errors=True, permissions=[])
    expect(refusing.find("#news")).to_contain_text("told not to use the camera")
    first = phone(url, with_camera, **options)
    page = first.page
    expect(first.find("#news")).to_contain_text(SENDING)
    assert first.find("#may-sleep").is_hidden() and not first.faults()

    held = []
    page.route(re.compile("/frame"), lambda route: held.append(route))
    while not held:
        page.wait_for_timeout(100)
    page.wait_for_timeout(1500)
    assert len(held) == 1
    page.evaluate("document.getElementById('aim').srcObject.getTracks()[0].stop()")
    held[0].continue_()
    page.unroute_all(behavior="ignoreErrors")
    page.wait_for_function("() => document.getElementById('aim').srcObject.active")
    first.tap("#language")
    expect(first.find("#news")).to_contain_text("這支手機現在是相機")

    expect(owner.find("#this-phone")).not_to_have_attribute("href", url)
    second = phone(owner.find("#this-phone").get_attribute("href"), with_camera, **options)
    expect(second.find("#news")).to_contain_text(SENDING)
    expect(first.find("#aim")).to_have_count(0)
