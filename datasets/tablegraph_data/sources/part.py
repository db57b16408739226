"""What each layout of data provides."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NoReturn, Protocol

import numpy as np

from tablegraph_data.loaded import Kind, Loaded
from tablegraph_data.problems import DataError, Problem


class Part(Protocol[Kind]):
    """Examples in one layout. Holds an index and no open file, so that it can be sent to another process."""

    def __len__(self) -> int: ...

    def load(self, number: int) -> Loaded[Kind]:
        """Raises DataError if the example is unusable."""


@dataclass
class Unreadable:
    """Stands for data that cannot even be counted, so that it is skipped and listed like any bad example."""

    problems: tuple[Problem, ...]

    def __len__(self) -> int:
        return 1

    def load(self, number: int) -> NoReturn:
        raise DataError(*self.problems)


class Names:
    """File names, packed: a million strings would cost each loader process 100 MB."""

    def __init__(self, names: Iterable[str]) -> None:
        self._packed = np.array([os.fsencode(name) for name in names], np.bytes_)

    def __len__(self) -> int:
        return len(self._packed)

    def __getitem__(self, number: int) -> str:
        return os.fsdecode(bytes(self._packed[number]))
