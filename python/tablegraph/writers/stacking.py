"""The rows of many tables in one file. Each row says its file, page and table, and like headers share their columns."""

from __future__ import annotations

import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import IO

from tablegraph.writers.csv import rows_to_csv
from tablegraph.writers.document import DocumentTables
from tablegraph.writers.grid import column_names, header_row_count, text_rows
from tablegraph.writers.spool import Spool
from tablegraph_data.table import Table

ORIGIN_COLUMNS = ("file", "page", "table")


@dataclass
class Block:
    """A table's rows below its header."""

    document: DocumentTables
    table: Table
    number: int  # among the document's tables, from 1
    names: tuple[str, ...]  # of its columns, spelt as they were first seen
    first_row: int

    def origins(self) -> list[tuple[str, int, int]]:
        """The file, page and table of each row. The rows of a joined table keep their own pages."""
        pages = {cell.row: cell.page for cell in self.table.cells if cell.page}
        name = self.document.name.encode(errors="backslashreplace").decode()
        rows = range(self.first_row, self.table.shape[0])
        return [(name, pages.get(row, self.table.page), self.number) for row in rows]

    def records(self, grid: Sequence[Sequence[object]]) -> list[dict[str, object]]:
        """Its rows of `grid`, after their origins, by the names of the columns."""
        rows = zip(self.origins(), grid[self.first_row :], strict=True)
        return [dict(zip(ORIGIN_COLUMNS + self.names, (*origin, *values), strict=True)) for origin, values in rows]


def blocks(documents: Iterable[DocumentTables]) -> Iterator[Block]:
    """One for each table that has cells."""
    spellings: dict[str, str] = {}
    headers: set[tuple[str, ...]] = set()
    for document in documents:
        for number, table in enumerate(document.tables, 1):
            if not table.cells:
                continue
            names, first_row = column_names(table), header_row_count(table)
            if names:
                headers.add(tuple(map(_key, names)))
            elif tuple(map(_key, top := text_rows(table)[0])) in headers:  # an earlier table shows it to be a header
                names, first_row = top, 1
            if first_row == table.shape[0]:  # all header, as a list of names and values may be: keep it as rows
                names, first_row = [], 0
            distinct = _distinct(names or [""] * table.shape[1])
            spelt = tuple(spellings.setdefault(_key(name), name) for name in distinct)
            yield Block(document, table, number, spelt, first_row)


def write_jsonl(documents: Iterable[DocumentTables], file: IO[bytes]) -> None:
    """One object a row, with the printed text."""
    for block in blocks(documents):
        for row in block.records(text_rows(block.table)):
            file.write(json.dumps(row, ensure_ascii=False).encode(errors="replace") + b"\n")


def write_csv(documents: Iterable[DocumentTables], file: IO[bytes]) -> None:
    """One header names every column, so the rows wait on disk until the last table has been seen."""
    columns = dict.fromkeys(ORIGIN_COLUMNS)
    with closing(Spool[list[dict[str, object]]]()) as spool:
        for block in blocks(documents):
            columns.update(dict.fromkeys(block.names))
            spool.append(block.records(text_rows(block.table)))
        file.write(rows_to_csv([columns]).encode(errors="replace"))
        for records in spool:
            rows = ([str(record.get(name, "")) for name in columns] for record in records)
            file.write(rows_to_csv(rows).encode(errors="replace"))


def _key(name: str) -> str:
    """Headers differ in letter case, spaces and a closing point from one scan to the next."""
    return "".join(name.casefold().split()).rstrip(".:")


def _distinct(names: list[str]) -> list[str]:
    taken, distinct = set(ORIGIN_COLUMNS), []
    for place, given in enumerate(names, 1):
        plain = given if _key(given) else f"column {place}"
        offers = itertools.chain([plain], (f"{plain} ({number})" for number in itertools.count(2)))
        distinct.append(next(name for name in offers if _key(name) not in taken))
        taken.add(_key(distinct[-1]))
    return distinct
