"""From type to pixels: what a renderer, a screen, a scanner or a camera makes of a sheet."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np
from PIL import Image as Pillow

from tablegraph_data.generator.dice import Dice
from tablegraph_data.table import Image

SMALLEST_UNIT = 4.6  # pixels of a capital

_UNITS = ((SMALLEST_UNIT, 6.5), (SMALLEST_UNIT, 6.5), (5.5, 8), (7, 11), (10, 16), (14, 24))
_SMALLEST_BITONAL, _SMALLEST_DITHERED = 11, 14
_NOISE_SHAPE = (1024, 2048)


def choose_scale(dice: Dice, unit: float, on_screen: bool) -> tuple[float, float]:
    """The image's pixels for each of the sheet's, across and down."""
    if on_screen:
        return (dice.pick((1, 1, 1, dice.uniform(0.8, 1.5))),) * 2
    down = dice.uniform(*dice.pick(_UNITS)) / unit
    return down * dice.pick((1, dice.uniform(0.8, 1.12))), down


def reproduce(
    dice: Dice, coverage: Image, row_edges: list[int], unit: float, scale: tuple[float, float], on_screen: bool
) -> Image:
    """The grey image of a sheet whose capitals are `unit` high."""
    if on_screen and dice.chance(0.3):  # subpixel type, once its colours are gone
        coverage = np.asarray(cv2.GaussianBlur(coverage, (3, 1), 0.5))
    elif not on_screen and dice.chance(0.3):
        coverage = _bolder_or_thinner(dice, coverage)
    coverage, unit = _resized(dice, coverage, *scale), unit * scale[1]
    if dice.chance(0.5):
        coverage = _mapped(coverage, np.linspace(0, 1, 256) ** dice.uniform(0.55, 1.4))
    image = _on_paper(dice, coverage, [round(edge * scale[1]) for edge in row_edges])
    if not on_screen and unit >= _SMALLEST_DITHERED and dice.chance(0.13):
        image = _dithered(dice, coverage)
    elif not on_screen and unit >= _SMALLEST_BITONAL and dice.chance(0.3):
        image = _bitonal(dice, coverage, unit)
    return blemish(dice, image, unit)


def blemish(dice: Dice, image: Image, unit: float) -> Image:
    """Blur, sharpening, grain and JPEG, never so much that type of this size could not be read."""
    if dice.chance(0.25):
        image = np.asarray(cv2.GaussianBlur(image, (0, 0), dice.uniform(0.3, 0.15 + 0.065 * unit)))
    elif dice.chance(0.15):
        amount = dice.uniform(0.2, 0.9)
        image = np.asarray(cv2.addWeighted(image, 1 + amount, cv2.GaussianBlur(image, (3, 3), 0.9), -amount, 0))
    if dice.chance(0.17):
        amount = dice.uniform(0.02, min(0.012 * unit, 0.22))
        image = np.asarray(cv2.addWeighted(image, 1 - amount, _noise(dice, image), amount, 0))
    if dice.chance(0.3):
        quality = dice.between(max(20, round(95 - 7 * unit)), 92)
        _, encoded = cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, quality))
        image = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE))
    return image


@cache
def _noise_tile() -> Image:
    return np.random.default_rng(0).integers(0, 256, _NOISE_SHAPE, np.uint8)


def _noise(dice: Dice, image: Image) -> Image:
    """Cut from a fixed tile, which is far cheaper than drawing it afresh."""
    tile = _noise_tile()
    if (np.array(image.shape) > _NOISE_SHAPE).any():
        return np.resize(tile, image.shape)
    y, x = (dice.between(0, whole - part) for whole, part in zip(tile.shape, image.shape, strict=True))
    return tile[y : y + image.shape[0], x : x + image.shape[1]]


def _mapped(image: Image, curve: np.ndarray) -> Image:
    return np.asarray(cv2.LUT(image, (255 * curve.clip(0, 1)).round().astype(np.uint8)))


def _bolder_or_thinner(dice: Dice, coverage: Image) -> Image:
    edge = dice.uniform(0.2, 0.55)
    return _mapped(np.asarray(cv2.GaussianBlur(coverage, (5, 5), 1)), 0.5 + 2.5 * (np.linspace(0, 1, 256) - edge))


def _resized(dice: Dice, coverage: Image, across: float, down: float) -> Image:
    method = cv2.INTER_CUBIC if max(across, down) > 1 else cv2.INTER_AREA
    if down < 0.5 and dice.chance(0.15):  # rendered larger, then reduced carelessly
        larger = dice.uniform(1.2, 2)
        coverage = np.asarray(cv2.resize(coverage, None, fx=larger * across, fy=larger * down, interpolation=method))
        across, down, method = 1 / larger, 1 / larger, cv2.INTER_LINEAR
    return np.asarray(cv2.resize(coverage, None, fx=across, fy=down, interpolation=method))


def _on_paper(dice: Dice, coverage: Image, row_edges: list[int]) -> Image:
    """Ink on paper, in rows that may be shaded or dark, or under a watermark."""
    plain = dice.pick(((255, 0), (255, dice.between(0, 130)), (dice.between(170, 255), dice.between(0, 70))))
    dark = dice.between(0, 130), dice.between(215, 255)
    shaded = dice.between(130, 235), dice.between(0, 50)
    usual, other = dice.pick(((plain, plain),) * 6 + ((plain, shaded), (plain, shaded), (plain, dark), (dark, dark)))
    image = np.empty_like(coverage)
    edges = [0, *row_edges, len(coverage)]
    for top, bottom in zip(edges, edges[1:], strict=False):
        paper, ink = other if dice.chance(0.5) else usual
        image[top:bottom] = cv2.convertScaleAbs(coverage[top:bottom], alpha=(ink - paper) / 255, beta=paper)
    if usual is plain and other is plain and dice.chance(0.06):
        mark = np.full_like(image, 255)
        for _ in range(12):
            start, end = [(dice.between(0, image.shape[1]), dice.between(0, image.shape[0])) for _ in range(2)]
            cv2.line(mark, start, end, (dice.between(175, 235),), dice.between(1, 8), cv2.LINE_AA)
        image = np.minimum(image, mark)
    return image


def _bitonal(dice: Dice, coverage: Image, unit: float) -> Image:
    """Thresholded with ragged edges, from starved to heavy, and perhaps speckled."""
    grain = dice.uniform(0.05, 0.3)
    soft = cv2.GaussianBlur(coverage, (0, 0), unit * dice.uniform(0.025, 0.05))
    is_ink = cv2.addWeighted(soft, 1, _noise(dice, coverage), grain, -128 * grain) > dice.between(55, 130)
    if dice.chance(0.35):
        specks = np.minimum(_noise(dice, coverage), _noise(dice, coverage)) > dice.between(225, 248)
        is_ink |= (
            specks
            if dice.chance(0.6)
            else cv2.dilate((specks & (_noise(dice, coverage) > 200)).view(np.uint8), np.ones((2, 2))) > 0
        )
    return ~is_ink * np.uint8(255)


def _dithered(dice: Dice, coverage: Image) -> Image:
    """Black type on a grey that is made of dots."""
    grey = np.asarray(cv2.convertScaleAbs(255 - coverage, alpha=dice.uniform(0.68, 0.97)))
    if dice.chance(0.6):
        return np.array(Pillow.fromarray(grey).convert("1").convert("L"))
    period = dice.uniform(2.5, 5) / np.pi / 2
    rows, columns = (np.cos(np.arange(size, dtype=np.float32) / period) for size in grey.shape)
    return (grey > 127 + 126 * np.outer(rows, columns)) * np.uint8(255)
