"""The workers of a Dask cluster, which take the same jobs as local ones. Only the main process writes files."""

from __future__ import annotations

import logging
import re
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from uuid import uuid4

from distributed import Client, Future, KilledWorker, Security
from distributed.client import ClosedClientError

from tablegraph.batch.fingerprint import program_digest
from tablegraph.batch.workers import JOBS_AHEAD, Job, Result
from tablegraph_data.errors import InputError, UsageError

CONNECT_SECONDS = 10

_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[0-9a-fA-F:]+\]):(?P<port>[0-9]{1,5})")
_ONE_AT_A_TIME = threading.Lock()  # a Dask worker may have many threads, and PDFium allows one

logger = logging.getLogger(__name__)


class Cluster:
    """Stands in for `Workers`. Making one connects, and waits for the first worker."""

    def __init__(self, address: str) -> None:
        for name in ("distributed", "distributed.client"):  # they tell of each job handed on, and print tracebacks
            logging.getLogger(name).setLevel(logging.CRITICAL)
        _check_address(address)
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except OSError as error:
            raise InputError(
                f"no Dask scheduler answers at {address} ({error}). Give one that runs, as tcp://HOST:8786."
            ) from None
        if not self._client.nthreads():
            logger.info("Waiting for a worker to join %s.", address)
            self._client.wait_for_workers(1)

    @property
    def count(self) -> int:
        """The workers that there are now."""
        with _scheduler_reached():
            return max(len(self._client.nthreads()), 1)

    def map(
        self, function: Callable[[Job], Result], jobs: Iterable[Job], on_death: Callable[[Job], Result]
    ) -> Iterator[Result]:
        """In order. Dask hands the jobs of a dead worker to others; `on_death` answers for one that kills them too."""
        started: deque[tuple[Job, Future]] = deque()
        ahead = 0
        for job in jobs:
            with _scheduler_reached():
                started.append((job, self._client.submit(_Call(function, job), key=f"tablegraph-{uuid4().hex}")))
            if len(started) >= ahead:
                ahead = JOBS_AHEAD * self.count  # workers may have joined
            while len(started) >= ahead:
                yield _result(*started.popleft(), on_death)
        while started:
            yield _result(*started.popleft(), on_death)

    def close(self) -> None:
        """Disconnects. The cluster runs on."""
        self._client.close()


class _Call:
    """Keeps a job from Dask, which would look into its tuples and lists for tasks."""

    def __init__(self, function: Callable[[Job], object], job: Job) -> None:
        self._function, self._job, self._program = function, job, program_digest()

    def __call__(self) -> object:
        if self._program != program_digest():
            raise InputError("a worker of the cluster has another version of tablegraph. Install the same on all.")
        with _ONE_AT_A_TIME:
            return self._function(self._job)


def _check_address(address: str) -> None:
    """A client that fails on its address hangs as the program exits."""
    match = _ADDRESS.fullmatch(address)
    if not match or not 0 < int(match["port"]) < 2**16:
        raise UsageError(f"--scheduler {address} is no address. Give one such as tcp://127.0.0.1:8786.")
    if address.startswith("tls:") and not Security().get_connection_args("client")["ssl_context"]:
        raise UsageError(
            f"--scheduler {address} needs certificates. Name them in Dask's distributed.comm.tls settings."
        )


def _result(job: Job, future: Future, on_death: Callable[[Job], Result]) -> Result:
    try:
        with _scheduler_reached():
            return future.result()
    except KilledWorker:
        return on_death(job)
    except ModuleNotFoundError as error:
        raise InputError(f"a worker of the cluster lacks {error.name}. Install tablegraph on all.") from None


@contextmanager
def _scheduler_reached() -> Iterator[None]:
    try:
        yield
    except (CancelledError, ClosedClientError, OSError):
        raise InputError("the Dask scheduler was lost. Start it, and run the same command again.") from None
