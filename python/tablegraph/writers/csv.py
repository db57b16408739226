"""CSV that a spreadsheet can open without running any of it."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator

from tablegraph.writers.document import DocumentTables
from tablegraph.writers.grid import text_rows
from tablegraph_data.table import Table

# Spreadsheets in many countries also split a line at semicolons and tabs.
_FORMULA_START = re.compile(r"(?:^\s*|(?<=[;\t\r\n]))[-+=@－＋＝＠][^;\t\r\n]*")
_ONLY_SIGNS = re.compile(r"[-+=@－＋＝＠–—/.*\s]+")
_SIGNED_FIGURE = re.compile(
    r"""
    \s* [-+－＋] \ ? (?: [$€£¥] \ ? )? \.? \d
    (?: [\w\s.,%‰°±$€£¥†‡'’–−()\[\]]    # more figures, units and brackets, but no operator
      | (?<= [eE(\[] ) [-+] (?= \.? \d )    # -1e-5, -0.5 (-0.9, -0.1), -3 to -1
      | (?: (?<= ,\  ) | (?<= to\  ) ) [-+] (?= \.? \d )
    )*
    \** \s*                              # marks of significance
    """,
    re.VERBOSE,
)
_CALL = re.compile(r"[A-Za-z]\w*\(")


def _defused(match: re.Match[str]) -> str:
    text = match[0]
    is_harmless = _ONLY_SIGNS.fullmatch(text) or (_SIGNED_FIGURE.fullmatch(text) and not _CALL.search(text))
    return text if is_harmless else "'" + text


def rows_to_csv(rows: Iterable[Iterable[str]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    buffer = io.StringIO()
    defused = ([_FORMULA_START.sub(_defused, text) for text in row] for row in rows)
    csv.writer(buffer, lineterminator="\n").writerows(defused)
    return buffer.getvalue()


def table_to_csv(table: Table) -> str:
    """The grid alone, without caption or notes."""
    return rows_to_csv(text_rows(table))


def csv_text(document: DocumentTables) -> Iterator[str]:
    """Where there are several tables, a comment line heads each."""
    for number, table in enumerate(document.tables, 1):
        if len(document.tables) > 1:
            yield "\n" * (number > 1) + f"# Table {number} (page {table.page})\n"
        yield table_to_csv(table)
