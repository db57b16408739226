"""What the ink and the other glyphs say of a glyph: whether it shows, is painted over or is a copy."""

from __future__ import annotations

from collections import defaultdict
from itertools import count

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph.io.pdf.glyphs import Glyphs, Integers, previous, run_hulls
from tablegraph.io.pdf.overlaps import overlapping
from tablegraph_data.geometry import Flags, padded, widths
from tablegraph_data.table import Image

FAINTEST_TEXT = 10  # of 255
LEAST_SHOWN = 0.45  # of the width and of the height of a glyph
LOST_SIDE = 0.3  # of its width
SLIMMEST_HALVED = 7  # pixels
COLLISION = 0.3  # of the smaller of two pieces of text
MOST_LAYERS = 6
# In ems.
PIECE_GAP = 1.0  # one text object may paint a whole row
DOUBLE_PRINT = 0.12  # how far apart two copies of a glyph may be


def are_inked(glyphs: Glyphs, ink: Image, corner: tuple[int, ...]) -> Flags:
    """Whether ink spans enough of each box, both across and down."""
    mask = cv2.threshold(ink, FAINTEST_TEXT, 1, cv2.THRESH_BINARY)[1]
    boxes = glyphs.boxes - np.tile(corner, 2)
    # Most glyphs have ink along all four sides, which a few look-ups show.
    x0, y0, x1, y1 = (
        np.hstack([np.floor(boxes[:, :2]), np.ceil(boxes[:, 2:])]).clip(0, ink.shape[::-1] * 2).astype(int).T
    )
    across, down = (x1 - x0 + 3) // 4, (y1 - y0 + 3) // 4
    sides = [(x0, y0, x0 + across, y1), (x1 - across, y0, x1, y1), (x0, y0, x1, y0 + down), (x0, y1 - down, x1, y1)]
    sums = cv2.integral(mask)
    is_inked = np.all([_sums_in(sums, *side) for side in sides], axis=0)
    has_ink = is_inked.copy()
    for index in np.flatnonzero(~is_inked).tolist():
        span = cv2.boundingRect(mask[y0[index] : y1[index], x0[index] : x1[index]])[2:]
        has_ink[index] = min(span) > 0
        is_inked[index] = has_ink[index] and all(span >= LEAST_SHOWN * (boxes[index, 2:] - boxes[index, :2]))
    # Boxes can be a little off, and nothing hides a single letter in the middle of a word.
    is_inside = (glyphs.tokens[:-2] == glyphs.tokens[2:]) & (glyphs.owners[:-2] == glyphs.owners[2:])
    is_inked[1:-1] |= is_inside & is_inked[:-2] & is_inked[2:] & has_ink[1:-1]
    # Where a PDF states the actual text of an object, PDFium only shares out the object's box among the characters.
    is_stated = (glyphs.origins == previous(glyphs.origins)).all(axis=1) & (glyphs.owners == previous(glyphs.owners))
    if is_stated.any():
        is_inked |= np.isin(glyphs.owners, np.intersect1d(glyphs.owners[is_stated], glyphs.owners[is_inked]))
    return np.asarray(is_inked)


def are_halved(glyphs: Glyphs, ink: Image, corner: tuple[int, ...]) -> Flags:
    """Whether each ends its text object and lacks its right side. Browsers write nothing beyond the glyph they clip."""
    is_halved = np.zeros(len(glyphs), bool)
    boxes = padded(glyphs.boxes, 0, 1) - np.tile(corner, 2)
    last = np.flatnonzero((glyphs.owners != np.roll(glyphs.owners, -1)) | (np.arange(len(glyphs)) == len(glyphs) - 1))
    last = last[widths(boxes[last]) >= SLIMMEST_HALVED]
    boxes[:, 0] = boxes[:, 2] - LOST_SIDE * widths(boxes)
    for index, (x0, y0, x1, y1) in zip(last.tolist(), boxes[last].round().clip(0).astype(int).tolist(), strict=True):
        is_halved[index] = not ink[y0:y1, x0:x1].any()
    return is_halved


def _sums_in(sums: NDArray, x0: Integers, y0: Integers, x1: Integers, y1: Integers) -> Integers:
    return np.asarray(sums[y1, x1] - sums[y0, x1] - sums[y1, x0] + sums[y0, x0])


def _piece_starts(glyphs: Glyphs) -> Flags:
    return (glyphs.owners != previous(glyphs.owners)) | (glyphs.gaps > PIECE_GAP) | (np.abs(glyphs.drops) > PIECE_GAP)


def collisions(glyphs: Glyphs, share: float = COLLISION) -> tuple[Integers, Integers]:
    """The pairs of text objects that paint in the same place."""
    starts = _piece_starts(glyphs)
    pieces, owners = run_hulls(glyphs.boxes, starts), glyphs.owners[starts]
    first, second = (owners[indices] for indices in overlapping(pieces, pieces, share))
    return first[first < second], second[first < second]


def layers(glyphs: Glyphs) -> Integers:
    """A number for each glyph, which differs between text objects that overlap."""
    earlier, layer_of = defaultdict(list), defaultdict[int, int](int)
    for first, second in zip(*(owners.tolist() for owners in collisions(glyphs, 0)), strict=True):
        earlier[second].append(first)
    for owner in sorted(earlier):
        taken = {layer_of[other] for other in earlier[owner]}
        layer_of[owner] = next(layer for layer in count() if layer not in taken) % MOST_LAYERS
    return np.array([layer_of[owner] for owner in glyphs.owners.tolist()], np.int64)


def are_copies(glyphs: Glyphs) -> Flags:
    """Whether each glyph repeats an earlier one, as text does that is printed twice for bold or for a shadow."""
    reach = DOUBLE_PRINT / 2 * glyphs.sizes[:, None]
    places = np.hstack([glyphs.origins - reach, glyphs.origins + reach])
    first, second = overlapping(places, places)
    is_copy = np.zeros(len(glyphs), bool)
    is_copy[second[(first < second) & (glyphs.texts[first] == glyphs.texts[second])]] = True
    return is_copy
