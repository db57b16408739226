"""Pages of a PDF, rendered at a resolution that suits their content."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path

from tablegraph.io.page import Page
from tablegraph.io.pdf.glyph_shapes import ShapeCheck
from tablegraph.io.pdf.objects import PageObjects
from tablegraph.io.pdf.text_layer import TextLayer
from tablegraph_data.geometry import areas
from tablegraph_data.pdf import PdfFile, PdfPage
from tablegraph_data.seals import grey_without_seals
from tablegraph_data.table import Image

# In pixels a point.
TEXT_SCALE = 150 / 72  # enough to find tables and rules in
OCR_SCALE = 300 / 72
MOST_RENDERED_PIXELS = 40_000_000  # A0 at 150 dpi has 35 million
LONGEST_SIDE = 30_000  # in pixels; OpenCV cannot warp much more
# Shares of the page.
SMALLEST_PICTURE = 0.03  # logos do not raise its resolution
SCANNED_SHARE = (0.9, 1.1)
LEAST_SCANNED_PART = 0.5


class PdfDocument:
    def __init__(self, source: Path | bytes, password: str | None = None) -> None:
        self._file = PdfFile(source, password)
        self._shapes = ShapeCheck()
        self.page_count = self._file.page_count

    def page(self, number: int) -> Page:
        """Without watermarks and seals. Its text layer can be read until the next page is asked for."""
        with self._file.access(number):
            page = self._file.load(number)
            objects = PageObjects(page)
            objects.remove_watermarks()
            scale = _scale(page, objects)
            pictured = areas(objects.picture_boxes).sum() / (page.size[0] * page.size[1])
            if pictured > LEAST_SCANNED_PART and objects.has_colour_picture():
                image = grey_without_seals(page.render(scale, colour=True))
            else:
                image = page.render(scale)
            text = TextLayer(number, page, objects, scale, image, self._shapes) if objects.texts else None
            if text is None or not text.length:
                return Page(number, image, page.size, is_pdf=True)
            return Page(number, image, page.size, is_pdf=True, text=text, is_typeset=pictured < SMALLEST_PICTURE)

    def preview(self, number: int) -> tuple[Image, float]:
        with self._file.access(number):
            page = self._file.load(number)
            image = page.render(_scale(page, PageObjects(page)))
            return image, image.shape[1] / page.size[0]

    def running_text(self, number: int) -> str:
        with self._file.access(number), closing(self._file.load(number).handle.get_textpage()) as text:
            return str(text.get_text_range())

    def close(self) -> None:
        self._file.close()


def _scale(page: PdfPage, objects: PageObjects) -> float:
    """A scan is rendered pixel for pixel. A picture on a page of text may hold a table, and so need OCR."""
    width, height = page.size
    shares = areas(objects.picture_boxes) / (width * height)
    picture_scale = float(objects.picture_scales()[shares > SMALLEST_PICTURE].max(initial=0))
    if not objects.texts and SCANNED_SHARE[0] < shares.max(initial=0) < SCANNED_SHARE[1]:
        scale = min(picture_scale, OCR_SCALE)
    else:
        scale = min(max(picture_scale, TEXT_SCALE), OCR_SCALE) if objects.texts else OCR_SCALE
    # Sizes are rounded up, so a hair less keeps a scan from gaining a pixel and being resampled.
    return min(scale, (MOST_RENDERED_PIXELS / (width * height)) ** 0.5, LONGEST_SIDE / max(width, height)) * (1 - 1e-6)
