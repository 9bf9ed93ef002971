import contextvars
import gc
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from scoring.errors import BadInput
from table.worker import Busy, Worker


def wait_until_queued(worker, count):
    while worker._waiting.qsize() < count:
        time.sleep(0.001)


def test_a_full_queue_refuses_phones_and_lets_the_camera_go_next():
    worker, started, release, done = Worker(most_jobs=2), threading.Event(), threading.Event(), []

    def slow():
        started.set()
        release.wait()

    with ThreadPoolExecutor(3) as callers:
        try:
            callers.submit(worker.run, slow)
            started.wait()
            callers.submit(worker.run, done.append, "phone")
            wait_until_queued(worker, 1)
            with pytest.raises(Busy):
                worker.run(done.append, "one too many")
            callers.submit(worker.run_next, done.append, "camera")
            wait_until_queued(worker, 2)
        finally:
            release.set()
    worker.run(done.append, "later")
    assert done == ["camera", "phone", "later"]


def test_a_job_sees_its_callers_context_and_may_call_the_worker():
    worker, request = Worker(most_jobs=1), contextvars.ContextVar("request")
    request.set("mine")
    assert worker.run(worker.run, request.get) == "mine"
    assert worker.run(threading.get_ident) != threading.get_ident()


def test_a_failed_job_frees_its_place_and_its_picture():
    class Picture:
        pass

    worker, pictures = Worker(most_jobs=1), weakref.WeakSet()

    def failing():
        pictures.add(picture := Picture())
        raise BadInput("Not a {thing}.", thing=type(picture).__name__)

    gc.disable()
    try:
        try:
            worker.run(failing)
        except BadInput as error:
            message = str(error)
        assert (message, worker.run(len, pictures)) == ("Not a Picture.", 0)
    finally:
        gc.enable()
