"""Writes a document's tables in the format of a given name."""

from __future__ import annotations

from collections.abc import Iterable
from typing import IO

from tablegraph.writers import csv, html, json, markdown
from tablegraph_data.table import Table

_TEXT_FORMATS = {"csv": csv.document, "json": json.document, "html": html.document, "md": markdown.document}


def write_tables(tables: Iterable[Table], count: int, format: str, file: IO[bytes]) -> None:
    """Takes the `count` tables one at a time. Text is UTF-8."""
    if format == "xlsx":
        from tablegraph.writers.xlsx import write_workbook  # only this format should pay for the import

        write_workbook(tables, file)
    else:
        for piece in _TEXT_FORMATS[format](tables, count):
            file.write(piece.encode(errors="replace"))
