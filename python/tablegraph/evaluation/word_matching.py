"""Finds a label's words again in a prediction, which reorders them or has read its own."""

from __future__ import annotations

from collections import defaultdict, deque

import numpy as np

from tablegraph_data.table import Box, Table, box_array


def predicted_cells_of_words(truth: Table, predicted: Table) -> list[int | None]:
    """For each true word, the predicted cell of the same word, or else of the word that overlaps it most."""
    cells_by_word: dict[tuple[str, Box], deque[int | None]] = defaultdict(deque)
    for word in predicted.words:
        cells_by_word[word.text, word.box].append(word.cell)
    boxes = box_array(predicted.words)

    def overlapping_cell(box: Box) -> int | None:
        sides = np.minimum(boxes[:, 2:], box[2:]) - np.maximum(boxes[:, :2], box[:2])
        areas = sides.clip(0).prod(axis=1)
        return predicted.words[areas.argmax()].cell if areas.any() else None

    return [
        same.popleft() if (same := cells_by_word.get((word.text, word.box))) else overlapping_cell(word.box)
        for word in truth.words
    ]
