"""A game of Pier 1 at one moment."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from scoring.errors import Phrase
from scoring.fields import Place
from scoring.pier import cards, notation
from scoring.pier.cards import Card, PlacedCard
from scoring.pier.moves import PierMove
from scoring.pier.position import Pier
from scoring.pier.words import card_name
from table.model import Notice, Rows, State
from table.pier.setup import PierSetup

Placed = Mapping[Place, PlacedCard]
COUNTERS = ("markers", "points", "momo_removed", "inspectors_left")
_NO_PIER = Pier({})


@dataclass(frozen=True)
class Step:
    """A turn, with its `card` and `move`; or else what was found on the table: the cards `placed`, some `counters`.

    The other fields are results, and are worked out again when anything earlier is corrected. A step with a
    `fault` has an inspection or a MOMO that the rules do not allow. Places count from the pier's north-west corner.
    """

    card: Card | None = None
    move: PierMove | None = None
    placed: Placed | None = None
    counters: Mapping[str, Any] = field(default_factory=dict)
    turn: int = 0
    next_turn: int = 0
    before: Pier | None = None
    after: Pier = _NO_PIER
    total: int = 0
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
        return Phrase("The pier is corrected.") if self.placed else Phrase("The score board is corrected.")


def played(turn: int, card: Card) -> Phrase:
    """A turn, as the replay tells it."""
    return Phrase("Turn {turn}: the {card} is played.", turn=turn, card=card_name(card))


@dataclass(frozen=True)
class Frame:
    """One picture of a replay."""

    told: Phrase
    step: Step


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
    stars: int = 0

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
        return self.over and self.pier is not None

    @property
    def has_moves(self) -> bool:
        return bool(self.turns)

    @property
    def variant(self) -> int:
        return self.level

    @property
    def positions(self) -> Sequence[Pier]:
        return [self.pier] if self.pier else []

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
        return sorted((deck - Counter("M" if cards.is_momo(card) else card for card in seen)).elements())

    def rows(self, subject: str, seat: int | None = None) -> Rows:
        return tuple(notation.rows_json(self.pier.placed)) if self.pier else ()

    @property
    def warnings(self) -> list[Notice]:
        return [Notice(_broken(step)) for step in self.steps[-2:] if step.fault]

    def running_totals(self) -> list[list[int]]:
        # A later fix shows at the end, so that the line finishes on the real score.
        return [[*(step.total for step in self.turns[:-1]), *self.totals]]

    def replay(self) -> list[Frame]:
        return [Frame(step.told, step) for step in self.steps]

    def changes_since(self, before: "PierState") -> list[Notice]:
        texts = []
        for old, new in zip(before.steps, self.steps, strict=False):
            if new.card and new.move and (old.card, old.move) != (new.card, new.move):
                texts.append(Phrase("Turn {turn} is redone with the {card}.", turn=new.turn, card=card_name(new.card)))
            if new.fault and not old.fault:
                texts.append(_broken(new))
        if texts and self.totals != before.totals:
            texts.append(Phrase("The score is now {new}, not {old}.", new=self.totals[0], old=before.totals[0]))
        by_a_fix = self.steps[-1:] != before.steps[-1:] and self.steps and not self.steps[-1].move
        if before.pier and not self.over and (self.turn > before.turn + 1 or (by_a_fix and self.turn != before.turn)):
            texts.append(Phrase("By the cards, this is turn {turn}.", turn=self.turn))
        return [Notice(text) for text in texts if Notice(text) not in self.warnings]


def _broken(step: Step) -> Phrase:
    return Phrase("Turn {turn}: the rules do not allow that inspection or that MOMO.", turn=step.turn)
