"""Checks a PDF's words against the pixels of one table."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING

import numpy as np

from tablegraph.blobs import paint
from tablegraph.preprocess.components import FAINTEST_INK
from tablegraph_data.geometry import Boxes, centred_in, padded, widths
from tablegraph_data.table import Image, Word, box_array

if TYPE_CHECKING:
    from tablegraph.io.page import Page
    from tablegraph.ocr import Ocr
    from tablegraph.preprocess.view import View

UNKNOWN = "\ufffd"  # stands for a character that the PDF gives no meaning
MOST_UNKNOWN = 0.05
LEAST_COVERED = 0.85


logger = logging.getLogger(__name__)


def visible_words(page: Page, view: View, box: Boxes, ocr: Ocr | None) -> list[Word] | None:
    """The words that a person sees in `view.cropped(box)`, in its pixels. None if all of it is for OCR to read.

    Without `ocr`, the text layer is all there is.
    """
    assert page.text is not None
    crop = view.cropped(box)
    words = _visible(crop.place(page.text.words)[1], crop.image)
    phrases = view.components.phrases[centred_in(view.components.phrases, box)] - np.tile(box[:2].clip(0), 2)
    if ocr is None or _are_sound(words, phrases, crop.image):
        return words
    logger.info("page %d: a table's text layer is missing or garbled, so it is read by OCR.", page.number)
    return None


def _visible(words: list[Word], image: Image) -> list[Word]:
    """Without those that are clipped away, painted over or in the colour of the paper."""
    windows = padded(box_array(words).astype(np.float64), 1, 1).clip(0).astype(int).tolist()
    patches = (image[y0 : y1 + 1, x0 : x1 + 1] for x0, y0, x1, y1 in windows)
    return [word for word, patch in zip(words, patches, strict=True) if patch.size and np.ptp(patch) > FAINTEST_INK / 2]


def _are_sound(words: list[Word], phrases: Boxes, image: Image) -> bool:
    """Whether the words have known characters and account for the `phrases` of ink that the image shows."""
    text = "".join(word.text for word in words)
    if not text or text.count(UNKNOWN) > MOST_UNKNOWN * len(text):
        return False
    covered = paint(image.shape, padded(box_array(words).astype(np.float64), 1, 1))
    is_covered = [covered[y0 : y1 + 1, x0 : x1 + 1].any() for x0, y0, x1, y1 in phrases.clip(0).astype(int).tolist()]
    return bool(widths(phrases)[is_covered].sum() >= LEAST_COVERED * widths(phrases).sum())
