"""Naming the players of a scored table, which saves it to the history."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from flask import request

from scoring.errors import BadInput, Phrase
from scoring.protocol import Settings
from table import history
from web import forms, memory
from web.services import services

MOST_CHIPS = 6


@dataclass(frozen=True)
class Saved:
    """The same `key` goes with every save of one table, so that saving again updates its game."""

    key: str = field(default_factory=forms.new_key)
    names: dict[str, str] = field(default_factory=dict)  # by the slot of each board
    game_id: int | None = None
    digest: str = ""  # of the positions as they were saved

    def is_stale(self, positions: Sequence[Any]) -> bool:
        """Whether the table has been corrected since it was saved."""
        return self.game_id is not None and self.digest != _digest(positions)


def _digest(positions: Sequence[Any]) -> str:
    return hashlib.sha256(repr(list(positions)).encode()).hexdigest()


def recall(game: str) -> Saved:
    return memory.recall(f"saved {game}", Saved)


def start_afresh(game: str) -> None:
    """For a new table: it has no names yet, and is no stored game."""
    memory.keep(f"saved {game}", Saved())


def known_names() -> list[str]:
    """The latest players, to offer as chips."""
    return list(history.known_names(services().games.summaries(50)))[:MOST_CHIPS]


def save(game: str, slots: Sequence[str], positions: Sequence[Any], settings: Settings) -> None:
    """Saves the table under the names that the form sent, or else those that it had. Raises BadInput."""
    saved = recall(game)
    typed = request.form.getlist("name") or [saved.names.get(slot, "") for slot in slots]
    if not positions or len(typed) != len(positions):
        raise forms.malformed()
    if not any(name.strip() for name in typed):
        raise BadInput("Give at least one name.")
    games = services().games
    game_id = games.save_table(game, positions, typed, settings, key=saved.key, now=forms.phone_time())
    names = dict(zip(slots, games.get(game_id).setup.names, strict=True))
    memory.keep(f"saved {game}", Saved(saved.key, names, game_id, _digest(positions)))
    forms.tell(Phrase("Saved in History."), Phrase("Open"), f"/games/{game_id}")
