"""Fits a rough box to its table, so that every row is inside and captions, notes and paragraphs are not."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from tablegraph.detection.evidence import long_rules
from tablegraph.detection.lines import split_lines
from tablegraph.detection.sides import widened
from tablegraph.preprocess.components import Components
from tablegraph_data.geometry import (
    Boxes,
    Flags,
    centred_in,
    centres,
    heights,
    hull,
    hulls_by_label,
    padded,
    shared_area,
    shared_length,
    widths,
)

MOST_DOUBTFUL_LINES = 4  # in a row, between two parts of one table


class Kind(Enum):
    ROW = auto()  # has text in many of the columns, and keeps to them
    SPARSE_ROW = auto()  # a caption or note with a wide space in it can look the same
    HEADING = auto()  # several spanning headings, or headings for all the columns but the first
    OVER_VALUES = auto()  # nothing in the first column: a spanning heading, or the rest of a wrapped cell
    LABEL = auto()  # a section title, the rest of a wrapped label, or a short caption or note
    TEXT = auto()  # runs from the first column into the next, or out of the table


@dataclass
class Line:
    box: Boxes
    kind: Kind


@dataclass
class Fit:
    box: Boxes
    rows: int
    columns: int
    lines: int  # of text, whether rows or not
    crossings: float  # the share of its phrases that run from one column into another


def fit_table(sketch: Components, prose: Flags, rough: Boxes, obstacles: Boxes) -> Fit | None:
    """None if no rows and columns show in the box. The table never grows into one of the `obstacles`."""
    fit = _fit_rows(sketch, prose, widened(sketch, prose, rough, obstacles), obstacles)
    # More rows show more of the columns, and those can bring further rows.
    return fit and _fit_rows(sketch, prose, widened(sketch, prose, fit.box, obstacles), obstacles)


def _fit_rows(sketch: Components, prose: Flags, rough: Boxes, obstacles: Boxes) -> Fit | None:
    phrases, unit = sketch.phrases, sketch.unit
    divided = [line for line in split_lines(phrases[centred_in(phrases, rough)]) if len(line) > 1]
    gutters = _gutters(divided, unit)
    if not len(gutters):
        return None
    extent = hull(np.vstack(divided))
    span = hull(np.stack([extent, rough]))
    groups = split_lines(phrases[shared_length(phrases, extent, 0) > 0])
    lines = [Line(hull(group), _kind(group, gutters, span, unit)) for group in groups]
    boxes = np.stack([line.box for line in lines])
    is_free = ~(shared_area(boxes[:, None], obstacles) > 0).any(axis=1)
    is_inside = is_free & (rough[1] <= centres(boxes)[:, 1]) & (centres(boxes)[:, 1] <= rough[3])
    rows = [index for index, line in enumerate(lines) if line.kind is Kind.ROW and is_inside[index]]
    if not rows:
        return None
    first, last = rows[0], rows[-1]
    gaps = boxes[first + 1 : last + 1, 1] - boxes[first:last, 3]
    row_gap = gaps.max(initial=0)
    widest_gap = max(3 * unit, min(1.3 * row_gap, 6 * unit))
    rules = long_rules(sketch.rules_across, extent, 0.85, unit)
    paragraph_lines = centred_in(phrases[prose], boxes[:, None]).sum(axis=1)
    is_free &= paragraph_lines < [1 if line.kind is Kind.SPARSE_ROW else 2 for line in lines]
    first = _reach(lines, first, -1, is_free, rules, widest_gap, row_gap)
    last = _reach(lines, last, 1, is_free, rules, widest_gap, row_gap)
    row_count = sum(line.kind in (Kind.ROW, Kind.SPARSE_ROW) for line in lines[first : last + 1])
    starts, ends = _columns(np.vstack(groups[first : last + 1]), gutters)
    crossings = float((starts < ends).mean())
    return Fit(hull(boxes[first : last + 1]), row_count, len(gutters) + 1, last + 1 - first, crossings)


def with_header(sketch: Components, grid: Boxes, grids: Boxes) -> Boxes:
    """Takes in rows that stand on top of a ruled grid, as a header on a fill or with no rules of its own does."""
    phrases, unit = sketch.phrases, sketch.unit
    gutters = _gutters([line for line in split_lines(phrases[centred_in(phrases, grid)]) if len(line) > 1], unit)
    above = (shared_length(phrases, grid, 0) > 0) & (centres(phrases)[:, 1] < grid[1])
    for line in split_lines(phrases[above])[::-1] if len(gutters) else []:
        is_near = grid[1] - hull(line)[3] < 2 * unit and not centred_in(hull(line), grids).any()
        if not is_near or len(line) < 2 or _kind(line, gutters, grid, unit) is not Kind.ROW:
            break
        grid = hull(np.vstack([grid, line]))
    return grid


def with_margin(sketch: Components, box: Boxes) -> Boxes:
    """Takes in the table's outer rules and a little paper, but stops short of the text around it."""
    unit = sketch.unit
    rules = np.vstack([sketch.rules_across, sketch.rules_down, sketch.marks])
    own = centred_in(rules, padded(box, 1.5 * unit, 1.5 * unit)) & (widths(rules) < widths(box) + 8 * unit)
    wanted = padded(hull(np.vstack([box, rules[own & (heights(rules) < heights(box) + 4 * unit)]])), unit, unit)
    others = sketch.phrases[~centred_in(sketch.phrases, box)]
    for axis in (0, 1):
        facing = others[shared_length(others, (box, wanted)[axis], 1 - axis) > 0]
        before, after = facing[facing[:, axis + 2] <= box[axis] + unit], facing[facing[:, axis] >= box[axis + 2] - unit]
        start = before[:, axis + 2].max(initial=-np.inf) + 0.3 * unit
        stop = after[:, axis].min(initial=np.inf) - 0.3 * unit
        wanted[axis] = min(box[axis], max(wanted[axis], start))
        wanted[axis + 2] = max(box[axis + 2], min(wanted[axis + 2], stop))
    return wanted


def _gutters(lines: list[Boxes], unit: float) -> NDArray[np.float64]:
    """[gutter, 2]: the stretches of x, between columns, that hardly any of the lines has text in."""
    if not lines:
        return np.empty((0, 2))
    phrases = np.vstack(lines)
    x = np.concatenate([phrases[:, 0], phrases[:, 2]])
    order = np.argsort(x)
    depth = np.cumsum(np.repeat([1, -1], len(phrases))[order])  # how many phrases cover x, up to the next x
    inked = np.flatnonzero(depth > 0.25 * min(len(lines), depth.max()))
    gutters = np.stack([x[order][inked[:-1] + 1], x[order][inked[1:]]], axis=1)
    return gutters[gutters[:, 1] - gutters[:, 0] > 0.5 * unit]


def _columns(phrases: Boxes, gutters: NDArray[np.float64]) -> tuple[NDArray, NDArray]:
    """The columns that each phrase starts and ends in. One that lies within a gutter ends before it starts."""
    return np.searchsorted(gutters[:, 0], phrases[:, 0]), np.searchsorted(gutters[:, 1], phrases[:, 2])


def _kind(phrases: Boxes, gutters: NDArray[np.float64], span: Boxes, unit: float) -> Kind:
    if len(phrases) > 1:  # a space far narrower than the gutters parts no columns
        phrases = phrases[np.argsort(phrases[:, 0])]
        is_apart = phrases[1:, 0] - phrases[:-1, 2] > min(2.5 * unit, 0.5 * (gutters[:, 1] - gutters[:, 0]).min())
        phrases = phrases if is_apart.all() else hulls_by_label(phrases, np.cumsum([0, *is_apart]))
    first, last = _columns(phrases, gutters)
    filled = set(first[first == last])
    slack = max(4 * unit, 0.2 * float(widths(span)))
    starts_last_column = first[-1] == len(gutters) and abs(phrases[-1, 0] - gutters[-1, 1]) < unit
    if phrases[0, 0] < span[0] - slack or (phrases[-1, 2] > span[2] + slack and not starts_last_column):
        return Kind.TEXT
    if len(filled) >= max(2, 0.4 * (len(gutters) + 1)):
        return Kind.ROW
    if ((first == 0) & (last > 0)).any():
        return Kind.TEXT
    if (first > 0).sum() > 1 and (first < last).any():
        return Kind.HEADING
    if len(set(first[first <= last])) > 1:
        return Kind.SPARSE_ROW
    if first[0] == 0:
        return Kind.LABEL
    middle = centres(hull(phrases))[0]
    over_values, over_table = abs(middle - (gutters[0, 1] + span[2]) / 2), abs(middle - centres(span)[0])
    spans_values = over_values < min(3 * unit, over_table - 2 * unit)  # a caption is centred on the whole table
    return Kind.HEADING if len(filled) == len(gutters) or spans_values else Kind.OVER_VALUES


def _reach(
    lines: list[Line],
    edge: int,
    step: int,
    is_free: NDArray,
    rules: NDArray[np.float64],
    widest_gap: float,
    row_gap: float,
) -> int:
    """The index of the table's outermost line, looking up (-1) or down (1) from the row at `edge`."""
    index, is_walled_off = edge, False
    while 0 <= index + step < len(lines) and abs(index - edge) <= MOST_DOUBTFUL_LINES:
        inner, index = lines[index].box, index + step
        line = lines[index]
        gap = -float(shared_length(inner, line.box, 1))
        if gap > widest_gap or not is_free[index]:
            break
        is_walled_off |= _has_rule(rules, centres(inner)[1], centres(line.box)[1])
        if line.kind is Kind.TEXT:  # a long section title, if rows go on right after it at their usual spacing
            if is_walled_off or not _row_follows(lines, index, step, rules, min(1.2 * row_gap, 0.6 * widest_gap)):
                break
            continue
        beyond = centres(line.box)[1] + step * (heights(line.box) / 2 + 0.6 * widest_gap)
        if 0 <= index + step < len(lines):
            beyond = step * min(step * beyond, step * centres(lines[index + step].box)[1])
        is_ruled_in = _has_rule(rules, centres(line.box)[1], beyond)
        if line.kind is Kind.LABEL:  # wrapped text stands closer than rows do
            is_attached = index == edge + step and gap < min(0.35 * widest_gap, 0.6 * row_gap)
        elif line.kind is Kind.SPARSE_ROW or step == -1:
            is_attached = True
        else:
            is_attached = index == edge + 1 and gap < 0.5 * widest_gap
        is_sure = line.kind is Kind.ROW or (line.kind is Kind.HEADING and step == -1)
        if is_sure or is_ruled_in or (is_attached and not is_walled_off):
            edge, is_walled_off = index, False
    return edge


def _row_follows(lines: list[Line], index: int, step: int, rules: NDArray[np.float64], widest_gap: float) -> bool:
    if not 0 <= index + step < len(lines) or lines[index + step].kind is not Kind.ROW:
        return False
    before, own, after = (lines[index + offset].box for offset in (-step, 0, step))
    is_close = (-shared_length(np.stack([before, after]), own, 1) < widest_gap).all()
    return bool(is_close) and not _has_rule(rules, centres(own)[1], centres(after)[1])


def _has_rule(rules: NDArray[np.float64], start: float, stop: float) -> bool:
    return bool(((rules > min(start, stop)) & (rules < max(start, stop))).any())
