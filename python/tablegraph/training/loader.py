"""Loader processes that make chunks of batches ahead of the trainer."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from itertools import count

import cv2

from tablegraph.config import Config
from tablegraph.training.batches import CHUNK_BATCHES, Batch, make_chunk
from tablegraph.training.memory import reuse_freed_memory
from tablegraph.training.mix import Mix
from tablegraph.training.task import Task, open_task
from tablegraph_data.errors import InputError

_make_chunk: Callable[[int, int], list[Batch]]  # in a loader process


def _start(mix: Mix, config: Config, max_words: int) -> None:
    global _make_chunk
    task = open_task(config)
    task.max_words = max_words
    _make_chunk = partial(make_chunk, task, mix)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the trainer, which saves first
    cv2.setNumThreads(1)
    reuse_freed_memory()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _work(stream: int, chunk: int) -> list[Batch]:
    return _make_chunk(stream, chunk)


class Loader:
    """A stream is one independent sequence of batches. A step takes one batch from each stream."""

    def __init__(self, task: Task, mix: Mix, processes: int) -> None:
        self._processes = processes
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for the processes; each has one core
        self._pool = ProcessPoolExecutor(
            processes, multiprocessing.get_context("spawn"), _start, (mix, task.config, task.max_words)
        )

    def steps(self, streams: Sequence[int], first_step: int) -> Iterator[list[Batch]]:
        """The batches of each step from `first_step` on. Work starts at once."""
        first_chunk, skipped = divmod(first_step, CHUNK_BATCHES)
        futures = (self._pool.submit(_work, stream, chunk) for chunk in count(first_chunk) for stream in streams)
        pending = deque(next(futures) for _ in range(max(len(streams), self._processes)))

        def batches(skipped: int) -> Iterator[list[Batch]]:
            while True:
                chunks = [_result(pending, futures) for _ in streams]
                for index in range(skipped, CHUNK_BATCHES):
                    yield [chunk[index] for chunk in chunks]
                skipped = 0

        return batches(skipped)

    def close(self) -> None:
        for process in list((self._pool._processes or {}).values()):
            process.kill()  # what they are making will never be used
        self._pool.shutdown(cancel_futures=True)


def _result(pending: deque[Future[list[Batch]]], futures: Iterator[Future[list[Batch]]]) -> list[Batch]:
    try:
        chunk = pending.popleft().result()
        pending.append(next(futures))
    except BrokenProcessPool:
        raise InputError(
            "a loader process was killed, most likely by the system for want of memory.\n"
            "Lower training.loaders or free some memory, then run the same command to resume."
        ) from None
    except InputError as error:
        raise InputError(f"a loader process failed: {error}") from None
    except Exception as error:
        raise InputError(f"a loader process failed: {type(error).__name__}: {error}") from error
    return chunk
