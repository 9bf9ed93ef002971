"""A game is right when every name has its true total, the same on every screen and export, and the true winner."""

import argparse
import shutil
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

import cv2

from bench.careless.city import CityFamily
from bench.careless.family import Family, Outcome
from bench.careless.lenses import Dictated, Drawn, Lens
from bench.careless.phone import Server
from bench.careless.pier import PierFamily
from bench.editions import FIRST_HELD_OUT_SEED, held_out_art
from calibration.profile import FOLDER_NAME, Profile
from scoring.errors import TablescoreError
from scoring.games import NAMES, parts_in
from simulator import photos, samples
from vision.reader import Reader
from web.app import create_app
from web.services import Services

USES = ("score", "hint", "play")
FAMILIES: dict[str, type[Family]] = {"city": CityFamily, "pier": PierFamily}
GAMES_AN_EDITION = 5
LESSONS = 2  # of each subject, for every other edition


def _teach(folder: Path, game: str, edition: samples.Edition, rng: Random) -> None:
    reader = Reader(Profile(folder))
    for subject in parts_in("simulator")[game].subjects * LESSONS:
        sample = samples.shoot(rng, edition.random_layout(rng, subject), edition, photos.PLAIN, (1200, 960))
        with suppress(TablescoreError):
            reader.teach(sample.photo.picture, subject, {"rows": sample.rows}, "top")


def _report(label: str, outcomes: list[Outcome]) -> None:
    asked = Counter(question for outcome in outcomes for question in outcome.questions)
    print(
        f"{label}: {sum(o.right for o in outcomes)} of {len(outcomes)} right;",
        f"{sum(o.silently_wrong for o in outcomes)} wrong with no mark;",
        f"{asked.total() / len(outcomes):.1f} questions at the end, of all games {dict(asked.most_common())};",
        f"{sum(o.illegal_hints for o in outcomes)} of {sum(o.hints for o in outcomes)} hints illegal",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=NAMES, nargs="+", default=NAMES)
    parser.add_argument("--use", choices=USES, nargs="+", default=USES)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=40, help="games of each kind and use")
    parser.add_argument("--dictated", action="store_true", help="dictate noisy readings, in place of reading photos")
    parser.add_argument("--story", action="store_true", help="print what happened in each game that went wrong")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    art, outcomes = None if args.dictated else held_out_art(), dict[str, list[Outcome]]()
    with tempfile.TemporaryDirectory() as scratch:
        app = create_app(Services.at(Path(scratch)))
        app.testing = True
        for seed in range(args.first, args.first + args.count):
            for game in args.game:
                number = seed // GAMES_AN_EDITION
                lessons = Path(scratch, f"{game} {number}")
                edition = art and parts_in("simulator")[game].edition(
                    FIRST_HELD_OUT_SEED + 9000 + number, art, detailed=True
                )
                if edition and number % 2 and not lessons.exists():
                    _teach(lessons, game, edition, Random(number))
                for use in args.use:
                    home, rng = Path(scratch, "home"), Random(f"{game} {use} {seed}")
                    shutil.rmtree(home, ignore_errors=True)
                    if lessons.exists():
                        shutil.copytree(lessons, home / FOLDER_NAME)
                    lens: Lens = Drawn(edition, Random(rng.random())) if edition else Dictated(Random(rng.random()))
                    family = FAMILIES[game](Server(app, home, lens.prepare), lens, rng)
                    getattr(family, use)()
                    outcomes.setdefault(f"{game}, {use}", []).append(outcome := family.finish())
                    if not outcome.right or outcome.silently_wrong or outcome.illegal_hints:
                        print(
                            *(family.story if args.story else ()),
                            f"  {game} {use} {seed}: {outcome}",
                            sep="\n",
                            flush=True,
                        )
    for label, own in outcomes.items():
        _report(label, own)


if __name__ == "__main__":
    main()
