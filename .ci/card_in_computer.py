"""What the owner's computer does to the card before each boot of `booted/from_card.py`."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# A version that passes its trial as root, and then spoils the games and stops.
SPOILER = """
import getpass, pathlib, time
if getpass.getuser() == "tablescore":
    pathlib.Path("/var/lib/tablescore/games.sqlite").write_text("spoilt")
    time.sleep(3)
    raise SystemExit("This version is broken.")
"""


def run_the_command(boot: Path, results: Path, added_code: str = "") -> None:
    """From a copy of the project, with only the standard library."""
    with tempfile.TemporaryDirectory() as folder:
        checkout = Path(shutil.copytree(ROOT, f"{folder}/checkout", ignore=shutil.ignore_patterns(".*", "__pycache__")))
        with open(checkout / "table/__init__.py", "a") as file:
            file.write(added_code)
        printed = subprocess.check_output([sys.executable, "-S", checkout / "run.py", "card", boot])
    (results / "printed").write_bytes(printed)


def main(number: str, boot: Path, results: Path) -> None:
    if number == "1":
        run_the_command(boot, results)
        program = boot / "tablescore/program.zip"
        program.write_bytes(program.read_bytes()[:100_000])  # as if the card was pulled out too soon
    elif number == "2":
        run_the_command(boot, results)
    elif number == "4":
        run_the_command(boot, results, SPOILER)
    elif number == "6":
        (boot / "tablescore-pin.txt").write_text("2468 1357\r\n", encoding="utf-16")
        run_the_command(boot, results, "\nNEWER = True\n")


main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
