"""Labels of a sideways or upside-down page are in its own coordinates; training needs the table upright."""

from __future__ import annotations

import numpy as np

from tablegraph_data.cropping import move_boxes
from tablegraph_data.problems import Problem
from tablegraph_data.table import Example, Table

# Which way rows and then columns advance on the image, and the anticlockwise quarter turns that set it upright.
_QUARTER_TURNS = {("left", "down"): 1, ("up", "left"): 2, ("right", "up"): 3}
_MIRRORED = {
    ("right", "down"): "`row` and `col` seem to be swapped. Swap them back.",
    ("up", "right"): "Measure boxes from the top of the image, not from its bottom as PDF does.",
}


def turn_upright(example: Example) -> list[Problem]:
    """Turns the image and its boxes in place. A mirrored grid is a mistake in the label, and is reported."""
    directions = _directions(example.table)
    if directions in _MIRRORED:
        found = f"rows that run {directions[0]}"
        return [Problem(example.origin, "cells", "rows that run down the image", found, _MIRRORED[directions])]
    for _ in range(_QUARTER_TURNS.get(directions, 0)):
        _turn_anticlockwise(example)
    return []


def _turn_anticlockwise(example: Example) -> None:
    width = example.image.shape[1]
    example.image = np.ascontiguousarray(np.rot90(example.image))
    move_boxes(example.table, lambda x0, y0, x1, y1: (y0, width - x1, y1, width - x0))


def _directions(table: Table) -> tuple[str, str]:
    """From a linear fit of the cells' places on the image to their places in the grid."""
    boxes = {word.cell: word.box for word in table.words if word.cell is not None}
    boxes = boxes or {number: cell.box for number, cell in enumerate(table.cells) if cell.box is not None}
    places = np.array([(table.cells[number].row, table.cells[number].col, 1) for number in boxes], np.float64)
    corners = np.array(list(boxes.values()))
    steps, _, rank, _ = np.linalg.lstsq(places, corners[:, :2] + corners[:, 2:])
    return (_direction(*steps[0]), _direction(*steps[1])) if rank == 3 else ("down", "right")


def _direction(across: float, down: float) -> str:
    if abs(across) > abs(down):
        return "right" if across > 0 else "left"
    return "down" if down > 0 else "up"
