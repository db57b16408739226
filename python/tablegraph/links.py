"""Keeps each word linked to the cell that holds its text, after a person has corrected that text."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from tablegraph_data.cell_words import assign_by_overlap
from tablegraph_data.checks.corrections import follow_corrections
from tablegraph_data.checks.grid import check_grid, drop_covered_cells, require_within_limits
from tablegraph_data.problems import DataError
from tablegraph_data.table import Table, Word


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
    cells = [*map(replace, table.cells)]
    follow_corrections(replace(table, cells=cells), origin)
    # Text that was moved to where its word lies looks just like an edited link, for which the text gives way.
    if reverted := {number for number, cell in enumerate(cells) if cell.text != table.cells[number].text}:
        _unlink(table.words, lambda cell: cell in reverted)
        follow_corrections(replace(table, cells=[*map(replace, table.cells)]), origin)
    _unlink(table.words, lambda cell: not 0 <= cell < len(cells))


def _unlink(words: list[Word], is_wrong: Callable[[int], bool]) -> None:
    for word in words:
        if word.cell is not None and is_wrong(word.cell):
            word.cell = None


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
