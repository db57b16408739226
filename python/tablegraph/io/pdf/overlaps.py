"""Finds the boxes that overlap without comparing all with all."""

from __future__ import annotations

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from tablegraph.arrays import ragged_range
from tablegraph_data.geometry import Boxes, areas, shared_area

Indices = NDArray[np.intp]


def overlapping(first: Boxes, second: Boxes, share: float = 0.0) -> tuple[Indices, Indices]:
    """The indices of each pair that has more than this share of its smaller box in common."""
    if not len(first) or not len(second):
        return np.empty(0, np.intp), np.empty(0, np.intp)
    (upper, lower), (their_upper, our_lower) = (
        _starting_beside(first, second, "left"),
        _starting_beside(second, first, "right"),
    )
    ours, theirs = np.append(upper, our_lower), np.append(lower, their_upper)
    is_near = (first[ours, 0] < second[theirs, 2]) & (second[theirs, 0] < first[ours, 2])
    ours, theirs = ours[is_near], theirs[is_near]
    meets = shared_area(first[ours], second[theirs]) > share * np.minimum(areas(first[ours]), areas(second[theirs]))
    return ours[meets], theirs[meets]


def overlaps_any(first: Boxes, second: Boxes, share: float = 0.0) -> NDArray[np.bool_]:
    """For each of the first boxes, whether it overlaps one of the second."""
    return np.bincount(overlapping(first, second, share)[0], minlength=len(first)) > 0


def _starting_beside(upper: Boxes, lower: Boxes, side: Literal["left", "right"]) -> tuple[Indices, Indices]:
    """The pairs in which the lower box starts within the height of the upper. With "left", equal tops count."""
    order = np.argsort(lower[:, 1])
    tops = lower[order, 1]
    starts = np.searchsorted(tops, upper[:, 1], side)
    counts = (np.searchsorted(tops, upper[:, 3]) - starts).clip(0)
    return np.repeat(np.arange(len(upper)), counts), order[ragged_range(starts, counts)]
