"""What can be done in a game of Shake That City. Each action edits the record, and the rest is worked out again."""

from dataclasses import dataclass, replace
from typing import Any, Self

from scoring import fields
from scoring.city import moves, notation
from scoring.city.board import CELLS, LINE_TILES, LINES, Bonus, Faces
from scoring.city.moves import CityMove
from scoring.city.pieces import EMPTY, MAX_PLAYERS, ROUNDS, SIDES, SIZE
from scoring.errors import BadInput, IllegalMove
from scoring.fields import Json, Place
from table.city import corrections, rework
from table.city.rework import AFTER_THE_END, reworked
from table.city.state import CityState
from table.city.steps import Fault, Kind, Step, differences, move_step
from table.errors import Stale
from table.model import SHARED_ACTIONS, Action, Rows


def _round(data: Json) -> int:
    return fields.whole(data.get("round"), "round", 1, AFTER_THE_END)


def _seat(data: Json) -> int:
    return fields.whole(data.get("seat"), "seat", 0, MAX_PLAYERS - 1)


def _check_seat(state: CityState, seat: int) -> None:
    fields.whole(seat, "seat", 0, len(state.seats) - 1)


def _check_round(state: CityState, number: int, correcting: bool) -> None:
    """Play may be one round ahead of a seat that is slow, or whose move the camera missed."""
    ahead = 0 if state.setup.deals else 1
    if not state.setup.first <= number <= min(state.round + ahead, ROUNDS) or (state.stopped and not correcting):
        raise Stale()


def _board_fields(after: CityState, seat: int) -> dict[str, Any]:
    return {"rows": after.cities[seat].rows, "kept": sorted(after.cities[seat].kept)}


@dataclass(frozen=True)
class SetDrop(Action):
    """A round's drop. Only with `replace` does it correct one on record; `force` takes more cubes than there are."""

    TYPE = "drop"
    round: int
    rows: Rows
    replace: bool = False
    force: bool = False

    def applied_to(self, state: CityState) -> CityState:
        drop = notation.parse_cubes(self.rows)
        _check_round(state, self.round, self.replace)
        if state.setup.deals or (self.round in state.drops and not self.replace):
            raise Stale()
        if not self.force:
            notation.parse_drop(drop, "The drop", state.most_cubes(self.round))
        state = reworked(state, max(self.round - 1, state.setup.first), drops={**state.drops, self.round: drop})
        return corrections.with_fixes_explained(state) if self.replace else state

    @classmethod
    def parse(cls, data: Json) -> Self:
        rows = notation.parse_cubes(data.get("rows"))
        return cls(_round(data), rows, bool(data.get("replace")), bool(data.get("force")))


@dataclass(frozen=True)
class Lay(Action):
    """A seat's move or pass in any round so far, whether or not its drop was seen.

    Only with `replace` does it correct a move on record. `force` takes one that breaks the rules, and then
    `rows` may give the board as it really lies, where no one move leads there.
    """

    TYPE = "move"
    round: int
    seat: int
    move: CityMove
    replace: bool = False
    force: bool = False
    rows: Rows | None = None

    def applied_to(self, state: CityState) -> CityState:
        _check_seat(state, self.seat)
        _check_round(state, self.round, self.replace)
        old = state.played(self.seat, self.round)
        if old and old.kind == Kind.MOVE and not self.replace:
            raise Stale()
        if self.seat in state.boards_missing:
            raise IllegalMove("The app has not seen {name}'s board yet.", name=state.setup.name(self.seat))
        if not set(CELLS).issuperset(self.move.cells):
            raise IllegalMove("Every tile must lie on the board.")
        step = move_step(self.round, self.seat, self.move, self.force)
        if self.force and self.rows:
            before = old.before if old else state.cities[self.seat]
            step = replace(step, changes=differences(before.rows, notation.parse_rows(self.rows)))
        steps = tuple(step if other is old else other for other in state.steps) if old else (*state.steps, step)
        after = reworked(state, self.round, steps=steps, faces=self._faces(state))
        if not self.force:
            self._check(state, after, old)
        return after

    def _faces(self, state: CityState) -> tuple[Faces, ...]:
        """A bonus tile that was last seen face up may have been flipped by tiles in its lines."""
        touched = {tile for tile in LINE_TILES if set(self.move.cells) & {*LINES[2 * tile], *LINES[2 * tile + 1]}}
        own = tuple(face or None if tile in touched else face for tile, face in enumerate(state.faces[self.seat]))
        return tuple(own if seat == self.seat else faces for seat, faces in enumerate(state.faces))

    def _check(self, state: CityState, after: CityState, old: Step | None) -> None:
        step = after.played(self.seat, self.round)
        assert step
        if self.move.powers - state.powers(self.seat) - (old.move.powers if old else set()):
            raise IllegalMove("That needs a power from the house rules, and each works once a game.")
        if self.move.relocate:
            moves.relocated(step.before, *self.move.relocate)
        later = (other for other in after.steps if other.seat == self.seat and other.round > self.round)
        if any(other.before[cell] != EMPTY for other in later for cell in other.move.cells if cell in step.changes):
            raise IllegalMove("A later move has laid a tile on one of those cells.")
        if not step.fault:
            return
        if self.round in after.drops:  # the rules say best which of them is broken
            offer = after.offer(self.seat, self.round)
            moves.play(step.before, replace(offer, powers=frozenset(self.move.powers)), self.move)
        if step.fault == Fault.BARRED:
            raise IllegalMove("The active player took that colour, so it is barred this round.")
        raise IllegalMove("No one drop gives these tiles and the others laid this round.")

    @classmethod
    def parse(cls, data: Json) -> Self:
        force = bool(data.get("force"))
        rows = notation.parse_rows(data["board"]) if data.get("board") else None
        return cls(
            _round(data), _seat(data), notation.parse_move(data.get("move")), bool(data.get("replace")), force, rows
        )

    def to_json(self) -> dict[str, Any]:
        data = super().to_json()
        return data | {"board": data.pop("rows")} if self.rows else data  # an event's `rows` are its result

    def event(self, after: CityState) -> dict[str, Any]:
        step = after.played(self.seat, self.round)
        return self.to_json() | _board_fields(after, self.seat) | ({"legal": False} if step and step.fault else {})


@dataclass(frozen=True)
class TakeBack(Action):
    """Lifts a seat's move, until somebody has moved in a later round. With `force` it may be of any round."""

    TYPE = "take_back"
    round: int
    seat: int
    force: bool = False

    def applied_to(self, state: CityState) -> CityState:
        old = state.played(self.seat, self.round)
        if not old or not (self.force or state.can_take_back(old)):
            raise Stale()
        # What happened to the board since, such as a relocation, now comes before the move that is to be made.
        reopens = state.can_take_back(old)
        steps = tuple(
            replace(step, round=self.round) if reopens and step.seat == self.seat and step.round > self.round else step
            for step in state.steps
            if step is not old
        )
        return reworked(state, self.round, steps=steps)

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(_round(data), _seat(data), bool(data.get("force")))


@dataclass(frozen=True)
class Relocate(Action):
    """Spends the power to move one tile."""

    TYPE = "relocate"
    seat: int
    source: Place
    target: Place

    def applied_to(self, state: CityState) -> CityState:
        _check_seat(state, self.seat)
        if "relocate" not in state.powers(self.seat):
            raise IllegalMove("That needs a power from the house rules, and each works once a game.")
        moves.relocated(state.cities[self.seat], self.source, self.target)
        step = Step(state.round, self.seat, Kind.RELOCATE, CityMove(relocate=(self.source, self.target)))
        return reworked(state, state.round, steps=(*state.steps, step))

    @classmethod
    def parse(cls, data: Json) -> Self:
        source, target = (fields.place(data.get(end), end, 0, SIZE - 1) for end in ("source", "target"))
        return cls(_seat(data), source, target)

    def event(self, after: CityState) -> dict[str, Any]:
        return self.to_json() | _board_fields(after, self.seat)


@dataclass(frozen=True)
class SetBoard(Action):
    """What a seat's board really shows. See `corrections.corrected`."""

    TYPE = "fix"
    seat: int
    rows: Rows

    def applied_to(self, state: CityState) -> CityState:
        _check_seat(state, self.seat)
        return corrections.corrected(state, self.seat, notation.parse_rows(self.rows))

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(_seat(data), notation.parse_rows(data.get("rows")))


@dataclass(frozen=True)
class SetFlipped(Action):
    """Which of a seat's bonus tiles lie flipped."""

    TYPE = "flipped"
    TIMELESS = True
    seat: int
    faces: Faces

    def applied_to(self, state: CityState) -> CityState:
        _check_seat(state, self.seat)
        own = notation.parse_faces(self.faces)
        faces = tuple(own if seat == self.seat else faces for seat, faces in enumerate(state.faces))
        return state if faces == state.faces else rework.scored(replace(state, faces=faces))

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(_seat(data), notation.parse_faces(data.get("faces")))


def _from_the_start(state: CityState, **choices: Any) -> CityState:
    setup = replace(state.setup, **choices)
    return state if setup == state.setup else reworked(state, setup.first, setup=setup)


@dataclass(frozen=True)
class SetSide(Action):
    """The side of the boards."""

    TYPE = "side"
    TIMELESS = True
    side: str

    def applied_to(self, state: CityState) -> CityState:
        return _from_the_start(state, side=fields.choice(self.side, "side", SIDES))

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(fields.choice(data.get("side"), "side", SIDES))


@dataclass(frozen=True)
class SetBonus(Action):
    """The bonus tiles' goals, as far as they are known."""

    TYPE = "bonus"
    TIMELESS = True
    bonus: Bonus | None

    def applied_to(self, state: CityState) -> CityState:
        return _from_the_start(state, bonus=self.bonus)

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(notation.parse_bonus(data.get("bonus")))

    def to_json(self) -> dict[str, Any]:
        return {"type": self.TYPE, "bonus": self.bonus and notation.bonus_json(self.bonus)}


@dataclass(frozen=True)
class SetActive(Action):
    """Who is active in one round, and so in all."""

    TYPE = "active"
    TIMELESS = True
    round: int
    seat: int

    def applied_to(self, state: CityState) -> CityState:
        _check_seat(state, self.seat)
        return _from_the_start(state, starter=(self.seat - self.round + 1) % len(state.seats))

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(_round(data), _seat(data))


@dataclass(frozen=True)
class SetRound(Action):
    """The number that the present round really has, in a game joined late. Every round on record moves with it."""

    TYPE = "round"
    round: int

    def applied_to(self, state: CityState) -> CityState:
        shift, setup = self.round - state.round, state.setup
        latest = max([*state.drops, *(step.round for step in state.steps if step.kind == Kind.MOVE)], default=0)
        joined = setup.first > 1 or any(step.kind == Kind.JOIN for step in state.steps)
        if not joined or setup.first + shift < 1 or (latest and latest + shift > ROUNDS):
            raise BadInput("The rounds on record do not allow this to be round {round}.", round=self.round)
        starter = None if setup.starter is None else (setup.starter - shift) % len(state.seats)
        moved = replace(
            state,
            setup=replace(setup, first=setup.first + shift, starter=starter),
            round=self.round,
            drops={number + shift: drop for number, drop in state.drops.items()},
            steps=tuple(replace(step, round=min(step.round + shift, AFTER_THE_END)) for step in state.steps),
        )
        return reworked(moved, moved.setup.first)

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(_round(data))


ACTIONS = (
    SetDrop,
    Lay,
    TakeBack,
    Relocate,
    SetBoard,
    SetFlipped,
    SetSide,
    SetBonus,
    SetActive,
    SetRound,
    *SHARED_ACTIONS,
)
