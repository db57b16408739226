"""Cuts a labelled table out of its page."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from tablegraph_data.table import Box, Example, Table

MARGIN_PIXELS = 12


def move_boxes(table: Table, move: Callable[[float, float, float, float], Box]) -> None:
    for word in table.words:
        word.box = move(*word.box)
    for cell in table.cells:
        cell.box = cell.box and move(*cell.box)
    table.box = table.box and move(*table.box)
    table.caption_box = table.caption_box and move(*table.caption_box)
    table.notes_box = table.notes_box and move(*table.notes_box)


def crop_to_table(example: Example, largest_share: float = 1.0) -> None:
    """Leaves the image whole if the table takes more than `largest_share` of it."""
    table = example.table
    # A correction may have added cells and words beyond the table's own box.
    given = [table.box, *(cell.box for cell in table.cells), *(word.box for word in table.words)]
    boxes = np.array([box for box in given if box is not None])
    left, top = (boxes[:, :2].min(axis=0) - MARGIN_PIXELS).clip(0).astype(int).tolist()
    right, bottom = (boxes[:, 2:].max(axis=0) + MARGIN_PIXELS).astype(int).tolist()
    crop = example.image[top:bottom, left:right]
    if crop.size <= largest_share * example.image.size:
        example.image = crop.copy()
        move_boxes(table, lambda x0, y0, x1, y1: (x0 - left, y0 - top, x1 - left, y1 - top))
