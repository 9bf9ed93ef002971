"""Past games: their summaries, each player's record, and the exports."""

import csv
import io
import itertools
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from statistics import fmean
from typing import Any
from urllib.parse import quote

from table.log import OLD_SETUP, Game
from table.names import shown_name
from table.protocol import part_for

EXPORT_FORMAT = 1
# Format 1 of the export gives every game's set-up the same fields, whether or not they apply to it.
_EXPORTED_SETUP: dict[str, Any] = {"side": "landlocked", "bonus": None, "house_rules": [], "level": 0}
_EXPORTED_SETTINGS = {
    "layouts": {},
    "fish": None,
    "deck": None,
    "rules": {"two_colour": "both", "inspectors_block_final": True},
}
_BG_STATS = "https://app.bgstatsapp.com/createPlay.html?data="


@dataclass(frozen=True)
class Summary:
    """What the history shows of a game. A `damaged` one has only its id and dates.

    `parts` has each seat's points by part of the score. It is `incomplete` if a total leaves something out,
    and `doubtful` if it rests on a guess of the camera's.
    """

    id: int
    started: str
    ended: str | None
    game: str = ""
    variant: str | int = ""
    names: Sequence[str] = ()
    totals: Sequence[int] = ()
    parts: Sequence[Mapping[str, int]] = ()
    winners: Sequence[int] = ()
    finished: bool = False
    cut_short: bool = False
    incomplete: bool = False
    doubtful: bool = False
    on_screen: bool = False
    watched: bool = False
    demo: bool = False
    damaged: bool = False

    def name(self, seat: int) -> str:
        """A seat's name, or "Player 2" while it has none."""
        return shown_name(self.names, seat)

    @property
    def counts(self) -> bool:
        """Whether the game belongs in records and averages."""
        return self.finished and not self.cut_short and not self.demo

    def to_json(self) -> dict[str, Any]:
        data = asdict(self) | {"names": [self.name(seat) for seat in range(len(self.names))]}
        return {"kind": data.pop("game"), **data}


def summary_json(game: Game) -> dict[str, Any]:
    """The fields of a game's `Summary` that follow from its log."""
    state, setup = game.state, game.setup
    return {
        "game": setup.game,
        "variant": state.variant,
        "names": setup.names,
        "totals": state.totals,
        "parts": [score.parts for score in state.scores],
        "winners": state.winners if state.finished else [],
        "finished": state.finished,
        "cut_short": state.cut_short,
        "incomplete": any(score.incomplete for score in state.scores),
        "doubtful": game.doubtful,
        "on_screen": bool(setup.deals),
        "watched": setup.watched,
        "demo": setup.demo,
    }


def export_json(game: Game) -> dict[str, Any]:
    """A game's export, but for its events. The positions are in the notation that `tablescore score` reads."""
    state, own = game.state, game.part.exported(game.state)
    unused = game.opening.get(OLD_SETUP, {})
    setup = _EXPORTED_SETUP | unused | own.pop("setup")
    setup["bonus"] = game.opening["setup"].get("bonus")  # as at the start; the positions have the goals set since
    setup["names"] = [game.setup.name(seat) for seat in state.seats]
    setup["settings"] = _EXPORTED_SETTINGS | unused.get("settings", {}) | game.setup.settings.to_json()
    if not state.finished:
        setup["deals"] = []
    return own | {
        "format": EXPORT_FORMAT,
        "id": game.id,
        "started": game.started,
        "ended": game.ended,
        "finished": state.finished,
        "cut_short": state.cut_short,
        "doubtful": game.doubtful,
        "setup": setup,
        "totals": state.totals,
        "winners": state.winners if state.finished else [],
        "incomplete": [score.incomplete for score in state.scores],
        "stand_ins": state.stand_ins,
    }


@dataclass(frozen=True)
class Record:
    """One player's full games, oldest first. `group` is the variant, where a game's variants do not compare.

    `wins` counts games against others, shared wins too. `parts` has the average points by part of the score.
    """

    name: str
    game: str
    group: str | int | None
    totals: list[int]
    wins: int
    parts: dict[str, float]

    @property
    def average(self) -> float:
        return fmean(self.totals)


@dataclass(frozen=True)
class Rivalry:
    """How often each of two players has finished ahead of the other, at one game."""

    game: str
    names: tuple[str, str]
    wins: tuple[int, int]
    draws: int


def _spellings(summaries: Iterable[Summary]) -> dict[str, str]:
    """Each name as it was last spelled, by its lower case; the latest players first."""
    spellings: dict[str, str] = {}
    for summary in sorted(summaries, key=lambda summary: -summary.id):
        for name in summary.names:
            if name and not summary.demo:
                spellings.setdefault(name.casefold(), name)
    return spellings


def known_names(summaries: Iterable[Summary]) -> list[str]:
    """Everyone who has played, the latest first."""
    return list(_spellings(summaries).values())


def last_players(summaries: Iterable[Summary], game: str) -> list[str]:
    """The names at the latest table of this game that had any, by seat."""
    named = [summary for summary in summaries if summary.game == game and any(summary.names) and not summary.demo]
    return list(max(named, key=lambda summary: summary.id).names) if named else []


def records(summaries: Sequence[Summary]) -> list[Record]:
    """A record for each named player and game."""
    played = defaultdict(list)
    for summary in sorted((summary for summary in summaries if summary.counts), key=lambda summary: summary.id):
        group = None if part_for(summary.game).variants_compare else summary.variant
        for seat, name in enumerate(summary.names):
            if name:
                played[name.casefold(), summary.game, group].append((summary, seat))
    found, spellings = [], _spellings(summaries)
    for (name, game, group), seats in sorted(played.items(), key=lambda item: str(item[0])):
        totals = [summary.totals[seat] for summary, seat in seats]
        wins = sum(seat in summary.winners and len(summary.names) > 1 for summary, seat in seats)
        parts = [summary.parts[seat] for summary, seat in seats]
        averages = {part: fmean(points.get(part, 0) for points in parts) for part in parts[-1]}
        found.append(Record(spellings[name], game, group, totals, wins, averages))
    return found


def _standing(summary: Summary, seat: int) -> tuple[bool, int]:
    """Orders the seats of a game. The winner is ahead even on equal points, having won the tie-break."""
    return seat in summary.winners, summary.totals[seat]


def head_to_head(summaries: Sequence[Summary]) -> list[Rivalry]:
    """Each pair who have played a full game together, the most frequent first."""
    ahead: dict[tuple[str, str, str], Counter[str | None]] = defaultdict(Counter)
    for summary in (summary for summary in summaries if summary.counts):
        standings = {name.casefold(): _standing(summary, seat) for seat, name in enumerate(summary.names) if name}
        for one, other in itertools.combinations(sorted(standings), 2):
            leader = None if standings[one] == standings[other] else max(one, other, key=standings.__getitem__)
            ahead[summary.game, one, other][leader] += 1
    spellings = _spellings(summaries)
    return [
        Rivalry(game, (spellings[one], spellings[other]), (counts[one], counts[other]), counts[None])
        for (game, one, other), counts in sorted(ahead.items(), key=lambda item: (-item[1].total(), item[0]))
    ]


def _as_text(name: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return "'" + name if name.startswith(tuple("=+-@＝＋－＠")) else name


def as_csv(summaries: Iterable[Summary]) -> str:
    """One row per player per game. The byte-order mark makes Excel read it as UTF-8."""
    sheet = io.StringIO()
    writer = csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["game", "started", "kind", "variant", "finished", "player", "total", "winner", "cut_short"])
    for summary in summaries:
        about = [summary.id, summary.started, summary.game, summary.variant, int(summary.finished)]
        for seat, total in enumerate(summary.totals):
            player = [_as_text(summary.name(seat)), total, int(seat in summary.winners)]
            writer.writerow([*about, *player, int(summary.cut_short)])
    return "\ufeff" + sheet.getvalue()


def bg_stats_link(summary: Summary) -> str:
    """An address that hands a finished game to the BG Stats app."""
    part, seats = part_for(summary.game), range(len(summary.names))
    started, ended = (datetime.fromisoformat(moment) for moment in (summary.started, summary.ended or summary.started))
    game = {"name": part.title, "sourceGameId": part.name, "highestWins": True}
    players = [
        {
            "name": summary.name(seat),
            "sourcePlayerId": summary.name(seat).casefold(),
            "score": summary.totals[seat],
            "winner": seat in summary.winners and len(seats) > 1,
            "rank": 1 + sum(_standing(summary, other) > _standing(summary, seat) for other in seats),
        }
        for seat in seats
    ]
    play: dict[str, Any] = {
        "sourceName": "tablescore",
        "sourcePlayId": f"{summary.id}-{started:%Y%m%d%H%M%S}",  # an id alone is used again in another data directory
        "playDate": f"{ended:%Y-%m-%d %H:%M:%S}",
        "board": str(summary.variant),
        "game": game | {"bggId": part.catalogue_id} if part.catalogue_id else game,
        "players": players,
    }
    if (minutes := round((ended - started).total_seconds() / 60)) > 0:
        play["durationMin"] = minutes
    return _BG_STATS + quote(json.dumps(play, separators=(",", ":")), safe="")
