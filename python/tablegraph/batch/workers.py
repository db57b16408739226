"""Worker processes whose results come in order, a few at a time, and whose death costs one job at most.

The standard process pools share one queue among all workers, so a death there fails every job in hand, or hangs.
Here each process has a pipe of its own, and a thread that waits on it.
"""

from __future__ import annotations

import multiprocessing
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

JOBS_AHEAD = 4  # for each worker, so that one slow page does not leave the others idle
_ATTEMPTS = 2  # the first death may be no fault of the job: the system kills some process when memory is short


class Workers:
    def __init__(self, count: int) -> None:
        self.count = count
        self._threads = ThreadPoolExecutor(count)
        self._processes: dict[int, tuple[BaseProcess, Connection]] = {}  # by thread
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
        with self._lock:
            self._is_closed = True
            for process, _ in self._processes.values():
                process.kill()  # workers write no files, so there is nothing to wait for
        self._threads.shutdown(cancel_futures=True)
        for process, connection in self._processes.values():
            process.join()
            connection.close()

    def _call(self, function: Callable[[Job], Result], job: Job, on_death: Callable[[Job], Result]) -> Result:
        for _ in range(_ATTEMPTS):
            try:
                connection = self._connection()
                connection.send((function, job))
                result, error = connection.recv()
            except (EOFError, OSError):
                with self._lock:
                    self._processes.pop(threading.get_ident(), None)
                continue
            if error:
                raise error
            return result
        return on_death(job)

    def _connection(self) -> Connection:
        """To this thread's process, which is started at first need."""
        with self._lock:
            if self._is_closed:
                raise EOFError
            if threading.get_ident() not in self._processes:
                context = multiprocessing.get_context("spawn")  # a fork can inherit another thread's held lock
                ours, theirs = context.Pipe()
                with theirs:
                    process = context.Process(target=_serve, args=(theirs,), daemon=True)
                    process.start()
                self._processes[threading.get_ident()] = process, ours
            return self._processes[threading.get_ident()][1]


def _serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process to answer
    with suppress(EOFError, ConnectionError):  # the main process is gone
        while True:
            function, job = connection.recv()
            try:
                result = function(job)
            except Exception as error:
                connection.send((None, error))
            else:
                connection.send((result, None))
