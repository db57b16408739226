"""How words are treated wherever a structure model is scored, in `evaluate` and in a run's validation alike.

The model is given every word of the example, also those that the label puts in no cell, such as a caption's. It has to
leave those out: one that it puts in a cell makes that cell wrong.
"""

from __future__ import annotations

from collections import defaultdict, deque
from dataclasses import replace

import numpy as np

from tablegraph_data.geometry import shared_area
from tablegraph_data.table import Box, Table, Word, box_array


def given_words(truth: Table) -> list[Word]:
    """The words as a model may see them."""
    return [Word(word.text, word.box) for word in truth.words]


def has_text(truth: Table) -> bool:
    """A label may give places and boxes alone."""
    return any(cell.text.strip() for cell in truth.cells)


def comparable(truth: Table, predicted: Table) -> tuple[Table, Table]:
    """The two tables as they are scored.

    Cells are known by their text, so where a label has none, the number of each word stands in for it.
    """
    if has_text(truth):
        return truth, predicted

    def numbered(table: Table, cell_of_word: list[int | None]) -> Table:
        texts: dict[int | None, str] = defaultdict(str)
        for number, index in enumerate(cell_of_word):
            texts[index] += f"#{number} "
        return replace(table, cells=[replace(cell, text=texts[index]) for index, cell in enumerate(table.cells)])

    return (
        numbered(truth, [word.cell for word in truth.words]),
        numbered(predicted, predicted_cells_of_words(truth, predicted)),
    )


def predicted_cells_of_words(truth: Table, predicted: Table) -> list[int | None]:
    """For each true word, the predicted cell of the same word, or else of the word that overlaps it most."""
    cells_by_word: dict[tuple[str, Box], deque[int | None]] = defaultdict(deque)
    for word in predicted.words:
        cells_by_word[word.text, word.box].append(word.cell)
    boxes = box_array(predicted.words)

    def overlapping_cell(box: Box) -> int | None:
        areas = shared_area(boxes, np.array(box))
        return predicted.words[areas.argmax()].cell if areas.any() else None

    return [
        same.popleft() if (same := cells_by_word.get((word.text, word.box))) else overlapping_cell(word.box)
        for word in truth.words
    ]
