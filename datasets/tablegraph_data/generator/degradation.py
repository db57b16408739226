"""What printing, scanning and photographing do to a page."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph_data.generator.dice import Dice
from tablegraph_data.geometry import Matrix, map_boxes, on_pixel_centres, shift
from tablegraph_data.table import Image

_TILE = 1024


@cache
def _tile(kind: str) -> Image:
    """Noise is cut from fixed tiles, which is far cheaper than drawing it afresh."""
    random = np.random.default_rng(0)
    if kind == "grain":
        return random.integers(0, 256, (_TILE, _TILE), np.uint8)
    if kind == "specks":
        specks = (random.random((_TILE, _TILE)) < 4e-4) * np.uint8(255)
        large = cv2.dilate((random.random((_TILE, _TILE)) < 1e-4) * np.uint8(255), np.ones((2, 2), np.uint8))
        return np.asarray(~np.maximum(specks, large), np.uint8)
    patches = random.integers(0, 256, (_TILE // 8, _TILE // 8), np.uint8)
    return np.asarray(cv2.resize(patches, (_TILE, _TILE)), np.uint8)


def _noise(dice: Dice, kind: str, image: Image) -> Image:
    height, width = image.shape
    tile = _tile(kind)
    if height > _TILE or width > _TILE:
        tile = np.tile(tile, (height // _TILE + 1, width // _TILE + 1))
    y, x = dice.between(0, tile.shape[0] - height), dice.between(0, tile.shape[1] - width)
    return tile[y : y + height, x : x + width]


def wear(dice: Dice, page: Image) -> None:
    """Rub out patches of what is on `page`."""
    _, gaps = cv2.threshold(_noise(dice, "patches", page), dice.between(130, 200), 255, cv2.THRESH_BINARY)
    np.maximum(page, gaps, out=page)


def blur(dice: Dice, image: Image) -> Image:
    return np.asarray(cv2.GaussianBlur(image, (3, 3), dice.uniform(0.45, 0.9)))


def bitonal(dice: Dice, image: Image) -> Image:
    """Thresholded with ragged edges, from starved to heavy."""
    ragged = cv2.addWeighted(cv2.GaussianBlur(image, (3, 3), 0.45), 0.85, _noise(dice, "grain", image), 0.15, 0)
    return np.asarray(cv2.threshold(ragged, dice.between(145, 180), 255, cv2.THRESH_BINARY)[1])


def heavy_ink(dice: Dice, image: Image) -> Image:
    curve = 255 * (np.arange(256) / 255) ** dice.uniform(1.6, 3.5)
    return np.asarray(cv2.LUT(image, curve.astype(np.uint8)))


def speckle(dice: Dice, image: Image) -> Image:
    return np.minimum(image, _noise(dice, "specks", image))


def grain(dice: Dice, image: Image) -> Image:
    """Grey, grainy paper and faded ink."""
    contrast, amount = dice.uniform(0.55, 0.9), dice.uniform(0.02, 0.1)
    lift = (1 - contrast - amount) * 255 * dice.uniform(0.4, 1)
    return np.asarray(cv2.addWeighted(image, contrast, _noise(dice, "grain", image), amount, lift))


def uneven_light(dice: Dice, image: Image) -> Image:
    corners = np.array([dice.between(165, 255) for _ in range(6)], np.uint8).reshape(2, 3)
    return np.asarray(cv2.multiply(image, cv2.resize(corners, image.shape[::-1]), scale=1 / 255))


def jpeg(dice: Dice, image: Image) -> Image:
    _, encoded = cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, dice.between(25, 75)))
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE))


# In the order in which they happen, with the share of scans that each affects.
BLEMISHES: dict[Callable[[Dice, Image], Image], float] = {
    speckle: 0.2,
    blur: 0.4,
    uneven_light: 0.1,
    grain: 0.15,
    jpeg: 0.15,
}


def scan(dice: Dice, image: Image, black_on_white: bool) -> Image:
    """Only a `black_on_white` page is thresholded, since fills would swallow their text and pale rules vanish."""
    if black_on_white and dice.chance(0.7):
        image = dice.pick((bitonal, heavy_ink))(dice, image)
    for blemish, share in BLEMISHES.items():
        if dice.chance(share):
            image = blemish(dice, image)
    return image


def tilt(dice: Dice, image: Image) -> Matrix:
    """Mostly the little that is left after straightening, and less for a wide table."""
    angle = dice.gauss(0, dice.pick((0.003, 0.005, 0.012))) * min(1, 600 / image.shape[1])
    return _turned(angle, dice.gauss(0, 0.004))


def perspective(dice: Dice, image: Image) -> Matrix:
    matrix = tilt(dice, image)
    matrix[2, :2] = [dice.uniform(-0.04, 0.04) / max(image.shape) for _ in range(2)]
    return matrix


def shear(dice: Dice, image: Image) -> Matrix:
    """The TIES paper's fourth category."""
    return _turned(dice.uniform(-0.01, 0.01), dice.uniform(-0.1, 0.1))


def squeeze(dice: Dice, image: Image) -> Matrix:
    """Lower resolution, and type a little narrower or wider than its design."""
    factor = dice.uniform(0.8, 1)
    return np.diag([factor * dice.uniform(0.85, 1.1), factor, 1])


MOVEMENTS = (None, None, tilt, tilt, tilt, squeeze, perspective)  # a scan gets one


def _turned(angle: float, slant: float) -> Matrix:
    cosine, sine = np.cos(angle), np.sin(angle)
    return np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]]) @ np.array(
        [[1, slant, 0], [0, 1, 0], [0, 0, 1]]
    )


def warp(image: Image, boxes: NDArray[np.float32], matrix: Matrix) -> tuple[Image, NDArray[np.float32]]:
    """The whole image under `matrix`, and the upright boxes around its moved `boxes`."""
    left, top, right, bottom = map_boxes(np.array([[0, 0, *image.shape[::-1]]]), matrix)[0].astype(np.float32)
    matrix = shift(-left, -top) @ matrix
    centred = on_pixel_centres(matrix)
    size = (int(np.ceil(right - left)), int(np.ceil(bottom - top)))
    if matrix[2, :2].any():
        warped = cv2.warpPerspective(image, centred, size, borderValue=(255,))
    else:
        warped = cv2.warpAffine(image, centred[:2], size, borderValue=(255,))
    return np.asarray(warped), map_boxes(boxes, matrix).astype(np.float32)
