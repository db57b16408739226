"""Fitting a step into `training.memory_mb`. The byte counts are estimates for TensorFlow on a CPU."""

from __future__ import annotations

import ctypes
import logging
import platform
from collections.abc import Sequence
from typing import NamedTuple

from tablegraph.config import Config, ModelConfig
from tablegraph.structure.features import Arrays
from tablegraph.training.padding import Padding, RoundUp, plan_padding

_TRAINER_MB, _LOADER_MB = 1650, 450
_LEAST_BUDGET_MB = 40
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


class MemoryPlan:
    def __init__(self, config: Config, loaders: int) -> None:
        self.model = config.model
        overhead_mb = _TRAINER_MB + loaders * _LOADER_MB
        self.budget = max(config.training.memory_mb - overhead_mb, _LEAST_BUDGET_MB) * 2**20
        if config.training.memory_mb < overhead_mb + _LEAST_BUDGET_MB:
            logger.warning(
                "training.memory_mb is %d, but the processes need about %d MB before any batch. "
                "Training goes on in the smallest parts.",
                config.training.memory_mb,
                overhead_mb,
            )
        self.max_words = config.training.max_words
        while self.max_words > 16 and self._one_table(self.max_words) > self.budget:
            self.max_words -= 1

    def _one_table(self, words: int) -> int:
        return step_bytes(self.model, 1, words, words, _TYPICAL_PIXELS_A_WORD)

    @staticmethod
    def affordable_loaders(config: Config, cores: int) -> int:
        """Half the cores, but no more than leave half of the free memory to the batches."""
        return max(min(cores // 2, (config.training.memory_mb - _TRAINER_MB) // (2 * _LOADER_MB)), 1)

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
