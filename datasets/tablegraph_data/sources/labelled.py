"""Images and PDFs, each with a label file beside it, read as tables or as whole pages."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tablegraph_data.checks.pages import check_page
from tablegraph_data.cropping import crop_to_table, move_boxes
from tablegraph_data.errors import InputError
from tablegraph_data.images import MAX_PIXELS, count_pages
from tablegraph_data.joined_tables import continued_region, part_on_page
from tablegraph_data.json_files import read_label_bytes
from tablegraph_data.label_schema import LabelFile, read_label_file
from tablegraph_data.loaded import Loaded, checked, decode_image
from tablegraph_data.problems import DataError, unusable
from tablegraph_data.sources.part import Names
from tablegraph_data.table import Box, Example, Image, PageExample

PDF_PIXELS_PER_POINT = 2.0
CROPPED_TABLE_SHARE = 0.5  # a lone table that fills more of its image counts as cropped already

_PAGED_SUFFIXES = (".pdf", ".tif", ".tiff")
_FIRST_CELL = re.compile(rb'"cells"\s*:\s*\[\s*\{')
_CHANGED = "The file changed while it was in use. Run the command again."


class LabelledFiles:
    """The labels of one folder, each with its image or PDF."""

    def __init__(self, folder: Path, image_of_label: dict[str, str]) -> None:
        self._folder = folder
        self._labels, self._images = Names(image_of_label), Names(image_of_label.values())

    def __getitem__(self, number: int) -> tuple[Path, Path]:
        return self._folder / self._labels[number], self._folder / self._images[number]

    def __iter__(self) -> Iterator[tuple[Path, Path]]:
        return map(self.__getitem__, range(len(self._labels)))


@dataclass
class _Index:
    """Numbers the examples of all files through, once that is needed."""

    files: LabelledFiles

    def _count(self, label: Path, picture: Path) -> int:
        raise NotImplementedError

    @cached_property
    def _starts(self) -> NDArray[np.int64]:
        starts = [0]
        for label, picture in self.files:
            try:
                starts.append(starts[-1] + self._count(label, picture))
            except InputError:
                starts.append(starts[-1] + 1)  # one example, which says what is wrong when it is loaded
        return np.array(starts)

    def __len__(self) -> int:
        return int(self._starts[-1])

    def _locate(self, number: int) -> tuple[Path, Path, int, int]:
        """An example's label and picture, its place among their examples, and how many those are."""
        file = int(np.searchsorted(self._starts, number, side="right")) - 1
        start, stop = self._starts[file : file + 2].tolist()
        return *self.files[file], number - start, stop - start


class LabelledTables(_Index):
    """Each table with cells is an example, and so is each later page's part of a joined one."""

    def _count(self, label: Path, picture: Path) -> int:
        content = read_label_bytes(label).lower()
        if content.count(b'"cells"') == 1 and content.count(b'"page"') <= 1 and _FIRST_CELL.search(content):
            return 1  # by far the commonest case, which is worth not parsing
        return len(_table_places(read_label_file(label)))

    def load(self, number: int) -> Loaded[Example]:
        path, picture, number, count = self._locate(number)
        label, places = _indexed_label(path, _stamp(path))
        if len(places) != count:
            label.tables()  # a bad table without cells may not have been counted
            raise unusable(path, "tables", f"{count} tables", str(len(places)), _CHANGED)
        position, later_page = places[number]
        origin = label.origin_of(position) + (f", page {later_page}" if later_page else "")
        table = label.table(position)
        table = part_on_page(table, later_page or table.page)
        is_shared = count > 1 or len(label.entries) > 1
        image = _page_image(picture, table.page, origin, is_shared=is_shared)
        if _is_pdf(picture):
            move_boxes(table, _points_to_pixels)
        loaded = checked(Example(image, table, origin), picture, may_be_edited=True)
        if is_shared or table.box is not None:
            crop_to_table(loaded.example, 1.0 if is_shared else CROPPED_TABLE_SHARE)
        if loaded.example.image is not image:
            loaded.image_file = None
        return loaded


class LabelledPages(_Index):
    """Each page of which the label lists every table is an example."""

    def _count(self, label: Path, picture: Path) -> int:
        return len(_labelled_pages(read_label_file(label), picture)) if _has_pages(picture) else 1

    def load(self, number: int) -> Loaded[PageExample]:
        path, picture, number, count = self._locate(number)
        label, pages = _paged_label(path, picture, _stamp(path))
        if not _has_pages(picture) and pages != [1]:
            raise unusable(path, "page", "1", str(max(pages, default="none")), f"{picture.name} has one page.")
        if len(pages) != count:
            raise unusable(path, "pages", f"{count} pages", str(len(pages)), _CHANGED)
        page = pages[number]
        origin = f"{path}, page {page}" if count > 1 else str(path)
        example = PageExample(_page_image(picture, page, origin), [], [], origin)
        example.tolerated += [box for own_page, box in label.tolerated if own_page == page]
        for position, entry in enumerate(label.entries):
            if page in _pages_of(entry):
                table = label.table(position)
                if table.page == page:
                    example.tables.append(part_on_page(table, page))
                else:
                    example.tolerated += continued_region(table, page)
        if _is_pdf(picture):
            example.tolerated = [_points_to_pixels(*box) for box in example.tolerated]
            for table in example.tables:
                move_boxes(table, _points_to_pixels)
        return Loaded(example, check_page(example), None if _has_pages(picture) else picture)


def is_label(path: Path) -> bool:
    """Tells a label that has lost its image from other JSON in the folder."""
    try:
        content = read_label_bytes(path)
    except DataError:
        return False
    return b'"cells"' in content or (b'"tables"' in content and b'"box"' in content)


def _pages_of(entry: object) -> list[int]:
    """The pages that a table's entry names, its own first, read without validating it."""
    if not isinstance(entry, dict):
        return [1]
    cells = entry["cells"] if isinstance(entry.get("cells"), list) else []
    named = [entry.get("page", 1), *(cell["page"] for cell in cells if isinstance(cell, dict) and "page" in cell)]
    return list(dict.fromkeys(int(page) if str(page).removesuffix(".0").isdecimal() else 1 for page in named))


def _has_only_a_box(label: LabelFile, position: int) -> bool:
    entry = label.entries[position]
    if not isinstance(entry, dict) or entry.get("cells") or entry.get("words"):
        return False
    try:
        return label.table(position).box is not None
    except DataError:
        return False


def _table_places(label: LabelFile) -> list[tuple[int, int | None]]:
    """For each example, its table's place in the label and, for a later part of a joined table, its page."""
    return [
        (position, page)
        for position, entry in enumerate(label.entries)
        if not _has_only_a_box(label, position)
        for page in (None, *_pages_of(entry)[1:])
    ]


def _labelled_pages(label: LabelFile, picture: Path) -> list[int]:
    """Extraction reads every page, but whoever writes a label may have looked at a few."""
    named = {page for entry in label.entries for page in _pages_of(entry)} | {page for page, _ in label.tolerated}
    if label.pages is not None:
        named.update(label.pages)
    elif label.is_result or not named:
        named.update(range(1, _page_count(picture) + 1))
    return sorted(named)


def _is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf"


def _has_pages(path: Path) -> bool:
    return path.suffix.lower() in _PAGED_SUFFIXES


def _points_to_pixels(x0: float, y0: float, x1: float, y1: float) -> Box:
    scale = PDF_PIXELS_PER_POINT
    return x0 * scale, y0 * scale, x1 * scale, y1 * scale


def _page_count(path: Path) -> int:
    import pypdfium2

    try:
        if not _is_pdf(path):
            return count_pages(path) if _has_pages(path) else 1
        with pypdfium2.PdfDocument(path) as document:
            return len(document)
    except (InputError, pypdfium2.PdfiumError, OSError):
        return 1  # reading that page says what is wrong


def _page_image(path: Path, page: int, origin: str, *, is_shared: bool = False) -> Image:
    try:
        return _shared_page(path, page, _stamp(path)) if is_shared else _page(path, page)
    except DataError as error:
        raise DataError(*(replace(problem, origin=origin) for problem in error.problems)) from None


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


def _stamp(path: Path) -> tuple[int, ...]:
    status = path.stat() if path.exists() else None
    return (status.st_ino, status.st_size, status.st_ctime_ns) if status else ()


# The examples of a long document come one after another, and would each parse all of it again.
@lru_cache(maxsize=1)
def _indexed_label(path: Path, stamp: object) -> tuple[LabelFile, list[tuple[int, int | None]]]:
    label = read_label_file(path)
    return label, _table_places(label)


@lru_cache(maxsize=1)
def _paged_label(path: Path, picture: Path, stamp: object) -> tuple[LabelFile, list[int]]:
    label = read_label_file(path)
    return label, _labelled_pages(label, picture)


@lru_cache(maxsize=1)
def _shared_page(path: Path, page: int, stamp: object) -> Image:
    return _page(path, page)
