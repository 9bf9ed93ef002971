"""A game is right when every name has its true total, the same on every screen and export, and the true winner."""

import argparse
import itertools
import shutil
import tempfile
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from random import Random

import cv2

from bench.careless.city import CityFamily
from bench.careless.family import Family, Outcome
from bench.careless.lenses import Dictated, Drawn, Lens
from bench.careless.phone import Site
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
_FIRST_EDITION = FIRST_HELD_OUT_SEED + 9000
LESSONS = 2  # of each subject, for every other edition


def _teach(folder: Path, game: str, edition: samples.Edition, rng: Random) -> None:
    reader = Reader(Profile(folder))
    for subject in parts_in("simulator")[game].subjects * LESSONS:
        sample = samples.shoot(rng, edition.random_layout(rng, subject), edition, photos.PLAIN, (1200, 960))
        with suppress(TablescoreError):
            reader.teach(sample.photo.picture, subject, {"rows": sample.rows}, "top")


class _Room:
    """Where one family after another plays, each with an empty data directory."""

    def __init__(self, scratch: Path, dictated: bool) -> None:
        self._scratch = scratch
        self._art = None if dictated else held_out_art()
        self._app = create_app(Services.at(scratch))
        self._app.testing = True

    def _lens(self, game: str, seed: int, home: Path, rng: Random) -> Lens:
        """Every other edition has been taught."""
        if not self._art:
            return Dictated(rng)
        number = seed // GAMES_AN_EDITION
        edition = parts_in("simulator")[game].edition(_FIRST_EDITION + number, self._art, detailed=True)
        if number % 2:
            lessons = self._scratch / f"{game} {number}"
            if not lessons.exists():
                _teach(lessons, game, edition, Random(number))
            shutil.copytree(lessons, home / FOLDER_NAME)
        return Drawn(edition, rng)

    def family(self, game: str, use: str, seed: int) -> Family:
        home = self._scratch / "home"
        rng = Random(f"{game} {use} {seed}")
        shutil.rmtree(home, ignore_errors=True)
        lens = self._lens(game, seed, home, Random(rng.random()))
        return FAMILIES[game](Site(self._app, home, lens.prepare), lens, rng)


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
    outcomes: dict[str, list[Outcome]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        room = _Room(Path(scratch), args.dictated)
        for seed, game, use in itertools.product(range(args.first, args.first + args.count), args.game, args.use):
            family = room.family(game, use, seed)
            getattr(family, use)()
            outcome = family.finish()
            outcomes[f"{game}, {use}"].append(outcome)
            if args.story and not outcome.is_faultless:
                print(*family.story, sep="\n")
            print(f"  {game} {use} {seed}: {outcome}", flush=True)
    for label, own in outcomes.items():
        _report(label, own)


if __name__ == "__main__":
    main()
