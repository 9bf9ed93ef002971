"""What every command reads and prints in the same way."""

import io
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import cast

from scoring.errors import BadInput, TablescoreError
from scoring.fields import Json


@contextmanager
def open_input(name: str) -> Iterator[io.BufferedReader]:
    """A file, or standard input for "-". A failure to open or read it is raised as BadInput."""
    try:
        if name != "-":
            with open(name, "rb") as stream:
                yield stream
        elif sys.stdin is None:
            raise BadInput("Standard input is closed. Give the name of a file.")
        else:
            yield cast(io.BufferedReader, sys.stdin.buffer)
    except OSError as error:
        path = "standard input" if name == "-" else name
        raise BadInput("Cannot open {path}: {cause}.", path=path, cause=error.strerror) from error


def status(text: str) -> None:
    """A passing line on a terminal, which the next output replaces. Nothing elsewhere."""
    if sys.stderr and sys.stderr.isatty():
        print(f"\033[K{text}\r", end="", file=sys.stderr, flush=True)


def progress(names: Sequence[str]) -> Iterator[str]:
    """The names, with a count on the terminal if there are several."""
    for n, name in enumerate(names, start=1):
        if len(names) > 1:
            status(f"{n}/{len(names)}")
        yield name
    status("")


def report_error(error: TablescoreError, as_json: bool = False, source: Json | None = None) -> None:
    """`source` may name the `photo` that the error is about."""
    status("")
    if as_json:
        print(json.dumps({**(source or {}), "error": str(error)}), flush=True)
    else:
        print(f"{(source or {}).get('photo', 'tablescore')}: {error}", file=sys.stderr, flush=True)
