"""Shake That City's positions and moves, from and to JSON. Every `parse_` function raises BadInput."""

from collections.abc import Mapping
from typing import Any

from scoring import fields
from scoring.city import shaker
from scoring.city.board import CORNER_TILE, LINE_TILES, SHIPPED_LAYOUTS, UNSEEN, Bonus, City, Faces, Layout, Rows
from scoring.city.moves import POWERS, CityMove, Offer
from scoring.city.pieces import BUILDINGS, CUBES, EMPTY, GOALS, MAX_PLAYERS, ROUNDS, SIDES, SIZE
from scoring.city.shaker import Bag, Drop
from scoring.errors import BadInput, Phrase, Term
from scoring.fields import Json


def parse_rows(value: object) -> Rows:
    """A board's six rows."""
    return fields.letter_grid(value, "rows", SIZE, "".join(CUBES) + EMPTY)


def parse_cubes(value: object, field: str = "rows") -> Drop:
    """Nine cubes, whether or not the shaker could have held them."""
    return fields.letter_grid(value, field, shaker.SIDE, "".join(CUBES))


def parse_drop(value: object, field: str = "shake", bag: Bag = CUBES) -> Drop:
    """Nine cubes that `bag` could have dropped."""
    drop = parse_cubes(value, field)
    if letter := shaker.surplus(drop, bag):
        raise BadInput(
            "{field} has {count} {building} cubes, but the shaker holds only {most}.",
            field=Term(field, Phrase("The drop")),
            count="".join(drop).count(letter),
            building=Phrase(BUILDINGS[letter]),
            most=bag[letter],
        )
    return drop


def parse_bag(value: object) -> Bag:
    """The cubes of each letter in the shaker. Null is all of them."""
    if value is None:
        return CUBES
    typed = {fields.choice(k, "a key of bag", list(CUBES)): v for k, v in fields.mapping(value, "bag").items()}
    bag = {x: fields.whole(typed.get(x, 0), f"bag.{x}", 0, most) for x, most in CUBES.items()}
    if sum(bag.values()) < shaker.DROPPED:
        raise BadInput("{field} must hold at least nine cubes.", field=Term("bag", Phrase("The shaker")))
    return bag


def parse_layout(value: object, field: str = "layout") -> Layout:
    """The three masks."""
    masks = fields.mapping(value, field)
    letters = {"zones": "123", "concrete": "x.", "beach": "x."}
    zones, concrete, beach = (fields.letter_grid(masks.get(k), f"{field}.{k}", SIZE, v) for k, v in letters.items())
    return Layout(zones, concrete, beach)


def layout_json(layout: Layout) -> dict[str, list[str]]:
    return {"zones": list(layout.zones), "concrete": list(layout.concrete), "beach": list(layout.beach)}


def parse_bonus(value: object, field: str = "bonus") -> Bonus | None:
    """A null goal is one that is not known. None if no goal is."""
    if value is None:
        return None
    sides = fields.mapping(value, field)

    def goals(side: str) -> tuple[str | None, ...]:
        typed = fields.listed(sides.get(side), f"{field}.{side}", SIZE, SIZE)
        return tuple(
            None if goal is None else fields.choice(goal, f"{field}.{side}[{n}]", GOALS) for n, goal in enumerate(typed)
        )

    bonus = Bonus(goals("columns"), goals("rows"))
    return bonus if any(bonus.goals) else None


def bonus_json(bonus: Bonus) -> dict[str, list[str | None]]:
    return {"columns": list(bonus.columns), "rows": list(bonus.rows)}


def parse_faces(value: object) -> Faces:
    """`bonus_flipped`: six of true, false or null."""
    if value is None:
        return UNSEEN
    typed = fields.listed(value, "bonus_flipped", len(UNSEEN), len(UNSEEN))
    return tuple(None if face is None else fields.flag(face, f"bonus_flipped[{n}]") for n, face in enumerate(typed))


def _parse_tiles(data: Json, field: str, highest: int) -> frozenset[int]:
    """A list of bonus tiles, by their numbers."""
    typed = fields.listed(fields.optional(data, field, []), field, 0, highest + 1)
    return frozenset(fields.whole(tile, field, 0, highest) for tile in typed)


def parse_city(data: Json, layouts: Mapping[str, Layout] = SHIPPED_LAYOUTS) -> City:
    """`layouts` gives each side's layout, unless the position has its own."""
    side = fields.choice(fields.optional(data, "side", SIDES[0]), Term("side", Phrase("The side")), SIDES)
    layout = layouts[side] if data.get("layout") is None else parse_layout(data["layout"])
    bonus = parse_bonus(data.get("bonus")) or parse_bonus(data.get("bonus_seen"), "bonus_seen")
    return City(
        parse_rows(data.get("rows")),
        side,
        layout,
        bonus,
        kept=_parse_tiles(data, "kept", CORNER_TILE),
        bonus_flipped=parse_faces(data.get("bonus_flipped")),
        unearned=_parse_tiles(data, "bonus_unearned", max(LINE_TILES)),
    )


def city_json(city: City) -> dict[str, Any]:
    """The position, with only those optional fields that say something."""
    data: dict[str, Any] = {"kind": "city", "side": city.side, "rows": list(city.rows)}
    if city.bonus:
        data["bonus"] = bonus_json(city.bonus)
    if city.bonus_flipped != UNSEEN:
        data["bonus_flipped"] = list(city.bonus_flipped)
    if city.layout != SHIPPED_LAYOUTS[city.side]:
        data["layout"] = layout_json(city.layout)
    if city.kept:
        data["kept"] = sorted(city.kept)
    if city.unearned:
        data["bonus_unearned"] = sorted(city.unearned)
    return data


def parse_offer(data: Json) -> Offer:
    """A question's `shake`, `taken` and `powers`."""
    taken = None if data.get("taken") in (None, "") else fields.choice(data["taken"], "taken", list(CUBES))
    powers = fields.listed(fields.optional(data, "powers", []), "powers", 0, len(POWERS))
    drop = parse_drop(data.get("shake"), bag=parse_bag(data.get("bag")))
    return Offer(drop, taken, frozenset(fields.choice(power, "powers", POWERS) for power in powers))


def parse_rounds(value: object) -> tuple[int, int]:
    """The earliest and the latest that a round may be, from one number or from a list of both."""
    field = Term("round", Phrase("The round"))
    typed = fields.listed(value, field, 2, 2) if isinstance(value, list | tuple) else [value]
    rounds = [fields.whole(number, field, 1, ROUNDS) for number in typed]
    return min(rounds), max(rounds)


def parse_seen(value: object) -> tuple[City, ...]:
    """Other sightings of a game's boards."""
    boards = []
    for n, board in enumerate(fields.listed([] if value is None else value, "seen", 0, MAX_PLAYERS * ROUNDS)):
        try:
            boards.append(parse_city(fields.mapping(board, Phrase("A position"))))
        except BadInput as error:
            raise BadInput("{field}: {cause}", field=f"seen[{n}]", cause=str(error)) from error
    return tuple(boards)


def parse_move(value: object, field: str = "move") -> CityMove:
    """Null, or a move with no `type`, is a pass."""
    move = fields.mapping({} if value is None else value, field)
    cells = fields.listed(fields.optional(move, "cells", []), f"{field}.cells", 0, shaker.DROPPED)
    letter = fields.choice(move.get("type"), f"{field}.type", list(CUBES)) if cells or move.get("type") else None
    relocate = None
    if move.get("relocate") is not None:
        ends = fields.listed(move["relocate"], f"{field}.relocate", 2, 2)
        source, target = (fields.place(end, f"{field}.relocate", 0, SIZE - 1) for end in ends)
        relocate = source, target
    return CityMove(
        letter,
        tuple(sorted(fields.any_place(cell, f"{field}.cells[{n}]") for n, cell in enumerate(cells))),
        fields.whole(fields.optional(move, "turn", 0), f"{field}.turn", 0, 3),
        relocate,
    )
