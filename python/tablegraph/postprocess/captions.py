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
    spans: list[tuple[int, int]] = []
    for start, stop in pairwise([0, *_inner_captions(rows, table.shape[1]), len(rows)]):
        start, stop = _without_caption_and_notes(rows, start, stop, table.shape[1])
        spans += pairwise([*_header_repeats(rows, start, stop), stop])
    return [
        [word for word in table.words if word.cell is not None and top <= table.cells[word.cell].row < bottom]
        for top, bottom in spans
    ]


def _text(row: list[Cell]) -> str:
    return " ".join(cell.text for cell in row)


def _inner_captions(rows: list[list[Cell]], columns: int) -> list[int]:
    """Captions with rows above and below. Many close together are the entries of a list of tables."""
    captions = [index for index, row in enumerate(rows) if _CAPTION.match(_text(row))]
    if any(second - first <= FEWEST_ROWS_APART for first, second in pairwise(captions)):
        return []
    inner = range(FEWEST_ROWS_APART, len(rows) - FEWEST_ROWS_APART + 1)
    return [index for index in captions if index in inner and len(rows[index]) < min(3, columns)]


def _without_caption_and_notes(rows: list[list[Cell]], start: int, stop: int, columns: int) -> tuple[int, int]:
    if (
        stop - start > 2
        and len(rows[start]) <= 2
        and _CAPTION.match(_text(rows[start]))
        and not _CAPTION.match(_text(rows[start + 1]))
    ):
        start += 1
    for index in range(stop - 1, max(start + 1, stop - MOST_NOTE_ROWS - 1), -1):
        if len(rows[index]) >= columns:
            break
        if _NOTE.match(_text(rows[index])):
            stop = index
    return start, stop


def _header_repeats(rows: list[list[Cell]], start: int, stop: int) -> list[int]:
    """`start`, and the later rows that say what its header says."""
    cuts = [start]
    heading = wording(rows[start])
    if all(cell.header for cell in rows[start]) and sum(map(str.isalpha, heading)) >= 8:
        for index in range(start, stop - FEWEST_ROWS_APART + 1):
            if index >= cuts[-1] + FEWEST_ROWS_APART and wording(rows[index]) == heading:
                cuts.append(index)
    return cuts
