"""The fields of a form."""

from __future__ import annotations

from tablegraph_data.generator.pages import prose
from tablegraph_data.generator.pages.area import Area
from tablegraph_data.generator.pages.pieces import (
    CENTRE,
    PAPER,
    Piece,
    beside,
    blank,
    stack,
)
from tablegraph_data.generator.pages.stationery import field_value


def blanks(area: Area) -> Piece:
    """Lines to write on, each after its name."""
    dice, pen = area.dice, area.pen()

    def field(part: Area) -> Piece:
        name = pen.line(part.phrase() + ":", part.width * 2 // 3)
        return beside((name, blank(part.width - name.width - 4, 1, 0)), 4, 0.85)

    rows = [area.columns([field] * dice.pick((1, 1, 2, 2, 3)), area.em) for _ in range(dice.between(2, 7))]
    return stack(rows, area.ems(0.5, 1.4))


def choices(area: Area) -> Piece:
    """A question over check boxes."""
    dice, box = area.dice, blank(area.em * 0.7, area.em * 0.7).framed()

    def option(part: Area) -> Piece:
        return beside((box, part.pen().line(part.phrase(), part.width - 2 * part.em)), part.em / 2, CENTRE)

    count = dice.between(1, 4)
    rows = stack((area.columns([option] * count, area.em) for _ in range(dice.between(1, 4))), area.ems(0.1, 0.6))
    return stack((prose.remark(area), rows.tolerated() if count > 1 else rows), area.em / 2)


def boxed_fields(area: Area) -> Piece:
    """A form's boxes, each with its name in a corner, in rows that do not line up."""
    dice, small, filled_share, rows = area.dice, area.pen(scale=0.78), area.dice.pick((0, 0.8, 1)), []
    for _ in range(dice.between(2, 7)):
        row = blank(area.width - 2, area.ems(2.7, 3.4))
        edges = [0, *sorted(dice.sample(range(2, 11, 2), dice.between(0, 4))), 12]
        for start, stop in zip(edges, edges[1:], strict=False):
            left, room = row.width * start // 12, row.width * (stop - start) // 12 - 8
            row.put(small.line(area.phrase(), room), left + 3, 0)
            if dice.chance(filled_share):
                row.put(value := area.pen().line(field_value(area), room), left + 5, row.height - value.height)
            row.image[:, left] = 0 if start else PAPER
        rows.append(row.framed())
    return stack(rows, -1).tolerated()
