"""The tables of labelled images and PDFs, each cut out of its page."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from tablegraph_data.cache import file_stamp
from tablegraph_data.checks import checked
from tablegraph_data.cropping import crop_to_table, move_boxes
from tablegraph_data.json_files import read_label_bytes
from tablegraph_data.label_schema import LabelFile, read_label_file
from tablegraph_data.loaded import Loaded
from tablegraph_data.problems import DataError, unusable
from tablegraph_data.sources.labelled import (
    CHANGED,
    CROPPED_TABLE_SHARE,
    LabelledPart,
    is_pdf,
    pages_of,
    points_to_pixels,
    read_page,
)
from tablegraph_data.table import Example, Image

_FIRST_CELL = re.compile(rb'"cells"\s*:\s*\[\s*\{')


class LabelledTables(LabelledPart):
    """Each table with cells is an example, and so is each later page's part of a joined one."""

    def _count(self, label: Path, picture: Path) -> int:
        content = read_label_bytes(label).lower()
        if content.count(b'"cells"') == 1 and content.count(b'"page"') <= 1 and _FIRST_CELL.search(content):
            return 1  # by far the commonest case, which is worth not parsing
        return len(_table_places(read_label_file(label)))

    def load(self, number: int) -> Loaded[Example]:
        path, picture, number, count = self._locate(number)
        label, places = _indexed_label(path, file_stamp(path))
        if len(places) != count:
            label.tables()  # a bad table without cells may not have been counted
            raise unusable(path, "tables", f"{count} tables", str(len(places)), CHANGED)
        position, later_page = places[number]
        origin = label.origin_of(position) + (f", page {later_page}" if later_page else "")
        table = label.table_on_page(position, later_page)
        is_shared = count > 1 or len(label.entries) > 1
        image = _shared_page(picture, table.page, origin) if is_shared else read_page(picture, table.page, origin)
        if is_pdf(picture):
            move_boxes(table, points_to_pixels)
        loaded = checked(Example(image, table, origin), picture, may_be_edited=True)
        if is_shared or table.box is not None:
            crop_to_table(loaded.example, 1.0 if is_shared else CROPPED_TABLE_SHARE)
        if loaded.example.image is not image or table.page != 1:
            loaded.image_file = None
        return loaded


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
        for page in (None, *pages_of(entry)[1:])
    ]


# The examples of a long document come one after another, and would each parse all of it again.
@lru_cache(maxsize=1)
def _indexed_label(path: Path, stamp: object) -> tuple[LabelFile, list[tuple[int, int | None]]]:
    label = read_label_file(path)
    return label, _table_places(label)


def _shared_page(picture: Path, page: int, origin: str) -> Image:
    try:
        return _last_page(picture, page, file_stamp(picture))
    except DataError as error:
        raise DataError(*(replace(problem, origin=origin) for problem in error.problems)) from None


@lru_cache(maxsize=1)
def _last_page(picture: Path, page: int, stamp: object) -> Image:
    return read_page(picture, page, str(picture))
