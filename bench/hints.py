"""Always following the first hint, beside greedy play: `python -m bench.hints [GAMES] [VARIANT…]`."""

import resource
import statistics
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from scoring.city import moves
from scoring.city.moves import CityMove
from scoring.city.score import score as city_score
from scoring.city.settings import CitySettings
from scoring.pier import search as pier_search
from scoring.pier.settings import PierSettings
from table.city.actions import Lay
from table.city.setup import CitySetup
from table.city.state import CityState
from table.model import Action
from table.pier.actions import PlayCard
from table.pier.setup import PierSetup
from table.pier.state import PierState
from table.protocol import part_for
from training import self_play

_ALONE = CitySetup(("A",), CitySettings())
_LEVELS = {f"level-{level}": PierSetup(("A",), PierSettings(), level=level) for level in range(4)}
VARIANTS: dict[str, CitySetup | PierSetup] = {
    "landlocked": _ALONE,
    **_LEVELS,
    "beachfront": replace(_ALONE, side="beachfront"),
    "three-players": replace(_ALONE, names=("A", "B", "C")),
    "bag": replace(_ALONE, house_rules=("bag",)),
    "powers": replace(_ALONE, house_rules=("powers",)),
    "own-layout": replace(_ALONE, side="beachfront"),
    "own-tracks-and-deck": _LEVELS["level-2"],
}


@dataclass
class Record:
    scores: list[int] = field(default_factory=list)
    openings: list[float] = field(default_factory=list)  # `expected`, at each game's first hint
    seconds: list[float] = field(default_factory=list)


def _setup(variant: str, seed: int) -> CitySetup | PierSetup:
    rng, setup = Random(f"bench {seed}"), VARIANTS[variant]
    if isinstance(setup, CitySetup):
        if variant == "own-layout":
            setup = replace(setup, settings=CitySettings().with_layout("beachfront", self_play.random_layout(rng)))
        return setup.with_dealt_bonus(rng).dealt(rng)
    if variant == "own-tracks-and-deck":
        own = PierSettings(tracks=self_play.random_tracks(rng), deck=tuple(self_play.random_deck(rng)))
        setup = replace(setup, settings=own)
    _ALONE.with_dealt_bonus(rng)  # not used, but drawn: the documented figures are for the deals that follow it
    return setup.dealt(rng)


def _action(state: CityState | PierState, seat: int, move: Any) -> Action:
    """Plays `move`, or else the move that scores most at once."""
    if isinstance(state, PierState):
        assert state.pier and state.card
        return PlayCard(state.turn, state.card, move or pier_search.rate(state.pier, state.card, [], 0)[0][0])
    city, offer = state.cities[seat], state.offer(seat)
    if not move:
        legal = moves.legal_moves(city, offer)
        move = max(legal, key=lambda option: city_score(moves.play(city, offer, option)).total, default=CityMove())
    return Lay(state.round, seat, move)


def _play(setup: CitySetup | PierSetup, record: Record, hinted: bool) -> None:
    """Only the first seat is measured; any others play greedily."""
    part = part_for(setup.game)
    state: Any = part.start(setup)
    while not state.over:
        seat, move = state.waiting[0] if isinstance(state, CityState) else 0, None
        if hinted and seat == 0:
            start = time.process_time()
            hints = part.hints(state, seat)
            record.seconds.append(time.process_time() - start)
            if len(record.openings) == len(record.scores):
                record.openings.append(hints[0].expected)
            move = hints[0].move if hints else None
        state = state.apply(_action(state, seat, move))
    record.scores.append(state.totals[0])


def _report(variant: str, games: int) -> Iterator[str]:
    hinted, greedy = Record(), Record()
    for seed in range(games):
        _play(_setup(variant, seed), hinted, True)
        _play(_setup(variant, seed), greedy, False)
    for name, scores in (("hints", hinted.scores), ("greedy", greedy.scores)):
        yield f"{name} {statistics.mean(scores):.2f} ± {statistics.stdev(scores) / games**0.5:.2f}"
    yield f"expected {statistics.mean(hinted.openings):.2f}"
    yield f"median {statistics.median(hinted.seconds) * 1000:.0f} ms, worst {max(hinted.seconds) * 1000:.0f} ms"


def main() -> None:
    games = int(sys.argv[1]) if len(sys.argv) > 1 else 500
    for variant in sys.argv[2:] or VARIANTS:
        print(f"{variant}, {games} games:", "; ".join(_report(variant, games)), flush=True)
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main()
