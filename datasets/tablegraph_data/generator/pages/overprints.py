"""What is printed round and over a finished page."""

from __future__ import annotations

import cv2
import numpy as np

from tablegraph_data.generator.pages import figures
from tablegraph_data.generator.pages.area import Area
from tablegraph_data.generator.pages.pieces import PAPER, Piece


def overprint(area: Area, page: Piece) -> None:
    """Add a watermark, a stamp or a signature by chance."""
    dice = area.dice
    if dice.chance(0.04):
        word = area.pen("bold", 3).line(area.phrase(1, 1).upper()).faded(dice.between(170, 235))
        _print_anywhere(area, page, _slanted(word, dice.uniform(0, 55), dice.uniform(1.5, 3.5)))
    if dice.chance(0.04):
        stamp = area.lines([area.phrase().upper(), area.house.writer.date(0)], "bold").padded(9, 9, 9, 9).framed()
        _print_anywhere(area, page, _slanted(stamp.faded(dice.between(40, 150)), dice.uniform(-25, 25), 1.3))
    if dice.chance(0.03):
        _print_anywhere(area, page, figures.scribble(area))


def _slanted(piece: Piece, degrees: float, scale: float) -> Piece:
    side = int(scale * (piece.width + piece.height))
    matrix = np.asarray(cv2.getRotationMatrix2D((piece.width / 2, piece.height / 2), degrees, scale), np.float64)
    matrix[:, 2] += (side - piece.width) / 2, (side - piece.height) / 2
    return Piece(np.asarray(cv2.warpAffine(piece.image, matrix, (side, side), borderValue=(PAPER,)))).trimmed()


def _print_anywhere(area: Area, page: Piece, piece: Piece) -> None:
    piece = piece.within(page.width, page.height)
    page.put(piece, area.dice.between(0, page.width - piece.width), area.dice.between(0, page.height - piece.height))
