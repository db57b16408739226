"""Tells text from the other marks of a scan: dust, ripples and broken hairlines."""

from __future__ import annotations

import cv2
import numpy as np

from tablegraph.blobs import Blobs, PixelBoxes, morph
from tablegraph.ocr.ink import Ink
from tablegraph.ocr.lines import SMALLEST_LETTER
from tablegraph_data.geometry import Flags


def noise(blobs: Blobs, ink: Ink) -> Flags:
    """Blobs too small or too pale to be text. Amid the specks of a halftone the bar is higher."""
    unit = ink.unit
    peaks = blobs.peak(ink.strength)
    is_small, is_dust = blobs.height < 0.7 * unit, blobs.area < 0.008 * unit**2
    is_dash = (blobs.width > 0.7 * unit) & (blobs.height <= 0.25 * unit)
    # Pale beside its neighbours, not beside the whole image: text in a shadow is pale all over.
    nearby = blobs.peak(morph(ink.strength * (blobs.labels > 0), cv2.MORPH_DILATE, 3 * unit, 2.5 * unit))
    is_pale = peaks < np.where(is_dash, 0.2, 0.36) * nearby.clip(0.5 * ink.darkness, ink.darkness)
    in_halftone = _count_nearby(blobs, is_dust & (peaks > max(60, 0.25 * ink.darkness)), unit) >= 10
    has_core = blobs.overlap(ink.strength > int(0.7 * ink.darkness)) >= np.maximum(0.2 * blobs.area, 0.015 * unit**2)
    return is_dust | (is_small & (is_pale | (in_halftone & ~has_core)))


def _count_nearby(blobs: Blobs, counted: Flags, unit: float) -> np.ndarray:
    """For each blob, how many of the counted ones lie in a square of three units around it."""
    rows, columns = (blobs.middle / unit).astype(int), (blobs.centre / unit).astype(int)
    grid = np.zeros((rows.max(initial=0) + 1, columns.max(initial=0) + 1), np.float32)
    np.add.at(grid, (rows[counted], columns[counted]), 1)
    return np.asarray(cv2.boxFilter(grid, -1, (3, 3), normalize=False))[rows, columns]


def strays_between_lines(phrases: PixelBoxes, other_ink: Flags, unit: float) -> Flags:
    """Low phrases on no line of text that are among dirt, above all text, or in line with the remains of a rule."""
    is_low = phrases[:, 3] - phrases[:, 1] < SMALLEST_LETTER * unit
    inset = round(0.2 * unit)
    is_text_row = np.zeros(len(other_ink), bool)
    for _, top, _, bottom in phrases[~is_low].tolist():
        is_text_row[top + inset : bottom - inset] = True
    first_text_row = is_text_row.argmax()
    is_stray = np.zeros(len(phrases), bool)
    reach = round(8 * unit)
    is_dirty = np.sum((phrases[:, 2:] - phrases[:, :2]).max(axis=1) < 0.28 * unit) >= 10
    for index in np.flatnonzero(is_low):
        x0, y0, x1, y1 = phrases[index].tolist()
        beside = other_ink[max(0, y0 - 2) : y1 + 2, max(0, x0 - reach) : x1 + reach]
        is_suspect = is_dirty or y1 <= first_text_row or np.count_nonzero(beside) > 3
        is_stray[index] = is_suspect and not is_text_row[(y0 + y1) // 2]
    return is_stray
