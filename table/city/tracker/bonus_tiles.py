"""What is known of the bonus tiles: the goals, which all boards share, and which tiles each seat has earned."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from scoring.city import bonus
from scoring.city.board import CELLS, LINE_TILES, LINES, UNSEEN, Bonus, City, Faces
from scoring.city.bonus import PAIRS, Pair
from scoring.city.pieces import SIZE
from table.city.tracker.gathering import Gathered, Player

_AGREEMENT = 0.8  # the share of the pictures that must show the same goals on a tile


def faces_by(player: Player, time: float, laid_at: float) -> Faces:
    """The faces as last seen before a time. One that was face up may have been flipped since tiles were `laid_at`."""
    faces = list(UNSEEN)
    for seen_at, seen in player.faces:
        for tile, face in enumerate(seen if seen_at < time else ()):
            if face is not None:
                faces[tile] = face if face or seen_at >= laid_at else None
    return tuple(faces)


def with_words(city: City, gathered: Gathered, seat_id: int, laid_at: Mapping[int, float]) -> City:
    """With what people have said of the seat's tiles. That one is not earned holds until its lines get more tiles."""
    said = {word.value[0]: (time, word.value[1]) for time, word in gathered.words["earned"] if word.seat == seat_id}
    earned = set()
    unearned = set()
    for tile, (time, is_earned) in said.items():
        cells = [CELLS.index(cell) for cell in (*LINES[2 * tile], *LINES[2 * tile + 1])]
        if is_earned:
            earned.add(tile)
        elif is_earned is not None and all(laid_at.get(cell, -math.inf) < time for cell in cells):
            unearned.add(tile)
    faces = tuple(tile in earned if tile in earned | unearned else face for tile, face in enumerate(city.bonus_flipped))
    return replace(city, bonus_flipped=faces, kept=city.kept | earned, unearned=frozenset(unearned))


def _seen_goals(pictures: Sequence[Sequence[str | None]], tile: int) -> Pair | None:
    """One goal of a tile is always a full line, so the other is enough to know it by."""
    pairs = ((goals[2 * tile] or "full", goals[2 * tile + 1] or "full") for goals in pictures)
    votes = Counter(pair for pair in pairs if pair in PAIRS)
    return next((pair for pair, count in votes.items() if count >= _AGREEMENT * votes.total()), None)


def goals(given: Bonus | None, gathered: Gathered, cities: Sequence[City]) -> Bonus | None:
    """A person's word outranks the set-up, and that the pictures. Goals that were only read yield to a tile's face."""
    said = {word.value[0]: word.value[1] for _, word in gathered.words["goals"]}
    found: list[str | None] = []
    for tile in LINE_TILES:
        known = said.get(tile, given.goals[2 * tile : 2 * tile + 2] if given else None)
        seen = _seen_goals(gathered.goals_seen, tile)
        for city in cities:
            met = seen in bonus.pairs_met(city, tile)
            if (city.bonus_flipped[tile] and not met) or (tile in city.unearned and met):
                seen = None
        found += known if known and any(known) else seen or (None, None)
    return Bonus(tuple(found[:SIZE]), tuple(found[SIZE:])) if any(found) else None
