"""Loader processes that make chunks of batches ahead of the trainer.

Each has a pipe of its own. The standard process pool shares one, and hangs if a process dies while writing to it.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import count, cycle
from multiprocessing.connection import Connection

import cv2

from tablegraph.config import Config
from tablegraph.training.batches import CHUNK_BATCHES, Batch, make_chunk
from tablegraph.training.memory import reuse_freed_memory
from tablegraph.training.mix import Mix
from tablegraph.training.task import Task, open_task
from tablegraph_data.errors import InputError


def _serve(connection: Connection, mix: Mix, config: Config, max_words: int) -> None:
    """Answers each stream and chunk number with the chunk, or with what went wrong."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the trainer, which saves first
    cv2.setNumThreads(1)
    reuse_freed_memory()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    task = open_task(config)
    task.max_words = max_words
    with suppress(EOFError, ConnectionError):  # the trainer is gone
        while True:
            stream, chunk = connection.recv()
            try:
                connection.send(make_chunk(task, mix, stream, chunk))
            except Exception as error:
                connection.send(str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}")


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


class _LoaderProcess:
    """One process, and a thread that waits for its answers."""

    def __init__(self, task: Task, mix: Mix) -> None:
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        with theirs:
            self._process = context.Process(target=_serve, args=(theirs, mix, task.config, task.max_words))
            self._process.start()
        self._thread = ThreadPoolExecutor(1)

    def submit(self, stream: int, chunk: int) -> Future[list[Batch]]:
        return self._thread.submit(self._fetch, stream, chunk)

    def _fetch(self, stream: int, chunk: int) -> list[Batch]:
        try:
            self._connection.send((stream, chunk))
            answer: list[Batch] | str = self._connection.recv()
        except (EOFError, OSError):
            raise InputError(
                "a loader process was killed, most likely by the system for want of memory.\n"
                "Lower training.loaders or free some memory, then run the same command to resume."
            ) from None
        if isinstance(answer, str):
            raise InputError(f"a loader process failed: {answer}")
        return answer

    def close(self) -> None:
        self._process.kill()  # what it is making will never be used
        self._process.join()
        self._thread.shutdown(cancel_futures=True)
        self._connection.close()


class Loader:
    """A stream is one independent sequence of batches. A step takes one batch from each stream."""

    def __init__(self, task: Task, mix: Mix, processes: int) -> None:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for the processes; each has one core
        self._processes = [_LoaderProcess(task, mix) for _ in range(processes)]

    def steps(self, streams: Sequence[int], first_step: int) -> Iterator[list[Batch]]:
        """The batches of each step from `first_step` on. Work starts at once."""
        first_chunk, skipped = divmod(first_step, CHUNK_BATCHES)
        turns = cycle(self._processes)
        futures = (next(turns).submit(stream, chunk) for chunk in count(first_chunk) for stream in streams)
        pending = deque(next(futures) for _ in range(max(len(streams), len(self._processes))))

        def next_chunk() -> list[Batch]:
            chunk = pending.popleft().result()
            pending.append(next(futures))
            return chunk

        def batches(skipped: int) -> Iterator[list[Batch]]:
            while True:
                chunks = [next_chunk() for _ in streams]
                for index in range(skipped, CHUNK_BATCHES):
                    yield [chunk[index] for chunk in chunks]
                skipped = 0

        return batches(skipped)

    def close(self) -> None:
        """End the processes, whatever they are doing."""
        for process in self._processes:
            process.close()
