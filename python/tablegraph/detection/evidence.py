"""What geometry alone says about a page: where the paragraphs, the ruled grids and the aligned columns are."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tablegraph.detection.lines import channels, split_lines
from tablegraph.preprocess.components import Components
from tablegraph_data.geometry import (
    TRANSPOSED,
    Boxes,
    Flags,
    areas,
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

Indices = NDArray[np.intp]

# Lengths are in units: heights of a typical letter.
SHORTEST_PROSE_LINE = 20.0
SHORTEST_TABLE_RULE = 12.0
WIDEST_VALUE = 18.0
WIDEST_BULLET = 2.4
LONGEST_ROW_STEP = 7.0
RUNNING_HEAD = 0.09  # the share of a page, from the top, in which a rule underlines the page's own heading


def find_prose(sketch: Components) -> Flags:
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


def find_stacks(sketch: Components, prose: Flags) -> Boxes:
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


def find_ruled_bands(sketch: Components) -> Boxes:
    """Boxes over three or more rules of one length, between which the text keeps to columns."""
    unit = sketch.unit
    rules = sketch.rules_across[widths(sketch.rules_across) > SHORTEST_TABLE_RULE * unit]
    rules = rules[np.argsort(rules[:, 1])]
    found = []
    while len(rules):
        is_alike = (np.abs(rules - rules[0])[:, [0, 2]] < 1.5 * unit).all(axis=1)
        alike, rules = rules[is_alike], rules[~is_alike]
        found += _runs(sketch, np.stack([alike[:-1, 0], alike[:-1, 3], alike[:-1, 2], alike[1:, 1]], axis=1))
    return np.array([hull(np.stack(run)) for run in found if len(run) > 1]).reshape(-1, 4)


def find_underlined_headers(sketch: Components) -> Boxes:
    """Boxes around a rule with headings above it and, below it, lines that leave the same channel free."""
    phrases, unit = sketch.phrases, sketch.unit
    found = []
    rules = sketch.rules_across
    for rule in rules[(widths(rules) > SHORTEST_TABLE_RULE * unit) & (rules[:, 1] > RUNNING_HEAD * sketch.height)]:
        box = rule + np.array([0, -2.5, 0, 7]) * unit
        text = phrases[shared_area(phrases, box) > 0.5 * areas(phrases)]
        headings = (text[:, 1] < rule[1]).sum()
        if headings > 1 and len(text) > 2 * headings and len(channels(text, 1.5 * unit)):
            found.append(box)
    return np.reshape(found, (-1, 4))


def find_grids(sketch: Components) -> Boxes:
    """Frames that rules divide into rows and columns, with text in most of the rows."""
    grids = sketch.frames[[_is_grid(sketch, frame) for frame in sketch.frames]]
    joined: list[Boxes] = []
    for grid in grids[np.argsort(grids[:, 1])]:
        if joined and _is_section_title_between(sketch, joined[-1], grid):
            grid = hull(np.stack([joined.pop(), grid]))
        joined.append(grid)
    return np.reshape(joined, (-1, 4))


def long_rules(rules: Boxes, box: Boxes, share: float, unit: float) -> NDArray[np.float64]:
    """The heights at which rules across, whole or in pieces, cover `share` of the box's width."""
    lengths = shared_length(rules, box, 0)
    y, lengths = centres(rules)[lengths > 0, 1], lengths[lengths > 0]
    order = np.argsort(y)
    level = np.cumsum(np.diff(y[order], prepend=-np.inf) > 0.5 * unit) - 1
    covered = np.bincount(level, lengths[order])
    return (np.bincount(level, y[order]) / np.bincount(level))[covered > share * widths(box)]


def _is_section_title_between(sketch: Components, upper: Boxes, lower: Boxes) -> bool:
    """Whether two grids of one width have just a row between them, which has no rules at its sides."""
    gap = np.array([upper[0], upper[3], upper[2], lower[1]])
    is_flush = (np.abs(upper - lower)[[0, 2]] < sketch.unit).all()
    return bool(is_flush and heights(gap) < 3 * sketch.unit and centred_in(sketch.phrases, gap).any())


def _is_grid(sketch: Components, frame: Boxes) -> bool:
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


def _runs(sketch: Components, bands: Boxes) -> list[list[Boxes]]:
    """Groups the bands between rules where each has columns, and much the same ones as the band before."""
    unit = sketch.unit
    texts = [sketch.phrases[centred_in(sketch.phrases, band)] for band in bands]
    bands, texts = bands[[len(text) > 0 for text in texts]], [text for text in texts if len(text)]
    runs: list[list[Boxes]] = [[]]
    for index, (band, text) in enumerate(zip(bands, texts, strict=True)):
        neighbours = hull(bands[max(0, index - 2) : index + 3])
        is_divided = len(channels(text, 1.5 * unit)) > 0 or _has_tight_columns(sketch, band, neighbours)
        is_spanning_heading = (
            not runs[-1] and heights(band) < 6 * unit and hull(text)[0] > band[0] + 0.25 * widths(band)
        )
        if heights(band) > heights(hull(text)) + 9 * unit or not (is_divided or is_spanning_heading):
            runs.append([])
            continue
        before = texts[index - 1]
        kept = len(channels(np.vstack([before, text]), 0.5 * unit))
        if len(runs[-1]) > 1 and kept < 0.5 * len(channels(before, 1.5 * unit)):
            runs.append([])
        runs[-1].append(band)
    return runs


def _has_tight_columns(sketch: Components, band: Boxes, with_neighbours: Boxes) -> bool:
    """Whether a space too narrow to end a phrase recurs at one place, in more lines than chance would have it."""
    own = sketch.letters[centred_in(sketch.letters, band)]
    for box in (band, with_neighbours) if heights(band) < 4 * sketch.unit else (band,):
        lines = split_lines(sketch.phrases[centred_in(sketch.phrases, box)])
        letters = sketch.letters[centred_in(sketch.letters, box)]
        for start, stop in channels(letters, 0.8 * sketch.unit):
            parted = sum(line[:, 0].min() < start and line[:, 2].max() > stop for line in lines)
            if parted >= max(3, 0.6 * len(lines)) and (own[:, 0] < start).any() and (own[:, 2] > stop).any():
                return True
    return False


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
