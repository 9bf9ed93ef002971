from collections import Counter
from random import Random

import pytest

import tablescore
from scoring.city import moves, shaker
from scoring.city.pieces import CUBES
from tests.examples import BONUS, DROP, city

NEARLY_FULL = ["PPPPP.", *["PPPPPP"] * 5]


def asking(rows, **more):
    return {"kind": "city", "rows": rows, "shake": DROP, **more}


def test_only_the_tiles_must_lie_on_the_board():
    listed = Counter(move["type"] for move in tablescore.moves(asking(city()))["moves"])
    assert listed == {"H": 4 * 5, "S": 4 * 5, "F": 36, "P": 36, "R": 6 * 5}


def test_a_barred_colour_is_not_offered():
    assert tablescore.moves(asking(NEARLY_FULL, taken="F"))["moves"] == [{"type": "P", "cells": [[0, 5]]}]


def test_a_player_passes_only_when_nothing_fits():
    stuck = asking(NEARLY_FULL, shake=["HHS", "SPP", "RRF"], taken="F")
    assert tablescore.moves(stuck)["moves"] == []
    assert tablescore.play(stuck | {"move": None})["rows"] == NEARLY_FULL
    with pytest.raises(tablescore.IllegalMove, match="may pass only"):
        tablescore.play(asking(NEARLY_FULL, move=None))


@pytest.mark.parametrize(
    "more, letter, cells, rule",
    [
        ({"taken": "P"}, "P", [[3, 3]], "barred"),
        ({"shake": ["HHS", "SPP", "RRR"]}, "F", [[3, 3]], "must be in the drop"),
        ({}, "R", [[3, 3], [4, 3]], "never turned"),
        ({}, "S", [[1, 3], [3, 2]], "mirrored"),
        ({}, "R", [[3, 3]], "one tile per cube"),
        ({}, "R", [[3, 5], [3, 6]], "on the board"),
        ({}, "P", [[0, 0]], "is taken"),
    ],
)
def test_an_illegal_move_names_its_rule(more, letter, cells, rule):
    with pytest.raises(tablescore.IllegalMove, match=rule):
        tablescore.play(asking(city("H"), move={"type": letter, "cells": cells}, **more))


def test_the_last_three_rounds_are_free():
    assert [n for n in range(1, 16) if not moves.bars_a_colour(n)] == [13, 14, 15]


def test_turning_a_pattern_spends_the_power():
    move = {"type": "R", "cells": [[0, 0], [1, 0]], "turn": 1}
    after = tablescore.play(asking(city(), powers=["turn", "relocate"], move=move))
    assert (after["rows"], after["powers"]) == (city("R", "R"), ["relocate"])
    with pytest.raises(tablescore.IllegalMove, match="needs a power"):
        tablescore.play(asking(city(), move=move))


def test_a_bonus_tile_stays_flipped_when_a_tile_is_moved_away():
    move = {"type": "P", "cells": [[5, 5]], "relocate": [[0, 0], [3, 3]]}
    after = tablescore.play(asking(city("SSSS"), bonus=BONUS, powers=["relocate"], move=move))
    assert (after["rows"][0], after["rows"][3], tablescore.score(after)["flipped"]) == (".SSS..", "...S..", 1)


def test_the_bag_refills_when_fewer_than_nine_are_left():
    rng, bag, sizes = Random(1), CUBES, []
    for _ in range(4):
        bag = shaker.bag_after(shaker.shake(rng, bag), bag)
        sizes.append(sum(bag.values()))
    assert sizes == [23, 14, 32, 23]


def test_odds():
    odds = shaker.odds()
    assert odds["R"][0] == pytest.approx(23 * 22 * 21 * 20 * 19 / (32 * 31 * 30 * 29 * 28))
    assert sum(n * chance for n, chance in enumerate(odds["H"])) == pytest.approx(9 * 8 / 32)
    assert shaker.odds({"H": 8, "S": 1, "F": 0, "P": 0, "R": 0})["H"][8] == 1


def test_moves_and_play_say_what_they_rest_on():
    question = asking(city(), side="beachfront", move={"type": "P", "cells": [[0, 0]]})
    assert tablescore.moves(question)["stand_ins"] == tablescore.play(question)["stand_ins"] == ["beachfront_layout"]
