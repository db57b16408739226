"""What each layout of data provides."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import numpy as np

from tablegraph_data.checks import check_example
from tablegraph_data.errors import InputError
from tablegraph_data.images import read_image
from tablegraph_data.problems import DataError, Problem, unusable
from tablegraph_data.table import Example, Image


@dataclass
class Loaded:
    """A checked example, and what else reading it brought to light."""

    example: Example
    repairs: list[Problem] = field(default_factory=list)
    image_file: Path | bytes | None = None  # what `example.image` was decoded from, if it is unchanged


def checked(example: Example, image_file: Path | bytes | None = None, *, may_be_edited: bool = False) -> Loaded:
    decoded = example.image
    repairs = check_example(example, may_be_edited=may_be_edited)
    return Loaded(example, repairs, image_file if example.image is decoded else None)


class Part(Protocol):
    """Examples in one layout. Holds an index and no open file, so that it can be sent to another process."""

    def __len__(self) -> int: ...

    def load(self, number: int) -> Loaded:
        """Raises DataError if the example is unusable."""


@dataclass
class Unreadable:
    """Stands for data that cannot even be counted, so that it is skipped and listed like any bad example."""

    problems: tuple[Problem, ...]

    def __len__(self) -> int:
        return 1

    def load(self, number: int) -> Loaded:
        raise DataError(*self.problems)


class Names:
    """File names, packed: a million strings would cost each loader process 100 MB."""

    def __init__(self, names: Iterable[str]) -> None:
        self._packed = np.array([os.fsencode(name) for name in names], np.bytes_)

    def __len__(self) -> int:
        return len(self._packed)

    def __getitem__(self, number: int) -> str:
        return os.fsdecode(bytes(self._packed[number]))


def decode_image(source: Path | bytes | np.ndarray, origin: str, page: int = 1) -> Image:
    try:
        return read_image(source, page)
    except InputError as error:
        raise unusable(origin, "image", "a readable image", "none", str(error)) from None
