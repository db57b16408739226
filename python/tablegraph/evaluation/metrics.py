"""How close a predicted table is to the true one. Every score lies between 0 and 1."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from tablegraph.evaluation.canonical import EMPTY, CanonicalGrid, canonicalise
from tablegraph.evaluation.tree_distance import tree_similarity
from tablegraph.evaluation.words import predicted_cells_of_words
from tablegraph.structure.relations import RELATIONS
from tablegraph_data.table import Table

Clique = frozenset[int]


def adjacency_f1(truth: Table, predicted: Table) -> float:
    """F1 over the pairs of a cell with text and the next one to its right or below it (Göbel et al., 2012)."""
    return _adjacency_f1(canonicalise(truth), canonicalise(predicted))


def exact_match(truth: Table, predicted: Table) -> float:
    """1 if every cell with text has the right place, spans and text, else 0."""
    return _exact_match(canonicalise(truth), canonicalise(predicted))


def table_scores(truth: Table, predicted: Table) -> dict[str, float]:
    """The four scores that need only the cells and their text."""
    grids = canonicalise(truth), canonicalise(predicted)
    return {
        "adjacency_f1": _adjacency_f1(*grids),
        "teds_struct": tree_similarity(*grids, with_text=False),
        "teds": tree_similarity(*grids, with_text=True),
        "exact": _exact_match(*grids),
    }


def clique_scores(truth: Table, predicted: Table) -> dict[str, float]:
    """The scores of the TIES paper, on the graphs that join words of one cell, one row or one column.

    The true positive rate is the share of true maximal cliques that were found, and the false positive rate the share
    of predicted ones that are wrong. Two graphs with the same maximal cliques are equal, which gives perfect matching.
    Nothing is canonicalised, and words that the label puts in no cell are left out.
    """
    homes = predicted_cells_of_words(truth, predicted)
    labelled = [index for index, word in enumerate(truth.words) if word.cell is not None]
    scores = {"perfect_matching": 1.0}
    for relation in RELATIONS:
        true = _maximal_cliques(truth, {index: truth.words[index].cell for index in labelled}, relation)
        found = _maximal_cliques(predicted, {index: homes[index] for index in labelled}, relation)
        scores["perfect_matching"] *= true == found
        scores[f"{relation}_true_positive_rate"] = len(true & found) / len(true) if true else 1.0
        scores[f"{relation}_false_positive_rate"] = len(found - true) / len(found) if found else 0.0
    return scores


def mean_scores(scores: Iterable[dict[str, float]]) -> dict[str, float]:
    """Each score's mean over the tables."""
    values = defaultdict(list)
    for one_table in scores:
        for name, value in one_table.items():
            values[name].append(value)
    return {name: sum(column) / len(column) for name, column in values.items()}


def neighbour_pairs(grid: CanonicalGrid) -> Counter[tuple[int, str, str]]:
    """The texts of each cell and of the next one to its right (axis 0) or below it (axis 1)."""
    texts = [cell.text for cell in grid.cells]
    pairs = {
        (axis, before, after)
        for axis, lines in enumerate((grid.owners, grid.owners.T))
        for line in lines
        for before, after in pairwise(line[line != EMPTY].tolist())
        if before != after
    }
    return Counter((axis, texts[before], texts[after]) for axis, before, after in pairs)


def _adjacency_f1(truth: CanonicalGrid, predicted: CanonicalGrid) -> float:
    true, found = neighbour_pairs(truth), neighbour_pairs(predicted)
    if not true and not found:
        return _exact_match(truth, predicted)
    return 2 * (true & found).total() / (true.total() + found.total())


def _exact_match(truth: CanonicalGrid, predicted: CanonicalGrid) -> float:
    true, found = ([(cell.rows, cell.columns, cell.text) for cell in grid.cells] for grid in (truth, predicted))
    return float(true == found)


def _maximal_cliques(table: Table, cell_of_word: dict[int, int | None], relation: str) -> set[Clique]:
    """Cells cover intervals of lines, so a maximal clique is the words of a line that no line beside it includes."""
    words_on_line = defaultdict(set)
    for word, index in cell_of_word.items():
        if index is None:
            continue
        cell = table.cells[index]
        extents = {"cell": (index, 1), "row": (cell.row, cell.rowspan), "column": (cell.col, cell.colspan)}
        start, span = extents[relation]
        for line in range(start, start + span):
            words_on_line[line].add(word)
    cliques: list[Clique] = []
    for _, words in sorted(words_on_line.items()):
        if cliques and cliques[-1] <= words:
            cliques[-1] = frozenset(words)
        elif not cliques or not words <= cliques[-1]:
            cliques.append(frozenset(words))
    return set(cliques)
