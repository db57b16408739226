"""Whether (45.2) is a negative amount, as in accounts, or an aside, such as a percentage or a standard error.

Among plain figures it is negative. A whole column of them, or a whole row with no label, needs evidence of accounts.
"""

from __future__ import annotations

import re
from collections import defaultdict
from decimal import Decimal

from tablegraph.options import DECIMAL_MARKS
from tablegraph.writers.figures import Figure, Figures
from tablegraph.writers.grid import Slot, column_names, header_row_count
from tablegraph_data.table import Cell, Table

NEARLY_ALL = 0.75  # of a column; its total may have no brackets, or OCR may have lost some

_STATISTIC = re.compile(
    r"\b(?:S[ED]M?|CI|IQR)\b"
    r"|(?i:\(s[ed]\)|\bs\. ?[ed]\b|\b(?:std|standard)\.? ?(?:err|dev)|\b[tzp][- ]?(?:stat|value|ratio))"
)
_PERCENTAGE = re.compile(r"(?i)%|\bper ?cent")
_OUTGOING = re.compile(
    r"(?i)\b(?:costs?|expenses?|expenditures?|loss(?:es)?|deductions?|deficits?|outflows?|payments?|liabilities"
    r"|depreciation|amorti[sz]ation|impairments?)\b"
)


def find_asides(table: Table, figures: Figures) -> set[Slot]:
    """The bracketed figures that must stay text, as their brackets mean no minus, or nothing shows that they do."""
    bracketed = {(cell.row, cell.col): cell for cell, figure in figures if figure.is_bracketed}
    if not bracketed:
        return set()
    first_row = header_row_count(table)
    body = {(cell.row, cell.col): figure for cell, figure in figures if cell.row >= first_row}
    headings = column_names(table) or [""] * table.shape[1]
    columns, rows = _bracketed_columns(body), _bracketed_rows(table, body)

    # A column that has minus signs does not also write them as brackets.
    signed = {col for (_, col), figure in body.items() if figure.is_negative and not figure.is_bracketed}
    statistics = {col for col in columns if _STATISTIC.search(headings[col])}
    # Errors stand under each row of estimates, whereas a lone row with no label may be a subtotal.
    errors = {row for row, label in rows.items() if label or rows.keys() & {row - 2, row + 2}}
    asides = {(row, col) for row, col in bracketed if row in errors or col in signed or col in statistics}

    in_body = [(row, col) for row, col in bracketed if row >= first_row and (row, col) not in asides]
    doubtful = {(row, col) for row, col in in_body if row in rows or col in columns}
    has_negatives = any(slot not in doubtful or _is_accountants(bracketed[slot], body[slot]) for slot in in_body)
    if has_negatives or _rows_add_up(body, {row for row, _ in doubtful}):
        return asides
    outgoings = _columns_of_outgoings(table, body, headings)
    return asides | {(row, col) for row, col in doubtful if col not in outgoings or col not in columns}


def _bracketed_columns(body: dict[Slot, Figure]) -> set[int]:
    """Those in which all figures are, or nearly all and each beside a plain one."""
    columns = defaultdict(list)
    for (row, col), figure in body.items():
        left = body.get((row, col - 1))
        columns[col].append((figure.is_bracketed, figure.is_bracketed and left is not None and not left.is_bracketed))
    return {
        col
        for col, flags in columns.items()
        if all(is_bracketed for is_bracketed, _ in flags)
        or sum(is_beside_plain for _, is_beside_plain in flags) >= NEARLY_ALL * len(flags)
    }


def _bracketed_rows(table: Table, body: dict[Slot, Figure]) -> dict[int, str]:
    """The label of each row whose figures all are, if it has none of its own or one that names a statistic."""
    if table.shape[1] == 1:
        return {}
    texts = {(cell.row, cell.col): cell.text for cell in table.cells}
    labels: dict[int, str] = defaultdict(str)
    for (row, col), text in texts.items():
        # With spans filled, the label of an estimate stands again beside its error.
        is_second_of_two = [texts.get((row + step, col)) == text for step in (-2, -1, 1)] == [False, True, False]
        if (row, col) not in body and not is_second_of_two and any(map(str.isalpha, text)):
            labels[row] += " " + text
    rows = {row for row, _ in body} - {row for (row, _), figure in body.items() if not figure.is_bracketed}
    return {row: labels[row] for row in rows if not labels[row] or _STATISTIC.search(labels[row])}


def _is_accountants(cell: Cell, figure: Figure) -> bool:
    """As $(12) and (12)% are."""
    return bool(figure.unit) and (figure.unit != "%" or cell.text.rstrip().endswith("%"))


def _rows_add_up(body: dict[Slot, Figure], rows: set[int]) -> bool:
    """Whether most of these rows have a sum such as 140, (90), 50."""
    lines = defaultdict(list)
    for (row, _), figure in sorted(body.items()):
        if row in rows:
            lines[row].append(figure)
    return 2 * sum(any(_has_sum(line, mark) for mark in DECIMAL_MARKS) for line in lines.values()) > len(rows)


def _has_sum(line: list[Figure], mark: str) -> bool:
    """Whether a figure is the sum of two or more just before it, of which one is negative by its brackets."""
    totals = [Decimal()]  # of the figures before each place
    last_bracketed = -1
    for place, figure in enumerate(line):
        if mark not in figure.readings:
            return False
        value = figure.readings[mark].value
        latest_start = min(last_bracketed, place - 2)
        if latest_start >= 0 and totals[-1] - value in totals[: latest_start + 1]:
            return True
        totals.append(totals[-1] + value)
        last_bracketed = place if figure.is_bracketed and value else last_bracketed
    return False


def _columns_of_outgoings(table: Table, body: dict[Slot, Figure], headings: list[str]) -> set[int]:
    """Those whose own heading says so. With no plain figure to be an aside to, any text of the table may say it."""
    if all(figure.is_bracketed for figure in body.values()):
        text = " ".join([table.caption or "", *(cell.text for cell in table.cells)])
        return set(range(len(headings))) if _OUTGOING.search(text) and not _PERCENTAGE.search(text) else set()
    lowest = {cell.col: cell for cell in sorted(table.cells, key=lambda cell: cell.row) if cell.header and cell.text}
    return {
        col
        for col, cell in lowest.items()
        if cell.colspan == 1
        and headings.count(headings[col]) == 1
        and _OUTGOING.search(cell.text)
        and not _PERCENTAGE.search(headings[col])
    }
