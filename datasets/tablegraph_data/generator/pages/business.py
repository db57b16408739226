"""Pages of business: invoices, statements, listings, forms and receipts."""

from __future__ import annotations

from functools import partial

from tablegraph_data.generator.pages import arrangements, drafts, figures, forms, prose, stationery
from tablegraph_data.generator.pages.area import Area, Block
from tablegraph_data.generator.pages.captions import captioned
from tablegraph_data.generator.pages.flow import Mix, flow, sheet
from tablegraph_data.generator.pages.pieces import CENTRE, Piece, stack
from tablegraph_data.generator.pages.tables import Content, table

_GAPS = ((0.5, 1.2), (0.8, 2.5), (0.8, 2.5), (1.5, 4.5))  # between blocks, in ems


def _some(area: Area, shares: Mix) -> list[Block]:
    """Each block by its own chance, in order."""
    return [block for block, share in shares.items() if area.dice.chance(share)]


def _letter(area: Area, blocks: list[Block]) -> Piece:
    dice = area.dice
    foot = dice.pick((None, None, stationery.imprint, stationery.imprint, prose.small_print))
    return sheet(area, partial(flow, mix={}, first=blocks, gaps=dice.pick(_GAPS)), foot, head_share=0.1)


def _items(area: Area) -> Piece:
    dice = area.dice
    rows = dice.pick((1, 1, 2, 2, 3, 3, 4, 5, 7, 10, 18))
    content = dice.pick((*[drafts.line_items] * 4, drafts.ledger, *[None] * 4))
    room = area.sized(height=max(area.ems(12, 16), min(area.height - 6 * area.em, area.ems(14, 32) + rows * area.em)))
    piece = captioned(area, table(room, content, rows if content else None, 0.95, tall=dice.chance(0.45)), 0.15, 0.05)
    return (
        stack((piece, stationery.totals(area)), area.ems(0.9, 2.5)) if dice.chance(0.75 if content else 0.3) else piece
    )


def _summary(area: Area) -> Piece:
    """A small second table, such as of taxes or of terms."""
    dice = area.dice
    room = area.sized(area.width * dice.pick((1, 1, 0.6)), min(area.height, 10 * area.em))
    return captioned(room, table(room, drafts.records, dice.pick((1, 1, 2, 3)), 0.8), 0.3, 0)


def invoice(area: Area) -> Piece:
    """Or an order, a quotation or a delivery note."""
    above: Mix = {
        stationery.letterhead: 0.92,
        stationery.address: 0.15,
        stationery.letter_opening: 0.2,
        stationery.parties: 0.6,
        prose.heading: 0.3,
    }
    between: Mix = {stationery.particulars: 0.3, stationery.key_figures: 0.12, _summary: 0.15, prose.remark: 0.3}
    below: Mix = {_summary: 0.2, prose.remark: 0.5, stationery.particulars: 0.25, prose.section: 0.25}
    last: Mix = {stationery.parties: 0.08, prose.item_list: 0.1, stationery.signatures: 0.25, figures.barcode: 0.1}
    return _letter(
        area, [*_some(area, above), *_some(area, between)[:2], _items, *_some(area, below), *_some(area, last)]
    )


def _long_table(area: Area, content: Content | None, caption_share: float) -> Piece:
    dice, room = area.dice, area.sized(height=area.height - 6 * area.em)
    rows = round(room.height / room.em / 1.3 * dice.pick((1, 1, dice.uniform(0.2, 1))))
    return captioned(area, table(room, content, max(2, rows), 0.85), caption_share, 0.25)


def _with_sidebar(area: Area) -> Piece:
    """Charges in a wide column, beside a narrow one of messages and figures."""
    main: Mix = {arrangements.titled_table: 2, _summary: 1, prose.section: 1, figures.figure: 0.5}
    side: Mix = {prose.section: 3, stationery.labelled_values: 2, stationery.address: 1, prose.item_list: 1}
    column: Block = partial(flow, mix=side)
    blocks: list[Block] = [partial(flow, mix=main, first=[arrangements.titled_table])]
    blocks.append(area.dice.pick((column, lambda part: part.panel(column))))
    order = area.dice.pick((1, 1, -1))
    return area.sized(height=area.height * 0.8).columns(blocks[::order], area.ems(1, 3), (2, 1)[::order])


def _boxed_form(area: Area) -> Piece:
    """A waybill or a customs form, in which a table is built into the boxes."""
    items = table(area.sized(height=area.ems(12, 25)), drafts.line_items, area.dice.between(1, 6), 1, tall=True)
    parts = (forms.boxed_fields(area), items, forms.boxed_fields(area))
    return stack(parts, area.dice.pick((0, 0, 3, area.em)))


def statement(area: Area) -> Piece:
    """Or a payslip, a bill, a laboratory's report or a data sheet: particulars, then tables under headings."""
    dice = area.dice
    above: Mix = {stationery.letterhead: 0.85, stationery.parties: 0.25, stationery.particulars: 0.7}
    tables: list[Block] = dice.pick(
        (
            [
                *_some(area, {_summary: 0.4}),
                partial(_long_table, content=dice.pick((None, None, drafts.ledger)), caption_share=0.4),
            ],
            [arrangements.stacked_tables],
            [_with_sidebar],
            [arrangements.table_grid],
            [arrangements.tables_abreast, *_some(area, {stationery.totals: 0.4, arrangements.tables_abreast: 0.5})],
            dice.sample(
                (arrangements.titled_table, _summary, prose.section, stationery.particulars, figures.figure, _items), 4
            ),
        )
    )
    below: Mix = {stationery.totals: 0.2, prose.small_print: 0.4, prose.item_list: 0.15, stationery.signatures: 0.25}
    return _letter(
        area, [*_some(area, above), *_some(area, {stationery.key_figures: 0.15}), *tables, *_some(area, below)]
    )


def listing(area: Area) -> Piece:
    """A page that is all table, under a title or as the continuation of the page before."""
    dice = area.dice
    one: Block = partial(
        _long_table,
        content=dice.pick((*[drafts.records] * 4, *[drafts.ledger] * 3, drafts.specification, *[None] * 4)),
        caption_share=0.7,
    )
    blocks = _some(area, {stationery.letterhead: 0.08, stationery.particulars: 0.12})
    if dice.chance(0.15):
        blocks.append(arrangements.stacked_tables)
    elif dice.chance(0.07):
        blocks.append(lambda part: part.columns([one, one], area.ems(2, 5)))
    elif dice.chance(0.14):
        blocks.append(arrangements.sideways)
    else:
        blocks.append(one)
    return sheet(
        area, partial(flow, mix={}, first=[*blocks, *_some(area, {prose.remark: 0.2, stationery.signatures: 0.1})])
    )


def form(area: Area) -> Piece:
    """Fields and check boxes with or without a table, or a plain letter."""
    dice = area.dice
    if dice.chance(0.4):
        text = [prose.paragraph] * dice.between(1, 4) + _some(
            area, {prose.item_list: 0.3, stationery.labelled_values: 0.2, arrangements.titled_table: 0.3}
        )
        return _letter(
            area,
            [
                stationery.letterhead,
                dice.pick((stationery.letter_opening, stationery.letter_opening, stationery.parties)),
                *text,
                stationery.signatures,
            ],
        )
    if dice.chance(0.25):
        return _letter(area, [stationery.letterhead, _boxed_form, prose.small_print, stationery.signatures])
    mix: Mix = {
        forms.boxed_fields: 3,
        forms.blanks: 2,
        forms.choices: 2,
        prose.heading: 2,
        prose.small_print: 1,
    }
    mix |= {stationery.particulars: 1, stationery.signatures: 0.5, _summary: 1, _items: 0.5, prose.item_list: 0.5}
    first = [dice.pick((stationery.letterhead, prose.title))]
    return sheet(area, partial(flow, mix=mix, first=first, gaps=dice.pick(_GAPS[:3])), head_share=0.2)


def receipt(area: Area) -> Piece:
    """A till's narrow strip."""
    dice, strip = area.dice, area.sized(area.ems(22, 32))

    def divider() -> list[Piece]:
        return [strip.pen().line(dice.pick("-=*") * strip.width, strip.width)] * dice.chance(0.5)

    items = table(strip, drafts.line_items, dice.between(2, 14), 1)
    parts = [*[figures.logo(strip)] * dice.chance(0.5), stationery.address(strip, CENTRE), *divider()]
    parts += [
        stationery.labelled_values(strip).aligned(strip.width),
        *divider(),
        items,
        *divider(),
        stationery.totals(strip),
    ]
    parts += [strip.lines([strip.phrase(2, 4) for _ in range(dice.between(1, 4))], align=CENTRE)]
    parts += [figures.barcode(strip)] * dice.chance(0.5)
    return stack(parts, area.ems(0.4, 1.4), CENTRE).padded(*(area.ems(0.7, 3) for _ in range(4)))
