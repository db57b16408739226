"""A table's caption and notes.

The detector marks them by their shape, and cannot read. So the lines next to a table are read as well, and one that
begins "Table 3." or "Source:" settles what it is.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import chain, compress
from typing import TYPE_CHECKING

import numpy as np

from tablegraph.detection import Region
from tablegraph.preprocess.view import View
from tablegraph.structure.text import join_words, reading_order
from tablegraph_data.geometry import Boxes, centred_in, centres, hull, padded, shared_length
from tablegraph_data.table import Box, Table, Word, box_array

if TYPE_CHECKING:
    from tablegraph.io.pdf.text_layer import TextLayer

TABLE_WORD = r"(?i:tab(?:le|leau|ell?[ae]?|la)?|cuadro|exhibit|таблица|表)"
# "Table 3 shows that" is prose, so no small letter may follow the number.
_CAPTION = re.compile(TABLE_WORD + r"\.?\s*(?>[A-Z]{0,3}[-–.]?\s?\d[\d.\-–]*[a-z]?|[IVX]+\b)(?!,?\s*[a-z])")
_NOTE_WORD = r"(?i:sources?|notes?|quellen?|fuentes?|fonte|notas?|abbreviations?)"
_NOTE = re.compile(_NOTE_WORD + r"\s*[:.]")
_LABEL = re.compile(f"{TABLE_WORD}|{_NOTE_WORD}")

# Lengths are in letter heights.
_FIRST_GAP, _LINE_GAP = 4.0, 1.3  # from a table to the text next to it, and between the lines of that
_MOST_LINES = 4
_OVERHANG = 6.0  # beside a table, where its caption's number may hang
_MARGIN = 0.5


def read_caption_and_notes(
    page: View,
    region: Region,
    regions: Sequence[Region],
    read: Callable[[Box], list[Word]],
    layer: TextLayer | None,
) -> tuple[list[Word], list[Word]]:
    """The words of each. `read` gives those in a box, and all is in the pixels of `page`.

    Where a `layer` lists all of the page's text, unmarked lines are read only if it shows a label in them.
    """
    marked = [np.array(box) for box in (region.caption, region.notes) if box]
    sides: list[list[list[Word]]] = []
    for direction in (-1, 1):
        own = [box for box in marked if (centres(box)[1] < centres(np.array(region.box))[1]) == (direction < 0)]
        boxes = own + _lines_beyond(page, region, regions, own, direction)
        box = hull(np.array(boxes)).clip(0).round() if boxes else None
        if box is None or (layer and not own and not _LABEL.search(layer.glance(page.to_input(box[None])[0]))):
            sides.append([])
        else:
            sides.append(_text_lines(read(tuple(box.tolist()))))
    above, below = sides
    words = [*chain(*above, *below)]
    caption, notes = (
        [*compress(words, centred_in(box_array(words).astype(float), np.array(box)))] if box else []
        for box in (region.caption, region.notes)
    )
    starts = [index for index, line in enumerate(above) if _CAPTION.match(join_words(line))]
    first_below = join_words(below[0]) if below else ""
    if starts:
        caption = [*chain(*above[starts[-1] :])]
    elif _CAPTION.match(first_below):
        caption = [*chain(*below)]
    if _NOTE.match(first_below):
        notes = [*chain(*below)]
    return caption, [word for word in notes if word not in caption]


def _text_lines(words: list[Word]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    for word in (words[index] for index in reading_order(words)):
        if not lines or word.box[1] + word.box[3] > 2 * max(other.box[3] for other in lines[-1]):
            lines.append([])
        lines[-1].append(word)
    return lines


def _lines_beyond(
    page: View, region: Region, regions: Sequence[Region], marked: list[Boxes], direction: int
) -> list[Boxes]:
    """The paragraph above (-1) or below (1) a table, or that goes on from its `marked` text, unless it is another's."""
    unit, phrases, table = page.components.unit, page.components.phrases, np.array(region.box)
    others = np.array([other.box for other in regions if other is not region]).reshape(-1, 4)
    reached = hull(np.array([table, *marked]))
    is_ahead = direction * (centres(phrases)[:, 1] - table[2 + direction]) > 0
    phrases = phrases[is_ahead & (shared_length(phrases, table, 0) > -_OVERHANG * unit * bool(marked))]
    phrases = phrases[~centred_in(phrases[:, None], others).any(axis=1)]
    is_beside = shared_length(phrases, reached, 1) > _MARGIN * unit
    lines: list[Boxes] = [hull(phrases[is_beside])] if marked and is_beside.any() else []
    phrases = phrases[~is_beside]
    while len(phrases) and len(lines) < _MOST_LINES:
        gaps = -shared_length(phrases, reached, 1)
        if gaps.min() > unit * (_LINE_GAP if lines or marked else _FIRST_GAP):
            break
        in_line = shared_length(phrases, phrases[gaps.argmin()], 1) > 0.3 * unit
        in_line[gaps.argmin()] = True
        lines.append(hull(phrases[in_line]))
        reached, phrases = hull(np.array([reached, lines[-1]])), phrases[~in_line]
    if lines and not marked:
        text = hull(np.array(lines))
        rivals = others[shared_length(others, text, 0) > 0]
        if (shared_length(rivals, text, 1) > shared_length(table, text, 1)).any():
            return []
    return [padded(line, 3 * _MARGIN * unit, _MARGIN * unit) for line in lines]


def add_caption_and_notes(table: Table, caption: Sequence[Word], notes: Sequence[Word]) -> None:
    """Words of the table's crop that are in no cell join them, by whether they stand above it, so that none is lost."""
    assert table.box is not None
    strays = [word for word in table.words if word.cell is None]
    is_above = centres(box_array(strays))[:, 1] < table.box[1]
    table.caption, table.caption_box = _passage([*caption, *compress(strays, is_above)])
    table.notes, table.notes_box = _passage([*notes, *compress(strays, ~is_above)])


def _passage(words: list[Word]) -> tuple[str | None, Box | None]:
    text = join_words([words[index] for index in reading_order(words)])
    return (text, tuple(hull(box_array(words).astype(float)).tolist())) if text else (None, None)
