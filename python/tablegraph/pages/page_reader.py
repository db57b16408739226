"""Reads the tables of one page, with words from the user, from the text layer or from OCR."""

from __future__ import annotations

import logging
from dataclasses import replace
from statistics import fmean

import numpy as np

from tablegraph.ocr import WordReader
from tablegraph.pages import orientation, soundness
from tablegraph.pages.finding import find_tables
from tablegraph.pages.levelling import level
from tablegraph.pages.page import Page, TextLayer, check_word_count
from tablegraph.pages.rows import words_of_parts
from tablegraph.pages.view import View
from tablegraph.structure import StructureModel
from tablegraph_data.geometry import Boxes, centred_in
from tablegraph_data.table import Box, Cell, Table, Word, box_array

STAMP_SHARE = 0.1  # characters in the text layer for each letter on the page
UPRIGHT_CONFIDENCE = 0.92  # OCR that is this sure on average was not reading upside down
ILLEGIBLE_CONFIDENCE = 0.7  # below this, reading the other way up is worth a try whatever a sample says
FEWEST_TO_TURN = 4  # characters; a lone 7 reads just as well as L
FEWEST_ILLEGIBLE_WORDS = 20  # fewer are bits of a picture; more may be a table in a script that OCR cannot read

logger = logging.getLogger(__name__)


class PageReader:
    def __init__(self, structure: StructureModel, reader: WordReader) -> None:
        self._structure = structure
        self._reader = reader

    def read(self, page: Page, given: list[Word] | None, cropped: bool) -> list[Table]:
        """Boxes, of `given` and of the result, are in the page's units."""
        view = View(page.image, np.diag([page.scale, page.image.shape[0] / page.size[1], 1]))
        if given is not None:
            return self._from_given(view, given, page, cropped) if given else []
        if page.text is not None:
            turned = view.turned(page.text.turns)
            # A scan may carry a stamp or a page number as text, which says nothing about how the scan lies.
            if page.text.length > STAMP_SHARE * len(turned.sketch.letters):
                return self._from_text(level(turned), page.text, page, cropped)
        return self._from_scan(orientation.by_ink(view), page, cropped)

    def _from_given(self, view: View, words: list[Word], page: Page, cropped: bool) -> list[Table]:
        view = orientation.by_words(view, words, self._reader, cropped)
        tables = []
        for region in _regions(view, cropped):
            crop = view.cropped(region)
            originals, placed = _place(words, crop, everything=crop is view)
            tables += self._finish(self._structure.predict(crop.image, placed), view, crop, page, originals)
        return tables

    def _from_text(self, view: View, text: TextLayer, page: Page, cropped: bool) -> list[Table]:
        regions = _regions(view, cropped)
        words = text.read_words() if len(regions) else []
        return [table for region in regions for table in self._from_layer(view, region, words, page)]

    def _from_scan(self, view: View, page: Page, cropped: bool) -> list[Table]:
        def read(view: View) -> list[Table]:
            return [table for region in _regions(view, cropped) for table in self._from_ink(view, region, page)]

        tables = read(view)
        confidence = _text_confidence(tables)
        too_short_to_tell = 0 < sum(len(word.text) for table in tables for word in table.words) < FEWEST_TO_TURN
        if confidence > UPRIGHT_CONFIDENCE or too_short_to_tell:
            return tables
        if (tables and confidence < ILLEGIBLE_CONFIDENCE) or self._reader.is_upside_down(view.image):
            return max(tables, read(view.turned(2)), key=_text_confidence)
        return tables

    def _from_layer(self, view: View, region: Boxes, words: list[Word], page: Page) -> list[Table]:
        crop = view.cropped(region)
        originals, placed = _place(words, crop, everything=False)
        placed = soundness.visible(placed, crop.image)
        phrases = view.sketch.phrases[centred_in(view.sketch.phrases, region)] - np.tile(region[:2].clip(0), 2)
        if not soundness.are_sound(placed, phrases, crop.image):
            logger.info("page %d: a table's text layer is missing or garbled, so it is read by OCR.", page.number)
            return self._from_ink(view, region, page)
        return self._finish(self._structure.predict(crop.image, placed), view, crop, page, originals)

    def _from_ink(self, view: View, region: Boxes, page: Page) -> list[Table]:
        check_word_count(len(view.sketch.phrases), page.number)
        crop = view.cropped(region)
        table = self._reader.read_table(crop.image, self._structure.predict)
        is_picture = len(table.words) < FEWEST_ILLEGIBLE_WORDS and _text_confidence([table]) < ILLEGIBLE_CONFIDENCE
        return [] if is_picture and crop is not view else self._finish(table, view, crop, page, {})

    def _finish(self, table: Table, view: View, crop: View, page: Page, originals: dict[Box, Box]) -> list[Table]:
        tables = [table] if table.cells else []
        if tables and crop is not view:
            tables = [part for part in self._parted(table, crop) if min(part.shape) >= 2]
        return [_on_page(table, crop, page, originals) for table in tables]

    def _parted(self, table: Table, crop: View) -> list[Table]:
        """Each part is read anew, and may part again: without its caption, a table's header shows better."""
        parts = words_of_parts(table)
        if len(parts[0]) == len(table.words):
            return [table]
        return [
            part for words in parts if words for part in self._parted(self._structure.predict(crop.image, words), crop)
        ]


def _text_confidence(tables: list[Table]) -> float:
    return fmean([word.confidence for table in tables for word in table.words] or [0])


def _regions(view: View, cropped: bool) -> Boxes:
    return view.bounds[None] if cropped else find_tables(view)


def _place(words: list[Word], crop: View, everything: bool) -> tuple[dict[Box, Box], list[Word]]:
    """The words that lie in the crop, in its coordinates, and the box on the page that each new box stands for."""
    if everything and crop.is_input:
        return {}, words
    boxes = crop.from_input(box_array(words).astype(np.float64))
    chosen = np.flatnonzero(centred_in(boxes, crop.bounds) | everything).tolist()
    placed = [replace(words[index], box=tuple(box)) for index, box in zip(chosen, boxes[chosen].tolist(), strict=True)]
    return {word.box: words[index].box for word, index in zip(placed, chosen, strict=True)}, placed


def _on_page(table: Table, crop: View, page: Page, originals: dict[Box, Box]) -> Table:
    """The table with every box in the page's units. Words that came with a box get that very box back."""
    table.page = page.number
    if crop.is_input:
        return table
    parts: list[Table | Cell | Word] = [table, *table.cells, *table.words]
    boxes = crop.to_input(np.array([part.box for part in parts])).clip(0, np.tile(page.size, 2)).round(2)
    for part, box in zip(parts, boxes.tolist(), strict=True):
        part.box = originals.get(part.box, tuple(box)) if isinstance(part, Word) else tuple(box)
    return table
