"""What every game has: a set-up, a state, and a result.

All are frozen values. A state holds what the rules made of it (scores, passes, winners), so showing
one never asks the rules again. Only new evidence does.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from random import Random
from typing import Any, ClassVar, Self

from scoring import fields
from scoring.errors import Phrase
from scoring.fields import Json, Place
from table.names import clean_names, shown_name
from table.tracker.doubts import About, Doubt
from table.tracker.evidence import Evidence, Said, Shot, Use

Rows = tuple[str, ...]
_MARKS = ("watched", "demo", "automatic", "practice")
NEVER_IN_A_TOTAL = "deck"  # a stand-in that hints lean on, and no score does


@dataclass(frozen=True)
class Setup(ABC):
    """What holds for a whole game. Each game adds its `settings` and its own choices."""

    game: ClassVar[str]
    names: tuple[str, ...]
    settings: Any
    first: int = 1  # the round or turn at which the app joined; past the last, it only scores the end
    deals: tuple[str, ...] = ()  # every drop or card in advance when the app deals, so undoing never deals afresh
    watched: bool = False  # the camera over the table follows it
    demo: bool = False  # its pieces are invented
    automatic: bool = False  # the camera started it
    practice: bool = False  # the practice set stands in for what the owner has not entered
    use: Use = Use.PLAY
    saved: bool = True  # it is listed in History

    @property
    def has_open_seats(self) -> bool:
        """Whether the pictures decide how many play, as no person has said."""
        return self.automatic or self.use != Use.PLAY

    def name(self, seat: int) -> str:
        """A seat's name, or "Player 2" while it has none."""
        return shown_name(self.names, seat)

    @abstractmethod
    def dealt(self, rng: Random) -> Self:
        """The same game, played on the screen alone."""

    def to_json(self) -> dict[str, Any]:
        """With the settings spelled out."""
        return vars(self) | {"kind": self.game, "settings": self.settings.spelled_out()}


def new_setup(data: Json, most_seats: int) -> dict[str, Any]:
    """The arguments that every new `Setup` takes, from a form's JSON. Raises BadInput."""
    marks = {mark: bool(data.get(mark)) for mark in _MARKS}
    use = Use(data.get("use", Use.PLAY))
    return marks | {
        "names": clean_names(fields.listed(data.get("names", [""]), "names", 1, most_seats)),
        "use": use,
        "saved": use == Use.PLAY and not marks["demo"],
    }


def restored_setup(data: Json) -> dict[str, Any]:
    """The same arguments, from `Setup.to_json`. Earlier releases scored every game with the practice set."""
    return {mark: data.get(mark, True) for mark in _MARKS} | {
        "names": tuple(data["names"]),
        "first": data["first"],
        "deals": tuple(data["deals"]),
        "use": Use(data.get("use", Use.PLAY)),
        "saved": data.get("saved", True),
    }


@dataclass(frozen=True)
class Score:
    """One seat's score if the game ended now. `incomplete` names what is not known.

    The `total` is None where there is none without that; otherwise what is not known is left out of it.
    A `typed` total is a player's word.
    """

    total: int | None
    parts: Mapping[str, int | None]
    incomplete: Sequence[str] = ()
    typed: bool = False


@dataclass(frozen=True)
class Result:
    """A game's totals and what they lack. Every page and export shows this, and nothing else gives a total.

    `leaders` have the best score as things stand. They are the `winners` once the game is finished,
    and nothing that is lacking or in doubt could put another seat ahead.
    """

    names: Sequence[str] = ()
    totals: Sequence[int | None] = ()
    parts: Sequence[Mapping[str, int | None]] = ()
    lacks: Sequence[Sequence[str]] = ()  # for each seat
    leaders: Sequence[int] = ()
    winners: Sequence[int] = ()
    finished: bool = False
    cut_short: bool = False
    doubtful: bool = False  # a total, or whose it is, rests on a guess
    practice: bool = False  # a total rests on the practice set

    def name(self, seat: int) -> str:
        return shown_name(self.names, seat)

    @property
    def incomplete(self) -> bool:
        return any(self.lacks)

    @property
    def is_decided(self) -> bool:
        """Whether it is finished, with every total, and with its winners known if it has any."""
        return self.finished and None not in self.totals and (bool(self.winners) or not (self.leaders or self.doubtful))


@dataclass(frozen=True, kw_only=True)
class State(ABC):
    """A game at one moment. Seats are counted from 0 in the order of play; `ids` has the id of each."""

    setup: Setup
    ids: tuple[int, ...] = ()
    scores: tuple[Score, ...] = ()
    leaders: tuple[int, ...] = ()
    could_change: bool = False  # something that is lacking or in doubt could put another seat ahead
    stopped: bool = False  # it was declared over, or seen to be
    cut_short: bool = False  # moves were then left unplayed
    doubts: tuple[Doubt, ...] = ()
    shots: Mapping[int | None, Shot] = field(default_factory=dict)  # each seat's latest photo; under None, the drop's

    @property
    def seats(self) -> range:
        return range(len(self.ids))

    @property
    def open_doubts(self) -> list[Doubt]:
        """Whose board is whose changes no result until somebody has a name."""
        named = any(self.setup.names)
        return [doubt for doubt in self.doubts if named or doubt.about != About.OWNERS]

    def doubted(self, about: About, seat: int | None = None) -> Doubt | None:
        return next((doubt for doubt in self.doubts if (doubt.about, doubt.seat) == (about, seat)), None)

    def guesses_about(self, seat: int) -> int:
        """How often it was only guessed which board is a seat's."""
        return 0

    def doubted_places(self, seat: int) -> tuple[Place, ...]:
        doubt = self.doubted(About.PLACES, seat)
        return doubt.places if doubt else ()

    @property
    def end_is_a_guess(self) -> bool:
        """Whether play may go on, though the record has it over."""
        return False

    @property
    def needed_photos(self) -> list[str]:
        """Those that a question would be answered by."""
        return [self.shots[doubt.seat].photo for doubt in self.doubts if doubt.seat in self.shots]

    @property
    def result(self) -> Result:
        guesses = {doubt.about for doubt in self.open_doubts if doubt.matters}
        decided = self.finished and not self.could_change and guesses.isdisjoint({About.OWNERS, About.ROUND})
        worked_out = any(score.total is not None and not score.typed for score in self.scores)
        return Result(
            names=list(self.setup.names),
            totals=[score.total for score in self.scores],
            parts=[score.parts for score in self.scores],
            lacks=[list(score.incomplete) for score in self.scores],
            leaders=list(self.leaders),
            winners=list(self.leaders) if decided else [],
            finished=self.finished,
            cut_short=self.cut_short,
            doubtful=bool(guesses),
            practice=worked_out and any(name != NEVER_IN_A_TOTAL for name in self.stand_ins),
        )

    def labelled(self, evidence: Sequence[Evidence]) -> Self:
        """With what has been said that changes no move or score: names, saving, a question's photo, an old mark."""
        names = list(self.setup.names)
        saved = self.setup.saved
        shots = dict(self.shots)
        doubts = self.doubts
        for said in evidence:
            if not is_label(said):
                continue
            assert isinstance(said, Said)
            if said.field == "saved":
                saved = said.value
            elif said.field == "checked":
                doubts = tuple(doubt for doubt in doubts if doubt.about != About.OLD_GUESS)
            elif said.seat in self.ids and said.field == "name":
                names[self.ids.index(said.seat)] = said.value
            elif said.seat in self.ids:
                shots[self.ids.index(said.seat)] = Shot.restored(said.value)
        return replace(self, setup=replace(self.setup, names=tuple(names), saved=saved), shots=shots, doubts=doubts)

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
    def stand_ins(self) -> list[str]:
        """The names of the stand-ins among the game's settings that it has a use for."""

    @property
    @abstractmethod
    def warnings(self) -> list[Phrase]:
        """What is on record of late, and breaks the rules."""

    @abstractmethod
    def tokens(self, seat: int) -> dict[Place, str]:
        """The pieces that lie before a seat."""

    @abstractmethod
    def situation(self, seat: int) -> object:
        """What a seat's next move is chosen by. A half-made choice lapses when this changes."""

    @abstractmethod
    def replay(self) -> Sequence[Any]:
        """The game as it really went, corrections included. Each frame has a sentence, `told`, and `totals`."""


def is_label(evidence: Evidence) -> bool:
    """Whether `State.labelled` takes it, so that the tracker has nothing to work out."""
    return isinstance(evidence, Said) and evidence.field in ("name", "saved", "photo", "checked")


def stored_state(state: State) -> dict[str, Any]:
    """The part of `GamePart.stored` that all games share."""
    return {
        "setup": state.setup.to_json(),
        "ids": state.ids,
        "could change": state.could_change,
        "doubts": [asdict(doubt) for doubt in state.doubts],
        **{f"shot {seat}": shot.to_json() for seat, shot in state.shots.items()},
    }


def restored_state(data: Json) -> dict[str, Any]:
    """Reads `stored_state`, but for the set-up."""
    ids = tuple(data.get("ids", range(len(data["setup"]["names"]))))
    shot_keys = {seat: f"shot {seat}" for seat in (None, *range(len(ids)))}
    return {
        "ids": ids,
        "could_change": data.get("could change", False),
        "doubts": tuple(map(Doubt.restored, data.get("doubts", ()))),
        "shots": {seat: Shot.restored(data[key]) for seat, key in shot_keys.items() if key in data},
    }
