"""Scores a set of tables one at a time, keeping only the sums and the worst few."""

from __future__ import annotations

from array import array
from bisect import insort
from collections import defaultdict
from dataclasses import dataclass, replace

from tablegraph.evaluation.metrics import clique_scores, table_scores
from tablegraph.evaluation.word_matching import predicted_cells_of_words
from tablegraph.evaluation.wrong_cells import Verdicts, judge_cells, share_caught
from tablegraph_data.table import Example, Table, Word

WORST_KEPT = 20


@dataclass(frozen=True)
class Outcome:
    example: Example
    predicted: Table
    scores: dict[str, float]
    verdicts: Verdicts


def unlabelled_words(table: Table) -> list[Word]:
    """The words as a model may see them."""
    return [Word(word.text, word.box) for word in table.words]


class Scoreboard:
    """`with_cliques` adds the paper's scores, which presume that the model was given the label's words."""

    def __init__(self, *, with_cliques: bool) -> None:
        self.tables = 0
        self.worst: list[Outcome] = []  # imperfect tables, the worst first
        self._with_cliques = with_cliques
        self._sums: dict[str, float] = defaultdict(float)
        self._confidences = array("d")
        self._is_wrong = array("b")

    def add(self, example: Example, predicted: Table) -> None:
        truth = example.table
        if not any(cell.text.strip() for cell in truth.cells):
            truth, predicted = _with_numbers_as_text(truth, predicted)
        scores = table_scores(truth, predicted)
        if self._with_cliques:
            scores |= clique_scores(truth, predicted)
        self.tables += 1
        for name, score in scores.items():
            self._sums[name] += score

        verdicts = judge_cells(truth, predicted)
        for index in verdicts.right | verdicts.wrong:
            confidence = predicted.cells[index].confidence
            self._confidences.append(1.0 if confidence is None else confidence)
            self._is_wrong.append(index in verdicts.wrong)

        if scores["teds"] < 1 or verdicts.wrong:
            outcome = Outcome(replace(example, table=truth), predicted, scores, verdicts)
            insort(self.worst, outcome, key=lambda kept: (kept.scores["adjacency_f1"], kept.scores["teds"]))
            del self.worst[WORST_KEPT:]

    def summary(self) -> dict[str, float | None]:
        """Means over the tables, then figures pooled over all their cells."""
        caught = share_caught(self._confidences, self._is_wrong)
        return {
            "tables": self.tables,
            **{name: round(total / self.tables, 4) for name, total in self._sums.items()},
            "cells": len(self._is_wrong),
            "wrong_cells": sum(self._is_wrong),
            "wrong_cells_caught": None if caught is None else round(caught, 4),
        }


def _with_numbers_as_text(truth: Table, predicted: Table) -> tuple[Table, Table]:
    """Cells are known by their text, so where a label has none, each word's number stands in for it."""

    def numbered(table: Table, cell_of_word: list[int | None]) -> Table:
        texts: dict[int | None, str] = defaultdict(str)
        for number, index in enumerate(cell_of_word):
            texts[index] += f"#{number} "
        return replace(table, cells=[replace(cell, text=texts[index]) for index, cell in enumerate(table.cells)])

    return (
        numbered(truth, [word.cell for word in truth.words]),
        numbered(predicted, predicted_cells_of_words(truth, predicted)),
    )
