"""What can be done in a game of Pier 1. Each action edits the record, and the rest is worked out again."""

from dataclasses import dataclass, replace
from typing import Any, Self

from scoring import fields
from scoring.errors import IllegalMove
from scoring.fields import Json
from scoring.pier import cards, moves, notation
from scoring.pier.cards import Card
from scoring.pier.moves import PierMove
from scoring.pier.position import trimmed
from table.errors import Stale
from table.model import SHARED_ACTIONS, Action, Rows
from table.pier import corrections
from table.pier.rework import reworked, scored
from table.pier.setup import AFTER_THE_END, parse_level
from table.pier.state import COUNTERS, PierState, Placed, Step


def _turn(data: Json) -> int:
    return fields.whole(data.get("turn"), "turn", 1, AFTER_THE_END)


def _check_turn(state: PierState, turn: int) -> None:
    if turn != state.turn or state.over or not state.pier:
        raise Stale()


def _position(after: PierState) -> dict[str, Any]:
    assert after.pier
    data = notation.pier_json(after.pier)
    return {"position": {name: data[name] for name in ("rows", *COUNTERS)}}


@dataclass(frozen=True)
class Draw(Action):
    """The card that is about to be placed."""

    TYPE = "draw"
    turn: int
    card: Card

    def applied_to(self, state: PierState) -> PierState:
        _check_turn(state, self.turn)
        return state if state.setup.deals else scored(replace(state, drawn=notation.parse_card(self.card)))

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(_turn(data), notation.parse_card(data.get("card")))


@dataclass(frozen=True)
class PlayCard(Action):
    """A whole turn."""

    TYPE = "move"
    turn: int
    card: Card
    move: PierMove

    def applied_to(self, state: PierState) -> PierState:
        _check_turn(state, self.turn)
        if not state.pier or (state.setup.deals and self.card != state.card):
            raise Stale()
        moves.play(state.pier, self.card, self.move)
        return reworked(state, [*state.steps, Step(self.card, self.move)])

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(_turn(data), notation.parse_card(data.get("card")), notation.parse_move(data.get("move")))

    def event(self, after: PierState) -> dict[str, Any]:
        return self.to_json() | _position(after)


@dataclass(frozen=True)
class TakeBack(Action):
    """Takes back the latest turn, and any fix since."""

    TYPE = "take_back"
    turn: int

    def applied_to(self, state: PierState) -> PierState:
        if not state.turns or state.turns[-1].turn != self.turn or state.stopped:
            raise Stale()
        return reworked(state, state.steps[: state.steps.index(state.turns[-1])])

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(_turn(data))


@dataclass(frozen=True)
class SetPier(Action):
    """The cards that really lie on the table: the ring, a pier joined late, or a correction.

    `choice` is an index into `corrections.histories`. `force` takes a pier that breaks the rules.
    """

    TYPE = "fix"
    rows: Rows
    force: bool = False
    choice: int = 0

    def applied_to(self, state: PierState) -> PierState:
        placed = trimmed(notation.parse_rows(list(self.rows)))
        if not self.force:
            _check_cards(placed, state)
        if ways := corrections.histories(state, placed):
            if self.choice >= len(ways):
                raise Stale()
            return ways[self.choice]
        # Until a turn is on record, a pier that has no new card, or that mends half a ring, was the start all along.
        if state.pier and (state.turns or (state.pier.lacks(placed) and len(state.pier.cards) >= cards.RING)):
            if not self.force:
                raise _no_turn(state, placed)
            return reworked(state, [*state.steps, Step(placed=placed)])
        counters = {name: value for step in state.steps for name, value in step.counters.items()}
        counters.pop("inspectors_left", None)
        return reworked(state, [Step(placed=placed, counters=counters)])

    @classmethod
    def parse(cls, data: Json) -> Self:
        rows = tuple(notation.rows_json(notation.parse_rows(data.get("rows"))))
        return cls(rows, bool(data.get("force")), fields.whole(data.get("choice", 0), "choice", 0, AFTER_THE_END))

    def event(self, after: PierState) -> dict[str, Any]:
        return self.to_json() | _position(after)


def _check_cards(placed: Placed, state: PierState) -> None:
    """Raises IllegalMove for what no game can show."""
    momo = sum(cards.is_momo(here.card) for here in placed.values())
    if momo > cards.MOMO_COUNT:
        raise IllegalMove("The game has three MOMO, but this pier shows {count}.", count=momo)
    if len(placed) < cards.RING and not state.turns:
        raise IllegalMove("The ring has eight cards, but this has {count}.", count=len(placed))
    if (inspectors := sum(here.inspector for here in placed.values())) > cards.INSPECTORS:
        raise IllegalMove("The game has five inspectors, but this pier shows {count}.", count=inspectors)


def _no_turn(state: PierState, placed: Placed) -> IllegalMove:
    assert state.pier
    if (new := state.pier.lacks(placed)).total() > 1:
        return IllegalMove("A turn adds one card, but these are new: {cards}.", cards=" ".join(sorted(new.elements())))
    return IllegalMove("No single place and push, with its MOMO and inspection, leads to this pier.")


@dataclass(frozen=True)
class SetCounters(Action):
    """What the score board really shows. Whatever is None stays as it is."""

    TYPE = "counters"
    markers: tuple[int, ...] | None = None
    points: int | None = None
    momo_removed: int | None = None
    inspectors_left: int | None = None

    def applied_to(self, state: PierState) -> PierState:
        if not state.pier:
            raise Stale()
        given = {name: value for name in COUNTERS if (value := getattr(self, name)) is not None}
        checked = notation.parse_pier({"rows": [cards.VENDORS[0]], **given}, state.pier.tracks)
        counters = {name: getattr(checked, name) for name in given}
        if not state.scores[0].incomplete and replace(state.pier, **counters) == state.pier:
            return state
        if state.turns:
            return reworked(state, [*state.steps, Step(counters=counters)])
        *earlier, last = state.steps
        return reworked(state, [*earlier, replace(last, counters={**last.counters, **counters})])

    @classmethod
    def parse(cls, data: Json) -> Self:
        given = {name: data[name] for name in COUNTERS if data.get(name) is not None}
        if "markers" in given:
            given["markers"] = tuple(fields.listed(given["markers"], "markers", 4, 4))
        return cls(**given)

    def event(self, after: PierState) -> dict[str, Any]:
        return self.to_json() | _position(after)


@dataclass(frozen=True)
class SetLevel(Action):
    """The level; None to tell it from the cards."""

    TYPE = "level"
    TIMELESS = True
    level: int | None

    def applied_to(self, state: PierState) -> PierState:
        if state.setup.deals:
            raise Stale()
        setup = replace(state.setup, level=parse_level({"level": self.level}))
        fresh = replace(state, setup=setup, steps=())
        return state if setup == state.setup else scored(replace(reworked(fresh, state.steps), drawn=state.drawn))

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(parse_level(data))


ACTIONS = (Draw, PlayCard, TakeBack, SetPier, SetCounters, SetLevel, *SHARED_ACTIONS)
