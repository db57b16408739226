"""Checks a PDF's words against the pixels of one table."""

from __future__ import annotations

import numpy as np

from tablegraph.blobs import paint
from tablegraph.pages.sketch import FAINTEST_INK
from tablegraph_data.geometry import Boxes, padded, widths
from tablegraph_data.table import Image, Word, box_array

UNKNOWN = "\ufffd"  # stands for a character that the PDF gives no meaning
MOST_UNKNOWN = 0.05
LEAST_COVERED = 0.85


def visible(words: list[Word], image: Image) -> list[Word]:
    """Without those that are clipped away, painted over or in the colour of the paper."""
    windows = padded(box_array(words).astype(np.float64), 1, 1).clip(0).astype(int).tolist()
    patches = (image[y0 : y1 + 1, x0 : x1 + 1] for x0, y0, x1, y1 in windows)
    return [word for word, patch in zip(words, patches, strict=True) if patch.size and np.ptp(patch) > FAINTEST_INK / 2]


def are_sound(words: list[Word], phrases: Boxes, image: Image) -> bool:
    """Whether the words have known characters and account for the `phrases` of ink that the image shows."""
    text = "".join(word.text for word in words)
    if not text or text.count(UNKNOWN) > MOST_UNKNOWN * len(text):
        return False
    covered = paint(image.shape, padded(box_array(words).astype(np.float64), 1, 1))
    is_covered = [covered[y0 : y1 + 1, x0 : x1 + 1].any() for x0, y0, x1, y1 in phrases.clip(0).astype(int).tolist()]
    return bool(widths(phrases)[is_covered].sum() >= LEAST_COVERED * widths(phrases).sum())
