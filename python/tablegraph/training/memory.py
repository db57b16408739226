"""Fitting a step into `training.memory_mb`.

The sizes are for TensorFlow on a CPU, rounded up from measured ones. benchmarks/memory.py checks them.
"""

from __future__ import annotations

import ctypes
import logging
import platform
from collections.abc import Sequence
from typing import NamedTuple

import psutil

from tablegraph.arrays import Arrays
from tablegraph.training.backends import OPERATIONS_AT_ONCE
from tablegraph.training.batches import CHUNK_BATCHES
from tablegraph.training.padding import Padding, RoundUp
from tablegraph.training.task import Task

_TRAINER_MB = 1080  # libraries and caches
_FAST_KERNELS_MB = 480  # oneDNN keeps this much compiled code for each thread that runs operations
_LEAST_BUDGET_MB, _AMPLE_BUDGET_MB = 40, 350
_DEVICE_BUDGET_MB = 8000  # a first guess; a GPU that runs out halves it
_FEWEST_WORDS = 16

logger = logging.getLogger(__name__)


class Part(NamedTuple):
    """Some of a batch, for one pass through the network."""

    examples: Sequence[Arrays]
    padding: Padding
    bytes: int


class MemoryPlan:
    """What the memory goes to: an ample budget for batches first, then fast kernels, then more loaders.

    With an accelerator the batches are in its memory, and all cores but one load data for it.
    """

    def __init__(self, task: Task, cores: int, accelerated: bool = False) -> None:
        self.task, training = task, task.config.training
        self.threads = training.threads or cores
        self.memory_mb = training.memory_mb
        if accelerated and "memory_mb" not in training.model_fields_set:
            self.memory_mb = max(self.memory_mb, psutil.virtual_memory().available // 2**21)  # half of it
        streams = training.batches_per_step or 1
        chunk_mb = CHUNK_BATCHES * training.batch_words * task.prepared_mb_a_word
        validation_mb = task.config.data.validation_tables * training.max_words / 2 * task.prepared_mb_a_word
        # The trainer holds a chunk in use and one to come for each stream. A loader's is made, pickled and received.
        trainer_mb = _TRAINER_MB + task.network_mb() + validation_mb + 2 * streams * chunk_mb
        loader_mb = task.loader_mb + 3 * chunk_mb
        self.loaders = training.loaders or 1
        self.least_mb = trainer_mb + self.loaders * loader_mb
        free_mb = self.memory_mb - self.least_mb
        kernels_mb = _FAST_KERNELS_MB * min(self.threads, OPERATIONS_AT_ONCE)
        self.fast_kernels = not accelerated and free_mb - kernels_mb >= _AMPLE_BUDGET_MB
        free_mb -= self.fast_kernels * kernels_mb
        most_loaders = training.loaders or (cores - 1 if accelerated else cores // 2)
        while self.loaders < most_loaders and free_mb - loader_mb >= _AMPLE_BUDGET_MB:
            self.loaders, free_mb = self.loaders + 1, free_mb - loader_mb
        self.budget = int((_DEVICE_BUDGET_MB if accelerated else max(free_mb, _LEAST_BUDGET_MB)) * 2**20)
        self.max_words = training.max_words
        while self.max_words > _FEWEST_WORDS and task.example_bytes(self.max_words) > self.budget:
            self.max_words -= 1

    def warn_of_shortage(self) -> None:
        """Say what too low a `training.memory_mb` costs."""
        if self.memory_mb - self.least_mb < _LEAST_BUDGET_MB:
            logger.warning(
                "training.memory_mb is %d, but these settings need about %d before any batch. "
                "Training goes on in the smallest parts. Raise it, or lower training.batch_words or training.loaders.",
                self.memory_mb,
                self.least_mb,
            )
        if self.max_words < self.task.config.training.max_words:
            message = "To fit training.memory_mb, %s of over %d words are cut into windows."
            logger.warning(message, self.task.noun, self.max_words)

    def split(self, examples: Sequence[Arrays], round_up: RoundUp) -> list[Part]:
        """Parts that each fit the budget; their gradients add up to that of the whole batch."""
        padding = self.task.plan_padding(examples, round_up)
        part = Part(examples, padding, self.task.step_bytes(padding.sizes))
        if len(examples) == 1 or part.bytes <= self.budget:
            return [part]
        half = len(examples) // 2
        return self.split(examples[:half], round_up) + self.split(examples[half:], round_up)


def reuse_freed_memory() -> None:
    """By default glibc returns each large tensor's pages and faults them in again, and hoards some for each thread."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold, arena_max = -1, -3, -8
        for option, value in ((trim_threshold, 2**28), (mmap_threshold, 2**25), (arena_max, 1)):
            ctypes.CDLL(None).mallopt(option, value)


def release_freed_memory() -> None:
    """Now and then, or holes in the heap add up over hours."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
