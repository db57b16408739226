"""Extraction from top to bottom: open, straighten, find, read the words, structure, finish."""

from __future__ import annotations

import logging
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
from tablegraph.machine import one_blas_thread
from tablegraph.ocr import Ocr, is_upside_down, unread_script
from tablegraph.postprocess.captions import add_caption_and_notes, read_caption_and_notes
from tablegraph.postprocess.placing import move_to_page, words_on_view
from tablegraph.preprocess import orientation
from tablegraph.preprocess.deskew import deskew
from tablegraph.preprocess.view import View
from tablegraph.structure import StructureModel
from tablegraph_data.errors import InputError
from tablegraph_data.geometry import centred_in, map_boxes, shared_area
from tablegraph_data.table import Box, Table, Word

STAMP_SHARE = 0.1  # characters in the text layer for each letter on the page
UPRIGHT_CONFIDENCE = 0.92  # OCR that is this sure on average was not reading upside down
ILLEGIBLE_CONFIDENCE = 0.7  # below this, reading the other way up is worth a try whatever a sample says
FEWEST_TO_TURN = 4  # characters; a lone 7 reads just as well as L
DOUBTFUL = 0.8  # a table with a lower confidence is named in a message
PLAINLY_NONE = 0.15  # and one that is left out, unless its confidence is below this

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Job:
    """One page, and what the user has said of it."""

    page: Page
    hints: Hints
    given: list[Word] | None  # words that replace both OCR and the text layer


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
                if hints.areas and not hints.areas_on(number):
                    continue
                page, given = document.page(number), None
                if word_file:
                    given = word_file.for_page(number, *page.size, image=page.image, rescale=page.is_pdf)
                if given != []:
                    with one_blas_thread():
                        tables = self.read_page(page, hints, given)
                    yield from tables

    def read_page(self, page: Page, hints: Hints, given: list[Word] | None = None) -> list[Table]:
        """The tables of one page. `given` words replace both OCR and the text layer."""
        job, view = self._straighten(_Job(page, hints, given))
        is_scan = given is None and job.page.text is None
        if is_scan and hints.ocr == "never":
            logger.warning("page %d has no text layer, and OCR is turned off, so it is not read.", page.number)
            return []
        regions = self._find(job, view)
        tables = self._read_regions(job, view, regions)
        if is_scan and regions and self._may_be_upside_down(view, tables):
            other_regions = self._find(job, other := view.turned(2))
            other_tables = self._read_regions(job, other, other_regions)
            if _text_confidence(other_tables) > _text_confidence(tables):
                view, regions, tables = other, other_regions, other_tables
        _name_the_doubtful(job, view, regions, tables)
        if message := unread_script([word for table in tables for word in table.words]):
            logger.warning("page %d: %s", page.number, message)
        return tables

    def _straighten(self, job: _Job) -> tuple[_Job, View]:
        """The job, without a text layer that is not to be used, and the page's image with its lines running across."""
        page = job.page
        view = View(page.image, np.diag([page.scale, page.image.shape[0] / page.size[1], 1]), page.is_typeset)
        if job.given is not None:
            return job, orientation.by_words(view, job.given, self.ocr, job.hints.cropped)
        if page.text is not None and job.hints.ocr != "always":
            turned = view.turned(page.text.turns)
            if page.is_typeset:
                return job, turned
            # A scan may carry a stamp or a page number as text, which says nothing about how the scan lies.
            if page.text.length > STAMP_SHARE * len(turned.components.letters):
                return job, deskew(turned)
        return replace(job, page=replace(page, text=None)), orientation.by_ink(view)

    def _find(self, job: _Job, view: View) -> list[Region]:
        if job.hints.cropped:
            return [Region(tuple(view.bounds.tolist()))]
        if job.hints.areas:
            boxes = map_boxes(np.array(job.hints.areas_on(job.page.number), float), view.matrix)
            regions = [Region(tuple(box)) for box in boxes.tolist()]
        else:
            regions = self.detector.detect(view)
        if any(shared_area(np.array(region.box), view.bounds) < 1 for region in regions):
            width, height = job.page.size
            raise InputError(f"a table's area lies outside page {job.page.number}, which is {width:g} by {height:g}.")
        return regions

    def _read_regions(self, job: _Job, view: View, regions: list[Region]) -> list[Table]:
        tables: list[Table | None] = []
        for region in regions:
            if region.confidence >= job.hints.min_confidence:
                quarters = self._turns_upright(job, view, region)
                if quarters:
                    turned, parts = self._find_turned(job, view, region, quarters)
                    tables += [self._read_table(job, turned, part, parts) for part in parts]
                else:
                    tables.append(self._read_table(job, view, region, regions))
        return [table for table in tables if table]

    def _turns_upright(self, job: _Job, view: View, region: Region) -> int:
        """The anticlockwise quarter turns after which a table reads across, where it lies otherwise than its page."""
        box, text = np.array(region.box), job.page.text
        if text and job.given is None and (quarters := (text.turns_in(view.to_input(box[None])[0]) - text.turns) % 4):
            return quarters
        may_be_sideways = region.is_sideways or job.hints.areas  # nothing has looked at a given area yet
        if not may_be_sideways or not (crop := view.cropped(box)).components.is_sideways():
            return 0
        return 1 if is_upside_down(self.ocr, crop.turned(3).image) else 3

    def _find_turned(self, job: _Job, view: View, region: Region, quarters: int) -> tuple[View, list[Region]]:
        """The turned page, and what is found there in the region's place."""
        box, turned = np.array(region.box), view.turned(quarters)
        box = map_boxes(view.to_input(box[None]), turned.matrix)[0]
        found = [] if job.hints.areas or job.hints.cropped else self.detector.detect(turned)
        inside = [other for other in found if centred_in(np.array(other.box), box) and not other.is_sideways]
        return turned, inside or [Region(tuple(box.tolist()), region.confidence)]

    def _read_table(self, job: _Job, view: View, region: Region, regions: list[Region]) -> Table | None:
        crop = view.cropped(np.array(region.box))
        words = self._read_words(job, view, region.box)
        table = self.structure.predict(crop.image, words, crop.x_from_input(job.hints.columns))
        is_searched_for = crop is not view and not job.hints.areas
        if min(table.shape) < (2 if is_searched_for else 1):
            return None
        table.confidence = region.confidence

        def read(box: Box) -> list[Word]:
            return words_on_view(self._read_words(job, view, box), view.cropped(np.array(box)), view)

        layer = job.page.text if job.page.is_typeset and job.given is None else None
        passages = ([], []) if crop is view else read_caption_and_notes(view, region, regions, read, layer)
        add_caption_and_notes(table, *(words_on_view(words, view, crop) if words else [] for words in passages))
        return move_to_page(table, crop, job.page, job.given)

    def _read_words(self, job: _Job, view: View, box: Box) -> list[Word]:
        """The words in a part of the page, in that part's pixels: the user's, the text layer's or the OCR's."""
        crop = view.cropped(np.array(box))
        if job.given is not None:
            return crop.place(job.given, everything=crop is view)[1]
        if job.page.text is not None:
            words = visible_words(job.page, view, np.array(box), None if job.hints.ocr == "never" else self.ocr)
            if words is not None:
                return words
        check_word_count(len(view.components.phrases), job.page.number)
        return self.ocr.read(crop.image)

    def _may_be_upside_down(self, view: View, tables: list[Table]) -> bool:
        confidence = _text_confidence(tables)
        too_short_to_tell = 0 < sum(len(word.text) for table in tables for word in table.words) < FEWEST_TO_TURN
        if confidence > UPRIGHT_CONFIDENCE or too_short_to_tell:
            return False
        return (bool(tables) and confidence < ILLEGIBLE_CONFIDENCE) or is_upside_down(self.ocr, view.image)


def _text_confidence(tables: list[Table]) -> float:
    return fmean([word.confidence for table in tables for word in table.words] or [0])


def _name_the_doubtful(job: _Job, view: View, regions: list[Region], tables: list[Table]) -> None:
    def area(box: Iterable[float]) -> str:
        return f"{job.page.number}:" + ",".join(f"{edge:.0f}" for edge in box)

    for table in tables:
        if table.box and table.confidence is not None and table.confidence < DOUBTFUL:
            logger.warning("the table at %s may be no table (confidence %.2f).", area(table.box), table.confidence)
    for region in regions:
        if PLAINLY_NONE <= region.confidence < job.hints.min_confidence:
            message = "something that may be a table (confidence %.2f) is left out. To read it, give --area %s"
            logger.warning(message, region.confidence, area(view.to_input(np.array([region.box]))[0]))
