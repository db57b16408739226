"""img2table, with borderless tables on."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from img2table.document import PDF
from img2table.document import Image as Picture
from img2table.ocr import RapidOCR
from img2table.ocr._types import OCRData
from img2table.tables.extraction import ExtractedTable

from peers.rapid_ocr import SETTINGS
from tablegraph_data.table import Cell, Image, Table, Word

PADDING = 30
PDF_SCALE = 200 / 72  # at which it renders


class CropReader:
    """Pads the image. Of several tables, the largest counts."""

    def __init__(self, scans: bool) -> None:
        pass

    def __call__(self, image: Image, words: list[Word]) -> Table:
        records = [
            {"id": number, "parent": number, "value": word.text, "confidence": 99}
            | {name: round(edge) + PADDING for name, edge in zip(("x1", "y1", "x2", "y2"), word.box, strict=True)}
            for number, word in enumerate(words)
        ]
        document = Picture(b"", ocr_data=OCRData({0: records}))
        # Like the other systems, it is not charged for decoding the image.
        document.images = [cv2.cvtColor(np.pad(image, PADDING, constant_values=255), cv2.COLOR_GRAY2RGB)]
        tables = map(_table, document.extract_tables(borderless_tables=True))
        return max(tables, key=lambda table: np.prod(table.shape), default=Table())


class PageReader:
    """It takes a PDF's words from the text layer, and has RapidOCR read the rest."""

    def __init__(self) -> None:
        self._ocr = RapidOCR(dict(SETTINGS))

    def __call__(self, path: Path, page: int) -> list[Table]:
        if path.suffix.lower() != ".pdf":
            return list(map(_table, Picture(path).extract_tables(self._ocr, borderless_tables=True)))
        (tables,) = PDF(path, pages=[page - 1]).extract_tables(self._ocr, borderless_tables=True).values()
        return [_table(table, PDF_SCALE) for table in tables]


def _table(found: ExtractedTable, scale: float = 1) -> Table:
    slots_of_cell = defaultdict(list)  # a spanning cell is repeated in each of its slots
    for row, cells in found.content.items():
        for column, cell in enumerate(cells):
            slots_of_cell[cell].append((row, column))
    cells = [
        Cell(*slots[0], slots[-1][0] - slots[0][0] + 1, slots[-1][1] - slots[0][1] + 1, cell.value or "")
        for cell, slots in slots_of_cell.items()
    ]
    box = found.bbox
    return Table(cells, box=(box.x1 / scale, box.y1 / scale, box.x2 / scale, box.y2 / scale))
