"""What to say where a score rests on a value that nobody has published, or waits for one."""

from scoring.errors import Phrase
from scoring.games import parts_in

_GAMES = parts_in("scoring").values()
# Beside a score that uses the practice set, by the names in its `stand_ins`.
SENTENCES: dict[str, Phrase] = {name: sentence for game in _GAMES for name, sentence in game.stand_ins.items()}
# In place of a total, by the names in `incomplete`.
NEEDS: dict[str, Phrase] = {name: sentence for game in _GAMES for name, sentence in game.needs.items()}
