"""Extraction from top to bottom: open, straighten, find, read the words, structure, finish."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from tablegraph.detection import Detector, Region
from tablegraph.hints import Hints
from tablegraph.io.documents import Source, open_document
from tablegraph.io.page import Page, check_word_count, page_numbers
from tablegraph.io.visible_words import visible_words
from tablegraph.io.word_files import WordFile
from tablegraph.ocr import Ocr, is_upside_down, read_table
from tablegraph.postprocess.captions import words_of_parts
from tablegraph.preprocess import orientation
from tablegraph.preprocess.deskew import deskew
from tablegraph.preprocess.view import View
from tablegraph.structure import StructureModel
from tablegraph_data.geometry import map_boxes
from tablegraph_data.table import Box, Cell, Table, Word

STAMP_SHARE = 0.1  # characters in the text layer for each letter on the page
UPRIGHT_CONFIDENCE = 0.92  # OCR that is this sure on average was not reading upside down
ILLEGIBLE_CONFIDENCE = 0.7  # below this, reading the other way up is worth a try whatever a sample says
FEWEST_TO_TURN = 4  # characters; a lone 7 reads just as well as L
FEWEST_ILLEGIBLE_WORDS = 20  # fewer are bits of a picture; more may be a table in a script that OCR cannot read


@dataclass
class Pipeline:
    """The stages, and the order in which a document goes through them."""

    detector: Detector
    ocr: Ocr
    structure: StructureModel

    def read_document(
        self,
        source: Source,
        hints: Hints,
        word_file: WordFile | None = None,
        pages: int | Iterable[int] | None = None,
        password: str | None = None,
    ) -> Iterator[Table]:
        """The tables of the chosen pages, with boxes in the page's units: pixels, or points for a PDF."""
        with open_document(source, password) as document:
            for number in page_numbers(pages, document.page_count):
                page = document.page(number)
                given = None
                if word_file:
                    given = word_file.for_page(number, *page.size, image=page.image, rescale=page.is_pdf)
                if given != []:
                    yield from self.read_page(page, hints, given)

    def read_page(self, page: Page, hints: Hints, given: list[Word] | None = None) -> list[Table]:
        """`given` words replace both OCR and the text layer."""
        page, view = self._straighten(page, hints, given)
        tables = self._read_view(page, view, hints, given)
        if given is None and page.text is None and self._may_be_upside_down(view, tables):
            tables = max(tables, self._read_view(page, view.turned(2), hints, given), key=_text_confidence)
        return tables

    def _straighten(self, page: Page, hints: Hints, given: list[Word] | None) -> tuple[Page, View]:
        """The page, without a text layer that is not to be used, and its image with the lines running across."""
        view = View(page.image, np.diag([page.scale, page.image.shape[0] / page.size[1], 1]))
        if given is not None:
            return page, orientation.by_words(view, given, self.ocr, hints.cropped)
        if page.text is not None and hints.ocr != "always":
            turned = view.turned(page.text.turns)
            # A scan may carry a stamp or a page number as text, which says nothing about how the scan lies.
            if page.text.length > STAMP_SHARE * len(turned.components.letters):
                return page, deskew(turned)
        return replace(page, text=None), orientation.by_ink(view)

    def _read_view(self, page: Page, view: View, hints: Hints, given: list[Word] | None) -> list[Table]:
        tables = []
        for region in self._find(page, view, hints):
            box = np.array(region.box)
            crop, originals = view.cropped(box), {}
            if given is not None:
                inside, words = crop.place(given, everything=crop is view)
                originals = {word.box: original.box for word, original in zip(words, inside, strict=True)}
                table = self.structure.predict(crop.image, words)
            elif page.text and (seen := visible_words(page, view, box, self._ocr(hints))) is not None:
                table = self.structure.predict(crop.image, seen)
            else:
                check_word_count(len(view.components.phrases), page.number)
                table = read_table(self.ocr, crop.image, self.structure.predict)
                is_illegible = _text_confidence([table]) < ILLEGIBLE_CONFIDENCE
                if is_illegible and len(table.words) < FEWEST_ILLEGIBLE_WORDS and crop is not view:
                    continue
            parts = [table] if table.cells else []
            if parts and crop is not view:
                parts = [part for part in self._parted(table, crop) if min(part.shape) >= 2]
            tables += [_on_page(part, crop, page, originals) for part in parts]
        return tables

    def _find(self, page: Page, view: View, hints: Hints) -> list[Region]:
        if hints.areas:
            boxes = np.array([area.box for area in hints.areas if area.page in (None, page.number)]).reshape(-1, 4)
            return [Region(tuple(box)) for box in map_boxes(boxes, view.matrix).tolist()]
        if hints.cropped:
            return [Region(tuple(view.bounds.tolist()))]
        return [region for region in self.detector.detect(view) if region.confidence >= hints.min_confidence]

    def _ocr(self, hints: Hints) -> Ocr | None:
        return None if hints.ocr == "never" else self.ocr

    def _may_be_upside_down(self, view: View, tables: list[Table]) -> bool:
        confidence = _text_confidence(tables)
        too_short_to_tell = 0 < sum(len(word.text) for table in tables for word in table.words) < FEWEST_TO_TURN
        if confidence > UPRIGHT_CONFIDENCE or too_short_to_tell:
            return False
        return (bool(tables) and confidence < ILLEGIBLE_CONFIDENCE) or is_upside_down(self.ocr, view.image)

    def _parted(self, table: Table, crop: View) -> list[Table]:
        """Each part is read anew, and may part again: without its caption, a table's header shows better."""
        parts = words_of_parts(table)
        if len(parts[0]) == len(table.words):
            return [table]
        return [
            part for words in parts if words for part in self._parted(self.structure.predict(crop.image, words), crop)
        ]


def _text_confidence(tables: list[Table]) -> float:
    return fmean([word.confidence for table in tables for word in table.words] or [0])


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
