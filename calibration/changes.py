"""Changes to the owner's copy, each of which can be undone, and done again.

Undoing a change swaps the values that it keeps with those in force, so no value is ever lost.
A value is named by its path: the name of a document of the profile, and then keys, joined by dots.
"""

import sqlite3
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from calibration import lessons
from calibration.profile import Profile
from scoring.errors import BadInput

_PREFIX = "change "  # each is a document of the profile, with this and its number for a name


@dataclass(frozen=True)
class Change:
    """`values` are those that are not in force: the earlier ones or, once it is `undone`, its own. None is no value."""

    number: int
    values: dict[str, Any]
    added: list[int] = field(default_factory=list)  # lessons
    forgotten: list[int] = field(default_factory=list)
    imported: bool = False
    undone: bool = False


def value(profile: Profile, path: str) -> Any:
    """What the owner has entered at this path; None if nothing."""
    return within(profile.document(path.partition(".")[0], dict), path)


def within(document: Any, path: str) -> Any:
    """The value at a path, given the document that the path starts with; None if there is none."""
    for key in path.split(".")[1:]:
        document = (document or {}).get(key)
    return document


def _swap(profile: Profile, db: sqlite3.Connection, values: Mapping[str, Any]) -> dict[str, Any]:
    """Puts these values in force, and returns those that they replaced."""
    replaced = {}
    for path, new in values.items():
        name, *keys, last = path.split(".")
        document = holder = profile.read(db, name, dict) or {}
        for key in keys:
            holder = holder.setdefault(key, {})
        replaced[path] = holder.pop(last, None)
        if new is not None:
            holder[last] = new
        profile.write(db, name, document)
    return replaced


def _numbers(db: sqlite3.Connection) -> list[int]:
    """Newest first. Mending a damaged profile can leave gaps."""
    names = db.execute("SELECT name FROM documents WHERE name GLOB ?", (f"{_PREFIX}[0-9]*",))
    return sorted((int(name.removeprefix(_PREFIX)) for (name,) in names), reverse=True)


def _read(profile: Profile, db: sqlite3.Connection, number: int) -> Change:
    change = profile.read(db, f"{_PREFIX}{number}", lambda data: Change(**data))
    if not change:
        raise BadInput("There is no change {number}.", number=number)
    return change


def make(
    profile: Profile,
    values: Mapping[str, Any],
    forget: Collection[int] = (),
    imported: Collection[lessons.NewLesson] | None = None,
) -> int:
    """Sets values, forgets lessons and adds those of a copy file, all or nothing. Returns the change's number."""
    with profile.database.writing() as db:
        number = max(_numbers(db), default=0) + 1
        added = [lessons.add(db, lesson) for lesson in imported or ()]
        for lesson in forget:
            lessons.forget(db, lesson)
        change = Change(number, _swap(profile, db, values), added, list(forget), imported is not None)
        profile.write(db, f"{_PREFIX}{number}", asdict(change))
    return number


def set_undone(profile: Profile, number: int, undone: bool) -> None:
    """Undoes a change, or does it again. Asking twice does no more than asking once. Raises BadInput."""
    with profile.database.writing() as db:
        change = _read(profile, db, number)
        if change.undone != undone:
            for lesson in change.added if undone else change.forgotten:
                with suppress(BadInput):  # it has been forgotten since
                    lessons.forget(db, lesson)
            for lesson in change.forgotten if undone else change.added:
                lessons.bring_back(db, lesson)
            swapped = replace(change, values=_swap(profile, db, change.values), undone=undone)
            profile.write(db, f"{_PREFIX}{number}", asdict(swapped))


def latest(profile: Profile, count: int, skip: int = 0) -> list[Change]:
    """Newest first."""
    with profile.database.reading() as db:
        return [_read(profile, db, number) for number in _numbers(db)[skip : skip + count]]
