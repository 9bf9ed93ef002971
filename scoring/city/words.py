"""Shake That City's bonus tiles and goals, as players name them."""

from scoring.city.board import CORNER_TILE
from scoring.errors import Phrase

WITHOUT_GOALS = Phrase("This hint does not know every bonus goal, so it plays for the likely ones.")
_TILES_A_SIDE = 3


def tile_name(tile: int) -> Phrase:
    """A bonus tile, by the lines that it spans, counted from 1."""
    if tile == CORNER_TILE:
        return Phrase("the corner tile")
    first = 2 * (tile % _TILES_A_SIDE) + 1
    if tile < _TILES_A_SIDE:
        return Phrase("the bonus tile of columns {first} and {second}", first=first, second=first + 1)
    return Phrase("the bonus tile of rows {first} and {second}", first=first, second=first + 1)


def ask_for_goals(tile: int) -> Phrase:
    return Phrase("What does {tile} show? Knowing it could change this move.", tile=tile_name(tile))
