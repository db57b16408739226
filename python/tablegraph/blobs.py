"""Connected pieces of a mask, and the small array operations that reading words and finding tables share."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph_data.table import Image

Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Boxes = NDArray[np.int32]  # [box, 4]: x0, y0, x1, y1, the ends excluded


class Blobs:
    """The connected pieces of a mask. Blob `i` has the value `i + 1` in `labels`."""

    def __init__(self, mask: NDArray) -> None:
        count, labels = cv2.connectedComponents(mask.view(np.uint8), connectivity=8)
        self.labels: NDArray = labels
        # Ink is sparse, so measuring its pixels alone is several times faster than OpenCV's statistics.
        self._pixels = np.flatnonzero(mask.view(bool))
        self._owners: NDArray = self.labels.ravel()[self._pixels] - 1
        rows, columns = np.divmod(self._pixels.astype(np.int32), mask.shape[1])
        self.x0, self.x1 = _extents(columns, self._owners, count - 1)
        self.y0, self.y1 = _extents(rows, self._owners, count - 1)
        self.width, self.height = self.x1 - self.x0, self.y1 - self.y0
        self.area = np.bincount(self._owners, minlength=count - 1)
        self.centre, self.middle = self.x0 + self.width // 2, self.y0 + self.height // 2
        self.boxes: Boxes = np.stack([self.x0, self.y0, self.x1, self.y1], axis=1)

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


def _extents(places: NDArray, owners: NDArray, count: int) -> tuple[NDArray, NDArray]:
    first, last = np.full(count, np.iinfo(np.int32).max, np.int32), np.zeros(count, np.int32)
    np.minimum.at(first, owners, places)
    np.maximum.at(last, owners, places)
    return first, last + 1


def morph(image: NDArray, operation: int, width: float, height: float) -> Image:
    """A morphological operation with a rectangle, made odd so that nothing shifts."""
    kernel = np.ones((int(height) | 1, int(width) | 1), np.uint8)
    return np.asarray(cv2.morphologyEx(image.view(np.uint8), operation, kernel, borderType=cv2.BORDER_REPLICATE))


def enclose(boxes: Boxes) -> tuple[int, int, int, int]:
    x0, y0, x1, y1 = boxes.T.tolist()
    return min(x0), min(y0), max(x1), max(y1)


def paint(shape: tuple[int, ...], boxes: NDArray) -> Image:
    """A mask with the boxes filled."""
    canvas = np.zeros(shape, np.uint8)
    for x0, y0, x1, y1 in np.maximum(boxes, 0).astype(int).tolist():
        canvas[y0:y1, x0:x1] = 1
    return canvas


def groups(keys: NDArray) -> Iterator[Indices]:
    """The positions that share each key."""
    order = np.argsort(keys, kind="stable")
    if len(order):
        yield from np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)
