"""What History and the exports show of a game. Both are stored with it, so that neither has to go through its log."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from table.record.dates import Dates
from table.record.log import OLD_SETUP, Game
from table.record.state import Result

EXPORT_FORMAT = 1
# Format 1 of the export gives every game's set-up the same fields, whether or not they apply to it.
_EXPORTED_SETUP: dict[str, Any] = {"side": "landlocked", "bonus": None, "house_rules": [], "level": 0}
_EXPORTED_SETTINGS = {
    "layouts": {},
    "fish": None,
    "deck": None,
    "rules": {"two_colour": "both", "inspectors_block_final": True},
}
_NOT_EXPORTED = ("use", "saved")


@dataclass(frozen=True)
class Summary(Result):
    """A game's result, and what History says beside it. A `damaged` one has only its id, and perhaps its dates."""

    id: int = 0
    started: str = ""
    ended: str | None = None
    utc_offset: int | None = None
    game: str = ""
    variant: str | int = ""
    starter: int | None = None
    on_screen: bool = False
    watched: bool = False
    demo: bool = False
    saved: bool = True
    over: bool = False  # no move is left, though a board may not have been seen
    damaged: bool = False

    @property
    def local_start(self) -> datetime:
        return Dates(self.started, utc_offset=self.utc_offset).local_start

    @property
    def is_listed(self) -> bool:
        """Whether it is in History."""
        return self.saved and not self.demo

    @property
    def counts(self) -> bool:
        """Whether the game belongs in records and averages."""
        return self.is_listed and self.is_decided and not self.cut_short

    @property
    def is_marked(self) -> bool:
        """Whether a total has a caveat."""
        return self.incomplete or self.doubtful or self.practice

    def to_json(self) -> dict[str, Any]:
        data = vars(self) | {"names": [self.name(seat) for seat in range(len(self.names))]}
        return {"kind": data.pop("game"), "incomplete": self.incomplete, **data}


def summary_of(game: Game) -> Summary:
    state = game.state
    setup = game.setup
    return Summary(
        **vars(state.result),
        id=game.id,
        started=game.dates.started,
        ended=game.dates.ended,
        utc_offset=game.dates.utc_offset,
        game=setup.game,
        variant=state.variant,
        starter=game.part.exported(state).get("starter"),
        on_screen=bool(setup.deals),
        watched=setup.watched,
        demo=setup.demo,
        saved=setup.saved,
        over=state.over,
    )


def export_of(game: Game) -> dict[str, Any]:
    """One game, for other programs. The positions are in the notation that `tablescore score` reads."""
    state = game.state
    result = game.state.result
    own = game.part.exported(game.state)
    unused = game.opening.get(OLD_SETUP, {})
    setup = _EXPORTED_SETUP | unused | own.pop("setup")
    setup["bonus"] = game.opening["setup"].get("bonus")  # as at the start; the positions have the goals set since
    setup["names"] = [result.name(seat) for seat in state.seats]
    setup["settings"] = _EXPORTED_SETTINGS | unused.get("settings", {}) | game.setup.settings.to_json()
    if not state.finished:
        setup["deals"] = []
    return own | {
        "format": EXPORT_FORMAT,
        "id": game.id,
        "started": game.dates.started,
        "ended": game.dates.ended,
        "setup": {name: value for name, value in setup.items() if name not in _NOT_EXPORTED},
        "events": game.exported_events,
        "finished": result.finished,
        "cut_short": result.cut_short,
        "doubtful": result.doubtful,
        "practice": result.practice,
        "totals": result.totals,
        "winners": result.winners,
        "incomplete": result.lacks,
        "stand_ins": state.stand_ins,
    }
