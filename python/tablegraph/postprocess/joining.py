"""Joins the parts of a table that runs over several pages."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from typing import TypeVar

from tablegraph.postprocess.continuation import Continuation, continuation
from tablegraph_data.table import Box, Cell, Table

AnyTable = TypeVar("AnyTable", bound=Table)


def join_tables(tables: Iterable[AnyTable]) -> list[AnyTable]:
    """Appends a page's first table to the last one of the page before, where it continues it.

    Cells and words from later pages keep their boxes, and name their page. The given tables are not changed.
    """
    joined: list[AnyTable] = []
    parts: list[AnyTable] = []  # of the last table, in its columns
    widest: Table | None = None  # the part that showed where all of them lie
    row_count = 0  # of the last table; asking for its shape would visit every cell once a page
    for table in tables:
        fit = None if widest is None else continuation(parts[0], widest, parts[-1], table)
        if widest is None or fit is None:
            joined.append(_in_columns(table, list(range(table.shape[1])), table.shape[1]))
            parts, widest, row_count = [table], table, table.shape[0]
            continue
        count = max(len(fit.places), len(fit.earlier_places))
        if count > len(fit.earlier_places):
            joined[-1], *parts = (_in_columns(part, fit.earlier_places, count) for part in [joined[-1], *parts])
            widest = table
        parts.append(_in_columns(table, fit.places, count))
        _append(joined[-1], row_count - 1, parts[-1], fit)
        row_count += table.shape[0] - fit.repeated - fit.is_row_split
    return joined


def _in_columns(table: AnyTable, places: list[int], count: int) -> AnyTable:
    """A copy with each column moved to its place among `count`, and with empty cells in the others."""
    cells = [
        replace(cell, col=places[cell.col], colspan=places[cell.col + cell.colspan - 1] - places[cell.col] + 1)
        for cell in table.cells
    ]
    if count > len(places):
        by_slot = {slot: cell for cell in cells for slot in cell.slots()}
        for row, column in product(range(table.shape[0]), range(count)):
            if (row, column) not in by_slot:
                nearest = by_slot.get((row, min(places, key=lambda place: abs(place - column))), Cell(row, column))
                box = _edge(nearest.box, is_left=column < nearest.col)
                cells.append(replace(nearest, row=row, col=column, rowspan=1, colspan=1, text="", box=box))
    order = sorted(range(len(cells)), key=lambda index: (cells[index].row, cells[index].col))
    moved = {old: new for new, old in enumerate(order)}
    words = [replace(word, cell=None if word.cell is None else moved[word.cell]) for word in table.words]
    return replace(table, cells=[cells[index] for index in order], words=words)


def _edge(box: Box | None, is_left: bool) -> Box | None:
    """A column that is empty on a page takes no room there."""
    return box and ((box[0], box[1], box[0], box[3]) if is_left else (box[2], box[1], box[2], box[3]))


def _append(whole: Table, last_row: int, part: Table, fit: Continuation) -> None:
    shift = last_row + 1 - fit.repeated - fit.is_row_split
    above = {} if not fit.is_row_split else _cells_in_row(whole, last_row)
    moved: dict[int | None, int | None] = {None: None}
    for index, cell in enumerate(part.cells):
        if cell.row < fit.repeated:
            continue
        if cell.row + shift > last_row or cell.col not in above:  # a label may leave empty cells out
            moved[index] = len(whole.cells)
            whole.cells.append(replace(cell, row=cell.row + shift, header=False, page=part.page))
        else:
            moved[index] = above[cell.col]
            _run_on(whole.cells[above[cell.col]], replace(cell, page=part.page))
    whole.words += [replace(word, cell=moved[word.cell], page=part.page) for word in part.words if word.cell in moved]
    if part.notes and part.notes not in (whole.notes or ""):
        whole.notes = f"{whole.notes}\n{part.notes}" if whole.notes else part.notes


def _cells_in_row(table: Table, row: int) -> dict[int, int]:
    """The index of the cell that covers each column of the last row."""
    reaching = ((index, cell) for index, cell in enumerate(table.cells) if cell.row + cell.rowspan > row)
    return {column: index for index, cell in reaching for column in range(cell.col, cell.col + cell.colspan)}


def _run_on(cell: Cell, rest: Cell) -> None:
    """A cell that lies on two pages has the box where its text starts."""
    if rest.text and not cell.text:
        cell.box, cell.page = rest.box, rest.page
    if rest.text and cell.confidence is not None and rest.confidence is not None:
        cell.confidence = min(cell.confidence, rest.confidence)
    cell.text = f"{cell.text} {rest.text}".strip()
