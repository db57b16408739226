"""A joined table runs over several pages, and an example shows one of them."""

from __future__ import annotations

from dataclasses import replace
from itertools import accumulate

from tablegraph_data.cell_words import covering_boxes
from tablegraph_data.table import Cell, Table


def part_on_page(table: Table, page: int) -> Table:
    """The rows that start on `page`, as a table of their own. A table that is not joined is returned as it is."""
    if all(part.page is None for parts in (table.cells, table.words) for part in parts):
        return table
    rows = _rows_on_page(table, page)
    kept = {number: cell for number, cell in enumerate(table.cells) if cell.row in rows}
    cells = [_cell_on_page(cell, rows, page) for cell in kept.values()]
    # A correction shifts the links, so a word that names another page's cell may still lie in one of these.
    links: dict[int | None, int | None] = dict.fromkeys(range(len(table.cells)))
    links.update((old, new) for new, old in enumerate(kept))
    for word in reversed(table.words):  # the text of a row that runs on ends with words that this page lacks
        if (word.page or table.page) > page and (index := links.get(word.cell)) is not None:
            cells[index].text = cells[index].text.removesuffix(" " + word.text)
    shown = [word for word in table.words if (word.page or table.page) == page]
    words = [
        replace(word, cell=links.get(word.cell, word.cell), page=None)
        for word, covering in zip(shown, covering_boxes(shown, [cell.box for cell in cells]), strict=True)
        if word.cell is None or word.cell in kept or covering is not None
    ]
    if page == table.page:
        return replace(table, cells=cells, words=words)
    return Table(cells, words, page, confidence=table.confidence)


def _rows_on_page(table: Table, page: int) -> range:
    """A cell that was added in a correction has neither box nor page, so it goes with its row or the one above."""
    starts: dict[int, int] = {}
    for cell in table.cells:
        if cell.box or cell.page:
            own_page = cell.page or table.page
            starts[cell.row] = min(own_page, starts.get(cell.row, own_page))
    pages = accumulate((starts.get(row, table.page) for row in range(table.shape[0])), max)
    rows = [row for row, own_page in enumerate(pages) if own_page == page]
    return range(rows[0], rows[-1] + 1) if rows else range(0)


def _cell_on_page(cell: Cell, rows: range, page: int) -> Cell:
    part = replace(cell, row=cell.row - rows.start, rowspan=min(cell.rowspan, rows.stop - cell.row), page=None)
    is_overleaf = cell.page not in (None, page)  # its row runs on, and its text starts only on the next page
    return replace(part, text="", box=None) if is_overleaf else part
