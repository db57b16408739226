"""Cuts the ink between the rules into phrases: runs of text on one line, each with a clean picture."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tablegraph.blobs import Blobs, Boxes, Flags, Indices, enclose, groups, morph
from tablegraph.ocr.debris import noise, strays_between_lines
from tablegraph.ocr.ink import Ink
from tablegraph.ocr.lines import cut_touching_lines, find_lines
from tablegraph.ocr.rules import find_rules, pieces_of_rules
from tablegraph_data.table import Image

PHRASE_GAP = 0.9  # units
TALLEST_TEXT = 8  # units; anything taller is a drawing
MARGIN = 2  # pixels around a picture, for the faint edges of its strokes


@dataclass(eq=False)
class Phrase:
    glyphs: Boxes  # left to right; a glyph is all the ink between two clear columns
    picture: Image  # the strength of its own ink alone
    left: int  # where the picture lies in the working image
    top: int
    unit: float  # the height of its digits

    @cached_property
    def box(self) -> tuple[int, int, int, int]:
        return enclose(self.glyphs)

    @cached_property
    def gaps(self) -> np.ndarray:
        return self.glyphs[1:, 0] - self.glyphs[:-1, 2]

    @cached_property
    def gap_middles(self) -> np.ndarray:
        return (self.glyphs[1:, 0] + self.glyphs[:-1, 2]) / 2

    @cached_property
    def is_gap_clear(self) -> Flags:
        """False where a gap holds ink too pale to be a glyph, such as a faint decimal point."""
        is_inked = (self.picture.max(axis=0) > 0.25 * self.picture.max()).tolist()
        spans = zip((self.glyphs[:-1, 2] - self.left).tolist(), (self.glyphs[1:, 0] - self.left).tolist(), strict=True)
        return np.array([not any(is_inked[start + 1 : stop - 1]) for start, stop in spans], bool)

    @property
    def width(self) -> int:
        return int(self.glyphs[-1, 2] - self.glyphs[0, 0])

    @cached_property
    def baseline(self) -> float:
        heights = self.glyphs[:, 3] - self.glyphs[:, 1]
        bottoms = np.sort(self.glyphs[heights >= 0.5 * heights.max(), 3])
        return float(bottoms[len(bottoms) // 3])  # descenders and brackets hang lower

    def between(self, start: int, stop: int) -> Phrase:
        """The ink in these columns of the working image, at the same height in its picture."""
        glyphs = self.glyphs[(self.glyphs[:, 2] > start) & (self.glyphs[:, 0] < stop)]
        glyphs[:, ::2] = glyphs[:, ::2].clip(start, stop)
        if len(glyphs):
            start, stop = int(glyphs[0, 0]), int(glyphs[-1, 2])
        picture = self.picture[:, start - MARGIN - self.left : stop + MARGIN - self.left]
        return Phrase(glyphs, picture, start - MARGIN, self.top, self.unit)

    def at_own_size(self) -> Phrase:
        """To be read as if it were of full height, however small it is printed."""
        _, top, _, bottom = self.box
        rows = slice(top - MARGIN - self.top, bottom + MARGIN - self.top)
        return Phrase(self.glyphs, self.picture[rows], self.left, top - MARGIN, bottom - top)

    def followed_by(self, other: Phrase) -> Phrase:
        """With another phrase of the same line moved up to stand right after this one."""
        top = min(self.top, other.top)
        bottom = max(part.top + len(part.picture) for part in (self, other))
        pictures = [
            np.pad(part.picture, ((part.top - top, bottom - part.top - len(part.picture)), (0, 0)))
            for part in (self, other)
        ]
        shift = self.left + self.picture.shape[1] - other.left
        glyphs = np.vstack([self.glyphs, other.glyphs + np.array([shift, 0, shift, 0], np.int32)])
        return Phrase(glyphs, np.hstack(pictures), self.left, top, other.unit)

    def opening(self, units: float) -> Phrase:
        """The glyphs that start within this distance of the first."""
        left = self.box[0]
        return self.between(left, int(self.glyphs[self.glyphs[:, 0] < left + units * self.unit][-1, 2]))


def find_phrases(ink: Ink) -> list[Phrase]:
    unit = ink.unit
    horizontal, vertical = find_rules(ink)
    mask = ink.mask & ~(horizontal | vertical)
    blobs = Blobs(mask)
    if cut_touching_lines(mask, blobs, unit):
        blobs = Blobs(mask)
    is_noise = noise(blobs, ink)
    kept = ~is_noise & ~pieces_of_rules(blobs, horizontal, vertical, unit) & (blobs.height < TALLEST_TEXT * unit)
    line_of = find_lines(blobs, kept, morph(vertical, cv2.MORPH_DILATE, 1, unit).view(bool), unit)
    beside_rules = morph(horizontal | vertical, cv2.MORPH_DILATE, 3, 3).view(bool)
    # A bare stroke that runs into a rule is a branch of it, unless it stands in a word.
    is_stub = (np.minimum(blobs.width, blobs.height) <= 0.27 * unit) & (blobs.overlap(beside_rules) > 0)
    runs = [run for run in _runs(blobs, line_of, PHRASE_GAP * unit) if len(run) > 1 or not is_stub[run[0]]]
    strength = ink.strength * (mask | ~beside_rules)
    # Noise stays in the pictures, as some of it is the hairlines of broken letters.
    erasable_labels = np.append(False, ~is_noise)
    phrases = [_phrase(blobs, run, strength, erasable_labels, unit) for run in runs]
    boxes = np.array([phrase.box for phrase in phrases], np.int32).reshape(-1, 4)
    is_stray = strays_between_lines(boxes, horizontal | blobs.mask(line_of == 0), unit)
    return [phrase for phrase, stray in zip(phrases, is_stray, strict=True) if not stray]


def _runs(blobs: Blobs, line_of: Indices, gap: float) -> Iterator[Indices]:
    """The blobs of each line from left to right, split wherever a clear gap is at least that wide."""
    members = np.flatnonzero(line_of)
    members = members[np.argsort(blobs.x0[members], kind="stable")]
    for positions in groups(line_of[members]):
        line = members[positions]
        gaps = blobs.x0[line[1:]] - np.maximum.accumulate(blobs.x1[line])[:-1]
        yield from np.split(line, np.flatnonzero(gaps >= gap) + 1)


def _phrase(blobs: Blobs, members: Indices, strength: Image, erasable_labels: Flags, unit: float) -> Phrase:
    boxes = blobs.boxes[members]
    starts = np.flatnonzero(np.append(True, boxes[1:, 0] >= np.maximum.accumulate(boxes[:-1, 2])))
    glyphs = np.hstack([np.minimum.reduceat(boxes[:, :2], starts), np.maximum.reduceat(boxes[:, 2:], starts)])
    x0, y0, x1, y1 = enclose(glyphs)
    window = slice(max(0, y0 - MARGIN), y1 + MARGIN), slice(max(0, x0 - MARGIN), x1 + MARGIN)
    labels, own = blobs.labels[window], strength[window]
    if np.count_nonzero(labels) > blobs.area[members].sum():
        is_own = np.isin(labels, members + 1)
        own = own * (is_own | (morph(erasable_labels[labels] & ~is_own, cv2.MORPH_DILATE, 3, 3) == 0))
    picture = np.zeros((y1 - y0 + 2 * MARGIN, x1 - x0 + 2 * MARGIN), np.uint8)
    top, left = max(0, MARGIN - y0), max(0, MARGIN - x0)
    picture[top : top + own.shape[0], left : left + own.shape[1]] = own
    return Phrase(glyphs, picture, x0 - MARGIN, y0 - MARGIN, _own_unit(glyphs, unit))


def _own_unit(glyphs: Boxes, unit: float) -> float:
    """The image's unit, unless this phrase is clearly set larger or smaller."""
    heights = np.sort(glyphs[:, 3] - glyphs[:, 1])
    typical, tallest = float(heights[len(heights) // 2]), float(heights[-1])
    if typical > 1.45 * unit or (len(heights) > 3 and typical > 1.15 * unit):
        return typical
    if len(heights) > 2 and 0.5 * unit <= tallest < 0.9 * unit:
        return max(tallest, 0.65 * unit)
    return unit
