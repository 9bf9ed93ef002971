"""Times the Device page, the check for damage and a backup, with 30, 300 and 3,000 games.

python -m bench.upkeep
"""

import os
import resource
import sqlite3
import statistics
import tempfile
import time
import zipfile
from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

from werkzeug.test import Client

from table import backup
from tablescore.commands.serve import Site
from web.services import Services

SAMPLE = Path(__file__).parent.parent / "tests" / "games" / "stored" / "games-1.zip"
VIEWS = 30
_ID_STEP = 100  # more than the sample's highest id


def _fill(home: Path, count: int) -> None:
    """With copies of the sample's games, in today's format."""
    with zipfile.ZipFile(SAMPLE) as zipped:
        zipped.extract("games.sqlite", home)
    ids = Services.at(home).games.ids()
    with closing(sqlite3.connect(home / "games.sqlite")) as db, db:
        for (table,) in db.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'sqlite_sequence'"
        ).fetchall():
            game = "id" if table == "games" else "game"
            columns = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))]
            copied = ", ".join({game: f"{game} + ?", "key": "NULL"}.get(name, name) for name in columns)
            for number in range(len(ids), count):
                copy, index = divmod(number, len(ids))
                db.execute(
                    f"INSERT INTO {table} SELECT {copied} FROM {table} WHERE {game} = ?", (copy * _ID_STEP, ids[index])
                )


def _measure(count: int) -> str:
    """The page is opened while the check that follows a start is under way."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TABLESCORE_HOME"] = folder
        _fill(home := Path(folder), count)
        options = Namespace(host="127.0.0.1", camera="none", button=None, led=None, demo=False, allow_host=[])
        with closing(Site(options, 8000)) as site:
            site.load()
            views = []
            for _ in range(VIEWS):
                began = time.thread_time()
                assert Client(site).get("/device").status_code == 200
                views.append(time.thread_time() - began)
        inspector = Services.at(home).upkeep
        began = time.thread_time()
        inspector.inspect()
        assert not inspector.problems()
        checked = time.thread_time()
        backup.backup(home, home / "backup.zip")
        return (
            f"{count} games, {(home / 'games.sqlite').stat().st_size / 1e6:.0f} MB:"
            f" Device page {1000 * statistics.median(views):.1f} ms; whole check {checked - began:.1f} s;"
            f" backup {time.thread_time() - checked:.1f} s, {(home / 'backup.zip').stat().st_size / 1e6:.1f} MB;"
            f" peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB"
        )


def main() -> None:
    print("Times are of CPU, on the thread that does the work.")
    for count in (30, 300, 3000):
        with ProcessPoolExecutor(1) as process:  # for a peak of its own
            print(process.submit(_measure, count).result(), flush=True)


if __name__ == "__main__":
    main()
