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
from tablegraph.structure.grid import Grid, build_table
from tablegraph.structure.outside import find_outside
from tablegraph.structure.relations import RELATIONS, overlapping
from tablegraph.training.task import Validation
from tablegraph_data.geometry import Flags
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
        in_cell = table["spans"][0, :, 0] >= 0
        others = ~np.eye(count, dtype=bool) & in_cell & in_cell[:, None]
        said, true = (logits > 0) & others, overlapping(table["spans"]) & others
        pair_counts += np.stack([said & true, said, true]).sum(axis=(2, 3))
        kept = ~find_outside(output.get("outside", np.zeros_like(header))[:count], table["boxes"])
        predicted = _as_table(table, kept, decode(logits[:, kept][:, :, kept], table["boxes"][kept], header[kept]))
        spans = table["spans"][1:, in_cell].swapaxes(0, 1).astype(np.int64)
        truth = _as_table(table, in_cell, Layout(spans, *[np.zeros_like(header[in_cell])] * 3))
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


def _as_table(table: Arrays, placed: Flags, layout: Layout) -> Table:
    """The table of the `placed` words. Each gets its own character as text, so that only structure is scored."""
    boxes = (table["boxes"] * IMAGE_PIXELS_PER_UNIT).tolist()
    words = [Word(chr(0x4E00 + index), tuple(box)) for index, box in enumerate(boxes) if placed[index]]
    frame = Frame(np.eye(2, 3) / IMAGE_PIXELS_PER_UNIT, table["boxes"][placed], IMAGE_PIXELS_PER_UNIT)
    return build_table(Grid.of(layout, frame.boxes), words, frame, table["image"].shape[:2])
