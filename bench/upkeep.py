"""Times the Device page, the check for damage and a backup, with 30, 300 and 3,000 games.

python -m bench.upkeep
"""

import os
import resource
import statistics
import tempfile
import time
from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

from werkzeug.test import Client

from bench.history import fill
from table import backup
from tablescore.commands.serve import Site
from web.services import Services

VIEWS = 30


def _measure(count: int) -> str:
    """The page is opened while the check that follows a start is under way."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TABLESCORE_HOME"] = folder
        fill(home := Path(folder), count)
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
