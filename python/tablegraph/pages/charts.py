"""Tells charts from tables: they too have rules and aligned numbers."""

from __future__ import annotations

import numpy as np

from tablegraph.pages.boxes import TRANSPOSED, Boxes, areas, centres, heights, hull, padded, shared_area, widths
from tablegraph.pages.sketch import Sketch

FEWEST_TICKS = 4


def find_charts(sketch: Sketch) -> Boxes:
    """Boxes around plots that have an axis with evenly spaced, labelled ticks."""
    unit, pieces = sketch.unit, np.vstack([sketch.marks, sketch.letters])
    labels = sketch.phrases[widths(sketch.phrases) < 14 * unit]
    parts = sketch.rules_down, sketch.rules_across, pieces, labels
    upright = _axes(*parts, unit, side=-1)
    across, down, pieces, labels = (boxes[:, TRANSPOSED] for boxes in (parts[1], parts[0], pieces, labels))
    lying = _axes(across, down, pieces, labels, unit, side=1)
    rules = np.vstack([sketch.rules_across, sketch.rules_down])
    axes = [*upright, *lying[:, TRANSPOSED]]
    plots = [hull(rules[shared_area(rules, padded(axis, unit, unit)) > 0]) for axis in axes]
    return padded(np.reshape(plots, (-1, 4)), 5 * unit, 4 * unit)


def cuts_through_drawing(sketch: Sketch, box: Boxes) -> bool:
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
        steps = np.diff(y)[np.diff(y) > 1.3 * unit]
        if len(steps) + 1 < FEWEST_TICKS or (np.abs(steps - np.median(steps)) > 0.3 * unit).mean() > 0.3:
            continue
        # A table's rules are evenly spaced too, but pass between the rows of text, not through their middle.
        near = rule + np.array([side, 0, side, 0]) * 2 * unit
        labels = centres(phrases[shared_area(phrases, padded(near, unit, unit)) > 0])[:, 1]
        is_axis[index] = (np.abs(y[:, None] - labels) < 0.4 * unit).any(axis=1).mean() > 0.6
    return rules[is_axis]
