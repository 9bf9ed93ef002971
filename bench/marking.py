"""Marks a reading against the truth, for the tests and the benchmarks."""

import itertools
from collections.abc import Sequence

from vision.reading import Reading, tokens_of
from vision.subjects import subjects

VERDICTS = ("exact", "marked", "refused", "silent")


def verdict(reading: Reading | None, rows: Sequence[str] | None) -> str:
    """One of VERDICTS. A wrong reading is "marked" if every wrong place is unsure, and else "silent".

    No `reading` is a refusal; no `rows` means that a refusal is the right answer.
    """
    if rows is None:
        return "exact" if not reading else "marked" if reading.unsure else "silent"
    if not reading:
        return "refused"
    truth, read = tokens_of(reading.subject, rows), reading.tokens
    if truth == read:
        return "exact"
    for down, across in itertools.chain([(0, 0)], subjects()[reading.subject].shifts(truth, read)):
        moved = {((r + down, c + across), token) for (r, c), token in truth.items()}
        if {place for place, _ in moved ^ read.items()} <= set(reading.unsure):
            return "marked"
    return "silent"
