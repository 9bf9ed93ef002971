"""Makes a photo that is sent twice count once: a phone cannot tell a lost photo from a lost answer."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.wrappers import Response

_REMEMBERED = 64  # answers; far more than can be under way at once


@dataclass
class _Attempts:
    turn: "threading.RLock" = field(default_factory=threading.RLock)  # the application may call itself
    success: Response | None = None


class AnswersRepeats:
    """Wraps an application. A post with the `Idempotency-Key` of one that succeeded gets that one's answer."""

    def __init__(self, app: WSGIApplication) -> None:
        self._app = app
        self._attempts_with = lru_cache(_REMEMBERED)(lambda key: _Attempts())
        self._finding = threading.Lock()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        key = environ.get("HTTP_IDEMPOTENCY_KEY")
        if not key or environ["REQUEST_METHOD"] != "POST":
            return self._app(environ, start_response)
        with self._finding:
            attempts = self._attempts_with(key)
        with attempts.turn:  # the first may still be being read
            answer = attempts.success or Response.from_app(self._app, environ, buffered=True)
            if answer.status_code in (200, 303):
                attempts.success = answer
        return answer(environ, start_response)
