"""A game of Pier 1 as JSON, for the log and for exports. Reading it back asks the rules nothing."""

from dataclasses import asdict
from typing import Any

from scoring.fields import Json
from scoring.pier import notation
from scoring.pier.position import Pier
from scoring.pier.settings import PierSettings
from table.pier.setup import PierSetup
from table.pier.state import COUNTERS, PierState, Placed, Step
from table.record.state import Score, restored_setup, restored_state, stored_state

_NOW = ("drawn", "turn", "level", "last", "stopped", "cut_short", "markers_known")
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
    return stored_state(state) | {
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
    given = data["setup"]
    steps = list[Step]()
    score = Score(**data["score"])
    setup = PierSetup(settings=PierSettings.parse(given["settings"]), level=given["level"], **restored_setup(given))
    while step := data.get(f"step {len(steps)}"):
        steps.append(_step(step, steps[-1].after if steps else None, setup.settings))
    now = {"markers_known": "markers" not in score.incomplete, **data["now"]}  # format 2 lacks it
    now = {name: now[name] for name in _NOW}
    return PierState(setup=setup, steps=tuple(steps), scores=(score,), **now, **restored_state(data))


def events(state: PierState) -> list[Json]:
    """See `GamePart.events`."""
    found: list[Json] = []
    for step in state.steps:
        after = _step_json(step)["after"] | {"markers": list(step.after.markers)}
        if step.move:
            found.append({"type": "move", "turn": step.turn, "card": step.card, "move": step.move.to_json()})
        else:
            found.append({"type": "fix", "rows": after["rows"]} if step.placed else {"type": "counters"})
        found[-1] = {**found[-1], "position": after}
    return [*found, {"type": "draw", "turn": state.turn, "card": state.drawn}] if state.drawn else found


def exported(state: PierState) -> dict[str, Any]:
    """See `GamePart.exported`."""
    setup = state.setup.to_json() | {"level": state.level, "first": min(state.setup.first, state.last + 1)}
    positions = [notation.pier_json(state.pier)] if state.pier else []
    if positions and not (state.markers_known and state.markers_are_real):
        positions = [{name: value for name, value in positions[0].items() if name not in ("markers", "points")}]
    return {"setup": setup, "positions": positions, "stars": state.stars}
