"""Tells whether a table goes on with the one on the page before, and how."""

from __future__ import annotations

import re
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from tablegraph.postprocess.captions import TABLE_WORD
from tablegraph.postprocess.matching_columns import matched_columns
from tablegraph_data.table import Table

Row = dict[int, str]  # the text of each filled cell, by its column

MOST_HEADER_ROWS = 6
FEWEST_SHARED_LABELS = 4
SHORTEST_MISREAD_WORD = 6  # letters; one wrong letter in a shorter word makes another word
USUALLY = 0.9  # of the rows

_CONTINUED = re.compile(
    r"(?i)\(?\b(?:continued|cont'?d|cont(?=[.)])|concluded|continuación|continua|suite|fortsetzung|vervolg|продолжение)"
    r"\b\.?(?: (?:from|on) (?:the )?\w+ page)?\)?|续"
)
_PAGE_NUMBER = re.compile(r"(?i)\b(?:page|seite|página) \d+(?: ?(?:of|von|de|sur|/) ?\d+)?")
_TABLE_NUMBER = re.compile(rf"(?i)^\W*{TABLE_WORD}\W*([A-Z]?[-.]?\d+(?:[-.]\d+)*[a-z]?|[IVX]+)\b")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_LOOK_ALIKE = str.maketrans("i1|0", "lllo")


@dataclass
class Continuation:
    """How a part fits onto the table so far."""

    repeated: int  # its leading rows that only repeat the header
    places: list[int]  # the column that each of its columns becomes
    earlier_places: list[int]  # the same for the table so far, which may lack a column that this part has
    is_row_split: bool  # its first row of data is the rest of the last row so far


def _rows(table: Table) -> list[Row]:
    rows: list[Row] = [{} for _ in range(table.shape[0])]
    for cell in sorted(table.cells, key=lambda cell: cell.col):
        if cell.text:
            rows[cell.row][cell.col] = cell.text
    return rows


def continuation(first: Table, widest: Table, last: Table, table: Table) -> Continuation | None:
    """None if `table` is a table of its own. The others are parts of the table so far, in the joined columns."""
    if table.page != last.page + 1 or not table.cells or _has_other_caption(first, table):
        return None
    head, before, rows = _rows(first), _rows(last), _rows(table)
    labels = _labels(rows)
    if len(set(labels)) >= FEWEST_SHARED_LABELS and labels == _labels(before):
        return None  # the next table of a series, with the same rows and other figures
    repeated = _repeated_rows(first, table, head, rows)
    if repeated is None or not (columns := matched_columns(widest, table, is_header_repeated=repeated > 0)):
        return None
    earlier_places, places = columns
    head, before = (_moved(part, earlier_places) for part in (head, before))
    rows, body = _moved(rows, places)[repeated:], before[_header_rows(last) if last is first else 0 :]
    has_tall_cell = any(cell.row == repeated and cell.rowspan > 1 for cell in table.cells)
    is_row_split = bool(body) and not has_tall_cell and _is_split(body[-1], rows[0], body[:-1] + rows[1:])
    header = head[: max(1, _header_rows(first))]
    if repeated or is_row_split or _is_data(rows[0], _header_rows(table) > 0, header, body + rows[1:]):
        return Continuation(repeated, places, earlier_places, is_row_split)
    return None


def _has_other_caption(first: Table, table: Table) -> bool:
    ours, theirs = (_PAGE_NUMBER.sub("", part.caption or "") for part in (first, table))
    our_number, their_number = (_TABLE_NUMBER.match(caption) for caption in (ours, theirs))
    if our_number and their_number:
        return our_number[1] != their_number[1]
    if _CONTINUED.search(theirs):
        return False
    return bool(their_number or (ours and theirs and not _is_same_text(ours, theirs)))


def _repeated_rows(first: Table, table: Table, head: list[Row], rows: list[Row]) -> int | None:
    """How many of the table's rows repeat the header of the first part. None if it has another header."""
    title = int(len(head[0]) == 1 and len(head) > 2 and not _is_repeat(head[0], rows[0]))  # on the first page only
    notice = int(len(rows[0]) == 1 and len(rows) > 2 and title + 1 < len(head) and _is_notice(rows[0], head[0]))
    pairs = list(zip(head[title:-1], rows[notice:-1], strict=False))[:MOST_HEADER_ROWS]
    same = next((index for index, pair in enumerate(pairs) if not _is_repeat(*pair)), len(pairs))
    ours, theirs = _header_rows(first) - title, _header_rows(table) - notice
    # A first body row that happens to be the same on both pages is data, and stays.
    same = min(same, max(1, ours, theirs))
    is_cut = any(cell.row < notice + same < cell.row + cell.rowspan for cell in table.cells)
    return None if is_cut or 0 < same < min(ours, theirs) else notice + same if same else 0


def _is_notice(row: Row, heading: Row) -> bool:
    return bool(_CONTINUED.search(" ".join(row.values()))) and not _is_repeat(heading, row)


def _is_repeat(header: Row, row: Row) -> bool:
    return bool(header) and _is_same_text(" ".join(header.values()), " ".join(row.values()))


def _is_same_text(first: str, second: str) -> bool:
    """But for what OCR misreads. "Imports" is not "Exports", and "Sales 2023" is not "Sales 2024"."""
    ours, theirs = (
        re.findall(r"[\w%$€£]+", _CONTINUED.sub("", text).casefold().translate(_LOOK_ALIKE)) for text in (first, second)
    )
    return "".join(ours) == "".join(theirs) or (len(ours) == len(theirs) and all(map(_is_same_word, ours, theirs)))


def _is_same_word(first: str, second: str) -> bool:
    may_be_misread = len(first) >= SHORTEST_MISREAD_WORD and (first + second).isalpha()
    return Levenshtein.distance(first, second) <= may_be_misread


def _is_data(row: Row, is_called_header: bool, header: list[Row], body: list[Row]) -> bool:
    """Whether a first row is data. The network tends to call any first row a header, so its content decides."""
    amounts = {column for other in body for column in _figures(other)} & row.keys()
    amounts = {
        column for column in amounts if _mostly([_is_figure(other[column]) for other in body if column in other])
    }
    if not amounts:
        return not is_called_header or any(other.get(column) == row[column] for other in body for column in row)
    headings = {column for other in header for column in _figures(other)}
    is_years = all(_YEAR.search(row[column]) for column in amounts & _figures(row))
    return bool(amounts & _figures(row) - headings) or not is_years


def _is_split(upper: Row, lower: Row, others: list[Row]) -> bool:
    """Whether two rows are the halves of one: each has what the other lacks, and the text runs on."""
    shared = upper.keys() & lower.keys()
    if not others or not shared or _figures(upper) & _figures(lower):
        return False
    required = {column for column in upper | lower if _mostly([column in row for row in others])}
    if required <= upper.keys() and required <= lower.keys():
        return False
    runs_on = any(
        lower[column][0].islower() and not any(row.get(column, "").islower() for row in others) for column in shared
    )
    # Words under figures are no rest of them, but the header of another table, with an empty corner.
    is_only_more_text = lower.keys() == shared and not _figures(lower) and not _figures(upper) & shared
    return runs_on or (0 in required - lower.keys() and is_only_more_text)


def _moved(rows: list[Row], places: list[int]) -> list[Row]:
    return [{places[column]: text for column, text in row.items()} for row in rows]


def _labels(rows: list[Row]) -> list[str]:
    return ["".join(next(iter(row.values()), "").casefold().split()) for row in rows]


def _header_rows(table: Table) -> int:
    return max((cell.row + cell.rowspan for cell in table.cells if cell.header), default=0)


def _is_figure(text: str) -> bool:
    return sum(map(str.isdigit, text)) > sum(map(str.isalpha, text))


def _figures(row: Row) -> set[int]:
    return {column for column, text in row.items() if _is_figure(text)}


def _mostly(flags: list[bool]) -> bool:
    return sum(flags) >= USUALLY * len(flags)
