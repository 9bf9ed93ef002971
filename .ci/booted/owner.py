"""What an owner does to an installed tablescore. These scripts run as root, inside the system that .ci/run built."""

import http.client
import json
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

DATA = Path("/var/lib/tablescore")
OPTIONS = Path("/etc/default/tablescore")
HOTSPOT = Path("/etc/tablescore/hotspot.json")
INSTALLER = "/project/systemd/install.sh"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
_DRAW = """
import json
from tests import examples
for subject in examples.ROWS:
    open(f"/tmp/{subject}.jpg", "wb").write(examples.jpeg(subject))
print(json.dumps(examples.ROWS))
"""

if not Path("/tablescore-test-system").exists():
    sys.exit("This installs services, deletes data and powers off. Run it through .ci/run.")


class Answer(NamedTuple):
    status: int
    body: bytes
    cookie: str


def run(*command: object) -> str:
    """The command's output. A failure ends the script, with everything that the command printed."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, cwd="/project")
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}{done.stderr}"
    return done.stdout


def succeeds(*command: str) -> bool:
    return subprocess.run(command, capture_output=True).returncode == 0


def wait_until(happened: Callable[[], object], seconds: float) -> float:
    """How many seconds it took. It is a failure to take longer than that."""
    began = time.monotonic()
    while not happened():
        assert time.monotonic() - began < seconds, f"Still waiting after {seconds} s."
        time.sleep(2)
    return time.monotonic() - began


def fetch(path: str, body: bytes | None = None, headers: dict[str, str] | None = None, port: int = 80) -> Answer:
    """Asks the service on loopback: a POST if there is a body. Redirects are not followed."""
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=180)) as link:
        link.request("GET" if body is None else "POST", path, body, headers or {})
        response = link.getresponse()
        return Answer(response.status, response.read(), response.getheader("Set-Cookie", "").split(";")[0])


def unlock(pin: str = "") -> dict[str, str]:
    """The header that makes a request the owner's. With no PIN given, it is the one that `tablescore pin` prints."""
    pin = pin or re.findall("[0-9]+", run("tablescore", "pin"))[0]
    answer = fetch("/unlock", f"pin={pin}".encode(), FORM)
    assert answer.status == 204, answer
    return {"Cookie": answer.cookie}


def start_a_game(port: int = 80) -> None:
    fetch("/new/city", b"name=Fox&name=Owl&how=screen&side=landlocked&bonus=deal", FORM, port)
    assert [names for _, names, _ in games(port)] == [["Fox", "Owl"]]


def games(port: int = 80) -> list[tuple[int, list[str], list[int]]]:
    answer = fetch("/api/games", port=port)
    assert answer.status == 200, answer
    listed = json.loads(answer.body)
    return [(game["id"], game["names"], game["totals"]) for game in listed["games"]]


def example_photos() -> dict[Path, list[str]]:
    """A drop, a city and a pier, each with its true rows."""
    truth = json.loads(run("/opt/tablescore/venv/bin/python", "-Bc", _DRAW))
    return {Path(f"/tmp/{subject}.jpg"): rows for subject, rows in truth.items()}


def reads() -> None:
    """/api/read gives the right rows for a drop, a city and a pier."""
    for photo, rows in example_photos().items():
        answer = fetch("/api/read", photo.read_bytes(), {"Content-Type": "image/jpeg"})
        assert json.loads(answer.body).get("rows") == rows, (photo, answer)


def start_afresh() -> None:
    """Removes what an earlier run left in a system that was kept."""
    run(INSTALLER, "--uninstall")
    shutil.rmtree(DATA, ignore_errors=True)
    OPTIONS.unlink(missing_ok=True)


def check(*steps: Callable[[], None]) -> None:
    """Runs the steps, printing each one's docstring, and the system's log if one fails."""
    for step in steps:
        try:
            step()
        except Exception:
            units = ("tablescore*", "NetworkManager", "polkit")
            print(run("journalctl", "--boot", "--lines=50", "--no-hostname", *(f"--unit={unit}" for unit in units)))
            print(f"FAIL  {step.__doc__}")
            raise
        print(f"ok    {step.__doc__}")
    Path("/results/passed").touch()
