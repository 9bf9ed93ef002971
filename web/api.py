"""The stable routes for programs. They answer as the commands do."""

import json
import shutil
import tempfile

from flask import Blueprint, Response, jsonify, request

from scoring import questions, typed
from scoring.errors import BadInput
from scoring.protocol import Answer
from table import history
from vision import photo
from web.services import services

_MOST_BYTES = 4 * typed.LONGEST  # of a question: no character takes more than four
_SMALL_PHOTO_BYTES = 8_000_000  # a larger one is decoded from the disk
_SLOW_COMMANDS = ("moves", "hint")
blueprint = Blueprint("api", __name__, url_prefix="/api")


@blueprint.post(f"/<any({', '.join(questions.COMMANDS)}):command>")
def ask(command: str) -> Response:
    """One of the rules commands."""
    if (request.content_length or 0) > _MOST_BYTES:
        raise BadInput("The line is over the limit of {most} characters.", most=typed.LONGEST)
    answer, question = questions.COMMANDS[command], typed.one_position(request.get_data())
    if command in _SLOW_COMMANDS:
        return jsonify(services().worker.run(answer, question, services().profile.settings))
    return jsonify(answer(question, services().profile.settings))


@blueprint.post("/read")
def read() -> Response:
    """What a photo shows. It is not kept."""
    return jsonify(services().worker.run(_read_upload))


def _read_upload() -> Answer:
    """The upload is read here, in the worker, so that one that waits its turn takes no memory."""
    if request.mimetype == "multipart/form-data":
        picture = photo.decode(request.files["photo"].stream if "photo" in request.files else b"")
    else:
        with tempfile.SpooledTemporaryFile(_SMALL_PHOTO_BYTES) as body:  # decoding needs to seek, and a request cannot
            shutil.copyfileobj(request.stream, body)
            picture = photo.decode(body)
    return services().reader.answer(picture, request.args.get("kind") or None, request.args.get("north") or None)


@blueprint.get("/games")
def games() -> Response:
    """A summary of each game, newest first."""
    return jsonify(games=[summary.to_json() for summary in services().games.summaries()])


@blueprint.get("/games/<int:game_id>")
def game(game_id: int) -> Response:
    """One game, whole."""
    return jsonify(services().games.export(game_id))


def _download(text: str, mimetype: str, name: str) -> Response:
    return Response(text, mimetype=mimetype, headers={"Content-Disposition": f"attachment; filename={name}"})


@blueprint.get("/history.csv")
def history_csv() -> Response:
    """A row for each player of each game."""
    played = [summary for summary in services().games.summaries() if not summary.demo]
    return _download(history.as_csv(played), "text/csv", "tablescore.csv")


@blueprint.get("/history.json")
def history_json() -> Response:
    """Every game, whole. It is built in the worker, as a long history is large."""
    return services().worker.run(_export_all)


def _export_all() -> Response:
    played = {summary.id for summary in services().games.summaries() if not summary.demo}
    exports = services().games.export_all()
    response = _download("[" + ",\n".join(map(json.dumps, exports)) + "]\n", "application/json", "tablescore.json")
    if damaged := sorted(played - {export["id"] for export in exports}):
        response.headers["Damaged-Games"] = ", ".join(map(str, damaged))
    return response
