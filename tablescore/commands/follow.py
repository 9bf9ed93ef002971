"""`follow`: the tracker, run over a film or a folder of photos as fast as it can go."""

import json
import os
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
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
        if self._game and (self._game.id, self._game.version) == (game.id, game.version):
            return
        if not self._game or self._game.id != game.id:
            start = {"type": "start", "kind": game.setup.game, "players": len(game.setup.names)}
            self._print(at, start, f"{game.part.title}, for {len(game.setup.names)}.")
            self._told = []
        events, same = game.part.events(game.state), 0
        while same < min(len(self._told), len(events)) and self._told[same] == events[same]:
            same += 1
        if gone := sum(event["type"] != "draw" for event in self._told[same:]) and len(self._told) - same:
            self._print(at, {"type": "amend", "replaces": gone}, f"Not the last {gone}, but:")
        for event in events[same:]:
            self._print(at, event, game.part.told(event, game.state) or "")
        self._game, self._told = game, events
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
        if watcher.followed:
            yield at, watcher.followed.game
    watcher.close(frame)
    if watcher.followed:
        yield at, watcher.followed.game


def _look_through(photos: Frames, games: Games, profile: Profile, given: Json) -> Progress:
    """Each photo may be from any side. It starts another game if it does not fit, and shows that one has just begun."""
    reader, game = Reader(profile), None
    for at, photo in photos:
        picture = Picture((), Use.PLAY)
        with suppress(Unreadable, BadPhoto):
            picture = Picture.of_things(reader.read_table(photo).things, Use.PLAY)
        if not (part := part_showing(picture, game.part if game else None)):
            continue
        if game and part is game.part and not games.see(game.id, picture, meant=False):
            pieces = max(len(sighting.tokens) for sighting in picture.sightings if sighting.subject != "shake")
            fewer = 2 * pieces <= max(len(game.state.tokens(seat)) for seat in game.state.seats)
            game = None if fewer or game.state.finished else game
            if game:
                games.see(game.id, picture, meant=True)
        if not game or part is not game.part:
            marks = {"watched": True, "automatic": True}
            setup = part.parse_setup({**given, **marks}, rescoring.owners_settings(profile, part.name))
            game = games.get(games.create(setup))
            games.see(game.id, picture, meant=True)
        game = games.get(game.id)
        yield at, game
    if game and not game.state.finished:
        yield at, games.add(game.id, Said("cleared"))


def _save(game: Game) -> int:
    return Games(data_directory()).create(replace(game.state_after(0).setup, watched=False), *game.evidence)


def _result(game: Game, commentary: _Commentary) -> dict[str, Any]:
    state, result = game.state, game.state.result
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
    lines, result = [], game.state.result
    for seat, position in enumerate(answer["positions"]):
        total, lacking = result.totals[seat], ", ".join(result.lacks[seat])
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
    profile, commentary, reported = open_profile(args.profile), _Commentary(args.json), None
    with tempfile.TemporaryDirectory() as name:
        games, frames = Games(Path(name)), _with_a_bar(recording)
        watcher = Watcher(
            games, Reader(profile), profile, Album(Path(name, "photos")), Worker(), live=False, given=given
        )
        for at, game in _watch(frames, watcher) if recording.is_film else _look_through(frames, games, profile, given):
            commentary.update(game, at)
            # The answer is about the last game in which anybody moved, or failing that, the last game.
            if not reported or game.id == reported.id or game.state.has_moves or not reported.state.has_moves:
                reported = game
    if not reported:
        raise TablescoreError(
            "No game was found in {path}. Film the whole table from above, and if the picture is mirrored, add --mirrored.",
            path=args.source,
        )
    answer = _result(reported, commentary)
    if args.save:
        answer["saved"] = _save(reported)
    print(json.dumps(answer) if args.json else _in_words(answer, reported))
    return 0
