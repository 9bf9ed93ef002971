"""When a game was played. A Pi with no network may not know the time, so the players' phones are asked."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, timezone
from typing import Self


def as_text(moment: datetime) -> str:
    """ISO 8601, in UTC."""
    return moment.astimezone(UTC).isoformat(timespec="seconds")


def _later(moment: str, seconds: float) -> str:
    return as_text(datetime.fromisoformat(moment) + timedelta(seconds=seconds))


@dataclass(frozen=True)
class Dates:
    """Until a phone has acted on the game, it has no offsets, and its dates are by this machine's clock."""

    started: str = ""
    changed: str = ""  # when its log last grew
    ended: str | None = None
    clock_offset: float | None = None  # the seconds by which the phone was ahead of this machine
    utc_offset: int | None = None  # the minutes by which its time zone is ahead of UTC

    @classmethod
    def starting(cls, phone_time: datetime | None) -> Self:
        now = as_text(phone_time or datetime.now(UTC))
        return cls(now, now, clock_offset=0 if phone_time else None)

    @property
    def local_start(self) -> datetime:
        """In the players' time zone, or in this machine's if no phone has told theirs."""
        zone = None if self.utc_offset is None else timezone(timedelta(minutes=self.utc_offset))
        return datetime.fromisoformat(self.started).astimezone(zone)

    @property
    def now(self) -> datetime:
        """By the players' clock."""
        return datetime.now(UTC) + timedelta(seconds=self.clock_offset or 0)

    @property
    def idle_for(self) -> timedelta:
        return abs(self.now - datetime.fromisoformat(self.changed))

    def set_by(self, phone_time: datetime) -> Self:
        """By a phone's clock from now on. A finished game keeps the time zone that it was played in."""
        ahead = (phone_time - datetime.now(UTC)).total_seconds()
        zone = (phone_time.utcoffset() or timedelta()) // timedelta(minutes=1)
        keeps_its_zone = self.ended and self.utc_offset is not None
        shift = ahead if self.clock_offset is None else 0
        return replace(
            self,
            started=_later(self.started, shift),
            changed=_later(self.changed, shift),
            ended=self.ended and _later(self.ended, shift),
            clock_offset=ahead,
            utc_offset=self.utc_offset if keeps_its_zone else zone,
        )

    def changed_at(self, moment: str, finished: bool) -> Self:
        return replace(self, changed=moment, ended=(self.ended or moment) if finished else None)
