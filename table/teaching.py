"""What the reader may learn from a photo that a person has checked: only what they vouched for."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from scoring.fields import Json, Place
from table.seen import turned_place, turned_rows
from vision.reader import Reader

Purpose = Literal["score", "correction", "lesson"]


@dataclass(frozen=True)
class Checked:
    """A reading after a person has been over it.

    `unsure` is the reader's. `rows` are the person's, and `looked_at` the places that they set or
    confirmed. `bonus` holds goals that they set themselves: never a default, or tiles that the app dealt.
    """

    subject: str
    unsure: Collection[Place]
    rows: Sequence[str]
    looked_at: Collection[Place]
    bonus: Json | None = None


def vouched_places(checked: Checked, purpose: Purpose) -> set[Place] | None:
    """The places that may be learned; None for all of them.

    While only scoring, a change to a place that was read beyond doubt may be a what-if, so it does not count.
    """
    if purpose == "lesson":
        return None
    return set(checked.looked_at) & set(checked.unsure) if purpose == "score" else set(checked.looked_at)


def learn(
    reader: Reader, picture: np.ndarray, checked: Checked, purpose: Purpose, quarters: int = 0, **where: Any
) -> int | None:
    """Teaches what was vouched for, and returns the lesson's id; None if there was nothing to teach.

    `quarters` is how far the rows were turned from the way that they were read. `where` says where the thing is
    in the picture, as `Reader.teach` takes it. Raises LessonRefused. It belongs in the worker.
    """
    vouched = vouched_places(checked, purpose)
    if vouched == set() and not checked.bonus:
        return None
    truth: dict[str, Any] = {"rows": list(turned_rows(checked.rows, -quarters) if quarters else checked.rows)}
    if checked.bonus:
        truth["bonus"] = checked.bonus
    places = None if vouched is None else {turned_place(place, checked.rows, -quarters) for place in vouched}
    source = "lesson" if purpose == "lesson" else "correction"
    return reader.teach(picture, checked.subject, truth, source=source, vouched=places, **where)
