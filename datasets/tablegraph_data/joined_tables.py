"""A joined table runs over several pages, and an example shows one of them."""

from __future__ import annotations

from dataclasses import replace
from itertools import accumulate

from tablegraph_data.table import Table


def part_on_page(table: Table, page: int) -> Table:
    """The rows that `page` shows, as a table of their own."""
    if all(part.page is None for parts in (table.cells, table.words) for part in parts):
        return table
    # A cell that was added in a correction names no page, so the rows decide.
    named = {cell.row: cell.page for cell in table.cells if cell.page}
    row_pages = accumulate((named.get(row, table.page) for row in range(table.shape[0])), max)
    rows = [row for row, own_page in enumerate(row_pages) if own_page == page]
    first, end = (rows[0], rows[-1] + 1) if rows else (0, 0)
    kept = {number: cell for number, cell in enumerate(table.cells) if first <= cell.row < end}
    links: dict[int | None, int | None] = dict.fromkeys([None, *range(len(table.cells))])
    links.update((old, new) for new, old in enumerate(kept))
    cells = [
        replace(cell, row=cell.row - first, rowspan=min(cell.rowspan, end - cell.row), page=None)
        for cell in kept.values()
    ]
    words = [
        replace(word, cell=links.get(word.cell, word.cell), page=None)
        for word in table.words
        if (word.page or table.page) == page
    ]
    if page == table.page:
        return replace(table, cells=cells, words=words)
    return Table(cells, words, page, confidence=table.confidence)
