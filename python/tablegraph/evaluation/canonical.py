"""Removes the differences between two tables that labellers disagree on and readers do not mind."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tablegraph_data.table import Table

EMPTY = -1
_FEWEST_LEADER_DOTS = 3
_PLAIN_PUNCTUATION = {
    **dict.fromkeys([*range(0x2010, 0x2015), 0x2212], "-"),
    **dict.fromkeys([0x2018, 0x2019], "'"),
    **dict.fromkeys([0x201C, 0x201D], '"'),
}


@dataclass(frozen=True, slots=True)
class CanonicalCell:
    """A cell with text, on the rows and columns that are kept."""

    rows: range
    columns: range
    text: str
    index: int  # into the cells of the table that it came from


@dataclass(frozen=True, slots=True)
class CanonicalGrid:
    """A table as it is compared."""

    cells: list[CanonicalCell]  # those with text, row by row
    owners: NDArray[np.int64]  # [row, column]: an index into `cells`, or EMPTY


@lru_cache(maxsize=1 << 16)
def canonical_text(text: str) -> str:
    """Text without white space, typographic dashes and quotes, or a trailing dot leader."""
    text = "".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_PUNCTUATION).split())
    stem = text.rstrip(".")
    return stem if stem and len(text) - len(stem) >= _FEWEST_LEADER_DOTS else text


def _renumber(start: int, span: int, kept: list[int]) -> range:
    return range(bisect_left(kept, start), bisect_left(kept, start + span))


def canonicalise(table: Table) -> CanonicalGrid:
    """Keep the rows and columns in which some text starts. A title alone in its row is one column wide."""
    written = [(index, cell, text) for index, cell in enumerate(table.cells) if (text := canonical_text(cell.text))]
    kept_rows = sorted({cell.row for _, cell, _ in written})
    kept_columns = sorted({cell.col for _, cell, _ in written})
    row_ranges = [_renumber(cell.row, cell.rowspan, kept_rows) for _, cell, _ in written]
    cells_in_row = Counter(row for rows in row_ranges for row in rows)

    cells = []
    for (index, cell, text), rows in zip(written, row_ranges, strict=True):
        columns = _renumber(cell.col, cell.colspan, kept_columns)
        if columns.start == 0 and cells_in_row[rows.start] == 1:
            columns = range(1)
        cells.append(CanonicalCell(rows, columns, text, index))
    cells.sort(key=lambda cell: (cell.rows.start, cell.columns.start))

    owners = np.full((len(kept_rows), len(kept_columns)), EMPTY, np.int64)
    for number, placed in enumerate(cells):
        owners[placed.rows.start : placed.rows.stop, placed.columns.start : placed.columns.stop] = number
    return CanonicalGrid(cells, owners)
