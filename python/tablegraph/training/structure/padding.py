"""Tables as the arrays of one batch.

Words are padded to the longest table. Images are packed side by side on one sheet: tables with equally many words
differ so much in shape that padding each image to the largest would leave three quarters of the pixels empty.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tablegraph.structure.features import INPUTS, Arrays

BATCH = INPUTS | {"spans": ("int32", (3, "words", 2)), "header": ("int32", ("words",))}
_SHEET_WIDTH = 1152

RoundUp = Callable[[str, int], int]  # from the name and the least value of a size to the one that a backend prefers


@dataclass
class Padding:
    sizes: dict[str, int]  # tables, words, and the sheet's height and width
    origins: list[tuple[int, int]]  # of each image on the sheet


def plan_padding(tables: Sequence[Arrays], round_up: RoundUp = lambda name, size: size) -> Padding:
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
    least = {"tables": len(tables), "words": max(len(table["mask"]) for table in tables), "height": sheet_height}
    return Padding({name: round_up(name, size) for name, size in least.items()} | {"width": sheet_width}, origins)


def stack(tables: Sequence[Arrays], padding: Padding) -> Arrays:
    batch = {}
    for key, (dtype, shape) in BATCH.items():
        extents = [padding.sizes[size] if isinstance(size, str) else size for size in shape]
        batch[key] = np.zeros([1 if key == "image" else padding.sizes["tables"], *extents], dtype)
    for index, (table, (x, y)) in enumerate(zip(tables, padding.origins, strict=True)):
        for key, array in table.items():
            slot = batch[key][0, y:, x:] if key == "image" else batch[key][index]
            slot[tuple(map(slice, array.shape))] = array
        batch["origin"][index] = x, y
    return batch
