"""From pair logits to cells on a grid. Every step weighs all the evidence, so no single wrong edge decides."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tablegraph.structure.frame import Floats, Integers
from tablegraph.structure.relations import overlapping
from tablegraph_data.geometry import centres

_CERTAIN = 12.0  # no logit outvotes more than a few others
_MAX_ADDED_LINES = 4
_SPAN_COST = 0.5  # most cells span nothing, so each one that would is evidence against a border


@dataclass
class Layout:
    """Where each word is. Words with the same spans are one cell."""

    spans: Integers  # [word, axis, 2]: first and last row, first and last column
    header: Floats  # [word], logits
    outside: Floats  # [word], logits that it is in no cell at all
    margin: Floats  # [word], the logit of the weakest decision that put it there


def decode(logits: Floats, boxes: Floats, header: Floats, outside: Floats | None = None) -> Layout:
    """Lay out words by `logits` [relation, word, word]. Cells may still collide; `grid.settle` parts them.

    A model of feature version 1 gives no `outside`, and leaves no word out.
    """
    logits = np.clip(np.nan_to_num(logits), -_CERTAIN, _CERTAIN).astype(np.float32)
    logits = (logits + logits.swapaxes(1, 2)) / 2
    cell_of = cluster(logits[0] + np.minimum(logits[1:], 0).sum(axis=0))  # a cell is also one row and one column
    members = _one_hot(cell_of)
    members /= members.sum(axis=0)
    between_cells = members.T @ logits[1:] @ members
    x, y = (members.T @ centres(boxes)).T
    rows, row_margin = find_lines(between_cells[0], y)
    columns, column_margin = find_lines(between_cells[1], x)

    agreement = np.where(cell_of[:, None] == cell_of, logits[0], -logits[0])
    np.fill_diagonal(agreement, _CERTAIN)
    outside = np.full_like(header, -_CERTAIN) if outside is None else np.nan_to_num(outside).clip(-_CERTAIN, _CERTAIN)
    margins = np.stack([agreement.min(axis=1), row_margin[cell_of], column_margin[cell_of], -outside])
    margin = -np.log(np.exp(-margins).sum(axis=0))  # the doubts add up
    return Layout(np.stack([rows, columns], axis=1)[cell_of], np.nan_to_num(header), outside, margin)


def _one_hot(labels: Integers, count: int | None = None) -> Floats:
    return (labels[:, None] == np.arange(count or labels.max() + 1)).astype(np.float32)


def cluster(logits: Floats) -> Integers:
    """Group numbers from 0, by merging groups for as long as the mean logit between two is positive."""
    linked = (logits > 0) | np.eye(len(logits), dtype=bool)
    labels = linked.argmax(axis=1)
    doubtful = (linked != (labels[:, None] == labels)).any(axis=1)
    if doubtful.any():  # clean cliques, the usual case, need no merging
        involved = np.flatnonzero(linked[doubtful].any(axis=0) | np.isin(labels, labels[doubtful]))
        labels[involved] = len(labels) + _average_linkage(logits[np.ix_(involved, involved)])
    return np.unique(labels, return_inverse=True)[1]


def _average_linkage(logits: Floats) -> Integers:
    means, sizes, labels = logits.copy(), np.ones(len(logits), np.float32), np.arange(len(logits))
    np.fill_diagonal(means, -np.inf)
    while True:
        kept, absorbed = divmod(int(means.argmax()), len(means))
        if means[kept, absorbed] <= 0:
            return labels
        merged = (means[kept] * sizes[kept] + means[absorbed] * sizes[absorbed]) / (sizes[kept] + sizes[absorbed])
        means[kept] = means[:, kept] = merged
        means[absorbed] = means[:, absorbed] = -np.inf
        sizes[kept] += sizes[absorbed]
        labels[labels == absorbed] = kept


def find_lines(logits: Floats, positions: Floats) -> tuple[Integers, Floats]:
    """Each cell's first and last line on one axis, and how firmly the logits [cell, cell] put it there."""
    logits = logits.copy()
    np.fill_diagonal(logits, 0)
    seeds = _seed_lines(logits, positions)
    spans = np.repeat(seeds[:, None], 2, axis=1)
    said = logits > 0
    np.fill_diagonal(said, True)
    if seeds.min() < 0 or (said != (seeds[:, None] == seeds)).any():  # else every logit already agrees with the lines
        spans = _add_shared_lines(logits, _merge_weak_lines(logits, _improve(logits, spans, seeds >= 0)))

    # A cell is judged against whole lines, and not against much smaller ones: one doubtful cell, such as a
    # spanning head, should not cast doubt on a whole column.
    lines, line_of = np.unique(spans[:, 0] * (spans.max() + 1) + spans[:, 1], return_inverse=True)
    members = _one_hot(line_of, len(lines))
    sizes = members.sum(axis=0)
    others = (sizes - members) * (2 * sizes > sizes[line_of, None])
    agreement = np.where(overlapping(spans), logits, -logits) @ members
    return spans, np.where(others > 0, agreement / np.maximum(others, 1), _CERTAIN).min(axis=1)


def _seed_lines(logits: Floats, positions: Floats) -> Integers:
    """The line of each cell that plainly lies in only one, counted along `positions`; -1 for the rest."""
    linked = ((logits > 0) | np.eye(len(logits), dtype=bool)).astype(np.float32)
    # The neighbours of a spanning cell are not neighbours of each other, so such cells come last.
    harmony = ((linked @ linked) * linked).sum(axis=1) / linked.sum(axis=1) ** 2
    totals = np.zeros((len(logits) + 1, len(logits)), np.float32)  # [line, cell]
    line_of, count = np.full(len(logits), -1), 0
    for cell in np.lexsort((-np.abs(logits).mean(axis=1), -harmony)).tolist():
        fitting = (totals[:count, cell] > 0).nonzero()[0].tolist()
        if len(fitting) < 2:
            line_of[cell] = line = fitting[0] if fitting else count
            totals[line] += logits[cell]
            count += not fitting
    members = _one_hot(line_of, count)
    rank = np.argsort(np.argsort(positions @ members / members.sum(axis=0), kind="stable"))
    return np.where(line_of >= 0, rank[line_of], -1)


def _best_spans(logits: Floats, spans: Integers, placed: NDArray[np.bool_], cells: Integers) -> tuple[Integers, Floats]:
    """For each of `cells`, the run of lines that best fits its logits to the placed cells, and the gain from moving."""
    count = int(spans.max()) + 1
    lines = np.arange(count)
    evidence = logits[cells][:, placed]
    # A run of lines meets every cell but those that end before it and those that start after it.
    first_score = -(evidence @ (spans[placed, 1:] < lines).astype(np.float32)) + lines * 1e-2
    last_score = -(evidence @ (spans[placed, :1] > lines).astype(np.float32)) - lines * 1e-2
    total = np.maximum.accumulate(first_score, axis=1) + last_score
    last = total.argmax(axis=1)
    first = np.where(lines <= last[:, None], first_score, -np.inf).argmax(axis=1)
    each = np.arange(len(cells))
    gain = total[each, last] - first_score[each, spans[cells, 0]] - last_score[each, spans[cells, 1]]
    return np.stack([first, last], axis=1), gain


def _improve(logits: Floats, spans: Integers, placed: NDArray[np.bool_]) -> Integers:
    """Let each cell in turn take the lines that fit it best, until none wants to move."""
    if not placed.all():
        spans[~placed] = _best_spans(logits, spans, placed, np.flatnonzero(~placed))[0]
    everyone = np.ones(len(spans), bool)
    for _ in range(4):
        gain = _best_spans(logits, spans, everyone, np.arange(len(spans)))[1]
        restless = np.argsort(-gain, kind="stable")[: (gain > 5e-3).sum()]
        if not len(restless):
            break
        for cell in restless[:, None]:
            spans[cell] = _best_spans(logits, spans, everyone, cell)[0]
    return spans


def _merge_weak_lines(logits: Floats, spans: Integers) -> Integers:
    """Remove borders that part only a few doubtful cells and that the rest would have to span."""
    while spans.max() > 0:
        count = int(spans.max()) + 1
        starting, ending = _one_hot(spans[:, 0], count)[:, 1:], _one_hot(spans[:, 1], count)[:, :-1]
        crossing = (spans[:, :1] <= np.arange(count - 1)) & (spans[:, 1:] > np.arange(count - 1))
        gain = (ending * (logits @ starting)).sum(axis=0) + _SPAN_COST * crossing.sum(axis=0)
        if gain.max() <= 0:
            break
        spans = _improve(logits, spans - (spans > gain.argmax()), np.ones(len(spans), bool))
    return spans


def _fit(logits: Floats, spans: Integers) -> float:
    return float((logits * overlapping(spans)).sum() / 2 - _SPAN_COST * np.diff(spans).sum())


def _add_shared_lines(logits: Floats, spans: Integers) -> Integers:
    """Add lines that only spanning cells cover, as where two of them are staggered; seeding cannot find those."""
    for _ in range(_MAX_ADDED_LINES):
        unexplained = np.where(spans[:, 1, None] + 1 == spans[:, 0], logits, 0)
        earlier, later = divmod(int(unexplained.argmax()), len(spans))
        if unexplained[earlier, later] < 2:
            break
        line = spans[later, 0]
        trial = spans + (spans >= line)
        trial[earlier, 1] = trial[later, 0] = line
        trial = _improve(logits, trial, np.ones(len(spans), bool))
        if _fit(logits, trial) < _fit(logits, spans) + 2:
            break
        spans = trial
    return spans
