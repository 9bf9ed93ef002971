"""The hints' search has its own fast copy of the rules. These hold it to the plain ones."""

from random import Random

import numpy as np
import pytest

from scoring.city import features as city_features
from scoring.city import moves as city_moves
from scoring.city import search as city_search
from scoring.city import shaker
from scoring.city.batch import Cities
from scoring.city.score import score as city_score
from scoring.pier import batch
from scoring.pier import features as pier_features
from scoring.pier import moves as pier_moves
from scoring.pier import search as pier_search
from scoring.pier.score import score as pier_score
from tests.rules.random_positions import random_card, random_city, random_pier


def agrees(expected, city):
    """Exactly, but for the tiles that unknown goals leave in doubt: the search counts those by their chances."""
    score = city_score(city)
    return score.total - 1e-3 <= expected <= score.total + 3 * len(score.doubtful_tiles) + 1e-3


def test_a_batch_of_cities_scores_as_each_does_alone():
    cities = [random_city(Random(seed)) for seed in range(600)]
    scores, _ = city_features.describe(Cities.of(cities, 0, [0]))
    assert all(map(agrees, scores, cities))
    assert sum(not city_score(city).doubtful_tiles for city in cities) > 300


@pytest.mark.parametrize("seed", range(20))
def test_every_last_placement_is_rated_at_its_true_score(seed):
    rng = Random(seed)
    city, powers = random_city(rng), frozenset(rng.choice([[], ["turn"], ["relocate"]]))
    offer = city_moves.Offer(shaker.shake(rng), rng.choice([None, "H"]), powers)
    rated = city_search.rate(city, offer, city_search.Outlook(15))
    assert {move for move, _ in rated} >= set(city_moves.legal_moves(city, offer))
    for move, expected in rng.sample(rated, min(len(rated), 40)):
        assert agrees(expected, city_moves.play(city, offer, move))


def test_a_batch_of_piers_scores_as_each_does_alone():
    piers = [random_pier(Random(seed)) for seed in range(400)]
    games = pier_features.FixedParts.of(piers, [[]] * len(piers), [0] * len(piers))
    scores, _ = pier_features.describe(batch.Piers.of(piers, 17, range(len(piers))), games)
    assert list(scores) == [pier_score(pier).total for pier in piers]


def outcome(pier):
    return frozenset(pier.placed.items()), pier.momo_removed


@pytest.mark.parametrize("seed", range(30))
def test_a_batch_finds_every_turn_and_its_true_score(seed):
    rng = Random(seed)
    pier, card = random_pier(rng), random_card(rng)
    turns, values = pier_search.replies(
        batch.Piers.of([pier], len(pier.cards) + 1, [0]),
        np.array([batch.encode(card, pier.rules)]),
        pier_features.FixedParts.of([pier], [[]], [0]),
        network=lambda features: np.zeros(features.shape[1]),
    )
    found = [pier_moves.play(pier, card, pier_search.decode(move, pier)) for move in turns.moves]
    legal = [pier_moves.play(pier, card, move) for move in pier_moves.legal_moves(pier, card)]
    assert set(map(outcome, found)) == set(map(outcome, legal))
    for n in rng.sample(range(len(found)), 30):
        assert values[n] == pier_score(found[n]).total
