"""Separates ink from paper, at a resolution that suits the size of the text."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from tablegraph.blobs import Blobs, morph
from tablegraph_data.geometry import Flags
from tablegraph_data.table import Image

WORKING_HEIGHT = 16  # pixels that a digit is scaled to, unless it is near that already
NEAR_ENOUGH = (0.75, 1.38)
MAX_WORKING_PIXELS = 40_000_000
STROKE = 1.25  # units; anything thicker is a fill
FAINTEST_INK = 36  # of 255; anything lighter is grain or shading
SHORTEST_RULE = 45  # pixels, while the size of the text is not yet known
DOT_CONTRAST, DITHER_DENSITY = 40, 0.025

_AROUND = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], np.uint8)


@dataclass
class Ink:
    """An image as ink on clean paper, whatever its fills and lighting were."""

    strength: Image  # 0 is paper, 255 is full ink
    mask: Flags
    fill_edges: Flags  # they part cells as rules do
    darkness: float  # the strength at the core of a typical stroke
    unit: float  # the height of a digit, in working pixels
    scale: tuple[float, float]  # working pixels for each of the input's, along x and y


def find_ink(image: Image, height: float | None = None, working_height: float = WORKING_HEIGHT) -> Ink:
    """`height` is that of a digit in the image, where it is known."""
    height = height or text_height(image)
    scale = 1.0 if NEAR_ENOUGH[0] <= height / working_height <= NEAR_ENOUGH[1] else working_height / height
    scale = min(scale, max(1.0, (MAX_WORKING_PIXELS / image.size) ** 0.5))
    size = max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale))
    working: Image = np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA))
    unit = height * scale
    strength, fill_edges = _strength(_without_dither(working, unit) if scale <= 1 else working, unit)
    # Closing follows the brightest grain, so grainy paper shows as a veil of ink.
    veil = float(np.median(strength[::5, ::5]))
    strength = np.asarray(cv2.subtract(strength, np.array([veil])))
    nearby_peak = morph(strength, cv2.MORPH_DILATE, unit / 2, unit / 2)
    mask = strength > int(max(FAINTEST_INK, min(1.5 * veil, 128)))
    mask &= strength > cv2.convertScaleAbs(nearby_peak, alpha=0.27)
    darkness = float(np.percentile(strength[mask][::7], 85)) if mask.any() else 255.0
    return Ink(strength, mask, fill_edges, darkness, unit, (size[0] / image.shape[1], size[1] / image.shape[0]))


def _without_dither(image: Image, unit: float) -> Image:
    """Where grey is printed as lone dots, the dots are smoothed into grey again."""
    is_dot = cv2.subtract(cv2.erode(image, _AROUND), image) > DOT_CONTRAST
    side = round(2 * unit)
    if np.count_nonzero(is_dot) < DITHER_DENSITY * side**2:
        return image
    is_dense = cv2.blur(is_dot * np.uint8(255), (side, side)) > DITHER_DENSITY * 255
    smooth = cv2.medianBlur(cv2.GaussianBlur(image, (0, 0), unit / 16), 3)
    return np.where(morph(is_dense, cv2.MORPH_DILATE, unit, unit), smooth, image)


def _strength(image: Image, unit: float) -> tuple[Image, Flags]:
    """The ink, be it darker or lighter than what it is printed on, and the edges of dark fills."""
    light_text = _light_text_zones(image, unit)
    if light_text is None:
        return _contrast(image, unit), np.zeros(image.shape, bool)
    # With the light letters painted out, the gaps between them do not pass for dark ink.
    fills = np.where(light_text, morph(image, cv2.MORPH_OPEN, STROKE * unit, STROKE * unit), image)
    strength = np.where(light_text, _contrast(255 - image, unit, is_inverted=True), _contrast(fills, unit))
    edges = morph(morph(fills, cv2.MORPH_CLOSE, STROKE * unit, STROKE * unit), cv2.MORPH_GRADIENT, 9, 9) > 90
    is_letter = morph(strength > 110, cv2.MORPH_DILATE, 3, 3).view(bool)
    return strength, edges & ~is_letter


def text_height(image: Image) -> float:
    """The height of the commonest text's digits and capitals, in pixels."""
    surroundings = cv2.blur(image, (61, 61))
    contrasts = [cv2.subtract(surroundings, image), cv2.subtract(image, surroundings)]
    # Black rules would outweigh pale print.
    contrasts = [cv2.subtract(contrast, morph(contrast, cv2.MORPH_OPEN, SHORTEST_RULE, 1)) for contrast in contrasts]
    # Text is what stands out far from its surroundings. Either side is left out if it hardly does.
    weights = [np.sum(contrast[::3, ::3].astype(np.float32) ** 3) for contrast in contrasts]
    contrasts = [contrast for contrast, weight in zip(contrasts, weights, strict=True) if weight >= 0.4 * max(weights)]
    masks = [cv2.threshold(contrast, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1] for contrast in contrasts]
    heights = np.concatenate([_letter_heights(Blobs(mask)) for mask in masks])
    if not len(heights):
        return WORKING_HEIGHT
    sizes, counts = np.unique(heights, return_counts=True)
    alike = ((sizes >= 0.8 * sizes[:, None]) & (sizes <= 1.2 * sizes[:, None])) @ counts
    # Specks outnumber letters and frames outsize them, so both number and size count.
    common = sizes[np.argmax((alike - 0.95) * np.minimum(alike, 5) * sizes**1.5)]
    return float(np.percentile(heights[(heights >= 0.7 * common) & (heights <= 1.55 * common)], 85, method="lower"))


def _letter_heights(blobs: Blobs) -> np.ndarray:
    filled = blobs.area / (blobs.width * blobs.height)
    shaped = (blobs.width < 6 * blobs.height) & (blobs.width > 0.38 * blobs.height)
    is_letter = (blobs.height >= 4) & shaped & (filled > 0.15) & (filled < 0.76)
    is_whole = is_letter & (blobs.y0 > 0) & (blobs.y1 < len(blobs.labels))
    return blobs.height[is_whole if is_whole.any() else is_letter]


def _contrast(image: Image, unit: float, is_inverted: bool = False) -> Image:
    """How much darker each pixel is than the paper or fill around it."""
    smooth = cv2.medianBlur(image, 5)  # or the bright ripples of JPEG would count as the paper's shade
    paper = morph(smooth, cv2.MORPH_CLOSE, STROKE * unit, STROKE * unit)
    # Dividing undoes shadows. On the darkest fills it would only bring up noise.
    dimmest = 160 if is_inverted else max(64, int(0.63 * np.median(paper[::9, ::9])))
    return np.asarray(cv2.divide(cv2.subtract(paper, image), cv2.max(paper, np.array([dimmest], float)), scale=255))


def _light_text_zones(image: Image, unit: float) -> Flags | None:
    """Where the text is lighter than its fill, if anywhere."""
    tinted = image < int(0.72 * image.max())
    window = int(2 * unit), int(1.5 * unit)
    tinted_share = cv2.blur(tinted * np.uint8(255), window)
    if tinted_share.max() < 0.58 * 255:
        return None
    bright = Blobs(~tinted)
    is_thick = bright.overlap(morph(~tinted, cv2.MORPH_ERODE, 0.8 * unit, 0.8 * unit)) > 0
    letters = bright.mask((bright.height < 2.5 * unit) & ~is_thick)
    fills = morph(tinted | letters, cv2.MORPH_OPEN, 2 * unit, 1.3 * unit).view(bool)
    if not fills.any():
        return None
    # Text is the minority on its fill, so it pulls the mean away from the median, towards its own shade.
    fill_shade = cv2.medianBlur(image, int(1.5 * unit) | 1)
    deviation = cv2.subtract(image, fill_shade, dtype=cv2.CV_32F) * fills
    deviation[np.abs(deviation) < 35] = 0
    lighter = cv2.blur(deviation, (int(4 * unit), int(1.5 * unit))) > 2
    # That vote fails on a fill hardly higher than its text, but there the letters are bright islands.
    tint = cv2.divide(cv2.blur(image * tinted, window), tinted_share, scale=255)
    islands = letters & fills & (cv2.subtract(image, tint) > 70) & (image > int(0.82 * image.max()))
    islands &= cv2.blur(islands * np.uint8(255), window) > 8
    light = (lighter & fills) | islands
    if light.any():
        light |= _light_dashes(deviation, unit)
    return fills & morph(light, cv2.MORPH_DILATE, 0.7 * unit, 0.7 * unit).view(bool)


def _light_dashes(deviation: np.ndarray, unit: float) -> Flags:
    """Alone in its cell, a dash is too little ink to win a vote. It shows by its shape, far from any dark text."""
    marks = Blobs(deviation > 0)
    is_flat = (marks.height <= 0.33 * unit) & (marks.width >= np.maximum(0.24 * unit, 1.4 * marks.height))
    near_dark_text = morph(deviation < 0, cv2.MORPH_DILATE, 2 * unit, 1.5 * unit)
    return marks.mask(is_flat & (marks.width < 2.1 * unit) & (marks.overlap(near_dark_text) == 0))
