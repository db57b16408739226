"""Images and PDFs, each with a label file beside it."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from tablegraph_data.cropping import crop_to_table, move_boxes
from tablegraph_data.images import MAX_PIXELS
from tablegraph_data.json_files import read_label_bytes
from tablegraph_data.label_schema import parse_table, table_entries
from tablegraph_data.labels import table_origin
from tablegraph_data.loaded import Loaded, checked, decode_image
from tablegraph_data.problems import DataError, unusable
from tablegraph_data.sources.part import Names
from tablegraph_data.table import Example, Image

PDF_PIXELS_PER_POINT = 2.0
CROPPED_TABLE_SHARE = 0.5  # a lone table that fills more of its image counts as cropped already


class LabelledImages:
    """The labelled files of one folder. Each table of a label file is an example."""

    def __init__(self, folder: Path, image_of_label: dict[str, str]) -> None:
        self._folder = folder
        self._labels, self._images = Names(image_of_label), Names(image_of_label.values())
        self._starts = np.cumsum([0, *(_count_tables(folder / label) for label in image_of_label)])

    def __len__(self) -> int:
        return int(self._starts[-1])

    def load(self, number: int) -> Loaded:
        file = int(np.searchsorted(self._starts, number, side="right")) - 1
        label, picture = self._folder / self._labels[file], self._folder / self._images[file]
        number, count = number - int(self._starts[file]), int(self._starts[file + 1] - self._starts[file])
        entries = _entries(label) if count == 1 else _shared_entries(label, _stamp(label))
        if len(entries) != count:
            for position, entry in enumerate(entries):  # a table without cells was not counted
                parse_table(entry, table_origin(label, position, len(entries)))
            remedy = "The file changed while it was in use. Run the command again."
            raise unusable(label, "tables", f"{count} tables", str(len(entries)), remedy)
        origin = table_origin(label, number, count)
        table = parse_table(entries[number], origin)
        try:
            image = _page(picture, table.page) if count == 1 else _shared_page(picture, table.page, _stamp(picture))
        except DataError as error:
            raise DataError(*(replace(problem, origin=origin) for problem in error.problems)) from None
        if _is_pdf(picture):
            scale = PDF_PIXELS_PER_POINT
            move_boxes(table, lambda x0, y0, x1, y1: (x0 * scale, y0 * scale, x1 * scale, y1 * scale))
        loaded = checked(Example(image, table, origin), picture, may_be_edited=True)
        if count > 1 or table.box is not None:
            crop_to_table(loaded.example, 1.0 if count > 1 else CROPPED_TABLE_SHARE)
        if loaded.example.image is not image:
            loaded.image_file = None
        return loaded


def is_label(path: Path) -> bool:
    """Tells a label that has lost its image from other JSON in the folder."""
    try:
        return b'"cells"' in read_label_bytes(path)
    except DataError:
        return False


def _entries(label: Path) -> list[Any]:
    return table_entries(read_label_bytes(label), str(label))


def _count_tables(label: Path) -> int:
    """A file that cannot be read counts as one example, which reports why when it is loaded."""
    try:
        content = read_label_bytes(label)
        return 1 if content.lower().count(b'"cells"') == 1 else len(table_entries(content, str(label)))
    except DataError:
        return 1


def _is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf"


def _page(path: Path, page: int) -> Image:
    return _render_pdf_page(path, page) if _is_pdf(path) else decode_image(path, str(path), page)


def _render_pdf_page(path: Path, page: int) -> Image:
    import pypdfium2  # slow to load, and most sets have no PDF

    try:
        with pypdfium2.PdfDocument(path) as document:
            if page > len(document):
                remedy = f"Correct it; pages of {path.name} count from 1."
                raise unusable(path, "page", f"at most {len(document)}", str(page), remedy)
            sheet = document[page - 1]
            pixels = sheet.get_width() * sheet.get_height() * PDF_PIXELS_PER_POINT**2
            if not 1 <= pixels <= MAX_PIXELS:
                remedy = "Save the page as an image, and label that."
                raise unusable(path, "page", f"1 to {MAX_PIXELS:,} pixels", f"{pixels:,.0f}", remedy)
            return np.array(sheet.render(scale=PDF_PIXELS_PER_POINT, grayscale=True).to_pil().convert("L"))
    except (pypdfium2.PdfiumError, OSError) as error:
        remedy = f"Restore {path.name}, or save a copy without a password."
        raise unusable(path, "image", "a readable PDF", repr(str(error)), remedy) from None


def _stamp(path: Path) -> int:
    return path.stat().st_mtime_ns if path.exists() else 0


# The tables of a long document come one after another, and would each parse all of it again.
@lru_cache(maxsize=1)
def _shared_entries(label: Path, stamp: int) -> list[Any]:
    return _entries(label)


@lru_cache(maxsize=1)
def _shared_page(path: Path, page: int, stamp: int) -> Image:
    return _page(path, page)
