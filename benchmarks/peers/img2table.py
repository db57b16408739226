"""img2table, with 30 px of padding and borderless tables on. Of several tables, the largest counts."""

from __future__ import annotations

from collections import defaultdict

import cv2
import numpy as np
from img2table.document import Image as Document
from img2table.ocr._types import OCRData

from tablegraph_data.table import Cell, Image, Table, Word

PADDING = 30


class Peer:
    def __init__(self, scans: bool) -> None:
        pass

    def look(self, image: Image) -> Image:
        return cv2.cvtColor(np.pad(image, PADDING, constant_values=255), cv2.COLOR_GRAY2RGB)

    def fill(self, seen: Image, words: list[Word]) -> Table:
        records = [
            {"id": number, "parent": number, "value": word.text, "confidence": 99}
            | {name: round(edge) + PADDING for name, edge in zip(("x1", "y1", "x2", "y2"), word.box, strict=True)}
            for number, word in enumerate(words)
        ]
        document = Document(b"", ocr_data=OCRData({0: records}))
        document.images = [seen]  # like the other systems, it is not charged for decoding the image
        tables = document.extract_tables(borderless_tables=True)
        if not tables:
            return Table()
        slots_of_cell = defaultdict(list)  # a spanning cell is repeated in each of its slots
        for row, cells in max(tables, key=lambda table: sum(map(len, table.content.values()))).content.items():
            for column, cell in enumerate(cells):
                slots_of_cell[cell].append((row, column))
        return Table(
            [
                Cell(*slots[0], slots[-1][0] - slots[0][0] + 1, slots[-1][1] - slots[0][1] + 1, cell.value or "")
                for cell, slots in slots_of_cell.items()
            ]
        )
