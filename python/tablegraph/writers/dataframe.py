"""A table as a pandas DataFrame."""

from __future__ import annotations

from collections.abc import Sequence

import pandas as pd

from tablegraph.writers.grid import header_texts
from tablegraph_data.table import Table


def table_to_dataframe(table: Table, rows: Sequence[Sequence[object]]) -> pd.DataFrame:
    """`rows` has the value of each slot of the grid."""
    header = header_texts(table)
    levels = [texts for texts in header if any(texts)]
    columns = pd.MultiIndex.from_arrays(levels) if len(levels) > 1 else levels[0] if levels else None
    return pd.DataFrame(rows[len(header) :], columns=columns)
