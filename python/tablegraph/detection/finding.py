"""Finds the tables of an upright, level image, from its rules and from how its text lines up."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from tablegraph.detection.charts import find_charts
from tablegraph.detection.detector import Region
from tablegraph.detection.edges import with_margin
from tablegraph.detection.evidence import WIDEST_VALUE, aligned_share, find_grids, find_prose
from tablegraph.detection.judging import level_share
from tablegraph.detection.lines import channels, split_lines
from tablegraph.detection.search import search
from tablegraph.models import Model
from tablegraph.preprocess.components import Components
from tablegraph.preprocess.view import View
from tablegraph_data.geometry import (
    TRANSPOSED,
    Boxes,
    Flags,
    are_covered,
    centred_in,
    centres,
    heights,
    hull,
    shared_length,
    widths,
)

PAPER_SHAPES = (1.2, 1.7)  # the long side over the short one
STANDARD_PAPERS = (11 / 8.5, 2**0.5, 14 / 8.5)  # letter, the A series, legal
SHORTEST_PAGE = 80  # letter heights


def find_tables(view: View) -> Boxes:
    """A box to crop for each table, from the top down. A cropped table gives the view's own bounds."""
    sketch = view.components
    if len(sketch.phrases) < 2:
        return np.empty((0, 4))
    prose = find_prose(sketch)
    grids = find_grids(sketch)
    is_page = _is_page(sketch)
    if not is_page and _is_one_table(sketch, prose, grids):
        return view.bounds[None]
    tables = search(sketch, prose, grids, _running_heads(sketch) if is_page else grids[:0])
    if not is_page and len(tables) == 1 and centred_in(sketch.letters, tables[0]).mean() > 0.9:
        return view.bounds[None]
    if is_page and len(grids) < 2 and _is_padded_table(sketch, tables) and _is_one_table(sketch, prose, grids):
        tables = hull(sketch.phrases)[None]
    return np.array([with_margin(sketch, box) for box in _in_reading_order(tables)]).reshape(-1, 4)


def _is_page(sketch: Components) -> bool:
    short, long = sorted([sketch.width, sketch.height])
    words = sketch.phrases[widths(sketch.phrases) > 2 * sketch.unit]  # not the dirt at a scan's edge
    if not (len(words) and PAPER_SHAPES[0] < long / short < PAPER_SHAPES[1] and long > SHORTEST_PAGE * sketch.unit):
        return False
    margins = np.sort(np.abs(hull(words) - [0, 0, sketch.width, sketch.height])) / short
    return bool(margins[1] > 0.045)


def _is_padded_table(sketch: Components, tables: Boxes) -> bool:
    """Whether it only looks like a page: of no standard shape, with no paragraph, and no page number standing apart."""
    phrases = sketch.phrases
    shape = max(sketch.width, sketch.height) / min(sketch.width, sketch.height)
    is_paper = (np.abs(shape / np.array(STANDARD_PAPERS) - 1) < 0.015).any()
    long_lines = phrases[widths(phrases) > 0.7 * widths(hull(phrases))]
    has_paragraph = (~centred_in(long_lines[:, None], tables).any(axis=1)).sum() > 1
    is_one_block = not len(channels(phrases[:, TRANSPOSED], 6 * sketch.unit))
    return is_one_block and not (is_paper or has_paragraph) and aligned_share(phrases, sketch.unit) > 0.7


def _running_heads(sketch: Components) -> Boxes:
    """The first and the last line, where they are a few phrases that stand apart at the very edge of the page."""
    lines = split_lines(sketch.phrases)
    heads = []
    for line, inner in [(lines[0], lines[1]), (lines[-1], lines[-2])] if len(lines) > 1 else []:
        is_at_edge = abs(centres(hull(line))[1] / sketch.height - 0.5) > 0.435
        if is_at_edge and len(line) <= 3 and shared_length(hull(line), hull(inner), 1) < -2.5 * sketch.unit:
            heads.append(hull(line))
    return np.reshape(heads, (-1, 4))


def _is_one_table(sketch: Components, prose: Flags, grids: Boxes) -> bool:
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
    is_drawing = are_covered(text[None], np.vstack([sketch.drawings, find_charts(sketch)]), 0.25)[0]
    is_apart = len(grids) > 1 and are_covered(phrases, grids, 0.5).mean() > 0.8
    is_sentence = len(lines) == len(phrases) and is_wide.any()
    is_wordless = (widths(phrases) > 2 * heights(phrases)).mean() < 0.1
    is_dirt = is_wordless and max(level_share(phrases, unit, may_wrap=False), aligned_share(phrases, unit)) < 0.8
    halves = centres(phrases[prose & (np.abs(widths(phrases) / widths(text) - 0.46) < 0.04)])[:, 0] > centres(text)[0]
    has_text_columns = min(halves.sum(), (~halves).sum()) >= 4 and len(lines) > 25
    return not (has_paragraph or has_text_columns or is_sentence or is_drawing or is_apart or is_dirt)


def _in_reading_order(tables: Boxes) -> list[Boxes]:
    return [box for band in split_lines(tables) for box in band[np.argsort(band[:, 0])]]


class TableDetector:
    """The built-in detector."""

    def __init__(self, model: Model | str | Path | None = None, threads: int = 1) -> None:
        pass

    def detect(self, page: View) -> list[Region]:
        return [Region(tuple(box)) for box in find_tables(page).tolist()]
