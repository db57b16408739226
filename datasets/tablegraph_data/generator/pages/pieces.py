"""Pictures that carry their labels with them, and the ways to join them into a page."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

import cv2
import numpy as np

from tablegraph_data.generator.rules import DARK
from tablegraph_data.geometry import Boxes, Matrix, map_boxes
from tablegraph_data.table import Box, Image, Table

PAPER = 255
LEFT = TOP = 0.0  # an alignment is the share of the spare room that comes first
CENTRE = 0.5
RIGHT = BOTTOM = 1.0


class Label(NamedTuple):
    """Boxes that move with a piece. On the page, `finish` makes their table; without it they are tolerated."""

    boxes: Boxes
    finish: Callable[[list[Box]], Table] | None = None


@dataclass(slots=True)
class Piece:
    """Any part of a page, from a word to the whole."""

    image: Image
    labels: list[Label] = field(default_factory=list)

    @property
    def width(self) -> int:
        return int(self.image.shape[1])

    @property
    def height(self) -> int:
        return int(self.image.shape[0])

    def put(self, piece: Piece, x: int, y: int) -> None:
        """Print `piece` on this one, which must have room for it."""
        region = self.image[y : y + piece.height, x : x + piece.width]
        np.minimum(region, piece.image, out=region)
        self.labels += [Label(boxes + (x, y, x, y), finish) for boxes, finish in piece.labels]

    def put_centred(self, piece: Piece, x: float, y: float) -> None:
        """Print `piece` round a point, or as near as it fits; leave it out if it is too large."""
        if piece.width <= self.width and piece.height <= self.height:
            left = min(max(0, int(x - piece.width / 2)), self.width - piece.width)
            self.put(piece, left, min(max(0, int(y - piece.height / 2)), self.height - piece.height))

    def mapped(self, image: Image, matrix: Matrix) -> Piece:
        """`image`, which shows this piece under `matrix`, with the labels moved to match."""
        return Piece(image, [Label(map_boxes(boxes, matrix), finish) for boxes, finish in self.labels])

    def padded(self, left: int, top: int, right: int, bottom: int) -> Piece:
        """With white margins."""
        larger = blank(left + self.width + right, top + self.height + bottom)
        larger.put(self, left, top)
        return larger

    def aligned(self, width: int, align: float = LEFT) -> Piece:
        """Exactly `width` wide."""
        piece = self.within(width)
        left = round((width - piece.width) * align)
        return piece if piece.width == width else piece.padded(left, 0, width - piece.width - left, 0)

    def within(self, width: int, height: int | None = None) -> Piece:
        """Shrunk, if it is too large."""
        scale = min(width / self.width, (height or self.height) / self.height)
        if scale >= 1:
            return self
        size = max(1, int(self.width * scale)), max(1, int(self.height * scale))
        image = cv2.resize(self.image, size, interpolation=cv2.INTER_LINEAR if scale > 0.6 else cv2.INTER_AREA)
        return self.mapped(np.asarray(image), np.diag([size[0] / self.width, size[1] / self.height, 1]))

    def turned(self, clockwise: bool = False) -> Piece:
        """By a quarter."""
        rows = [[0, -1, self.height], [1, 0, 0]] if clockwise else [[0, 1, 0], [-1, 0, self.width]]
        image = cv2.rotate(self.image, cv2.ROTATE_90_CLOCKWISE if clockwise else cv2.ROTATE_90_COUNTERCLOCKWISE)
        return self.mapped(np.asarray(image), np.array([*rows, [0, 0, 1]], np.float64))

    def filled(self, shade: int) -> Piece:
        """On paper of another shade; on dark paper the ink is white."""
        if shade == PAPER:
            return self
        ink = PAPER if shade < DARK else 0
        return Piece(np.asarray(cv2.convertScaleAbs(self.image, None, (shade - ink) / PAPER, ink)), self.labels)

    def faded(self, ink: int) -> Piece:
        """In grey ink."""
        return Piece(np.asarray(cv2.convertScaleAbs(self.image, None, 1 - ink / PAPER, ink)), self.labels)

    def framed(self, shade: int = 0) -> Piece:
        """With a thin line round it."""
        return Piece(
            np.asarray(cv2.copyMakeBorder(self.image, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(shade,))),
            [Label(boxes + 1, finish) for boxes, finish in self.labels],
        )

    def ink_box(self) -> tuple[int, int, int, int]:
        """The box round all that is not white."""
        x, y, width, height = cv2.boundingRect(~self.image)
        return (x, y, x + width, y + height) if width else (0, 0, self.width, self.height)

    def trimmed(self) -> Piece:
        """Without blank margins."""
        left, top, right, bottom = self.ink_box()
        labels = [Label(boxes - (left, top, left, top), finish) for boxes, finish in self.labels]
        return Piece(self.image[top:bottom, left:right], labels)

    def tolerated(self) -> Piece:
        """Labelled as something that may fairly be called a table or not."""
        return Piece(self.image, [Label(np.array([self.ink_box()], np.float64))])


def blank(width: float, height: float, shade: int = PAPER) -> Piece:
    """Empty paper, or a rule or a bar in another shade."""
    return Piece(np.full((max(1, int(height)), max(1, int(width))), shade, np.uint8))


def stack(pieces: Iterable[Piece], gap: float = 0, align: float = LEFT) -> Piece:
    """One under another."""
    pieces = list(pieces)
    tops = [0, *accumulate(piece.height + int(gap) for piece in pieces)]
    whole = blank(max((piece.width for piece in pieces), default=1), tops[-1] - int(gap))
    for piece, top in zip(pieces, tops, strict=False):
        whole.put(piece, round((whole.width - piece.width) * align), top)
    return whole


def beside(pieces: Iterable[Piece], gap: float = 0, align: float = TOP) -> Piece:
    """From left to right."""
    pieces = list(pieces)
    lefts = [0, *accumulate(piece.width + int(gap) for piece in pieces)]
    whole = blank(lefts[-1] - int(gap), max(piece.height for piece in pieces))
    for piece, left in zip(pieces, lefts, strict=False):
        whole.put(piece, left, round((whole.height - piece.height) * align))
    return whole


def spread(pieces: Sequence[Piece], width: int, align: float = TOP, least_gap: int = 12) -> Piece:
    """From one edge of `width` to the other, with equal gaps."""
    gap = (width - sum(piece.width for piece in pieces)) // max(1, len(pieces) - 1)
    return beside(pieces, max(least_gap, gap), align).aligned(width)
