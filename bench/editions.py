"""The editions that are kept out of training."""

import os
from pathlib import Path

from simulator.art import Art
from training.art import LibraryArt
from training.scenes import FIRST_HELD_OUT_SEED

__all__ = ["FIRST_HELD_OUT_SEED", "held_out_art"]


def held_out_art() -> Art:
    """The packs of pictures and the typefaces that training never draws, from the folder in TABLESCORE_ART."""
    if folder := os.environ.get("TABLESCORE_ART"):
        return LibraryArt(Path(folder), held_out=True)
    print("TABLESCORE_ART is not set, so the editions have only the built-in art. See docs/training.md.")
    return Art()
