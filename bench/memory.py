"""The server's memory, and its game pages' times, under the heaviest requests: `python -m bench.memory [COUNT]`.

Eight phones each send COUNT heavy requests (by default, one of every kind) with no pause, while the players of one
game keep their page up to date. A COUNT of 0 sends each kind alone instead. Linux only. The exit status is 1 if a
target is missed.
"""

import io
import json
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random
from typing import NamedTuple, cast

from PIL import Image

from bench.server import PHONES, SEATS, Server, dealt_setup, next_move, serving, spread
from scoring.pier import cards, notation
from simulator.samples import example_picture
from table.city.state import CityState
from table.record.store import Games
from vision import photo

# The targets.
PEAK_MB = 400
SETTLED_MB = 200
PAGE_MS = 200

PAGE_SECONDS = 0.2  # between one game page and the next
PAGES_A_MOVE = 2 * SEATS
_BOUNDARY = "phone"


class Request(NamedTuple):
    name: str
    path: str
    body: bytes
    content_type: str = "application/octet-stream"


def _photo(subject: str, megapixels: float, file_format: str, mode: str = "RGB", **options: object) -> bytes:
    picture = Image.fromarray(example_picture(subject, Random(1))[..., ::-1])
    scale = (megapixels * 10**6 / (picture.width * picture.height)) ** 0.5
    size = int(picture.width * scale), int(picture.height * scale)
    picture.convert(mode).resize(size, Image.Resampling.NEAREST).save(saved := io.BytesIO(), file_format, **options)
    return saved.getvalue()


def _through_the_page(name: str, data: bytes) -> Request:
    head = f'--{_BOUNDARY}\r\nContent-Disposition: form-data; name="file"; filename="photo"\r\n\r\n'
    body = head.encode() + data + f"\r\n--{_BOUNDARY}--\r\n".encode()
    return Request(name, "/score", body, f"multipart/form-data; boundary={_BOUNDARY}")


def _widest_hint() -> bytes:
    """As many cards as are allowed, none beside another, so that there are as many turns as there can be."""
    rng = Random(0)
    laid = {(4 * (n // 10), 4 * (n % 10)): rng.choice(cards.VENDORS) for n in range(notation.MOST_CARDS)}
    return json.dumps({"rows": notation.token_rows(laid), "card": "R4", "deck": cards.CARDS}).encode()


def _heavy_requests() -> list[Request]:
    """Each kind of file near its limit in docs/reference.md, with bytes after its end to bring some to 60 MB."""
    widest = _widest_hint()
    most = photo.MOST_BYTES
    with_powers = {"rows": ["HSFPR."] * 3 + ["......"] * 3, "shake": ["HSP", "RRF", "HHS"], "round": 15}
    progressive = _photo("city", 51, "JPEG", progressive=True, subsampling="4:2:2")
    return [
        Request("JPEG, 200 MP, 60 MB", "/api/read", _photo("city", 200, "JPEG").ljust(most, b"\0")),
        Request("progressive JPEG, 51 MP", "/api/read?kind=table", progressive),
        Request("PNG, 51 MP, 60 MB", "/api/read", _photo("pier", 51, "PNG", compress_level=1).ljust(most, b"\0")),
        Request("WebP, 19 MP", "/api/read", _photo("shake", 19, "WEBP", method=0)),
        _through_the_page("PNG with alpha, 51 MP, page", _photo("city", 51, "PNG", "RGBA", compress_level=1)),
        _through_the_page("JPEG, 12 MP, 60 MB, page", _photo("pier", 12, "JPEG").ljust(most, b"\0")),
        Request("widest pier hint", "/api/hint", widest),
        Request("widest pier moves", "/api/moves", widest),
        Request(
            "city hint with powers", "/api/hint", json.dumps(with_powers | {"powers": ["turn", "relocate"]}).encode()
        ),
    ]


def _send(server: Server, request: Request) -> int:
    return server.fetch(request.path, request.body, request.content_type).status


def _one_at_a_time(server: Server, requests: list[Request]) -> None:
    for request in requests:
        status = _send(server, request)
        now = server.megabytes("VmRSS")
        peak = server.megabytes("VmHWM")
        print(f"{request.name}: {status}; then {now:.0f} MB; peak so far {peak:.0f} MB", flush=True)


def _play_on(server: Server, done: threading.Event) -> list[float]:
    """The time of each game page. The moves are made in the store itself, so that the pages keep changing."""
    games = Games(server.home)
    rng = Random(0)
    times = list[float]()
    game = games.get(games.create(dealt_setup(0)))
    while not done.wait(PAGE_SECONDS):
        times.append(server.page(f"/games/{game.id}?seat={len(times) % SEATS}").milliseconds)
        if game.state.over:
            game = games.get(games.create(dealt_setup(game.id)))
        elif len(times) % PAGES_A_MOVE == 0:
            game = games.add(game.id, next_move(cast(CityState, game.state), rng))
    return times


def _all_at_once(server: Server, requests: list[Request], count: int) -> tuple[Counter[int], list[float]]:
    def phone(number: int) -> list[int]:
        return [_send(server, requests[(number + n) % len(requests)]) for n in range(count)]

    done = threading.Event()
    with ThreadPoolExecutor(PHONES + 1) as threads:
        pages = threads.submit(_play_on, server, done)
        try:
            statuses = Counter(status for sent in threads.map(phone, range(PHONES)) for status in sent)
        finally:
            done.set()
    return statuses, pages.result()


def main() -> int:
    requests = _heavy_requests()
    count = int(sys.argv[1]) if len(sys.argv) > 1 else len(requests)
    with serving() as server:
        print(f"at the start: {server.megabytes('VmRSS'):.0f} MB", flush=True)
        if not count:
            _one_at_a_time(server, requests)
            return 0
        statuses, times = _all_at_once(server, requests, count)
        peak = server.megabytes("VmHWM")
        settled = server.megabytes("VmRSS")
    median, most = spread(times)
    print(f"{PHONES} phones at once, by status: {dict(statuses)}")
    print(f"peak {peak:.0f} MB (target {PEAK_MB}); afterwards {settled:.0f} MB (target {SETTLED_MB})")
    print(f"{len(times)} game pages: median {median:.0f} ms, 95% within {most:.0f} ms (target {PAGE_MS})")
    return int(peak >= PEAK_MB or settled >= SETTLED_MB or most >= PAGE_MS or max(statuses) >= 400)


if __name__ == "__main__":
    sys.exit(main())
