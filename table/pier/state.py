"""A game of Pier 1 at one moment."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from scoring.errors import Phrase
from scoring.fields import Place
from scoring.pier import cards, cards_check, notation
from scoring.pier.cards import Card, PlacedCard
from scoring.pier.moves import PierMove
from scoring.pier.position import Pier
from scoring.pier.score import STARS
from scoring.pier.words import card_name
from table.pier.setup import PierSetup
from table.record.state import State

Placed = Mapping[Place, PlacedCard]
COUNTERS = ("markers", "points", "momo_removed", "inspectors_left")
_NO_PIER = Pier({})


@dataclass(frozen=True)
class Step:
    """A turn, with its `card` and `move`; or else what was found on the table: the cards `placed`, some `counters`.

    The other fields are results. A step with a `fault` broke the rules. Places count from the pier's north-west corner.
    """

    card: Card | None = None
    move: PierMove | None = None
    placed: Placed | None = None
    counters: Mapping[str, Any] = field(default_factory=dict)
    turn: int = 0
    next_turn: int = 0
    before: Pier | None = None
    after: Pier = _NO_PIER
    total: int | None = 0
    fault: bool = False

    @property
    def is_turn(self) -> bool:
        """Whether the game moved on by it."""
        return self.before is not None and self.next_turn > self.turn

    @property
    def told(self) -> Phrase:
        """As the replay tells it."""
        if self.card and self.move:
            return played(self.turn, self.card)
        if not self.before:
            return Phrase("The pier is laid out.")
        return Phrase("The pier is seen.") if self.placed else Phrase("The score board is entered.")


def played(turn: int, card: Card) -> Phrase:
    """A turn, as the replay tells it."""
    return Phrase("Turn {turn}: the {card} is played.", turn=turn, card=card_name(card))


@dataclass(frozen=True)
class Frame:
    """One picture of a replay."""

    told: Phrase
    step: Step
    totals: tuple[int | None]


@dataclass(frozen=True, kw_only=True)
class PierState(State):
    """`steps` and the `drawn` card are the record. The rest follows from it.

    `level` is the set-up's, or the lowest that has the cards seen so far. `last` is that level's last turn.
    """

    setup: PierSetup
    steps: tuple[Step, ...] = ()
    drawn: Card | None = None
    turn: int = 1
    level: int = 0
    last: int = 0
    markers_known: bool = True  # no inspection has gone unseen since somebody last entered them

    @property
    def pier(self) -> Pier | None:
        """None until it has been seen."""
        return self.steps[-1].after if self.steps else None

    @property
    def turns(self) -> list[Step]:
        """The steps by which the game moved on."""
        return [step for step in self.steps if step.is_turn]

    @property
    def over(self) -> bool:
        return self.stopped or self.turn > self.last

    @property
    def finished(self) -> bool:
        return self.over and (self.pier is not None or self.scores[0].typed)

    @property
    def has_moves(self) -> bool:
        return bool(self.turns)

    @property
    def variant(self) -> int:
        return self.level

    @property
    def markers_are_real(self) -> bool:
        """Whether the markers move on the owner's tracks, or on made-up ones that were chosen on purpose."""
        return self.setup.practice or not self.setup.settings.tracks.stand_in

    @property
    def stars(self) -> int | None:
        total = self.scores[0].total
        return None if total is None else sum(total >= needed for needed in STARS)

    @property
    def stand_ins(self) -> list[str]:
        return self.setup.settings.stand_ins

    @property
    def card(self) -> Card | None:
        """The card to be placed, if it is known."""
        if self.over:
            return None
        return self.setup.deals[cards.RING + self.turn - 1] if self.setup.deals else self.drawn

    def unseen(self, pier: Pier | None = None, drawn: Card | None = None) -> list[Card]:
        """The level's cards that are not on a pier, found, or in the hand; by default, as the game stands."""
        pier, drawn = (pier, drawn) if pier else (self.pier or _NO_PIER, self.card)
        seen = [*pier.cards.values(), *["M"] * pier.momo_removed, *filter(None, [drawn])]
        deck = Counter(cards.level_cards(self.level, self.setup.settings.deck))
        return sorted((deck - Counter(cards.counted_as(card) for card in seen)).elements())

    def tokens(self, seat: int = 0) -> dict[Place, str]:
        return notation.to_tokens(self.pier.placed) if self.pier else {}

    def situation(self, seat: int) -> object:
        return sorted(self.tokens().items())

    @property
    def warnings(self) -> list[Phrase]:
        broken = [step.turn for step in self.steps[-2:] if step.fault]
        found = [Phrase("Turn {turn} was not played by the rules.", turn=turn) for turn in broken]
        if self.pier and self.stopped and not self.cut_short and self.turn <= self.last:
            count = self.last - self.turn + 1
            found.append(Phrase("Cards that this pier lacks to be a finished one: {count}.", count=count))
        return [*found, *(cards_check.warnings(self.pier, self.setup.settings.deck) if self.pier else ())]

    def replay(self) -> list[Frame]:
        totals = [*(step.total for step in self.steps[:-1]), self.scores[0].total]
        return [Frame(step.told, step, (total,)) for step, total in zip(self.steps, totals, strict=False)]
