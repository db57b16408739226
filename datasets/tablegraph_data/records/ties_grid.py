"""Recovers a grid with spans from word-to-word adjacency matrices.

Cells cover intervals of rows, so the row matrix is an interval graph and its maximal cliques are the rows. The
matrices do not say which way they run: the words' positions settle that. The same holds for columns.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tablegraph_data.geometry import Flags, centres
from tablegraph_data.problems import DataError, unusable
from tablegraph_data.records.features import REWRITE
from tablegraph_data.table import Cell, Table, Word, box_array

MATRIX_KEYS = ("adjacency_matrix_cells", "adjacency_matrix_rows", "adjacency_matrix_cols")
MAX_ORDERING_STEPS = 20_000
MAX_SLOPE = 0.2  # of a sheared or tilted line
NARROW_CELL_POWER = 8.0  # a cell weighs 1 / span ** this


def recover_table(words: list[Word], matrices: list[np.ndarray], origin: str) -> Table:
    """`matrices` come in the order of MATRIX_KEYS. Links the words in place; raises DataError if no grid fits."""
    relations = [_relation(matrix, key, origin) for matrix, key in zip(matrices, MATRIX_KEYS, strict=True)]
    members = np.flatnonzero(np.any(relations, axis=(0, 1)))  # a word with no relation at all is in no cell
    if members.size == 0:
        raise unusable(origin, MATRIX_KEYS[0], "words that lie in cells", "only zeros", REWRITE)
    in_cell, in_row, in_column = (
        relation[np.ix_(members, members)] | np.eye(members.size, dtype=bool) for relation in relations
    )
    first_words, cell_of = np.unique(in_cell.argmax(axis=1), return_inverse=True)
    if not np.array_equal(in_cell, cell_of[:, None] == cell_of):
        raise unusable(origin, MATRIX_KEYS[0], "each word in one cell", "cells that share words", REWRITE)

    boxes = np.nan_to_num(box_array(words)[members].astype(np.float64), posinf=0, neginf=0)
    points = centres(boxes)
    rows = _intervals(in_row, points[:, ::-1], MATRIX_KEYS[1], origin)
    columns = _intervals(in_column, points, MATRIX_KEYS[2], origin)
    places = np.hstack([rows, columns])  # [word, (row, rowspan, col, colspan)]
    if not np.array_equal(places, places[first_words][cell_of]):
        expected = "the words of a cell to share their rows and columns"
        raise unusable(origin, MATRIX_KEYS[0], expected, "some that do not", REWRITE)

    order = np.lexsort((columns[first_words, 0], rows[first_words, 0]))
    cells = [Cell(row, col, rowspan, colspan) for row, rowspan, col, colspan in places[first_words[order]].tolist()]
    for member, number in zip(members.tolist(), np.argsort(order)[cell_of].tolist(), strict=True):
        words[member].cell = number
        cells[number].text = f"{cells[number].text} {words[member].text}".strip()
    return Table(cells, words)


def _relation(matrix: np.ndarray, key: str, origin: str) -> Flags:
    if (odd := (matrix != 0) & (matrix != 1)).any():
        raise unusable(origin, key, "only 0 and 1", str(matrix[odd][0]), REWRITE)
    if (one_sided := np.argwhere(matrix > matrix.T)).size:
        found = "word {} joined to word {} but not the reverse".format(*one_sided[0])
        raise unusable(origin, key, "a symmetric matrix", found, REWRITE)
    return matrix.astype(bool)


def _intervals(adjacent: Flags, points: NDArray[np.float64], key: str, origin: str) -> NDArray[np.intp]:
    """Each word's first line and span. `points` is [word, (along the axis, across it)]."""
    first_alike: dict[bytes, int] = {}
    alike = [first_alike.setdefault(neighbours.tobytes(), word) for word, neighbours in enumerate(adjacent)]
    examples, kind_of = np.unique(alike, return_inverse=True)  # words of one kind cover the same lines
    adjacent = adjacent[np.ix_(examples, examples)]
    lines = _maximal_cliques(adjacent)  # [line, kind]
    positions = _positions(points, kind_of)
    weights = lines / lines.sum(axis=0) ** NARROW_CELL_POWER  # a line lies where its narrowest cells do
    ordered = _consecutive(lines[np.argsort(weights @ positions / weights.sum(axis=1), kind="stable")])
    if ordered is None:
        raise _not_a_grid(key, origin)
    starts, spans = ordered.argmax(axis=0), ordered.sum(axis=0)
    starts_before_end = starts[:, None] < starts + spans
    if not np.array_equal(adjacent, starts_before_end & starts_before_end.T):
        raise _not_a_grid(key, origin)
    return np.stack([starts, spans], axis=1)[kind_of]


def _not_a_grid(key: str, origin: str) -> DataError:
    return unusable(origin, key, "the lines of a grid", "relations that no grid gives", REWRITE)


def _maximal_cliques(adjacent: Flags) -> Flags:
    """Maximum cardinality search, which is exact for interval graphs."""
    visited = np.zeros(len(adjacent), bool)
    visited_neighbours = np.zeros(len(adjacent), int)
    cliques: list[Flags] = []
    for _ in range(len(adjacent)):
        vertex = np.where(visited, -1, visited_neighbours).argmax()
        visited[vertex] = True
        visited_neighbours += adjacent[vertex]
        clique = adjacent[vertex] & visited
        if cliques and not (cliques[-1] & ~clique).any():
            cliques.pop()
        cliques.append(clique)
    return np.array(cliques)


def _positions(points: NDArray[np.float64], kind_of: NDArray[np.intp]) -> NDArray[np.float64]:
    """Each kind's place along the axis, with the table's shear and tilt taken out."""
    means = np.stack([np.bincount(kind_of, points[:, axis]) for axis in (0, 1)]) / np.bincount(kind_of)
    along, across = points.T - means[:, kind_of]
    slope = np.clip(along @ across / max(across @ across, 1.0), -MAX_SLOPE, MAX_SLOPE)
    return means[0] - slope * means[1]


def _consecutive(lines: Flags) -> Flags | None:
    """The lines in an order that leaves no gap in any cell, as near to the given order as that allows."""
    order: list[int] = []
    is_placed = np.zeros(len(lines), bool)
    lines_left = lines.sum(axis=0)
    first_untried = 0
    for _ in range(MAX_ORDERING_STEPS):
        if len(order) == len(lines):
            return lines[order]
        unfinished = lines[order[-1:]].any(axis=0) & (lines_left > 0)
        fitting = np.flatnonzero((~is_placed & lines[:, unfinished].all(axis=1))[first_untried:])
        if fitting.size:
            order.append(line := first_untried + int(fitting[0]))
            is_placed[line], first_untried = True, 0
            lines_left -= lines[line]
        elif order:
            line = order.pop()
            is_placed[line], first_untried = False, line + 1
            lines_left += lines[line]
        else:
            break
    return None
