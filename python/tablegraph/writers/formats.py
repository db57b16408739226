"""Writes tables in the format of a given name. Text is UTF-8."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import IO

from tablegraph.writers import stacking
from tablegraph.writers.csv import csv_text
from tablegraph.writers.document import DocumentTables, Tables
from tablegraph.writers.html import html_text
from tablegraph.writers.markdown import markdown_text
from tablegraph_data.result_files import result_json

_TEXT_FORMATS: dict[str, Callable[[DocumentTables], Iterable[str]]] = {
    "csv": csv_text,
    "json": lambda document: result_json(document.tables, document.pages, sealed=not document.is_corrected),
    "html": html_text,
    "md": markdown_text,
}


def write_tables(tables: Tables | DocumentTables, format: str, file: IO[bytes]) -> None:
    """The tables of one input, each in its own shape as far as the format allows."""
    document = tables if isinstance(tables, DocumentTables) else DocumentTables(tables)
    if format in _TEXT_FORMATS:
        for piece in _TEXT_FORMATS[format](document):
            file.write(piece.encode(errors="replace"))
    elif format == "xlsx":
        from tablegraph.writers.xlsx import write_workbook  # only this format should pay for the import

        write_workbook(document, file)
    else:
        write_stacked([document], format, file)


def write_stacked(documents: Iterable[DocumentTables], format: str, file: IO[bytes]) -> None:
    """The rows of all tables under their headers. Takes the documents one at a time."""
    if format == "xlsx":
        from tablegraph.writers.xlsx import write_stacked_workbook

        write_stacked_workbook(documents, file)
    elif format == "parquet":
        from tablegraph.writers.parquet import write_parquet

        write_parquet(documents, file)
    else:
        {"csv": stacking.write_csv, "jsonl": stacking.write_jsonl}[format](documents, file)
