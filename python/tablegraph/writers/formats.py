"""Writes a document's tables in the format of a given name."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import IO

from tablegraph.writers import csv, html, markdown
from tablegraph_data.result_files import result_json
from tablegraph_data.table import Table

_TEXT_FORMATS: dict[str, Callable[[Iterable[Table], int], Iterable[str]]] = {
    "csv": csv.document,
    "json": lambda tables, count: result_json(tables),
    "html": html.document,
    "md": markdown.document,
}


def write_tables(tables: Iterable[Table], count: int, format: str, file: IO[bytes]) -> None:
    """Takes the `count` tables one at a time. Text is UTF-8."""
    if format == "xlsx":
        from tablegraph.writers.xlsx import write_workbook  # only this format should pay for the import

        write_workbook(tables, file)
    else:
        for piece in _TEXT_FORMATS[format](tables, count):
            file.write(piece.encode(errors="replace"))
