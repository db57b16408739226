"""The network's inputs for one table. Training and extraction both come through here."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph.arrays import Arrays, Signature
from tablegraph.structure.frame import MARGIN, PIXELS_PER_UNIT, Floats, Frame
from tablegraph.structure.rules import RuleSurvey, find_rules
from tablegraph.structure.text import TEXT_TRAITS, text_traits
from tablegraph_data.geometry import centres
from tablegraph_data.table import Image

FEATURE_VERSIONS = (1,)  # a model keeps the one that it was trained with, so what each computes must never change
IMAGE_PIXELS_PER_UNIT = PIXELS_PER_UNIT // 2
_PHRASE_GAP = 0.75  # units; wider than a space, narrower than most gutters

INPUTS: Signature = {
    "image": ("uint8", ("height", "width", 4)),  # darkness, word boxes, horizontal rules, vertical rules
    "origin": ("float32", (2,)),  # where the table lies on the image; all tables of a batch share one
    "boxes": ("float32", ("words", 4)),
    "phrases": ("float32", ("words", 4)),  # the box of the run of words that each word stands in
    "traits": ("float32", ("words", 3 * TEXT_TRAITS + 41)),
    "between": ("uint8", (10, "words", "words")),  # what lies on the way from one word to another, from 0 to 4
    "mask": ("float32", ("words",)),
}


def prepare(image: Image, frame: Frame, texts: Sequence[str]) -> Arrays:
    boxes = frame.boxes
    canvas = frame.render(image)
    pixel_boxes = np.rint(boxes * PIXELS_PER_UNIT).astype(np.int64)
    word_mask = np.zeros_like(canvas)
    for left, top, right, bottom in pixel_boxes.tolist():
        word_mask[top:bottom, left:right] = 255
    horizontal = find_rules(canvas, word_mask, min_length=PIXELS_PER_UNIT * 3 // 2 + 1)
    vertical = _transposed(find_rules(_transposed(canvas), _transposed(word_mask), PIXELS_PER_UNIT + 3))
    x, y = (centres(boxes) * PIXELS_PER_UNIT).astype(np.int64).T
    across, down = RuleSurvey(horizontal, x, y), RuleSurvey(vertical.T, y, x)

    beside = _Sightlines(boxes)
    phrases, first, last = _phrases(boxes, beside, down.crossed)
    beneath = _Sightlines(phrases[:, [1, 0, 3, 2]], counted=first == np.arange(len(boxes)))
    text = np.frombuffer(b"".join(map(text_traits, texts)), np.uint8).reshape(len(texts), -1) / np.float32(255)
    between = [
        2 * np.minimum(across.crossed, 2),
        2 * np.minimum(down.crossed, 2),
        *(4 * across.covers.view(np.uint8)),
        np.minimum(beside.passed, 4),
        np.minimum(beneath.passed, 4),
        4 * (first[:, None] == first).view(np.uint8),
        _gutters(pixel_boxes[:, 0], pixel_boxes[:, 2], x),
        _gutters(pixel_boxes[:, 1], pixel_boxes[:, 3], y),
        _widest_blank(boxes),
    ]
    traits = [*_shape_traits(boxes, phrases), *_ink_traits(canvas, pixel_boxes), *beside.traits(), *beneath.traits()]
    for survey in (across, down):
        traits += [*(1 - _squash(survey.distance / PIXELS_PER_UNIT, 2)), *_squash(survey.contrast, 60)]
    left, right = across.reach_left / PIXELS_PER_UNIT, across.reach_right / PIXELS_PER_UNIT
    traits += [*_squash(left, 6), *_squash(right, 6), *((left + right) / (boxes[:, 2].max() + MARGIN))]
    channels = cv2.merge([cv2.bitwise_not(canvas), word_mask, horizontal, vertical])
    return {
        "image": cv2.resize(channels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
        "origin": np.zeros(2, np.float32),
        "boxes": boxes,
        "phrases": phrases,
        "traits": np.concatenate([text, text[first], text[last], np.array(traits).T], axis=1, dtype=np.float32),
        "between": np.stack(between, dtype=np.uint8, casting="unsafe"),
        "mask": np.ones(len(boxes), np.float32),
    }


def _transposed(image: Image) -> Image:
    return np.asarray(cv2.transpose(image))


def _squash(values: NDArray[Any], scale: float) -> NDArray[Any]:
    return values / (np.abs(values) + np.float32(scale))


class _Sightlines:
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
        self.crowd = counts[:, -1]

    def traits(self) -> list[NDArray[Any]]:
        usual_gap = np.sort(self.gaps[0])[len(self.middle) // 3]
        return [*_squash(self.gaps, 1), *_squash(self.gaps - min(usual_gap, 20), 0.5), _squash(self.crowd, 5)]


def _phrases(
    boxes: Floats, beside: _Sightlines, rules_crossed: NDArray[Any]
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


def _gutters(starts: NDArray[np.int64], ends: NDArray[np.int64], middles: NDArray[np.int64]) -> NDArray[np.uint8]:
    """How empty the emptiest line through the whole table is between two words: 4 if no word touches it."""
    size = int(ends.max()) + 2
    words_on_line = np.cumsum(np.bincount(starts, minlength=size) - np.bincount(ends, minlength=size))
    order = np.argsort(middles, kind="stable")
    fewest = np.minimum.reduceat(words_on_line, middles[order])[:-1]
    emptiness = 4 - np.searchsorted([0, 1, 2, 4], fewest)
    return _between_positions(emptiness * (np.diff(middles[order]) > 0), order)


def _widest_blank(boxes: Floats) -> NDArray[np.uint8]:
    """The largest step from one line of text to the next between two words, against the table's smallest steps."""
    y = centres(boxes)[:, 1]
    order = np.argsort(y, kind="stable")
    steps = np.diff(y[order])
    real = np.sort(steps[steps > 0.6])
    pitch = real[len(real) // 5] if len(real) else 1.0
    return _between_positions(np.searchsorted([0.6, 1.15, 1.4, 1.8], steps / pitch), order)


def _shape_traits(boxes: Floats, phrases: Floats) -> list[NDArray[Any]]:
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    start, end = phrases[:, :2] - boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0) - phrases[:, 2:]
    phrase_width = phrases[:, 2] - phrases[:, 0]
    return [
        _squash(width, 3),
        _squash(height - 1, 0.5),
        _squash(phrase_width, 8),
        _squash(boxes[:, 0] - phrases[:, 0], 2),
        _squash(phrases[:, 2] - boxes[:, 2], 2),
        *_squash(start, 1).T,
        *_squash(start, 8).T,
        *_squash(end, 3).T,
        *((start + 1) / (start + end + 2)).T,
    ]


def _ink_traits(canvas: Image, pixel_boxes: NDArray[np.int64]) -> list[NDArray[Any]]:
    """Each word's tone and contrast, also against the other words', which shows fills and bold type."""
    sums, squares = cv2.integral2(canvas[::2], sdepth=cv2.CV_32S, sqdepth=cv2.CV_64F)
    left, top, right, bottom = (pixel_boxes // [1, 2, 1, 2] + [0, 0, 1, 1]).T
    area = (right - left) * (bottom - top)
    mean, power = ((t[bottom, right] - t[top, right] - t[bottom, left] + t[top, left]) / area for t in (sums, squares))
    spread = np.sqrt(np.maximum(power - mean**2, 0))
    middle = len(mean) // 2
    relative = [_squash(mean - np.sort(mean)[middle], 25), _squash(spread - np.sort(spread)[middle], 15)]
    return [mean / 255, spread / 128, *relative]
