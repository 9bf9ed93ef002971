"""For a machine that cannot boot a container: the installer and the installed command, with no systemd running."""

import json

from owner import INSTALLER, example_photos, run

run(INSTALLER, "--no-hotspot")
for photo, rows in example_photos().items():
    reading = json.loads(run("/opt/tablescore/venv/bin/tablescore", "read", photo.stem, photo, "--json"))
    assert reading["rows"] == rows, reading
print("ok    The installed command gives the right rows for a drop, a city and a pier.")
