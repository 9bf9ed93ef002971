"""Works out everything that follows from the record: piers, markers, the turn, the level and the score.

Every action edits the record and then calls `reworked`, so a correction leaves nothing behind that
rested on the mistake.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from scoring.errors import IllegalMove
from scoring.pier import cards, moves
from scoring.pier.cards import Card, PlacedCard
from scoring.pier.moves import PierMove
from scoring.pier.position import Pier, trimmed
from scoring.pier.score import score
from table.model import Score
from table.pier.setup import PierSetup
from table.pier.state import PierState, Placed, Step


def start(setup: PierSetup) -> PierState:
    """The state before anything is recorded."""
    ring = dict(zip(cards.RING_PLACES, map(PlacedCard, setup.deals), strict=False))
    return reworked(PierState(setup=setup), [Step(placed=ring)] if ring else [])


def reworked(state: PierState, steps: Sequence[Step]) -> PierState:
    """The state with these steps as its record. From the first that is new, all results are worked out afresh."""
    done: list[Step] = []
    unchanged = True
    for index, step in enumerate(steps):
        unchanged = unchanged and index < len(state.steps) and step is state.steps[index]
        done.append(step if unchanged else _redone(state.setup, done[-1] if done else None, step))
    return scored(replace(state, steps=tuple(done), drawn=state.drawn if len(done) == len(state.steps) else None))


def scored(state: PierState) -> PierState:
    """With the turn, level and score that its steps lead to."""
    setup, pier = state.setup, state.pier
    level = _lowest_level(state) if setup.level is None else setup.level
    last = len(setup.deals) - cards.RING if setup.deals else cards.level_turns(level, setup.settings.deck)
    turn = last + 1 if setup.first > last else state.steps[-1].next_turn if pier else setup.first
    state = replace(state, level=level, last=last, turn=turn)
    if not pier:
        return replace(state, scores=(Score(0, {}),), stars=0)
    result = score(pier)
    incomplete = () if _counters_known(state) else ("markers",)
    return replace(state, scores=(Score(result.total, result.parts, incomplete),), stars=result.stars)


def _lowest_level(state: PierState) -> int:
    pier, deck = state.pier or Pier({}), state.setup.settings.deck
    shown = {*pier.cards.values(), *filter(None, [state.drawn]), *["M"] * pier.momo_removed} - {cards.FACE_DOWN}
    seen = {"M" if cards.is_momo(card) else card for card in shown}
    played = len(pier.cards) + pier.momo_removed - cards.RING

    def misfits(level: int) -> tuple[bool, int]:
        return played > cards.level_turns(level, deck), len(seen.difference(cards.level_cards(level, deck)))

    return min(cards.LEVELS, key=misfits)


def _counters_known(state: PierState) -> bool:
    """They are not after an inspection that the app did not see, until somebody enters the markers."""
    known = True
    for step in state.steps:
        if "markers" in step.counters:
            known = True
        elif step.placed and len(step.after.inspectors) > len(step.before.inspectors if step.before else ()):
            known = False
    return known


def _redone(setup: PierSetup, previous: Step | None, step: Step) -> Step:
    before, fault = previous.after if previous else None, False
    turn = previous.next_turn if previous else setup.first
    if before and step.card and step.move:
        after, fault = as_played(before, step.card, step.move)
        next_turn = turn + 1
    else:
        after = replace(_found(setup, before, step.placed), **step.counters)
        dealt = len(after.cards) + after.momo_removed
        if before and not step.placed:
            next_turn = max(1, turn + after.momo_removed - before.momo_removed)
        else:
            next_turn = max(1, dealt - cards.RING + 1)
    return replace(
        step, turn=turn, next_turn=next_turn, before=before, after=after, total=score(after).total, fault=fault
    )


def as_played(pier: Pier, card: Card, move: PierMove) -> tuple[Pier, bool]:
    """The pier after a turn, and whether the turn broke the rules.

    With a card corrected, an inspection may turn out to have failed. Its inspector then stands there, and earns nothing.
    """
    with suppress(IllegalMove):
        after = moves.play(pier, card, move)
        return after.with_cards(trimmed(after.placed)), False
    after = moves.pushed(pier, card, move.place, move.push)[0]
    placed = {place: here for place, here in after.placed.items() if place != move.remove}
    if move.inspect and move.inspect in placed and cards.is_red_vendor(placed[move.inspect].card):
        placed[move.inspect] = placed[move.inspect]._replace(inspector=True)
    return _with_table(after, placed), True


def _momo_count(pier: Pier) -> int:
    return sum(map(cards.is_momo, pier.cards.values()))


def _with_table(before: Pier, placed: Placed) -> Pier:
    """A pier that shows other cards. New inspectors came from the hand, and MOMO that went were found."""
    after = before.with_cards(trimmed(placed))
    in_hand = before.inspectors_left + len(before.inspectors) - len(after.inspectors)
    found = before.momo_removed + max(0, _momo_count(before) - _momo_count(after))
    return replace(
        after, inspectors_left=min(max(in_hand, 0), cards.INSPECTORS), momo_removed=min(found, cards.MOMO_COUNT)
    )


def _found(setup: PierSetup, before: Pier | None, placed: Placed | None) -> Pier:
    if before:
        return _with_table(before, placed) if placed else before
    pier = _with_table(Pier({}, tracks=setup.settings.tracks, rules=setup.settings.rules), placed or {})
    deck = setup.settings.deck
    if setup.level is not None and "M" in cards.level_cards(setup.level, deck):
        # Cards that the turns so far have dealt, and that are not there, were MOMO.
        turns = min(setup.first - 1, cards.level_turns(setup.level, deck))
        found = min(cards.RING + turns - len(pier.cards), cards.MOMO_COUNT - _momo_count(pier))
        return replace(pier, momo_removed=max(0, found))
    return pier
