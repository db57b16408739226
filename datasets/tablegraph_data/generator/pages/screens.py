"""What is seen on a screen: slides, screenshots, and images of one cropped table."""

from __future__ import annotations

from functools import partial

from tablegraph_data.generator.pages import arrangements, drafts, figures, formulas, prose, stationery
from tablegraph_data.generator.pages.area import Area, Block
from tablegraph_data.generator.pages.captions import captioned
from tablegraph_data.generator.pages.flow import Mix, flow, sheet
from tablegraph_data.generator.pages.pieces import CENTRE, PAPER, Piece, beside, blank, spread, stack
from tablegraph_data.generator.pages.tables import table


def crop(area: Area) -> Piece:
    """One table, cut out tightly or loosely, with or without its caption and notes."""
    dice = area.dice
    rows = dice.pick((*[None] * 8, 1, 2, dice.between(10, 45)))
    piece = table(area, dice.pick((*[None] * 20, drafts.records, drafts.ledger, drafts.specification)), rows, 0.2)
    if dice.chance(0.07):  # not every cutting is a table
        other = dice.pick(
            (figures.figure, figures.figure, prose.section, prose.item_list, prose.code, formulas.equations)
        )
        piece = other(area.sized(area.ems(25, 55), area.ems(15, 35)))
    elif dice.chance(0.4):
        piece = captioned(area.sized(max(piece.width, 16 * area.em)), piece, 0.8, 0.45, 0.1).trimmed()
    low, high = dice.pick(((0, 0.2), (0.1, 0.6), (0.3, 1.2), (1, 4)))
    return piece.padded(*(area.ems(low, high) for _ in range(4)))


def slide(area: Area) -> Piece:
    """A title over tables, cards or a figure, on a light or dark ground."""
    dice = area.dice
    one: Block = partial(arrangements.titled_table, caption_share=0.15, wide_share=0.85)

    def cards(part: Area) -> Piece:
        card = dice.pick((prose.section, lambda room: room.panel(prose.section), prose.item_list))
        return part.columns([card] * dice.between(2, 3), part.ems(1, 3))

    body = dice.pick((*[one] * 5, *[arrangements.tables_abreast] * 4, arrangements.table_grid, cards, figures.figure))
    blocks = [prose.title, *[prose.remark] * dice.chance(0.2), body, *[prose.remark] * dice.chance(0.3)]
    page = sheet(area, partial(flow, mix={}, first=blocks, gaps=(1, 2.5)), head_share=0.1)
    return page.filled(dice.pick((PAPER, PAPER, PAPER, 235, 40)))


def _buttons(area: Area) -> Piece:
    """A toolbar, a row of tabs or a pager."""
    dice, pen = area.dice, area.pen()
    names = [area.phrase(1, 2) for _ in range(dice.between(2, 7))] if dice.chance(0.7) else list("<12345>")
    buttons = [pen.line(name).padded(8, 4, 8, 4) for name in names]
    if dice.chance(0.6):
        buttons = [button.filled(dice.pick((PAPER, PAPER, 230, 70))).framed(170) for button in buttons]
    row = beside(buttons, area.ems(0, 1.5))
    if dice.chance(0.4):
        return spread((row, pen.line(area.phrase()).padded(6, 4, 8 * area.em, 4).framed(170)), area.width)
    return row.aligned(area.width, dice.pick((0, 0, 1)))


def _menu(area: Area) -> Piece:
    dice, icon = area.dice, blank(area.em * 0.8, area.em * 0.8, area.dice.pick((PAPER, 90)))
    names = (area.pen().line(area.phrase(1, 2), area.width - 3 * area.em) for _ in range(dice.between(4, 14)))
    menu = stack((beside((icon, name), area.em * 0.7, CENTRE) for name in names), area.ems(0.4, 1.5))
    return menu.padded(area.em, area.em, 0, 0).aligned(area.width)


def _window(area: Area, body: Block) -> Piece:
    """A title bar, menus and maybe a ribbon, over `body`."""
    dice, inner, small = area.dice, area.sized(area.width - 10), area.pen(scale=0.85)
    title = inner.lines([area.phrase(2, 4)]).aligned(inner.width, CENTRE).filled(dice.pick((60, 215)))
    menus = beside((small.line(area.phrase(1, 1)) for _ in range(9)), area.ems(1, 2))
    icon = blank(area.em * 1.5, area.em * 1.5, 130)
    ribbon = beside((stack((icon, small.line(area.phrase(1, 1))), 2, CENTRE) for _ in range(14)), area.em)
    bars = [Piece(bar.image[:, : inner.width]) for bar in (menus, *[ribbon] * dice.between(0, 2))]
    head = stack((title, *bars, *[_buttons(inner)] * dice.chance(0.5)), 5).filled(dice.pick((PAPER, 238)))
    content = body(inner.sized(height=area.height - head.height - 20))
    return stack((head, content), area.ems(0.3, 1)).padded(4, 4, 4, 4).framed(120)


def _desktop(area: Area) -> Piece:
    """A spreadsheet's window, alone or beside a window of text or another spreadsheet."""
    dice = area.dice
    cells: Block = partial(table, content=dice.pick((None, drafts.records)), rows=dice.between(5, 30), wide_share=0.7)
    text: Block = partial(flow, mix={dice.pick((prose.paragraph, prose.code)): 3, prose.item_list: 1})
    bodies = dice.pick(((cells,), (cells, text), (text, cells), (cells, cells)))
    return area.columns([partial(_window, body=body) for body in bodies], area.ems(0.2, 1.5))


def screenshot(area: Area) -> Piece:
    """A web page or an application, light or dark, with its bars and menus."""
    dice, has_table = area.dice, area.dice.chance(0.85)
    if dice.chance(0.3):
        return _desktop(area)
    links = beside((area.pen().line(area.phrase(1, 1)) for _ in range(dice.between(3, 8))), area.ems(1.5, 3))
    bar = spread((figures.logo(area.scaled(0.7)), links), area.width - 2 * area.em, CENTRE)
    bar = bar.padded(area.em, 4, area.em, 4).filled(dice.pick((PAPER, 235, 40, 80)))
    side = area.ems(11, 17) if dice.chance(0.55) else 0
    main = area.sized(area.width - side - 4 * area.em, area.height - bar.height - 2 * area.em)
    one: Block = partial(arrangements.titled_table, caption_share=0.3, wide_share=0.9)
    mix: Mix = {prose.section: 2, _buttons: 2, stationery.key_figures: 1, figures.figure: 1, prose.code: 0.5}
    first = dice.sample((prose.heading, _buttons, prose.remark, stationery.key_figures), dice.between(1, 3))
    tables = dice.pick((one, one, one, lambda part: part.panel(one, PAPER), arrangements.tables_abreast))
    body = flow(main, mix, first + [tables] * has_table).padded(2 * area.em, area.em, 2 * area.em, area.em)
    if side:
        menu = _menu(area.sized(side))
        menu = menu.padded(0, 0, 0, max(0, body.height - menu.height)).filled(dice.pick((PAPER, 240, 50)))
        body = beside((menu, body))
    return stack((bar, blank(area.width, 1, 200), body)).filled(dice.pick((PAPER, PAPER, PAPER, 244, 30)))
