"""Charts, whose ticks, legends and figures line up as a table's cells do."""

from __future__ import annotations

import cv2
import numpy as np

from tablegraph_data.generator.pages.area import Area
from tablegraph_data.generator.pages.pieces import (
    CENTRE,
    LEFT,
    PAPER,
    RIGHT,
    Piece,
    beside,
    blank,
    spread,
    stack,
)

SHADES = (40, 90, 130, 170, 205)


def _legend(area: Area, count: int, across: bool) -> Piece:
    pen, size = area.pen(), area.em * 0.7
    swatch = area.dice.pick(((size, size), (3 * size, 2)))
    keys = [
        beside((blank(*swatch, SHADES[n % len(SHADES)]), pen.line(area.phrase(1, 2))), 5, CENTRE) for n in range(count)
    ]
    legend = beside(keys, area.ems(1, 2)) if across else stack(keys, area.ems(0, 0.5))
    return legend.padded(4, 3, 4, 3).framed() if area.dice.chance(0.4) else legend


def chart(area: Area) -> Piece:
    """Bars, lines or points on axes, with ticks, grid lines, figures and a legend."""
    dice, area = area.dice, area.scaled(area.dice.pick((0.75, 0.85, 1)))
    pen, em, series = area.pen(), area.em, dice.between(1, 4)
    whole = blank(max(area.width, 12 * em), max(area.height, 8 * em))
    left, top, right, bottom = 4 * em, em, whole.width - em, whole.height - 3 * em
    step, grid = dice.pick((0.1, 0.25, 5, 10, 20, 500)), dice.pick((PAPER, PAPER, 0, 150, 200))
    has_second_axis, is_boxed, has_turned_ticks = dice.chance(0.15), dice.chance(0.5), dice.chance(0.15)
    right -= 2 * em * has_second_axis
    for number, y in enumerate(
        np.linspace(bottom, top, dice.between(3, min(dice.pick((7, 11, 20)), (bottom - top) // em))).astype(int)
    ):
        whole.image[y, left:right], whole.image[y, left - 3 : left] = grid, 0
        tick = pen.line(f"{number * step:g}")
        whole.put_centred(tick, left - 6 - tick.width / 2, y)
        if has_second_axis:
            whole.put_centred(pen.line(f"{number * 5}%"), right + 1.6 * em, y)
    count = dice.between(3, max(3, min(14, (right - left) // (3 * em))))
    pitch, first, has_uprights = (right - left) / count, dice.pick((0, 1, 1995, 2012)), dice.chance(0.4)
    xs = (left + pitch * (np.arange(count) + 0.5)).astype(int)
    for number, x in enumerate(xs):
        whole.image[top:bottom, x] = grid if has_uprights else whole.image[top:bottom, x]
        tick = pen.line(str(first + number))
        whole.put_centred(tick.turned() if has_turned_ticks else tick, x, bottom + 1.3 * em)
    if dice.chance(0.2):  # a logarithmic grid
        decades = dice.between(2, 4)
        shares = np.add.outer(np.arange(decades), np.log10(np.arange(1, 10))).ravel() / decades
        whole.image[top:bottom, (left + shares * (right - left)).astype(int)] = min(grid, 150)
        whole.image[(bottom - shares * (bottom - top)).astype(int), left:right] = min(grid, 150)
    _plot(area, whole, xs, (top, bottom), series)
    whole.image[top:bottom, left] = whole.image[bottom, left:right] = 0
    if is_boxed:
        whole.image[top:bottom, right] = whole.image[top, left:right] = 0
    if dice.chance(0.5):
        whole.put_centred(pen.line(area.phrase()).turned(), 0, whole.height / 2)
    parts = [area.pen("bold").line(area.phrase(2, 5))] * dice.chance(0.4) + [whole]
    parts += [pen.line(area.phrase())] * dice.chance(0.4)
    if dice.chance(0.35):
        parts.append(_legend(area, series + 1, across=True))
    elif dice.chance(0.5):
        whole.put_centred(_legend(area, series + 1, across=False), right - 6 * em, top + 4 * em)
    whole = stack(parts, 2, CENTRE)
    return (whole.padded(5, 5, 5, 5).framed(area.house.rule_shade) if dice.chance(0.2) else whole).within(area.width)


def _plot(area: Area, whole: Piece, xs: np.ndarray, span: tuple[int, int], series: int) -> None:
    dice, (top, bottom) = area.dice, span
    kind, has_figures = dice.pick(("bars", "bars", "stacks", "lines", "lines", "points")), dice.chance(0.35)
    bar, floors = max(2, int((xs[1] - xs[0]) * 0.7) // (series if kind == "bars" else 1)), np.full(len(xs), bottom)
    for number in range(series):
        rises = np.array([dice.uniform(0.2, 0.9) for _ in xs]) * (bottom - top)
        rises = np.sort(rises) if kind == "lines" else rises / series if kind == "stacks" else rises
        ys, shade = (floors - rises).astype(int), SHADES[(number + series) % len(SHADES)]
        centres = xs + (bar * (2 * number + 1 - series) // 2 if kind == "bars" else 0)
        if kind == "lines":
            cv2.polylines(
                whole.image, [np.stack([xs, ys], 1).astype(np.int32)], False, (shade // 2,), dice.between(1, 2)
            )
        for x, y, floor in zip(centres.tolist(), ys.tolist(), floors.tolist(), strict=True):
            if kind in ("bars", "stacks"):
                whole.image[y:floor, x - bar // 2 : x + bar // 2] = shade
            else:
                cv2.circle(whole.image, (x, y), 3, (shade // 2,), dice.pick((-1, 1)))
            if has_figures and (kind != "bars" or bar > area.em):
                middle = (y + floor) / 2 if kind == "stacks" else y - 0.8 * area.em
                whole.put_centred(area.pen().line(str(dice.between(5, 99))), x, middle)
        floors = ys if kind == "stacks" else floors


def bar_list(area: Area) -> Piece:
    """Level bars, with a column of names before them and a figure after each."""
    dice, pen = area.dice, area.pen(scale=0.85)
    thickness, shade, align = area.ems(0.6, 1.5), dice.pick(SHADES), dice.pick((LEFT, RIGHT, RIGHT))
    shares = sorted((dice.uniform(0.05, 0.55) for _ in range(max(3, area.height // (2 * area.em)))), reverse=True)
    rows = []
    for share in shares if dice.chance(0.6) else dice.sample(shares, len(shares)):
        name = pen.line(area.phrase(), area.width // 3).aligned(area.width // 3, align)
        rows.append(beside((name, blank(share * area.width, thickness, shade), pen.line(f"{share:.0%}")), 6, CENTRE))
    whole = stack(rows, area.ems(0.2, 0.7))
    if dice.chance(0.5):  # an axis, and maybe grid lines
        for x in range(area.width // 3 + 6, whole.width, dice.pick((area.width // 8, area.width))):
            np.minimum(whole.image[:, x], 150, out=whole.image[:, x])
    return whole.within(area.width)


def dot_plot(area: Area) -> Piece:
    """Names down the side, each with its dots on a pale line."""
    dice, pen, shade = area.dice, area.pen(scale=0.85), area.dice.pick((PAPER, 235))
    rows, most = [], dice.pick((1, 3, 12))
    for _ in range(max(4, area.height // pen.face.height - 2)):
        track = blank(area.width * 0.7, pen.face.height, shade)
        track.image[track.height // 2] = 200
        for _ in range(most):
            cv2.circle(track.image, (dice.between(0, track.width), track.height // 2), area.em // 4, (0,), -1)
        rows.append(beside((pen.line(area.phrase(1, 2), area.width // 4), track), 5))
    ticks = spread([pen.line(str(10 * number)) for number in range(5)], int(area.width * 0.7))
    return stack((*rows, ticks), 0, RIGHT).within(area.width)


def heat_map(area: Area) -> Piece:
    """Shaded squares with named rows and columns. With a figure in each square it is tolerated."""
    dice, pen, side = area.dice, area.pen(scale=0.8), area.ems(2, 3)
    count, has_figures = max(3, min(9, min(area.width - 5 * area.em, area.height) // side)), dice.chance(0.4)

    def square() -> Piece:
        piece = blank(side, side)
        if has_figures:
            piece.put_centred(pen.line(f"{dice.random():.1f}"), side / 2, side / 2)
        return piece.filled(dice.pick(SHADES))

    rows = [beside((pen.line(area.phrase(1, 1)), *(square() for _ in range(count))), 1, CENTRE) for _ in range(count)]
    ticks = beside((pen.line(str(number)).aligned(side, CENTRE) for number in range(count)), 1)
    whole = stack((*rows, ticks), 1, RIGHT).within(area.width)
    return whole.tolerated() if has_figures else whole


def pie(area: Area) -> Piece:
    """A pie chart beside its legend."""
    dice, radius = area.dice, max(3 * area.em, min(area.height // 2, area.width // 4))
    disc = blank(2 * radius + 1, 2 * radius + 1)
    angles = [0, *sorted(dice.sample(range(20, 340, 20), dice.between(2, 6))), 360]
    for number, (start, stop) in enumerate(zip(angles, angles[1:], strict=False)):
        cv2.ellipse(disc.image, (radius, radius), (radius, radius), 0, start, stop, (SHADES[number % len(SHADES)],), -1)
    legend = _legend(area.scaled(0.85), len(angles) - 1, across=False)
    return beside((disc, legend), area.ems(1, 3), CENTRE).within(area.width)
