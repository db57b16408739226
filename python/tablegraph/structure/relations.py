"""The three relations between words: same cell, same row and same column."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tablegraph_data.table import Table

RELATIONS = ("cell", "row", "column")


def word_spans(table: Table) -> NDArray[np.int32]:
    """[relation, word, 2]: the first and last cell, row and column that each word is in; -1 if it is in no cell."""
    cells = [
        (index, index, cell.row, cell.row + cell.rowspan - 1, cell.col, cell.col + cell.colspan - 1)
        for index, cell in enumerate(table.cells)
    ]
    spans = np.array([*cells, (-1,) * 6], np.int32)[[-1 if word.cell is None else word.cell for word in table.words]]
    return spans.reshape(-1, 3, 2).swapaxes(0, 1)


def overlapping(spans: NDArray[np.integer]) -> NDArray[np.bool_]:
    """[..., item, item] for inclusive spans [..., item, 2]."""
    reaches = spans[..., :, None, 0] <= spans[..., None, :, 1]
    return reaches & reaches.swapaxes(-1, -2)
