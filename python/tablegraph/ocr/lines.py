"""Sorts the blobs of ink into lines of text, leaving out dot leaders and dashed rules.

Lengths are in units: heights of a digit.
"""

from __future__ import annotations

import numpy as np

from tablegraph.blobs import Blobs, Indices, groups, labels_at, paint
from tablegraph_data.geometry import Flags

SMALLEST_LETTER = 0.5  # anything lower is a mark: a dot, a dash, an accent
SURE_LETTER = 0.72  # anything lower may still be a comma, a raised figure or part of a broken letter
DESCENDER = 0.3
LINE_GAP = 2.0
LARGEST_DOT = 0.42
SHORTEST_LEADER = 4  # marks


def cut_touching_lines(mask: Flags, blobs: Blobs, unit: float) -> bool:
    """Parts descenders from the line below, where the rows nearby are nearly empty. True if the mask was changed."""
    cut = False
    reach, margin = round(4 * unit), max(1, round(0.55 * unit))
    for index in np.flatnonzero(blobs.height > 1.65 * unit).tolist():
        rows, columns = blobs.window(index)
        profile = mask[rows, max(0, columns.start - reach) : columns.stop + reach].sum(axis=1)
        sparse = margin + np.flatnonzero(profile[margin:-margin] < 0.3 * profile.max())
        for valley in np.split(sparse, np.flatnonzero(np.diff(sparse) > margin) + 1):
            if len(valley):
                lowest = valley[np.argmin(profile[valley])]
                if min(profile[:lowest].max(), profile[lowest:].max()) > 2.5 * profile[lowest]:
                    row = rows.start + min(valley[0] + round(DESCENDER * unit), valley[-1])
                    mask[row, columns] &= blobs.labels[row, columns] != index + 1
                    cut = True
    return cut


def find_lines(blobs: Blobs, kept: Flags, walls: Flags, unit: float) -> Indices:
    """For each blob a label shared along a stretch of one line, or 0 if it is no text.

    No line crosses `walls`. Marks that stand apart from all letters get lines of their own.
    """
    line_of = np.zeros(len(blobs), np.intp)
    letters = np.flatnonzero(kept & (blobs.height >= SMALLEST_LETTER * unit))
    line_of[letters] = _chains(blobs, letters, LINE_GAP * unit, 0.22 * blobs.height[letters], walls)
    is_sure = np.isin(line_of, line_of[kept & (blobs.height >= SURE_LETTER * unit)])
    doubtful = letters[~is_sure[letters]]
    zones = np.zeros(blobs.labels.shape, np.int32)
    _claim(zones, blobs, np.flatnonzero(is_sure), line_of, unit, [(0.7, 0.55, 0), (0.5, 0.1, 0.25)])
    hosts = zones[blobs.middle[doubtful], blobs.centre[doubtful]]
    line_of[doubtful[hosts > 0]] = hosts[hosts > 0]

    marks = np.flatnonzero(kept & (line_of == 0))
    is_leader = _leaders(blobs, marks, letters, unit)
    marks = marks[~is_leader[marks]]
    # Wide claims come first, so that the nearer line paints over them.
    _claim(zones, blobs, letters, line_of, unit, [(1.2, 0.05, 0.1), (0.25, 0.45, 0.2), (0.5, 0, 0.1)])
    line_of[marks] = zones[blobs.middle[marks], blobs.centre[marks]]
    loose = marks[line_of[marks] == 0]
    line_of[_underlines(blobs, marks[blobs.width[marks] > 1.1 * unit], letters, unit)] = 0
    loose = np.setdiff1d(loose, _underlines(blobs, loose, letters, unit))
    underscores = loose[(blobs.width[loose] > 2 * blobs.height[loose]) & (blobs.width[loose] < 1.1 * unit)]
    line_of[underscores] = zones[
        np.maximum(blobs.middle[underscores] - round(0.3 * unit), 0), blobs.centre[underscores]
    ]
    loose = loose[line_of[loose] == 0]
    line_of[loose] = line_of.max(initial=0) + _chains(blobs, loose, 0.6 * unit, np.full(len(loose), 0.42 * unit), walls)
    return line_of


def _chains(
    blobs: Blobs, chosen: Indices, reach: float | np.ndarray, half_band: np.ndarray, barriers: Flags
) -> Indices:
    """A label above 0 for each chosen blob, shared by those whose middle bands meet when stretched sideways."""
    if not len(chosen):
        return chosen
    middle, centre = blobs.middle[chosen], blobs.centre[chosen]
    half = np.maximum(1, half_band).astype(int)
    bands = np.stack([blobs.x0[chosen] - reach / 2, middle - half, blobs.x1[chosen] + reach / 2, middle + half], axis=1)
    return labels_at(paint(blobs.labels.shape, bands) & ~barriers, middle, centre)


def _claim(
    zones: np.ndarray, blobs: Blobs, letters: Indices, line_of: Indices, unit: float, reaches: list[tuple[float, ...]]
) -> None:
    """Paints each letter's line around it, once for each reach: sideways, above and below."""
    lines = line_of[letters].tolist()
    for side, above, below in reaches:
        grown = blobs.boxes[letters] + np.round(unit * np.array([-side, -above, side, below])).astype(int)
        for (x0, y0, x1, y1), line in zip(np.maximum(grown, 0).tolist(), lines, strict=True):
            zones[y0:y1, x0:x1] = line


def _leaders(blobs: Blobs, marks: Indices, letters: Indices, unit: float) -> Flags:
    """Which blobs stand in a long row of marks with no letter between them."""
    barriers = paint(blobs.labels.shape, blobs.boxes[letters] + np.round(unit * np.array([0, -0.4, 0, 0.2])))
    is_leader = np.zeros(len(blobs), bool)
    marks = marks[barriers[blobs.middle[marks], blobs.centre[marks]] == 0]
    half_band = np.maximum(blobs.height[marks] / 2, 0.1 * unit)
    # Typed dots stand far apart, while long dashes that do are the values of neighbouring cells.
    reach = unit * np.select(
        [blobs.width[marks] < LARGEST_DOT * unit, blobs.width[marks] < 0.9 * unit], [2.2, 1.3], 0.8
    )
    for chain in groups(_chains(blobs, marks, reach, half_band, barriers.view(bool))):
        row = marks[chain][np.argsort(blobs.x0[marks[chain]])]
        if len(row) >= SHORTEST_LEADER and blobs.x1[row[-1]] - blobs.x0[row[0]] > unit:
            steps = np.diff(blobs.x0[row] + blobs.x1[row]) / 2
            # A full stop that ends an abbreviation is out of step with the leader after it.
            is_even = np.abs(steps[1:] - np.median(steps)).max() <= 0.1 * unit
            is_leader[row[1:] if is_even and abs(steps[0] - np.median(steps)) > 0.13 * unit else row] = True
    return is_leader | _short_leaders(blobs, marks, letters, is_leader, unit)


def _short_leaders(blobs: Blobs, marks: Indices, letters: Indices, is_leader: Flags, unit: float) -> Flags:
    """After a long label there is room for only a dot or two. They stand in the same columns as the other leaders'."""
    is_short = np.zeros(len(blobs), bool)
    is_dot = np.maximum(blobs.width, blobs.height) < LARGEST_DOT * unit
    columns = np.bincount(blobs.centre[is_leader & is_dot], minlength=blobs.labels.shape[1])
    if columns.any():
        beside_letters = paint(blobs.labels.shape, blobs.boxes[letters] + np.round(unit * np.array([-1, 0, 0.3, 0.2])))
        dots = marks[is_dot[marks] & (beside_letters[blobs.middle[marks], blobs.centre[marks]] == 0)]
        is_short[dots] = np.convolve(columns, np.ones(5), "same")[blobs.centre[dots]] > 0
    return is_short


def _underlines(blobs: Blobs, marks: Indices, letters: Indices, unit: float) -> Indices:
    """Flat marks just below or above text: rules too short to be known by their length."""
    flat = marks[(blobs.width[marks] >= 0.8 * unit) & (blobs.height[marks] <= 0.3 * unit)]
    if not len(flat):
        return flat
    near = paint(blobs.labels.shape, blobs.boxes[letters] + np.round(unit * np.array([0, -0.45, 0, 0.6])))
    return flat[[near[blobs.middle[mark], blobs.x0[mark] : blobs.x1[mark]].mean() > 0.4 for mark in flat]]
