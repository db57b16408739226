"""tablegraph as a system that a `Worker` runs."""

from __future__ import annotations

from pathlib import Path

from tablegraph import Extractor
from tablegraph_data.table import Image, Table, Word


class CropReader:
    def __init__(self, model: str | None) -> None:
        self._extractor = Extractor(model)

    def __call__(self, image: Image, words: list[Word] | None = None) -> Table:
        return next(iter(self._extractor.extract(image, words, cropped=True)), Table())


class PageReader:
    def __init__(self) -> None:
        self._extractor = Extractor()

    def __call__(self, path: Path, page: int) -> list[Table]:
        return [Table(table.cells, box=table.box) for table in self._extractor.extract(path, pages=page)]
