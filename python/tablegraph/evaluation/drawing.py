"""Pictures of a table's structure, or of where tables lie on a page, painted over the image."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain, cycle, repeat
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph_data.geometry import hull
from tablegraph_data.table import Box, Image, Table, box_array

# No red among them: red marks mistakes.
_COLOURS = np.array([(86, 180, 233), (240, 200, 40), (60, 200, 140), (190, 140, 235), (170, 170, 170)], np.float32)
_WRONG_COLOUR = (225, 0, 0)
_OPACITY = 0.45
_PEN_SHARE = 1 / 800  # of the image's longer side


def draw_table(
    image: Image, table: Table, show: Literal["cells", "rows", "columns"] = "cells", wrong: Collection[int] = ()
) -> NDArray[np.uint8]:
    """An RGB picture, [height, width, 3], with the cells numbered in `wrong` framed in red.

    Each cell's words are tinted by their row or column, in stripes where the cell spans several. "cells" shows both:
    the column is the colour, and every other row is paler.
    """
    picture = np.repeat(image[..., None], 3, axis=2)
    pen = _pen(image)
    for index, box in _cell_boxes(table).items():
        cell = table.cells[index]
        x0, y0, x1, y1 = _in_pixels(box, image)
        rows = _stripes(cell.row, cell.rowspan, y1 - y0)[:, None]
        columns = _stripes(cell.col, cell.colspan, x1 - x0)[None, :]
        colours = _COLOURS[(rows if show == "rows" else columns) % len(_COLOURS)]
        opacity = _OPACITY / (1 + rows[..., None] % 2) if show == "cells" else _OPACITY
        picture[y0:y1, x0:x1] = picture[y0:y1, x0:x1] * (1 - opacity) + colours * opacity
        if index in wrong:
            cv2.rectangle(picture, (x0 - pen, y0 - pen), (x1 + pen, y1 + pen), _WRONG_COLOUR, 2 * pen)
    return picture


def draw_boxes(image: Image, boxes: Iterable[Box], tolerated: Iterable[Box] = ()) -> NDArray[np.uint8]:
    """An RGB picture with each table's box tinted and framed, and each tolerated box grey."""
    picture = np.repeat(image[..., None], 3, axis=2)
    for box, colour in chain(zip(tolerated, repeat(_COLOURS[-1])), zip(boxes, cycle(_COLOURS[:-1]))):
        x0, y0, x1, y1 = _in_pixels(box, image)
        picture[y0:y1, x0:x1] = picture[y0:y1, x0:x1] * (1 - _OPACITY) + colour * _OPACITY
        cv2.rectangle(picture, (x0, y0), (x1, y1), colour.tolist(), 2 * _pen(image))
    return picture


def _pen(image: Image) -> int:
    return max(1, round(max(image.shape) * _PEN_SHARE))


def _in_pixels(box: Box, image: Image) -> list[int]:
    return list(np.clip(np.nan_to_num(box), 0, image.shape[::-1] * 2).round().astype(int).tolist())


def _stripes(start: int, span: int, pixels: int) -> NDArray[np.int64]:
    """The line that each pixel stands for, when a span is shared out evenly."""
    return start + np.arange(pixels) * span // max(pixels, 1)


def _cell_boxes(table: Table) -> dict[int, Box]:
    """The box around each cell's words. Labels and results both have these, whereas only results need cell boxes."""
    words_of_cell = defaultdict(list)
    for word in table.words:
        if word.cell is not None:
            words_of_cell[word.cell].append(word)
    return {index: tuple(hull(box_array(words)).tolist()) for index, words in words_of_cell.items()}
