"""A joined table runs over several pages, each with boxes of its own. An example shows one of them."""

from __future__ import annotations

from dataclasses import replace
from itertools import accumulate
from typing import TypeVar

from tablegraph_data.cell_words import covering_boxes
from tablegraph_data.table import Cell, Table, Word

_Placed = TypeVar("_Placed", Cell, Word)


def with_pages_stacked(table: Table) -> Table:
    """A copy in which each page lies under the one before, so that boxes overlap only where they do on paper.

    A table that is not joined is returned as it is.
    """
    if not _is_joined(table):
        return table
    page_height = max((part.box[3] for parts in (table.cells, table.words) for part in parts if part.box), default=0)

    def lowered(part: _Placed) -> _Placed:
        if part.box is None:
            return replace(part)
        x0, y0, x1, y1 = part.box
        drop = ((part.page or table.page) - table.page) * page_height
        return replace(part, box=(x0, y0 + drop, x1, y1 + drop))

    return replace(table, cells=list(map(lowered, table.cells)), words=list(map(lowered, table.words)))


def part_on_page(table: Table, page: int) -> Table:
    """The rows that start on `page`, as a table of their own. A table that is not joined is returned as it is."""
    if not _is_joined(table):
        return table
    rows = _rows_on_page(table, page)
    kept = {number: cell for number, cell in enumerate(table.cells) if cell.row in rows}
    cells = [_cell_on_page(cell, rows, page) for cell in kept.values()]
    links: dict[int | None, int | None] = dict.fromkeys(range(len(table.cells)))
    links.update((old, new) for new, old in enumerate(kept))
    for word in reversed(table.words):  # the text of a row that runs on ends with words that this page lacks
        if (word.page or table.page) > page and (index := links.get(word.cell)) is not None:
            cells[index].text = cells[index].text.removesuffix(" " + word.text)
    shown = [word for word in table.words if (word.page or table.page) == page]
    # The words of a row that began on an earlier page are left out. But a correction shifts the links, so a word that
    # names such a cell may still lie in one of these.
    earlier = {number for number, cell in enumerate(table.cells) if cell.row < rows.start}
    words = [
        replace(word, cell=links.get(word.cell, word.cell), page=None)
        for word, covering in zip(shown, covering_boxes(shown, [cell.box for cell in cells]), strict=True)
        if word.cell not in earlier or covering is not None
    ]
    if page == table.page:
        return replace(table, cells=cells, words=words)
    return Table(cells, words, page, confidence=table.confidence)


def _is_joined(table: Table) -> bool:
    return any(part.page is not None for parts in (table.cells, table.words) for part in parts)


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
