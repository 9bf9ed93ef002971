"""Times the migration of 300 games of format 1, and their JSON export.

python -m bench.history
"""

import json
import sqlite3
import tempfile
import time
import zipfile
from contextlib import closing
from pathlib import Path

from table.record.store import FILE_NAME, Games

SAMPLE = Path(__file__).parent.parent / "tests" / "games" / "stored" / "games-1.zip"
COPIES = 25  # of the sample's twelve games
_ID_STEP = 100  # more than the sample's highest id


def _fill(home: Path) -> None:
    with zipfile.ZipFile(SAMPLE) as zipped:
        zipped.extract(FILE_NAME, home)
    with closing(sqlite3.connect(home / FILE_NAME)) as db, db:
        for shift in range(_ID_STEP, COPIES * _ID_STEP, _ID_STEP):
            values = shift, _ID_STEP
            db.execute("INSERT INTO games SELECT id + ?, started, NULL, summary, setup FROM games WHERE id < ?", values)
            db.execute("INSERT INTO events SELECT game + ?, version, at, key, body FROM events WHERE game < ?", values)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        _fill(home := Path(folder))
        began = time.process_time()
        count = len(Games(home).summaries())
        migrated = time.process_time()
        exports = Games(home).export_all()
        json.dumps(exports)
        exported = time.process_time()
    print(f"{count} games, {sum(len(export['events']) for export in exports)} events")
    print(f"migration: {migrated - began:.1f} s of CPU; JSON export: {exported - migrated:.2f} s of CPU")


if __name__ == "__main__":
    main()
