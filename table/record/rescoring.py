"""Scores games by the owner's own copy, once they have entered what our stand-ins stood in for."""

from contextlib import suppress
from typing import Literal

from calibration.profile import Profile
from scoring.protocol import Settings
from scoring.questions import GAMES
from table.errors import DamagedGame, NoSuchGame
from table.record.log import Game
from table.record.state import NEVER_IN_A_TOTAL
from table.record.store import Games
from table.tracker.evidence import Said


def owners_settings(profile: Profile, game: str) -> Settings:
    return profile.settings(GAMES[game].settings_type)


def would_change(game: Game, profile: Profile) -> bool:
    """Whether the owner's copy is no longer as the game has it. An invented game has nothing to do with that copy."""
    own = owners_settings(profile, game.setup.game)
    setup = game.setup
    differs = own.spelled_out() != setup.settings.spelled_out()
    return differs and not (setup.deals or setup.demo) and set(own.stand_ins) <= set(setup.settings.stand_ins)


def score_again(games: Games, game: Game, profile: Profile, joined: bool = False) -> Game:
    settings = owners_settings(profile, game.setup.game).spelled_out()
    return games.add(game.id, Said("settings", settings), joined=joined)


def completed(games: Games, game: Game, profile: Profile) -> Game:
    """The game, with its totals if it was waiting for something that the owner has since entered."""
    waits = set(game.state.stand_ins)
    if game.state.finished:
        waits.discard(NEVER_IN_A_TOTAL)
    if game.setup.practice or not waits or waits <= set(owners_settings(profile, game.setup.game).stand_ins):
        return game
    return score_again(games, game, profile, joined=True)


def ready(games: Games, profile: Profile, column: Literal["waits", "practised"]) -> list[int]:
    """The games in History whose stand-in the owner has replaced."""
    found = []
    for name, rules in GAMES.items():
        for replaced in set(rules.stand_ins).difference(owners_settings(profile, name).stand_ins):
            found += games.ids(f"{column} = ?", replaced)
    return found


def score_all_again(games: Games, profile: Profile, column: Literal["waits", "practised"]) -> None:
    """See `ready`. It is a step for Undo only where a game had a total before."""
    for game_id in ready(games, profile, column):
        with suppress(DamagedGame, NoSuchGame):
            score_again(games, games.get(game_id), profile, joined=column == "waits")
