"""One owner's set-up as a file for other owners: what they entered from the box, and their lessons' cropped pieces.

It is JSON: `tablescore` is "copy", then `format`, `settings`, `lessons`, and `sha256`, which covers those two.
"""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from calibration import changes, checks
from calibration.lessons import NewLesson
from calibration.profile import Profile
from scoring import fields, games
from scoring.errors import BadInput
from scoring.questions import SUBJECTS
from vision import crops

FORMAT = 1
NAME = "tablescore-copy.json"
MOST_BYTES = 10_000_000
MOST_LESSONS = 72
_PATHS = (
    "settings.fish",
    "settings.deck",
    "settings.rules",
    "settings.layouts.landlocked",
    "settings.layouts.beachfront",
)
_ROOM_FOR_SETTINGS = 20_000  # bytes
_MOST_ITEMS = 100_000  # parsed, a file of nothing but small lists would take forty times its size


@dataclass(frozen=True)
class Copy:
    """`settings` are by their paths in `calibration.changes`. A copy with nothing in it is false."""

    settings: dict[str, Any]
    lessons: list[NewLesson]

    def __bool__(self) -> bool:
        return bool(self.settings or self.lessons)


def too_large() -> BadInput:
    return BadInput("That file is over {limit} MB, so it is not a copy file.", limit=MOST_BYTES // 10**6)


def _foreign() -> BadInput:
    return BadInput("That is not a copy file. Choose one that was saved from Your copy, such as {name}.", name=NAME)


def _damaged() -> BadInput:
    return BadInput("That copy file is damaged, cut short or edited. Get it again from its owner.")


def _digest(settings: object, lessons: object) -> str:
    """Of the values and not their spelling, so that other line endings or indents do no harm."""
    return hashlib.sha256(json.dumps([settings, lessons], sort_keys=True).encode()).hexdigest()


def _shared_lessons(profile: Profile) -> list[dict[str, Any]]:
    """Those that the reader consults. If they would not all fit, corrections and older lessons are left out."""
    consulted = {lesson for subject in SUBJECTS for lesson in profile.lessons.consulted(subject)}
    lessons = [lesson for lesson in profile.lessons.all() if lesson.id in consulted]
    room = MOST_BYTES - _ROOM_FOR_SETTINGS
    kept = {}
    for lesson in sorted(lessons, key=lambda one: (one.source == "correction", -one.id))[:MOST_LESSONS]:
        data = crops.as_data(profile, lesson)
        room -= len(json.dumps(data))
        if data and room >= 0:
            kept[lesson.id] = data
    return [kept[number] for number in sorted(kept)]


def export(profile: Profile) -> bytes:
    """Raises BadInput if there is nothing to share."""
    entered = profile.document("settings", dict) or {}
    settings = {name: value for name, value in entered.items() if value}
    lessons = _shared_lessons(profile)
    if not settings and not lessons:
        raise BadInput("There is nothing to share yet. Check your copy first.")
    whole = {"tablescore": "copy", "format": FORMAT, "settings": settings, "lessons": lessons}
    return json.dumps(whole | {"sha256": _digest(settings, lessons)}).encode()


def _clean_settings(given: fields.Json) -> dict[str, Any]:
    """Only values that the rules have parsed and written out again reach the profile."""
    clean: dict[str, Any] = {}
    for game in games.parts_in("scoring").values():
        clean |= game.settings_type.parse({**given, "stand_ins": None}).spelled_out()
    return {path: changes.within(clean, path) for path in _PATHS if changes.within(given, path) is not None}


def _loaded(data: bytes) -> fields.Json:
    if len(data) > MOST_BYTES:
        raise too_large()
    if sum(map(data.count, (b",", b"[", b"{"))) > _MOST_ITEMS:
        raise _foreign()
    try:
        whole = json.loads(data)
    except (RecursionError, ValueError) as error:
        raise (_damaged() if b'"tablescore"' in data[:100] else _foreign()) from error
    if not isinstance(whole, dict) or whole.get("tablescore") != "copy":
        raise _foreign()
    return whole


def parse(data: bytes) -> Copy:
    """Checks all of a file, and stores nothing. Raises BadInput."""
    whole = _loaded(data)
    if type(found := whole.get("format")) is int and found > FORMAT:
        raise BadInput("That copy file comes from a newer tablescore. Upgrade to open it.")
    if found != FORMAT or whole.get("sha256") != _digest(whole.get("settings"), whole.get("lessons")):
        raise _damaged()
    try:
        settings = _clean_settings(fields.mapping(whole.get("settings"), "settings"))
        lessons = [crops.from_data(one) for one in fields.listed(whole.get("lessons"), "lessons", 0, MOST_LESSONS)]
    except BadInput as error:
        raise BadInput("That copy file cannot be used. {reason}", reason=error.phrase) from error
    return Copy(settings, lessons)


def news(profile: Profile, copy: Copy) -> Copy:
    """The part of a copy that the profile does not have already."""
    own = [crops.from_data(data) for data in _shared_lessons(profile)]
    settings = {path: value for path, value in copy.settings.items() if value != changes.value(profile, path)}
    return Copy(settings, [lesson for lesson in copy.lessons if lesson not in own])


def take_in(profile: Profile, copy: Copy) -> int:
    """One change, whose number is returned. Whatever it has lessons about is then to be checked again."""
    unchecked = {f"{checks.DOCUMENT}.{lesson.subject}": None for lesson in copy.lessons}
    return changes.make(profile, copy.settings | unchecked, imported=copy.lessons)
