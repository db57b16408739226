"""Finds the tables of an upright, level image, from its rules and from how its text lines up."""

from __future__ import annotations

import numpy as np

from tablegraph.pages.boxes import (
    Boxes,
    Flags,
    areas,
    centred_in,
    centres,
    heights,
    hull,
    merge_overlapping,
    shared_area,
    shared_length,
    widths,
)
from tablegraph.pages.charts import cuts_through_drawing, find_charts
from tablegraph.pages.edges import Fit, fit_table, split_lines, with_header, with_margin
from tablegraph.pages.evidence import WIDEST_VALUE, aligned_share, find_grids, find_prose, find_ruled_bands, find_stacks
from tablegraph.pages.sketch import Sketch
from tablegraph.pages.view import View

PAPER_SHAPES = (1.2, 1.7)  # the long side over the short one
MOST_STACKS = 300  # bounds the time on a page of noise
CLEAR_SPACING, WIDE_SPACING = 3.7, 6.0  # letter heights between columns
SHORTEST_PAGE = 80  # letter heights


def find_tables(view: View) -> Boxes:
    """A box to crop for each table, from the top down. A cropped table gives the view's own bounds."""
    sketch = view.sketch
    if len(sketch.phrases) < 2:
        return np.empty((0, 4))
    prose = find_prose(sketch)
    grids = find_grids(sketch)
    is_page = _is_page(sketch)
    if not is_page and _is_one_table(sketch, prose, grids):
        return view.bounds[None]
    tables = _search(sketch, prose, grids)
    if not is_page and len(tables) == 1 and centred_in(sketch.letters, tables[0]).mean() > 0.9:
        return view.bounds[None]
    return np.array([with_margin(sketch, box) for box in _in_reading_order(tables)]).reshape(-1, 4)


def _search(sketch: Sketch, prose: Flags, grids: Boxes) -> Boxes:
    """Each piece of evidence is grown to the table's edges. Unless it is a grid, it must then look like a table."""
    charts = find_charts(sketch)
    grids = grids[~_are_covered(grids, charts, 0.6) & ~_are_covered(grids, sketch.drawings, 0.15)]
    tables = grids = np.reshape([with_header(sketch, grid, grids) for grid in grids], (-1, 4))
    bands = find_ruled_bands(sketch)
    for index, rough in enumerate([*bands, *find_stacks(sketch, prose)[:MOST_STACKS]]):
        if _are_covered(rough[None], np.vstack([tables, charts]), 0.8)[0]:
            continue
        fit = fit_table(sketch, prose, rough, grids)
        is_ruled = index < len(bands)
        if (
            not fit
            or not _looks_like_table(sketch, prose, fit, is_ruled)
            or _are_covered(fit.box[None], charts, 0.6)[0]
        ):
            continue
        if is_ruled or not _is_legend(fit, tables, sketch.unit):
            tables = merge_overlapping(np.vstack([tables, fit.box]))
    return tables


def _is_legend(fit: Fit, tables: Boxes, unit: float) -> bool:
    """Whether it is a few lines of abbreviations or footnotes, hanging under one of the tables."""
    gaps = fit.box[1] - tables[shared_length(tables, fit.box, 0) > 0.5 * widths(fit.box), 3]
    return fit.lines <= 6 and fit.columns <= 3 and bool(((gaps > -unit) & (gaps < 4 * unit)).any())


def _looks_like_table(sketch: Sketch, prose: Flags, fit: Fit, is_ruled: bool) -> bool:
    """`is_ruled` says that rules of one length enclose it, after which less is asked of its text."""
    inside = centred_in(sketch.phrases, fit.box)
    phrases = sketch.phrases[inside]
    inner_rules = sketch.rules_across[centred_in(sketch.rules_across, fit.box)]
    is_prose = prose[inside].mean() > 0.8 and (widths(inner_rules) > 0.9 * widths(fit.box)).sum() < 2
    if fit.rows < 2 or fit.crossings > 0.25 or is_prose or cuts_through_drawing(sketch, fit.box):
        return False
    is_wordy = (widths(phrases) > 1.2 * sketch.unit).mean() > 0.35  # the rest are single figures, or bits of a picture
    is_matrix = fit.rows >= max(3, 0.8 * fit.lines) and areas(phrases).sum() > 0.04 * areas(fit.box)
    aligned, level = aligned_share(phrases, sketch.unit), _level_share(sketch, fit.box)
    if not (is_wordy or is_matrix) or aligned < 0.55 or level < (0.25 if is_ruled else 0.7):
        return False
    if is_ruled:
        return True
    if fit.rows < 0.25 * fit.lines or (fit.rows < 3 and fit.columns < 4):
        return False
    if len(inner_rules):
        return True
    # Without any rule, equations, program code and justified type can pass for a few rows.
    spacing = _column_spacing(phrases) / sketch.unit
    if spacing > WIDE_SPACING:
        return aligned > (0.85 if fit.rows < 5 else 0.7)
    if spacing > CLEAR_SPACING and fit.rows >= 3 and aligned == 1:
        return True
    return aligned > 0.9 and fit.rows >= 5 and fit.rows * fit.columns >= 15


def _column_spacing(phrases: Boxes) -> float:
    """The widest gap in a typical line."""
    lines = [line[np.argsort(line[:, 0])] for line in split_lines(phrases) if len(line) > 1]
    return float(np.median([(line[1:, 0] - line[:-1, 2]).max() for line in lines]))


def _level_share(sketch: Sketch, box: Boxes) -> float:
    """Of the phrases in the box that have others on their line, the share that are level with one of them."""
    level = total = 0
    for line in split_lines(sketch.phrases[centred_in(sketch.phrases, box)]):
        gaps = np.diff([-np.inf, *np.sort(centres(line)[:, 1]), np.inf])
        level += int((np.minimum(gaps[1:], gaps[:-1]) < 0.25 * sketch.unit).sum())
        total += len(line)
    return level / max(1, total)


def _are_covered(boxes: Boxes, covers: Boxes, share: float) -> Flags:
    return np.asarray(shared_area(boxes[:, None], covers).sum(axis=1) > share * areas(boxes))


def _is_page(sketch: Sketch) -> bool:
    short, long = sorted([sketch.width, sketch.height])
    words = sketch.phrases[widths(sketch.phrases) > 2 * sketch.unit]  # not the dirt at a scan's edge
    if not (len(words) and PAPER_SHAPES[0] < long / short < PAPER_SHAPES[1] and long > SHORTEST_PAGE * sketch.unit):
        return False
    margins = np.sort(np.abs(hull(words) - [0, 0, sketch.width, sketch.height])) / short
    return bool(margins[1] > 0.045)


def _is_one_table(sketch: Sketch, prose: Flags, grids: Boxes) -> bool:
    """Whether an image that is no page has nothing in it that speaks against being a single table."""
    phrases, unit = sketch.phrases, sketch.unit
    if len(grids) == 1 and centred_in(phrases, grids[0]).mean() > 0.9:
        return True
    text = hull(phrases)
    lines = split_lines(phrases)
    firsts = np.stack([line[np.argmin(line[:, 0])] for line in lines])
    is_wide = (firsts[:, 0] < text[0] + 4 * unit) & (widths(firsts) > max(0.85 * float(widths(text)), 20 * unit))
    is_short = ~prose & (widths(phrases) < WIDEST_VALUE * unit)
    has_paragraph = (is_wide[1:] & is_wide[:-1]).any() or is_short.sum() < 0.15 * len(lines)
    is_drawing = _are_covered(text[None], np.vstack([sketch.drawings, find_charts(sketch)]), 0.25)[0]
    is_apart = len(grids) > 1 and _are_covered(phrases, grids, 0.5).mean() > 0.8
    is_sentence = len(lines) == len(phrases) and is_wide.any()
    is_wordless = (widths(phrases) > 2 * heights(phrases)).mean() < 0.1
    is_dirt = is_wordless and max(_level_share(sketch, text), aligned_share(phrases, unit)) < 0.8
    return not (has_paragraph or is_sentence or is_drawing or is_apart or is_dirt)


def _in_reading_order(tables: Boxes) -> list[Boxes]:
    return [box for band in split_lines(tables) for box in band[np.argsort(band[:, 0])]]
