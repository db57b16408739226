"""An image made from the input by turning, warping or cropping, which knows the way back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import cv2
import numpy as np

from tablegraph.preprocess.components import Components
from tablegraph_data.geometry import (
    Boxes,
    Matrix,
    centred_in,
    centres,
    heights,
    map_boxes,
    on_pixel_centres,
    shift,
    widths,
)
from tablegraph_data.table import Image, Word, box_array


@dataclass
class View:
    image: Image
    matrix: Matrix = field(default_factory=lambda: np.eye(3))  # from the input's coordinates to this image's
    is_typeset: bool = False  # rendered from type, and not scanned

    @cached_property
    def components(self) -> Components:
        return Components(self.image, self.is_typeset)

    @property
    def bounds(self) -> Boxes:
        return np.array([0, 0, self.image.shape[1], self.image.shape[0]], np.float64)

    @cached_property
    def is_input(self) -> bool:
        """Whether coordinates here are the input's own."""
        return bool((self.matrix == np.eye(3)).all())

    def turned(self, quarters: int) -> View:
        """Turned anticlockwise, without resampling."""
        view = self
        for _ in range(quarters % 4):
            step = np.array([[0, 1, 0], [-1, 0, view.image.shape[1]], [0, 0, 1]])
            view = View(np.rot90(view.image), step @ view.matrix)
        return View(np.ascontiguousarray(view.image), view.matrix, self.is_typeset) if view is not self else self

    def cropped(self, box: Boxes) -> View:
        if (box == self.bounds).all():
            return self
        x0, y0, x1, y1 = np.clip(box.round(), 0, np.tile(self.bounds[2:], 2)).astype(int)
        return View(np.ascontiguousarray(self.image[y0:y1, x0:x1]), shift(-x0, -y0) @ self.matrix)

    def warped(self, matrix: Matrix) -> View:
        """Resampled through `matrix`, on a canvas that holds all of the image."""
        x0, y0, x1, y1 = map_boxes(self.bounds[None], matrix)[0]
        matrix = shift(-x0, -y0) @ matrix
        paper = float(np.median(self.image[::8, ::8]))
        size = int(np.ceil(x1 - x0)), int(np.ceil(y1 - y0))
        image = cv2.warpPerspective(
            self.image, on_pixel_centres(matrix), size, flags=cv2.INTER_CUBIC, borderValue=paper
        )
        return View(np.asarray(image), matrix @ self.matrix)

    def to_input(self, boxes: Boxes) -> Boxes:
        """The input's upright boxes around these."""
        return map_boxes(boxes, np.linalg.inv(self.matrix).astype(np.float64))

    def place(self, words: list[Word], everything: bool = False) -> tuple[list[Word], list[Word]]:
        """Those of the input's words that lie in this image: as they are, and with their boxes here."""
        if everything and self.is_input:
            return words, words
        boxes = self.from_input(box_array(words).astype(np.float64))
        chosen = np.flatnonzero(centred_in(boxes, self.bounds) | everything).tolist()
        inside = [words[index] for index in chosen]
        return inside, [replace(word, box=tuple(box)) for word, box in zip(inside, boxes[chosen].tolist(), strict=True)]

    def x_from_input(self, positions: Sequence[float]) -> list[float]:
        """Where lines of the input that run down this image cross its middle: at these x, or y if it was turned."""
        if not positions:
            return []
        lines = np.tile(centres(self.to_input(self.bounds[None])), (len(positions), 2))
        lines[:, int(abs(self.matrix[0, 1]) > abs(self.matrix[0, 0])) :: 2] = np.array(positions)[:, None]
        return sorted(map_boxes(lines, self.matrix)[:, 0].tolist())

    def from_input(self, boxes: Boxes) -> Boxes:
        """Word boxes of the input, here. A box drawn around a tilted word shrinks back to the word."""
        mapped = map_boxes(boxes, self.matrix)
        sine, cosine = np.sort(np.abs(self.matrix[0, :2])) / np.hypot(*self.matrix[0, :2])
        size = np.stack([widths(mapped), heights(mapped)], axis=1)
        swelling = np.array([[cosine, sine], [sine, cosine]])
        # It swelled going out and coming back.
        size = np.maximum(size @ np.linalg.inv(swelling @ swelling), 0.25 * size)
        return np.hstack([centres(mapped) - size / 2, centres(mapped) + size / 2])
