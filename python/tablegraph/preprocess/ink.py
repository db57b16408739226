"""Tells a page's ink from its paper and its fills, quickly. The table finder is trained on the result."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

from tablegraph_data.table import Image

FAINTEST_INK, FAINTEST_FILL = 40, 16  # of 255
PALEST_TINT, DARK_FILL = 0.72, 0.55  # of white: light text is possible on the first, and usual on the second
SHADE_VOTE = 0.08  # the weight of that habit, against what the text itself shows
FLAT_SHARE = 0.3  # of a fill that is of one shade; bold print is as dark, but not as flat


class Separation(NamedTuple):
    """A page in layers."""

    mask: Image  # strokes darker than their paper, or lighter than their dark fill
    strength: Image  # by how much
    paper: Image  # the page without its dark strokes
    ground: Image  # what text is printed on, at a quarter of the size
    faint: Image  # strokes too pale for ink


def _shrink(image: Image, scale: float) -> Image:
    if scale == 1:
        return image
    size = max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale))
    # Averaging is slow at odd ratios, and down to a half nothing is skipped without it.
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_LINEAR if scale > 0.5 else cv2.INTER_AREA))


def separate_ink(image: Image, scale: float) -> Separation:
    """The layers of the image, once it is shrunk by `scale`."""
    small = _shrink(image, scale)
    stroke = np.ones((11, 11), np.uint8)
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, stroke)
    strength = cv2.subtract(paper, small)
    sample = np.ascontiguousarray(small[::4, ::4])
    ground: Image = np.asarray(cv2.medianBlur(sample, 5), np.uint8)
    fills = _fills_with_light_text(sample, ground)
    if fills.any():
        wider = cv2.dilate(fills, np.ones((3, 3), np.uint8))
        at_full_size = cv2.resize(wider, small.shape[::-1], interpolation=cv2.INTER_NEAREST)
        cv2.copyTo(cv2.morphologyEx(small, cv2.MORPH_TOPHAT, stroke), at_full_size, strength)
    # Measured against the darkest ink nearby, blurred letters stay apart and faint rules still count.
    nearby = cv2.convertScaleAbs(cv2.dilate(strength, np.ones((3, 3), np.uint8)), alpha=0.45)
    ink = cv2.compare(strength, cv2.max(nearby, np.array([FAINTEST_INK], float)), cv2.CMP_GT)
    faint = (strength > FAINTEST_FILL) & (nearby <= int(0.45 * FAINTEST_INK))
    return Separation(*(np.asarray(layer).view(np.uint8) for layer in (ink, strength, paper, ground, faint)))


def _fills_with_light_text(sample: Image, ground: Image) -> Image:
    """Text is the minority on its fill, so it pulls the mean from the median. With no text, the shade decides."""
    shades = np.sort(sample[::4, ::4], axis=None, kind="stable")
    white, smallest = int(shades[-1 - len(shades) // 1000]), np.ones((3, 9), np.uint8)
    is_tinted = ground < math.ceil(PALEST_TINT * white)
    if not cv2.erode(is_tinted.view(np.uint8), smallest).any():
        return np.zeros_like(ground)
    lighter = cv2.subtract(sample, ground, dtype=cv2.CV_32F)
    is_tinted &= cv2.blur((np.abs(lighter) < FAINTEST_FILL).astype(np.float32), (9, 3)) >= FLAT_SHARE
    fills = cv2.morphologyEx(is_tinted.view(np.uint8), cv2.MORPH_OPEN, smallest)
    return np.asarray(fills * (cv2.blur(lighter * fills, (15, 3)) + SHADE_VOTE * (DARK_FILL * white - ground) > 0))
