"""Which cells of a table are numbers. XLSX, Parquet and pandas all ask here."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from tablegraph.writers.brackets import find_asides
from tablegraph.writers.decimal_mark import FEWEST_VOTES, Votes, column_votes, settled_mark, table_votes, text_votes
from tablegraph.writers.document import DocumentTables
from tablegraph.writers.figures import Number, figures_of
from tablegraph.writers.grid import Slot, header_row_count, text_rows
from tablegraph_data.table import Cell, Table

Value = str | int | float | None

_NOTHING = re.compile(r"[$£€¥₹]? ?[-−–—]{0,3} ?%?")  # an empty cell, or the dash that stands for none


@dataclass
class Numbers:
    """A table's numbers, and the cells that a reader might have expected among them."""

    by_slot: dict[Slot, Number] = field(default_factory=dict)
    undecided: list[Cell] = field(default_factory=list)  # figures whose decimal mark nothing tells; they stay text
    asides: list[Cell] = field(default_factory=list)  # bracketed figures that are not known to be negative
    strays: list[Cell] = field(default_factory=list)  # other text with digits, such as 310⁴, in a column of numbers


def find_numbers(table: Table, document: DocumentTables) -> Numbers:
    """The table's numbers, under the decimal mark that was given, or else the one that its document shows."""
    names = _names_in_digits(table)
    figures = [(cell, figure) for cell, figure in figures_of(table) if (cell.row, cell.col) not in names]
    own, in_table = column_votes(figures), table_votes(table, figures)
    asides = find_asides(table, figures)
    marks = {
        col: document.decimal or settled_mark(_scopes(own[col], in_table, document))
        for col in {cell.col for cell, figure in figures if figure.is_ambiguous or document.decimal}
    }
    usual_mark = settled_mark([in_table])

    numbers = Numbers()
    for cell, figure in figures:
        if (cell.row, cell.col) in asides:
            numbers.asides.append(cell)
            continue
        mark = marks.get(cell.col)
        if not mark and figure.is_ambiguous:
            numbers.undecided.append(cell)
            continue
        if not mark:
            mark = next(iter(figure.readings))
            if usual_mark and own[cell.col][mark] < FEWEST_VOTES:  # a lone 1,23 among points is a list, or misread
                mark = usual_mark
        if mark in figure.readings:
            numbers.by_slot[cell.row, cell.col] = figure.readings[mark]
        else:
            numbers.strays.append(cell)
    numbers.strays += _strays(table, {(cell.row, cell.col) for cell, _ in figures})
    return numbers


def value_rows(table: Table, numbers: Numbers) -> list[list[Value]]:
    """The grid with its numbers as Python's own. In a column that has any, an empty cell or a lone dash is None."""
    header_rows = header_row_count(table)
    has_numbers = {col for row, col in numbers.by_slot if row >= header_rows}

    def value(row: int, col: int, text: str) -> Value:
        if number := numbers.by_slot.get((row, col)):
            return int(number.value) if number.is_whole else float(number.value)
        return None if col in has_numbers and stands_for_nothing(text) else text

    return [[value(row, col, text) for col, text in enumerate(texts)] for row, texts in enumerate(text_rows(table))]


def stands_for_nothing(text: str) -> bool:
    """Whether it is empty, or a dash with at most a unit."""
    return bool(_NOTHING.fullmatch(text))


def _scopes(in_column: Votes, in_table: Votes, document: DocumentTables) -> Iterator[Votes]:
    yield in_column
    yield in_table | in_column
    if document.votes is None:
        document.votes = _document_votes(document)
    yield document.votes | in_table | in_column


def _document_votes(document: DocumentTables) -> Votes:
    votes: Votes = sum((table_votes(table, figures_of(table)) for table in document.tables), Counter())
    return sum(map(text_votes, document.running_text()), votes) if votes.total() < FEWEST_VOTES else votes


def _strays(table: Table, figures: set[Slot]) -> list[Cell]:
    body = (cell for cell in table.cells if not cell.header and not stands_for_nothing(cell.text))
    texts = [cell for cell in body if (cell.row, cell.col) not in figures]
    mostly_figures = Counter(col for _, col in figures) - Counter(cell.col for cell in texts)
    return [cell for cell in texts if cell.col in mostly_figures and re.search("[0-9]", cell.text)]


def _names_in_digits(table: Table) -> set[Slot]:
    """Cells that would pass for numbers on their own, but not where they stand."""
    columns = defaultdict(list)
    for cell in table.cells:
        if cell.text and not cell.header:
            columns[cell.col].append(cell)
    names = []
    for cells in columns.values():  # beside 02134, 90210 is a code too
        if all(cell.text.isdigit() for cell in cells) and any(re.match("0.", cell.text) for cell in cells):
            names += cells
    # Brackets are no minus round the number of a column or an item.
    labels = (cell for cell in table.cells if cell.header or (cell.col == 0 and len(columns) > 1))
    names += [cell for cell in labels if re.fullmatch(r"\([0-9]{1,2}\)", cell.text)]
    return {(cell.row, cell.col) for cell in names}
