"""The boxes that a table's rules and fills enclose."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph.structure.frame import PIXELS_PER_UNIT, Floats, Frame, Integers
from tablegraph.structure.rules import box_mask, find_horizontal_rules, find_vertical_rules
from tablegraph_data.geometry import Flags, centres
from tablegraph_data.table import Image

# In pixels of the framed image.
_SHORTEST_NETWORK = 2 * PIXELS_PER_UNIT  # the width and height of rules that meet; a check box has less
_LONG_RULE = 3 * PIXELS_PER_UNIT + 1
_OVERSHOOT = 4  # how far the found rules may reach beyond those that are drawn
_SMALLEST_SIDE = 4  # less is the gap in a double rule
_MOST_MARKS = 24  # on bare paper in a compartment, as specks leave; more may be a rule that was not found
_MARK_CONTRAST = 14  # grey levels
_RULED_OUT = -12.0


@dataclass
class Compartments:
    """Where a table has no frame, its compartments end where its rules do."""

    extents: Floats  # [compartment, axis, 2]: top and bottom, then left and right, in units
    is_walled: Flags  # [compartment, axis]: whether drawn rules stand at both ends
    is_clear: Flags  # [compartment]: whether it holds nothing but words
    of_word: Integers  # [word]; -1 outside all of them

    def word_extents(self) -> Floats:
        """[word, axis, 2]: those of each word's compartment, and endless for a word in none."""
        endless = np.array([[[-np.inf, np.inf]] * 2], np.float32)
        return np.concatenate([self.extents, endless])[self.of_word]

    def rule_out(self, logits: Floats, words: Integers) -> None:
        """Change `logits` [relation, word, word], so that `words` that rules part share no cell, row or column."""
        starts, ends = self.word_extents()[words].T  # [axis, word]
        is_parted = ends[:, :, None] <= starts[:, None]
        is_parted |= is_parted.swapaxes(1, 2)
        logits[0, is_parted.any(axis=0)] = logits[1:][is_parted] = _RULED_OUT


def find_compartments(image: Image, frame: Frame) -> Compartments | None:
    """Those around and beside the words of `frame`, or None if no rules meet."""
    wide, offset = frame.widened(image.shape)
    canvas = wide.render(image)
    pixel_boxes = np.rint((frame.boxes + np.tile(offset, 2)) * PIXELS_PER_UNIT).astype(np.int64)
    word_mask = box_mask(canvas.shape, pixel_boxes)
    vertical = _without_stems(find_vertical_rules(canvas, word_mask), word_mask)
    if not vertical.any():
        return None
    rules = np.minimum(cv2.max(find_horizontal_rules(canvas, word_mask), vertical), 1)
    networks = _components(cv2.dilate(rules, np.ones((3, 3), np.uint8)))[1]
    networks = networks[(networks[:, 2:] - networks[:, :2] >= _SHORTEST_NETWORK).all(axis=1)]
    if not len(networks):
        return None

    (left, top), (right, bottom) = networks[:, :2].min(axis=0) + _OVERSHOOT, networks[:, 2:].max(axis=0) - _OVERSHOOT
    paper = np.zeros_like(rules)
    paper[top:bottom, left:right] = (
        1 - cv2.morphologyEx(rules, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))[top:bottom, left:right]
    )
    labels, boxes = _components(paper)
    is_kept = (boxes[:, 2:] - boxes[:, :2] >= _SMALLEST_SIDE).all(axis=1)
    if not is_kept.any():
        return None
    boxes, numbers = boxes[is_kept], np.concatenate([[-1], np.where(is_kept, np.cumsum(is_kept) - 1, -1)])
    x, y = centres(pixel_boxes).astype(np.int64).T
    extents = (boxes / PIXELS_PER_UNIT - np.tile(offset, 2))[:, [[1, 3], [0, 2]]].astype(np.float32)
    return Compartments(extents, _are_walled(rules, boxes), _are_clear(canvas, word_mask, boxes), numbers[labels[y, x]])


def _without_stems(vertical: Image, word_mask: Image) -> Image:
    """In a low row, a letter's stem can seem to join the rules above and below. Only a long rule may come close."""
    long = cv2.morphologyEx(vertical, cv2.MORPH_OPEN, np.ones((_LONG_RULE, 1), np.uint8))
    near, around = (cv2.dilate(word_mask, np.ones((1, width), np.uint8)) for width in (5, 11))
    return np.asarray(cv2.max(cv2.subtract(long, near), cv2.subtract(vertical, around)))


def _components(mask: NDArray[np.generic]) -> tuple[NDArray[np.generic], Integers]:
    """Each pixel's component, counted from 1, and their boxes."""
    _, labels, statistics, _ = cv2.connectedComponentsWithStats(mask, connectivity=4)
    corners, sizes = statistics[1:, :2], statistics[1:, 2:4]
    return labels, np.hstack([corners, corners + sizes], dtype=np.int64)


def _sums(integral: NDArray[np.generic], left: Integers, top: Integers, right: Integers, bottom: Integers) -> Integers:
    (top, bottom), (left, right) = (
        np.clip([top, bottom], 0, len(integral) - 1),
        np.clip([left, right], 0, integral.shape[1] - 1),
    )
    return np.asarray(integral[bottom, right] - integral[top, right] - integral[bottom, left] + integral[top, left])


def _are_walled(rules: Image, boxes: Integers) -> Flags:
    """Each wall is looked for at its middle."""
    integral, (left, top, right, bottom) = cv2.integral(rules), boxes.T
    x, y = centres(boxes).astype(np.int64).T
    rows = [_sums(integral, x - 1, edge - _OVERSHOOT, x + 1, edge + _OVERSHOOT) for edge in (top, bottom)]
    columns = [_sums(integral, edge - _OVERSHOOT, y - 1, edge + _OVERSHOOT, y + 1) for edge in (left, right)]
    return np.asarray(np.all([rows, columns], axis=1).T)


def _are_clear(canvas: Image, word_mask: Image, boxes: Integers) -> Flags:
    edges = cv2.morphologyEx(canvas, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    marks = cv2.subtract(edges, cv2.dilate(word_mask, np.ones((7, 7), np.uint8))) > _MARK_CONTRAST
    inner = boxes + np.array([1, 1, -1, -1]) * _SMALLEST_SIDE // 2
    return _sums(cv2.integral(marks.view(np.uint8)), *inner.T) <= _MOST_MARKS
