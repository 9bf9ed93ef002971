"""Why a photo gave no reading, or no lesson."""

from collections.abc import Sequence

from scoring import fields
from scoring.errors import TablescoreError
from scoring.fields import Place

_MOST_CONTRADICTED = 0.25  # a share of the places


class BadPhoto(TablescoreError, ValueError):
    """The file is no usable picture."""


class Unreadable(TablescoreError):
    """The picture does not show the whole thing clearly. The message says what to do."""


class NotFound(Unreadable):
    """No whole grid was found. A player can still mark its corners."""


class Absent(NotFound):
    """Nothing like what was looked for is in the picture."""


class CutOff(NotFound):
    """The thing runs past the edge of the picture."""


class LessonRefused(TablescoreError):
    """The stated position contradicts the photo or the other lessons."""


def cut_off() -> CutOff:
    return CutOff("Part of it is cut off by the edge of the photo. Step back and take it again.")


def covered() -> NotFound:
    return NotFound("Something is in the way. Move hands and other things aside, and take it again.")


def refuse_contradictions(by_photo: Sequence[Place], by_lessons: Sequence[Place], places: int) -> None:
    """Raises LessonRefused if its photo, or the other lessons, contradict a lesson at too many of its `places`."""
    allowed = max(1, _MOST_CONTRADICTED * places)
    if len(by_photo) > allowed:
        raise LessonRefused(
            "The position does not match the photo at {place}, and at {count} more places. Check it, and which way is north.",
            place=fields.place_name(min(by_photo)),
            count=len(by_photo) - 1,
        )
    if len(by_lessons) > allowed:
        raise LessonRefused(
            "This contradicts the other lessons at {place}, and at {count} more places. Check the position, or forget the wrong lesson.",
            place=fields.place_name(min(by_lessons)),
            count=len(by_lessons) - 1,
        )
