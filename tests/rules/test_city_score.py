import pytest

import tablescore
from scoring.city.notation import parse_city
from scoring.city.score import CityScore, score, winners
from scoring.notes import Note
from tests.examples import BONUS, CITY, CITY_POINTS, city


def scored(rows, **more):
    return tablescore.score({"kind": "city", "rows": rows, **more})


@pytest.mark.parametrize(
    "rows, part, points",
    [
        (city("R"), "road", 1),
        (city("", ".R"), "road", 0),
        (city(".R", ".R", ".RR"), "road", 4),
        (city("R", ".R"), "road", 1),
        (city("", ".FPH"), "park", 2),
        (city("", ".HPH"), "park", 1),
        (city("P", ".F"), "park", 0),
        (city("", ".FFF"), "factory", 3),
        (city("", ".FR"), "factory", 1),
        (city("S"), "shop", 1),
        (city("..R", "..R", "..S"), "shop", 3),
        (city("", "RS"), "shop", 2),
        (city("", "", ".RS"), "shop", 0),
        (city("HH.H", "H"), "home", 4),
        (city("H", ".H"), "home", 4),
        (city("HHHF"), "home", 0),
    ],
)
def test_landlocked(rows, part, points):
    assert scored(rows)["parts"][part] == points


@pytest.mark.parametrize(
    "rows, part, points",
    [
        (city("", "....FP"), "park", 2),
        (city("", ".HP"), "park", 0),
        (city("", "....HH"), "home", 3),
        (city("", "...FHH"), "home", 0),
        (city("", ".....R"), "road", 0),
        (city("", ".....S"), "shop", 0),
    ],
)
def test_beachfront(rows, part, points):
    answer = scored(rows, side="beachfront", practice=True)
    assert (answer["parts"][part], answer["stand_ins"]) == (points, ["beachfront_layout"])


def test_a_whole_city():
    answer = scored(CITY)
    assert answer["parts"] == {"road": 3, "park": 2, "factory": 3, "shop": 5, "home": 4, "bonus": 3}
    assert (answer["total"], answer["flipped"], answer["empty"], answer["stand_ins"]) == (CITY_POINTS, 1, 25, [])


@pytest.mark.parametrize(
    "rows, flipped",
    [
        (city("S.SS.S"), 1),
        (city("S.SS"), 0),
        (city("", "SSSS"), 0),
        (city("SSSS", "HHHHHH"), 1),
        (city(*["H"] * 6), 1),
        (city(".....H", ".....S", "", ".....P", ".....F"), 1),
        (city(".....H", ".....S", "", ".....P", ".....P"), 0),
        (city("HHSSF", "FPPRR"), 1),
        (city("HHSSF", "FPPR"), 0),
    ],
)
def test_either_goal_flips_a_bonus_tile_once(rows, flipped):
    answer = scored(rows, bonus=BONUS)
    assert (answer["flipped"], answer["parts"]["bonus"]) == (flipped, 3 * flipped)


def test_a_painted_layout_overrides_the_shipped_one():
    layout = {"zones": ["333333"] * 6, "concrete": city("", ".x"), "beach": city()}
    answer = scored(city("S", ".S"), side="beachfront", layout=layout)
    assert (answer["parts"]["shop"], answer["stand_ins"]) == (3, [])


def test_a_tile_that_earns_nothing_says_why():
    notes = score(parse_city({"rows": city("HF")})).notes
    assert Note("home", ((0, 0),), 0, "Group of homes that touches a factory", ((0, 1),)) in notes


@pytest.mark.parametrize(
    "results, seats, reason",
    [
        ([(9, 0, 9), (8, 7, 0)], [0], "most points"),
        ([(9, 1, 0), (9, 2, 9), (8, 7, 0)], [1], "most bonus tiles"),
        ([(9, 1, 3), (9, 1, 2)], [1], "fewest empty cells"),
        ([(9, 1, 2), (1, 1, 2), (9, 1, 2)], [0, 2], "a shared win"),
    ],
)
def test_tie_breaks(results, seats, reason):
    won, why = winners([CityScore((Note("home", (), points, ""),), *rest, [], []) for points, *rest in results])
    assert won == seats and why.startswith(reason)
