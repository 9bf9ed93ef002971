"""Why a game could not be opened, or did not take an action."""

from scoring.errors import BadInput, StorageError, TablescoreError


class NoSuchGame(TablescoreError, LookupError):
    def __init__(self) -> None:
        super().__init__("That game is not here. It may have been deleted.")


class DamagedGame(StorageError):
    """What is stored of one game is not what was written. The other games are unharmed."""

    def __init__(self, game_id: int) -> None:
        super().__init__("Game {game} is damaged, and was left as it is. Restore a backup, or delete it.", game=game_id)


class Stale(TablescoreError):
    """The action was meant for a moment of the game that has passed."""

    def __init__(self) -> None:
        super().__init__("The game has moved on, so that was not played. This is how it stands now.")


class NotFormat1(BadInput):
    """What is stored of a game is nothing that the release with format 1 could have written."""

    def __init__(self) -> None:
        super().__init__("The stored game cannot be read.")
