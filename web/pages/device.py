"""The Device page: the machine's health, its camera and pins, backups, the card for the box, and Switch off."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

from flask import Blueprint, Response, abort, render_template, request, send_file, url_for

from device import cameras
from device.box import hardware, health, network, upkeep
from device.box.machine import Box
from scoring.errors import BadInput, Phrase, TablescoreError
from table import backup, stores
from web import address, forms, limits, pin
from web.services import services

MOST_BACKUP_BYTES = 200_000_000
_BACKUP_TOO_LARGE = Phrase(
    "This page takes a backup of up to {limit} MB. Restore a larger one with “tablescore restore”.",
    limit=MOST_BACKUP_BYTES // 10**6,
)
_TITLES = {
    "data": Phrase("Free space"),
    "camera": Phrase("Camera and pins"),
    "power": Phrase("Power supply"),
    "heat": Phrase("Temperature"),
    "hotspot": Phrase("Hotspot"),
    "versions": Phrase("Versions"),
}
_CAMERAS = {
    "auto": Phrase("A Pi's camera, if there is one"),
    "pi": Phrase("The Pi's camera module"),
    "usb": Phrase("A USB webcam"),
    "usb:1": Phrase("A second USB webcam"),
    "none": Phrase("None: phones take the photos"),
}
_SETTINGS = ("choose_hardware", "test_reading", "report", "switch_off")
blueprint = Blueprint("device", __name__, url_prefix="/device")


def box() -> Box:
    """Pages that are served without one have no Device page."""
    return services().box or abort(404)


@blueprint.before_request
def _ask_for_the_pin() -> None:
    """Anyone may see how the machine is. What is not listed as a setting is the owner's alone."""
    view = (request.endpoint or "").removeprefix("device.")
    if view in _SETTINGS:
        pin.guard()
    elif view != "show":
        pin.require_owner()


def _camera_health() -> Phrase | None:
    station = services().station
    if station and station.problem:
        raise TablescoreError(station.problem.template, **station.problem.values)
    return Phrase("The camera is working.") if station and station.frame is not None else None


def _checks() -> dict[str, health.Check]:
    machine = box()
    return {
        "data": partial(health.data, machine.home),
        "camera": _camera_health,
        "power": health.power,
        "heat": health.heat,
        "hotspot": partial(health.hotspot, machine.hotspot),
        "versions": partial(health.versions, machine.version),
    }


@blueprint.get("")
def show() -> str:
    """How the machine is, and its controls."""
    machine = box()
    services().upkeep.refresh()
    chosen = machine.hardware
    # The list lacks a phone, which is chosen by its code, and a recording, which only the command line can name.
    unlisted = {chosen.camera: Phrase("A phone on a stand") if chosen.camera == "phone" else chosen.camera}
    return render_template(
        "device/device.html",
        box=machine,
        findings=list(health.findings(_checks())),
        titles=_TITLES,
        problems=services().upkeep.problems(),
        mended=upkeep.mended(machine.home),
        set_aside=backup.set_aside(machine.home),
        most_backup_bytes=MOST_BACKUP_BYTES,
        backup_too_large=_BACKUP_TOO_LARGE,
        addresses=machine.addresses(request.remote_addr or network.LOOPBACK),
        chosen=chosen,
        cameras=None if services().demo else unlisted | _CAMERAS,
        pins=hardware.PINS if health.is_a_pi() or (chosen.button, chosen.led) != (None, None) else None,
    )


def _use(choice: hardware.Hardware) -> None:
    station = services().station
    if services().demo or not station:
        raise forms.malformed()
    hardware.save(box().home, box().options, choice)
    station.use(cameras.choose(choice.camera), choice.button, choice.led)


def use_camera(name: str) -> None:
    """Stores the choice, and starts using it with the same pins."""
    _use(replace(box().hardware, camera=name))


@blueprint.post("/hardware")
def choose_hardware() -> Response:
    """Stores the choice of camera and pins, and starts using them."""
    button, led = (forms.number(name, hardware.PINS[0], hardware.PINS[-1]) for name in ("button", "led"))
    _use(hardware.Hardware(forms.last("camera"), button, led))
    return forms.go(url_for("device.show"), Phrase("The camera and pins are saved."))


@blueprint.post("/test")
def test_reading() -> Response:
    """Runs `doctor`'s test of the reader."""
    return forms.go(url_for("device.show"), services().worker.run(box().try_reading))


@blueprint.get("/card")
def card() -> str:
    """A page to print for the box's lid."""
    machine = box()
    addresses = machine.addresses(request.remote_addr or network.LOOPBACK)
    table = machine.url(network.HOTSPOT_ADDRESS) if machine.hotspot else addresses[0]
    return render_template(
        "device/card.html",
        hotspot=machine.hotspot,
        join_code=machine.hotspot and address.wifi_code(machine.hotspot),
        table=table,
        table_code=address.qr_code(table),
        other_addresses=[url for url in addresses if url != table],
    )


@blueprint.get("/report")
def report() -> Response:
    """A text file to send with a fault."""
    machine = box()
    further: dict[str, health.Check] = {
        "damage": partial(health.damage, services().upkeep.problems() + upkeep.mended(machine.home)),
        "reading": partial(services().worker.run, machine.try_reading),
    }
    findings = health.findings(_checks() | further)
    attachment = {"Content-Disposition": "attachment; filename=tablescore-report.txt"}
    return Response(machine.report(findings), mimetype="text/plain", headers=attachment)


@blueprint.post("/seen")
def mark_as_seen() -> Response:
    """The owner has read what was mended."""
    stores.mark_as_seen(box().home)
    return forms.go(url_for("device.show"))


def _make_backup(home: Path) -> IO[bytes]:
    """An open file with no name, so that nothing is left behind however the download ends."""
    nameless = tempfile.TemporaryFile(dir=home)  # noqa: SIM115 - the response closes it
    backup.write(home, nameless, home)
    nameless.seek(0)
    return nameless


@blueprint.get("/backup")
def download_backup() -> Response:
    """The same file as `tablescore backup` makes."""
    made = services().worker.run(_make_backup, box().home)
    return send_file(made, "application/zip", as_attachment=True, download_name="tablescore-backup.zip")


def _restore(source: Path | IO[bytes], name: str | None, done: Phrase) -> Response:
    services().worker.run(backup.restore, box().home, source, name)
    box().reload()
    pin.trust_this_phone()  # the backup may have brought a PIN that the owner has forgotten
    return forms.go(url_for("device.show"), done)


@blueprint.post("/restore")
@limits.takes_up_to(MOST_BACKUP_BYTES, _BACKUP_TOO_LARGE)
def restore() -> Response:
    """Replaces the data with a backup's, having checked it and set the old data aside."""
    upload = request.files.get("backup")
    if not upload:
        raise BadInput("Choose a backup file first.")
    done = Phrase("The backup is restored. What was here before is set aside on this machine.")
    return _restore(upload.stream, upload.filename, done)


@blueprint.post("/go-back")
def go_back() -> Response:
    """Restores what an earlier restore set aside."""
    folders = {aside.folder.name: aside.folder for aside in backup.set_aside(box().home)}
    name = forms.choice("folder", folders)
    return _restore(folders[name], name, Phrase("The earlier data is back. What it replaced is set aside in its turn."))


@blueprint.post("/off")
def switch_off() -> str:
    """Answers with a page and not a redirect, as the server is about to go."""
    if not (off := box().switch_off):
        abort(404)
    off()
    return render_template("device/off.html")
