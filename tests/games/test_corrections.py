"""A game played with mistakes that are then corrected ends exactly like the same game played cleanly."""

from dataclasses import replace
from random import Random

import pytest
from table.city.actions import Lay, SetBoard, SetDrop, TakeBack
from table.log import as_stored
from table.pier.actions import SetPier

from scoring.city import bonus, moves, shaker
from scoring.errors import IllegalMove
from scoring.pier import cards
from table.pier import corrections
from table.protocol import part_for
from tests.games.playing import after, city_setup, pier_setup, random_city_game, random_pier_game

SEEDS = range(8)


def assert_survives_storage(state):
    part = part_for(state.setup.game)
    assert part.restored(as_stored(part, state)) == state


def kept_anyway(action):
    """As players do when the app objects to what is really on the table."""
    return replace(action, force=True)


def city_mistake(rng, state, action):
    """What is recorded in place of an action, and a function from the clean state to its correction."""
    if isinstance(action, SetDrop):
        misread = replace(action, rows=shaker.shake(rng), force=True)
        return [misread], lambda clean: replace(action, replace=True)
    others = moves.legal_moves(state.cities[action.seat], state.offer(action.seat, action.round))
    recorded = [Lay(action.round, action.seat, rng.choice(others))] if others and rng.random() < 0.7 else []
    if recorded and rng.random() < 0.2:
        return [*recorded, TakeBack(action.round, action.seat), action], None
    if rng.random() < 0.3:
        return recorded, lambda clean: replace(action, replace=True)
    return recorded, lambda clean: SetBoard(action.seat, clean.cities[action.seat].rows)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_city_game(seed):
    rng = Random(seed)
    house_rules = tuple(rng.sample(["bag", "powers"], rng.randint(0, 2)))
    setup = city_setup("ABC"[: rng.randint(1, 3)], bonus=bonus.deal(rng), house_rules=house_rules)
    clean = dirty = after(setup)
    correction, mistakes = None, 0
    for action in random_city_game(rng, setup):
        recorded = [kept_anyway(action)]
        if not correction and rng.random() < 0.4:
            (recorded, correction), mistakes = city_mistake(rng, dirty, action), mistakes + 1
        clean, dirty = clean.apply(action), after(dirty, *recorded)
        if correction and (rng.random() < 0.3 or clean.over or clean.round > dirty.round):
            dirty, correction = dirty.apply(correction(clean)), None
    assert mistakes and clean.finished
    assert dirty == clean
    assert_survives_storage(clean)


def pier_mistake(rng, action):
    """What is recorded in place of a turn: nothing, another card, or the turn without its inspector."""
    if action.move.inspect and rng.random() < 0.5:
        return [replace(action, move=replace(action.move, inspect=None))]
    return [replace(action, card=rng.choice(cards.VENDORS))] if rng.random() < 0.7 else []


def ending(state):
    return state.pier, state.turn, state.scores, state.warnings, state.finished


@pytest.mark.parametrize("seed", SEEDS)
def test_a_pier_game(seed):
    rng = Random(seed)
    setup = pier_setup(rng.choice(cards.LEVELS))
    ring, *turns = random_pier_game(rng, setup)
    clean = dirty = after(setup, ring)
    mistakes = 0

    def corrected():
        """Where the app asks how it went, the players answer truly."""
        ways = [way.pier for way in corrections.histories(dirty, clean.pier.placed)]
        return dirty.apply(SetPier(clean.rows("pier"), choice=ways.index(clean.pier)))

    for turn in turns:
        is_right = dirty.pier == clean.pier
        try:
            dirty = after(dirty, *(pier_mistake(rng, turn) if is_right and rng.random() < 0.6 else [turn]))
        except IllegalMove:  # the mistake makes the app refuse a good turn, so the players notice it
            dirty = corrected().apply(turn)
        clean = clean.apply(turn)
        mistakes += dirty.pier != clean.pier
        if rng.random() < 0.4 or clean.over or dirty.turn != clean.turn:
            dirty = corrected()
    assert mistakes and clean.finished
    assert ending(dirty) == ending(clean)
    assert [step.card for step in dirty.turns] == [step.card for step in clean.turns]
    assert_survives_storage(dirty)
