"""HTML tables with spans, a `caption` and a `thead`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from html import escape

from tablegraph.writers.document import DocumentTables
from tablegraph.writers.grid import header_row_count
from tablegraph_data.table import Cell, Table

_PAGE_START = """<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<title>Tables</title>
<style>table { border-collapse: collapse } td, th { border: 1px solid #999; padding: 2px 8px }</style>
</head>
<body>
"""


def _element(cell: Cell, attributes: str) -> str:
    tag = "th" if cell.header else "td"
    if cell.rowspan > 1:
        attributes += f' rowspan="{cell.rowspan}"'
    if cell.colspan > 1:
        attributes += f' colspan="{cell.colspan}"'
    return f"<{tag}{attributes}>{escape(cell.text, quote=False)}</{tag}>"


def table_to_html(table: Table, attributes: Callable[[int], str] = lambda index: "") -> str:
    """`attributes` gives further markup for the opening tag of the cell at an index."""
    row_count, column_count = table.shape
    elements = [["<td></td>"] * column_count for _ in range(row_count)]  # a label may leave empty cells out
    for index, cell in enumerate(table.cells):
        for row, col in cell.slots():
            elements[row][col] = ""
        elements[cell.row][cell.col] = _element(cell, attributes(index))
    rows = [f"<tr>{''.join(row)}</tr>\n" for row in elements]
    header_rows = header_row_count(table)
    groups = {"thead": rows[:header_rows], "tbody": rows[header_rows:]}
    content = "".join(f"<{tag}>\n{''.join(group)}</{tag}>\n" for tag, group in groups.items() if group)
    caption = f"<caption>{escape(table.caption, quote=False)}</caption>\n" if table.caption else ""
    return f"<table>\n{caption}{content}</table>\n"


def table_with_notes(table: Table) -> str:
    """The notes follow the `table` element, where no program takes them for a row."""
    notes = [f'<p class="notes">{escape(line, quote=False)}</p>\n' for line in (table.notes or "").splitlines()]
    return table_to_html(table) + "".join(notes)


def html_text(document: DocumentTables) -> Iterator[str]:
    """A whole page, piece by piece."""
    yield _PAGE_START
    for place, table in document.placed_tables():
        if len(document.tables) > 1:
            yield f"<h2>{place}</h2>\n"
        yield table_with_notes(table)
    yield "</body>\n</html>\n"
