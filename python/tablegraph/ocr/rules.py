"""Finds the ruling lines in the ink, so that they are never read as text."""

from __future__ import annotations

import cv2
import numpy as np

from tablegraph.blobs import Blobs, morph
from tablegraph.ocr.ink import Ink
from tablegraph_data.geometry import Flags

LARGE_LETTER = 1.35  # units; higher than a line of ordinary type
LOWEST_FILL = 1.3  # units
X_HEIGHT = 0.65  # of an l


def find_rules(ink: Ink) -> tuple[Flags, Flags]:
    """The pixels of horizontal rules and of vertical rules."""
    unit = ink.unit
    level = Blobs(morph(ink.mask, cv2.MORPH_OPEN, 2.1 * unit, 1))
    # Serifs that run together make a long stroke too, but letters stand on it all along.
    is_bare = _contact(level, ink.mask, 1, 5) < 0.3 * level.width
    horizontal = level.mask((is_bare | (level.width > 8 * unit)) & (level.area < 1.3 * unit * level.width))
    upright = Blobs(morph(ink.mask, cv2.MORPH_OPEN, 1, 1.45 * unit))
    beside_level = morph(horizontal, cv2.MORPH_DILATE, 3, 3)
    joins_rule = upright.overlap(beside_level) > 0
    is_bare = _contact(upright, ink.mask & ~horizontal, 5, 1) < 0.15 * upright.height
    is_thin = upright.area < 0.27 * unit * upright.height
    is_rule = (upright.height > 4 * unit) | (is_bare & joins_rule)
    for index in np.flatnonzero(~is_rule & is_bare & is_thin & (upright.height > 1.7 * unit)).tolist():
        is_rule[index] = not _is_among_large_letters(upright, index, ink)
    vertical = upright.mask(is_rule)
    if ink.fill_edges.any():
        # Kept apart, as a dash beside a horizontal rule passes for a piece of it.
        level_edges = morph(ink.fill_edges, cv2.MORPH_OPEN, 2 * unit, 1).view(bool)
        # What letters leave of a level edge is short both ways, and must not part them as an upright one would.
        upright_edges = morph(ink.fill_edges, cv2.MORPH_OPEN, 1, LOWEST_FILL * unit).view(bool) & ~level_edges
        horizontal |= ink.fill_edges & ~upright_edges
        vertical |= upright_edges
    return horizontal, vertical


def _is_among_large_letters(strokes: Blobs, index: int, ink: Ink) -> bool:
    """An l in a heading is as long as a short rule, but what stands beside it is nearly as high."""
    rows, columns = strokes.window(index)
    reach = strokes.height[index] // 2
    before = ink.mask[rows, max(0, columns.start - reach) : max(0, columns.start - 1)]
    after = ink.mask[rows, columns.stop + 1 : columns.stop + reach]
    inked_rows = np.count_nonzero(before.any(axis=1) | after.any(axis=1))
    return bool(inked_rows > max(LARGE_LETTER * ink.unit, X_HEIGHT * strokes.height[index]))


def _contact(strokes: Blobs, mask: Flags, width: int, height: int) -> np.ndarray:
    """The length along which other ink stands out from each stroke, beyond its ragged edge."""
    inside = strokes.mask(np.ones(len(strokes), bool))
    fringe = morph(inside, cv2.MORPH_DILATE, max(1, width - 2), max(1, height - 2)).view(bool)
    return strokes.overlap(morph(mask & ~fringe, cv2.MORPH_DILATE, width, height))


def pieces_of_rules(blobs: Blobs, horizontal: Flags, vertical: Flags, unit: float) -> Flags:
    """Which of the remaining blobs are ragged edges of rules, or parts of broken and dotted ones."""
    is_fringe = blobs.overlap(morph(horizontal | vertical, cv2.MORPH_DILATE, 3, 3)) > 0.7 * blobs.area
    is_flat = (blobs.height <= 0.25 * unit) & (blobs.width > 2 * blobs.height)
    is_thin = blobs.width <= 0.25 * unit
    in_line = is_flat & (blobs.overlap(morph(horizontal, cv2.MORPH_DILATE, 5 * unit, 9)) > 0.9 * blobs.area)
    if is_thin.any():
        # An l or a 1 in a heading may stand right above a rule, but has other letters beside it.
        is_apart = blobs.overlap(morph(blobs.mask(~is_thin & ~is_flat), cv2.MORPH_DILATE, 1.1 * unit, 1)) == 0
        stacks = morph(blobs.mask(is_thin) | vertical, cv2.MORPH_DILATE, 3, 0.36 * unit)
        for length, suspects in ((6, is_thin), (2.2, is_thin & is_apart)):
            in_line |= suspects & (blobs.overlap(morph(stacks, cv2.MORPH_OPEN, 1, length * unit)) > 0.5 * blobs.area)
        near_rule = blobs.overlap(morph(vertical, cv2.MORPH_DILATE, 3, 3 * unit)) > 0.9 * blobs.area
        in_line |= is_thin & is_apart & near_rule
    return is_fringe | in_line
