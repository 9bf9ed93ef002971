"""Scores games by the owner's own copy, once they have entered what our stand-ins stood in for."""

from contextlib import suppress

from calibration.profile import Profile
from scoring.protocol import Settings
from scoring.questions import GAMES
from table.errors import DamagedGame
from table.record.log import Game
from table.record.store import Games
from table.tracker.evidence import Said


def owners_settings(profile: Profile, game: str) -> Settings:
    return profile.settings(GAMES[game].settings_type)


def would_change(game: Game, profile: Profile) -> bool:
    """Whether the owner's copy is no longer as the game has it. An invented game has nothing to do with that copy."""
    own, setup = owners_settings(profile, game.setup.game), game.setup
    differs = own.spelled_out() != setup.settings.spelled_out()
    return differs and not (setup.deals or setup.demo) and set(own.stand_ins) <= set(setup.settings.stand_ins)


def score_again(games: Games, game: Game, profile: Profile, joined: bool = False) -> Game:
    settings = owners_settings(profile, game.setup.game).spelled_out()
    return games.add(game.id, Said("settings", settings), joined=joined)


def completed(games: Games, game: Game, profile: Profile) -> Game:
    """The game, with its totals if it was waiting for something that the owner has since entered."""
    waits = set(game.state.stand_ins) if not game.setup.practice else set()
    entered = waits and waits - set(owners_settings(profile, game.setup.game).stand_ins)
    return (
        score_again(games, game, profile, joined=True) if entered and not (game.ended and waits == {"deck"}) else game
    )


def ready(games: Games, profile: Profile, column: str) -> list[int]:
    """The games in History whose stand-in the owner has replaced: by the column `waits`, or `practised`."""
    standing_in = [name for game in GAMES for name in owners_settings(profile, game).stand_ins]
    query = f"SELECT id FROM games WHERE {column} = ?"
    with games.reading() as db:
        replaced = {name for game in GAMES.values() for name in game.stand_ins}.difference(standing_in)
        return [game_id for name in replaced for (game_id,) in db.execute(query, (name,))]


def score_all_again(games: Games, profile: Profile, column: str) -> None:
    """See `ready`."""
    for game_id in ready(games, profile, column):
        with suppress(DamagedGame):
            score_again(games, games.get(game_id), profile, joined=column == "waits")
