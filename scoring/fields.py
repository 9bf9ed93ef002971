"""Checks on the fields of JSON input, shared by the games.

Each returns the value in its clean form, or raises BadInput naming `field`. Give a `Term` as the field
wherever a page can show the error.
"""

import json
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from scoring.errors import BadInput, Phrase, Term

Place = tuple[int, int]
Json = Mapping[str, Any]
LONGEST_TEXT = 400
MOST_ROWS = 40
_LONGEST_QUOTE = 40
_LARGEST_QUOTED = 10**15
_FARTHEST = 999  # from place [0, 0], on a table with no border


def shown(value: object) -> str:
    """A value as an error quotes it: short, whatever its size or depth."""
    if isinstance(value, Mapping):
        return Phrase("an object")
    if isinstance(value, list | tuple):
        return Phrase("a list of {count}", count=len(value))
    if isinstance(value, int) and abs(value) > _LARGEST_QUOTED:
        return Phrase("an enormous number")
    text = json.dumps(value[: _LONGEST_QUOTE + 1] if isinstance(value, str) else value, ensure_ascii=False, default=str)
    text = text.encode(errors="replace").decode()  # JSON can spell half of a surrogate pair, which cannot be printed
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"


def place_name(place: Place) -> Phrase:
    """A place as players count it: from 1."""
    return Phrase("row {row}, column {column}", row=place[0] + 1, column=place[1] + 1)


def field_at(field: str, place: Place) -> Term:
    """One place of a grid, as an error's subject."""
    return Term(f"{field} at {list(place)}", Phrase("The place in {place}", place=place_name(place)))


def wrong(field: str, wanted: Phrase, value: object) -> BadInput:
    """The error for a field that is not what is `wanted`."""
    if value is None:
        return BadInput("{field} is missing: it must be {wanted}.", field=field, wanted=wanted)
    return BadInput("{field} must be {wanted}, not {value}.", field=field, wanted=wanted, value=shown(value))


def optional(data: Json, key: str, default: Any) -> Any:
    """A null field counts as left out."""
    return default if data.get(key) is None else data[key]


def mapping(value: object, field: str) -> Json:
    """A JSON object."""
    if not isinstance(value, Mapping):
        raise wrong(field, Phrase("an object"), value)
    return value


def listed(value: object, field: str, least: int, most: int) -> Sequence[Any]:
    """A list of `least` to `most` items."""
    if not isinstance(value, list | tuple) or not least <= len(value) <= most:
        wanted = (
            Phrase("a list of {least} to {most}", least=least, most=most)
            if most > least
            else Phrase("a list of {count}", count=least)
        )
        raise wrong(field, wanted, value)
    return value


def whole(value: object, field: str, least: int, most: int) -> int:
    """A whole number from `least` to `most`; 2.0 counts as one."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int) or not least <= value <= most:
        raise wrong(field, Phrase("a whole number from {least} to {most}", least=least, most=most), value)
    return value


def flag(value: object, field: str) -> bool:
    """True or false, and nothing that merely resembles them."""
    if not isinstance(value, bool):
        raise wrong(field, Phrase("true or false"), value)
    return value


def is_practice(data: Json) -> bool:
    """Whether a question or a set-up chooses the practice set: our made-up values, where the owner has entered none."""
    return flag(optional(data, "practice", False), "practice")


def spaced_text(value: object, field: str) -> str:
    """Text with full-width letters made ordinary, and its spacing as it was typed."""
    if not isinstance(value, str) or len(value) > LONGEST_TEXT:
        raise wrong(field, Phrase("text of at most {most} characters", most=LONGEST_TEXT), value)
    return unicodedata.normalize("NFKC", value).replace("\ufeff", "").replace("\u200b", "")


def text(value: object, field: str) -> str:
    """As `spaced_text`, with single spaces."""
    return " ".join(spaced_text(value, field).split())


def choice(value: object, field: str, options: Sequence[str]) -> str:
    """One of `options`, in any letter case."""
    typed = text(value, field).casefold() if isinstance(value, str) else None
    for option in options:
        if option.casefold() == typed:
            return option
    raise wrong(field, Phrase("one of {options}", options=", ".join(options)), value)


def place(value: object, field: str, least: int, most: int) -> Place:
    """A `[row, column]`, each from `least` to `most`."""
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise wrong(field, Phrase("[row, column]"), value)
    return whole(value[0], f"{field}'s row", least, most), whole(value[1], f"{field}'s column", least, most)


def any_place(value: object, field: str) -> Place:
    """A place on a table with no border, so perhaps a negative one."""
    return place(value, field, -_FARTHEST, _FARTHEST)


def filled_extent(cells: Sequence[Sequence[str]]) -> tuple[int, int]:
    """How many rows and columns it takes, from the first, to hold every cell that is not blank."""
    filled = [(r, c) for r, row in enumerate(cells) for c, cell in enumerate(row) if cell]
    return max((r + 1 for r, _ in filled), default=0), max((c + 1 for _, c in filled), default=0)


def letter_grid(value: object, field: str, side: int, letters: str) -> tuple[str, ...]:
    """`side` rows of `side` letters, in any letter case and with any spacing."""
    cased = {letter.casefold(): letter for letter in letters}
    rows = []
    for r, typed in enumerate(listed(value, field, side, side)):
        row_field = Term(f"{field}[{r}]", Phrase("Row {row}", row=r + 1))
        row = text(typed, row_field).replace(" ", "")
        if len(row) != side:
            raise wrong(row_field, Phrase("{count} letters", count=side), typed)
        for c, letter in enumerate(row):
            if letter.casefold() not in cased:
                raise wrong(field_at(field, (r, c)), Phrase("one of {options}", options=" ".join(letters)), letter)
        rows.append("".join(cased[letter.casefold()] for letter in row))
    return tuple(rows)
