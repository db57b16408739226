"""The peers that read only PDFs, each with its default or automatic settings."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

from tablegraph_data.table import Cell, Table


def _table(rows: Sequence[Sequence[str | None]], box: Sequence[float]) -> Table:
    cells = [Cell(row, col, text=text or "") for row, texts in enumerate(rows) for col, text in enumerate(texts)]
    return Table(cells, box=tuple(box))


class Pdfplumber:
    def __call__(self, path: Path, page: int) -> list[Table]:
        import pdfplumber

        with pdfplumber.open(path, pages=[page]) as document:
            return [_table(table.extract(), table.bbox) for table in document.pages[0].find_tables()]


class Camelot:
    def __call__(self, path: Path, page: int) -> list[Table]:
        import camelot

        tables = []
        for table in camelot.read_pdf(path, pages=str(page), flavor="auto"):
            (left, bottom, right, top), height = table._bbox, table.pdf_size[1]
            tables.append(_table(table.data, (left, height - top, right, height - bottom)))
        return tables


class Pymupdf4llm:
    """With its layout model. It is not let call OCR, so scanned pages are lost on it, but none slows it down."""

    def __init__(self) -> None:
        import onnxruntime

        class OneThread(onnxruntime.SessionOptions):  # it has no setting for the threads
            def __init__(self) -> None:
                super().__init__()
                self.intra_op_num_threads = 1

        onnxruntime.SessionOptions = OneThread

    def __call__(self, path: Path, page: int) -> list[Table]:
        import pymupdf4llm

        (found,) = json.loads(pymupdf4llm.to_json(path, pages=[page - 1], use_ocr=False))["pages"]
        return [_table(box["table"]["extract"], box["table"]["bbox"]) for box in found["boxes"] if box["table"]]
