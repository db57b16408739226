"""Pipe tables as GitHub renders them. They have no spans and exactly one header row."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from tablegraph.writers.grid import text_rows, title
from tablegraph_data.table import Table

_ENTITY_START = re.compile(r"&(?=#?\w+;)")
_ESCAPES = str.maketrans({"<": "&lt;", "~": "&#126;", **{mark: "\\" + mark for mark in "\\`*_[]|"}})


def _escaped(text: str) -> str:
    text = _ENTITY_START.sub("&amp;", " ".join(text.split())).translate(_ESCAPES)
    return text.replace("$", "\\$") if text.count("$") > 1 else text  # a pair would enclose mathematics


def table_to_markdown(table: Table) -> str:
    rows = [[_escaped(text) for text in row] for row in text_rows(table)]
    if rows:
        rows.insert(1, ["---"] * len(rows[0]))
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def document(tables: Iterable[Table], count: int) -> Iterator[str]:
    for number, table in enumerate(tables, 1):
        if count > 1:
            yield "\n" * (number > 1) + f"## {title(number, table)}\n\n"
        yield table_to_markdown(table)
