"""Players' names."""

import unicodedata
from collections.abc import Sequence

from scoring.errors import BadInput, Phrase

LONGEST_NAME = 24
_JOINERS = "\u200c\u200d"  # invisible, but they shape emoji and some scripts
_APOSTROPHES = str.maketrans(dict.fromkeys("‘’ʼ`´", "'"))
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"  # letters and symbols to Unicode, yet drawn as nothing


def _is_kept(character: str) -> bool:
    """Control characters go. One that Python's tables lack stays, as it may be newer than they are."""
    is_flag_tag = "\U000e0020" <= character <= "\U000e007f"
    return character in _JOINERS or is_flag_tag or unicodedata.category(character) not in ("Cc", "Cf", "Cs")


def _shows(character: str) -> bool:
    return character not in _BLANK_LETTERS and unicodedata.category(character) not in ("Cf", "Mn", "Me", "Zs")


def clean_name(typed: object) -> str:
    """A name as it is stored. Blank text gives "", which is a seat with no name yet. Raises BadInput."""
    spaced = " ".join(str(typed).split())
    name = unicodedata.normalize("NFC", "".join(filter(_is_kept, spaced))).strip()
    if spaced and not (any(map(_shows, name)) and len(name) <= LONGEST_NAME):
        raise BadInput("A name needs 1 to {most} characters.", most=LONGEST_NAME)
    return name


def same_name_key(name: str) -> str:
    """The same for every way that a phone may type one name: in any case or width, and with any apostrophe."""
    return unicodedata.normalize("NFKC", name.translate(_APOSTROPHES)).casefold()


def clean_names(typed: Sequence[object]) -> tuple[str, ...]:
    """`clean_name` of each seat's name. Raises BadInput if two are the same."""
    names = tuple(map(clean_name, typed))
    keys = [same_name_key(name) for name in names if name]
    if len(set(keys)) < len(keys):
        raise BadInput("Two players have the same name. Give each their own.")
    return names


def shown_name(names: Sequence[str], seat: int) -> str:
    """A seat's name, or "Player 2" while it has none. If somebody has that name, it gets a number that no seat has."""
    taken = set(map(same_name_key, names))
    number = seat + 1
    while f"player {number}" in taken:
        number += len(names)
    return names[seat] or Phrase("Player {number}", number=number)
