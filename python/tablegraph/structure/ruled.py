"""Makes a layout follow the drawn rules: a cell fills its compartment, and blank rows and columns are kept."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tablegraph.structure.compartments import Compartments, find_compartments
from tablegraph.structure.decoder import Layout, decode
from tablegraph.structure.frame import PIXELS_PER_UNIT, Floats, Frame, Integers
from tablegraph.structure.grid import (
    Grid,
    borders_between_words,
    build_table,
    distinct_spans,
    part_collisions,
    renumbered,
    settle,
)
from tablegraph_data.geometry import Flags, centres
from tablegraph_data.table import Image, Table, Word

# In units.
_TOLERANCE = 0.5  # between two compartments' ends at one rule
_WALL = 0.4  # the width of a thin rule as it is found
_THICKEST_WALL = 0.9  # a double rule
_SMALLEST_BLANK = (0.6, 1.2)  # a row's height and a column's width; less is a spacer
_LARGEST_SPACER = 1.2
_OFF_CENTRE = 1.0
_LARGEST_FORM = 150  # the longer side of an image without words

_SPACER_SHARE = 0.65  # of the smallest line with words; a low blank row is a spacer below this
_BLANK_SIDES = 3  # that are ruled, at least; the gap between two fills is no blank cell
_SAMPLED_LINES = 30
_MOSTLY_RULED = 0.6  # of the borders
_RULED_MARGIN = 7.0  # the logit of a cell that fills its compartment


@dataclass
class _Lines:
    """The rows, or the columns."""

    spans: Integers  # [word, 2]
    positions: Floats  # [line], rising
    bands: Floats  # [line, 2]: the ends of its smallest compartment, or endless
    is_blank: Flags  # [line]


def follow_rules(layout: Layout, boxes: Floats, compartments: Compartments) -> Grid:
    """The grid of `layout`, whose words have `boxes`, with its borders on the rules."""
    layout = settle(layout)
    for axis in (0, 1):
        layout = _without_needless_borders(layout, _survey(layout, boxes, compartments, axis), axis)
    is_alone = _alone_in_compartment(layout, compartments)
    axes, is_certain = [], is_alone.copy()
    for axis in (0, 1):
        lines = _survey(layout, boxes, compartments, axis)
        lines = _with_blanks(lines, _blank_bands(lines, compartments, axis))
        is_certain &= _fill_compartments(lines, boxes[:, 1 - axis :: 2], compartments, axis, is_alone)
        axes.append(lines)
    margin = np.where(is_certain, np.maximum(layout.margin, _RULED_MARGIN), layout.margin)
    layout = part_collisions(replace(layout, spans=np.stack([lines.spans for lines in axes], axis=1), margin=margin))

    borders = []
    for axis, lines in enumerate(axes):
        kept = np.union1d(layout.spans[:, axis, 0], np.flatnonzero(lines.is_blank))
        layout.spans[:, axis] = renumbered(layout.spans[:, axis], kept)
        between = borders_between_words(layout.spans[:, axis], boxes[:, 1 - axis :: 2], len(kept))
        borders.append(_onto_rules(between, lines.bands[kept]))
    return Grid(layout, *borders)


def blank_form(image: Image) -> Table:
    """The table that the rules of an image without words draw. It has no cells if they draw none."""
    unit = max(PIXELS_PER_UNIT, max(image.shape) / _LARGEST_FORM)
    frame = Frame(np.eye(2, 3) / unit, np.zeros((1, 4), np.float32), unit)
    compartments = find_compartments(image, frame)
    if compartments is None:
        return Table()
    # The blank rows and columns are found from a first cell, for which a middling compartment serves.
    first = np.argsort(np.diff(compartments.extents).prod(axis=1).ravel())[len(compartments.extents) // 2, None]
    frame.boxes, compartments.of_word = compartments.extents[first][:, [1, 0, 1, 0], [0, 0, 1, 1]], first
    layout = decode(np.ones((3, 1, 1), np.float32), frame.boxes, np.zeros(1, np.float32))
    table = build_table(follow_rules(layout, frame.boxes, compartments), [Word("", (0, 0, 0, 0))], frame, image.shape)
    return replace(table, words=[]) if min(table.shape) > 1 else Table()


def _alone_in_compartment(layout: Layout, compartments: Compartments) -> Flags:
    """For each word, whether its cell and its compartment hold the same words, and the compartment nothing else."""
    cell_of, home = distinct_spans(layout.spans)[1], compartments.of_word
    cells, homes = np.unique(np.stack([cell_of, home + 1]), axis=1)
    is_match = (np.bincount(cells)[cell_of] == 1) & (np.bincount(homes)[home + 1] == 1)
    return np.asarray(is_match & (home >= 0) & compartments.is_clear[home])


def _survey(layout: Layout, boxes: Floats, compartments: Compartments, axis: int) -> _Lines:
    """Each line is judged by the word in it that spans least and has the smallest compartment."""
    spans, positions, extents = layout.spans[:, axis], centres(boxes)[:, 1 - axis], compartments.word_extents()[:, axis]
    order = np.lexsort((extents[:, 1] - extents[:, 0], spans[:, 1], spans[:, 0]))
    witnesses = order[np.unique(spans[order, 0], return_index=True)[1]]
    return _Lines(
        spans, np.maximum.accumulate(positions[witnesses]), extents[witnesses], np.zeros(len(witnesses), bool)
    )


def _without_needless_borders(layout: Layout, lines: _Lines, axis: int) -> Layout:
    """Where rules part most lines, two between the same rules are one unless some cells stand side by side in them."""
    is_parted = _are_parted(lines.bands)
    if is_parted.sum() < max(_MOSTLY_RULED * (len(is_parted) - 1), 1):  # less the border in question
        return layout
    spans = layout.spans.copy()
    for line in np.flatnonzero(~is_parted)[::-1]:
        before, after = spans[spans[:, axis, 1] == line, 1 - axis], spans[spans[:, axis, 0] == line + 1, 1 - axis]
        band = lines.bands[line]
        is_one_band = np.isfinite(band).all() and _are_alike(lines.bands[line + 1], band)
        if is_one_band and not _overlap_any(before + (0, 1), after + (0, 1)).any():
            spans[:, axis] -= spans[:, axis] > line
    return replace(layout, spans=spans)


def _blank_bands(lines: _Lines, compartments: Compartments, axis: int) -> Floats:
    """[band, 2]: where a row or column of empty compartments lies among the lines, or adjoins them."""
    extents, is_ruled = compartments.extents[:, axis], np.isfinite(lines.bands[:, 0])
    if not is_ruled.any():
        return extents[:0]
    sizes = extents[:, 1] - extents[:, 0]
    smallest = np.clip(_SPACER_SHARE * np.diff(lines.bands).min(), _SMALLEST_BLANK[axis], _LARGEST_SPACER)
    is_candidate = (compartments.walls[:, axis] == 2) & (compartments.ruled_sides >= _BLANK_SIDES) & (sizes >= smallest)
    is_candidate[compartments.of_word[compartments.of_word >= 0]] = False
    taken = np.where(is_ruled[:, None], lines.bands, lines.positions[:, None])
    is_candidate &= ~_overlap_any(extents, taken)
    if not is_candidate.any():
        return extents[:0]

    sample = lines.bands[:: len(lines.bands) // _SAMPLED_LINES + 1]
    fullest = max(_are_alike(extents, band).sum() for band in sample)  # the most compartments in one line
    found = []
    for candidate in np.flatnonzero(is_candidate)[np.argsort(sizes[is_candidate])]:
        if is_candidate[candidate]:
            alike = is_candidate & _are_alike(extents, extents[candidate])
            is_inner = taken.min() < extents[candidate, 0] < taken.max()  # else ink in it may be a caption's
            if (alike & (is_inner | compartments.is_clear)).sum() >= max(2, fullest / 2):
                found.append(np.median(extents[alike], axis=0))
                is_candidate &= ~_overlap_any(extents, found[-1][None])
            is_candidate &= ~alike
    low, high = taken.min(), taken.max()
    for start, end in sorted(found, key=lambda band: abs(band[0] - low)):  # outwards, for as long as they adjoin
        if start < high + _THICKEST_WALL and end > low - _THICKEST_WALL:
            low, high = min(low, start), max(high, end)
    return np.array([band for band in found if low <= band[0] < high], np.float32).reshape(-1, 2)


def _are_parted(bands: Floats) -> Flags:
    return np.asarray(bands[:-1, 1] <= bands[1:, 0])


def _overlap_any(extents: NDArray[np.number], others: NDArray[np.number]) -> Flags:
    """For each of `extents` [extent, 2], whether it overlaps one of `others`."""
    starts, ends = others[np.argsort(others[:, 0])].T
    reach = np.concatenate([[-np.inf], np.maximum.accumulate(ends)])
    return np.asarray(reach[np.searchsorted(starts, extents[:, 1])] > extents[:, 0])


def _are_alike(extents: Floats, band: Floats) -> Flags:
    return np.asarray((np.abs(extents - band) < _TOLERANCE).all(axis=-1))


def _with_blanks(lines: _Lines, blanks: Floats) -> _Lines:
    blanks = blanks[np.argsort(blanks[:, 0])]
    places = np.searchsorted(lines.positions, blanks.mean(axis=1))
    is_blank = np.insert(lines.is_blank, places, True)
    positions = np.insert(lines.positions, places, blanks.mean(axis=1))
    bands = np.insert(lines.bands, places, blanks, axis=0)
    return _Lines(np.flatnonzero(~is_blank)[lines.spans], positions, bands, is_blank)


def _fill_compartments(lines: _Lines, extents: Floats, compartments: Compartments, axis: int, is_alone: Flags) -> Flags:
    """Let a cell that is alone in its compartment span the lines there, and return the words whose cells now do.

    Lines that no rule parts count only for a centred cell: the one entry of a sparse column is also alone.
    """
    home, ends = compartments.of_word, compartments.extents[:, axis]
    first, stop = np.searchsorted(lines.positions, ends).T
    is_candidate = is_alone & (compartments.walls[home, axis] > 0)  # a table may have no frame
    for compartment in np.unique(home[is_candidate & (stop - first > 1)[home]]):
        words, bands = home == compartment, lines.bands[first[compartment] : stop[compartment]]
        is_parted = _are_parted(bands[np.diff(bands)[:, 0] < np.diff(ends[compartment]) - _TOLERANCE])
        offset = (extents[words].min() + extents[words].max()) / 2 - ends[compartment].mean()
        if is_parted.any() and (is_parted.all() or abs(offset) < _OFF_CENTRE):
            lines.spans[words] = first[compartment], stop[compartment] - 1
    return np.asarray(is_candidate & (lines.spans == np.stack([first, stop - 1], axis=1)[home]).all(axis=1))


def _onto_rules(borders: Floats, bands: Floats) -> Floats:
    """`borders`, moved to the rules that part the lines of these `bands`, and to those around them."""
    starts, ends = np.where(np.isfinite(bands), bands + (-_WALL / 2, _WALL / 2), np.nan).T
    is_parted = _are_parted(bands)
    if not is_parted.any():
        return borders
    first, last = np.fmin(starts[0], borders[0] + _WALL), np.fmax(ends[-1], borders[-1] - _WALL)  # never through a word
    on_rules = np.concatenate([[first], np.where(is_parted, (ends[:-1] + starts[1:]) / 2, np.nan), [last]])
    return np.maximum.accumulate(np.where(np.isnan(on_rules), borders, on_rules), dtype=np.float32)
