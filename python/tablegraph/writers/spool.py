"""A list that waits on disk, so that memory does not grow with the number of pages."""

from __future__ import annotations

import os
import pickle
from array import array
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import Generic, TypeVar

Item = TypeVar("Item")

SPOOL_BYTES = 4 << 20  # less than this stays in memory


class Spool(Generic[Item]):
    """Each reading gives a fresh copy of an item, so changing one has no effect on the list."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(SPOOL_BYTES)  # noqa: SIM115
        self._offsets = array("q")

    def append(self, item: Item) -> None:
        """Stores the item as it is now."""
        self._offsets.append(self._file.seek(0, os.SEEK_END))
        pickle.dump(item, self._file)

    def __getitem__(self, index: int) -> Item:
        self._file.seek(self._offsets[index])
        return pickle.load(self._file)  # our own nameless scratch file

    def __iter__(self) -> Iterator[Item]:
        return map(self.__getitem__, range(len(self)))

    def __len__(self) -> int:
        return len(self._offsets)

    def close(self) -> None:
        """Frees the scratch file."""
        self._file.close()
