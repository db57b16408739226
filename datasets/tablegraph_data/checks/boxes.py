"""Checks that boxes belong to their image. A few strays are clamped; a systematic misfit is refused."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tablegraph_data.boxes import (
    ALWAYS_ALLOWED_STRAYS,
    clamp_boxes,
    count_blank,
    count_inverted,
    has_ink,
    is_more_than_strays,
)
from tablegraph_data.geometry import Boxes, heights
from tablegraph_data.problems import Problem, all_repaired
from tablegraph_data.table import Box, Cell, Example, Word, box_array

OVERHANG_PIXELS = 3  # loose boxes of a tight crop reach this far over its edge: clamped and counted, not listed
MIN_HEIGHT_PIXELS = 1.5
MIN_CONTRAST = 16  # grey levels
INK_SAMPLE = 32  # words
# Signs that boxes were measured on a smaller image. A reach is a share of the image's width or height.
SHORT_WORD_REACH, SHORT_CELL_REACH = 0.9, 0.8
MAX_BLANK_SHARE, MAX_BLANK_SHARE_IF_SHORT = 0.4, 0.15  # of the sampled words
EQUAL_REACH = 0.03  # between the two axes

RESCALE = "They seem to be at another scale. Give boxes in pixels of this very image, from its top left."
TWO_CORNERS = "Give two corners, top left first, not a corner and a size."


def check_boxes(example: Example) -> list[Problem]:
    """Clamps stray boxes in place, and counts them in `example.repaired_boxes`."""
    table = example.table
    problems, clamped = _check_and_clamp(example, "words", table.words)
    example.repaired_boxes += clamped
    if all_repaired(problems):
        cell_problems, clamped = _check_and_clamp(example, "cells", table.cells)
        problems += cell_problems
        if not table.words:
            example.repaired_boxes += clamped
    if table.box is not None:
        table.box = _as_box(clamp_boxes(np.array([table.box]), *example.image.shape[::-1])[0])
    return problems


def _as_box(edges: NDArray[np.floating]) -> Box:
    x0, y0, x1, y1 = edges.tolist()
    return x0, y0, x1, y1


def _check_and_clamp(example: Example, field: str, items: Sequence[Word | Cell]) -> tuple[list[Problem], int]:
    numbers = [number for number, item in enumerate(items) if item.box is not None]
    if not numbers:
        return [], 0
    boxes = np.array([items[number].box for number in numbers], np.float64)
    height, width = example.image.shape
    clamped = clamp_boxes(boxes, width, height)
    if misfit := _misfit(example, field, boxes, clamped):
        return [misfit], 0
    problems = []
    strays = np.flatnonzero((boxes != clamped).any(axis=1))
    for stray in strays:
        number = numbers[stray]
        if not np.abs(boxes[stray] - clamped[stray]).max() <= OVERHANG_PIXELS:
            expected = f"[x0, y0, x1, y1] inside the {width} x {height} image"
            found, remedy = str(boxes[stray].tolist()), "It lies outside or is inverted, and is clamped. Correct it."
            problems.append(Problem(example.origin, f"{field}[{number}].box", expected, found, remedy, repaired=True))
        items[number].box = _as_box(clamped[stray])
    return problems, len(strays)


def _misfit(example: Example, field: str, boxes: Boxes, clamped: Boxes) -> Problem | None:
    height, width = example.image.shape
    if is_more_than_strays(inverted := count_inverted(boxes), len(boxes)):
        found = f"{inverted} of {len(boxes)} that end before they start"
        return Problem(example.origin, field, "boxes as [x0, y0, x1, y1]", found, TWO_CORNERS)
    is_inside = (boxes[:, :2] < (width, height)) & (boxes[:, 2:] > 0) & np.isfinite(boxes).all(axis=1, keepdims=True)
    if is_more_than_strays(outside := len(boxes) - int(is_inside.all(axis=1).sum()), len(boxes)):
        right, bottom = boxes[:, 2:].max(axis=0)
        found = f"{outside} of {len(boxes)} outside it, reaching to {right:.6g} x {bottom:.6g}"
        return Problem(example.origin, field, f"boxes inside the {width} x {height} image", found, RESCALE)
    if (tallest := heights(clamped).max()) < MIN_HEIGHT_PIXELS:
        return Problem(example.origin, field, "boxes in pixels", f"none higher than {tallest:.3g}", RESCALE)
    return None


def check_ink(example: Example) -> list[Problem]:
    """Boxes that are too small for their image stay inside it, so only the pixels can tell."""
    return _check_word_ink(example) if example.table.words else _check_cell_extent(example)


def _check_word_ink(example: Example) -> list[Problem]:
    image, words = example.image, example.table.words
    sample = words[:: -(-len(words) // INK_SAMPLE)]
    blank = count_blank(box_array(sample).astype(np.float64), image, MIN_CONTRAST)
    if blank <= ALWAYS_ALLOWED_STRAYS or not has_ink(image, MIN_CONTRAST):
        return []
    right, bottom = box_array(words)[:, 2:].max(axis=0).astype(int)
    falls_short = right < SHORT_WORD_REACH * image.shape[1] and bottom < SHORT_WORD_REACH * image.shape[0]
    if blank < (MAX_BLANK_SHARE_IF_SHORT if falls_short else MAX_BLANK_SHARE) * len(sample):
        return []
    found = f"{blank} of {len(sample)} sampled ones on blank paper"
    remedy = RESCALE + " Else the label is another image's, or lists hidden text."
    return [Problem(example.origin, "words", "boxes on ink", found, remedy)]


def _check_cell_extent(example: Example) -> list[Problem]:
    """A cropped table's cells, scaled down, start at the corner and stop equally short on both axes."""
    image = example.image
    boxes = np.array([cell.box for cell in example.table.cells if cell.box is not None]).reshape(-1, 4)
    if len(boxes) == 0 or example.table.box is not None:
        return []
    start, end = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    reach = (start + end) / image.shape[::-1]  # 1 for a table with even margins
    right, bottom = end.astype(int) + OVERHANG_PIXELS
    falls_equally_short = reach.max() <= SHORT_CELL_REACH and np.ptp(reach) <= EQUAL_REACH
    if not falls_equally_short or not has_ink(image[bottom:, right:], MIN_CONTRAST):
        return []
    expected = f"boxes that cover the {image.shape[1]} x {image.shape[0]} image"
    remedy = RESCALE + " If the table is only a part of the image, give its `box`."
    return [Problem(example.origin, "cells", expected, f"that they end at {end[0]:.6g} x {end[1]:.6g}", remedy)]
