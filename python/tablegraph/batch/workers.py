"""Worker processes whose results come in order, a few at a time, and whose death costs one job at most."""

from __future__ import annotations

import operator
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from tablegraph.worker_process import ProcessDied, WorkerProcess

Job = TypeVar("Job")
Result = TypeVar("Result")

JOBS_AHEAD = 4  # for each worker, so that one slow page does not leave the others idle
_ATTEMPTS = 2  # the first death may be no fault of the job: the system kills some process when memory is short


class Workers:
    """Up to `count` processes, each with a thread that waits on it."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._threads = ThreadPoolExecutor(count)
        self._processes: dict[int, WorkerProcess] = {}  # by thread
        self._lock = threading.Lock()
        self._is_closed = False

    def map(
        self, function: Callable[[Job], Result], jobs: Iterable[Job], on_death: Callable[[Job], Result]
    ) -> Iterator[Result]:
        """`on_death` gives the result of a job that keeps killing its worker."""
        started: deque[Future[Result]] = deque()
        for job in jobs:
            started.append(self._threads.submit(self._call, function, job, on_death))
            if len(started) >= JOBS_AHEAD * self.count:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()

    def close(self) -> None:
        """Ends the processes, whatever they are doing."""
        with self._lock:
            self._is_closed = True
            for process in self._processes.values():
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes.values():
            process.close()

    def _call(self, function: Callable[[Job], Result], job: Job, on_death: Callable[[Job], Result]) -> Result:
        for _ in range(_ATTEMPTS):
            process = self._own_process()
            try:
                return process.call(function, job)
            except ProcessDied:
                with self._lock:
                    del self._processes[threading.get_ident()]
                process.close()
        return on_death(job)

    def _own_process(self) -> WorkerProcess:
        """This thread's, which is started at first need."""
        with self._lock:
            if self._is_closed:
                raise ProcessDied
            if threading.get_ident() not in self._processes:
                self._processes[threading.get_ident()] = WorkerProcess(_any_function)
            return self._processes[threading.get_ident()]


def _any_function() -> Callable[..., Any]:
    return operator.call
