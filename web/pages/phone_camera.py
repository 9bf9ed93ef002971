"""A phone as the camera: the page with the code to scan, and the page on the stand, which alone is served by HTTPS."""

import re
import secrets
from urllib.parse import urlsplit

from flask import Blueprint, abort, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from device.box import pairing
from device.camera import FRAMES_PER_SECOND
from device.phone_camera import PhoneCamera
from scoring.errors import Phrase
from web import address, forms, limits, pin
from web.language import translated
from web.pages import device
from web.services import services

MOST_FRAME_BYTES = 4_000_000
_COOKIE = "camera"
_COOKIE_SECONDS = 365 * 24 * 3600
_ON_THE_STAND = ("phone_camera.stand", "phone_camera.take_frame")
_NOT_LET_IN = Phrase("This phone is not the camera now. To use it, scan a new code from the Device page.")
_GONE = 410  # on which the script stops for good
blueprint = Blueprint("phone_camera", __name__)


@blueprint.before_app_request
def _keep_to_one_server() -> ResponseReturnValue | None:
    """A guest who strays to the secure server is sent back, so that no link of theirs leads to its warning."""
    if request.endpoint in _ON_THE_STAND and not request.is_secure:
        return redirect(url_for("phone_camera.invite"), 303)
    if request.is_secure and request.endpoint not in (*_ON_THE_STAND, "assets.bundle", "static"):
        return redirect(_front_page(), 303)
    return None


def _front_page() -> str:
    return device.box().url(urlsplit(request.host_url).hostname or "")


def _camera() -> PhoneCamera | None:
    station = services().station
    return station.camera if station and isinstance(station.camera, PhoneCamera) else None


def _is_sending() -> bool:
    station = services().station
    return bool(station and _camera() and station.frame is not None)


@blueprint.get("/device/phone")
def invite() -> str:
    """Showing the code changes nothing. The camera changes when a phone sends its first picture."""
    if services().demo:
        abort(404)
    stamp = invitation_stamp()
    box = device.box()
    host = urlsplit(address.shareable("/")).netloc.removesuffix(f":{urlsplit(request.host_url).port}")
    url = f"https://{host}:{box.start_secure_server()}{url_for('.stand', code=box.pairing.code())}"
    return render_template(
        "device/invite.html",
        url=url,
        qr_code=address.qr_code(url),
        minutes=pairing.CODE_SECONDS // 60,
        sending=_is_sending(),
        stamp=stamp,
        stamp_url=url_for(".invitation_stamp"),
    )


@blueprint.get("/device/phone/stamp")
def invitation_stamp() -> str:
    pin.guard()
    return f"{device.box().pairing.code()} {_is_sending()}"


def _phone() -> str:
    sent = request.cookies.get(_COOKIE, "")
    return sent if re.fullmatch("[0-9a-f]{32}", sent) else ""


def _camera_of_this_phone() -> PhoneCamera | None:
    return _camera() if device.box().pairing.is_paired(_phone()) else None


@blueprint.get("/stand")
def stand() -> ResponseReturnValue:
    """It names the phone but spends no code, as a scanner's preview or a refused camera must not use one up."""
    code = forms.last("code")
    welcome = _camera_of_this_phone() or device.box().pairing.is_open(code)
    page = render_template(
        "device/stand.html",
        refusal=None if welcome else _NOT_LET_IN,
        frames_url=url_for(".take_frame", code=code),
        frame_ms=1000 // FRAMES_PER_SECOND,
        back=_front_page(),
    )
    response = make_response(page)
    response.set_cookie(
        _COOKIE, _phone() or secrets.token_hex(16), _COOKIE_SECONDS, secure=True, httponly=True, samesite="Lax"
    )
    return response


@blueprint.post("/stand/frame")
@limits.takes_up_to(MOST_FRAME_BYTES)
def take_frame() -> ResponseReturnValue:
    """The body is a JPEG. The answer is a sentence for the phone to show."""
    jpeg = request.stream.read(request.content_length or 0)
    if not jpeg or len(jpeg) != request.content_length:
        abort(400)
    if _phone() and device.box().pairing.let_in(_phone(), request.args.get("code", "")):
        device.use_camera("phone")
    camera = _camera_of_this_phone()
    station = services().station
    plain = {"Content-Type": "text/plain; charset=utf-8"}
    if not (camera and station):
        return translated(_NOT_LET_IN), _GONE, plain
    if camera.receive(jpeg):
        station.try_again()
    elif station.problem:
        return translated(station.problem), 202, plain
    return translated(Phrase("This phone is the camera. Leave this page open.")), plain
