"""Why a photo gave no reading, or no lesson."""

from scoring.errors import TablescoreError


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


def too_small() -> Unreadable:
    return Unreadable("The pieces are too small in the photo. Move closer.")


def covered() -> NotFound:
    return NotFound("Something is in the way. Move hands and other things aside, and take it again.")
