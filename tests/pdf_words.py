"""The words that a PDF shows, taken without finding tables or their structure."""

from __future__ import annotations

import numpy as np

from tablegraph.io.documents import open_document
from tablegraph.io.visible_words import visible_words
from tablegraph.preprocess.view import View


class NoOcr:
    """For a page whose text layer must be enough."""

    def read(self, image):
        raise AssertionError("OCR was used")


def seen_on(page, ocr=NoOcr, box=None):
    """The words of the page, or of a box of it, with their boxes in points. `ocr` may be None, as for --ocr never."""
    view = View(page.image, page.text.to_pixels).turned(page.text.turns)
    area = view.bounds if box is None else view.from_input(np.array([box], float))[0].round()
    words = visible_words(page, view, area, NoOcr() if ocr is NoOcr else ocr)
    for word in words:
        word.box = tuple(view.cropped(area).to_input(np.array([word.box]))[0])
    return words


def seen(content, ocr=NoOcr, box=None):
    with open_document(content) as document:
        return seen_on(document.page(1), ocr, box)
