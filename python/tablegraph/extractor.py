"""The Python API: from a file, its bytes or an array to tables."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Integral
from pathlib import Path

from tablegraph.detection import Detector
from tablegraph.detection.finding import TableDetector
from tablegraph.hints import Hints
from tablegraph.io.documents import Source
from tablegraph.io.word_files import WordSource, load_words
from tablegraph.models import open_models
from tablegraph.ocr import Ocr, open_ocr
from tablegraph.pipeline import Pipeline
from tablegraph.result import Table
from tablegraph.structure import StructureModel
from tablegraph_data.errors import UsageError

Models = str | Path | Iterable[str | Path] | None


class Extractor:
    """Loads the models once and reads any number of inputs with them.

    Args:
        model: A run folder or its model.onnx, or a list with one for each task. The default is the shipped models.
        threads: The number of cores to use.
        detector: Your own stage for finding tables.
        ocr: Your own stage for reading words.
    """

    def __init__(
        self, model: Models = None, threads: int = 1, *, detector: Detector | None = None, ocr: Ocr | None = None
    ) -> None:
        if not isinstance(threads, Integral) or threads < 1:
            raise UsageError(f"threads is {threads!r}. Give a whole number from 1 up.")
        models = open_models([model] if isinstance(model, str | Path) else model or (), threads)
        self._pipeline: Pipeline = Pipeline(
            detector or TableDetector(models.get("pages"), threads),
            ocr or open_ocr(model=models.get("text"), threads=threads),
            StructureModel(models.get("structure"), threads),
        )

    def extract(
        self,
        source: Source,
        words: WordSource | None = None,
        cropped: bool = False,
        pages: int | Iterable[int] | None = None,
        join: bool = False,
    ) -> list[Table]:
        """Every table of an image or a PDF, given as a path, as bytes or as a NumPy image, in page order.

        `words` replaces OCR and the text layer: a file, or a list such as [{"text": "Total", "box": [4, 9, 52, 21]}].
        `cropped` says that each page is exactly one table. `pages` counts from 1. `join` makes one table of a table
        that runs over several pages.
        """
        word_file = None if words is None else load_words(words)
        found = self._pipeline.read_document(source, Hints(cropped), word_file, pages)
        tables = [Table(**vars(table)) for table in found]
        if join:
            from tablegraph.postprocess.joining import join_tables  # its imports would slow every start

            return join_tables(tables)
        return tables


def extract(
    source: Source,
    words: WordSource | None = None,
    cropped: bool = False,
    pages: int | Iterable[int] | None = None,
    join: bool = False,
    *,
    model: Models = None,
    threads: int = 1,
) -> list[Table]:
    """`Extractor.extract`, for a single input. For many, an Extractor saves loading the models each time."""
    return Extractor(model, threads).extract(source, words, cropped, pages, join)
