"""Joins the parts of a table that runs over several pages."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from rapidfuzz.distance import Levenshtein

from tablegraph.postprocess.captions import filled_rows, wording
from tablegraph_data.table import Cell, Table

AnyTable = TypeVar("AnyTable", bound=Table)

MOST_HEADER_ROWS = 6
FEWEST_SHARED_LABELS = 6
LEAST_LIKENESS = 0.85  # OCR seldom reads a header the same way twice
MOST_COLUMN_DRIFT = 0.06  # of the table's width


def join_tables(tables: Iterable[AnyTable]) -> list[AnyTable]:
    """Appends a page's first table to the last one of the page before, where it continues it.

    A table has one page, so the cells that come from later pages have no box and no words.
    """
    joined: list[AnyTable] = []
    first: Table | None = None
    last: Table | None = None
    row_count = 0
    for table in tables:
        repeated = None if first is None or last is None else _continuation(first, last, table)
        if repeated is None:
            first, row_count = table, table.shape[0]
            joined.append(replace(table, cells=list(table.cells)))
        else:
            shift, row_count = row_count - repeated, row_count - repeated + table.shape[0]
            body = [cell for cell in table.cells if cell.row >= repeated]
            joined[-1].cells += [replace(cell, row=cell.row + shift, header=False, box=None) for cell in body]
        last = table
    return joined


def _continuation(first: Table, last: Table, table: Table) -> int | None:
    """How many header rows of the `first` part this one repeats, or None if it does not continue the `last`."""
    if table.page != last.page + 1 or table.shape[1] != first.shape[1] or not table.cells:
        return None
    head, rows = filled_rows(first), filled_rows(table)
    labels = _labels(rows)
    if len(set(labels)) >= FEWEST_SHARED_LABELS and labels == _labels(filled_rows(last)):
        return None  # the next table of a series, with the same rows and other figures
    repeated = 0
    while repeated < min(len(head) - 1, len(rows) - 1, MOST_HEADER_ROWS) and _is_repeat(head[repeated], rows[repeated]):
        repeated += 1
    # A first body row that happens to be the same on both pages is data, and stays.
    repeated = min(repeated, max(1, _header_rows(first), _header_rows(table)))
    if repeated:
        is_cut = any(cell.row < repeated < cell.row + cell.rowspan for cell in table.cells)
        return None if is_cut or repeated < min(_header_rows(first), _header_rows(table)) else repeated
    # The network tends to call any first row a header, so figures where the body has figures overrule it.
    is_data = _figures(rows[0]) == _figures(filled_rows(last)[-1]) != _figures(head[0])
    return 0 if (is_data or not _header_rows(table)) and _columns_match(last, table) else None


def _is_repeat(header: list[Cell], row: list[Cell]) -> bool:
    """Alike in its letters and equal in its digits: "Sales 2023" does not repeat "Sales 2024"."""
    first, second = wording(header), wording(row).replace("(continued)", "").replace("continued", "")
    same_digits = [*filter(str.isdigit, first)] == [*filter(str.isdigit, second)]
    return bool(first) and same_digits and Levenshtein.normalized_similarity(first, second) >= LEAST_LIKENESS


def _labels(rows: list[list[Cell]]) -> list[str]:
    return [wording(row[:1]) for row in rows]


def _header_rows(table: Table) -> int:
    return max((cell.row + cell.rowspan for cell in table.cells if cell.header), default=0)


def _figures(row: list[Cell]) -> set[int]:
    """The columns in which the row has more digits than letters."""
    return {cell.col for cell in row if sum(map(str.isdigit, cell.text)) > sum(map(str.isalpha, cell.text))}


def _columns_match(first: Table, second: Table) -> bool:
    """Whether the columns lie alike, allowing for facing pages with different margins."""
    ours, theirs = _column_ends(first), _column_ends(second)
    if not first.box or not (shared := ours.keys() & theirs.keys()):
        return True
    drifts = [ours[column] - theirs[column] for column in shared]
    return max(drifts) - min(drifts) < 2 * MOST_COLUMN_DRIFT * (first.box[2] - first.box[0])


def _column_ends(table: Table) -> dict[int, float]:
    """The table's left edge, under -1, and each column's right one."""
    ends = {cell.col + cell.colspan - 1: cell.box[2] for cell in table.cells if cell.box}
    return ends | {-1: table.box[0]} if table.box else ends
