"""The words of one part of a PDF page: every visible mark is accounted for, and nothing invisible is reported."""

from __future__ import annotations

import logging
import re
from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING

import cv2
import numpy as np

from tablegraph.blobs import morph
from tablegraph.io.page import check_word_count
from tablegraph.io.pdf.glyphs import Glyphs
from tablegraph.io.pdf.marks import find_marks, has_drawn_minus
from tablegraph.io.pdf.overlaps import overlaps_any
from tablegraph.io.pdf.second_opinion import DOUBT, SAME_WORD, SURE, Piece, with_suspects_settled, with_transcript_heard
from tablegraph.io.pdf.words import LayerWord, words_of
from tablegraph.preprocess.view import View
from tablegraph_data.geometry import Boxes, centred_in, heights, on_pixel_centres, padded, widths
from tablegraph_data.table import Image, Word, box_array

if TYPE_CHECKING:
    from tablegraph.io.page import Page
    from tablegraph.io.pdf.text_layer import Print, TextLayer
    from tablegraph.ocr import Ocr

FAINTEST_WORD = 20  # of 255
BESIDE = 0.8  # in ems: a mark this near to a word shares its cell
SEAL_FRINGE, WORD_FRINGE = 7, 2  # pixels
UNEVEN_SIDES = 0.2  # by how much the sides of a check box may differ
TICKS, CHECK_BOXES = set("✓✗xX×●■"), set("☐☑")
_UNSIGNED = re.compile(r"[$€£¥.]?\d")

logger = logging.getLogger(__name__)


def visible_words(page: Page, view: View, box: Boxes, ocr: Ocr | None) -> list[Word] | None:
    """The words that a person sees in `view.cropped(box)`, in its pixels. None if all of it is for OCR to read.

    Without `ocr`, what the text layer does not explain gives words with no text and no confidence.
    """
    assert page.text is not None
    crop = view.cropped(box)
    printed = page.text.print_in(crop.to_input(crop.bounds[None])[0])
    check_boxes = crop.place(page.text.check_boxes)[1] if page.text.check_boxes else []
    crop = View(crop.image, crop.matrix @ np.linalg.inv(page.text.to_pixels))  # as glyphs are in the page's pixels
    sources, words = _placed(printed.shown, crop)
    check_word_count(len(words), page.number)
    transcript = [word for word in _placed(printed.transcript, crop)[1] if _has_ink(word, crop.image)]
    if not words and not check_boxes:
        if ocr is None:
            if not transcript:
                logger.warning("page %d: some text is not in the text layer, and OCR is turned off.", page.number)
            return transcript
        logger.info("page %d: some text is not in the text layer, so it is read by OCR.", page.number)
        return with_transcript_heard(ocr.read(crop.image), transcript) if transcript else None
    words = _checked(words, sources, printed, crop, ocr)
    if printed.suspects.any() and any(word.confidence <= DOUBT for word in words):
        logger.warning("page %d: a font does not say what it prints, so some of its words are unsure.", page.number)
    words = _apart_from(words, check_boxes) + check_boxes  # a field's own tick may be a glyph
    return _with_marks(words, _apart_from(transcript, words), page.text, printed, crop, ocr)


def _placed(glyphs: Glyphs, crop: View) -> tuple[list[LayerWord], list[Word]]:
    """The words that lie in the crop: as the layer has them, and with their boxes there."""
    if not len(glyphs):
        return [], []
    sources = words_of(glyphs, upright=crop.matrix[0, :2] / np.hypot(*crop.matrix[0, :2]))
    boxes = crop.from_input(np.array([source.box for source in sources]).reshape(-1, 4))
    inside = np.flatnonzero(centred_in(boxes, crop.bounds)).tolist()
    sources = [sources[index] for index in inside]
    return sources, [Word(source.text, tuple(box)) for source, box in zip(sources, boxes[inside].tolist(), strict=True)]


def _checked(words: list[Word], sources: list[LayerWord], printed: Print, crop: View, ocr: Ocr | None) -> list[Word]:
    """The layer's words, once OCR has looked at those with a suspect glyph."""
    if printed.is_cut.any():
        for word, source in zip(words, sources, strict=True):
            if printed.is_cut[source.glyphs].any() and any(map(str.isdigit, word.text)):
                word.confidence = DOUBT  # what shows of a number that is cut off is another number
    if not printed.suspects.any():
        return words
    flags = [printed.suspects[source.glyphs].tolist() for source in sources]
    if ocr is None:
        return [replace(word, confidence=DOUBT) if any(own) else word for word, own in zip(words, flags, strict=True)]
    suspects = [word for word, own in zip(words, flags, strict=True) if any(own)]
    if not suspects:
        return words
    # The rest of a suspect's line shows OCR the size of the print and where its baseline is.
    lines = overlaps_any(_boxes(words), padded(_boxes(suspects), crop.image.shape[1], 0))
    ink, shown = _in_crop(printed.ink, crop), np.full_like(crop.image, 255)
    for x0, y0, x1, y1 in padded(_boxes(words)[lines], WORD_FRINGE, WORD_FRINGE).round().clip(0).astype(int).tolist():
        shown[y0:y1, x0:x1] = ink[y0:y1, x0:x1]
    spellings = [list(map(Piece, source.pieces, own)) for source, own in zip(sources, flags, strict=True)]
    return with_suspects_settled(words, spellings, ocr.read(shown))


def _with_marks(
    words: list[Word], transcript: list[Word], layer: TextLayer, printed: Print, crop: View, ocr: Ocr | None
) -> list[Word]:
    """The words, and what else is written there: ticks drawn as paths, outlined text, or words in a picture."""
    em = float(np.median(printed.shown.sizes)) if len(printed.shown) else words[0].box[3] - words[0].box[1]
    rest = _in_crop(printed.rest, crop)
    words = [
        replace(word, text=f"-{word.text}", confidence=DOUBT)  # as the bar may be a bullet, or a chart's key
        if _UNSIGNED.match(word.text) and has_drawn_minus(rest, word.box, em)
        else word
        for word in words
    ]
    marks = find_marks(rest, em)
    if len(marks) and (seal := layer.seal_in(printed.rest)).any():
        is_sealed = morph(seal, cv2.MORPH_DILATE, SEAL_FRINGE, SEAL_FRINGE)
        rest = np.where(_in_crop(View(is_sealed, printed.rest.matrix), crop), np.uint8(np.median(rest)), rest)
        marks = find_marks(rest, em)
    if not len(marks):
        return words
    is_square = np.abs(widths(marks) / heights(marks) - 1) < UNEVEN_SIDES
    is_boxed = overlaps_any(_boxes(words), marks[is_square], SAME_WORD)
    words = [
        replace(word, text="☑") if boxed and word.text in TICKS else word
        for word, boxed in zip(words, is_boxed, strict=True)
    ]
    marks = marks[~overlaps_any(marks, _boxes(words), SAME_WORD)]
    if not len(marks):
        return words
    found = _apart_from(transcript if ocr is None else with_transcript_heard(ocr.read(rest), transcript), words)
    is_picture = len(marks) > len(words)  # with a little text on it
    return words + (found if is_picture else _readings_of(marks, found, words, em))


def _readings_of(marks: Boxes, found: list[Word], words: list[Word], em: float) -> list[Word]:
    """What was `found` on the marks among the layer's `words`, and a word with no text where nothing was."""
    found = list(compress(found, overlaps_any(_boxes(found), marks)))
    found += [Word("", tuple(box), confidence=0.0) for box in marks[~overlaps_any(marks, _boxes(found))].tolist()]
    # Beside a word, what cannot be read for sure is a bullet or an icon, and a lone character may well be one.
    is_beside = overlaps_any(padded(_boxes(found), BESIDE * em, 0), _boxes(words))
    return [
        replace(word, confidence=DOUBT) if beside and len(word.text) == 1 and word.text.isalnum() else word
        for word, beside in zip(found, is_beside, strict=True)
        if not beside or word.confidence >= SURE or word.text in CHECK_BOXES or sum(map(str.isdigit, word.text)) > 1
    ]


def _apart_from(words: list[Word], others: list[Word]) -> list[Word]:
    if not words or not others:
        return words
    return list(compress(words, ~overlaps_any(_boxes(words), _boxes(others), SAME_WORD)))


def _in_crop(part: View, crop: View) -> Image:
    """Another rendering of the same part of the page, turned and cut as the crop is."""
    matrix = crop.matrix @ np.linalg.inv(part.matrix)
    if np.allclose(matrix[:, :2], np.eye(3, 2), atol=1e-6):
        x, y = (-matrix[:2, 2]).round().clip(0).astype(int)
        if (cut := part.image[y : y + crop.image.shape[0], x : x + crop.image.shape[1]]).shape == crop.image.shape:
            return cut
    size = crop.image.shape[::-1]
    return np.asarray(cv2.warpPerspective(part.image, on_pixel_centres(matrix), size, borderMode=cv2.BORDER_REPLICATE))


def _has_ink(word: Word, image: Image) -> bool:
    x0, y0, x1, y1 = (max(0, round(edge)) for edge in word.box)
    patch = image[y0 : y1 + 1, x0 : x1 + 1]
    return bool(patch.size and np.ptp(patch) > FAINTEST_WORD)


def _boxes(words: list[Word]) -> Boxes:
    return box_array(words).astype(np.float64)
