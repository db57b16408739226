"""How a printed page comes back as an image: scanned, or photographed on a desk."""

from __future__ import annotations

import cv2
import numpy as np

from tablegraph_data.generator import degradation
from tablegraph_data.generator.pages import figures
from tablegraph_data.generator.pages.area import Area
from tablegraph_data.generator.pages.pieces import Piece
from tablegraph_data.geometry import on_pixel_centres

_MOST_TILT = 0.006  # radians; what is left once a page has been straightened


def scanned(area: Area, page: Piece) -> Piece:
    """Slightly tilted, with a scanner's blemishes."""
    dice = area.dice
    if dice.chance(0.35):
        page = _warped(area, page, _MOST_TILT, 0, 255)
    if dice.chance(0.25):
        page = _with_edge(area, page)
    if dice.chance(0.2) and area.em > 12:
        page = page.within(int(page.width * dice.uniform(0.7, 0.9)))
    is_plain = all(look.is_black_on_white for look in area.house.looks.values()) and page.image[::16, ::16].mean() > 200
    return Piece(degradation.scan(dice, page.image, is_plain and area.em > 11), page.labels)


def photographed(area: Area, page: Piece) -> Piece:
    """On a desk, a little askew and unevenly lit."""
    dice = area.dice
    margins = [area.ems(1, 8) for _ in range(4)]
    desk, shade = page.filled(dice.between(205, 245)).padded(*margins), dice.between(30, 170)
    paper = np.s_[margins[1] : margins[1] + page.height, margins[0] : margins[0] + page.width]
    grain = cv2.resize(figures.photo(area.sized(60, 400)).image, desk.image.shape[::-1])
    image = np.asarray(cv2.convertScaleAbs(grain, None, dice.uniform(0, 0.3), shade), np.uint8)
    image[paper] = desk.image[paper]
    photo = _warped(area, Piece(image, desk.labels), _MOST_TILT, 0.03, shade)
    return Piece(degradation.blur(dice, degradation.uneven_light(dice, photo.image)), photo.labels)


def _warped(area: Area, page: Piece, most_tilt: float, most_taper: float, border: int) -> Piece:
    dice, size = area.dice, (page.width, page.height)
    matrix = np.eye(3)
    matrix[:2] = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), np.degrees(dice.uniform(-most_tilt, most_tilt)), 1)
    matrix[2, 1] = dice.uniform(0, most_taper) / page.height
    if most_taper:
        image = cv2.warpPerspective(page.image, on_pixel_centres(matrix), size, borderValue=(border,))
    else:
        image = cv2.warpAffine(page.image, on_pixel_centres(matrix)[:2], size, borderValue=(border,))
    return page.mapped(np.asarray(image), matrix)


def _with_edge(area: Area, page: Piece) -> Piece:
    """With punched holes, or a scanner's black edge."""
    dice, margin = area.dice, area.ems(1, 2.5)
    page = page.padded(margin, margin, margin, margin)
    if dice.chance(0.3):
        for share in (0.2, 0.5, 0.8):
            cv2.circle(page.image, (margin // 2, int(share * page.height)), margin // 2 - 1, (0,), -1)
    else:
        np.rot90(page.image, dice.between(0, 3))[: dice.between(1, margin - 4)] = dice.between(0, 90)
    return page
