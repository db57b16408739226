"""A table as a pandas DataFrame of text."""

from __future__ import annotations

import pandas as pd

from tablegraph.writers.grid import header_row_count, text_rows
from tablegraph_data.table import Table


def table_to_dataframe(table: Table) -> pd.DataFrame:
    rows = text_rows(table)
    header_rows = header_row_count(table)
    for cell in table.cells:
        if cell.row < header_rows:  # a spanning heading names every column below it
            for _, col in cell.slots():
                rows[cell.row][col] = cell.text
    if header_rows > 1:
        return pd.DataFrame(rows[header_rows:], columns=pd.MultiIndex.from_arrays(rows[:header_rows]))
    return pd.DataFrame(rows[header_rows:], columns=rows[0] if header_rows else None)
