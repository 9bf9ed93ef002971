"""A game of Shake That City at one moment."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from scoring.city import moves, shaker
from scoring.city.board import BARE, City
from scoring.city.moves import POWERS, Offer
from scoring.city.pieces import CUBES, ROUNDS
from scoring.city.shaker import Bag, Drop
from scoring.errors import Phrase
from scoring.fields import Place
from table.city import words
from table.city.setup import CitySetup
from table.city.steps import Kind, Step, differences
from table.record.state import State

# Under the Bag house rule, the shaker is full again after this many drops.
DROPS_TO_A_BAG = sum(CUBES.values()) // shaker.DROPPED


@dataclass(frozen=True)
class Frame:
    """One picture of a replay: the boards after something happened, and `before`, the board of its `seat`."""

    told: Phrase
    round: int
    seat: int | None
    drop: Drop | None
    before: City | None
    cities: tuple[City, ...]
    totals: tuple[int | None, ...]


@dataclass(frozen=True, kw_only=True)
class CityState(State):
    setup: CitySetup
    drops: Mapping[int, Drop] = field(default_factory=dict)  # by round, those that were seen
    steps: tuple[Step, ...] = ()
    cities: tuple[City, ...] = ()
    round: int = 1  # the first in which a seat has yet to play
    unsure_rounds: int = 0  # how many of the rounds so far may never have been played
    starter: int | None = None  # the seat that was active in round 1
    barred: Mapping[tuple[int, int], str] = field(default_factory=dict)  # by round and seat, as said; "" for none
    missing: tuple[int, ...] = ()  # the seats that may have laid tiles since their boards were last seen
    decided_by: Phrase | None = None
    # What is needed to fit the next picture to the game.
    next_id: int = 0
    guesses: tuple[int, ...] = ()  # for each seat, how often it was only guessed which board is its own
    north_votes: int = 0
    turned: int = 0  # the quarter turns by which people have moved north

    @property
    def over(self) -> bool:
        return self.stopped or self.round > ROUNDS

    @property
    def finished(self) -> bool:
        return self.over and not self.missing

    @property
    def end_is_a_guess(self) -> bool:
        return bool(self.unsure_rounds)

    @property
    def has_moves(self) -> bool:
        return any(step.kind == Kind.MOVE for step in self.steps)

    @property
    def variant(self) -> str:
        return self.setup.side

    @property
    def stand_ins(self) -> list[str]:
        return self.setup.empty_city.stand_ins

    def tokens(self, seat: int) -> dict[Place, str]:
        return differences(BARE, self.cities[seat].rows)

    def guesses_about(self, seat: int) -> int:
        return self.guesses[seat]

    def situation(self, seat: int) -> object:
        return self.drop, self.cities[seat].rows, seat in self.waiting

    @property
    def drop(self) -> Drop | None:
        """This round's, once it has been seen."""
        return None if self.over else self.drops.get(self.round)

    @property
    def begun(self) -> bool:
        """Whether this round has."""
        return bool(self.drop) or any(self.played(seat) for seat in self.seats)

    def active_in(self, round_number: int) -> int | None:
        """The active seat of a round; None while nobody knows who began."""
        return None if self.starter is None else (self.starter + round_number - 1) % len(self.seats)

    @property
    def active(self) -> int | None:
        return self.active_in(self.round)

    @property
    def waiting(self) -> list[int]:
        """The seats that have yet to play this round, clockwise from the active one."""
        order = [((self.active or 0) + n) % len(self.seats) for n in self.seats]
        return [] if self.over else [seat for seat in order if not self.played(seat)]

    def played(self, seat: int, round_number: int | None = None) -> Step | None:
        """A seat's part in a round; by default, this one."""
        wanted = round_number or self.round, seat
        return next((step for step in reversed(self.steps) if (step.round, step.seat) == wanted and step.is_turn), None)

    def bar_is_known(self, seat: int) -> bool:
        """Whether it is known which colour is barred to a seat in this round, or that none is."""
        if (self.round, seat) in self.barred or not moves.bars_a_colour(self.round - self.unsure_rounds):
            return True
        if self.active is None or (self.unsure_rounds and len(self.seats) > 1):
            return False
        pick = self.played(self.active)
        return seat == self.active or bool(pick and pick.kind != Kind.UNSEEN)

    def powers(self, seat: int, before_round: int = ROUNDS + 2) -> frozenset[str]:
        """The powers that a seat has not used; by default, in the whole game so far."""
        if "powers" not in self.setup.house_rules:
            return frozenset()
        own = (step for step in self.steps if step.seat == seat and step.round < before_round)
        return frozenset(POWERS) - {power for step in own for power in step.move.powers}

    def offer(self, seat: int, round_number: int | None = None) -> Offer:
        """What a seat chooses from in a round; by default, this one. An unseen drop has no cubes."""
        number = round_number or self.round
        active = self.active_in(number)
        barred = active is not None and seat != active and moves.bars_a_colour(number)
        pick = self.played(active, number) if barred and active is not None else None
        taken = self.barred.get((number, seat), pick.move.type if pick else None)
        taken = taken if moves.bars_a_colour(number - self.unsure_rounds) else None
        powers = self.powers(seat, number) if round_number else self.powers(seat)
        return Offer(self.drops.get(number, ()), taken or None, powers)

    def bag_in(self, round_number: int) -> Bag | None:
        """The shaker before a round's drop, if the Bag house rule is on and its contents are known."""
        out = [self.drops.get(round_number - back) for back in range(1, (round_number - 1) % DROPS_TO_A_BAG + 1)]
        if "bag" not in self.setup.house_rules or not all(out) or self.unsure_rounds:
            return None
        cubes = Counter("".join(row for drop in out for row in drop or ()))
        return {letter: max(0, count - cubes[letter]) for letter, count in CUBES.items()}

    @property
    def warnings(self) -> list[Phrase]:
        return [words.warning(step, self.setup) for step in self.steps if step.fault and step.round >= self.round - 1]

    def replay(self) -> list[Frame]:
        cities = [self.setup.empty_city] * len(self.seats)
        totals: list[int | None] = [0] * len(self.seats)
        frames = [Frame(Phrase("The start."), self.setup.first, None, None, None, tuple(cities), tuple(totals))]
        for number in sorted({*self.drops, *(step.round for step in self.steps)}):
            drop = self.drops.get(number)
            if drop:
                frames.append(Frame(words.dropped(number), number, None, drop, None, tuple(cities), tuple(totals)))
            for step in (step for step in self.steps if step.round == number and step.kind != Kind.UNSEEN):
                cities[step.seat], totals[step.seat] = step.after, step.total
                told = words.told(step, self.setup)
                frames.append(Frame(told, number, step.seat, drop, step.before, tuple(cities), tuple(totals)))
        frames[-1] = replace(frames[-1], cities=self.cities, totals=tuple(self.result.totals))
        return frames
