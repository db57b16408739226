"""Sorts phrases into lines of text, and finds the white space that runs down between them."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tablegraph_data.geometry import Boxes, centres, heights


def split_lines(phrases: Boxes) -> list[Boxes]:
    """Groups of phrases whose middles overlap, from the top down."""
    if not len(phrases):
        return []
    y, reach = centres(phrases)[:, 1], 0.3 * heights(phrases)
    order = np.argsort(y - reach)
    starts_line = (y - reach)[order][1:] > np.maximum.accumulate((y + reach)[order])[:-1]
    return np.split(phrases[order], np.flatnonzero(starts_line) + 1)


def channels(boxes: Boxes, narrowest: float) -> NDArray[np.float64]:
    """[channel, 2]: the stretches of x, between the boxes, that none of them covers."""
    boxes = boxes[np.argsort(boxes[:, 0])]
    gaps = np.stack([np.maximum.accumulate(boxes[:-1, 2]), boxes[1:, 0]], axis=1)
    return gaps[gaps[:, 1] - gaps[:, 0] > narrowest]
