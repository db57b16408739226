"""The table that extraction returns."""

from __future__ import annotations

from typing import TYPE_CHECKING

import tablegraph_data.table
from tablegraph.writers.csv import table_to_csv
from tablegraph.writers.html import table_to_html
from tablegraph.writers.markdown import table_to_markdown

if TYPE_CHECKING:
    import pandas as pd


class Table(tablegraph_data.table.Table):
    """A table's cells, words, page and box, and the ways to write it."""

    def to_csv(self) -> str:
        """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
        return table_to_csv(self)

    def to_html(self) -> str:
        """A `table` element, with spans and a `thead`."""
        return table_to_html(self)

    def to_markdown(self) -> str:
        """A pipe table headed by the first row."""
        return table_to_markdown(self)

    def to_pandas(self) -> pd.DataFrame:
        """Every value is text. The header rows name the columns, as a MultiIndex if there are several."""
        from tablegraph.writers.dataframe import table_to_dataframe  # pandas is slow to import

        return table_to_dataframe(self)
