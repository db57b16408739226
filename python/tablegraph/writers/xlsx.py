"""Excel workbooks: a sheet a table, with merged cells, bold headers and plain numbers as numbers."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cache
from typing import IO

from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from tablegraph.writers.grid import title
from tablegraph_data.errors import InputError
from tablegraph_data.table import Table

_EXACT_DIGITS = 15  # Excel rounds longer numbers, such as those of accounts
_LONGEST_TEXT = 32_767
_MOST_COLUMNS = 16_384
_WIDEST_COLUMN = 60  # characters; longer text wraps

_NUMBER = re.compile(r"[-−+]?(?P<whole>0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+|(?=\.))(?:\.(?P<decimals>\d+))?", re.ASCII)
# Figures that can be read in one convention only: 12.5 or 1,234.567, against 12,5 or 1.234,567.
_ONE_CONVENTION = r"""\D? (?: \d+ {point} (?: \d\d? | \d{{4,}} )
                            | 0 {point} \d+
                            | \d{{1,3}} (?: {group} \d\d\d )+ (?: {point} \d+ | {group} \d\d\d )
                          ) \D{{0,2}}"""
_SHOWS_DECIMAL_POINT = re.compile(_ONE_CONVENTION.format(point=r"\.", group=","), re.VERBOSE)
_SHOWS_DECIMAL_COMMA = re.compile(_ONE_CONVENTION.format(point=",", group=r"\."), re.VERBOSE)

Style = Callable[[bool, str], Format]  # from whether the cell is a header, and its number format


def write_workbook(tables: Iterable[Table], file: IO[bytes]) -> None:
    workbook = Workbook(file, {"in_memory": True})
    workbook.set_properties({"created": datetime(2000, 1, 1)})  # the same tables then give the same bytes

    @cache
    def style(header: bool, number_format: str) -> Format:
        return workbook.add_format({"bold": header, "num_format": number_format, "valign": "top", "text_wrap": True})

    for number, table in enumerate(tables, 1):
        _check_fits(table)
        _write_sheet(workbook.add_worksheet(title(number, table)), table, style)
    workbook.close()


def _check_fits(table: Table) -> None:
    if table.shape[1] > _MOST_COLUMNS or any(len(cell.text) > _LONGEST_TEXT for cell in table.cells):
        raise InputError(
            f"a table on page {table.page} is past Excel's limits of {_MOST_COLUMNS:,} columns and "
            f"{_LONGEST_TEXT:,} characters a cell. Choose another format."
        )


def _write_sheet(sheet: Worksheet, table: Table, style: Style) -> None:
    has_decimal_commas = _has_decimal_commas(table)
    widths = [6] * table.shape[1]
    for cell in table.cells:
        number = _plain_number(cell.text, has_decimal_commas)
        # Text is formatted as text, or editing the cell would turn it into a formula or a date.
        look = style(bool(cell.header), number[1] if number else "@")
        if cell.rowspan > 1 or cell.colspan > 1:
            sheet.merge_range(cell.row, cell.col, cell.row + cell.rowspan - 1, cell.col + cell.colspan - 1, "", look)
        for col in range(cell.col, cell.col + cell.colspan):
            widths[col] = max(widths[col], len(cell.text) // cell.colspan)
        if number:
            sheet.write_number(cell.row, cell.col, number[0], look)
        elif cell.text.startswith("<r>"):  # XlsxWriter would take it for its own markup and not escape it
            sheet.write_rich_string(cell.row, cell.col, cell.text[0], look, cell.text[1:], look)
        elif cell.text:
            sheet.write_string(cell.row, cell.col, cell.text, look)
    for col, width in enumerate(widths):
        sheet.set_column(col, col, min(width, _WIDEST_COLUMN) + 3)


def _has_decimal_commas(table: Table) -> bool:
    texts = [cell.text for cell in table.cells]
    commas = sum(1 for text in texts if _SHOWS_DECIMAL_COMMA.fullmatch(text))
    return commas > 0 and commas >= sum(1 for text in texts if _SHOWS_DECIMAL_POINT.fullmatch(text))


def _plain_number(text: str, has_decimal_commas: bool) -> tuple[float, str] | None:
    """The value and the number format that shows it as printed, or None for what must stay text."""
    match = _NUMBER.fullmatch(text)
    if not match or not 0 < sum(map(str.isdigit, text)) <= _EXACT_DIGITS:
        return None
    whole, decimals = match["whole"], match["decimals"]
    if has_decimal_commas and (decimals or "," in whole):  # 1.234 may be over a thousand here
        return None
    value = float(text.replace(",", "").replace("−", "-"))
    is_phone_number = text[0] == "+" and len(whole) > 6 and whole.isdigit()
    if is_phone_number or (value == 0 and text[0] in "-−"):  # Excel has no negative zero
        return None
    pattern = "#,##0" if "," in whole else "0" if whole else "#"
    if decimals:
        pattern += "." + "0" * len(decimals)
    return value, f"+{pattern};-{pattern}" if text[0] == "+" else pattern
