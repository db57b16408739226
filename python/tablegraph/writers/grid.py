"""What every format needs to know about a table's layout."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from tablegraph_data.table import Cell, Table

Slot = tuple[int, int]  # row and column

UNSURE_BELOW = 0.8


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
    top = min(header_lead, default=0)  # the rows above have no text, as when a title was deleted
    count = top if header_lead[top] > 0 else 0
    while header_lead[count] > 0:
        count += 1
    while count in cut_by_span:
        count -= 1
    return count


def header_texts(table: Table) -> list[list[str]]:
    """The header rows, in which a heading stands over each column that it spans."""
    column_count = table.shape[1]
    rows = [[""] * column_count for _ in range(header_row_count(table))]
    for cell in table.cells:
        if cell.row < len(rows):
            rows[cell.row][cell.col : cell.col + cell.colspan] = [cell.text] * cell.colspan
    return rows


def column_names(table: Table) -> list[str]:
    """Each column's headings from the top down, as one text. A table with no header has no names."""
    columns = zip(*header_texts(table), strict=True)
    return [" ".join(" ".join(dict.fromkeys(headings)).split()) for headings in columns]


def with_spans_filled(table: Table) -> Table:
    """Each slot of a spanning cell becomes a cell of its own, with the same text."""
    cells: list[Cell] = []
    first_slots: dict[int | None, int] = {}
    for index, cell in enumerate(table.cells):
        first_slots[index] = len(cells)
        cells += [replace(cell, row=row, col=col, rowspan=1, colspan=1) for row, col in cell.slots()]
    words = [replace(word, cell=first_slots.get(word.cell)) for word in table.words]
    return replace(table, cells=cells, words=words)


def is_unsure(cell: Cell) -> bool:
    """A label's cell has no confidence, and is sure."""
    return cell.confidence is not None and cell.confidence < UNSURE_BELOW
