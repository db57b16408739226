"""The Python API: from a file, its bytes or an array to tables."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tablegraph.result import Table
from tablegraph.structure import StructureModel
from tablegraph.word_files import load_words
from tablegraph_data.images import count_pages, read_image

if TYPE_CHECKING:
    from tablegraph.ocr import WordReader


class Extractor:
    """Loads the models once and reads any number of inputs with them."""

    def __init__(self, model: str | Path | None = None, threads: int = 1) -> None:
        self._structure = StructureModel(model, threads)
        self._threads = threads

    @cached_property
    def _reader(self) -> WordReader:
        from tablegraph.ocr import WordReader

        return WordReader(self._threads)

    def extract(
        self,
        source: Any,
        words: Any = None,
        cropped: bool = False,
        pages: Iterable[int] | None = None,
        join: bool = False,
    ) -> list[Table]:
        """Every table of `source`, in page order."""
        source = Path(source) if isinstance(source, str) else source
        word_file = None if words is None else load_words(words)
        count = count_pages(source) if isinstance(source, Path | bytes) else 1
        tables = []
        for page in pages or range(1, count + 1):
            image = read_image(source, page)
            if word_file is None:
                table = self._reader.read_table(image, self._structure.predict)
            else:
                table = self._structure.predict(image, word_file.for_page(page, image.shape[1], image.shape[0]))
            if table.cells:
                tables.append(Table(table.cells, table.words, page, table.box))
        return tables


def extract(source: Any, model: str | Path | None = None, threads: int = 1, **options: Any) -> list[Table]:
    """`Extractor.extract` for a single input."""
    return Extractor(model, threads).extract(source, **options)
