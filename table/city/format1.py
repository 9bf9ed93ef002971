"""Replays a game of Shake That City as the release that wrote format 1 did.

That format left out forced passes and the stand-in layouts, so its rules and values for them are fixed here.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scoring import fields
from scoring.city import notation, shaker
from scoring.city.board import BARE, CELLS, City
from scoring.city.moves import CityMove
from scoring.city.pieces import EMPTY
from scoring.city.settings import CitySettings
from scoring.city.shaker import Drop
from scoring.fields import Json
from table.city import rework
from table.city.setup import CitySetup
from table.city.state import CityState
from table.city.steps import Fault, Kind, Step, differences
from table.errors import NotFormat1

_ROUNDS = 15
_FREE_FROM_ROUND = 13
_ZONES = ["111111", "122221", "123321", "123321", "122221", "111111"]
_LAYOUTS = {
    "landlocked": {"zones": _ZONES, "concrete": ["xxxxxx", *["x....x"] * 4, "xxxxxx"], "beach": list(BARE)},
    "beachfront": {"zones": _ZONES, "concrete": ["xxxxxx", *["x....."] * 5], "beach": [*[".....x"] * 5, "xxxxxx"]},
}


def _setup(data: Json) -> CitySetup:
    painted = fields.mapping(fields.mapping(data.get("settings"), "settings").get("layouts"), "layouts")
    stand_ins = [] if "beachfront" in painted else ["beachfront_layout"]
    settings = CitySettings.parse({"layouts": {**_LAYOUTS, **painted}, "stand_ins": stand_ins})
    names = tuple(map(str, fields.listed(data.get("names"), "names", 1, 4)))
    setup = CitySetup.parse({**data, "names": [""] * len(names), "practice": True}, settings)
    first = fields.whole(fields.optional(data, "first", 1), "first", 1, _ROUNDS + 1)
    setup = replace(setup, first=first, starter=0, saved=True)
    deals = fields.listed(data.get("deals"), "deals", _ROUNDS if data.get("deals") else 0, _ROUNDS)
    drops = (notation.parse_cubes(str(deal).split()) for deal in deals)
    return replace(setup, names=names, deals=tuple(" ".join(drop) for drop in drops))


class _Replay:
    """The old release's state, with the steps that led to it. `state` adds their results."""

    def __init__(self, setup: CitySetup) -> None:
        self.setup = setup
        self.round = setup.first
        self.ended = False
        self.seats = range(len(setup.names))
        self.cities = [City()] * len(setup.names)
        self.steps: list[Step] = []
        self.drops: dict[int, Drop] = {}
        self.played_from: dict[tuple[int, int], Drop] = {}  # by round and seat: the drop as it then was
        self._results: list[Step] = []
        self._results_round = 0
        self._move_on()

    def apply(self, event: Json) -> None:
        """Raises BadInput."""
        kinds = ("drop", "move", "take_back", "relocate", "fix", "bonus", "end")
        kind = fields.choice(event.get("type"), "type", kinds)
        seat = fields.whole(event.get("seat", 0), "seat", 0, len(self.seats) - 1)
        if kind == "bonus":
            self.setup = replace(self.setup, bonus=notation.parse_bonus(event.get("bonus")))
            self._results = []
        elif kind == "end":
            self.ended = True
        elif kind == "drop":
            self.drops[self.round] = notation.parse_cubes(event.get("rows"))
        elif kind == "take_back":
            self._take_back(seat, fields.whole(event.get("round"), "round", 1, _ROUNDS))
        else:
            kept = event.get("kept", sorted(self.cities[seat].kept))
            self._change_board(kind, seat, notation.parse_city({"rows": event.get("rows"), "kept": kept}), event)
        self._move_on()

    def _change_board(self, kind: str, seat: int, after: City, event: Json) -> None:
        changes = differences(self.cities[seat].rows, after.rows)
        if kind == "move":
            self._play(seat, Kind.MOVE, notation.parse_move(event.get("move")), after, not event.get("legal", True))
        elif kind == "relocate" and len(changes) == 2:
            source, target = sorted(changes, key=lambda cell: changes[cell] != EMPTY)
            self._add(Step(self.round, seat, Kind.RELOCATE, CityMove(relocate=(source, target))), after)
        else:
            self._add(Step(self.round, seat, Kind.JOIN if self._is_missing(seat) else Kind.FIX, changes=changes), after)

    def _add(self, step: Step, after: City) -> None:
        self.steps.append(replace(step, before=self.cities[step.seat], after=after))
        self.cities[step.seat] = after

    def _is_missing(self, seat: int) -> bool:
        return self.setup.first > 1 and not any(step.seat == seat and step.kind == Kind.JOIN for step in self.steps)

    def _part(self, seat: int, number: int) -> Step | None:
        return next((step for step in self.steps if (step.round, step.seat) == (number, seat) and step.is_turn), None)

    def _taken(self, seat: int, number: int) -> str | None:
        active = (number - 1) % len(self.seats)
        pick = self._part(active, number) if seat != active and number < _FREE_FROM_ROUND else None
        return pick.move.type if pick else None

    def _play(self, seat: int, kind: Kind, move: CityMove, after: City, accepted: bool = False) -> None:
        if self.round not in self.drops:
            raise NotFormat1()
        laid = dict.fromkeys(move.cells, move.type) if move.type else {}
        changes = differences(self.cities[seat].rows, after.rows) if accepted else laid
        self.played_from[self.round, seat] = self.drops[self.round]
        self._add(Step(self.round, seat, kind, move, changes, fault=Fault.PATTERN if accepted else None), after)

    def _take_back(self, seat: int, number: int) -> None:
        part = self._part(seat, number)
        if not part:
            raise NotFormat1()
        restored = differences(part.after.rows, part.before.rows)
        board = replace(self.cities[seat].changed(restored), kept=part.before.kept)
        since = [step for step in self.steps[self.steps.index(part) :][1:] if step.seat == seat and not step.is_turn]

        def goes(step: Step) -> bool:
            return (
                step is part or step in since or (step.round == number and step.is_turn and step.before == step.after)
            )

        self.steps = [step for step in self.steps if not goes(step)]
        self.round = number
        self.drops[number] = self.played_from[number, seat]
        self.cities[seat] = part.before
        self.ended = False
        for step in since:  # they now come before the move, and the last leaves the board as it is
            after = board if step is since[-1] else self.cities[seat]
            changes = {} if step.kind == Kind.RELOCATE else differences(self.cities[seat].rows, after.rows)
            self._add(replace(step, round=number, changes=changes), after)

    def _must_pass(self, seat: int) -> bool:
        if self._part(seat, self.round) or self._is_missing(seat):
            return False
        used = {power for step in self.steps if step.seat == seat for power in step.move.powers}
        powers = frozenset({"turn", "relocate"} - used if "powers" in self.setup.house_rules else ())
        free = set(self.cities[seat].cells_of(EMPTY))
        if "relocate" in powers and free:
            return False
        drop = self.drops[self.round]
        shapes = (
            shaker.pattern(drop, letter, turn)
            for letter in shaker.colours(drop)
            if letter != self._taken(seat, self.round)
            for turn in range(4 if "turn" in powers else 1)
        )
        return not any(
            all((top + row, left + column) in free for row, column in shape) for shape in shapes for top, left in CELLS
        )

    def _move_on(self) -> None:
        while self.round <= _ROUNDS and not self.ended:
            if self.setup.deals:
                self.drops.setdefault(self.round, tuple(self.setup.deals[self.round - 1].split()))
            if self.round not in self.drops:
                return
            for seat in self.seats:
                if self._must_pass(seat):
                    self._play(seat, Kind.FORCED_PASS, CityMove(), self.cities[seat])
            if not all(self._part(seat, self.round) for seat in self.seats):
                return
            self.round += 1

    def _with_results(self, step: Step) -> Step:
        taken = self._taken(step.seat, step.round) if step.is_turn else None
        fault = Fault.BARRED if taken and step.move.type == taken else step.fault
        before, after = (
            replace(self.setup.empty_city, rows=city.rows, kept=city.kept) for city in (step.before, step.after)
        )
        return replace(step, before=before, after=after, taken=taken, total=rework.score_of(after).total, fault=fault)

    def state(self) -> CityState:
        steps = sorted(self.steps, key=lambda step: step.round)
        # Only the round that was open at the last call, and the one before it, can have changed since.
        settled = [step for step in self._results if step.round < self._results_round - 1]
        self._results = [*settled, *map(self._with_results, steps[len(settled) :])]
        self._results_round = self.round
        state = CityState(
            setup=self.setup,
            drops=dict(self.drops),
            steps=tuple(self._results),
            ids=tuple(self.seats),
            next_id=len(self.seats),
            guesses=(0,) * len(self.seats),
            missing=tuple(filter(self._is_missing, self.seats)),
            round=self.round,
            starter=0,
            stopped=self.ended,
            cut_short=self.ended,
        )
        return rework.scored(replace(state, cities=tuple(rework.board(state, seat) for seat in self.seats)))


def states(setup: Json, events: Sequence[Json], first: int) -> Iterator[CityState]:
    """See `GamePart.format_1_states`."""
    replay = _Replay(_setup(setup))
    for count, event in enumerate([None, *events]):
        if event is not None:
            replay.apply(event)
        if count >= first:
            yield replay.state()
