"""Finds what looks like writing in a picture that should hold only rules and fills."""

from __future__ import annotations

import cv2
import numpy as np

from tablegraph_data.geometry import Boxes, merge_overlapping
from tablegraph_data.table import Box, Image

FAINTEST_EDGE = 48  # of 255, between two pixels
# In ems.
RULE_BREAK = 0.35  # where another rule crosses or a dashed one pauses
SHORTEST_RULE = 1.8
THICKEST_RULE = 0.1
STROKE_GAP = 0.25
MARK_HEIGHTS = (0.3, 3.0)
SLIMMEST_MARK = 0.2
LEAST_OUTLINE = 0.35  # both across and down, which a bar does not have
MINUS_WIDTHS, THICKEST_MINUS, MINUS_GAP = (0.22, 1.0), 0.2, 0.4


def find_marks(image: Image, em: float) -> Boxes:
    """Boxes around ticks, outlined or pictured words and the like. Dark on light and light on dark count alike."""
    length, pause = int(SHORTEST_RULE * em) | 1, max(int(RULE_BREAK * em) | 1, 5)
    if min(image.shape) < 2:
        return np.empty((0, 4))
    sides = _short_edges(image[1:, 1:], image[1:, :-1], (pause, 1), (length, 1))
    if cv2.countNonZero(sides) < LEAST_OUTLINE * em:
        return np.empty((0, 4))
    tops = _short_edges(image[1:, 1:], image[:-1, 1:], (1, pause), (1, length))
    gap = int(STROKE_GAP * em) | 1
    strokes = cv2.morphologyEx(sides | tops, cv2.MORPH_CLOSE, np.ones((gap, gap), np.uint8))
    marks = []
    outlines, _ = cv2.findContours(strokes, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    for x, y, width, height in map(cv2.boundingRect, outlines):
        if MARK_HEIGHTS[0] * em < height < MARK_HEIGHTS[1] * em and width > SLIMMEST_MARK * em:
            outline = min(cv2.countNonZero(edges[y : y + height, x : x + width]) for edges in (sides, tops))
            if outline > LEAST_OUTLINE * max(em, width, height) and not _is_crossing(image, x, y, width, height, em):
                marks.append((x + 1, y + 1, x + width, y + height))
    return merge_overlapping(np.array(marks, np.float64))  # a box has an outline inside as well


def has_drawn_minus(image: Image, figure: Box, em: float) -> bool:
    """Whether a short bar, and nothing else, stands just before a figure's box at the middle of its height."""
    x0, y0, _, y1 = map(round, figure)
    before = image[max(y0, 0) : max(y1, 0), max(round(x0 - (MINUS_WIDTHS[1] + MINUS_GAP) * em), 0) : max(x0, 0)]
    if not before.size or np.ptp(before[:, -round(MINUS_GAP * em) - 1 :]) <= FAINTEST_EDGE:
        return False
    ink = np.abs(before.astype(np.int16) - before[0]) > FAINTEST_EDGE  # an upright rule is the same all the way down
    x, y, width, height = cv2.boundingRect(ink.view(np.uint8))
    is_bar = max(MINUS_WIDTHS[0] * em, 2 * height) < width < MINUS_WIDTHS[1] * em
    is_bar &= height <= max(THICKEST_MINUS * em, 2) and bool(ink[:, x : x + width].any(axis=0).all())  # and no dots
    is_close = x > 0 and before.shape[1] - (x + width) <= MINUS_GAP * em
    return is_bar and is_close and len(before) / 4 < y + height / 2 < 3 * len(before) / 4


def _is_crossing(image: Image, x: int, y: int, width: int, height: int, em: float) -> bool:
    """Whether it is only where two dashed rules meet: one line across and one down, of which one goes on."""
    reach, thickness = int(em), int(THICKEST_RULE * em) + 1
    around = image[max(y - reach, 0) : y + height + reach, max(x - reach, 0) : x + width + reach]
    ink = cv2.absdiff(around, np.full_like(around, np.median(around))) > FAINTEST_EDGE
    rows, columns = np.s_[min(y, reach) : min(y, reach) + height], np.s_[min(x, reach) : min(x, reach) + width]
    own = ink[rows, columns].copy()
    row, column = own.sum(axis=1).argmax(), own.sum(axis=0).argmax()
    goes_on = ink[rows][row].sum() > own[row].sum() + reach / 3
    own[max(row - thickness, 0) : row + thickness + 1] = own[:, max(column - thickness, 0) : column + thickness + 1] = 0
    return bool(goes_on and not own.any())


def _short_edges(pixels: Image, neighbours: Image, pause: tuple[int, int], rule: tuple[int, int]) -> Image:
    """The steps in brightness that are no part of a long, straight edge."""
    edges = cv2.threshold(cv2.absdiff(pixels, neighbours), FAINTEST_EDGE, 255, cv2.THRESH_BINARY)[1]
    if cv2.countNonZero(edges):
        unbroken = cv2.morphologyEx(edges, cv2.MORPH_CLOSE, np.ones(pause, np.uint8))
        edges = cv2.subtract(edges, cv2.morphologyEx(unbroken, cv2.MORPH_OPEN, np.ones(rule, np.uint8)))
    return np.asarray(edges)
