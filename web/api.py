"""The stable routes for programs. They answer as the commands do."""

import json
import shutil
import tempfile

from flask import Blueprint, Response, jsonify, request, send_file

from scoring import questions, typed
from scoring.errors import BadInput
from scoring.protocol import Answer
from table.record import sharing
from vision import photo
from web.services import services

_MOST_BYTES = 4 * typed.LONGEST  # of a question: no character takes more than four
_IN_MEMORY_BYTES = 8_000_000  # a larger photo or export goes through the disk
_SLOW_COMMANDS = ("moves", "hint")
blueprint = Blueprint("api", __name__, url_prefix="/api")


@blueprint.post(f"/<any({', '.join(questions.COMMANDS)}):command>")
def ask(command: str) -> Response:
    """One of the rules commands."""
    if (request.content_length or 0) > _MOST_BYTES:
        raise BadInput("The line is over the limit of {most} characters.", most=typed.LONGEST)
    answer = questions.COMMANDS[command]
    question = typed.one_position(request.get_data())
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
        with tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES) as body:  # decoding needs to seek, and a request cannot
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


@blueprint.get("/history.csv")
def history_csv() -> Response:
    """A row for each player of each game."""
    headers = {"Content-Disposition": "attachment; filename=tablescore.csv"}
    return Response(sharing.csv_lines(services().games.summaries()), mimetype="text/csv", headers=headers)


@blueprint.get("/history.json")
def history_json() -> Response:
    """Every game, whole. It is put together on the disk, as a long history is large."""
    damaged: list[str] = []
    file = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES, dir=str(services().home))  # noqa: SIM115 - the response closes it
    for game_id, export in services().games.exports():
        if export:
            file.write(f"{',' if file.tell() else '['}\n{json.dumps(export)}".encode())
        else:
            damaged.insert(0, str(game_id))
    file.write(b"\n]\n" if file.tell() else b"[]\n")
    file.seek(0)
    response = send_file(file, "application/json", as_attachment=True, download_name="tablescore.json")  # type: ignore[arg-type]
    if damaged:
        response.headers["Damaged-Games"] = ", ".join(damaged)
    return response
