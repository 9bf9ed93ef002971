"""Checks on the fields of typed positions, shared by both games."""

import json
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from scoring.errors import BadInput, Phrase

Place = tuple[int, int]
Json = Mapping[str, Any]
LONGEST_TEXT = 400
MOST_ROWS = 40
_FARTHEST = 999  # from place [0, 0], on a table with no border


def shown(value: object) -> str:
    """A value as an error quotes it: short, whatever its size or depth."""
    if isinstance(value, Mapping):
        return Phrase("an object")
    if isinstance(value, list | tuple):
        return Phrase("a list of {count}", count=len(value))
    if isinstance(value, int) and abs(value) > 10**15:
        return Phrase("an enormous number")
    text = json.dumps(value[:41] if isinstance(value, str) else value, ensure_ascii=False, default=str)
    text = text.encode(errors="replace").decode()
    return text if len(text) <= 40 else text[:40] + "…"


def wrong(field: str, wanted: Phrase, value: object) -> BadInput:
    if value is None:
        return BadInput("{field} is missing: it must be {wanted}.", field=field, wanted=wanted)
    return BadInput("{field} must be {wanted}, not {value}.", field=field, wanted=wanted, value=shown(value))


def optional(data: Json, key: str, default: Any) -> Any:
    """A null field counts as left out."""
    return default if data.get(key) is None else data[key]


def mapping(value: object, field: str) -> Json:
    if not isinstance(value, Mapping):
        raise wrong(field, Phrase("an object"), value)
    return value


def listed(value: object, field: str, least: int, most: int) -> Sequence[Any]:
    if not isinstance(value, list | tuple) or not least <= len(value) <= most:
        wanted = (
            Phrase("a list of {least} to {most}", least=least, most=most)
            if most > least
            else Phrase("a list of {count}", count=least)
        )
        raise wrong(field, wanted, value)
    return value


def whole(value: object, field: str, least: int, most: int) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int) or not least <= value <= most:
        raise wrong(field, Phrase("a whole number from {least} to {most}", least=least, most=most), value)
    return value


def flag(value: object, field: str) -> bool:
    if not isinstance(value, bool):
        raise wrong(field, Phrase("true or false"), value)
    return value


def text(value: object, field: str) -> str:
    """Text with plain spacing, and full-width letters made ordinary."""
    if not isinstance(value, str) or len(value) > LONGEST_TEXT:
        raise wrong(field, Phrase("text of at most {most} characters", most=LONGEST_TEXT), value)
    plain = unicodedata.normalize("NFKC", value).translate(dict.fromkeys(map(ord, "\ufeff\u200b")))
    return " ".join(plain.split())


def choice(value: object, field: str, options: Sequence[str]) -> str:
    """One of `options`, in any letter case."""
    typed = text(value, field).casefold() if isinstance(value, str) else None
    for option in options:
        if option.casefold() == typed:
            return option
    raise wrong(field, Phrase("one of {options}", options=", ".join(options)), value)


def place(value: object, field: str, least: int, most: int) -> Place:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise wrong(field, Phrase("[row, column]"), value)
    return whole(value[0], f"{field}'s row", least, most), whole(value[1], f"{field}'s column", least, most)


def any_place(value: object, field: str) -> Place:
    """A place on a table with no border, so perhaps a negative one."""
    return place(value, field, -_FARTHEST, _FARTHEST)


def letter_grid(value: object, field: str, side: int, letters: str) -> tuple[str, ...]:
    """`side` rows of `side` letters, in any letter case and with any spacing."""
    cased = {letter.casefold(): letter for letter in letters}
    rows = []
    for r, typed in enumerate(listed(value, field, side, side)):
        row = text(typed, f"{field}[{r}]").replace(" ", "")
        if len(row) != side:
            raise wrong(f"{field}[{r}]", Phrase("{count} letters", count=side), typed)
        for c, letter in enumerate(row):
            if letter.casefold() not in cased:
                raise wrong(f"{field} at [{r}, {c}]", Phrase("one of {options}", options=" ".join(letters)), letter)
        rows.append("".join(cased[letter.casefold()] for letter in row))
    return tuple(rows)
