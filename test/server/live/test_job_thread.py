"""Jobs that take turns on one thread."""

import threading
from contextlib import closing

import pytest

from session_outline.live.job_thread import JobThread
from session_outline.model.jobs import in_one_slice


@pytest.fixture
def thread():
    with closing(JobThread("test")) as thread:
        yield thread


def endless(ended):
    try:
        while True:
            yield
    finally:
        ended.set()


def test_an_endless_job_holds_up_no_other_and_can_be_cancelled(thread):
    ended = threading.Event()
    long = thread.submit(endless(ended))
    assert thread.submit(in_one_slice(lambda: "done")).result(10) == "done"
    long.cancel()
    assert ended.wait(10)


def test_an_urgent_job_goes_ahead_of_those_that_wait(thread):
    order, started, released = [], threading.Event(), threading.Event()
    thread.submit(in_one_slice(lambda: started.set() or released.wait(10)))
    started.wait(10)
    ordinary = thread.submit(in_one_slice(lambda: order.append("ordinary")))
    thread.submit(in_one_slice(lambda: order.append("urgent")), urgent=True)
    released.set()
    ordinary.result(10)
    assert order == ["urgent", "ordinary"]


def test_a_failure_costs_only_its_own_job(thread):
    with pytest.raises(ZeroDivisionError):
        thread.submit(in_one_slice(lambda: 1 / 0)).result(10)
    assert thread.submit(in_one_slice(lambda: 1)).result(10) == 1


def test_a_closed_thread_takes_no_job(thread):
    thread.close()
    assert thread.submit(in_one_slice(lambda: 1)).cancelled()
