"""`follow`: the watch loop, run over a recording as fast as it can go."""

import json
import os
import sys
import tempfile
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
from tqdm import tqdm

from device.recorder import Recorder
from device.recording import Recording
from device.watcher import Watcher
from scoring import fields, stand_ins, typed
from scoring.errors import BadInput, TablescoreError
from scoring.fields import Json
from scoring.games import parts_in
from table.album import Album
from table.games import Games
from table.keeper import Keeper
from table.log import Game
from table.worker import Worker
from tablescore import display
from tablescore.commands.output import open_input
from tablescore.home import data_directory, open_profile
from vision.reader import Reader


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
    return {name: value for part in parts_in("device").values() for name, value in part.given(given).items()}


class _Commentary:
    """Prints each event as it is recorded. One that amends others says how many of the last it `replaces`."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._game: Game | None = None

    def update(self, game: Game, at: float) -> None:
        if not self._game or (self._game.id, self._game.opening) != (game.id, game.opening):
            start = {"type": "start", "kind": game.setup.game, "players": len(game.setup.names)}
            self._print(at, start, f"{game.part.title}, for {len(game.setup.names)}.")
            self._game = replace(game, events=())
        told, same = self._game.events, 0
        while same < min(len(told), len(game.events)) and told[same].body == game.events[same].body:
            same += 1
        if told[same:]:
            self._print(at, {"type": "amend", "replaces": len(told) - same}, f"Not the last {len(told) - same}, but:")
        for n in range(same, len(game.events)):
            body = game.events[n].body
            self._print(
                at, body, "" if self._as_json else game.told([game.events[n]], game.state_before(len(game.events) - n))
            )
        self._game = game

    def _print(self, at: float, body: Json, sentence: str) -> None:
        minutes, seconds = divmod(int(at), 60)
        tqdm.write(
            json.dumps({"at": round(at, 1), **body}) if self._as_json else f"{minutes:3}:{seconds:02}  {sentence}"
        )
        sys.stdout.flush()


def _watch(recording: Recording, watcher: Watcher, commentary: _Commentary) -> Recorder | None:
    """Returns the recorder of the last game in which anybody moved, or failing that, of the last game."""
    played, at = None, 0.0
    shape = "{percentage:3.0f}%|{bar}| {n:.0f}/{total:.0f} s of film, {remaining} to go" if recording.seconds else None
    with tqdm(total=recording.seconds or None, unit="s", bar_format=shape, leave=False, disable=None) as bar:
        for at, frame in recording.frames():
            watcher.see(frame, at)
            if recorder := watcher.recorder:
                commentary.update(recorder.game, at)
                played = recorder if recorder.game.state.has_moves else played
            bar.update(min(at, recording.seconds or at) - bar.n)
    if watcher.close(frame) and watcher.recorder:
        commentary.update(watcher.recorder.game, at)
    return played or watcher.recorder


def _save(game: Game) -> int:
    setup = replace(game.state_before(len(game.events)).setup, watched=False, automatic=False)
    games = Games(data_directory())
    saved = games.create(setup, *map(game.action, game.events))
    games.mark(saved, game.doubtful)
    return saved


def _result(recorder: Recorder) -> dict[str, Any]:
    game, state = recorder.game, recorder.game.state
    return {
        "kind": game.setup.game,
        "finished": state.finished,
        "positions": game.part.exported(state)["positions"],
        "totals": state.totals,
        "doubts": recorder.guesses,
        "doubtful": game.doubtful,
        "incomplete": [list(score.incomplete) for score in state.scores],
        "stand_ins": state.stand_ins,
    }


def _in_words(result: Json, recorder: Recorder) -> str:
    lines = []
    for seat, (position, total) in enumerate(zip(result["positions"], result["totals"], strict=False)):
        unsure = [place for doubt in recorder.doubts if doubt.seat == seat for place in doubt.places]
        lacking = "".join(f", without the {name}" for name in result["incomplete"][seat])
        lines += ["", f"{recorder.game.setup.name(seat)}: {total} points{lacking}"]
        lines.append(display.position({**position, "unsure": unsure}))
    lines += ["", "The game is finished." if result["finished"] else "The recording ends before the game does."]
    if result["doubtful"]:
        lines.append("The score rests on a guess. Check it against the table.")
    lines += [stand_ins.SENTENCES[name] for name in result["stand_ins"]]
    if "saved" in result:
        lines.append(f"Saved as game {result['saved']}.")
    return "\n".join(lines)


def run(args: Namespace) -> int:
    """Follows in a store of its own, so that nothing reaches the history without --save."""
    cv2.setNumThreads(1)  # the pictures are too small for more to pay
    os.environ.setdefault("OPENCV_FFMPEG_THREADS", "1")  # each of the decoder's threads holds frames of its own
    given, recording, profile = _given(args.setup), Recording(Path(args.source)), open_profile(args.profile)
    with tempfile.TemporaryDirectory() as name:
        keeper, album = Keeper(Games(Path(name))), Album(Path(name, "photos"))
        watcher = Watcher(keeper, Reader(profile), profile, album, Worker(), live=False, given=given)
        recorder = _watch(recording, watcher, _Commentary(args.json))
    if not recorder:
        raise TablescoreError("No game was found in {path}. Film the whole table from above.", path=args.source)
    result = _result(recorder)
    if args.save:
        result["saved"] = _save(recorder.game)
    print(json.dumps(result) if args.json else _in_words(result, recorder))
    return 0
