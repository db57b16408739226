"""What the pipeline asks of an OCR engine."""

from __future__ import annotations

from typing import Protocol

from tablegraph.models import Model
from tablegraph.ocr.reader import WordReader
from tablegraph.ocr.tesseract import TesseractReader
from tablegraph_data.errors import UsageError
from tablegraph_data.table import Image, Word


class Ocr(Protocol):
    """A stage that reads words. Give your own as `Extractor(ocr=...)`."""

    def read(self, image: Image) -> list[Word]:
        """The words of a grey, upright image, each with its box in pixels and its confidence."""


def open_ocr(engine: str = "builtin", language: str | None = None, model: Model | None = None, threads: int = 1) -> Ocr:
    """The engine of that name. `language` is for Tesseract, and `model` for the built-in one."""
    if engine == "tesseract":
        if model:
            raise UsageError(f"{model.path} is a model for the built-in OCR. Leave it out, or --ocr-engine.")
        return TesseractReader(language or "eng", threads)
    if engine != "builtin":
        raise UsageError(f"there is no OCR engine `{engine}`. Choose `builtin` or `tesseract`.")
    if language:
        raise UsageError(
            "--language is for Tesseract: add --ocr-engine tesseract. "
            "The built-in OCR reads Latin, Greek, Cyrillic, Chinese and Japanese without it."
        )
    return WordReader(threads, model)


def is_upside_down(ocr: Ocr, image: Image) -> bool:
    """True only on clear evidence."""
    return (ocr if isinstance(ocr, WordReader) else WordReader()).is_upside_down(image)
