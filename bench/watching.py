"""Simulated games under the watch loop: `python -m bench.watching [city|pier|idle] [GAMES]`."""

import resource
import statistics
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import cv2
import numpy as np

from bench.editions import FIRST_HELD_OUT_SEED, held_out_art
from calibration.plan import Plan
from calibration.profile import Profile
from device.camera import FRAMES_PER_SECOND
from device.watcher import Question, Watcher
from scoring.city import bonus
from scoring.city.pieces import SIDES
from scoring.errors import IllegalMove, TablescoreError
from scoring.pier import cards
from scoring.pier.notation import token_rows
from scoring.settings import Settings
from simulator import deals
from simulator.art import Art
from simulator.city.edition import CityEdition
from simulator.pier.edition import PierEdition
from simulator.players import CityPlayers, PierPlayer
from simulator.table import SimulatedTable
from table import inference
from table.album import Album
from table.city_game import CityGame
from table.games import Games, State
from table.setup import Setup
from vision import areas, survey
from vision.reader import Reader

MOST_FRAMES = 3000  # a game that stalls counts as wrong
Players = CityPlayers | PierPlayer


@dataclass
class Outcome:
    right: bool = False
    wrong_moves: int = 0
    questions: list[str] = field(default_factory=list)
    delays: list[float] = field(default_factory=list)  # from the picture settling to the move being stored


def _players(setup: Setup, seed: int, art: Art) -> Players:
    return (
        CityPlayers(setup, CityEdition(seed, art), seed)
        if setup.kind == "city"
        else PierPlayer(setup, PierEdition(seed, art), seed)
    )


def _truth(players: Players) -> dict[str | int, list[str]]:
    if isinstance(players, PierPlayer):
        return {"pier": token_rows(players.pier.tokens)}
    return {"shake": list(players.drop), **{seat: list(city.rows) for seat, city in enumerate(players.cities)}}


def _recorded(state: State) -> dict[str | int, list[str]]:
    if isinstance(state, CityGame):
        return {"shake": list(state.drop or ()), **{seat: list(city.rows) for seat, city in enumerate(state.cities)}}
    return {"pier": token_rows(state.pier.tokens) if state.pier else []}


def _calibrate(setup: Setup, seed: int, art: Art, reader: Reader) -> Plan:
    """As the owner would, under the same camera: the survey, and two lessons of each kind."""
    rng, players = Random(seed), _players(setup, seed, art)
    table, plan = SimulatedTable(players, seed), None
    for _ in range(2):
        if isinstance(players, CityPlayers):
            players.lay_drop(deals.random_drop(rng))
            players.cities[0] = players.cities[0].changed(
                dict(np.ndenumerate(np.array([list(row) for row in deals.random_city(rng, 0.3)])))
            )  # type: ignore[arg-type]
        else:
            box = rng.sample(cards.level_cards(3), 20)
            laid = {
                (n // 5 - 1, n % 5 - 1): card + "*" * (cards.is_red_vendor(card) and n % 3 == 0)
                for n, card in enumerate(box)
            }
            players.pier = players.pier.showing(laid)
        picture = table.still()
        plan = plan or survey.survey(picture, reader).plan
        lessons = (
            [("pier", plan.pier, "pier")]
            if setup.kind == "pier"
            else [("shake", plan.drop, "shake"), *(("city", area, 0) for area in plan.boards[:1])]
        )
        for kind, area, key in lessons:
            try:
                reader.teach(areas.crop(picture, area), kind, {"rows": _truth(players)[key]}, plan.north)  # type: ignore[index]
            except TablescoreError as error:
                print(f"  seed {seed}: a {kind} lesson was refused: {error}")
    assert plan
    return plan


def _answer(games: Games, game_id: int, key: str | int, rows: list[str]) -> None:
    """What a player does with a question: gives the true position."""
    state = games.get(game_id).state
    if isinstance(state, CityGame) and key == "shake":
        if tuple(rows) != state.drop:
            games.act(game_id, {"type": "drop", "round": state.round, "rows": rows, "replace": True})
        return
    seat = key if isinstance(key, int) else 0
    try:
        actions = inference.actions_to(state, seat, rows)
    except IllegalMove:
        actions = (inference.accepting(state, seat, rows),)
    games.act(game_id, *actions)


def _correct(reader: Reader, album: Album, question: Question, rows: list[str]) -> None:
    """As on the page, an answer that corrects the photo teaches it."""
    if question.photo and (snapshot := album.snapshot(question.photo)).rows != rows:
        kind = question.key if isinstance(question.key, str) else "city"
        with suppress(TablescoreError):
            reader.teach(album.picture(question.photo), kind, {"rows": rows}, snapshot.north, None, "correction")


def follow(setup: Setup, seed: int, art: Art, folder: Path, boards: list[list[str]] | None = None) -> Outcome:
    """Plays one game. `boards` are the cities so far, in a game that starts late."""
    games, reader, album, outcome = Games(folder), Reader(Profile(folder)), Album(folder), Outcome()
    plan, players = _calibrate(setup, seed, art, reader), _players(setup, seed, art)
    if boards and isinstance(players, CityPlayers):
        players.cities = [
            city.changed({(r, c): x for r, row in enumerate(rows) for c, x in enumerate(row)})
            for city, rows in zip(players.cities, boards, strict=True)
        ]
    watcher, game_id = Watcher(games, reader, album), games.create(setup)
    table, known = SimulatedTable(players, seed, lambda: watcher.in_doubt), _recorded(games.get(game_id).state)
    for frame in range(MOST_FRAMES):
        picture, now, start = table.capture(), frame / FRAMES_PER_SECOND, time.process_time()
        if watcher.see(picture, plan, now):
            changes = [watcher.stillness.changed_at(area) for area in watcher.areas.values()]
            settled = max((at for at in changes if at < now), default=now)
            outcome.delays.append(now - settled + time.process_time() - start)
            truth, state = _truth(players), _recorded(games.get(game_id).state)
            outcome.wrong_moves += sum(
                bool(rows) and rows not in (known[key], truth[key]) for key, rows in state.items()
            )
        if question := watcher.question:
            outcome.questions.append(question.text)
            # Caught in mid-move, a player waves a question about a board away and goes on.
            if not (isinstance(players, CityPlayers) and players.half_laid and question.key != "shake"):
                _answer(games, game_id, question.key, _truth(players)[question.key])
                _correct(reader, album, question, _truth(players)[question.key])
            watcher.dismiss()
        known = _recorded(games.get(game_id).state)
        if table.finished:
            break
    final = games.get(game_id).state
    outcome.right = final.finished and final.totals == players.totals
    return outcome


def random_setup(kind: str, n: int) -> Setup:
    if kind == "pier":
        return Setup(kind, ("A",), Settings(), level=n % 4, watched=True)
    return Setup(kind, tuple("ABCD"[: 1 + n % 4]), Settings(), SIDES[n // 4 % 2], bonus.deal(Random(n)), watched=True)


def _games(kind: str, count: int) -> None:
    outcomes, art = [], held_out_art()
    for n in range(count):
        with tempfile.TemporaryDirectory() as folder:
            outcomes.append(outcome := follow(random_setup(kind, n), FIRST_HELD_OUT_SEED + 6000 + n, art, Path(folder)))
        if outcome.questions or outcome.wrong_moves or not outcome.right:
            print(
                f"  game {n}: right {outcome.right}, wrong moves {outcome.wrong_moves}, questions {outcome.questions}",
                flush=True,
            )
    delays = [delay for outcome in outcomes for delay in outcome.delays]
    print(
        f"{kind}: {sum(o.right for o in outcomes)} of {count} final scores right; {sum(o.wrong_moves for o in outcomes)} wrong moves;",
        f"{statistics.mean(len(o.questions) for o in outcomes):.2f} questions a game;",
        f"stored {statistics.median(delays):.2f} s after settling (95% within {np.percentile(delays, 95):.2f} s)",
    )


def _idle(frames: int) -> None:
    """A four-player table that nobody touches, but for a change every 100 frames, which keeps the reader in use."""
    setup = random_setup("city", 3)
    table = SimulatedTable(_players(setup, 1, Art()), 1)
    pictures = [table.still() for _ in range(4)]
    with tempfile.TemporaryDirectory() as name:
        games, reader, costs, memory = Games(Path(name)), Reader(), [], []
        games.create(setup)
        watcher, plan = Watcher(games, reader, Album(Path(name))), survey.survey(pictures[0], reader).plan
        for frame in range(frames):
            picture = pictures[frame % 4] // (2 if frame % 100 == 0 else 1)
            start = time.process_time()
            watcher.see(picture, plan, frame / FRAMES_PER_SECOND)
            costs += [time.process_time() - start] * (frame % 100 > 10)
            memory += [resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024] * ((frame + 1) % (frames // 10) == 0)
    print(
        f"still table: {statistics.mean(costs) * FRAMES_PER_SECOND:.1%} of one core; peak MB after each tenth of {frames} frames: {memory}"
    )


def main() -> None:
    cv2.setNumThreads(1)
    count = int(sys.argv[2]) if len(sys.argv) > 2 else None
    for part in sys.argv[1:2] or ["idle", "city", "pier"]:
        if part == "idle":
            _idle(count or 10_000)
        else:
            _games(part, count or 20)


if __name__ == "__main__":
    main()
