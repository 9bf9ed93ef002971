"""What counts as a change, and what settles, at five frames a second."""

from functools import cache

import cv2
import numpy as np
import pytest

from calibration.plan import WHOLE
from device.stillness import Changes, Stillness
from tests import examples


@cache
def table():
    return examples.picture("city", size=(1280, 720))


def shifted(picture, right, down):
    matrix = np.float32([(1, 0, right), (0, 1, down)])
    return cv2.warpAffine(picture, matrix, (1280, 720), borderMode=cv2.BORDER_REFLECT)


def shaken(picture, chance):
    return shifted(picture, *chance.uniform(-3, 3, 2))


def specked(picture, chance):
    """Ten glints that come and go in their places, and ten flaws anywhere."""
    picture = picture.copy()
    glints = np.random.default_rng(0).integers(0, (1280, 720), (10, 2))[chance.random(10) < 0.5]
    for x, y in [*glints, *chance.integers(0, (1280, 720), (10, 2))]:
        picture[y : y + 8, x : x + 8] = 255
    return picture


def with_square(side):
    picture = table().copy()
    picture[300 : 300 + side, 100 : 100 + side] = (200, 40, 10)
    return picture


def watch(pictures, spoil):
    """Whether it was still at each frame, and the middles of the changes that it reported after the first second."""
    chance = np.random.default_rng(1)
    stillness = Stillness()
    changes = Changes()
    still = []
    reported = []
    for number, picture in enumerate(pictures):
        now = number / 5
        stillness.see(spoil(picture, chance), now)
        still.append(stillness.is_still(WHOLE, now))
        settled = changes.settled(stillness, now)
        reported += settled if now >= 1 else []
    return still, reported


@pytest.mark.parametrize("spoil", [shaken, specked])
def test_a_table_settles_through_shakes_and_specks_and_a_tile_still_unsettles_it(spoil):
    still, _ = watch([table()] * 10 + [with_square(60)] * 10, spoil)
    assert still[2:] == [True] * 8 + [False] * 2 + [True] * 8


@pytest.mark.parametrize("spoil", [shaken, lambda picture, chance: picture], ids=["shaken", "steady"])
def test_one_cube_that_stays_is_reported_once_and_one_that_blinks_never(spoil):
    assert len(watch([table()] * 5 + [with_square(10)] * 15, spoil)[1]) == 1
    assert not watch([table(), table(), with_square(10)] * 7, spoil)[1]


def test_a_bump_is_a_change():
    assert watch([table()] * 5 + [shifted(table(), 25, 0)] * 10, shaken)[1]
