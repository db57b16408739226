"""Tells upright text from text that is upside down."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import cv2
import numpy as np

from tablegraph.ocr.ink import find_ink
from tablegraph.ocr.phrases import Phrase, find_phrases
from tablegraph.ocr.words import Reading
from tablegraph_data.table import Image, Word

SAMPLE_SIDE = 0.25  # of the image's longer side
SMALLEST_SAMPLE = 320  # pixels
SAMPLE_PHRASES = 10
CLEAR_LEAD = 1.3  # in legible characters, of one way up over the other


def busiest_part(image: Image) -> Image:
    """Where there is most text. Finding its phrases costs a fraction of finding them all."""
    side = max(SMALLEST_SAMPLE, round(SAMPLE_SIDE * max(image.shape)))
    step = side // 8
    coarse = image[:: max(1, step // 10)]
    strokes = cv2.absdiff(coarse, np.roll(coarse, 2, axis=1))
    grid = max(1, image.shape[1] // step), max(1, image.shape[0] // step)
    busy = cv2.resize(strokes, grid, interpolation=cv2.INTER_AREA).astype(np.float32)
    row, column = np.unravel_index(cv2.blur(busy, (7, 7), borderType=cv2.BORDER_CONSTANT).argmax(), busy.shape)
    top, left = (
        max(0, min(int(at) * step - side // 2, size - side))
        for at, size in zip((row, column), image.shape, strict=True)
    )
    return image[top : top + side, left : left + side]


def reads_better_turned(image: Image, read: Callable[[Image, list[Phrase]], list[Reading]]) -> bool:
    """Reads the longest phrases both ways up. In doubt the answer is no."""
    as_given, turned = (legible(read(way, _sample(way))) for way in (image, image[::-1, ::-1].copy()))
    return turned > CLEAR_LEAD * as_given + 1


def _sample(image: Image) -> list[Phrase]:
    ink = find_ink(image)
    whole = [phrase for phrase in find_phrases(ink) if phrase.box[1] > 0 and phrase.box[3] < len(ink.mask)]
    return sorted(whole, key=lambda phrase: -len(phrase.glyphs))[:SAMPLE_PHRASES]


def legible(words: Iterable[Reading | Word]) -> float:
    """How many letters and digits were read surely."""
    return sum(word.confidence**2 * sum(map(str.isalnum, word.text)) for word in words)
