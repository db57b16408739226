"""The parts of business papers: letterheads, addresses, labelled values, totals and signatures."""

from __future__ import annotations

from functools import partial

import numpy as np

from tablegraph_data.generator.pages import figures, prose
from tablegraph_data.generator.pages.area import Area, Block
from tablegraph_data.generator.pages.pieces import (
    BOTTOM,
    CENTRE,
    LEFT,
    PAPER,
    RIGHT,
    TOP,
    Piece,
    beside,
    blank,
    spread,
    stack,
)

_TITLES = ("INVOICE", "Invoice", "Tax Invoice", "Purchase Order", "STATEMENT", "Rechnung", "Facture", "Delivery Note")


def _address_lines(area: Area) -> list[str]:
    dice, wording = area.dice, area.house.wording
    names = dice.pick(((wording.companies,), (wording.people,), (wording.companies, wording.people)))
    return [
        *map(dice.pick, names),
        *dice.pick(wording.addresses),
        *dice.sample(wording.contacts, dice.pick((0, 0, 1, 3))),
    ]


def address(area: Area, align: float = LEFT) -> Piece:
    """A name, a postal address and maybe ways to get in touch."""
    first, *others = _address_lines(area)
    name = area.lines([first], area.dice.pick(("regular", "bold")))
    return stack((name, area.lines(others, align=align)), area.line_gap, align)


def parties(area: Area) -> Piece:
    """Two or three addresses side by side under their headings, which look much like a table's header."""
    dice = area.dice
    form = dice.pick(("plain", "plain", "plain", "ruled", "barred", "panel"))
    shade, gap, colon = dice.pick((PAPER, 50, 215, 235)), area.ems(0, 0.7), dice.pick(("", ":"))

    def party(part: Area) -> Piece:
        head = part.lines([part.house.writer.head_case(part.phrase(1, 2)) + colon], "bold")
        if form == "barred":
            head = head.padded(3, 2, 0, 2).aligned(part.width).filled(min(shade, 215))
        return stack((head, *[part.rule()] * (form == "ruled"), address(part)), gap)

    blocks: list[Block] = [party] * dice.pick((2, 2, 3))
    if dice.chance(0.35):
        blocks[-1] = labelled_values
    if form == "panel":
        blocks = [partial(Area.panel, block=block, shade=max(shade, 215)) for block in blocks]
    return area.columns(blocks, area.ems(1, 5))


def field_value(area: Area) -> str:
    """A date, a number, a name or a phrase, as a form's field holds."""
    dice, writer, wording = area.dice, area.house.writer, area.house.wording
    number = str(dice.between(1, 10 ** dice.between(2, 10)))
    return dice.pick((writer.date(dice.between(0, 7)), number, number, dice.pick(wording.people), area.phrase()))


def _pairs(area: Area, names: list[str], values: list[str], value_align: float) -> Piece:
    """Names and values in two columns, maybe ruled."""
    dice, faces = area.dice, area.dice.pick((("bold", "regular"), ("regular", "regular"), ("regular", "bold")))
    half, gap = area.width * 6 // 10, area.em * dice.pick((0, 0, 0, 0.3, 0.7)) + max(0, area.line_gap)
    left = stack((area.pen(faces[0]).line(name, half) for name in names), gap, dice.pick((LEFT, LEFT, RIGHT)))
    right = stack((area.pen(faces[1]).line(value, half) for value in values), gap, value_align)
    between = dice.pick(
        (area.ems(0.6, 2), area.ems(2, 7), min(20 * area.em, area.width - left.width - right.width - 10))
    )
    whole = beside((left, right), max(area.em // 2, between))
    ruling = dice.pick(("", "", "", "", "rows", "grid", "last"))
    if ruling:
        whole = whole.padded(4, int(gap) // 2 + 1, 4, int(gap) // 2 + 1)
        ys = np.linspace(0, whole.height - 1, len(names) + 1).astype(int)
        whole.image[ys[-2:] if ruling == "last" else ys] = area.house.rule_shade
        if ruling == "grid":
            whole.image[:, [0, left.width + 7, -1]] = area.house.rule_shade
    return whole.within(area.width)


def labelled_values(area: Area) -> Piece:
    """Such as an invoice's number and dates. In columns they are tolerated; run together they are text."""
    dice, colon = area.dice, area.dice.pick(("", ":", ":"))
    names = [area.phrase(1, 2) + colon for _ in range(dice.between(2, 7))]
    values = [field_value(area) for _ in names]
    if dice.chance(0.25):
        return area.lines(
            [f"{name} {value}" for name, value in zip(names, values, strict=True)], align=dice.pick((LEFT, RIGHT))
        )
    return _pairs(area, names, values, dice.pick((LEFT, LEFT, RIGHT))).tolerated()


def particulars(area: Area) -> Piece:
    """Blocks of labelled values side by side, as at the head of a payslip or a laboratory's report."""
    dice = area.dice

    def blocks(part: Area) -> Piece:
        return part.columns(
            [labelled_values] * (dice.pick((1, 2, 2, 3)) if part.width > 45 * part.em else 1), part.ems(1, 4)
        )

    if dice.chance(0.35):
        return area.panel(blocks)
    return stack((area.rule(), blocks(area), area.rule()), area.ems(0.3, 1)) if dice.chance(0.25) else blocks(area)


def key_figures(area: Area) -> Piece:
    """A row of values, each under its name, without rules."""
    dice, align = area.dice, area.dice.pick((LEFT, CENTRE))
    names, values = (
        area.pen(dice.pick(("regular", "bold")), 0.9),
        area.pen(dice.pick(("regular", "bold")), dice.pick((1, 1, 1.5))),
    )
    parts = [
        stack((names.line(area.phrase(1, 2)), values.line(field_value(area))), 2, align)
        for _ in range(dice.between(3, 5))
    ]
    return spread(parts, area.width).tolerated()


def totals(area: Area) -> Piece:
    """Sums that stand apart from their table, at the right, maybe beside a remark."""
    dice, prices, colon = area.dice, area.house.numbers.prices(), area.dice.pick(("", ":"))
    names = [area.phrase(1, 2) + colon for _ in range(dice.between(1, 5))]
    is_narrow = area.width < 35 * area.em
    sums = _pairs(
        area.sized(area.width * (1 if is_narrow else 0.45)), names, [prices() for _ in names], RIGHT
    ).tolerated()
    if is_narrow or dice.chance(0.7):
        return sums.aligned(area.width, RIGHT)
    remark = dice.pick((prose.remark, prose.small_print, figures.barcode))(area.sized(area.width * 0.45))
    return spread((remark.padded(0, area.ems(0.7, 2), 0, 0), sums), area.width)


def letterhead(area: Area) -> Piece:
    """A logo, the sender and the document's title."""
    dice, half = area.dice, area.sized(area.width * 0.48)
    name = half.pen(dice.pick(("bold", "regular")), dice.pick((1.4, 1.8, 2.4))).line(dice.pick(_TITLES), half.width)
    if dice.chance(0.2):
        head = stack((figures.logo(half), address(area.scaled(0.9), CENTRE)), 3, CENTRE).aligned(area.width, CENTRE)
    else:
        left = dice.sample((figures.logo(half), address(half)), dice.between(1, 2))
        right = [name, dice.pick((labelled_values, figures.barcode, lambda part: address(part, RIGHT)))(half)]
        sides = [stack(left, area.em), stack(dice.pick((right, right[:1], right[1:])), area.em, RIGHT)]
        head = spread(sides[:: dice.pick((1, 1, 1, -1))], area.width, dice.pick((TOP, TOP, CENTRE)))
    if dice.chance(0.15):
        return area.panel(lambda _: head, dice.pick((50, 90, 220, PAPER)))
    return stack((head, area.rule()), area.ems(0.3, 1)) if dice.chance(0.3) else head


def imprint(area: Area) -> Piece:
    """The columns of small print at the foot of a letter: address, telephone, bank."""
    dice, small, depth = area.dice, area.scaled(area.dice.pick((0.7, 0.8, 0.9))), area.dice.between(2, 5)
    count, has_heads, shade = dice.between(2, 4), dice.chance(0.35), dice.pick((0, 0, 110))
    part, columns = small.sized(area.width / count - area.em), []
    for align in dice.pick(((LEFT,) * count, (CENTRE,) * count, (LEFT, *[CENTRE] * (count - 2), RIGHT))):
        details = [f"{area.phrase(1, 1)}: {field_value(area)}" for _ in range(depth)]
        lines = part.lines(dice.pick((_address_lines(area)[:depth], details)), align=align)
        columns.append(stack((*[part.lines([area.phrase(1, 2)], "bold")] * has_heads, lines), 0, align).faded(shade))
    whole = spread(columns, area.width)
    return stack((area.rule(), whole), 4) if dice.chance(0.6) else whole


def letter_opening(area: Area) -> Piece:
    """An address with the date and references beside it, or a memorandum's To, From and Subject."""
    dice, half, wording = area.dice, area.sized(area.width * 0.48), area.house.wording
    date = area.house.writer.date(dice.between(0, 2))
    if dice.chance(0.5):
        references = [date, *(f"{area.phrase(1, 2)}: {field_value(area)}" for _ in range(dice.between(0, 3)))]
        sides = address(half), half.lines(references, align=dice.pick((LEFT, RIGHT)))
        return spread(sides, area.width, dice.pick((TOP, BOTTOM)))
    lines = {
        "To:": dice.pick(wording.people),
        "From:": dice.pick(wording.people),
        "Date:": date,
        "Subject:": area.phrase(3, 8),
    }
    names, tab = area.pen(dice.pick(("bold", "regular"))), area.ems(6, 9)
    rows = (beside((names.line(name).aligned(tab), area.pen().line(text))) for name, text in lines.items())
    return stack(rows, area.ems(0, 1.3))


def signatures(area: Area) -> Piece:
    """One to three lines to sign on, with names under them."""
    dice, align, count = area.dice, area.dice.pick((LEFT, CENTRE)), area.dice.pick((1, 2, 2, 3))
    part = area.sized(min(area.width / count - 2 * area.em, area.ems(12, 20)))
    lines, is_signed = dice.between(1, 3), dice.chance(0.5)

    def signature() -> Piece:
        above = figures.scribble(part) if is_signed else blank(1, 2 * area.em)
        return stack(
            (above, blank(part.width, 1, 0), part.lines([part.phrase() for _ in range(lines)], align=align)), 2, align
        )

    return spread([signature() for _ in range(count)], area.width, BOTTOM)


def contents(area: Area) -> Piece:
    """Headings with their page numbers."""
    dice, leader, rows = area.dice, area.dice.pick((". ", ".", " ")), []
    for number in range(max(3, min(dice.between(8, 35), area.height // (2 * area.em)))):
        depth = dice.pick((0, 1, 1))
        pen = area.pen("regular" if depth else "bold")
        text = f"{'     ' * depth}{number // 3 + 1}.{number % 3}   {area.phrase(1, 5)} {leader * (area.width // 2)}"
        rows.append(spread((pen.line(text, area.width - 3 * area.em), pen.line(str(3 * number + 1))), area.width))
    return stack(rows, area.ems(0, 0.6)).tolerated()
