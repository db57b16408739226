"""Cuts a labelled table out of its page."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from tablegraph_data.geometry import Boxes, hull, padded
from tablegraph_data.table import Box, Example, Table

MARGIN_PIXELS = 12
MIN_MARGIN_PIXELS = 2


def move_boxes(table: Table, move: Callable[[float, float, float, float], Box]) -> None:
    """Puts every box of the table through `move`, in place."""
    for word in table.words:
        word.box = move(*word.box)
    for cell in table.cells:
        cell.box = cell.box and move(*cell.box)
    table.box = table.box and move(*table.box)
    table.caption_box = table.caption_box and move(*table.caption_box)
    table.notes_box = table.notes_box and move(*table.notes_box)


def content_box(table: Table) -> Box | None:
    """The hull of the cells and of their words."""
    boxes = [cell.box for cell in table.cells if cell.box] + [word.box for word in table.words if word.cell is not None]
    return tuple(hull(np.array(boxes, np.float64)).tolist()) if boxes else None


def crop_to_table(example: Example, largest_share: float = 1.0) -> None:
    """Leaves the image whole if the table takes more than `largest_share` of it."""
    _crop(example, padded(_extent(example.table), MARGIN_PIXELS, MARGIN_PIXELS), largest_share)


def crop_between(example: Example, neighbours: list[Box]) -> None:
    """Crops to the table, with a margin that stops short of the neighbouring words."""
    extent, boxes = _extent(example.table), np.array(neighbours, np.float64).reshape(-1, 4)
    gaps = np.hstack([extent[:2] - boxes[:, 2:], boxes[:, :2] - extent[2:]])  # [word, side]
    margins = np.full(4, float(MARGIN_PIXELS))
    np.minimum.at(margins, gaps.argmax(axis=1), gaps.max(axis=1))  # each word lies on the side where it is farthest
    _crop(example, extent + margins.clip(MIN_MARGIN_PIXELS) * (-1, -1, 1, 1))


def _extent(table: Table) -> Boxes:
    # A correction may have added cells and words beyond the table's own box.
    given = [table.box, *(cell.box for cell in table.cells), *(word.box for word in table.words)]
    return hull(np.array([box for box in given if box is not None], np.float64))


def _crop(example: Example, window: Boxes, largest_share: float = 1.0) -> None:
    left, top, right, bottom = window.clip(0).astype(int).tolist()
    crop, table = example.image[top:bottom, left:right], example.table
    if crop.size <= largest_share * example.image.size:
        example.image = crop.copy()
        table.caption_box = table.notes_box = None  # they are left behind on the page
        move_boxes(table, lambda x0, y0, x1, y1: (x0 - left, y0 - top, x1 - left, y1 - top))
