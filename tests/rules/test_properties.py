"""What must hold of any seeded random game or position."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

import tablescore
from scoring.city import bonus, shaker
from scoring.city.board import CELLS, Bonus, Layout
from scoring.city.notation import bonus_json
from scoring.city.pieces import SIDES
from scoring.city.score import score as city_score
from scoring.pier import cards
from scoring.pier.notation import token_rows
from scoring.pier.score import score as pier_score
from tests.examples import city
from tests.rules.random_positions import random_city, random_pier


def shifted_patterns(rows, drop):
    """Every placement, found by sliding the whole drop over the board."""
    empty = {(r, c) for r, c in CELLS if rows[r][c] == "."}
    for letter, down, across in product(set("".join(drop)), range(-2, 6), range(-2, 6)):
        cells = [(r + down, c + across) for r, c in product(range(3), repeat=2) if drop[r][c] == letter]
        if empty.issuperset(cells):
            yield letter, cells


@pytest.mark.parametrize("seed", range(2))
def test_the_city_moves_are_all_that_fit_and_each_adds_only_its_tiles(seed):
    rng = Random(seed)
    position = {"kind": "city", "side": SIDES[seed % 2], "rows": city(), "bonus": bonus_json(bonus.deal(rng))}
    for _ in range(15):
        question = position | {"shake": shaker.shake(rng)}
        legal = tablescore.moves(question)["moves"]
        listed = sorted((move["type"], [tuple(cell) for cell in move["cells"]]) for move in legal)
        assert listed == sorted(shifted_patterns(position["rows"], question["shake"]))
        afters = [tablescore.play(question | {"move": move}) for move in legal]
        for move, after in zip(legal, afters, strict=True):
            changed = {(r, c): after["rows"][r][c] for r, c in CELLS if after["rows"][r][c] != position["rows"][r][c]}
            assert changed == {tuple(cell): move["type"] for cell in move["cells"]}
        position = rng.choice(afters or [position])
    assert "".join(position["rows"]).count(".") < 18


@pytest.mark.parametrize("level", cards.LEVELS)
def test_listed_pier_moves_play_and_lose_no_card(level):
    rng, deck = Random(level), cards.level_cards(level)
    rng.shuffle(deck)
    position = {"kind": "pier", "rows": token_rows(dict(zip(cards.RING_PLACES, deck, strict=False)))}
    for dealt in range(cards.RING, cards.RING + cards.level_turns(level)):
        question = position | {"card": deck[dealt]}
        legal = tablescore.moves(question)["moves"]
        tried = rng.sample(legal, 10) + [move for move in legal if move["remove"] or move["inspect"]][:15]
        afters = [tablescore.play(question | {"move": move}) for move in tried]
        for after in afters:
            text = " ".join(after["rows"])
            lying = [card for card in text.replace("*", "").split() if card != "."]
            assert sorted(lying + ["M"] * after["momo_removed"]) == sorted(deck[: dealt + 1])
            assert text.count("*") + after["inspectors_left"] == 5
        position = rng.choice(afters)


def across_the_diagonal(rows):
    return tuple(map("".join, zip(*rows, strict=True)))


def test_a_city_scores_the_same_with_north_and_west_exchanged():
    for seed in range(100):
        board = replace(random_city(Random(seed)), kept=frozenset())
        masks = board.layout.zones, board.layout.concrete, board.layout.beach
        mirrored = replace(
            board,
            rows=across_the_diagonal(board.rows),
            layout=Layout(*map(across_the_diagonal, masks)),
            bonus=board.bonus and Bonus(board.bonus.rows, board.bonus.columns),
            bonus_flipped=board.bonus_flipped[3:] + board.bonus_flipped[:3],
        )
        assert city_score(mirrored).parts == city_score(board).parts, seed


def test_a_pier_scores_the_same_turned_a_quarter_round():
    for seed in range(100):
        pier = random_pier(Random(seed))
        turned = pier.with_cards({(column, -row): here for (row, column), here in pier.placed.items()})
        assert pier_score(turned).parts == pier_score(pier).parts, seed
