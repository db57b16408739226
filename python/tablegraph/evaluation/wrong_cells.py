"""Which cells of a prediction are structurally wrong, and whether their confidence gives them away.

A predicted cell with text is structurally wrong if
1. its words are not exactly those of one true cell, or
2. it covers other rows or columns than that cell does.

For the second test, predicted rows are first paired with true rows, one to one and in order, so that as many cells as
possible agree; columns likewise. A row that is split, merged or missed thus costs its own cells, and none below it.
Misread text does not make a cell structurally wrong.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tablegraph.alignment import pair_in_order
from tablegraph.evaluation.canonical import CanonicalCell, CanonicalGrid, canonicalise
from tablegraph.evaluation.words import predicted_cells_of_words
from tablegraph_data.table import Table

REVIEWED_SHARE = 0.05


@dataclass(frozen=True)
class Verdicts:
    """Indices into each table's cells. Cells without text are in none of them."""

    right: set[int]  # predicted
    wrong: set[int]  # predicted
    missed: set[int]  # true cells that no right cell stands for


def judge_cells(truth: Table, predicted: Table) -> Verdicts:
    """By the two tests above."""
    true_grid, predicted_grid = canonicalise(truth), canonicalise(predicted)
    pairs = _cells_with_the_same_words(truth, predicted, true_grid, predicted_grid)
    rows_agree = _cover_paired_lines([(true.rows, found.rows) for true, found in pairs])
    columns_agree = _cover_paired_lines([(true.columns, found.columns) for true, found in pairs])
    agreeing = [pair for pair, *agreement in zip(pairs, rows_agree, columns_agree, strict=True) if all(agreement)]
    right = {found.index for _, found in agreeing}
    return Verdicts(
        right=right,
        wrong={cell.index for cell in predicted_grid.cells} - right,
        missed={cell.index for cell in true_grid.cells} - {true.index for true, _ in agreeing},
    )


def share_caught(confidences: ArrayLike, is_wrong: ArrayLike) -> float | None:
    """The share of the wrong cells that lie among the least confident 5% of all; None if no cell is wrong.

    Cells tied at the threshold count in proportion, as if reviewed in random order.
    """
    confidence, wrong = np.array(confidences), np.array(is_wrong, bool)
    if not wrong.any():
        return None
    reviewed = int(np.ceil(REVIEWED_SHARE * len(confidence)))
    threshold = np.partition(confidence, reviewed - 1)[reviewed - 1]
    below = confidence < threshold
    caught = wrong[below].sum() + (reviewed - below.sum()) * wrong[confidence == threshold].mean()
    return float(caught / wrong.sum())


def _cells_with_the_same_words(
    truth: Table, predicted: Table, true_grid: CanonicalGrid, predicted_grid: CanonicalGrid
) -> list[tuple[CanonicalCell, CanonicalCell]]:
    true_cells = {cell.index: cell for cell in true_grid.cells}
    true_words, found_words = defaultdict(set), defaultdict(set)
    for number, (word, home) in enumerate(zip(truth.words, predicted_cells_of_words(truth, predicted), strict=True)):
        if word.cell in true_cells:
            true_words[word.cell].add(number)
        if word.cell in true_cells or any(map(str.isalnum, word.text)):  # a stray dot need not show in the text
            found_words[home].add(number)
    true_cell_with = {frozenset(words): true_cells[index] for index, words in true_words.items()}
    return [
        (true, found)
        for found in predicted_grid.cells
        if (true := true_cell_with.get(frozenset(found_words[found.index])))
    ]


def _cover_paired_lines(extents: list[tuple[range, range]]) -> list[bool]:
    """For each cell's true and predicted lines along one axis, whether they are each other's partners."""
    partner = _pair_lines(extents)
    paired_true_lines = set(partner.values())
    agreements = []
    for true, found in extents:
        partners = {partner[line] for line in found if line in partner}
        agreements.append(bool(partners) and partners == paired_true_lines.intersection(true))
    return agreements


def _pair_lines(extents: list[tuple[range, range]]) -> dict[int, int]:
    """The true line for each predicted line that has one: the alignment in order that gets the most cells' votes."""
    true_lines = max((true.stop for true, _ in extents), default=0)
    found_lines = max((found.stop for _, found in extents), default=0)
    votes = np.zeros((true_lines, found_lines))
    for true, found in extents:
        votes[true.start : true.stop, found.start : found.stop] += 1 / (len(true) * len(found))
    return {found: true for true, found in pair_in_order(votes)}
