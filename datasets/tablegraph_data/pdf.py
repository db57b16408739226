"""Opens a PDF and renders its pages as a viewer shows them. Extraction and training both see a page through this."""

from __future__ import annotations

import io
import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tablegraph_data.errors import InputError
from tablegraph_data.geometry import Matrix, map_boxes
from tablegraph_data.images import MAX_PIXELS
from tablegraph_data.table import Box, Image, Word

PDFIUM_LOCK = threading.RLock()  # PDFium is not thread-safe, even between documents
PAGES_BETWEEN_REOPENINGS = 20  # it keeps every stream that it has read until the file is closed
NOTE_FONT_SIZE = 10.0  # of a typed note that does not state one

_ANNOTATIONS_WITH_TEXT = (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_STAMP)
_CHECK_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


@dataclass
class PdfPage:
    """A loaded page. Hold PDFIUM_LOCK while using it."""

    handle: pdfium.PdfPage
    unit: float  # points in one unit of the page's own coordinates
    check_boxes: list[Word]  # the fields of a form, as ☑ or ☐, with boxes in the page's own coordinates

    @cached_property
    def size(self) -> tuple[float, float]:
        """Width and height in points, as shown."""
        width, height = self.handle.get_size()
        return width * self.unit, height * self.unit

    @cached_property
    def to_points(self) -> Matrix:
        """From the page's own coordinates, y upwards, to points on the cropped and rotated page, y downwards."""
        left, bottom, right, top = self.handle.get_bbox()
        by_rotation = {
            0: [[1, 0, -left], [0, -1, top]],
            90: [[0, 1, -bottom], [1, 0, -left]],
            180: [[-1, 0, right], [0, 1, -bottom]],
            270: [[0, -1, top], [-1, 0, right]],
        }
        return np.vstack([self.unit * np.array(by_rotation[self.handle.get_rotation()], np.float64), [0, 0, 1]])

    def shown_check_boxes(self) -> list[Word]:
        """With their boxes in points."""
        boxes = map_boxes(np.array([word.box for word in self.check_boxes]).reshape(-1, 4), self.to_points)
        return [Word(word.text, tuple(box)) for word, box in zip(self.check_boxes, boxes.tolist(), strict=True)]

    def render(self, scale: float, window: tuple[int, int, int, int] | None = None, colour: bool = False) -> Image:
        """The page at `scale` pixels a point, or only the `window` of those pixels. In colour it has RGB channels."""
        width, height = (math.ceil(side * scale) for side in self.size)
        x0, y0, x1, y1 = window or (0, 0, width, height)
        pixels = np.full((y1 - y0, x1 - x0, 3) if colour else (y1 - y0, x1 - x0), 255, np.uint8)
        kind = raw.FPDFBitmap_BGR if colour else raw.FPDFBitmap_Gray
        bitmap = raw.FPDFBitmap_CreateEx(x1 - x0, y1 - y0, kind, pixels.ctypes.data, pixels.strides[0])
        flags = raw.FPDF_ANNOT | (raw.FPDF_REVERSE_BYTE_ORDER if colour else 0)
        raw.FPDF_RenderPageBitmap(bitmap, self.handle, -x0, -y0, width, height, 0, flags)
        raw.FPDFBitmap_Destroy(bitmap)
        return pixels


class PdfFile:
    """An open PDF, of which one page is loaded at a time."""

    def __init__(self, source: Path | bytes, password: str | None = None) -> None:
        self._source, self._password = source, password
        self._name = str(source) if isinstance(source, Path) else "the given input"
        self._loaded: set[int] = set()
        self._page: pdfium.PdfPage | None = None
        self._units: dict[tuple[float, float], float] = {}  # by the size of the page
        with self.access():
            self._open()
            self.page_count = len(self._document)

    def load(self, number: int) -> PdfPage:
        """The page, counted from 1, which can be used until the next is loaded."""
        if not 1 <= number <= self.page_count:
            raise InputError(f"{self._name} has no page {number}; its last page is {self.page_count}.")
        with self.access(number):
            if self._page is not None:
                self._page.close()
            if number in self._loaded or len(self._loaded) == PAGES_BETWEEN_REOPENINGS:  # loading changes a page
                self._document.close()
                self._open()
            self._loaded.add(number)
            self._page = self._document[number - 1]
            unit = self._user_unit(number, self._page.get_size())
            has_text, check_boxes = _prepare_annotations(self._document, self._page)
            if has_text and _flatten(self._page):
                self._page.close()
                self._page = self._document[number - 1]
            return PdfPage(self._page, unit, check_boxes)

    def close(self) -> None:
        with PDFIUM_LOCK:
            self._document.close()

    @contextmanager
    def access(self, page: int | None = None) -> Iterator[None]:
        """Holds the lock, and turns PDFium's errors into messages."""
        try:
            with PDFIUM_LOCK:
                yield
        except OSError:
            raise InputError(f"{self._name} cannot be opened. Check the path.") from None
        except pdfium.PdfiumError as error:
            raise InputError(f"{self._name} {self._problem(error.err_code, page)}") from None

    def _problem(self, code: int | None, page: int | None) -> str:
        if code == raw.FPDF_ERR_SECURITY:
            return "is encrypted for a certificate or a particular viewer. Open it there, and print it to a new PDF."
        if code == raw.FPDF_ERR_PASSWORD and self._password:
            return "is encrypted, and the password is wrong. Check it."
        if code == raw.FPDF_ERR_PASSWORD:
            return "is encrypted. Give its password with --password or TABLEGRAPH_PASSWORD."
        problem = f"has a damaged page {page}" if page else "is damaged or incomplete, or is no PDF"
        return f"{problem}. Copy or export it again."

    def _open(self) -> None:
        self._loaded.clear()
        self._document = pdfium.PdfDocument(self._source, self._password)
        if self._document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
            self._document.init_forms()

    def _user_unit(self, number: int, size: tuple[float, float]) -> float:
        """PDFium neither applies a page's UserUnit nor tells it, but it shows in a copy that PDFium writes."""
        if size not in self._units:
            written = io.BytesIO()
            with closing(pdfium.PdfDocument.new()) as copy:
                if raw.FPDF_ImportPages(copy, self._document, str(number).encode(), 0):
                    copy.save(written)
            stated = re.search(rb"/UserUnit (\d*\.?\d+)", written.getbuffer())
            self._units[size] = (float(stated[1]) if stated else 0) or 1.0
        return self._units[size]


def render_page(source: Path | bytes, number: int, scale: float, password: str | None = None) -> Image:
    """One page of a PDF in grey, at `scale` pixels a point."""
    with closing(PdfFile(source, password)) as file, file.access(number):
        page = file.load(number)
        if page.size[0] * page.size[1] * scale**2 > MAX_PIXELS:
            raise InputError(f"page {number} is over the limit of {MAX_PIXELS:,} pixels. Save it as a smaller image.")
        return page.render(scale)


def _prepare_annotations(document: pdfium.PdfDocument, page: pdfium.PdfPage) -> tuple[bool, list[Word]]:
    """Makes the annotations look as the page's reader sees them. Returns whether any has text, and the check boxes."""
    has_text, check_boxes, form = False, [], document.formenv
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind == raw.FPDF_ANNOT_TEXT or raw.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN:  # the first is a sticky note
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
        elif kind in _ANNOTATIONS_WITH_TEXT:
            has_text = True
            if form and raw.FPDFAnnot_GetFormFieldType(form, annotation) in _CHECK_BOXES:
                check_boxes.append(Word("☑" if raw.FPDFAnnot_IsChecked(form, annotation) else "☐", _box(annotation)))
            elif kind == raw.FPDF_ANNOT_FREETEXT and not raw.FPDFAnnot_HasKey(annotation, b"AP"):
                _typeset(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
    return has_text, check_boxes


def _flatten(page: pdfium.PdfPage) -> bool:
    """Makes the annotations part of the page, in memory, so that what was typed joins its text layer."""
    box = page.get_bbox()
    page.set_mediabox(*box)  # PDFium would put US Letter in place of a size that the page inherits
    page.set_cropbox(*box)
    return bool(raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS)


def _box(annotation: raw.FPDF_ANNOTATION) -> Box:
    box = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, box)
    return min(box.left, box.right), min(box.bottom, box.top), max(box.left, box.right), max(box.bottom, box.top)


def _string(annotation: raw.FPDF_ANNOTATION, key: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = (raw.FPDF_WCHAR * (size // 2))()
    raw.FPDFAnnot_GetStringValue(annotation, key, buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def _typeset(note: raw.FPDF_ANNOTATION) -> None:
    """Gives a typed note the appearance that it lacks. Viewers draw such a note, and PDFium does not."""
    stated = re.search(r"(\d*\.?\d+)\s+Tf", _string(note, b"DA"))
    size = (float(stated[1]) if stated else 0) or NOTE_FONT_SIZE
    left, _, _, top = _box(note)
    lines = "".join(f"<{line.encode('cp1252', 'replace').hex()}>'" for line in _string(note, b"Contents").splitlines())
    content = f"BT /Helvetica {size} Tf {size} TL {left + 1} {top} Td {lines} ET\0".encode("utf-16-le")
    text = (raw.FPDF_WCHAR * (len(content) // 2)).from_buffer_copy(content)
    raw.FPDFAnnot_SetAP(note, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL, text)
