"""The one list of the games, and the way that each layer finds its part of them."""

from functools import cache
from importlib import import_module
from typing import Any

NAMES = ("city", "pier")


@cache
def parts_in(layer: str) -> dict[str, Any]:
    """Each game's part of a layer, by the game's name: the object `GAME` in `<layer>/<name>/game.py`.

    The layer states the protocol that `GAME` follows. Only that layer is imported, so the rules
    commands start without OpenCV or Flask.
    """
    return {name: import_module(f"{layer}.{name}.game").GAME for name in NAMES}
