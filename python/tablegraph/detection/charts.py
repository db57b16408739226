"""Tells charts from tables: they too have rules and aligned numbers."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tablegraph.preprocess.components import Components
from tablegraph_data.geometry import TRANSPOSED, Boxes, areas, centres, heights, hull, padded, shared_area, widths

FEWEST_TICKS = 4


def find_charts(sketch: Components) -> Boxes:
    """Boxes around plots that have bars, or evenly spaced ticks or grid lines with labels."""
    unit, pieces = sketch.unit, np.vstack([sketch.marks, sketch.letters])
    labels = sketch.phrases[widths(sketch.phrases) < 14 * unit]
    parts = sketch.rules_down, sketch.rules_across, pieces, labels
    upright = _axes(*parts, unit, side=-1)
    down, across, pieces, turned = (boxes[:, TRANSPOSED] for boxes in parts)
    lying = _axes(across, down, pieces, turned, unit, side=1)
    rules = np.vstack([sketch.rules_across, sketch.rules_down])
    axes = [*upright, *lying[:, TRANSPOSED]]
    plots = [hull(rules[shared_area(rules, padded(axis, unit, unit)) > 0]) for axis in axes]
    plots += _labelled_grid_lines(sketch.rules_across, labels, unit, end=0)
    plots += [plot[TRANSPOSED] for plot in _labelled_grid_lines(down, turned, unit, end=2)]
    plots += _bars(sketch.rules_across, unit)
    return padded(np.reshape(plots, (-1, 4)), 5 * unit, 4 * unit)


def cuts_through_drawing(sketch: Components, box: Boxes) -> bool:
    """Whether curves lie in the box, or an axis runs through it and far beyond."""
    crossing = sketch.rules_down[shared_area(sketch.rules_down, box) > 0]
    beyond = heights(crossing) - np.minimum(crossing[:, 3], box[3]) + np.maximum(crossing[:, 1], box[1])
    is_drawn_over = shared_area(sketch.drawings, box).sum() > 0.1 * areas(box)
    return bool(is_drawn_over or (beyond > max(7 * sketch.unit, 0.3 * float(heights(box)))).any())


def _axes(rules: Boxes, grid_lines: Boxes, pieces: Boxes, phrases: Boxes, unit: float, side: int) -> Boxes:
    """The upright `rules` that have ticks or grid lines, with labels to their left (-1) or right (1)."""
    is_tick = (heights(pieces) < 0.35 * unit) & (widths(pieces) > heights(pieces)) & (widths(pieces) < 1.2 * unit)
    ticks = np.vstack([pieces[is_tick], grid_lines])
    is_axis = np.zeros(len(rules), bool)
    for index in np.flatnonzero(heights(rules) > 7 * unit):
        rule = rules[index]
        y = np.unique(centres(ticks[shared_area(ticks, padded(rule, 0.35 * unit, unit)) > 0])[:, 1])
        if not _are_evenly_spaced(y, unit):
            continue
        # A table's rules are evenly spaced too, but pass between the rows of text, not through their middle.
        near = rule + np.array([side, 0, side, 0]) * 2 * unit
        labels = centres(phrases[shared_area(phrases, padded(near, unit, unit)) > 0])[:, 1]
        is_axis[index] = (np.abs(y[:, None] - labels) < 0.4 * unit).any(axis=1).mean() > 0.6
    return rules[is_axis]


def _labelled_grid_lines(rules: Boxes, labels: Boxes, unit: float, end: int) -> list[Boxes]:
    """Plots with no axis drawn: level lines that each point at the middle of a label beyond their `end` (0 or 2)."""
    plots = []
    for group in _flush_groups(rules, end, unit):
        gaps = (labels[:, 2 - end] - np.median(group[:, end])) * (end - 1)
        levels = centres(labels[(gaps > 0) & (gaps < 2.5 * unit)])[:, 1]
        group = group[(np.abs(centres(group)[:, 1, None] - levels) < 0.35 * unit).any(axis=1)]
        if len(group) < FEWEST_TICKS:
            continue
        steps = np.diff(group[:, 1])
        for lines in np.split(group, np.flatnonzero(steps > 2.5 * np.median(steps)) + 1):
            # A table's label that spans two rows stands at the end of a rule too, but longer rules pass between labels.
            between = rules[shared_area(rules, hull(lines)) > 0]
            is_crossed = ((between[:, end] - lines[0, end]) * (end - 1) > 2 * unit).sum() > 1
            if _are_evenly_spaced(centres(lines)[:, 1], unit) and not is_crossed:
                plots.append(hull(lines))
    return plots


def _bars(rules: Boxes, unit: float) -> list[Boxes]:
    """Lying bars: pairs of edges that all start at one place and are equally far apart, but end in many places."""
    plots = []
    for edges in _flush_groups(rules, 0, unit):
        thickness = np.diff(edges[:, 1])
        is_bar = (np.abs(np.diff(edges[:, 2])) < 0.3 * unit) & (thickness > 0.8 * unit) & (thickness < 8 * unit)
        is_bar[1:] &= np.abs(np.diff(edges[:-1, 2])) > 0.3 * unit
        bars = np.hstack([edges[:-1, :2], edges[1:, 2:]])[is_bar]
        if len(np.unique((bars[:, 2] / unit).round())) < 3 or np.ptp(heights(bars)) > 0.5 * unit:
            continue
        steps = np.diff(bars[:, 1]) / heights(bars[0])
        if steps.min() < 2.5 and steps.max() < 7:
            plots.append(hull(bars))
    return plots


def _flush_groups(rules: Boxes, end: int, unit: float) -> list[Boxes]:
    """Sets of rules, each from the top down, that have their `end` at the same x."""
    rules = rules[np.argsort(rules[:, end])]
    groups = np.split(rules, np.flatnonzero(np.diff(rules[:, end]) > 0.4 * unit) + 1)
    return [group[np.argsort(group[:, 1])] for group in groups if len(group) >= FEWEST_TICKS]


def _are_evenly_spaced(positions: NDArray[np.float64], unit: float) -> bool:
    steps = np.diff(positions)[np.diff(positions) > 1.3 * unit]
    return len(steps) + 1 >= FEWEST_TICKS and (np.abs(steps - np.median(steps)) > 0.3 * unit).mean() <= 0.3
