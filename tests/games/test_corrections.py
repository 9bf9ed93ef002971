"""A game that is tapped in with mistakes, which are then corrected, ends like the same game tapped in cleanly."""

from dataclasses import replace
from random import Random

import pytest

from scoring.city import bonus, shaker
from scoring.city.board import CELLS
from scoring.pier import cards
from table.pier.game import card_said
from table.tracker.evidence import Said
from tests.games.playing import after, cell, city_setup, drop, pier_setup, played, random_city_game, random_pier_game

SEEDS = range(8)


def with_a_mistake(rng, said):
    """What is said in place of a drop or a move, and then what puts that right."""
    if said.field == "drop":
        return [drop(shaker.shake(rng))], [Said("cubes", said.value)]
    letter, cells = said.value["type"], said.value["cells"]
    if not letter:
        return [said], []
    other = rng.choice([colour for colour in "HSPRF" if colour != letter])
    return [replace(said, value=said.value | {"type": other})], [cell(said.seat, letter, place) for place in cells]


def city_ending(state):
    moves = [(step.round, step.seat, step.move) for step in state.steps if step.move.type]
    return state.cities, state.result, state.drops, sorted(moves, key=lambda move: move[:2])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_city_game(seed):
    rng = Random(seed)
    house_rules = tuple(rng.sample(["bag", "powers"], rng.randint(0, 2)))
    setup = city_setup("ABC"[: rng.randint(1, 3)], bonus=bonus.deal(rng), house_rules=house_rules)
    clean, dirty, unnoticed = random_city_game(rng, setup), [], []
    for said in clean:
        wrong, correction = with_a_mistake(rng, said) if rng.random() < 0.3 else ([said], [])
        dirty += wrong
        if said.field == "drop" or rng.random() < 0.5:
            dirty += correction
        else:
            unnoticed += correction
    assert len(dirty + unnoticed) > len(clean) and after(setup, *clean).finished
    assert city_ending(after(setup, *dirty, *unnoticed)) == city_ending(after(setup, *clean))


@pytest.mark.parametrize("seed", SEEDS)
def test_whatever_a_person_says_of_a_cell_is_on_the_board(seed):
    rng, setup = Random(seed), city_setup()
    game = played(setup, *random_city_game(rng, setup)[: rng.randint(3, 45)])
    expected = game.state.cities[0]
    for place in rng.sample(CELLS, 4):
        letter = rng.choice("HSPRF.")
        expected, game = expected.changed({place: letter}), played(game, cell(0, letter, place))
        assert game.state.cities[0].rows == expected.rows


def pier_ending(state):
    return state.pier, state.turn, state.result, state.warnings, [step.card for step in state.turns]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_pier_game(seed):
    rng = Random(seed)
    setup = pier_setup(rng.choice(cards.LEVELS))
    ring, *turns = random_pier_game(rng, setup)
    clean = dirty = played(setup, ring)
    mistakes = 0
    for turn in turns:
        wrong, move = turn.value, turn.value["move"]
        if rng.random() < 0.5:
            wrong = wrong | {"card": rng.choice(cards.VENDORS)}
        elif move.get("inspect"):
            wrong = wrong | {"move": move | {"inspect": None}}
        clean, dirty = played(clean, turn), played(dirty, replace(turn, value=wrong))
        for place, token in clean.state.tokens().items() - dirty.state.tokens().items():
            dirty, mistakes = played(dirty, card_said(dirty.state, place, token)), mistakes + 1
    assert mistakes and clean.state.finished
    assert pier_ending(dirty.state) == pier_ending(clean.state)
