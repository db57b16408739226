"""A generated table as a piece of a page: fitted to its area, and labelled."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from tablegraph_data.generator.draft import Draft
from tablegraph_data.generator.generate import label_table
from tablegraph_data.generator.look import Look, choose_look
from tablegraph_data.generator.pages import drafts
from tablegraph_data.generator.pages.area import Area
from tablegraph_data.generator.pages.fitting import add_spaces, fitted, widen
from tablegraph_data.generator.pages.pieces import Label, Piece
from tablegraph_data.generator.painting import Painting, paint
from tablegraph_data.generator.styles import STYLES
from tablegraph_data.table import Box, Table, Word

Content = Callable[[Area, int], Draft]  # takes the number of rows under the header

_NOT_FOR_PAGES = ("contents", "form", "strip", "spreadsheet")  # doubtful as tables, so pages make and label their own


def table(
    area: Area, content: Content | None = None, rows: int | None = None, wide_share: float = 0.55, tall: bool = False
) -> Piece:
    """A table without caption or notes, trimmed to its ink.

    Args:
        content: Drafts the table; by default its style does.
        rows: About how many rows it has under its header; by default what the style gives.
        wide_share: The chance that it is stretched to the area's width.
        tall: Whether upright rules run on through an empty space under the rows, as in many invoices.
    """
    dice = area.dice
    style, look = _style_and_look(area)
    fitting = max(1, int(area.height / (look.size * (look.leading + look.row_gap))) - 1)
    rows = rows and min(rows, fitting)
    draft = content(area, rows or min(fitting, dice.between(2, 12))) if content else _draft(area, style, rows)
    drafts.cut_rows(draft, draft.header_rows + (rows if rows and not content else fitting + 3))
    if dice.chance(0.15 if draft.cols < 5 else 0.03):
        drafts.thin_header(area, draft)
    is_wide = dice.chance(wide_share)
    if content is drafts.specification:
        look.text_width = 0.55 * area.width / look.size
    if is_wide and dice.chance(0.8):  # text uses the room that there is before it wraps
        look.text_width = max(look.text_width, 0.8 * area.width / look.size / draft.cols, 14)
    layout = fitted(area, draft, look)
    if len({entry.row for entry in draft.entries if entry.text}) < 2:  # too little is left to call a table
        return table(area, drafts.records, 2, wide_share)
    if is_wide:
        widen(area, draft, look, layout)
    add_spaces(area, draft, look, layout, tall)
    painting = paint(dice, draft, look, layout, clean=True, worn=dice.chance(0.04))
    piece = Piece(painting.image)
    box = np.array([piece.ink_box()], np.float64)
    boxes = np.concatenate([box, painting.ink_boxes, painting.entry_boxes]).clip(box[0, [0, 1] * 2], box[0, [2, 3] * 2])
    piece.labels = [Label(boxes, partial(_finish, draft, painting, look.right_to_left))]
    return piece.trimmed().within(area.width)


def siblings(area: Area, count: int, wide_share: float) -> list[Piece]:
    """Short tables that share their header and their columns."""
    content = area.dice.pick((drafts.records, drafts.ledger, None, None))
    draft = content(area, 9) if content else _draft(area, _style_and_look(area)[0], 9)
    same: Content = partial(drafts.shortened, draft)
    return [table(area, same, area.dice.between(2, 9), wide_share) for _ in range(count)]


def _finish(draft: Draft, painting: Painting, mirrored: bool, boxes: list[Box]) -> Table:
    words = [Word(word.stamp.text, box, word.entry) for word, box in zip(painting.words, boxes[1:], strict=False)]
    labelled = label_table(draft, painting.spans, words, boxes[1 + len(words) :], mirrored)
    labelled.box = boxes[0]
    return labelled


def _style_and_look(area: Area) -> tuple[str, Look]:
    """The tables of one page mostly look alike."""
    dice, house = area.dice, area.house
    if house.looks and dice.chance(0.9):
        name = next(iter(house.looks))
    else:
        mix = {name: weight for name, weight in house.stock.config.styles.items() if name not in _NOT_FOR_PAGES}
        is_free = any(mix.values()) and (not house.table_styles or dice.chance(0.25))
        name = dice.weighted(mix) if is_free else dice.pick(house.table_styles or ("office",))
    if name not in house.looks:
        look = house.looks[name] = choose_look(dice, STYLES[name].traits, STYLES[name].stray_share)
        look.size = area.scaled(dice.pick((1, 1, 1, 0.92, 0.85))).em
        _exaggerate(area, look)
        if not look.right_to_left and dice.chance(0.8):
            look.font = house.font
    return name, replace(house.looks[name], size=min(house.looks[name].size, area.em))


def _exaggerate(area: Area, look: Look) -> None:
    """Add what makes one table look like several: wide gaps, and dark bands."""
    dice = area.dice
    look.group_gap *= dice.pick((1, 1, 2))
    if dice.chance(0.15):
        look.head_gap = dice.uniform(0.8, 2)
    if dice.chance(0.1):
        look.head_fill = dice.pick((20, 70, 100, 120))
    if dice.chance(0.18):
        look.section_fill = dice.pick((40, 90, 120, 170, 200))
    if dice.chance(0.03):
        look.stripe_fill = dice.pick((100, 170, 190))


def _draft(area: Area, name: str, rows: int | None) -> Draft:
    dice, stock, style = area.dice, area.house.stock, STYLES[name]
    from_corpus = stock.corpus and style.takes_corpus and dice.chance(stock.config.corpus_share)
    draft = stock.corpus.draft(dice) if stock.corpus and from_corpus else style.content(dice)
    filled = [entry for entry in draft.entries if entry.text]
    if draft.cols < 2 or len({entry.row for entry in filled}) < 3 - bool(draft.header_rows) or len(filled) < 4:
        return drafts.records(area, rows or 3)
    drafts.drop_title(draft)
    if rows:
        drafts.repeat_body(draft, draft.header_rows + rows)
    return draft
