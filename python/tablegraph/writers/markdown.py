"""Pipe tables as GitHub renders them. They have no spans and exactly one header row."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tablegraph.writers.document import DocumentTables
from tablegraph.writers.grid import column_names, header_row_count, text_rows
from tablegraph_data.table import Table

_ENTITY_START = re.compile(r"&(?=#?\w+;)")
_BLOCK_START = re.compile(r"^(?:[0-9]+(?=[.)](?: |$))|(?=[-+#>=]))")  # of a list, a heading or a quotation
_ESCAPES = str.maketrans({"<": "&lt;", "~": "&#126;", **{mark: "\\" + mark for mark in "\\`*_[]|"}})


def _escaped(text: str) -> str:
    text = _ENTITY_START.sub("&amp;", " ".join(text.split())).translate(_ESCAPES)
    return text.replace("$", "\\$") if text.count("$") > 1 else text  # a pair would enclose mathematics


def _paragraphs(text: str | None) -> list[str]:
    return [_BLOCK_START.sub(r"\g<0>\\", _escaped(line)) + "\n" for line in (text or "").splitlines() if line.strip()]


def table_to_markdown(table: Table) -> str:
    """Between its caption and its notes. With no header, the first row stands in for one."""
    rows = text_rows(table)
    if header_rows := header_row_count(table):
        rows[:header_rows] = [column_names(table)]
    if rows:
        rows.insert(1, ["---"] * len(rows[0]))
    grid = "".join(f"| {' | '.join(map(_escaped, row))} |\n" for row in rows)
    return "\n".join([*_paragraphs(table.caption), grid, *_paragraphs(table.notes)])


def markdown_text(document: DocumentTables) -> Iterator[str]:
    """Where there are several tables, a heading gives the page of each."""
    for index, (place, table) in enumerate(document.placed_tables()):
        if len(document.tables) > 1:
            yield "\n" * (index > 0) + f"## {place}\n\n"
        yield table_to_markdown(table)
