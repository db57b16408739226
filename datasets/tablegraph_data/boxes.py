"""What labels and files of words share when their boxes are fitted to an image."""

from __future__ import annotations

import numpy as np

from tablegraph_data.geometry import Boxes
from tablegraph_data.table import Image

MAX_STRAY_SHARE = 0.2
ALWAYS_ALLOWED_STRAYS = 2


def clamp_boxes(boxes: Boxes, width: float, height: float) -> Boxes:
    """Finite, the right way round, and inside the image."""
    corners = np.sort(np.nan_to_num(boxes).reshape(-1, 2, 2), axis=1)  # [box, corner, axis]
    return corners.clip(0, (width, height)).reshape(-1, 4)


def count_inverted(boxes: Boxes) -> int:
    """How many boxes end before they start."""
    return int((boxes[:, 2:] < boxes[:, :2]).any(axis=1).sum())


def is_more_than_strays(count: int, total: int) -> bool:
    """Whether so many bad boxes show that all of them were made in another way."""
    return count == total or count > max(ALWAYS_ALLOWED_STRAYS, MAX_STRAY_SHARE * total)


def has_ink(patch: Image, contrast: int) -> bool:
    """Whether its darkest and lightest pixels are `contrast` grey levels apart."""
    return patch.size > 0 and int(patch.max()) - int(patch.min()) >= contrast


def count_blank(boxes: Boxes, image: Image, contrast: int) -> int:
    """How many boxes lie on bare paper. A pixel around each counts too, or a solid dash would look bare."""
    windows = clamp_boxes(boxes + (-1, -1, 2, 2), *image.shape[::-1]).astype(int)
    return sum(not has_ink(image[y0:y1, x0:x1], contrast) for x0, y0, x1, y1 in windows.tolist())
