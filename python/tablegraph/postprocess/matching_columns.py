"""Matches the columns of two parts of a table by where they lie on their pages."""

from __future__ import annotations

from itertools import pairwise

from tablegraph_data.table import Table

Extent = tuple[float, float]  # left and right

MOST_COLUMN_DRIFT = 0.12  # of the table's width
LEAST_FIT = 0.8  # the share of a column's text that lies within the column that it is matched with


def matched_columns(ours: Table, theirs: Table, is_header_repeated: bool) -> tuple[list[int], list[int]] | None:
    """For each of the two, the joined column of each of its own. A column that is empty on a page is missing there."""
    counts = ours.shape[1], theirs.shape[1]
    every = list(range(max(counts)))
    if counts[0] == counts[1]:
        return (every, every) if is_header_repeated or _lie_alike(ours, theirs) else None
    wide, narrow = (ours, theirs) if counts[0] > counts[1] else (theirs, ours)
    if 2 * min(counts) < max(counts) or not (places := _places_within(wide, narrow)):
        return None
    return (every, places) if wide is ours else (places, every)


def _lie_alike(first: Table, second: Table) -> bool:
    """Whether the columns end in the same places, allowing for facing pages with different margins."""
    ours, theirs = _room(first), _room(second)
    if not first.box or not second.box:
        return True
    drifts = [first.box[0] - second.box[0], *(ours[key][1] - theirs[key][1] for key in ours.keys() & theirs.keys())]
    return max(drifts) - min(drifts) < MOST_COLUMN_DRIFT * (first.box[2] - first.box[0])


def _places_within(wide: Table, narrow: Table) -> list[int] | None:
    """The wide table's column under the text of each of the narrow one's, if each has one to itself."""
    room, filled, text = _room(wide), _text_extents(wide), _text_extents(narrow)
    if not room or not filled or len(text) < narrow.shape[1]:
        return None
    extents = [text[column] for column in sorted(text)]
    for offset in (0, min(filled.values())[0] - extents[0][0], max(filled.values())[1] - extents[-1][1]):
        places = [max(room, key=lambda key: _shared(room[key], extent, offset)) for extent in extents]
        fits = (
            _shared(room[key], extent, offset) >= LEAST_FIT * (extent[1] - extent[0])
            for key, extent in zip(places, extents, strict=True)
        )
        if all(fits) and all(left < right for left, right in pairwise(places)):
            return places
    return None


def _shared(room: Extent, text: Extent, offset: float) -> float:
    return min(room[1], text[1] + offset) - max(room[0], text[0] + offset)


def _room(table: Table) -> dict[int, Extent]:
    return {cell.col: (cell.box[0], cell.box[2]) for cell in table.cells if cell.box and cell.colspan == 1}


def _text_extents(table: Table) -> dict[int, Extent]:
    extents: dict[int, Extent] = {}
    for word in table.words:
        cell = None if word.cell is None else table.cells[word.cell]
        if cell and cell.colspan == 1:
            left, right = extents.get(cell.col, (word.box[0], word.box[2]))
            extents[cell.col] = min(left, word.box[0]), max(right, word.box[2])
    return extents
