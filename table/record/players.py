"""Each player's record, and their names."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from table.errors import DamagedGame
from table.names import clean_name, clean_names, same_name_key
from table.record.store import Games
from table.record.summary import Summary
from table.tracker.evidence import Said

_RECENT_GAMES = 50
# SQLite takes the bare column `name` from the row that has the highest `game`.
_RECORDS = """SELECT latest.name, own.* FROM (
    SELECT player, kind, variant, count(*), sum(won), max(total), avg(total), sum(marked)
    FROM seats WHERE total IS NOT NULL GROUP BY player, kind, variant
) AS own JOIN (SELECT player, name, max(game) FROM seats GROUP BY player) AS latest USING (player)"""


@dataclass(frozen=True)
class Record:
    """One player's whole games of one kind. It has a `variant` where a game's variants do not compare."""

    name: str  # as it was last spelled
    key: str
    game: str
    variant: str | int | None
    games: int
    wins: int  # against others, shared ones too
    highest: int
    average: float
    marked: int  # the games whose totals have a caveat


def records(games: Games) -> Sequence[Record]:
    """A record for each named player and game."""
    path = games.database.path
    return _records(games, (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None)


@lru_cache(maxsize=1)
def _records(games: Games, _written: object) -> Sequence[Record]:
    with games.reading() as db:
        return [Record(*row) for row in db.execute(_RECORDS)]


def games_of(games: Games, name: str, most: int = -1, skip: int = 0) -> list[Summary]:
    """Newest first."""
    own = "id IN (SELECT game FROM seats WHERE player = ? ORDER BY game DESC LIMIT ? OFFSET ?)"
    return games.summaries(own, same_name_key(name), most, skip)


def known_names(games: Games) -> list[str]:
    """Those who have played of late, the latest first."""
    names = (name for summary in games.summaries(most=_RECENT_GAMES) for name in summary.names if name)
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(same_name_key(name), name)
    return list(spellings.values())


def rename(games: Games, old: str, new: str) -> int:
    """Changes a name in every game, and returns how many there were. Raises BadInput if two in one would be the same."""
    old, new, found = same_name_key(clean_name(old)), clean_name(new), games_of(games, old)
    for summary in found:
        clean_names([new if same_name_key(name) == old else name for name in summary.names])
    for summary in found:
        with suppress(DamagedGame):
            state = games.get(summary.id).state
            seats = zip(state.ids, state.setup.names, strict=True)
            games.add(summary.id, *(Said("name", new, seat) for seat, name in seats if same_name_key(name) == old))
    return len(found)
