"""Data sets label the same layout in different ways. These bring a table to the generator's conventions."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tablegraph.training.structure.augment import Sample

_MAX_HEADER_ROWS = 4


def level_conventions(sample: Sample) -> Sample:
    sample = _level_titles(sample)
    return _level_heads(sample) if (sample.header < 0).all() else sample


def _level_titles(sample: Sample) -> Sample:
    """Make a section title span no columns if it stands at the left."""
    cells, rows, columns = sample.spans
    spans = sample.spans.copy()
    beyond_stub = sample.boxes[columns[:, 0] > 0, 0].min(initial=np.inf)
    stub_start = sample.boxes[columns[:, 0] == 0, 0].min(initial=np.inf)
    for cell in np.unique(cells[(columns[:, 0] == 0) & (columns[:, 1] > 0), 0]):
        words = cells[:, 0] == cell
        row = rows[words][0, 0]
        is_alone = not ((rows[:, 0] <= row) & (rows[:, 1] >= row) & ~words).any()
        if is_alone and sample.boxes[words, 0].min() < min(beyond_stub, stub_start + 3 * sample.word_height):
            spans[2, words, 1] = 0
    return replace(sample, spans=spans)


def _level_heads(sample: Sample) -> Sample:
    """Let each head take in the blank slots above and below it, in a header that ends below its last spanning head."""
    cells, rows, columns = sample.spans
    labelled = cells[:, 0] >= 0
    spanning_rows = set(rows[(columns[:, 0] > 0) & (columns[:, 1] > columns[:, 0]), 0].tolist())
    lines = np.unique(rows[labelled, 0]).tolist()[: _MAX_HEADER_ROWS + 1]
    depth = next((depth for depth, line in enumerate(lines) if line not in spanning_rows), 0)
    if not 0 < depth < len(lines) - 1:
        return sample
    top, bottom = lines[0], lines[depth]
    spans = sample.spans.copy()
    rows = spans[1]
    for cell in np.unique(cells[labelled & (rows[:, 1] <= bottom), 0]):
        words = cells[:, 0] == cell
        (first, last), (left, right) = rows[words][0], columns[words][0]
        others = rows[labelled & ~words & (columns[:, 0] <= right) & (columns[:, 1] >= left)]
        rows[words, 0] = others[others[:, 1] < first, 1].max(initial=top - 1) + 1
        rows[words, 1] = others[others[:, 0] > last, 0].min(initial=bottom + 1) - 1
    return replace(sample, spans=spans)
