import json
import os
import socket
import subprocess
import sys

import pytest

import tablescore
from tablescore import cli
from tests import examples
from tests.examples import CITY, CITY_POINTS, DROP, PIER, PIER_POINTS
from tests.phrases import ROOT
from vision import photo


def environment():
    return os.environ | {"PYTHONPATH": str(ROOT)}


def process(*arguments, python=(), cwd=ROOT):
    command = [sys.executable, *python, "-m", "tablescore", *map(str, arguments)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, cwd=cwd, env=environment(), text=True, **pipes)


def test_each_line_is_answered_before_the_next_is_sent():
    with process("score", "--json", "--practice") as talking:
        for rows, points in ((CITY, CITY_POINTS), (PIER, PIER_POINTS)):
            print("nonsense", file=talking.stdin, flush=True)
            assert "Not JSON" in talking.stdout.readline()
            print(json.dumps({"rows": rows}), file=talking.stdin, flush=True)
            assert json.loads(talking.stdout.readline())["total"] == points


@pytest.mark.parametrize("command", ["score", "moves"])
def test_the_rules_start_without_opencv_flask_or_numpy(command):
    out, imports = process(command, python=["-X", "importtime"]).communicate(json.dumps({"rows": CITY, "shake": DROP}))
    loaded = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "H  .  R  P" in out and "scoring.questions" in loaded and not loaded & {"cv2", "flask", "numpy"}


def test_a_working_directory_with_its_own_packages(tmp_path):
    for name in ("scoring", "calibration", "vision", "web"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text("raise SystemExit('the wrong package')")
    assert f"Total: {CITY_POINTS}" in process("score", cwd=tmp_path).communicate("\n".join(CITY))[0]


def test_a_script_beside_its_own_scoring_module_is_told_of_the_clash(tmp_path):
    (tmp_path / "scoring.py").touch()
    (tmp_path / "mine.py").write_text("from tablescore import score")
    ran = subprocess.run([sys.executable, tmp_path / "mine.py"], env=environment(), capture_output=True, text=True)
    assert f"{tmp_path / 'scoring.py'} clashes with tablescore's own package" in ran.stderr


@pytest.mark.parametrize(
    "line, message",
    [
        ("score >/dev/full", "No space left"),
        ("moves --json >/dev/full", "No space left"),
        ("score <&-", "Standard input is closed"),
        ("score >&-", "Standard output is closed"),
    ],
)
def test_a_failed_stream_gets_one_line(line, message):
    command = ["sh", "-c", f'"$0" -m tablescore {line}', sys.executable]
    ran = subprocess.run(command, input="\n".join(CITY), env=environment(), capture_output=True, text=True)
    assert (ran.returncode, len(ran.stderr.splitlines())) == (1, 1) and message in ran.stderr


def test_a_mistyped_profile_is_warned_of(run, tmp_path):
    ran = run("score", "--json", "--profile", tmp_path / "porfile", typed={"rows": CITY})
    assert (ran.status, ran.answers[0]["total"]) == (0, CITY_POINTS) and "no profile in" in ran.err
    assert run("score", "--profile", tmp_path, typed={"rows": PIER}).err == ""
    with pytest.warns(UserWarning, match="no profile in"):
        tablescore.score({"rows": PIER}, profile=tmp_path / "porfile")


def test_among_takes_positions_or_their_rows(tmp_path):
    (path := tmp_path / "drop.jpg").write_bytes(examples.jpeg("shake"))
    assert tablescore.read(path, "shake", among=[["PPP", "FFF", "SSR"], {"rows": DROP}])["rows"] == DROP


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_help_has_an_example(command, capsys):
    with pytest.raises(SystemExit):
        cli.main([command, "--help"])
    assert f"tablescore {command}" in capsys.readouterr().out.split("example:")[1]


def test_version(capsys):
    with pytest.raises(SystemExit):
        cli.main(["--version"])
    assert capsys.readouterr().out == f"tablescore {tablescore.__version__}\n"


@pytest.mark.parametrize("kind, points", [("city", CITY_POINTS), ("pier", PIER_POINTS)])
def test_score_works_out_which_game_a_photo_shows(run, tmp_path, kind, points):
    (path := tmp_path / "我的 桌子.txt").write_bytes(examples.jpeg(kind))
    assert f"Total: {points}" in run("score", "--practice", path).out
    assert (
        run("score", "--json", "--practice", typed=run("read", kind, path, "--json").out).answers[0]["total"] == points
    )


@pytest.mark.parametrize(
    "kind, flags, needed",
    [("pier", [], ["fish_tracks"]), ("city", ["--side", "beachfront"], ["beachfront_layout", "bonus"])],
)
def test_a_photo_gets_no_total_from_made_up_values(run, tmp_path, kind, flags, needed):
    (path := tmp_path / "table.jpg").write_bytes(examples.jpeg(kind))
    ran = run("score", "--json", path, *flags)
    assert (ran.status, ran.answers[0]["total"], ran.answers[0]["incomplete"]) == (0, None, needed)


def test_doubts_survive_the_pipe(run):
    assert run("score", "--json", typed={"rows": CITY, "unsure": [[1, 2]]}).answers[0]["unsure"] == [[1, 2]]


def test_bad_photos_do_not_stop_a_batch(run, tmp_path):
    (good := tmp_path / "good.jpg").write_bytes(examples.jpeg("shake"))
    (empty := tmp_path / "empty.jpg").touch()
    ran = run(
        "read", "shake", empty, tmp_path / "missing.jpg", tmp_path, good, "--json", "--overlay", tmp_path / "drawn"
    )
    assert (ran.status, [answer.get("rows") for answer in ran.answers]) == (1, [None, None, None, DROP])
    assert ran.answers[0] == {"photo": str(empty), "error": "The file is empty."}
    assert abs(photo.load(tmp_path / "drawn" / "good.overlay.jpg").astype(int) - photo.load(good)).max() > 100


def test_progress_shows_only_on_a_terminal(run, tmp_path, monkeypatch):
    assert run("read", "shake", "a", "b", "--json").err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "2/2" in run("read", "shake", "a", "b", "--json").err


def test_two_teach_commands_at_once_both_count_and_one_can_be_forgotten(run, tmp_path):
    for seed in range(2):
        (tmp_path / f"{seed}.jpg").write_bytes(examples.jpeg("shake", seed=seed))
    (tmp_path / "truth").write_text("\n".join(DROP))
    both = [process("teach", "shake", tmp_path / f"{n}.jpg", "--truth", tmp_path / "truth") for n in range(2)]
    assert sorted(one.communicate()[0] for one in both) == ["Stored as lesson 1.\n", "Stored as lesson 2.\n"]
    assert run("forget", 1).status == 0
    assert [lesson["id"] for lesson in run("lessons", "--json").answers] == [2]
    assert "no lesson 1" in run("forget", 1).err


def test_a_busy_port_says_so(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        where = "--host", "127.0.0.1", "--port", taken.getsockname()[1]
        served, examined = process("serve", *where).communicate(), run("doctor", *where)
    assert "is busy" in served[1] and "Traceback" not in served[1]
    assert examined.status == 1 and "FAIL  port" in examined.out and "--port" in examined.out


def test_doctor_passes_a_sound_machine_and_names_a_damaged_store(run, home):
    where = "--host", "127.0.0.1", "--port", 0
    assert run("doctor", *where).status == 0
    (home / "games.sqlite").write_bytes(b"rubbish" * 99)
    assert "Restore a backup" in run("doctor", *where).out
