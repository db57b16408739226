"""The table that extraction returns, and the loading of stored results."""

from __future__ import annotations

import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import tablegraph_data.table
from tablegraph.options import checked_decimal
from tablegraph.writers.csv import table_to_csv
from tablegraph.writers.document import DocumentTables
from tablegraph.writers.doubts import bracketed_asides, undecided_figures
from tablegraph.writers.grid import text_rows, with_spans_filled
from tablegraph.writers.html import table_with_notes
from tablegraph.writers.markdown import table_to_markdown
from tablegraph_data.result_files import is_untouched_result

if TYPE_CHECKING:
    import pandas as pd


class Table(tablegraph_data.table.Table):
    """A table's cells, words, page, box, caption and notes, and the ways to write it."""

    __slots__ = ("_document",)  # no field, so that it is not compared, printed or copied into a dictionary
    _document: DocumentTables

    def to_csv(self) -> str:
        """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
        return table_to_csv(self)

    def to_html(self) -> str:
        """A `table` element with spans, a `caption` and a `thead`, and after it a paragraph for each note."""
        return table_with_notes(self)

    def to_markdown(self) -> str:
        """A pipe table between its caption and its notes. A header of several rows becomes one."""
        return table_to_markdown(self)

    def to_pandas(self, numbers: bool = False, *, decimal: str | None = None) -> pd.DataFrame:
        """The header rows name the columns, as a MultiIndex if there are several.

        Args:
            numbers: Make numbers of the figures. Otherwise every value is text.
            decimal: "." or ",". The default is the mark given to `extract`, or else the one that the document shows.
        """
        from tablegraph.writers.dataframe import table_to_dataframe  # pandas is slow to import

        if not numbers:
            return table_to_dataframe(self, text_rows(self))
        from tablegraph.writers.numbers import find_numbers, value_rows

        document = getattr(self, "_document", None) or DocumentTables([self])
        found = find_numbers(self, replace(document, decimal=checked_decimal(decimal)) if decimal else document)
        messages = undecided_figures(found.undecided, 'decimal="." or decimal=","'), bracketed_asides(found.asides)
        for message in filter(None, messages):
            warnings.warn(message, stacklevel=2)
        return table_to_dataframe(self, value_rows(self, found))

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        return self.to_html()


def load(path: str | os.PathLike[str], *, decimal: str | None = None, fill_spans: bool = False) -> list[Table]:
    """The tables of a JSON result, corrected or not, or of a label.

    Args:
        path: The JSON file.
        decimal: The decimal mark for `to_pandas(numbers=True)`, "." or ",". The default is what the tables show.
        fill_spans: Make a cell of each slot that a spanning cell covers, with the same text.
    """
    return finished_tables(replace(stored_document(Path(path)), decimal=checked_decimal(decimal)), fill_spans)


def stored_document(path: Path) -> DocumentTables:
    """The tables that have cells. Raises InputError where a correction has broken a grid."""
    from tablegraph.links import link_stored_words  # extraction should not pay for these imports
    from tablegraph_data.label_schema import read_label_file

    label_file = read_label_file(path)
    tables, is_corrected = label_file.tables(), not is_untouched_result(path)
    for number, table in enumerate(tables):
        if table.cells and is_corrected:
            link_stored_words(table, label_file.origin_of(number))
    return DocumentTables([table for table in tables if table.cells], pages=label_file.pages, is_corrected=is_corrected)


def finished_tables(document: DocumentTables, fill_spans: bool) -> list[Table]:
    """Each knows its document, which may show its decimal mark."""
    tables = [Table(**vars(with_spans_filled(table) if fill_spans else table)) for table in document.tables]
    for table in tables:
        table._document = document
    return tables
