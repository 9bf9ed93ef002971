"""`serve`: puts the stored data, the camera, the pages and the machine together."""

import logging
import signal
import socket
import sys
import threading
from argparse import Namespace
from collections.abc import Iterable
from contextlib import ExitStack, closing, suppress
from wsgiref.types import StartResponse, WSGIEnvironment

import cv2
import segno
from flask import Flask

from device import cameras
from device.box import machine, network, power, upkeep
from device.box.hardware import Hardware
from device.box.pairing import Pairing
from device.camera import Camera
from device.phone_camera import PhoneCamera
from device.station import Station
from device.watchdog import watchdog
from device.watcher import Watcher
from scoring.errors import StorageError, TablescoreError
from tablescore import __version__
from tablescore.commands import doctor, stored
from tablescore.home import data_directory
from vision.reader import Reader
from web import server
from web.app import create_app
from web.secure_server import SecureServer
from web.services import Services

PLAIN_PORT = 80  # the one that needs no mention in an address
_log = logging.getLogger(__name__)


class Site:
    """The WSGI application, with the services and the camera behind it. Call `load` first, and `close` last."""

    def __init__(self, args: Namespace, port: int) -> None:
        self._args = args
        self._running = ExitStack()
        self._loading = threading.Lock()
        self._app: Flask | None = None
        self._secure_server = SecureServer(self, data_directory(), args.host)
        self.box = machine.Box(
            data_directory(),
            __version__,
            Hardware(args.camera, args.button, args.led),
            args.host,
            port,
            reload=self.load,
            try_reading=doctor.try_reading,
            start_secure_server=self._secure_server.start,
            pairing=Pairing(data_directory()),
            switch_off=power.switch_off if machine.is_installed() else None,
            hotspot=machine.installed_hotspot(),
        )

    def load(self) -> None:
        """Opens the stored data. After a restore it does so again, so that nothing of the old data is remembered."""
        with self._loading:
            services = Services.at(self.box.home)
            services.box = self.box
            self._running.close()
            self._upkeep = self._running.enter_context(services.upkeep)
            self.station = services.station = self._start_station(services)
            self._app = self._app or create_app(services, self._args.allow_host)  # which keeps the phones' sessions
            self._app.extensions["tablescore"] = services
        if isinstance(self.station.camera, PhoneCamera):
            try:
                self._secure_server.start()
            except TablescoreError as error:  # the page with the code tries again, and says why
                _log.warning("%s", error)

    def is_healthy(self) -> bool:
        """The camera's thread waits for a migration, which on a Pi can take longer than systemd would."""
        return self.station.alive or not self._upkeep.games_are_open.is_set()

    def _start_station(self, services: Services) -> Station:
        hardware = self.box.hardware
        demo = self._args.demo
        camera: Camera | None
        if demo:
            from simulator.demo import Demo  # large, and needed for nothing else

            camera = services.demo = Demo()
        else:
            camera = cameras.choose(hardware.camera)
        reader = Reader() if demo else services.reader  # the owner's lessons are not about the demo's pieces
        watcher = Watcher(services.games, reader, services.profile, services.album, services.worker, demo=demo)
        station = self._running.enter_context(Station(watcher, switch_off=self.box.switch_off))
        station.use(camera, hardware.button, hardware.led)
        return station

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        assert self._app
        return self._app(environ, start_response)

    def close(self) -> None:
        """Frees the camera, its port and the pins."""
        self._secure_server.close()
        self._running.close()


def _listeners(host: str, port: int) -> list[socket.socket]:
    """The installed service takes port 80 as well, if it can. The last is the one to tell people."""
    listeners = [network.listen(host, port)]
    if machine.is_installed() and port != PLAIN_PORT:
        try:
            listeners.append(network.listen(host, PLAIN_PORT))
        except TablescoreError as error:
            _log.warning("Going on with port %s alone. %s", port, error)
    return listeners


def _announce(url: str) -> None:
    print(f"tablescore is at {url}\nOpen it on a phone on the same network. Ctrl+C stops it.")
    try:
        pin_line = stored.pin_line(data_directory())  # which makes the PIN, at the first start
        if not machine.is_installed():  # there it would go into the system's log
            print(pin_line)
    except StorageError as error:
        _log.warning("%s", error)
    with suppress(UnicodeError):
        segno.make(url, micro=False).terminal(compact=True)
    sys.stdout.flush()


def run(args: Namespace) -> int:
    """Serves until it is interrupted."""
    logging.basicConfig(format="%(levelname)s %(name)s: %(message)s")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # phones waiting their turn is no fault
    cv2.setNumThreads(1)  # leaves the other cores to the pages
    sys.setswitchinterval(0.001)  # so that a photo being read holds up no page for long
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        listeners = [stack.enter_context(listener) for listener in _listeners(args.host, args.port)]
        site = stack.enter_context(closing(Site(args, listeners[-1].getsockname()[1])))
        logging.getLogger().addHandler(site.box.log)
        upkeep.clear_scratch(site.box.home)
        site.load()
        http = server.create(site, listeners, args.host)
        _announce(site.box.addresses()[0])
        stack.enter_context(watchdog(site.is_healthy))
        http.run()
    return 0
