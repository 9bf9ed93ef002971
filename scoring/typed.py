"""Positions as people and programs really type them: JSON Lines, pretty-printed JSON, or bare grids."""

import io
import itertools
import json
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

from scoring import grids
from scoring.errors import BadInput

LONGEST = 100_000  # characters in a line, or in a form of several lines
_INVISIBLE = "\ufeff\u200b\x1a\n"  # at the ends of a line: marks from joined files, and DOS's end of file
_CURLED_QUOTES = str.maketrans("“”", '""')
Typed = Any | BadInput  # what a line or form holds, or why it holds nothing


def _lines(text: io.TextIOWrapper) -> Iterator[str]:
    """Each line as soon as it ends. One past the limit comes cut short."""
    while line := text.readline(LONGEST + 1):
        if len(line.rstrip("\n")) <= LONGEST:
            yield line.strip(_INVISIBLE)
            continue
        yield line
        while line and not line.endswith("\n"):
            line = text.readline(LONGEST)


def _wrong_encoding(text: str) -> BadInput | None:
    if "\ufffd" in text or "\0" in text:
        return BadInput("The text's encoding is neither UTF-8 nor UTF-16. Save it again as UTF-8.")
    return None


def _opens_json(line: str) -> bool:
    return line.lstrip(_INVISIBLE + " \t").startswith(("{", "[", "｛", "［"))


def _loads(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError:
        # Phones and word processors curl quotes and widen punctuation.
        return json.loads(unicodedata.normalize("NFKC", text).translate(_CURLED_QUOTES))


def _json(text: str) -> Typed:
    if len(text) > LONGEST:
        return BadInput("The line is over the limit of {most} characters.", most=LONGEST)
    if undecoded := _wrong_encoding(text):
        return undecoded
    try:
        value = _loads(text)
    except json.JSONDecodeError as error:
        return BadInput(
            "Not JSON: {cause} at line {line}, column {column}.", cause=error.msg, line=error.lineno, column=error.colno
        )
    except RecursionError:
        return BadInput("The JSON is nested too deeply.")
    except ValueError:
        return BadInput("The JSON holds an enormous number.")
    is_rows_alone = isinstance(value, list) and value and isinstance(value[0], str)
    return {"rows": value} if is_rows_alone else value


def _is_unfinished_json(line: str) -> bool:
    try:
        _loads(line)
    except json.JSONDecodeError as error:
        return _opens_json(line) and error.pos >= len(error.doc.rstrip())
    except (RecursionError, ValueError):
        pass
    return False


def _gather(lines: Iterable[str]) -> tuple[list[str], bool]:
    """The first of the lines, up to the limit, and whether they are all."""
    held = []
    size = 0
    for line in lines:
        held.append(line)
        if (size := size + len(line) + 1) > LONGEST:
            return held, False
    return held, True


def _line_by_line(lines: Iterable[str]) -> Iterator[Typed]:
    return (_json(line) for line in lines if line.strip())


def _pretty_json(lines: Iterator[str]) -> Iterator[Typed]:
    """One object over several lines, or else JSON Lines of which the first is cut short."""
    held, complete = _gather(lines)
    whole = _json("\n".join(held))
    if complete and not (isinstance(whole, BadInput) and any(isinstance(one, dict) for one in _line_by_line(held))):
        yield whole
    else:
        yield from _line_by_line(itertools.chain(held, lines))


def _bare_grids(lines: Iterator[str]) -> Iterator[Typed]:
    held, complete = _gather(lines)
    if any(line.lstrip().startswith("{") for line in held):
        yield from _line_by_line(itertools.chain(held, lines))
    elif not complete:
        yield BadInput("The grid is over the limit of {most} characters.", most=LONGEST)
    elif error := _wrong_encoding("".join(held)):
        yield error
    else:
        yield from grids.read(held)


def positions(stream: io.BufferedReader) -> Iterator[Typed]:
    """Everything in the stream. A line that stands alone is given before the next is waited for."""
    arrived = stream.peek()
    encoding = json.detect_encoding(arrived)
    # Only what has already arrived can show that a first line is a title: a program may be waiting for its answer.
    opening = arrived.decode(encoding, errors="replace").strip().splitlines()
    grid_follows = not any(map(_opens_json, opening)) and any(
        grids.is_row(line) or _wrong_encoding(line) for line in opening[1:]
    )
    lines = _lines(io.TextIOWrapper(stream, encoding, errors="replace"))
    for first in lines:
        if not first.strip(" "):
            continue
        rest = itertools.chain([first], lines)
        if len(first) > LONGEST or (_opens_json(first) and not _is_unfinished_json(first)):
            yield from _line_by_line(rest)
        elif _opens_json(first):
            yield from _pretty_json(rest)
        elif grid_follows or grids.is_row(first):
            yield from _bare_grids(rest)
        else:
            yield from _line_by_line([first])


def all_positions(data: bytes) -> Iterator[Any]:
    """Raises BadInput at the first bad line."""
    for found in positions(io.BufferedReader(io.BytesIO(data))):
        if isinstance(found, BadInput):
            raise found
        yield found


def one_position(data: bytes) -> Any:
    """The only position in `data`. Raises BadInput."""
    found = list(itertools.islice(all_positions(data), 2))
    if len(found) != 1:
        raise BadInput("Give exactly one position.")
    return found[0]
