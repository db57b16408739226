"""The Python API: from a file, its bytes or an array to tables."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from tablegraph.detection import Detector, TableFinder
from tablegraph.hints import MIN_CONFIDENCE
from tablegraph.io.documents import Source
from tablegraph.io.word_files import WordSource, load_words
from tablegraph.models import open_models
from tablegraph.ocr import Ocr, open_ocr
from tablegraph.options import BUILTIN_ENGINE, Areas, Columns, OcrMode, checked_decimal, checked_hints, chosen_password
from tablegraph.pipeline import Pipeline
from tablegraph.result import Table, finished_tables
from tablegraph.structure import StructureModel
from tablegraph.writers.document import DocumentTables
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
        self._open_ocr: Callable[..., Ocr] = cache(partial(open_ocr, model=models.get("text"), threads=threads))
        self._has_own_ocr: bool = ocr is not None
        self._pipeline: Pipeline = Pipeline(
            detector or TableFinder(models.get("pages"), threads),
            ocr or self._open_ocr(BUILTIN_ENGINE, None),
            StructureModel(models.get("structure"), threads),
        )

    def pipeline(self, ocr_engine: str = BUILTIN_ENGINE, language: str | None = None) -> Pipeline:
        """The stages that `extract` runs with these options. Each engine is opened once."""
        if (ocr_engine, language) == (BUILTIN_ENGINE, None):
            return self._pipeline
        if self._has_own_ocr:
            raise UsageError("this Extractor has an OCR stage of your own. Leave out ocr_engine and language.")
        return replace(self._pipeline, ocr=self._open_ocr(ocr_engine, language))

    def extract(
        self,
        source: Source,
        words: WordSource | None = None,
        cropped: bool = False,
        pages: int | Iterable[int] | None = None,
        join: bool = False,
        *,
        area: Areas | None = None,
        columns: Columns | None = None,
        min_confidence: float = MIN_CONFIDENCE,
        password: str | None = None,
        ocr: OcrMode = "auto",
        ocr_engine: str = BUILTIN_ENGINE,
        language: str | None = None,
        decimal: str | None = None,
        fill_spans: bool = False,
    ) -> list[Table]:
        """Every table of an image or a PDF, in page order.

        Args:
            source: A path, a file's bytes or a NumPy image.
            words: Replaces OCR and the text layer: a file, or a list like [{"text": "Total", "box": [4, 9, 52, 21]}].
            cropped: Each page is exactly one table.
            pages: The pages to read, counted from 1.
            join: Make one table of a table that runs over several pages.
            area: Where the tables are: (x0, y0, x1, y1) on every page, (page, box) on one, or a list of these.
            columns: The x of each border between two columns. Like `area`, it is in the units of result boxes.
            min_confidence: The least confidence of a table to be returned.
            password: That of an encrypted PDF. The default is the environment variable TABLEGRAPH_PASSWORD.
            ocr: Read a PDF's pixels where its text layer fails ("auto"), "always" or "never".
            ocr_engine: "builtin" or "tesseract".
            language: The code of the language for the OCR engine.
            decimal: "." or ",", for `to_pandas(numbers=True)`. The default is the mark that the document shows.
            fill_spans: Make a cell of each slot that a spanning cell covers, with the same text.
        """
        hints = checked_hints(cropped, area, columns, ocr, min_confidence)
        decimal, password = checked_decimal(decimal), chosen_password(password)
        word_file = None if words is None else load_words(words)
        tables = list(self.pipeline(ocr_engine, language).read_document(source, hints, word_file, pages, password))
        if join:
            from tablegraph.postprocess.joining import join_tables  # its imports would slow every start

            tables = join_tables(tables)
        file = None if isinstance(source, np.ndarray) else source  # an array has no text, and is not to be held on to
        return finished_tables(DocumentTables(tables, decimal=decimal, source=file, password=password), fill_spans)


def extract(source: Source, *arguments: Any, model: Models = None, threads: int = 1, **options: Any) -> list[Table]:
    """`Extractor.extract`, with all its arguments, for a single input. For many, keep an Extractor.

    Args:
        model: A run folder or its model.onnx, or a list with one for each task. The default is the shipped models.
        threads: The number of cores to use.
    """
    return Extractor(model, threads).extract(source, *arguments, **options)
