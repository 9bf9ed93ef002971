"""The server's process."""

import http.client
import json
import socket
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from device.watchdog import watchdog

ROOT = Path(__file__).parents[2]
SERVE = """
import sys
from tablescore import cli
{first}
cli.main(["serve", "--host", "127.0.0.1", "--port", "0", "--camera", "none"])
print("simulator" in sys.modules)
"""


@contextmanager
def serving(first=""):
    """Gives the process, and a connection to it."""
    command = [sys.executable, "-c", SERVE.format(first=first)]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as server:
        try:
            port = int(server.stdout.readline().split(b":")[-1].strip(b"/\r\n"))
            with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120)) as link:
                yield server, link
        finally:
            server.kill()


def ask(link, path, body=None, **headers):
    link.request("POST" if body else "GET", path, body, headers)
    response = link.getresponse()
    return response.status, response.read()


def test_an_ordinary_serve_never_imports_the_simulator_and_stops_cleanly():
    with serving() as (server, link):
        assert ask(link, "/")[0] == 200
        server.terminate()
        assert server.communicate()[0].split()[-1] == b"False"
        assert server.returncode == 0


def test_an_upload_with_no_room_on_the_disk_gets_a_message():
    with serving("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))") as (_, link):
        form = b'--x\r\nContent-Disposition: form-data; name="photo"; filename="a"\r\n\r\n%b\r\n--x--' % bytes(
            3 * 10**6
        )
        for content_type in ("image/jpeg", "multipart/form-data; boundary=x"):
            status, body = ask(link, "/api/read", form, **{"Content-Type": content_type})
            assert status == 503 and "could not keep the upload: File too large" in json.loads(body)["error"]
        assert ask(link, "/api/games")[0] == 200


def test_an_upload_past_every_limit_is_not_kept_and_gets_the_pages_own_refusal():
    with serving("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))") as (_, link):
        headers = {"Content-Type": "multipart/form-data; boundary=x", "Content-Length": str(250 * 10**6)}
        status, body = ask(link, "/device/restore", [bytes(10**6)] * 250, **headers)
        assert status == 413 and b"tablescore restore" in body


def test_systemd_hears_from_the_service_only_while_it_is_healthy(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)  # a socket's path must be short
    monkeypatch.setenv("NOTIFY_SOCKET", "notify")
    monkeypatch.setenv("WATCHDOG_USEC", "30000")
    answers, all_asked = [False, False, True], threading.Event()

    def healthy():
        if not answers:
            all_asked.set()
        return bool(answers) and answers.pop()

    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("notify")
        with watchdog(healthy):
            assert all_asked.wait(60)
        systemd.setblocking(False)
        assert [systemd.recv(99), systemd.recv(99)] == [b"READY=1", b"WATCHDOG=1"]
        with pytest.raises(BlockingIOError):
            systemd.recv(99)
