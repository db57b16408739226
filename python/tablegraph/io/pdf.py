"""Pages of a PDF: rendered as a viewer shows them, at a resolution that suits their content."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tablegraph.io.page import Page, TextLayer, name_of
from tablegraph.io.text_layer import read_words, upright_turns
from tablegraph_data.errors import InputError
from tablegraph_data.table import Word

# In pixels a point.
TEXT_SCALE = 150 / 72  # enough to find tables and rules in
OCR_SCALE = 300 / 72
MOST_RENDERED_PIXELS = 40_000_000  # A0 at 150 dpi has 35 million
SMALLEST_PICTURE = 0.03  # of the page; logos do not raise its resolution
PAGES_BETWEEN_REOPENINGS = 20  # PDFium keeps every stream that it has read until the file is closed

_PDFIUM = threading.RLock()  # it is not thread-safe, even between documents


class PdfDocument:
    def __init__(self, source: Path | bytes, password: str | None = None) -> None:
        self._source, self._password = source, password
        self._pages_read = 0
        self._page: pdfium.PdfPage | None = None
        with self._access():
            self._open()
            self.page_count = len(self._document)

    def page(self, number: int) -> Page:
        """Its text layer can be read until the next page is asked for."""
        with self._access(number):
            page = self._load(number)
            text = page.get_textpage()
            turns = upright_turns(page, text)
            bitmap = page.render(_scale(page, has_text=turns is not None), grayscale=True)
            image = np.array(bitmap.to_numpy()).reshape(bitmap.height, bitmap.width)
            bitmap.close()
            size, length = page.get_size(), text.count_chars()

        def words() -> list[Word]:
            with self._access(number):
                return read_words(page, text, number)

        return Page(number, image, size, is_pdf=True, text=None if turns is None else TextLayer(length, turns, words))

    def close(self) -> None:
        with _PDFIUM:
            self._document.close()

    def _open(self) -> None:
        self._document = pdfium.PdfDocument(self._source, self._password)
        if self._document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
            self._document.init_forms()

    def _load(self, number: int) -> pdfium.PdfPage:
        if self._page is not None:
            self._page.close()
        self._pages_read += 1
        if self._pages_read % PAGES_BETWEEN_REOPENINGS == 0:
            self._document.close()
            self._open()
        self._page = self._document[number - 1]
        # What was typed into a form's fields joins the text layer once it is flattened, in memory, into the page.
        if self._document.formenv and raw.FPDFPage_Flatten(self._page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS:
            self._page.close()
            self._page = self._document[number - 1]
        return self._page

    @contextmanager
    def _access(self, page: int | None = None) -> Iterator[None]:
        name = name_of(self._source)
        try:
            with _PDFIUM:
                yield
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise InputError(
                    f"{name} is encrypted. Open it with its password, and save or print a copy that has none."
                ) from None
            problem = f"has a damaged page {page}" if page else "is damaged or incomplete, or is no PDF"
            raise InputError(f"{name} {problem}. Copy or export it again.") from None


def _scale(page: pdfium.PdfPage, has_text: bool) -> float:
    """A scan is rendered pixel for pixel. A picture on a page of text may hold a table, and so need OCR."""
    width, height = page.get_size()
    picture_scale = picture_share = 0.0
    for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = picture.get_bounds()
        area = (right - left) * (top - bottom)
        if area > SMALLEST_PICTURE * width * height:
            picture_scale = max(picture_scale, float(np.sqrt(np.prod(picture.get_px_size(), dtype=float) / area)))
            picture_share = max(picture_share, area / (width * height))
    if not has_text and 0.9 < picture_share < 1.1:
        scale = min(picture_scale, OCR_SCALE)
    else:
        scale = min(max(picture_scale, TEXT_SCALE), OCR_SCALE) if has_text else OCR_SCALE
    # Sizes are rounded up, so a hair less keeps a scan from gaining a pixel and being resampled.
    return min(scale, (MOST_RENDERED_PIXELS / (width * height)) ** 0.5, 30_000 / max(width, height)) * (1 - 1e-6)
