"""Paints what lies behind the text: fills and rules."""

from __future__ import annotations

import numpy as np

from tablegraph_data.generator.conventions import head_rule_row, shown_spans
from tablegraph_data.generator.draft import Draft
from tablegraph_data.generator.layout import Layout
from tablegraph_data.generator.look import Look
from tablegraph_data.table import Image

DARK = 128  # fills below this shade take light text
_DASHES = {"dashed": (6, 4), "dotted": (3, 1)}  # period and ink, in rule widths


def row_fills(draft: Draft, look: Look) -> list[int]:
    fills = []
    for row in range(draft.rows):
        if row < draft.header_rows:
            fills.append(look.head_fill)
        elif look.body_fill < DARK:
            fills.append(look.body_fill)
        elif row in draft.sections and look.section_fill < 255:
            fills.append(look.section_fill)
        else:
            striped = look.stripe_fill < 255 and (row - draft.header_rows + look.size) % 2
            fills.append(look.stripe_fill if striped else look.body_fill)
    return fills


class Backdrop:
    """Paints on `page`, where the table's top left corner is at `left`, `top`."""

    def __init__(self, page: Image, left: int, top: int, draft: Draft, look: Look, layout: Layout) -> None:
        self.page, self.draft, self.look, self.layout = page, draft, look, layout
        self.left, self.top = left, top
        self.xs, self.ys = [x + left for x in layout.xs], [y + top for y in layout.ys]
        has_room = look.row_gap > 0.25 and look.column_gap > 0.7
        self.width = max(1, round(look.size / 15 * (look.rule_weight if has_room else 1)))
        self.fills = row_fills(draft, look)
        self.spans = shown_spans(draft, look, layout)

    def paint(self) -> None:
        page, xs, ys, look = self.page, self.xs, self.ys, self.look
        for row, fill in enumerate(self.fills):
            if fill < 255:
                page[ys[row] : ys[row + 1], xs[0] : xs[-1]] = fill
        self._inner_rules()
        self._clear_merged_cells()
        if look.column_fill < 255 and min(self.fills) >= DARK:
            col = min(look.size % 2, self.draft.cols - 1)
            column = page[ys[0] : ys[-1], xs[col] : xs[col + 1]]
            np.minimum(column, look.column_fill, out=column)
        self._short_rules()
        self._frame()
        if look.open_sums and self.draft.sums_corner and look.body_fill >= DARK:
            row, col = self.draft.sums_corner
            page[ys[row] + self.width : ys[-1] + 2 * self.width, xs[0] : xs[col]] = 255

    def _stroke(self, strip: Image, pattern: str) -> None:
        """`strip` is [across, along]."""
        if pattern == "solid":
            strip[:] = self.look.rule_shade
            return
        period, ink = _DASHES[pattern]
        for offset in range(ink * self.width):
            strip[:, offset :: period * self.width] = self.look.rule_shade

    def _across(self, y: int, start: int, stop: int, weight: str = "thin") -> None:
        width = self.width
        thickness = width * (2 if weight == "thick" else 1)
        self._stroke(self.page[y + width - thickness : y + width, start:stop], self.look.rule_pattern)
        if weight == "double":
            self._stroke(self.page[y - 2 * width : y - width, start:stop], self.look.rule_pattern)

    def _down(self, x: int, start: int, stop: int) -> None:
        self._stroke(self.page[start : stop + self.width, x : x + self.width].T, self.look.rule_pattern)

    def _inner_rules(self) -> None:
        draft, look, ruling, xs, ys = self.draft, self.look, self.look.ruling, self.xs, self.ys
        head = head_rule_row(draft, look)
        for row in range(1, draft.rows):
            if row == head:
                ruled = False  # drawn later, so that clearing a merged cell leaves all of its weight
            elif row < head:
                ruled = ruling.levels == "full"
            else:
                starts_group = ruling.rows == "groups" and row in draft.group_starts and row > draft.header_rows
                ruled = ruling.rows == "all" or starts_group or (row in draft.totals and look.total_rules == "full")
                ruled = ruled and not (look.open_sections and not ruling.columns and row - 1 in draft.sections)
            if ruled:
                is_open = look.open_stub and ruling.columns and not draft.group_starts and row > head
                self._across(ys[row], xs[1 if is_open else 0], xs[-1])
        cols = set(range(1, draft.cols)) if ruling.columns in ("all", "head") else {1} if ruling.columns else set()
        if ruling.columns == "groups":
            spanners = [entry for entry in draft.entries if entry.row == 0 and entry.colspan > 1]
            cols.update(col for entry in spanners for col in (entry.col, entry.col + entry.colspan))
        bottom = ys[head if ruling.columns == "head" else -1]
        for col in cols - {0, draft.cols}:
            self._down(xs[col], ys[0], bottom)

    def _clear_merged_cells(self) -> None:
        xs, ys, width = self.xs, self.ys, self.width
        for rows, cols in self.spans:
            if len(rows) > 1 or len(cols) > 1:
                inside = self.page[:, xs[cols.start] + width : xs[cols.stop]]
                inside[ys[rows.start] + width : ys[rows.stop]] = self.fills[rows.start]
                if self.look.striped_groups and self.look.ruling.rows != "all" and rows.start >= self.draft.header_rows:
                    for row in rows[1:]:
                        inside[ys[row] : ys[row + 1]] = self.fills[row]

    def _short_rules(self) -> None:
        draft, look, ruling, xs, ys = self.draft, self.look, self.look.ruling, self.xs, self.ys
        reach = min(look.size % 3 * 2, max(0, round(look.column_gap * look.size / 2) - 3))  # beyond the text
        starts = [self.left + left - reach for left in self.layout.lefts]
        stops = [self.left + right + reach for right in self.layout.rights]
        head = head_rule_row(draft, look)
        if ruling.head == "full" and 0 < head < draft.rows:
            self._across(ys[head], xs[0], xs[-1], look.major_rules if look.size % 2 else "thin")
        for index, entry in enumerate(draft.entries):
            if entry.row >= head:
                break
            end = entry.row + entry.rowspan - entry.spare_rows
            if not entry.text:
                continue
            if ruling.levels == "spans" if end < head else ruling.head == "columns":
                self._across(ys[end] - self.width, starts[entry.col], stops[entry.col + entry.colspan - 1])
            elif end == head and ruling.head == "words":
                self._underline(index)
        if look.total_rules != "values" or ruling.rows == "all" or ruling.columns == "all":
            return
        for row in draft.totals:
            for col in np.flatnonzero(self.layout.numeric):
                self._across(ys[row], starts[col], stops[col])
                if row + 1 == draft.rows or row + 1 in draft.group_starts:
                    self._across(ys[row + 1], starts[col], stops[col], "double")

    def _underline(self, entry: int) -> None:
        words = [word for word in self.layout.words if word.entry == entry and not word.turned]
        if words:
            y = self.top + words[-1].y + self.layout.face.baseline + 2 * self.width
            right = max(word.x + word.stamp.width for word in words)
            self._across(y, self.left + min(word.x for word in words), self.left + right)

    def _frame(self) -> None:
        xs, ys, frame = self.xs, self.ys, self.look.ruling.frame
        for edge, y in (("t", ys[0]), ("b", ys[-1] + self.width * (self.look.major_rules == "double"))):
            if edge in frame:
                self._across(y, xs[0], xs[-1], self.look.major_rules)
        for edge, x in (("l", xs[0]), ("r", xs[-1])):
            if edge in frame:
                self._down(x, ys[0], ys[-1])
