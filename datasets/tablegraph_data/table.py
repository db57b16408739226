"""The one table type, shared by labels, training examples and results."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import product

import numpy as np
from numpy.typing import NDArray

Box = tuple[float, float, float, float]  # x0, y0, x1, y1 from the top left
Image = NDArray[np.uint8]  # [height, width], grey

LABEL_VERSION = 1  # of the file format that holds tables
MAX_WORDS = 50_000  # on a page or in a table


@dataclass(slots=True)
class Word:
    """A piece of text on one line, with its box: a word, or a phrase where OCR gives those."""

    text: str
    box: Box
    cell: int | None = None  # indexes Table.cells; None for a word that does not belong to the table
    confidence: float = 1.0  # of the text
    page: int | None = None  # where that is not its table's, as in a joined table


@dataclass(slots=True)
class Cell:
    """A rectangle of the grid. `row` and `col` are those of its top left slot, counted from 0."""

    row: int
    col: int
    rowspan: int = 1
    colspan: int = 1
    text: str = ""
    header: bool | None = None  # None where a label does not say
    box: Box | None = None
    confidence: float | None = None
    page: int | None = None  # where that is not its table's, as in a joined table

    def slots(self) -> list[tuple[int, int]]:
        """The row and column of each place in the grid that it covers."""
        return list(product(range(self.row, self.row + self.rowspan), range(self.col, self.col + self.colspan)))


@dataclass
class Table:
    """Cells that never overlap, and the words in and around them. `page` counts from 1."""

    cells: list[Cell] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    page: int = 1
    box: Box | None = None
    caption: str | None = None
    notes: str | None = None
    confidence: float | None = None  # that this is a table
    caption_box: Box | None = None
    notes_box: Box | None = None

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""
        return (
            max((cell.row + cell.rowspan for cell in self.cells), default=0),
            max((cell.col + cell.colspan for cell in self.cells), default=0),
        )


@dataclass
class Example:
    """A labelled table and the image that its boxes refer to."""

    image: Image
    table: Table
    origin: str = ""  # file and record, for messages
    repaired_boxes: int = 0  # word boxes that had to be clamped to the image
    category: int | None = None  # as the TIES paper numbers its kinds of table, where the data says


@dataclass
class PageExample:
    """A whole page and all of its tables, of which each has at least a box."""

    image: Image
    tables: list[Table]
    tolerated: list[Box] = field(default_factory=list)  # counts neither as table nor as background
    origin: str = ""  # file and record, for messages


def box_array(words: list[Word]) -> NDArray[np.float32]:
    """The words' boxes as [word, 4]."""
    return np.array([word.box for word in words], np.float32).reshape(-1, 4)
