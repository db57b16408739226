"""Notices text that is upside down, and reads headers that are turned on their side."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from tablegraph.blobs import Blobs, groups, paint
from tablegraph.ocr.ink import find_ink
from tablegraph.ocr.phrases import Phrase, find_phrases
from tablegraph.ocr.words import Reading
from tablegraph_data.table import Box, Image, Word

SAMPLE_SIDE = 0.25  # of the image's longer side
SMALLEST_SAMPLE = 320  # pixels
SAMPLE_PHRASES = 10
CLEAR_LEAD = 1.3  # in legible characters, of one way up over the other

# Turned text falls into a pile of narrow phrases that nearly touch. Lengths are in units.
PILE_GAP, LOWEST_PILE, WIDEST_IN_PILE = 0.36, 2.0, 2.0
SURE = 0.9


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
    as_given, turned = (_legible(read(way, _sample(way))) for way in (image, image[::-1, ::-1].copy()))
    return turned > CLEAR_LEAD * as_given + 1


def _sample(image: Image) -> list[Phrase]:
    ink = find_ink(image)
    whole = [phrase for phrase in find_phrases(ink) if phrase.box[1] > 0 and phrase.box[3] < len(ink.mask)]
    return sorted(whole, key=lambda phrase: -len(phrase.glyphs))[:SAMPLE_PHRASES]


def _legible(words: Iterable[Reading | Word]) -> float:
    """How many letters and digits were read surely."""
    return sum(word.confidence**2 * sum(map(str.isalnum, word.text)) for word in words)


def with_turned_text(
    image: Image, lines: list[list[Reading]], read: Callable[[Image, float], list[Word]]
) -> tuple[list[list[Reading]], list[Word]]:
    """The lines that are level, and the words that `read` finds in the others once they are turned."""
    turned: list[Word] = []
    for box, unit in list(_piles(lines)):
        x0, y0, x1, y1 = np.maximum(np.round(np.add(box, unit * np.array([-0.3, -0.6, 0.3, 0.6]))), 0).astype(int)
        piled = [line for line in lines if _holds((x0, y0, x1, y1), line[0].phrase.input_box)]
        crop = image[y0:y1, x0:x1]
        ways = (
            [_turned_back(word, crop, turns, x0, y0) for word in read(np.rot90(crop, turns).copy(), unit)]
            for turns in (-1, 1)
        )
        words = max(ways, key=_legible)
        if piled and _legible(words) > CLEAR_LEAD * _legible(reading for line in piled for reading in line) + 1:
            lines = [line for line in lines if line not in piled]
            turned += words
    return lines, turned


def _piles(lines: list[list[Reading]]) -> Iterator[tuple[Box, float]]:
    """The box and the unit, in the input's pixels, of each pile whose phrases are mostly doubtful."""
    doubtful = [min(reading.confidence for reading in line) < SURE or not line[0].text.isalnum() for line in lines]
    if sum(doubtful) < 2:
        return
    ink = lines[0][0].phrase.ink
    boxes = np.array([(*line[0].phrase.box[:2], *line[-1].phrase.box[2:]) for line in lines])
    chosen = np.flatnonzero(boxes[:, 2] - boxes[:, 0] < WIDEST_IN_PILE * ink.unit)
    if len(chosen) < 2:
        return
    grown = boxes[chosen] + np.round(PILE_GAP / 2 * ink.unit * np.array([0, -1, 0, 1]))
    piles = Blobs(paint(ink.mask.shape, grown))
    pile_of = piles.labels[boxes[chosen, 1], boxes[chosen, 0]] - 1
    for members in groups(pile_of):
        pile = pile_of[members[0]]
        if piles.height[pile] > LOWEST_PILE * ink.unit and np.mean(np.take(doubtful, chosen[members])) > 0.4:
            yield tuple(piles.boxes[pile] / np.tile(ink.scale, 2)), ink.unit / ink.scale[1]


def _holds(outer: Box, inner: Box) -> bool:
    return outer[0] <= (inner[0] + inner[2]) / 2 <= outer[2] and outer[1] <= (inner[1] + inner[3]) / 2 <= outer[3]


def _turned_back(word: Word, crop: Image, turns: int, left: int, top: int) -> Word:
    x0, y0, x1, y1 = word.box
    height, width = crop.shape
    x0, y0, x1, y1 = (y0, height - x1, y1, height - x0) if turns == -1 else (width - y1, x0, width - y0, x1)
    return replace(word, box=(left + x0, top + y0, left + x1, top + y1))
