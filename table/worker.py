"""The one queue for heavy work: decoding photos, reading them, and hints.

One job runs at a time. That bounds the memory in use, leaves the other cores to the pages, and
means that no caller needs a lock round a reader.
"""

import contextvars
import itertools
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, ParamSpec, TypeVar

from scoring.errors import TablescoreError
from vision import heap

# Each accepted job holds one of the server's threads until it is done. Eight phones may all wait their turn,
# and as many threads again stay free for pages.
MOST_JOBS = 8
SERVER_THREADS = 2 * MOST_JOBS
_URGENT, _ORDINARY = 0, 1
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Busy(TablescoreError):
    """The queue is full. The job was not started, so asking again is safe."""

    def __init__(self) -> None:
        super().__init__("Other photos and hints are waiting their turn. Try again in a moment.")


class Worker:
    """Runs jobs on one thread of its own, while their callers wait.

    A job sees its caller's context variables, so it may use the web request that it serves. It should read
    an upload itself: then a waiting upload stays on disk. A job may call the worker again, which runs at once.
    """

    def __init__(self, most_jobs: int = MOST_JOBS) -> None:
        heap.share_between_threads()
        self._room = threading.BoundedSemaphore(most_jobs)
        self._waiting: queue.PriorityQueue[tuple[int, int, Callable[[], Any], Future]] = queue.PriorityQueue()
        self._arrivals = itertools.count()
        self._own_thread = threading.local()
        self._executor = ThreadPoolExecutor(max_workers=1, thread_name_prefix="worker")

    def run(self, function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        """Returns or raises what `function` does, once its turn has come. Raises Busy if the queue is full."""
        if self._is_in_a_job():
            return function(*args, **kwargs)
        if not self._room.acquire(blocking=False):
            raise Busy
        try:
            return self._wait_for(partial(function, *args, **kwargs), _ORDINARY)
        finally:
            heap.give_back()
            self._room.release()

    def run_next(
        self, function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """As `run`, but ahead of the queue and never refused. For the camera's loop, which asks one thing at a time."""
        if self._is_in_a_job():
            return function(*args, **kwargs)
        return self._wait_for(partial(function, *args, **kwargs), _URGENT)

    def _is_in_a_job(self) -> bool:
        return getattr(self._own_thread, "working", False)

    def _wait_for(self, job: Callable[[], Result], priority: int) -> Result:
        outcome: Future[Result] = Future()
        self._waiting.put((priority, next(self._arrivals), partial(contextvars.copy_context().run, job), outcome))
        self._executor.submit(self._do_one)
        try:
            return outcome.result()
        finally:
            del outcome  # or an error, its traceback and this frame form a cycle that keeps the job's pictures alive

    def _do_one(self) -> None:
        self._own_thread.working = True
        _, _, job, outcome = self._waiting.get()
        try:
            outcome.set_result(job())
        except BaseException as error:
            outcome.set_exception(error)
        finally:
            del job, outcome  # as in `_wait_for`
