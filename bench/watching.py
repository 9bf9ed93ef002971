"""Simulated games under the watch loop, with nobody answering: `python -m bench.watching --help`."""

import argparse
import resource
import statistics
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import cv2
import numpy as np
from table.keeper import Keeper

from bench.editions import FIRST_HELD_OUT_SEED, held_out_art
from calibration.profile import Profile
from device.camera import FRAMES_PER_SECOND
from device.watcher import Watcher
from scoring.errors import TablescoreError
from scoring.games import NAMES, parts_in
from simulator import photos, samples
from simulator.art import Art
from simulator.table import SimulatedTable
from table.album import Album
from table.record.store import Games
from table.worker import Worker
from vision.reader import Reader

LESSONS = 2  # of each subject
LESSON_PIXELS = (1200, 960)
CAMERA_MODULE_3 = (2304, 1296)
IDLE_FRAMES, IDLE_SPELLS = 900, 6


@dataclass
class Outcome:
    right: bool = False
    marked: bool = False
    questions: int = 0
    delays: list[float] = field(default_factory=list)  # from the picture settling to the move being stored
    summary: str = ""


def _watcher(folder: Path, given: dict | None = None) -> Watcher:
    profile = Profile(folder)
    return Watcher(Keeper(Games(folder)), Reader(profile), profile, Album(folder), Worker(), given=given)


def _teach(folder: Path, game: str, edition: samples.Edition, seed: int) -> None:
    """As an owner would, with a phone in ordinary light. A lesson that is refused is not taken again."""
    reader, rng = Reader(Profile(folder)), Random(seed)
    for subject in parts_in("simulator")[game].subjects * LESSONS:
        sample = samples.shoot(rng, edition.random_layout(rng, subject), edition, photos.PLAIN, LESSON_PIXELS)
        with suppress(TablescoreError):
            reader.teach(sample.photo.picture, subject, {"rows": sample.rows}, "top")


def follow(game: str, number: int, art: Art, taught: bool, folder: Path) -> Outcome:
    """Plays one game of a detailed edition, in a harsh room. The watcher must start it by itself."""
    simulation, seed, outcome = parts_in("simulator")[game], FIRST_HELD_OUT_SEED + 6000 + number, Outcome()
    edition = simulation.edition(seed, art, detailed=True)
    if taught:
        _teach(folder, game, edition, seed)
    players = simulation.players(edition, seed, number)
    watcher = _watcher(folder, dict(players.given))
    for count, frame in enumerate(SimulatedTable(players, seed, harsh=True).frames()):
        now, start = count / FRAMES_PER_SECOND, time.process_time()
        if watcher.see(frame, now):
            outcome.delays.append(now - watcher.stillness.last_change + time.process_time() - start)
    if recorder := watcher.recorder:
        state = recorder.game.state
        outcome.right = state.finished and state.totals == players.totals
        outcome.marked, outcome.questions = recorder.game.doubtful or not state.finished, recorder.asked
        outcome.summary = f"finished {state.finished}, {state.totals} for {players.totals}"
    return outcome


def games(names: list[str], numbers: range, taught: bool) -> None:
    """Prints each game that went wrong, and the totals."""
    outcomes, art = [], held_out_art()
    for number in numbers:
        for game in names:
            with tempfile.TemporaryDirectory() as folder:
                outcomes.append(outcome := follow(game, number, art, taught, Path(folder)))
            verdict = "right" if outcome.right else "WRONG"
            print(
                f"  {game} {number}: {verdict}; {outcome.summary}; marked {outcome.marked}, {outcome.questions} asked",
                flush=True,
            )
    delays = [delay for outcome in outcomes for delay in outcome.delays]
    print(
        f"{'after two lessons' if taught else 'untaught'}: {sum(o.right for o in outcomes)} of {len(outcomes)} right;",
        f"{sum(not o.right and not o.marked and bool(o.summary) for o in outcomes)} wrong with no mark;",
        f"{statistics.mean(o.questions for o in outcomes):.2f} questions a game;",
        f"stored {statistics.median(delays):.2f} s after settling (95% within {np.percentile(delays, 95):.2f} s);",
        f"peak memory {_peak_megabytes()} MB with the simulator",
    )


def _peak_megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def idle() -> None:
    """A table that nobody touches, bare and with each game; the light changes now and then, which has it read again."""
    for game in [None, *NAMES]:
        simulation = parts_in("simulator")[game or NAMES[0]]
        players = simulation.players(simulation.edition(FIRST_HELD_OUT_SEED), 1, 3)
        table, pieces = SimulatedTable(players, 1), next(players.play()).pieces if game else ()
        width, height = CAMERA_MODULE_3
        stills = [cv2.resize(table.still(pieces), (height * 4 // 3, height)) for _ in range(2)]
        stills = [cv2.copyMakeBorder(still, 0, 0, 0, width - still.shape[1], cv2.BORDER_REPLICATE) for still in stills]
        lights, costs, memory = (stills, [cv2.convertScaleAbs(still, alpha=0.7) for still in stills]), [], []
        with tempfile.TemporaryDirectory() as folder:
            watcher = _watcher(Path(folder))
            for count in range(IDLE_FRAMES):
                spell, within = divmod(count, IDLE_FRAMES // IDLE_SPELLS)
                start = time.process_time()
                watcher.see(lights[spell % 2][count % 2], count / FRAMES_PER_SECOND)
                if within > 3 * FRAMES_PER_SECOND:
                    costs.append(time.process_time() - start)
                if within == IDLE_FRAMES // IDLE_SPELLS - 1:
                    memory.append(_peak_megabytes())
        share = statistics.mean(costs) * FRAMES_PER_SECOND
        print(f"{game or 'bare table'} (game {watcher.status.game}): {share:.2%} of one core; peak MB {memory}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["idle", "taught", "untaught"])
    parser.add_argument("--game", choices=NAMES, help="default: each")
    parser.add_argument("--count", type=int, default=20, help="of each game")
    parser.add_argument("--first", type=int, default=0, help="the number of the first edition")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    if args.what == "idle":
        idle()
    else:
        names = [args.game] if args.game else list(NAMES)
        games(names, range(args.first, args.first + args.count), args.what == "taught")


if __name__ == "__main__":
    main()
