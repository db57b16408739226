"""Excel workbooks, with numbers as numbers and doubtful cells marked: a sheet a table, or a sheet a header."""

from __future__ import annotations

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from tempfile import TemporaryDirectory
from typing import IO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from tablegraph.writers.document import DocumentTables
from tablegraph.writers.grid import is_unsure
from tablegraph.writers.numbers import find_numbers
from tablegraph.writers.spool import Spool
from tablegraph.writers.stacking import ORIGIN_COLUMNS, Block, blocks
from tablegraph_data.errors import InputError
from tablegraph_data.table import Cell, Table

MOST_ROWS = 1_048_576
_MOST_COLUMNS = 16_384
_LONGEST_TEXT = 32_767
_LONGEST_NAME = 31  # of a sheet
_NOT_IN_NAMES = re.compile(r"[\[\]:*?/\\'\s\x00-\x1f\U00010000-\U0010ffff]+")
_NARROWEST_COLUMN, _WIDEST_COLUMN, _COLUMN_MARGIN = 6, 60, 3  # characters; longer text wraps
_DOUBT_COLOUR = "#FFEB9C"
_MOST_COMMENTS = 10_000  # they are held in memory; further doubtful cells are only coloured
_TEXT = "@"  # the format without which editing a cell would turn it into a formula or a date


@dataclass(slots=True)
class _Entry:
    """What one cell of a sheet gets."""

    text: str
    value: float | None = None
    format: str = _TEXT
    is_header: bool = False
    doubt: str | None = None


class _Book:
    def __init__(self, workbook: Workbook) -> None:
        self._workbook = workbook
        self._names: Counter[str] = Counter(["history"])  # Excel keeps that name for itself
        self._comment_count = 0
        self.look = cache(self._look)

    def add_sheet(self, name: str) -> Worksheet:
        name = _NOT_IN_NAMES.sub(" ", name).strip()[:_LONGEST_NAME].strip() or "Table"
        free = name
        while free.lower() in self._names:
            self._names[name.lower()] += 1
            number = f" ({self._names[name.lower()]})"
            free = name[: _LONGEST_NAME - len(number)] + number
        self._names[free.lower()] = 1
        return self._workbook.add_worksheet(free)

    def write(self, sheet: Worksheet, row: int, col: int, entry: _Entry) -> None:
        look = self.look(entry.is_header, entry.format, bool(entry.doubt))
        if entry.value is not None:
            sheet.write_number(row, col, entry.value, look)
        elif entry.text.startswith("<r>"):  # XlsxWriter would take it for its own markup and not escape it
            sheet.write_rich_string(row, col, entry.text[0], look, entry.text[1:], look)
        elif entry.text:
            sheet.write_string(row, col, entry.text, look)
        elif entry.doubt:
            sheet.write_blank(row, col, None, look)
        if entry.doubt and self._comment_count < _MOST_COMMENTS:
            self._comment_count += 1
            sheet.write_comment(row, col, entry.doubt, {"author": "tablegraph"})

    def write_line(self, sheet: Worksheet, row: int, text: str, is_bold: bool) -> None:
        """Unwrapped, so that it runs on over the empty cells beside it."""
        look = self.look(is_bold, _TEXT, False, wraps=False)
        sheet.write_string(row, 0, " " * text.startswith("<r>") + text, look)

    def _look(self, is_bold: bool, number_format: str, is_doubtful: bool, wraps: bool = True) -> Format:
        look = {"bold": is_bold, "num_format": number_format, "valign": "top", "text_wrap": wraps}
        return self._workbook.add_format(look | {"bg_color": _DOUBT_COLOUR} if is_doubtful else look)


def write_workbook(document: DocumentTables, file: IO[bytes]) -> None:
    """The table starts at A1, where programs look for it, so its caption and notes stand below."""
    with _new_book(file, in_memory=True) as book:
        for place, table in document.placed_tables():
            sheet = book.add_sheet(table.caption or place)
            widths: Counter[int] = Counter()
            for cell, entry in _entries(table, document):
                if cell.rowspan > 1 or cell.colspan > 1:
                    look = book.look(entry.is_header, entry.format, bool(entry.doubt))
                    sheet.merge_range(cell.row, cell.col, *cell.slots()[-1], "", look)
                for col in range(cell.col, cell.col + cell.colspan):
                    widths[col] = max(widths[col], len(cell.text) // cell.colspan)
                book.write(sheet, cell.row, cell.col, entry)
            _set_widths(sheet, widths)
            lines = [(table.caption, True), *((line, False) for line in (table.notes or "").splitlines())]
            for row, (text, is_bold) in enumerate(filter(lambda line: line[0], lines), table.shape[0] + 1):
                book.write_line(sheet, row, text or "", is_bold)


def write_stacked_workbook(documents: Iterable[DocumentTables], file: IO[bytes]) -> None:
    """The rows wait on disk, and are then streamed into one sheet after another."""
    by_header: dict[tuple[str, ...], list[int]] = defaultdict(list)
    with closing(Spool[list[list[_Entry]]]()) as spool, TemporaryDirectory() as scratch:
        for block in blocks(documents):
            by_header[block.names].append(len(spool))
            spool.append(_stacked_rows(block))
        with _new_book(file, constant_memory=True, tmpdir=scratch, use_zip64=True) as book:
            for names, indices in by_header.items():
                rows = (row for index in indices for row in spool[index])
                for first in rows:  # what one sheet cannot hold goes on in the next
                    _write_stack(book, names, itertools.chain([first], itertools.islice(rows, MOST_ROWS - 2)))


@contextmanager
def _new_book(file: IO[bytes], **options: object) -> Iterator[_Book]:
    workbook = Workbook(file, options)
    workbook.set_properties({"created": datetime(2000, 1, 1)})  # the same tables then give the same bytes
    yield _Book(workbook)
    try:
        workbook.close()
    except FileCreateError as error:  # it wraps the OSError, such as that of a full disk
        raise error.args[0] from None


def _entries(table: Table, document: DocumentTables) -> Iterator[tuple[Cell, _Entry]]:
    column_count = table.shape[1] + len(ORIGIN_COLUMNS)
    if column_count > _MOST_COLUMNS or any(len(cell.text) > _LONGEST_TEXT for cell in table.cells):
        raise InputError(
            f"a table on page {table.page} is past Excel's limits of {_MOST_COLUMNS:,} columns and "
            f"{_LONGEST_TEXT:,} characters a cell. Choose another format."
        )
    numbers = find_numbers(table, document)
    undecided = {(cell.row, cell.col) for cell in numbers.undecided}
    for cell in table.cells:
        entry = _Entry(cell.text, is_header=bool(cell.header))
        if number := numbers.by_slot.get((cell.row, cell.col)):
            entry.value, entry.format = float(number.value), number.format
        if is_unsure(cell):
            entry.doubt = f"Unsure (confidence {cell.confidence:.2f}). Compare it with the page."
        elif (cell.row, cell.col) in undecided:
            entry.doubt = "Kept as text: nothing tells the decimal mark. --decimal settles it."
        yield cell, entry


def _stacked_rows(block: Block) -> list[list[_Entry]]:
    rows = [
        [_Entry(name), _Entry(str(page), page, "0"), _Entry(str(number), number, "0"), *[_Entry("")] * len(block.names)]
        for name, page, number in block.origins()
    ]
    for cell, entry in _entries(block.table, block.document):
        if cell.row >= block.first_row:
            rows[cell.row - block.first_row][len(ORIGIN_COLUMNS) + cell.col] = entry
    return rows


def _write_stack(book: _Book, names: tuple[str, ...], rows: Iterable[list[_Entry]]) -> None:
    sheet = book.add_sheet(", ".join(names))
    header = [_Entry(name, is_header=True) for name in ORIGIN_COLUMNS + names]
    widths: Counter[int] = Counter()
    for row, entries in enumerate(itertools.chain([header], rows)):
        for col, entry in enumerate(entries):
            widths[col] = max(widths[col], len(entry.text))
            book.write(sheet, row, col, entry)
    _set_widths(sheet, widths)
    sheet.freeze_panes(1, 0)
    sheet._opt_close()  # each streamed sheet holds a file open, and there may be thousands; the workbook reopens it


def _set_widths(sheet: Worksheet, widths: Counter[int]) -> None:
    for col, width in widths.items():
        sheet.set_column(col, col, min(max(width, _NARROWEST_COLUMN), _WIDEST_COLUMN) + _COLUMN_MARGIN)
