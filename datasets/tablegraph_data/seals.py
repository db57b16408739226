"""Turns a colour page grey without the coloured seals, stamps and watermarks that lie over its black print."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph_data.table import Image

GLANCE_PIXELS = 60_000  # most pages are cleared on this few
WORKING_PIXELS = 1_200_000
FEWEST_COLOURED = 0.0005  # of the pixels
# Of 255.
LEAST_COLOUR = 36  # between the lightest and the darkest channel, beyond the paper's own
BLACK = 120  # in the lightest channel
DARKER_TEXT = 45  # than an overprint of the same hue
# In letter heights.
SHORTEST_RULE = 9
SMALLEST_OVERPRINT = 3
LARGEST_STAMP = 30
TALLEST_TEXT = 1.35
LETTER_GAP = 0.4
WATERMARK_GAP = 4
LEAST_CROSSING = 1.0  # of its outline that runs along black print

MOST_SOLID = 0.6  # of the rectangle around it; more is a fill or a picture
LEAST_SLANTED = 0.25  # of its outline; a grid of coloured rules has none
SAME_HUE = 0.9  # as a cosine


def glance_size(width: int, height: int) -> tuple[int, int]:
    """The size of a sample of a page for `may_have_seals`."""
    step = max(1, int((width * height / GLANCE_PIXELS) ** 0.5))
    return max(1, width // step), max(1, height // step)


def may_have_seals(sample: Image) -> bool:
    """Whether a small RGB sample of a page has both colour and black."""
    lightest, colourfulness = _tones(sample)
    return bool((colourfulness > LEAST_COLOUR).mean() > FEWEST_COLOURED and (lightest < BLACK).any())


def grey_without_seals(colour: Image) -> Image:
    """An RGB page in grey. Coloured text, rules and fills stay, as they do not cross black print."""
    grey = np.asarray(cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY))
    if not may_have_seals(cv2.resize(colour, glance_size(*grey.shape[::-1]), interpolation=cv2.INTER_NEAREST)):
        return grey
    step = int(np.ceil((grey.size / WORKING_PIXELS) ** 0.5))
    size = max(1, grey.shape[1] // step), max(1, grey.shape[0] // step)
    small = np.asarray(cv2.resize(colour[: size[1] * step, : size[0] * step], size, interpolation=cv2.INTER_AREA))
    for area, ink in _overprints(small):
        x, y, width, height = cv2.boundingRect(area)
        window = np.s_[y * step : (y + height) * step, x * step : (x + width) * step]
        is_sealed = area[y : y + height, x : x + width].repeat(step, axis=0).repeat(step, axis=1) > 0
        grey[window][is_sealed] = _seen_through(colour[window], ink)[is_sealed]
    return grey


def _tones(colour: Image) -> tuple[Image, Image]:
    """Each pixel's lightest channel, and how far its darkest lies below that once the paper's tint is taken off."""
    paper = np.median(colour[::8, ::8].reshape(-1, 3), axis=0)
    gains = paper.max() / paper.clip(1) if paper.min() > BLACK else np.ones(3)
    red, green, blue = (
        cv2.convertScaleAbs(plane, alpha=gain) for plane, gain in zip(cv2.split(colour), gains, strict=True)
    )
    lightest = np.maximum(np.maximum(red, green), blue)
    return lightest, lightest - np.minimum(np.minimum(red, green), blue)


def _overprints(colour: Image) -> Iterator[tuple[Image, NDArray[np.float64]]]:
    """A mask over each overprint, and the colour of its ink."""
    lightest, colourfulness = _tones(colour)
    coloured = (colourfulness > LEAST_COLOUR).view(np.uint8)
    black = (lightest < BLACK).view(np.uint8) & ~coloured
    if not (letter := _letter_height(black)):
        return
    rule = SHORTEST_RULE * letter
    strokes = coloured & ~_morph(coloured, cv2.MORPH_OPEN, rule, 1) & ~_morph(coloured, cv2.MORPH_OPEN, 1, rule)
    if not strokes.any():
        return
    # Black print that shows through cuts a stroke into pieces.
    bridged = _morph(coloured, cv2.MORPH_CLOSE, 5, 5)
    shapes = [shape for shape in _outlines(bridged) if min(cv2.boundingRect(shape)[2:]) > SMALLEST_OVERPRINT * letter]
    shapes = [shape for shape in shapes if _is_open_work(shape, bridged, strokes, letter)]
    if not shapes:
        return
    hulls = np.zeros_like(black)
    for shape in shapes:
        cv2.fillConvexPoly(hulls, cv2.convexHull(shape), 1)
    # The letters of a watermark are one thing, though only some of them cross print.
    for outline in _outlines(_morph(hulls, cv2.MORPH_CLOSE, WATERMARK_GAP * letter, WATERMARK_GAP * letter)):
        area = cv2.fillConvexPoly(np.zeros_like(black), cv2.convexHull(outline), 1)
        large = cv2.drawContours(np.zeros_like(black), shapes, -1, 1, thickness=3) & area
        if cv2.countNonZero(_morph(large & coloured, cv2.MORPH_DILATE, 3, 3) & black) >= LEAST_CROSSING * letter:
            pixels = colour[(area & coloured & _morph(large, cv2.MORPH_DILATE, 5, 5)) > 0]
            ink = np.median(pixels[np.ptp(pixels, axis=1) >= np.median(np.ptp(pixels, axis=1))], axis=0)
            area = _morph(area, cv2.MORPH_DILATE, letter, letter)
            yield area & ~_coloured_words(coloured & area, black, letter), ink


def _is_open_work(shape: NDArray, coloured: Image, strokes: Image, letter: float) -> bool:
    """Whether a coloured shape is a ring, a frame or a large letter, and not a fill, a picture or a table's grid."""
    x, y, width, height = cv2.boundingRect(shape)
    inside = cv2.drawContours(np.zeros((height, width), np.uint8), [shape], -1, 1, cv2.FILLED, offset=(-x, -y))
    window = np.s_[y : y + height, x : x + width]
    ink = cv2.countNonZero(inside & coloured[window])
    if cv2.countNonZero(inside & strokes[window]) < ink / 4:
        return False
    corners = cv2.approxPolyDP(shape, letter / 4, closed=True)[:, 0]
    sides = np.abs(corners - np.roll(corners, 1, axis=0))
    slanted = sides[sides.min(axis=1) > sides.max(axis=1) / 4].sum() / max(sides.sum(), 1)
    solid = ink / max(np.prod(cv2.minAreaRect(shape)[1]), 1)
    return bool(solid < MOST_SOLID and (slanted > LEAST_SLANTED or max(width, height) < LARGEST_STAMP * letter))


def _coloured_words(coloured: Image, black: Image, letter: float) -> Image:
    """A mask over the level words of the print's own size that stand clear of it, such as red negative figures."""
    words = np.zeros_like(coloured)
    for x, y, width, height in map(
        cv2.boundingRect, _outlines(_morph(coloured, cv2.MORPH_CLOSE, LETTER_GAP * letter, 1), cv2.RETR_LIST)
    ):
        window = np.s_[max(y - 1, 0) : y + height + 1, max(x - 1, 0) : x + width + 1]
        if letter / TALLEST_TEXT <= height <= letter * TALLEST_TEXT and width > height and not black[window].any():
            words[y : y + height + 1, max(x - int(letter), 0) : x + width + 1] = 1  # with room for a minus
    return words


def _seen_through(colour: Image, ink: NDArray[np.float64]) -> Image:
    """The window in the channel that the ink lets through. Text of another colour, or a darker one, keeps its grey."""
    paper, channel = np.percentile(colour[::4, ::4].reshape(-1, 3), 75, axis=0), int(ink.argmax())
    absorbed, own = paper - colour.astype(np.float32), paper - ink
    tint, own_tint = absorbed - absorbed.mean(axis=2, keepdims=True), own - own.mean()
    amount = (tint @ own_tint / (own_tint @ own_tint + 1e-6)).clip(0)
    strength = np.linalg.norm(tint, axis=2)
    is_other_hue = tint @ own_tint < SAME_HUE * strength * np.linalg.norm(own_tint)
    is_other = (strength > LEAST_COLOUR / 2) & (is_other_hue | ((amount - 1) * own.mean() > DARKER_TEXT))
    cleared = colour[..., channel] / (1 - amount.clip(max=1.3) * own[channel] / paper[channel].clip(1)).clip(0.2)
    grey = cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)
    return np.where(is_other, grey, (cleared / paper[channel].clip(1)).clip(0, 1) * np.percentile(grey, 75)).astype(
        np.uint8
    )


def _letter_height(black: Image) -> float:
    sizes = np.array([cv2.boundingRect(shape)[2:] for shape in _outlines(black, cv2.RETR_LIST)]).reshape(-1, 2)
    heights = sizes[(sizes[:, 1] >= 4) & (sizes[:, 0] < 3 * sizes[:, 1]), 1]
    return float(np.percentile(heights, 70)) if len(heights) else 0.0


def _outlines(mask: Image, mode: int = cv2.RETR_EXTERNAL) -> list[NDArray]:
    return list(cv2.findContours(mask, mode, cv2.CHAIN_APPROX_SIMPLE)[0])


def _morph(mask: Image, operation: int, width: float, height: float) -> Image:
    return np.asarray(cv2.morphologyEx(mask, operation, np.ones((int(height) | 1, int(width) | 1), np.uint8)))
