"""Checks on a whole page: that each table has a box, and that the boxes belong to the image."""

from __future__ import annotations

import numpy as np

from tablegraph_data.boxes import clamp_boxes, count_inverted, has_ink
from tablegraph_data.checks.boxes import MIN_CONTRAST, MIN_HEIGHT_PIXELS, OVERHANG_PIXELS, RESCALE, TWO_CORNERS
from tablegraph_data.checks.grid import is_result
from tablegraph_data.cropping import content_box
from tablegraph_data.geometry import Boxes, areas, centred_in, heights, hull, shared_area
from tablegraph_data.problems import Problem, all_repaired, require_repaired
from tablegraph_data.table import Box, PageExample, Table, box_array

MIN_SHARE_INSIDE = 0.8  # of a box's area; with less it was measured on another image
MAX_SHARED_AREA = 0.5  # of the smaller of two tables


def check_page(page: PageExample) -> list[Problem]:
    """Repairs what can be repaired, in place, and lists it. Raises DataError if the page is unusable."""
    problems: list[Problem] = []

    def fitted(box: Box, field: str, *, needs_ink: bool = False) -> Box:
        inside = clamp_boxes(np.array([box], np.float64), *page.image.shape[::-1])[0]
        if misfit := _misfit(page, np.array(box, np.float64), inside, needs_ink):
            expected, remedy, repaired = misfit
            problems.append(Problem(page.origin, field, expected, str(list(box)), remedy, repaired))
        return tuple(inside.tolist())

    for number, table in enumerate(page.tables):
        if box := _table_box(table):
            table.box = fitted(box, f"tables[{number}].box", needs_ink=True)
        else:
            problems.append(Problem(page.origin, f"tables[{number}].box", "a box", "none", "Give the table a `box`."))
        table.caption_box = table.caption_box and fitted(table.caption_box, f"tables[{number}].caption_box")
        table.notes_box = table.notes_box and fitted(table.notes_box, f"tables[{number}].notes_box")
    page.tolerated = [fitted(box, f"tolerated[{number}]") for number, box in enumerate(page.tolerated)]
    if all_repaired(problems):
        problems += _check_overlaps(page)
    require_repaired(problems)
    return problems


def _table_box(table: Table) -> Box | None:
    """A correction that deletes or empties a result's outer rows, such as a letterhead, leaves its box too large."""
    if table.box is None:
        return content_box(table)
    written = [cell for cell in table.cells if cell.text.strip()]
    if not is_result(table) or not written or not all(cell.box for cell in written):
        return table.box
    rows = range(min(cell.row for cell in written), max(cell.row + cell.rowspan for cell in written))
    kept = hull(np.array([cell.box for cell in table.cells if cell.box and cell.row in rows], np.float64))
    box, words = np.array(table.box), box_array(table.words).astype(np.float64)
    if not (centred_in(words, box) & ~centred_in(words, kept)).any():
        return table.box
    return tuple(np.hstack([np.maximum(box[:2], kept[:2]), np.minimum(box[2:], kept[2:])]).tolist())


def _misfit(page: PageExample, box: Boxes, inside: Boxes, needs_ink: bool) -> tuple[str, str, bool] | None:
    """What was expected, the remedy, and whether clamping is repair enough."""
    height, width = page.image.shape
    within_image = f"[x0, y0, x1, y1] inside the {width} x {height} image"
    if not np.isfinite(box).all() or count_inverted(box[None]):
        return "[x0, y0, x1, y1]", TWO_CORNERS, False
    if areas(inside) < MIN_SHARE_INSIDE * areas(box):
        return within_image, RESCALE, False
    if heights(inside) < MIN_HEIGHT_PIXELS:
        return "a box in pixels", RESCALE, False
    x0, y0, x1, y1 = inside.round().astype(int).tolist()
    if needs_ink and not has_ink(page.image[y0:y1, x0:x1], MIN_CONTRAST):
        return "a box with ink in it", "It lies on blank paper. Correct it, or its `page`.", False
    if np.abs(box - inside).max() > OVERHANG_PIXELS:
        return within_image, "It reaches outside, and is clamped. Correct it.", True
    return None


def _check_overlaps(page: PageExample) -> list[Problem]:
    boxes = np.array([table.box for table in page.tables], np.float64).reshape(-1, 4)
    remedy = "Correct one of the boxes, or delete one of the tables."
    for number, box in enumerate(boxes):
        overlaps = shared_area(boxes[:number], box) > MAX_SHARED_AREA * np.minimum(areas(boxes[:number]), areas(box))
        if overlaps.any():
            found = f"that it overlaps tables[{overlaps.argmax()}]"
            return [Problem(page.origin, f"tables[{number}].box", "a place of its own", found, remedy)]
    return []
