"""A game of Shake That City as JSON, for the log and for exports. Reading it back asks the rules nothing."""

from collections import defaultdict
from dataclasses import asdict, replace
from typing import Any

from scoring.city import notation
from scoring.city.board import UNSEEN, Bonus, City
from scoring.city.moves import CityMove
from scoring.city.settings import CitySettings
from scoring.errors import Phrase
from scoring.fields import Json
from table.city.setup import CitySetup
from table.city.state import CityState
from table.city.steps import Fault, Kind, Step
from table.record.state import Score, restored_setup, restored_state, stored_state

_ROUND = "round "
_NOW = ("round", "starter", "stopped", "cut_short", "unsure_rounds", "next_id", "north_votes", "turned")


def _step_json(step: Step) -> dict[str, Any]:
    """What is empty is left out."""
    data = {
        "move": step.move != CityMove() and step.move.to_json(),
        "changes": [[row, column, letter] for (row, column), letter in sorted(step.changes.items())],
        "kept": sorted(step.after.kept),
        "faces": step.after.bonus_flipped != UNSEEN and step.after.bonus_flipped,
        "taken": step.taken,
        "fault": step.fault,
    }
    always = {"seat": step.seat, "kind": step.kind, "rows": " ".join(step.after.rows), "total": step.total}
    return always | {key: value for key, value in data.items() if value}


def stored(state: CityState) -> dict[str, Any]:
    """See `GamePart.stored`."""
    rounds = defaultdict(list)
    for step in state.steps:
        rounds[f"{_ROUND}{step.round}"].append(_step_json(step))
    return stored_state(state) | {
        "now": {name: getattr(state, name) for name in _NOW},
        "result": {"winners": state.leaders, "decided_by": state.decided_by},
        "faces": [city.bonus_flipped for city in state.cities],
        "said of tiles": [[sorted(city.kept), sorted(city.unearned)] for city in state.cities],
        "missing": state.missing,
        "guesses": state.guesses,
        "barred": [[*key, letter] for key, letter in state.barred.items()],
        **{f"drop {number}": drop for number, drop in state.drops.items()},
        **{f"score {seat}": asdict(score) for seat, score in enumerate(state.scores)},
        **rounds,
    }


def _setup(data: Json) -> CitySetup:
    return CitySetup(
        settings=CitySettings.parse(data["settings"]),
        side=data["side"],
        bonus=data["bonus"] and Bonus(tuple(data["bonus"]["columns"]), tuple(data["bonus"]["rows"])),
        house_rules=tuple(data["house_rules"]),
        starter=data["starter"],
        **restored_setup(data),
    )


def _step(number: int, data: Json, before: City) -> Step:
    rows = tuple(data["rows"].split())
    faces = tuple(data.get("faces", UNSEEN))
    return Step(
        number,
        data["seat"],
        Kind(data["kind"]),
        notation.parse_move(data.get("move")),
        {(row, column): letter for row, column, letter in data.get("changes", ())},
        before,
        replace(before, rows=rows, kept=frozenset(data.get("kept", ())), bonus_flipped=faces),
        data.get("taken"),
        data["total"],
        Fault(data["fault"]) if "fault" in data else None,
    )


def _numbered(data: Json, prefix: str) -> list[tuple[int, Any]]:
    return sorted((int(key.removeprefix(prefix)), value) for key, value in data.items() if key.startswith(prefix))


def restored(data: Json) -> CityState:
    """See `GamePart.restored`. Format 2 lacks the keys that have defaults here."""
    setup = _setup(data["setup"])
    steps = []
    cities = [setup.empty_city] * len(setup.names)
    for number, round_steps in _numbered(data, _ROUND):
        for step in round_steps:
            steps.append(_step(number, step, cities[step["seat"]]))
            cities[step["seat"]] = steps[-1].after
    cities = [replace(city, bonus_flipped=tuple(faces)) for city, faces in zip(cities, data["faces"], strict=True)]
    for seat, (kept, unearned) in enumerate(data.get("said of tiles", ())):
        cities[seat] = replace(cities[seat], kept=frozenset(kept), unearned=frozenset(unearned))
    joined = {step.seat for step in steps if step.kind == Kind.JOIN}
    never_seen = [seat for seat in range(len(cities)) if setup.first > 1 and seat not in joined]
    reason = data["result"]["decided_by"]
    return CityState(
        setup=setup,
        drops={number: tuple(drop) for number, drop in _numbered(data, "drop ")},
        steps=tuple(steps),
        cities=tuple(cities),
        scores=tuple(Score(**score) for _, score in _numbered(data, "score ")),
        leaders=tuple(data["result"]["winners"]),
        decided_by=reason and Phrase(reason),
        missing=tuple(data.get("missing", never_seen)),
        guesses=tuple(data.get("guesses", [0] * len(cities))),
        barred={(number, seat): letter for number, seat, letter in data.get("barred", ())},
        **{"next_id": len(cities), **data["now"]},
        **restored_state(data),
    )


def events(state: CityState) -> list[Json]:
    """See `GamePart.events`."""
    found: list[Json] = []
    for number in sorted({*state.drops, *(step.round for step in state.steps)}):
        if number in state.drops:
            found.append({"type": "drop", "round": number, "rows": list(state.drops[number])})
        for step in (step for step in state.steps if step.round == number):
            board = {"seat": step.seat, "rows": list(step.after.rows), "kept": sorted(step.after.kept)}
            if step.kind == Kind.MOVE:
                legal = {"legal": False} if step.fault else {}
                found.append({"type": "move", "round": number, "move": step.move.to_json(), **board, **legal})
            elif step.move.relocate:
                source, target = map(list, step.move.relocate)
                found.append({"type": "relocate", "source": source, "target": target, **board})
            elif step.changes:
                found.append({"type": "fix", **board})
    return found


def exported(state: CityState) -> dict[str, Any]:
    """See `GamePart.exported`."""
    passes = [{"round": step.round, "seat": step.seat} for step in state.steps if step.kind == Kind.FORCED_PASS]
    positions = [notation.city_json(city) for city in state.cities]
    return {"setup": state.setup.to_json(), "positions": positions, "forced_passes": passes, "starter": state.starter}
