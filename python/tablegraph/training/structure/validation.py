"""The structure model's scores. Pair accuracy is left out: saying "no" to every pair would score 98%."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tablegraph.arrays import Arrays
from tablegraph.evaluation.drawing import draw_table
from tablegraph.evaluation.metrics import adjacency_f1, exact_match
from tablegraph.structure.decoder import Layout, decode
from tablegraph.structure.features import IMAGE_PIXELS_PER_UNIT
from tablegraph.structure.frame import Frame
from tablegraph.structure.grid import build_table
from tablegraph.structure.relations import RELATIONS, overlapping
from tablegraph.training.task import Validation
from tablegraph_data.table import Table, Word

_PICTURES = 3


def validate(tables: Sequence[Arrays], outputs: Sequence[Arrays]) -> Validation:
    """Scores of the decoded tables and of each relation, and pictures of three tables."""
    pair_counts = np.zeros((3, len(RELATIONS)))  # right, predicted, true
    f1, exact, pictures = [], [], {}
    shown = np.linspace(0, len(tables) - 1, _PICTURES + 2)[1:-1].astype(int).tolist()
    for index, (table, output) in enumerate(zip(tables, outputs, strict=True)):
        count = len(table["mask"])
        logits, header = output["relations"][:, :count, :count], output["header"][:count]
        others = ~np.eye(count, dtype=bool)
        said, true = (logits > 0) & others, overlapping(table["spans"]) & others
        pair_counts += np.stack([said & true, said, true]).sum(axis=(2, 3))
        predicted = _as_table(table, decode(logits, header, table["boxes"]))
        truth = _as_table(
            table, Layout(table["spans"][1:].swapaxes(0, 1).astype(np.int64), header, np.zeros_like(header))
        )
        f1.append(adjacency_f1(truth, predicted))
        exact.append(exact_match(truth, predicted))
        if index in shown:
            for show in ("cells", "rows", "columns"):
                pictures[f"{show}/{shown.index(index)}"] = draw_table(
                    255 - table["image"][..., 0], predicted, show=show
                )

    scores = {"adjacency_f1": float(np.mean(f1)), "exact": float(np.mean(exact))}
    for relation, (right, claimed, existing) in zip(RELATIONS, pair_counts.T.tolist(), strict=True):
        scores[f"{relation}_precision"] = right / max(claimed, 1)
        scores[f"{relation}_recall"] = right / max(existing, 1)
        scores[f"{relation}_f1"] = 2 * right / max(claimed + existing, 1)
    return Validation(scores, pictures)


def _as_table(table: Arrays, layout: Layout) -> Table:
    """Each word gets a character of its own as text, so that scores compare structure alone."""
    boxes = (table["boxes"] * IMAGE_PIXELS_PER_UNIT).tolist()
    words = [Word(chr(0x4E00 + index), tuple(box)) for index, box in enumerate(boxes)]
    frame = Frame(np.eye(2, 3) / IMAGE_PIXELS_PER_UNIT, table["boxes"], IMAGE_PIXELS_PER_UNIT)
    return build_table(layout, words, frame, table["image"].shape[:2])
