"""A camera companion for Shake That City and Pier 1. The names in `__all__` are the stable Python API."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tablescore.api import BadInput, IllegalMove, TablescoreError, hint, moves, play, read, score, teach

__version__ = "0.1.0"
__all__ = ["BadInput", "IllegalMove", "TablescoreError", "hint", "moves", "play", "read", "score", "teach"]


def __getattr__(name: str) -> Any:
    # Imported late, so that `python -m tablescore` can first put the working directory out of the way.
    if name not in __all__:
        raise AttributeError(f"module 'tablescore' has no attribute {name!r}")
    from tablescore.clash import require_our_own

    require_our_own("scoring", "calibration")
    from tablescore import api

    return getattr(api, name)
