"""What must hold of any seeded random game or position."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

import tablescore
from scoring.city import bonus, shaker
from scoring.city.board import Bonus, Layout
from scoring.city.notation import bonus_json
from scoring.city.pieces import SIDES
from scoring.city.score import score as city_score
from scoring.pier import cards
from scoring.pier.notation import token_rows
from scoring.pier.score import score as pier_score
from tests.examples import city
from tests.rules.random_positions import random_city, random_pier


@pytest.mark.parametrize("seed", range(2))
def test_every_city_move_plays_and_adds_only_its_tiles(seed):
    rng = Random(seed)
    position = {"kind": "city", "side": SIDES[seed % 2], "rows": city(), "bonus": bonus_json(bonus.deal(rng))}
    for _ in range(15):
        question, afters = position | {"shake": shaker.shake(rng)}, []
        for move in tablescore.moves(question)["moves"]:
            afters.append(tablescore.play(question | {"move": move}))
            added = Counter("".join(afters[-1]["rows"])) - Counter("".join(position["rows"]))
            assert added == {move["type"]: "".join(question["shake"]).count(move["type"])}
        position = rng.choice(afters or [position])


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
