"""Batches of games that a network plays against chance, with no looking ahead."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from scoring import value
from scoring.city import bonus
from scoring.city import features as city_features
from scoring.city import search as city_search
from scoring.city.batch import Cities
from scoring.city.board import SHIPPED_LAYOUTS, City, Layout
from scoring.city.pieces import CUBES, ROUNDS, SIDES
from scoring.pier import batch, cards
from scoring.pier import features as pier_features
from scoring.pier import search as pier_search
from scoring.pier.batch import Piers
from scoring.pier.features import FixedParts
from scoring.pier.fish import STAND_IN_TRACKS, Space, Tracks
from scoring.pier.position import TWO_COLOUR, Pier, Rules

Network = Callable[[np.ndarray], np.ndarray]
Experience = tuple[np.ndarray, np.ndarray, np.ndarray]  # features, points still to come, mean scores
_TRACE = 0.55
_CITY_GAMES = 384
_PIER_GAMES = 192


def random_layout(rng: Random) -> Layout:
    """An edge pattern such as a real board might have, or sometimes a scrambled one."""

    def mask(cell: Callable[[int, int], str]) -> tuple[str, ...]:
        return tuple("".join(cell(r, c) for c in range(6)) for r in range(6))

    def edges(chosen: list[int]) -> tuple[str, ...]:
        return mask(lambda r, c: "x" if any((r, 5 - c, 5 - r, c)[side] == 0 for side in chosen) else ".")

    zones = SHIPPED_LAYOUTS["landlocked"].zones if rng.random() < 0.5 else mask(lambda r, c: rng.choice("1123"))
    if rng.random() < 0.4:
        concrete, beach = (mask(lambda r, c: rng.choice("x..")) for _ in range(2))
        return Layout(zones, concrete, beach)
    sides = rng.sample(range(4), 4)
    cut = rng.randint(1, 3)
    return Layout(zones, edges(sides[:cut]), edges(sides[cut:]))


def random_tracks(rng: Random) -> Tracks:
    tracks = []
    for fish in range(4):
        worth = 0
        spaces = []
        pace = rng.uniform(0.4, 1.6) * (6, 4, 3, 1)[fish]
        counting = fish < 3 or rng.random() < 0.3
        for _ in range(rng.randint(2, 8)):
            icon = rng.choice(["", "", "", "up", "+1"] if counting else ["+1", "+1", "up"])
            worth += round(pace * rng.uniform(0.5, 1.5)) * (counting and icon != "up")
            spaces.append(Space(worth if rng.random() < 0.92 else 0, icon))
        tracks.append((*spaces, *[Space(icon="loop")] * (rng.random() < (0.1 if counting else 0.8))))
    return Tracks(tuple(tracks))


def random_deck(rng: Random) -> list[str]:
    return [*cards.VENDORS[:8], *rng.choices(cards.VENDORS[:6], k=4), *rng.choices(cards.VENDORS[8:], k=8)]


def _experience(steps: Sequence[tuple[np.ndarray, ...]], scores: np.ndarray) -> Experience:
    """Each step has the features, scores, worths and liveness of every game after one move."""
    target = steps[-1][2]
    rows = []
    targets = []
    for features, now, worth, live in steps[-2::-1]:
        rows.append(features.T[live])
        targets.append((target - now)[live])
        target = np.where(live, _TRACE * target + (1 - _TRACE) * worth, worth)
    return np.concatenate(rows), np.concatenate(targets), scores


def play_cities(rng: Random, network: Network) -> Experience:
    """The first half of the games are Landlocked, alone."""
    starts = []
    barred = []
    plain = _CITY_GAMES // 2
    for n in range(_CITY_GAMES):
        side, players = (SIDES[0], 1) if n < plain else (rng.choice(SIDES), rng.randint(1, 4))
        layout = random_layout(rng) if n >= plain and rng.random() < 0.4 else SHIPPED_LAYOUTS[side]
        starts.append(City(side=side, layout=layout, bonus=bonus.deal(rng)))
        seat = rng.randrange(players)
        barred.append([turn < 12 and turn % players != seat for turn in range(ROUNDS)])
    cities = Cities.of(starts, ROUNDS, [sum(turns) for turns in barred])
    steps = []
    likely = city_search.likely_drops(tuple(CUBES.values()), 20000)
    generator = np.random.default_rng(rng.getrandbits(32))
    first, count = np.unique(likely.pattern, return_index=True, return_counts=True)[1:]
    for bars in np.array(barred).T:
        patterns = likely.drops[generator.integers(len(likely.drops), size=len(cities))]
        taken = np.where(patterns >= 0, generator.random(patterns.shape), -1).argmax(axis=1)
        patterns[bars, taken[bars]] = -1
        game, letter = np.nonzero(patterns >= 0)
        sizes = count[patterns[game, letter]]
        index = np.repeat(first[patterns[game, letter]] - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        game = np.repeat(game, sizes)
        fits = (cities.filled[game] & likely.masks[index]) == 0
        game = game[fits]
        index = index[fits]
        stuck = np.setdiff1d(np.arange(len(cities)), game)
        masks = np.concatenate([likely.masks[index], np.zeros(len(stuck), np.uint64)])
        game = np.concatenate([game, stuck])
        letters = np.concatenate([likely.letters[index], 0 * stuck])
        options = cities.next_round(bars).placed(game, letters, masks)
        worth = city_features.worth(options, network)
        best = value.best_of_each(worth, game)
        cities = options.take(best)
        now, features = city_features.describe(cities)
        steps.append((features, now, worth[best], np.ones(len(cities), bool)))
    return _experience(steps, np.array([now[:plain].mean()]))


def play_piers(rng: Random, network: Network) -> Experience:
    """The games cycle through the levels, and the first three quarters use the stand-ins."""
    starts = []
    decks = []
    turns_left = []
    plain = _PIER_GAMES * 3 // 4
    odd_tracks = [random_tracks(rng) for _ in range(12)]
    for n in range(_PIER_GAMES):
        own = n >= plain
        vendors = random_deck(rng) if own and rng.random() < 0.4 else cards.STAND_IN_DECK
        deck = cards.level_cards(n % 4, vendors)
        rng.shuffle(deck)
        rules = Rules(rng.choice(TWO_COLOUR), rng.random() < 0.5) if own else Rules()
        tracks = rng.choice(odd_tracks) if own and rng.random() < 0.8 else STAND_IN_TRACKS
        starts.append(Pier(dict(zip(cards.RING_PLACES, deck, strict=False)), tracks=tracks, rules=rules))
        decks.append([batch.encode(card, rules) for card in deck[cards.RING :]])
        turns_left.append(cards.level_turns(n % 4, vendors))
    piers = Piers.of(starts, cards.RING, range(_PIER_GAMES))
    left = np.array(turns_left)
    steps = []
    for _ in range(left.max()):
        live = np.flatnonzero(left)
        piers = replace(piers, cards=np.pad(piers.cards, ((0, 0), (1, 0)), constant_values=batch.GONE))
        faces = np.array([decks[n].pop() for n in live])
        left = np.maximum(left - 1, 0)
        games = FixedParts.of(starts, decks, list(left))
        turns, worth = pier_search.replies(piers.take(live), faces, games, network)
        after = piers.joined(turns.piers.take(value.best_of_each(worth, turns.parent)))
        index = np.arange(_PIER_GAMES)
        index[live] = _PIER_GAMES + np.arange(len(live))
        piers = after.take(index)
        now, features = pier_features.describe(piers, games)
        steps.append((features, now, now + network(features) * (left > 0), left > 0))
    return _experience(steps, now[:plain].reshape(-1, 4).mean(axis=0))


GAMES: dict[str, Callable[[Random, Network], Experience]] = {"city": play_cities, "pier": play_piers}
