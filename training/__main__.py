"""Trains every shipped weight: `python -m training FOLDER ART`. docs/training.md says what it needs.

FOLDER keeps the scenes and the checkpoints. The weights in the checkout are overwritten.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import cv2
import torch

from scoring import games
from training import finder, learner, pieces, scenes
from training.art import LibraryArt
from training.fitting import Run
from training.pier import change

_EDITIONS = {"pier": 15000, "city": 9000, "shake": 7500, "none": 2500, "signs": 15000}
_STEPS = {"pier": 25000, "digit": 25000, "city": 16000, "shake": 8000, "change": 30000, "finder": 20000}
_LESSON_EDITIONS = {"pier": 1200, "city": 200, "shake": 400}
_LEARNER_STEPS = 2000
_HINT_MINUTES = 15
_RATE_AFRESH = 0.008
_RATE_ONWARD = 0.0015
_PARTS = ("scenes", *_STEPS, "learner", "hints")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("art", type=Path, help="the folder of picture packs")
    parser.add_argument("--only", nargs="+", choices=_PARTS, default=_PARTS)
    parser.add_argument("--onward", action="store_true", help="go on from the shipped weights, not from random ones")
    parser.add_argument("--share", type=float, default=1, help="of the usual editions, steps and minutes")
    args = parser.parse_args()

    def scaled(count: int) -> int:
        return max(12, round(count * args.share))

    cv2.setNumThreads(1)
    torch.set_flush_denormal(True)
    args.folder.mkdir(parents=True, exist_ok=True)
    if "scenes" in args.only:
        art = LibraryArt(args.art)
        for subject, editions in _EDITIONS.items():
            scenes.draw(args.folder, art, subject, scaled(editions))
        for subject, editions in _LESSON_EDITIONS.items():
            scenes.draw_lessons(args.folder, art, subject, scaled(editions))
    for name in (name for name in _STEPS if name in args.only):
        print(f"Training {name}", flush=True)
        run = Run(args.folder, scaled(_STEPS[name]), _RATE_ONWARD if args.onward else _RATE_AFRESH, not args.onward)
        if name == "finder":
            finder.train(run)
        elif name == "change":
            change.train(run)
        else:
            pieces.train(name, run)
    if "learner" in args.only:
        for subject in _LESSON_EDITIONS:
            learner.gather(args.folder, subject)
        learner.fit(args.folder, scaled(_LEARNER_STEPS))
    if "hints" in args.only:
        for game in games.NAMES:
            minutes = str(_HINT_MINUTES * args.share)
            subprocess.run([sys.executable, "-m", "training.hints", str(args.folder), game, minutes], check=True)


if __name__ == "__main__":
    main()
