"""Page times from a real server under load: `python -m bench.pages`."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

from bench.server import PHONES, SEATS, Server, dealt_setup, next_move, serving, spread
from simulator.samples import example_picture
from table.record.store import Games
from vision import photo

POLL_SECONDS = 0.3
MOVE_SECONDS = 0.7


def _one_game(server: Server) -> None:
    """Each phone fetches the page when the game's stamp changes, while one more sends photos with no pause."""
    games = Games(server.home)
    done = threading.Event()
    times = []
    game = games.get(games.create(dealt_setup(0)))
    jpeg = photo.encode(example_picture("city", Random(1)))
    address = f"/games/{game.id}"

    def follow(phone: int) -> None:
        seen = b""
        done.wait(Random(phone).random() * POLL_SECONDS)
        while not done.wait(POLL_SECONDS):
            if (stamp := server.page(f"{address}/stamp").body) != seen:
                seen = stamp
                times.append(server.page(f"{address}?seat={phone % SEATS}").milliseconds)

    def photograph() -> None:
        while not done.is_set():
            server.fetch("/api/read?kind=city", jpeg)

    with ThreadPoolExecutor(PHONES + 1) as threads:
        phones = [threads.submit(photograph), *(threads.submit(follow, n) for n in range(PHONES))]
        rng = Random(0)
        try:
            while not game.state.over:
                game = games.add(game.id, next_move(game.state, rng))
                time.sleep(MOVE_SECONDS)
        finally:
            done.set()
    for phone in phones:
        phone.result()  # raises what the phone did
    median, most = spread(times)
    print(f"{len(times)} page updates on {PHONES} phones: median {median:.0f} ms, 95% within {most:.0f} ms")


def main() -> None:
    with serving() as server:
        _one_game(server)


if __name__ == "__main__":
    main()
