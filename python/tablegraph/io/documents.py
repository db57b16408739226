"""Opens an image file, a PDF, the bytes of either or an array as a sequence of pages."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Protocol

import numpy as np

from tablegraph.io.page import Page
from tablegraph_data.errors import InputError, UsageError
from tablegraph_data.images import count_pages, read_image
from tablegraph_data.table import Image

Source = str | os.PathLike[str] | bytes | bytearray | np.ndarray

PDF_HEAD_BYTES = 1024  # viewers accept this much before the signature


class Document(Protocol):
    """An open input. Its pages count from 1."""

    page_count: int

    def page(self, number: int) -> Page:
        """The page as extraction reads it."""

    def preview(self, number: int) -> tuple[Image, float]:
        """The page with everything that a viewer shows, and its pixels for each unit of a result's boxes."""

    def running_text(self, number: int) -> str:
        """The page's text layer as it is, if it has one."""


class ImageDocument:
    """The `Document` of an image file, which may have several frames, or of an array."""

    def __init__(self, source: Path | bytes | np.ndarray) -> None:
        self._source = source
        self.page_count = 1 if isinstance(source, np.ndarray) else count_pages(source)

    def page(self, number: int) -> Page:
        image = read_image(self._source, number)
        return Page(number, image, (image.shape[1], image.shape[0]))

    def preview(self, number: int) -> tuple[Image, float]:
        return read_image(self._source, number, keep_seals=True), 1.0

    def running_text(self, number: int) -> str:
        return ""


@contextmanager
def open_document(source: Source, password: str | None = None) -> Iterator[Document]:
    """Its content tells a PDF from an image. `password` is that of an encrypted PDF."""
    if isinstance(source, np.ndarray):
        yield ImageDocument(source)
        return
    if not isinstance(source, str | os.PathLike | bytes | bytearray):
        raise UsageError(f"a {type(source).__name__} cannot be read. Give a path, a file's bytes or a NumPy image.")
    file = bytes(source) if isinstance(source, bytes | bytearray) else Path(source)
    if _is_pdf(file):
        from tablegraph.io.pdf.document import PdfDocument  # images do not wait for PDFium to load

        with closing(PdfDocument(file, password)) as document:
            yield document
    else:
        yield ImageDocument(file)


def _is_pdf(source: Path | bytes) -> bool:
    if isinstance(source, bytes):
        return b"%PDF-" in source[:PDF_HEAD_BYTES]
    try:
        with source.open("rb") as file:
            return _is_pdf(file.read(PDF_HEAD_BYTES)) or source.suffix.lower() == ".pdf"
    except OSError as error:
        raise InputError(f"{source} cannot be opened: {error.strerror}. Check the path.") from None
