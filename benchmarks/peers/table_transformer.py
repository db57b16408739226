"""Table Transformer v1.1-all on the image trimmed to its ink and 1000 px long (scans: padded, and 600 px).

The grid follows the method of Smock et al. (2022): a row or column counts if some word prefers it, and a spanning cell
takes the slots that it mostly covers, unless a surer one has them.
"""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np
import PIL.Image
import torch
from numpy.typing import NDArray
from transformers import TableTransformerConfig, TableTransformerForObjectDetection

from tablegraph_data.table import Cell, Image, Table, Word, box_array

MODEL = "microsoft/table-transformer-structure-recognition-v1.1-all"
COLUMN, ROW, HEADER, SECTION_TITLE, SPANNING_CELL = range(1, 6)
IMAGENET_MEAN, IMAGENET_DEVIATION = np.float32([0.485, 0.456, 0.406]), np.float32([0.229, 0.224, 0.225])
Intervals = NDArray[np.float32]  # [count, 2]


class Peer:
    def __init__(self, scans: bool) -> None:
        torch.set_num_threads(1)
        self._padding, self._longest_side = (100, 600) if scans else (0, 1000)
        # The published config has "dilation": null, which transformers 5 refuses.
        config = TableTransformerConfig(**TableTransformerConfig.get_config_dict(MODEL)[0] | {"dilation": False})
        self._model = TableTransformerForObjectDetection.from_pretrained(MODEL, config=config).eval()

    def look(self, image: Image) -> dict[int, NDArray[np.float32]]:
        """Each class's boxes in the image's pixels, the surest first."""
        left, top, width, height = cv2.boundingRect((image < 200).astype(np.uint8))
        crop = np.pad(image[top : top + height, left : left + width], self._padding, constant_values=255)
        size = [round(side * self._longest_side / max(crop.shape)) for side in crop.shape[::-1]]
        # Enlarged with a sharper filter, small tables lose rows.
        picture = PIL.Image.fromarray(crop).resize(size, PIL.Image.Resampling.BILINEAR)
        pixels = (np.array(picture)[..., None] / np.float32(255) - IMAGENET_MEAN) / IMAGENET_DEVIATION
        with torch.inference_mode():
            output = self._model(torch.from_numpy(pixels).permute(2, 0, 1)[None])
        scores, classes = (part.numpy() for part in output.logits[0].softmax(-1).max(-1))
        centres, sizes = np.split(output.pred_boxes[0].numpy() * (crop.shape[::-1] * 2), 2, axis=1)
        boxes = np.hstack([centres - sizes / 2, centres + sizes / 2]) + (left, top) * 2 - self._padding
        order = np.argsort(-scores)
        return {kind: boxes[order[(classes[order] == kind) & (scores[order] >= 0.5)]] for kind in range(1, 6)}

    def fill(self, seen: Any, words: list[Word]) -> Table:
        boxes = box_array(words)
        rows, columns = _lines(seen[ROW][:, 1::2], boxes[:, 1::2]), _lines(seen[COLUMN][:, ::2], boxes[:, ::2])
        if not len(rows) or not len(columns):
            return Table()
        is_header = (_covered(rows, seen[HEADER][:, 1::2]) >= 0.5).any(axis=1)
        cells = [Cell(row, column) for row in range(len(rows)) for column in range(len(columns))]
        owners = np.arange(len(cells)).reshape(len(rows), len(columns))
        single_count = len(cells)
        for box in (*seen[SPANNING_CELL], *seen[SECTION_TITLE]):
            in_rows = np.flatnonzero(_covered(rows, box[None, 1::2]) >= 0.5)
            in_columns = np.flatnonzero(_covered(columns, box[None, ::2]) >= 0.5)
            in_rows = max(in_rows[is_header[in_rows]], in_rows[~is_header[in_rows]], key=len)
            slots = np.ix_(in_rows, in_columns)
            if owners[slots].size > 1 and owners[slots].max() < single_count:
                owners[slots] = len(cells)
                cells.append(Cell(int(in_rows[0]), int(in_columns[0]), len(in_rows), len(in_columns)))
        homes = owners[_covered(boxes[:, 1::2], rows).argmax(axis=1), _covered(boxes[:, ::2], columns).argmax(axis=1)]
        for word, home in zip(words, homes, strict=True):
            cells[home].text = f"{cells[home].text} {word.text}".lstrip()
        return Table([cell for cell in cells if cell.text])


def _covered(parts: Intervals, covers: Intervals) -> NDArray[np.float32]:
    """[part, cover]: the share of each part inside each cover, or the gap as a negative share."""
    overlaps = np.minimum(parts[:, None, 1], covers[:, 1]) - np.maximum(parts[:, None, 0], covers[:, 0])
    return overlaps / np.maximum(parts[:, 1:] - parts[:, :1], 1e-6)


def _lines(candidates: Intervals, words: Intervals) -> Intervals:
    """The candidates that hold most of some word better than the others do, in order. Ties go to the surer one."""
    if not len(candidates):
        return candidates
    shares = _covered(words, candidates)
    kept = candidates[np.unique(shares.argmax(axis=1)[shares.max(axis=1) >= 0.5])]
    return kept[np.argsort(kept.sum(axis=1))]
