"""Cuts lines out of an image as the small recogniser takes them, in training and in extraction alike."""

from __future__ import annotations

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph.arrays import Arrays, Signature
from tablegraph_data.table import Box, Image

FEATURE_VERSION = 1  # of these crops and of the alphabet
ROWS, FRAME_COLUMNS = 24, 4
ROWS_A_UNIT = 12  # a unit is the height of a digit
FRAMES_A_UNIT = 3.6  # wider than high, so that narrow letters get a frame each
MARGIN = 0.35  # units on either side
FAINTEST_CONTRAST = 40  # of 255; less is not brought up to full strength

Crop = NDArray[np.float32]  # [frame, pixel], column by column: 0 is paper and 1 is ink, be it darker or lighter

# Lines stand end to end in a strip, so nothing is padded. `line` numbers them from 1. Frames are on the `words` axis.
INPUTS: Signature = {"pixels": ("float32", ("words", FRAME_COLUMNS * ROWS)), "line": ("int32", ("words",))}
OUTPUTS = ("bases", "marks")  # log probabilities [strip, frame, class]


def frame_count(box: Box, unit: float, stretch: float = 1) -> int:
    return math.ceil(((box[2] - box[0]) * stretch / unit + 2 * MARGIN) * FRAMES_A_UNIT)


def frame_places(box: Box, unit: float, stretch: float = 1) -> NDArray[np.float64]:
    """Where in the image the middle of each frame lies."""
    frames = frame_count(box, unit, stretch)
    return (box[0] + box[2]) / 2 + (np.arange(frames) - (frames - 1) / 2) * unit / (stretch * FRAMES_A_UNIT)


def cut_line(image: Image, box: Box, unit: float, stretch: float = 1) -> Crop:
    """The raw greys around a line's ink, with whatever rules and neighbours are there. `stretch` widens it."""
    columns = frame_count(box, unit, stretch) * FRAME_COLUMNS
    # The image's pixels for each of ours.
    across, down = unit / (stretch * FRAMES_A_UNIT * FRAME_COLUMNS), unit / ROWS_A_UNIT
    left, top = (box[0] + box[2] - columns * across) / 2, (box[1] + box[3] - ROWS * down) / 2
    x0, y0 = max(0, math.floor(left) - 1), max(0, math.floor(top) - 1)
    window = image[y0 : math.ceil(top + ROWS * down) + 1, x0 : math.ceil(left + columns * across) + 1]
    if not window.size:
        return np.zeros((columns // FRAME_COLUMNS, FRAME_COLUMNS * ROWS), np.float32)
    left, top = left - x0, top - y0
    if down > 1.25:  # interpolating would skip pixels
        height, width = window.shape
        size = math.ceil(width / across), math.ceil(height / down)
        window = np.asarray(cv2.resize(window, size, interpolation=cv2.INTER_AREA))
        left, across = left * size[0] / width, across * size[0] / width
        top, down = top * size[1] / height, down * size[1] / height
    band = window[max(0, round(top + 3 * down)) : round(top + (ROWS - 3) * down) + 1]
    shades = np.sort(band if band.size else window, axis=None, kind="stable")
    paper = int(shades[len(shades) // 2])
    to_window = np.array([[0, across, left + across / 2 - 0.5], [down, 0, top + down / 2 - 0.5]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(window, to_window, (ROWS, columns), flags=flags, borderValue=(paper,))
    contrast = _contrast(crop, paper, (box[3] - box[1]) / unit)
    return (crop.reshape(-1, FRAME_COLUMNS * ROWS) - np.float32(paper)) / np.float32(contrast)


def join_crops(crops: Sequence[Crop]) -> Arrays:
    """The INPUTS of one strip."""
    line = np.repeat(np.arange(1, len(crops) + 1, dtype=np.int32), [len(crop) for crop in crops])
    return {"pixels": np.concatenate(crops), "line": line}


def _contrast(crop: NDArray, paper: int, height: float) -> float:
    """From the paper to the ink, judged inside the line's own box."""
    side = math.floor(MARGIN * FRAMES_A_UNIT * FRAME_COLUMNS)
    rim = min(max(3, round((ROWS - height * ROWS_A_UNIT) / 2)), ROWS // 2 - 2)
    inside = crop[side:-side, rim:-rim]
    darkest, lightest, _, _ = cv2.minMaxLoc(inside)
    is_light = lightest + darkest + cv2.mean(inside)[0] > 3 * paper
    return max(lightest - paper, FAINTEST_CONTRAST) if is_light else min(darkest - paper, -FAINTEST_CONTRAST)
