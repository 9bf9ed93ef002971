"""Page times from a real server, under load: `python -m bench.pages`."""

import http.client
import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import replace
from pathlib import Path
from random import Random
from urllib.parse import urlencode

from scoring.city import bonus, moves
from scoring.settings import Settings
from simulator.demo import example_picture
from table.city_game import CityGame
from table.games import Games
from table.setup import Setup
from vision import photo

PHONES, STORED_GAMES, POLL_SECONDS, MOVE_SECONDS = 8, 1000, 0.3, 0.7


def _fetch(port: int, path: str, body: bytes | None = None) -> tuple[bytes, float]:
    link, start = http.client.HTTPConnection("127.0.0.1", port), time.perf_counter()
    link.request("POST" if body else "GET", path, body, {"Content-Type": "application/x-www-form-urlencoded"})
    response = link.getresponse()
    answer = response.read()
    link.close()
    assert response.status < 400, answer
    return answer, 1000 * (time.perf_counter() - start)


def _store(games: Games) -> int:
    """Finished games, then one to play."""
    setup = Setup("city", ("A", "B", "C", "D"), Settings(), bonus=bonus.deal(Random(0)))
    for n in range(STORED_GAMES):
        game = games.create(replace(setup, names=(f"Player {n % 12}",), first=16))
        games.act(game, {"type": "fix", "seat": 0, "rows": ["HPRSFF"[n % 6 :].ljust(6, ".")] * 6})
    return games.create(setup.dealt(Random(0)))


def _under_load(port: int, games: Games, game_id: int) -> list[float]:
    done, times, jpeg = threading.Event(), [], photo.encode(example_picture("city", Random(1)))

    def follow(seat: int) -> None:
        seen = b""
        done.wait(Random(seat).random() * POLL_SECONDS)
        while not done.wait(POLL_SECONDS):
            if (stamp := _fetch(port, f"/games/{game_id}/stamp")[0]) != seen:
                seen = stamp
                times.append(_fetch(port, f"/games/{game_id}?seat={seat % 4}")[1])

    def photograph() -> None:
        while not done.is_set():
            _fetch(port, "/api/read?kind=city", jpeg)

    threads = [threading.Thread(target=follow, args=[n]) for n in range(PHONES)] + [threading.Thread(target=photograph)]
    for thread in threads:
        thread.start()
    while isinstance(state := games.get(game_id).state, CityGame) and not state.over:
        seat = next(s for s in sorted(state.seats, key=lambda s: s != state.active) if not state.part(s))
        move = moves.legal_moves(state.cities[seat], state.offer(seat))[0].to_json()
        action = json.dumps({"type": "move", "round": state.round, "seat": seat, "move": move})
        _fetch(port, f"/games/{game_id}/act", urlencode({"action": action}).encode())
        time.sleep(MOVE_SECONDS)
    done.set()
    for thread in threads:
        thread.join()
    return times


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        game_id = _store(games := Games(Path(home)))
        command = [sys.executable, "-m", "tablescore", "serve", "--host", "127.0.0.1", "--port", "0"]
        with subprocess.Popen(command, env=os.environ | {"TABLESCORE_HOME": home}, stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout
                port = int(server.stdout.readline().split(b":")[-1].strip(b"/\n"))
                history = [_fetch(port, "/history")[1] for _ in range(20)]
                print(f"history of {STORED_GAMES} games: median {statistics.median(history):.0f} ms")
                times = _under_load(port, games, game_id)
                median, most = statistics.median(times), statistics.quantiles(times, n=20)[-1]
                print(f"{len(times)} page updates on {PHONES} phones: median {median:.0f} ms, 95% within {most:.0f} ms")
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
