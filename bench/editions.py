"""The editions that are kept out of training."""

from simulator.art import Art
from training.art import FONTS, FontArt
from training.scenes import FIRST_HELD_OUT_SEED

__all__ = ["FIRST_HELD_OUT_SEED", "held_out_art"]


def held_out_art() -> Art:
    """Typefaces that training never draws, if the training fonts are installed."""
    if any(FONTS.rglob("Symbola*.ttf")) and any(FONTS.rglob("NotoColorEmoji.ttf")):
        return FontArt(held_out=True)
    print("The fonts in training/fonts.txt are not installed, so the editions have only the built-in art.")
    return Art()
