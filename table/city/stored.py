"""A game of Shake That City as JSON, for the log and for exports. Reading it back asks the rules nothing."""

from collections import defaultdict
from dataclasses import asdict, replace
from typing import Any

from scoring.city import notation
from scoring.city.board import Bonus, City
from scoring.city.moves import CityMove
from scoring.city.settings import CitySettings
from scoring.errors import Phrase
from scoring.fields import Json
from table.city.setup import CitySetup
from table.city.state import CityState
from table.city.steps import Fault, Kind, Step
from table.model import Score

_ROUND = "round "


def _step_json(step: Step) -> dict[str, Any]:
    """What is empty or false is left out."""
    data = {
        "move": step.move != CityMove() and step.move.to_json(),
        "changes": [[row, column, letter] for (row, column), letter in sorted(step.changes.items())],
        "accepted": step.accepted,
        "kept": sorted(step.after.kept),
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
    return {
        "setup": state.setup.to_json(),
        "now": {name: getattr(state, name) for name in ("round", "starter", "stopped", "cut_short")},
        "result": {"winners": state.winners, "decided_by": state.decided_by},
        "faces": state.faces,
        **{f"drop {number}": drop for number, drop in state.drops.items()},
        **{f"score {seat}": asdict(score) for seat, score in enumerate(state.scores)},
        **rounds,
    }


def restored_bonus(data: Json | None) -> Bonus | None:
    """Reads `notation.bonus_json`."""
    return Bonus(tuple(data["columns"]), tuple(data["rows"])) if data else None


def _setup(data: Json) -> CitySetup:
    lists: Json = {name: tuple(data[name]) for name in ("names", "deals", "house_rules")}
    plain = {name: data[name] for name in ("first", "watched", "demo", "automatic", "side", "starter")}
    return CitySetup(
        settings=CitySettings.parse(data["settings"]), bonus=restored_bonus(data["bonus"]), **lists, **plain
    )


def _step(number: int, data: Json, before: City) -> Step:
    return Step(
        number,
        data["seat"],
        Kind(data["kind"]),
        notation.parse_move(data.get("move")),
        {(row, column): letter for row, column, letter in data.get("changes", ())},
        data.get("accepted", False),
        before,
        replace(before, rows=tuple(data["rows"].split()), kept=frozenset(data.get("kept", ()))),
        data.get("taken"),
        data["total"],
        Fault(data["fault"]) if "fault" in data else None,
    )


def _numbered(data: Json, prefix: str) -> list[tuple[int, Any]]:
    return sorted((int(key.removeprefix(prefix)), value) for key, value in data.items() if key.startswith(prefix))


def restored(data: Json) -> CityState:
    """See `GamePart.restored`."""
    setup, steps = _setup(data["setup"]), []
    cities = [setup.empty_city] * len(setup.names)
    for number, round_steps in _numbered(data, _ROUND):
        for step in round_steps:
            steps.append(_step(number, step, cities[step["seat"]]))
            cities[step["seat"]] = steps[-1].after
    faces = tuple(map(tuple, data["faces"]))
    return CityState(
        setup=setup,
        drops={number: tuple(drop) for number, drop in _numbered(data, "drop ")},
        steps=tuple(steps),
        faces=faces,
        cities=tuple(replace(city, bonus_flipped=own) for city, own in zip(cities, faces, strict=True)),
        scores=tuple(Score.restored(score) for _, score in _numbered(data, "score ")),
        winners=tuple(data["result"]["winners"]),
        decided_by=Phrase(data["result"]["decided_by"]),
        **data["now"],
    )


def exported(state: CityState) -> dict[str, Any]:
    """See `GamePart.exported`."""
    passes = [{"round": step.round, "seat": step.seat} for step in state.steps if step.kind == Kind.FORCED_PASS]
    positions = [notation.city_json(city) for city in state.cities]
    return {"setup": state.setup.to_json(), "positions": positions, "forced_passes": passes}
