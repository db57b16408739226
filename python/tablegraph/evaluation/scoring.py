"""Scores a set of tables one at a time, keeping only the sums and the worst few."""

from __future__ import annotations

import operator
from array import array
from bisect import insort
from collections import defaultdict
from dataclasses import dataclass, replace

from tablegraph.evaluation.figures import FigureCounts, count_figures
from tablegraph.evaluation.metrics import clique_scores, table_scores
from tablegraph.evaluation.words import comparable, has_text
from tablegraph.evaluation.wrong_cells import Verdicts, judge_cells, share_caught
from tablegraph_data.table import Example, Table

WORST_KEPT = 20
DECIMALS = 4


@dataclass(frozen=True)
class Outcome:
    """A scored table, as the report shows it."""

    example: Example
    predicted: Table
    scores: dict[str, float]
    verdicts: Verdicts


class _Means:
    def __init__(self) -> None:
        self.tables = 0
        self._sums: dict[str, float] = defaultdict(float)

    def add(self, scores: dict[str, float]) -> None:
        self.tables += 1
        for name, score in scores.items():
            self._sums[name] += score

    def summary(self) -> dict[str, float]:
        return {"tables": self.tables} | {name: _share(total, self.tables) for name, total in self._sums.items()}


class Scoreboard:
    """With `with_cliques`, the model was given the label's words, and the paper's scores are added.

    Without, the words were read from the pixels, and the rates of wrong figures are added instead.
    """

    def __init__(self, *, with_cliques: bool) -> None:
        self.worst: list[Outcome] = []  # imperfect tables, the worst first
        self._with_cliques = with_cliques
        self._means = _Means()
        self._means_by_category: dict[int, _Means] = defaultdict(_Means)
        self._figures = FigureCounts(0, 0, 0)
        self._confidences = array("d")
        self._is_wrong = array("b")

    @property
    def tables(self) -> int:
        """How many were scored."""
        return self._means.tables

    def add(self, example: Example, predicted: Table) -> None:
        """Scores the table that was extracted from an example."""
        if not self._with_cliques and has_text(example.table):
            counts = count_figures(example.table, predicted)
            self._figures = FigureCounts(*map(operator.add, self._figures, counts))
        truth, predicted = comparable(example.table, predicted)
        scores = table_scores(truth, predicted)
        if self._with_cliques:
            scores |= clique_scores(truth, predicted)
        self._means.add(scores)
        if example.category is not None:
            self._means_by_category[example.category].add(scores)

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
        """Means over the tables, then rates pooled over all their cells."""
        caught = share_caught(self._confidences, self._is_wrong)
        summary: dict[str, float | None] = {
            **self._means.summary(),
            "cells": len(self._is_wrong),
            "wrong_cells": sum(self._is_wrong),
            "wrong_cells_caught": None if caught is None else round(caught, DECIMALS),
        }
        if not self._with_cliques:
            true, wrong, silent = self._figures
            summary["figures"] = true
            summary["figures_wrong"] = _share(wrong, true) if true else None
            summary["figures_silent"] = _share(silent, true) if true else None
        return summary

    def by_category(self) -> dict[int, dict[str, float]]:
        """The means over the tables of each category, for data that has categories."""
        return {category: means.summary() for category, means in sorted(self._means_by_category.items())}


def _share(part: float, whole: float) -> float:
    return round(part / whole, DECIMALS)
