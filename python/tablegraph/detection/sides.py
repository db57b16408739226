"""Finds a table's left and right sides, where text, a chart or another table may stand next to it."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tablegraph.detection.lines import split_lines
from tablegraph.preprocess.components import Components
from tablegraph_data.geometry import Boxes, Flags, centred_in, centres, heights, hull, shared_length, widths


def widened(sketch: Components, prose: Flags, box: Boxes, obstacles: Boxes) -> Boxes:
    """Takes in the columns at either side that the table's rules span, or that have text on its lines."""
    phrases, unit, box = sketch.phrases, sketch.unit, box.copy()
    own = phrases[centred_in(phrases, box)]
    if not len(own):
        return box
    rules = sketch.rules_across
    rules = rules[(shared_length(rules, box, 1) > -4 * unit) & (shared_length(rules, box, 0) > 0.9 * widths(box))]
    looks_complete = len(rules) > 2 and begins_with_labels(own, unit)
    lines = np.array([centres(hull(line))[1] for line in split_lines(own)])
    beside = shared_length(phrases, box, 1) > 0.5 * heights(phrases)
    # As far as two of the rules go.
    start, stop = (np.sort(rules[:, 0])[1], np.sort(rules[:, 2])[-2]) if len(rules) > 1 else box[[0, 2]]
    x = centres(phrases)[:, 0]
    for side, sign in ((0, -1), (2, 1)):
        while (outside := np.flatnonzero(beside & (sign * (x - box[side]) > 0))).size:
            nearest = outside[np.argmin(sign * phrases[outside, 2 - side])]
            column = outside[shared_length(phrases[outside], phrases[nearest], 0) > 0]
            column = outside[shared_length(phrases[outside], hull(phrases[column]), 0) > 0]
            if centred_in(phrases[column, None], obstacles).any(axis=1).mean() > 0.5:
                break
            gap = np.array([0, box[1], 0, box[3]])
            gap[[0, 2]] = sorted([box[side], phrases[nearest, 2 - side]])
            if start < x[nearest] < stop:
                belongs = True
            elif prose[column].mean() > 0.5 and _is_page_text(phrases[column], phrases[prose], box, unit):
                belongs = False
            else:
                is_doubtful = looks_complete or _parts_the_page(sketch, prose, gap)
                belongs = _shares_lines(phrases[column], lines, unit, strictly=is_doubtful)
            if belongs:
                box[side] = sign * (sign * phrases[column, side]).max()
            elif widths(phrases[column]).sum() < 6 * unit:
                beside[column] = False  # a speck or a footnote mark, which hides nothing beyond it
            else:
                break
    return box


def begins_with_labels(phrases: Boxes, unit: float) -> bool:
    """Whether there are several columns, of which the first is flush left and ragged right, as figures are not."""
    firsts = np.reshape([line[np.argmin(line[:, 0])] for line in split_lines(phrases) if len(line) > 1], (-1, 4))
    if len(firsts) < 2:
        return False
    flush_left, flush_right = (np.abs(firsts - np.median(firsts, axis=0))[:, [0, 2]] < 0.4 * unit).mean(axis=0)
    return bool(flush_left > 0.6 >= flush_right and np.median(widths(firsts)) > 3 * unit)


def _shares_lines(column: Boxes, lines: NDArray[np.float64], unit: float, strictly: bool) -> bool:
    """Unrelated text is level with some of the lines by chance, so where it is likely, nearly all must be."""
    offsets = np.abs(centres(column)[:, 1, None] - lines) / unit  # [phrase, line]
    lines_met = (offsets < 0.45).any(axis=0).mean()
    if strictly:
        return bool((lines_met > 0.6 or len(column) > 4) and (offsets < 0.3).any(axis=1).mean() > 0.85)
    return bool(max(lines_met, (offsets < 0.45).any(axis=1).mean()) > 0.6)


def _parts_the_page(sketch: Components, prose: Flags, gap: Boxes) -> bool:
    """Whether the gap lies in the white strip between two columns of the page, with paragraphs along that strip."""
    phrases, unit = sketch.phrases, sketch.unit
    text = hull(phrases)
    middle = centres(text)[0]
    if not gap[0] - unit < middle < gap[2] + unit:
        return False
    ink = np.vstack([phrases, sketch.rules_across])
    across = ink[(ink[:, 0] < middle - 2 * unit) & (ink[:, 2] > middle + 2 * unit)]
    if (shared_length(across, gap, 1) > 0).any():
        return False
    top, bottom = across[across[:, 1] < gap[1], 3].max(initial=0), across[across[:, 1] > gap[1], 1].min(initial=np.inf)
    lines = phrases[prose & (phrases[:, 1] > top) & (phrases[:, 3] < bottom)]
    return bool((widths(lines) > 0.42 * widths(text)).sum() >= 4)


def _is_page_text(lines: Boxes, prose: Boxes, box: Boxes, unit: float) -> bool:
    """Whether long lines beside the box fill their column, or go on above or below it. Labels do neither."""
    column = hull(lines)
    if len(lines) > 4 and (widths(lines) > 0.85 * widths(column)).mean() > 0.7:
        return True
    prose = prose[
        (shared_length(prose, column, 0) > 0.8 * np.maximum(widths(column), widths(prose)))
        & (shared_length(prose, box, 0) < 0)
    ]
    gaps = -shared_length(prose, box, 1)
    return bool(((gaps > 0) & (gaps < 5 * unit)).sum() > 1)
