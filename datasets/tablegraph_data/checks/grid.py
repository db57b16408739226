"""Checks on the cells, and on the words' links to them."""

from __future__ import annotations

from collections.abc import Collection

from tablegraph_data.problems import Problem, unusable
from tablegraph_data.table import MAX_WORDS, Cell, Table

MAX_SLOTS = 1_000_000


def require_within_limits(table: Table, origin: str) -> None:
    """Raises DataError for a table with no cell, or one too large to check."""
    if not table.cells:
        raise unusable(origin, "cells", "at least one cell", "none", "Label the table, or remove it.")
    if len(table.words) > MAX_WORDS:
        raise unusable(origin, "words", f"at most {MAX_WORDS:,}", f"{len(table.words):,}", "Split the table.")
    rows, columns = table.shape
    require_few_slots(max(rows * columns, sum(cell.rowspan * cell.colspan for cell in table.cells)), origin)


def require_few_slots(slots: int, origin: str) -> None:
    """Raises DataError for a grid too large to lay out."""
    if slots > MAX_SLOTS:
        remedy = "Correct the cells' positions and spans, or split the table."
        raise unusable(origin, "cells", f"a grid of at most {MAX_SLOTS:,} slots", f"{slots:,}", remedy)


def is_result(table: Table) -> bool:
    """Only extraction writes confidences."""
    return any(cell.confidence is not None for cell in table.cells)


def _overlaps(cells: list[Cell]) -> dict[tuple[int, int], tuple[int, int]]:
    """Pairs of cells that overlap, each with a slot that they share."""
    owners: dict[tuple[int, int], int] = {}
    overlaps: dict[tuple[int, int], tuple[int, int]] = {}
    for number, cell in enumerate(cells):
        for slot in cell.slots():
            if (owner := owners.setdefault(slot, number)) != number:
                overlaps.setdefault((owner, number), slot)
    return overlaps


def _overlap_problem(origin: str, pair: tuple[int, int], slot: tuple[int, int], remedy: str, repaired: bool) -> Problem:
    found = f"that it overlaps cells[{pair[0]}] at row {slot[0]}, col {slot[1]}"
    return Problem(origin, f"cells[{pair[1]}]", "a place of its own", found, remedy, repaired)


def check_grid(table: Table, origin: str) -> list[Problem]:
    """One problem for each pair of cells that overlap."""
    remedy = "Correct the row, col, rowspan or colspan of one of them, or delete it."
    return [_overlap_problem(origin, pair, slot, remedy, False) for pair, slot in _overlaps(table.cells).items()]


def drop_covered_cells(table: Table, origin: str) -> list[Problem]:
    """A result fills every slot, so widening a cell in it easily leaves an empty one underneath."""
    if not is_result(table) or _dangling_words(table):
        return []
    used = {word.cell for word in table.words}
    dropped: dict[int, Problem] = {}
    for pair, slot in _overlaps(table.cells).items():
        for wide, covered in (pair, pair[::-1]):
            areas = [table.cells[number].rowspan * table.cells[number].colspan for number in (wide, covered)]
            if areas[0] > areas[1] == 1 and covered not in used and not table.cells[covered].text.strip():
                remedy = "It is empty, so it is left out. Delete it to silence this."
                dropped[covered] = _overlap_problem(origin, (wide, covered), slot, remedy, True)
    _drop_cells(table, dropped)
    return list(dropped.values())


def drop_later_pages(table: Table, origin: str) -> list[Problem]:
    """Release 0.2.0 gave the rows that it joined from later pages neither a page, nor boxes, nor words."""
    if not table.words or _dangling_words(table):
        return []
    used = {word.cell for word in table.words}
    shown = [
        cell.row + cell.rowspan
        for number, cell in enumerate(table.cells)
        if cell.box or cell.confidence is None or number in used
    ]
    end = max(shown, default=table.shape[0])
    if end == table.shape[0]:
        return []
    found = f"rows {end} to {table.shape[0] - 1} without boxes or words"
    _drop_cells(table, {number for number, cell in enumerate(table.cells) if cell.row >= end})
    remedy = "They seem to be from later pages, and are left out. To label those too, extract the file again."
    return [Problem(origin, "cells", f"the rows of page {table.page}", found, remedy, repaired=True)]


def _drop_cells(table: Table, dropped: Collection[int]) -> None:
    """No word may point at them."""
    kept = [number for number in range(len(table.cells)) if number not in dropped]
    renumbered = {old: new for new, old in enumerate(kept)}
    table.cells = [table.cells[number] for number in kept]
    for word in table.words:
        word.cell = None if word.cell is None else renumbered[word.cell]


def check_links(table: Table, origin: str) -> list[Problem]:
    """Each link must name a cell. Without words, the cells need boxes for OCR to find them in."""
    if not table.words:
        return _check_cell_boxes_suffice(table, origin)
    if all(word.cell is None for word in table.words):
        remedy = "Give each word the index of its `cell`, or give the cells boxes that cover their words."
        return [Problem(origin, "words", "words that lie in cells", "none", remedy)]
    expected = f"0 to {len(table.cells) - 1} or null"
    remedy = "It points at no cell. Give the index of its cell in `cells`, or null."
    return [
        Problem(origin, f"words[{number}].cell", expected, str(table.words[number].cell), remedy)
        for number in _dangling_words(table)
    ]


def _dangling_words(table: Table) -> list[int]:
    """Those whose link points at no cell."""
    links = {None, *range(len(table.cells))}
    return [number for number, word in enumerate(table.words) if word.cell not in links]


def _check_cell_boxes_suffice(table: Table, origin: str) -> list[Problem]:
    if all(cell.box is None for cell in table.cells):
        remedy = "Add `words`, or give the cells a `box` so that OCR can find them."
        return [Problem(origin, "words", "words or cell boxes", "neither", remedy)]
    remedy = "Without `words`, each cell with text needs its box."
    return [
        Problem(origin, f"cells[{number}].box", "a box", "none", remedy)
        for number, cell in enumerate(table.cells)
        if cell.box is None and cell.text.strip()
    ]
