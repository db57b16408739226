"""Large tables in close to linear time: halve with an overlap, lay out each half, and join the two grids."""

from __future__ import annotations

import heapq
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from tablegraph.alignment import pair_in_order
from tablegraph.structure.decoder import Layout
from tablegraph.structure.frame import Floats, Integers
from tablegraph.structure.grid import distinct_spans, settle
from tablegraph_data.geometry import centres

_OVERLAP = (3.5, 9.0)  # units on each side of a cut between rows, and between columns: some lines of context
_CERTAIN_BODY = -6.0


def lay_out(boxes: Floats, lay_out_window: Callable[[Integers], Layout], max_words: int) -> Layout:
    """The layout of all `boxes`, from calls of `lay_out_window` with the indices of at most `max_words` of them."""

    def solve(words: Integers) -> Layout:
        if len(words) <= max_words:
            return settle(lay_out_window(words))
        axis, order, reach = _plan_cut(boxes[words], max_words)
        half = len(words) // 2
        first, second = np.sort(order[: half + reach]), np.sort(order[half - reach :])
        is_early = np.zeros(len(words), bool)
        is_early[order[:half]] = True
        parts = _Part(first, solve(words[first]), len(words)), _Part(second, solve(words[second]), len(words))
        return settle(_join(*parts, axis, is_early, boxes[words]))

    everything = np.arange(len(boxes))
    return solve(everything) if len(boxes) > max_words else lay_out_window(everything)


def _plan_cut(boxes: Floats, max_words: int) -> tuple[int, Integers, int]:
    """The axis to halve (0 for rows), the words in order along it, and how many each half takes from the other."""
    plans = []
    for axis, overlap in enumerate(_OVERLAP):
        positions = centres(boxes)[:, 1 - axis]
        near = np.abs(positions - np.median(positions)) <= overlap
        plans.append((axis, np.argsort(positions, kind="stable"), int(near.sum()) // 2))
    # Whole rows are easier to read than parts of rows, so columns are cut only where rows are very long.
    axis, order, reach = plans[plans[0][2] > max_words // 4 and plans[1][2] < plans[0][2]]
    return axis, order, min(max(reach, max_words // 10), len(boxes) // 4)


class _Part:
    """One half's layout, spread over all the words; the other half's words have spans of -1."""

    def __init__(self, words: Integers, layout: Layout, count: int) -> None:
        self.has = np.zeros(count, bool)
        self.spans = np.full((count, 2, 2), -1)
        self.header, self.margin = np.zeros((2, count), np.float32)
        self.outside = np.full(count, np.inf, np.float32)
        self.has[words], self.spans[words] = True, layout.spans
        self.header[words], self.outside[words], self.margin[words] = layout.header, layout.outside, layout.margin


def _join(first: _Part, second: _Part, axis: int, is_early: NDArray[np.bool_], boxes: Floats) -> Layout:
    from_first = _choose_seam(first, second, axis, is_early)
    across = 1 - axis
    for part, lines in zip((first, second), _match_lines(first, second, across, boxes[:, axis::2]), strict=True):
        part.spans[:, across] = lines[part.spans[:, across]]
    if from_first.any() and not from_first.all():
        second.spans[:, axis] += _line_offset(first, second, axis, from_first)
    spans = np.where(from_first[:, None, None], first.spans, second.spans).clip(0)
    _continue_spans(spans, first, second, axis)
    if axis == 0:
        second.header[:] = _CERTAIN_BODY  # to the network, the top of any window may look like a header
    return Layout(
        spans,
        np.where(from_first, first.header, second.header),
        np.minimum(first.outside, second.outside),  # and its first and last lines like a title and a note
        np.where(from_first, first.margin, second.margin),
    )


def _line_offset(first: _Part, second: _Part, axis: int, from_first: NDArray[np.bool_]) -> int:
    """What to add to the second half's line numbers, so that they go on from the first's."""
    last_line = first.spans[from_first, axis, 0].max()
    next_line = second.spans[~from_first, axis, 1].min()  # a cell that spans the seam starts before it
    # A line longer than the overlap, such as a row of long paragraphs, lies in both halves.
    in_last = first.has & second.has & (first.spans[:, axis, 0] == last_line)
    is_one_line = 2 * (second.spans[in_last, axis, 0] == next_line).sum() > in_last.sum()
    return int(last_line + (not is_one_line) - next_line)


def _continue_spans(spans: Integers, first: _Part, second: _Part, axis: int) -> None:
    """A spanning cell that reaches the end of its half goes on through the blank slots beyond."""
    for part, end, step in ((first, 1, 1), (second, 0, -1)):
        own = part.spans[:, axis]
        edge = step * (step * own[part.has, end]).max()
        is_open = part.has & (own[:, 1] > own[:, 0]) & (own[:, end] == edge) & (spans[:, axis, end] == edge)
        for cell in distinct_spans(spans[is_open])[0] if is_open.any() else ():
            low, high = cell[1 - axis]
            in_line = (spans[:, 1 - axis, 0] <= high) & (spans[:, 1 - axis, 1] >= low)
            beyond = step * spans[in_line & (step * spans[:, axis, end] > step * edge), axis, 1 - end]
            stop = beyond.min(initial=(step * spans[:, axis, end]).max() + 1) - 1
            spans[(spans == cell).all(axis=(1, 2)), axis, end] = step * max(stop, step * edge)


def _choose_seam(first: _Part, second: _Part, axis: int, is_early: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which words to take from the first half: those before a line where both halves agree, near the middle."""
    shared = first.has & second.has
    best, lowest_cost = is_early, np.inf
    first_line, second_line = first.spans[:, axis, 0], second.spans[:, axis, 0]
    for line in np.unique(first_line[shared]):
        before = first.has & (first_line < line)
        from_first = before | ~second.has
        torn = (from_first & ~before).sum() + np.isin(second_line[~from_first], second_line[shared & before]).sum()
        cost = 100 * torn + (from_first != is_early).sum()
        if cost < lowest_cost:
            best, lowest_cost = from_first, cost
    return best


def _match_lines(first: _Part, second: _Part, axis: int, extents: Floats) -> tuple[Integers, Integers]:
    """Common numbers for the lines that run through both halves, by their shared words and by where they lie."""
    (first_start, first_end), (second_start, second_end) = (_line_extents(p, axis, extents) for p in (first, second))
    overlap = np.minimum(first_end[:, None], second_end) - np.maximum(first_start[:, None], second_start)
    union = np.maximum(first_end[:, None], second_end) - np.minimum(first_start[:, None], second_start)
    affinity = overlap / (union + 1e-3)
    shared = first.has & second.has
    np.add.at(affinity, (first.spans[shared, axis, 0], second.spans[shared, axis, 0]), 0.5)

    # Lines left without a partner stay lines of their own, in their place among those of the other half.
    numbers = np.zeros((2, max(affinity.shape) + 1), np.int64)
    one = two = number = 0
    for next_one, next_two in [*pair_in_order(affinity), affinity.shape]:
        firsts = ((first_start[line], 0, line) for line in range(one, next_one))
        seconds = ((second_start[line], 1, line) for line in range(two, next_two))
        for _, half, line in heapq.merge(firsts, seconds):
            numbers[half, line] = number
            number += 1
        numbers[0, next_one] = numbers[1, next_two] = number
        one, two, number = next_one + 1, next_two + 1, number + 1
    return numbers[0, : len(first_start)], numbers[1, : len(second_start)]


def _line_extents(part: _Part, axis: int, extents: Floats) -> tuple[Floats, Floats]:
    spans, extents = part.spans[part.has, axis], extents[part.has]
    starts, ends = np.full((2, spans.max() + 1), [[np.inf], [-np.inf]], np.float32)
    np.minimum.at(starts, spans[:, 0], extents[:, 0])
    np.maximum.at(ends, spans[:, 1], extents[:, 1])
    return starts, np.maximum(ends, starts)
