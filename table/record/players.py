"""Each player's record, and their names."""

from contextlib import suppress
from dataclasses import dataclass

from scoring.games import NAMES
from table.errors import DamagedGame, NoSuchGame
from table.names import clean_name, clean_names, same_name_key
from table.record.store import Games
from table.record.summary import Summary
from table.tracker.evidence import Said

_RECENT_GAMES = 50
_RECORDS = """SELECT (SELECT name FROM seats WHERE player = own.player ORDER BY game DESC LIMIT 1), * FROM (
    SELECT player, kind, variant, count(*), sum(won), max(total), avg(total), sum(marked)
    FROM seats WHERE total IS NOT NULL AND {condition} GROUP BY player, kind, variant
) AS own"""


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


def records(games: Games, name: str | None = None) -> list[Record]:
    """A record for each named player and game; or for each game of the player with this name."""
    condition, values = ("TRUE", []) if name is None else ("player = ?", [same_name_key(name)])
    with games.reading() as db:
        found = [Record(*row) for row in db.execute(_RECORDS.format(condition=condition), values)]
    return [record for record in found if record.game in NAMES]  # any other is damage that is yet to be mended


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
    old = same_name_key(clean_name(old))
    new = clean_name(new)
    found = games_of(games, old)
    for summary in found:
        clean_names([new if same_name_key(name) == old else name for name in summary.names])
    for summary in found:
        with suppress(DamagedGame, NoSuchGame):
            state = games.get(summary.id).state
            seats = zip(state.ids, state.setup.names, strict=True)
            games.add(summary.id, *(Said("name", new, seat) for seat, name in seats if same_name_key(name) == old))
    return len(found)
