"""HTML tables with spans and a `thead`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from html import escape

from tablegraph.writers.grid import header_row_count, title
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
    return f"<table>\n{content}</table>\n"


def document(tables: Iterable[Table], count: int) -> Iterator[str]:
    yield _PAGE_START
    for number, table in enumerate(tables, 1):
        if count > 1:
            yield f"<h2>{title(number, table)}</h2>\n"
        yield table_to_html(table)
    yield "</body>\n</html>\n"
