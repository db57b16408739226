"""From a layout to a valid table: cells never overlap, every slot is filled, and every word appears once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tablegraph.structure.decoder import Layout
from tablegraph.structure.frame import Floats, Frame, Integers
from tablegraph.structure.text import join_words, reading_order
from tablegraph_data.table import Box, Cell, Table, Word

_OUTER_PADDING = 0.3  # units
_HEAD_DOUBT = 1.5  # a logit; heads and spanning cells are wrong far more often than the network believes


@dataclass
class Grid:
    """A layout in which no cells collide, and the borders of its rows and columns, in units."""

    layout: Layout
    ys: Floats
    xs: Floats

    @classmethod
    def of(cls, layout: Layout, boxes: Floats) -> Grid:
        """With its borders halfway between the words, and so with no blank row or column."""
        layout = settle(layout)
        rows, columns = layout.spans.max(axis=(0, 2)) + 1
        ys = borders_between_words(layout.spans[:, 0], boxes[:, 1::2], rows)
        return cls(layout, ys, borders_between_words(layout.spans[:, 1], boxes[:, ::2], columns))

    def header_rows(self) -> int:
        """The number of leading rows that best fits the words' header logits and that no cell reaches out of."""
        (first, last), count = self.layout.spans[:, 0].T, len(self.ys) - 1
        gains = np.concatenate([[0], np.cumsum(np.bincount(first, np.clip(self.layout.header, -6, 6), count))])
        crossing = np.cumsum(np.bincount(first + 1, minlength=count + 1) - np.bincount(last + 1, minlength=count + 1))
        return int(np.where(crossing == 0, gains, -np.inf).argmax())


def distinct_spans(spans: Integers) -> tuple[Integers, Integers]:
    """The cells [cell, axis, 2] of the words' spans, in reading order, and each word's cell."""
    keys = np.ravel_multi_index(tuple(spans.swapaxes(1, 2).reshape(-1, 4).T), (int(spans.max()) + 1,) * 4)
    _, examples, cell_of = np.unique(keys, return_index=True, return_inverse=True)
    return spans[examples], cell_of


def settle(layout: Layout) -> Layout:
    """Part colliding cells, and drop the lines in which no cell starts, and columns that only spanning cells share."""
    layout = part_collisions(layout)
    for axis in (0, 1):
        layout.spans[:, axis] = renumbered(layout.spans[:, axis], np.unique(layout.spans[:, axis, 0]))
    rows, (first, last) = layout.spans[:, 0], layout.spans[:, 1].T
    for column in np.flatnonzero(np.bincount(first, first == last)[:-1] == 0)[::-1]:
        before, after = rows[last == column], rows[first == column + 1]
        if not ((before[:, None, 0] <= after[:, 1]) & (after[:, 0] <= before[:, None, 1])).any():  # none would collide
            layout.spans[:, 1] -= layout.spans[:, 1] > column
    return layout


def renumbered(spans: Integers, kept: Integers) -> Integers:
    """The spans of one axis once only the `kept` lines are left, which must include all that a cell starts in."""
    return np.searchsorted(kept, spans, side="right") - 1


def part_collisions(layout: Layout) -> Layout:
    """Shrink each cell that covers a smaller one, or merge the two if it has no slot of its own."""
    cells, cell_of = distinct_spans(layout.spans)
    owner = np.full(cells[:, :, 1].max(axis=0) + 1, -1)
    areas = (cells[:, :, 1] - cells[:, :, 0] + 1).prod(axis=1)
    plain = np.flatnonzero(areas == 1)
    owner[cells[plain, 0, 0], cells[plain, 1, 0]] = plain
    margin = layout.margin.copy()
    for cell in np.argsort(areas, kind="stable")[len(plain) :]:
        (top, bottom), (left, right) = cells[cell]
        slots = owner[top : bottom + 1, left : right + 1]
        if (slots >= 0).any():
            margin[cell_of == cell] = np.minimum(margin[cell_of == cell], 0)
            if (slots >= 0).all():
                cells[cell] = cells[slots[0, 0]]
                continue
            (top, bottom), (left, right) = cells[cell] = _free_part(slots < 0) + [[top], [left]]
        owner[top : bottom + 1, left : right + 1] = cell
    return replace(layout, spans=cells[cell_of], margin=margin)


def _free_part(free: NDArray[np.bool_]) -> Integers:
    """A large free rectangle: the longest run of free rows or of free columns, or else one slot."""
    best = np.repeat(np.argwhere(free)[0][:, None], 2, axis=1)
    for axis in (0, 1):
        edges = np.flatnonzero(np.diff(free.all(axis=1 - axis), prepend=False, append=False)).reshape(-1, 2)
        for start, stop in edges:
            part = np.array([[0, free.shape[0] - 1], [0, free.shape[1] - 1]])
            part[axis] = start, stop - 1
            if (np.diff(part) + 1).prod() > (np.diff(best) + 1).prod():
                best = part
    return best


def build_table(grid: Grid, words: Sequence[Word], frame: Frame, image_shape: tuple[int, ...]) -> Table:
    """The table of `grid`, with its text, its boxes in image pixels and its confidences."""
    layout, ys, xs = grid.layout, grid.ys, grid.xs
    filled, cell_of = distinct_spans(layout.spans)
    taken = np.zeros((len(ys) - 1, len(xs) - 1), bool)
    for (top, bottom), (left, right) in filled.tolist():
        taken[top : bottom + 1, left : right + 1] = True
    spans = np.concatenate([filled, np.repeat(np.argwhere(~taken)[:, :, None], 2, axis=2)])
    members: list[list[Word]] = [[] for _ in spans]
    for word, cell in zip(words, cell_of.tolist(), strict=True):
        members[cell].append(word)

    framed = np.stack([xs[spans[:, 1, 0]], ys[spans[:, 0, 0]], xs[spans[:, 1, 1] + 1], ys[spans[:, 0, 1] + 1]], axis=1)
    pixels = np.clip(frame.to_pixels(framed), 0, np.tile(image_shape[::-1], 2)).astype(np.float64).round(1)
    header_rows = grid.header_rows()
    confidences = _confidences(layout, cell_of, spans, header_rows).tolist()

    table = Table(box=_box([*pixels[:, :2].min(axis=0), *pixels[:, 2:].max(axis=0)]))
    span_list, box_list = spans.tolist(), pixels.tolist()
    for cell in np.lexsort((spans[:, 1, 0], spans[:, 0, 0])).tolist():
        (top, bottom), (left, right) = span_list[cell]
        ordered = [members[cell][index] for index in reading_order(members[cell])]
        table.words += [Word(word.text, word.box, len(table.cells), word.confidence) for word in ordered]
        table.cells.append(
            Cell(
                top,
                left,
                rowspan=bottom - top + 1,
                colspan=right - left + 1,
                text=join_words(ordered),
                header=top < header_rows,
                box=_box(box_list[cell]),
                confidence=confidences[cell] * min((word.confidence for word in ordered), default=1.0),
            )
        )
    return table


def _box(values: Sequence[float]) -> Box:
    left, top, right, bottom = map(float, values)
    return left, top, right, bottom


def borders_between_words(spans: Integers, extents: Floats, count: int) -> Floats:
    """The borders of `count` lines on one axis: halfway between the words that end before and start after each."""
    starts, ends = np.full(count + 1, np.inf), np.full(count + 1, -np.inf)
    np.minimum.at(starts, spans[:, 0], extents[:, 0])
    np.maximum.at(ends, spans[:, 1] + 1, extents[:, 1])
    starts = np.where(
        np.isfinite(starts), starts, ends + 2 * _OUTER_PADDING
    )  # where no cell starts, as in a blank line
    borders = np.where(np.isfinite(ends), ends, starts - 2 * _OUTER_PADDING)
    borders[:-1] = (borders[:-1] + starts[:-1]) / 2
    # A title that overhangs its column must not push the border into the next one.
    borders[:-1] = np.minimum(borders[:-1], starts[:-1])
    borders[0], borders[-1] = extents.min() - _OUTER_PADDING, extents.max() + _OUTER_PADDING
    return np.maximum.accumulate(borders).astype(np.float32)


def _confidences(layout: Layout, cell_of: Integers, spans: Integers, header_rows: int) -> NDArray[np.float64]:
    """A cell is as sure as its least sure word; an empty one as the typical word of its row or of its column."""
    margins = np.full(len(spans), np.inf)
    np.minimum.at(margins, cell_of, layout.margin)
    empty = np.isinf(margins)
    for axis in (0, 1):
        lines = layout.spans[:, axis, 0]
        counts = np.bincount(lines, minlength=spans[:, axis].max() + 1)
        typical = np.where(counts, np.bincount(lines, layout.margin, len(counts)) / np.maximum(counts, 1), np.inf)
        margins[empty] = np.minimum(margins[empty], typical[spans[empty, axis, 0]])
    is_fallible = (spans[:, 0, 0] < header_rows) | (spans[..., 1] > spans[..., 0]).any(axis=1)
    return 1 / (1 + np.exp(_HEAD_DOUBT * is_fallible - margins))
