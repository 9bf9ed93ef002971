"""A game of Pier 1 as JSON, for the log and for exports. Reading it back asks the rules nothing."""

from dataclasses import asdict
from typing import Any

from scoring.fields import Json
from scoring.pier import notation
from scoring.pier.position import Pier
from scoring.pier.settings import PierSettings
from table.model import Score
from table.pier.setup import PierSetup
from table.pier.state import COUNTERS, PierState, Placed, Step

_NOW = ("drawn", "turn", "level", "last", "stars", "stopped", "cut_short")
_PLAIN = ("card", "turn", "next_turn", "total", "fault")


def _step_json(step: Step) -> dict[str, Any]:
    return {name: getattr(step, name) for name in _PLAIN} | {
        "move": step.move and step.move.to_json(),
        "placed": step.placed and notation.rows_json(step.placed),
        "counters": step.counters,
        "after": {
            "rows": notation.rows_json(step.after.placed),
            **{name: getattr(step.after, name) for name in COUNTERS},
        },
    }


def stored(state: PierState) -> dict[str, Any]:
    """See `GamePart.stored`."""
    return {
        "setup": state.setup.to_json(),
        "now": {name: getattr(state, name) for name in _NOW},
        "score": asdict(state.scores[0]),
        **{f"step {index}": _step_json(step) for index, step in enumerate(state.steps)},
    }


def _placed(rows: list[str]) -> Placed:
    tokens = {(r, c): token for r, row in enumerate(rows) for c, token in enumerate(row.split())}
    return notation.from_tokens(tokens)


def _counters(data: Json) -> dict[str, Any]:
    return {name: tuple(data[name]) if name == "markers" else data[name] for name in COUNTERS if name in data}


def _step(data: Json, before: Pier | None, settings: PierSettings) -> Step:
    after = Pier({}, tracks=settings.tracks, rules=settings.rules, **_counters(data["after"]))
    return Step(
        move=data["move"] and notation.parse_move(data["move"]),
        placed=data["placed"] and _placed(data["placed"]),
        counters=_counters(data["counters"]),
        before=before,
        after=after.with_cards(_placed(data["after"]["rows"])),
        **{name: data[name] for name in _PLAIN},
    )


def restored(data: Json) -> PierState:
    """See `GamePart.restored`."""
    given, steps = data["setup"], list[Step]()
    plain = {name: given[name] for name in ("first", "watched", "demo", "automatic", "level")}
    setup = PierSetup(
        tuple(given["names"]), PierSettings.parse(given["settings"]), deals=tuple(given["deals"]), **plain
    )
    while step := data.get(f"step {len(steps)}"):
        steps.append(_step(step, steps[-1].after if steps else None, setup.settings))
    return PierState(setup=setup, steps=tuple(steps), scores=(Score.restored(data["score"]),), **data["now"])


def exported(state: PierState) -> dict[str, Any]:
    """See `GamePart.exported`."""
    setup = state.setup.to_json() | {"level": state.level, "first": min(state.setup.first, state.last + 1)}
    return {"setup": setup, "positions": [notation.pier_json(pier) for pier in state.positions], "stars": state.stars}
