"""Columns at the borders that a user gives, in place of the model's."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tablegraph.structure.frame import Floats, Frame
from tablegraph.structure.grid import Grid, distinct_spans, part_collisions
from tablegraph_data.geometry import centres, hulls_by_label

_OVERHANG = 0.5  # units by which a word may cross a border without lying across it


def with_columns(grid: Grid, borders: Sequence[float], boxes: Floats, frame: Frame) -> Grid:
    """`grid` with a column on each side of each border. `borders` and the words' `boxes` are in image pixels.

    A word goes to the column of its centre. A cell stays whole, and spans, only if one of its words lies across a
    border, if it is a title alone in its row, or if it is a spanning head above other heads.
    """
    xs, layout, middle = np.unique(borders), grid.layout, centres(boxes)
    cells, cell_of = distinct_spans(layout.spans)
    (top, bottom), (left, right) = cells.transpose(1, 2, 0)
    first = np.searchsorted(xs, np.minimum(boxes[:, 0] + _OVERHANG * frame.unit, middle[:, 0]))
    last = np.searchsorted(xs, np.maximum(boxes[:, 2] - _OVERHANG * frame.unit, middle[:, 0]))
    is_title = (np.bincount(top)[top] == 1) & (len(grid.xs) > 2)
    is_upper_head = (right > left) & (bottom + 1 < grid.header_rows())
    stays_whole = is_title | is_upper_head | (np.bincount(cell_of, last - first) > 0)
    reach = hulls_by_label(np.stack([first, first, last, last], axis=1), cell_of)[:, ::2]
    columns = np.where(stays_whole[cell_of, None], reach[cell_of], first[:, None]).astype(np.int64)

    inner = frame.matrix[0] @ np.stack(np.broadcast_arrays(xs, middle[:, 1].mean(), 1))
    framed = np.concatenate([[min(grid.xs[0], inner[0])], inner, [max(grid.xs[-1], inner[-1])]], dtype=np.float32)
    layout = replace(layout, spans=np.stack([layout.spans[:, 0], columns], axis=1))
    return Grid(part_collisions(layout), grid.ys, framed)
