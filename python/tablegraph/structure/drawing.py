"""What is drawn in a table's frame."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from tablegraph.structure.frame import PIXELS_PER_UNIT, Floats, Frame
from tablegraph.structure.rules import find_horizontal_rules, find_vertical_rules
from tablegraph_data.table import Image

_RIM = [3, -4]  # pixels; a rule that reaches them may go on outside the canvas


class Drawing:
    """The framed image, and where its words and rules are. `boxes` are the words', if they are not the frame's own."""

    def __init__(self, image: Image, frame: Frame, boxes: Floats | None = None) -> None:
        self.frame, self.canvas = frame, frame.render(image)
        self.pixel_boxes = np.rint((frame.boxes if boxes is None else boxes) * PIXELS_PER_UNIT).astype(np.int64)
        self.word_mask = np.zeros_like(self.canvas)
        for left, top, right, bottom in self.pixel_boxes.tolist():
            self.word_mask[top:bottom, left:right] = 255

    @cached_property
    def horizontal(self) -> Image:
        return find_horizontal_rules(self.canvas, self.word_mask)

    @cached_property
    def vertical(self) -> Image:
        return find_vertical_rules(self.canvas, self.word_mask)

    def is_cut_off(self) -> bool:
        """Whether a rule runs off the canvas."""
        return bool(self.horizontal[:, _RIM].any() or self.vertical[_RIM].any())
