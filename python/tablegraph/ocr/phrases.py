"""Cuts the ink between the rules into phrases: runs of text on one line."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import cv2
import numpy as np

from tablegraph.blobs import Blobs, Indices, PixelBoxes, enclose, groups, morph, paint
from tablegraph.ocr.ink import Ink
from tablegraph.ocr.lines import LARGEST_DOT, SHORTEST_LEADER, SMALLEST_LETTER, cut_touching_lines, find_lines
from tablegraph.ocr.noise import noise, strays_between_lines
from tablegraph.ocr.rules import find_rules, pieces_of_rules
from tablegraph_data.geometry import Flags
from tablegraph_data.table import Box, Image

PHRASE_GAP = 0.9  # units
TALLEST_TEXT = 8  # units; anything taller is a drawing
CLEARLY_LARGER, FAR_LARGER, FEW_GLYPHS = 1.3, 1.6, 3  # a phrase of so many units is read at its own size
LEADER_GAP, LEADER_STEP = 0.3, 2.6  # units: a decimal point is closer to its digit, and no two dots further apart
MARGIN = 2  # pixels around a picture, for the faint edges of its strokes


@dataclass(eq=False)
class Phrase:
    """Lengths are in the working image, but for those named `input`."""

    glyphs: PixelBoxes  # left to right; a glyph is all the ink between two clear columns
    unit: float  # the height that its digits are taken to have
    ink: Ink
    picture_of: Callable[[int, int, int, int], Image]  # its own ink inside a box
    stretch: float = 1  # how much it is widened to be read
    follows_dot: bool = False  # of a leader, which must not be read as a decimal point

    @cached_property
    def box(self) -> tuple[int, int, int, int]:
        return enclose(self.glyphs)

    @property
    def input_box(self) -> Box:
        (x0, y0, x1, y1), (across, down) = self.box, self.ink.scale
        return x0 / across, y0 / down, x1 / across, y1 / down

    @property
    def input_unit(self) -> float:
        return self.unit / self.ink.scale[1]

    @cached_property
    def own_unit(self) -> float:
        """From its baseline to its tall letters. A word such as `none` comes out too low, and a dash has none."""
        _, tops, _, bottoms = self.glyphs.T.tolist()
        tallest = max(bottom - top for top, bottom in zip(tops, bottoms, strict=True))
        letters = [(top, bottom) for top, bottom in zip(tops, bottoms, strict=True) if bottom - top >= tallest / 2]
        baseline = sorted(bottom for _, bottom in letters)[len(letters) // 4]  # descenders and brackets hang lower
        height = baseline - sorted(top for top, _ in letters)[len(letters) // 6]
        return height if height >= SMALLEST_LETTER * self.ink.unit else self.ink.unit

    def between(self, start: int, stop: int) -> Phrase:
        """The ink in these columns; or, where there is none, a sliver of the whole height."""
        glyphs = self.glyphs[(self.glyphs[:, 2] > start) & (self.glyphs[:, 0] < stop)]
        if not len(glyphs) or start == stop:
            start = min(start, self.box[2] - 1)
            return replace(self, glyphs=np.array([[start, self.box[1], max(stop, start + 1), self.box[3]]], np.int32))
        glyphs[0, 0], glyphs[-1, 2] = max(glyphs[0, 0], start), min(glyphs[-1, 2], stop)
        return replace(self, glyphs=glyphs)

    def picture(self) -> Image:
        """The strength of its own ink alone."""
        x0, y0, x1, y1 = self.box
        return self.picture_of(max(0, x0 - MARGIN), max(0, y0 - MARGIN), x1 + MARGIN, y1 + MARGIN)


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
    picture_of = partial(_picture, blobs, ink.strength * (mask | ~beside_rules), is_noise)
    is_dot = kept & (np.maximum(blobs.width, blobs.height) < LARGEST_DOT * unit)
    is_led = _after_leaders(blobs, is_dot, runs, unit)
    phrases = []
    for run in runs:
        led = bool(is_led[run[0]])
        while led and len(run) > 1 and is_dot[run[0]] and blobs.x0[run[1]] - blobs.x1[run[0]] > LEADER_GAP * unit:
            run = run[1:]
        phrases.append(_phrase(blobs, run, ink, picture_of))
        phrases[-1].follows_dot = led and not is_dot[run[0]]
    boxes = np.array([phrase.box for phrase in phrases], np.int32).reshape(-1, 4)
    is_stray = strays_between_lines(boxes, horizontal | blobs.mask(line_of == 0), unit)
    return [phrase for phrase, stray in zip(phrases, is_stray, strict=True) if not stray]


def _after_leaders(blobs: Blobs, is_dot: Flags, runs: list[Indices], unit: float) -> Flags:
    """Which blobs stand soon after a dot that is part of no word."""
    is_loose = is_dot.copy()
    for run in runs:
        is_loose[run] &= len(run) == 1
    if np.count_nonzero(is_loose) < SHORTEST_LEADER:
        return np.zeros(len(blobs), bool)
    after = paint(blobs.labels.shape, blobs.boxes[is_loose] + np.round(unit * np.array([0.3, -0.1, LEADER_STEP, 0.3])))
    return after[blobs.y1 - 1, blobs.x0].view(bool)


def _runs(blobs: Blobs, line_of: Indices, gap: float) -> Iterator[Indices]:
    """The blobs of each line from left to right, split wherever a clear gap is at least that wide."""
    members = np.flatnonzero(line_of)
    members = members[np.argsort(blobs.x0[members], kind="stable")]
    for positions in groups(line_of[members]):
        line = members[positions]
        gaps = blobs.x0[line[1:]] - np.maximum.accumulate(blobs.x1[line])[:-1]
        yield from np.split(line, np.flatnonzero(gaps >= gap) + 1)


def _phrase(blobs: Blobs, members: Indices, ink: Ink, picture_of: Callable[..., Image]) -> Phrase:
    boxes = blobs.boxes[members]
    starts = np.flatnonzero(np.append(True, boxes[1:, 0] >= np.maximum.accumulate(boxes[:-1, 2])))
    glyphs = np.hstack([np.minimum.reduceat(boxes[:, :2], starts), np.maximum.reduceat(boxes[:, 2:], starts)])
    phrase = Phrase(glyphs, ink.unit, ink, partial(picture_of, members))
    larger = CLEARLY_LARGER if len(glyphs) > FEW_GLYPHS else FAR_LARGER  # a few glyphs may be mostly brackets
    return replace(phrase, unit=phrase.own_unit) if phrase.own_unit > larger * ink.unit else phrase


def _picture(blobs: Blobs, strength: Image, is_noise: Flags, members: Indices, *box: int) -> Image:
    """Noise stays in the picture, as some of it is the hairlines of broken letters."""
    x0, y0, x1, y1 = box
    labels = blobs.labels[y0:y1, x0:x1]
    is_own = np.isin(labels, members + 1)
    is_foreign = (labels > 0) & ~is_own & ~is_noise[labels - 1]
    return strength[y0:y1, x0:x1] * (is_own | (morph(is_foreign, cv2.MORPH_DILATE, 3, 3) == 0))
