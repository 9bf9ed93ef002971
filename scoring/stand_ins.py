"""What to say beside a score that rests on a value which nobody has published."""

from scoring.errors import Phrase
from scoring.games import parts_in

SENTENCES: dict[str, Phrase] = {
    name: sentence for game in parts_in("scoring").values() for name, sentence in game.stand_ins.items()
}
