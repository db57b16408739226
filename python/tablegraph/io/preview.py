"""An input's pages without their tables, for progress bars and reports."""

from __future__ import annotations

from collections.abc import Iterator

from tablegraph.io.documents import Source, open_document
from tablegraph_data.table import Image


def page_count(source: Source, password: str | None = None) -> int:
    """Without rendering any."""
    with open_document(source, password) as document:
        return document.page_count


def page_image(source: Source, page: int, password: str | None = None) -> tuple[Image, float]:
    """The page as a viewer shows it, and its pixels for each unit of a result's boxes."""
    with open_document(source, password) as document:
        return document.preview(page)


def running_text(source: Source, password: str | None = None) -> Iterator[str]:
    """The text layer of each page, unchecked and without rendering. An image has none."""
    with open_document(source, password) as document:
        yield from map(document.running_text, range(1, document.page_count + 1))
