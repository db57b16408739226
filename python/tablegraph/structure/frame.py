"""The frame that the network sees a table in: level, cropped to the words and measured in word heights."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph_data.boxes import clamp_boxes
from tablegraph_data.geometry import centres, map_boxes
from tablegraph_data.table import Image

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

PIXELS_PER_UNIT = 12
MARGIN = 2  # units; wider than the conv head sees, so that padding a batch changes nothing
# In units, for up to 400 words and in proportion beyond: a few specks on a huge page must not make a huge canvas.
_MAX_SIDE, _MAX_AREA = 1000, 200**2
_MAX_WIDENING = 150  # units on each side
_TILTS = np.linspace(-0.06, 0.06, 49)
_SHEARS = np.linspace(-0.12, 0.12, 25)


@dataclass
class Frame:
    matrix: NDArray[np.float64]  # [2, 3], from image pixels to units
    boxes: Floats  # [word, 4], in units
    unit: float  # in image pixels

    def crop(self, words: Integers) -> Frame:
        """The same frame, moved to some of its words."""
        shift = MARGIN - self.boxes[words, :2].min(axis=0)
        matrix = self.matrix + np.column_stack([np.zeros((2, 2)), shift])
        return Frame(matrix, self.boxes[words] + np.tile(shift, 2), self.unit)

    def widened(self, image_shape: tuple[int, ...]) -> tuple[Frame, Floats]:
        """A frame that also takes in the image around the words, and what it adds to their x and y."""
        whole = map_boxes(np.array([[0, 0, *image_shape[::-1]]]), np.vstack([self.matrix, [0, 0, 1]]))[0]
        words = np.concatenate([self.boxes[:, :2].min(axis=0), self.boxes[:, 2:].max(axis=0)])
        limits = words + np.array([-1, -1, 1, 1]) * _MAX_WIDENING
        inset = whole.clip(np.tile(limits[:2], 2), np.tile(limits[2:], 2)) + np.array([1, 1, -1, -1]) * (MARGIN - 1)
        wide = Frame(self.matrix, np.array([words, inset], np.float32), self.unit).crop(np.arange(2))
        return wide, wide.boxes[0, :2] - words[:2]

    def render(self, image: Image) -> Image:
        """The framed part of the image, at PIXELS_PER_UNIT."""
        width, height = self.boxes[:, 2:].max(axis=0).astype(int) + MARGIN + 1
        corners = self.to_pixels(np.array([[0, 0, width, height]], np.float32))[0]
        left, top = np.clip(np.floor(corners[:2]), 0, np.array(image.shape[::-1]) - 1).astype(int)
        crop = image[top : int(corners[3]) + 2, left : int(corners[2]) + 2]
        step = np.ones(2)
        if self.unit > 1.5 * PIXELS_PER_UNIT:  # interpolation alone would step over thin rules
            factor = min(round(self.unit / PIXELS_PER_UNIT), *crop.shape)
            rows, columns = crop.shape[0] // factor, crop.shape[1] // factor
            whole = crop[: rows * factor, : columns * factor]
            crop = np.asarray(cv2.resize(whole, (columns, rows), interpolation=cv2.INTER_AREA))
            step *= factor
        matrix = self.matrix * PIXELS_PER_UNIT
        shift = matrix[:, :2] @ (np.array([left, top]) + step / 2) + matrix[:, 2] - 0.5  # OpenCV counts pixel centres
        size = (width * PIXELS_PER_UNIT, height * PIXELS_PER_UNIT)
        paper = int(np.sort(crop[::7, ::7], axis=None)[crop[::7, ::7].size * 3 // 4])
        return np.asarray(cv2.warpAffine(crop, np.column_stack([matrix[:, :2] * step, shift]), size, borderValue=paper))

    def to_pixels(self, boxes: Floats) -> Floats:
        """The upright boxes in the image that enclose boxes given in units."""
        return map_boxes(boxes, np.vstack([cv2.invertAffineTransform(self.matrix), [0, 0, 1]])).astype(np.float32)


def repair_boxes(boxes: Floats, image_shape: tuple[int, ...]) -> tuple[Floats, int]:
    """Boxes that are finite, ordered and inside the image, and the count of those that were not."""
    repaired = clamp_boxes(boxes.astype(np.float64), image_shape[1], image_shape[0]).astype(np.float32)
    return repaired, int((repaired != boxes).any(axis=1).sum())


def find_frame(boxes: Floats, zoom: tuple[float, float] = (1.0, 1.0)) -> Frame:
    """The frame of sound boxes. Training varies `zoom`, the scale along x and y."""
    sizes = boxes[:, 2:] - boxes[:, :2]
    middle = centres(boxes).astype(np.float64)
    extent = boxes[:, 2:].max(axis=0) - boxes[:, :2].min(axis=0)
    room = max(len(boxes) / 400, 1)
    smallest_unit = max(extent.max() / (_MAX_SIDE * room), np.sqrt(extent.prod() / (_MAX_AREA * room)), 1)
    unit = max(_word_height(sizes), float(smallest_unit))
    x, y = ((middle - middle.min(axis=0)) / unit).T
    half_width, half_height = (sizes / unit / 2).T
    tilt = _best_slope(np.stack([y, y + half_height]), x, _TILTS, needed_gain=1.08)
    edges = np.stack([x - half_width, x, x + half_width]) + tilt * y
    shear = _best_slope(edges, y, _SHEARS, needed_gain=1.25) - tilt
    linear = np.array([[1, -shear], [-tilt, 1]]) * np.array(zoom)[:, None] / unit
    # An upright box around a tilted word is larger than the word.
    sizes = np.maximum(sizes - sizes[:, ::-1] * np.abs([shear / 2, tilt]), sizes / 2) * np.array(zoom) / unit
    middle = middle @ linear.T
    shift = MARGIN - (middle - sizes / 2).min(axis=0)
    framed = np.concatenate([middle - sizes / 2, middle + sizes / 2], axis=1) + np.tile(shift, 2)
    return Frame(np.column_stack([linear, shift]), framed.astype(np.float32), unit)


def _word_height(sizes: Floats) -> float:
    """The mean height of the middling words, weighted so that dots, dashes and long phrases count for little."""
    width, height = sizes[np.argsort(sizes[:, 1], kind="stable")].T.astype(np.float64)
    weight = np.cumsum(np.minimum(width, 4 * height) * np.minimum(width, height) + 1e-6)
    return float(np.interp(np.linspace(0.35, 0.7, 8) * weight[-1], weight, height).mean())


def _best_slope(
    positions: NDArray[np.float64], along: NDArray[np.float64], slopes: NDArray[np.float64], needed_gain: float
) -> float:
    """The slope at which `positions` [kind, word] fall into the sharpest lines, or 0 if it is hardly better."""
    if len(along) < 8:
        return 0.0
    bins = (positions[None] - slopes[:, None, None] * along) * 8  # [slope, kind, word]
    bins = (bins - bins.min(axis=2, keepdims=True)).astype(np.int64).reshape(-1, len(along))
    length = int(bins.max()) + 3
    counts = np.bincount((bins + np.arange(len(bins))[:, None] * length).ravel(), minlength=len(bins) * length)
    profile = counts.astype(np.float32).reshape(len(slopes), -1)
    smooth = profile[:, 2:] + profile[:, 1:-1] + profile[:, :-2]
    sharpness = np.einsum("ij,ij->i", smooth, smooth) * (1 - np.abs(slopes))
    best = int(sharpness.argmax())
    return float(slopes[best]) if sharpness[best] > needed_gain * sharpness[len(slopes) // 2] else 0.0
