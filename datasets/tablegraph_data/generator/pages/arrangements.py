"""The ways in which tables stand on a page: alone, stacked, side by side or turned."""

from __future__ import annotations

from functools import partial

from tablegraph_data.generator.pages import charts, diagrams, drafts, prose
from tablegraph_data.generator.pages.area import Area, Block
from tablegraph_data.generator.pages.captions import captioned
from tablegraph_data.generator.pages.pieces import CENTRE, Piece, stack
from tablegraph_data.generator.pages.tables import siblings, table

_CAPTION_ROOM = 5  # ems


def titled_table(area: Area, caption_share: float = 0.75, below_share: float = 0.05, wide_share: float = 0.65) -> Piece:
    """One table, by chance with a caption and notes."""
    dice, room = area.dice, area.sized(height=max(area.height - _CAPTION_ROOM * area.em, 10 * area.em))
    rows = dice.pick((*[None] * 6, dice.between(1, 3), *[dice.between(6, 14)] * 2, *[dice.between(10, 35)] * 2))
    content = dice.pick((*[None] * 12, drafts.records, drafts.ledger, drafts.specification))
    return captioned(area, table(room, content, rows, wide_share), caption_share, below_share=below_share)


def stacked_tables(area: Area, caption_share: float | None = None) -> Piece:
    """Tables that nearly touch, with or without captions between them."""
    dice, count = area.dice, area.dice.pick((2, 2, 3, 3, 5))
    caption_share = dice.pick((0, 1, 1)) if caption_share is None else caption_share
    count = max(1, min(count, area.height // (13 * area.em)))
    room, wide_share = area.sized(height=area.height / count - _CAPTION_ROOM * area.em), dice.pick((0, 1, 1))
    if dice.chance(0.4):
        tables = siblings(room, count, wide_share)
    else:
        tables = [table(room, None, dice.between(2, 10), wide_share) for _ in range(count)]
    gap = area.ems(0.3, 1.8) if caption_share else area.ems(1, 3)
    return stack((captioned(area, piece, caption_share, 0.12) for piece in tables), gap)


def tables_abreast(area: Area) -> Piece:
    """Tables side by side, or one beside a text or a chart."""
    dice = area.dice
    if area.width < 44 * area.em:
        return titled_table(area)
    one: Block = partial(titled_table, caption_share=dice.pick((0, 1, 1)), wide_share=0.85)
    others: list[Block] = [one, one, one, partial(prose.paragraph, longest=20), charts.chart, prose.item_list]
    blocks = dice.sample([one, dice.pick(others)], 2) + [one] * (area.width > 70 * area.em and dice.chance(0.25))
    room, gutter = area.sized(height=min(area.height, area.ems(14, 28))), area.ems(0.7, 4)
    if dice.chance(0.12):
        return room.columns((one, diagrams.arrow, one), area.em // 2, (8, 1, 8))
    abreast: Block = partial(Area.columns, blocks=blocks, gap=gutter)
    return room.panel(abreast) if dice.chance(0.25) else abreast(room)


def table_grid(area: Area) -> Piece:
    """Small tables two by two that nearly touch, as on a payslip."""
    dice, gap = area.dice, area.ems(0.6, 2)
    caption_share, rows = dice.pick((0, 0, 1)), []
    for _ in range(2):
        count = dice.between(2, 7)

        def one(part: Area, count: int = count) -> Piece:
            content = dice.pick((None, drafts.records, drafts.line_items))
            return captioned(part, table(part, content, count + dice.pick((0, 0, 2)), 1), caption_share, 0)

        rows.append(area.sized(height=18 * area.em).columns((one, one), gap))
    return stack(rows, gap + area.em // 2)


def sideways(area: Area) -> Piece:
    """A table or a text that is turned by a quarter."""
    dice = area.dice
    block: Block = titled_table if dice.chance(0.8) else prose.paragraph
    turned = block(area.sized(min(area.height, area.ems(25, 70)), area.width))
    return turned.trimmed().turned(dice.chance(0.25)).aligned(area.width, CENTRE)
