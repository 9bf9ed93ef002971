"""Runs the `sh` and `python` examples of the README and the docs, and those of `--help`."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tablescore import cli
from tests.examples import CITY, jpeg
from tests.phrases import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCKS = {
    f"{page.stem}-{n}": block
    for page in PAGES
    for n, block in enumerate(re.findall(r"```(sh|python)\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
}
BLOCKS["help"] = (
    "sh",
    "\n".join(text for name, text in cli.EXAMPLES.items() if name not in ("serve", "doctor", "follow")),
)


@pytest.mark.parametrize("name", BLOCKS)
def test_an_example_runs(name, tmp_path):
    (tmp_path / "board.jpg").write_bytes(jpeg("city"))
    (tmp_path / "board.txt").write_text("\n".join(CITY))
    language, text = BLOCKS[name]
    path = {"PATH": str(Path(sys.executable).parent) + os.pathsep + os.environ["PATH"]}
    command = ["sh", "-ec", text] if language == "sh" else [sys.executable, "-c", text]
    ran = subprocess.run(command, cwd=tmp_path, env=os.environ | path, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "") and ran.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        assert not heading or re.search(f"^#+ {heading.replace('-', ' ')}$", path.read_text("utf-8"), re.I | re.M)
