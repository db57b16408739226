"""Taking boxes from the crop that was read back to the page."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tablegraph.io.page import Page
from tablegraph.preprocess.view import View
from tablegraph_data.geometry import map_boxes
from tablegraph_data.table import Box, Table, Word, box_array


def words_on_view(words: list[Word], source: View, target: View) -> list[Word]:
    """Words in the pixels of `source`, with their boxes in those of `target`. One may be a crop of the other."""
    boxes = map_boxes(box_array(words), target.matrix @ np.linalg.inv(source.matrix))
    return [replace(word, box=tuple(box)) for word, box in zip(words, boxes.tolist(), strict=True)]


def move_to_page(table: Table, crop: View, page: Page, given: list[Word] | None) -> Table:
    """The table with every box in the page's units. A `given` word gets its very own box back."""
    table.page = page.number
    if crop.is_input:
        return table
    slots = [(part, "box") for part in (table, *table.cells, *table.words)]
    slots += [(table, name) for name in ("caption_box", "notes_box") if getattr(table, name)]
    originals: dict[Box, Box] = {}
    if given:
        originals = {placed.box: word.box for word, placed in zip(*crop.place(given, everything=True), strict=True)}
    boxes = np.array([getattr(*slot) for slot in slots])
    for (part, name), box in zip(
        slots, crop.to_input(boxes).clip(0, np.tile(page.size, 2)).round(2).tolist(), strict=True
    ):
        setattr(part, name, originals.get(part.box, tuple(box)) if isinstance(part, Word) else tuple(box))
    return table
