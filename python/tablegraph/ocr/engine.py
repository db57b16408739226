"""What the pipeline asks of an OCR engine."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from tablegraph.models import Model
from tablegraph.ocr.reader import WordReader
from tablegraph_data.errors import UsageError
from tablegraph_data.table import Image, Table, Word


class Ocr(Protocol):
    """A stage that reads words. Give your own as `Extractor(ocr=...)`."""

    def read(self, image: Image) -> list[Word]:
        """The words of a grey, upright image, each with its box in pixels and its confidence."""


def open_ocr(engine: str = "builtin", language: str | None = None, model: Model | None = None, threads: int = 1) -> Ocr:
    """The engine of that name."""
    if engine != "builtin" or language or model:
        raise UsageError("only the built-in OCR is there.")
    return WordReader(threads)


def read_table(ocr: Ocr, image: Image, predict: Callable[[Image, list[Word]], Table]) -> Table:
    """The table that `predict` makes of the image's words."""
    return ocr.read_table(image, predict) if isinstance(ocr, WordReader) else predict(image, ocr.read(image))


def is_upside_down(ocr: Ocr, image: Image) -> bool:
    """True only on clear evidence."""
    return (ocr if isinstance(ocr, WordReader) else WordReader()).is_upside_down(image)
