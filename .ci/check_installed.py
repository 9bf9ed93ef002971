"""Uses the `tablescore` beside this Python as an owner would, from a folder that has its own `web` and `vision`."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

COMMAND = Path(sys.executable).with_name("tablescore")
DRAW = """
from random import Random
from simulator.samples import example_picture
from vision.photo import encode
open("city.jpg", "wb").write(encode(example_picture("city", Random(1))))
"""


def fetch(url: str, language: str = "en") -> bytes:
    return build_opener(ProxyHandler({})).open(Request(url, headers={"Accept-Language": language})).read()


with tempfile.TemporaryDirectory() as folder:
    subprocess.run([sys.executable, "-I", "-c", DRAW], cwd=folder, check=True)
    for name in ("web", "vision"):
        Path(folder, name).mkdir()
        Path(folder, name, "__init__.py").write_text("raise SystemExit('the wrong package')")
    assert json.loads(subprocess.check_output([COMMAND, "score", "city.jpg", "--json"], cwd=folder))["total"] > 0
    for question in (
        {"rows": ["......"] * 6, "shake": ["HSP", "RRF", "HHS"], "round": 1},
        {"rows": ["R1 R2 R3", "B4 . R5", "B1 R6 B2"], "card": "R4", "deck": ["R1", "B3"]},
    ):
        assert b'"why"' in subprocess.check_output([COMMAND, "hint", "--json"], input=json.dumps(question).encode())
    serve = [COMMAND, "serve", "--demo", "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(serve, cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            address = server.stdout.readline().split()[-1].decode()
            assert b"The demo" in fetch(address + "camera") and "設定" in fetch(address, "zh-TW").decode()
            assert fetch(address + "all.js") and b"MB is free" in fetch(address + "device")
        finally:
            server.terminate()
print(f"{COMMAND} reads a photo, gives hints and serves the demo.")
