"""`serve`."""

import errno
import logging
import signal
import socket
import sys
import time
from argparse import Namespace
from contextlib import ExitStack, suppress
from functools import partial
from random import Random

import cv2
import segno
from waitress.server import create_server

from device import camera
from device.station import HUNG_SECONDS, Station
from device.watchdog import watchdog
from device.watcher import Watcher
from scoring.errors import TablescoreError
from simulator.demo import Demo
from tablescore.home import data_directory
from vision import photo
from vision.reader import Reader
from web import address
from web.app import create_app
from web.services import Services

THREADS = 8


def listen(host: str, port: int) -> socket.socket:
    """Raises TablescoreError, saying how to get round it."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise TablescoreError(
                f"Port {port} is busy. Is tablescore already running? Stop that program, or choose another with --port."
            ) from error
        cause = (error.strerror or "").split(" (while")[0]
        raise TablescoreError(f"Cannot listen on {host} port {port}: {cause}. Check --host and --port.") from error


def _station(services: Services, args: Namespace) -> Station | None:
    watcher = Watcher(services.games, Reader() if args.demo else services.reader, services.album, args.demo)
    if args.demo:
        demo = services.demo = Demo(services.games, watcher, Random(1))
        demo.start("city")
        return Station(demo, watcher, services.games, demo.plan, args.button, args.led)
    chosen = camera.choose(args.camera)
    return Station(chosen, watcher, services.games, services.profile.plan, args.button, args.led) if chosen else None


def _announce(host: str, port: int) -> None:
    name = address.on_the_network() if host in ("0.0.0.0", "::", "") else f"[{host}]" if ":" in host else host
    url = f"http://{name}:{port}/"
    print(f"tablescore is at {url}\nOpen it on a phone on the same network. Ctrl+C stops it.")
    with suppress(UnicodeError):
        segno.make(url, micro=False).terminal(compact=True)
    sys.stdout.flush()


def _alive(station: Station | None) -> bool:
    return not station or time.monotonic() - station.ticked_at < 4 * HUNG_SECONDS


def run(args: Namespace) -> int:
    logging.basicConfig(format="%(levelname)s %(name)s: %(message)s")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # phones waiting their turn is no fault
    cv2.setNumThreads(1)  # leaves the other cores to the pages
    sys.setswitchinterval(0.001)  # so that a photo being read holds up no page for long
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    services = Services.at(data_directory())
    services.games.summaries(1)  # a damaged or newer store is reported now, not on every phone
    services.profile.settings()
    with ExitStack() as stack:
        listener = stack.enter_context(listen(args.host, args.port))
        services.station = _station(services, args)
        server = create_server(
            create_app(services, args.allow_host),
            sockets=[listener],
            threads=THREADS,
            server_name=args.host,
            max_request_body_size=4 * photo.MOST_BYTES,  # up to here, the page itself names the limit
        )
        if services.station:
            stack.enter_context(services.station)
        stack.enter_context(watchdog(partial(_alive, services.station)))
        _announce(args.host, listener.getsockname()[1])
        server.run()
    return 0
