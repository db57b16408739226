"""The network's inputs for one table. Training and extraction both come through here."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph.arrays import Arrays, Signature, squash
from tablegraph.structure.drawing import Drawing
from tablegraph.structure.frame import MARGIN, PIXELS_PER_UNIT, Floats
from tablegraph.structure.rules import RuleSurvey
from tablegraph.structure.spacing import Sightlines, find_phrases, gutters, widest_blank
from tablegraph.structure.text import LABEL_TRAITS, TEXT_TRAITS, label_traits, text_traits
from tablegraph_data.geometry import Flags, centres
from tablegraph_data.table import Image

FEATURE_VERSIONS = (1, 2)  # a model keeps the one that it was trained with, so what each computes must never change
IMAGE_PIXELS_PER_UNIT = PIXELS_PER_UNIT // 2

_TRAITS = {1: 3 * TEXT_TRAITS + 41, 2: 3 * TEXT_TRAITS + 2 * LABEL_TRAITS + 51}
_EDGE_GAIN = 10  # makes the faintest rule that a reader sees as plain as a grey one


def input_signature(version: int) -> Signature:
    """What the network of that feature version takes."""
    return {
        "image": ("uint8", ("height", "width", 4)),  # darkness, words, horizontal rules, vertical rules
        "origin": ("float32", (2,)),  # where the table lies on the image; all tables of a batch share one
        "boxes": ("float32", ("words", 4)),
        "phrases": ("float32", ("words", 4)),  # the box of the run of words that each word stands in
        "traits": ("float32", ("words", _TRAITS[version])),
        "between": ("uint8", (10, "words", "words")),  # what lies on the way from one word to another, from 0 to 4
        "mask": ("float32", ("words",)),
    }


def output_names(version: int) -> tuple[str, ...]:
    """What it gives: logits for each pair of words, and for each word whether it is in the header or in no cell."""
    return ("relations", "header", "outside") if version > 1 else ("relations", "header")


def prepare(drawing: Drawing, texts: Sequence[str], version: int) -> Arrays:
    """The inputs for the drawing's words. Version 2 adds traits at the end, and shows the conv head more."""
    boxes, canvas, pixel_boxes = drawing.frame.boxes, drawing.canvas, drawing.pixel_boxes
    horizontal, vertical = drawing.horizontal, drawing.vertical
    x, y = (centres(boxes) * PIXELS_PER_UNIT).astype(np.int64).T
    across, down = RuleSurvey(horizontal, x, y), RuleSurvey(vertical.T, y, x)

    beside = Sightlines(boxes)
    phrases, first, last = find_phrases(boxes, beside, down.crossed)
    starts_phrase = first == np.arange(len(boxes))
    beneath = Sightlines(phrases[:, [1, 0, 3, 2]], counted=starts_phrase)
    text = np.frombuffer(b"".join(map(text_traits, texts)), np.uint8).reshape(len(texts), -1) / np.float32(255)
    between = [
        2 * np.minimum(across.crossed, 2),
        2 * np.minimum(down.crossed, 2),
        *(4 * across.covers.view(np.uint8)),
        np.minimum(beside.passed, 4),
        np.minimum(beneath.passed, 4),
        4 * (first[:, None] == first).view(np.uint8),
        gutters(pixel_boxes[:, 0], pixel_boxes[:, 2], x),
        gutters(pixel_boxes[:, 1], pixel_boxes[:, 3], y),
        widest_blank(boxes),
    ]
    traits = [*_shape_traits(boxes, phrases), *_ink_traits(canvas, pixel_boxes), *beside.traits(), *beneath.traits()]
    for survey in (across, down):
        traits += [*(1 - squash(survey.distance / PIXELS_PER_UNIT, 2)), *squash(survey.contrast, 60)]
    left, right = across.reach_left / PIXELS_PER_UNIT, across.reach_right / PIXELS_PER_UNIT
    traits += [*squash(left, 6), *squash(right, 6), *((left + right) / (boxes[:, 2].max() + MARGIN))]
    channels = [_halved(channel) for channel in (cv2.bitwise_not(canvas), drawing.word_mask, horizontal, vertical)]
    if version > 1:
        labels = np.array([label_traits(text) for text in texts], np.float32)
        traits += [*labels.T, *labels[first].T]
        traits += _band_traits(across.crossed, beneath.in_line) + _band_traits(
            down.crossed, beside.in_line & starts_phrase
        )
        channels = _with_fine_detail(canvas, *channels)
    return {
        "image": cv2.merge(channels),
        "origin": np.zeros(2, np.float32),
        "boxes": boxes,
        "phrases": phrases,
        "traits": np.concatenate([text, text[first], text[last], np.array(traits).T], axis=1, dtype=np.float32),
        "between": np.stack(between, dtype=np.uint8, casting="unsafe"),
        "mask": np.ones(len(boxes), np.float32),
    }


def _halved(image: Any) -> Image:
    return np.asarray(cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))


def _band_traits(rules_crossed: NDArray[Any], in_line: Flags) -> list[NDArray[Any]]:
    """How many phrases stack up between two rules, which tells wrapped cells from rows that are ruled in groups."""
    unparted = rules_crossed == 0
    stacked = np.count_nonzero(unparted & in_line, axis=1).astype(np.int16)
    in_band = unparted & unparted.T
    fewest = np.where(in_band, stacked, stacked.max()).min(axis=1)
    usual = (in_band * stacked).sum(axis=1) / np.count_nonzero(in_band, axis=1)
    counts = stacked, fewest, usual, np.full(len(stacked), stacked.mean())
    return [*(1 / np.maximum(count, 1) for count in counts), squash(rules_crossed.max(axis=1), 3)]


def _with_fine_detail(canvas: Image, darkness: Image, words: Image, horizontal: Image, vertical: Image) -> list[Image]:
    """The conv head's channels with what no other input holds: bold strokes, and rules too faint or broken to find."""
    thick_strokes = _halved(cv2.bitwise_not(cv2.dilate(canvas, np.ones((2, 2), np.uint8))))
    channels = [darkness, cv2.min(cv2.addWeighted(thick_strokes, 2, words, 0.25, 0), words)]
    near_words = cv2.threshold(cv2.dilate(words, np.ones((3, 3), np.uint8)), 0, 255, cv2.THRESH_BINARY)[1]
    for rules, across, along in ((horizontal, (0, 2), (7, 1)), (vertical, (2, 0), (1, 7))):
        edges = cv2.convertScaleAbs(
            cv2.Sobel(cv2.blur(darkness, along), cv2.CV_16S, *across, ksize=1), alpha=_EDGE_GAIN / 2
        )
        channels.append(cv2.addWeighted(rules, 0.7, cv2.subtract(edges, near_words), 0.3, 0))
    return [np.asarray(channel) for channel in channels]


def _shape_traits(boxes: Floats, phrases: Floats) -> list[NDArray[Any]]:
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    start, end = phrases[:, :2] - boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0) - phrases[:, 2:]
    phrase_width = phrases[:, 2] - phrases[:, 0]
    return [
        squash(width, 3),
        squash(height - 1, 0.5),
        squash(phrase_width, 8),
        squash(boxes[:, 0] - phrases[:, 0], 2),
        squash(phrases[:, 2] - boxes[:, 2], 2),
        *squash(start, 1).T,
        *squash(start, 8).T,
        *squash(end, 3).T,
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
    relative = [squash(mean - np.sort(mean)[middle], 25), squash(spread - np.sort(spread)[middle], 15)]
    return [mean / 255, spread / 128, *relative]
