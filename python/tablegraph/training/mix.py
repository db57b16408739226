"""The sources of a config, opened and mixed by weight."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from tablegraph.config import SYNTHETIC, SourceConfig

# Training draws generator seeds from here up and validation from here down, so small seeds are fresh for tests.
FIRST_TRAINING_SEED = 2**32


class Stored(Protocol):
    """Data on disk."""

    def __len__(self) -> int: ...

    def __hash__(self) -> int: ...

    def __getitem__(self, number: int) -> Any: ...


class Key(NamedTuple):
    """One item of a mix."""

    source: int
    number: int  # in stored data, or else the generator's seed


class Mix:
    """`stored` has each source's data, or None for the generator."""

    def __init__(self, sources: Sequence[SourceConfig], open_source: Callable[[Path], Stored]) -> None:
        self.configs = list(sources)
        self.shares = np.array([source.weight for source in sources]) / sum(source.weight for source in sources)
        self.stored = [
            None if config.source.lower() == SYNTHETIC else open_source(Path(config.source).expanduser())
            for config in sources
        ]

    def random_key(self, random: np.random.Generator) -> Key:
        """An item to train on."""
        source = int(random.choice(len(self.shares), p=self.shares))
        stored = self.stored[source]
        number = random.integers(FIRST_TRAINING_SEED, 2**62) if stored is None else random.integers(len(stored))
        return Key(source, int(number))

    def fixed_keys(self, count: int) -> list[Key]:
        """About `count` keys for validation, spread evenly over each source, and none twice."""
        keys = []
        for source, (stored, share) in enumerate(zip(self.stored, self.shares, strict=True)):
            wanted = max(round(count * share), 1)
            if stored is None:
                keys += [Key(source, FIRST_TRAINING_SEED - 1 - index) for index in range(wanted)]
            else:
                keys += [Key(source, int(index)) for index in np.unique(np.arange(wanted) * len(stored) // wanted)]
        return keys
