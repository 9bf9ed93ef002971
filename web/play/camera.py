"""The camera over the table: its live view, overriding where it looks, the mat, a bug report, and the demo."""

import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from flask import Blueprint, Response, abort, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from calibration import mat
from calibration.plan import Area, Plan
from device.camera import CameraError
from scoring.errors import Phrase
from scoring.games import NAMES
from vision import photo, survey
from web import forms, pin, protocol
from web.play.protocol import pages_for
from web.play.view import camera_status
from web.services import services

if TYPE_CHECKING:
    from device.station import Station

_VIEW_PIXELS = 720
_VIEW_QUALITY = 70
_NO_PICTURE = np.full((9, 16, 3), 60, np.uint8)
# Where the handles of an area that was not found start: the middle, or each seat's corner, clockwise.
_MIDDLE: Area = (0.35, 0.3, 0.65, 0.7)
_CORNERS: tuple[Area, ...] = (
    (0.05, 0.05, 0.4, 0.48),
    (0.6, 0.05, 0.95, 0.48),
    (0.6, 0.52, 0.95, 0.95),
    (0.05, 0.52, 0.4, 0.95),
)
NORTHS = {"top": Phrase("Top"), "right": Phrase("Right"), "bottom": Phrase("Bottom"), "left": Phrase("Left")}
blueprint = Blueprint("camera", __name__, url_prefix="/camera")


@dataclass(frozen=True)
class Slot:
    """One area that the owner may fix. Unless it is `fixed`, the camera looks everywhere."""

    subject: str
    label: Phrase
    area: Area
    fixed: bool


@blueprint.app_template_global()
def has_camera() -> bool:
    """The demo's counts."""
    station = services().station
    return bool(station and station.has_camera)


def _station() -> "Station":
    station = services().station
    if not station or not station.has_camera:
        raise CameraError("This server has no camera.")
    return station


def _frame() -> np.ndarray:
    frame = _station().frame
    if frame is None:
        raise CameraError("The camera has no picture just now.")
    return frame


def _survey() -> survey.Survey:
    return services().worker.run(survey.survey, _frame(), services().reader)


def _watching() -> dict[str, object]:
    return {"camera": camera_status(), "areas": _station().watcher.status.areas}


@blueprint.get("")
def show() -> str:
    if not has_camera():
        return render_template("play/no_camera.html")
    profile = services().profile
    return render_template(
        "play/camera.html",
        demo=services().demo,
        starts_games=profile.starts_games(),
        calibrated=bool(profile.plan()),
        locked=pin.locked(),
        **_watching(),
    )


@blueprint.get("/watching")
def watching() -> str:
    """The part of the page that says what the camera is following, and outlines it."""
    return render_template("play/watching.html", **_watching())


@blueprint.get("/view.jpg")
def view() -> Response:
    station = services().station
    frame = station.frame if station and station.frame is not None else _NO_PICTURE
    jpeg = photo.encode(frame, _VIEW_QUALITY, _VIEW_PIXELS)
    return Response(jpeg, mimetype="image/jpeg", headers={"Cache-Control": "no-store"})


@blueprint.post("/refocus")
def refocus() -> Response:
    """Also says whether the new picture will do."""
    _station().refocus(wait=True)
    advice = _survey().advice
    for sentence in advice:
        forms.warn(sentence)
    if not advice:
        forms.tell(Phrase("The picture is good."))
    return forms.go(url_for(".show"))


@blueprint.post("/starts-games")
def set_starts_games() -> Response:
    pin.guard()
    services().profile.save_starts_games(bool(forms.last("starts")))
    return forms.go(url_for(".show"))


def _slots(saved: Plan | None, found: Plan) -> Iterator[Slot]:
    for subject in protocol.subjects().values():
        pages = pages_for(subject.game)
        fixed = saved.areas.get(subject.name, ()) if saved else ()
        count = pages.seats[-1] if subject.name == pages.own_subject else 1
        known = [*fixed, *found.areas.get(subject.name, ())[len(fixed) :]]
        for number, spare in enumerate(_CORNERS[:count] if count > 1 else [_MIDDLE]):
            label = Phrase("Seat {seat}", seat=number + 1) if count > 1 else subject.title
            yield Slot(subject.name, label, known[number] if number < len(known) else spare, number < len(fixed))


@blueprint.get("/calibrate")
def calibrate() -> str:
    """Every area is on the page from the start, so that adding one loses no other."""
    pin.guard()
    saved = services().profile.plan()
    found = _survey()
    shown = saved if saved and "mat" not in found.found else found.plan
    return render_template(
        "play/calibrate.html", slots=list(_slots(saved, found.plan)), plan=shown, calibrated=bool(saved), norths=NORTHS
    )


@blueprint.post("/calibrate")
def save_plan() -> Response:
    pin.guard()
    if services().profile.plan():
        pin.require_owner()  # as the old one cannot be brought back
    subjects = request.form.getlist("subject")
    corners = forms.share_pairs("corner")
    if services().demo or len(corners) != 2 * len(subjects):
        raise forms.malformed()
    areas = defaultdict(list)
    for number, subject in enumerate(subjects):
        if str(number) in request.form.getlist("fixed"):
            areas[subject].append([*corners[2 * number], *corners[2 * number + 1]])
    gains = request.form.getlist("gain", float)
    services().profile.save_plan(Plan.parse({"north": forms.last("north"), "areas": areas, "gains": gains}))
    return forms.go(url_for(".show"), Phrase("The camera will look where you said."))


@blueprint.post("/calibrate/forget")
def forget_plan() -> Response:
    pin.require_owner()
    services().profile.save_plan(None)
    return forms.go(url_for(".show"), Phrase("The camera finds everything by itself again."))


@blueprint.get("/report.zip")
def report() -> ResponseReturnValue:
    pin.guard()
    archive = io.BytesIO(services().worker.run(_station().watcher.report))
    return send_file(archive, "application/zip", as_attachment=True, download_name="camera.zip")


@blueprint.get("/mat.svg")
def printable_mat() -> Response:
    markers = [(corner, np.argwhere(mat.marker_cells(n)).tolist()) for n, corner in enumerate(mat.MARKERS)]
    return Response(render_template("play/mat.svg", mat=mat, markers=markers), mimetype="image/svg+xml")


@blueprint.post("/demo/<game>")
def start_demo(game: str) -> Response:
    if not services().demo or game not in NAMES:
        abort(404)
    after = camera_status().game or 0
    services().demo.start(game)
    return forms.go(url_for(".demo_starting", after=after))


@blueprint.get("/demo")
def demo_starting() -> ResponseReturnValue:
    """Shows the table being laid out, until the camera has started a game other than the one that it left, `after`."""
    followed = camera_status().game
    if followed and str(followed) != forms.last("after"):
        return forms.go(url_for("game.show", game_id=followed))
    return render_template("play/demo.html", stamp=followed_game(), stamp_url=url_for(".followed_game"))


@blueprint.get("/stamp")
def followed_game() -> str:
    return str(camera_status().game or 0)
