"""The sources of a config, opened and mixed by weight."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from tablegraph.config import SYNTHETIC, SourceConfig
from tablegraph.ocr import WordReader
from tablegraph_data.generator.generate import Generator
from tablegraph_data.generator.settings import GeneratorConfig
from tablegraph_data.sources import Source, open_source, require_usable
from tablegraph_data.table import Example, Image, Word

# Training draws generator seeds from here up and validation from here down, so small seeds are fresh for tests.
FIRST_TRAINING_SEED = 2**32


class _WordFinder:
    """OCR for labels without words. It is sent to loader processes, so each one loads its own models."""

    def __getstate__(self) -> dict[str, object]:
        return {}

    @cached_property
    def _reader(self) -> WordReader:
        return WordReader()

    def __call__(self, image: Image) -> list[Word]:
        return self._reader.read(image)


class Mix:
    """Opening it refuses any source that is missing, empty or mostly unusable."""

    def __init__(self, sources: Sequence[SourceConfig], generator: GeneratorConfig) -> None:
        self.configs, self._generator_config = list(sources), generator
        self.shares = np.array([source.weight for source in sources]) / sum(source.weight for source in sources)
        self.stored: list[Source | None] = [
            None if config.source.lower() == SYNTHETIC else open_source(Path(config.source).expanduser(), _WordFinder())
            for config in sources
        ]
        for source in self.stored:
            if source is not None:
                require_usable(source)

    @cached_property
    def _generator(self) -> Generator:
        return Generator(self._generator_config)

    def random_key(self, random: np.random.Generator) -> tuple[int, int]:
        """A source, and an index or a generator seed."""
        source = int(random.choice(len(self.shares), p=self.shares))
        stored = self.stored[source]
        return source, int(
            random.integers(FIRST_TRAINING_SEED, 2**62) if stored is None else random.integers(len(stored))
        )

    def fixed_keys(self, count: int) -> list[tuple[int, int]]:
        """About `count` keys for validation, spread evenly over each source, and none twice."""
        keys = []
        for source, (stored, share) in enumerate(zip(self.stored, self.shares, strict=True)):
            wanted = max(round(count * share), 1)
            if stored is None:
                keys += [(source, FIRST_TRAINING_SEED - 1 - index) for index in range(wanted)]
            else:
                keys += [(source, int(index)) for index in np.unique(np.arange(wanted) * len(stored) // wanted)]
        return keys

    def load(self, source: int, index: int) -> Example:
        stored = self.stored[source]
        return self._generator.generate(index) if stored is None else stored[index]
