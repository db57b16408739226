"""The finder's scores: how many tables it finds, and how many with neither a lost row nor a swallowed line."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph.arrays import Arrays
from tablegraph.blobs import Indices
from tablegraph.detection.decoder import CAPTION, NOTES, Graph, decode
from tablegraph.training.task import Validation
from tablegraph_data.geometry import hull, widths

_OVERLAPS = {"found_f1": 0.5, "clean_f1": 0.97}  # of the text in a true and in a predicted table
_PICTURES = 3
_PIXELS_A_UNIT = 5


def validate(pages: Sequence[Arrays], outputs: Sequence[Arrays]) -> Validation:
    """F1 over tables and over the phrases of captions and notes, and pictures of three pages."""
    tables, matches, captions, pictures = 0, np.zeros(len(_OVERLAPS)), np.zeros(2), {}
    shown = np.linspace(0, len(pages) - 1, _PICTURES + 2)[1:-1].astype(int).tolist()
    for index, (page, output) in enumerate(zip(pages, outputs, strict=True)):
        count, truth = len(page["mask"]), page["tables"]
        graph = Graph(page["boxes"], output["roles"][:count], page["neighbours"], output["links"][:count])
        found = [members for members in decode(graph) if (truth[members] >= 0).mean() > 0.2]
        text = widths(page["boxes"]) * (truth >= 0)
        for number in np.unique(truth[truth > 0]):
            shared = np.array([text[members][truth[members] == number].sum() for members in found])
            united = text[truth == number].sum() + np.array([text[members].sum() for members in found]) - shared
            matches += (shared / united).max(initial=0) > np.array([*_OVERLAPS.values()])
            tables += 1
        tables += len(found)
        true = page["roles"][:, [CAPTION, NOTES]]
        said = (graph.roles[:, [CAPTION, NOTES]] > 0) & (true >= 0)
        captions += (said & (true > 0)).sum(), said.sum() + (true > 0).sum()
        if index in shown:
            pictures[f"tables/{shown.index(index)}"] = _drawn(page, found)
    scores = dict(zip(_OVERLAPS, (2 * matches / max(tables, 1)).tolist(), strict=True))
    return Validation(scores | {"caption_f1": float(2 * captions[0] / max(captions[1], 1))}, pictures)


def _drawn(page: Arrays, found: list[Indices]) -> NDArray[np.uint8]:
    """The phrases, in blue where they are truly in a table, and a red box round each table found."""
    boxes = (page["boxes"] + 1) * _PIXELS_A_UNIT
    width, height = boxes[:, 2:].max(axis=0).astype(int) + _PIXELS_A_UNIT
    picture = np.full((height, width, 3), 255, np.uint8)
    for (left, top, right, bottom), table in zip(boxes.astype(int).tolist(), page["tables"], strict=True):
        picture[top:bottom, left:right] = (90, 140, 230) if table > 0 else (170, 170, 170)
    for members in found:
        left, top, right, bottom = hull(boxes[members]).astype(int).tolist()
        cv2.rectangle(picture, (left - 2, top - 2), (right + 2, bottom + 2), (220, 30, 30))
    return picture
