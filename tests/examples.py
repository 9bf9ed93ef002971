"""Positions whose points were worked out from the rules, and drawn pictures of any position."""

from functools import cache
from random import Random

from simulator import photos, samples
from simulator.city import tables
from vision import photo
from vision.reading import tokens_of

DROP = ["HSP", "RRF", "HHS"]
# Roads 3 (the one at 2,2 is linked through the column), parks 2, factories 3, shops 5, homes 4, corner 3.
CITY = ["H.RP..", "..RFF.", ".SRS..", "......", "...HP.", "......"]
CITY_POINTS = 20
FINISHED = [
    ["HPRRSH", "P.FRSP", "HPFRS.", "SSRRFF", "H.HPFR", "PHS.HR"],
    ["RRRRRR", "SSSSFF", "HPH.PF", "P.PH.R", "HPHPHR", "SF.FSR"],
    ["H.SSPH", "FFRP.S", "PHRH.S", "H.RSFF", "PPRS.P", "HSRFFH"],
    ["SSH.PP", "RRRFFH", "H.SFP.", "PHS.HP", "FFRRRR", "H.PSSH"],
]
# The top row passes with no blue (+1, +1), the bottom one fails, the right column moves the 4th fish up.
PIER = ["R1 R2 R3", "B4 . R5", "B3 R6 B2"]
PIER_POINTS = 5
BONUS = {
    "columns": ["full", "road", "full", "park", "full", "mixed"],
    "rows": ["shop", "full", "home", "full", "factory", "full"],
}
GOALS = BONUS["columns"] + BONUS["rows"]
ROWS = {"shake": DROP, "city": CITY, "pier": PIER}
HELD_OUT = {"shake": 1_000_900, "city": 1_000_913, "pier": 1_000_905}
STEADY = photos.Conditions(8, 5, 0.05)


@cache
def edition(kind, seed=None, detailed=False):
    return samples.edition_for(kind, seed or HELD_OUT[kind], detailed=detailed)


def sample(kind, rows=None, seed=0, goals=(), pieces=None, **options):
    """`options` go to `samples.shoot`."""
    rng, pieces, rows = Random(seed), pieces or edition(kind), rows or ROWS[kind]
    if kind == "pier":
        layout = pieces.pier(rng, tokens_of(kind, rows))
    elif kind == "city":
        layout = pieces.city(rng, rows, [goals[n : n + 2] for n in range(0, len(goals), 2)])
    else:
        layout = pieces.drop(rng, rows)
    options = {"size": (960, 800), "fill": 0.35 if kind == "shake" else 0.85} | options
    return samples.shoot(rng, layout, pieces, STEADY, **options)


def picture(kind, rows=None, seed=0, **options):
    return sample(kind, rows, seed, **options).photo.picture


def jpeg(kind, rows=None, seed=0, **options):
    return photo.encode(picture(kind, rows, seed, **options), 92)


def table_picture(boards, drop=None, seed=0, bonus=None, pieces=None, size=(2000, 1500)):
    """Boards clockwise from the top left. `bonus` has each board's six tiles, as `CityEdition.city` takes them."""
    bonus = bonus or [[GOALS[n : n + 2] for n in range(0, 12, 2)]] * len(boards)
    return tables.photograph(Random(seed), pieces or edition("city"), boards, bonus, drop, STEADY, size).picture


def table_jpeg(boards, drop=None, **options):
    return photo.encode(table_picture(boards, drop, **options), 92)


def city(*rows):
    """The given rows at the north-west of an empty board."""
    return [row.ljust(6, ".") for row in (*rows, *[""] * (6 - len(rows)))]
