"""The network's inputs that come from the gaps between words: neighbours, phrases, gutters and blank lines."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tablegraph.arrays import squash
from tablegraph.structure.frame import Floats
from tablegraph_data.geometry import centres

_PHRASE_GAP = 0.75  # units; wider than a space, narrower than most gutters


class Sightlines:
    """What each box sees to its left and right. With x and y swapped, above and below."""

    def __init__(self, boxes: Floats, counted: NDArray[np.bool_] | None = None) -> None:
        left, top, right, bottom = boxes.T
        words = np.arange(len(boxes))
        self.middle = (left + right) / 2
        overlap = np.minimum(bottom[:, None], bottom) - np.maximum(top[:, None], top)
        in_line = overlap >= 0.3 * np.minimum(np.minimum((bottom - top)[:, None], bottom - top), 1)
        if counted is not None:
            in_line &= counted
        ahead = self.middle > self.middle[:, None]
        gap_ahead = np.where(in_line & ahead, left - right[:, None], np.float32(1e4))
        gap_behind = np.where(in_line & ahead.T, left[:, None] - right, np.float32(1e4))
        self.previous = gap_behind.argmin(axis=1)
        self.gaps = np.stack([gap_behind[words, self.previous], gap_ahead.min(axis=1)])
        # [word, word]: boxes in a word's line that lie wholly between it and the other word's position
        order = np.argsort(self.middle, kind="stable")
        counts = np.zeros((len(boxes), len(boxes) + 1), np.int16)
        np.cumsum(in_line[:, order], axis=1, dtype=np.int16, out=counts[:, 1:])
        before = counts[:, np.searchsorted(self.middle[order], left)]
        through = counts[:, np.searchsorted(self.middle[order], right, side="right")]
        own_before, own_through = before[words, words][:, None], through[words, words][:, None]
        self.passed = np.maximum(np.maximum(before - own_through, own_before - through), 0)
        self.in_line, self.crowd = in_line, counts[:, -1]

    def traits(self) -> list[NDArray[Any]]:
        """Each box's two gaps, plain and against the usual one, and how many boxes its line has."""
        usual_gap = np.sort(self.gaps[0])[len(self.middle) // 3]
        return [*squash(self.gaps, 1), *squash(self.gaps - min(usual_gap, 20), 0.5), squash(self.crowd, 5)]


def find_phrases(
    boxes: Floats, beside: Sightlines, rules_crossed: NDArray[Any]
) -> tuple[Floats, NDArray[np.int64], NDArray[np.int64]]:
    """The box, first word and last word of each word's phrase: a run with only spaces between."""
    words = np.arange(len(boxes))
    joined = (beside.gaps[0] < _PHRASE_GAP) & (rules_crossed[words, beside.previous] == 0)
    first = np.where(joined, beside.previous, words)
    while (first[first] != first).any():
        first = first[first]
    phrases, last = boxes.copy(), words.copy()
    np.minimum.at(phrases[:, :2], first, boxes[:, :2])
    np.maximum.at(phrases[:, 2:], first, boxes[:, 2:])
    order = np.argsort(beside.middle, kind="stable")
    last[first[order]] = order
    return phrases[first], first, last[first]


def _between_positions(values: NDArray[Any], order: NDArray[np.int64]) -> NDArray[np.uint8]:
    """[word, word]: the largest of `values`, one for each step between sorted words, on the way between two words."""
    steps = np.zeros(len(order), np.uint8)
    steps[1:] = values
    onwards = np.maximum.accumulate(steps * ~np.tri(len(order), dtype=bool), axis=1)
    rank = np.argsort(order)
    return (onwards + onwards.T)[rank][:, rank]


def gutters(starts: NDArray[np.int64], ends: NDArray[np.int64], middles: NDArray[np.int64]) -> NDArray[np.uint8]:
    """How empty the emptiest line through the whole table is between two words: 4 if no word touches it."""
    size = int(ends.max()) + 2
    words_on_line = np.cumsum(np.bincount(starts, minlength=size) - np.bincount(ends, minlength=size))
    order = np.argsort(middles, kind="stable")
    fewest = np.minimum.reduceat(words_on_line, middles[order])[:-1]
    emptiness = 4 - np.searchsorted([0, 1, 2, 4], fewest)
    return _between_positions(emptiness * (np.diff(middles[order]) > 0), order)


def widest_blank(boxes: Floats) -> NDArray[np.uint8]:
    """The largest step from one line of text to the next between two words, against the table's smallest steps."""
    y = centres(boxes)[:, 1]
    order = np.argsort(y, kind="stable")
    steps = np.diff(y[order])
    real = np.sort(steps[steps > 0.6])
    pitch = real[len(real) // 5] if len(real) else 1.0
    return _between_positions(np.searchsorted([0.6, 1.15, 1.4, 1.8], steps / pitch), order)
