"""What geometry alone says about a page: where the paragraphs, the ruled grids and the aligned columns are."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tablegraph.pages.boxes import (
    TRANSPOSED,
    Boxes,
    Flags,
    centred_in,
    centres,
    heights,
    hull,
    hulls_by_label,
    padded,
    shared_length,
    widths,
)
from tablegraph.pages.sketch import Sketch

Indices = NDArray[np.intp]

# Lengths are in units: heights of a typical letter.
SHORTEST_PROSE_LINE = 20.0
WIDEST_VALUE = 18.0
WIDEST_BULLET = 2.4
LONGEST_ROW_STEP = 7.0


def find_prose(sketch: Sketch) -> Flags:
    """Phrases that belong to a paragraph: long lines of about one width, stacked, and the line that ends them."""
    phrases, unit = sketch.phrases, sketch.unit
    upper, lower = _pairs(phrases, 0.8 * unit, 4.5 * unit)
    above, below = phrases[upper], phrases[lower]
    is_full = widths(above) > SHORTEST_PROSE_LINE * unit
    is_alike = is_full & (shared_length(above, below, 0) > 0.8 * np.maximum(widths(above), widths(below)))
    prose = np.zeros(len(phrases), bool)
    prose[upper[is_alike]] = prose[lower[is_alike]] = True
    ends_it = prose[upper] & (np.abs(above[:, 0] - below[:, 0]) < unit) & (below[:, 1] - above[:, 3] < 1.2 * unit)
    prose[lower[ends_it]] = True
    return prose


def find_stacks(sketch: Sketch, prose: Flags) -> Boxes:
    """Boxes around short phrases that are aligned one below another and have text to their left. Longest first."""
    phrases, unit = sketch.phrases, sketch.unit
    left = _left_neighbours(phrases, unit)
    is_bullet = (widths(phrases) < WIDEST_BULLET * unit) & ((left < 0) | prose[left])
    is_value = (left >= 0) & ~is_bullet[left] & ~prose & (widths(phrases) < WIDEST_VALUE * unit)
    values, labels = phrases[is_value], phrases[left[is_value]]
    upper, lower = _aligned_pairs(values, unit)
    # Wide spaces in justified text also line up now and then, but leave only a narrow channel between them.
    channel = np.minimum(values[upper, 0], values[lower, 0]) - np.maximum(labels[upper, 2], labels[lower, 2])
    stack = np.arange(len(values))
    for first, second in np.stack([upper, lower], axis=1)[channel > 1.5 * unit].tolist():
        stack[second] = stack[first]
    sizes = np.unique(stack, return_counts=True)[1]
    return hulls_by_label(values, stack)[np.argsort(-sizes, kind="stable")[: (sizes > 1).sum()]]


def aligned_share(phrases: Boxes, unit: float) -> float:
    """The share of the phrases that line up with one above or below."""
    return len(np.union1d(*_aligned_pairs(phrases, unit, 2 * LONGEST_ROW_STEP))) / max(1, len(phrases))


def find_ruled_bands(sketch: Sketch) -> Boxes:
    """Boxes over three or more rules of one length, between which the text keeps to columns."""
    phrases, unit = sketch.phrases, sketch.unit
    rules = sketch.rules_across[widths(sketch.rules_across) > 12 * unit]
    rules = rules[np.argsort(rules[:, 1])]
    found = []
    while len(rules):
        is_alike = (np.abs(rules - rules[0])[:, [0, 2]] < 1.5 * unit).all(axis=1)
        alike, rules = rules[is_alike], rules[~is_alike]
        bands = np.stack([alike[:-1, 0], alike[:-1, 3], alike[:-1, 2], alike[1:, 1]], axis=1)
        run: list[Boxes] = []
        for band in bands:
            text = phrases[centred_in(phrases, band)]
            if len(text) and (heights(band) > heights(hull(text)) + 9 * unit or not _is_divided(text, unit)):
                found.append(run)
                run = []
            elif len(text):
                run.append(band)
        found.append(run)
    return np.array([hull(np.stack(run)) for run in found if len(run) > 1]).reshape(-1, 4)


def find_grids(sketch: Sketch) -> Boxes:
    """Frames that rules divide into rows and columns, with text in most of the rows."""
    return sketch.frames[[_is_grid(sketch, frame) for frame in sketch.frames]]


def long_rules(rules: Boxes, box: Boxes, share: float, unit: float) -> NDArray[np.float64]:
    """The heights at which rules across, whole or in pieces, cover `share` of the box's width."""
    lengths = shared_length(rules, box, 0)
    y, lengths = centres(rules)[lengths > 0, 1], lengths[lengths > 0]
    order = np.argsort(y)
    level = np.cumsum(np.diff(y[order], prepend=-np.inf) > 0.5 * unit) - 1
    covered = np.bincount(level, lengths[order])
    return (np.bincount(level, y[order]) / np.bincount(level))[covered > share * widths(box)]


def _is_grid(sketch: Sketch, frame: Boxes) -> bool:
    unit = sketch.unit
    across = sketch.rules_across[centred_in(sketch.rules_across, frame)]
    down = sketch.rules_down[centred_in(sketch.rules_down, padded(frame, -1.5 * unit, 0))]
    if not (np.abs(down - frame)[:, [1, 3]] < 1.5 * unit).any():
        return False  # the axes and bars of a chart float inside its frame
    row_edges = long_rules(across, frame, 0.6, unit)
    column_edges = long_rules(down[:, TRANSPOSED], frame[TRANSPOSED], 0.5, unit)
    if len(row_edges) < 3 or not len(column_edges):
        return False
    text = sketch.phrases[centred_in(sketch.phrases, frame)]
    x, y = centres(text).T
    filled = np.zeros((len(row_edges) + 1, len(column_edges) + 1), bool)
    filled[np.searchsorted(row_edges, y), np.searchsorted(column_edges, x)] = True
    filled = filled[np.diff([frame[1], *row_edges, frame[3]]) > unit]  # double rules make no row or column
    filled = filled[:, np.diff([frame[0], *column_edges, frame[2]]) > 1.5 * unit]
    if min(filled.shape) < 2 or filled.any(axis=0).mean() < 0.8:
        return False
    is_form = filled[0, 1:].all() and filled[:, 0].mean() > 0.8
    return bool(
        is_form
        or (
            aligned_share(text, unit) > 0.55
            and filled.mean() > 0.35
            and (filled.sum(axis=1) >= 2).sum() >= max(2, 0.5 * len(filled))
        )
    )


def _is_divided(phrases: Boxes, unit: float) -> bool:
    """Whether a clear channel runs down between them."""
    phrases = phrases[np.argsort(phrases[:, 0])]
    return bool((phrases[1:, 0] - np.maximum.accumulate(phrases[:-1, 2]) > 1.5 * unit).any())


def _aligned_pairs(boxes: Boxes, unit: float, step: float = LONGEST_ROW_STEP) -> tuple[Indices, Indices]:
    """Pairs, one below the other, with the same left edge, right edge or middle."""
    upper, lower = _pairs(boxes, 0.8 * unit, step * unit)
    start, stop = boxes[upper, 0] - boxes[lower, 0], boxes[upper, 2] - boxes[lower, 2]
    is_aligned = np.abs([start, stop, (start + stop) / 2]).min(axis=0) < 0.5 * unit
    return upper[is_aligned], lower[is_aligned]


def _pairs(boxes: Boxes, nearest: float, furthest: float) -> tuple[Indices, Indices]:
    """Every pair whose second box is centred between `nearest` and `furthest` below the first, from the top down."""
    y = centres(boxes)[:, 1]
    order = np.argsort(y)
    starts, stops = np.searchsorted(y[order], y[order] + nearest), np.searchsorted(y[order], y[order] + furthest)
    counts = stops - starts
    seconds = np.arange(counts.sum()) + np.repeat(starts - (np.cumsum(counts) - counts), counts)
    return np.repeat(order, counts), order[seconds]


def _left_neighbours(phrases: Boxes, unit: float) -> Indices:
    """The nearest phrase to the left on the same line, or -1."""
    own, other = _pairs(phrases, -0.7 * unit, 0.7 * unit)
    is_left = (phrases[other, 2] <= phrases[own, 0]) & (heights(phrases)[other] < 3 * unit)
    own, other = own[is_left], other[is_left]
    order = np.argsort(phrases[other, 2])
    left = np.full(len(phrases), -1)
    left[own[order]] = other[order]  # the last one written is the nearest
    return left
