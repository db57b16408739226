"""Goes by a found table's text to take off a caption or note inside its frame, and to part stacked tables."""

from __future__ import annotations

import re
from itertools import pairwise

from tablegraph_data.table import Cell, Table, Word

_CAPTION = re.compile(r"(?i:table(au)?|tab\.|tabell[ae]|tabla|cuadro|exhibit|表)\s*([A-Z]{0,2}[-.]?\d|[IVX]+\b)")
_NOTE = re.compile(r"(?i)(sources?|notes?|quellen?|fuentes?|fonte)\s*:\s*\S")
MOST_NOTE_ROWS = 5
FEWEST_ROWS_APART = 3


def filled_rows(table: Table) -> list[list[Cell]]:
    """For each row, the cells with text that start in it."""
    rows: list[list[Cell]] = [[] for _ in range(table.shape[0])]
    for cell in table.cells:
        if cell.text:
            rows[cell.row].append(cell)
    return rows


def wording(row: list[Cell]) -> str:
    """A row's text, for comparing: without case, spaces and cell borders."""
    return "".join("".join(cell.text for cell in row).casefold().split())


def words_of_parts(table: Table) -> list[list[Word]]:
    """The words of each table that this one really holds; most often, all its words as one part."""
    rows = filled_rows(table)
    texts = [" ".join(cell.text for cell in row) for row in rows]
    start, stop = 0, len(rows)
    if stop > 2 and len(rows[0]) <= 2 and _CAPTION.match(texts[0]) and not _CAPTION.match(texts[1]):
        start = 1
    for index in range(stop - 1, max(start + 1, stop - MOST_NOTE_ROWS - 1), -1):
        if len(rows[index]) >= table.shape[1]:
            break
        if _NOTE.match(texts[index]):
            stop = index
    cuts = [start]
    heading = wording(rows[start])
    if all(cell.header for cell in rows[start]) and sum(map(str.isalpha, heading)) >= 8:
        for index in range(start, stop - FEWEST_ROWS_APART + 1):
            if index >= cuts[-1] + FEWEST_ROWS_APART and wording(rows[index]) == heading:
                cuts.append(index)
    return [
        [word for word in table.words if word.cell is not None and top <= table.cells[word.cell].row < bottom]
        for top, bottom in pairwise([*cuts, stop])
    ]
