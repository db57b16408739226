"""Calls a PDFium function for thousands of characters or objects at once, with results written straight into arrays."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import DTypeLike, NDArray


def address(pointer: Any) -> int:
    """A PDFium handle as a plain number, which is how the functions here take and return handles."""
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def call_each(name: str, *arguments: int | Iterable[int]) -> list[Any]:
    """The result of one call for each item of the iterables. A lone number is passed to every call."""
    return list(map(_function(name), *(repeat(item) if isinstance(item, int) else item for item in arguments)))


def fetch_fields(name: str, dtype: DTypeLike, width: int, *arguments: int | Sequence[int]) -> NDArray[np.float64]:
    """[call, width], from a function whose last `width` parameters each point at a number to be filled in."""
    return _fetch(name, dtype, width, width, arguments)


def fetch_records(name: str, dtype: DTypeLike, width: int, *arguments: int | Sequence[int]) -> NDArray[np.float64]:
    """[call, width], from a function whose last parameter points at a record of `width` numbers to be filled in."""
    return _fetch(name, dtype, width, 1, arguments)


def _fetch(name: str, dtype: DTypeLike, width: int, pointers: int, arguments: tuple) -> NDArray[np.float64]:
    results = np.zeros((max(len(item) for item in arguments if not isinstance(item, int)), width), dtype)
    start, size = results.ctypes.data, results.itemsize
    places = (range(start + field * size, start + results.nbytes, width * size) for field in range(pointers))
    call_each(name, *arguments, *places)
    return np.where(np.isfinite(results), results, 0).astype(np.float64)


@cache
def _function(name: str) -> Any:
    def plain(kind: Any) -> Any:
        return ctypes.c_void_p if hasattr(kind, "contents") else kind

    function = getattr(raw, name)
    return ctypes.PYFUNCTYPE(plain(function.restype), *map(plain, function.argtypes))(address(function))
