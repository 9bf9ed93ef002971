"""`follow`: the tracker, run over a film or a folder of photos as fast as it can go."""

import itertools
import json
import math
import os
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from tqdm import tqdm

from calibration.profile import Profile
from device.recording import Recording
from device.watcher import Watcher
from scoring import fields, stand_ins, typed
from scoring.errors import BadInput, TablescoreError
from scoring.fields import Json
from scoring.games import parts_in
from table.album import Album
from table.protocol import part_showing
from table.record import rescoring
from table.record.log import Game
from table.record.store import Games
from table.tracker.evidence import Picture, Said, Use
from table.worker import Worker
from tablescore import display
from tablescore.commands.output import open_input
from tablescore.home import data_directory, open_profile
from vision.errors import BadPhoto, Unreadable
from vision.reader import Reader

Frames = Iterator[tuple[float, np.ndarray]]
Progress = Iterator[tuple[float, Game]]  # the game on the table, at each time in seconds
_TRIED_FLIPPED = 4  # pictures, of a recording in which nothing was found


def _given(name: str | None) -> Json:
    """The set-up file, checked now so that a mistake does not show only after minutes of film."""
    if name is None:
        return {}
    with open_input(name) as stream:
        text = stream.read(typed.LONGEST)
    try:
        given = fields.mapping(json.loads(text), "--setup")
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise BadInput("--setup is not JSON: {cause}.", cause=str(error)) from error
    practice = {"practice": fields.is_practice(given)}
    return practice | {name: value for part in parts_in("device").values() for name, value in part.given(given).items()}


class _Commentary:
    """Prints each event as it is recorded. One that amends others says how many of the last it `replaces`."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._game: Game | None = None
        self._told: list[Json] = []
        self.asked: set[object] = set()  # what the players would have been asked about

    def update(self, game: Game, at: float) -> None:
        last = self._game
        self._game = game
        if last and (last.id, last.version) == (game.id, game.version):
            return
        if not last or (last.id, last.state.ids) != (game.id, game.state.ids):
            players = len(game.state.seats)
            start = {"type": "start", "kind": game.setup.game, "players": players}
            self._print(at, start, f"{game.part.title}, for {players}.")
            self._told = []
        events = game.part.events(game.state)
        kept = 0
        for told in self._told:
            if events and told == events[0]:
                del events[0]
            elif told["type"] != "draw":  # a game forgets a draw once the card is played, but it did happen
                break
            kept += 1
        if gone := len(self._told) - kept:
            self._print(at, {"type": "amend", "replaces": gone}, f"Not the last {gone}, but:")
        for event in events:
            self._print(at, event, game.part.told(event, game.state) or "")
        self._told[kept:] = events
        self.asked |= {(game.id, doubt.about, doubt.seat) for doubt in game.state.open_doubts if doubt.is_due}

    def _print(self, at: float, body: Json, sentence: str) -> None:
        minutes, seconds = divmod(int(at), 60)
        line = json.dumps({"at": round(at, 1), **body}) if self._as_json else f"{minutes:3}:{seconds:02}  {sentence}"
        tqdm.write(line)
        sys.stdout.flush()


def _with_a_bar(recording: Recording) -> Frames:
    shape = "{percentage:3.0f}%|{bar}| {n:.0f}/{total:.0f} s of film, {remaining} to go" if recording.seconds else None
    with tqdm(total=recording.seconds or None, unit="s", bar_format=shape, leave=False, disable=None) as bar:
        for at, frame in recording.pictures():
            yield at, frame
            bar.update(min(at, recording.seconds or at) - bar.n)


def _watch(frames: Frames, watcher: Watcher) -> Progress:
    for at, frame in frames:
        watcher.see(frame, at)
        if watcher.game:
            yield at, watcher.game
    watcher.close(frame)
    if watcher.game:
        yield at, watcher.game


def _picture_of(photo: np.ndarray, reader: Reader) -> Picture:
    try:
        return Picture.of_things(reader.read_table(photo).things, Use.PLAY)
    except (Unreadable, BadPhoto):
        return Picture(())


def _shows_another_game(game: Game, picture: Picture) -> bool:
    """A photo that does not fit a game under way is still of that game, unless it has far fewer pieces."""
    if part_showing(picture, game.part) is not game.part:
        return True
    if game.part.fit(game.state, picture, False):
        return False
    pieces = max((len(one.tokens) for one in picture.sightings if one.subject != "shake"), default=0)
    return game.state.finished or 2 * pieces <= max(len(game.state.tokens(seat)) for seat in game.state.seats)


def _look_through(photos: Frames, games: Games, profile: Profile, given: Json) -> Progress:
    """Each photo may be from any side, and is taken as one that a player has sent to the game."""
    reader = Reader(profile)
    game = None
    for at, photo in photos:
        picture = _picture_of(photo, reader)
        if not (part := part_showing(picture)):
            continue
        if not game or _shows_another_game(game, picture):
            setup = part.parse_setup({**given, "automatic": True}, rescoring.owners_settings(profile, part.name))
            game = games.get(games.create(setup))
        games.see(game.id, picture, meant=True)
        game = games.get(game.id)
        yield at, game
    if game and not game.state.finished:
        yield at, games.add(game.id, Said("cleared"))


def _nothing_found(args: Namespace, profile: Profile) -> TablescoreError:
    """Tries a few of the pictures flipped, to tell whether that is the cause."""
    reader = Reader(profile)
    recording = Recording(Path(args.source), mirrored=args.mirrored)
    spell = recording.seconds / _TRIED_FLIPPED or math.inf
    for _, frames in itertools.groupby(recording.pictures(), key=lambda frame: frame[0] // spell):
        _, photo = next(frames)
        if part_showing(_picture_of(cv2.flip(photo, 1), reader)) and not part_showing(_picture_of(photo, reader)):
            if args.mirrored:
                return TablescoreError("{path} is not mirrored. Leave out --mirrored.", path=args.source)
            return TablescoreError("{path} is mirrored, as from a front camera. Add --mirrored.", path=args.source)
    return TablescoreError("No game was found in {path}. Film the whole table from above.", path=args.source)


def _save(game: Game) -> int:
    return Games(data_directory()).create(replace(game.state_after(0).setup, watched=False), *game.evidence)


def _result(game: Game, commentary: _Commentary) -> dict[str, Any]:
    state = game.state
    result = game.state.result
    unasked = {(game.id, doubt.about, doubt.seat) for doubt in state.open_doubts if doubt.matters}
    return {
        "kind": game.setup.game,
        "finished": result.finished,
        "positions": game.part.exported(state)["positions"],
        "totals": result.totals,
        "winners": result.winners,
        "doubts": len(commentary.asked | unasked),
        "doubtful": result.doubtful,
        "incomplete": result.lacks,
        "stand_ins": state.stand_ins,
    }


def _in_words(answer: Json, game: Game) -> str:
    lines = []
    result = game.state.result
    for seat, position in enumerate(answer["positions"]):
        total = result.totals[seat]
        lacking = ", ".join(result.lacks[seat])
        points = f"no total, for lack of: {lacking}" if total is None else f"{total} points"
        points += f", without the {lacking}" if lacking and total is not None else ""
        lines += ["", f"{result.name(seat)}: {points}"]
        lines.append(display.position({**position, "unsure": list(game.state.doubted_places(seat))}))
    lines += ["", "The game is finished." if result.finished else "The recording ends before the game does."]
    if result.doubtful:
        lines.append("The score rests on a guess. Check it against the table.")
    lacks = {name for own in result.lacks for name in own}
    lines += [sentence for name, sentence in stand_ins.NEEDS.items() if name in lacks]
    lines += [stand_ins.SENTENCES[name] for name in answer["stand_ins"] if result.practice and name != "deck"]
    if "saved" in answer:
        lines.append(f"Saved as game {answer['saved']}.")
    return "\n".join(lines)


def run(args: Namespace) -> int:
    """Follows in a store of its own, so that nothing reaches the history without --save."""
    cv2.setNumThreads(1)  # the pictures are too small for more to pay
    os.environ.setdefault("OPENCV_FFMPEG_THREADS", "1")  # each of the decoder's threads holds frames of its own
    given = {**_given(args.setup), **({"practice": True} if args.practice else {})}
    recording = Recording(Path(args.source), lambda problem: tqdm.write(problem, sys.stderr), args.mirrored)
    profile = open_profile(args.profile)
    commentary = _Commentary(args.json)
    reported = None
    with tempfile.TemporaryDirectory() as folder:
        games = Games(Path(folder))
        if recording.is_steady:
            album = Album(Path(folder, "photos"))
            watcher = Watcher(games, Reader(profile), profile, album, Worker(), live=False, given=given)
            progress = _watch(_with_a_bar(recording), watcher)
        else:
            progress = _look_through(_with_a_bar(recording), games, profile, given)
        for at, game in progress:
            commentary.update(game, at)
            # The answer is about the last game in which anybody moved, or failing that, the last game.
            if not reported or game.id == reported.id or game.state.has_moves or not reported.state.has_moves:
                reported = game
    if not reported:
        raise _nothing_found(args, profile)
    answer = _result(reported, commentary)
    if args.save:
        answer["saved"] = _save(reported)
    print(json.dumps(answer) if args.json else _in_words(answer, reported))
    return 0
