"""Rules and the edges of fills, found in the framed image."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph_data.table import Image

_MIN_CONTRAST = 9  # grey levels
_MIN_OUTSIDE_WORDS, _MIN_WIDTH, _MIN_HEIGHT = 6, 19, 15  # pixels


def _kernel(height: int, width: int) -> Image:
    return np.ones((height, width), np.uint8)


def find_horizontal_rules(image: Image, word_mask: Image) -> Image:
    """The contrast of the horizontal rule or fill edge at each pixel, and 0 where there is none."""
    return _find_rules(image, word_mask, _MIN_WIDTH)


def find_vertical_rules(image: Image, word_mask: Image) -> Image:
    """The same for vertical ones."""
    return _transposed(_find_rules(_transposed(image), _transposed(word_mask), _MIN_HEIGHT))


def _transposed(image: Image) -> Image:
    return np.asarray(cv2.transpose(image))


def _find_rules(image: Image, word_mask: Image, min_length: int) -> Image:
    smooth = cv2.blur(image, (5, 1))  # joins the pieces of dotted and broken rules
    above, below, run = smooth[:-2], smooth[2:], _kernel(1, min_length)
    edges = cv2.max(cv2.erode(cv2.subtract(above, below), run), cv2.erode(cv2.subtract(below, above), run))
    rows, rules = np.flatnonzero(edges.max(axis=1) > _MIN_CONTRAST), np.zeros_like(image)
    if not len(rows):
        return rules
    contrast = cv2.dilate(edges[rows], run)
    contrast[:, [0, -1]] = 0
    is_edge = contrast > _MIN_CONTRAST

    # Blurred text has long edges too. A rule may pass through a word's box, but it also shows outside it.
    is_outside = is_edge & (cv2.dilate(word_mask, _kernel(5, 9))[rows + 1] == 0)
    changes = np.flatnonzero(is_edge.ravel()[1:] != is_edge.ravel()[:-1]) + 1
    if len(changes):
        is_rule = np.add.reduceat(is_outside.ravel(), changes, dtype=np.int32) >= _MIN_OUTSIDE_WORDS
        lengths = np.diff(changes, prepend=0, append=is_edge.size)
        rules[rows + 1] = contrast * np.repeat(np.append(False, is_rule), lengths).reshape(contrast.shape)
    return np.asarray(cv2.dilate(rules, _kernel(3, 1)))  # a rule's two edges become one band


class RuleSurvey:
    """The horizontal rules as seen from each word's centre (x, y), in pixels. For vertical ones, transpose all."""

    def __init__(self, rules: Image, x: NDArray[np.int64], y: NDArray[np.int64]) -> None:
        height, width = rules.shape
        words = np.arange(len(x))
        # [word, height]; the band is left out where it runs through the word itself
        is_rule = np.ascontiguousarray(rules[:, x].T) > 0
        rows = np.arange(height, dtype=np.int16)
        is_below = rows > y[:, None].astype(np.int16)
        starts = is_rule[:, 1:] > is_rule[:, :-1]
        sums = cv2.integral(starts.view(np.uint8))  # several times faster than NumPy's cumsum
        passed = np.diff(sums[:, np.maximum(y, 1)], axis=0)
        # [word, word]: rules crossed on the way from a word straight up or down to the level of another
        self.crossed = np.abs(passed - passed[words, words][:, None])

        below, above = is_rule & is_below, (is_rule & ~is_below)[:, ::-1]
        found = np.stack([above.any(axis=1), below.any(axis=1)])  # [side, word]
        row = np.stack([height - 2 - above.argmax(axis=1), below.argmax(axis=1) + 1]).clip(0, height - 1)
        self.distance = np.where(found, np.abs(row - y), 1e4)
        self.contrast = rules[row, x] * found

        # Where each of those two rules ends: the nearest break on either side of the word.
        seen, line = np.unique(row, return_inverse=True)
        is_break = rules[seen] == 0
        is_break[:, [0, -1]] = True
        breaks = np.flatnonzero(is_break)
        position = line.reshape(row.shape) * width + x
        after = np.searchsorted(breaks, position)
        self.reach_left = (position - breaks[np.maximum(after - 1, 0)]) * found
        self.reach_right = (breaks[after] - position) * found
        offset = (x[None, :] - x[:, None]).astype(np.int32)
        # [side, word, word]: whether the rule above or below a word extends to another word's centre
        self.covers = (offset > -self.reach_left[..., None]) & (offset < self.reach_right[..., None])
