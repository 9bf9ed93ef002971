"""Runs tablescore from this folder, installing it into `.venv` the first time.

python3 run.py serve --demo    any tablescore command
python3 run.py card FOLDER     puts tablescore on a Raspberry Pi's card, and installs nothing here
python3 run.py test            the tests; further arguments go to pytest
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Does nothing unless the project's requirements or its folder have changed."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = VENV / f"installed{extras}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing into .venv; this takes a minute, once.", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    subprocess.run(
        [PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"], cwd=ROOT, check=True, stdout=sys.stderr
    )
    stamp.write_text(wanted)


def main() -> None:
    if sys.argv[1:2] == ["card"]:
        from card import prepare

        sys.exit(prepare.main(sys.argv[2:]))
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("tablescore needs Python 3.11 or later.")
    testing = sys.argv[1:2] == ["test"]
    try:
        install("[test,heic]" if testing else "")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(
            f"Installing failed: {error}\nIt needs the internet once, and on Debian or Ubuntu: apt install python3-venv"
        )
    if testing:
        os.chdir(ROOT)
    command = [str(PYTHON), "-m", *(["pytest", *sys.argv[2:]] if testing else ["tablescore", *sys.argv[1:]])]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main()
