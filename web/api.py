"""The stable routes for programs. They answer as the commands do."""

import io
from dataclasses import asdict

from flask import Blueprint, jsonify, request
from flask.typing import ResponseReturnValue

from scoring import questions, typed
from scoring.errors import BadInput
from table import history
from vision import photo
from web.services import services

blueprint = Blueprint("api", __name__, url_prefix="/api")


@blueprint.post(f"/<any({', '.join(questions.COMMANDS)}):command>")
def ask(command: str) -> ResponseReturnValue:
    if (request.content_length or 0) > 4 * typed.LONGEST:
        raise BadInput("The line is over the limit of {most} characters.", most=typed.LONGEST)
    question = typed.one_position(request.get_data())
    return jsonify(questions.COMMANDS[command](question, services().profile.settings))


@blueprint.post("/read")
def read() -> ResponseReturnValue:
    with services().darkroom:
        is_form = request.mimetype == "multipart/form-data"
        picture = photo.decode(request.files.get("photo", io.BytesIO()).read() if is_form else request.get_data())
        return jsonify(services().reader.read(picture, request.args.get("kind"), request.args.get("north")).to_json())


@blueprint.get("/games")
def games() -> ResponseReturnValue:
    return jsonify(games=[asdict(summary) for summary in services().games.summaries()])


@blueprint.get("/games/<int:game_id>")
def game(game_id: int) -> ResponseReturnValue:
    return jsonify(history.as_json(services().games.get(game_id)))
