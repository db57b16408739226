"""Displayed mathematics, which lines up in rows and columns without being a table."""

from __future__ import annotations

from tablegraph_data.generator.draft import lowered, raised
from tablegraph_data.generator.pages.area import Area
from tablegraph_data.generator.pages.pieces import CENTRE, RIGHT, Piece, beside, blank, spread, stack

_SYMBOLS = "xyznkfpqABLMTαβγλμθσ"
_OPERATORS = (" + ", " − ", " ", " · ", ", ", " ≤ ", " ")


def _term(area: Area, longest: int) -> str:
    dice = area.dice
    endings = ("", "", lowered("i"), raised("2"), lowered("n+1"), "(t)", "(x, y)")
    parts = [dice.pick(_OPERATORS) + dice.pick(_SYMBOLS) + dice.pick(endings) for _ in range(dice.between(1, longest))]
    return "".join(parts).lstrip(" +·,≤")


def _expression(area: Area) -> Piece:
    dice, pen, parts = area.dice, area.pen("italic"), []
    for _ in range(dice.between(1, 3)):
        kind = dice.pick(("term", "term", "term", "fraction", "fraction", "sum"))
        if kind == "fraction":
            above, below = pen.line(_term(area, 3)), pen.line(_term(area, 3))
            parts.append(stack((above, blank(max(above.width, below.width), 1, 0), below), 1, CENTRE))
        elif kind == "sum":
            limits = area.pen("italic", 0.7)
            parts.append(stack((limits.line("n"), area.pen(scale=1.7).line("Σ"), limits.line("i=1")), -3, CENTRE))
        else:
            parts.append(pen.line(_term(area, 5)))
    return beside(parts, area.em / 2, CENTRE)


def _matrix(area: Area) -> Piece:
    dice, pen, rows = area.dice, area.pen("italic"), area.dice.between(2, 5)
    columns = [[dice.pick(("0", "1", _term(area, 1))) for _ in range(rows)] for _ in range(dice.between(2, 5))]
    body = beside((stack(map(pen.line, column), 1, CENTRE) for column in columns), area.ems(1, 2)).padded(7, 1, 7, 1)
    body.image[:, [0, -1]] = body.image[[0, -1], :4] = body.image[[0, -1], -4:] = 0
    return body


def equations(area: Area) -> Piece:
    """Formulas that line up at their signs, with conditions beside them and numbers at the margin."""
    dice, pen, count = area.dice, area.pen("italic"), area.dice.pick((1, 1, 2, 2, 3, 4, 6))
    count, first = min(count, max(1, area.height // (3 * area.em))), dice.between(1, 40)
    sign_at, gap, runs_on = int(area.width * dice.uniform(0.1, 0.4)), area.ems(0.3, 1.2), dice.chance(0.35)
    rows = []
    for index in range(count):
        left = pen.line("" if index and runs_on else _term(area, 2)).aligned(sign_at, RIGHT)
        right = _matrix(area) if dice.chance(0.07) else _expression(area)
        rows.append(beside((left, pen.line("="), right), gap, CENTRE))
    if dice.chance(0.35):
        tab = max(row.width for row in rows) + area.ems(1.5, 4)
        conditions = [pen.line(f"{dice.pick(('if', 'for all', '∀'))} {_term(area, 2)}") for _ in rows]
        rows = [beside((row.aligned(tab), end), 0, CENTRE) for row, end in zip(rows, conditions, strict=True)]
    numbered_share = dice.pick((0, 0.5, 1, 1, 1))
    for index, row in enumerate(rows):
        if dice.chance(numbered_share):
            rows[index] = spread((row, area.pen().line(f"({first + index})")), area.width, CENTRE)
    return stack(rows, area.ems(0.2, 0.9))


def derivation(area: Area) -> Piece:
    """A short line of prose, and the formulas that it leads to."""
    lead = area.pen().line(" ".join(area.words(1, 9)), area.width)
    return stack((lead, equations(area)), area.ems(0.3, 1))
