"""Fitting a step into `training.memory_mb`. The byte counts are measured peaks on TensorFlow's CPU, rounded up."""

from __future__ import annotations

import ctypes
import platform
from collections.abc import Callable, Sequence

from tablegraph.config import Config, ModelConfig
from tablegraph.structure.features import Arrays
from tablegraph_data.errors import InputError

_TRAINER_MB, _LOADER_MB = 1350, 350
_BYTES_A_PIXEL = 80
_TYPICAL_PIXELS_A_WORD = 2000


def table_bytes(model: ModelConfig, words: int, pixels: int) -> int:
    """What one padded table adds to the peak of a step."""
    a_word = 4 * model.width * model.stages * (10 + model.blocks * (24 + 2 * model.neighbours))
    a_pair = 4 * model.stages * (70 + 4 * model.pair_width + 16 * model.blocks)
    return words * a_word + words**2 * a_pair + pixels * _BYTES_A_PIXEL


class MemoryPlan:
    def __init__(self, config: Config, loaders: int) -> None:
        self.model = config.model
        overhead_mb = _TRAINER_MB + loaders * _LOADER_MB
        self.budget = (config.training.memory_mb - overhead_mb) * 2**20
        fitting = (
            words
            for words in range(config.training.max_words, 15, -1)
            if table_bytes(self.model, words, words * _TYPICAL_PIXELS_A_WORD) <= self.budget
        )
        self.max_words = next(fitting, 0)
        if not self.max_words:
            raise InputError(
                f"training.memory_mb is {config.training.memory_mb}, but the trainer and {loaders} loaders need "
                f"{overhead_mb} MB before any batch. Raise it, or lower training.loaders."
            )

    @staticmethod
    def affordable_loaders(config: Config, cores: int) -> int:
        """Half the cores, but no more than leave half of the free memory to the batches."""
        return max(min(cores // 2, (config.training.memory_mb - _TRAINER_MB) // (2 * _LOADER_MB)), 1)

    def bytes_of(self, count: int, padded: dict[str, int]) -> int:
        each = table_bytes(self.model, padded["words"], padded["height"] * padded["width"])
        return padded.get("tables", count) * each

    def split(
        self, tables: Sequence[Arrays], padded_sizes: Callable[[Sequence[Arrays]], dict[str, int]]
    ) -> list[Sequence[Arrays]]:
        """Parts that each fit the budget; their gradients add up to that of the whole batch."""
        if len(tables) == 1 or self.bytes_of(len(tables), padded_sizes(tables)) <= self.budget:
            return [tables]
        half = len(tables) // 2
        return self.split(tables[:half], padded_sizes) + self.split(tables[half:], padded_sizes)


def reuse_freed_memory() -> None:
    """By default glibc returns each large tensor's pages and faults them in again, and hoards some for each thread."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold, arena_max = -1, -3, -8
        for option, value in ((trim_threshold, 2**28), (mmap_threshold, 2**25), (arena_max, 1)):
            ctypes.CDLL(None).mallopt(option, value)
