"""Times History, Players, Device and the exports with 30, 300 and 3,000 games, and the migration of old games.

python -m bench.history
"""

import os
import resource
import sqlite3
import statistics
import tempfile
import time
import tracemalloc
import zipfile
from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from random import Random

from werkzeug.test import Client

from bench.server import dealt_setup, next_move
from table.record import rows
from table.record.log import Game
from table.record.store import FILE_NAME, Games
from tablescore.commands.serve import Site

SAMPLES = Path(__file__).parent.parent / "tests" / "games" / "stored"
PAGES = ("/history", "/history/players", "/history/player?name=Guest+3", "/device")
EXPORTS = ("/api/games", "/api/history.csv", "/api/history.json")
DIFFERENT_GAMES = 6
VIEWS = 30
OLD_GAMES = 300
_ID_STEP = 100  # more than any sample's highest id


@cache
def _played() -> tuple[tempfile.TemporaryDirectory[str], list[Game]]:
    """Whole games of four, and the data directory that has them."""
    folder = tempfile.TemporaryDirectory()
    games = Games(Path(folder.name))
    played = []
    for seed in range(DIFFERENT_GAMES):
        game = games.get(games.create(dealt_setup(seed)))
        rng = Random(seed)
        while not game.state.over:
            game = games.add(game.id, next_move(game.state, rng))
        played.append(game)
    return folder, played


def fill(home: Path, count: int) -> None:
    """With copies of a few whole games of four."""
    folder, played = _played()
    (home / FILE_NAME).write_bytes((Path(folder.name) / FILE_NAME).read_bytes())
    with Games(home).database.writing() as db:
        for number in range(len(played), count):
            original = played[number % len(played)]
            copy = rows.insert(db, replace(original, id=0), None)
            query = "INSERT INTO events SELECT ?, version, at, key, body, result FROM events WHERE game = ?"
            db.execute(query, (copy.id, original.id))
            rows.save_outcome(db, copy)


def _fetch(client: Client, path: str) -> float:
    """The seconds of CPU that it took. The answer is read as a phone would, a piece at a time."""
    began = time.thread_time()
    with client.get(path) as response:
        size = sum(len(piece) for piece in response.iter_encoded())
    assert response.status_code == 200 and size
    return time.thread_time() - began


def _measure(home: Path) -> str:
    """The pages are opened while the check that follows a start is under way."""
    os.environ["TABLESCORE_HOME"] = str(home)
    options = Namespace(host="127.0.0.1", camera="none", button=None, led=None, demo=False, allow_host=[])
    with closing(Site(options, 8000)) as site:
        site.load()
        client = Client(site)
        times = {}
        for path in (*PAGES, *EXPORTS):
            times[path] = statistics.median(_fetch(client, path) for _ in range(VIEWS if path in PAGES else 3))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        lines = []
        for path, seconds in times.items():
            tracemalloc.start()
            _fetch(client, path)
            lines.append(f"  {path}: {1000 * seconds:.1f} ms, {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB")
            tracemalloc.stop()
    return "\n".join([*lines, f"  the process peaks at {peak} MB"])


def _migrate(home: Path, old_format: int) -> str:
    """Copies of the games that a release stored."""
    with zipfile.ZipFile(SAMPLES / f"backup-of-games-{old_format}.zip") as zipped:
        zipped.extract(FILE_NAME, home)
    with closing(sqlite3.connect(home / FILE_NAME)) as db, db:
        ids = [game_id for (game_id,) in db.execute("SELECT id FROM games")]
        for table, column in (("games", "id"), ("events", "game")):
            names = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))]
            copied = ", ".join({column: f"{column} + ?", "key": "NULL"}.get(name, name) for name in names)
            for number in range(len(ids), OLD_GAMES):
                copy, index = divmod(number, len(ids))
                query = f"INSERT INTO {table} SELECT {copied} FROM {table} WHERE {column} = ?"
                db.execute(query, (copy * _ID_STEP, ids[index]))
        (events,) = db.execute("SELECT count(*) FROM events").fetchone()
    began = time.process_time()
    assert not any(summary.damaged for summary in Games(home).summaries())
    return (
        f"migrating {OLD_GAMES} games of format {old_format}, with {events} events: {time.process_time() - began:.1f} s"
    )


def main() -> None:
    print("Times are medians of CPU, on the thread that does the work. Memory is the most that Python held for it.")
    for count in (30, 300, 3000):
        with tempfile.TemporaryDirectory() as folder:
            fill(home := Path(folder), count)
            print(f"{count} games, {(home / FILE_NAME).stat().st_size / 1e6:.0f} MB")
            with ProcessPoolExecutor(1, get_context("spawn")) as process:  # for a peak of its own
                print(process.submit(_measure, home).result(), flush=True)
    for old_format in (1, 2):
        with tempfile.TemporaryDirectory() as folder:
            print(_migrate(Path(folder), old_format), flush=True)


if __name__ == "__main__":
    main()
