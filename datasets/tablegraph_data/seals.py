"""Turns a colour page grey without the coloured seals, stamps and watermarks that lie over its black print."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph_data.geometry import Boxes, heights, widths
from tablegraph_data.table import Image

GLANCE_PIXELS = 60_000  # most pages are cleared on this few
WORKING_PIXELS = 1_200_000
SMALLEST_LETTER = 4  # pixels
FEWEST_COLOURED = 0.0005  # of the pixels
# Of 255.
LEAST_COLOUR = 36  # between the lightest and the darkest channel, beyond the paper's own
BLACK = 120  # in the lightest channel
LEAST_ROOM = 70
DARKER_TEXT = 45  # than an overprint of the same hue
# In letter heights.
SMALLEST_OVERPRINT = 3
LARGEST_STAMP = 30
OUT_OF_LINE, LINE_REACH = 0.35, 30
LETTER_GAP = 0.4
WATERMARK_GAP = 4
LEAST_CROSSING = 1.0  # of its outline that runs along black print

MOST_SOLID = 0.6  # of the rectangle around it; more is a fill or a picture
LEAST_OF_ONE_HUE = 0.8  # of its ink; the fringes of type on a screen are half red and half blue
LEAST_SLANTED = 0.25  # of its outline; a grid of coloured rules has none
SAME_HUE = 0.9  # as a cosine
COLOUR_BLUR, STRONGEST_INK = 1.4, 1.1  # as multiples of the tint nearby, and of the usual ink

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def glance_size(width: int, height: int) -> tuple[int, int]:
    """The size of a sample of a page for `may_have_seals`."""
    step = max(1, int((width * height / GLANCE_PIXELS) ** 0.5))
    return max(1, width // step), max(1, height // step)


def may_have_seals(sample: Image) -> bool:
    """Whether a small RGB sample of a page has any colour to speak of."""
    return bool((_tones(sample)[1] > LEAST_COLOUR).mean() > FEWEST_COLOURED)


def grey_without_seals(colour: Image) -> Image:
    """An RGB page in grey. Coloured text, rules and fills stay, as they do not cross black print."""
    grey = np.asarray(cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY), np.uint8)
    glance = cv2.resize(colour, glance_size(*grey.shape[::-1]), interpolation=cv2.INTER_NEAREST)
    if not may_have_seals(np.asarray(glance)):
        return grey
    step = int(np.ceil((grey.size / WORKING_PIXELS) ** 0.5))
    size = max(1, grey.shape[1] // step), max(1, grey.shape[0] // step)
    small = cv2.resize(colour[: size[1] * step, : size[0] * step], size, interpolation=cv2.INTER_AREA)
    for area, ink in _overprints(np.asarray(small)):
        x, y, width, height = cv2.boundingRect(area)
        window = np.s_[y * step : (y + height) * step, x * step : (x + width) * step]
        is_sealed = area[y : y + height, x : x + width].repeat(step, axis=0).repeat(step, axis=1) > 0
        grey[window][is_sealed] = _seen_through(colour[window], ink)[is_sealed]
    return grey


def _tones(colour: Image) -> tuple[Image, Image]:
    """Each pixel's lightest channel, and how far its darkest lies below that once the paper's tint is taken off."""
    paper = np.median(colour[::16, ::16].reshape(-1, 3), axis=0)
    if paper.min() > BLACK and np.ptp(paper) > 1:
        colour = np.asarray(cv2.transform(colour, np.diag(paper.max() / paper)))
    red, green, blue = cv2.split(colour)
    lightest = np.maximum(np.maximum(red, green), blue)
    return lightest, lightest - np.minimum(np.minimum(red, green), blue)


def _overprints(colour: Image) -> Iterator[tuple[Image, NDArray[np.float64]]]:
    """A mask over each overprint, and the colour of its ink."""
    lightest, colourfulness = _tones(colour)
    coloured = (colourfulness > LEAST_COLOUR).view(np.uint8)
    if not any(min(cv2.boundingRect(shape)[2:]) > 2 * SMALLEST_LETTER for shape in _outlines(coloured)):
        return
    black = (lightest < BLACK).view(np.uint8) & ~coloured
    letters = _boxes(black)
    letters = letters[(heights(letters) >= SMALLEST_LETTER) & (widths(letters) < 3 * heights(letters))]
    if not len(letters):
        return
    letter = float(np.percentile(heights(letters), 70))
    bridged = _morph(coloured, cv2.MORPH_CLOSE, 5, 5)  # black print that shows through cuts a stroke into pieces
    bridged &= ~_morph(bridged, cv2.MORPH_OPEN, LARGEST_STAMP * letter, 1)  # a seal may touch a row's fill
    near_black = _morph(black, cv2.MORPH_DILATE, 3, 3)
    shapes = [shape for shape in _outlines(bridged) if min(cv2.boundingRect(shape)[2:]) > SMALLEST_OVERPRINT * letter]
    shapes = [shape for shape in shapes if _is_open_work(shape, colour, coloured & bridged, letter)]
    if not shapes:
        return
    hulls = np.zeros_like(black)
    for shape in shapes:
        cv2.fillConvexPoly(hulls, cv2.convexHull(shape), 1)
    rims = np.zeros_like(black)
    cv2.drawContours(rims, shapes, -1, 1, thickness=5)
    rims &= coloured
    # The letters of a watermark are one thing, though only some of them cross print.
    for outline in _outlines(_morph(hulls, cv2.MORPH_CLOSE, WATERMARK_GAP * letter, WATERMARK_GAP * letter)):
        area = np.zeros_like(black)
        cv2.fillConvexPoly(area, cv2.convexHull(outline), 1)
        if cv2.countNonZero(rims & area & near_black) >= LEAST_CROSSING * letter:
            pixels = colour[(rims & area) > 0]
            ink = np.median(pixels[np.ptp(pixels, axis=1) >= np.median(np.ptp(pixels, axis=1))], axis=0)
            area = _morph(area, cv2.MORPH_DILATE, letter, letter)
            yield area & ~_coloured_words(coloured & area, black, letters, letter), ink


def _is_open_work(shape: NDArray, colour: Image, coloured: Image, letter: float) -> bool:
    """Whether a shape is a ring, a frame or a large letter: not a fill, a picture, a grid or the fringe of print."""
    x, y, width, height = cv2.boundingRect(shape)
    window = np.s_[y : y + height, x : x + width]
    ink = np.zeros((height, width), np.uint8)
    cv2.drawContours(ink, [shape], -1, 1, cv2.FILLED, offset=(-x, -y))
    ink &= coloured[window]
    amount = cv2.countNonZero(ink)
    is_solid = amount > MOST_SOLID * np.prod(cv2.minAreaRect(shape)[1])
    if is_solid or not amount or np.bincount(colour[window][ink > 0].argmin(axis=1)).max() < LEAST_OF_ONE_HUE * amount:
        return False
    corners = cv2.approxPolyDP(shape, letter / 4, closed=True)[:, 0]
    sides = np.abs(corners - np.roll(corners, 1, axis=0))
    slanted = sides[sides.min(axis=1) > sides.max(axis=1) / 4].sum() / max(sides.sum(), 1)
    return bool(slanted > LEAST_SLANTED or max(width, height) < LARGEST_STAMP * letter)


def _coloured_words(coloured: Image, black: Image, letters: Boxes, letter: float) -> Image:
    """A mask over words that stand in a line of the black print and clear of it, such as red negative figures."""
    words = np.zeros_like(coloured)
    for box in _boxes(_morph(coloured, cv2.MORPH_CLOSE, LETTER_GAP * letter, 1)):
        offsets = np.abs(letters - box)
        is_in_line = (offsets[:, [1, 3]].max(axis=1) < OUT_OF_LINE * letter) & (offsets[:, 0] < LINE_REACH * letter)
        x0, y0, x1, y1 = box.astype(int)
        if is_in_line.sum() > 1 and widths(box) > heights(box) and not black[y0:y1, x0:x1].any():
            words[y0 : y1 + 1, max(x0 - int(letter), 0) : x1 + 1] = 1  # with room for a minus
    return words


def _seen_through(colour: Image, ink: NDArray[np.float64]) -> Image:
    """The window in grey as it was before the ink. Text of another colour, or of a darker one, keeps its grey."""
    grey = cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)
    paper = np.percentile(colour[::4, ::4].reshape(-1, 3), 75, axis=0).astype(np.float32)
    # A tint is what remains of a colour without its grey, so black print underneath hardly changes it.
    absorbed, own = paper - colour, (paper - ink).astype(np.float32)
    tint, own_tint = absorbed - absorbed.mean(axis=2, keepdims=True), own - own.mean()
    strength, own_strength = np.linalg.norm(tint, axis=2), np.linalg.norm(own_tint) + 1e-6
    along = tint @ own_tint / own_strength
    amount = (along / own_strength).clip(0).astype(np.float32)
    is_other = (strength > LEAST_COLOUR) & ((along < SAME_HUE * strength) | ((amount - 1) * own.mean() > DARKER_TEXT))
    clearest, darkest = own.argmin(), own.argmax()
    lost = absorbed[..., clearest] - amount * own[clearest]  # to print, in the channel that the ink lets through
    # JPEG blurs colour and not grey, so at a stroke's edge the ink may be stronger than its tint says.
    most = np.minimum(COLOUR_BLUR * _morph(amount, cv2.MORPH_DILATE, 5, 5), np.maximum(amount, STRONGEST_INK))
    lost = np.minimum(lost, paper @ _LUMA - grey - most * (own @ _LUMA))
    room = (paper[darkest] - most * own[darkest]).clip(LEAST_ROOM)  # what the ink left for print to darken
    return np.where(is_other, grey, (1 - lost / room).clip(0, 1) * np.percentile(grey, 75)).astype(np.uint8)


def _outlines(mask: Image) -> list[NDArray]:
    return list(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def _boxes(mask: Image) -> Boxes:
    boxes = cv2.connectedComponentsWithStats(mask)[2][1:, :4].astype(np.float64)
    return np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]])


def _morph(mask: NDArray, operation: int, width: float, height: float) -> NDArray:
    return np.asarray(cv2.morphologyEx(mask, operation, np.ones((int(height) | 1, int(width) | 1), np.uint8)))
