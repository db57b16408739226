"""What to tell someone whose file shows no confidence, in one line for each kind of doubt."""

from __future__ import annotations

from tablegraph.writers.document import DocumentTables
from tablegraph.writers.grid import is_unsure
from tablegraph_data.table import Cell, Table

MOST_NAMED = 3
_LONGEST_QUOTE = 30  # characters


def unsure_cells(document: DocumentTables) -> str | None:
    """Names the least sure, figures first."""
    found = [
        (not any(map(str.isdigit, cell.text)), cell.confidence, _place(cell, table, number, len(document.tables)))
        for number, table in enumerate(document.tables, 1)
        for cell in table.cells
        if is_unsure(cell)
    ]
    if not found:
        return None
    named = "; ".join(place for *_, place in sorted(found)[:MOST_NAMED])
    count = "1 cell is" if len(found) == 1 else f"{len(found):,} cells are"
    return f"{count} unsure{', such as' if len(found) > MOST_NAMED else ':'} {named}."


def undecided_figures(cells: list[Cell], remedy: str) -> str | None:
    """`remedy` names the option that gives the decimal mark."""
    cause = "nothing tells whether the decimal mark is a point or a comma"
    return f"{_stay_text(cells, 'figures')}, as {cause}. {remedy} settles it." if cells else None


def bracketed_asides(cells: list[Cell]) -> str | None:
    """Of figures such as (45.2) that were not taken for negative."""
    return f"{_stay_text(cells, 'figures')}, as nothing shows that brackets mean a minus there." if cells else None


def stray_texts(cells: list[Cell]) -> str | None:
    """Of text with digits among numbers."""
    return f"{_stay_text(cells, 'cells')} in a column of numbers, which a sum will not count." if cells else None


def _stay_text(cells: list[Cell], plural: str) -> str:
    first = _quoted(cells[0])
    return f"{first} stays text" if len(cells) == 1 else f"{len(cells):,} {plural} such as {first} stay text"


def _quoted(cell: Cell) -> str:
    return repr(cell.text if len(cell.text) <= _LONGEST_QUOTE else cell.text[: _LONGEST_QUOTE - 1] + "…")


def _place(cell: Cell, table: Table, number: int, table_count: int) -> str:
    which = f"table {number}, " if table_count > 1 else ""
    return f"{_quoted(cell)} (page {cell.page or table.page}, {which}row {cell.row + 1}, column {cell.col + 1})"
