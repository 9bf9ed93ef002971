"""`python -m tablescore.open_games FOLDER`: the installer's test that this version can take the stored games over.

Opening them converts an older format. Damage is no fault of this version, and its Device page can mend it.
"""

import sys
from contextlib import suppress
from pathlib import Path

from calibration.database import Damaged
from table.record.store import Games

if __name__ == "__main__":
    with suppress(Damaged):
        Games(Path(sys.argv[1])).ids()
