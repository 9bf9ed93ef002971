"""The small learned networks that guess how many points a position has still to give."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

_LAYERS = 3


class ValueNetwork:
    """Fully connected layers, with a rectifier between each two."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self._layers = [(weights[f"weight{n}"], weights[f"bias{n}"][:, None]) for n in range(_LAYERS)]

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """`features` has one column per position."""
        for n, (weight, bias) in enumerate(self._layers):
            if n:
                np.maximum(features, 0, out=features)
            features = weight @ features
            features += bias
        return features[0]


@cache
def shipped(game: str) -> ValueNetwork:
    """The trained network of the game with this name."""
    with (files("scoring") / "weights" / f"{game}.npz").open("rb") as stream:
        return ValueNetwork(dict(np.load(stream)))


def best_of_each(values: np.ndarray, group: np.ndarray) -> np.ndarray:
    """The index of each group's highest value, in the order of the groups. Groups are numbered from 0."""
    order = np.lexsort((-values, group))
    starts_a_group = np.diff(group[order], prepend=-1) != 0
    return order[starts_a_group]


def popcount(bits: np.ndarray) -> np.ndarray:
    """The set bits of each uint64."""
    if hasattr(np, "bitwise_count"):
        return np.bitwise_count(bits)
    # numpy 1, as on a Pi: add neighbouring bits, then pairs, then nibbles, then all the bytes.
    bits = bits - ((bits >> np.uint64(1)) & np.uint64(0x5555555555555555))
    pairs = np.uint64(0x3333333333333333)
    bits = (bits & pairs) + ((bits >> np.uint64(2)) & pairs)
    bits = (bits + (bits >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return ((bits * np.uint64(0x0101010101010101)) >> np.uint64(56)).astype(np.uint8)
