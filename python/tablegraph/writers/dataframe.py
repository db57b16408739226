"""A table as a pandas DataFrame."""

from __future__ import annotations

from collections.abc import Sequence

import pandas as pd

from tablegraph.writers.grid import header_texts
from tablegraph_data.table import Table


def table_to_dataframe(table: Table, rows: Sequence[Sequence[object]]) -> pd.DataFrame:
    """`rows` has the value of each slot of the grid."""
    header = header_texts(table)
    columns = pd.MultiIndex.from_arrays(header) if len(header) > 1 else header[0] if header else None
    return pd.DataFrame(rows[len(header) :], columns=columns)
