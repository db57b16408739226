"""What every format needs to know about a table's layout."""

from __future__ import annotations

from collections import Counter

from tablegraph_data.table import Table


def text_rows(table: Table) -> list[list[str]]:
    """A spanning cell's text stands in its first slot alone, so that no figure is counted twice."""
    row_count, column_count = table.shape
    rows = [[""] * column_count for _ in range(row_count)]
    for cell in table.cells:
        rows[cell.row][cell.col] = cell.text
    return rows


def header_row_count(table: Table) -> int:
    """The leading rows in which most of the text is header, as far as no cell spans from them into the body."""
    header_lead: Counter[int] = Counter()
    cut_by_span: set[int] = set()
    for cell in table.cells:
        cut_by_span.update(range(cell.row + 1, cell.row + cell.rowspan))
        if cell.text:
            for row in range(cell.row, cell.row + cell.rowspan):
                header_lead[row] += 1 if cell.header else -1
    count = 0
    while header_lead[count] > 0:
        count += 1
    while count in cut_by_span:
        count -= 1
    return count


def title(number: int, table: Table) -> str:
    return f"Table {number} (page {table.page})"
