"""Loader processes that make chunks of batches ahead of the trainer."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count, cycle

import cv2

from tablegraph.config import Config
from tablegraph.training.batches import CHUNK_BATCHES, Batch, make_chunk
from tablegraph.training.memory import reuse_freed_memory
from tablegraph.training.mix import Mix
from tablegraph.training.task import Task, open_task
from tablegraph.worker_process import ProcessDied, WorkerProcess
from tablegraph_data.errors import InputError


def _chunk_maker(mix: Mix, config: Config, max_words: int) -> Callable[[int, int], list[Batch]]:
    """Sets a loader process up, and gives its way from a stream and a chunk number to the chunk."""
    cv2.setNumThreads(1)
    reuse_freed_memory()
    task = open_task(config)
    task.max_words = max_words

    def make(stream: int, chunk: int) -> list[Batch]:
        try:
            return make_chunk(task, mix, stream, chunk)
        except Exception as error:
            cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
            raise InputError(f"a loader process failed: {cause}") from None

    return make


class _LoaderProcess(WorkerProcess):
    """One process, and a thread that waits for its answers."""

    def __init__(self, task: Task, mix: Mix) -> None:
        super().__init__(_chunk_maker, mix, task.config, task.max_words)
        self._thread = ThreadPoolExecutor(1)

    def submit(self, stream: int, chunk: int) -> Future[list[Batch]]:
        return self._thread.submit(self._fetch, stream, chunk)

    def _fetch(self, stream: int, chunk: int) -> list[Batch]:
        try:
            return self.call(stream, chunk)
        except ProcessDied:
            raise InputError(
                "a loader process was killed, most likely by the system for want of memory.\n"
                "Lower training.loaders or free some memory, then run the same command to resume."
            ) from None

    def close(self) -> None:
        self.kill()  # what it is making will never be used
        self._thread.shutdown(cancel_futures=True)
        super().close()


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
