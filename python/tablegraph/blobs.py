"""Connected pieces of a mask, and the small array operations that reading words and finding tables share."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph.arrays import ragged_range
from tablegraph_data.geometry import Flags
from tablegraph_data.table import Image

Indices = NDArray[np.intp]
PixelBoxes = NDArray[np.int32]  # [box, 4]: x0, y0, x1, y1, the ends excluded

_SMALL_BOX = 150  # pixels; it is quicker to set those of all smaller boxes at once


class Blobs:
    """The connected pieces of a mask. Blob `i` has the value `i + 1` in `labels`."""

    def __init__(self, mask: NDArray) -> None:
        count, labels = cv2.connectedComponents(mask.view(np.uint8), connectivity=8)
        self.labels: NDArray = labels
        # Ink is sparse, so measuring its runs alone is several times faster than OpenCV's statistics.
        is_ink, width = mask if mask.dtype == bool else mask > 0, mask.shape[1]
        changes = np.empty((len(mask), width + 1), bool)
        changes[:, 0], changes[:, -1] = is_ink[:, 0], is_ink[:, -1]
        np.not_equal(is_ink[:, 1:], is_ink[:, :-1], out=changes[:, 1:-1])
        starts, ends = np.flatnonzero(changes).astype(np.int32).reshape(-1, 2).T
        rows = starts // np.int32(width + 1)
        self._starts, self._lengths = starts - rows, ends - starts
        self._run_owners: NDArray = labels.ravel()[self._starts].astype(np.intp) - 1
        columns = self._starts - rows * np.int32(width)
        self.x0, self.x1 = _extents(columns, columns + self._lengths, self._run_owners, count - 1)
        self.y0, self.y1 = _extents(rows, rows + 1, self._run_owners, count - 1)
        self.width, self.height = self.x1 - self.x0, self.y1 - self.y0
        self.area = np.bincount(self._run_owners, self._lengths, count - 1).astype(np.intp)
        self.centre, self.middle = self.x0 + self.width // 2, self.y0 + self.height // 2
        self.boxes: PixelBoxes = np.stack([self.x0, self.y0, self.x1, self.y1], axis=1)

    @cached_property
    def _pixels(self) -> Indices:
        return ragged_range(self._starts, self._lengths)

    @cached_property
    def _owners(self) -> Indices:
        return np.repeat(self._run_owners, self._lengths)

    def __len__(self) -> int:
        return len(self.area)

    def window(self, index: int) -> tuple[slice, slice]:
        return slice(self.y0[index], self.y1[index]), slice(self.x0[index], self.x1[index])

    def mask(self, chosen: Flags) -> Flags:
        """The pixels of the chosen blobs."""
        mask = np.zeros(self.labels.shape, bool)
        mask.ravel()[self._pixels] = chosen[self._owners]
        return mask

    def overlap(self, mask: NDArray) -> Indices:
        """How many pixels of each blob lie in the mask."""
        return np.bincount(self._owners[mask.view(bool).ravel()[self._pixels]], minlength=len(self))

    def peak(self, image: Image) -> Image:
        """The image's highest value in each blob."""
        peaks = np.zeros(len(self), np.uint8)
        np.maximum.at(peaks, self._owners, image.ravel()[self._pixels])
        return peaks


def _extents(starts: NDArray, ends: NDArray, owners: NDArray, count: int) -> tuple[NDArray, NDArray]:
    first, last = np.full(count, np.iinfo(np.int32).max, np.int32), np.zeros(count, np.int32)
    np.minimum.at(first, owners, starts)
    np.maximum.at(last, owners, ends)
    return first, last


def morph(image: NDArray, operation: int, width: float, height: float) -> Image:
    """A morphological operation with a rectangle, made odd so that nothing shifts."""
    kernel = np.ones((int(height) | 1, int(width) | 1), np.uint8)
    return np.asarray(cv2.morphologyEx(image.view(np.uint8), operation, kernel, borderType=cv2.BORDER_REPLICATE))


def enclose(boxes: PixelBoxes) -> tuple[int, int, int, int]:
    x0, y0, x1, y1 = boxes.T.tolist()
    return min(x0), min(y0), max(x1), max(y1)


def paint(shape: tuple[int, ...], boxes: NDArray) -> Image:
    """A mask with the boxes filled."""
    canvas = np.zeros(shape, np.uint8)
    x0, y0, x1, y1 = np.clip(boxes, 0, shape[::-1] * 2).astype(np.intp).T
    width, height = np.maximum(x1 - x0, 0), np.maximum(y1 - y0, 0)
    is_small = width * height < _SMALL_BOX
    for left, top, right, bottom in np.stack([x0, y0, x1, y1], axis=1)[~is_small].tolist():
        canvas[top:bottom, left:right] = 1
    height *= is_small
    starts = ragged_range(y0, height) * shape[1] + np.repeat(x0, height)
    canvas.ravel()[ragged_range(starts, np.repeat(width, height))] = 1
    return canvas


def inked_rows(mask: NDArray) -> Indices:
    """The rows with any ink, and one blank row after each run of them. Labelling these alone takes half the time."""
    is_inked = np.asarray(mask.max(axis=1) > 0)
    return np.flatnonzero(is_inked | np.append(True, is_inked[:-1]))


def labels_at(mask: Image, y: Indices, x: Indices) -> Indices:
    """Adds these points to the mask, and gives each a label above 0 that connected ones share."""
    mask[y, x] = 1
    rows = inked_rows(mask)
    return np.asarray(cv2.connectedComponents(mask[rows], connectivity=4)[1][rows.searchsorted(y), x], np.intp)


def groups(keys: NDArray) -> Iterator[Indices]:
    """The positions that share each key."""
    order = np.argsort(keys, kind="stable")
    if len(order):
        yield from np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)
