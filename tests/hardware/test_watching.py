"""The whole watch loop, on pictures of a simulated table."""

import json
import zipfile
from datetime import UTC, datetime, timedelta
from random import Random

import cv2
import numpy as np
import pytest

from calibration.profile import Profile
from device.watcher import Watcher
from scoring.city.board import BARE
from scoring.pier import notation
from simulator.city.edition import CityEdition
from simulator.demo import Demo
from simulator.pier.edition import PierEdition
from simulator.samples import EXAMPLE_SEED
from simulator.table import SimulatedTable
from table.album import Album
from table.record.store import Games
from table.worker import Worker
from tablescore import cli
from tests.games.playing import DROP, RING, after, board, city_setup, photo_of, pier_setup, random_pier_game
from vision import photo
from vision.errors import Unreadable
from vision.reader import Reader

HOMES, ROADS = board("H", "", "HH"), board("", ".RR")
PUSHED = ("R4 R1 R2 R3", "B4 . R5 .", "B3 R6 B2 .")
GOALS = [["full", "home"]] * 6


class Scale:
    """The little that the simulated table needs of its players, where nobody plays."""

    def __init__(self, scale):
        self.scale = scale


@pytest.fixture(scope="module")
def city():
    edition, table = CityEdition(EXAMPLE_SEED), SimulatedTable(Scale(2.1), 1)

    def picture(*boards, drop=None):
        solids = edition.drop(Random(1), drop, (-10, 60)).solids if drop else []
        for rows, corner in zip(boards, [(-225, -110), (105, -110)], strict=False):
            solids += edition.city(Random(1), rows, GOALS, origin=corner).solids
        return table.still(solids)

    return picture


@pytest.fixture(scope="module")
def pier():
    edition, table = PierEdition(EXAMPLE_SEED), SimulatedTable(Scale(1.45), 1)

    def picture(rows, *beside):
        middle = -32 * len(rows[0].split()) + 32, -32 * len(rows) + 32
        return table.still([*edition.pier(Random(1), notation.parse_tokens(list(rows)), middle).solids, *beside])

    return picture


class Camera:
    def __init__(self, home, **options):
        self.games, self.profile, self.now = Games(home), Profile(home / "profile"), 0
        self.watcher = Watcher(self.games, Reader(), self.profile, Album(home), Worker(), **options)

    def show(self, picture):
        """Returns the state of the game that is followed once the picture has lain still."""
        for _ in range(4):
            self.now += 1
            self.watcher.see(picture, self.now)
        return self.games.get(self.watcher.status.game).state if self.watcher.status.game else None


def rows_of(pier):
    return notation.rows_json(pier.placed)


def boards(state):
    return [city.rows for city in state.cities]


def test_a_game_starts_by_itself_and_survives_a_bump_and_a_restart(home, city):
    camera = Camera(home)
    assert boards(camera.show(city(BARE))) == [BARE]
    assert boards(camera.show(city(BARE, BARE))) == [BARE, BARE]
    assert camera.show(city(BARE, BARE, drop=DROP)).drop == DROP
    assert boards(camera.show(city(BARE, ROADS, drop=DROP))) == [BARE, ROADS]
    bumped_and_dimmed = (np.roll(city(HOMES, ROADS, drop=DROP), (170, 25), axis=(0, 1)) * 0.75).astype(np.uint8)
    assert boards(camera.show(bumped_and_dimmed)) == [HOMES, ROADS]
    state = Camera(home).show(city(HOMES, ROADS, drop=DROP))
    assert (boards(state), state.round, len(camera.games.summaries())) == ([HOMES, ROADS], 2, 1)


def test_cubes_may_be_more_than_half_as_wide_as_the_cells(home, city):
    camera, shown = Camera(home), city(BARE, drop=DROP)
    camera.show(city(BARE))
    (drop,) = Reader().read_table(shown, subjects=["shake"]).things
    left, top = (drop.corners.mean(axis=0) - 60).astype(int)
    shown[top - 30 : top + 150, left - 30 : left + 150] = cv2.resize(shown[top:, left:][:120, :120], (180, 180))
    assert camera.show(shown).drop == DROP


def test_a_table_laid_again_is_a_new_game_and_one_without_a_move_is_not_kept(home, city, pier):
    camera = Camera(home)
    camera.show(pier(RING))
    assert camera.show(pier(PUSHED)).turn == 2
    assert camera.show(city()).turn == 2, "a bare table, or a covered lens, ends nothing"
    assert camera.show(city(BARE)).setup.game == "city"
    assert rows_of(camera.show(pier(RING[::-1])).pier) == list(RING[::-1])
    assert [game.game for game in camera.games.summaries()] == ["pier", "pier"]


def test_it_starts_nothing_when_told_not_to_or_while_a_phone_keeps_the_game(home, pier):
    camera = Camera(home)
    camera.profile.save_starts_games(False)
    assert camera.show(pier(RING)) is None
    camera.profile.save_starts_games(True)
    camera.games.create(pier_setup(), photo_of("pier", RING))
    camera.watcher.read_again()
    assert camera.show(pier(RING)) is None


def test_it_starts_nothing_over_a_phones_game_while_its_own_clock_is_a_day_behind(home, city):
    camera = Camera(home)
    camera.games.create(city_setup(), now=datetime.now(UTC) + timedelta(days=1))
    assert camera.show(city(BARE, BARE)) is None


@pytest.mark.parametrize("change", [np.rot90, lambda frame: cv2.resize(frame, None, fx=1.25, fy=1.25)])
def test_a_game_goes_on_when_the_camera_is_turned_or_its_pictures_change_size(home, city, pier, change):
    camera = Camera(home / "city")
    camera.show(city(BARE, BARE, drop=DROP))
    camera.show(city(BARE, ROADS, drop=DROP))
    state = camera.show(np.ascontiguousarray(change(city(HOMES, ROADS, drop=DROP))))
    assert (boards(state), state.drops, len(camera.games.summaries())) == ([HOMES, ROADS], {1: DROP}, 1)
    camera = Camera(home / "pier")
    camera.show(pier(RING))
    state = camera.show(np.ascontiguousarray(change(pier(PUSHED))))
    assert (rows_of(state.pier), state.turn) == (list(PUSHED), 2)


def test_a_calibration_of_the_first_format_still_decides_the_seats(home, city):
    camera = Camera(home)
    areas = {"drop": [0.3, 0.4, 0.7, 0.9], "boards": [[0.5, 0, 1, 0.7], [0, 0, 0.5, 0.7]], "pier": [0, 0, 1, 1]}
    camera.profile.save_document("plan", {"north": "top", "gains": [1, 1, 1], **areas})
    camera.games.create(city_setup(watched=True))
    camera.show(city(BARE, BARE, drop=DROP))
    assert boards(camera.show(city(BARE, HOMES, drop=DROP))) == [HOMES, BARE]


def test_a_long_press_undoes_a_move_but_nothing_in_an_old_finished_game(home, pier):
    camera, setup = Camera(home), pier_setup(watched=True)
    actions = random_pier_game(Random(1), setup)
    game = camera.games.create(setup, *actions[:-1])
    camera.games.add(game, actions[-1])
    picture = pier(rows_of(after(setup, *actions).pier))
    camera.show(picture)
    camera.watcher.undo()
    assert camera.show(picture).finished
    camera.show(pier(RING))
    picture = pier(PUSHED)
    assert camera.show(picture).turn == 2
    camera.watcher.undo()
    assert camera.show(picture).turn == 1


def follow(capsys, *arguments):
    status = cli.main(["follow", *map(str, arguments)])
    return status, *capsys.readouterr()


def test_follow_plays_a_folder_to_the_end_and_saves_it_only_when_asked(home, pier, tmp_path, capsys):
    setup, folder = pier_setup(), tmp_path / "stills"
    actions = random_pier_game(Random(3), setup)
    folder.mkdir()
    truth = after(setup, *actions)
    for n, step in enumerate(truth.steps, start=1):
        from_another_side = np.rot90(pier(rows_of(step.after)), 2 * (n == 4)).copy()
        (folder / f"{n}.jpg").write_bytes(photo.encode(from_another_side))
    status, out, _ = follow(capsys, folder, "--json", "--save", "--practice")
    *events, last = map(json.loads, out.splitlines())
    assert (status, last["finished"], last["totals"]) == (0, True, truth.result.totals)
    assert last["positions"][0]["rows"] == rows_of(truth.pier)
    assert [event["at"] for event in events if event["type"] == "move"][0] == 2
    assert [(game.totals, game.finished, game.watched) for game in Games(home).summaries()] == [
        (truth.result.totals, True, False)
    ]


def test_follows_lines_add_up_to_the_game_and_give_no_made_up_total(home, pier, tmp_path, capsys):
    edition = PierEdition(EXAMPLE_SEED)
    drawn = edition.card("R4", (330, -90), 0.3)
    inspected = ("R4* R1 R2 R3", *PUSHED[1:])
    for n, picture in enumerate([pier(RING), pier(RING, drawn), pier(PUSHED), pier(inspected)]):
        (tmp_path / f"{n}.jpg").write_bytes(photo.encode(picture))
    start, *lines, last = map(json.loads, follow(capsys, tmp_path, "--json")[1].splitlines())
    events = []
    for line in lines:
        events = events[: -line["replaces"]] if line["type"] == "amend" else [*events, line]
    assert (start["type"], [event["type"] for event in events]) == ("start", ["fix", "draw", "move"])
    assert events[-1]["move"]["inspect"] and "amend" in [line["type"] for line in lines]
    assert (last["totals"], last["incomplete"]) == ([None], [["fish_tracks"]])


def test_follow_replays_a_saved_report_in_words(home, city, tmp_path, capsys):
    camera = Camera(tmp_path / "pi")
    camera.show(city(BARE, drop=DROP))
    camera.show(city(HOMES, drop=DROP))
    (tmp_path / "report.zip").write_bytes(camera.watcher.report())
    recorded = json.loads(zipfile.ZipFile(tmp_path / "report.zip").read("recorded.json"))
    status, out, _ = follow(capsys, tmp_path / "report.zip")
    assert status == 0 and f"Player 1: {recorded['totals'][0]} points" in out and "ends before the game" in out
    assert recorded["positions"][0]["rows"] == list(HOMES) and not Games(home).summaries()


@pytest.mark.parametrize(
    "source, setup, message",
    [
        ("missing.mp4", "{}", "No such file"),
        ("setup.json", "{}", "not a video"),
        (".", "{}", "No game was found"),
        (".", '{"round": 40}', "round"),
        (".", '{"side": "seaside"}', "seaside"),
        (".", "round: 4", "not JSON"),
    ],
)
def test_follow_names_what_is_wrong(home, tmp_path, capsys, source, setup, message):
    (tmp_path / "setup.json").write_text(setup)
    (tmp_path / "bare.jpg").write_bytes(photo.encode(np.full((240, 320, 3), (60, 110, 160), np.uint8)))
    status, _, error = follow(capsys, tmp_path / source, "--setup", tmp_path / "setup.json")
    assert status == 1 and message in error


@pytest.mark.parametrize("flipped, options, message", [(True, [], "Add --"), (False, ["--mirrored"], "Leave out --")])
def test_follow_says_when_it_finds_nothing_for_mirroring(
    home, pier, tmp_path, capsys, monkeypatch, flipped, options, message
):
    """The reader is made to refuse a picture whose black corner is on the right, as it does mirrored numbers."""
    read_table = Reader.read_table

    def unless_mirrored(reader, picture):
        if picture[0, -1].max() < 10:
            raise Unreadable("The photo is mirrored.")
        return read_table(reader, picture)

    monkeypatch.setattr(Reader, "read_table", unless_mirrored)
    picture = pier(RING)
    picture[:32, :32] = 0
    (tmp_path / "1.jpg").write_bytes(photo.encode(cv2.flip(picture, 1) if flipped else picture))
    status, _, error = follow(capsys, tmp_path, *options)
    assert status == 1 and f"{message}mirrored" in error


def test_the_demo_starts_by_itself_and_can_change_its_game(home):
    camera, demo = Camera(home, demo=True), Demo()
    for game in ("city", "pier"):
        for _ in range(19):
            camera.now += 0.2
            camera.watcher.see(demo.capture(), camera.now)
        assert [(each.game, each.demo) for each in camera.games.summaries("TRUE")] == [(game, True)]
        demo.start("pier")
