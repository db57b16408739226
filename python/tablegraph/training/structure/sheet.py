"""A batch's images, packed side by side on one sheet.

Tables with equally many words differ so much in shape that padding each image to the largest would leave three
quarters of the pixels empty.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tablegraph.arrays import Arrays
from tablegraph.training.padding import EXAMPLES, Padding, RoundUp

_SHEET_WIDTH = 1152


@dataclass
class Sheet(Padding):
    """Its sizes include the sheet's height and width."""

    origins: list[tuple[int, int]]  # of each image


def plan_sheet(tables: Sequence[Arrays], round_up: RoundUp) -> Sheet:
    """The images on shelves, the tallest first."""
    shapes = [table["image"].shape[:2] for table in tables]
    sheet_width = round_up("width", max(_SHEET_WIDTH, *(width for _, width in shapes)))
    origins, sheet_height = [(0, 0)] * len(tables), 0
    shelves: list[list[int]] = []  # the first free x, and y
    for index in sorted(range(len(tables)), key=shapes.__getitem__, reverse=True):
        height, width = shapes[index]
        shelf = next((shelf for shelf in shelves if shelf[0] + width <= sheet_width), None)
        if shelf is None:
            shelves.append(shelf := [0, sheet_height])
            sheet_height += height
        origins[index] = shelf[0], shelf[1]
        shelf[0] += width
    least = {EXAMPLES: len(tables), "words": max(len(table["mask"]) for table in tables), "height": sheet_height}
    return Sheet({name: round_up(name, size) for name, size in least.items()} | {"width": sheet_width}, origins)


def paste_images(tables: Sequence[Arrays], sheet: Sheet) -> Arrays:
    """The batch's `image` and `origin`."""
    image = np.zeros((1, sheet.sizes["height"], sheet.sizes["width"], tables[0]["image"].shape[2]), np.uint8)
    origin = np.zeros((sheet.sizes[EXAMPLES], 2), np.float32)
    for index, (table, (x, y)) in enumerate(zip(tables, sheet.origins, strict=True)):
        height, width, _ = table["image"].shape
        image[0, y : y + height, x : x + width], origin[index] = table["image"], (x, y)
    return {"image": image, "origin": origin}
