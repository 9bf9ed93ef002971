"""Which boards this phone is scoring together."""

from dataclasses import dataclass, replace

from flask import url_for

from scoring.city.pieces import MAX_PLAYERS
from scoring.errors import BadInput
from web import memory, saving, sightings
from web.sightings import Sighting

SLOTS = tuple(f"score-city-{n}" for n in range(MAX_PLAYERS))


@dataclass(frozen=True)
class ScoredTable:
    slots: tuple[str, ...] = ()


def slots() -> list[str]:
    """Those that hold its boards, in order."""
    return list(memory.recall("scored table", ScoredTable).slots)


def set_slots(in_use: list[str]) -> None:
    memory.keep("scored table", ScoredTable(tuple(sorted(set(in_use)))))


def _keep(slot: str, board: Sighting) -> None:
    sightings.keep(slot, replace(board, retake=url_for("front.score", retake=slot)))


def start(boards: list[Sighting]) -> None:
    """A new table, in place of the last."""
    _fill([], boards)
    saving.start_afresh("city")


def is_shown_by(boards: list[Sighting]) -> bool:
    """Whether these are the table's own boards, photographed again."""
    held = [sightings.recall(slot) for slot in slots()]
    return len(held) == len(boards) and all(board.is_like(old) for board, old in zip(boards, held, strict=True))


def add(boards: list[Sighting]) -> None:
    """Raises BadInput if the table is full."""
    _fill(slots(), boards)


def _fill(in_use: list[str], boards: list[Sighting]) -> None:
    free = [slot for slot in SLOTS if slot not in in_use]
    if len(boards) > len(free):
        raise BadInput("A table has at most four boards. Remove one, or start again from the front page.")
    for slot, board in zip(free, boards, strict=False):
        _keep(slot, board)
    set_slots(in_use + free[: len(boards)])


def retake(slot: str, boards: list[Sighting]) -> None:
    """A new photo of one board, or of all of them, keeps the names and what was said of the bonus tiles."""
    in_use = slots()
    retaken = [slot] if len(boards) == 1 else in_use
    if slot not in in_use or len(boards) != len(retaken):
        start(boards)
        return
    for one, board in zip(retaken, boards, strict=True):
        _keep(one, board.after(sightings.recall(one)))
