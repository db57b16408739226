"""Pairs the lines of two grids without changing their order."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray


def pair_in_order(scores: NDArray[np.floating]) -> list[tuple[int, int]]:
    """The rising pairs of indices into `scores` [first, second] with the greatest sum. No index comes twice."""
    first, second = scores.shape
    best = np.zeros((first + 1, second + 1))
    for line, row in enumerate(scores):
        best[line + 1, 1:] = np.maximum.accumulate(np.maximum(best[line, 1:], best[line, :-1] + row))
    pairs = []
    while first and second:
        if best[first, second] == best[first - 1, second]:
            first -= 1
        elif best[first, second] == best[first, second - 1]:
            second -= 1
        else:
            first, second = first - 1, second - 1
            pairs.append((first, second))
    return pairs[::-1]
