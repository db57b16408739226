"""The named arrays that networks take and give."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]
# Each array's type and shape, without the batch axis. A name in a shape stands for a size that varies.
Signature = dict[str, tuple[str, tuple[int | str, ...]]]


def squash(values: NDArray[Any], scale: float) -> NDArray[Any]:
    """Into the range from -1 to 1, with `scale` at a half. Trained models depend on this very curve."""
    return values / (np.abs(values) + np.float32(scale))


def ragged_range(starts: NDArray[np.integer], counts: NDArray[np.integer]) -> NDArray[np.intp]:
    """The ranges of `counts` numbers from each of the `starts`, one after another."""
    offsets = np.repeat(starts - (np.cumsum(counts) - counts), counts)
    return np.asarray(np.arange(len(offsets)) + offsets)
