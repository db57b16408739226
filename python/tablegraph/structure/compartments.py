"""The boxes that a table's rules and fills enclose."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from tablegraph.structure.drawing import Drawing
from tablegraph.structure.frame import PIXELS_PER_UNIT, Floats, Frame, Integers
from tablegraph_data.geometry import Flags
from tablegraph_data.table import Image

# In pixels of the framed image.
_SHORTEST_NETWORK = 2 * PIXELS_PER_UNIT  # the width and height of rules that meet; a check box has less
_LEAST_VERTICAL = 30  # the length of all the pieces of one vertical rule
_CLEARANCES = 3, 5  # from words, of the longest vertical rules and of others
_OVERSHOOT = 4  # how far the found rules may reach beyond those that are drawn
_WALL_REACH = 7  # on either side of a compartment's end, to take in a thick rule
_SMALLEST_SIDE = 4  # less is the gap in a double rule
_MOST_MARKS = 24  # on bare paper in a compartment, as specks leave; more may be a rule that was not found
_LEAST_CONTRAST = 7  # grey levels
_RULED_OUT = -12.0


@dataclass
class Compartments:
    """Where a table has no frame, its compartments end where its rules do."""

    extents: Floats  # [compartment, axis, 2]: top and bottom, then left and right, in units
    walls: Integers  # [compartment, axis]: at how many of its two ends a rule, or the edge of a fill, stands
    ruled_sides: Integers  # [compartment]: how many of its four have a true rule
    is_clear: Flags  # [compartment]: whether it holds nothing but words
    of_word: Integers  # [word]; -1 outside all of them

    def word_extents(self) -> Floats:
        """[word, axis, 2]: those of each word's compartment, and endless for a word in none."""
        endless = np.array([[[-np.inf, np.inf]] * 2], np.float32)
        return np.concatenate([self.extents, endless])[self.of_word]

    def rule_out(self, logits: Floats, words: Integers) -> None:
        """Change `logits` [relation, word, word], so that `words` that rules part share no cell, row or column."""
        starts, ends = np.ascontiguousarray(self.word_extents()[words].T)  # [axis, word]
        rows, columns = (ends[:, :, None] <= starts[:, None]) | (starts[:, :, None] >= ends[:, None])
        np.putmask(logits, np.stack([rows | columns, rows, columns]), _RULED_OUT)


def find_compartments(image: Image, frame: Frame, drawing: Drawing | None = None) -> Compartments | None:
    """Those around and beside the words of `frame`, or None if no rules meet. Its `drawing` may save some work."""
    offset = np.zeros(2, np.float32)
    if drawing is None or drawing.is_cut_off():
        wide, offset = frame.widened(image.shape)
        drawing = Drawing(image, wide, frame.boxes + np.tile(offset, 2))
    canvas, pixel_boxes, word_mask = drawing.canvas, drawing.pixel_boxes, drawing.word_mask
    if not drawing.vertical.any() or not (vertical := _without_stems(drawing.vertical, word_mask)).any():
        return None
    rules = (cv2.max(drawing.horizontal, vertical) > 0).view(np.uint8)
    paper = _paper_between(rules)
    boxes, pixels = _blobs(paper)
    is_kept = (boxes[:, 2:] - boxes[:, :2] >= _SMALLEST_SIDE).all(axis=1)
    if not is_kept.any():
        return None
    boxes, (count, labels) = boxes[is_kept], cv2.connectedComponents(paper)
    labels = np.asarray(labels, np.int32)
    numbers = np.full(count, -1)
    numbers[labels[pixels[is_kept, 1], pixels[is_kept, 0]]] = np.arange(len(boxes))
    x, y = ((pixel_boxes[:, :2] + pixel_boxes[:, 2:]) // 2).T
    extents = (boxes / PIXELS_PER_UNIT - np.tile(offset, 2))[:, [[1, 3], [0, 2]]].astype(np.float32)
    is_wall, is_rule = _walls(rules, canvas, boxes)
    is_clear = _are_clear(canvas, word_mask, boxes)
    return Compartments(extents, is_wall.sum(axis=2), is_rule.sum(axis=(1, 2)), is_clear, numbers[labels[y, x]])


def _without_stems(vertical: Image, word_mask: Image) -> Image:
    """In a low row, a letter's stem can seem to join the rules above and below. Only long rules may be near words."""
    columns, kept = np.flatnonzero(vertical.max(axis=0)), np.zeros_like(vertical)
    near_words = (cv2.dilate(word_mask, np.ones((1, 2 * gap + 1), np.uint8))[:, columns] for gap in _CLEARANCES)
    close, clear = (vertical[:, columns] * (near == 0) for near in near_words)
    lengths = np.count_nonzero(close, axis=0)
    kept[:, columns] = np.where(2 * lengths > lengths.max(), close, clear) * (lengths >= _LEAST_VERTICAL)
    return kept


def _paper_between(rules: Image) -> Image:
    """1 where there is no rule, within the box around all rules that meet others."""
    square, paper = np.ones((3, 3), np.uint8), np.zeros_like(rules)
    thick = cv2.dilate(rules, square)
    networks = _blobs(np.asarray(thick))[0]
    networks = networks[(networks[:, 2:] - networks[:, :2] >= _SHORTEST_NETWORK).all(axis=1)]
    if len(networks):
        left, top = networks[:, :2].min(axis=0) + _OVERSHOOT
        right, bottom = networks[:, 2:].max(axis=0) - _OVERSHOOT
        paper[top:bottom, left:right] = 1 - cv2.erode(thick, square)[top:bottom, left:right]
    return paper


def _blobs(mask: Image) -> tuple[Integers, Integers]:
    """The box of each connected part of `mask`, and one pixel (x, y) of it. Outlines are the quickest way."""
    outlines, hierarchy = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outer = [outline for index, outline in enumerate(outlines) if hierarchy[0, index, 3] < 0]  # the others are holes
    found = np.array([(*cv2.boundingRect(outline), *outline[0, 0]) for outline in outer], np.int64).reshape(-1, 6)
    return np.hstack([found[:, :2], found[:, :2] + found[:, 2:4]]), found[:, 4:]


def _walls(rules: Image, canvas: Image, boxes: Integers) -> tuple[Flags, Flags]:
    """[compartment, axis, end]: whether a rule or the edge of a fill is at the middle of each side, and a rule."""
    across, along = np.ogrid[-_WALL_REACH : _WALL_REACH + 1, -2:3]
    middle = ((boxes[:, :2] + boxes[:, 2:]) // 2)[:, [0, 0, 1, 1], None, None]
    ends = boxes[:, [1, 3, 0, 2], None, None] + across  # [compartment, side, across, along]
    is_row = np.array([True, True, False, False])[:, None, None]
    sideways = middle + along
    y = np.where(is_row, ends, sideways).clip(0, canvas.shape[0] - 1)
    x = np.where(is_row, sideways, ends).clip(0, canvas.shape[1] - 1)
    tones = canvas[y, x].mean(axis=-1)
    sides = tones[..., [0, -1]]
    stands_out = np.maximum(sides.min(axis=-1) - tones.min(axis=-1), tones.max(axis=-1) - sides.max(axis=-1))
    is_wall = rules[y, x].any(axis=(2, 3))
    return is_wall.reshape(-1, 2, 2), (is_wall & (stands_out > _LEAST_CONTRAST)).reshape(-1, 2, 2)


def _are_clear(canvas: Image, word_mask: Image, boxes: Integers) -> Flags:
    edges = cv2.morphologyEx(canvas, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    marks = cv2.subtract(edges, cv2.dilate(word_mask, np.ones((7, 7), np.uint8))) > 2 * _LEAST_CONTRAST
    sums = cv2.integral(marks.view(np.uint8))
    left, top, right, bottom = (boxes + np.array([1, 1, -1, -1]) * _SMALLEST_SIDE // 2).T
    return np.asarray(sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left] <= _MOST_MARKS)
