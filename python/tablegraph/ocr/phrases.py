"""Groups the ink that is left between the rules into phrases: runs of text on one line."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from tablegraph.ocr.blobs import Blobs, Boxes, Flags, Indices, enclose, groups, morph, paint
from tablegraph.ocr.ink import Ink
from tablegraph.ocr.rules import find_rules
from tablegraph_data.table import Image

# Lengths are in units: heights of a digit.
SMALLEST_LETTER = 0.5
PHRASE_GAP = 0.9
LINE_GAP = 2.0


@dataclass(eq=False)
class Phrase:
    box: tuple[int, int, int, int]
    glyphs: Boxes  # left to right; a glyph is all the ink between two clear columns
    picture: Image  # its own ink alone, over the box and a margin of one pixel
    text: str | None = None  # set where the shape alone tells


def find_phrases(ink: Ink) -> list[Phrase]:
    unit = ink.unit
    horizontal, vertical = find_rules(ink)
    rules = horizontal | vertical
    mask = ink.mask & ~rules
    blobs = Blobs(mask)
    if _cut_touching_lines(mask, blobs, unit):
        blobs = Blobs(mask)
    fringe = blobs.overlap(morph(rules, cv2.MORPH_DILATE, 5, 5)) > 0.85 * blobs.area
    kept = ~fringe & (blobs.area >= 0.008 * unit**2)
    is_letter = kept & (blobs.height >= SMALLEST_LETTER * unit)
    walls = morph(vertical, cv2.MORPH_DILATE, 1, unit).view(bool)
    is_mark = kept & ~is_letter
    is_mark &= ~_leaders(blobs, is_mark, is_letter, walls, unit)
    line_of = _lines(blobs, is_letter, is_mark, walls, unit)
    strength = ink.strength * ~rules
    phrases = []
    members = np.flatnonzero(line_of)
    for line in groups(line_of[members]):
        for run in _runs(blobs, members[line], PHRASE_GAP * unit):
            phrase = _phrase(blobs, run, strength)
            x0, y0, x1, y1 = phrase.box
            if not is_letter[run].any():
                if x1 - x0 < 0.3 * unit or y1 - y0 > 0.4 * (x1 - x0):
                    continue
                phrase.text = "-"
            phrases.append(phrase)
    return phrases


def _cut_touching_lines(mask: Flags, blobs: Blobs, unit: float) -> bool:
    """Parts descenders from the line below, along the emptiest row nearby. True if anything was cut."""
    cut = False
    reach, margin = round(4 * unit), round(0.55 * unit)
    for index in np.flatnonzero(blobs.height > 1.65 * unit):
        rows, columns = blobs.window(index)
        profile = mask[rows, max(0, columns.start - reach) : columns.stop + reach].sum(axis=1)
        sparse = profile < 0.3 * np.percentile(profile, 80)
        sparse[:margin] = sparse[-margin:] = False
        for valley in np.split(np.flatnonzero(sparse), np.flatnonzero(np.diff(np.flatnonzero(sparse)) > margin) + 1):
            if len(valley):
                row = rows.start + valley[np.argmin(profile[valley])]
                mask[row, columns] &= blobs.labels[row, columns] != index + 1
                cut = True
    return cut


def _chains(blobs: Blobs, chosen: Indices, reach: float, core: float, barriers: Flags) -> Indices:
    """A label for each chosen blob, shared by those whose middle bands meet when stretched sideways."""
    middle = (blobs.y0[chosen] + blobs.y1[chosen]) // 2
    half = np.maximum(1, core * blobs.height[chosen] / 2).astype(int)
    bands = np.stack([blobs.x0[chosen] - reach / 2, middle - half, blobs.x1[chosen] + reach / 2, middle + half], axis=1)
    canvas = paint(blobs.labels.shape, bands)
    canvas[barriers] = 0
    centre = (blobs.x0[chosen] + blobs.x1[chosen]) // 2
    canvas[middle, centre] = 1
    return np.asarray(cv2.connectedComponents(canvas, connectivity=4)[1][middle, centre], np.intp)


def _leaders(blobs: Blobs, is_mark: Flags, is_letter: Flags, walls: Flags, unit: float) -> Flags:
    """Marks that form dot leaders or dashed rules."""
    marks = np.flatnonzero(is_mark)
    letters = paint(blobs.labels.shape, blobs.boxes[is_letter] + [0, -1, 0, round(0.3 * unit)]).view(bool)
    leaders = np.zeros(len(blobs), bool)
    for chain in groups(_chains(blobs, marks, 1.3 * unit, 1.0, letters | walls)):
        if len(chain) >= 4:
            leaders[marks[chain]] = True
    return leaders


def _lines(blobs: Blobs, is_letter: Flags, is_mark: Flags, walls: Flags, unit: float) -> Indices:
    """For each blob a label above 0, shared along a stretch of one line; 0 for blobs left out."""
    line_of = np.zeros(len(blobs), np.intp)
    letters, marks = np.flatnonzero(is_letter), np.flatnonzero(is_mark)
    line_of[letters] = _chains(blobs, letters, LINE_GAP * unit, 0.45, walls)
    zones = np.zeros(blobs.labels.shape, np.int32)
    # Wide claims first, so that the nearer line paints over them.
    for side, above, below in ((1.2, 0.1, 0.15), (0.3, 0.45, 0.2), (0.6, 0, 0.1)):
        grown = blobs.boxes[letters] + np.round(unit * np.array([-side, -above, side, below])).astype(int)
        for (x0, y0, x1, y1), line in zip(np.maximum(grown, 0).tolist(), line_of[letters].tolist(), strict=True):
            zones[y0:y1, x0:x1] = line
    line_of[marks] = zones[(blobs.y0[marks] + blobs.y1[marks]) // 2, (blobs.x0[marks] + blobs.x1[marks]) // 2]
    loose = marks[line_of[marks] == 0]
    line_of[loose] = line_of.max(initial=0) + _chains(blobs, loose, 0.6 * unit, 1.0, walls)
    return line_of


def _runs(blobs: Blobs, members: Indices, gap: float) -> list[Indices]:
    """The blobs from left to right, split wherever a clear gap is at least that wide."""
    members = members[np.argsort(blobs.x0[members], kind="stable")]
    gaps = blobs.x0[members[1:]] - np.maximum.accumulate(blobs.x1[members])[:-1]
    return np.split(members, np.flatnonzero(gaps >= gap) + 1)


def _phrase(blobs: Blobs, members: Indices, strength: Image) -> Phrase:
    x0, y0, x1, y1 = box = enclose(blobs.boxes[members])
    window = slice(max(0, y0 - 1), y1 + 1), slice(max(0, x0 - 1), x1 + 1)
    labels = blobs.labels[window]
    own = np.isin(labels, members + 1)
    foreign = morph((labels > 0) & ~own, cv2.MORPH_DILATE, 3, 3).view(bool)
    picture = np.zeros((y1 - y0 + 2, x1 - x0 + 2), np.uint8)
    top, left = int(y0 == 0), int(x0 == 0)
    picture[top : top + own.shape[0], left : left + own.shape[1]] = strength[window] * (own | ~foreign)
    glyphs = np.array([enclose(blobs.boxes[run]) for run in _runs(blobs, members, 0)], np.int32)
    return Phrase(box, glyphs, picture)
