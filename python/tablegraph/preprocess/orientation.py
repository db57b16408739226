"""Puts a page upright and level. An image that is so already is passed on untouched."""

from __future__ import annotations

import numpy as np

from tablegraph.ocr import Ocr, is_upside_down
from tablegraph.preprocess.deskew import deskew, deskew_by_words
from tablegraph.preprocess.view import View
from tablegraph_data.geometry import heights, widths
from tablegraph_data.table import Word, box_array


def by_ink(view: View) -> View:
    """Lines of text run across the result, but it may still be upside down."""
    return deskew(view.turned(1) if view.components.is_sideways() else view)


def by_words(view: View, words: list[Word], ocr: Ocr, cropped: bool) -> View:
    """For a cropped table the pixels are not looked at, unless the words suggest that it is turned."""
    boxes = box_array(words).astype(np.float64)
    long = boxes[[len(word.text) > 3 for word in words]]
    if len(long) >= 3 and (heights(long) > 1.2 * widths(long)).mean() > 0.8:
        view = deskew(view.turned(1))
        return view.turned(2) if is_upside_down(ocr, view.image) else view
    # OCR that read a page upside down lists its words from right to left and from the bottom up.
    steps = np.diff(boxes[:, :2], axis=0)
    if (steps[:, 0] < 0).sum() > len(steps) / 2 and steps[:, 1].sum() < 0 and is_upside_down(ocr, view.image):
        return deskew(view.turned(2))
    return deskew_by_words(view, boxes) if cropped else deskew(view)
