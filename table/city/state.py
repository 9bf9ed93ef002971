"""A game of Shake That City at one moment."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from scoring.city import moves, shaker
from scoring.city.board import City, Faces
from scoring.city.moves import POWERS, Offer
from scoring.city.pieces import CUBES, ROUNDS
from scoring.city.shaker import Bag, Drop
from scoring.errors import Phrase
from table.city import words
from table.city.setup import CitySetup
from table.city.steps import Kind, Step
from table.city.unseen_drop import drop_behind
from table.model import Notice, Rows, State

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
    totals: tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class CityState(State):
    """`drops`, `steps` and `faces` (each seat's bonus tiles, as last seen) are the record. The rest follows from it.

    `round` is the first in which a seat has yet to play. `starter` is the set-up's, or what the play has shown.
    """

    setup: CitySetup
    drops: Mapping[int, Drop] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    faces: tuple[Faces, ...]
    round: int
    starter: int | None = None
    cities: tuple[City, ...] = ()
    decided_by: Phrase | None = None

    @property
    def over(self) -> bool:
        return self.stopped or self.round > ROUNDS

    @property
    def finished(self) -> bool:
        return self.over and not self.boards_missing

    @property
    def has_moves(self) -> bool:
        return any(step.kind == Kind.MOVE for step in self.steps)

    @property
    def variant(self) -> str:
        return self.setup.side

    @property
    def positions(self) -> Sequence[City]:
        return self.cities

    @property
    def stand_ins(self) -> list[str]:
        return self.cities[0].stand_ins

    @property
    def boards_missing(self) -> list[int]:
        """Seats whose board the app has not seen, in a game that it joined late."""
        joined = {step.seat for step in self.steps if step.kind == Kind.JOIN}
        return [seat for seat in self.seats if self.setup.first > 1 and seat not in joined]

    @property
    def drop(self) -> Drop | None:
        """This round's, once it has been seen."""
        return None if self.over else self.drops.get(self.round)

    @property
    def drop_round(self) -> int:
        """The round whose drop is the one to correct: this one, or the last if this one's is not down yet."""
        return self.round if self.drop else max(self.setup.first, min(self.round - 1, ROUNDS))

    def drop_shown(self, round_number: int) -> Drop | None:
        """A round's drop, or if nobody saw it, what the tiles tell of it."""
        laid = [step.move for step in self.steps if step.round == round_number and step.move.type]
        return self.drops.get(round_number) or (drop_behind(laid) if laid else None)

    def active_in(self, round_number: int) -> int | None:
        """The active seat of a round; None while nobody knows who began."""
        return None if self.starter is None else (self.starter + round_number - 1) % len(self.seats)

    @property
    def active(self) -> int | None:
        return self.active_in(self.round)

    def order(self, round_number: int) -> list[int]:
        """The seats, clockwise from the active one."""
        return [((self.active_in(round_number) or 0) + n) % len(self.seats) for n in self.seats]

    @property
    def waiting(self) -> list[int]:
        """The seats that have yet to play this round, the active one first."""
        return [] if self.over else [seat for seat in self.order(self.round) if not self.played(seat)]

    def played(self, seat: int, round_number: int | None = None) -> Step | None:
        """A seat's move or pass in a round; by default, this one."""
        wanted = round_number or self.round, seat
        return next((step for step in reversed(self.steps) if (step.round, step.seat) == wanted and step.is_turn), None)

    def awaits_active(self, seat: int) -> bool:
        """Whether the active player has yet to take the colour that will be barred to this seat."""
        return self.active in self.waiting and seat != self.active and moves.bars_a_colour(self.round)

    def powers(self, seat: int, before_round: int = ROUNDS + 2) -> frozenset[str]:
        """The powers that a seat has not used; by default, in the whole game so far."""
        own = (step for step in self.steps if step.seat == seat and step.round < before_round)
        used = {power for step in own for power in step.move.powers}
        return frozenset(POWERS) - used if "powers" in self.setup.house_rules else frozenset()

    def offer(self, seat: int, round_number: int | None = None) -> Offer:
        """What a seat chooses from in a round; by default, this one. An unseen drop has no cubes."""
        round_number = round_number or self.round
        active = self.active_in(round_number)
        barred = active is not None and seat != active and moves.bars_a_colour(round_number)
        pick = self.played(active, round_number) if barred and active is not None else None
        return Offer(self.drops.get(round_number, ()), pick.move.type if pick else None, self.powers(seat))

    def _drops_out(self, round_number: int) -> list[Drop | None]:
        """The drops whose cubes are out of the shaker before a round; None for each that was not seen."""
        out = (round_number - 1) % DROPS_TO_A_BAG if "bag" in self.setup.house_rules else 0
        return [self.drops.get(earlier) for earlier in range(round_number - out, round_number)]

    def most_cubes(self, round_number: int) -> Bag:
        """The most cubes of each colour that the shaker can hold before a round's drop."""
        out = Counter("".join(row for drop in self._drops_out(round_number) for row in drop or ()))
        return {letter: max(0, count - out[letter]) for letter, count in CUBES.items()}

    def bag_in(self, round_number: int) -> Bag | None:
        """The shaker before a round's drop, if the Bag house rule is on and its contents are known."""
        known = "bag" in self.setup.house_rules and all(self._drops_out(round_number))
        return self.most_cubes(round_number) if known else None

    @property
    def bag(self) -> Bag | None:
        return self.bag_in(self.round)

    def can_take_back(self, step: Step) -> bool:
        """Until somebody has moved in a later round. After that, a move is corrected."""
        later = any(other.kind == Kind.MOVE and other.round > step.round for other in self.steps)
        return step.kind == Kind.MOVE and not later and not self.stopped

    def last_placement(self, seat: int) -> Step | None:
        """The seat's latest placement, while it can be taken back."""
        last = next((step for step in reversed(self.steps) if step.seat == seat and step.move.type), None)
        return last if last and self.can_take_back(last) else None

    def rows(self, subject: str, seat: int | None = None) -> Rows:
        if subject == "shake":
            return self.drops[max(self.drops)] if self.drops else ()
        return () if seat is None or seat in self.boards_missing else self.cities[seat].rows

    @property
    def warnings(self) -> list[Notice]:
        recent = (step for step in self.steps if step.round >= self.round - 1)
        return [
            Notice(words.warning(step, self.setup), step.seat) for step in recent if step.fault and not step.accepted
        ]

    def running_totals(self) -> list[list[int]]:
        lines = [[step.total for step in self.steps if step.seat == seat and step.is_turn] for seat in self.seats]
        # A later fix, or a flipped bonus tile, shows at the end, so that each line finishes on the real score.
        return [[*line[:-1], total] for line, total in zip(lines, self.totals, strict=True)]

    def replay(self) -> list[Frame]:
        cities, totals = [self.setup.empty_city] * len(self.seats), [0] * len(self.seats)
        frames = [Frame(Phrase("The start."), self.setup.first, None, None, None, tuple(cities), tuple(totals))]
        for number in sorted({*self.drops, *(step.round for step in self.steps)}):
            drop = self.drop_shown(number)
            if number in self.drops:
                frames.append(Frame(words.dropped(number), number, None, drop, None, tuple(cities), tuple(totals)))
            for step in (step for step in self.steps if step.round == number):
                cities[step.seat], totals[step.seat] = step.after, step.total
                told = words.told(step, self.setup)
                frames.append(Frame(told, number, step.seat, drop, step.before, tuple(cities), tuple(totals)))
        last = frames.pop()
        return [
            *frames,
            Frame(last.told, last.round, last.seat, last.drop, last.before, self.cities, tuple(self.totals)),
        ]

    def changes_since(self, before: "CityState") -> list[Notice]:
        notices = []
        if self.round < before.round and self.setup.first == before.setup.first:
            notices.append(Notice(Phrase("Round {round} is open again.", round=self.round)))
        for number in range(self.setup.first, min(max(self.round, before.round), ROUNDS) + 1):
            for seat in self.seats:
                if text := words.change(before.played(seat, number), self.played(seat, number), self.setup):
                    notices.append(Notice(text, seat))
        for seat in self.seats:
            if "relocate" in self.powers(seat) - before.powers(seat):
                text = Phrase("{name} has the power to move a tile again.", name=self.setup.name(seat))
                notices.append(Notice(text, seat))
        return [notice for notice in notices if notice not in self.warnings]
