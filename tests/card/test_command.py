"""`run.py card`, on a folder that stands in for a boot partition. `.ci/run card` boots what it writes."""

import errno
import io
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from card import files, prepare

ROOT = Path(__file__).parents[2]


@pytest.fixture
def boot(tmp_path):
    return Path(shutil.copytree(Path(__file__).with_name("flashed"), tmp_path / "Mei's 卡"))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def printed(boot, capsys):
    assert prepare.main([str(boot)]) == 0
    return capsys.readouterr().out


def pin_in(text):
    return re.search(r"Your PIN +([0-9]+)", text)[1]


def test_it_needs_only_python_and_leaves_imagers_files_alone(boot):
    before = contents(boot)
    said = subprocess.check_output([sys.executable, "-S", ROOT / "run.py", "card", boot], text=True, cwd=boot)
    assert before.items() < contents(boot).items()
    assert "http://kitchen.local/" in said and "WARNING" not in said and "cable" not in said
    assert pin_in(said) in files.read_text(boot / "tablescore-pin.txt").splitlines()
    assert (boot / "vendor-data").read_bytes().startswith(b"#cloud-boothook\n")
    with zipfile.ZipFile(boot / "tablescore/program.zip") as program:
        names = program.namelist()
    assert {"systemd/install.sh", "web/app.py"} < set(names) and any(name.endswith(".onnx") for name in names)
    assert not [name for name in names if "__pycache__" in name]


def test_running_it_again_keeps_the_pin_and_the_hook_and_asks_for_a_new_install(boot, capsys):
    first = printed(boot, capsys)
    before = contents(boot)
    (boot / "tablescore-status.txt").write_text("tablescore is ready.")
    second = printed(boot, capsys)
    assert pin_in(first) == pin_in(second) and "http://kitchen.local:8090/" in second
    assert [path.name for path in before if path.read_bytes() != before[path]] == ["program.zip"]


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
def test_a_pin_typed_on_the_card_is_kept(boot, capsys, encoding):
    (boot / "tablescore-pin.txt").write_bytes("# Mine\r\n 0012 34\r\n\r\n".encode(encoding))
    assert pin_in(printed(boot, capsys)) == "001234"


@pytest.mark.parametrize(
    "name, text, cause",
    [
        ("config.txt", None, "not a Pi's boot partition"),
        ("firstrun.sh", "#!/bin/bash", "Imager 1"),
        ("user-data", None, "older than Trixie"),
        ("user-data", "#cloud-config\n\n# hostname: raspberrypi\n", "no settings"),
        ("vendor-data", "#cloud-config\npackages: [git]\n", "belongs to another program"),
        ("tablescore-pin.txt", "12", "4 to 12 digits"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(boot, capsys, name, text, cause):
    if text is None:
        (boot / name).unlink()
    else:
        (boot / name).write_text(text)
    before = contents(boot)
    assert prepare.main([str(boot)]) == 1
    assert cause in capsys.readouterr().err and contents(boot) == before


def test_a_card_that_is_still_ejected_is_to_be_put_in_again(tmp_path, capsys):
    assert prepare.main([str(tmp_path / "bootfs")]) == 1
    assert "put it in again" in capsys.readouterr().err and not (tmp_path / "bootfs").exists()


def test_a_card_that_has_been_started_or_has_no_wifi_is_warned_of(boot, capsys):
    (boot / "cmdline.txt").write_text((boot / "cmdline.txt").read_text().replace(" resize", ""))
    (boot / "network-config").write_text("# wifis:\n")
    said = printed(boot, capsys)
    assert "started in a Pi already" in said and "network cable" in said


def test_a_full_card_keeps_the_program_that_it_had(boot, capsys, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    printed(boot, capsys)
    before = contents(boot)
    monkeypatch.setattr(os, "fsync", full)
    assert prepare.main([str(boot)]) == 1
    assert "No space left" in capsys.readouterr().err and contents(boot) == before


def test_a_checkout_with_windows_line_ends_gives_scripts_that_a_shell_reads(boot, tmp_path, capsys, monkeypatch):
    checkout = tmp_path / "checkout"
    for path in (*ROOT.glob("systemd/*"), *ROOT.glob("card/*.*"), *map(ROOT.joinpath, prepare.PROJECT_FILES)):
        copy = checkout / path.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    monkeypatch.setattr(prepare, "ROOT", checkout)
    printed(boot, capsys)
    program = zipfile.ZipFile(io.BytesIO((boot / "tablescore/program.zip").read_bytes()))
    for script in (program.read("systemd/install.sh"), (boot / "tablescore/card/boot.sh").read_bytes()):
        assert script.startswith(b"#!/bin/sh\n") and b"\r" not in script
