"""Fitting a step into `training.memory_mb`.

The sizes are for TensorFlow on a CPU, rounded up from measured ones. benchmarks/memory.py checks them.
"""

from __future__ import annotations

import ctypes
import logging
import platform
from collections.abc import Sequence
from typing import NamedTuple

from tablegraph.config import Config, ModelConfig
from tablegraph.structure.features import Arrays
from tablegraph.training.backends import OPERATIONS_AT_ONCE
from tablegraph.training.batches import CHUNK_BATCHES
from tablegraph.training.structure.padding import Padding, RoundUp, plan_padding

_TRAINER_MB, _LOADER_MB = 1080, 330  # libraries and caches; a loader's include the OCR, which some labels need
_FAST_KERNELS_MB = 480  # oneDNN keeps this much compiled code for each thread that runs operations
_LEAST_BUDGET_MB, _AMPLE_BUDGET_MB = 40, 350
_PREPARED_MB_A_WORD = 0.0045
_BYTES_A_PIXEL = 80
_TYPICAL_PIXELS_A_WORD = 2000

logger = logging.getLogger(__name__)


def step_bytes(model: ModelConfig, tables: int, words: int, height: int, width: int) -> int:
    """What a padded batch adds to the peak of a step."""
    a_word = 4 * model.width * model.stages * (10 + model.blocks * (24 + 2 * model.neighbours))
    a_pair = 4 * model.stages * (70 + 4 * model.pair_width + 16 * model.blocks)
    return tables * (words * a_word + words**2 * a_pair) + height * width * _BYTES_A_PIXEL


class Part(NamedTuple):
    tables: Sequence[Arrays]
    padding: Padding
    bytes: int


def _model_mb(model: ModelConfig) -> float:
    """Its traced graphs, and the optimiser's copies of its weights."""
    return model.stages * model.blocks * (25 + model.width**2 / 1400)


class MemoryPlan:
    """What the memory goes to: an ample budget for batches first, then fast kernels, then more loaders."""

    def __init__(self, config: Config, cores: int) -> None:
        training, self.model = config.training, config.model
        self.threads = training.threads or cores
        streams = training.batches_per_step or 1
        chunk_mb = CHUNK_BATCHES * training.batch_words * _PREPARED_MB_A_WORD
        validation_mb = config.data.validation_tables * training.max_words / 2 * _PREPARED_MB_A_WORD
        # The trainer holds a chunk in use and one to come for each stream. A loader's is made, pickled and received.
        trainer_mb = _TRAINER_MB + _model_mb(self.model) + validation_mb + 2 * streams * chunk_mb
        loader_mb = _LOADER_MB + 3 * chunk_mb
        self.loaders = training.loaders or 1
        free_mb = training.memory_mb - trainer_mb - self.loaders * loader_mb
        if free_mb < _LEAST_BUDGET_MB:
            logger.warning(
                "training.memory_mb is %d, but these settings need about %d before any batch. "
                "Training goes on in the smallest parts. Raise it, or lower training.batch_words or training.loaders.",
                training.memory_mb,
                training.memory_mb - free_mb,
            )
        kernels_mb = _FAST_KERNELS_MB * min(self.threads, OPERATIONS_AT_ONCE)
        self.fast_kernels = free_mb - kernels_mb >= _AMPLE_BUDGET_MB
        free_mb -= self.fast_kernels * kernels_mb
        while not training.loaders and self.loaders < cores // 2 and free_mb - loader_mb >= _AMPLE_BUDGET_MB:
            self.loaders, free_mb = self.loaders + 1, free_mb - loader_mb
        self.budget = int(max(free_mb, _LEAST_BUDGET_MB) * 2**20)
        self.max_words = training.max_words
        while self.max_words > 16 and self._one_table(self.max_words) > self.budget:
            self.max_words -= 1
        if self.max_words < training.max_words:
            logger.warning("To fit training.memory_mb, tables of over %d words are cut into windows.", self.max_words)

    def _one_table(self, words: int) -> int:
        return step_bytes(self.model, 1, words, words, _TYPICAL_PIXELS_A_WORD)

    def split(self, tables: Sequence[Arrays], round_up: RoundUp) -> list[Part]:
        """Parts that each fit the budget; their gradients add up to that of the whole batch."""
        padding = plan_padding(tables, round_up)
        part = Part(tables, padding, step_bytes(self.model, **padding.sizes))
        if len(tables) == 1 or part.bytes <= self.budget:
            return [part]
        half = len(tables) // 2
        return self.split(tables[:half], round_up) + self.split(tables[half:], round_up)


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
