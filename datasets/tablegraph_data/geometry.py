"""Arithmetic on arrays of boxes, each [x0, y0, x1, y1]."""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Boxes = NDArray[np.floating[Any]]  # [box, 4], or [4] for a single one
Lengths = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Matrix = NDArray[np.float64]  # [3, 3], acting on (x, y, 1), with pixel corners at whole numbers
Float = TypeVar("Float", bound=np.floating)
TRANSPOSED = [1, 0, 3, 2]  # indexes boxes so that x and y change places


def widths(boxes: Boxes) -> Lengths:
    return boxes[..., 2] - boxes[..., 0]


def heights(boxes: Boxes) -> Lengths:
    return boxes[..., 3] - boxes[..., 1]


def areas(boxes: Boxes) -> Lengths:
    return widths(boxes) * heights(boxes)


def centres(boxes: NDArray[Float]) -> NDArray[Float]:
    """Each as (x, y)."""
    return np.asarray((boxes[..., :2] + boxes[..., 2:]) / 2)


def hull(boxes: Boxes) -> Boxes:
    """The smallest box around all of them."""
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def padded(boxes: Boxes, across: float, down: float) -> Boxes:
    """With a margin on every side."""
    return boxes + np.array([-across, -down, across, down])


def shift(x: float, y: float) -> Matrix:
    """The mapping that adds (x, y)."""
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], np.float64)


def on_pixel_centres(matrix: Matrix) -> Matrix:
    """The same mapping as OpenCV counts."""
    return shift(-0.5, -0.5) @ matrix @ shift(0.5, 0.5)


def map_boxes(boxes: NDArray[np.floating], matrix: Matrix) -> Boxes:
    """The upright boxes around their mapped corners."""
    corners = boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]] @ matrix[:, :2].T + matrix[:, 2]  # [box, corner, 3]
    points = corners[..., :2] / corners[..., 2:]
    return np.hstack([points.min(axis=1), points.max(axis=1)])


def shared_length(first: Boxes, second: Boxes, axis: int) -> NDArray[np.float64]:
    """How far they overlap along x (0) or y (1); negative for a gap."""
    return np.minimum(first[..., axis + 2], second[..., axis + 2]) - np.maximum(first[..., axis], second[..., axis])


def shared_area(first: Boxes, second: Boxes) -> NDArray[np.float64]:
    """Of their intersection, or 0. The two broadcast, as in `shared_area(first[:, None], second)`."""
    return shared_length(first, second, 0).clip(0) * shared_length(first, second, 1).clip(0)


def centred_in(boxes: Boxes, region: Boxes) -> Flags:
    """Whether each box has its centre in the region or on its edge."""
    middle = centres(boxes)
    return np.asarray(((middle >= region[..., :2]) & (middle <= region[..., 2:])).all(axis=-1))


def hulls_by_label(boxes: Boxes, labels: NDArray[np.integer]) -> Boxes:
    """One box around each group of boxes with the same label."""
    if not len(boxes):
        return boxes
    order = np.argsort(labels)
    starts = np.unique(labels[order], return_index=True)[1]
    return np.hstack([np.minimum.reduceat(boxes[order, :2], starts), np.maximum.reduceat(boxes[order, 2:], starts)])


def merge_overlapping(boxes: Boxes) -> Boxes:
    """Replaces boxes that overlap with their hull, until none do."""
    merged = np.empty((0, 4))
    for box in boxes:
        while (meets := shared_area(merged, box) > 0).any():
            box, merged = hull(np.vstack([merged[meets], box])), merged[~meets]
        merged = np.vstack([merged, box])
    return merged
