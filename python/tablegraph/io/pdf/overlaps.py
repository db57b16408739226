"""Finds the boxes that overlap without comparing all with all."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tablegraph_data.geometry import Boxes, areas, heights, shared_area

Indices = NDArray[np.intp]


def overlapping(first: Boxes, second: Boxes, share: float = 0.0) -> tuple[Indices, Indices]:
    """The indices of each pair that has more than this share of its smaller box in common."""
    if not len(first) or not len(second):
        return np.empty(0, np.intp), np.empty(0, np.intp)
    order = np.argsort(second[:, 1])
    tops = second[order, 1]
    starts = np.searchsorted(tops, first[:, 1] - heights(second).max())
    counts = (np.searchsorted(tops, first[:, 3]) - starts).clip(0)
    ours = np.repeat(np.arange(len(first)), counts)
    theirs = order[np.arange(len(ours)) + np.repeat(starts - (np.cumsum(counts) - counts), counts)]
    is_near = (first[ours, 0] < second[theirs, 2]) & (second[theirs, 0] < first[ours, 2])
    ours, theirs = ours[is_near], theirs[is_near]
    meets = shared_area(first[ours], second[theirs]) > share * np.minimum(areas(first[ours]), areas(second[theirs]))
    return ours[meets], theirs[meets]


def overlaps_any(first: Boxes, second: Boxes, share: float = 0.0) -> NDArray[np.bool_]:
    """For each of the first boxes, whether it overlaps one of the second."""
    return np.bincount(overlapping(first, second, share)[0], minlength=len(first)) > 0
