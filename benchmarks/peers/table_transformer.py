"""Table Transformer v1.1-all on the image trimmed to its ink and 1000 px long (scans: padded, and 600 px).

The grid follows the method of Smock et al. (2022): a row or column counts if some word prefers it, and a spanning cell
takes the slots that it mostly covers, unless a surer one has them.
"""

from __future__ import annotations

from pathlib import Path

import cv2
import numpy as np
import pdfplumber
import PIL.Image
import torch
from numpy.typing import NDArray
from transformers import TableTransformerConfig, TableTransformerForObjectDetection

from peers.rapid_ocr import Reader
from tablegraph_data.geometry import centred_in
from tablegraph_data.table import Cell, Image, Table, Word, box_array

MODEL = "microsoft/table-transformer-structure-recognition-v1.1-all"
DETECTOR = "microsoft/table-transformer-detection"
# The detector's ResNet is stored under timm's names, and timm needs torchvision.
RESNET_NAMES = {
    r"model\.conv1\.": "model.embedder.embedder.convolution.",
    r"model\.bn1\.": "model.embedder.embedder.normalization.",
    **{rf"model\.layer{stage + 1}\.": f"model.encoder.stages.{stage}.layers." for stage in range(4)},
    **{rf"\.conv{layer + 1}\.": f".layer.{layer}.convolution." for layer in range(2)},
    **{rf"\.bn{layer + 1}\.": f".layer.{layer}.normalization." for layer in range(2)},
    r"downsample\.0": "shortcut.convolution",
    r"downsample\.1": "shortcut.normalization",
}
DETECTOR_SIDE, PDF_SCALE, TABLE_PADDING = 800, 150 / 72, 10
COLUMN, ROW, HEADER, SECTION_TITLE, SPANNING_CELL = range(1, 6)
IMAGENET_MEAN, IMAGENET_DEVIATION = np.float32([0.485, 0.456, 0.406]), np.float32([0.229, 0.224, 0.225])
Intervals = NDArray[np.float32]  # [count, 2]


class CropReader:
    def __init__(self, scans: bool) -> None:
        torch.set_num_threads(1)
        self._padding, self._longest_side = (100, 600) if scans else (0, 1000)
        self._model = TableTransformerForObjectDetection.from_pretrained(MODEL, config=_config()).eval()

    def __call__(self, image: Image, words: list[Word]) -> Table:
        left, top, width, height = cv2.boundingRect((image < 200).astype(np.uint8))
        crop = np.pad(image[top : top + height, left : left + width], self._padding, constant_values=255)
        found = _objects(self._model, crop, self._longest_side)
        seen = {kind: boxes + (left, top) * 2 - self._padding for kind, boxes in found.items()}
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


class PageReader:
    """Finds the tables with the detector. Words come from a PDF's text layer, by pdfplumber, or else from RapidOCR."""

    def __init__(self) -> None:
        self._read_crop, self._read_words = CropReader(scans=False), Reader()
        config = _config(num_queries=15, id2label={0: "table", 1: "rotated"}, label2id={"table": 0, "rotated": 1})
        self._detector, report = TableTransformerForObjectDetection.from_pretrained(
            DETECTOR, config=config, key_mapping=RESNET_NAMES, output_loading_info=True
        )
        assert not report["missing_keys"], report

    def __call__(self, path: Path, page: int) -> list[Table]:
        words, scale = [], 1.0
        if path.suffix.lower() == ".pdf":
            with pdfplumber.open(path, pages=[page]) as document:
                picture, scale = document.pages[0].to_image(72 * PDF_SCALE, antialias=True).original, PDF_SCALE
                for word in document.pages[0].extract_words():
                    words.append(
                        Word(word["text"], tuple(scale * word[edge] for edge in ("x0", "top", "x1", "bottom")))
                    )
        else:
            picture = PIL.Image.open(path)
        image, tables = np.array(picture.convert("L")), []
        for box in np.vstack(list(_objects(self._detector, image, DETECTOR_SIDE).values())):
            left, top, right, bottom = (box + np.array([-1, -1, 1, 1]) * TABLE_PADDING).clip(0).astype(int).tolist()
            crop, inside = image[top:bottom, left:right], centred_in(box_array(words), box)
            moved = (box_array(words) - (left, top) * 2).tolist()
            own = [Word(word.text, tuple(at)) for word, at, chosen in zip(words, moved, inside, strict=True) if chosen]
            tables.append(Table(self._read_crop(crop, own or self._read_words(crop)).cells, box=tuple(box / scale)))
        return [table for table in tables if table.cells]


def _config(**changes: object) -> TableTransformerConfig:
    # The published config has "dilation": null, which transformers 5 refuses.
    return TableTransformerConfig(**TableTransformerConfig.get_config_dict(MODEL)[0] | {"dilation": False} | changes)


def _objects(model: TableTransformerForObjectDetection, image: Image, side: int) -> dict[int, NDArray[np.float32]]:
    """Each class's boxes in the image's pixels, the surest first. The model sees the image `side` long."""
    size = [round(length * side / max(image.shape)) for length in image.shape[::-1]]
    # Enlarged with a sharper filter, small tables lose rows.
    picture = PIL.Image.fromarray(image).resize(size, PIL.Image.Resampling.BILINEAR)
    pixels = (np.array(picture)[..., None] / np.float32(255) - IMAGENET_MEAN) / IMAGENET_DEVIATION
    with torch.inference_mode():
        output = model(torch.from_numpy(pixels).permute(2, 0, 1)[None])
    scores, classes = (part.numpy() for part in output.logits[0].softmax(-1).max(-1))
    centres, sizes = np.split(output.pred_boxes[0].numpy() * (image.shape[::-1] * 2), 2, axis=1)
    boxes, order = np.hstack([centres - sizes / 2, centres + sizes / 2]), np.argsort(-scores)
    return {kind: boxes[order[(classes[order] == kind) & (scores[order] >= 0.5)]] for kind in model.config.id2label}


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
