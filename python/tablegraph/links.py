"""Keeps each word linked to the cell that holds its text, after a person has corrected that text."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeVar

from tablegraph_data.cell_words import assign_by_overlap
from tablegraph_data.checks.corrections import follow_corrections
from tablegraph_data.checks.grid import check_grid, drop_covered_cells, require_within_limits
from tablegraph_data.problems import DataError
from tablegraph_data.table import Cell, Table, Word

Part = TypeVar("Part", Cell, Word)


def link_stored_words(table: Table, origin: str) -> None:
    """For a label, or a result that may have been edited. Raises DataError where the cells make no grid."""
    require_within_limits(table, origin)
    if all(word.cell is None for word in table.words):
        assign_by_overlap(table)
    else:
        _relink(table, origin)
    drop_covered_cells(table, origin)  # a cell that was widened in an editor may lie over emptied ones
    if problems := check_grid(table, origin):
        raise DataError(*problems)
    if not any(cell.text for cell in table.cells):  # a label may leave the text to its words
        for cell, words in zip(table.cells, _words_by_cell(table), strict=True):
            cell.text = " ".join(word.text for word in words).strip()


def follow_typing(table: Table, origin: str) -> None:
    """Puts each word in the cell that its text was moved to, and spells it as it was retyped."""
    _relink(table, origin)
    for cell, words in zip(table.cells, _words_by_cell(table), strict=True):
        _respell(words, cell.text)


def _relink(table: Table, origin: str) -> None:
    """Makes the words follow the cells' text, which stays as it is."""
    parts: list[Cell | Word] = [*table.cells, *table.words]
    page_height = max((part.box[3] for part in parts if part.box), default=0)

    def below_earlier_pages(part: Part) -> Part:  # or the parts of a joined table would lie on top of each other
        if part.box is None:
            return replace(part)
        x0, y0, x1, y1 = part.box
        drop = ((part.page or table.page) - table.page) * page_height
        return replace(part, box=(x0, y0 + drop, x1, y1 + drop))

    cells, words = [*map(below_earlier_pages, table.cells)], [*map(below_earlier_pages, table.words)]
    follow_corrections(replace(table, cells=cells, words=words), origin)
    # Text that was moved to where its word lies looks just like an edited link, for which the text gives way.
    if reverted := {number for number, cell in enumerate(cells) if cell.text != table.cells[number].text}:
        words = [replace(word, cell=None) if word.cell in reverted else word for word in words]
        follow_corrections(replace(table, cells=[*map(below_earlier_pages, table.cells)], words=words), origin)
    for word, linked in zip(table.words, words, strict=True):
        word.cell = linked.cell if 0 <= (linked.cell or 0) < len(cells) else None


def _words_by_cell(table: Table) -> list[list[Word]]:
    words: list[list[Word]] = [[] for _ in table.cells]
    for word in table.words:
        if word.cell is not None:
            words[word.cell].append(word)
    return words


def _respell(words: list[Word], text: str) -> None:
    """Only where it is plain which word each part of the text corrects: there is one part for each."""
    parts = text.split()
    if len(parts) != len(words) or any(len(word.text.split()) != 1 for word in words):
        return
    misread = [word for word in words if word.text not in parts]
    retyped = [part for part in parts if all(word.text != part for word in words)]
    if len(misread) == len(retyped):
        for word, part in zip(misread, retyped, strict=True):
            word.text, word.confidence = part, 1.0
