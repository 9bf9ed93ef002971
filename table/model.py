"""What every game has: a set-up, a state, and actions that lead from one state to the next.

All are frozen values. A state holds what the rules made of it (scores, passes, winners), so showing
one never asks the rules again. Only an action does.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from dataclasses import fields as dataclass_fields
from random import Random
from typing import Any, ClassVar, Self

from scoring import fields
from scoring.errors import BadInput, Phrase
from scoring.fields import Json
from table.errors import Stale
from table.names import clean_names, shown_name

Rows = tuple[str, ...]
MOST_SEATS = 4


@dataclass(frozen=True)
class Setup(ABC):
    """What holds for a whole game. Each game adds its `settings` and its own choices.

    `first` is the round or turn at which the app joined; past the last, it only scores the end.
    `deals` holds every drop or card in advance when the app deals, so undoing never deals afresh.
    A `watched` game is followed by the camera over the table; a `demo` game, by the simulated one.
    An `automatic` game was started by the camera.
    """

    game: ClassVar[str]
    names: tuple[str, ...]
    settings: Any
    first: int = 1
    deals: tuple[str, ...] = ()
    watched: bool = False
    demo: bool = False
    automatic: bool = False

    def name(self, seat: int) -> str:
        """A seat's name, or "Player 2" while it has none."""
        return shown_name(self.names, seat)

    @abstractmethod
    def dealt(self, rng: Random) -> Self:
        """The same game, played on the screen alone."""

    def to_json(self) -> dict[str, Any]:
        """With the settings spelled out."""
        return vars(self) | {"kind": self.game, "settings": self.settings.spelled_out()}


def shared_setup(data: Json, most_seats: int, latest_start: int) -> dict[str, Any]:
    """The arguments that every `Setup` takes, from a form's JSON. Raises BadInput."""
    return {
        "names": clean_names(fields.listed(data.get("names"), "names", 1, most_seats)),
        "first": fields.whole(fields.optional(data, "first", 1), "first", 1, latest_start),
        **{mark: bool(data.get(mark)) for mark in ("watched", "demo", "automatic")},
    }


@dataclass(frozen=True)
class Score:
    """One seat's score if the game ended now. `incomplete` names what is not known, and so not counted."""

    total: int
    parts: Mapping[str, int]
    incomplete: tuple[str, ...] = ()

    @classmethod
    def restored(cls, data: Json) -> Self:
        """From the JSON of its fields."""
        return cls(data["total"], data["parts"], tuple(data["incomplete"]))


@dataclass(frozen=True)
class Notice:
    """Something to tell the players, and whose board it is about, if anyone's."""

    text: Phrase
    seat: int | None = None


@dataclass(frozen=True, kw_only=True)
class State(ABC):
    """A game at one moment. It is `stopped` if it was declared over, and `cut_short` if moves were then left unplayed."""

    setup: Setup
    scores: tuple[Score, ...] = ()
    winners: tuple[int, ...] = ()
    stopped: bool = False
    cut_short: bool = False

    @property
    def seats(self) -> range:
        return range(len(self.setup.names))

    @property
    def totals(self) -> list[int]:
        return [score.total for score in self.scores]

    def apply(self, action: "Action") -> Self:
        """The state after an action. Raises BadInput, IllegalMove or Stale."""
        return action.applied_to(self)

    @property
    @abstractmethod
    def over(self) -> bool:
        """Whether no move is left to make."""

    @property
    @abstractmethod
    def finished(self) -> bool:
        """Whether it is over, and every position has been seen."""

    @property
    @abstractmethod
    def has_moves(self) -> bool:
        """Whether anybody has played since the app joined."""

    @property
    @abstractmethod
    def variant(self) -> str | int:
        """Which form of the game this is, such as the side of the board."""

    @property
    @abstractmethod
    def positions(self) -> Sequence[Any]:
        """What lies before each seat, as the rules' own values."""

    @property
    @abstractmethod
    def stand_ins(self) -> list[str]:
        """The names of the stand-ins that the game rests on."""

    @property
    @abstractmethod
    def warnings(self) -> list[Notice]:
        """What is on record of late, and breaks the rules."""

    @abstractmethod
    def rows(self, subject: str, seat: int | None = None) -> Rows:
        """What a photo of this subject should show, by the record. Empty if the record has none."""

    @abstractmethod
    def running_totals(self) -> list[list[int]]:
        """For each seat, the score after each round or turn that the app saw."""

    @abstractmethod
    def replay(self) -> Sequence[Any]:
        """The game as it really went, corrections included. Each frame has a sentence, `told`."""

    @abstractmethod
    def changes_since(self, before: Self) -> list[Notice]:
        """What was worked out afresh since an earlier state, beyond what the players did themselves."""


@dataclass(frozen=True)
class Action(ABC):
    """Something that was done at the table, or a correction of the record.

    `TYPE` names it in JSON. A `TIMELESS` action states a fact that belongs to no one moment of the game.
    """

    TYPE: ClassVar[str]
    TIMELESS: ClassVar[bool] = False

    @abstractmethod
    def applied_to(self, state: Any) -> Any:
        """See `State.apply`."""

    @classmethod
    @abstractmethod
    def parse(cls, data: Json) -> Self:
        """Reads `to_json`. Raises BadInput."""

    def to_json(self) -> dict[str, Any]:
        """For a form to send back. Fields that have their default are left out."""
        data = {"type": self.TYPE}
        for field in dataclass_fields(self):
            if (value := getattr(self, field.name)) != field.default:
                data[field.name] = value.to_json() if hasattr(value, "to_json") else value
        return data

    def event(self, after: Any) -> dict[str, Any]:
        """`to_json`, with the further fields that exports list, given the state that it led to."""
        return self.to_json()


@dataclass(frozen=True)
class Rename(Action):
    """Gives every seat its name, from the start of the game."""

    TYPE = "names"
    TIMELESS = True
    names: tuple[str, ...]

    def applied_to(self, state: State) -> State:
        if len(self.names) != len(state.seats):
            raise BadInput("This game has {count} players.", count=len(state.seats))
        return replace(state, setup=replace(state.setup, names=clean_names(self.names)))

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(clean_names(fields.listed(data.get("names"), "names", 1, MOST_SEATS)))


@dataclass(frozen=True)
class End(Action):
    """Ends the game early. It is `complete` if it was played out, and only the count of its rounds was behind."""

    TYPE = "end"
    complete: bool = False

    def applied_to(self, state: State) -> State:
        if state.over:
            raise Stale()
        return replace(state, stopped=True, cut_short=not self.complete)

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(bool(data.get("complete")))


SHARED_ACTIONS = (Rename, End)


def parse_action(data: Json, actions: Sequence[type[Action]]) -> Action:
    """Whichever of these actions the JSON names. Raises BadInput."""
    known = {action.TYPE: action for action in actions}
    return known[fields.choice(data.get("type"), "type", list(known))].parse(data)
