"""A thread on which jobs take turns, a slice each."""

import asyncio
import itertools
import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass
from queue import PriorityQueue
from typing import Any, TypeVar

from ..model.jobs import Job

T = TypeVar("T")
_SLICE = 0.002
_URGENT, _ORDINARY, _STOP = range(3)


@dataclass(slots=True)
class _Task:
    job: Job[Any]
    future: "Future[Any]"
    seconds: float = 0.0
    """The processor time of its slices so far."""


class JobThread:
    """Each source has one. So its state needs no locks, and a slow source holds up no other."""

    def __init__(self, name: str) -> None:
        self._queue: PriorityQueue[tuple[int, int, _Task | None]] = PriorityQueue()
        self._arrivals = itertools.count()
        self._closed = False
        self._job_began = 0.0
        threading.Thread(target=self._serve, name=name, daemon=True).start()

    def run(self, job: Job[T], urgent: bool = False) -> "asyncio.Future[T]":
        """As `submit`, for the event loop."""
        return asyncio.wrap_future(self.submit(job, urgent))

    def submit(self, job: Job[T], urgent: bool = False) -> "Future[T]":
        """Cancelling the future drops the job after its current slice. An `urgent` job gets the very next slice."""
        future: Future[T] = Future()
        if self._closed:
            future.cancel()
        else:
            self._queue.put((_URGENT if urgent else _ORDINARY, next(self._arrivals), _Task(job, future)))
        return future

    def close(self) -> None:
        """The thread ends once the jobs that it has are done."""
        self._closed = True
        self._queue.put((_STOP, next(self._arrivals), None))

    def time_of_job(self) -> float:
        """For a job to call: the processor time that it has taken, without that of the jobs in between."""
        return time.thread_time() - self._job_began

    def _serve(self) -> None:
        while self._serve_next():
            pass

    def _serve_next(self) -> bool:
        _, _, task = self._queue.get()
        if task is None:
            return False
        job, future = task.job, task.future
        if future.cancelled():
            job.close()
            return True
        self._job_began = time.thread_time() - task.seconds
        deadline = time.perf_counter() + _SLICE
        try:
            next(job)
            while time.perf_counter() < deadline:
                next(job)
        except StopIteration as end:
            if future.set_running_or_notify_cancel():
                future.set_result(end.value)
        except Exception as error:
            if future.set_running_or_notify_cancel():
                future.set_exception(error)
        else:
            task.seconds = self.time_of_job()
            self._queue.put((_ORDINARY, next(self._arrivals), task))
        return True
