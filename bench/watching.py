"""Simulated games under the watch loop, with nobody answering: `python -m bench.watching --help`."""

import argparse
import pickle
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from random import Random

import cv2
import numpy as np

from bench.editions import FIRST_HELD_OUT_SEED, held_out_art
from bench.watch_loop import Watched, peak_megabytes, watcher_of
from device.camera import FRAMES_PER_SECOND
from scoring.errors import TablescoreError
from scoring.games import NAMES, parts_in
from simulator import photos, samples
from simulator.art import Art
from simulator.table import SimulatedTable
from table.record.state import Result
from web.services import Services

LESSONS = 2  # of each subject
LESSON_PIXELS = (1200, 960)
CAMERA_MODULE_3 = (2304, 1296)
IDLE_FRAMES = 900
IDLE_SPELLS = 6


def _teach(folder: Path, game: str, edition: samples.Edition, seed: int) -> None:
    """As an owner would, with a phone in ordinary light. A lesson that is refused is not taken again."""
    reader = Services.at(folder).reader
    rng = Random(seed)
    for subject in parts_in("simulator")[game].subjects * LESSONS:
        sample = samples.shoot(rng, edition.random_layout(rng, subject), edition, photos.PLAIN, LESSON_PIXELS)
        with suppress(TablescoreError):
            reader.teach(sample.photo.picture, subject, {"rows": sample.rows}, "top")


def _as_from_a_pi(frame: np.ndarray) -> np.ndarray:
    """At the size of a Camera Module 3's pictures, which are wider."""
    width, height = CAMERA_MODULE_3
    frame = cv2.resize(frame, (height * 4 // 3, height))
    return cv2.copyMakeBorder(frame, 0, 0, 0, width - frame.shape[1], cv2.BORDER_REPLICATE)


def _watch(folder: Path, given: dict, frames: Iterable[np.ndarray], full_size: bool) -> Watched:
    command = [sys.executable, "-m", "bench.watch_loop", str(folder)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as loop:
        assert loop.stdin
        pickle.dump(given, loop.stdin)
        last = None
        for frame in frames:
            if frame is last:
                pickle.dump(None, loop.stdin)
            else:
                pickle.dump(_as_from_a_pi(frame) if full_size else frame, loop.stdin, pickle.HIGHEST_PROTOCOL)
            last = frame
        return Watched(**pickle.loads(loop.communicate()[0]))


def follow(game: str, number: int, art: Art, taught: bool, full_size: bool) -> tuple[Watched, list[int]]:
    """One game of a detailed edition in a harsh room, and its true totals. The watcher must start it by itself."""
    simulation = parts_in("simulator")[game]
    seed = FIRST_HELD_OUT_SEED + 6000 + number
    edition = simulation.edition(seed, art, detailed=True)
    players = simulation.players(edition, seed, number)
    with tempfile.TemporaryDirectory() as folder:
        if taught:
            _teach(Path(folder), game, edition, seed)
        frames = SimulatedTable(players, seed, harsh=True).frames()
        return _watch(Path(folder), {**players.given, "practice": True}, frames, full_size), players.totals


def games(names: list[str], numbers: range, taught: bool, full_size: bool) -> None:
    """Prints each game, and the totals."""
    art = held_out_art()
    outcomes = []
    verdicts = []
    for number in numbers:
        for game in names:
            watched, truth = follow(game, number, art, taught, full_size)
            result = watched.result or Result()
            if result.finished and result.totals == truth:
                verdicts.append("right")
            else:
                verdicts.append("wrong, marked" if result.doubtful or not result.finished else "WRONG, UNMARKED")
            outcomes.append(watched)
            print(
                f"  {game} {number}: {verdicts[-1]}; {result.totals} for {truth}; finished {result.finished},",
                f"doubtful {result.doubtful}, {watched.questions} asked; stored in {np.median(watched.delays):.2f} s;",
                f"retold in {watched.retelling:.2f} s; {watched.megabytes} MB",
                flush=True,
            )
    delays = [delay for watched in outcomes for delay in watched.delays]
    print(
        f"{'after two lessons' if taught else 'untaught'}: {dict(Counter(verdicts))};",
        f"{statistics.mean(watched.questions for watched in outcomes):.2f} questions a game;",
        f"stored {statistics.median(delays):.2f} s after settling (95% within {np.percentile(delays, 95):.2f} s);",
        f"peak memory {max(watched.megabytes for watched in outcomes)} MB without the simulator",
    )


def idle() -> None:
    """A table that nobody touches, bare and with each game; the light changes now and then, which has it read again."""
    for game in [None, *NAMES]:
        simulation = parts_in("simulator")[game or NAMES[0]]
        players = simulation.players(simulation.edition(FIRST_HELD_OUT_SEED), 1, 3)
        table = SimulatedTable(players, 1)
        pieces = next(players.play()).pieces if game else ()
        stills = [_as_from_a_pi(table.still(pieces)) for _ in range(2)]
        lights = stills, [cv2.convertScaleAbs(still, alpha=0.7) for still in stills]
        costs = []
        memory = []
        with tempfile.TemporaryDirectory() as folder:
            watcher = watcher_of(Services.at(Path(folder)))
            for count in range(IDLE_FRAMES):
                spell, within = divmod(count, IDLE_FRAMES // IDLE_SPELLS)
                start = time.process_time()
                watcher.see(lights[spell % 2][count % 2], count / FRAMES_PER_SECOND)
                if within > 3 * FRAMES_PER_SECOND:
                    costs.append(time.process_time() - start)
                if within == IDLE_FRAMES // IDLE_SPELLS - 1:
                    memory.append(peak_megabytes())
        share = statistics.mean(costs) * FRAMES_PER_SECOND
        print(f"{game or 'bare table'} (game {watcher.status.game}): {share:.2%} of one core; peak MB {memory}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["idle", "taught", "untaught"])
    parser.add_argument("--game", choices=NAMES, help="default: each")
    parser.add_argument("--count", type=int, default=20, help="of each game")
    parser.add_argument("--first", type=int, default=0, help="the number of the first edition")
    parser.add_argument("--full-size", action="store_true", help="enlarge the frames to a Camera Module 3's")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    if args.what == "idle":
        idle()
    else:
        names = [args.game] if args.game else list(NAMES)
        games(names, range(args.first, args.first + args.count), args.what == "taught", args.full_size)


if __name__ == "__main__":
    main()
