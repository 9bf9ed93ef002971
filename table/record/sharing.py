"""Results for other programs: a spreadsheet, and the BG Stats app."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any
from urllib.parse import quote

from table.names import same_name_key
from table.protocol import part_for
from table.record.summary import Summary

_BG_STATS = "https://app.bgstatsapp.com/createPlay.html?data="
_COLUMNS = ("game", "started", "kind", "variant", "finished", "player", "total", "winner", "cut_short", "caveats")


def _as_text(name: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return "'" + name if name.startswith(tuple("=+-@＝＋－＠")) else name


def caveats(summary: Summary, seat: int) -> list[str]:
    """What a total lacks, and whether it rests on a guess or on the practice set."""
    return [*summary.lacks[seat], *(mark for mark in ("doubtful", "practice") if getattr(summary, mark))]


def _line(cells: Iterable[Any]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    return line.getvalue()


def csv_lines(summaries: Iterable[Summary]) -> Iterator[str]:
    """One row for each player of each game. The byte-order mark makes Excel read it as UTF-8."""
    yield "\ufeff" + _line(_COLUMNS)
    for summary in summaries:
        if summary.damaged:
            continue
        about = [summary.id, summary.local_start.isoformat(), summary.game, summary.variant, int(summary.finished)]
        for seat, total in enumerate(summary.totals):
            player = [_as_text(summary.name(seat)), total, int(seat in summary.winners)]
            yield _line([*about, *player, int(summary.cut_short), " ".join(caveats(summary, seat))])


def bg_stats_link(summary: Summary) -> str:
    """An address that hands a decided game to the BG Stats app."""
    part = part_for(summary.game)
    seats = range(len(summary.names))
    started = datetime.fromisoformat(summary.started)
    ended = datetime.fromisoformat(summary.ended or summary.started)
    # The winner is ahead even on equal points, having won the tie-break.
    standings = [(seat in summary.winners, summary.totals[seat] or 0) for seat in seats]
    players = [
        {
            "name": summary.name(seat),
            "sourcePlayerId": same_name_key(summary.name(seat)),
            "score": summary.totals[seat],
            "winner": seat in summary.winners and len(seats) > 1,
            "startPlayer": seat == summary.starter,
            "rank": 1 + sum(other > standings[seat] for other in standings),
        }
        for seat in seats
    ]
    game = {"name": part.title, "sourceGameId": part.name, "highestWins": True, "noPoints": False}
    play: dict[str, Any] = {
        "sourceName": "tablescore",
        "sourcePlayId": f"{summary.id}-{started:%Y%m%d%H%M%S}",  # an id alone is used again in another data directory
        "playDate": f"{ended:%Y-%m-%d %H:%M:%S}",
        "board": f"{summary.variant} (practice set)" if summary.practice else str(summary.variant),
        "game": game | {"bggId": part.catalogue_id} if part.catalogue_id else game,
        "players": players,
    }
    if (minutes := round((ended - started).total_seconds() / 60)) > 0:
        play["durationMin"] = minutes
    return _BG_STATS + quote(json.dumps(play, separators=(",", ":")), safe="")
