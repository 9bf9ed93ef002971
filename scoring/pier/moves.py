"""A turn of Pier 1: place and push, find MOMO, inspect."""

from dataclasses import dataclass, replace
from typing import Any

from scoring.errors import IllegalMove, Phrase, Term
from scoring.fields import Place
from scoring.pier import cards
from scoring.pier.cards import Card, PlacedCard
from scoring.pier.position import ALONG_COLUMN, ALONG_ROW, SHORTEST_RUN, Pier, step

WAYS = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}


@dataclass(frozen=True)
class PierMove:
    """`remove` and `inspect` name places after the push."""

    place: Place
    push: str
    remove: Place | None = None
    inspect: Place | None = None

    def to_json(self) -> dict[str, Any]:
        remove, inspect = (list(place) if place else None for place in (self.remove, self.inspect))
        return {"place": list(self.place), "push": self.push, "remove": remove, "inspect": inspect}


def _named(place: Place) -> Term:
    """A pier has no numbered rows, and the player has just touched the place."""
    return Term(str(list(place)), Phrase("that place"))


def open_places(pier: Pier) -> list[Place]:
    """The empty places that share a side with a card."""
    return sorted({step(place, way) for place in pier.cards for way in WAYS.values()} - set(pier.cards))


def _chain(pier: Pier, place: Place, push: str) -> list[Place]:
    """The unbroken line of cards ahead of a place, nearest first."""
    chain = list[Place]()
    while (ahead := step(place, WAYS[push], len(chain) + 1)) in pier.cards:
        chain.append(ahead)
    return chain


def pushed(pier: Pier, card: Card, place: Place, push: str) -> tuple[Pier, list[Place]]:
    """The pier after a push, and where the chain now lies, nearest first and without the new card."""
    way = WAYS[push]
    chain = _chain(pier, place, push)
    moved = {step(p, way) if p in chain else p: here for p, here in pier.placed.items()}
    return pier.with_cards({**moved, step(place, way): PlacedCard(card)}), [step(p, way) for p in chain]


def place_before(pier: Pier, move: PierMove, place: Place) -> Place:
    """Where the card that is at `place` after the push lay before it. The drawn card lay at `move.place`."""
    behind = step(place, WAYS[move.push], -1)
    return behind if behind == move.place or behind in _chain(pier, move.place, move.push) else place


def _vendor_colours(card: Card) -> set[str]:
    if cards.number(card) is None:
        return set()
    return {"R", "B"} if card[0] == "X" else {card[0]}


def findable(pier: Pier, chain: list[Place]) -> list[Place]:
    """The MOMO in a pushed chain that may be removed."""
    if pier.momo_removed >= cards.MOMO_COUNT:
        return []
    colours = {n: _vendor_colours(pier.cards[place]) for n, place in enumerate(chain)}
    found = []
    for n, place in enumerate(chain):
        if not cards.is_momo(momo := pier.cards[place]):
            continue
        for side in (-1, 1):
            # The vendor beside MOMO must match MOMO's own colour, or else the vendor beyond it.
            wanted = set(momo.removeprefix("M")) or colours.get(n + 2 * side, set())
            if wanted & colours.get(n + side, set()):
                found.append(place)
                break
    return found


def _without_momo(pier: Pier, place: Place) -> Pier:
    left = {p: card for p, card in pier.cards.items() if p != place}
    return replace(pier, cards=left, momo_removed=pier.momo_removed + 1)


def inspectable(pier: Pier) -> list[Place]:
    """The vendors that an inspector may be put on."""
    if not pier.inspectors_left:
        return []
    runs = [run for way in (ALONG_ROW, ALONG_COLUMN) for run in pier.runs(way) if len(run) >= SHORTEST_RUN]
    passing = {place for run in runs if not pier.fault(run) for place in run}
    return sorted(place for place in passing if cards.is_red_vendor(pier.cards[place]))


def _inspected(pier: Pier, place: Place) -> Pier:
    if not pier.inspectors_left:
        raise IllegalMove("No inspector is left.")
    if not cards.is_red_vendor(pier.cards.get(place, cards.FACE_DOWN)):
        raise IllegalMove(
            "An inspector goes on a red vendor, and after the push {place} has none.", place=_named(place)
        )
    if place in pier.inspectors:
        raise IllegalMove("The vendor at {place} already has an inspector.", place=_named(place))
    runs = [pier.run_through(place, way) for way in (ALONG_ROW, ALONG_COLUMN)]
    faults = [pier.fault(run) for run in runs]
    if all(faults):
        raise IllegalMove(
            "An inspection needs a run that passes. The row fails as {row}; the column as {column}.",
            row=faults[0],
            column=faults[1],
        )
    for run, fault in zip(runs, faults, strict=True):
        pier = pier if fault else pier.rewarded(run)
    return replace(pier, inspectors=pier.inspectors | {place}, inspectors_left=pier.inspectors_left - 1)


def _check_place(pier: Pier, place: Place) -> None:
    if place in pier.cards:
        raise IllegalMove("The card goes on an empty place, and {place} is taken.", place=_named(place))
    if not any(step(place, way) in pier.cards for way in WAYS.values()):
        raise IllegalMove("The card must share a side with another, and at {place} it does not.", place=_named(place))


def turns_at(pier: Pier, card: Card, place: Place) -> list[PierMove]:
    """Every whole turn that starts by putting the card here, each push first on its own. Raises IllegalMove."""
    _check_place(pier, place)
    turns = []
    for push in WAYS:
        after, chain = pushed(pier, card, place, push)
        for momo in (None, *findable(after, chain)):
            vendors = inspectable(_without_momo(after, momo) if momo else after)
            turns += [PierMove(place, push, momo, vendor) for vendor in (None, *vendors)]
    return turns


def legal_moves(pier: Pier, card: Card) -> list[PierMove]:
    """Every whole turn."""
    return [turn for place in open_places(pier) for turn in turns_at(pier, card, place)]


def play(pier: Pier, card: Card, move: PierMove) -> Pier:
    """The pier after the turn. Raises IllegalMove, naming the rule that it breaks."""
    _check_place(pier, move.place)
    pier, chain = pushed(pier, card, move.place, move.push)
    if move.remove:
        if move.remove not in chain or not cards.is_momo(pier.cards[move.remove]):
            raise IllegalMove(
                "Only a MOMO in the pushed chain can be removed, and {place} is none.", place=_named(move.remove)
            )
        if pier.momo_removed >= cards.MOMO_COUNT:
            raise IllegalMove("All three MOMO have been found already.")
        if move.remove not in findable(pier, chain):
            raise IllegalMove(
                "MOMO is found only beside two vendors of one colour in the pushed chain "
                "(a coloured MOMO, beside one of its own colour)."
            )
        pier = _without_momo(pier, move.remove)
    return _inspected(pier, move.inspect) if move.inspect else pier
