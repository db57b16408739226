"""Fits a table's layout to the room that a page gives it."""

from __future__ import annotations

from itertools import accumulate

import numpy as np

from tablegraph_data.generator.conventions import settle
from tablegraph_data.generator.draft import Draft
from tablegraph_data.generator.layout import Layout, lay_out
from tablegraph_data.generator.look import Look
from tablegraph_data.generator.pages import drafts
from tablegraph_data.generator.pages.area import Area
from tablegraph_data.generator.pages.pieces import CENTRE, LEFT, RIGHT

_MOST_SHRINKING = 1.12  # a table that is wider than this, in widths of its area, loses columns


def fitted(area: Area, draft: Draft, look: Look) -> Layout:
    """Lay the table out, and again with less space, fewer columns or fewer rows until it fits."""
    dice, house = area.dice, area.house
    family = house.family if look.font == house.font else dice.pick(house.stock.families[look.font])
    if area.width < 5 * look.size * draft.cols + 10 * look.size:
        _tighten(area, draft, look)
    if draft.cols > (most := max(2, int(area.width / look.size / 3.3) - 1)):
        drafts.cut_columns(draft, most)
    settle(draft, look)
    while True:
        layout = lay_out(dice, draft, look, family)
        before = draft.rows, draft.cols, _slack(draft, look)
        if layout.xs[-1] > _MOST_SHRINKING * area.width:
            drafts.cut_columns(draft, max(2, sum(x <= area.width + _slack(draft, look) for x in layout.xs) - 1))
            _tighten(area, draft, look)
        drafts.cut_rows(draft, max(2, sum(y <= area.height for y in layout.ys) - 1))
        if before == (draft.rows, draft.cols, _slack(draft, look)):
            return layout


def _slack(draft: Draft, look: Look) -> float:
    """About how much narrower `_tighten` makes a table, in pixels."""
    by_column = look.stretch * min(4, draft.cols) + look.cell_slack * draft.cols / 2
    return (by_column + look.stub_stretch + look.text_stretch) * look.size


def _tighten(area: Area, draft: Draft, look: Look) -> None:
    look.stretch = look.stub_stretch = look.text_stretch = look.cell_slack = 0
    look.column_gap, look.uneven = min(look.column_gap, 1.3), min(look.uneven, 0.6)
    look.text_width = min(look.text_width, max(11, 1.3 * area.width / look.size / draft.cols))


def widen(area: Area, draft: Draft, look: Look, layout: Layout) -> None:
    """Share the spare width out among the columns, as a word processor does."""
    dice, spare = area.house.habits("columns"), area.width - layout.xs[-1] - 2
    if spare <= 0:
        return
    widths = np.diff(layout.xs)
    weights = dice.pick((np.ones(draft.cols), widths, widths**3.0, widths.max() * 1.2 - widths))
    moves = [0, *accumulate(int(spare * weight / weights.sum()) for weight in weights)]
    names = [look.stub_align, *(look.number_align if numeric else look.text_align for numeric in layout.numeric[1:])]
    aligns = [{"left": LEFT, "centre": CENTRE, "point": CENTRE}.get(name, RIGHT) for name in names]
    shifts = [round(moves[col] + align * (moves[col + 1] - moves[col])) for col, align in enumerate(aligns)]
    by_entry = [
        (shifts[entry.col] + shifts[entry.col + entry.colspan - 1]) // 2 if entry.col else shifts[0]
        for entry in draft.entries
    ]
    layout.words = [word._replace(x=word.x + by_entry[word.entry]) for word in layout.words]
    layout.xs = [x + move for x, move in zip(layout.xs, moves, strict=True)]
    layout.lefts = [left + shift for left, shift in zip(layout.lefts, shifts, strict=True)]
    layout.rights = [right + shift for right, shift in zip(layout.rights, shifts, strict=True)]


def add_spaces(area: Area, draft: Draft, look: Look, layout: Layout, tall: bool) -> None:
    """Open empty spaces where rules hold the table together across them."""
    dice = area.dice
    if tall and look.ruling.columns == "all" and look.ruling.frame:
        _lengthen(draft, look, layout, round(max(0, area.height - layout.ys[-1]) * dice.uniform(0.4, 1)))
    elif (look.ruling.rows == "all" or "l" in look.ruling.frame) and draft.rows > 3 and dice.chance(0.15):
        for _ in range(dice.between(1, 3)):  # tall cells, or a blank band within the frame
            extra = min(area.ems(2, 9), max(0, area.height - layout.ys[-1]))
            _open_space(draft, layout, dice.between(min(draft.header_rows + 1, draft.rows), draft.rows), extra)


def _lengthen(draft: Draft, look: Look, layout: Layout, extra: int) -> None:
    """Open an empty space above the totals, or else under the last row, where a grid goes on in empty rows."""
    row = max(draft.group_starts) if draft.totals and draft.group_starts else draft.rows
    if row == draft.rows and look.ruling.rows == "all":
        pitch = int(np.diff(layout.ys[draft.header_rows :]).min())
        layout.ys += range(layout.ys[-1] + pitch, layout.ys[-1] + extra, pitch)
        draft.rows = len(layout.ys) - 1
    else:
        _open_space(draft, layout, row, extra)


def _open_space(draft: Draft, layout: Layout, row: int, extra: int) -> None:
    """Make the row above `row` taller."""
    layout.ys = [y + extra * (index >= row) for index, y in enumerate(layout.ys)]
    layout.words = [word._replace(y=word.y + extra * (draft.entries[word.entry].row >= row)) for word in layout.words]
