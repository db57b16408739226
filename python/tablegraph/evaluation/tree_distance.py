"""TEDS (Zhong et al., 2020): the edit distance between two tables as trees of rows and cells, made a similarity.

The trees have two levels, so the distance is a single dynamic programme over their nodes in postorder. Each step
handles one node of the first tree against every node of the second at once.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from tablegraph.evaluation.canonical import EMPTY, CanonicalGrid

Costs = NDArray[np.float64]
Node = tuple[int, str]  # a code for the cell's two spans, and its text


def _tree(grid: CanonicalGrid, with_text: bool) -> list[list[Node]]:
    """Each row's cells, with a blank cell in every slot that none covers."""
    nodes = dict.fromkeys(map(tuple, np.argwhere(grid.owners == EMPTY).tolist()), (0, ""))
    for cell in grid.cells:
        spans = (len(cell.rows) - 1) << 32 | len(cell.columns) - 1
        nodes[cell.rows.start, cell.columns.start] = spans, cell.text if with_text else ""
    rows: list[list[Node]] = [[] for _ in grid.owners]
    for slot in sorted(nodes):
        rows[slot[0]].append(nodes[slot])
    return rows


def _advance(previous: Costs, matched: Costs) -> Costs:
    """The next line of an edit-distance table, along the last axis, given what ending on a match costs."""
    line = previous + 1
    np.minimum(line[..., 1:], matched, out=line[..., 1:])
    insertions = np.arange(line.shape[-1])
    return np.minimum.accumulate(line - insertions, axis=-1) + insertions


def _distance(first: list[list[Node]], second: list[list[Node]]) -> float:
    kinds = {node: kind for kind, node in enumerate(dict.fromkeys(node for row in second for node in row))}
    kind_spans, kind_texts = np.array([spans for spans, _ in kinds]), [text for _, text in kinds]
    widths = np.array([len(row) for row in second])
    kind_grid = np.zeros((len(second), widths.max()), np.int64)  # [row, cell], padded on the right
    for number, row in enumerate(second):
        kind_grid[number, : len(row)] = [kinds[node] for node in row]

    # In postorder, a row's node follows its cells.
    node_kinds = np.array([kind for row in second for kind in (*(kinds[node] for node in row), 0)])
    row_nodes = np.cumsum(widths + 1) - 1
    children = np.zeros(len(node_kinds), np.int64)
    children[row_nodes] = widths
    subtree_starts = np.arange(len(node_kinds)) - children

    line = np.arange(len(node_kinds) + 1, dtype=np.float64)
    for row in first:
        renamings = cdist([text for _, text in row], kind_texts, scorer=Levenshtein.normalized_distance, dtype=float)
        renamings[np.array([spans for spans, _ in row])[:, None] != kind_spans] = 1
        before_row = line
        within_rows = np.tile(np.arange(kind_grid.shape[1] + 1.0), (len(second), 1))
        for renaming in renamings:
            within_rows = _advance(within_rows, within_rows[:, :-1] + renaming[kind_grid])
            costs = renaming[node_kinds]
            costs[row_nodes] = widths + 1
            line = _advance(line, line[subtree_starts] + costs)
        costs = np.full(len(node_kinds), len(row) + 1.0)
        costs[row_nodes] = within_rows[np.arange(len(second)), widths]
        line = _advance(line, before_row[subtree_starts] + costs)
    return float(line[-1])


def tree_similarity(truth: CanonicalGrid, predicted: CanonicalGrid, *, with_text: bool) -> float:
    """TEDS, or without the text TEDS-Struct."""
    trees = _tree(truth, with_text), _tree(predicted, with_text)
    if trees[0] == trees[1]:
        return 1.0
    if not all(trees):
        return 0.0
    node_count = max(len(tree) + sum(map(len, tree)) for tree in trees)
    return max(0.0, 1 - _distance(*trees) / node_count)
