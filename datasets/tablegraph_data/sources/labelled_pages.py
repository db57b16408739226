"""The whole pages of labelled images and PDFs."""

from __future__ import annotations

from collections import defaultdict
from contextlib import closing
from functools import lru_cache
from pathlib import Path

import numpy as np

from tablegraph_data.cache import file_stamp
from tablegraph_data.checks.pages import check_page
from tablegraph_data.cropping import content_box, move_boxes
from tablegraph_data.errors import InputError
from tablegraph_data.geometry import areas
from tablegraph_data.images import count_pages
from tablegraph_data.label_schema import LabelFile, read_label_file
from tablegraph_data.loaded import Loaded
from tablegraph_data.problems import unusable
from tablegraph_data.sources.labelled import (
    CHANGED,
    CROPPED_TABLE_SHARE,
    LabelledPart,
    is_pdf,
    pages_of,
    points_to_pixels,
    read_page,
)
from tablegraph_data.table import PageExample

SAMPLED_FILES = 20  # tell a folder of pages from one of cropped tables

_PAGED_SUFFIXES = (".pdf", ".tif", ".tiff")

# For each page, the places of its tables in the label, and whether each goes on from an earlier page.
TablesOfPage = dict[int, list[tuple[int, bool]]]


class LabelledPages(LabelledPart):
    """Each page of which the label lists every table is an example."""

    def _count(self, label: Path, picture: Path) -> int:
        return len(_labelled_pages(read_label_file(label), picture)) if _has_pages(picture) else 1

    def load(self, number: int) -> Loaded[PageExample]:
        path, picture, number, count = self._locate(number)
        label, tables_of_page = _paged_label(path, picture, file_stamp(path))
        pages = list(tables_of_page)
        if not _has_pages(picture) and pages != [1]:
            raise unusable(path, "page", "1", str(max(pages, default="none")), f"{picture.name} has one page.")
        if len(pages) != count:
            raise unusable(path, "pages", f"{count} pages", str(len(pages)), CHANGED)
        page = pages[number]
        origin = f"{path}, page {page}" if count > 1 else str(path)
        example = PageExample(read_page(picture, page, origin), [], [], origin)
        example.tolerated += [box for own_page, box in label.tolerated if own_page == page]
        for position, is_continued in tables_of_page[page]:
            table = label.table_on_page(position, page if is_continued else None)
            if not is_continued:
                example.tables.append(table)
            elif box := content_box(table):
                # Joining drops a repeated header, so where the table starts on this page is not known.
                example.tolerated.append((box[0], 0.0, box[2], box[3]))
        if is_pdf(picture):
            example.tolerated = [points_to_pixels(*box) for box in example.tolerated]
            for table in example.tables:
                move_boxes(table, points_to_pixels)
        return Loaded(example, check_page(example), None if _has_pages(picture) else picture)

    def holds_cropped_tables(self) -> bool:
        """Whether each of a sample of the images shows one table with its cells, and little else."""
        numbers = np.unique(np.linspace(0, len(self._files) - 1, SAMPLED_FILES).round().astype(int))
        return all(_is_cropped_table(*self._files[number]) for number in numbers.tolist())


def _is_cropped_table(path: Path, picture: Path) -> bool:
    try:
        label = read_label_file(path)
        tables = label.tables()
        if len(tables) != 1 or label.tolerated or not tables[0].cells:
            return False
        if tables[0].box is None:
            return True
        if is_pdf(picture):
            return False
        image = read_page(picture, tables[0].page, label.origin)
    except InputError:
        return True  # it tells nothing, and is reported as a table
    return bool(areas(np.array(tables[0].box)) > CROPPED_TABLE_SHARE * image.size)


def _labelled_pages(label: LabelFile, picture: Path) -> TablesOfPage:
    """Extraction reads every page, but whoever writes a label may have looked at a few."""
    tables: TablesOfPage = defaultdict(list)
    for position, entry in enumerate(label.entries):
        for part, page in enumerate(pages_of(entry)):
            tables[page].append((position, part > 0))
    named = {*tables, *(page for page, _ in label.tolerated)}
    if label.pages is not None:
        named.update(label.pages)
    elif not named or (label.is_result and not any(map(_continues_on_unknown_pages, label.entries))):
        named.update(range(1, _page_count(picture) + 1))
    return {page: tables[page] for page in sorted(named)}


def _continues_on_unknown_pages(entry: object) -> bool:
    """Release 0.2.0 gave the later rows of a joined table neither a page nor boxes."""
    cells = entry.get("cells") if isinstance(entry, dict) else None
    last = cells[-1] if isinstance(cells, list) and cells else None
    return isinstance(last, dict) and "confidence" in last and "box" not in last


def _has_pages(picture: Path) -> bool:
    return picture.suffix.lower() in _PAGED_SUFFIXES


def _page_count(picture: Path) -> int:
    try:
        if not is_pdf(picture):
            return count_pages(picture) if _has_pages(picture) else 1
        from tablegraph_data.pdf import PdfFile  # slow to load, and most sets have no PDF

        with closing(PdfFile(picture)) as file:
            return file.page_count
    except InputError:
        return 1  # reading that page says what is wrong


@lru_cache(maxsize=1)  # the pages of a long document come one after another
def _paged_label(path: Path, picture: Path, stamp: object) -> tuple[LabelFile, TablesOfPage]:
    label = read_label_file(path)
    return label, _labelled_pages(label, picture)
