"""A table's content and structure, before it has a look."""

from __future__ import annotations

from dataclasses import dataclass, field

# Raised and lowered characters travel in private-use code points, so that a word stays one string.
RAISED, LOWERED = 0xE000, 0xE100
_TO_RAISED = {code: RAISED + code for code in range(33, 127)}
_TO_LOWERED = {code: LOWERED + code for code in range(33, 127)}
_TO_PLAIN = {shifted: code for table in (_TO_RAISED, _TO_LOWERED) for code, shifted in table.items()}


def raised(text: str) -> str:
    return text.translate(_TO_RAISED)


def lowered(text: str) -> str:
    return text.translate(_TO_LOWERED)


def plain(text: str) -> str:
    return text if text.isascii() else text.translate(_TO_PLAIN)


@dataclass(slots=True)
class Entry:
    row: int
    col: int
    text: str  # a newline starts a paragraph; empty for a merged blank area
    rowspan: int = 1
    colspan: int = 1
    indent: int = 0
    spare_rows: int = 0  # the last rows of its span, which its text stays above


@dataclass
class Draft:
    cols: int
    entries: list[Entry] = field(default_factory=list)
    rows: int = 0
    header_rows: int = 0
    has_unit_row: bool = False  # the last header row is a note such as "(in millions)"
    sections: set[int] = field(default_factory=set)  # rows that hold only a title
    panels: set[int] = field(default_factory=set)  # rows that hold only a title over the value columns
    totals: set[int] = field(default_factory=set)
    group_starts: set[int] = field(default_factory=set)
    sums_corner: tuple[int, int] | None = None  # the first row and column of sums that use only the last columns

    def add_row(self, texts: list[str], indent: int = 0) -> None:
        row = self.rows
        self.entries += [Entry(row, col, text, indent=0 if col else indent) for col, text in enumerate(texts) if text]
        self.rows += 1

    def add_section(self, title: str, indent: int = 0) -> None:
        self.sections.add(self.rows)
        self.group_starts.add(self.rows)
        self.add_row([title], indent)

    def taken_slots(self, rows: int) -> set[tuple[int, int]]:
        """The slots that entries starting in the first `rows` rows cover."""
        return {
            (row, col)
            for entry in self.entries
            if entry.row < rows
            for row in range(entry.row, entry.row + entry.rowspan)
            for col in range(entry.col, entry.col + entry.colspan)
        }
