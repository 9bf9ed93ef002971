"""Works out what follows from the record of a pier: the turn, the level and the score."""

from dataclasses import replace

from scoring.pier import cards
from scoring.pier.cards import PlacedCard
from scoring.pier.position import Pier
from scoring.pier.score import score
from table.pier.setup import PierSetup
from table.pier.state import PierState, Step
from table.record.state import Score


def start(setup: PierSetup) -> PierState:
    """The state before there is any evidence."""
    ring = dict(zip(cards.RING_PLACES, map(PlacedCard, setup.deals), strict=False))
    pier = Pier({}, tracks=setup.settings.tracks, rules=setup.settings.rules).with_cards(ring)
    steps = (following(setup, None, Step(placed=ring), pier, True),) if ring else ()
    return scored(PierState(setup=setup, ids=(0,), steps=steps))


def following(setup: PierSetup, previous: Step | None, step: Step, after: Pier, markers_known: bool) -> Step:
    """A step with its results. Every turn adds a card to the ring, and only a MOMO ever leaves."""
    result = score(after)
    next_turn = max(1, len(after.cards) + after.momo_removed - cards.RING + 1)
    return replace(
        step,
        turn=previous.next_turn if previous else next_turn,
        next_turn=next_turn,
        before=previous.after if previous else None,
        after=after,
        total=None if result.needs(setup.practice, markers_known) else result.total,
    )


def _level(state: PierState) -> int:
    """The lowest that has the cards seen; or the one that was said, if it has them."""
    pier = state.pier or Pier({})
    deck = state.setup.settings.deck
    shown = {*pier.cards.values(), *filter(None, [state.drawn]), *["M"] * pier.momo_removed} - {cards.FACE_DOWN}
    seen = {cards.counted_as(card) for card in shown}
    played = len(pier.cards) + pier.momo_removed - cards.RING

    def misfits(level: int) -> tuple[bool, int, bool]:
        strangers = seen.difference(cards.level_cards(level, deck))
        return played > cards.level_turns(level, deck), len(strangers), level != state.setup.level

    return min(cards.LEVELS, key=misfits)


def scored(state: PierState, typed: int | None = None) -> PierState:
    """With the turn, level and score that its steps lead to, unless the total was `typed`."""
    setup = state.setup
    pier = state.pier
    level = _level(state)
    last = len(setup.deals) - cards.RING if setup.deals else cards.level_turns(level, setup.settings.deck)
    state = replace(state, level=level, last=last, turn=state.steps[-1].next_turn if pier else setup.first)
    if typed is not None:
        return replace(state, scores=(Score(typed, {}, typed=True),))
    if not pier:
        return replace(state, scores=(Score(None, {}, ("board",)),))
    result = score(pier)
    if needs := result.needs(setup.practice, state.markers_known):
        return replace(state, scores=(Score(None, result.certain_parts, needs),))
    return replace(state, scores=(Score(result.total, result.parts),))
