"""What can be worked out about a city that no stored game tracks: its bonus tiles, its round, and whose it is."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from scoring.city import bonus
from scoring.city.board import LINE_TILES, UNSEEN, Bonus, City
from scoring.city.pieces import LINE_GOALS, ROUNDS
from scoring.fields import Place

Pair = tuple[str, str]
Tiles = Mapping[Place, str]
# Every way that a bonus tile can lie: the goals of its first line and of its second.
PAIRS = (*(("full", goal) for goal in LINE_GOALS), *((goal, "full") for goal in LINE_GOALS))
TILES_A_ROUND = 2.1  # a finished city has about 32 tiles
_MOST_IN_A_ROUND = 4  # more is possible, but two rounds are the likelier cause
_MISREAD_TILES = 1  # by which a later photo of a board may contradict an earlier one


@dataclass(frozen=True)
class EdgeSeen:
    """One board's bonus tiles: twelve `goals` and six `faces` as a photo showed them, and what the player said."""

    goals: Sequence[str | None]
    faces: Sequence[bool | None]
    said_goals: Mapping[int, Pair]
    said_faces: Mapping[int, bool]

    def pair(self, tile: int) -> Pair | None:
        """One goal of a tile is always a full line, so the other is enough to know it by."""
        first, second = self.goals[2 * tile : 2 * tile + 2] or (None, None)
        pair = first or "full", second or "full"
        return pair if pair in PAIRS else None


def _with_goals(city: City, pairs: Mapping[int, Pair | None]) -> City:
    goals = [goal for tile in LINE_TILES for goal in pairs.get(tile) or (None, None)]
    return replace(city, bonus=Bonus(tuple(goals[:6]), tuple(goals[6:])) if any(goals) else None)


def _agreed(tile: int, table: Sequence[EdgeSeen]) -> Pair | None:
    votes = Counter(pair for edge in table if (pair := edge.pair(tile)))
    return next(iter(votes)) if len(votes) == 1 else None


def with_bonus_tiles(city: City, own: EdgeSeen, table: Sequence[EdgeSeen] = ()) -> City:
    """The city with all that is known of its bonus tiles. Nothing is made up for the rest.

    Every board of a `table` has the same goals, so one board's can fill another's gaps. But a tile's face outranks
    such borrowed goals, and the player's word on a face outranks any goals.
    """
    said = {tile: pair for edge in (*table, own) for tile, pair in edge.said_goals.items()}
    seen = {tile: pair for tile in LINE_TILES if (pair := own.pair(tile))}
    pairs = {tile: said.get(tile) or seen.get(tile) or _agreed(tile, table) for tile in LINE_TILES}
    faces = tuple(own.said_faces.get(tile, face) for tile, face in enumerate(own.faces or UNSEEN))
    earned = bonus.flipped(_with_goals(city, pairs))
    for tile, face in enumerate(faces):
        borrowed = tile not in seen and tile not in own.said_goals
        if face is not None and face != (tile in earned) and (borrowed or tile in own.said_faces):
            pairs[tile] = None
    return replace(_with_goals(city, pairs), bonus_flipped=faces)


def grew_from(earlier: Tiles, later: Tiles) -> bool:
    """Whether `later` could be the same board, later in the same game."""
    contradicted = len(earlier.items() - later.items())
    return bool(earlier) and contradicted <= min(_MISREAD_TILES, len(earlier) // 4)


def own_board(earlier: Tiles, boards: Sequence[Tiles]) -> int | None:
    """Which of several boards is the one seen `earlier`, if only one can be."""
    candidates = [n for n, board in enumerate(boards) if len(boards) == 1 or grew_from(earlier, board)]
    return candidates[0] if len(candidates) == 1 else None


def rounds_to_lay(tiles: int) -> int:
    """A guess at how many rounds it took to lay this many tiles."""
    return 0 if tiles <= 0 else 1 if tiles <= _MOST_IN_A_ROUND else round(tiles / TILES_A_ROUND)


def likely_round(tiles: Tiles) -> int:
    """A guess at the round about to be played on this board."""
    return min(ROUNDS, rounds_to_lay(len(tiles)) + 1)


def round_now(round_then: int, earlier: Tiles, later: Tiles) -> int | None:
    """The round on a board that was last seen in `round_then`. None if it is another game's board."""
    just_begun = not earlier and round_then == 1
    if not (just_begun or grew_from(earlier, later)):
        return None
    return min(ROUNDS, round_then + rounds_to_lay(len(later) - len(earlier)))
