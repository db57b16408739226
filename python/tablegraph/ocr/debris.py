"""Tells text from the other marks of a scan: dust, ripples, broken hairlines and cut-off neighbours."""

from __future__ import annotations

import re

import numpy as np

from tablegraph.ocr.blobs import Blobs, Boxes, Flags
from tablegraph.ocr.ink import Ink
from tablegraph.ocr.lines import SMALLEST_LETTER

NOT_TEXT = re.compile(r"[|¦丨]+|[-_=~.·…]{4,}|[_.,·…]+")  # typed rules, and what is left of leaders


def noise(blobs: Blobs, ink: Ink) -> Flags:
    """Blobs too small or too pale to be text. Where a halftone has left specks everywhere, the bar is higher."""
    unit = ink.unit
    is_dust = blobs.area < 0.008 * unit**2
    if ink.scale[0] <= 1 and is_dust.sum() > 20 + 0.3 * np.sum(blobs.height > SMALLEST_LETTER * unit):
        is_dust = (blobs.area < 0.028 * unit**2) | _is_cluster_of_specks(blobs, ink)
    is_dash = (blobs.width > 0.8 * unit) & (blobs.height < 0.25 * unit)
    is_pale = blobs.peak(ink.strength) < np.where(is_dash, 0.27, 0.36) * ink.darkness
    return is_dust | (is_pale & (blobs.height < 0.7 * unit))


def _is_cluster_of_specks(blobs: Blobs, ink: Ink) -> Flags:
    """Small, and hardly anywhere as dark as the core of a stroke."""
    return (blobs.height < 0.7 * ink.unit) & (blobs.overlap(ink.strength > 0.7 * ink.darkness) < 0.2 * blobs.area)


def strays_between_lines(phrases: Boxes, other_ink: Flags, unit: float) -> Flags:
    """Low phrases that are on no line of text and in line with rules or dust: the remains of a hairline."""
    is_low = phrases[:, 3] - phrases[:, 1] < SMALLEST_LETTER * unit
    is_text_row = np.zeros(len(other_ink), bool)
    for _, top, _, bottom in phrases[~is_low].tolist():
        is_text_row[top + 1 : bottom] = True
    is_stray = np.zeros(len(phrases), bool)
    reach = round(8 * unit)
    for index in np.flatnonzero(is_low):
        x0, y0, x1, y1 = phrases[index].tolist()
        beside = other_ink[max(0, y0 - 2) : y1 + 2, max(0, x0 - reach) : x1 + reach]
        is_stray[index] = not is_text_row[(y0 + y1) // 2] and np.count_nonzero(beside) > 3
    return is_stray


def is_debris(text: str, confidence: float, box: tuple[int, int, int, int], peak: int, ink: Ink) -> bool:
    """Whether a word that has been read is dirt, a typed rule, or a sliver that the image's edge cuts off."""
    x0, y0, x1, y1 = box
    height, width = (y1 - y0) / ink.unit, (x1 - x0) / ink.unit
    is_doubtful = confidence < 0.8
    if (y0 == 0 or y1 == ink.mask.shape[0]) and height < (0.7 if is_doubtful else 0.55):
        return True
    if (x0 == 0 or x1 == ink.mask.shape[1]) and width < 0.4 and (is_doubtful or not text.isdigit()):
        return True
    is_dirt = confidence < 0.6 and (peak < 0.45 * ink.darkness or height < SMALLEST_LETTER)
    return is_dirt or bool(NOT_TEXT.fullmatch(text))
