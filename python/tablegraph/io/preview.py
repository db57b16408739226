"""An input's pages without their tables, for progress bars and reports."""

from __future__ import annotations

from tablegraph.io.documents import Source, open_document
from tablegraph_data.table import Image


def page_count(source: Source, password: str | None = None) -> int:
    with open_document(source, password) as document:
        return document.page_count


def page_image(source: Source, page: int, password: str | None = None) -> tuple[Image, float]:
    """The page as a viewer shows it, and its pixels for each unit of a result's boxes."""
    with open_document(source, password) as document:
        shown = document.page(page)
        return shown.image, shown.scale
